//! Whether an event does the same each time round a loop in which some variables move on.

use super::horizons::first_horizons;
use super::referee::Event;
use super::rules::{Expr, Operand, Roll, Steps};
use super::setup::Setup;
use crate::analysis::Horizon;
use crate::formula::{Assignment, Reach};
use crate::number::Ratio;
use crate::table::{self, Operand as Input, Row};

/// The least and the greatest of some values, where there is one.
type Ends = (Option<Ratio>, Option<Ratio>);

/// The values from one on, upwards if it `rises`.
pub(super) fn onwards(value: i64, rises: bool) -> Ends {
    (rises.then(|| value.into()), (!rises).then(|| value.into()))
}

/// Whether some `win` may tell apart the values of a variable that lie beyond a state's.
pub(super) fn is_watched(setup: &Setup, state: &[i64], variable: usize, rises: bool) -> bool {
    let mut shift = vec![0; state.len()];
    shift[variable] = if rises { 1 } else { -1 };
    let laps = Laps { setup, shift: &shift };
    !laps.have_like_ends(&laps.reaches(state))
}

/// All the times round a loop at once, in which variables lie further by multiples of a `shift`.
pub(super) struct Laps<'a> {
    pub(super) setup: &'a Setup,
    pub(super) shift: &'a [i64],
}

impl Laps<'_> {
    /// What the variables can be where the first time round has this state.
    fn reaches(&self, state: &[i64]) -> Vec<Reach> {
        let reach = |(&value, &shift): (&i64, &i64)| match shift {
            0 => Reach::exactly(value.into()),
            _ => self.moving(onwards(value, shift > 0)),
        };
        state.iter().zip(self.shift).map(reach).collect()
    }

    /// A variable that moves, and stays between these ends.
    fn moving(&self, (low, high): Ends) -> Reach {
        let is_alone = self.shift.iter().filter(|&&shift| shift != 0).count() == 1;
        if is_alone { Reach::moving(low, high) } else { Reach::varying(low, high) }
    }

    /// A variable that may have come to any value, by steps that are the same each time round.
    fn anywhere(&self, variable: usize) -> Reach {
        if self.shift[variable] == 0 {
            Reach::between(None, None)
        } else {
            self.moving((None, None))
        }
    }

    /// Whether something is the same each time round.
    fn is_steady(&self, reach: &Reach) -> bool {
        let divides = |period| self.shift.iter().all(|it| it.unsigned_abs().is_multiple_of(period));
        reach.period().is_some_and(divides)
    }

    fn holds_alike(
        &self,
        condition: &Expr,
        side: usize,
        state: &[Reach],
        locals: &[Reach],
    ) -> bool {
        self.is_steady(&self.setup.reach(condition, side, state, locals).truth())
    }

    fn have_like_ends(&self, state: &[Reach]) -> bool {
        let mut sides = self.setup.duel.sides.iter().enumerate();
        sides.all(|(side, it)| it.win.iter().all(|win| self.holds_alike(win, side, state, &[])))
    }

    /// Whether an event can happen each time round as it did the first, from this state. `way`
    /// has the last values of its locals, if it need only go as it did then.
    pub(super) fn are_alike(
        &self,
        side: usize,
        event: Event,
        state: &[i64],
        way: Option<&[Ratio]>,
    ) -> bool {
        let (rules, mut state) = (&self.setup.duel.sides[side], self.reaches(state));
        // A script and a pass depend on which other actions are available.
        let is_asked = |&(action, _): &(usize, _)| match event {
            Event::Act(taken) => taken == action || rules.is_scripted,
            _ => event == Event::Pass,
        };
        let asked = rules.actions.iter().enumerate().filter(is_asked);
        let mut conditions = asked.flat_map(|(_, it)| it.guards().chain(&it.weight));
        if !self.have_like_ends(&state)
            || !conditions.all(|it| self.holds_alike(it, side, &state, &[]))
        {
            return false;
        }
        let action = match event {
            Event::Act(action) => &rules.actions[action],
            Event::EachTurn => {
                return self.take(&rules.each_turn, side, &mut state, None).is_some();
            }
            _ => return true,
        };
        if let Some(roll) = &action.roll {
            let mut with = roll.with.iter().map(|it| self.setup.reach(&it.1, side, &state, &[]));
            if !with.all(|it| self.is_steady(&it)) || !self.rolls_alike(side, roll, &state) {
                return false;
            }
            roll.memory.iter().for_each(|it| state[it.0] = self.anywhere(it.0));
        }
        let Some(locals) = self.take(&action.steps, side, &mut state, way) else { return false };
        action.again.iter().all(|again| self.holds_alike(again, side, &state, &locals))
    }

    /// Whether a roll has the same chances each time round, and each of its rows does the same.
    fn rolls_alike(&self, side: usize, roll: &Roll, state: &[Reach]) -> bool {
        let moved: Vec<_> = roll.memory.iter().filter(|it| self.shift[it.0] != 0).collect();
        if moved.is_empty() {
            return true;
        }
        // A horizon would bring the variable back.
        let horizons = first_horizons(self.setup, side);
        let is_cut = |&&(it, slot): &&(usize, usize)| {
            horizons[slot].both[usize::from(self.shift[it] < 0)] != Horizon::NONE
        };
        let (rules, stats) =
            (&*self.setup.duel.rules.0, &self.setup.scenarios[side].0.values.stats);
        let is_varied = rules.moved_by(roll.with.iter().map(|with| with.0));
        let variable_in = |slot| roll.memory.iter().find(|it| it.1 == slot).map(|it| it.0);
        let is_alike = |number: usize, row: &Row| {
            let table = &rules.tables[number];
            let input =
                |input, locals: &[Reach]| match (input, table.slot_of(input).and_then(variable_in))
                {
                    (Input::Stat(stat), _) if !is_varied[stat] => {
                        Reach::exactly(stats[stat].clone())
                    }
                    (Input::Local(local), _) => locals[local].clone(),
                    // The first pick reads the state before any row has changed it.
                    (Input::Entered(_), Some(it)) if number == roll.table => state[it].clone(),
                    (_, Some(it)) => self.anywhere(it),
                    _ => Reach::between(None, None),
                };
            let reach = |formula: &table::Expr| formula.reach(&|it| input(it, &[]));
            let amount = |it: Option<_>| it.map_or(Reach::exactly(Ratio::ZERO), reach);
            let mut locals = row.amounts().map(amount).to_vec();
            let read = [roll.damage, roll.value].into_iter().zip(&locals);
            let is_steady = (row.when.iter().map(|when| reach(when).truth()))
                .chain(row.share.iter().map(|share| reach(share).clamped(table.ceiling())))
                .chain([reach(&row.count)])
                .chain(read.filter_map(|(local, amount)| local.map(|_| amount.clone())))
                .all(|it| self.is_steady(&it));
            locals.resize(row.locals(), Reach::exactly(Ratio::ZERO));
            is_steady
                && row.assignments().all(|step| {
                    if let Some(local) = step.local() {
                        let amount = step.formula.reach(&|it| input(it, &locals));
                        locals[local] = step.reach(&locals[local], amount);
                    }
                    let Some(slot) = step.variable() else { return true };
                    let inputs = |it| input(it, &locals);
                    variable_in(slot).is_none_or(|it| {
                        self.steps_alike(step, (it, Input::Variable(slot)), &inputs)
                    })
                })
        };
        let tables = rules.reached(roll.table).into_iter();
        let mut rows = tables.flat_map(|it| rules.tables[it].rows.iter().map(move |row| (it, row)));
        !moved.iter().any(is_cut) && rows.all(|(table, row)| is_alike(table, row))
    }

    /// Takes steps and gives their locals, if they do the same each time round.
    fn take(
        &self,
        steps: &Steps,
        side: usize,
        state: &mut [Reach],
        way: Option<&[Ratio]>,
    ) -> Option<Vec<Reach>> {
        // A local's value on the way, if none of the steps from one on changes it.
        let settled = |local: usize, from: usize| {
            let is_changed = steps.steps[from..].iter().any(|step| step.local() == Some(local));
            way.filter(|_| !is_changed).map(|way| Reach::exactly(way[local].clone()))
        };
        let first = |local| settled(local, 0).unwrap_or(Reach::between(None, None));
        let mut locals: Vec<_> = (0..steps.lifetimes.len()).map(first).collect();
        for (done, step) in (1..).zip(&steps.steps) {
            let amount = self.setup.reach(&step.formula, side, state, &locals);
            let Some(variable) = step.variable() else {
                let local = step.local()?;
                let reach = step.reach(&locals[local], amount);
                locals[local] =
                    settled(local, done).filter(|_| self.is_steady(&reach)).unwrap_or(reach);
                continue;
            };
            if !self.setup.is_ignored[variable] {
                let (target, inputs) =
                    (Operand::Variable(variable), self.setup.reaches(side, state, &locals));
                self.steps_alike(step, (variable, target), &inputs).then_some(())?;
                drop(inputs);
                state[variable] = step.reach(&state[variable], amount);
            }
        }
        Some(locals)
    }

    /// Whether each time round a step adds the same to a variable that moves, or makes the same of
    /// another. Its formula reads the variable as `target`.
    fn steps_alike<V: Copy + PartialEq>(
        &self,
        step: &Assignment<V>,
        (variable, target): (usize, V),
        inputs: &dyn Fn(V) -> Reach,
    ) -> bool {
        if self.shift[variable] == 0 || step.tallied().is_some() {
            return self.is_steady(&step.formula.reach(inputs));
        }
        let from_zero = |it| if it == target { Reach::exactly(Ratio::ZERO) } else { inputs(it) };
        step.adds_to_itself(|it| it == target) && self.is_steady(&step.formula.reach(&from_zero))
    }
}

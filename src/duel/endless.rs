//! The proof that a duel has no end of states, which is far quicker than counting to the limit.
//!
//! It is a loop of play that comes back to its first state, but for some variables that have moved.
//! If the loop only adds to those, and nothing else in it can tell how much further they lie, it can
//! be played again and again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::referee::{Event, Referee};
use super::rules::{Expr, Operand, Steps};
use super::setup::Setup;
use crate::formula::Reach;
use crate::number::Ratio;

/// The most outcomes that one search looks at, the most loops that it tries, and their most events.
const MAX_OUTCOMES: usize = 20_000;
const MAX_TRIES: usize = 200;
const MAX_LENGTH: usize = 64;

/// A loop that can be played for ever.
pub(super) struct Loop {
    /// By variable, what each time round adds.
    pub(super) shift: Vec<i64>,
    /// The actions in it that change those which move, each with its side.
    pub(super) actions: Vec<(usize, usize)>,
}

/// A moment of a fight that goes on: its variables, its side, and whether `each_turn` is to come.
type Moment = (Vec<i64>, usize, bool);

/// A moment, with the place of the one before it and the event between them.
type Node = (Moment, Option<(usize, Event)>);

/// The values from one on, upwards if it `rises`.
pub(super) fn onwards(value: i64, rises: bool) -> (Option<Ratio>, Option<Ratio>) {
    (rises.then(|| value.into()), (!rises).then(|| value.into()))
}

/// Whether some `win` may tell apart the values of a variable that lie beyond a state's.
pub(super) fn is_watched(setup: &Setup, state: &[i64], variable: usize, rises: bool) -> bool {
    let mut shift = vec![0; state.len()];
    shift[variable] = if rises { 1 } else { -1 };
    let laps = Laps { setup, shift: &shift };
    !laps.have_like_ends(&laps.reaches(state))
}

/// Looks for a loop that moves a variable one way, in the play from a state in which `side` acts.
pub(super) fn find_loop(
    referee: &Referee,
    side: usize,
    state: &[i64],
    (variable, rises): (usize, bool),
) -> Option<Loop> {
    // Its own referee, since what it learns of horizons is no part of the search for states.
    let (setup, mut referee) =
        (&referee.setup, Referee::new(referee.setup.clone(), referee.rolls.afresh()));
    let is_free: Vec<_> = (0..state.len())
        .map(|it| [false, true].map(|rises| !is_watched(setup, state, it, rises)))
        .collect();
    // How far the variables have moved in ways that the end of the fight depends on.
    let harm = |from: &[i64], to: &[i64]| -> u64 {
        let harmed = (0..to.len()).filter(|&it| !is_free[it][usize::from(to[it] > from[it])]);
        harmed.fold(0, |sum, it| to[it].abs_diff(from[it]).saturating_add(sum))
    };
    let may_repeat = |from: &Moment, to: &Moment| {
        let mut moved = (0..state.len()).filter(|&it| from.0[it] != to.0[it]);
        (from.1, from.2) == (to.1, to.2)
            && to.0[variable].cmp(&from.0[variable]) == rises.cmp(&!rises)
            && moved.all(|it| setup.duel.variables[it].kind.is_declared())
            && harm(&from.0, &to.0) == 0
    };
    let mut nodes: Vec<Node> = vec![((state.to_vec(), side, false), None)];
    let mut seen = FxHashSet::from_iter([nodes[0].0.clone()]);
    let (mut open, mut outcomes, mut tries) = (BinaryHeap::from([Reverse((0, 0))]), 0, 0);
    while outcomes < MAX_OUTCOMES && tries < MAX_TRIES {
        let Reverse((_, place)) = open.pop()?;
        let path = std::iter::successors(Some(place), |&it| nodes[it].1.map(|before| before.0));
        let path: Vec<_> = path.take(MAX_LENGTH).collect();
        for length in (1..path.len()).filter(|&it| may_repeat(&nodes[path[it]].0, &nodes[place].0))
        {
            let lap: Vec<_> = path[..=length].iter().rev().map(|&it| &nodes[it]).collect();
            tries += 1;
            if let Some(found) = prove(setup, &lap) {
                return Some(found);
            }
        }
        for (event, moment) in sequels(&mut referee, &nodes[place].0)? {
            outcomes += 1 + state.len() / 16;
            if seen.insert(moment.clone()) {
                open.push(Reverse((harm(state, &moment.0), nodes.len())));
                nodes.push((moment, Some((place, event))));
            }
        }
    }
    None
}

/// The moments that can follow one, unless a formula fails, which the search for states will tell.
fn sequels(referee: &mut Referee, moment: &Moment) -> Option<Vec<(Event, Moment)>> {
    let (duel, &(ref state, side, is_waiting)) = (referee.setup.duel.clone(), moment);
    let events: Vec<_> = if is_waiting {
        vec![Event::EachTurn]
    } else if duel.sides[side].is_scripted {
        referee.script(side, state).ok()?.iter().map(|option| Event::Act(option.0)).collect()
    } else {
        (0..duel.sides[side].actions.len()).map(Event::Act).collect()
    };
    let mut found = Vec::new();
    for event in events.into_iter().chain([Event::Pass]) {
        if event != Event::Pass || found.is_empty() {
            let mut add = |state: &[i64], _, ends_turn: bool| {
                found.push((event, (state.to_vec(), side ^ usize::from(ends_turn), ends_turn)));
            };
            referee.play(side, event, state, &mut add).ok()?;
        }
    }
    let setup = &referee.setup;
    let is_open = |side: usize, state: &[i64]| {
        matches!(setup.holds(&duel.sides[side].win, side, state, &[]), Ok(None | Some(false)))
    };
    found.retain(|(_, moment)| is_open(0, &moment.0) && is_open(1, &moment.0));
    (!referee.rolls.was_cut_short).then_some(found)
}

/// The loop from the first of these nodes to the last, if it can be played for ever.
fn prove(setup: &Setup, lap: &[&Node]) -> Option<Loop> {
    let (first, last) = (&lap.first()?.0.0, &lap.last()?.0.0);
    let shift: Vec<_> = last.iter().zip(first).map(|(last, first)| last - first).collect();
    let (laps, mut actions) = (Laps { setup, shift: &shift }, Vec::new());
    for pair in lap.windows(2) {
        let (&(ref state, side, _), (_, event)) = (&pair[0].0, pair[1].1?);
        laps.are_alike(side, event, laps.reaches(state)).then_some(())?;
        if let Event::Act(action) = event
            && setup.duel.sides[side].actions[action].steps.targets().any(|it| shift[it] != 0)
        {
            actions.push((side, action));
        }
    }
    Some(Loop { shift, actions })
}

/// All the times round a loop at once, in which variables lie further by multiples of a `shift`.
struct Laps<'a> {
    setup: &'a Setup,
    shift: &'a [i64],
}

impl Laps<'_> {
    /// What the variables can be where the first time round has this state.
    fn reaches(&self, state: &[i64]) -> Vec<Reach> {
        let is_alone = self.shift.iter().filter(|&&shift| shift != 0).count() == 1;
        let reach = |(&value, &shift): (&i64, &i64)| match onwards(value, shift > 0) {
            _ if shift == 0 => Reach::exactly(value.into()),
            (low, high) if is_alone => Reach::moving(low, high),
            (low, high) => Reach::varying(low, high),
        };
        state.iter().zip(self.shift).map(reach).collect()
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

    /// Whether an event can happen each time round as it did the first.
    fn are_alike(&self, side: usize, event: Event, mut state: Vec<Reach>) -> bool {
        let rules = &self.setup.duel.sides[side];
        // A script and a pass depend on which other actions are available.
        let is_asked = |&(action, _): &(usize, _)| match event {
            Event::Act(taken) => taken == action || rules.is_scripted,
            _ => event == Event::Pass,
        };
        let asked = rules.actions.iter().enumerate().filter(is_asked);
        let mut conditions = asked.flat_map(|(_, it)| it.when.iter().chain(&it.weight));
        if !self.have_like_ends(&state)
            || !conditions.all(|it| self.holds_alike(it, side, &state, &[]))
        {
            return false;
        }
        let action = match event {
            Event::Act(action) => &rules.actions[action],
            Event::EachTurn => return self.take(&rules.each_turn, side, &mut state).is_some(),
            _ => return true,
        };
        if let Some(roll) = &action.roll {
            let mut with = roll.with.iter().map(|it| self.setup.reach(&it.1, side, &state, &[]));
            if !with.all(|it| self.is_steady(&it))
                || roll.memory.iter().any(|it| self.shift[it.0] != 0)
            {
                return false;
            }
            roll.memory.iter().for_each(|it| state[it.0] = Reach::between(None, None));
        }
        let Some(locals) = self.take(&action.steps, side, &mut state) else { return false };
        action.again.iter().all(|again| self.holds_alike(again, side, &state, &locals))
    }

    /// Takes steps and gives their locals, if each time round they add the same to the variables
    /// that move, and make the same of the others.
    fn take(&self, steps: &Steps, side: usize, state: &mut [Reach]) -> Option<Vec<Reach>> {
        let mut locals = vec![Reach::between(None, None); steps.lifetimes.len()];
        for step in &steps.steps {
            let amount = self.setup.reach(&step.formula, side, state, &locals);
            let Some(variable) = step.variable() else {
                let local = step.local()?;
                locals[local] = step.reach(&locals[local], amount);
                continue;
            };
            if self.setup.is_ignored[variable] {
                continue;
            }
            let is_steady = if self.shift[variable] == 0 || step.tallied().is_some() {
                self.is_steady(&amount)
            } else {
                let old = std::mem::replace(&mut state[variable], Reach::exactly(Ratio::ZERO));
                let added = self.setup.reach(&step.formula, side, state, &locals);
                state[variable] = old;
                step.adds_to_itself(|it| it == Operand::Variable(variable))
                    && self.is_steady(&added)
            };
            state[variable] = is_steady.then(|| step.reach(&state[variable], amount))?;
        }
        Some(locals)
    }
}

//! What `check` should know of a duel: its mistakes, and the stats and tables that it uses.

use super::draft::DuelDraft;
use super::handle::Duel;
use super::referee::Event;
use super::rules::{DuelRules, Kind, Operand, variables_in};
use super::setup::Setup;
use super::space::{ALWAYS_TIES, Explored, explore};
use crate::analysis::Flaw;
use crate::budget::Budget;
use crate::decision::{ENDS, Moves};
use crate::error::{Error, ErrorKind, Result, brief};
use crate::formula::Assignment;
use crate::markov::Edge;
use crate::table::Written;

#[derive(Default)]
pub(crate) struct Review<'a> {
    /// The stats that its formulas read, and those to which a side or a `with` gives other bases.
    pub(crate) read_stats: Vec<usize>,
    pub(crate) varied_stats: Vec<usize>,
    pub(crate) tables: Vec<usize>,
    /// The variables of `[state]` that it reads or adds to.
    pub(crate) variables: Vec<usize>,
    /// Each mistake, with the `allow` of its action or side. The duel's own `allow` counts too.
    pub(crate) flaws: Vec<(Flaw, Error, &'a [Written])>,
}

impl Duel {
    /// The stats and the tables that it uses.
    pub(crate) fn uses(&self) -> Review<'_> {
        let mut review = Review::default();
        review.note_uses(&self.rules);
        review
    }

    /// Finds all states, and solves nothing. It fails only if it is cancelled.
    pub(crate) fn review(&self, budget: &Budget) -> Result<Review<'_>> {
        let (draft, mut review) = (&self.rules.draft, Review::default());
        let fitted = self.fitted();
        let duel = fitted.as_ref().map_or(&self.rules, |fitted| &fitted.rules).clone();
        review.note_uses(&duel);
        review.unused_state(&duel);
        let setup = fitted.and_then(|fitted| Setup::new(&fitted.rules, &fitted.choices));
        match setup.and_then(|setup| Seen::in_play(&setup, budget)) {
            Ok(seen) => review.unseen(&duel, draft, &seen),
            Err(error) => return review.failing(error.at(&draft.place), budget),
        }
        Ok(review)
    }
}

/// What happens in some play of a duel.
struct Seen {
    /// By side and by its action.
    actions: [Vec<bool>; 2],
    ends: [bool; ENDS as usize],
    always_ties: bool,
}

impl Seen {
    fn note_ends(&mut self, edges: &[Edge]) {
        let ends = edges.iter().filter(|edge| edge.target < ENDS);
        ends.for_each(|edge| self.ends[edge.target as usize] = true);
    }

    fn in_play(setup: &Setup, budget: &Budget) -> Result<Self> {
        let Explored { mut space, start, reached, always_ties, .. } = explore(setup, None, budget)?;
        let actions = [0, 1].map(|side| vec![false; setup.duel.sides[side].actions.len()]);
        let (mut seen, mut moves, mut variables) =
            (Self { actions, ends: [false; 3], always_ties }, Moves::default(), Vec::new());
        seen.note_ends(&start);
        for state in ENDS..reached {
            if state % 4096 == 0 {
                budget.report("checking the duel", state.into(), Some(reached.into()))?;
            }
            let state = space.nth(state);
            space.moves(state, None, &mut moves)?;
            seen.note_ends(&moves.edges);
            let side = moves.chooser as usize;
            let actions = &mut seen.actions[side];
            for (label, _) in moves.iter() {
                match Event::labelled(label) {
                    Event::Act(action) => actions[action] = true,
                    Event::Script if actions.contains(&false) => {
                        space.unpack(state, &mut variables);
                        let script = space.referee().script(side, &variables)?;
                        script.iter().for_each(|&(action, _)| actions[action] = true);
                    }
                    _ => {}
                }
            }
        }
        Ok(seen)
    }
}

impl<'a> Review<'a> {
    pub(super) fn note_uses(&mut self, duel: &DuelRules) {
        let is_common = |stat: &usize| *stat < duel.rules.0.stats.len();
        let read = duel.inputs().into_iter();
        let read = read.filter_map(|input| {
            if let Operand::Stat(_, stat) | Operand::Base(stat) = input { Some(stat) } else { None }
        });
        self.read_stats.extend(read.filter(is_common));
        for side in &duel.sides {
            let tallied = side.steps().filter_map(Assignment::tallied);
            let used = side.formulas().flat_map(variables_in).chain(tallied);
            let owned = used.map(|it| &duel.variables[it]).filter(|it| it.side.is_some());
            self.variables.extend(owned.filter_map(|it| duel.rules.0.variable_names.get(&it.name)));
            let bases = side.stats.iter().chain(side.rolls().flat_map(|roll| &roll.with));
            self.varied_stats.extend(bases.map(|(stat, _)| *stat).filter(is_common));
        }
        // The table of an action that no side has is that action's finding, and not its own.
        let rolled = duel.draft.actions.iter().flat_map(|action| &action.roll);
        self.tables.extend(rolled.filter_map(|table| duel.rules.0.table_names.get(&table.text)));
    }

    /// Notes that solving would end in this error, unless it is the budget's doing.
    pub(super) fn failing(mut self, error: Error, budget: &Budget) -> Result<Self> {
        if error.kind() == ErrorKind::Cancelled || budget.is_lowered_for(&error) {
            return Err(error);
        }
        self.flaws.push((Flaw::Fails, error, &[]));
        Ok(self)
    }

    fn unused_state(&mut self, duel: &DuelRules) {
        let of_step = |step: &Assignment<Operand>| -> Vec<usize> {
            variables_in(&step.formula).filter(|&read| Some(read) != step.variable()).collect()
        };
        let mut read = Vec::new();
        for side in &duel.sides {
            read.extend(side.win.iter().flat_map(variables_in));
            read.extend(side.each_turn.steps.iter().flat_map(of_step));
            for action in &side.actions {
                read.extend(action.conditions().flat_map(variables_in));
                read.extend(action.steps.steps.iter().flat_map(of_step));
            }
        }
        let alike = |a: usize, b: usize| {
            let (a, b) = (&duel.variables[a], &duel.variables[b]);
            a.name == b.name && a.side.is_some() == b.side.is_some()
        };
        for (number, variable) in
            duel.variables.iter().enumerate().filter(|(_, variable)| variable.kind == Kind::State)
        {
            let is_read = read.iter().any(|&read| alike(read, number));
            if !is_read && !(0..number).any(|earlier| alike(earlier, number)) {
                let remark = Error::invalid(format!(
                    "the variable `{}` has no effect on the fight",
                    brief(&variable.name)
                ))
                .cure("read it in `win`, a `when` or a step, or remove it");
                self.flaws.push((Flaw::UnusedState, remark.at(&variable.place), &[]));
            }
        }
    }

    fn unseen(&mut self, duel: &DuelRules, draft: &'a DuelDraft, seen: &Seen) {
        for (number, action) in draft.actions.iter().enumerate() {
            let owners = (0..2).filter_map(|side| {
                let own = duel.sides[side].actions.iter().zip(&seen.actions[side]);
                let is_seen = own.filter(|it| it.0.number == number).map(|it| *it.1).max()?;
                Some((&duel.sides[side], is_seen))
            });
            let owners: Vec<_> = owners.collect();
            // An action that the sides have in common may well be meant for one of them.
            if owners.iter().any(|&(_, is_seen)| is_seen) {
                continue;
            }
            let name = brief(&action.name.text);
            let remark = match owners.iter().find(|(side, _)| side.is_scripted) {
                _ if owners.is_empty() => {
                    Error::invalid(format!("no side has the action `{name}`"))
                        .cure("add it to a side's `actions`, or remove it")
                }
                Some((side, _)) => Error::invalid(format!(
                    "the script of `{}` never comes to `{name}`",
                    brief(&side.name.text)
                ))
                .cure("list it earlier, or look at its `when`, `uses` and `weight`"),
                None => Error::invalid(format!("the action `{name}` is never available"))
                    .cure("look at its `when` and `uses`"),
            };
            self.flaws.push((Flaw::IdleAction, remark.at(&action.name.place), &action.allow));
        }
        for (number, side) in
            duel.sides.iter().enumerate().filter(|&(number, _)| !seen.ends[number])
        {
            // A `win` that is plainly false is meant.
            if let Some(win) = side.win.as_ref().filter(|win| !win.inputs().is_empty()) {
                let never =
                    format!("`{}` can never win, however both sides play", brief(&side.name.text));
                let remark =
                    match seen.always_ties {
                        true => Error::invalid(format!("{never}: {}", ALWAYS_TIES[0]))
                            .cure(ALWAYS_TIES[1]),
                        false => Error::invalid(never)
                            .cure("look at `win`, and at what the actions change"),
                    };
                let allow = draft.sides.get(number).map_or(&[][..], |side| &side.allow);
                self.flaws.push((Flaw::CannotWin, win.blame(remark), allow));
            }
        }
    }
}

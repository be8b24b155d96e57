//! What each action is worth: the duel is solved again without it.
//!
//! Where that only takes moves away, the states are those of the full duel and the search starts
//! from its policy. Like sides share a solve: the second's lack is the mirror of the first's.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::growth::refusal;
use super::liveness::Liveness;
use super::referee::Event;
use super::setup::Setup;
use super::space::{Space, explore};
use crate::budget::Budget;
use crate::decision::{
    Chooser, Graph, Moves, Obstacle, Solved, Task, count_if_small, mirror, share, threads,
};
use crate::error::{Error, ErrorKind, Result, brief};
use crate::markov::Edge;
use crate::number::{Estimate, Quantity, Ratio};

/// What one side loses if it must do without an action, while the other keeps all of its own.
#[derive(Clone, Debug)]
pub struct ActionWorth {
    side: String,
    action: String,
    without: Quantity,
    worth: Quantity,
}

/// By side, the value of the duel if it lacks an action.
type Values = [Option<Estimate>; 2];

/// The moves of a state of the full duel, as [`Graph::moves`] gives them.
type Source<'a> = dyn FnMut(u32, Option<u16>, &mut Moves) -> Result<()> + 'a;

/// What the solves without an action start from.
struct Full<'a> {
    setup: Setup,
    start: &'a [Edge],
    solved: &'a Solved,
    states: usize,
    chances: Vec<Ratio>,
    is_mirrored: bool,
    wants_exact: bool,
}

pub(super) fn worth(
    space: &mut dyn Space,
    start: &[Edge],
    solved: &Solved,
    wants_exact: bool,
    budget: &Budget,
) -> Result<Vec<ActionWorth>> {
    let (setup, is_mirrored) = (space.referee().setup.clone(), space.is_mirrored());
    let (duel, states, chances) = (setup.duel.clone(), space.states(), space.chances().to_vec());
    let full = Full { setup, start, solved, states, chances, is_mirrored, wants_exact };
    let actions = |side: usize| (0..duel.sides[side].actions.len()).map(move |it| (side, it));
    let bans: Vec<_> = (0..if is_mirrored { 1 } else { 2 }).flat_map(actions).collect();

    // Each thread has its share of the memory, and what fails there is done again with all of it.
    // Fractions would give way to bounds instead, so they get all at once.
    let mut values: Vec<Option<Result<Values>>> = bans.iter().map(|_| None).collect();
    let threads = threads().min(bans.len());
    if threads > 1 && space.has_all_moves() && !wants_exact {
        let (space, budget) = (&*space, budget.beside(space.bytes() + solved.bytes));
        let budget = budget.beside((budget.room() - budget.room() / threads as u64) as usize);
        let has_failed = AtomicBool::new(false);
        share(bans.iter().zip(&mut values), threads, |(&ban, value)| {
            if !has_failed.load(Relaxed) {
                let mut source = |state, only, moves: &mut _| {
                    assert!(space.recall(state, only, moves), "all moves are kept");
                    Ok(())
                };
                has_failed.fetch_or(
                    value.insert(full.lacking(ban, &mut source, &budget)).is_err(),
                    Relaxed,
                );
            }
        });
    }
    let mut errors = values.iter().flatten().filter_map(|value| value.as_ref().err());
    if let Some(error) = errors.find(|error| error.kind() == ErrorKind::Cancelled) {
        return Err(error.clone());
    }

    let (value, mut worth) = (solved.mean(space, start), [Vec::new(), Vec::new()]);
    for (&ban, found) in bans.iter().zip(values) {
        let mut found = found.filter(|it| !it.as_ref().is_err_and(|it| it.names("max_bytes")));
        let values = loop {
            let budget = budget.beside(space.bytes() + solved.bytes);
            let mut source = |state, only, moves: &mut _| space.moves(state, only, moves);
            match found.take().unwrap_or_else(|| full.lacking(ban, &mut source, &budget)) {
                Err(error) if error.names("max_bytes") && space.shed() => {}
                values => break values?,
            }
        };
        for (side, without) in values.iter().enumerate() {
            let Some(without) = without else { continue };
            let without = Chooser::BOTH[side].score(without);
            let loss = Chooser::BOTH[side].score(&value).plus(&-Ratio::ONE, &without);
            worth[side].push(ActionWorth {
                side: duel.sides[side].name.text.clone(),
                action: duel.action_name(side, ban.1).to_owned(),
                without: without.chance(),
                worth: loss.within(-1.0, 1.0),
            });
        }
    }
    Ok(worth.concat())
}

impl Full<'_> {
    /// The value if a side lacks an action and, for like sides, that if the other lacks it.
    fn lacking(
        &self,
        (side, action): (usize, usize),
        source: &mut Source<'_>,
        budget: &Budget,
    ) -> Result<Values> {
        let duel = &self.setup.duel;
        let explain = |side: usize, error: Error| {
            let (name, action) = (&duel.sides[side].name.text, duel.action_name(side, action));
            error.during(format_args!("if `{}` has no `{}`", brief(name), brief(action)))
        };
        let mut values = Values::default();
        if !duel.sides[side].is_scripted && !self.frees_a_variable(side, action) {
            let banned = (Chooser::BOTH[side], Event::Act(action).label());
            let mut graph = Without { full: self, source, banned, must_pass: false };
            match graph.values(side, budget) {
                Err(_) if graph.must_pass => {}
                values => return values.map_err(|error| explain(side, error)),
            }
        }
        for (side, value) in
            values.iter_mut().enumerate().skip(side).take(1 + usize::from(self.is_mirrored))
        {
            *value = Some(self.afresh(side, action, budget).map_err(|error| explain(side, error))?);
        }
        Ok(values)
    }

    /// Whether a variable that other actions change matters only for this one.
    fn frees_a_variable(&self, side: usize, action: usize) -> bool {
        let duel = &self.setup.duel;
        let with = Liveness::new(duel, |_, _| false).ever;
        let without = Liveness::new(duel, |owner, each| (owner, each) == (side, action)).ever;
        let steps = duel.sides.iter().flat_map(|side| side.steps());
        steps.filter_map(|step| step.variable()).any(|it| with[it] && !without[it])
    }

    /// Finds the states anew. Nobody counts or lists these, so only what matters is kept of them.
    fn afresh(&self, side: usize, action: usize, budget: &Budget) -> Result<Estimate> {
        let mut setup = Setup { banned: Some((side, action)), ..self.setup.clone() };
        let liveness = Liveness::new(&setup.duel, |owner, each| (owner, each) == (side, action));
        for (is_ignored, is_live) in setup.is_ignored.iter_mut().zip(liveness.ever) {
            *is_ignored |= !is_live;
        }
        let mut explored = explore(&setup, None, budget)?;
        let solved = explored.solve(self.wants_exact, budget)?;
        Ok(solved.mean(&*explored.space, &explored.start))
    }
}

/// The full duel's graph without one side's moves of one label.
struct Without<'a, 'b> {
    full: &'a Full<'a>,
    source: &'a mut Source<'b>,
    banned: (Chooser, u16),
    /// Whether a state was left with no move. A pass may lead where the full duel never came.
    must_pass: bool,
}

impl Without<'_, '_> {
    fn values(&mut self, side: usize, budget: &Budget) -> Result<Values> {
        let Full { start, is_mirrored, wants_exact, .. } = *self.full;
        if !is_mirrored {
            let (mut values, states) = (Values::default(), count_if_small(self, start)?);
            values[side] = Some(self.solve(start, states, budget)?.mean(self, start));
            return Ok(values);
        }
        let swap = |edge: &Edge| Edge { target: mirror(edge.target), ..*edge };
        let mirrored: Vec<_> = start.iter().map(swap).collect();
        let states = [count_if_small(self, start)?, count_if_small(self, &mirrored)?];
        // The work that fractions may take is for one question.
        let (first, second) = if wants_exact || states != [None; 2] {
            let first = self.solve(start, states[0], budget)?.mean(self, start);
            (first, self.solve(&mirrored, states[1], budget)?.mean(self, &mirrored))
        } else {
            let solved = self.solve(&[start, &mirrored].concat(), None, budget)?;
            (solved.mean(self, start), solved.mean(self, &mirrored))
        };
        Ok([Some(first), Some(Estimate { middle: -second.middle, ..second })])
    }

    fn solve(&mut self, from: &[Edge], states: Option<usize>, budget: &Budget) -> Result<Solved> {
        let (wants_exact, hint) = (self.full.wants_exact, Some(&self.full.solved.policy[..]));
        let states = states.unwrap_or(self.full.states);
        Solved::of(self, Task { from: Some(from), states, wants_exact, hint }, budget)
    }
}

impl Graph for Without<'_, '_> {
    fn states(&self) -> usize {
        self.full.states
    }

    fn chances(&self) -> &[Ratio] {
        &self.full.chances
    }

    fn moves(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<()> {
        (self.source)(state, only, moves)?;
        if moves.chooser == self.banned.0 {
            moves.remove(self.banned.1);
        }
        self.must_pass |= moves.ends.is_empty();
        if self.must_pass { Err(Error::invalid("a side has no action left")) } else { Ok(()) }
    }

    fn refusal(&self, obstacle: Obstacle) -> Error {
        refusal(&self.full.setup.duel, obstacle)
    }
}

impl ActionWorth {
    /// The side's name.
    pub fn side(&self) -> &str {
        &self.side
    }

    /// The action's name.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The side's own score without the action.
    pub fn without(&self) -> &Quantity {
        &self.without
    }

    /// How much higher the side's score is with it. That is below 0 for an action that the side
    /// is forced, or scripted, to take against its interest.
    pub fn worth(&self) -> &Quantity {
        &self.worth
    }
}

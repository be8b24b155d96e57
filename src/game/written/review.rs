//! What `check` finds in a written game.

use rustc_hash::FxHashSet;

use super::rule::Rule;
use super::ruleset::Ruleset;
use super::source::state_of;
use crate::analysis::Flaw;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, brief};
use crate::formula::{Formula, Input, Step};
use crate::game::meter::{Meter, Stop};
use crate::game::rules::Game;
use crate::game::solver::Solver;
use crate::table::Written;

/// The work that goes into trying every move of the positions nearest the start.
const TRIAL: u64 = 30_000_000;

#[derive(Default)]
pub(crate) struct Review<'a> {
    pub(crate) read_stats: Vec<usize>,
    /// Each with the move's own `allow`.
    pub(crate) flaws: Vec<(Flaw, Error, &'a [Written])>,
}

impl Game {
    /// A built-in game has nothing to find.
    pub(crate) fn review(&self, budget: &Budget) -> Result<Review<'_>> {
        let mut review = Review::default();
        let Some(written) = self.written() else { return Ok(review) };
        let (ruleset, draft, start) = (&*written.ruleset, &written.source.draft, self.at("")?);
        let inputs = inputs(ruleset);
        let stat = |it: &Input| if let Input::Stat(stat) = it { Some(*stat) } else { None };
        review.read_stats.extend(inputs.iter().filter_map(stat));
        for variable in ruleset.variables.iter().filter(|variable| !variable.slots.is_empty()) {
            let is_it = |input: &Input| matches!(input, Input::Variable(slot) if variable.slots.contains(slot));
            if !inputs.iter().any(is_it) {
                let cause = format!(
                    "the variable `{}` is unused: no rule reads it",
                    brief(&variable.name.text)
                );
                let remark =
                    Error::invalid(cause).cure("use it in a move or a condition, or remove it");
                review.flaws.push((Flaw::UnusedState, remark.at(&variable.name.place), &[]));
            }
        }
        let tried = idle_rules(ruleset, state_of(&start.parts[0].at), budget);
        match tried.and_then(|idle| Solver::new().solve(&start, budget).map(|_| idle)) {
            Ok(idle) => review.flaws.extend(idle.into_iter().map(|rule| {
                let draft = &draft.moves[rule];
                let cause = format!(
                    "the move `{}` is never legal in play from the start",
                    brief(&draft.name.text)
                );
                let remark =
                    Error::invalid(cause).cure("correct its `for` or its `when`, or remove it");
                (Flaw::IdleAction, remark.at(&draft.name.place), &draft.allow[..])
            })),
            Err(error) if error.kind() == ErrorKind::Cancelled || budget.is_lowered_for(&error) => {
                return Err(error);
            }
            Err(error) => review.flaws.push((Flaw::Fails, error.at(&draft.place), &[])),
        }
        Ok(review)
    }
}

fn inputs(ruleset: &Ruleset) -> Vec<Input> {
    let starts = ruleset.starts.iter().flat_map(|start| &start.formulas);
    let of_rules = ruleset.rules.iter().flat_map(|rule| {
        rule.ranges.iter().chain(&rule.when).chain(&rule.gain).chain(rule.into.iter().flatten())
    });
    let formulas = starts.chain(ruleset.endings.iter().map(|ending| &ending.1)).chain(of_rules);
    let steps = ruleset.rules.iter().flat_map(|rule| &rule.steps);
    formulas.flat_map(Formula::inputs).chain(steps.flat_map(Step::inputs)).collect()
}

/// The rules that give no move anywhere, as far as the game is small enough to be sure. Unlike a
/// search this tries every move, so it also meets the faults that an early win would hide.
fn idle_rules(ruleset: &Ruleset, start: Vec<i64>, budget: &Budget) -> Result<Vec<usize>> {
    let (mut meter, mut is_used) =
        (Meter::new(budget).rationed(TRIAL), vec![false; ruleset.rules.len()]);
    let mut seen = FxHashSet::from_iter([start.clone()]);
    let mut open = std::collections::VecDeque::from([start]);
    while let Some(state) = open.pop_front() {
        let tried = ruleset.each_move(&state, &[], &mut meter, &mut |legal, meter| {
            is_used[legal.path[0] as usize] = true;
            meter.spend(8 * (state.len() * legal.states.len()) as u64)?;
            open.extend(legal.states.into_iter().filter(|left| seen.insert(left.clone())));
            Ok(true)
        });
        match tried.map_err(Stop::error) {
            Err(error) if error.names("max_work") => return Ok(Vec::new()),
            tried => tried?,
        };
    }
    // A range that is empty here is as likely to be meant for a larger position.
    let is_open = |rule: &Rule| {
        let mut inputs = rule.ranges.iter().flat_map(Formula::inputs);
        rule.when.is_none() && inputs.any(|input| !matches!(input, Input::Local(_)))
    };
    Ok((0..is_used.len())
        .filter(|&rule| !is_used[rule] && !is_open(&ruleset.rules[rule]))
        .collect())
}

//! What `check` should know of a plan: its mistakes, and the stats and tables that it uses.

use super::handle::Plan;
use super::solve::{Request, Solved};
use crate::analysis::Flaw;
use crate::budget::Budget;
use crate::decision::{ENDS, Fate, Moves};
use crate::duel::referee::Event;
use crate::duel::review::Review;
use crate::error::{Error, Result, brief};

impl Plan {
    /// The stats and the tables that it uses.
    pub(crate) fn uses(&self) -> Result<Review<'_>> {
        let mut review = Review::default();
        review.note_uses(&self.draft.read(&self.rules, None, None)?);
        Ok(review)
    }

    /// Solves it, since only that shows a score without bound. It fails only if it is cancelled.
    pub(crate) fn review(&self, budget: &Budget) -> Result<Review<'_>> {
        let mut review = self.uses()?;
        let found = self.with_problem(|problem| {
            let mut solved = Solved::of(problem, &Request::default(), budget)?;
            if let Some(refusal) = solved.refusal()? {
                let is_endless = solved.planned.fates[solved.start as usize] == Fate::Endless;
                let flaw = if is_endless { Flaw::CannotWin } else { Flaw::Fails };
                review.flaws.push((flaw, refusal, &[]));
            }
            available(&mut solved, self.draft.actions.len(), budget)
        });
        let idle = match found {
            Ok(is_seen) => self.draft.actions.iter().zip(is_seen).filter(|it| !it.1),
            Err(error) => return review.failing(error.at(&self.draft.place), budget),
        };
        review.flaws.extend(idle.map(|(action, _)| {
            let cause = format!("the action `{}` is never available", brief(&action.name.text));
            let remark =
                Error::invalid(cause).cure("look at its `when` and `uses`, and at `until`");
            (Flaw::IdleAction, remark.at(&action.name.place), &action.allow[..])
        }));
        Ok(review)
    }
}

/// By action of the draft, whether some play can take it.
fn available(solved: &mut Solved, actions: usize, budget: &Budget) -> Result<Vec<bool>> {
    let (mut is_seen, mut moves) = (vec![false; actions], Moves::default());
    for state in ENDS..solved.reached {
        if !is_seen.contains(&false) {
            break;
        } else if state % 4096 == 0 {
            budget.report("checking the plan", state.into(), Some(solved.reached.into()))?;
        }
        solved.space.moves(state, None, &mut moves)?;
        for action in moves.iter().filter_map(|(label, _)| Event::action(label)) {
            is_seen[solved.compiled.setup.duel.sides[0].actions[action].number] = true;
        }
    }
    Ok(is_seen)
}

//! `diff` for whole files, with their duels and plans.

use super::document::Document;
use super::export::{duel_text, plan_text};
use crate::analysis::{Contest, Contests, Diff, Scores};
use crate::budget::Budget;
use crate::duel::Review;
use crate::error::Result;
use crate::table::Scenario;

fn contest<'a>(
    text: String,
    uses: Review<'_>,
    solve: impl Fn(&Scenario) -> Result<Scores> + 'a,
) -> Contest<'a> {
    let Review { tables, read_stats, varied_stats, .. } = uses;
    Contest { text, tables, read_stats, varied_stats, solve: Box::new(solve) }
}

impl Document {
    /// Like [`Scenario::diff`], and also compares the scores of the files' duels and plans, and
    /// those of their first actions. `scenarios` has one of this document's rules, and one of
    /// `new`'s.
    ///
    /// # Errors
    /// As for [`Scenario::diff`], and if a scenario is of other rules. A duel or a plan that cannot
    /// be solved gets a note.
    pub fn diff(&self, new: &Document, scenarios: [&Scenario; 2], budget: &Budget) -> Result<Diff> {
        self.owns(scenarios[0]).and(new.owns(scenarios[1]))?;
        let duels = [self.duel_contest(budget), new.duel_contest(budget)];
        let plans = [self.plan_contest(budget)?, new.plan_contest(budget)?];
        let contests =
            [Contests { noun: "duel", sides: duels }, Contests { noun: "plan", sides: plans }];
        scenarios[0].diff_with(scenarios[1], &contests, budget)
    }

    fn duel_contest<'a>(&'a self, budget: &'a Budget) -> Option<Contest<'a>> {
        let duel = self.duel.as_ref()?;
        Some(contest(duel_text(&duel.rules.draft), duel.uses(), move |scenario| {
            let solution = duel.clone().in_scenario(scenario)?.solve(budget)?;
            let actions =
                solution.actions().iter().map(|it| (it.action().into(), it.score().clone()));
            Ok(Scores {
                best: solution.score().clone(),
                actions: actions.collect(),
                are_chances: true,
            })
        }))
    }

    fn plan_contest<'a>(&'a self, budget: &'a Budget) -> Result<Option<Contest<'a>>> {
        let Some(plan) = &self.plan else { return Ok(None) };
        Ok(Some(contest(plan_text(&plan.draft), plan.uses()?, move |scenario| {
            let solution = plan.clone().in_scenario(scenario)?.solve(budget)?;
            let actions = solution.actions().iter();
            let actions = actions.filter_map(|it| Some((it.action().into(), it.score()?.clone())));
            let (best, are_chances) = (solution.score().clone(), solution.is_chance());
            Ok(Scores { best, actions: actions.collect(), are_chances })
        })))
    }
}

//! `check` for a whole file, which needs its tables, duel, plan and game, and their drafts.

use super::document::Document;
use crate::analysis::{Check, Elsewhere, check};
use crate::budget::Budget;
use crate::duel::{ActionDraft, Review};
use crate::error::Result;
use crate::game::Game;
use crate::table::{Scenario, Written};

impl Document {
    /// Finds what ships by mistake, in `scenario` and under each buff that it leaves off.
    ///
    /// Findings with a name in `allow` are accepted, like those that the file's own `allow` names.
    ///
    /// ```
    /// use oddsmith::{Budget, Loader};
    ///
    /// let file = br#"tables.loot.rows = [
    ///     { outcome = "gold", chance = "80%" },
    ///     { outcome = "gem", chance = "30%" },
    /// ]"#;
    /// let document = Loader::new().load_bytes("loot.toml", file)?;
    /// let scenario = document.rules().scenario().build()?;
    /// let check = document.check(&scenario, &[], &Budget::default())?;
    /// assert_eq!(check.findings()[0].name(), "pushed-off");
    /// assert_eq!(check.findings()[0].outcome(), Some("gem"));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an `allow` names no finding, if the scenario is of other rules, or if the budget cancels.
    pub fn check(&self, scenario: &Scenario, allow: &[&str], budget: &Budget) -> Result<Check> {
        self.owns(scenario)?;
        let duel = self.duel.clone().map(|duel| duel.in_scenario(scenario)).transpose()?;
        let plan = self.plan.clone().map(|plan| plan.in_scenario(scenario)).transpose()?;
        let mut elsewhere = Elsewhere { merged: &self.merged, ..Elsewhere::default() };
        if let Some(duel) = &duel {
            let draft = &duel.rules.draft;
            add_review(duel.review(budget)?, &draft.allow, &draft.actions, &mut elsewhere);
            elsewhere.allow.extend(draft.sides.iter().flat_map(|side| &side.allow));
        }
        if let Some(plan) = &plan {
            let draft = &plan.draft;
            add_review(plan.review(budget)?, &draft.allow, &draft.actions, &mut elsewhere);
        }
        let game = self.game.as_ref().map(|game| game.in_scenario(scenario)).transpose()?;
        game.iter().try_for_each(|game| review_game(game, &mut elsewhere, budget))?;
        check(&self.draft, scenario, elsewhere, allow, budget)
    }
}

fn review_game<'a>(game: &'a Game, found: &mut Elsewhere<'a>, budget: &Budget) -> Result<()> {
    let (review, Some(draft)) = (game.review(budget)?, game.draft()) else { return Ok(()) };
    found.read_stats.extend(review.read_stats);
    let finding = |(flaw, remark, own)| (flaw, remark, [own, &draft.allow[..]]);
    found.findings.extend(review.flaws.into_iter().map(finding));
    found.allow.extend(draft.moves.iter().flat_map(|rule| &rule.allow).chain(&draft.allow));
    Ok(())
}

/// Adds the review of a duel or a plan, whose own `allow` counts for all its actions.
fn add_review<'a>(
    review: Review<'a>,
    allow: &'a [Written],
    actions: &'a [ActionDraft],
    found: &mut Elsewhere<'a>,
) {
    found.read_stats.extend(review.read_stats);
    found.varied_stats.extend(review.varied_stats);
    found.tables.extend(review.tables);
    found.variables.extend(review.variables);
    let finding = |(flaw, remark, own)| (flaw, remark, [own, allow]);
    found.findings.extend(review.flaws.into_iter().map(finding));
    found.allow.extend(allow.iter().chain(actions.iter().flat_map(|action| &action.allow)));
}

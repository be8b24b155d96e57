//! A plan, and the choices for solving it.

use std::fmt;
use std::sync::Arc;

use super::compile::Problem;
use super::solution::PlanSolution;
use super::solve::Request;
use crate::budget::Budget;
use crate::duel::draft::PlanDraft;
use crate::error::{Error, Result, brief};
use crate::number::{Number, Ratio};
use crate::table::{Rules, Scenario};

/// One player's choices on the way to a goal, from the `[plan]` of a [`Document`](crate::Document).
///
/// The score is the least or the greatest mean of a total, among the policies that are sure to end.
///
/// ```
/// use oddsmith::{Budget, Loader, Ratio};
///
/// let ladder = r#"
///     state = { level = 0, gold = 0 }
///     [plan]
///     until = "level >= 2"
///     minimize = "gold"
///     actions.gamble.do = ["gold += 1", "level = (level + 1) * (1d4 == 4)"]
///     actions.buy.do = ["gold += 6", "level += 1"]
/// "#;
/// let plan = Loader::new().load_bytes("ladder.toml", ladder.as_bytes())?.plan()?;
///
/// let solution = plan.solve(&Budget::default())?;
/// assert_eq!(solution.score().exact(), Some(&Ratio::from(10)));
/// let policy: Vec<_> = solution.policy().map(|decision| decision.action()).collect();
/// assert_eq!(policy, [Some("gamble"), Some("buy")]);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Plan {
    pub(crate) draft: Arc<PlanDraft>,
    pub(crate) rules: Rules,
    scenario: Option<Scenario>,
    start: Vec<(String, Ratio)>,
    request: Request,
}

impl Plan {
    pub(crate) fn new(draft: PlanDraft, rules: &Rules) -> Result<Self> {
        draft.read(rules, None, None)?;
        let (draft, rules) = (Arc::new(draft), rules.clone());
        Ok(Self { draft, rules, scenario: None, start: Vec::new(), request: Request::default() })
    }

    /// Gives it the stats, buffs, pins and adjustments of a scenario.
    ///
    /// # Errors
    /// If the scenario is not one of the same document's rules.
    pub fn in_scenario(mut self, scenario: &Scenario) -> Result<Self> {
        scenario.check_is_of(&self.rules, "plan")?;
        self.scenario = Some(scenario.clone());
        Ok(self)
    }

    /// Starts with another value of a variable, or of anything else that
    /// [`PlanSolution::variables`] names, such as `uses.scroll`.
    ///
    /// # Errors
    /// For a bad number. Which variables there are can depend on the scenario, so an unknown one is
    /// an error of [`solve`](Self::solve).
    pub fn at(mut self, variable: &str, value: impl Number) -> Result<Self> {
        let during = |error: Error| error.during(format_args!("for `{}`", brief(variable)));
        self.start.push((variable.into(), value.read().map_err(during)?.0));
        Ok(self)
    }

    /// Asks for fractions, even if they are slow, as [`Duel::exact`](crate::Duel::exact) does.
    pub fn exact(mut self) -> Self {
        self.request.exact = true;
        self
    }

    /// Asks for [`PlanSolution::worth`], which takes one more solve for each action that is used.
    pub fn with_worth(mut self) -> Self {
        self.request.worth = true;
        self
    }

    /// Also solves it from other values of a variable, or else of the first there is.
    #[cfg(feature = "report")]
    pub(crate) fn with_curve(mut self, variable: Option<&str>) -> Self {
        self.request.along = Some(variable.map(Into::into));
        self
    }

    /// Asks for a curve of just these starts.
    #[cfg(feature = "report")]
    pub(crate) fn with_starts(mut self, variable: &str, starts: &[i64]) -> Self {
        self.request.starts = Some(starts.into());
        self.with_curve(Some(variable))
    }

    /// Finds the score, and a policy that attains it.
    ///
    /// # Errors
    /// If no play is sure to end, if the score has no bound, if a formula fails in a state that
    /// can be reached, and past the budget.
    pub fn solve(&self, budget: &Budget) -> Result<PlanSolution> {
        self.with_problem(|problem| PlanSolution::new(problem, &self.request, budget))
    }

    pub(crate) fn scenario(&self) -> Result<Scenario> {
        self.scenario.clone().map_or_else(|| self.rules.scenario().build(), Ok)
    }

    pub(super) fn with_problem<T>(
        &self,
        answer: impl FnOnce(Problem<'_>) -> Result<T>,
    ) -> Result<T> {
        let scenario = &self.scenario()?;
        answer(Problem {
            draft: &self.draft,
            scenario,
            start: &self.start,
            other: None,
            without: None,
        })
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let until = self.draft.until.as_ref().map(|until| &until.text);
        f.debug_struct("Plan").field("until", &until).finish_non_exhaustive()
    }
}

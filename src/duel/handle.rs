//! A duel, and the choices for solving it.

use std::fmt;
use std::sync::Arc;

use super::draft::DuelDraft;
use super::rules::DuelRules;
use super::setup::{Choices, Setup};
use super::solution::{DuelSolution, Request};
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::number::{Number, Ratio};
use crate::table::{Rules, Scenario};

/// A turn-based fight between two sides, from the `[duel]` of a [`Document`](crate::Document).
///
/// Each side maximises its score, P(win) + P(draw) / 2, and endless play is a draw.
///
/// ```
/// use oddsmith::{Budget, Loader, Ratio};
///
/// let piglet = r#"
///     [duel]
///     state = { banked = 0, pot = 0 }
///     win = "me.banked + me.pot >= 2"
///     actions.flip = { do = ["me.pot = (me.pot + 1) * uniform(0, 1)"], again = "me.pot > 0" }
///     actions.hold = { do = ["me.banked += me.pot", "me.pot = 0"] }
/// "#;
/// let duel = Loader::new().load_bytes("piglet.toml", piglet.as_bytes())?.duel()?;
///
/// let solution = duel.solve(&Budget::default())?;
/// assert_eq!(solution.score().exact(), Some(&Ratio::new(4, 7)));
/// assert!(solution.actions()[0].is_best());
///
/// let behind = duel.at("foe.banked", 1)?.solve(&Budget::default())?;
/// assert_eq!(behind.score().exact(), Some(&Ratio::new(2, 5)));
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Duel {
    pub(crate) rules: Arc<DuelRules>,
    pub(super) choices: Choices,
    request: Request,
}

impl Duel {
    pub(crate) fn new(draft: DuelDraft, rules: &Rules) -> Result<Self> {
        let rules = Arc::new(draft.check(rules)?);
        Ok(Self { rules, choices: Choices::default(), request: Request::default() })
    }

    /// The sides' names, first mover first. Like sides are `first` and `second`.
    pub fn sides(&self) -> [&str; 2] {
        [0, 1].map(|side| self.rules.sides[side].name.text.as_str())
    }

    /// Gives both sides the stats, buffs, pins and adjustments of a scenario. A side's own
    /// `stats`, and [`set`](Self::set), replace the bases in it.
    ///
    /// # Errors
    /// If the scenario is not one of the same document's rules.
    pub fn in_scenario(mut self, scenario: &Scenario) -> Result<Self> {
        scenario.check_is_of(&self.rules.rules, "duel")?;
        self.choices.scenario = Some(scenario.clone());
        Ok(self)
    }

    /// Replaces a stat's base. `SIDE.STAT`, `me.STAT` and `foe.STAT` change one side's. A bare
    /// name changes both sides', unless just one of them has its own value, which it keeps.
    ///
    /// # Errors
    /// For an unknown stat and a bad number.
    pub fn set(mut self, stat: &str, value: impl Number) -> Result<Self> {
        let duel = &self.rules;
        let having = |name: &str| {
            (0..2).filter_map(|side| Some((side, duel.stat(side, name)?))).collect::<Vec<_>>()
        };
        let mut targets = having(stat);
        let has_own =
            |&(side, stat): &(usize, usize)| duel.sides[side].stats.iter().any(|own| own.0 == stat);
        if let ((Some(side), name), true) = (duel.split_side(stat), targets.is_empty()) {
            targets.extend(having(name).into_iter().filter(|target| target.0 == side));
        } else if !targets.iter().all(has_own)
            && let Some(keeper) = targets.iter().position(has_own)
        {
            let side = &duel.sides[targets.remove(keeper).0].name.text;
            self.request.notes.push(format!(
                "`{side}` keeps its own `{stat}`; to change that, set `{side}.{stat}`"
            ));
        }
        if targets.is_empty() {
            return Err(self.no_stat(stat));
        }
        let (base, is_percent) = value
            .read()
            .map_err(|error| error.during(format_args!("for the stat `{}`", brief(stat))))?;
        self.choices
            .stats
            .extend(targets.into_iter().map(|(side, stat)| (side, stat, base.clone(), is_percent)));
        Ok(self)
    }

    fn no_stat(&self, path: &str) -> Error {
        let duel = &self.rules;
        let (side, name) = duel.split_side(path);
        let own = (0..2)
            .filter(|&each| side.is_none_or(|side| side == each))
            .flat_map(|side| &duel.sides[side].own_stats);
        let known = duel.rules.stats().chain(own.map(String::as_str));
        let error = Error::unknown(format!("there is no stat `{}`", brief(path)), name, known);
        match duel.variables.iter().position(|variable| variable.name == name) {
            Some(variable) => {
                let start = setting("at").to(format!("{}=...", duel.name_for(0, variable)));
                error.cure(message!["it is state: use ", start])
            }
            None if error.hint().is_none() => {
                error.cure("add it under [stats], and use it in a formula")
            }
            None => error,
        }
    }

    /// Starts with another value of a variable: `me.hp` is the first mover's, `foe.hp` the
    /// second's, and `SIDE.hp` works too. So do the other names of
    /// [`DuelSolution::variables`], such as `me.uses.potion`.
    ///
    /// # Errors
    /// For an unknown variable, and a value that it cannot hold.
    pub fn at(mut self, variable: &str, value: impl Number) -> Result<Self> {
        let number = self.variable(variable)?;
        let (value, _) = value
            .read()
            .map_err(|error| error.during(format_args!("for `{}`", brief(variable))))?;
        let value = self.rules.variables[number].kind.start(variable, &value, &Ratio::ONE)?;
        self.choices.start.push((number, value));
        Ok(self)
    }

    fn variable(&self, path: &str) -> Result<usize> {
        let duel = &self.rules;
        let (side, name) = duel.split_side(path);
        let named = || (0..duel.variables.len()).filter(|&it| duel.variables[it].name == name);
        if let Some(variable) = named().find(|&it| duel.variables[it].side == side) {
            return Ok(variable);
        }
        let known: Vec<_> = duel.listed_for(0).map(|variable| duel.name_for(0, variable)).collect();
        let asked = side.map_or(path.to_owned(), |side| format!("{}.{name}", ["me", "foe"][side]));
        let message = format!("there is no variable `{}`", brief(path));
        let error = Error::unknown(message, &asked, known.iter().map(String::as_str));
        Err(match named().next() {
            Some(variable) => error.cure(format!("did you mean `{}`?", duel.name_for(0, variable))),
            None if duel.stat(side.unwrap_or(0), name).is_some() => {
                let base = setting("set").to(format!("{}=...", brief(path)));
                error.cure(message!["it is a stat: use ", base])
            }
            None if known.is_empty() => error.cure("the duel has no `state`"),
            None => error,
        })
    }

    /// Asks for fractions, even if they are slow. Without this, only a small duel gets them.
    /// Fractions that would pass the limit on digits, or take more than some minutes, still give
    /// way to bounds.
    pub fn exact(mut self) -> Self {
        self.request.exact = true;
        self
    }

    /// Asks for [`DuelSolution::worth`], which takes one more solve for each side's each action.
    pub fn with_worth(mut self) -> Self {
        self.request.worth = true;
        self
    }

    /// Asks for [`DuelSolution::curve`] along a variable, or else along the first there is.
    ///
    /// # Errors
    /// For an unknown variable.
    pub fn with_curve(mut self, variable: Option<&str>) -> Result<Self> {
        let first = self
            .rules
            .listed_for(0)
            .find(|&variable| self.rules.variables[variable].kind.is_declared());
        self.request.along =
            variable.map(|variable| self.variable(variable)).transpose()?.or(first);
        Ok(self)
    }

    /// Asks for a curve of just these starts.
    #[cfg(feature = "report")]
    pub(crate) fn with_starts(mut self, variable: &str, starts: &[i64]) -> Result<Self> {
        let kind = self.rules.variables[self.variable(variable)?].kind;
        let fits = |start: &i64| kind.whole(variable, &(*start).into()).is_ok();
        self.request.starts = Some(starts.iter().copied().filter(fits).collect());
        self.with_curve(Some(variable))
    }

    /// Finds the score, and a strategy for each side that secures it.
    ///
    /// # Errors
    /// If a formula fails in a state that can be reached, which the message then gives, and past
    /// the budget's limit on states.
    pub fn solve(&self, budget: &Budget) -> Result<DuelSolution> {
        let duel = self.fitted()?;
        let mut setup = Setup::new(&duel.rules, &duel.choices)?;
        setup.others.clone_from(&duel.request.starts);
        DuelSolution::new(&duel.request, setup, budget)
    }

    /// The same with the actions that each `for` makes under the chosen stats.
    pub(super) fn fitted(&self) -> Result<Self> {
        let mut duel = self.clone();
        if self.rules.draft.has_ranges() {
            let setup = Setup::new(&self.rules, &self.choices)?;
            duel.rules = Arc::new(self.rules.draft.clone().fitted(&setup)?);
            let moved = |variable| duel.variable(&self.rules.name_for(0, variable));
            let start = self.choices.start.iter().map(|&(it, value)| Ok((moved(it)?, value)));
            (duel.choices.start, duel.request.along) =
                (start.collect::<Result<_>>()?, self.request.along.map(moved).transpose()?);
        }
        Ok(duel)
    }
}

impl fmt::Debug for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Duel").field("sides", &self.sides()).finish_non_exhaustive()
    }
}

//! `check` for a whole file, which needs its tables, its duel and how they were written.

use std::sync::Arc;

use super::document::Document;
use crate::analysis::{Check, Elsewhere, check};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::table::Scenario;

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
        if !Arc::ptr_eq(&self.rules.0, &scenario.rules().0) {
            return Err(Error::invalid("the scenario belongs to other rules than this document's")
                .cure("make it with document.rules().scenario()"));
        }
        check(&self.draft, scenario, Elsewhere::default(), allow, budget)
    }
}

//! One table of a scenario, which is what gets rolled and analysed.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::memory::start_variables;
use super::mode::Mode;
use super::rolling::Ready;
use super::rules::{Checked, TableRules};
use super::scenario::Scenario;
use crate::error::{Error, Result};

/// One table of a [`Scenario`], to roll or to analyse. It is cheap to clone, and threads may share
/// it: all that a roll changes is in the [`Player`](crate::Player).
#[derive(Clone)]
pub struct Table {
    pub(crate) scenario: Scenario,
    pub(crate) number: usize,
    /// The memory from which analysis starts, unless that is a new player's.
    pub(super) start: Option<Arc<[u64]>>,
    pub(super) ready: OnceLock<Ready>,
}

impl Scenario {
    /// A table, to roll or to analyse.
    ///
    /// # Errors
    /// If there is no such table.
    pub fn table(&self, name: &str) -> Result<Table> {
        Ok(Table::new(self, self.checked().table_names.find("table", name)?))
    }

    /// The first table, or the one that [`main_table`](crate::ScenarioBuilder::main_table) chose.
    ///
    /// # Errors
    /// If the rules have no tables.
    pub fn main_table(&self) -> Result<Table> {
        let error = || {
            Error::invalid("there are no tables")
                .cure("add one under [tables.NAME]; `oddsmith example attack` shows how")
        };
        Ok(Table::new(self, self.0.main.ok_or_else(error)?))
    }
}

impl Table {
    pub(crate) fn new(scenario: &Scenario, number: usize) -> Self {
        Self { scenario: scenario.clone(), number, start: None, ready: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn checked(&self) -> &Checked {
        self.scenario.checked()
    }

    /// The memory from which analysis starts.
    pub(crate) fn start(&self) -> Arc<[u64]> {
        let mut memory =
            self.start.as_deref().map_or_else(|| self.checked().layout.fresh(), Box::from);
        start_variables(&self.scenario.0.starts, &mut memory);
        for &(variable, value) in self.scenario.0.choices.at.iter().filter(|_| self.start.is_none())
        {
            memory[variable] = value.cast_unsigned();
        }
        memory.into()
    }

    /// The same table, from other values of those of these variables that it has.
    pub(crate) fn with_variables(&self, values: &[(&str, i64)]) -> Self {
        let (mut memory, names) = (self.start().to_vec(), &self.checked().variable_names);
        for (variable, value) in values.iter().filter_map(|it| Some((names.get(it.0)?, it.1))) {
            memory[variable] = value.cast_unsigned();
        }
        Self { start: Some(memory.into()), ..self.in_scenario(self.scenario.clone()) }
    }

    /// Whether analysis starts from a new player's memory.
    #[cfg(feature = "sheets")]
    pub(crate) fn starts_afresh(&self) -> bool {
        let mut fresh = self.checked().layout.fresh();
        start_variables(&self.scenario.0.starts, &mut fresh);
        *fresh == *self.start()
    }

    /// Whether it, or a table that it rolls, has steps or reads a variable.
    pub(crate) fn uses_state(&self) -> bool {
        let rules = self.checked();
        rules.reached(self.number).into_iter().any(|table| rules.tables[table].uses_state())
    }

    /// The same table, from the same memory, in another scenario of the same rules.
    pub(crate) fn in_scenario(&self, scenario: Scenario) -> Self {
        Self { scenario, number: self.number, start: self.start.clone(), ready: OnceLock::new() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.checked().table_names[self.number]
    }

    /// Its mode.
    pub fn mode(&self) -> Mode {
        self.checked().tables[self.number].mode
    }

    /// The scenario that it belongs to.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Whether it, or a table that it rolls, has a counter, a bag or a cycle, or uses the state.
    pub fn has_memory(&self) -> bool {
        let rules = self.checked();
        let mut reached = rules.reached(self.number).into_iter().map(|table| &rules.tables[table]);
        reached.any(|table| table.has_lasting_frame() || table.uses_state())
    }

    /// The variables that it, or a table that it rolls, reads or changes, in file order.
    pub fn variables(&self) -> Vec<&str> {
        let rules = self.checked();
        let reached = rules.reached(self.number).into_iter().map(|table| &rules.tables[table]);
        let used: BTreeSet<usize> = reached.flat_map(TableRules::variables).collect();
        used.into_iter().map(|variable| &*rules.variable_names[variable]).collect()
    }

    /// Whether it, or a table that it rolls, has `no_repeats`.
    pub(crate) fn avoids_repeats(&self) -> bool {
        let rules = self.checked();
        rules.reached(self.number).into_iter().any(|table| rules.tables[table].no_repeats.is_some())
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("name", &self.name()).finish_non_exhaustive()
    }
}

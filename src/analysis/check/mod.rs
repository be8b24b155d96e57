//! Finds what ships by mistake.

mod chances;
mod finding;
mod survey;
mod unused;
mod written;

use finding::Collector;
pub use finding::Finding;
pub(crate) use finding::Flaw;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::table::{Draft, Scenario};

/// What [`Document::check`](crate::Document::check) found.
#[derive(Clone, Debug)]
pub struct Check {
    findings: Vec<Finding>,
    accepted: usize,
    notes: Vec<String>,
}

impl Check {
    /// The findings that nothing accepts, in the order of the tables and their rows.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many more were accepted by an `allow`.
    pub fn accepted(&self) -> usize {
        self.accepted
    }

    /// What is no mistake but is worth knowing, and what could not be decided.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// What the rest of a file, which is its duel, does with the stats and the tables.
#[derive(Default)]
pub(crate) struct Elsewhere {
    pub(crate) stats: Vec<usize>,
    pub(crate) tables: Vec<usize>,
    pub(crate) findings: Vec<(Flaw, Error)>,
}

/// Checks the rules of `scenario`, which were made of `draft`.
pub(crate) fn check(
    draft: &Draft,
    scenario: &Scenario,
    elsewhere: Elsewhere,
    allowed: &[&str],
    budget: &Budget,
) -> Result<Check> {
    let mut collector = Collector::new(scenario.checked(), allowed)?;
    unused::stats(&mut collector, &elsewhere.stats);
    unused::buffs(&mut collector);
    unused::tables(&mut collector, elsewhere.tables.iter().copied().chain(scenario.0.main));
    written::names(&mut collector);
    for (table, draft) in draft.tables.iter().enumerate() {
        written::weights(&mut collector, table, draft);
        written::repeats(&mut collector, table);
    }
    chances::judge(&mut collector, scenario, budget)?;
    for (flaw, remark) in elsewhere.findings {
        collector.add(flaw, finding::Subject::File, remark);
    }
    Ok(Check { findings: collector.take(), accepted: collector.accepted, notes: collector.notes })
}

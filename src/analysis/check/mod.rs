//! Finds what ships by mistake.

mod chances;
mod flaws;
mod remarks;
mod shared;
mod survey;
mod unused;
mod written;

pub use flaws::Finding;
pub(crate) use flaws::Flaw;
use flaws::{Collector, Subject};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::Messages;
use crate::table::{Draft, Scenario, Written};

/// What [`Document::check`](crate::Document::check) found.
#[derive(Clone, Debug)]
pub struct Check {
    findings: Vec<Finding>,
    accepted: usize,
    pub(crate) notes: Messages,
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
        self.notes.texts()
    }
}

/// What the rest of a file, which is its duel, does with the stats and the tables.
#[derive(Default)]
pub(crate) struct Elsewhere<'a> {
    pub(crate) read_stats: Vec<usize>,
    /// The stats that it gives other values than the file's.
    pub(crate) varied_stats: Vec<usize>,
    pub(crate) tables: Vec<usize>,
    /// The variables of `[state]` that it reads or adds to.
    pub(crate) variables: Vec<usize>,
    /// Each with the lists of `allow` that may accept it.
    pub(crate) findings: Vec<(Flaw, Error, [&'a [Written]; 2])>,
    /// Every name in those lists, and in any others.
    pub(crate) allow: Vec<&'a Written>,
    /// Remarks on a sheet's tables that look like several, each with their names.
    pub(crate) merged: &'a [(Error, Vec<String>)],
}

/// Checks the rules of `scenario`, which were made of `draft`.
pub(crate) fn check(
    draft: &Draft,
    scenario: &Scenario,
    elsewhere: Elsewhere<'_>,
    allowed: &[&str],
    budget: &Budget,
) -> Result<Check> {
    let mut collector = Collector::new(scenario.checked(), allowed, &elsewhere.allow)?;
    unused::stats(&mut collector, &elsewhere.read_stats);
    unused::variables(&mut collector, &elsewhere.variables);
    unused::buffs(&mut collector);
    unused::tables(&mut collector, elsewhere.tables.iter().copied().chain(scenario.0.main));
    written::names(&mut collector);
    for (table, draft) in draft.tables.iter().enumerate() {
        written::weights(&mut collector, table, draft);
        written::repeats(&mut collector, table);
    }
    chances::judge(&mut collector, scenario, &elsewhere.varied_stats, &elsewhere.tables, budget)?;
    elsewhere.merged.iter().for_each(|(remark, tables)| collector.add_merged(remark, tables));
    for (flaw, remark, allows) in elsewhere.findings {
        if allows.into_iter().any(|allow| flaw.is_among(allow)) {
            collector.accepted += 1;
        } else {
            collector.add(flaw, Subject::File, remark);
        }
    }
    Ok(Check {
        findings: collector.take(),
        accepted: collector.accepted,
        notes: collector.notes.into(),
    })
}

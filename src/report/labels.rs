//! Labels: in place of names in text and plots, and beside them in JSON and CSV.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::csv;
use super::json::object;
use crate::table::{Checked, Table};

/// The labels of a table and of its outcomes. Without any in the file, they add nothing.
#[derive(Clone, Default)]
pub struct Labels {
    are_used: bool,
    table: Option<String>,
    /// By outcome. Where its rows differ, their labels stand side by side.
    outcomes: FxHashMap<String, String>,
    /// Those of all tables, by name.
    tables: FxHashMap<String, String>,
    /// Those that would not tell two outcomes apart.
    shared: FxHashSet<String>,
}

fn side_by_side(labels: &[&str]) -> String {
    const MOST: usize = 3;
    let more = if labels.len() > MOST { " / ..." } else { "" };
    labels[..labels.len().min(MOST)].join(" / ") + more
}

impl Labels {
    pub fn of(table: &Table) -> Self {
        Self::new(table.checked(), table.number)
    }

    pub(super) fn new(rules: &Checked, table: usize) -> Self {
        if !rules.has_labels() {
            return Self::default();
        }
        let own = rules.tables[table].label.as_deref().map(str::to_owned);
        let mut all = Self { are_used: true, table: own, ..Self::default() };
        let labelled = rules.table_names.iter().zip(&rules.tables);
        all.tables = labelled
            .filter_map(|(name, it)| Some((name.into(), it.label.as_deref()?.into())))
            .collect();
        let mut owners = FxHashMap::default();
        for (outcome, labels) in rules.outcome_labels(table) {
            let joined = (!labels.is_empty()).then(|| side_by_side(&labels));
            for name in labels.iter().copied().chain([joined.as_deref().unwrap_or(outcome)]) {
                if *owners.entry(name.to_owned()).or_insert(outcome) != outcome {
                    all.shared.insert(name.into());
                }
            }
            all.outcomes.extend(joined.map(|label| (outcome.into(), label)));
        }
        all
    }

    pub fn table(&self) -> Option<&str> {
        self.table.as_deref()
    }

    /// Any table as readers see it.
    pub fn table_shown<'a>(&'a self, table: &'a str) -> &'a str {
        self.tables.get(table).map_or(table, String::as_str)
    }

    pub fn outcome(&self, outcome: &str) -> Option<&str> {
        self.outcomes.get(outcome).map(String::as_str)
    }

    /// An outcome as readers see it.
    pub fn shown<'a>(&'a self, outcome: &'a str) -> Cow<'a, str> {
        self.shown_as(outcome, self.outcome(outcome))
    }

    /// The same, by the label of one of its rows.
    pub fn shown_as<'a>(&self, outcome: &'a str, label: Option<&'a str>) -> Cow<'a, str> {
        match label {
            Some(label) if self.shared.contains(label) => format!("{label} ({outcome})").into(),
            label => label.unwrap_or(outcome).into(),
        }
    }

    /// `keys`, to flatten into an object, if the file has labels.
    pub fn keys<T: Serialize>(&self, keys: T) -> Option<T> {
        self.are_used.then_some(keys)
    }

    /// An outcome's key `label`.
    pub fn key(&self, outcome: &str) -> impl Serialize + use<'_> {
        self.keys(object! { label: self.outcome(outcome) })
    }

    /// The table's key `label`.
    pub fn table_key(&self) -> impl Serialize {
        self.keys(object! { label: self.table() })
    }

    /// The end of the first line of CSV.
    pub fn heading(&self) -> &'static str {
        if self.are_used { ",label" } else { "" }
    }

    /// The end of an outcome's line.
    pub fn cell(&self, outcome: &str) -> String {
        self.cell_of(self.outcome(outcome))
    }

    pub fn cell_of(&self, label: Option<&str>) -> String {
        if self.are_used { format!(",{}", csv::text(label.unwrap_or(""))) } else { String::new() }
    }
}

/// The table of this name as readers see it.
pub(super) fn table_shown<'a>(rules: &'a Checked, name: &'a str) -> &'a str {
    table_label(rules, name).unwrap_or(name)
}

pub(super) fn table_label<'a>(rules: &'a Checked, name: &str) -> Option<&'a str> {
    rules.tables[rules.table_names.get(name)?].label.as_deref()
}

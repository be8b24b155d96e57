//! The names that readers see. No roll, formula or save depends on them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::handle::Table;
use super::rules::{Checked, Row};

/// By outcome, the different labels of these rows, in order.
fn by_outcome<'a>(rows: impl IntoIterator<Item = &'a Row>) -> FxHashMap<usize, Vec<&'a str>> {
    let (mut labels, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    let labelled = rows.into_iter().filter_map(|row| row.outcome.zip(row.label.as_deref()));
    for (outcome, label) in labelled.filter(|&labelled| seen.insert(labelled)) {
        labels.entry(outcome).or_default().push(label);
    }
    labels
}

/// By outcome, its label, if these rows agree on one.
fn agreed<'a>(rows: impl IntoIterator<Item = &'a Row>) -> FxHashMap<usize, Box<str>> {
    let single = by_outcome(rows).into_iter().filter(|(_, labels)| labels.len() == 1);
    single.map(|(outcome, labels)| (outcome, labels[0].into())).collect()
}

impl Checked {
    /// Lists the labels, and gives a row without one its outcome's: that on which the rows of its
    /// table agree, or else those of the whole file.
    pub(super) fn spread_labels(&mut self) {
        for table in &self.tables {
            let labels = table.rows.iter().flat_map(|row| &row.label).chain(&table.label);
            labels.for_each(|label| _ = self.labels.add(label));
        }
        if !self.has_labels() {
            return;
        }
        let in_file = agreed(self.tables.iter().flat_map(|table| &table.rows));
        for table in &mut self.tables {
            let in_table = agreed(&table.rows);
            for row in table.rows.iter_mut().filter(|row| row.label.is_none()) {
                row.label =
                    row.outcome.and_then(|it| in_table.get(&it).or(in_file.get(&it))).cloned();
            }
        }
    }

    pub(crate) fn has_labels(&self) -> bool {
        self.labels.len() > 0
    }

    /// What [`Table::outcome_labels`] gives.
    pub(crate) fn outcome_labels(&self, root: usize) -> Vec<(&str, Vec<&str>)> {
        let reached = self.reached(root).into_iter().rev();
        let mut labels = by_outcome(reached.flat_map(|table| &self.tables[table].rows));
        let labelled =
            |it: usize| (&*self.outcome_names[it], labels.remove(&it).unwrap_or_default());
        self.outcomes_of(root).into_iter().map(labelled).collect()
    }
}

impl Table {
    /// The name that readers see, if it has a `label`.
    pub fn label(&self) -> Option<&str> {
        self.checked().tables[self.number].label.as_deref()
    }

    /// Each outcome that it names, in the order of its odds, with the different labels of the rows
    /// that give it. Most have one, or none.
    pub fn outcome_labels(&self) -> Vec<(&str, Vec<&str>)> {
        self.checked().outcome_labels(self.number)
    }
}

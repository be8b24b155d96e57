//! Words that the sentences of reports share.

use crate::error::brief;
use crate::number::digits;
use crate::table::{Checked, TableRules};

/// A figure of a finding, as a file would have it: to six digits, with no thousands grouped.
pub(super) fn figure(value: f64) -> String {
    digits::rounded(value, 6).replace(',', "")
}

/// The same for a share.
pub(super) fn percent(share: f64) -> String {
    digits::percent(share, 6).replace(',', "")
}

/// A table's counters, if it has any, as in "with since(crit) = 11".
pub(super) fn memory_called(rules: &Checked, table: &TableRules, values: &[u64]) -> Option<String> {
    let counter =
        |(slot, _)| format!("{} = {}", rules.slot_name(slot), values[slot - table.frame.slot(0)]);
    let counters: Vec<String> = rules.counters(table).map(counter).collect();
    (!counters.is_empty()).then(|| format!("with {}", counters.join(" and ")))
}

/// A row, as in "`crit` in table `attack`".
pub(super) fn row_called(rules: &Checked, table: usize, row: usize) -> String {
    let rules_row = &rules.tables[table].rows[row];
    let name = match (rules.label(rules_row), rules_row.outcome) {
        (Some(outcome), Some(_)) => format!("`{}`", brief(outcome)),
        (Some(then), None) => format!("the row that rolls `{}`", brief(then)),
        (None, _) => "the empty row".into(),
    };
    format!("{name} in table `{}`", brief(&rules.table_names[table]))
}

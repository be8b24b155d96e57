//! Words that the sentences of reports share.

use crate::error::brief;
use crate::number::{Wide, digits};
use crate::table::{Checked, Frame, Row, TableRules};

/// A figure of a finding, as a file would have it: to six digits, with no thousands grouped.
pub(super) fn figure(value: impl Into<Wide>) -> String {
    digits::rounded(value, 6).replace(',', "")
}

/// The same for a share.
pub(super) fn percent(share: impl Into<Wide>) -> String {
    digits::percent(share, 6).replace(',', "")
}

/// A table's counters and the variables that its pick reads, as in "with since(crit) = 11".
pub(super) fn memory_called(rules: &Checked, table: &TableRules, values: &[u64]) -> Option<String> {
    let counter =
        |(slot, _)| format!("{} = {}", rules.slot_name(slot), values[slot - table.frame.slot(0)]);
    let variable = |(entered, &slot)| {
        format!("{} = {}", rules.slot_name(slot), Frame::copy_of(entered, values))
    };
    let variables = table.frame.entered().iter().enumerate().map(variable);
    let counters: Vec<String> = rules.counters(table).map(counter).chain(variables).collect();
    (!counters.is_empty()).then(|| format!("with {}", counters.join(" and ")))
}

/// A row, as in "`crit` in table `attack`", with its number if that could mean another.
pub(super) fn row_called(rules: &Checked, table: usize, row: usize) -> String {
    let rules_row = &rules.tables[table].rows[row];
    let name = match (rules.row_name(rules_row), rules_row.outcome) {
        (Some(outcome), Some(_)) => format!("`{}`", brief(outcome)),
        (Some(then), None) => format!("the row that rolls `{}`", brief(then)),
        (None, _) => "the empty row".into(),
    };
    // Searching a long table for each of its rows would take too long.
    let (rows, label) = (&rules.tables[table].rows, (rules_row.outcome, rules_row.then));
    let is_alike =
        |other: &&Row| other.outcome == label.0 && (label.0.is_some() || other.then == label.1);
    let is_vague = rows.len() > 1000 || rows.iter().filter(is_alike).count() > 1;
    let number = if is_vague { format!(" (row {})", row + 1) } else { String::new() };
    format!("{name} in table `{}`{number}", brief(&rules.table_names[table]))
}

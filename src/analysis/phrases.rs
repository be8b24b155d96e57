//! Words that the sentences of reports share.

use crate::error::brief;
use crate::table::{Checked, TableRules};

/// A number to so many significant digits.
pub(super) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A number to six significant digits.
pub(super) fn figure(value: f64) -> String {
    let short = rounded(value, 6);
    if short == 0.0 || (1e-7..1e15).contains(&short.abs()) {
        short.to_string()
    } else {
        format!("{short:e}")
    }
}

/// A chance in percent. What is not 100% never looks as if it were.
pub(super) fn percent(chance: f64) -> String {
    match figure(chance * 100.0) {
        text if text == "100" && chance != 1.0 => format!("{}%", chance * 100.0),
        text => text + "%",
    }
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

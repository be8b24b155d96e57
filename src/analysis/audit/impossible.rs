//! Says why a table cannot give a logged roll.

use super::model::{Draw, Event, Model};
use super::reading::{Line, Reading};
use super::report::{About, Reason};
use crate::analysis::phrases::{memory_called, row_called};
use crate::error::brief;
use crate::table::Table;

/// The reason, and the counters that it holds for. `reading` is a lenient one.
pub(super) fn cause(
    model: &Model<'_>,
    root: &Table,
    memory: &[u64],
    lines: &[Line],
    reading: Option<&Reading>,
) -> (Reason, String) {
    let rules = model.rules;
    let barred = reading.iter().flat_map(|reading| &reading.events).find_map(|&(event, _)| {
        let Event::Drew { site, cell } = event else { return None };
        let site = &model.sites[site];
        let Draw::Rows(first) = site.draw else { return None };
        let row = (cell + 1 < site.chances.len()).then_some(first + cell);
        (site.chances[cell] == 0.0).then_some((site.table, first, row))
    });
    let Some((number, first, row)) = barred else {
        let line = |line: &Line| match (brief(&rules.outcome_names[line.outcome]), line.count) {
            (name, 1) => format!("`{name}`"),
            (name, count) => format!("`{name}` x{count}"),
        };
        let lines = brief(lines.iter().map(line).collect::<Vec<_>>().join(", "));
        let name = brief(root.name());
        let sentence =
            format!("a roll of {lines} is impossible: no roll of table `{name}` gives just that");
        return (Reason { about: About::Other, sentence }, String::new());
    };
    let table = &rules.tables[number];
    let of_row = |row: usize, cause: &str| Reason {
        about: About::row(&table.rows[row]),
        sentence: format!("{} {cause}", row_called(rules, number, row)),
    };
    let reason = match row {
        Some(row) if table.mode.has_cards() => {
            of_row(row, "is impossible: the bag has no such card left")
        }
        Some(row) if table.no_repeats.is_some() => {
            of_row(row, "is impossible: it may not repeat yet, or its chance is 0")
        }
        Some(row) => of_row(row, "is impossible: its chance is 0"),
        None if !table.is_exclusive() => {
            of_row(first, "is missing, which is impossible: its chance is 100%")
        }
        None => {
            let name = brief(&rules.table_names[number]);
            let sentence =
                format!("a roll of nothing is impossible: table `{name}` always takes a row");
            Reason { about: About::Nothing, sentence }
        }
    };
    let counters = model.entry(number, memory).ok().and_then(|it| memory_called(rules, table, &it));
    (reason, counters.map_or(String::new(), |counters| format!(", {counters}")))
}

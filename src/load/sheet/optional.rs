//! Columns whose headers often mean something else. Each is read only if its cells fit too.

use rustc_hash::FxHashSet;

use super::body::share;
use super::faults;
use super::finder::HeaderFinder;
use super::grid::{Grid, Row};
use super::header::Header;
use super::notes::Notes;
use super::numbers::{is_number, rough};
use super::steps;
use super::values::Key;
use super::words::{DROPPERS, FLAGS, SORTS, fold, is_among, is_named_total};
use crate::message::{message, setting};

/// Names the tables of a sheet by a column such as `Boss`, if no other does.
pub(super) fn add_table(
    grid: &Grid,
    header: &mut Header,
    finder: &HeaderFinder<'_>,
    notes: &mut Notes,
) {
    let field = Key::Table as usize;
    if header.has(field) || finder.unread(header, field, DROPPERS).next().is_none() {
        return;
    }
    let is_data = |row: &Row<'_>| {
        row.index() >= header.below
            && !row.cells().any(|cell| is_named_total(cell.text))
            && (header.is_blank(*row) || is_number(share(header, *row).text))
    };
    let rows: Vec<_> = grid.rows().filter(is_data).collect();
    let entries = || rows.iter().copied().filter(|&row| !header.is_blank(row));
    let Some(first) = entries().next() else { return };
    let has_weights = !Key::Weight.of(header, first).is_empty();
    let fits = |index: usize| {
        let names: FxHashSet<_> =
            rows.iter().map(|row| row.cell(index).text).filter(|it| !it.is_empty()).collect();
        let mut above = rows.iter().take_while(|row| row.index() <= first.index());
        // With one name the sheet is one table already, and weights mean nothing one by one.
        names.len() > 1
            && above.any(|row| !row.cell(index).is_empty())
            && !names.iter().all(|name| is_among(&fold(name), FLAGS) || fold(name).is_empty())
            && !(has_weights && names.len() >= entries().count())
    };
    let Some(column) = finder.unread(header, field, DROPPERS).find(|column| fits(column.index))
    else {
        return;
    };
    let label = header.label(grid, column.index);
    let total: f64 = entries().filter_map(|row| rough(share(header, row).text)).sum();
    let mut outcomes = FxHashSet::default();
    let is_distinct = entries().all(|row| outcomes.insert(Key::Outcome.of(header, row).text));
    let whole = match header.columns[Key::Chance as usize].as_ref().and_then(|it| it.scale) {
        Some(super::caption::Scale::OutOf(whole)) => whole.into(),
        _ => 100.0,
    };
    let is_whole =
        !has_weights && [1.0, whole].iter().any(|whole| (total / whole - 1.0).abs() < 1e-9);
    // After the outcome, such a column may only describe it, or be its name where it has just an id.
    let describes = header.columns[Key::Outcome as usize].as_ref().is_some_and(|outcome| {
        outcome.index < column.index
            && (finder.is_named(&outcome.caption, "id 编号")
                || finder.is_named(&column.caption, SORTS)
                || entries().any(|row| row.cell(column.index).is_empty()))
    });
    if is_distinct && (is_whole || describes) {
        let reason = if is_whole { "all its chances total 100%" } else { "no outcome repeats" };
        return notes.say(message![
            format!("read one table, since {reason}; if column {label} names several, give `"),
            setting("column").to(format!("table={}", column.caption)),
            "`"
        ]);
    }
    notes.say(format!("read column {label} as `table`"));
    header.columns[field] = Some(column);
}

/// Reads `no_repeats`, `family`, `label` and `do` from the columns that fit them.
pub(super) fn add_others(
    grid: &Grid,
    header: &mut Header,
    rows: &[Row<'_>],
    finder: &HeaderFinder<'_>,
    notes: &mut Notes,
) {
    let is_long = header.also().is_empty();
    for (key, words) in [
        (Key::NoRepeats, "norepeats norepeat 不重复"),
        (Key::Family, "family 词缀组 互斥组"),
        (Key::Label, "label 显示名 显示名称"),
        (Key::Do, "do"),
    ] {
        let Some(column) = finder.unread(header, key as usize, words).next() else { continue };
        let mut cells = rows.iter().map(|&row| (row, row.cell(column.index)));
        let fits = match key {
            Key::NoRepeats => cells.any(|(_, cell)| is_among(&fold(cell.text), "roll cycle")),
            Key::Family => is_long && header.has(Key::NoRepeats as usize),
            Key::Do => is_long && cells.any(|(_, cell)| steps::is_step(cell.text)),
            _ => cells.all(|(row, cell)| faults::name(row, cell).is_ok()),
        };
        if fits {
            header.columns[key as usize] = Some(column);
        } else if key == Key::NoRepeats {
            let label = header.label(grid, column.index);
            notes.say(format!(
                "rows may repeat, since no cell of column {label} says `roll` or `cycle`"
            ));
        }
    }
}

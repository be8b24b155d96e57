//! The rows of a sheet of tables, without the remarks that designers put around them.

use super::caption::{Caption, Scale, scale_of};
use super::faults::{is_date, is_failure};
use super::filter::RowFilter;
use super::finder::HeaderFinder;
use super::grid::{Cell, Grid, Kind, Row};
use super::header::Header;
use super::notes::Notes;
use super::numbers::is_number;
use super::spoiled::Spoiled;
use super::steps::is_step;
use super::values::Key;
use super::words::{REST, TABLE_FIELDS, fold, is_among};
use crate::error::{Error, Result};

/// The cell that gives a row its chance or its weight.
pub(super) fn share<'g>(header: &Header, row: Row<'g>) -> Cell<'g> {
    let weight = Key::Weight.of(header, row);
    if weight.is_empty() && header.has(Key::Chance as usize) {
        Key::Chance.of(header, row)
    } else {
        weight
    }
}

/// Whether text has words that no formula would: two in a row, or some in a script without spaces.
fn is_prose(text: &str) -> bool {
    let is_word =
        |word: &str| word.chars().all(char::is_alphabetic) && !matches!(word, "and" | "or" | "not");
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_eastern = text.chars().filter(|&c| c >= '\u{2e80}' && c.is_alphabetic()).count() >= 2;
    is_eastern || words.windows(2).any(|pair| pair.iter().all(|word| is_word(word)))
}

/// Whether a cell speaks of one of these fields, as `drop weight, 0 to 100` does.
fn mentions(cell: Cell<'_>, keys: [Key; 2]) -> bool {
    let text = fold(cell.text);
    let names = keys.iter().flat_map(|&key| TABLE_FIELDS[key as usize].names);
    names
        .flat_map(|names| names.split_ascii_whitespace())
        .any(|name| name.len() > 3 && text.contains(name))
}

/// Whether a row between the header and the data explains the columns. Its share may look like a
/// formula or a slip, so some other sign is needed too.
fn is_explanation(row: Row<'_>, next: Option<Row<'_>>, header: &Header, has_types: bool) -> bool {
    let share = share(header, row);
    let is_data = |cell: Cell<'_>| {
        let is_packed = header.is_packed
            && header.is_also_read(cell.column)
            && cell
                .text
                .trim_end_matches(|c: char| !c.is_alphanumeric())
                .ends_with(char::is_numeric)
            && !mentions(cell, [Key::Chance, Key::Weight]);
        header.is_read(cell.column)
            && (cell.kind != Kind::Text || is_number(cell.text) || is_packed)
    };
    if row.cells().any(is_data)
        || is_failure(share.text)
        || is_date(share.text)
        || is_among(&fold(share.text), REST)
    {
        return false;
    }
    let names_share = mentions(share, [Key::Chance, Key::Weight]);
    let is_over_number = |cell: Cell<'_>| {
        cell.column != share.column
            && header.is_read(cell.column)
            && next.is_some_and(|next| is_number(next.cell(cell.column).text))
    };
    let names_outcome = mentions(Key::Outcome.of(header, row), [Key::Outcome, Key::Then]);
    let is_wordy = is_prose(share.text) || names_share || scale_of(share.text).is_some();
    (is_wordy || share.is_empty() && has_types && row.cells().count() > 1)
        && (has_types || names_outcome || row.cells().any(is_over_number))
}

/// Whether a row is one remark: a heading across the columns, or a footnote.
fn is_remark(row: Row<'_>, header: &Header, is_footer: bool) -> bool {
    let first = row.first();
    let is_alone = row.cells().count() == 1 && !is_number(first.text);
    let is_table = Key::Table.of(header, row).text == first.text;
    is_alone && !is_table && (first.is_wide || is_footer && is_footnote(first.text))
}

pub(super) fn is_footnote(text: &str) -> bool {
    text.starts_with(['*', '※', '注'])
        || text.contains(": ")
        || text.contains('：')
        || text.split_whitespace().count() > 4
}

pub(super) fn rows<'g>(
    grid: &'g Grid,
    header: &Header,
    finder: &HeaderFinder<'_>,
    spoiled: &mut Spoiled<'_>,
    notes: &mut Notes,
) -> Result<Vec<Row<'g>>> {
    let last =
        grid.rows().filter(|&row| is_number(share(header, row).text)).last().map_or(0, Row::index);
    let has_tables = header.has(Key::Table as usize);
    let table = header.columns[Key::Table as usize].as_ref();
    let is_named_first = table.is_some_and(|column| column.indices().eq([0]));
    let mut filter = RowFilter::new(finder, header);
    // Whether this column is read depends on the rows that are kept here.
    let unread = finder.unread(header, Key::Do as usize, "do").find(|_| header.also().is_empty());
    let steps = header.columns[Key::Do as usize].as_ref().or(unread.as_ref()).map(|it| it.index);
    let has_only_steps = |row: Row<'_>, steps: usize| {
        is_step(row.cell(steps).text)
            && row.cells().all(|cell| cell.column == steps || !header.is_read(cell.column))
    };
    let mut body = Vec::new();
    let mut rows = grid.rows().peekable();
    while let Some(row) = rows.next() {
        match filter.admits(row, grid, notes) {
            Ok(true) => {}
            Ok(false) => continue,
            // A stray separator moves every cell but the first.
            Err(error) if is_named_first => spoiled.row(row, error)?,
            Err(error) => return Err(error),
        }
        if steps.is_some_and(|steps| has_only_steps(row, steps)) {
            notes.ignore_steps(row);
        } else if header.is_blank(row) {
            notes.skip(row, "nothing in the columns that are read");
        } else if filter.is_leading
            && is_explanation(row, rows.peek().copied(), header, filter.has_types)
        {
            notes.skip(row, "comment");
        } else if is_remark(row, header, row.index() > last && !header.is_packed) {
            notes.skip(row, "remark");
        } else if header.is_repeated_by(row) && has_tables {
            notes.skip(row, "the header again");
        } else if header.is_repeated_by(row) {
            return Err(Error::invalid("the header comes again, as if a second table began")
                .cure("give each table its own sheet or add a `table` column; if it is one table, delete this row")
                .at(&row.place(row.first().column)));
        } else {
            filter.is_leading = false;
            body.push(row);
        }
    }
    Ok(body)
}

/// The unit of a column, from its header or from another row of a header that has several.
pub(super) fn scale(
    grid: &Grid,
    header: &Header,
    key: Key,
    first: Row<'_>,
    notes: &mut Notes,
) -> Option<Scale> {
    let column = header.columns[key as usize].as_ref()?;
    column.scale.or_else(|| {
        let top = header.row?.saturating_sub(2);
        let near = grid
            .rows()
            .take_while(|row| row.index() < first.index())
            .filter(|row| row.index() >= top)
            // The number of `Per1` is no unit.
            .filter(|row| header.also().is_empty() || Some(row.index()) != header.row);
        let (row, scale) =
            near.map(|row| (row, row.cell(column.index))).find_map(|(row, cell)| {
                let caption = Caption::read(cell.text);
                let is_about_it = caption.names == ["percent"]
                    || mentions(cell, [Key::Chance, Key::Weight]) && row.cells().count() > 1;
                Some((row, caption.scale.filter(|_| is_about_it)?))
            })?;
        notes.say(format!(
            "took the unit of column {} from row {}",
            header.label(grid, column.index),
            row.index() + 1
        ));
        Some(scale)
    })
}

//! The header of a sheet in which each row is a table.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::load::sheet::finder::HeaderFinder;
use crate::load::sheet::grid::{Grid, Row};
use crate::load::sheet::header::{Column, Header};
use crate::load::sheet::values::Key;
use crate::load::sheet::words::{CLASSES, DROPPERS, NO_DROP, PICKS, TABLE_FIELDS};

/// The keys that are about a whole table.
pub(super) const OF_TABLES: [Key; 6] =
    [Key::Mode, Key::OutOf, Key::Was, Key::Allow, Key::NoRepeats, Key::Label];

/// The header in `row`, if there is one. `first` has the columns of a table's first entry, and
/// `entries` all the columns that hold any.
pub(super) fn header(
    grid: &Grid,
    row: Option<Row<'_>>,
    first: Vec<(Key, Column)>,
    entries: Vec<usize>,
    finder: &HeaderFinder<'_>,
) -> Header {
    let mut known = finder.columns(row);
    let mut header = Header::at(row, vec![None; known.len()]);
    header.read_also(entries);
    for key in OF_TABLES.into_iter().chain([Key::Picks, Key::NoDrop]) {
        header.columns[key as usize] = known[key as usize].take();
    }
    for (key, words) in [(Key::Picks, PICKS), (Key::NoDrop, NO_DROP)] {
        let found = finder.unread(&header, key as usize, words).next();
        header.columns[key as usize] = header.columns[key as usize].take().or(found);
    }
    let named = known[Key::Table as usize].take().filter(Column::is_chosen);
    header.columns[Key::Table as usize] = named.or_else(|| names(grid, &header, finder));
    for (key, column) in first {
        header.columns[key as usize] = Some(column);
    }
    header
}

/// The column that names the rows: of those that tell them apart, the one with the best header.
fn names(grid: &Grid, header: &Header, finder: &HeaderFinder<'_>) -> Option<Column> {
    const SAMPLE: usize = 1000;
    const CANDIDATES: usize = 100;
    // The rank of a header that fits so loosely as to get a note.
    const LOOSE: usize = TABLE_FIELDS[Key::Table as usize].names.len();
    if finder.chosen(Key::Table as usize).is_some() {
        return None;
    }
    let has_entries = |row: &Row<'_>| row.cells().any(|cell| header.is_also_read(cell.column));
    let below = grid.rows().filter(|row| row.index() >= header.below);
    let rows: Vec<_> = below.filter(has_entries).take(SAMPLE).collect();
    let start = header.also().first().copied().unwrap_or(0);
    let unheaded = (0..start.min(CANDIDATES)).map(|index| (index, ""));
    let headed = header.captions.iter().map(|(index, text)| (*index, &**text));
    let mut seen = FxHashSet::default();
    let columns = headed.chain(unheaded).filter(|&(index, _)| seen.insert(index));
    let rank = |index: usize, text: &str| match finder.tier_named(text) {
        Some((field, tier)) if field == Key::Table as usize && tier < 2 => Some(1),
        _ if finder.is_named(text, CLASSES) => Some(2),
        Some((field, _)) if field == Key::Table as usize => Some(3),
        _ if finder.is_named(text, DROPPERS) => Some(3),
        Some((field, 3 | 4)) if field == Key::Outcome as usize => Some(4),
        _ => (index < start).then_some(5),
    };
    let distinct = |index| {
        let names = rows.iter().map(|row| row.cell(index).text).filter(|name| !name.is_empty());
        names.collect::<FxHashSet<_>>().len()
    };
    let candidates = columns
        .filter(|&(index, _)| !header.is_read(index))
        .filter_map(|(index, text)| Some((rank(index, text)?, index, text)))
        .take(CANDIDATES)
        .map(|(rank, index, text)| (distinct(index), rank, index, text))
        .filter(|&(distinct, ..)| distinct > 0);
    // A name that is there twice is a slip to report, and no reason to take another column.
    let (_, rank, index, text) = candidates.min_by_key(|&(distinct, rank, index, _)| {
        let is_key = rank < 3 || 10 * distinct >= 9 * rows.len();
        (!is_key, if is_key { rank } else { 0 }, Reverse(if is_key { 0 } else { distinct }), index)
    })?;
    Some(Column::new(index, text, None, if rank < 3 { 1 } else { LOOSE }))
}

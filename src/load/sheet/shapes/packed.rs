//! Sheets with a table in each row, and all its entries in one cell, or in one for each field.

use std::collections::BTreeMap;

use super::packing::{self, Packing, has_share, plain};
use super::rewriter::{Rewriter, is_blank};
use super::{Found, Shape, listing};
use crate::error::{Error, Result, brief};
use crate::load::sheet::finder::{HeaderFinder, SEARCHED_ROWS};
use crate::load::sheet::grid::{Cell, Grid, Kind, Piece, Row};
use crate::load::sheet::header::{Column, Header};
use crate::load::sheet::notes::Notes;
use crate::load::sheet::numbers::is_number;
use crate::load::sheet::values::Key;
use crate::load::sheet::words::CONTENTS;
use crate::load::sheet::{body, faults};
use crate::message::{Message, message, setting};

/// So many rows show how a column is packed.
const SAMPLE: usize = 2 * SEARCHED_ROWS;

fn sample<'g>(grid: &'g Grid, finder: &HeaderFinder<'_>) -> impl Iterator<Item = Row<'g>> {
    let options = finder.options;
    let first = options.first_row.map(|first| first - 1).or(options.header_row).unwrap_or(0);
    grid.rows().filter(move |row| row.index() as u64 >= first).take(SAMPLE)
}

/// Finds the packed column. `is_sure` says that there is one, and `fields` what it holds.
pub(super) fn find(
    grid: &Grid,
    finder: &HeaderFinder<'_>,
    fields: Option<&[Key]>,
    is_sure: bool,
) -> Option<Found> {
    const COLUMNS: usize = 64;
    const BYTES: usize = 1 << 16;
    let mut columns = BTreeMap::<usize, (usize, Vec<(Row<'_>, &str)>)>::new();
    for row in sample(grid, finder) {
        let is_candidate = |cell: &Cell<'_>| {
            cell.kind == Kind::Text && cell.text.contains(char::is_numeric) && !is_number(cell.text)
        };
        for cell in row.cells().filter(is_candidate).take(COLUMNS) {
            let (bytes, cells) = columns.entry(cell.column).or_default();
            cells.extend((*bytes < BYTES).then_some((row, cell.text)));
            *bytes += cell.text.len();
        }
    }
    let mut found = columns.iter().take(COLUMNS).filter_map(|(&index, (_, cells))| {
        let texts: Vec<_> = cells.iter().map(|&(_, text)| text).collect();
        let (mut packing, read, entries) = fields
            .and_then(|_| Packing::of(&texts, fields, is_sure))
            .or_else(|| Packing::of(&texts, None, is_sure))?;
        let &(first, _) = cells.iter().find(|(_, text)| packing.entries(&plain(text)).is_ok())?;
        let row = header_row(grid, first, index, finder)?;
        let caption = row.map_or("", |row| row.cell(index).text);
        let chosen = [Key::Outcome, Key::Weight, Key::Chance].map(|key| key as usize);
        let known = finder.columns(row);
        let mut chosen = chosen.iter().filter(|&&field| finder.chosen(field).is_some()).peekable();
        let is_chosen = chosen.peek().is_some();
        if chosen.any(|&field| known[field].as_ref().is_none_or(|column| column.index != index)) {
            return None;
        }
        let above = grid.rows().take_while(|row| row.index() < first.index()).take(SAMPLE);
        let said = above.filter_map(|row| packing::fields(row.cell(index).text, finder));
        packing.fields =
            fields.map(<[Key]>::to_vec).or_else(|| said.max_by_key(|it| has_share(it)));
        let is_named = finder.field_named(caption) == Some(Key::Outcome as usize)
            || finder.is_named(caption, CONTENTS);
        let is_likely = 2 * read >= cells.len() && (is_sure || entries > read || is_named);
        // `item#count` is a list of sure rewards.
        let is_random = packing.fields.as_deref().is_none_or(has_share);
        (is_chosen || is_likely && is_random).then_some((index, row, caption, packing, is_chosen))
    });
    let (index, row, caption, mut packing, is_chosen) = found.next()?;
    packing.rival = found.next().map(|(index, ..)| index);
    packing.fields.take_if(|fields| !has_share(fields));
    let column = Column::new(index, caption, finder.scale_named(caption), usize::from(!is_chosen));
    let is_weights = finder.chosen(Key::Weight as usize).is_some();
    let share = if is_weights { Key::Weight } else { Key::Chance };
    let first = vec![(Key::Outcome, column.clone()), (share, column)];
    let mut header = listing::header(grid, row, first, vec![index], finder);
    header.is_packed = true;
    Some((header, Shape::Packed(packing)))
}

/// The packed reading of a sheet such as `ID, Weights`, whose `long` header has the entries where
/// a number belongs.
pub(super) fn in_place_of(long: &Header, grid: &Grid, finder: &HeaderFinder<'_>) -> Option<Found> {
    let below = sample(grid, finder).filter(|row| row.index() >= long.below);
    // No formula has these marks.
    let mut shares = below.map(|row| body::share(long, row));
    let share = shares.find(|cell| cell.text.contains([':', '：', ';', '；', '#']))?;
    let tier = finder.tier_named(&long.columns[Key::Outcome as usize].as_ref()?.caption);
    find(grid, finder, None, false)
        .filter(|(header, _)| column_of(header) == share.column && matches!(tier, Some((_, 3 | 4))))
}

/// The header over a column whose `first` packed cell is in that row. It may be that there is none.
fn header_row<'g>(
    grid: &'g Grid,
    first: Row<'g>,
    column: usize,
    finder: &HeaderFinder<'_>,
) -> Option<Option<Row<'g>>> {
    if finder.options.header_row.is_some() {
        return Some(finder.header_rows(grid).next());
    }
    let is_over = |row: &Row<'_>| row.index() < first.index() && !row.cell(column).is_empty();
    let likeliest = finder.likeliest_row(grid).map(|(row, _)| row).filter(is_over);
    let widest = || {
        let above = finder.header_rows(grid).filter(is_over);
        above.min_by_key(|row| std::cmp::Reverse(row.cells().count()))
    };
    likeliest.or_else(widest).map(Some)
}

/// The cure for a sheet with a column that may be packed, though it is not plainly so.
pub(super) fn hint(grid: &Grid, finder: &HeaderFinder<'_>) -> Option<Message> {
    let known = finder.columns(finder.likeliest_row(grid).map(|(row, _)| row));
    let has_shares = [Key::Chance, Key::Weight].iter().any(|&key| known[key as usize].is_some());
    let (header, _) = find(grid, finder, None, true).filter(|_| !has_shares)?;
    Some(message![
        format!(
            "if column {} has items with their weights, give `",
            header.label(grid, column_of(&header))
        ),
        setting("layout").to("packed"),
        "`; if another has only chances, name it with `",
        setting("column").to("chance=HEADER"),
        "`"
    ])
}

/// Says that the outcomes of a sheet which is read as a long one are packed.
pub(super) fn remark(grid: &Grid, header: &Header, notes: &mut Notes) {
    let below = grid.rows().filter(|row| row.index() >= header.below).take(SEARCHED_ROWS);
    let cells: Vec<_> = below.map(|row| Key::Outcome.of(header, row).text).collect();
    let packing = Packing::of(&cells, None, false);
    if packing.is_some_and(|(_, read, entries)| 2 * read >= cells.len() && entries > read) {
        notes.say(message![
            format!(
                "read each cell of column {} as one outcome; if it has items with their weights, give `",
                header.label(grid, column_of(header))
            ),
            setting("layout").to("packed"),
            "`"
        ]);
    }
}

pub(super) fn missing(grid: &Grid) -> Error {
    Error::invalid("no column under a header has cells of items and weights, such as `a:50;b:30`")
        .cure(message![
            "write them so, or give another `",
            setting("layout"),
            "`; without a header, give `",
            setting("header_row").to("0"),
            "`"
        ])
        .at(&grid.start())
}

fn column_of(header: &Header) -> usize {
    header.columns[Key::Outcome as usize].as_ref().map_or(0, |column| column.index)
}

pub(super) fn check(packing: &Packing, grid: &Grid, header: &Header) -> Result<()> {
    let Some(rival) = packing.rival else { return Ok(()) };
    let [first, second] = [column_of(header), rival].map(|index| header.label(grid, index));
    Err(Error::invalid(format!("columns {first} and {second} could both hold items and weights"))
        .cure(message!["choose one with `", setting("column").to("outcome=HEADER"), "`"])
        .at(&header.place(grid, rival)))
}

pub(super) fn add_all<'a>(
    rows: &[Row<'a>],
    packing: &Packing,
    out: &mut Rewriter<'a, '_>,
) -> Result<()> {
    let column = column_of(out.header);
    let inferred = packing.fields.is_none().then(|| {
        let cells: Vec<_> =
            rows.iter().take(10 * SAMPLE).map(|row| plain(row.cell(column).text)).collect();
        let tables: Vec<_> = cells.iter().filter_map(|cell| packing.entries(cell).ok()).collect();
        packing::share_position(&tables)
    });
    let inferred = inferred.flatten().map(|at| {
        let (fields, said) = match at {
            0 => ([Key::Weight, Key::Count], "item, weight and count"),
            _ => ([Key::Count, Key::Weight], "item, count and weight"),
        };
        out.notes.say(format!("read entries of three fields as {said}"));
        fields
    });
    let fields = packing.fields.as_deref().or(inferred.as_ref().map(|fields| &fields[..]));
    let fields: Option<Vec<_>> =
        fields.map(|keys| keys.iter().copied().filter(|&key| key != Key::Outcome).collect());
    out.each_row(rows, |row, out| {
        let cell = Piece::of(row, column);
        let text = plain(faults::name(row, row.cell(column))?);
        if is_blank(&text) {
            return Ok(());
        }
        let entries = packing.entries(&text).map_err(|text| {
            Error::invalid(format!("`{}` is not an item with its weight", brief(text)))
                .cure("write each entry with the marks that the other cells use, as in `a:50;b:30`")
                .at(&row.place(column))
        })?;
        for entry in entries {
            let keys = match fields.as_deref() {
                _ if entry.numbers.len() == 1 => &[Key::Weight],
                Some(keys) if keys.len() == entry.numbers.len() => keys,
                _ => return Err(unordered(&entry).at(&row.place(column))),
            };
            let named = keys.iter().copied().zip(entry.numbers).chain([(Key::Outcome, entry.item)]);
            let named = named.chain(entry.count.map(|count| (Key::Count, count)));
            out.entry(named.map(|(key, text)| (key, cell.saying(text))).collect())?;
        }
        Ok(())
    })
}

fn unordered(entry: &packing::Entry<'_>) -> Error {
    let orders = match entry.numbers.len() {
        2 => ["item:count:weight", "item:weight:count", "type:item:weight"],
        _ => ["item:min:max:weight", "type:item:count:weight", "item:weight"],
    };
    let (item, count) = (brief(entry.item), entry.numbers.len());
    Error::invalid(format!("`{item}` has {count} numbers, and nothing says which is its weight"))
        .cure(message![
            "say their order, as in `",
            setting("layout").to(orders[0]),
            "`, `",
            setting("layout").to(orders[1]),
            if count == 2 { "` or `" } else { "` or, if one entry runs into the next, `" },
            setting("layout").to(orders[2]),
            "`"
        ])
}

const LISTED: [Key; 6] =
    [Key::Outcome, Key::Weight, Key::Chance, Key::Count, Key::CountMin, Key::CountMax];

fn items(cell: &str, mark: char) -> Vec<&str> {
    let cell = cell.trim().trim_end_matches(mark);
    cell.split(mark).map(str::trim).collect()
}

/// Finds a long header over lists, as in `a|b|c` beside `50|30|20`.
pub(super) fn find_parallel(grid: &Grid, finder: &HeaderFinder<'_>) -> Option<Found> {
    let long = finder.find(grid).ok()?;
    let share = [Key::Weight, Key::Chance].into_iter().find(|&key| long.has(key as usize))?;
    let is_listed = |row: Row<'_>, mark: char| {
        let [names, shares] = [Key::Outcome, share].map(|key| plain(key.of(&long, row).text));
        if !shares.contains(mark) {
            return false;
        }
        let (names, shares) = (items(&names, mark), items(&shares, mark));
        // `Sword, long` may have the chance `12,5`, and `iron_ore` the weight `1_000`.
        let is_decimal = is_number(share.of(&long, row).text)
            || mark == '_' && shares.iter().skip(1).all(|group| group.len() == 3);
        shares.len() > 1
            && names.len() == shares.len()
            && shares.iter().all(|share| is_number(share))
            && (!is_decimal || names.iter().all(|name| name.len() > 3 && is_number(name)))
    };
    let marks = [';', '|', '\n', '、', '#', '_', '&', ','];
    let mark =
        marks.into_iter().find(|&mark| sample(grid, finder).any(|row| is_listed(row, mark)))?;
    let other = if share == Key::Weight { Key::Chance } else { Key::Weight };
    let keys = LISTED.into_iter().filter(|&key| key != other);
    let first: Vec<_> =
        keys.filter_map(|key| Some((key, long.columns[key as usize].clone()?))).collect();
    let entries = first.iter().map(|(_, column)| column.index).collect();
    let row = long.row_in(grid);
    let mut header = listing::header(grid, row, first, entries, finder);
    header.is_packed = true;
    Some((header, Shape::Parallel(mark)))
}

pub(super) fn add_parallel<'a>(row: Row<'a>, mark: char, out: &mut Rewriter<'a, '_>) -> Result<()> {
    let header = out.header;
    let mut cells = Vec::new();
    for key in LISTED.into_iter().filter(|&key| header.has(key as usize)) {
        let cell = key.of(header, row);
        cells.push((key, cell.column, plain(faults::name(row, cell)?)));
    }
    let lists: Vec<_> =
        cells.iter().map(|(key, column, text)| (*key, *column, items(text, mark))).collect();
    let length = lists.first().map_or(0, |(.., names)| names.len());
    // One count, or none, is for every item.
    let is_shared =
        |key, list: &[&str]| list.len() == 1 && !matches!(key, Key::Weight | Key::Chance);
    if let Some((_, column, list)) =
        lists.iter().find(|(key, _, list)| list.len() != length && !is_shared(*key, list))
    {
        return Err(Error::invalid(format!(
            "this list has {} numbers for {length} items",
            list.len()
        ))
        .cure("give each item one")
        .at(&row.place(*column)));
    }
    for at in 0..length {
        let pieces = lists.iter().map(|(key, column, list)| {
            (*key, Piece::of(row, *column).saying(list[at.min(list.len() - 1)]))
        });
        out.entry(pieces.collect())?;
    }
    Ok(())
}

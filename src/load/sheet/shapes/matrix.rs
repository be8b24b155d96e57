//! Sheets with tables down the side and outcomes across, or the reverse.

use rustc_hash::FxHashMap;

use super::listing::{self, OF_TABLES};
use super::rewriter::Rewriter;
use crate::error::{Error, Result};
use crate::load::sheet::caption::scale_of;
use crate::load::sheet::finder::{HeaderFinder, SEARCHED_ROWS};
use crate::load::sheet::grid::{Cell, Grid, Kind, Piece, Row};
use crate::load::sheet::header::{Column, Header};
use crate::load::sheet::numbers::is_number;
use crate::load::sheet::values::{Key, is_dash};
use crate::load::sheet::words::{
    ATTRIBUTES, DROPPERS, PICKS, REMARKS, TABLE_FIELDS, fold, is_among, is_total,
};
use crate::message::{Message, message, setting};

/// The row of names across the top. They may be any words or numbers, so only its place tells it:
/// it is the first that is about as full as any.
pub(super) fn top_row<'g>(grid: &'g Grid, finder: &HeaderFinder<'_>) -> Option<Row<'g>> {
    let is_comment =
        |row: &Row<'_>| ["##", "# ", "//"].iter().any(|it| row.first().text.starts_with(it));
    let size = |row: Row<'_>| row.cells().filter(|cell| cell.column > 0).count();
    let is_words = |row: Row<'_>| !row.cells().any(|cell| is_number(cell.text));
    let mut rows: Vec<_> = finder.header_rows(grid).collect();
    // An exporter's header may start as its comments do.
    rows.retain(|row| {
        finder.options.header_row.is_some() || !is_comment(row) || row.first().text == "##var"
    });
    let most = rows.iter().map(|&row| size(row)).max()?;
    let is_title = |row: Row<'_>| {
        row.cells().count() == 1
            && rows.iter().any(|row| {
                row.cells().count() > 2 || row.first().column == 0 && row.cells().count() > 1
            })
            && (row.first().column == 0 || most > 1)
    };
    let at = rows.iter().position(|&row| 2 * size(row) > most && !is_title(row))?;
    let fuller = rows.get(at + 1).filter(|&&next| size(next) > size(rows[at]) && is_words(next));
    Some(*fuller.unwrap_or(&rows[at]))
}

/// The column of names down the side: the first that holds anything.
pub(super) fn side(grid: &Grid, top: Row<'_>) -> usize {
    let below = grid.rows().filter(|row| row.index() >= top.index()).take(SEARCHED_ROWS);
    let rows = below.filter(|row| row.cells().count() > 1);
    let firsts = rows.filter_map(|row| row.cells().find(|cell| !cell.text.starts_with("##")));
    firsts.map(|cell| cell.column).min().unwrap_or(0)
}

/// A header whose `table` is the side, whichever way the matrix lies.
pub(super) fn header(grid: &Grid, finder: &HeaderFinder<'_>) -> Result<Header> {
    let missing = || {
        Error::invalid("there is no row of names across the top, with numbers below it")
            .cure(message!["add one, or say where it is with `", setting("header_row"), "`"])
            .at(&grid.start())
    };
    let top = top_row(grid, finder).ok_or_else(missing)?;
    let mut known = finder.columns(Some(top));
    let chosen =
        [Key::Table, Key::Outcome].map(|key| known[key as usize].take().filter(Column::is_chosen));
    let is_outcome_chosen = chosen[1].is_some();
    let side = chosen.into_iter().flatten().next().unwrap_or_else(|| {
        let index = side(grid, top);
        Column::new(index, top.cell(index).text, None, 1)
    });
    let body = || grid.rows().filter(|row| row.index() >= top.below());
    let is_entry = |cell: &Cell<'_>| {
        let field = finder.field_named(cell.text);
        let is_about = OF_TABLES.iter().any(|&key| Some(key as usize) == field)
            || known
                .iter()
                .flatten()
                .any(|column| column.is_chosen() && column.index == cell.column);
        let is_name = field == Some(Key::Table as usize)
            || field == Some(Key::Outcome as usize)
            || finder.is_named(cell.text, DROPPERS);
        let has_numbers =
            || body().take(SEARCHED_ROWS).any(|row| is_number(row.cell(cell.column).text));
        !(side.indices().any(|index| index == cell.column)
            || cell.text.starts_with("##")
            || is_about
            || is_total(cell.text)
            || finder.is_named(cell.text, PICKS)
            || finder.is_named(cell.text, "norepeats label id 编号")
            || is_attribute(cell.text, field)
            || (is_name || finder.is_named(cell.text, REMARKS)) && !has_numbers())
    };
    let entries: Vec<_> = top.cells().filter(is_entry).collect();
    let first =
        entries.first().filter(|_| body().any(|row| row.cells().any(|it| is_number(it.text))));
    let first = first.ok_or_else(missing)?;
    let unit = |text| finder.scale_named(text).filter(|_| named(text).1.is_some());
    let scale = unit(first.text).or_else(|| finder.scale_named(&side.caption));
    if let Some(other) =
        entries.iter().find(|cell| unit(cell.text).is_some_and(|own| Some(own) != scale))
    {
        return Err(Error::invalid("this column has another unit than the first")
            .cure("give all the columns one unit")
            .at(&top.place(other.column)));
    }
    let share = Column::new(first.column, first.text, scale, 1);
    let indices = entries.iter().map(|cell| cell.column).collect();
    let mut header = listing::header(grid, Some(top), vec![(Key::Chance, share)], indices, finder);
    header.columns[Key::NoDrop as usize].take_if(|column| !column.is_chosen());
    header.columns[Key::Outcome as usize] = is_outcome_chosen.then(|| side.clone());
    header.columns[Key::Table as usize] = Some(side);
    Ok(header)
}

/// Whether a header is of numbers that describe a row, as `Level` and `Item ID` are.
fn is_attribute(text: &str, field: Option<usize>) -> bool {
    let is_id = |(ending, is_in_word): (&str, fn(&char) -> bool)| {
        let before = text.strip_suffix(ending).and_then(|rest| rest.chars().next_back());
        before.is_some_and(|c| !is_in_word(&c))
    };
    // `Acid` and `VOID` are outcomes.
    is_id(("ID", char::is_ascii_uppercase))
        || is_id(("Id", char::is_ascii_uppercase))
        || is_id(("id", |c| c.is_alphabetic() && *c < '\u{2e80}'))
        || is_among(&fold(text), ATTRIBUTES)
        || field == Some(Key::Count as usize)
}

/// A name such as `Rare (%)`, and the unit that followed it.
fn named(text: &str) -> (&str, Option<&str>) {
    let bracketed =
        text.strip_suffix([')', ']', '）']).and_then(|text| text.rsplit_once(['(', '[', '（']));
    let split = bracketed.or_else(|| Some((text.strip_suffix(['%', '％'])?, "%")));
    let split = split.filter(|(name, unit)| !name.trim().is_empty() && scale_of(unit).is_some());
    let is_amount =
        |name: &str| name.ends_with(|c: char| c.is_ascii_digit()) && bracketed.is_none();
    split
        .filter(|(name, _)| !is_amount(name))
        .map_or((text, None), |(name, unit)| (name.trim(), Some(unit)))
}

/// The cure for a sheet that has no column of chances, but several of numbers.
pub(super) fn hint(grid: &Grid, finder: &HeaderFinder<'_>) -> Option<Message> {
    let top = top_row(grid, finder)?;
    let known = finder.columns(Some(top));
    let side = top.cell(side(grid, top));
    let body = || grid.rows().filter(|row| row.index() >= top.below()).take(SEARCHED_ROWS);
    let is_numeric = |cell: &Cell<'_>| {
        let is_unknown =
            finder.field_named(cell.text).is_none_or(|field| field == Key::Table as usize);
        cell.column != side.column
            && is_unknown
            && body().any(|row| is_number(row.cell(cell.column).text))
    };
    let has_shares = [Key::Chance, Key::Weight].iter().any(|&key| known[key as usize].is_some());
    if has_shares || top.cells().take(SEARCHED_ROWS).filter(is_numeric).count() < 2 {
        return None;
    }
    let ends_in = |keys: &[Key]| {
        let lasts = top.cells().filter_map(|cell| cell.text.rsplit_once([' ', '_']));
        let fields = lasts.take(SEARCHED_ROWS).filter_map(|(_, last)| finder.field_named(last));
        fields.filter(|field| keys.iter().any(|&key| key as usize == *field)).count() > 1
    };
    // As a matrix, `Common item, Common rate, Rare item, Rare rate` would have ids for weights.
    if ends_in(&[Key::Outcome]) && ends_in(&[Key::Chance, Key::Weight]) {
        return Some(
            "if each row is a table, head its columns `Item1`, `Prob1`, `Item2`, `Prob2` and so on"
                .into(),
        );
    }
    let by_row = message!["if each row is a table, give `", setting("layout").to("matrix"), "`; "];
    let by_column = message![
        "if each column is a table, give `",
        setting("layout").to("matrix-by-column"),
        "`; "
    ];
    let ways = match finder.tier_named(side.text) {
        Some((field, 0..=2)) if field == Key::Outcome as usize => by_column,
        Some((field, _)) if field == Key::Table as usize => by_row,
        _ if finder.is_named(side.text, DROPPERS) => by_row,
        _ => by_row.and(by_column),
    };
    Some(match known[Key::Outcome as usize] {
        Some(_) => message![
            ways,
            "if just one column holds chances, name it with `",
            setting("column").to("chance=HEADER"),
            "`"
        ],
        None => ways.and("if each row is an outcome, head its columns `outcome` and `chance`"),
    })
}

fn name_in(row: Row<'_>, column: usize) -> Piece<'_> {
    let piece = Piece::of(row, column);
    Piece { text: named(piece.text).0, ..piece }
}

fn is_filled(cell: Cell<'_>) -> bool {
    !cell.is_empty() && !is_dash(cell.text)
}

/// Refuses a number that has no name above it.
fn check_names(row: Row<'_>, top: Row<'_>, header: &Header) -> Result<()> {
    let is_stray = |cell: &Cell<'_>| {
        !header.is_read(cell.column)
            && top.cell(cell.column).is_empty()
            && cell.kind != Kind::Sum
            && is_number(cell.text)
    };
    row.cells().find(is_stray).map_or(Ok(()), |cell| {
        Err(Error::invalid(format!("this number has no name above it, in row {}", top.index() + 1))
            .cure(message![
                "write one there, or say where the names are with `",
                setting("header_row"),
                "`"
            ])
            .at(&row.place(cell.column)))
    })
}

pub(super) fn by_row<'a>(rows: &[Row<'a>], out: &mut Rewriter<'a, '_>) -> Result<()> {
    let (Some(top), header) = (out.header.row_in(out.grid), out.header) else { return Ok(()) };
    out.each_row(rows, |row, out| {
        check_names(row, top, header)?;
        for cell in row.cells().filter(|&cell| header.is_also_read(cell.column) && is_filled(cell))
        {
            let share = Piece::of(row, cell.column);
            out.named_entry(vec![(Key::Outcome, name_in(top, cell.column)), (Key::Chance, share)])?;
        }
        Ok(())
    })
}

pub(super) fn by_column<'a>(rows: &[Row<'a>], out: &mut Rewriter<'a, '_>) -> Result<()> {
    let (Some(top), header) = (out.header.row_in(out.grid), out.header) else { return Ok(()) };
    let side = header.columns[Key::Table as usize].as_ref().map_or(0, |column| column.index);
    let tables = header.also();
    let own = [Key::Mode, Key::OutOf].map(|key| (TABLE_FIELDS[key as usize].names[0], key));
    let words = own.into_iter().chain([(PICKS, Key::Picks), ("norepeats", Key::NoRepeats)]);
    let settings: FxHashMap<_, _> = words
        .flat_map(|(words, key)| words.split_ascii_whitespace().map(move |word| (word, key)))
        .collect();
    let mut cells: Vec<Vec<(Key, Row<'a>)>> = vec![vec![]; tables.len()];
    for &row in rows {
        out.spoiled.raise(row)?;
        check_names(row, top, header)?;
        let name = row.cell(side).text;
        if is_total(name) {
            out.notes.skip(row, "total");
            continue;
        }
        let key = settings.get(&*fold(name)).copied();
        for cell in row.cells().filter(|&cell| is_filled(cell)) {
            if let Ok(table) = tables.binary_search(&cell.column) {
                cells[table].push((key.unwrap_or(Key::Outcome), row));
            }
        }
    }
    for (&column, cells) in tables.iter().zip(cells) {
        let about = cells.iter().filter(|(key, _)| *key != Key::Outcome);
        let about = about.map(|&(key, row)| (key, Piece::of(row, column))).collect();
        out.table(name_in(top, column), about, |out| {
            for &(_, row) in cells.iter().filter(|(key, _)| *key == Key::Outcome) {
                if row.cell(side).is_empty() {
                    return Err(Error::invalid("this row has numbers, but names no outcome")
                        .cure("write its name here, or Total if it is one")
                        .at(&row.place(side)));
                }
                let (name, share) = (Piece::of(row, side), Piece::of(row, column));
                out.named_entry(vec![(Key::Outcome, name), (Key::Chance, share)])?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

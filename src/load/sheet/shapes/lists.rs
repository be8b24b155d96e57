//! Sheets of lookups: a first column of whole numbers, and a list stat in each other.

use rustc_hash::FxHashMap;

use super::matrix;
use crate::error::{Error, Result, brief};
use crate::formula::MAX_WHOLE;
use crate::load::sheet::body;
use crate::load::sheet::caption::Scale;
use crate::load::sheet::finder::HeaderFinder;
use crate::load::sheet::grid::{Cell, Grid, Piece, Quota, Row};
use crate::load::sheet::header::{Column, Header};
use crate::load::sheet::notes::Notes;
use crate::load::sheet::numbers::{Marks, is_number};
use crate::load::sheet::spoiled::Spoiled;
use crate::load::sheet::units;
use crate::load::sheet::values::{Key, Values};
use crate::load::sheet::words::{REMARKS, is_total};
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::table::{ListDraft, Written};

/// A header whose `table` is the column of keys.
pub(super) fn header(grid: &Grid, finder: &HeaderFinder<'_>) -> Result<Header> {
    let missing = || {
        Error::invalid("there is no first column of whole numbers under a header")
            .cure(message![
                "add one, or say where the header is with `",
                setting("header_row"),
                "`"
            ])
            .at(&grid.start())
    };
    let top = matrix::top_row(grid, finder).ok_or_else(missing)?;
    let side = top.cell(matrix::side(grid, top));
    let keyed = || {
        grid.rows()
            .filter(|row| row.index() >= top.below() && is_number(row.cell(side.column).text))
    };
    let is_list = |cell: &Cell<'_>| {
        let mut texts =
            keyed().map(|row| row.cell(cell.column).text).filter(|text| !text.is_empty());
        // Under `Name`, `Sword +1` is no formula.
        let has_formulas = finder.field_named(cell.text) != Some(Key::Outcome as usize);
        cell.column != side.column
            && !cell.text.starts_with("##")
            && !finder.is_named(cell.text, REMARKS)
            && texts.any(|text| {
                is_number(text) || has_formulas && text.contains(['#', '=', '*', '+', '/', '('])
            })
    };
    let lists: Vec<_> = top.cells().filter(is_list).collect();
    let first = lists.first().ok_or_else(missing)?;
    let mut header = Header::at(Some(top), vec![None; finder.schema.fields.len()]);
    header.columns[Key::Table as usize] = Some(Column::new(side.column, side.text, None, 1));
    header.columns[Key::Chance as usize] = Some(Column::new(first.column, first.text, None, 1));
    header.read_also(lists.iter().map(|cell| cell.column).collect());
    Ok(header)
}

/// A header as a stat's name: without its remark or unit, and with `_` between its words.
fn name(caption: &str) -> String {
    let name = caption.split(['(', '[', '（', '【', '\n']).next().unwrap_or_default();
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// `marks` is what the other columns show of the decimal mark.
fn keys<'g>(
    grid: &'g Grid,
    header: &Header,
    rows: &[Row<'g>],
    marks: Marks,
    notes: &mut Notes,
) -> Result<Vec<i64>> {
    let mut own = Header::at(header.row_in(grid), vec![None; header.columns.len()]);
    own.columns[Key::Value as usize] = header.columns[Key::Table as usize].clone();
    let (values, mut seen) = (Values::new(grid, &own, rows).or_marks(marks), FxHashMap::default());
    let key = |&row: &Row<'g>| {
        let cell = values.cell(row, Key::Value);
        let is_bare = is_number(cell.text) && !Piece::of(row, cell.column).has_unit();
        let written = if is_bare { values.formula(row, Key::Value, notes)? } else { None };
        let key = written.and_then(|written| written.text.parse::<Ratio>().ok()?.to_i64());
        let key = key.filter(|key| (-MAX_WHOLE..=MAX_WHOLE).contains(key));
        let error = match key.map(|key| (key, seen.insert(key, row.index()))) {
            Some((key, None)) => return Ok(key),
            Some((key, Some(first))) => {
                Error::invalid(format!("the key {key} is in row {} too", first + 1))
                    .cure("give each row its own")
            }
            None => Error::invalid(format!(
                "a lookup's keys are whole numbers, and `{}` is none",
                brief(cell.text)
            ))
            .cure("write one, or start the row with ## to make it a comment"),
        };
        Err(error.at(&row.place(cell.column)))
    };
    rows.iter().map(key).collect()
}

pub(in crate::load::sheet) fn read(
    grid: &Grid,
    header: &Header,
    finder: &HeaderFinder<'_>,
    quota: &mut Quota,
    notes: &mut Notes,
) -> Result<Vec<ListDraft>> {
    let mut rows = body::rows(grid, header, finder, &mut Spoiled::never(), notes)?;
    rows.retain(|&row| {
        let first = Key::Table.of(header, row).text;
        let is_remark = row.cells().count() == 1 && body::is_footnote(first);
        let reason = if is_total(first) { Some("total") } else { is_remark.then_some("remark") };
        reason.inspect(|reason| notes.skip(row, reason)).is_none()
    });
    let sheet =
        rows.iter().flat_map(|row| row.cells()).filter(|cell| header.is_also_read(cell.column));
    let marks = Values::marks_of(sheet);
    let (keys, top) = (keys(grid, header, &rows, marks, notes)?, header.row.unwrap_or(0));
    let mut lists = Vec::new();
    for (index, caption) in header.captions.iter().filter(|(index, _)| header.is_also_read(*index))
    {
        let scale = finder.scale_named(caption);
        let key = if scale.is_some() { Key::Chance } else { Key::Value };
        let mut own = Header::at(None, vec![None; header.columns.len()]);
        own.columns[key as usize] = Some(Column::new(0, caption, scale, 1));
        own.captions.push((0, caption.clone()));
        let mut column = grid.rewritten(vec![(top, *index)]);
        let mut filled = Vec::new();
        for (&row, &key) in rows.iter().zip(&keys).filter(|(row, _)| !row.cell(*index).is_empty()) {
            column.push_pieces(&[(0, Piece::of(row, *index))], quota)?;
            filled.push(key);
        }
        let cells: Vec<_> = column.rows().collect();
        let values = Values::new(&column, &own, &cells).or_marks(marks);
        let mut items = Vec::new();
        for (cell, at) in cells.iter().zip(filled) {
            let Some(mut item) = values.formula(*cell, key, notes)? else { continue };
            match scale {
                Some(Scale::OutOf(100)) if units::is_bare(&item) => item.text.push('%'),
                Some(Scale::OutOf(whole)) => units::divide(&mut item, &whole.to_string()),
                Some(Scale::OneIn) => units::invert(&mut item),
                None => {}
            }
            items.push((at, item));
        }
        let name = Written::at(name(caption), grid.place(top, *index));
        if name.text != *caption {
            notes.say(format!(
                "read column {} as the lookup `{}`",
                header.label(grid, *index),
                brief(&name.text)
            ));
        }
        lists.push(ListDraft { name, is_lookup: true, items });
    }
    Ok(lists)
}

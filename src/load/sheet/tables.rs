//! Makes drafts of tables from a sheet or a workbook.

use std::path::Path;

use super::drafts::{Defaults, Sheet};
use super::file::{self, File, in_file};
use super::finder::HeaderFinder;
use super::grid::{Grid, Quota};
use super::header::{Header, Schema};
use super::notes::Notes;
use super::shapes::{self, Bare, Layout, Rewritten, Shape, lists};
use super::spoiled::Spoiled;
use super::values::{Key, Values};
use super::words::TABLE_FIELDS;
use super::{body, merged, optional, template};
use crate::error::{Error, Result};
use crate::load::doubts::Doubts;
use crate::load::sheet_options::SheetOptions;
use crate::load::trinity::Templates;
use crate::message::{Message, message, setting};
use crate::table::{Draft, TableDraft};

pub(super) const SCHEMA: Schema = Schema {
    fields: &TABLE_FIELDS,
    needs: &[
        &[Key::Chance as usize, Key::Weight as usize],
        &[Key::Outcome as usize, Key::Then as usize],
    ],
};

/// Adds the tables in a file to `draft`. `notes` gains what was skipped, ignored or inferred.
pub(in crate::load) fn read(
    name: &str,
    bytes: &[u8],
    options: &SheetOptions,
    draft: &mut Draft,
    templates: &mut Templates,
    doubts: &mut Doubts,
    notes: &mut Vec<Message>,
) -> Result<()> {
    let mut finder = HeaderFinder::new(&SCHEMA, options)?;
    finder.joined = Some(Key::Table as usize);
    let (layout, defaults) = (Layout::of(&finder)?, Defaults::new(options)?);
    let grids = match file::open(name, bytes, options, &finder).map_err(in_file(name))? {
        File::Workbook(grids) => grids,
        File::Text(mut text) => {
            let mut grid = Grid::new(name, None);
            text.fill(&mut grid, None, &finder)?;
            notes.extend(text.guess(name));
            vec![grid]
        }
    };
    if layout.is_none() && template::read(name, &grids, options, templates, notes)? {
        return Ok(());
    }
    let stem = Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy());
    let mut sheets =
        shapes::find_all(&grids, layout.as_ref(), &finder, notes).map_err(in_file(name))?;
    let (start, faults) = (draft.tables.len(), doubts.spoiled.len());
    let mut reader = Reader {
        finder: &finder,
        defaults,
        quota: Quota::new(),
        doubts,
        start,
        tables: vec![],
        linked: vec![],
    };
    for (grid, header, shape) in &mut sheets {
        let mut remarks = Notes::of(header, &SCHEMA, grid);
        if layout == Some(Layout::Lists) {
            draft.lists.extend(lists::read(
                grid,
                header,
                &finder,
                &mut reader.quota,
                &mut remarks,
            )?);
        } else {
            let sheet = (grid.name.as_deref().unwrap_or(&stem), *grid, &mut *header);
            reader.add(sheet, shape, &mut remarks)?;
        }
        remarks.finish(grid, header, notes);
    }
    let Reader { defaults, mut tables, linked, .. } = reader;
    if tables.is_empty() && layout != Some(Layout::Lists) && doubts.spoiled.len() == faults {
        let (grid, header, _) = &sheets[0];
        return Err(Error::invalid("there are no rows of data below the header")
            .cure(message![
                "add a row for each outcome, or say where they start with `",
                setting("first_row"),
                "`"
            ])
            .at(&grid.place(header.below, 0)));
    }
    defaults.finish(name, notes)?;
    drop_empty_thens(&mut tables);
    notes.extend(shapes::link(&mut tables, &linked, &doubts.spoiled[faults..], name));
    let rows = || tables.iter().flat_map(|table| &table.rows);
    if let Some(first) =
        rows().next().filter(|_| rows().all(|row| row.outcome.is_none() && row.then.is_none()))
    {
        return Err(Error::invalid("no row has an outcome")
            .cure(message![
                "fill in the column of outcomes, or name another with `",
                setting("column").to("outcome=HEADER"),
                "`"
            ])
            .at(&first.place));
    }
    draft.tables.append(&mut tables);
    Ok(())
}

/// Gathers the tables of a file's sheets.
struct Reader<'a> {
    finder: &'a HeaderFinder<'a>,
    defaults: Defaults,
    quota: Quota,
    doubts: &'a mut Doubts,
    /// How many tables came before this file's.
    start: usize,
    tables: Vec<TableDraft>,
    /// Those in which an item may name a table.
    linked: Vec<usize>,
}

/// A sheet's name, cells and header.
type Named<'a> = (&'a str, &'a Grid, &'a mut Header);

impl Reader<'_> {
    fn add(
        &mut self,
        (name, grid, header): Named<'_>,
        shape: &Shape,
        notes: &mut Notes,
    ) -> Result<()> {
        let first = self.tables.len();
        let read = match shape {
            Shape::Long => self.add_long((name, grid, header), notes),
            _ => self.add_other((name, grid, header), shape, notes),
        };
        match read {
            // Such a sheet is one table, so whatever is wrong with it spoils no other.
            Err(error) if matches!(shape, Shape::Long) && !header.has(Key::Table as usize) => {
                Spoiled::new(self.doubts.spoiled()).table(name, error)
            }
            Ok(()) if self.tables.len() == first => {
                notes.say("skipped, since it has no rows below its header");
                Ok(())
            }
            read => read,
        }
    }

    fn add_long(&mut self, (name, grid, header): Named<'_>, notes: &mut Notes) -> Result<()> {
        let (finder, spoiled) = (self.finder, &mut Spoiled::new(self.doubts.spoiled()));
        if let Some(column) =
            [Key::Picks, Key::NoDrop].iter().find_map(|&key| header.columns[key as usize].as_ref())
        {
            return Err(Error::invalid("`picks` and `no_drop` are for sheets in which each row is a table")
                .cure("here, give a row that rolls the table a `count`, and give nothing a row without an outcome")
                .at(&header.place(grid, column.index)));
        }
        shapes::remark(grid, header, finder, notes);
        optional::add_table(grid, header, finder, notes);
        let rows = body::rows(grid, header, finder, spoiled, notes)?;
        optional::add_others(grid, header, &rows, finder, notes);
        let values = Values::new(grid, header, &rows);
        let mut sheet =
            Sheet { values, bare: Bare::Chances, defaults: &mut self.defaults, spoiled, notes };
        let (tables, rows) = sheet.tables(&rows, name)?;
        if let Some((remark, names)) = merged::find(grid, header, &tables, &rows) {
            notes.warn(remark.cause());
            self.doubts.merged.push((remark, names));
        }
        let mut steps = tables.iter().flat_map(|table| &table.rows).flat_map(|row| &row.steps);
        let column = header.columns[Key::Do as usize].as_ref().filter(|column| !column.is_chosen());
        if let Some(column) = column.filter(|_| !steps.any(|step| step.text.starts_with("refill(")))
        {
            let (first, label) = (self.start + self.tables.len(), header.label(grid, column.index));
            let note = format!(
                "{}: ignored column {label}, since no file has a [state] for it to change",
                grid.title()
            );
            self.doubts.assigning.push((first..first + tables.len(), note.into()));
        }
        self.tables.extend(tables);
        Ok(())
    }

    fn add_other(&mut self, sheet: Named<'_>, shape: &Shape, notes: &mut Notes) -> Result<()> {
        let (name, spoiled) = (sheet.0, &mut Spoiled::new(self.doubts.spoiled()));
        let long = shape.rewrite(sheet, self.finder, &mut self.quota, spoiled, notes)?;
        let Some(Rewritten { grid, header, bare, is_linked }) = long else { return Ok(()) };
        let rows: Vec<_> = grid.rows().collect();
        let values = Values::new(&grid, &header, &rows);
        let mut sheet = Sheet { values, bare, defaults: &mut self.defaults, spoiled, notes };
        let first = self.tables.len();
        self.tables.extend(sheet.tables(&rows, name)?.0);
        self.linked.extend((first..self.tables.len()).filter(|_| is_linked));
        Ok(())
    }
}

/// Exporters write 0 where a row has no table to go on to.
fn drop_empty_thens(tables: &mut [TableDraft]) {
    let is_free = |name: &&str| tables.iter().all(|table| table.name.text != *name);
    let nones: Vec<&str> = ["0", "-"].into_iter().filter(is_free).collect();
    for row in tables.iter_mut().flat_map(|table| &mut table.rows) {
        row.then.take_if(|then| nones.contains(&&*then.text));
    }
}

//! Finding a sheet's header, and the column of each field.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::caption::{Caption, Scale};
use super::grid::{Cell, Grid, Row, column_of, letters};
use super::notes::Notes;
use super::numbers::is_number;
use super::words::fold;
use crate::error::{Error, Result, brief};
use crate::load::sheet_options::SheetOptions;

/// The header is among this many rows, unless the options say where.
pub(super) const SEARCHED_ROWS: usize = 100;

/// So many cells of a row are read as headers. A later column is named by its letters.
const SEARCHED_CELLS: usize = 1000;

/// Something that a column may hold.
pub(crate) struct Field {
    /// Its name in `--column`.
    pub(crate) key: &'static str,
    /// Tiers of folded headers, between spaces. A column of an earlier tier is preferred.
    pub(crate) names: &'static [&'static str],
}

/// What a kind of sheet holds.
pub(crate) struct Schema {
    pub(crate) fields: &'static [Field],
    /// Groups of indices into `fields`. A header has a field of each group.
    pub(crate) needs: &'static [&'static [usize]],
}

#[derive(Clone)]
pub(super) struct Column {
    pub(super) index: usize,
    pub(super) caption: String,
    pub(super) scale: Option<Scale>,
    /// 0 if the options chose it, and else 1 more than the tier of its header.
    rank: usize,
    /// Another column that fits as well.
    rival: Option<usize>,
}

impl Column {
    pub(super) fn is_chosen(&self) -> bool {
        self.rank == 0
    }
}

pub(super) struct Header {
    /// Its row, if it has one.
    pub(super) row: Option<usize>,
    /// The first row that may hold data.
    pub(super) below: usize,
    /// By field.
    pub(super) columns: Vec<Option<Column>>,
    /// The text and the column of each of its cells.
    captions: Vec<(usize, String)>,
    width: usize,
}

/// Finds headers of one schema, as the options direct.
pub(super) struct Finder<'a> {
    pub(super) schema: &'a Schema,
    pub(super) options: &'a SheetOptions,
    /// The field and the tier of each header.
    names: FxHashMap<&'static str, (usize, usize)>,
    /// The options' columns, by field.
    chosen: Vec<Option<&'a str>>,
    /// Reading a header is slow, and a workbook can repeat one text millions of times.
    captions: RefCell<FxHashMap<String, Rc<Caption>>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(schema: &'a Schema, options: &'a SheetOptions) -> Result<Self> {
        let mut names = FxHashMap::default();
        for (field, Field { names: tiers, .. }) in schema.fields.iter().enumerate() {
            for (tier, words) in tiers.iter().enumerate() {
                names.extend(words.split_ascii_whitespace().map(|word| (word, (field, tier))));
            }
        }
        let keys = || schema.fields.iter().map(|field| field.key);
        let mut chosen = vec![None; schema.fields.len()];
        for (key, header) in &options.columns {
            let unknown =
                || Error::unknown(format!("a column cannot hold `{}`", brief(key)), key, keys());
            let field = keys().position(|known| fold(known) == fold(key)).ok_or_else(unknown)?;
            if chosen[field].replace(header.trim()).is_some() {
                return Err(Error::invalid(format!("the column for `{key}` is given twice"))
                    .cure("give it once"));
            }
        }
        if options.first_row.is_some_and(|first| first <= options.header_row.unwrap_or(0)) {
            return Err(Error::invalid("the first row of data must be below the header")
                .cure("rows count from 1: give a higher `--first-row`"));
        }
        Ok(Self { schema, options, names, chosen, captions: RefCell::default() })
    }

    fn caption(&self, text: &str) -> Rc<Caption> {
        const REMEMBERED: usize = 10_000;
        let mut captions = self.captions.borrow_mut();
        if let Some(known) = captions.get(text) {
            return Rc::clone(known);
        }
        if captions.len() == REMEMBERED {
            captions.clear();
        }
        Rc::clone(captions.entry(text.to_owned()).or_insert(Rc::new(Caption::read(text))))
    }

    /// The field that a header names, and its tier.
    fn lookup(&self, caption: &Caption) -> Option<(usize, usize)> {
        caption.names.iter().find_map(|name| self.names.get(&**name).copied())
    }

    pub(super) fn field_named(&self, text: &str) -> Option<usize> {
        self.lookup(&self.caption(text)).map(|(field, _)| field)
    }

    /// How many words of `text` are headers that we know and are not ASCII.
    pub(super) fn known_words(&self, text: &str) -> usize {
        let words =
            text.split(['\r', '\n', ',', ';', '\t', '|', '"']).filter(|word| !word.is_ascii());
        // A wrong encoding can turn a letter into a sign, which folding drops.
        let is_sound = |word: &&str| word.chars().any(|c| !c.is_ascii() && c.is_alphabetic());
        let is_known = |word: &&str| {
            self.field_named(word).is_some() || self.chosen.contains(&Some(word.trim()))
        };
        words.filter(is_sound).filter(is_known).count()
    }

    /// The columns that `row` would give as a header.
    fn columns(&self, row: Option<Row<'_>>) -> Vec<Option<Column>> {
        let cells = || row.into_iter().flat_map(Row::cells).take(SEARCHED_CELLS);
        let column = |cell: Cell<'_>, scale, rank| Column {
            index: cell.column,
            caption: cell.text.to_owned(),
            scale,
            rank,
            rival: None,
        };
        let choose = |header: &str| {
            let folded = fold(header);
            let by_letter = || {
                let index = column_of(header)?;
                let Some(row) = row else { return Some(Cell { column: index, ..Cell::default() }) };
                Some(row.cell(index))
                    .filter(|cell| !is_number(cell.text) && (header.len() == 1 || !cell.is_empty()))
            };
            let alike = |cell: &Cell<'_>| {
                !folded.is_empty() && self.caption(cell.text).names.contains(&folded)
            };
            let cell = cells().find(|cell| cell.text == header);
            let cell = cell
                .or_else(|| cells().find(|cell| !folded.is_empty() && fold(cell.text) == folded));
            let cell = cell.or_else(|| cells().find(alike)).or_else(by_letter)?;
            Some(column(cell, self.caption(cell.text).scale, 0))
        };
        let mut columns: Vec<_> = self.chosen.iter().map(|header| choose((*header)?)).collect();
        let taken: Vec<usize> = columns.iter().flatten().map(|column| column.index).collect();
        for cell in cells().filter(|cell| !taken.contains(&cell.column) && !is_number(cell.text)) {
            let caption = self.caption(cell.text);
            let Some((field, tier)) = self.lookup(&caption) else { continue };
            match &mut columns[field] {
                _ if self.chosen[field] == Some("") => {}
                Some(best) if best.rank == tier + 1 => {
                    best.rival = best.rival.or(Some(cell.column))
                }
                Some(best) if best.rank <= tier => {}
                slot => *slot = Some(column(cell, caption.scale, tier + 1)),
            }
        }
        columns
    }

    /// The first group of fields that `columns` lacks.
    fn lacking(&self, columns: &[Option<Column>]) -> Option<&'static [usize]> {
        self.schema
            .needs
            .iter()
            .copied()
            .find(|group| group.iter().all(|&field| columns[field].is_none()))
    }

    /// The row that is most like a header, and how much so: 0 is not at all.
    pub(super) fn likeliest_row<'g>(&self, grid: &'g Grid) -> Option<(Row<'g>, usize)> {
        const COMPLETE: usize = 1000;
        let has_number =
            |row: Row<'_>| row.cells().take(SEARCHED_CELLS).any(|cell| is_number(cell.text));
        let likeness = |row| {
            let columns = self.columns(Some(row));
            let named =
                columns.iter().flatten().filter(|column| !column.caption.is_empty()).count();
            // `Name, Goblin, Rate, 5` above a table is less like a header than `Name, Rate` is.
            let score = 2 * named + usize::from(named > 0 && !has_number(row));
            if named > 0 && self.lacking(&columns).is_none() { COMPLETE + score } else { score }
        };
        if let Some(number) = self.options.header_row {
            return grid
                .rows()
                .find(|row| row.index() as u64 + 1 == number)
                .map(|row| (row, likeness(row)));
        }
        let mut best: Option<(Row<'g>, usize)> = None;
        for row in grid.rows().take(SEARCHED_ROWS) {
            let so_far = best.map_or(0, |(_, likeness)| likeness);
            if so_far >= COMPLETE
                && has_number(row)
                && best.is_some_and(|(best, _)| !has_number(best))
            {
                break;
            }
            best = Some((row, likeness(row))).filter(|&(_, likeness)| likeness > so_far).or(best);
        }
        best
    }

    /// The header of a sheet, or what keeps it from having one.
    pub(super) fn find(&self, grid: &Grid) -> Result<Header> {
        let row = self.likeliest_row(grid).map(|(row, _)| row);
        if let Some(number) = self.options.header_row.filter(|&number| number > 0 && row.is_none())
        {
            return Err(Error::invalid(format!("row {number} is empty, so it is not the header"))
                .cure("give `--header-row` the number that the spreadsheet shows beside the header")
                .at(&grid.place(number as usize - 1, 0)));
        }
        let is_headless = self.options.header_row == Some(0);
        let mut columns = if row.is_some() || is_headless {
            self.columns(row)
        } else {
            vec![None; self.chosen.len()]
        };
        // Any letter names a column, but one with nothing in it is a slip.
        for column in &mut columns {
            column.take_if(|column| grid.rows().all(|row| row.cell(column.index).is_empty()));
        }
        if let Some(group) = self.lacking(&columns) {
            return Err(self.no_column(group, row.or(grid.rows().next()), grid));
        }
        let captions =
            row.into_iter().flat_map(Row::cells).map(|cell| (cell.column, cell.text.to_owned()));
        let mut captions: Vec<_> = captions.collect();
        let mut below = row.map_or(0, Row::below);
        if let Some(next) = grid.rows().find(|next| row.is_some() && next.index() == below)
            && self.add_subheader(next, &mut columns)
        {
            captions.extend(next.cells().map(|cell| (cell.column, cell.text.to_owned())));
            below = next.below();
        }
        let width = row.map_or(usize::MAX, Row::width);
        Ok(Header { row: row.map(Row::index), below, columns, captions, width })
    }

    /// Takes in a second row that only divides a header, as `Min` and `Max` do under `Count`.
    fn add_subheader(&self, row: Row<'_>, columns: &mut [Option<Column>]) -> bool {
        let parts = self.columns(Some(row));
        let is_new =
            |(part, column): (&Option<Column>, &Option<Column>)| part.is_some() && column.is_none();
        let new = parts.iter().zip(&*columns).filter(|&pair| is_new(pair)).count();
        if new < 2 || new < row.cells().count() {
            return false;
        }
        for (column, part) in columns.iter_mut().zip(parts) {
            let kept = column.take().filter(|column| row.cell(column.index).is_empty());
            *column = part.or(kept);
        }
        true
    }

    fn no_column(&self, group: &[usize], row: Option<Row<'_>>, grid: &Grid) -> Error {
        let place = grid.place(row.map_or(0, Row::index), row.map_or(0, |row| row.first().column));
        if let Some(&field) =
            group.iter().find(|&&field| self.chosen[field].is_some_and(|header| !header.is_empty()))
        {
            return self
                .not_found(field, row.into_iter().flat_map(Row::cells).map(|cell| cell.text))
                .at(&place);
        }
        let is_unsplit = |row: &Row<'_>| {
            row.width() == 1
                && row
                    .first()
                    .text
                    .split([' ', '，', '；', '、'])
                    .filter(|word| self.field_named(word).is_some())
                    .count()
                    > 1
        };
        if let Some(row) =
            grid.rows().take(SEARCHED_ROWS).find(is_unsplit).filter(|_| grid.separator.is_some())
        {
            return Error::invalid(format!(
                "nothing separates the cells of `{}`",
                brief(row.first().text)
            ))
            .cure("put ASCII commas, semicolons or tabs between cells")
            .at(&row.place(0));
        }
        let keys: Vec<&str> = group.iter().map(|&field| self.schema.fields[field].key).collect();
        let seen: Vec<String> = row
            .into_iter()
            .flat_map(Row::cells)
            .take(8)
            .map(|cell| format!("`{}`", brief(cell.text)))
            .collect();
        let seen =
            if seen.is_empty() { String::new() } else { format!(" among {}", seen.join(", ")) };
        Error::invalid(format!("there is no column for `{}`{seen}", keys.join("` or `")))
            .cure(format!(
                "head one `{0}`, or name it with `--column {0}=HEADER`; without a header, give `--header-row 0` and letters",
                keys[0]
            ))
            .at(&place)
    }

    fn not_found<'h>(&self, field: usize, headers: impl Iterator<Item = &'h str>) -> Error {
        let (key, header) = (self.schema.fields[field].key, self.chosen[field].unwrap_or_default());
        Error::unknown(
            format!("there is no column `{}` for `{key}`", brief(header)),
            header,
            headers,
        )
    }

    /// The headers of those sheets that have one. The others are skipped, unless all are.
    pub(super) fn find_all<'g>(
        &self,
        grids: &'g [Grid],
        notes: &mut Vec<String>,
    ) -> Result<Vec<(&'g Grid, Header)>> {
        let mut found = Vec::new();
        let mut nearest: Option<(usize, Error)> = None;
        for grid in grids.iter().filter(|grid| grid.len() > 0) {
            match self.find(grid) {
                Ok(header) => {
                    header.refuse_rivals(self.schema, grid)?;
                    found.push((grid, header));
                }
                Err(error) => {
                    notes.push(format!("{}: skipped, since {}", grid.title(), error.message()));
                    let likeness = self.likeliest_row(grid).map_or(0, |(_, likeness)| likeness);
                    nearest =
                        nearest.filter(|(best, _)| *best >= likeness).or(Some((likeness, error)));
                }
            }
        }
        let Some((grid, first)) = found.first() else {
            let empty = || {
                Error::invalid("there is nothing in any cell")
                    .cure("check that the right file and sheet were saved")
            };
            return Err(nearest.map_or_else(empty, |(_, error)| error));
        };
        for (field, header) in self.chosen.iter().enumerate() {
            let has_it = |(_, header): &(_, Header)| {
                header.columns[field].as_ref().is_some_and(Column::is_chosen)
            };
            if header.is_some_and(|header| !header.is_empty()) && !found.iter().any(has_it) {
                let error = self.not_found(field, first.captions.iter().map(|(_, text)| &**text));
                return Err(error.at(&grid.place(first.row.unwrap_or(0), 0)));
            }
        }
        Ok(found)
    }
}

impl Header {
    fn refuse_rivals(&self, schema: &Schema, grid: &Grid) -> Result<()> {
        for (Field { key, .. }, column) in schema.fields.iter().zip(&self.columns) {
            let Some((column, rival)) =
                column.as_ref().and_then(|column| Some((column, column.rival?)))
            else {
                continue;
            };
            let [first, second] =
                [column.index, rival].map(|index| grid.place(self.row.unwrap_or(0), index));
            return Err(Error::invalid(format!(
                "columns {} and {} could both hold `{key}`",
                self.label(grid, column.index),
                self.label(grid, rival)
            ))
            .cure(format!("choose one, as in `--column {key}={}`", letters(&first)))
            .at(&second));
        }
        Ok(())
    }

    /// The cell of `row` that holds `field`, which is empty if there is no such column.
    pub(super) fn cell<'g>(&self, row: Row<'g>, field: usize) -> Cell<'g> {
        self.columns[field].as_ref().map_or(Cell::default(), |column| row.cell(column.index))
    }

    pub(super) fn is_read(&self, index: usize) -> bool {
        self.columns.iter().flatten().any(|column| column.index == index)
    }

    /// Whether `row` has nothing in the columns that are read.
    pub(super) fn is_blank(&self, row: Row<'_>) -> bool {
        !row.cells().any(|cell| self.is_read(cell.column))
    }

    /// A column as a message names it: its letters, and its header if it has one.
    pub(super) fn label(&self, grid: &Grid, index: usize) -> String {
        let letters = letters(&grid.place(0, index));
        let caption = self.captions.iter().rfind(|(column, _)| *column == index);
        caption.map_or(letters.clone(), |(_, text)| format!("{letters} `{}`", brief(text)))
    }

    /// Whether `row` is this header again, as where files were joined.
    pub(super) fn is_repeated_by(&self, row: Row<'_>) -> bool {
        self.columns.iter().flatten().all(|column| {
            !column.caption.is_empty() && row.cell(column.index).text == column.caption
        })
    }

    /// Refuses a line of text that a stray separator has given more cells than the header.
    pub(super) fn check_width(&self, row: Row<'_>, grid: &Grid) -> Result<()> {
        let Some((separator, last)) = grid.separator.zip(row.cells().next_back()) else {
            return Ok(());
        };
        if last.column < self.width {
            return Ok(());
        }
        let has_digits = |index| row.cell(index).text.starts_with(|c: char| c.is_ascii_digit());
        let read = || self.columns.iter().flatten().map(|column| column.index);
        // Remarks in a last column that nothing reads may run on.
        if !self.is_read(self.width - 1)
            && !read().any(|index| has_digits(index) && has_digits(index + 1))
        {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "this line has {} cells, but the header has {}",
            last.column + 1,
            self.width
        ))
        .cure(format!(
            "put quotes around a cell with `{}` in it, and write decimals with a point",
            char::from(separator)
        ))
        .at(&row.place(self.width)))
    }

    /// Names the columns with a header that nothing reads, and those whose header is a loose fit.
    pub(super) fn describe(&self, schema: &Schema, grid: &Grid, notes: &mut Notes) {
        if let Some(what) = grid.hidden {
            notes.say(format!("read {what} too"));
        }
        for (index, _) in self.captions.iter().filter(|(index, _)| !self.is_read(*index)) {
            notes.ignore(*index);
        }
        for (field, column) in schema.fields.iter().zip(&self.columns) {
            // The last tier of several holds words that often mean something else.
            let is_loose = |column: &&Column| {
                column.rank > 1 && column.rank == field.names.len() && column.scale.is_none()
            };
            if let Some(column) = column.as_ref().filter(is_loose) {
                notes.say(format!(
                    "read column {} as `{}`",
                    self.label(grid, column.index),
                    field.key
                ));
            }
        }
    }
}

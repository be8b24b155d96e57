//! Finding a sheet's header, and the column of each field.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::caption::{Caption, Scale};
use super::grid::{Cell, Grid, Row, column_of};
use super::header::{Column, Field, Header, Schema};
use super::numbers::is_number;
use super::shapes::stem;
use super::words::{fold, is_among};
use crate::error::{Error, Result, brief};
use crate::load::sheet_options::SheetOptions;
use crate::message::{Message, message, setting};

/// The header is among this many rows, unless the options say where.
pub(super) const SEARCHED_ROWS: usize = 100;

/// So many cells of a row are read as headers. A later column is named by its letters.
const SEARCHED_CELLS: usize = 1000;

/// How like a header a row is that has every column needed.
const COMPLETE: usize = 1000;

/// Finds headers of one schema, as the options direct.
pub(super) struct HeaderFinder<'a> {
    pub(super) schema: &'a Schema,
    pub(super) options: &'a SheetOptions,
    /// The field and the tier of each header.
    names: FxHashMap<&'static str, (usize, usize)>,
    /// The options' columns, by field.
    chosen: Vec<Option<&'a str>>,
    /// The field that may be in several columns, as in `monster+rank`.
    pub(super) joined: Option<usize>,
    /// Reading a header is slow, and a workbook can repeat one text millions of times.
    captions: RefCell<FxHashMap<String, Rc<Caption>>>,
}

impl<'a> HeaderFinder<'a> {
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
                .cure(message!["rows count from 1: give a higher `", setting("first_row"), "`"]));
        }
        Ok(Self { schema, options, names, chosen, joined: None, captions: RefCell::default() })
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
        self.tier_named(text).map(|(field, _)| field)
    }

    pub(super) fn tier_named(&self, text: &str) -> Option<(usize, usize)> {
        self.lookup(&self.caption(text))
    }

    pub(super) fn scale_named(&self, text: &str) -> Option<Scale> {
        self.caption(text).scale
    }

    /// Whether a header is one of these folded `words`.
    pub(super) fn is_named(&self, text: &str, words: &str) -> bool {
        self.caption(text).names.iter().any(|name| is_among(name, words))
    }

    /// The header that the options give for `field`.
    pub(super) fn chosen(&self, field: usize) -> Option<&'a str> {
        self.chosen[field]
    }

    /// The columns that nothing reads and that one of `words` heads, unless the options decide
    /// `field`.
    pub(super) fn unread(
        &self,
        header: &Header,
        field: usize,
        words: &str,
    ) -> std::vec::IntoIter<Column> {
        let captions =
            header.captions.iter().take(SEARCHED_CELLS).filter(|_| self.chosen[field].is_none());
        let fitting =
            captions.filter(|(index, text)| !header.is_read(*index) && self.is_named(text, words));
        fitting
            .map(|(index, text)| Column::new(*index, text, None, 1))
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// The rows in which the header may be.
    pub(super) fn header_rows<'g>(
        &self,
        grid: &'g Grid,
    ) -> impl Iterator<Item = Row<'g>> + use<'g> {
        let given = self.options.header_row;
        let rows =
            grid.rows().filter(move |row| given.is_none_or(|it| row.index() as u64 + 1 == it));
        rows.take(if given == Some(0) { 0 } else { SEARCHED_ROWS })
    }

    /// Whether a header is one that we know but for its number, as `Item2` is.
    fn is_numbered(&self, text: &str) -> bool {
        stem(text).is_some_and(|stem| self.field_named(&stem).is_some())
    }

    /// The row that shows a separator to be right, and how much so. A title that happens to be
    /// one of our words shows nothing.
    pub(super) fn telling_row<'g>(&self, grid: &'g Grid) -> Option<(Row<'g>, usize)> {
        self.likeliest_row(grid).filter(|&(row, likeness)| {
            let as_wide = grid.rows().filter(|other| other.width() == row.width());
            likeness >= COMPLETE || row.width() > 1 && (likeness > 3 || as_wide.count() > 1)
        })
    }

    /// How many words of `text` are headers that we know and are not ASCII.
    pub(super) fn known_words(&self, text: &str) -> usize {
        let words =
            text.split(['\r', '\n', ',', ';', '\t', '|', '"']).filter(|word| !word.is_ascii());
        // A wrong encoding can turn a letter into a sign, which folding drops.
        let is_sound = |word: &&str| word.chars().any(|c| !c.is_ascii() && c.is_alphabetic());
        let is_known = |word: &&str| {
            self.field_named(word).is_some()
                || self.is_numbered(word)
                || self.chosen.contains(&Some(word.trim()))
        };
        words.filter(is_sound).filter(is_known).count()
    }

    /// The columns that `row` would give as a header.
    pub(super) fn columns(&self, row: Option<Row<'_>>) -> Vec<Option<Column>> {
        let cells = || row.into_iter().flat_map(Row::cells).take(SEARCHED_CELLS);
        let column = |cell: Cell<'_>, scale, rank| Column::new(cell.column, cell.text, scale, rank);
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
        let join = |header: &str| {
            let mut parts = header.split(['+', '＋']).map(|part| choose(part.trim()));
            let first = parts.next()??;
            Some(Column {
                parts: parts.map(|part| Some(part?.index)).collect::<Option<_>>()?,
                ..first
            })
        };
        let chosen = self.chosen.iter().enumerate().map(|(field, header)| {
            let header = (*header)?;
            let is_joined = self.joined == Some(field) && !cells().any(|cell| cell.text == header);
            is_joined.then(|| join(header)).flatten().or_else(|| choose(header))
        });
        let mut columns: Vec<_> = chosen.collect();
        let taken: Vec<usize> = columns.iter().flatten().flat_map(Column::indices).collect();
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
        let has_number =
            |row: Row<'_>| row.cells().take(SEARCHED_CELLS).any(|cell| is_number(cell.text));
        let likeness = |row: Row<'g>| {
            let columns = self.columns(Some(row));
            let named =
                columns.iter().flatten().filter(|column| !column.caption.is_empty()).count();
            // `Name, Goblin, Rate, 5` above a table is less like a header than `Name, Rate` is.
            let score = 2 * named + usize::from(named > 0 && !has_number(row));
            if named > 0 && self.lacking(&columns).is_none() {
                return COMPLETE + score;
            }
            let numbered =
                row.cells().take(SEARCHED_ROWS).filter(|cell| self.is_numbered(cell.text));
            // One such cell is more likely an outcome, as `item 7` is.
            score + if has_number(row) { 0 } else { 2 * numbered.count().saturating_sub(1) }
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
                .cure(message![
                    "give `",
                    setting("header_row"),
                    "` the number that the spreadsheet shows beside the header"
                ])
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
        let mut header = Header::at(row, columns);
        if let Some(next) = grid.rows().find(|next| row.is_some() && next.index() == header.below)
            && self.add_subheader(next, &mut header.columns)
        {
            header.captions.extend(next.cells().map(|cell| (cell.column, cell.text.to_owned())));
            header.below = next.below();
        }
        Ok(header)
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
            .cure(message![
                format!("head one `{}`, or name it with `", keys[0]),
                setting("column").to(format!("{}=HEADER", keys[0])),
                "`; without a header, give `",
                setting("header_row").to("0"),
                "` and letters"
            ])
            .at(&place)
    }

    fn not_found<'h>(&self, field: usize, headers: impl Iterator<Item = &'h str>) -> Error {
        let (key, header) = (self.schema.fields[field].key, self.chosen[field].unwrap_or_default());
        let headers: Vec<_> = headers.collect();
        let is_missing = |part: &&str| headers.iter().all(|known| fold(known) != fold(part));
        let mut parts = header.split('+').filter(|_| self.joined == Some(field));
        let header = parts.find(is_missing).unwrap_or(header);
        // Headers of signs alone all fold to nothing.
        if headers.contains(&header) || !fold(header).is_empty() && !is_missing(&header) {
            let cause = format!("column `{}` cannot be this sheet's `{key}`", brief(header));
            return Error::invalid(cause).cure(format!(
                "if the row below divides it, name one of its parts; otherwise a sheet of this shape has no `{key}`, so leave that setting out"
            ));
        }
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
        notes: &mut Vec<Message>,
    ) -> Result<Vec<(&'g Grid, Header)>> {
        let found = self.find_each(grids, notes, |grid| Ok((self.find(grid)?, ())))?;
        Ok(found.into_iter().map(|(grid, header, ())| (grid, header)).collect())
    }

    /// The same, where `find` finds a sheet's header and something more.
    pub(super) fn find_each<'g, T>(
        &self,
        grids: &'g [Grid],
        notes: &mut Vec<Message>,
        find: impl Fn(&Grid) -> Result<(Header, T)>,
    ) -> Result<Vec<(&'g Grid, Header, T)>> {
        let mut found = Vec::new();
        let mut nearest: Option<(usize, Error)> = None;
        for grid in grids.iter().filter(|grid| grid.len() > 0) {
            match find(grid) {
                Ok((header, more)) => {
                    header.refuse_rivals(self.schema, grid)?;
                    found.push((grid, header, more));
                }
                Err(error) => {
                    notes.push(message![grid.title(), ": skipped, since ", error.cause()]);
                    let likeness = self.likeliest_row(grid).map_or(0, |(_, likeness)| likeness);
                    nearest =
                        nearest.filter(|(best, _)| *best >= likeness).or(Some((likeness, error)));
                }
            }
        }
        let Some((grid, first, _)) = found.first() else {
            let empty = || {
                Error::invalid("there is nothing in any cell")
                    .cure("check that the right file and sheet were saved")
            };
            return Err(nearest.map_or_else(empty, |(_, error)| error));
        };
        for (field, header) in self.chosen.iter().enumerate() {
            let has_it = |(_, header, _): &(_, Header, T)| {
                header.columns[field].as_ref().is_some_and(Column::is_chosen)
            };
            if header.is_some_and(|header| !header.is_empty()) && !found.iter().any(has_it) {
                let error = self.not_found(field, first.captions.iter().map(|(_, text)| &**text));
                return Err(error.at(&first.place(grid, 0)));
            }
        }
        Ok(found)
    }
}

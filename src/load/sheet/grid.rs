//! The cells of one sheet, whatever kind of file they came from.

use std::ops::Range;
use std::sync::Arc;

use super::numbers::Numeral;
use crate::budget::{MAX_INPUT, MAX_ROWS};
use crate::error::{Error, Result};
use crate::place::{Place, Source};

/// The columns that a spreadsheet has, A to XFD.
pub(super) const MAX_COLUMNS: usize = 16_384;
/// Keeps a file of tiny cells within the memory that one of ordinary cells takes.
const MAX_CELLS: usize = 40_000_000;
/// Room for titles and headers beside [`MAX_ROWS`] rows of data.
const SPARE_ROWS: usize = 1000;

/// What a cell holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// Text, which may be a number in any locale. All of a CSV file is text.
    #[default]
    Text,
    /// A workbook's number, written as a table file would have it.
    Number,
    /// A number that a `SUM` formula gave.
    Sum,
    Date,
    /// A formula's failure, such as `#REF!`.
    Failed,
    /// A formula that was saved without its value.
    Unsaved,
}

/// What a number's format adds to it if it is a chance. Elsewhere the same words may be any label.
#[derive(Clone, PartialEq)]
pub(super) enum AsChance {
    /// It is shown in so many parts, as in `50 bp`.
    OutOf(u32),
    /// Why it is not known what chance it shows.
    Doubt(Arc<str>),
}

impl AsChance {
    /// The chance that a cell with this text shows.
    pub(super) fn applied_to(&self, text: &str) -> Result<String> {
        match self {
            Self::OutOf(whole) => Ok(format!("{text}/{whole}")),
            Self::Doubt(cause) => Err(Error::invalid(&**cause).cure(
                "format the cell as a percentage or as General, or type the chance as text, such as 0.5% or 1/200",
            )),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cell<'a> {
    pub(super) text: &'a str,
    pub(super) kind: Kind,
    pub(super) column: usize,
    /// Whether it is merged with the cell to its right.
    pub(super) is_wide: bool,
}

impl Cell<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

/// A cell, or a part of one, on its way into a grid that rewrites its own.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) kind: Kind,
    pub(super) as_chance: Option<&'a AsChance>,
    /// Its row and its column.
    pub(super) at: (usize, usize),
}

impl<'a> Piece<'a> {
    pub(super) fn of(row: Row<'a>, column: usize) -> Self {
        let Cell { text, kind, .. } = row.cell(column);
        Self { text, kind, as_chance: row.as_chance(column), at: (row.index(), column) }
    }

    /// Other text in the same place.
    pub(super) fn saying(self, text: &str) -> Piece<'_> {
        Piece { text, kind: Kind::Text, as_chance: None, at: self.at }
    }

    /// Whether it can only be a chance, as `5%` and `1/8` can.
    pub(super) fn has_unit(self) -> bool {
        let is_whole = self.text.bytes().all(|byte| byte.is_ascii_digit());
        matches!(self.as_chance, Some(AsChance::OutOf(_)))
            || !is_whole && Numeral::read(self.text).is_some_and(|numeral| numeral.has_unit())
    }
}

#[derive(Clone, Copy)]
struct StoredCell {
    text: (u32, u32),
    column: u16,
    kind: Kind,
    is_wide: bool,
}

struct Line {
    index: usize,
    cells: Range<u32>,
    width: u32,
    /// The lines of text that it takes.
    height: u32,
}

/// What one file may still unpack to. Shared strings, repeats and merges all count, since each
/// lets a small file stand for a huge one.
pub(super) struct Quota {
    bytes: usize,
    cells: usize,
    rows: usize,
}

impl Quota {
    pub(super) fn new() -> Self {
        Self { bytes: MAX_INPUT, cells: MAX_CELLS, rows: MAX_ROWS + SPARE_ROWS }
    }

    fn take_cell(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(too_large)?;
        self.cells = self.cells.checked_sub(1).ok_or_else(|| past("40 million cells"))?;
        Ok(())
    }
}

pub(super) fn past(limit: &str) -> Error {
    Error::limit(format!("the file passes the limit of {limit}"))
        .cure("delete what the tables do not need, or split the file")
}

pub(super) fn too_large() -> Error {
    past(&format!("{} MiB, unpacked", MAX_INPUT >> 20))
}

pub(super) fn too_many_rows() -> Error {
    past(&format!("{} million rows", MAX_ROWS / 1_000_000))
}

/// The rows of a sheet that hold anything, in order. Empty cells take no room.
pub(super) struct Grid {
    source: Source,
    /// The sheet's name, in a workbook.
    pub(super) name: Option<String>,
    /// What separates the cells, in a text file.
    pub(super) separator: Option<u8>,
    /// What a spreadsheet does not show of it, in words.
    pub(super) hidden: Option<&'static str>,
    text: String,
    cells: Vec<StoredCell>,
    lines: Vec<Line>,
    /// By where a cell's text starts, which the copies of a merged cell share.
    as_chances: Vec<(u32, AsChance)>,
    /// In a grid that rewrites another: where each column's header is there, and each cell.
    heads: Vec<(usize, usize)>,
    origins: Vec<(u32, u32)>,
}

/// Cells that are shown as one.
pub(super) struct Merge {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{200b}' | '\u{feff}')
    })
}

impl Grid {
    pub(super) fn new(file: &str, name: Option<String>) -> Self {
        let source = Source::sheet(file, name.clone());
        Self {
            source,
            name,
            separator: None,
            hidden: None,
            text: String::new(),
            cells: vec![],
            lines: vec![],
            as_chances: vec![],
            heads: vec![],
            origins: vec![],
        }
    }

    /// An empty grid for this one's cells in another order. `heads` has a cell for each column.
    pub(super) fn rewritten(&self, heads: Vec<(usize, usize)>) -> Self {
        let (source, separator) = (self.source.clone(), self.separator);
        Self { source, separator, heads, ..Self::new("", self.name.clone()) }
    }

    pub(super) fn is_rewritten(&self) -> bool {
        !self.heads.is_empty()
    }

    /// Adds a row to a rewritten grid. Each piece comes with its column, in order.
    pub(super) fn push_pieces(
        &mut self,
        pieces: &[(usize, Piece<'_>)],
        quota: &mut Quota,
    ) -> Result<()> {
        let row = self.len();
        for &(column, Piece { text, kind, as_chance, at }) in pieces {
            self.push((row, column), text, kind, quota)?;
            if self.cells.len() > self.origins.len() {
                self.origins.push((at.0 as u32, at.1 as u32));
                as_chance.into_iter().try_for_each(|it| self.qualify(it.clone(), quota))?;
            }
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
        self.lines.clear();
        self.as_chances.clear();
    }

    /// Adds a cell after all others. Rows and columns count from 0.
    pub(super) fn push(
        &mut self,
        (row, column): (usize, usize),
        text: &str,
        kind: Kind,
        quota: &mut Quota,
    ) -> Result<()> {
        // Charged before trimming, so that a long blank cannot be repeated for nothing.
        if !text.is_empty() {
            quota.take_cell(text.len()).map_err(|error| error.at(&self.place(row, column)))?;
        }
        let text = trim(text);
        if text.is_empty() {
            return Ok(());
        }
        if column >= MAX_COLUMNS {
            return Err(past("16,384 columns").at(&self.place(row, MAX_COLUMNS)));
        }
        let last = self.lines.last().zip(self.cells.last());
        let last = last.map(|(line, cell)| (line.index, usize::from(cell.column)));
        if last >= Some((row, column)) {
            return Err(Error::invalid("the workbook is damaged: its cells are out of order")
                .cure("open it in a spreadsheet and save it again")
                .at(&self.place(row, column)));
        }
        let count = self.cells.len() as u32;
        if last.is_none_or(|(last_row, _)| last_row < row) {
            let left = quota.rows.checked_sub(1);
            quota.rows = left.ok_or_else(|| too_many_rows().at(&self.place(row, column)))?;
            self.lines.push(Line { index: row, cells: count..count, width: 0, height: 1 });
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let text = (start, self.text.len() as u32);
        self.cells.push(StoredCell { text, column: column as u16, kind, is_wide: false });
        if let Some(line) = self.lines.last_mut() {
            line.cells.end += 1;
            line.width = column as u32 + 1;
        }
        Ok(())
    }

    /// Records what the last cell's format adds to it, which takes the room of two cells.
    pub(super) fn qualify(&mut self, as_chance: AsChance, quota: &mut Quota) -> Result<()> {
        (0..2).try_for_each(|_| quota.take_cell(0))?;
        self.as_chances.extend(self.cells.last().map(|cell| (cell.text.0, as_chance)));
        Ok(())
    }

    /// Records how many fields a row of text had, empty ones included, and how many lines.
    pub(super) fn set_size(&mut self, row: usize, width: usize, height: usize) {
        if let Some(line) = self.lines.last_mut().filter(|line| line.index == row) {
            (line.width, line.height) = (width.min(MAX_COLUMNS) as u32, height as u32);
        }
    }

    /// Gives every row of a merged cell its value, in the merge's first column.
    pub(super) fn merge(&mut self, merges: &[Merge], quota: &mut Quota) -> Result<()> {
        let mut copies = Vec::new();
        for Merge { rows, columns } in merges {
            let Ok(top) = self.lines.binary_search_by_key(&rows.start, |line| line.index) else {
                continue;
            };
            let Range { start, end } = self.lines[top].cells;
            let cells = &mut self.cells[start as usize..end as usize];
            let Ok(at) = cells.binary_search_by_key(&columns.start, |cell| cell.column.into())
            else {
                continue;
            };
            cells[at].is_wide = columns.len() > 1;
            let origin = cells[at];
            for below in (top + 1..self.lines.len()).take_while(|&i| self.lines[i].index < rows.end)
            {
                let taken = quota.take_cell((origin.text.1 - origin.text.0) as usize);
                taken.map_err(|error| error.at(&self.place(rows.start, columns.start)))?;
                copies.push((below, origin));
            }
        }
        if copies.is_empty() {
            return Ok(());
        }
        copies.sort_by_key(|&(line, _)| line);
        let mut copies = copies.into_iter().peekable();
        let old = std::mem::take(&mut self.cells);
        let mut row = Vec::new();
        for (position, line) in self.lines.iter_mut().enumerate() {
            // A copy goes first, so that it wins over a value that the merge hides.
            while let Some((_, copy)) = copies.next_if(|&(line, _)| line == position) {
                row.push(copy);
            }
            row.extend(&old[line.cells.start as usize..line.cells.end as usize]);
            row.sort_by_key(|cell| cell.column);
            row.dedup_by_key(|cell| cell.column);
            let start = self.cells.len() as u32;
            self.cells.append(&mut row);
            line.cells = start..self.cells.len() as u32;
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.lines.iter().map(|line| Row { grid: self, line })
    }

    /// In a rewritten grid only a [`Row`] knows its cells' places, and this gives the header's.
    pub(super) fn place(&self, row: usize, column: usize) -> Place {
        let (row, column) = self.heads.get(column).copied().unwrap_or((row, column));
        self.source.cell(row, column)
    }

    /// Where its first row starts.
    pub(super) fn start(&self) -> Place {
        self.place(self.rows().next().map_or(0, Row::index), 0)
    }

    /// The file and the sheet, as a note names them.
    pub(super) fn title(&self) -> String {
        let place = self.place(0, 0);
        let file = place.file().unwrap_or_default();
        self.name.as_ref().map_or(file.to_owned(), |name| format!("{file}, sheet {name}"))
    }
}

/// A row with at least one cell.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    grid: &'a Grid,
    line: &'a Line,
}

impl<'a> Row<'a> {
    /// Counted from 0.
    pub(super) fn index(self) -> usize {
        self.line.index
    }

    /// The index of the row that would follow it.
    pub(super) fn below(self) -> usize {
        self.line.index + self.line.height as usize
    }

    pub(super) fn width(self) -> usize {
        self.line.width as usize
    }

    fn stored(self) -> &'a [StoredCell] {
        &self.grid.cells[self.line.cells.start as usize..self.line.cells.end as usize]
    }

    fn open(self, &StoredCell { text, column, kind, is_wide }: &StoredCell) -> Cell<'a> {
        let text = &self.grid.text[text.0 as usize..text.1 as usize];
        Cell { text, kind, column: column.into(), is_wide }
    }

    /// The cells that are not empty.
    pub(super) fn cells(self) -> impl DoubleEndedIterator<Item = Cell<'a>> + Clone {
        self.stored().iter().map(move |stored| self.open(stored))
    }

    pub(super) fn first(self) -> Cell<'a> {
        self.cells().next().unwrap_or_default()
    }

    pub(super) fn cell(self, column: usize) -> Cell<'a> {
        match self.stored().binary_search_by_key(&column, |cell| cell.column.into()) {
            Ok(at) => self.open(&self.stored()[at]),
            Err(_) => Cell { column, ..Cell::default() },
        }
    }

    pub(super) fn as_chance(self, column: usize) -> Option<&'a AsChance> {
        let at = self.stored().binary_search_by_key(&column, |cell| cell.column.into()).ok()?;
        let all = &self.grid.as_chances;
        let found = all.binary_search_by_key(&self.stored()[at].text.0, |&(start, _)| start);
        found.ok().map(|found| &all[found].1)
    }

    pub(super) fn place(self, column: usize) -> Place {
        if !self.grid.is_rewritten() {
            return self.grid.place(self.line.index, column);
        }
        let at = self.stored().binary_search_by_key(&column, |cell| cell.column.into());
        let (row, column) = self.grid.origins[self.line.cells.start as usize + at.unwrap_or(0)];
        self.grid.source.cell(row as usize, column as usize)
    }
}

/// The column that letters such as `AB` name, counted from 0.
pub(super) fn column_of(letters: &str) -> Option<usize> {
    let is_column =
        matches!(letters.len(), 1..=3) && letters.bytes().all(|b| b.is_ascii_uppercase());
    is_column.then(|| letters.bytes().fold(0, |sum, b| sum * 26 + usize::from(b - b'A') + 1) - 1)
}

/// The letters of a cell's column.
pub(super) fn letters(place: &Place) -> String {
    place.cell().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()
}

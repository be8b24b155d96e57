//! Where something was written: a stretch of a text file, or a cell of a sheet.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Where something was written: a line and column of a file, or a cell of a sheet.
///
/// It displays as `combat.toml:12:34` or `drops.xlsx, sheet Goblin, cell B3`.
#[derive(Clone)]
pub struct Place {
    source: Source,
    /// In text, the first byte and the byte after the last. In a sheet, the row and the column.
    at: (u32, u32),
}

/// Something that was read. Its places share it, so a million of them stay small.
#[derive(Clone)]
pub(crate) struct Source(Arc<Content>);

enum Content {
    /// Where its lines end is found when a line is first asked for.
    Text { file: Option<String>, text: String, line_ends: OnceLock<Vec<u32>> },
    #[cfg_attr(not(feature = "sheets"), allow(dead_code, reason = "only sheets have cells"))]
    Sheet { file: String, sheet: Option<String> },
}

#[cfg_attr(not(feature = "sheets"), allow(dead_code, reason = "only sheets have cells"))]
impl Source {
    /// A text file, or standard input under a name.
    pub(crate) fn text(file: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Content::Text {
            file: Some(file.into()),
            text: text.into(),
            line_ends: OnceLock::new(),
        }))
    }

    /// Text that came from no file, such as a command's argument.
    pub(crate) fn argument(text: impl Into<String>) -> Self {
        Self(Arc::new(Content::Text { file: None, text: text.into(), line_ends: OnceLock::new() }))
    }

    /// One sheet of a workbook or, without a sheet's name, a CSV file.
    pub(crate) fn sheet(file: impl Into<String>, sheet: Option<String>) -> Self {
        Self(Arc::new(Content::Sheet { file: file.into(), sheet }))
    }

    /// The text of a text source.
    pub(crate) fn contents(&self) -> &str {
        match &*self.0 {
            Content::Text { text, .. } => text,
            Content::Sheet { .. } => "",
        }
    }

    /// A range of bytes in a text source.
    pub(crate) fn span(&self, bytes: Range<usize>) -> Place {
        let text = self.contents();
        let start = text.floor_char_boundary(bytes.start);
        let end = text.ceil_char_boundary(bytes.end.max(start));
        Place { source: self.clone(), at: (saturate(start), saturate(end)) }
    }

    /// A cell of a sheet, with the row and column counted from 0.
    pub(crate) fn cell(&self, row: usize, column: usize) -> Place {
        Place { source: self.clone(), at: (saturate(row), saturate(column)) }
    }
}

fn saturate(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}

impl Place {
    /// The file's name. Text that came from no file, such as an argument, has none.
    pub fn file(&self) -> Option<&str> {
        match &*self.source.0 {
            Content::Text { file, .. } => file.as_deref(),
            Content::Sheet { file, .. } => Some(file),
        }
    }

    /// The line of a text, or the row of a sheet, counted from 1.
    pub fn line(&self) -> usize {
        let Content::Text { text, line_ends, .. } = &*self.source.0 else {
            return self.at.0 as usize + 1;
        };
        let ends = line_ends
            .get_or_init(|| text.match_indices('\n').map(|(at, _)| saturate(at)).collect());
        ends.partition_point(|&end| end < self.at.0) + 1
    }

    /// The character within the line, or the column of a sheet, counted from 1.
    pub fn column(&self) -> usize {
        match self.before() {
            Some(before) => before.chars().rev().take_while(|&c| c != '\n').count() + 1,
            None => self.at.1 as usize + 1,
        }
    }

    /// In text, the line and the column just after its last character.
    pub fn end(&self) -> Option<(usize, usize)> {
        let end = Self { source: self.source.clone(), at: (self.at.1, self.at.1) };
        self.in_text().map(|_| (end.line(), end.column()))
    }

    /// The sheet's name, in a workbook.
    pub fn sheet(&self) -> Option<&str> {
        match &*self.source.0 {
            Content::Text { .. } => None,
            Content::Sheet { sheet, .. } => sheet.as_deref(),
        }
    }

    /// The cell's name, such as `B3`, in a workbook or a CSV file.
    pub fn cell(&self) -> Option<String> {
        if self.before().is_some() {
            return None;
        }
        let mut name = self.line().to_string();
        let mut column = self.column();
        while column > 0 {
            name.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
            column = (column - 1) / 26;
        }
        Some(name)
    }

    /// The text that comes before this place, unless it is a cell.
    fn before(&self) -> Option<&str> {
        self.in_text().map(|(text, bytes)| &text[..bytes.start])
    }

    /// The whole text and this place's bytes in it, unless it is a cell.
    pub(crate) fn in_text(&self) -> Option<(&str, Range<usize>)> {
        match &*self.source.0 {
            Content::Text { text, .. } => Some((text, self.at.0 as usize..self.at.1 as usize)),
            Content::Sheet { .. } => None,
        }
    }

    /// Narrows the place of a quoted `value` to some of the value's bytes. That fails for a cell,
    /// and for a string that was written with escapes.
    pub(crate) fn narrow(&self, value: &str, bytes: Range<usize>) -> Option<Place> {
        let (text, outer) = self.in_text()?;
        let start = outer.start + text[outer].find(value)?;
        Some(self.source.span(start + bytes.start..start + bytes.end))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = crate::escape::printable(self.file().unwrap_or("argument"));
        match (self.sheet().map(crate::escape::printable), self.cell()) {
            (Some(sheet), Some(cell)) => write!(f, "{file}, sheet {sheet}, cell {cell}"),
            (None, Some(cell)) => write!(f, "{file}, line {}, cell {cell}", self.line()),
            (_, None) => write!(f, "{file}:{}:{}", self.line(), self.column()),
        }
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let place = Source::text("a.toml", "x\n长剑 = 1").span(9..10);
        assert_eq!(place.to_string(), "a.toml:2:4");
    }

    #[test]
    fn cells_have_spreadsheet_names() {
        let sheet = Source::sheet("a.xlsx", Some("Drops".into()));
        assert_eq!(sheet.cell(2, 1).to_string(), "a.xlsx, sheet Drops, cell B3");
        assert_eq!(sheet.cell(0, 26).cell().as_deref(), Some("AA1"));
        assert_eq!(sheet.cell(9, 701).cell().as_deref(), Some("ZZ10"));
    }
}

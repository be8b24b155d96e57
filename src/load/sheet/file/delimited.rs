//! CSV and its kin, split into cells.
//!
//! Unlike a general CSV reader, this one refuses a quote that never closes: it would swallow the
//! rows below it without a word.

use std::borrow::Cow;
use std::io::Read;

use super::encoding::Text;
use crate::error::{Error, Result};
use crate::load::sheet::finder::{HeaderFinder, SEARCHED_ROWS};
use crate::load::sheet::grid::{Grid, Kind, MAX_COLUMNS, Quota};
use crate::message::{Message, message, setting};

/// Of two that fit equally well, the later is taken: `a;1,5` has a decimal comma.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];
const LONGEST_ROW: usize = 4 << 20;

pub(in crate::load::sheet) struct Delimited<R> {
    input: Text<R>,
    text: String,
    splitter: Splitter,
}

#[derive(Clone, Copy)]
struct Splitter {
    separator: u8,
    /// Where the next row starts in the text, and its line, counted from 0.
    start: usize,
    line: usize,
}

/// The line ends in `text`, of any kind.
fn line_ends(text: &str) -> usize {
    text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}

fn unclosed() -> Error {
    Error::invalid("a quote opens here and is never closed, or the file is cut off")
        .cure("close the quote, or double it (\"\") inside a quoted cell")
}

/// Undoes what keeps a spreadsheet from taking text for a formula or a number.
fn unguard(text: &str) -> &str {
    const GUARDED: [char; 9] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''];
    match text.as_bytes().first() {
        Some(b'\'') if text[1..].trim_start().starts_with(GUARDED) => &text[1..],
        Some(b'=') => {
            text[1..].strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
        }
        _ => text,
    }
}

impl Splitter {
    /// The field at `start`, and where it ends. There is none if the text stops inside quotes.
    fn field<'a>(&self, text: &'a str, start: usize) -> Option<(Cow<'a, str>, usize)> {
        let bytes = text.as_bytes();
        let end_from = |from: usize| {
            let is_end = |&byte: &u8| byte == self.separator || byte == b'\n' || byte == b'\r';
            bytes[from..].iter().position(is_end).map_or(bytes.len(), |length| from + length)
        };
        let open = start + bytes[start..].iter().take_while(|&&byte| byte == b' ').count();
        if bytes.get(open) == Some(&b'"') {
            let mut close = open + 1;
            loop {
                close += text[close..].find('"')?;
                if bytes.get(close + 1) != Some(&b'"') {
                    break;
                }
                close += 2;
            }
            let (inside, end) = (&text[open + 1..close], end_from(close + 1));
            if text[close + 1..end].trim().is_empty() {
                let has_quotes = inside.contains('"');
                return Some((
                    if has_quotes { inside.replace("\"\"", "\"").into() } else { inside.into() },
                    end,
                ));
            }
            // `"Big" sword` is plain text, but a quote that ends like that on a later line is astray.
            if inside.contains(['\n', '\r']) {
                return None;
            }
        }
        let end = end_from(start);
        Some((text[start..end].into(), end))
    }

    /// Adds rows to `grid` until it has `most`, or `text` has no further whole row.
    fn split(
        &mut self,
        text: &str,
        is_all: bool,
        most: usize,
        grid: &mut Grid,
        quota: &mut Quota,
    ) -> Result<()> {
        let bytes = text.as_bytes();
        let mut fields = Vec::new();
        while self.start < bytes.len() && grid.len() < most {
            let (mut at, mut width, mut lines) = (self.start, 0, 1);
            fields.clear();
            loop {
                let Some((field, end)) = self.field(text, at) else {
                    let is_lost = is_all || bytes.len() - at > LONGEST_ROW;
                    return if is_lost {
                        Err(unclosed().at(&grid.place(self.line, width)))
                    } else {
                        Ok(())
                    };
                };
                if field.len() != end - at {
                    lines += line_ends(&field);
                }
                if !field.is_empty() && fields.len() <= MAX_COLUMNS {
                    fields.push((width, field));
                }
                (at, width) = (end + 1, width + 1);
                if bytes.get(end) != Some(&self.separator) {
                    break;
                }
            }
            if at >= bytes.len() && !is_all {
                return Ok(());
            }
            for (column, field) in &fields {
                grid.push((self.line, *column), unguard(field), Kind::Text, quota)?;
            }
            grid.set_size(self.line, width, lines);
            self.start = (at + usize::from(bytes[at - 1..].starts_with(b"\r\n"))).min(bytes.len());
            self.line += lines;
        }
        Ok(())
    }

    /// How well this separator suits the head of a file: the columns that it lets us recognise,
    /// and then the rows that are as wide as the header.
    fn fit(mut self, text: &str, is_all: bool, finder: &HeaderFinder<'_>) -> (usize, usize) {
        let mut grid = Grid::new("", None);
        let most = SEARCHED_ROWS.max(finder.options.header_row.unwrap_or(0) as usize);
        // A fault is met again, and reported, if this separator is taken.
        let _ = self.split(text, is_all, most, &mut grid, &mut Quota::new());
        let as_wide = |width| grid.rows().filter(|row| row.width() == width).count();
        match finder.telling_row(&grid) {
            Some((row, recognised)) => (recognised, as_wide(row.width())),
            None => (
                0,
                grid.rows()
                    .take(SEARCHED_ROWS)
                    .map(|row| row.width())
                    .filter(|&width| width > 1)
                    .map(as_wide)
                    .max()
                    .unwrap_or(0),
            ),
        }
    }
}

/// The separator that Excel's first line `sep=;` names.
fn declared(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let (word, rest) = line.trim_start_matches('"').split_at_checked(4)?;
    let separator = rest.bytes().next().filter(|&byte| byte.is_ascii() && byte != b'"')?;
    let is_alone = rest[1..].bytes().all(|byte| b"\" ,;\t".contains(&byte));
    (word.eq_ignore_ascii_case("sep=") && is_alone).then_some((separator, line.len()))
}

impl<R: Read> Delimited<R> {
    pub(super) fn new(mut input: Text<R>, finder: &HeaderFinder<'_>) -> Result<Self> {
        let mut text = String::new();
        input.read(&mut text, |head| finder.known_words(head))?;
        let splitter = |(separator, start)| Splitter { separator, start, line: 0 };
        let splitter = declared(&text).map(splitter).unwrap_or_else(|| {
            let all = SEPARATORS.map(|separator| splitter((separator, 0)));
            let best = all.into_iter().max_by_key(|each| each.fit(&text, input.is_ended(), finder));
            best.unwrap_or(all[1])
        });
        Ok(Self { input, text, splitter })
    }

    /// Adds rows to `grid` until it has `most`, or is large. Says whether the file has more.
    pub(in crate::load::sheet) fn fill(
        &mut self,
        grid: &mut Grid,
        most: Option<usize>,
        finder: &HeaderFinder<'_>,
    ) -> Result<bool> {
        let quota = &mut Quota::new();
        grid.separator = Some(self.splitter.separator);
        loop {
            let is_all = self.input.is_ended();
            self.splitter.split(&self.text, is_all, most.unwrap_or(usize::MAX), grid, quota)?;
            if most.is_some_and(|most| grid.len() >= most || !is_all && grid.bytes() > LONGEST_ROW)
            {
                return Ok(true);
            }
            if is_all {
                return Ok(false);
            }
            self.text.drain(..std::mem::take(&mut self.splitter.start));
            if self.text.len() > 2 * LONGEST_ROW {
                return Err(Error::limit("a line passes the limit of 8 MiB")
                    .cure("check that this is a CSV file, with a row on each line")
                    .at(&grid.place(self.splitter.line, 0)));
            }
            if let Err(error) = self.input.read(&mut self.text, |head| finder.known_words(head)) {
                let last = self.text.rsplit(['\r', '\n']).next().unwrap_or_default();
                let column = last.bytes().filter(|&byte| byte == self.splitter.separator).count();
                return Err(
                    error.at(&grid.place(self.splitter.line + line_ends(&self.text), column))
                );
            }
        }
    }

    /// The lines that have been read.
    pub(in crate::load::sheet) fn lines(&self) -> usize {
        self.splitter.line
    }

    /// A note on the encoding, if it was a guess.
    pub(in crate::load::sheet) fn guess(&self, file: &str) -> Option<Message> {
        let name = self.input.guessed?.name();
        Some(message![
            format!("{file}: read the text as {name}; if names look wrong, give `"),
            setting("encoding"),
            "`"
        ])
    }
}

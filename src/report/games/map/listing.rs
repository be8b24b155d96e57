//! A map's cells, a line each. There may be billions, so the lines are put together by hand.

use std::io::{self, Write};

use super::view::{OUTCOMES, View};
use crate::game::MapCell;
use crate::report::answer::Format;
use crate::report::json;

/// A short text, padded so that it can be copied at a fixed size.
#[derive(Clone, Copy)]
struct Short {
    bytes: [u8; 32],
    length: usize,
}

impl Short {
    fn new(text: &str) -> Self {
        let mut bytes = [0; 32];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self { bytes, length: text.len() }
    }

    /// Writes it at `at`, and gives its end.
    #[inline]
    fn put(&self, text: &mut [u8], at: usize) -> usize {
        text[at..][..32].copy_from_slice(&self.bytes);
        at + self.length
    }
}

/// Writes a number at `at`, and gives its end.
#[inline]
fn put_number(mut number: u64, text: &mut [u8], at: usize) -> usize {
    let end = at + number.checked_ilog10().unwrap_or(0) as usize + 1;
    for digit in text[at..end].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
    end
}

/// The text around the numbers of a cell.
struct Layout {
    /// Before the first cell's X, and before any other's.
    starts: [Short; 2],
    before_y: Option<Short>,
    outcomes: [Short; 3],
    before_grundy: Short,
    end: Short,
}

impl Layout {
    fn new(is_piece: bool, format: Format) -> Self {
        let x_key = if is_piece { "\n{\"x\": " } else { "\n{\"heap\": " };
        let [between, before_x, before_y, before_outcome, before_grundy, end] = match format {
            Format::Text | Format::Html => ["", "", ",", " ", " ", "\n"],
            Format::Csv => ["", "", ",", ",", ",", "\n"],
            Format::Json => {
                [",", x_key, ", \"y\": ", ", \"outcome\": \"", "\", \"grundy\": \"", "\"}"]
            }
        };
        Self {
            starts: ["", between].map(|between| Short::new(&format!("{between}{before_x}"))),
            before_y: is_piece.then(|| Short::new(before_y)),
            outcomes: OUTCOMES.map(|outcome| Short::new(&format!("{before_outcome}{outcome}"))),
            before_grundy: Short::new(before_grundy),
            end: Short::new(end),
        }
    }

    #[inline]
    fn put(&self, cell: MapCell, is_first: bool, text: &mut [u8], mut at: usize) -> usize {
        at = self.starts[usize::from(!is_first)].put(text, at);
        at = put_number(cell.x(), text, at);
        if let Some(before_y) = &self.before_y {
            at = before_y.put(text, at);
            at = put_number(cell.y(), text, at);
        }
        at = self.outcomes[cell.outcome() as usize].put(text, at);
        if let Some(grundy) = cell.grundy() {
            at = self.before_grundy.put(text, at);
            at = put_number(grundy, text, at);
        }
        self.end.put(text, at)
    }
}

pub fn write(view: &mut View, format: Format, out: &mut dyn Write) -> io::Result<()> {
    const CHUNK: usize = 1 << 16;
    const LONGEST_LINE: usize = 256;
    let place = if view.is_piece { "x,y" } else { "heap" };
    let header = format!("{place},outcome{}", if view.has_grundy { ",grundy" } else { "" });
    open(format, &header, &view.title, out)?;
    let layout = Layout::new(view.is_piece, format);
    let (mut text, mut end, mut is_first) = (vec![0; CHUNK + LONGEST_LINE], 0, true);
    view.map.for_each(view.only, |cell| {
        end = layout.put(cell, std::mem::take(&mut is_first), &mut text, end);
        if end >= CHUNK {
            out.write_all(&text[..std::mem::take(&mut end)])?;
        }
        io::Result::Ok(())
    })?;
    out.write_all(&text[..end])?;
    close(format, out)
}

/// Writes what stands before the cells: in CSV the header, and in JSON the title.
pub fn open(format: Format, header: &str, title: &str, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text | Format::Html => Ok(()),
        Format::Csv => writeln!(out, "{header}"),
        Format::Json => {
            write!(out, "{{\"game\": ")?;
            json::write(out, title)?;
            write!(out, ", \"cells\": [")
        }
    }
}

pub fn close(format: Format, out: &mut dyn Write) -> io::Result<()> {
    if format == Format::Json { writeln!(out, "\n]}}") } else { Ok(()) }
}

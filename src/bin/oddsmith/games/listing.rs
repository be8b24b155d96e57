//! A map's cells, a line each. There may be billions, so the lines are put together by hand.

use std::io::Write;

use oddsmith::MapCell;

use super::map::View;
use crate::failure::Failure;
use crate::flags::Format;
use crate::output::json::Value;

/// The text around the fields of a cell.
pub struct Listing {
    format: Format,
    before_x: &'static str,
    before_y: Option<&'static str>,
    before_outcome: &'static str,
    before_grundy: &'static str,
    after: &'static str,
}

impl Listing {
    pub fn new(view: &View, format: Format) -> Self {
        let x_key = if view.is_piece { "\n{\"x\": " } else { "\n{\"heap\": " };
        let [before_x, before_y, before_outcome, before_grundy, after] = match format {
            Format::Text => ["", ",", " ", " ", "\n"],
            Format::Csv => ["", ",", ",", ",", "\n"],
            Format::Json => [x_key, ", \"y\": ", ", \"outcome\": \"", "\", \"grundy\": \"", "\"}"],
        };
        let before_y = view.is_piece.then_some(before_y);
        Self { format, before_x, before_y, before_outcome, before_grundy, after }
    }

    pub fn write(&self, view: &mut View, out: &mut dyn Write) -> Result<(), Failure> {
        const CHUNK: usize = 1 << 16;
        let mut text = Vec::with_capacity(2 * CHUNK);
        match self.format {
            Format::Text => {}
            Format::Csv => {
                let place = if view.is_piece { "x,y" } else { "heap" };
                writeln!(text, "{place},outcome{}", if view.has_grundy { ",grundy" } else { "" })?;
            }
            Format::Json => {
                write!(text, "{{\"game\": ")?;
                view.title.write(&mut text)?;
                write!(text, ", \"cells\": [")?;
            }
        }
        let mut needs_comma = false;
        view.map.for_each(view.only, |cell| {
            if std::mem::replace(&mut needs_comma, self.format == Format::Json) {
                text.push(b',');
            }
            self.push(cell, &mut text);
            if text.len() >= CHUNK {
                out.write_all(&text)?;
                text.clear();
            }
            Ok::<(), Failure>(())
        })?;
        if self.format == Format::Json {
            text.extend(b"\n]}\n");
        }
        Ok(out.write_all(&text)?)
    }

    fn push(&self, cell: MapCell, text: &mut Vec<u8>) {
        push_number(self.before_x, cell.x(), text);
        if let Some(before_y) = self.before_y {
            push_number(before_y, cell.y(), text);
        }
        push_short(self.before_outcome, text);
        push_short(cell.outcome().name(), text);
        if let Some(grundy) = cell.grundy() {
            push_number(self.before_grundy, grundy, text);
        }
        push_short(self.after, text);
    }
}

/// For a few bytes a loop beats a call to copy them.
fn push_short(short: &str, text: &mut Vec<u8>) {
    short.bytes().for_each(|byte| text.push(byte));
}

fn push_number(before: &str, mut number: u64, text: &mut Vec<u8>) {
    push_short(before, text);
    let (start, digits) = (text.len(), number.checked_ilog10().unwrap_or(0) as usize + 1);
    text.extend([0; 20]);
    text.truncate(start + digits);
    for digit in text[start..].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
}

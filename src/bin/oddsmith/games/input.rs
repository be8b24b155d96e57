//! Standard input as text, however it was saved.

use std::io::{self, BufRead, BufReader, Cursor, Read, Write};

use encoding_rs::{Encoding, UTF_8};

use crate::failure::Failure;

/// Bytes in all of `judge`'s input, or in one line of the other commands'.
const MAX_INPUT: u64 = 256 << 20;

fn too_long() -> Failure {
    Failure::new("the input passes the limit of 256 MiB", "split it into smaller parts")
}

fn read_all(source: impl Read) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    if source.take(MAX_INPUT + 1).read_to_end(&mut bytes)? as u64 > MAX_INPUT {
        return Err(too_long());
    }
    // A byte-order mark overrides the encoding: Windows PowerShell redirects as UTF-16.
    Ok(String::from_utf8(bytes).unwrap_or_else(|other| UTF_8.decode(other.as_bytes()).0.into()))
}

/// All of standard input.
pub fn whole() -> Result<String, Failure> {
    read_all(io::stdin().lock())
}

/// Standard input a line at a time, for a person or a program that waits for each answer.
pub struct Lines {
    reader: BufReader<Box<dyn Read>>,
    /// The number of the last line, counting from 1.
    pub number: u64,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
}

impl Lines {
    pub fn new() -> Self {
        Self {
            reader: BufReader::new(Box::new(io::stdin().lock())),
            number: 0,
            after_return: false,
        }
    }

    /// The next line, trimmed. Before it waits for one, it flushes what `out` has been given.
    pub fn next(&mut self, out: &mut dyn Write) -> Result<Option<String>, Failure> {
        let mut line = Vec::new();
        loop {
            if self.reader.buffer().is_empty() {
                out.flush()?;
            }
            let bytes = self.reader.fill_buf()?;
            if self.number == 0 && Encoding::for_bom(bytes).is_some_and(|(kind, _)| kind != UTF_8) {
                let text = read_all(&mut self.reader)?;
                self.reader = BufReader::new(Box::new(Cursor::new(text)));
                continue;
            }
            if std::mem::take(&mut self.after_return) && bytes.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            line.extend(&bytes[..end.unwrap_or(bytes.len())]);
            self.after_return = end.is_some_and(|end| bytes[end] == b'\r');
            let read = end.map_or(bytes.len(), |end| end + 1);
            self.reader.consume(read);
            if line.len() as u64 > MAX_INPUT {
                return Err(too_long());
            }
            if read == 0 && line.is_empty() {
                return Ok(None);
            }
            if read == 0 || end.is_some() {
                break;
            }
        }
        self.number += 1;
        let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}';
        Ok(Some(String::from_utf8_lossy(&line).trim_matches(is_padding).into()))
    }
}

//! Input as text, however it was saved, within the limit on input.

use std::io::{self, BufRead, BufReader, Cursor, Read, Write};

use encoding_rs::{Encoding, UTF_8};

use crate::budget::MAX_INPUT;
use crate::error::Error;

const SPLIT_IT: &str = "split it into smaller parts";

fn check_length(bytes: &[u8], name: &str, cure: &str) -> Result<(), Error> {
    if bytes.len() <= MAX_INPUT {
        return Ok(());
    }
    Err(Error::limit(format!("{name} passes the limit of {} MiB", MAX_INPUT >> 20)).cure(cure))
}

pub fn read_within_limit(source: impl Read, name: &str, cure: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes)?;
    check_length(&bytes, name, cure)?;
    Ok(bytes)
}

pub fn read_all(source: impl Read) -> io::Result<String> {
    let bytes = read_within_limit(source, "the input", SPLIT_IT)?;
    // A byte-order mark overrides the encoding: Windows PowerShell redirects as UTF-16.
    Ok(String::from_utf8(bytes).unwrap_or_else(|other| UTF_8.decode(other.as_bytes()).0.into()))
}

/// Input a line at a time, for a person or a program that waits for each answer.
pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// The number of the last line, counting from 1.
    pub number: u64,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        Self { reader: BufReader::new(Box::new(source)), number: 0, after_return: false }
    }

    /// The next line, trimmed. Before it waits for one, it flushes what `out` has been given.
    pub fn next(&mut self, out: &mut dyn Write) -> io::Result<Option<String>> {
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
            check_length(&line, "the input", SPLIT_IT)?;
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

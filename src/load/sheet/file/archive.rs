//! The ZIP archive around a workbook's parts.

use std::io::{Cursor, Read};

use rustc_hash::FxHashMap;
use zip::ZipArchive;
use zip::result::ZipError;

use super::workbook::{damaged, encrypted};
use super::xml;
use crate::budget::MAX_INPUT;
use crate::error::{Error, Result};
use crate::load::sheet::grid::too_large;

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By [`key`].
    parts: FxHashMap<Vec<u8>, usize>,
    /// The bytes that may still be unpacked, whatever sizes the archive declares.
    left: usize,
}

/// Writers differ in the case, the slashes and the `%20` escapes of a part's name, and a link may
/// reach it through `.` and `..`.
fn key(name: &str) -> Vec<u8> {
    let mut steps = Vec::new();
    for step in name.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    let path = steps.join("/");
    let mut pieces = path.split('%');
    let mut key = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        key.push(byte.unwrap_or(b'%'));
        key.extend(&piece.as_bytes()[if byte.is_some() { 2 } else { 0 }..]);
    }
    key.to_ascii_lowercase()
}

fn failure(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => encrypted(),
        error => damaged(error),
    }
}

impl<'a> Archive<'a> {
    pub(super) fn new(bytes: Cursor<&'a [u8]>) -> Result<Self> {
        let zip = ZipArchive::new(bytes).map_err(|_| damaged("its list of parts is missing"))?;
        let mut declared = 0u64;
        let mut parts = FxHashMap::default();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(failure)?;
            declared = declared.saturating_add(entry.size());
            parts.insert(key(&String::from_utf8_lossy(entry.name_raw())), index);
        }
        if declared > MAX_INPUT as u64 {
            return Err(too_large());
        }
        Ok(Self { zip, parts, left: MAX_INPUT })
    }

    /// The text of an XML part, if there is one of this name.
    pub(super) fn part(&mut self, name: &str) -> Result<Option<String>> {
        let Some(&index) = self.parts.get(&key(name)) else { return Ok(None) };
        let part = self.zip.by_index(index).map_err(failure)?;
        let mut bytes = Vec::with_capacity(part.size() as usize);
        part.take(self.left as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        self.left = self.left.checked_sub(bytes.len()).ok_or_else(too_large)?;
        xml::decode(bytes).map(Some)
    }

    pub(super) fn required(&mut self, name: &str) -> Result<String> {
        self.part(name)?.ok_or_else(|| damaged(format_args!("its part {name} is missing")))
    }
}

//! From a file's bytes to grids of cells.

mod archive;
mod code;
mod condition;
mod delimited;
mod encoding;
mod format;
mod ods;
mod ods_styles;
mod overrides;
mod section;
mod shown;
mod workbook;
mod xlsx;
mod xlsx_styles;
mod xml;

use std::io::{Cursor, Read};

use super::finder::HeaderFinder;
use super::grid::{Grid, Quota, too_large};
use crate::budget::MAX_INPUT;
use crate::error::{Error, Result};
use crate::load::sheet_options::{COMPOUND, SheetOptions, ZIP, is_named_as_workbook};
use crate::message::{message, setting};
use archive::Archive;
pub(super) use delimited::Delimited;
use encoding::{CHUNK, read_more};
use workbook::{Selection, damaged, encrypted, unsupported};

pub(super) enum File<R> {
    Text(Box<Delimited<R>>),
    /// Every sheet, or the one that the options name.
    Workbook(Vec<Grid>),
}

/// Names the file in an error that is about no one cell.
pub(super) fn in_file(name: &str) -> impl Fn(Error) -> Error {
    move |error| {
        if error.place().is_some() { error } else { error.during(format_args!("in `{name}`")) }
    }
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// Opens a file by what it holds, whatever its name says.
pub(super) fn open<R: Read>(
    name: &str,
    mut input: R,
    options: &SheetOptions,
    finder: &HeaderFinder<'_>,
) -> Result<File<R>> {
    let mut bytes = Vec::new();
    read_more(&mut input, CHUNK, &mut bytes)?;
    let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii_start();
    let is_markup = [&b"<?xml"[..], b"<html", b"<!doctype", b"<table", b"<meta"]
        .iter()
        .any(|tag| start.get(..tag.len()).is_some_and(|head| head.eq_ignore_ascii_case(tag)));
    if start.is_empty() && bytes.len() < CHUNK {
        return Err(Error::invalid("the file is empty").cure("save or export it again"));
    }
    if start.starts_with(b"version https://git-lfs") {
        return Err(Error::invalid("the file is a Git LFS pointer, not the sheet itself")
            .cure("fetch it with `git lfs pull`"));
    }
    if is_markup || bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND) {
        read_more(&mut input, MAX_INPUT, &mut bytes)?;
        return workbook(name, &bytes, is_markup, options).map(File::Workbook);
    }
    if is_named_as_workbook(name) && (ZIP.starts_with(&bytes) || encoding::is_binary(&bytes)) {
        return Err(damaged("it does not start as a workbook does"));
    }
    if let Some(sheet) = &options.sheet {
        return Err(Error::invalid(format!("there is no sheet `{sheet}`: the file is plain text"))
            .cure(message!["leave out `", setting("sheet"), "`, which is for workbooks"]));
    }
    let text = encoding::Text::new(input, bytes, options.encoding.as_deref())?;
    Ok(File::Text(Box::new(Delimited::new(text, finder)?)))
}

fn workbook(
    name: &str,
    bytes: &[u8],
    is_markup: bool,
    options: &SheetOptions,
) -> Result<Vec<Grid>> {
    if bytes.len() > MAX_INPUT {
        return Err(too_large());
    }
    if bytes.starts_with(COMPOUND) {
        // An encrypted workbook is a compound file with a stream of this name, in UTF-16.
        let stream: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
        return Err(if contains(bytes, &stream) {
            encrypted()
        } else {
            unsupported("an old .xls workbook, or an encrypted one")
        });
    }
    let mut selection = Selection { wanted: options.sheet.as_deref(), seen: vec![] };
    let quota = &mut Quota::new();
    let grids = if is_markup {
        if !contains(bytes, b"opendocument.spreadsheet") {
            return Err(unsupported("a web page or XML"));
        }
        ods::read(name, &xml::decode(bytes.to_vec())?, "", &mut selection, quota)?
    } else {
        let mut archive = Archive::new(Cursor::new(bytes))?;
        let manifest = archive.part("META-INF/manifest.xml")?;
        if manifest.is_some_and(|manifest| manifest.contains("encryption-data")) {
            return Err(encrypted());
        }
        match archive.part("content.xml")? {
            Some(content) => {
                let styles = archive.part("styles.xml")?.unwrap_or_default();
                ods::read(name, &content, &styles, &mut selection, quota)?
            }
            None => xlsx::read(name, &mut archive, &mut selection, quota)?,
        }
    };
    match selection.wanted {
        Some(wanted) if grids.is_empty() => {
            let known = selection.seen.iter().map(String::as_str);
            Err(Error::unknown(format!("there is no sheet `{wanted}`"), wanted, known))
        }
        _ => Ok(grids),
    }
}

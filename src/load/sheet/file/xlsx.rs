//! Excel's workbooks (ECMA-376), as far as their values go.

use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::format::{Format, is_sum};
use super::workbook::{HIDDEN_ROWS, HIDDEN_SHEET, Selection, damaged, unsupported};
use super::xml::{self, Tag, Xml};
use crate::error::{Result, brief};
use crate::load::sheet::grid::{Grid, Kind, Merge, Quota, column_of};

/// What all sheets of a workbook refer to.
#[derive(Default)]
struct Shared {
    /// The shared strings end to end, and where each ends.
    strings: String,
    ends: Vec<u32>,
    /// By style.
    formats: Vec<Format>,
    /// Libraries that cannot calculate store 0 for each formula, and ask the reader to calculate.
    is_uncalculated: bool,
}

/// A link from one part of the archive to another.
struct Link {
    kind: String,
    part: String,
}

/// The links of `part`, by id.
fn links(archive: &mut Archive<'_>, part: &str) -> Result<FxHashMap<String, Link>> {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    let text = archive.part(&format!("{folder}_rels/{file}.rels"))?.unwrap_or_default();
    let mut xml = Xml::new(&text);
    let mut links = FxHashMap::default();
    while let Some(tag) = xml.next_tag()? {
        if let (Some(id), Some(kind), Some(to)) =
            (tag.get("Id")?, tag.get("Type")?, tag.get("Target")?)
        {
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            let base = if to.starts_with('/') { "" } else { folder };
            links.insert(
                id.into(),
                Link { kind, part: format!("{base}{}", to.trim_start_matches("./")) },
            );
        }
    }
    Ok(links)
}

fn linked<'a>(links: &'a FxHashMap<String, Link>, kind: &str) -> Option<&'a str> {
    links.values().find(|link| link.kind == kind).map(|link| &*link.part)
}

pub(super) fn read(
    file: &str,
    archive: &mut Archive<'_>,
    selection: &mut Selection<'_>,
    quota: &mut Quota,
) -> Result<Vec<Grid>> {
    let root = links(archive, "")?;
    let main = linked(&root, "officeDocument").unwrap_or("xl/workbook.xml");
    if main.ends_with(".bin") {
        return Err(unsupported("a binary .xlsb workbook"));
    }
    let not_a_workbook = || unsupported("an archive that holds no XLSX or ODS workbook");
    let workbook = archive.part(main)?.ok_or_else(not_a_workbook)?;
    let links = links(archive, main)?;

    let mut shared = Shared::default();
    let mut sheets = Vec::new();
    let mut xml = Xml::new(&workbook);
    xml.next_tag()?.filter(|root| root.name() == "workbook").ok_or_else(not_a_workbook)?;
    while let Some(tag) = xml.next_tag()? {
        if tag.name() == "calcPr" {
            shared.is_uncalculated = tag.is_true("fullCalcOnLoad")?;
        } else if tag.name() == "sheet" {
            let name = unescape(tag.get("name")?.unwrap_or_default().trim().to_owned());
            let link = tag.get("id")?.and_then(|id| links.get(&*id));
            let link =
                link.ok_or_else(|| damaged(format_args!("sheet {} is missing", brief(&name))))?;
            if link.kind == "worksheet" && selection.admits(&name)? {
                let mut grid = Grid::new(file, Some(name));
                grid.hidden =
                    tag.get("state")?.filter(|state| state != "visible").map(|_| HIDDEN_SHEET);
                sheets.push((grid, &link.part));
            }
        }
    }
    if let Some(text) =
        archive.part(linked(&links, "sharedStrings").unwrap_or("xl/sharedStrings.xml"))?
    {
        shared.read_strings(&text)?;
    }
    if let Some(part) = linked(&links, "styles") {
        shared.read_formats(&archive.required(part)?)?;
    }
    let read_sheet = |(mut grid, part): (Grid, &String)| {
        shared.read_cells(&archive.required(part)?, &mut grid, quota)?;
        Ok(grid)
    };
    sheets.into_iter().map(read_sheet).collect()
}

/// Undoes `_x000D_`, which stands for a character that XML cannot hold.
fn unescape(text: String) -> String {
    if !text.contains("_x") {
        return text;
    }
    let mut plain = String::new();
    let mut rest = &*text;
    while let Some((before, after)) = rest.split_once("_x") {
        plain.push_str(before);
        let code = after.get(..5).and_then(|code| code.strip_suffix('_'));
        match code.and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?)) {
            Some(character) => {
                plain.push(character);
                rest = &after[5..];
            }
            None => {
                plain.push_str("_x");
                rest = after;
            }
        }
    }
    plain + rest
}

/// The string that has just opened: its runs, without their guides to pronunciation.
fn string(xml: &mut Xml<'_>) -> Result<String> {
    let mut text = String::new();
    let depth = xml.depth();
    while let Some(tag) = xml.next_tag_within(depth)? {
        match tag.name() {
            "t" => xml.text(&mut text)?,
            "rPh" => xml.skip()?,
            _ => {}
        }
    }
    Ok(unescape(text))
}

/// The row and the column of a name such as `B3`, counted from 0.
fn position(name: &str) -> Result<(usize, usize)> {
    let (letters, digits) = name.split_at(name.bytes().take_while(u8::is_ascii_uppercase).count());
    let row = digits.parse::<u32>().ok().and_then(|row| (row as usize).checked_sub(1));
    row.zip(column_of(letters)).ok_or_else(|| damaged(format_args!("`{}` is no cell", brief(name))))
}

impl Shared {
    fn read_strings(&mut self, text: &str) -> Result<()> {
        let mut xml = Xml::new(text);
        while let Some(tag) = xml.next_tag()? {
            if tag.name() == "si" {
                self.strings += &string(&mut xml)?;
                self.ends.push(self.strings.len() as u32);
            }
        }
        Ok(())
    }

    fn string(&self, index: usize) -> Result<&str> {
        let end = *self.ends.get(index).ok_or_else(|| damaged("a cell's text is missing"))?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Ok(&self.strings[start as usize..end as usize])
    }

    fn read_formats(&mut self, text: &str) -> Result<()> {
        let mut xml = Xml::new(text);
        let mut defined = FxHashMap::default();
        while let Some(list) = xml.next_tag()? {
            if !matches!(list.name(), "numFmts" | "cellXfs") {
                continue;
            }
            let depth = xml.depth();
            while let Some(tag) = xml.next_tag_within(depth)? {
                let id = tag.number("numFmtId")?.unwrap_or(0);
                if tag.name() == "numFmt" {
                    defined
                        .insert(id, Format::of_code(&tag.get("formatCode")?.unwrap_or_default()));
                } else if tag.name() == "xf" {
                    self.formats.push(defined.get(&id).copied().unwrap_or(Format::built_in(id)));
                }
            }
        }
        Ok(())
    }

    /// The size that a sheet declares is ignored: writers get it wrong in both directions.
    fn read_cells(&self, text: &str, grid: &mut Grid, quota: &mut Quota) -> Result<()> {
        let mut xml = Xml::new(text);
        let mut merges = Vec::new();
        let (mut next_row, mut at, mut is_hidden) = (0, (0, 0), false);
        let mut value = String::new();
        while let Some(tag) = xml.next_tag()? {
            match tag.name() {
                "row" => {
                    at = (tag.number("r")?.map_or(next_row, |row| row.saturating_sub(1)), 0);
                    next_row = at.0.saturating_add(1);
                    is_hidden = tag.is_true("hidden")?;
                }
                "c" => {
                    let kind = self.read_cell(&tag, &mut xml, &mut at, &mut value)?;
                    grid.push(at, &value, kind, quota)?;
                    at.1 += 1;
                    if is_hidden && !value.is_empty() {
                        grid.hidden.get_or_insert(HIDDEN_ROWS);
                    }
                }
                "mergeCell" => {
                    if let Some((from, to)) = tag.get("ref")?.unwrap_or_default().split_once(':') {
                        let (from, to) = (position(from)?, position(to)?);
                        merges.push(Merge { rows: from.0..to.0 + 1, columns: from.1..to.1 + 1 });
                    }
                }
                "extLst" | "AlternateContent" => xml.skip()?,
                _ => {}
            }
        }
        grid.merge(&merges, quota)
    }

    /// Reads the cell that has just opened into `value`, and moves `at` to it.
    fn read_cell(
        &self,
        tag: &Tag<'_>,
        xml: &mut Xml<'_>,
        at: &mut (usize, usize),
        value: &mut String,
    ) -> Result<Kind> {
        let (mut class, mut format) = ("n".into(), Format::Plain);
        for attribute in tag.attributes() {
            match attribute? {
                ("r", name) => *at = position(&name)?,
                ("t", text) => class = text,
                ("s", style) => {
                    format = self.formats.get(xml::number(&style)?).copied().unwrap_or_default()
                }
                _ => {}
            }
        }
        value.clear();
        let (mut formula, mut is_saved) = (None, false);
        let depth = xml.depth();
        while let Some(part) = xml.next_tag_within(depth)? {
            match part.name() {
                "f" => xml.text(formula.insert(String::new()))?,
                "v" => xml.text(value)?,
                "is" => *value = string(xml)?,
                _ => xml.skip()?,
            }
            is_saved |= matches!(part.name(), "v" | "is");
        }
        if let Some(formula) = &formula {
            // Only a formula that gives text can give nothing.
            let is_blank =
                value.is_empty() && !(is_saved && matches!(&*class, "str" | "inlineStr"));
            if is_blank || self.is_uncalculated && value == "0" && class == "n" {
                *value = format!("={formula}");
                return Ok(Kind::Unsaved);
            }
        }
        Ok(match &*class {
            _ if value.is_empty() => Kind::Text,
            "s" => {
                self.string(xml::number(value)?)?.clone_into(value);
                Kind::Text
            }
            "b" => {
                (if matches!(value.trim(), "0" | "false") { "FALSE" } else { "TRUE" })
                    .clone_into(value);
                Kind::Text
            }
            "e" => Kind::Failed,
            "d" => Kind::Date,
            "n" => match format.apply(value) {
                Kind::Number if formula.is_some_and(|formula| is_sum(&formula)) => Kind::Sum,
                kind => kind,
            },
            _ => Kind::Text,
        })
    }
}

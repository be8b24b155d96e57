//! Excel's workbooks (ECMA-376), as far as their values go.

use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::condition;
use super::format::is_sum;
use super::overrides::{Effort, under};
use super::workbook::{HIDDEN_ROWS, HIDDEN_SHEET, Selection, damaged, unsupported};
use super::xlsx_styles::Styles;
use super::xml::{self, Tag, Xml, unescape};
use crate::error::{Result, brief};
use crate::load::sheet::grid::{Grid, Kind, Merge, Quota};
use crate::load::sheet::numbers::stored;

/// What all sheets of a workbook refer to.
#[derive(Default)]
struct Shared {
    /// The shared strings end to end, and where each ends.
    strings: String,
    ends: Vec<u32>,
    styles: Styles,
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
    let (folder, file) = part.split_at(part.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let text = archive.part(&format!("{folder}_rels/{file}.rels"))?.unwrap_or_default();
    let mut xml = Xml::new(&text);
    let mut links = FxHashMap::default();
    while let Some(tag) = xml.next_tag()? {
        if let (Some(id), Some(kind), Some(to)) =
            (tag.get("Id")?, tag.get("Type")?, tag.get("Target")?)
        {
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            let base = if to.starts_with(['/', '\\']) { "" } else { folder };
            links.insert(id.into(), Link { kind, part: format!("{base}{to}") });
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
    let styles = match linked(&links, "styles") {
        Some(part) => archive.required(part)?,
        None => archive.part("xl/styles.xml")?.unwrap_or_default(),
    };
    shared.styles = Styles::read(&styles)?;
    let mut effort = Effort::default();
    let read_sheet = |(mut grid, part): (Grid, &String)| {
        shared.read_cells(&archive.required(part)?, &mut grid, quota, &mut effort)?;
        Ok(grid)
    };
    sheets.into_iter().map(read_sheet).collect()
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

fn position(name: &str) -> Result<(usize, usize)> {
    condition::position(name).ok_or_else(|| damaged(format_args!("`{}` is no cell", brief(name))))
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

    /// The size that a sheet declares is ignored: writers get it wrong in both directions.
    fn read_cells(
        &self,
        text: &str,
        grid: &mut Grid,
        quota: &mut Quota,
        effort: &mut Effort,
    ) -> Result<()> {
        let rules = self.styles.rules(text)?;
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
                    let (kind, style) = self.read_cell(&tag, &mut xml, &mut at, &mut value)?;
                    if kind == Kind::Text
                        && let Some(reading) = self.styles.format(style).read_text(&value)
                    {
                        reading.put(at, false, grid, quota)?;
                    } else if !matches!(kind, Kind::Number | Kind::Sum) {
                        grid.push(at, &value, kind, quota)?;
                    } else if let Some(number) = stored(&value) {
                        let own = self.styles.format(style).read(number);
                        under(rules.at(at, effort)?, number, own, effort)?.put(
                            at,
                            kind == Kind::Sum,
                            grid,
                            quota,
                        )?;
                    } else {
                        grid.push(at, &value, Kind::Text, quota)?;
                    }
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
                // The anchor of a control has a `row` too.
                "extLst" | "anchor" => xml.skip()?,
                _ => {}
            }
        }
        grid.merge(&merges, quota)
    }

    /// Reads the cell that has just opened into `value`, and moves `at` to it. Gives its kind and
    /// its style.
    fn read_cell(
        &self,
        tag: &Tag<'_>,
        xml: &mut Xml<'_>,
        at: &mut (usize, usize),
        value: &mut String,
    ) -> Result<(Kind, usize)> {
        let (mut class, mut style) = ("n".into(), 0);
        for attribute in tag.attributes() {
            match attribute? {
                (_, text) if text.is_empty() => {}
                ("r", name) => *at = position(&name)?,
                ("t", text) => class = text,
                ("s", number) => style = xml::number(&number)?,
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
                return Ok((Kind::Unsaved, style));
            }
        }
        let kind = match &*class {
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
            "n" if formula.is_some_and(|formula| is_sum(&formula)) => Kind::Sum,
            "n" => Kind::Number,
            "str" => {
                *value = unescape(std::mem::take(value));
                Kind::Text
            }
            _ => Kind::Text,
        };
        Ok((kind, style))
    }
}

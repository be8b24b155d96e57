//! The number formats of an XLSX workbook: those of its styles, and of its conditional formats.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::condition::{Area, Condition};
use super::format::Format;
use super::overrides::{Rule, Rules};
use super::xml::{Tag, Xml, unescape};
use crate::error::Result;

#[derive(Default)]
pub(super) struct Styles {
    /// By a cell's style.
    formats: Vec<Format>,
    /// By the number of a conditional format's style.
    changes: Vec<Option<Format>>,
}

/// The format of a `numFmt`.
fn defined(tag: &Tag<'_>) -> Result<Format> {
    Ok(match tag.get("formatCode")? {
        Some(code) => Format::of_code(&unescape(code.into())),
        None => Format::built_in(tag.number("numFmtId")?.unwrap_or(0)),
    })
}

/// The number format of the `dxf` that has just opened, if it has one.
fn change(xml: &mut Xml<'_>) -> Result<Option<Format>> {
    let (depth, mut format) = (xml.depth(), None);
    while let Some(tag) = xml.next_tag_within(depth)? {
        if tag.name() == "numFmt" {
            format = Some(defined(&tag)?);
        }
    }
    Ok(format)
}

impl Styles {
    pub(super) fn read(text: &str) -> Result<Self> {
        let mut xml = Xml::new(text);
        let (mut by_id, mut ids, mut changes) = (FxHashMap::default(), Vec::new(), Vec::new());
        while let Some(list) = xml.next_tag()? {
            let depth = xml.depth();
            while list.name() != "styleSheet"
                && let Some(tag) = xml.next_tag_within(depth)?
            {
                let id = tag.number("numFmtId")?.unwrap_or(0);
                match (list.name(), tag.name()) {
                    ("numFmts", "numFmt") => drop(by_id.insert(id, defined(&tag)?)),
                    ("cellXfs", "xf") => ids.push(id),
                    ("dxfs", "dxf") => changes.push(change(&mut xml)?),
                    _ => {}
                }
            }
        }
        let format = |id| by_id.entry(id).or_insert_with(|| Format::built_in(id)).clone();
        Ok(Self { formats: ids.into_iter().map(format).collect(), changes })
    }

    pub(super) fn format(&self, style: usize) -> Format {
        let missing = || if style == 0 { Format::default() } else { Format::missing() };
        self.formats.get(style).cloned().unwrap_or_else(missing)
    }

    /// The conditional formats of a sheet, which follow its cells.
    pub(super) fn rules(&self, sheet: &str) -> Result<Rules> {
        let may_change = self.changes.iter().any(Option::is_some) || sheet.contains("numFmt ");
        if !may_change || !sheet.contains("conditionalFormatting") {
            return Ok(Rules::default());
        }
        let (mut xml, mut all) = (Xml::new(sheet), Vec::new());
        while let Some(block) = xml.next_tag()? {
            if block.name() != "conditionalFormatting" {
                continue;
            }
            let mut cells = block.get("sqref")?.unwrap_or_default().into_owned();
            let (depth, mut drafts) = (xml.depth(), Vec::new());
            while let Some(tag) = xml.next_tag_within(depth)? {
                match tag.name() {
                    "cfRule" => drafts.push(self.draft(&tag, &mut xml)?),
                    // Excel 2010's extension has it after the rules.
                    "sqref" => xml.text(&mut cells)?,
                    _ => {}
                }
            }
            let areas: Rc<[Area]> = Area::list(&cells).into();
            all.extend(drafts.into_iter().map(|it| (it.priority, areas.clone(), it.rule(&areas))));
        }
        all.sort_by_key(|&(priority, ..)| priority);
        Ok(Rules::new(all.into_iter().map(|(_, areas, rule)| (areas, rule)).collect()))
    }

    fn draft(&self, tag: &Tag<'_>, xml: &mut Xml<'_>) -> Result<DraftRule> {
        let mut format = match tag.number("dxfId")? {
            Some(style) => self.changes.get(style).cloned().flatten(),
            None => None,
        };
        let (depth, mut operands) = (xml.depth(), Vec::new());
        while let Some(part) = xml.next_tag_within(depth)? {
            match part.name() {
                "formula" | "f" => {
                    let mut operand = String::new();
                    xml.text(&mut operand)?;
                    operands.push(operand);
                }
                "dxf" => format = change(xml)?,
                _ => xml.skip()?,
            }
        }
        let class = tag.get("type")?.unwrap_or_default();
        let test = if class == "cellIs" { tag.get("operator")?.unwrap_or_default() } else { class };
        Ok(DraftRule {
            priority: tag.get("priority")?.and_then(|rank| rank.parse().ok()).unwrap_or(0),
            test: test.into_owned(),
            operands,
            format,
            stops: tag.is_true("stopIfTrue")?,
        })
    }
}

/// A `cfRule` whose cells are not yet known.
struct DraftRule {
    priority: i64,
    /// Its operator, or else its type.
    test: String,
    operands: Vec<String>,
    format: Option<Format>,
    stops: bool,
}

impl DraftRule {
    fn rule(self, areas: &[Area]) -> Rule {
        let compare = |sign: &str, to: &str| Condition::comparison(&format!("{sign}{to}"));
        let condition = match (&*self.test, &self.operands[..], areas) {
            ("lessThan", [to], _) => compare("<", to),
            ("lessThanOrEqual", [to], _) => compare("<=", to),
            ("equal", [to], _) => compare("=", to),
            ("notEqual", [to], _) => compare("<>", to),
            ("greaterThanOrEqual", [to], _) => compare(">=", to),
            ("greaterThan", [to], _) => compare(">", to),
            ("between", [one, other], _) => Condition::between(true, one, other),
            ("notBetween", [one, other], _) => Condition::between(false, one, other),
            ("expression", [formula], [first, ..]) => {
                Condition::formula(formula, (first.rows.start, first.columns.start), areas)
            }
            _ => Condition::Unknown,
        };
        Rule::new(condition, self.format, self.stops)
    }
}

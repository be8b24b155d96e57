//! OpenDocument spreadsheets, as far as their values go.

use std::rc::Rc;

use super::format::{Format, Reading, is_sum};
use super::ods_styles::{Scope, Style, Styles};
use super::overrides::{Effort, Rules, under};
use super::shown;
use super::workbook::{HIDDEN_ROWS, HIDDEN_SHEET, Selection};
use super::xml::{self, Node, Tag, Xml};
use crate::budget::MAX_ROWS;
use crate::error::Result;
use crate::load::sheet::grid::{Grid, Kind, MAX_COLUMNS, Merge, Quota, too_many_rows};
use crate::load::sheet::numbers::stored;

/// `styles` is the part `styles.xml`, which a flat file does not have.
pub(super) fn read(
    file: &str,
    content: &str,
    styles: &str,
    selection: &mut Selection<'_>,
    quota: &mut Quota,
) -> Result<Vec<Grid>> {
    let mut xml = Xml::new(content);
    let mut reader = Reader {
        styles: Styles::of_part(styles)?,
        has_rules: content.contains(":conditional-format "),
        percent: Format::of_code("0%"),
        effort: Effort::default(),
    };
    let mut grids = Vec::new();
    while let Some(tag) = xml.next_tag()? {
        let name =
            || Ok::<_, crate::error::Error>(tag.get("name")?.unwrap_or_default().trim().to_owned());
        match tag.name() {
            "table" if selection.admits(&name()?)? => {
                let mut grid = Grid::new(file, Some(name()?));
                grid.hidden = tag
                    .get("style-name")?
                    .filter(|style| reader.styles.hiding.contains(&**style))
                    .map(|_| HIDDEN_SHEET);
                reader.read_table(&mut xml, &mut grid, quota)?;
                grids.push(grid);
            }
            "table" | "dde-links" | "tracked-changes" => xml.skip()?,
            _ => reader.styles.add(&tag, &mut xml, Scope::Automatic)?,
        }
    }
    Ok(grids)
}

struct Reader {
    styles: Styles,
    /// Whether some table lists its conditional formats.
    has_rules: bool,
    percent: Format,
    effort: Effort,
}

struct Number {
    value: f64,
    is_percentage: bool,
    style: Option<Rc<Style>>,
}

/// A cell, which stands for `repeats` equal ones side by side.
struct Run {
    /// Of a number, what was shown for it.
    text: String,
    kind: Kind,
    number: Option<Number>,
    column: usize,
    repeats: usize,
    /// The rows and the columns that it is merged over.
    span: (usize, usize),
}

impl Reader {
    fn default_style(&mut self, tag: &Tag<'_>) -> Result<Option<Rc<Style>>> {
        let name = tag.get("default-cell-style-name")?.filter(|name| !name.is_empty());
        Ok(name.map(|name| self.styles.style(&name)))
    }

    /// What a number means before any conditional format, which its shown text leaves out.
    fn reading(&self, number: &Number, style: &Style, shown: &str) -> Reading {
        let is_plain = || style.format.as_ref().is_none_or(Format::is_plain);
        let format = if number.is_percentage && is_plain() {
            Some(&self.percent)
        } else {
            style.format.as_ref()
        };
        shown::reading(format, number.value, shown)
    }

    fn read_table(&mut self, xml: &mut Xml<'_>, grid: &mut Grid, quota: &mut Quota) -> Result<()> {
        let rules = if self.has_rules { self.styles.rules(xml.clone())? } else { Rules::default() };
        let default = self.styles.style("Default");
        let mut by_column = Vec::new();
        let mut merges = Vec::new();
        let mut row = 0usize;
        let depth = xml.depth();
        while let Some(tag) = xml.next_tag_within(depth)? {
            match tag.name() {
                "table-column" => {
                    let repeats = tag.number("number-columns-repeated")?.unwrap_or(1);
                    let width = by_column.len().saturating_add(repeats).min(MAX_COLUMNS);
                    by_column.resize(width, self.default_style(&tag)?.unwrap_or(default.clone()));
                }
                "table-row" => {
                    let end = row.saturating_add(tag.number("number-rows-repeated")?.unwrap_or(1));
                    let of_row = self.default_style(&tag)?;
                    let runs = read_row(xml, &mut self.styles)?;
                    // Sheets end in a million empty rows, which cost nothing.
                    if !runs.is_empty() {
                        if tag.get("visibility")?.is_some_and(|state| state != "visible") {
                            grid.hidden.get_or_insert(HIDDEN_ROWS);
                        }
                        if end - row > MAX_ROWS {
                            return Err(too_many_rows().at(&grid.place(row, 0)));
                        }
                        for Run { column, span, .. } in runs.iter().filter(|run| run.span != (1, 1))
                        {
                            let rows = row..row.saturating_add(span.0);
                            merges.push(Merge {
                                rows,
                                columns: *column..column.saturating_add(span.1),
                            });
                        }
                        for (row, run) in
                            (row..end).flat_map(|row| runs.iter().map(move |run| (row, run)))
                        {
                            let mut last: Option<(&Rc<Style>, Reading)> = None;
                            for column in (run.column..usize::MAX).take(run.repeats) {
                                let at = (row, column);
                                let Some(number) = &run.number else {
                                    grid.push(at, &run.text, run.kind, quota)?;
                                    continue;
                                };
                                // A row's default goes before a column's (OpenDocument 1.2, 19.615).
                                let style = number.style.as_ref().or(of_row.as_ref());
                                let style = style.or(by_column.get(column)).unwrap_or(&default);
                                last.take_if(|(known, _)| !Rc::ptr_eq(known, style));
                                let (_, own) = last.get_or_insert_with(|| {
                                    (style, self.reading(number, style, &run.text))
                                });
                                let applying = match rules.is_empty() {
                                    true => style.rules.iter().collect(),
                                    false => rules.at(at, &mut self.effort)?,
                                };
                                under(applying, number.value, own.clone(), &mut self.effort)?.put(
                                    at,
                                    run.kind == Kind::Sum,
                                    grid,
                                    quota,
                                )?;
                            }
                        }
                    }
                    row = end;
                }
                "shapes" => xml.skip()?,
                _ => {}
            }
        }
        grid.merge(&merges, quota)
    }
}

/// The cells of the row that has just opened, without the empty ones.
fn read_row(xml: &mut Xml<'_>, styles: &mut Styles) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    let mut column = 0usize;
    let depth = xml.depth();
    while let Some(tag) = xml.next_tag_within(depth)? {
        let run = read_cell(&tag, xml, column, styles)?;
        column = column.saturating_add(run.repeats);
        if tag.name() == "table-cell" && (run.number.is_some() || !run.text.trim().is_empty()) {
            runs.push(run);
        }
    }
    Ok(runs)
}

fn read_cell(tag: &Tag<'_>, xml: &mut Xml<'_>, column: usize, styles: &mut Styles) -> Result<Run> {
    let mut run = Run {
        text: String::new(),
        kind: Kind::Text,
        number: None,
        column,
        repeats: 1,
        span: (1, 1),
    };
    let (mut class, mut value, mut formula, mut style) = (None, None, None, None);
    for attribute in tag.attributes() {
        match attribute? {
            (name, text) if text.is_empty() && name != "string-value" => {}
            ("number-columns-repeated", count) => run.repeats = xml::number(&count)?.max(1),
            ("number-rows-spanned", count) => run.span.0 = xml::number(&count)?,
            ("number-columns-spanned", count) => run.span.1 = xml::number(&count)?,
            // LibreOffice gives a second type, which alone tells of an error.
            ("value-type", name) if class.is_none() || name == "error" => class = Some(name),
            ("value" | "boolean-value" | "date-value" | "time-value" | "string-value", text) => {
                value = Some(text)
            }
            ("formula", text) => formula = Some(text),
            ("style-name", name) => style = Some(name),
            _ => {}
        }
    }
    let is_shown = shown_text(xml, &mut run.text)?;
    match (class.as_deref(), value, &formula) {
        (Some("error"), ..) => run.kind = Kind::Failed,
        (Some(class @ ("float" | "currency" | "percentage")), Some(value), _) => {
            let Some(value) = stored(&value) else { return Ok(Run { text: value.into(), ..run }) };
            let style = style.map(|name| styles.style(&name));
            run.number = Some(Number { value, is_percentage: class == "percentage", style });
            let is_sum = formula.is_some_and(|formula| is_sum(&formula));
            run.kind = if is_sum { Kind::Sum } else { Kind::Number };
            // No number is shown at such length, and each repeat would read it again.
            if run.text.len() > 400 {
                run.text.clear();
            }
        }
        (Some("date" | "time"), Some(value), _) => {
            (run.text, run.kind) = (value.into(), Kind::Date)
        }
        (Some("boolean"), Some(value), _) => run.text = value.to_uppercase(),
        (_, Some(value), _) if !is_shown => run.text = value.into(),
        (_, None, Some(formula)) if !is_shown => {
            (run.text, run.kind) = (formula.trim_start_matches("of:").to_owned(), Kind::Unsaved);
        }
        _ => {}
    }
    Ok(run)
}

/// Appends the paragraphs of the cell that has just opened, and says whether it has any.
fn shown_text(xml: &mut Xml<'_>, text: &mut String) -> Result<bool> {
    /// A longer run of spaces is shortened, so that a short tag cannot stand for a huge text.
    const SPACES: usize = 16;
    let mut is_shown = false;
    let cell = xml.depth();
    while let Some(tag) = xml.next_tag_within(cell)? {
        if tag.name() != "p" {
            // A comment or a drawing.
            xml.skip()?;
            continue;
        }
        if std::mem::replace(&mut is_shown, true) {
            text.push('\n');
        }
        while let Some(node) = xml.next_within(cell + 1)? {
            match node {
                Node::Text(part) => text.push_str(&part),
                Node::Open(tag) => match tag.name() {
                    "s" => text.push_str(&" ".repeat(tag.number("c")?.unwrap_or(1).min(SPACES))),
                    "tab" => text.push('\t'),
                    "line-break" => text.push('\n'),
                    "annotation" | "ruby-text" => xml.skip()?,
                    _ => {}
                },
                Node::Close => {}
            }
        }
    }
    Ok(is_shown)
}

//! OpenDocument spreadsheets, as far as their values go.

use rustc_hash::{FxHashMap, FxHashSet};

use super::format::{Format, is_sum};
use super::workbook::{HIDDEN_ROWS, HIDDEN_SHEET, Selection};
use super::xml::{self, Node, Tag, Xml};
use crate::budget::MAX_ROWS;
use crate::error::Result;
use crate::load::sheet::grid::{Grid, Kind, MAX_COLUMNS, Merge, Quota, too_many_rows};

/// The formats that a cell's type does not tell, by the name of a number style or a cell style.
type Formats = FxHashMap<String, Format>;

pub(super) fn read(
    file: &str,
    content: &str,
    selection: &mut Selection<'_>,
    quota: &mut Quota,
) -> Result<Vec<Grid>> {
    let mut xml = Xml::new(content);
    let mut formats = Formats::default();
    let mut grids = Vec::new();
    let (mut style, mut hiding_styles) = (String::new(), FxHashSet::default());
    while let Some(tag) = xml.next_tag()? {
        let name =
            || Ok::<_, crate::error::Error>(tag.get("name")?.unwrap_or_default().trim().to_owned());
        match tag.name() {
            "number-style" => drop(formats.insert(name()?, number_style(&mut xml)?)),
            "table-properties" if tag.get("display")?.is_some_and(|shown| shown == "false") => {
                hiding_styles.insert(std::mem::take(&mut style));
            }
            "style" => {
                style = name()?;
                if let Some(&format) =
                    tag.get("data-style-name")?.and_then(|data| formats.get(&*data))
                {
                    formats.insert(name()?, format);
                }
            }
            "table" if selection.admits(&name()?)? => {
                let mut grid = Grid::new(file, Some(name()?));
                grid.hidden = tag
                    .get("style-name")?
                    .filter(|style| hiding_styles.contains(&**style))
                    .map(|_| HIDDEN_SHEET);
                read_table(&mut xml, &formats, &mut grid, quota)?;
                grids.push(grid);
            }
            "table" | "dde-links" | "tracked-changes" => xml.skip()?,
            _ => {}
        }
    }
    Ok(grids)
}

fn number_style(xml: &mut Xml<'_>) -> Result<Format> {
    let (mut literal, mut is_fraction) = (String::new(), false);
    let depth = xml.depth();
    while let Some(tag) = xml.next_tag_within(depth)? {
        is_fraction |= tag.name() == "fraction";
        xml.text(&mut literal)?;
    }
    Ok(if is_fraction { Format::Fraction } else { Format::of_literal(&literal) })
}

/// A cell, which stands for `repeats` equal ones side by side.
struct Run {
    text: String,
    kind: Kind,
    column: usize,
    repeats: usize,
    /// The rows and the columns that it is merged over.
    span: (usize, usize),
}

fn read_table(
    xml: &mut Xml<'_>,
    formats: &Formats,
    grid: &mut Grid,
    quota: &mut Quota,
) -> Result<()> {
    let format_of =
        |style: Option<&str>| style.map(|name| formats.get(name).copied().unwrap_or_default());
    let mut by_column = Vec::new();
    let mut merges = Vec::new();
    let mut row = 0usize;
    let depth = xml.depth();
    while let Some(tag) = xml.next_tag_within(depth)? {
        match tag.name() {
            "table-column" => {
                let repeats = tag.number("number-columns-repeated")?.unwrap_or(1);
                let format = format_of(tag.get("default-cell-style-name")?.as_deref());
                let width = by_column.len().saturating_add(repeats).min(MAX_COLUMNS);
                by_column.resize(width, format.unwrap_or_default());
            }
            "table-row" => {
                let end = row.saturating_add(tag.number("number-rows-repeated")?.unwrap_or(1));
                let runs = read_row(xml, |style, column| {
                    format_of(style).or(by_column.get(column).copied()).unwrap_or_default()
                })?;
                // Sheets end in a million empty rows, which cost nothing.
                if !runs.is_empty() {
                    if tag.get("visibility")?.is_some_and(|state| state != "visible") {
                        grid.hidden.get_or_insert(HIDDEN_ROWS);
                    }
                    if end - row > MAX_ROWS {
                        return Err(too_many_rows().at(&grid.place(row, 0)));
                    }
                    for Run { column, span, .. } in runs.iter().filter(|run| run.span != (1, 1)) {
                        let rows = row..row.saturating_add(span.0);
                        merges
                            .push(Merge { rows, columns: *column..column.saturating_add(span.1) });
                    }
                    for (row, run) in
                        (row..end).flat_map(|row| runs.iter().map(move |run| (row, run)))
                    {
                        for column in (run.column..usize::MAX).take(run.repeats) {
                            grid.push((row, column), &run.text, run.kind, quota)?;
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

/// The cells of the row that has just opened, without the empty ones.
fn read_row(xml: &mut Xml<'_>, format: impl Fn(Option<&str>, usize) -> Format) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    let mut column = 0usize;
    let depth = xml.depth();
    while let Some(tag) = xml.next_tag_within(depth)? {
        let run = read_cell(&tag, xml, column, &format)?;
        column = column.saturating_add(run.repeats);
        if tag.name() == "table-cell" && !run.text.trim().is_empty() {
            runs.push(run);
        }
    }
    Ok(runs)
}

fn read_cell(
    tag: &Tag<'_>,
    xml: &mut Xml<'_>,
    column: usize,
    format: impl Fn(Option<&str>, usize) -> Format,
) -> Result<Run> {
    let mut run = Run { text: String::new(), kind: Kind::Text, column, repeats: 1, span: (1, 1) };
    let (mut class, mut value, mut formula, mut style) = (None, None, None, None);
    for attribute in tag.attributes() {
        match attribute? {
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
            run.text = value.into();
            let format = if class == "percentage" {
                Format::Percent
            } else {
                format(style.as_deref(), column)
            };
            run.kind = format.apply(&mut run.text);
            if run.kind == Kind::Number && formula.is_some_and(|formula| is_sum(&formula)) {
                run.kind = Kind::Sum;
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

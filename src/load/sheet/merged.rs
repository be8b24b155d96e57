//! Tables that are likely several, since a column that would tell them apart is ignored.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{Grid, Row, letters};
use super::header::Header;
use super::numbers::{is_number, rough};
use super::values::Key;
use crate::error::{Error, brief};
use crate::message::{message, setting};
use crate::table::{Mode, TableDraft};

/// The search looks at so many rows and ignored columns, and joins so many of those.
const ROWS: usize = 20_000;
const COLUMNS: usize = 24;
const JOINED: usize = 4;

/// A row, as far as it shows whether its table makes sense.
struct Entry<'a> {
    row: Row<'a>,
    /// Rows that give the same have the same number.
    gives: usize,
    /// Its chance, or its weight, or 0 for a formula.
    share: f64,
    is_pushing: bool,
}

/// The tables' entries, each with the number of the part that it would be in.
struct Split<'a, 'b> {
    entries: &'b [Entry<'a>],
    parts: Vec<usize>,
    count: usize,
}

impl<'a, 'b> Split<'a, 'b> {
    /// The parts, divided further by a column whose empty cells repeat the one above.
    fn by(&self, column: usize) -> Self {
        let (mut numbers, mut above) = (FxHashMap::default(), (usize::MAX, ""));
        let parts = self.entries.iter().zip(&self.parts).map(|(entry, &part)| {
            let text = entry.row.cell(column).text;
            above = if text.is_empty() && above.0 == part { above } else { (part, text) };
            let next = numbers.len();
            *numbers.entry(above).or_insert(next)
        });
        Self { entries: self.entries, parts: parts.collect(), count: numbers.len() }
    }

    /// The rows that repeat another of their part, and those that are pushed off it.
    fn faults(&self) -> (usize, usize) {
        let (mut seen, mut totals) = (FxHashSet::default(), vec![0.0; self.count]);
        let (mut repeated, mut pushed) = (0, 0);
        for (entry, &part) in self.entries.iter().zip(&self.parts) {
            repeated += usize::from(!seen.insert((part, entry.gives)));
            totals[part] += entry.share;
            pushed += usize::from(entry.is_pushing && totals[part] > 1.02);
        }
        (repeated, pushed)
    }

    fn flaws(&self) -> usize {
        let (repeated, pushed) = self.faults();
        repeated + pushed
    }

    /// Whether nearly every part has the same round total.
    fn is_round(&self) -> bool {
        let mut totals = vec![0.0; self.count];
        self.entries.iter().zip(&self.parts).for_each(|(entry, &part)| totals[part] += entry.share);
        [1.0, 100.0, 1000.0, 10_000.0].into_iter().any(|whole: f64| {
            let round = totals.iter().filter(|&total| (total / whole - 1.0).abs() < 0.011);
            5 * round.count() >= 4 * self.count
        })
    }
}

fn entries<'a>(table: &TableDraft, rows: &[Row<'a>]) -> Vec<Entry<'a>> {
    let mode = table.mode.as_ref().and_then(|mode| Mode::named(&mode.text).ok());
    let whole = table.out_of.as_ref().and_then(|whole| rough(&whole.text)).unwrap_or(1.0);
    let mut numbers = FxHashMap::default();
    let entries = table.rows.iter().zip(rows).map(|(draft, &row)| {
        let [count, when, damage, value] =
            [&draft.count, &draft.when, &draft.damage, &draft.value].map(Option::as_deref);
        let texts = [draft.outcome.as_ref(), draft.then.as_ref(), count, when, damage, value];
        let next = numbers.len();
        let gives = *numbers.entry(texts.map(|it| it.map(|it| &*it.text))).or_insert(next);
        let share = draft.chance.as_ref().or(draft.weight.as_ref()).map_or("", |share| &share.text);
        let unit = if share.contains(['%', '‰', '‱', '/']) { 1.0 } else { whole };
        let is_pushing =
            draft.chance.is_some() && draft.when.is_none() && mode.is_none_or(Mode::pushes_off);
        Entry { row, gives, share: rough(share).unwrap_or(0.0) / unit, is_pushing }
    });
    entries.collect()
}

/// The ignored columns that would split these entries into tables that each make sense.
fn splitting(whole: Split<'_, '_>, mut columns: Vec<usize>) -> Option<Vec<usize>> {
    let (size, tables, (repeated, pushed)) = (whole.entries.len(), whole.count, whole.faults());
    // A column of ids or of remarks would make a table of nearly every row.
    let is_coarse = |split: &Split<'_, '_>| split.count > tables && 4 * split.count <= 3 * size;
    if repeated + pushed == 0 {
        let splits = columns.iter().map(|&column| (column, whole.by(column)));
        let (column, _) = splits
            .filter(|(_, it)| is_coarse(it) && 2 * it.count <= size)
            .find(|(_, it)| it.is_round())?;
        return (!whole.is_round()).then_some(vec![column]);
    }
    let (mut chosen, mut split) = (Vec::new(), whole);
    while chosen.len() < JOINED && split.flaws() > 0 {
        let splits = columns.iter().map(|&column| (column, split.by(column)));
        let splits = splits.filter(|(_, it)| is_coarse(it) || 2 * repeated >= size);
        let flaws = split.flaws();
        let better = splits.map(|(column, it)| (it.flaws(), column, it)).filter(|it| it.0 < flaws);
        let best = better.min_by_key(|(flaws, _, it)| (!is_coarse(it), *flaws, it.count));
        let Some((_, column, best)) = best else { break };
        columns.retain(|&other| other != column);
        chosen.push(column);
        split = best;
    }
    let is_mended = 10 * split.flaws() <= repeated + pushed;
    // An amount tells a few tiers of one item apart, and so leaves most parts a single row.
    let is_amount =
        |&column: &usize| split.entries.iter().all(|it| is_number(it.row.cell(column).text));
    let is_tiered = chosen.iter().all(is_amount) && 2 * split.count > size;
    chosen.sort_unstable();
    (is_mended && (is_coarse(&split) && split.is_round() || repeated > 0 && !is_tiered))
        .then_some(chosen)
}

/// The remark on those of `tables` that ignored columns would split, and their names. `rows` has
/// each table's rows of the sheet.
pub(super) fn find(
    grid: &Grid,
    header: &Header,
    tables: &[TableDraft],
    rows: &[Vec<Row<'_>>],
) -> Option<(Error, Vec<String>)> {
    let cells = rows.iter().take(ROWS).filter_map(|rows| rows.first()).flat_map(|row| row.cells());
    let ignored: BTreeSet<_> =
        cells.map(|cell| cell.column).filter(|&index| !header.is_read(index)).collect();
    let ignored: Vec<_> = ignored.into_iter().take(COLUMNS).collect();
    let varies = |rows: &[Row<'_>], columns: &[usize]| {
        columns.iter().any(|&column| {
            rows.iter().any(|row| !["", rows[0].cell(column).text].contains(&row.cell(column).text))
        })
    };
    let suspects = || {
        tables
            .iter()
            .zip(rows)
            .filter(|(table, rows)| table.rows.len() == rows.len() && varies(rows, &ignored))
    };
    let (mut all, mut spans) = (Vec::new(), Vec::<Range<usize>>::new());
    for (table, rows) in suspects() {
        let start = all.len();
        if start >= ROWS {
            break;
        }
        all.extend(entries(table, &rows[..rows.len().min(ROWS)]));
        spans.push(start..all.len());
    }
    let alone = |span: &Range<usize>| Split {
        entries: &all[span.clone()],
        parts: vec![0; span.len()],
        count: 1,
    };
    let flawed: Vec<_> = spans.iter().filter(|span| alone(span).flaws() > 0).cloned().collect();
    let spans = if flawed.is_empty() { spans } else { flawed };
    let parts = spans
        .iter()
        .enumerate()
        .flat_map(|(table, span)| span.clone().map(move |_| table))
        .collect();
    let entries: Vec<_> = spans
        .iter()
        .flat_map(|span| all[span.clone()].iter().map(|entry| Entry { ..*entry }))
        .collect();
    let columns =
        splitting(Split { entries: &entries, parts, count: spans.len() }, ignored.clone())?;
    let names: Vec<_> = suspects()
        .filter(|(_, rows)| varies(rows, &columns))
        .map(|(table, _)| table.name.text.clone())
        .collect();
    let own = header.columns[Key::Table as usize].iter().flat_map(|column| column.indices());
    let key: Vec<_> = own
        .chain(columns.iter().copied())
        .map(|index| {
            let caption =
                header.captions.iter().find(|(column, _)| *column == index).map(|(_, text)| text);
            let is_plain = |text: &&String| {
                text.len() < 40 && text.chars().all(|c| c.is_alphanumeric() || c == '_')
            };
            caption.filter(is_plain).cloned().unwrap_or_else(|| letters(&grid.place(0, index)))
        })
        .collect();
    let labels: Vec<_> = columns.iter().map(|&index| header.label(grid, index)).collect();
    let first = brief(names.first()?);
    let tables = match names.len() {
        1 => format!("table `{first}` looks like several tables"),
        count => format!("table `{first}` and {} more each look like several tables", count - 1),
    };
    let (noun, verb) = if labels.len() == 1 { ("column", "is") } else { ("columns", "are") };
    let remark = Error::invalid(message![
        format!("{tables}, merged because {noun} {} {verb} ignored; `", labels.join(", ")),
        setting("column").to(format!("table={}", key.join("+"))),
        "` keeps them apart"
    ]);
    let remark = remark.cure(
        "name the tables by those columns, or else the odds are those of all their rows together",
    );
    Some((remark.at(&header.place(grid, columns[0])), names))
}

//! What an editor shows beside a file. These answers are data, so their text is their JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::answer::{Answer, Report};
use super::choices::Choices;
use super::context::Context;
use super::json::{self, list, object, ratio};
use super::source::Source;
use crate::error::{Error, Result};
use crate::load::{SheetOptions, preview};
use crate::number::Ratio;
use crate::place::Place;
use crate::table::{Pick, RowDraft, Written};

/// A file's stats, buffs, variables and tables as they are written, with their places.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OutlineQuestion {}

/// How the next roll of a table is shared out among its own rows, before and after adjusting.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WheelQuestion {}

/// The first cells of each sheet of a file, which need not hold any table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CellsQuestion {
    /// Its sheet and its encoding count.
    pub sheet: SheetOptions,
}

fn place(place: &Place) -> impl Serialize {
    let (end_line, end_column) = place.end().unzip();
    let (file, sheet, cell) = (place.file(), place.sheet(), place.cell());
    object! { file, line: place.line(), column: place.column(), sheet, cell, end_line, end_column }
}

fn cell(written: &Written) -> impl Serialize {
    object! { text: &written.text, place: written.place.as_ref().map(place) }
}

fn text(written: &Option<Written>) -> Option<&str> {
    written.as_ref().map(|written| &*written.text)
}

fn row(row: &RowDraft) -> impl Serialize {
    let RowDraft { chance, weight, when, count, damage, value, .. } = row;
    let keys = ["chance", "weight", "when", "count", "damage", "value"];
    let rare = [when, count, damage, value].map(Option::as_deref);
    let cells = keys.into_iter().zip([chance.as_ref(), weight.as_ref()].into_iter().chain(rare));
    let cells = cells.filter_map(|(key, written)| Some((key, cell(written?))));
    object! {
        outcome: text(&row.outcome),
        label: row.label.as_ref().map(|label| &*label.text),
        rolls: text(&row.then),
        place: row.place.as_ref().map(place),
        cells: cells.collect::<BTreeMap<_, _>>(),
    }
}

impl OutlineQuestion {
    /// Lists them, with the stats' values in the chosen scenario.
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let (scenario, document) = (choices.scenario(source, context)?, &source.document);
        let (rules, draft) = (scenario.checked(), &document.draft);
        let items = draft.lists.iter().flat_map(|list| {
            list.items.iter().map(|(key, item)| (format!("{}[{key}]", list.name.text), item))
        });
        let stats = draft.stats.iter().map(|(name, base)| (name.text.clone(), base)).chain(items);
        let stats = stats.filter_map(|(name, base)| Some((rules.stat_names.get(&name)?, base)));
        let tables = draft.tables.iter().filter_map(|written| {
            Some((written, &rules.tables[rules.table_names.get(&written.name.text)?]))
        });
        Data::of(object! {
            stats: list(stats, |(stat, written)| object! {
                name: &*rules.stat_names[stat],
                written: cell(written),
                value: ratio(&scenario.0.values.stats[stat]),
                percent: rules.stats[stat].base.percent,
            }),
            buffs: list(rules.buff_names.iter().zip(&rules.buffs), |(name, buff)| object! {
                name,
                group: &buff.group,
            }),
            variables: list(draft.state.iter().zip(&scenario.0.starts), |(variable, start)| object! {
                name: &variable.name.text,
                written: cell(&variable.start),
                start,
            }),
            tables: list(tables, |(written, table)| object! {
                name: &written.name.text,
                label: &table.label,
                mode: table.mode.name(),
                out_of: table.out_of.as_ref().map(ratio),
                counters: list(rules.counters(table), |(_, outcome)| &*rules.outcome_names[outcome]),
                rows: list(&written.rows, row),
            }),
            has_duel: document.duel().is_ok(),
            has_plan: document.plan().is_ok(),
            has_game: document.game().is_ok(),
        })
    }
}

impl WheelQuestion {
    /// Makes the chosen table's pick, from the chosen memory.
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let (table, _) = choices.table(source, context)?;
        let (rules, values, start) = (table.checked(), &table.scenario.0.values, table.start());
        let own = &rules.tables[table.number];
        let mut entry = start[own.frame.slots()].to_vec();
        values.open(rules, table.number, &start, &mut entry)?;
        let asks = values.asks(rules, table.number, &entry)?;
        let before: Pick<Ratio> = own.share_out(asks.clone());
        let after: Pick<Ratio> = values.pick_from(rules, table.number, asks.clone());
        let nothing = before.parts().zip(after.parts()).next().filter(|_| own.is_exclusive());

        let reached = rules.reached(table.number);
        let counters = reached.iter().rev().flat_map(|&it| rules.counters(&rules.tables[it]));
        let variables = table.variables().into_iter().filter_map(|it| rules.variable_names.get(it));
        Data::of(object! {
            table: table.name(),
            mode: own.mode.name(),
            rows: list(own.rows.iter().enumerate(), |(number, row)| object! {
                outcome: row.outcome.map(|outcome| &*rules.outcome_names[outcome]),
                label: &row.label,
                rolls: row.then.map(|then| &*rules.table_names[then]),
                asked: asks[number].as_ref().map(ratio),
                unadjusted: ratio(&before.widths[number]),
                chance: ratio(&after.widths[number]),
            }),
            nothing: nothing.map(|(before, after)| object! {
                unadjusted: ratio(before.nothing),
                chance: ratio(after.nothing),
            }),
            memory: list(counters.map(|(slot, _)| slot).chain(variables), |slot| object! {
                name: rules.slot_name(slot),
                value: start[slot].cast_signed(),
            }),
            has_memory: table.has_memory(),
        })
    }
}

impl CellsQuestion {
    /// Reads a CSV, TSV, XLSX or ODS file, and gives 30 rows and 40 columns at the most.
    pub fn ask(&self, name: &str, bytes: &[u8]) -> Result<Report> {
        let sheets = preview(name, bytes, &self.sheet)?;
        Data::of(object! {
            sheets: list(&sheets, |sheet| object! {
                name: &sheet.name,
                rows: list(&sheet.rows, |(row, texts)| object! { row, texts }),
            }),
        })
    }
}

struct Data(Vec<u8>);

impl Data {
    fn of(data: impl Serialize) -> Result<Report> {
        let mut line = Vec::new();
        json::line(&mut line, data).map_err(|error| Error::invalid(error.to_string()))?;
        Ok(Report::of(Self(line)))
    }
}

impl Answer for Data {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.json(out)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.0)
    }
}

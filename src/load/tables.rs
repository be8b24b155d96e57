//! Reads the stats, buffs and tables of a TOML file into drafts.

use super::node::{Entry, Node, match_keys};
use crate::error::Result;
use crate::table::{BuffDraft, RowDraft, TableDraft, Written};

pub(super) fn table(table: &Entry<'_>) -> Result<TableDraft> {
    let mut draft = TableDraft { name: table.name(), ..TableDraft::default() };
    match_keys!(table.node, "a table", |entry| {
        "mode" => draft.mode = Some(entry.node.name()?),
        "rows" => draft.rows = entry.node.items()?.map(row).collect::<Result<_>>()?,
        "out_of" => draft.out_of = Some(entry.node.value()?),
        "was" => draft.was = entry.node.names()?,
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(draft)
}

fn row(row: Node<'_>) -> Result<RowDraft> {
    let mut draft = RowDraft { place: Some(row.place()), ..RowDraft::default() };
    match_keys!(row, "a row", |entry| {
        "outcome" => draft.outcome = Some(entry.node.name()?),
        "then" => draft.then = Some(entry.node.name()?),
        "chance" => draft.chance = Some(entry.node.value()?),
        "weight" => draft.weight = Some(entry.node.value()?),
        "when" => draft.when = Some(entry.node.value()?),
        "count" => draft.count = Some(entry.node.value()?),
        "damage" => draft.damage = Some(entry.node.value()?),
        "value" => draft.value = Some(entry.node.value()?),
        "was" => draft.was = entry.node.names()?,
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(draft)
}

pub(super) fn buff(buff: &Entry<'_>) -> Result<BuffDraft> {
    let mut draft = BuffDraft { name: buff.name(), ..BuffDraft::default() };
    match_keys!(buff.node, "a buff", |entry| {
        "add" => draft.add = entry.node.values()?,
        "multiply" => draft.multiply = entry.node.values()?,
        "set" => draft.set = entry.node.values()?,
        "pin" => draft.pin = pins(entry.node)?,
        "group" => draft.group = Some(entry.node.name()?),
        "rank" => draft.rank = Some(entry.node.value()?),
    });
    Ok(draft)
}

/// `"attack.dodge" = ...` is one key, and without the quotes it is a table. Both mean the same.
fn pins(node: Node<'_>) -> Result<Vec<(Written, Written)>> {
    let mut pins = Vec::new();
    for entry in node.entries()? {
        if entry.node.is_table() {
            let dotted = |(name, chance): (Written, _)| {
                (Written { text: format!("{}.{}", entry.key, name.text), ..name }, chance)
            };
            pins.extend(entry.node.values()?.into_iter().map(dotted));
        } else {
            pins.push((entry.name(), entry.node.value()?));
        }
    }
    Ok(pins)
}

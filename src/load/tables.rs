//! Reads the stats, state, buffs and tables of a TOML file into drafts.

use super::node::{Entry, Node, match_keys};
use super::plain_rows::PlainRows;
use crate::error::{Error, Result, brief};
use crate::formula::MAX_WHOLE;
use crate::table::{BuffDraft, Draft, ListDraft, RowDraft, TableDraft, VariableDraft, Written};

pub(super) fn stats(stats: Node<'_>, draft: &mut Draft) -> Result<()> {
    for entry in stats.entries()? {
        let (name, node) = (entry.name(), entry.node);
        let items = match node.items() {
            Ok(items) => (0..).zip(items).map(|(key, item)| Ok((key, item.value()?))).collect(),
            Err(_) if node.is_table() => node.each(keyed),
            Err(_) => {
                draft.stats.push((name, node.value()?));
                continue;
            }
        };
        draft.lists.push(ListDraft { name, is_lookup: node.is_table(), items: items? });
    }
    Ok(())
}

fn keyed(item: &Entry<'_>) -> Result<(i64, Written)> {
    let key = item.key.parse().ok().filter(|key| (-MAX_WHOLE..=MAX_WHOLE).contains(key));
    let key = key.ok_or_else(|| {
        Error::invalid(format!(
            "a lookup's keys are whole numbers, and `{}` is none",
            brief(item.key)
        ))
        .cure("write it like up = { 12 = \"40%\" }; put a stat's name in quotes if it has a dot")
        .at(&item.name().place)
    })?;
    Ok((key, item.node.value()?))
}

pub(super) fn variable(variable: &Entry<'_>) -> Result<VariableDraft> {
    let (name, node, mut start, mut was) = (variable.name(), variable.node, None, Vec::new());
    if !node.is_table() {
        return Ok(VariableDraft { name, start: node.value()?, was });
    }
    match_keys!(node, "a variable", |entry| {
        "start" => start = Some(entry.node.value()?),
        "was" => was = entry.node.names()?,
    });
    let missing = || Error::invalid("a variable has no `start`").cure("add one").at(&node.place());
    Ok(VariableDraft { name, start: start.ok_or_else(missing)?, was })
}

pub(super) fn table(table: &Entry<'_>, plain: &PlainRows) -> Result<TableDraft> {
    let mut draft = TableDraft { name: table.name(), ..TableDraft::default() };
    match_keys!(table.node, "a table", |entry| {
        "mode" => draft.mode = Some(entry.node.name()?),
        "rows" => draft.rows = rows(entry.node, plain)?,
        "out_of" => draft.out_of = Some(entry.node.value()?),
        "no_repeats" => draft.no_repeats = Some(entry.node.value()?),
        "label" => draft.label = Some(entry.node.name()?),
        "was" => draft.was = entry.node.names()?,
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(draft)
}

fn rows(list: Node<'_>, plain: &PlainRows) -> Result<Vec<RowDraft>> {
    let mut rows = Vec::new();
    for item in list.items()? {
        match plain.take(item.start()) {
            Some(run) if rows.is_empty() => rows = run,
            Some(run) => rows.extend(run),
            None => rows.push(row(item)?),
        }
    }
    rows.shrink_to_fit();
    Ok(rows)
}

fn row(row: Node<'_>) -> Result<RowDraft> {
    let mut draft = RowDraft { place: Some(row.place()), ..RowDraft::default() };
    match_keys!(row, "a row", |entry| {
        "outcome" => draft.outcome = Some(entry.node.name()?),
        "then" => draft.then = Some(entry.node.name()?),
        "chance" => draft.chance = Some(entry.node.value()?),
        "weight" => draft.weight = Some(entry.node.value()?),
        "when" => draft.when = Some(entry.node.value()?.into()),
        "count" => draft.count = Some(entry.node.value()?.into()),
        "damage" => draft.damage = Some(entry.node.value()?.into()),
        "value" => draft.value = Some(entry.node.value()?.into()),
        "do" => draft.steps = entry.node.names()?,
        "family" => draft.family = Some(entry.node.name()?.into()),
        "label" => draft.label = Some(entry.node.name()?.into()),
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

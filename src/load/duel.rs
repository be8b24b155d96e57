//! Reads the `[duel]` of a TOML file into a draft.

use super::node::{Entry, Node};
use crate::duel::{ActionDraft, DuelDraft, SideDraft};
use crate::error::{Error, Result};

/// Puts a file's duel into `slot`, which must be empty.
pub(super) fn add(duel: &Entry<'_>, slot: &mut Option<DuelDraft>) -> Result<()> {
    const KEYS: [&str; 7] = ["state", "shared", "win", "each_turn", "actions", "sides", "allow"];
    let place = duel.name().place;
    if let Some(first) = slot.as_ref().and_then(|first| first.place.as_ref()) {
        return Err(Error::invalid("there are two duels")
            .cure(format!("remove this one, or the one at {first}"))
            .at(&place));
    }
    let draft = slot.insert(DuelDraft { place, ..DuelDraft::default() });
    for entry in duel.node.entries()? {
        let node = entry.node;
        match entry.key {
            "state" => draft.state = node.values()?,
            "shared" => draft.shared = node.values()?,
            "win" => draft.win = Some(node.value()?),
            "each_turn" => draft.each_turn = node.names()?,
            "actions" => draft.actions = each(node, action)?,
            "sides" => draft.sides = each(node, side)?,
            "allow" => draft.allow = node.names()?,
            _ => return Err(entry.unknown("a duel", &KEYS)),
        }
    }
    Ok(())
}

fn each<T>(node: Node<'_>, read: fn(&Entry<'_>) -> Result<T>) -> Result<Vec<T>> {
    node.entries()?.iter().map(read).collect()
}

fn action(action: &Entry<'_>) -> Result<ActionDraft> {
    const KEYS: [&str; 9] =
        ["when", "cooldown", "uses", "weight", "roll", "with", "do", "again", "allow"];
    let mut draft = ActionDraft { name: action.name(), ..ActionDraft::default() };
    for entry in action.node.entries()? {
        let node = entry.node;
        match entry.key {
            "when" => draft.when = Some(node.value()?),
            "cooldown" => draft.cooldown = Some(node.value()?),
            "uses" => draft.uses = Some(node.value()?),
            "weight" => draft.weight = Some(node.value()?),
            "roll" => draft.roll = Some(node.name()?),
            "with" => draft.with = node.values()?,
            "do" => draft.steps = node.names()?,
            "again" => draft.again = Some(node.value()?),
            "allow" => draft.allow = node.names()?,
            _ => return Err(entry.unknown("an action", &KEYS)),
        }
    }
    Ok(draft)
}

fn side(side: &Entry<'_>) -> Result<SideDraft> {
    const KEYS: [&str; 7] = ["state", "stats", "each_turn", "win", "actions", "scripted", "allow"];
    let mut draft = SideDraft { name: side.name(), ..SideDraft::default() };
    for entry in side.node.entries()? {
        let node = entry.node;
        match entry.key {
            "state" => draft.state = node.values()?,
            "stats" => draft.stats = node.values()?,
            "each_turn" => draft.each_turn = Some(node.names()?),
            "win" => draft.win = Some(node.value()?),
            "actions" => draft.actions = Some(node.names()?),
            "scripted" => {
                let neither = || {
                    Error::invalid("`scripted` is neither true nor false")
                        .cure("write scripted = true")
                };
                draft.scripted =
                    node.value()?.text.parse().map_err(|_| neither().at(&node.place()))?;
            }
            "allow" => draft.allow = node.names()?,
            _ => return Err(entry.unknown("a side", &KEYS)),
        }
    }
    Ok(draft)
}

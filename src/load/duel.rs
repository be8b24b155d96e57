//! Reads the `[duel]` and the `[plan]` of a TOML file into drafts.

use super::node::{Entry, Node, match_keys};
use crate::duel::{ActionDraft, DuelDraft, PlanDraft, SideDraft};
use crate::error::{Error, Result};

/// Puts a file's duel into `slot`, which must be empty.
pub(super) fn add(duel: &Entry<'_>, slot: &mut Option<DuelDraft>) -> Result<()> {
    let place = duel.sole(slot.as_ref().and_then(|first| first.place.as_ref()))?;
    let draft = slot.insert(DuelDraft { place, ..DuelDraft::default() });
    match_keys!(duel.node, "a duel", |entry| {
        "state" => draft.state = entry.node.values()?,
        "shared" => draft.shared = entry.node.values()?,
        "win" => draft.win = Some(entry.node.value()?),
        "each_turn" => draft.each_turn = entry.node.names()?,
        "actions" => draft.actions = entry.node.each(action)?,
        "sides" => draft.sides = entry.node.each(side)?,
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(())
}

fn action(action: &Entry<'_>) -> Result<ActionDraft> {
    let mut draft = ActionDraft { name: action.name(), ..ActionDraft::default() };
    match_keys!(action.node, "an action", |entry| {
        "for" => draft.ranges = entry.node.names()?,
        "when" => draft.when = Some(entry.node.value()?),
        "cooldown" => draft.cooldown = Some(entry.node.value()?),
        "uses" => draft.uses = Some(entry.node.value()?),
        "weight" => draft.weight = Some(entry.node.value()?),
        "roll" => draft.roll = Some(entry.node.name()?),
        "with" => draft.with = entry.node.values()?,
        "do" => draft.steps = entry.node.names()?,
        "again" => draft.again = Some(entry.node.value()?),
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(draft)
}

/// Puts a file's plan into `slot`, which must be empty.
pub(super) fn add_plan(plan: &Entry<'_>, slot: &mut Option<PlanDraft>) -> Result<()> {
    let place = plan.sole(slot.as_ref().and_then(|first| first.place.as_ref()))?;
    if let Some(state) = plan.node.entries()?.iter().find(|entry| entry.key == "state") {
        return Err(Error::invalid("a plan has no `state` of its own")
            .cure("move the variables to a [state] section")
            .at(&state.name().place));
    }
    let draft = slot.insert(PlanDraft { place, ..PlanDraft::default() });
    match_keys!(plan.node, "a plan", |entry| {
        "until" => draft.until = Some(entry.node.value()?),
        "minimize" => draft.minimize = Some(entry.node.value()?),
        "maximize" => draft.maximize = Some(entry.node.value()?),
        "actions" => draft.actions = entry.node.each(action)?,
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(())
}

fn side(side: &Entry<'_>) -> Result<SideDraft> {
    let mut draft = SideDraft { name: side.name(), ..SideDraft::default() };
    match_keys!(side.node, "a side", |entry| {
        "state" => draft.state = entry.node.values()?,
        "stats" => draft.stats = entry.node.values()?,
        "each_turn" => draft.each_turn = Some(entry.node.names()?),
        "win" => draft.win = Some(entry.node.value()?),
        "actions" => draft.actions = Some(entry.node.names()?),
        "scripted" => draft.scripted = scripted(entry.node)?,
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(draft)
}

fn scripted(node: Node<'_>) -> Result<bool> {
    let neither = Error::invalid("`scripted` is neither true nor false");
    node.value()?.text.parse().map_err(|_| neither.cure("write scripted = true").at(&node.place()))
}

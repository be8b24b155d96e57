//! Reads the `[game]` of a TOML file into a draft.

use super::node::{Entry, match_keys};
use crate::error::Result;
use crate::game::{GameDraft, MoveDraft, StartDraft};
use crate::table::Written;

/// Puts a file's game into `slot`, which must be empty.
pub(super) fn add(game: &Entry<'_>, slot: &mut Option<GameDraft>) -> Result<()> {
    let place = game.sole(slot.as_ref().and_then(|first| first.place.as_ref()))?;
    let draft = slot.insert(GameDraft { place, ..GameDraft::default() });
    match_keys!(game.node, "a game", |entry| {
        "state" => draft.state = entry.node.each(variable)?,
        "win" => draft.win = Some(entry.node.value()?),
        "lose" => draft.lose = Some(entry.node.value()?),
        "draw" => draft.draw = Some(entry.node.value()?),
        "moves" => draft.moves = entry.node.each(rule)?,
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(())
}

fn variable(variable: &Entry<'_>) -> Result<(Written, StartDraft)> {
    let start = match variable.node.items() {
        Ok(items) => StartDraft::Items(items.map(|item| item.value()).collect::<Result<_>>()?),
        Err(_) => StartDraft::Formula(variable.node.value()?),
    };
    Ok((variable.name(), start))
}

fn rule(rule: &Entry<'_>) -> Result<MoveDraft> {
    let mut draft = MoveDraft { name: rule.name(), ..MoveDraft::default() };
    match_keys!(rule.node, "a move", |entry| {
        "for" => draft.ranges = entry.node.names()?,
        "when" => draft.when = Some(entry.node.value()?),
        "gain" => draft.gain = Some(entry.node.value()?),
        "do" => draft.steps = entry.node.names()?,
        "into" => draft.into = Some(entry.node.names()?),
        "allow" => draft.allow = entry.node.names()?,
    });
    Ok(draft)
}

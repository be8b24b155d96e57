//! Checks stats, and the buffs that act on them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Faults;
use super::cell::Scope;
use super::tables::plain_chance;
use crate::error::{Error, Result};
use crate::formula::List;
use crate::number::Ratio;
use crate::table::draft::{BuffDraft, Draft, ListDraft, Written};
use crate::table::rules::{Buff, Checked, Effect, Expr, Operand, Stat, Target};

/// Every stat's name and value, with the lists' items after the others.
pub(super) fn all_stats(draft: &Draft) -> Vec<(Written, &Written)> {
    let items = draft.lists.iter().flat_map(|list| {
        let name = |key| format!("{}[{key}]", list.name.text);
        list.items
            .iter()
            .map(move |(key, item)| (Written { text: name(key), ..item.clone() }, item))
    });
    draft.stats.iter().map(|(name, value)| (name.clone(), value)).chain(items).collect()
}

pub(super) fn add_lists(rules: &mut Checked, draft: &Draft) {
    let mut stats = draft.stats.len()..;
    for ListDraft { name, is_lookup, items } in &draft.lists {
        let mut items: Vec<_> = items.iter().map(|item| item.0).zip(&mut stats).collect();
        items.sort_unstable();
        let keys = is_lookup.then(|| items.iter().map(|item| item.0).collect());
        let items = items.iter().map(|item| Operand::Stat(item.1)).collect();
        let name: Arc<str> = name.text.as_str().into();
        rules.lists.insert(name.clone(), Arc::new(List { name, keys, items }));
    }
}

pub(super) fn read_stats(
    rules: &Checked,
    draft: &Draft,
    all: &[(Written, &Written)],
    faults: &mut Faults,
) -> Vec<Stat> {
    let mut scope = Scope::new(rules, draft, None);
    let mut read = |name: &Written, value| {
        if name.text == "rest" {
            return Err(Error::invalid(
                "a stat cannot be called `rest`, which as a chance means what is left",
            )
            .cure("rename it")
            .at(&name.place));
        }
        let base = scope.without_dice(value, "a stat")?.term;
        Ok(Stat { place: name.place.clone(), base, effects: Vec::new(), scaled_in: None })
    };
    all.iter().filter_map(|(name, value)| faults.attempt(|| read(name, value))).collect()
}

pub(super) fn add_buffs(rules: &mut Checked, draft: &Draft, faults: &mut Faults) {
    let mut scope = Scope::new(rules, draft, None);
    let mut rank = |buff: &BuffDraft| {
        faults.attempt(|| {
            buff.rank.as_ref().map_or(Ok(Ratio::ZERO), |rank| scope.constant(rank, "a rank"))
        })
    };
    let mut ranked: Vec<_> =
        draft.buffs.iter().enumerate().map(|(buff, draft)| (Reverse(rank(draft)), buff)).collect();
    ranked.sort();
    for buff in &draft.buffs {
        let pins = buff
            .pin
            .iter()
            .filter_map(|(path, chance)| faults.attempt(|| pin(rules, draft, path, chance)))
            .collect();
        let group = buff.group.as_ref().map(|group| group.text.clone());
        rules.buffs.push(Buff { place: buff.name.place.clone(), group, precedence: 0, pins });
    }
    for (precedence, (_, buff)) in ranked.into_iter().enumerate() {
        rules.buffs[buff].precedence = precedence;
        let BuffDraft { add, multiply, set, .. } = &draft.buffs[buff];
        for (effect, entries) in
            [(Effect::Add, add), (Effect::Multiply, multiply), (Effect::Set, set)]
        {
            for (name, value) in entries {
                faults.attempt(|| {
                    let stats = rules.stats_called(&name.text);
                    let stats = stats.map_err(|error| error.at(&name.place))?;
                    let term = Scope::new(rules, draft, None).without_dice(value, "a buff")?.term;
                    for stat in stats {
                        rules.stats[stat].effects.push((buff, effect, term.clone()));
                    }
                    Ok(())
                });
            }
        }
    }
}

fn pin(rules: &Checked, draft: &Draft, path: &Written, chance: &Written) -> Result<(Target, Expr)> {
    let target = rules.target(None, &path.text).map_err(|error| error.at(&path.place))?;
    let cell = Scope::new(rules, draft, None).without_dice(chance, "a pin")?;
    if let (Some(_), Some(plain)) = (cell.unit, cell.term.expr.plain()) {
        plain_chance(plain, &chance.text).map_err(|error| error.at(&chance.place))?;
    }
    Ok((target, cell.term.expr))
}

//! Checks stats, and the buffs that act on them.

use std::cmp::Reverse;

use super::Faults;
use super::cell::Scope;
use super::tables::plain_chance;
use crate::error::{Error, Result};
use crate::number::Ratio;
use crate::table::draft::{BuffDraft, Draft, Written};
use crate::table::rules::{Buff, Checked, Effect, Expr, Stat, Target};

pub(super) fn add_stats(rules: &mut Checked, draft: &Draft, faults: &mut Faults) {
    let mut scope = Scope::new(&rules.stat_names, None);
    for (name, value) in &draft.stats {
        rules.stats.extend(faults.attempt(|| {
            if name.text == "rest" {
                return Err(Error::invalid(
                    "a stat cannot be called `rest`, which as a chance means what is left",
                )
                .cure("rename it")
                .at(&name.place));
            }
            let base = scope.without_dice(value, "a stat")?.term;
            Ok(Stat { place: name.place.clone(), base, effects: Vec::new(), scaled_in: None })
        }));
    }
}

pub(super) fn add_buffs(rules: &mut Checked, draft: &Draft, faults: &mut Faults) {
    let mut scope = Scope::new(&rules.stat_names, None);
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
            .filter_map(|(path, chance)| faults.attempt(|| pin(rules, path, chance)))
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
                    let stat = rules.stat_names.find("stat", &name.text);
                    let stat = &mut rules.stats[stat.map_err(|error| error.at(&name.place))?];
                    stat.effects.push((buff, effect, scope.without_dice(value, "a buff")?.term));
                    Ok(())
                });
            }
        }
    }
}

fn pin(rules: &Checked, path: &Written, chance: &Written) -> Result<(Target, Expr)> {
    let target = rules.target(None, &path.text).map_err(|error| error.at(&path.place))?;
    let cell = Scope::new(&rules.stat_names, None).without_dice(chance, "a pin")?;
    if let (Some(_), Some(plain)) = (cell.unit, cell.term.expr.plain()) {
        plain_chance(plain, &chance.text).map_err(|error| error.at(&chance.place))?;
    }
    Ok((target, cell.term.expr))
}

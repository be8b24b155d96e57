//! Stats, buffs and tables that make no difference.

use super::flaws::{Collector, Flaw, Subject};
use crate::error::{Error, brief};
use crate::number::Ratio;
use crate::table::{Effect, Expr, Row};

pub(super) fn stats(collector: &mut Collector<'_>, used_elsewhere: &[usize]) {
    let rules = collector.rules;
    let of_rows = rules.tables.iter().flat_map(|table| &table.rows).flat_map(Row::exprs);
    let of_pins = rules.buffs.iter().flat_map(|buff| &buff.pins).map(|(_, chance)| chance);
    let mut used = vec![false; rules.stats.len()];
    for stat in of_rows.chain(of_pins).flat_map(Expr::stats).chain(used_elsewhere.iter().copied()) {
        used[stat] = true;
    }
    let mut feeds = vec![None; rules.stats.len()];
    for &number in rules.stat_order.iter().rev() {
        let stat = &rules.stats[number];
        let terms = stat.effects.iter().map(|(_, _, term)| term).chain([&stat.base]);
        for read in terms.flat_map(|term| term.expr.stats()) {
            used[read] |= used[number];
            feeds[read] = Some(number);
        }
    }
    for stat in (0..used.len()).filter(|&stat| !used[stat]) {
        let name = brief(&rules.stat_names[stat]);
        let message = match feeds[stat] {
            Some(fed) => {
                let fed = brief(&rules.stat_names[fed]);
                format!("the stat `{name}` is unused: it only feeds `{fed}`, which is unused too")
            }
            None => format!("the stat `{name}` is unused: no formula reads it"),
        };
        let remark = Error::invalid(message).cure("use it in a row, or remove it");
        collector.add(Flaw::UnusedStat, Subject::File, remark.at(&rules.stats[stat].place));
    }
}

pub(super) fn buffs(collector: &mut Collector<'_>) {
    let rules = collector.rules;
    // An empty buff in a group still outranks the others.
    let mut acts: Vec<bool> =
        rules.buffs.iter().map(|buff| buff.group.is_some() || !buff.pins.is_empty()).collect();
    for (buff, effect, term) in rules.stats.iter().flat_map(|stat| &stat.effects) {
        acts[*buff] |= match effect {
            Effect::Add => term.expr.plain() != Some(&Ratio::ZERO),
            Effect::Multiply => term.expr.plain() != Some(&Ratio::ONE),
            Effect::Set => true,
        };
    }
    for buff in (0..acts.len()).filter(|&buff| !acts[buff]) {
        let message = format!("the buff `{}` changes nothing", brief(&rules.buff_names[buff]));
        let remark = Error::invalid(message).cure("give it an effect, or remove it");
        collector.add(Flaw::IdleBuff, Subject::File, remark.at(&rules.buffs[buff].place));
    }
}

/// `entries` are the tables, besides the first, that are known to be rolled by name.
pub(super) fn tables(collector: &mut Collector<'_>, entries: impl Iterator<Item = usize>) {
    let rules = collector.rules;
    let thens = |table: usize| rules.tables[table].rows.iter().filter_map(|row| row.then);
    let mut reached = vec![false; rules.tables.len()];
    let mut is_layered = false;
    for then in (0..reached.len()).flat_map(thens) {
        (reached[then], is_layered) = (true, true);
    }
    entries.for_each(|table| reached[table] = true);
    for table in (1..reached.len()).filter(|&table| !reached[table]) {
        // A sheet is mostly a list of tables that a game rolls by name, one for each monster. Only
        // one that looks like the sub-tables around it is suspect.
        let is_in_sheet = rules.tables[table].place.as_ref().is_some_and(|at| at.cell().is_some());
        if is_in_sheet && (!is_layered || thens(table).next().is_some()) {
            continue;
        }
        let message = format!(
            "nothing reaches table `{}`: it is not the first, and no row rolls it",
            brief(&rules.table_names[table])
        );
        let remark = Error::invalid(message).cure("name it in a row's `then`, or remove it");
        collector.add(Flaw::Unreached, Subject::Table(table), remark);
    }
}

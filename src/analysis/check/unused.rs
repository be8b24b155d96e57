//! Stats, buffs and tables that make no difference.

use super::flaws::{Collector, Flaw, Subject};
use crate::analysis::needs::variables_read;
use crate::error::{Error, brief};
use crate::formula::Assignment;
use crate::number::Ratio;
use crate::table::{Effect, Expr, TableRules};

pub(super) fn stats(collector: &mut Collector<'_>, used_elsewhere: &[usize]) {
    let rules = collector.rules;
    let of_rows = rules.tables.iter().flat_map(TableRules::stats);
    let starts = rules.variables.iter().map(|variable| &variable.start);
    let of_pins = rules.buffs.iter().flat_map(|buff| &buff.pins).map(|(_, chance)| chance);
    let mut used = vec![false; rules.stats.len()];
    for stat in starts
        .chain(of_pins)
        .flat_map(Expr::stats)
        .chain(of_rows)
        .chain(used_elsewhere.iter().copied())
    {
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
    // A list is used or unused as a whole, and its first item stands for it.
    let mut names: Vec<&str> = rules.stat_names.iter().collect();
    for list in rules.lists.values() {
        let items: Vec<_> = list.items.iter().filter_map(|item| item.stat()).collect();
        let is_used = items.iter().any(|&item| used[item]);
        for (place, &item) in items.iter().enumerate() {
            (used[item], names[item]) = (is_used || place > 0, &list.name);
        }
    }
    for stat in (0..used.len()).filter(|&stat| !used[stat]) {
        let name = brief(names[stat]);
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

/// A tally, which is added to, is read by the game or by a question.
pub(super) fn variables(collector: &mut Collector<'_>, used_elsewhere: &[usize]) {
    let rules = collector.rules;
    let mut used = vec![false; rules.variables.len()];
    for table in &rules.tables {
        let steps = table.rows.iter().flat_map(|row| row.assignments());
        let own = variables_read(table, |_| true)
            .into_iter()
            .chain(steps.filter_map(Assignment::tallied));
        own.for_each(|variable| used[variable] = true);
    }
    for variable in (0..used.len()).filter(|it| !used[*it] && !used_elsewhere.contains(it)) {
        let name = brief(&rules.variable_names[variable]);
        let remark =
            Error::invalid(format!("the variable `{name}` is unused: no formula reads it"))
                .cure("read it in a row, or remove it");
        collector.add(
            Flaw::UnusedState,
            Subject::File,
            remark.at(&rules.variables[variable].place),
        );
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
    let mut is_unreached = rules.outermost_tables();
    let is_layered = is_unreached.contains(&false);
    entries.for_each(|table| is_unreached[table] = false);
    for table in (1..is_unreached.len()).filter(|&table| is_unreached[table]) {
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

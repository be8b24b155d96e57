//! Which of the file's variables a fight depends on, and what each roll reads and writes.

use std::collections::BTreeSet;

use crate::analysis::variables_read;
use crate::duel::rules::{DuelRules, Kind, Side, variables_in};
use crate::table::Checked;

/// Marks the tallies but for those that are `kept`, and gives each roll its memory.
pub(in crate::duel) fn follow(duel: &mut DuelRules, kept: &[usize]) {
    let mut followed = variables_needed(duel, kept);
    followed.extend(kept);
    let DuelRules { rules, variables, sides, .. } = duel;
    for (number, variable) in variables.iter_mut().enumerate() {
        if matches!(variable.kind, Kind::Carried(_)) && !followed.contains(&number) {
            variable.kind = Kind::Tally;
        }
    }
    for (number, side) in sides.iter_mut().enumerate() {
        let (rules, rolled) = (&*rules.0, side.tables(&rules.0));
        for roll in side.actions.iter_mut().flat_map(|action| &mut action.roll) {
            let mut slots = BTreeSet::new();
            for table in rules.reached(roll.table).into_iter().map(|table| &rules.tables[table]) {
                slots.extend(table.frame.slots());
                for row in table.rows.iter().filter(|row| row.uses_state()) {
                    slots.extend(row.inputs().filter_map(|input| table.slot_of(input)));
                    slots.extend(row.assigned_variables());
                    roll.refilled.extend(row.refills().filter(|table| rolled.contains(table)));
                }
            }
            slots.extend(roll.refilled.iter().flat_map(|&it| rules.tables[it].frame.refilled()));
            let own = variables.iter().enumerate().filter(|(_, it)| it.side == Some(number));
            let own = own.filter_map(|(variable, it)| Some((variable, it.kind.slot()?)));
            roll.memory = own.filter(|(_, slot)| slots.contains(slot)).collect();
        }
    }
}

/// The variables that lead to anything but tallies, or to the tallies that are `kept`.
pub(in crate::duel) fn variables_needed(duel: &DuelRules, kept: &[usize]) -> BTreeSet<usize> {
    let rules = &*duel.rules.0;
    let is_own = |&variable: &usize| !matches!(duel.variables[variable].kind, Kind::Carried(_));
    let mut followed: BTreeSet<_> = (0..duel.variables.len()).filter(is_own).collect();
    followed.extend(kept);
    loop {
        let mut read = Vec::new();
        for (number, side) in duel.sides.iter().enumerate() {
            let conditions = side.actions.iter().flat_map(|action| action.conditions());
            let steps =
                side.steps().filter(|step| step.variable().is_none_or(|it| followed.contains(&it)));
            let formulas = conditions
                .chain(&side.win)
                .chain(&side.apart)
                .chain(steps.map(|step| &step.formula));
            read.extend(formulas.flat_map(variables_in));
            let copy = |slot| duel.copy_of(number, slot);
            let is_followed = |slot| copy(slot).is_some_and(|it| followed.contains(&it));
            for table in side.tables(rules) {
                let slots = variables_read(&rules.tables[table], is_followed);
                read.extend(slots.into_iter().filter_map(copy));
            }
        }
        let before = followed.len();
        followed.extend(&read);
        if followed.len() == before {
            return read.into_iter().collect();
        }
    }
}

impl Side {
    /// All that its actions can roll.
    pub(in crate::duel) fn tables(&self, rules: &Checked) -> BTreeSet<usize> {
        self.rolls().flat_map(|roll| rules.reached(roll.table)).collect()
    }
}

//! All that makes up a state: declared variables, cooldowns, uses and the tables' memory.

use super::ranges::Instance;
use super::scope::{Known, Values};
use crate::duel::draft::{DuelDraft, Entries, MAX_ENTRIES, SideDraft};
use crate::duel::rules::{Kind, Variable};
use crate::error::{Error, Result, brief};
use crate::table::{Checked, Slot, Written};

/// The variables, before their formulas are read.
#[derive(Default)]
pub(super) struct Declared<'a> {
    pub(super) variables: Vec<Variable>,
    /// Each with the values of its action's `for`.
    pub(super) amounts: Vec<Option<(&'a Written, &'a Values)>>,
}

impl<'a> Declared<'a> {
    pub(super) fn add(
        &mut self,
        name: &Written,
        side: Option<usize>,
        kind: Kind,
        amount: Option<&'a Written>,
    ) {
        self.variables.push(Variable {
            name: name.text.clone(),
            place: name.place.clone(),
            side,
            kind,
            amount: None,
        });
        self.amounts.push(amount.map(|amount| (amount, &[][..])));
    }

    pub(super) fn side(
        &mut self,
        duel: &'a DuelDraft,
        draft: &'a SideDraft,
        side: usize,
        list: &'a [Instance],
        rules: &Checked,
    ) -> Result<()> {
        let entry = |entries: &'a Entries, name: &Written| {
            entries.iter().find(|entry| entry.0.text == name.text)
        };
        let common = duel
            .state
            .iter()
            .map(|common| (&common.0, &entry(&draft.state, &common.0).unwrap_or(common).1));
        let own = draft
            .state
            .iter()
            .filter(|own| entry(&duel.state, &own.0).is_none())
            .map(|(name, start)| (name, start));
        // Naming a variable of the file's `[state]` here gives it another start.
        let mut is_named = vec![false; rules.variables.len()];
        for (name, start) in common.chain(own) {
            let slot = rules.variable_names.get(&name.text).inspect(|&slot| is_named[slot] = true);
            self.add(name, Some(side), slot.map_or(Kind::State, Kind::Carried), Some(start));
        }
        for (slot, variable) in rules.variables.iter().enumerate().filter(|it| !is_named[it.0]) {
            let text = rules.variable_names[slot].to_string();
            let name = Written { text, place: variable.place.clone() };
            self.add(&name, Some(side), Kind::Carried(slot), None);
        }
        let mut tables = Vec::new();
        for (instance, action) in list.iter().map(|it| (it, &duel.actions[it.number])) {
            for (word, kind, amount) in
                [("cooldown", Kind::Cooldown, &action.cooldown), ("uses", Kind::Uses, &action.uses)]
            {
                if let Some(amount) = amount {
                    let name = Written {
                        text: format!("{word}.{}", instance.name),
                        place: amount.place.clone(),
                    };
                    self.add(&name, Some(side), kind, None);
                    self.amounts[self.variables.len() - 1] = Some((amount, &instance.values));
                }
            }
            tables.extend(action.table(rules)?.into_iter().flat_map(|table| rules.reached(table)));
        }
        tables.sort_unstable();
        tables.dedup();
        for (name, table) in
            tables.into_iter().map(|table| (&rules.table_names[table], &rules.tables[table]))
        {
            let mut add = |text, kind| {
                self.add(&Written { text, place: table.place.clone() }, Some(side), kind, None)
            };
            let lasting = table.frame.slots().filter(|slot| !table.lapsing().contains(slot));
            for slot in lasting.clone() {
                match rules.layout[slot] {
                    Slot::Variable { .. } | Slot::Entered { .. } => {}
                    Slot::Taken { row, .. } => {
                        add(format!("taken.{name}.{}", row + 1), Kind::Drawn(slot, 1))
                    }
                    Slot::Since { outcome, .. } => add(
                        format!("since.{name}.{}", rules.outcome_names[outcome]),
                        Kind::Since(slot),
                    ),
                    Slot::Drawn { row, cards, .. } => {
                        add(format!("drawn.{name}.{}", row + 1), Kind::Drawn(slot, cards))
                    }
                }
            }
            if lasting.count() > MAX_ENTRIES {
                let message = format!(
                    "the memory of table `{name}` passes an action's limit of {MAX_ENTRIES} variables"
                );
                return Err(Error::limit(message).cure("roll a smaller table").at(&table.place));
            }
        }
        Ok(())
    }
}

pub(super) fn check_name(variable: &Variable, known: Known<'_>) -> Result<()> {
    let name = &variable.name;
    let is_stat = variable.side.is_none() && (0..2).any(|side| known.stat(side, name).is_some());
    let fault = match variable.kind {
        Kind::State if name.trim().is_empty() => "a variable's name is empty".to_owned(),
        Kind::State if name.contains(['.', '"', '\'']) => {
            format!("the variable `{}` has a dot or a quote in its name", brief(name))
        }
        Kind::State if is_stat => format!("`{}` is both a stat and a shared variable", brief(name)),
        Kind::State if known.rules.variable_names.get(name).is_some() => {
            format!(
                "`{}` is both shared and in [state], of which each side has a copy",
                brief(name)
            )
        }
        Kind::State if variable.side.is_none() && name == "damage" => {
            "`damage` is the damage of an action's roll".to_owned()
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(fault).cure("give the variable another name").at(&variable.place))
}

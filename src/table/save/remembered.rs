//! A player's memory by name, which is how it survives a patch of the rules.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::cards::{Card, deal, names};
use super::unplaced::{Lost, Unplaced};
use crate::table::memory::{Slot, started};
use crate::table::mode::NoRepeats;
use crate::table::rules::{Checked, TableRules};

#[derive(Default)]
pub(crate) struct Remembered {
    pub(super) tables: BTreeMap<String, TableMemory>,
    /// The variables that have a value, if the rules have any variables.
    pub(super) state: Option<BTreeMap<String, i64>>,
}

#[derive(Default)]
pub(super) struct TableMemory {
    /// By outcome.
    pub(super) since: BTreeMap<String, u64>,
    pub(super) drawn: Vec<(Card, u64)>,
    /// The rows that a cycle leaves out, each with its family. All of a family's rows are here, so
    /// that they are found again if it is renamed or dissolved.
    pub(super) taken: Vec<(Card, Option<String>)>,
}

impl Checked {
    /// The most that a save made with these rules can lose when `new` restores it. `alias` is a
    /// table of these rules and a name under which to look for it in the new ones.
    pub(crate) fn lost_to(&self, new: &Checked, alias: Option<(&str, &str)>) -> Vec<Unplaced> {
        let memory: Vec<_> = self.layout.slots().map(Slot::most).collect();
        let mut remembered = Remembered::of(self, &memory);
        let moved =
            alias.and_then(|(name, alias)| Some((alias.into(), remembered.tables.remove(name)?)));
        remembered.tables.extend(moved);
        remembered.place(new).1
    }
}

impl Remembered {
    pub(crate) fn of(rules: &Checked, memory: &[u64]) -> Self {
        let tables = rules.table_names.iter().zip(&rules.tables);
        let tables = tables.filter(|(_, table)| table.has_lasting_frame());
        let tables =
            tables.map(|(name, table)| (name.into(), TableMemory::of(rules, table, memory)));
        let state = rules.variable_names.iter().zip(memory);
        let state = state.filter_map(|(name, &value)| Some((name.into(), started(value)?)));
        let state = (!rules.variables.is_empty()).then(|| state.collect());
        Self { tables: tables.collect(), state }
    }

    /// The memory as `rules` lay it out, and what they have no place for. A table, an outcome or a
    /// variable takes what is remembered under its name or else under its first earlier name that
    /// has any.
    pub(crate) fn place(&self, rules: &Checked) -> (Box<[u64]>, Vec<Unplaced>) {
        let mut memory = rules.layout.fresh();
        let mut homes = FxHashMap::<&str, Vec<Unplaced>>::default();
        for (name, table) in rules.table_names.iter().zip(&rules.tables) {
            let mut names = names(name, &table.was);
            if let Some((name, saved)) = names.find_map(|name| self.tables.get_key_value(name)) {
                let mut lost = saved.place_counters(name, rules, table, &mut memory);
                lost.extend(saved.place_cards(name, rules, table, &mut memory));
                lost.extend(saved.place_taken(name, rules, table, &mut memory));
                // A table that was split in two loses only what neither part takes.
                match homes.get_mut(name.as_str()) {
                    Some(earlier) => earlier.retain(|it| lost.iter().any(|lost| lost.is_like(it))),
                    None => drop(homes.insert(name, lost)),
                }
            }
        }
        let unplaced = self.tables.iter().flat_map(|(name, saved)| {
            homes.remove(name.as_str()).unwrap_or_else(|| saved.all_lost(name))
        });
        let unplaced = unplaced.chain(self.place_variables(rules, &mut memory)).collect();
        (memory, unplaced)
    }

    fn place_variables(&self, rules: &Checked, memory: &mut [u64]) -> Vec<Unplaced> {
        let Some(state) = &self.state else { return Vec::new() };
        let mut left = state.clone();
        let variables = rules.variable_names.iter().zip(&rules.variables);
        for ((name, variable), slot) in variables.zip(memory) {
            let saved = names(name, &variable.was).find_map(|name| state.get_key_value(name));
            if let Some((name, value)) = saved {
                *slot = value.cast_unsigned();
                left.remove(name);
            }
        }
        left.iter().map(|(name, &value)| unplaced("", name, Lost::Variable(value))).collect()
    }
}

fn unplaced(table: &str, name: &str, lost: Lost) -> Unplaced {
    Unplaced { table: table.into(), name: name.into(), lost }
}

fn counters_lost(table: &str, since: &BTreeMap<String, u64>) -> impl Iterator<Item = Unplaced> {
    since.iter().map(move |(outcome, &rolls)| unplaced(table, outcome, Lost::Counter(rolls)))
}

fn cards_lost(table: &str, card: &Card, cards: u64) -> Unplaced {
    unplaced(table, card.name().unwrap_or("empty"), Lost::Cards(cards))
}

fn taken_lost(table: &str, (card, family): &(Card, Option<String>)) -> Unplaced {
    unplaced(table, card.name().or(family.as_deref()).unwrap_or("empty"), Lost::Taken)
}

/// By row of a cycle, the slot that says whether it was taken. Other tables have none.
fn cycle_slots(table: &TableRules) -> Vec<usize> {
    let rows = (0..table.rows.len()).filter(|_| table.no_repeats == Some(NoRepeats::Cycle));
    rows.filter_map(|row| table.frame.family(row)).map(|index| table.frame.slot(index)).collect()
}

impl TableMemory {
    fn of(rules: &Checked, table: &TableRules, memory: &[u64]) -> Self {
        let (mut saved, cards) = (Self::default(), std::cell::OnceCell::new());
        let card = |row: usize| cards.get_or_init(|| Card::all_of(rules, table))[row].clone();
        for slot in table.frame.slots() {
            match (rules.layout[slot], memory[slot]) {
                (Slot::Since { outcome, .. }, rolls) => {
                    saved.since.insert(rules.outcome_names[outcome].to_string(), rolls);
                }
                (Slot::Drawn { .. }, 0) => {}
                (Slot::Drawn { row, .. }, cards) => saved.drawn.push((card(row), cards)),
                (Slot::Variable { .. } | Slot::Taken { .. } | Slot::Entered { .. }, _) => {}
            }
        }
        let taken = cycle_slots(table).into_iter().enumerate().filter(|it| memory[it.1] != 0);
        let family = |row: usize| table.rows[row].family.as_deref().map(str::to_owned);
        saved.taken.extend(taken.map(|(row, _)| (card(row), family(row))));
        saved
    }

    fn all_lost(&self, name: &str) -> Vec<Unplaced> {
        let cards = self.drawn.iter().map(|(card, drawn)| cards_lost(name, card, *drawn));
        let taken = self.taken.iter().map(|taken| taken_lost(name, taken));
        counters_lost(name, &self.since).chain(cards).chain(taken).collect()
    }

    fn place_counters(
        &self,
        name: &str,
        rules: &Checked,
        table: &TableRules,
        memory: &mut [u64],
    ) -> Vec<Unplaced> {
        let mut left = self.since.clone();
        for (slot, outcome) in rules.counters(table) {
            let rows = table.rows.iter().filter(|row| row.outcome == Some(outcome));
            let mut names = names(&rules.outcome_names[outcome], rows.flat_map(|row| &row.was));
            if let Some((name, &count)) = names.find_map(|name| self.since.get_key_value(name)) {
                memory[slot] = count;
                left.remove(name);
            }
        }
        counters_lost(name, &left).collect()
    }

    fn place_cards(
        &self,
        name: &str,
        rules: &Checked,
        table: &TableRules,
        memory: &mut [u64],
    ) -> Vec<Unplaced> {
        let slots = if table.mode.has_cards() { table.frame.refilled() } else { 0..0 };
        let room: Vec<_> = slots.clone().map(|slot| rules.layout[slot].most()).collect();
        let mut left = self.drawn.clone();
        memory[slots].copy_from_slice(&deal(&mut left, rules, table, &room));
        left.retain(|(_, cards)| *cards > 0);
        let lost = |alike: &[(Card, u64)]| {
            let cards = alike.iter().fold(0, |all, (_, cards)| cards.saturating_add(all));
            cards_lost(name, &alike[0].0, cards)
        };
        left.chunk_by(|a, b| a.0.name() == b.0.name()).map(lost).collect()
    }

    /// A family that is still there is taken by its name, whichever rows it now has.
    fn place_taken(
        &self,
        name: &str,
        rules: &Checked,
        table: &TableRules,
        memory: &mut [u64],
    ) -> Vec<Unplaced> {
        let (slots, mut loose) = (cycle_slots(table), Vec::new());
        let families = table.rows.iter().zip(&slots);
        let families: FxHashMap<&str, usize> =
            families.filter_map(|(row, &slot)| Some((row.family.as_deref()?, slot))).collect();
        for taken in &self.taken {
            match taken.1.as_deref().and_then(|family| families.get(family)) {
                Some(&slot) => memory[slot] = 1,
                None => loose.push(taken),
            }
        }
        let mut left: Vec<_> = loose.iter().map(|taken| (taken.0.clone(), 1)).collect();
        let dealt = deal(&mut left, rules, table, &vec![1; slots.len()]);
        slots.iter().zip(dealt).for_each(|(&slot, dealt)| memory[slot] |= dealt);
        let lost = loose.iter().zip(left).filter(|(_, left)| left.1 > 0);
        lost.map(|(taken, _)| taken_lost(name, taken)).collect()
    }
}

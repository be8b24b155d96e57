//! A player's memory by name, which is how it survives a patch of the rules.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;

use crate::table::memory::Slot;
use crate::table::rules::{Checked, Row, TableRules};

/// By table.
#[derive(Default)]
pub(crate) struct Remembered(pub(super) BTreeMap<String, TableMemory>);

#[derive(Default)]
pub(super) struct TableMemory {
    /// By outcome.
    pub(super) since: BTreeMap<String, u64>,
    pub(super) drawn: Vec<(Card, u64)>,
}

/// What tells a bag's rows apart, wherever they stand.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Card {
    pub(super) outcome: Option<String>,
    pub(super) then: Option<String>,
    /// Its count, damage and value, for bags in which several rows have one outcome.
    pub(super) detail: String,
}

impl Card {
    fn name(&self) -> Option<&str> {
        self.outcome.as_deref().or(self.then.as_deref())
    }
}

/// Memory that some rules have no place for.
pub(crate) struct Unplaced {
    pub(crate) table: String,
    /// The outcome or, for a card without one, the table that it rolls.
    pub(crate) name: String,
    pub(crate) is_counter: bool,
    /// The counter's value, or the number of cards.
    pub(crate) amount: u64,
}

impl fmt::Display for Unplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { table, name, amount, .. } = self;
        match self.is_counter {
            true => write!(
                f,
                "the counter since({name}) = {amount} of table `{table}` has no place in these rules"
            ),
            false => write!(
                f,
                "the bag `{table}` has no place for {amount} of the `{name}` cards that were drawn"
            ),
        }
    }
}

fn detail(row: &Row) -> String {
    let count = Some(&row.count)
        .filter(|count| count.plain().is_none_or(|count| count.to_i64() != Some(1)));
    let parts = [("count", count), ("damage", row.damage.as_ref()), ("value", row.value.as_ref())];
    let parts = parts.iter().filter_map(|(key, part)| part.map(|part| format!("{key} {part}")));
    parts.collect::<Vec<_>>().join("; ")
}

impl Checked {
    /// The most that a save made with these rules can lose when `new` restores it. `alias` is a
    /// table of these rules and a name under which to look for it in the new ones.
    pub(crate) fn lost_to(&self, new: &Checked, alias: Option<(&str, &str)>) -> Vec<Unplaced> {
        let memory: Vec<_> = self.layout.slots().map(Slot::most).collect();
        let mut remembered = Remembered::of(self, &memory);
        let moved =
            alias.and_then(|(name, alias)| Some((alias.into(), remembered.0.remove(name)?)));
        remembered.0.extend(moved);
        remembered.place(new).1
    }
}

impl Remembered {
    pub(crate) fn of(rules: &Checked, memory: &[u64]) -> Self {
        let mut tables = BTreeMap::<String, TableMemory>::new();
        let outcome_name = |outcome: usize| rules.outcome_names[outcome].to_string();
        for (slot, &value) in rules.layout.slots().zip(memory) {
            let Some(table) = slot.table() else { continue };
            let saved = tables.entry(rules.table_names[table].to_string()).or_default();
            match slot {
                Slot::Variable { .. } | Slot::Taken { .. } | Slot::Entered { .. } => {}
                Slot::Since { outcome, .. } => saved.since.extend([(outcome_name(outcome), value)]),
                Slot::Drawn { .. } if value == 0 => {}
                Slot::Drawn { table, row, .. } => {
                    let row = &rules.tables[table].rows[row];
                    let then = row.then.map(|then| rules.table_names[then].to_string());
                    let outcome = row.outcome.map(outcome_name);
                    saved.drawn.push((Card { outcome, then, detail: detail(row) }, value));
                }
            }
        }
        Self(tables)
    }

    /// The memory as `rules` lay it out, and what they have no place for. A table or an outcome
    /// takes what is remembered under its name or else under its first earlier name that has any.
    pub(crate) fn place(&self, rules: &Checked) -> (Box<[u64]>, Vec<Unplaced>) {
        let mut memory = rules.layout.fresh();
        let mut homes = FxHashMap::<&str, Vec<Unplaced>>::default();
        for (name, table) in rules.table_names.iter().zip(&rules.tables) {
            let mut names = names(name, &table.was);
            if let Some((name, saved)) = names.find_map(|name| self.0.get_key_value(name)) {
                let mut lost = saved.place_counters(name, rules, table, &mut memory);
                lost.extend(saved.place_cards(name, rules, table, &mut memory));
                // A table that was split in two loses only what neither part takes.
                let is_lost_too = |other: &Unplaced| {
                    lost.iter().any(|lost| {
                        (&lost.name, lost.is_counter) == (&other.name, other.is_counter)
                    })
                };
                match homes.get_mut(name.as_str()) {
                    Some(earlier) => earlier.retain(is_lost_too),
                    None => drop(homes.insert(name, lost)),
                }
            }
        }
        let unplaced = self.0.iter().flat_map(|(name, saved)| {
            homes.remove(name.as_str()).unwrap_or_else(|| {
                let cards = saved.drawn.iter().map(|(card, drawn)| cards_lost(name, card, *drawn));
                counters_lost(name, &saved.since).chain(cards).collect()
            })
        });
        (memory, unplaced.collect())
    }
}

/// A name, and then the earlier ones.
fn names<'a>(
    name: &'a str,
    earlier: impl IntoIterator<Item = &'a String>,
) -> impl Iterator<Item = &'a str> {
    [name].into_iter().chain(earlier.into_iter().map(String::as_str))
}

fn counters_lost(table: &str, since: &BTreeMap<String, u64>) -> impl Iterator<Item = Unplaced> {
    let lost = move |name, amount| Unplaced { table: table.into(), name, is_counter: true, amount };
    since.iter().map(move |(outcome, &amount)| lost(outcome.clone(), amount))
}

fn cards_lost(table: &str, card: &Card, amount: u64) -> Unplaced {
    let name = card.name().unwrap_or("empty");
    Unplaced { table: table.into(), name: name.into(), is_counter: false, amount }
}

impl TableMemory {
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

    /// Cards go first to rows that are just as they were, and then to any others of their name.
    fn place_cards(
        &self,
        name: &str,
        rules: &Checked,
        table: &TableRules,
        memory: &mut [u64],
    ) -> Vec<Unplaced> {
        let mut rows_called = FxHashMap::<(bool, &str), Vec<_>>::default();
        for slot in table.frame.slots() {
            let Slot::Drawn { row, cards, .. } = rules.layout[slot] else { continue };
            let row = &table.rows[row];
            let has_outcome = row.outcome.is_some();
            let then = row.then.iter().filter(|_| !has_outcome);
            let earlier = row.was.iter().chain(then.flat_map(|&then| &rules.tables[then].was));
            for name in names(rules.label(row).unwrap_or(""), earlier) {
                rows_called.entry((has_outcome, name)).or_default().push((slot, row, cards));
            }
        }
        let mut left = self.drawn.clone();
        for likeness in (0..=3).rev() {
            for (card, cards) in left.iter_mut().filter(|(_, cards)| *cards > 0) {
                let name = card.name().unwrap_or("");
                for &(slot, row, all) in
                    rows_called.get(&(card.outcome.is_some(), name)).into_iter().flatten()
                {
                    let same_then =
                        row.then.map(|then| &*rules.table_names[then]) == card.then.as_deref();
                    let alike = [
                        rules.label(row).unwrap_or("") == name,
                        same_then,
                        detail(row) == card.detail,
                    ];
                    if alike.into_iter().filter(|&alike| alike).count() == likeness {
                        let placed = (all - memory[slot]).min(*cards);
                        memory[slot] += placed;
                        *cards -= placed;
                    }
                }
            }
        }
        let mut lost = Vec::<Unplaced>::new();
        for (card, cards) in left.iter().filter(|(_, cards)| *cards > 0) {
            let more = cards_lost(name, card, *cards);
            match lost.last_mut().filter(|last| last.name == more.name) {
                Some(last) => last.amount = last.amount.saturating_add(more.amount),
                None => lost.push(more),
            }
        }
        lost
    }
}

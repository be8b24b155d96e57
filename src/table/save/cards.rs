//! The rows that a bag or a cycle has taken, by name, and the way back to them in patched rules.

use rustc_hash::FxHashMap;

use crate::table::rules::{Checked, Row, Step, TableRules};

/// What tells a table's rows apart, wherever they stand.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Card {
    pub(super) outcome: Option<String>,
    pub(super) then: Option<String>,
    /// The rest of the row, for tables in which several rows have one outcome.
    pub(super) detail: String,
    /// In a bag, how many earlier rows are just like it. Such rows give the same, but which of them
    /// has a card left decides where a draw falls.
    pub(super) copy: usize,
}

impl Card {
    pub(super) fn name(&self) -> Option<&str> {
        self.outcome.as_deref().or(self.then.as_deref())
    }

    fn likeness(&self) -> (&Option<String>, &Option<String>, &str) {
        (&self.outcome, &self.then, &self.detail)
    }

    /// By row. A bag's like cards can stand for each other, but a cycle's rows are each their own:
    /// they also differ by their share and their `when`, and at last by their order.
    pub(super) fn all_of(rules: &Checked, table: &TableRules) -> Vec<Self> {
        let mut copies = FxHashMap::<Self, usize>::default();
        let card = |row: &Row| {
            let mut card = Self {
                outcome: row.outcome.map(|outcome| rules.outcome_names[outcome].to_string()),
                then: row.then.map(|then| rules.table_names[then].to_string()),
                detail: detail(rules, table, row),
                copy: 0,
            };
            let copy = *copies.entry(card.clone()).and_modify(|copy| *copy += 1).or_insert(0);
            if table.mode.has_cards() {
                card.copy = copy;
            } else if copy > 0 {
                card.detail += &format!("; copy {}", copy + 1);
            }
            card
        };
        table.rows.iter().map(card).collect()
    }
}

fn detail(rules: &Checked, table: &TableRules, row: &Row) -> String {
    let mut parts = Vec::new();
    if !table.mode.has_cards() {
        let key = if table.mode.is_weighted() { "weight" } else { "chance" };
        parts.push(row.share.as_ref().map_or("rest".into(), |share| format!("{key} {share}")));
    }
    let count = Some(&row.count)
        .filter(|count| count.plain().is_none_or(|count| count.to_i64() != Some(1)));
    let [damage, value] = row.amounts();
    let all = [("when", row.when.as_ref()), ("count", count), ("damage", damage), ("value", value)];
    parts.extend(all.iter().filter_map(|(key, part)| part.map(|part| format!("{key} {part}"))));
    parts.extend(row.steps.iter().map(|step| match step {
        Step::Assign(step) => format!("do {}", step.text()),
        Step::Refill(table) => format!("do refill({})", rules.table_names[*table]),
    }));
    parts.join("; ")
}

/// A name, and then the earlier ones.
pub(super) fn names<'a>(
    name: &'a str,
    earlier: impl IntoIterator<Item = &'a String>,
) -> impl Iterator<Item = &'a str> {
    [name].into_iter().chain(earlier.into_iter().map(String::as_str))
}

/// Deals cards out of `hand` to a table's rows, each of which has `room` for so many, and gives
/// what each row got. They go first to rows that are just as they were, and then to any others of
/// their name.
pub(super) fn deal(
    hand: &mut [(Card, u64)],
    rules: &Checked,
    table: &TableRules,
    room: &[u64],
) -> Vec<u64> {
    let mut dealt = vec![0; room.len()];
    if hand.is_empty() || room.is_empty() {
        return dealt;
    }
    let own = Card::all_of(rules, table);
    let mut rows_just_like = FxHashMap::<_, Vec<usize>>::default();
    let mut rows_called = FxHashMap::<(bool, &str), Vec<usize>>::default();
    for (number, (row, card)) in table.rows.iter().zip(&own).enumerate() {
        rows_just_like.entry(card.likeness()).or_default().push(number);
        let has_outcome = row.outcome.is_some();
        let then = row.then.iter().filter(|_| !has_outcome);
        let earlier = row.was.iter().chain(then.flat_map(|&then| &rules.tables[then].was));
        for name in names(card.name().unwrap_or(""), earlier) {
            rows_called.entry((has_outcome, name)).or_default().push(number);
        }
    }
    for likeness in (0..=3).rev() {
        for (card, cards) in hand.iter_mut().filter(|(_, cards)| *cards > 0) {
            let rows = match likeness {
                3 => rows_just_like.get(&card.likeness()),
                _ => rows_called.get(&(card.outcome.is_some(), card.name().unwrap_or(""))),
            };
            let same = rows.and_then(|rows| rows.get(card.copy)).filter(|_| likeness == 3);
            for &row in same.into_iter().chain(rows.into_iter().flatten()) {
                let own = &own[row];
                let alike =
                    [own.name() == card.name(), own.then == card.then, own.detail == card.detail];
                if alike.into_iter().filter(|&alike| alike).count() == likeness {
                    let placed = (room[row] - dealt[row]).min(*cards);
                    dealt[row] += placed;
                    *cards -= placed;
                }
            }
        }
    }
    dealt
}

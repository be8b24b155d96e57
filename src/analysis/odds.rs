//! Each outcome's chance, mean count and wait.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::growth::is_of_budget;
use super::long_run::{LongRun, Span, long_run};
use super::needs::{At, Depth, Links};
use super::nothing::nothing;
use super::slice::Slice;
use super::sums::{Summed, mean};
use super::symmetry::twins;
use super::wait::Wait;
use crate::budget::{Budget, vec_bytes};
use crate::error::{Error, Result};
use crate::message::{message, setting};
use crate::number::{Arithmetic, Enclosure, Quantity, Ratio};
use crate::table::{Table, inputs};

/// Fewer states take well under a second.
const MANY_STATES: u64 = 20_000;

/// The odds of one roll of a table. With memory they are long-run averages.
#[derive(Clone, Debug)]
pub struct Odds {
    outcomes: Vec<OutcomeOdds>,
    nothing: Quantity,
    damage: Quantity,
    value: Quantity,
    pushed_off: Vec<PushedOff>,
}

/// The odds of one outcome.
#[derive(Clone, Debug)]
pub struct OutcomeOdds {
    outcome: Arc<str>,
    chance: Quantity,
    next: Quantity,
    expected: Quantity,
    wait: Option<Arc<Wait>>,
}

/// A row that gets less than it asks for, because the rows before it took too much.
#[derive(Clone, Debug)]
pub struct PushedOff {
    table: Arc<str>,
    row: String,
    /// The numbers of its table, and of the row in it.
    #[cfg_attr(not(feature = "report"), allow(dead_code))]
    pub(crate) at: (usize, usize),
    asked: Option<Ratio>,
    left: Quantity,
}

/// The outcomes that are asked about, and whether the damage and the value are.
#[cfg_attr(not(feature = "report"), allow(dead_code))]
pub(super) struct Only {
    pub(super) outcomes: Vec<usize>,
    pub(super) amounts: bool,
}

impl Table {
    /// Each outcome's chance, mean count and wait.
    ///
    /// # Errors
    /// If a formula fails for a memory that can be reached, if the memory cannot be shown to be
    /// finite, and past the budget.
    pub fn odds(&self, budget: &Budget) -> Result<Odds> {
        self.odds_with(true, budget).map_err(|error| self.or_next(error, budget))
    }

    /// Adds to an error of the long run that the coming roll has odds, if it has.
    pub(super) fn or_next(&self, error: Error, budget: &Budget) -> Error {
        match !is_of_budget(&error) && self.has_memory() && self.next_odds(budget).is_ok() {
            true => error.or_cure(message![setting("next"), " gives the odds of the coming roll"]),
            false => error,
        }
    }

    /// The odds of the coming roll alone, with no waits. They exist where there is no long run,
    /// as for a ladder with a top.
    ///
    /// # Errors
    /// If a formula fails in that roll, and past the budget.
    pub fn next_odds(&self, budget: &Budget) -> Result<Odds> {
        self.odds_over(Span::Next, budget)
    }

    /// The odds, with or without the waits, which are most of the work when there is memory.
    pub(crate) fn odds_with(&self, waits: bool, budget: &Budget) -> Result<Odds> {
        self.odds_over(if waits { Span::WithWaits } else { Span::LongRun }, budget)
    }

    /// With `only`, the rest may be missing or wrong.
    pub(super) fn some_odds(
        &self,
        span: Span,
        only: Option<&Only>,
        budget: &Budget,
    ) -> Result<LongRun> {
        if self.has_memory() || self.avoids_repeats() {
            return in_groups(self, span, only, budget);
        }
        let summed = only.filter(|only| !only.amounts).map(|only| Summed {
            outcomes: only.outcomes.iter().copied().collect(),
            ..Summed::default()
        });
        long_run(&Slice::whole(self), summed.as_ref(), span, budget)
    }

    fn odds_over(&self, span: Span, budget: &Budget) -> Result<Odds> {
        let mut found = self.some_odds(span, None, budget)?;
        let rules = self.checked();
        let outcomes = rules.outcomes_of(self.number).into_iter().map(|number| {
            let (outcome, zero) = (rules.outcome_names[number].clone(), || Ratio::ZERO.into());
            let Some(found) = found.outcomes.remove(&number) else {
                return OutcomeOdds {
                    outcome,
                    chance: zero(),
                    next: zero(),
                    expected: zero(),
                    wait: None,
                };
            };
            OutcomeOdds {
                outcome,
                chance: found.chance.into(),
                next: found.next.into(),
                expected: found.expected.into(),
                wait: found.wait,
            }
        });
        Ok(Odds {
            outcomes: outcomes.collect(),
            nothing: found.nothing.within_unit().into(),
            damage: found.damage.into(),
            value: found.value.into(),
            pushed_off: pushed_off(self),
        })
    }
}

/// Solves together the outcomes, and the rows' damage and value, that depend on the same memory.
fn in_groups(table: &Table, span: Span, only: Option<&Only>, budget: &Budget) -> Result<LongRun> {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Figure {
        Outcome(usize),
        Price(At),
    }
    let links = Links::new(table);
    let mut figures = BTreeMap::<Figure, Vec<(At, Depth)>>::new();
    let twins = twins(table, &links);
    for (at, row) in links.rows() {
        let twin = twins.get(&at);
        if twin.is_some_and(|&twin| Some(twin) != row.outcome) {
            continue;
        }
        row.outcome.into_iter().for_each(|outcome| {
            figures.entry(Figure::Outcome(outcome)).or_default().push((at, Depth::Counted))
        });
        if twin.is_none() && (row.damage.is_some() || row.value.is_some()) {
            figures.insert(Figure::Price(at), vec![(at, Depth::Priced)]);
        }
    }
    if let Some(only) = only {
        let stand_ins: BTreeSet<_> = twins.values().collect();
        figures.retain(|figure, _| match figure {
            Figure::Outcome(outcome) => {
                only.outcomes.contains(outcome) || stand_ins.contains(outcome)
            }
            Figure::Price(_) => only.amounts,
        });
    }
    let mut slots_behind = FxHashMap::<Vec<(usize, Vec<usize>)>, BTreeSet<usize>>::default();
    let mut groups = BTreeMap::<BTreeSet<usize>, (Summed, Vec<(At, Depth)>)>::new();
    for (figure, rows) in figures {
        let mut own: Vec<_> =
            rows.iter().map(|&(at, depth)| (at.0, links.slots_read(at, depth))).collect();
        own.dedup();
        let slots =
            slots_behind.entry(own).or_insert_with(|| links.needs(rows.iter().copied()).slots);
        let (summed, all_rows) = groups.entry(slots.clone()).or_default();
        match figure {
            Figure::Outcome(outcome) => summed.outcomes.insert(outcome),
            Figure::Price(at) => summed.priced.insert(at),
        };
        all_rows.extend(rows);
    }
    let mut all = LongRun::default();
    let slice =
        |rows: &[(At, Depth)]| Slice::new(table, &links, &links.needs(rows.iter().copied()));
    // Those that may not fit come first, so that no long work is done before a refusal.
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_cached_key(|(slots, (_, rows))| {
        Reverse((slots.len() > 1).then(|| slice(rows).most_states()).filter(|&it| it > MANY_STATES))
    });
    for (_, (summed, rows)) in groups {
        let found = long_run(&slice(&rows), Some(&summed), span, budget)?;
        all.outcomes.extend(found.outcomes);
        (all.damage, all.value) = (all.damage.plus(&found.damage), all.value.plus(&found.value));
    }
    let (rules, stats) = (table.checked(), &table.scenario.0.values.stats);
    for (&(number, index), twin) in &twins {
        let (row, inputs) = (&rules.tables[number].rows[index], &inputs(stats, &[]));
        let Some(found) = all.outcomes.get(twin).cloned() else { continue };
        for (sum, amount) in [&mut all.damage, &mut all.value].into_iter().zip(row.amounts()) {
            let each = mean(amount, inputs).map_err(|error| error.at(&row.place))?;
            *sum = sum.plus(&found.expected.times(&each));
        }
        all.outcomes.extend(row.outcome.map(|outcome| (outcome, found)));
    }
    if only.is_some() {
        return Ok(all);
    }
    all.nothing = nothing(
        table,
        &links,
        &all.outcomes.values().map(|found| &found.chance).collect::<Vec<_>>(),
        span,
        budget,
    )?;
    Ok(all)
}

/// Tables with memory are left out: for them, pushing off is how a guarantee is made.
fn pushed_off(table: &Table) -> Vec<PushedOff> {
    let (rules, values) = (table.checked(), &table.scenario.0.values);
    let mut pushed = Vec::new();
    for number in rules.reached(table.number).into_iter().rev() {
        let own = &rules.tables[number];
        // A table that no roll enters may have a formula that fails.
        let Some(Ok(asks)) = (own.mode.pushes_off() && own.frame.is_empty())
            .then(|| values.asks(rules, number, &[]))
        else {
            continue;
        };
        let fixes = values
            .fixes
            .get(&number)
            .into_iter()
            .flat_map(|fixes| fixes.pins.iter().chain(&fixes.adjustments));
        let fixed: Vec<_> = fixes.flat_map(|fix| &fix.rows).collect();
        let widths = own.share_out::<Ratio, Enclosure>(asks.clone()).widths;
        for (index, (asked, left)) in
            asks.into_iter().zip(widths).enumerate().filter(|(index, _)| !fixed.contains(&index))
        {
            if asked.as_ref().map_or(left.is_zero(), |asked| {
                left.order(&Enclosure::of(asked)).is_some_and(|order| order.is_lt())
            }) {
                let row = rules.row_name(&own.rows[index]).unwrap_or("").to_owned();
                pushed.push(PushedOff {
                    table: rules.table_names[number].clone(),
                    row,
                    at: (number, index),
                    asked,
                    left: left.into(),
                });
            }
        }
    }
    pushed
}

impl Odds {
    /// The memory that it takes, but for its waits.
    pub(super) fn bytes(&self) -> usize {
        let long = |it: &OutcomeOdds| {
            let others = [&it.next, &it.expected].into_iter().filter(|other| **other != it.chance);
            others
                .chain([&it.chance])
                .filter_map(Quantity::exact)
                .map(Ratio::heap_bytes)
                .sum::<usize>()
        };
        let lists =
            vec_bytes(&self.outcomes) + vec_bytes(&self.pushed_off) + 64 * self.pushed_off.len();
        size_of::<Self>() + lists + self.outcomes.iter().map(long).sum::<usize>()
    }

    /// Every outcome that the table names, in the order in which its rows lead to them.
    pub fn outcomes(&self) -> &[OutcomeOdds] {
        &self.outcomes
    }

    /// The outcome of this name.
    pub fn outcome(&self, name: &str) -> Option<&OutcomeOdds> {
        self.outcomes.iter().find(|odds| odds.outcome() == name)
    }

    /// The chance that a roll gives no outcome.
    pub fn nothing(&self) -> &Quantity {
        &self.nothing
    }

    /// The mean damage of a roll.
    pub fn damage(&self) -> &Quantity {
        &self.damage
    }

    /// The mean value of a roll.
    pub fn value(&self) -> &Quantity {
        &self.value
    }

    /// The rows that are pushed off, in part or wholly, in the tables that have no memory.
    pub fn pushed_off(&self) -> &[PushedOff] {
        &self.pushed_off
    }
}

impl OutcomeOdds {
    /// The outcome's name.
    pub fn outcome(&self) -> &str {
        &self.outcome
    }

    /// The chance of at least one in a roll.
    pub fn chance(&self) -> &Quantity {
        &self.chance
    }

    /// The chance of at least one in the coming roll. Without memory it equals `chance`.
    pub fn next(&self) -> &Quantity {
        &self.next
    }

    /// The mean count in a roll.
    pub fn expected(&self) -> &Quantity {
        &self.expected
    }

    /// The rolls up to and including the first that gives it, unless its chance is 0. The odds
    /// in a sweep have none.
    pub fn wait(&self) -> Option<&Wait> {
        self.wait.as_deref()
    }
}

impl PushedOff {
    /// The table's name.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The row's outcome or, without one, the table that it rolls. An empty row has neither.
    pub fn row(&self) -> &str {
        &self.row
    }

    /// The chance that it asks for, or `None` for `rest`.
    pub fn asked(&self) -> Option<&Ratio> {
        self.asked.as_ref()
    }

    /// The chance that is left for it, before any pin or adjustment.
    pub fn left(&self) -> &Quantity {
        &self.left
    }
}

//! Which outcomes have a chance above 0 in the long run, at one value of the stat.
//!
//! No odds need be worked out for that. A table's memory moves only with its own picks, whoever
//! rolls it, so each table can be asked alone which rows it takes again and again. An outcome is
//! possible if such rows lead to it.

use std::collections::BTreeMap;
use std::convert::Infallible;

use rustc_hash::{FxHashMap, FxHashSet};

use super::traced::Traced;
use crate::analysis::needs::{Depth, Links};
use crate::analysis::slice::{NO_HORIZON, horizon_for};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::Reach;
use crate::markov::{Components, States};
use crate::number::{Arithmetic, Ratio, Scalar};
use crate::table::{Checked, Expr, Input, Table, TableRules, Values, inputs};

/// How far a counter without a horizon is followed.
const LONGEST_RUN: u64 = 20_000;
/// The work of evaluating one row in traced numbers, with its share of the search.
const STEPS_FOR_A_ROW: u64 = 8000;

/// The numbers of the possible outcomes, ascending.
pub(super) type Support = Vec<usize>;

/// Rows of one table that depend on the same counters.
struct Group {
    rows: Vec<usize>,
    /// By row of the table, how much of it matters to these rows and their counters.
    depths: Vec<Option<Depth>>,
}

pub(super) struct Prober<'a> {
    table: &'a Table,
    stat: usize,
    /// By stat, whether a chance or a count reads it.
    matters: Vec<bool>,
    /// By table with counters, and then by the counters that they depend on.
    groups: FxHashMap<usize, BTreeMap<Vec<usize>, Group>>,
    budget: &'a Budget,
    /// The rows that have been evaluated.
    pub(super) work: u64,
}

impl<'a> Prober<'a> {
    pub(super) fn new(table: &'a Table, stat: usize, budget: &'a Budget) -> Self {
        let (rules, links) = (table.checked(), Links::new(table));
        let mut groups = FxHashMap::<usize, BTreeMap<_, Group>>::default();
        for (at, _) in links.rows().filter(|(at, _)| !rules.tables[at.0].counters.is_empty()) {
            let (own, needs) = (&rules.tables[at.0], links.needs([(at, Depth::Counted)]));
            let counters = 0..own.counters.len();
            let counters = counters.filter(|slot| needs.slots.contains(&(own.slots.start + slot)));
            let empty = || Group { rows: Vec::new(), depths: vec![None; own.rows.len()] };
            let group =
                groups.entry(at.0).or_default().entry(counters.collect()).or_insert_with(empty);
            group.rows.push(at.1);
            for (&(_, row), &depth) in needs.rows.iter().filter(|(needed, _)| needed.0 == at.0) {
                group.depths[row] = group.depths[row].max(Some(depth));
            }
        }
        let matters = stats_that_matter(table, &links);
        Self { table, stat, matters, groups, budget, work: 0 }
    }

    /// The most rows that a search evaluates before it settles for less.
    pub(super) fn allowance(&self) -> u64 {
        self.budget.affords(STEPS_FOR_A_ROW)
    }

    /// The support when the stat's base is `base`, which may be moving.
    pub(super) fn support(&mut self, base: &Traced) -> Result<Support> {
        let (rules, values) = (self.table.checked(), self.values(base)?);
        self.work += rules.stats.len() as u64;
        let (mut support, mut entered) = (Vec::new(), FxHashSet::default());
        let mut open = vec![self.table.number];
        while let Some(number) = open.pop() {
            for row in self.lasting_rows(&values, number)? {
                let row = &rules.tables[number].rows[row];
                support.extend(row.outcome);
                open.extend(row.then.filter(|&then| entered.insert(then)));
            }
        }
        support.sort_unstable();
        support.dedup();
        Ok(support)
    }

    /// Stats that only damage or other tables read stand still, so that their steps and curves
    /// are not taken for the odds'.
    fn values(&self, base: &Traced) -> Result<Values<Traced>> {
        let (rules, choices) = (self.table.checked(), &self.table.scenario.0.choices);
        let value = base.moving().unwrap_or_else(|| base.ratio());
        let plain = choices.values(rules, |stat| (stat == self.stat).then(|| value.clone()))?;
        choices.values(rules, |stat| match stat {
            _ if stat == self.stat => Some(base.clone()),
            _ if self.matters[stat] || choices.bases[stat].is_some() => None,
            _ => {
                let still = rules.stats[stat].base.expr.value(&inputs(&plain.stats, &[]));
                still.ok().as_ref().map(Traced::of)
            }
        })
    }

    /// The rows that a table takes again and again, with a count above 0.
    fn lasting_rows(&mut self, values: &Values<Traced>, number: usize) -> Result<Vec<usize>> {
        let rules = self.table.checked();
        let own = &rules.tables[number];
        let Some(groups) = self.groups.get(&number) else {
            // Without counters any memory comes back to a new player's, which has every card.
            self.work += own.rows.len() as u64;
            let memory = vec![0; own.slots.len()];
            let widths = values.pick::<Traced>(rules, number, &memory)?.widths;
            let taken = (0..own.rows.len()).filter(|&row| !widths[row].is_zero());
            return counted(own, taken, &inputs(&values.stats, &memory));
        };
        let reach = |stat: usize| {
            let (low, high) = values.stats[stat].ends().unzip();
            Reach::between(low, high)
        };
        let (is_fixed, mut lasting) = (values.fixes.contains_key(&number), Vec::new());
        for (counters, group) in groups {
            let mut horizons = vec![None; own.counters.len()];
            for &slot in counters {
                // It holds wherever the stat is within the trace, and not only where it is now.
                horizons[slot] = Some(horizon_for(own, is_fixed, &reach, &group.depths, slot));
            }
            let start = &self.table.start()[own.slots.clone()];
            let walk = Walk { rules, values, number, horizons, start, rows: &group.rows };
            let most = self.work + self.allowance().max(1 << 20);
            lasting.extend(walk.lasting_rows(&mut self.work, most)?);
        }
        Ok(lasting)
    }
}

fn stats_that_matter(table: &Table, links: &Links<'_>) -> Vec<bool> {
    let rules = table.checked();
    let of_rows =
        links.rows().flat_map(|(_, row)| row.share.iter().chain(&row.when).chain([&row.count]));
    let of_pins = rules.buffs.iter().flat_map(|buff| &buff.pins).map(|pin| &pin.1);
    let mut open: Vec<_> = of_rows.chain(of_pins).flat_map(Expr::inputs).collect();
    let mut matters = vec![false; rules.stats.len()];
    while let Some(input) = open.pop() {
        if let Input::Stat(number) = input
            && !std::mem::replace(&mut matters[number], true)
        {
            let stat = &rules.stats[number];
            let terms = stat.effects.iter().map(|effect| &effect.2).chain([&stat.base]);
            open.extend(terms.flat_map(|term| term.expr.inputs()));
        }
    }
    matters
}

/// Those of the rows whose count can be 1 or more.
fn counted(
    table: &TableRules,
    rows: impl Iterator<Item = usize>,
    inputs: &impl Fn(Input) -> Traced,
) -> Result<Vec<usize>> {
    let is_enough = |count: &Traced| count.compare(&Traced::one()).is_ge();
    let is_counted = |count: &Expr| -> Result<bool> {
        let Some(dice) = count.formula().filter(|count| count.is_random()) else {
            return Ok(is_enough(&count.value(inputs)?));
        };
        let moves = dice.inputs().into_iter().any(|input| inputs(input).moving().is_some());
        if let Some(counts) = moves.then(|| dice.possible(inputs)).flatten() {
            return Ok(counts.iter().any(is_enough));
        }
        let plain = |input| inputs(input).ratio();
        Ok(dice.outline(&plain)?.is_natural || dice.repeats(&plain)?.0 > Ratio::ZERO)
    };
    let kept = rows.map(|row| Ok(is_counted(&table.rows[row].count)?.then_some(row)));
    kept.filter_map(Result::transpose).collect()
}

/// The memories of one table, as far as some rows depend on them.
struct Walk<'a> {
    rules: &'a Checked,
    values: &'a Values<Traced>,
    number: usize,
    /// By counter, the count from which all are alike, or `None` if it does not matter.
    horizons: Vec<Option<u64>>,
    start: &'a [u64],
    rows: &'a [usize],
}

impl Walk<'_> {
    fn merged(&self, mut memory: Vec<u64>) -> Vec<u64> {
        for ((counter, horizon), start) in memory.iter_mut().zip(&self.horizons).zip(self.start) {
            *counter = horizon.map_or(*start, |horizon| horizon.min(*counter));
        }
        memory
    }

    /// The memories that one roll can leave, and which of the rows it can take.
    fn step(&self, memory: &[u64]) -> Result<(Vec<Vec<u64>>, Vec<usize>)> {
        let table = &self.rules.tables[self.number];
        let pick = self.values.pick::<Traced>(self.rules, self.number, memory)?;
        let is_possible: Vec<_> = pick.widths.iter().map(|width| !width.is_zero()).collect();
        let mut ends = vec![memory.to_vec()];
        table.enter(&mut ends[0]);
        for part in pick.parts() {
            let rows = part.rows.clone().filter(|&row| is_possible[row]).map(Some);
            let choices = rows.chain((!part.nothing.is_zero()).then_some(None));
            let after = |choice: Option<usize>| {
                ends.iter().cloned().map(move |mut end| {
                    choice.into_iter().for_each(|row| table.take(row, &mut end));
                    self.merged(end)
                })
            };
            ends = choices.flat_map(after).collect();
            ends.sort_unstable();
            ends.dedup();
        }
        Ok((ends, self.rows.iter().copied().filter(|&row| is_possible[row]).collect()))
    }

    fn lasting_rows(&self, work: &mut u64, most: u64) -> Result<Vec<usize>> {
        let table = &self.rules.tables[self.number];
        let (mut states, mut steps) = (States::new(), Vec::<(Vec<u32>, Vec<usize>)>::new());
        states.number(&self.merged(self.start.to_vec()));
        while steps.len() < states.len() {
            let memory = states.words(steps.len());
            let runs_on = |slot: usize| {
                self.horizons[slot] == Some(NO_HORIZON)
                    && memory[slot] > self.start[slot] + LONGEST_RUN
            };
            if *work > most || (0..self.horizons.len()).any(runs_on) {
                let name = &self.rules.table_names[self.number];
                return Err(Error::limit(format!(
                    "table `{name}` has too many memories to follow"
                )));
            }
            let (ends, taken) = self.step(&memory)?;
            *work += (table.rows.len() + ends.len()) as u64;
            steps.push((ends.iter().map(|end| states.number(end)).collect(), taken));
        }
        let (mut search, mut lasting) = (Components::default(), Vec::new());
        search.reset(states.len());
        let successors = |state: u32, list: &mut Vec<u32>| {
            list.extend(&steps[state as usize].0);
            Ok::<(), Infallible>(())
        };
        while let Ok(Some(class)) = search.next(0, successors) {
            let inside: FxHashSet<_> = class.iter().collect();
            if class
                .iter()
                .flat_map(|&state| &steps[state as usize].0)
                .all(|end| inside.contains(end))
            {
                for &state in class {
                    let (memory, taken) = (states.words(state as usize), &steps[state as usize].1);
                    lasting.extend(counted(
                        table,
                        taken.iter().copied(),
                        &inputs(&self.values.stats, &memory),
                    )?);
                }
            }
        }
        Ok(lasting)
    }
}

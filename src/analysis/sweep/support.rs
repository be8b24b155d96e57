//! Which outcomes have a chance above 0 in the long run, at one value of the stat.
//!
//! No odds need be worked out for that. Each table is asked alone which rows it takes again and
//! again, and an outcome is possible if such rows lead to it. Tables that
//! share memory are asked [together](super::shared).

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::alone::Alone;
use crate::analysis::growth::LONGEST_RUN;
use crate::analysis::horizon::{Horizon, horizon_for};
use crate::analysis::long_run::Span;
use crate::analysis::needs::{Depth, Links};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::Reach;
use crate::number::{Arithmetic, Ratio, Scalar, Traced};
use crate::table::{Expr, Operand, Slot, Table, TableRules, Values, inputs};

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
    pub(super) table: &'a Table,
    pub(super) stat: usize,
    pub(super) span: Span,
    is_shared: bool,
    /// By stat, whether a chance or a count reads it.
    matters: Vec<bool>,
    /// By table with counters, and then by the slots of the counters that they depend on.
    groups: FxHashMap<usize, BTreeMap<Vec<usize>, Group>>,
    pub(super) budget: &'a Budget,
    /// The rows that have been evaluated.
    pub(super) work: u64,
}

impl<'a> Prober<'a> {
    pub(super) fn new(table: &'a Table, stat: usize, span: Span, budget: &'a Budget) -> Self {
        let (rules, links) = (table.checked(), Links::new(table));
        let mut groups = FxHashMap::<usize, BTreeMap<_, Group>>::default();
        for (at, _) in links.rows().filter(|(at, _)| rules.tables[at.0].frame.has_counters()) {
            let (own, needs) = (&rules.tables[at.0], links.needs([(at, Depth::Counted)]));
            let counters = rules.counters(own).map(|(slot, _)| slot);
            let counters = counters.filter(|slot| needs.slots.contains(slot));
            let empty = || Group { rows: Vec::new(), depths: vec![None; own.rows.len()] };
            let group =
                groups.entry(at.0).or_default().entry(counters.collect()).or_insert_with(empty);
            group.rows.push(at.1);
            for (&(_, row), &depth) in needs.rows.iter().filter(|(needed, _)| needed.0 == at.0) {
                group.depths[row] = group.depths[row].max(Some(depth));
            }
        }
        // Without counters, whatever a full bag or a fresh pool of weights can give, it gives again.
        let is_alone = |&number: &usize| {
            let own = &rules.tables[number];
            let counts = || own.rows.iter().any(|row| row.count.reads_variables());
            let is_pool = own.mode.is_weighted() && own.frame.entered().is_empty();
            own.no_repeats.is_none() && links.is_self_contained(number)
                || is_pool && !own.frame.has_counters() && !counts()
        };
        let is_shared = span == Span::Next || !links.reached.iter().all(is_alone);
        let matters = stats_that_matter(table, &links, is_shared);
        Self { table, stat, span, is_shared, matters, groups, budget, work: 0 }
    }

    /// The most rows that a search evaluates before it settles for less.
    pub(super) fn allowance(&self) -> u64 {
        self.budget.affords(STEPS_FOR_A_ROW)
    }

    /// The support when the stat's base is `base`, which may be moving.
    pub(super) fn support(&mut self, base: &Traced) -> Result<Support> {
        let (rules, values) = (self.table.checked(), self.values(base)?);
        self.work += rules.stats.len() as u64;
        if self.is_shared {
            return self.shared_support(base, &values);
        }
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
            let memory = vec![0; own.frame.slots().len()];
            let widths = values.pick::<Traced>(rules, number, &memory)?.widths;
            let taken = (0..own.rows.len()).filter(|&row| !widths[row].is_zero());
            return counted(own, taken, &inputs(&values.stats, &memory));
        };
        let reach = |stat: usize| {
            let (low, high) = values.stats[stat].ends().unzip();
            Reach::between(low, high)
        };
        let (is_fixed, mut lasting) = (values.fixes.contains_key(&number), Vec::new());
        let start = &self.table.start()[own.frame.slots()];
        for (counters, group) in groups {
            // A horizon holds wherever the stat is within the trace, and not only where it is now.
            let horizon = |(index, slot)| match rules.layout[slot] {
                Slot::Since { .. } => (counters.contains(&slot))
                    .then(|| horizon_for(own, is_fixed, &reach, &group.depths, index)),
                Slot::Drawn { .. } => Some(Horizon::NONE),
                Slot::Variable { .. } | Slot::Taken { .. } | Slot::Entered { .. } => None,
            };
            let horizons: Vec<_> = own.frame.slots().enumerate().map(horizon).collect();
            let (mut alone, mut taken) = (Alone::new(&own.frame, start, &horizons), Vec::new());
            let most = self.work + self.allowance().max(1 << 20);
            while let Some(memory) = alone.explorer.pending() {
                let runs_on = |index: usize| {
                    horizons[index] == Some(Horizon::NONE)
                        && matches!(rules.layout[own.frame.slot(index)], Slot::Since { .. })
                        && memory[index] > start[index] + LONGEST_RUN
                };
                if self.work > most || (0..horizons.len()).any(runs_on) {
                    let name = &rules.table_names[number];
                    return Err(Error::limit(format!(
                        "table `{name}` has too many memories to follow"
                    )));
                }
                let pick = values.pick::<Traced>(rules, number, &memory)?;
                let rows = group.rows.iter().copied().filter(|&row| !pick.widths[row].is_zero());
                taken.push(rows.collect::<Vec<_>>());
                self.work += (own.rows.len() + alone.roll(memory, &pick, usize::MAX)) as u64;
            }
            for state in alone.explorer.chain.closed_classes().concat() {
                let memory = alone.explorer.states.words(state as usize);
                let rows = taken[state as usize].iter().copied();
                lasting.extend(counted(own, rows, &inputs(&values.stats, &memory))?);
            }
        }
        Ok(lasting)
    }
}

fn stats_that_matter(table: &Table, links: &Links<'_>, is_shared: bool) -> Vec<bool> {
    let rules = table.checked();
    let of_rows =
        links.rows().flat_map(|(_, row)| row.share.iter().chain(&row.when).chain([&row.count]));
    let of_pins = rules.buffs.iter().flat_map(|buff| &buff.pins).map(|pin| &pin.1);
    let mut open: Vec<_> = of_rows.chain(of_pins).flat_map(Expr::inputs).collect();
    if is_shared {
        let stepping = links.rows().filter(|(_, row)| !row.steps.is_empty());
        open.extend(stepping.flat_map(|(_, row)| row.inputs()));
        open.extend(rules.variables.iter().flat_map(|variable| variable.start.inputs()));
    }
    let mut matters = vec![false; rules.stats.len()];
    while let Some(input) = open.pop() {
        if let Operand::Stat(number) = input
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
pub(super) fn counted(
    table: &TableRules,
    rows: impl Iterator<Item = usize>,
    inputs: &impl Fn(Operand) -> Traced,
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
        Ok(dice.repeats(&|input| inputs(input).ratio())?.0 > Ratio::ZERO)
    };
    let kept = rows.map(|row| Ok(is_counted(&table.rows[row].count)?.then_some(row)));
    kept.filter_map(Result::transpose).collect()
}

//! What every probe of one table and one stat starts from: the stats that matter, the rows that
//! share counters, and the work that is allowed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::analysis::long_run::Span;
use crate::analysis::needs::{Depth, Links};
use crate::budget::Budget;
use crate::error::Result;
use crate::formula::Reach;
use crate::number::{Arithmetic, Ratio, Scalar, Traced};
use crate::table::{Expr, Operand, Table, TableRules};

/// The work of evaluating one row in traced numbers, with its share of the search.
const STEPS_FOR_A_ROW: u64 = 8000;

/// The numbers of the possible outcomes, ascending.
pub(super) type Support = Vec<usize>;

/// Rows of one table that depend on the same counters.
pub(super) struct Group {
    pub(super) rows: Vec<usize>,
    /// By row of the table, how much of it matters to these rows and their counters.
    pub(super) depths: Vec<Option<Depth>>,
}

pub(super) struct Prober<'a> {
    pub(super) table: &'a Table,
    pub(super) stat: usize,
    pub(super) span: Span,
    pub(super) is_shared: bool,
    /// By stat, whether a chance or a count reads it.
    pub(super) matters: Vec<bool>,
    /// By table with counters, and then by the slots of the counters that they depend on.
    pub(super) groups: FxHashMap<usize, BTreeMap<Vec<usize>, Group>>,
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
}

fn stats_that_matter(table: &Table, links: &Links<'_>, is_shared: bool) -> Vec<bool> {
    let rules = table.checked();
    let of_rows = links.rows().flat_map(|(_, row)| row.deciders().chain([&row.count]));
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

/// What a stat can be within the trace's range.
pub(super) fn reach(stat: &Traced) -> Reach {
    let (low, high) = stat.ends().unzip();
    Reach::between(low, high)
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

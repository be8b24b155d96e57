//! What becomes of each row of a table, over all the memories that the table can reach.

use std::cmp::Ordering;

use super::flaws::Subject;
use super::shared::{Reached, can_fail};
use crate::analysis::alone::Alone;
use crate::analysis::horizon::{Horizon, counter_horizon};
use crate::analysis::measure::Inputs;
use crate::analysis::needs::Depth;
use crate::analysis::phrases::memory_called;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::Reach;
use crate::number::{Arithmetic, Enclosure, Quantity, Ratio, Wide};
use crate::table::{Checked, Expr, Pick, Row, Scenario, Slot, TableRules, Values, inputs};

#[derive(Clone, Default)]
pub(super) struct RowFacts {
    /// Whether it ever asks for a chance above 0.
    pub(super) asks: bool,
    /// Whether the rows before it ever leave it anything, and all that it asks for.
    pub(super) gets_some: bool,
    pub(super) gets_all: bool,
    /// Whether it is ever taken, with a count above 0.
    pub(super) comes_up: bool,
    /// Whether what it asks for changes with memory.
    pub(super) varies: bool,
    /// What it first asks for and what it then gets, unless it asks for the rest.
    pub(super) first: Option<[Wide; 2]>,
}

pub(super) struct Survey {
    /// By row.
    pub(super) rows: Vec<RowFacts>,
    /// What the rows ask of a new player's roll.
    pub(super) asks: Vec<Option<Ratio>>,
    /// Whether every memory was seen.
    pub(super) is_complete: bool,
    /// Where it uses the state: a failure after which the search went on, the tables on which its
    /// memories depend, and whether the search stopped at a limit.
    pub(super) failure: Option<(Subject, Error)>,
    pub(super) tables: Vec<usize>,
    pub(super) is_cut: bool,
}

impl Survey {
    /// Looks at no more than `most` memories. A bag's rows are judged when it is full, since each
    /// of its cards is drawn in the end.
    pub(super) fn of(
        scenario: &Scenario,
        number: usize,
        most: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let (rules, values) = (scenario.checked(), &scenario.0.values);
        let table = &rules.tables[number];
        let mut survey = Self {
            rows: vec![RowFacts::default(); table.rows.len()],
            asks: Vec::new(),
            is_complete: true,
            failure: None,
            tables: Vec::new(),
            is_cut: false,
        };
        let mut rows = rules.tables.iter().flat_map(|table| &table.rows);
        let is_steered = table.frame.has_counters() && !table.frame.refilled().is_empty();
        if table.uses_state() || is_steered && rows.any(|row| row.refills().any(|it| it == number))
        {
            let reached =
                Reached::of(scenario, number, 2 * (most * table.rows.len()) as u64, budget)?;
            for entry in &reached.entries {
                // The search has met whatever fails.
                let _ = survey.visit(rules, values, number, entry);
            }
            for &(_, row) in reached.visits.repeated.borrow().range((number, 0)..(number + 1, 0)) {
                survey.rows[row].comes_up = true;
            }
            let Reached { failure, tables, is_complete, is_cut, .. } = reached;
            return Ok(Self { failure, tables, is_complete, is_cut, ..survey });
        }
        let depths = vec![Some(Depth::Priced); table.rows.len()];
        let is_fixed = values.fixes.contains_key(&number);
        let stats = |stat: usize| Reach::exactly(values.stats[stat].clone());
        let horizon = |(index, slot)| match rules.layout[slot] {
            Slot::Since { .. } => Some(counter_horizon(table, is_fixed, &stats, &depths, index)),
            Slot::Taken { .. } if Self::follows_taken(table) => Some(Horizon::NONE),
            Slot::Drawn { .. } | Slot::Taken { .. } => None,
            Slot::Variable { .. } | Slot::Entered { .. } => None,
        };
        let horizons: Vec<_> = table.frame.slots().enumerate().map(horizon).collect();
        let start = vec![0; horizons.len()];
        survey.asks = values.asks(rules, number, &start)?;
        let mut alone = Alone::new(&table.frame, &start, &horizons);
        for _ in 0..most {
            let Some(mut memory) = alone.explorer.pending() else { break };
            let opened = values.open(rules, number, &[], &mut memory);
            let pick = opened.and_then(|()| survey.visit(rules, values, number, &memory)).map_err(
                |error| memory_called(rules, table, &memory).into_iter().fold(error, Error::during),
            )?;
            let kept = if survey.is_complete { most + 1 } else { 0 };
            survey.is_complete &= alone.roll(memory, &pick, kept, budget).is_ok();
            survey.is_complete &= alone.explorer.states.len() <= most;
        }
        Ok(survey)
    }

    /// Whether it matters which rows were taken. With plain weights the others are merely likelier.
    pub(super) fn follows_taken(table: &TableRules) -> bool {
        table.no_repeats.is_some() && (!table.mode.is_weighted() || table.frame.has_counters())
    }

    fn visit(
        &mut self,
        rules: &Checked,
        values: &Values<Ratio>,
        number: usize,
        memory: &[u64],
    ) -> Result<Pick<Enclosure>> {
        let table = &rules.tables[number];
        let asks = values.asks(rules, number, memory)?;
        if self.asks.is_empty() {
            self.asks.clone_from(&asks);
        }
        let shared: Pick<Enclosure> = table.share_out(asks.clone());
        let pick: Pick<Enclosure> = values.pick(rules, number, memory)?;
        for (index, (facts, ask)) in self.rows.iter_mut().zip(&asks).enumerate() {
            let (row, width) = (&table.rows[index], &shared.widths[index]);
            if !ask.as_ref().is_some_and(Ratio::is_zero) {
                if !std::mem::replace(&mut facts.asks, true) {
                    let got = Wide::from(&Quantity::from(width.clone()));
                    // It is told only if it is less, which its digits may not show.
                    let less = |ask| if got == ask { got.bounding(Ordering::Less) } else { got };
                    facts.first = ask.as_ref().map(Wide::from).map(|ask| [ask, less(ask)]);
                }
                let is_cut = |ask: &Ratio| {
                    table.mode.pushes_off()
                        && width.order(&Enclosure::of(ask)) == Some(Ordering::Less)
                };
                facts.gets_some |= !width.is_zero();
                facts.gets_all |= !width.is_zero() && !ask.as_ref().is_some_and(is_cut);
            }
            facts.varies |= *ask != self.asks[index];
            let is_news = !facts.comes_up || row.exprs().any(Expr::reads_memory);
            if is_news && !pick.widths[index].is_zero() && !row.count.reads_variables() {
                facts.comes_up |= yields(row, &inputs(&values.stats, memory))?;
            }
        }
        Ok(pick)
    }
}

/// Whether a row that is taken can have a count above 0. Fails if taking it could.
fn yields(row: &Row, inputs: Inputs<'_>) -> Result<bool> {
    if can_fail(&row.count, inputs)?.is_some_and(|count| count < Ratio::ONE) {
        return Ok(false);
    }
    let mut amounts = row.damage.iter().chain(&row.value).filter(|it| !it.reads_variables());
    amounts.try_for_each(|expr| can_fail(expr, inputs).map(drop))?;
    Ok(true)
}

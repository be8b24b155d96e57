//! The likeliest paths from each table, folded from those of the tables that it rolls.
//!
//! A path's chance rises with the chance of its rest, so a table's best paths go on along the best
//! of its sub-tables, and no others are ever looked at.

use std::cmp::Ordering;
use std::rc::Rc;

use dashu_base::{BitTest, UnsignedAbs};
use rustc_hash::{FxHashMap, FxHashSet};

use super::along::{Frequency, along};
use super::within::for_each_entry;
use crate::analysis::alone::table_alone;
use crate::analysis::fold::counts;
use crate::analysis::long_run::Span;
use crate::analysis::needs::{At, Links};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Ratio};
use crate::table::{Row, Table, TableRules, inputs};

/// A row that leads to the outcome.
pub(super) struct Hop {
    pub(super) at: At,
    /// For one roll of its table: the chance that it is taken with a count above 0, and its mean
    /// count.
    pub(super) frequency: Frequency,
    /// Each count above 0, ascending, with the chance that a roll takes the row so often.
    counts: Vec<(Ratio, Enclosure)>,
}

/// A path from some table on.
pub(super) struct Route {
    pub(super) step: Rc<Hop>,
    pub(super) rest: Option<Rc<Route>>,
    /// For one roll of that table, taking its steps to be independent of each other.
    pub(super) frequency: Frequency,
}

pub(super) struct Best {
    /// The likeliest first, and in file order where they are equal.
    pub(super) routes: Vec<Rc<Route>>,
    /// How many there are in all.
    pub(super) total: Ratio,
}

pub(super) struct Ranking<'a> {
    table: &'a Table,
    links: &'a Links<'a>,
    span: Span,
    outcome: usize,
    most: usize,
    budget: &'a Budget,
    /// The tables from which rows lead to the outcome.
    leading: FxHashSet<usize>,
    known: FxHashMap<usize, Rc<Best>>,
    quota: ExactQuota,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(
        table: &'a Table,
        links: &'a Links<'a>,
        span: Span,
        outcome: usize,
        most: usize,
        budget: &'a Budget,
    ) -> Self {
        let (leading, known, quota) = Default::default();
        let mut ranking = Self { table, links, span, outcome, most, budget, leading, known, quota };
        let rules = table.checked();
        for number in rules.reached(table.number) {
            if rules.tables[number].rows.iter().any(|row| ranking.leads(row)) {
                ranking.leading.insert(number);
            }
        }
        ranking
    }

    fn onward(&self, row: &Row) -> Option<usize> {
        row.then.filter(|then| self.leading.contains(then))
    }

    fn leads(&self, row: &Row) -> bool {
        row.outcome == Some(self.outcome) || self.onward(row).is_some()
    }

    pub(super) fn best(&mut self, number: usize) -> Result<Rc<Best>> {
        if let Some(known) = self.known.get(&number) {
            return Ok(known.clone());
        }
        let rows = &self.table.checked().tables[number].rows;
        let (mut routes, mut total) = (Vec::new(), Ratio::ZERO);
        for step in self.steps(number)? {
            self.budget.report("ranking the paths", self.known.len() as u64, None)?;
            let (row, step) = (&rows[step.at.1], Rc::new(step));
            let route = |rest, frequency| Route { step: step.clone(), rest, frequency };
            if row.outcome == Some(self.outcome) {
                total += Ratio::ONE;
                self.offer(&mut routes, route(None, step.frequency.clone()));
            }
            let Some(onward) = self.onward(row) else { continue };
            let onward = self.best(onward)?;
            total += &onward.total;
            for rest in &onward.routes {
                let frequency = self.through(&step, &rest.frequency);
                if !self.offer(&mut routes, route(Some(rest.clone()), frequency)) {
                    break;
                }
            }
        }
        let best = Rc::new(Best { routes, total });
        self.known.insert(number, best.clone());
        Ok(best)
    }

    /// Puts a route in its place, and says whether that is among the best.
    fn offer(&self, routes: &mut Vec<Rc<Route>>, route: Route) -> bool {
        let place =
            routes.partition_point(|other| !is_likelier(&route.frequency, &other.frequency));
        routes.insert(place, Rc::new(route));
        routes.truncate(self.most);
        place < self.most
    }

    /// How often a roll takes a step and then, on some repeat of it, the rest of a path.
    fn through(&self, step: &Hop, rest: &Frequency) -> Frequency {
        // Written without 1 - (1 - p)^n, whose bounds would lose a tiny p.
        let either = |a: &Enclosure, b: &Enclosure| {
            self.quota.keep(a.plus(&b.times(&Enclosure::ONE.minus(a)))).within_unit()
        };
        let (mut chance, mut so_far, mut done) = (Enclosure::ZERO, Enclosure::ZERO, &Ratio::ZERO);
        for (count, share) in &step.counts {
            let more = (count - done).big().numerator().unsigned_abs();
            let in_more = (0..more.bit_len()).rev().fold(Enclosure::ZERO, |half, bit| {
                let odd = if more.bit(bit) { &rest.chance } else { &Enclosure::ZERO };
                either(&either(&half, &half), odd)
            });
            (so_far, done) = (either(&so_far, &in_more), count);
            chance = self.quota.keep(chance.plus(&share.times(&so_far)));
        }
        Frequency {
            chance: chance.within_unit(),
            expected: self.quota.keep(step.frequency.expected.times(&rest.expected)),
        }
    }

    /// The rows of a table that lead to the outcome and can be taken.
    fn steps(&self, number: usize) -> Result<Vec<Hop>> {
        let (rules, values) = (self.table.checked(), &self.table.scenario.0.values);
        let own = &rules.tables[number];
        let rows = own.rows.iter().enumerate().filter(|(_, row)| self.leads(row));
        let mut steps = Vec::new();
        if is_plain(own) {
            let widths = values.pick::<Enclosure>(rules, number, &[])?.widths;
            for (index, row) in rows.filter(|&(index, _)| !widths[index].is_zero()) {
                let step = self.plain_step((number, index), row, &widths[index]);
                steps.push(step.map_err(|error| error.at(&row.place))?);
            }
        } else {
            let alone = table_alone(self.table, number);
            let links = Links::new(&alone);
            let is_alone = self.span != Span::Next && self.links.is_self_contained(number);
            for (index, _) in rows {
                let (at, Self { span, budget, .. }) = ((number, index), self);
                let frequency = match is_alone {
                    true => along(&alone, &links, &[at], *span, budget)?,
                    false => for_each_entry(self.table, self.links, at, *span, budget)?,
                };
                let usual =
                    (frequency.expected.roughly() / frequency.chance.roughly()).round().max(1.0);
                let counts = vec![(Ratio::from(usual as u64), frequency.chance.clone())];
                steps.push(Hop { at, frequency, counts });
            }
        }
        steps.retain(|step| !step.frequency.chance.is_zero());
        Ok(steps)
    }

    fn plain_step(&self, at: At, row: &Row, width: &Enclosure) -> Result<Hop> {
        let inputs = inputs(&self.table.scenario.0.values.stats, &[]);
        let scaled = |share: Ratio| width.times(&share.into());
        // Only repeats that roll on need a list of the counts, which may be long.
        if let Some(dice) = row.count.formula().filter(|count| count.is_random())
            && self.onward(row).is_none()
        {
            let (given, mean) = dice.repeats(&inputs)?;
            let frequency = Frequency { chance: scaled(given), expected: scaled(mean) };
            return Ok(Hop { at, frequency, counts: Vec::new() });
        }
        let all = counts(row, &inputs)?;
        let counts: Vec<_> = all.chances().filter(|(count, _)| !count.is_zero()).collect();
        let frequency = Frequency {
            chance: scaled(counts.iter().map(|(_, share)| share.clone()).sum()),
            expected: scaled(counts.iter().map(|(count, share)| *count * share).sum()),
        };
        let counts = counts.into_iter().map(|(count, share)| (count.clone(), scaled(share)));
        Ok(Hop { at, frequency, counts: counts.collect() })
    }
}

/// Whether a table takes its rows, and repeats them, in the same way on every roll.
pub(super) fn is_plain(table: &TableRules) -> bool {
    table.frame.is_empty() && !table.rows.iter().any(|row| row.count.reads_variables())
}

/// Chances whose bounds overlap count as equal.
pub(super) fn is_likelier(this: &Frequency, that: &Frequency) -> bool {
    this.chance.order(&that.chance) == Some(Ordering::Greater)
}

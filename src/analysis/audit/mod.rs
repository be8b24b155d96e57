//! Tests logged rolls against a table.
//!
//! `reading` turns a roll's lines into picks, `model` counts those beside their chances, and
//! `evidence` weighs the counts.

mod evidence;
mod exact;
mod expected;
mod impossible;
mod model;
mod reading;
mod report;
mod shape;
mod statistics;

use std::rc::Rc;

use evidence::Evidence;
use expected::Expectation;
use model::Model;
pub(crate) use reading::Line;
use reading::{Reader, Reading};
use report::{About, Reason};
pub use report::{Audit, AuditedOutcome, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use shape::Shape;
use statistics::Trials;

use crate::budget::Budget;
use crate::error::{Error, Result, brief, nearest};
use crate::place::Place;
use crate::table::Table;

/// The most words held in contexts, and in readings. Past it they are summed up and forgotten.
const MOST_WORDS: usize = 1 << 20;
/// The most impossible rolls that are described, and the most unknown names that are listed.
const MOST_TOLD: usize = 10;

/// Takes a log's rolls one by one, in memory that does not grow with them.
pub(crate) struct Auditor<'a> {
    table: &'a Table,
    model: Model<'a>,
    evidence: Evidence,
    expectation: Expectation,
    /// By the memory before a roll and its lines.
    readings: FxHashMap<Box<[u64]>, Rc<Reading>>,
    reading_words: usize,
    key: Vec<u64>,
    rolls: u64,
    /// Rolls of nothing: those in the log, and those that it is taken to have left out.
    empty_rolls: u64,
    unlogged: f64,
    /// By outcome.
    observed: Vec<u64>,
    strangers: Vec<(String, u64)>,
    impossible: u64,
    reasons: Vec<Reason>,
}

impl<'a> Auditor<'a> {
    pub(crate) fn new(table: &'a Table, shape: Rc<Shape>, shows_counts: bool) -> Self {
        let has_dice = shows_counts && shape.has_counts;
        let evidence = Evidence::new(
            !shape.has_memory && shape.lapsing.is_empty(),
            shape.tables.len() == 1 && !has_dice,
        );
        let model = Model::new(table.checked(), &table.scenario.0.values, shape, shows_counts);
        Self {
            table,
            evidence,
            expectation: Expectation::new(&model),
            model,
            readings: FxHashMap::default(),
            reading_words: 0,
            key: Vec::new(),
            rolls: 0,
            empty_rolls: 0,
            unlogged: 0.0,
            observed: vec![0; table.checked().outcome_names.len()],
            strangers: Vec::new(),
            impossible: 0,
            reasons: Vec::new(),
        }
    }

    pub(crate) fn rolls(&self) -> u64 {
        self.rolls
    }

    /// Counts a roll so many times, and moves `memory` on by it once.
    pub(crate) fn roll(
        &mut self,
        memory: &mut [u64],
        lines: &[Line],
        times: u64,
        place: Option<&Place>,
    ) -> Result<()> {
        self.rolls = sum(self.rolls, times)?;
        self.empty_rolls += if lines.is_empty() { times } else { 0 };
        lines.iter().try_for_each(|line| self.observe(line.outcome, times))?;
        if times == 0 {
            return Ok(());
        }
        let reading = match self.reading(memory, lines)? {
            Some(reading) => Some(reading),
            None => self.refute(memory, lines, times, place)?,
        };
        let Some(reading) = reading else { return Ok(()) };
        if let Some(slot) = reading.doubt.filter(|_| self.impossible == 0) {
            return Err(self.hidden_memory(slot));
        }
        self.record(&reading, times as f64);
        memory.copy_from_slice(&reading.memory);
        if self.model.words > MOST_WORDS {
            self.sum_up();
        }
        Ok(())
    }

    /// Counts rolls that have an outcome which the table does not.
    pub(crate) fn strange_roll(&mut self, times: u64) -> Result<()> {
        self.rolls = sum(self.rolls, times)?;
        self.impossible += times;
        Ok(())
    }

    /// Counts a name that the table does not have.
    pub(crate) fn stranger(&mut self, name: &str, times: u64, place: &Place) {
        if let Some((_, seen)) = self.strangers.iter_mut().find(|(known, _)| known == name) {
            *seen = seen.saturating_add(times);
        } else if self.strangers.len() < MOST_TOLD && times > 0 {
            let names = &self.model.rules.outcome_names;
            let known: Vec<&str> =
                self.model.shape.outcomes.iter().map(|&at| &*names[at]).collect();
            let guess =
                nearest(name, &known).map_or(String::new(), |near| format!("; is it `{near}`?"));
            let (shown, table) = (brief(name), brief(self.table.name()));
            let reason = format!(
                "`{shown}` is impossible: table `{table}` has no such outcome ({place}){guess}"
            );
            self.reasons.push(Reason { about: About::Other, sentence: reason });
            self.strangers.push((name.into(), times));
        }
    }

    /// Adds to an outcome's total.
    pub(crate) fn observe(&mut self, outcome: usize, times: u64) -> Result<()> {
        self.observed[outcome] = sum(self.observed[outcome], times)?;
        Ok(())
    }

    /// Whether some roll from this memory gives nothing.
    pub(crate) fn can_give_nothing(&mut self, memory: &[u64]) -> Result<bool> {
        Ok(self.reading(memory, &[])?.is_some())
    }

    /// For a log that leaves out the rolls of nothing, takes them to have come just as often as
    /// they should. What is then tested is how the other rolls are shared out.
    pub(crate) fn assume_empty_rolls(&mut self) -> Result<()> {
        if let Some(empty) =
            self.reading(&self.table.start(), &[])?.filter(|empty| empty.chance < 1.0)
        {
            self.unlogged = self.rolls as f64 * empty.chance / (1.0 - empty.chance);
            self.evidence.are_independent = false;
            self.record(&empty, self.unlogged);
        }
        Ok(())
    }

    fn record(&mut self, reading: &Reading, times: f64) {
        self.evidence.are_independent &=
            reading.events.iter().all(|(_, share)| share.fract() == 0.0);
        reading.events.iter().for_each(|&(event, share)| self.model.record(event, share * times));
    }

    fn reading(&mut self, memory: &[u64], lines: &[Line]) -> Result<Option<Rc<Reading>>> {
        self.key.clear();
        self.key.extend(memory);
        self.key.extend(lines.iter().flat_map(|line| [line.outcome as u64, line.count]));
        if let Some(known) = self.readings.get(&*self.key) {
            return Ok(Some(known.clone()));
        }
        let mut reading =
            Reader::new(&mut self.model, lines, false).read(self.table.number, memory)?;
        if reading.is_none() && lines.len() > 1 {
            let tidied = self.tidied(lines);
            reading =
                Reader::new(&mut self.model, &tidied, false).read(self.table.number, memory)?;
        }
        let Some(reading) = reading.map(Rc::new) else { return Ok(None) };
        self.reading_words += 24 + 2 * self.key.len() + 4 * reading.events.len();
        if self.reading_words > MOST_WORDS {
            self.readings.clear();
            self.reading_words = 0;
        }
        self.readings.insert(self.key.as_slice().into(), reading.clone());
        Ok(Some(reading))
    }

    /// A game may list a roll's outcomes in another order, or write a line for each item.
    fn tidied(&self, lines: &[Line]) -> Vec<Line> {
        let shape = &self.model.shape;
        let mut lines = lines.to_vec();
        lines.sort_by_key(|line| shape.ranks[line.outcome]);
        if !self.model.shows_counts && shape.has_counts {
            lines
                .dedup_by(|line, kept| line.outcome == kept.outcome && shape.is_sole[line.outcome]);
        }
        lines
    }

    /// Notes an impossible roll, and gives the reading that breaks the fewest rules.
    fn refute(
        &mut self,
        memory: &[u64],
        lines: &[Line],
        times: u64,
        place: Option<&Place>,
    ) -> Result<Option<Rc<Reading>>> {
        self.impossible += times;
        // It may lead to memories in which a formula fails, which is no fault of the rules.
        let reading = Reader::new(&mut self.model, lines, true).read(self.table.number, memory);
        let reading = reading.ok().flatten();
        if self.reasons.len() < MOST_TOLD {
            let (mut reason, circumstances) =
                impossible::cause(&self.model, self.table, memory, lines, reading.as_ref());
            if self.reasons.iter().all(|told| !told.sentence.starts_with(&reason.sentence)) {
                reason.sentence += &circumstances;
                reason.sentence.extend(place.map(|place| format!(" (first at {place})")));
                self.reasons.push(reason);
            }
        }
        Ok(reading.map(Rc::new))
    }

    fn hidden_memory(&self, slot: usize) -> Error {
        let rules = self.model.rules;
        let Some(table) = rules.layout[slot].table() else {
            return Error::invalid(format!(
                "the log cannot be tested: after this roll {} may have several values, and the odds depend on it",
                rules.slot_called(slot)
            ))
            .cure("a log shows no dice, and no row without an outcome: give each way in which it changes a row with an outcome of its own");
        };
        let name = brief(&rules.table_names[table]);
        Error::invalid(format!(
            "the log cannot be tested: this roll can be read in ways that leave table `{name}` different memories"
        ))
        .cure("give the rows that roll it, and its own rows, outcomes of their own, and log those")
    }

    /// Moves what the model has counted into sums, whose size is that of the rules.
    fn sum_up(&mut self) {
        self.model.sites.iter().for_each(|site| self.evidence.add_site(site));
        for (context, entries) in self.model.contexts.iter().filter(|(_, entries)| *entries > 0.0) {
            self.expectation.add(&self.model, context, *entries);
        }
        self.model.clear();
        self.readings.clear();
        self.reading_words = 0;
    }

    /// `totals_of` is the number of rolls, for a log that gave only each outcome's total.
    pub(crate) fn finish(mut self, alpha: f64, totals_of: Option<u64>) -> Result<Audit> {
        self.sum_up();
        let (rules, shape) = (self.model.rules, self.model.shape.clone());
        let mut each =
            self.expectation.per_roll(&mut self.model, self.table.number, &self.table.start())?;
        if totals_of.is_some() && !shape.lapsing.is_empty() {
            // Totals do not show which rows had been taken before each pick.
            let odds = self.table.next_odds(&Budget::default())?;
            for (&outcome, odds) in shape.outcomes.iter().zip(odds.outcomes()) {
                each[outcome].total = odds.expected().value();
            }
        }
        let rolls = totals_of.unwrap_or(self.rolls);
        let all_rolls = rolls as f64 + self.unlogged;
        let expected = |outcome: usize| match totals_of {
            Some(_) => each[outcome].total * all_rolls,
            None => each[outcome].lines * all_rolls,
        };
        for &outcome in shape.outcomes.iter().filter(|_| totals_of.is_some()) {
            let (seen, most) = (self.observed[outcome] as f64, each[outcome].most);
            let (seen, expected) = (seen / most, expected(outcome) / most);
            if seen > all_rolls || seen < all_rolls && expected >= all_rolls {
                let name = brief(&rules.outcome_names[outcome]);
                let reason = format!(
                    "a total of {} for `{name}` is impossible in {rolls} rolls",
                    self.observed[outcome]
                );
                self.reasons.push(Reason { about: About::Outcome(outcome), sentence: reason });
            } else if expected > 0.0 && expected < all_rolls {
                let (missed, expected_misses) = (all_rolls - seen, all_rolls - expected);
                let trials = Trials { seen, expected, missed, expected_misses };
                self.evidence.add_total(outcome, trials, most == 1.0);
            }
        }
        let weighed = self.evidence.weigh(rules, alpha);
        let p_value = if self.reasons.is_empty() { weighed.p_value } else { 0.0 };
        let verdict = match p_value <= alpha {
            true => Verdict::Differs,
            false if weighed.is_enough && rolls > 0 => Verdict::Fits,
            false => Verdict::TooFew,
        };
        self.reasons.extend(weighed.reasons);
        let off: FxHashSet<About> = self.reasons.iter().map(|reason| reason.about).collect();
        let known = shape.outcomes.iter().map(|&outcome| AuditedOutcome {
            name: rules.outcome_names[outcome].to_string(),
            observed: self.observed[outcome],
            expected: expected(outcome),
            is_off: off.contains(&About::Outcome(outcome)),
        });
        let other =
            |name, observed, expected, is_off| AuditedOutcome { name, observed, expected, is_off };
        let strangers = self.strangers.into_iter().map(|(name, seen)| other(name, seen, 0.0, true));
        let outcomes: Vec<_> = known.chain(strangers).collect();
        let left = all_rolls - outcomes.iter().map(|outcome| outcome.expected).sum::<f64>();
        let left = if left > all_rolls * 1e-9 { left } else { 0.0 };
        let is_compared = !shape.has_many_lines && totals_of.is_none() && self.unlogged == 0.0;
        let is_off = off.contains(&About::Nothing);
        Ok(Audit {
            verdict,
            rolls,
            chi_square: self.evidence.chi_square.pearson,
            degrees_of_freedom: self.evidence.chi_square.degrees,
            p_value,
            impossible: self.impossible,
            outcomes,
            nothing: (is_compared && (left > 0.0 || self.empty_rolls > 0))
                .then(|| other(String::new(), self.empty_rolls, left, is_off)),
            reasons: self.reasons.into_iter().map(|reason| reason.sentence).collect(),
            notes: Default::default(),
        })
    }
}

/// Counts go through floats, which are exact up to 2^53.
fn sum(count: u64, more: u64) -> Result<u64> {
    count.checked_add(more).filter(|&sum| sum <= 1 << 53).ok_or_else(|| {
        Error::limit("the log passes the limit of 2^53 rolls").cure("check its `times`")
    })
}

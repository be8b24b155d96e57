//! Folds one roll of a table, from its rows up, into whatever a question measures.
//!
//! Paths are never listed: each table is folded once for each memory that it is entered with.

use std::mem::replace;
use std::rc::Rc;

use dashu_base::{BitTest, UnsignedAbs};
use rustc_hash::FxHashMap;

use super::needs::{At, Depth};
use super::slice::{Slice, State};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::{Distribution, Formula};
use crate::markov::{Chain, Explorer};
use crate::number::{Arithmetic, Enclosure, Ratio};
use crate::table::{Frame, Operand, Row, inputs, repeats};

pub(crate) type Inputs<'a> = &'a dyn Fn(Operand) -> Ratio;

/// What is measured of a set of ways in which a roll, or a part of one, can go.
pub(crate) trait Measure {
    type Mass: Clone;

    /// Nothing happens, with this chance.
    fn idle(&self, chance: Enclosure) -> Self::Mass;
    /// Adds other ways, which are taken with this chance.
    fn add(&self, sum: &mut Self::Mass, chance: &Enclosure, mass: &Self::Mass) -> Result<()>;
    /// One thing and then another.
    fn then(&self, first: Self::Mass, second: &Self::Mass) -> Result<Self::Mass>;
    /// One repeat of a row, without its `then`.
    fn once(&self, at: At, row: &Row, inputs: Inputs<'_>) -> Result<Self::Mass>;

    /// All repeats of a row without a `then`, if that needs no list of the counts.
    fn repeated(
        &self,
        _once: &Self::Mass,
        _count: &Formula<Operand>,
        _inputs: Inputs<'_>,
    ) -> Result<Option<Self::Mass>> {
        Ok(None)
    }

    /// Learns that these are all the ways, which bounds may have blurred.
    fn complete(&self, _mass: &mut Self::Mass) {}
}

/// How often a row is repeated.
pub(super) fn counts(row: &Row, inputs: Inputs<'_>) -> Result<Distribution> {
    match row.count.formula().filter(|count| count.is_random()) {
        Some(dice) => dice.distribution(inputs)?.map(|count| Ok(repeats(count))),
        None => Ok(Distribution::certain(repeats(&row.count.value(&inputs)?))),
    }
}

/// The ways in which something can go, by the state in which they end.
type Ends<M> = FxHashMap<State, <M as Measure>::Mass>;

pub(crate) struct Fold<'a, M: Measure> {
    slice: &'a Slice,
    measure: M,
    budget: &'a Budget,
    /// By table and state, both with only the memory below that table.
    known: FxHashMap<(usize, State), Rc<Ends<M>>>,
    /// Products of masses in the roll that is being folded.
    work: u64,
    /// How many tables are being folded inside each other.
    depth: usize,
}

/// Why a table was not folded.
enum Halt {
    Failed(Error),
    /// It needs this table, from this state, which lies too deep for the stack.
    Needs(usize, State),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Folded<M> = Result<Ends<M>, Halt>;

/// Past this depth a table is put off and folded first, so that a small stack is enough.
const DEEPEST: usize = 24;
/// A product of two masses hashes a state, and multiplies and reduces several long fractions.
const STEPS_FOR_A_PRODUCT: u64 = 8000;

impl<'a, M: Measure> Fold<'a, M> {
    pub(crate) fn new(slice: &'a Slice, measure: M, budget: &'a Budget) -> Self {
        Self { slice, measure, budget, known: FxHashMap::default(), work: 0, depth: 0 }
    }

    /// One roll from this state, ordered by the next state.
    pub(crate) fn roll(&mut self, state: &[u64]) -> Result<Vec<(State, M::Mass)>> {
        self.work = 0;
        if self.known.len() > 1 << 18 {
            self.known.clear();
        }
        let (mut next, mut waiting) = ((self.slice.table.number, State::from(state)), Vec::new());
        loop {
            match self.table(next.0, &next.1) {
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Needs(table, state)) => waiting.push(replace(&mut next, (table, state))),
                Ok(ends) => match waiting.pop() {
                    Some(caller) => {
                        drop(self.known.insert(replace(&mut next, caller), ends.into()))
                    }
                    None => {
                        let mut ends: Vec<_> = ends.into_iter().collect();
                        ends.sort_unstable_by(|a, b| a.0.cmp(&b.0));
                        return Ok(ends);
                    }
                },
            }
        }
    }

    /// The chain of all the states that rolls can reach. `each` is given the state that a move
    /// leaves, the move's index and its mass, and returns its chance.
    pub(super) fn chain(
        mut self,
        mut each: impl FnMut(usize, usize, M::Mass) -> Result<Enclosure>,
    ) -> Result<Chain> {
        let mut explorer = Explorer::new(&self.slice.start);
        while let Some(state) = explorer.pending() {
            self.slice.check_finite(&state, explorer.states.len())?;
            for (next, mass) in self.roll(&state)? {
                explorer.add(&next, &each(explorer.chain.len(), explorer.chain.moves.len(), mass)?);
            }
            explorer.end(self.budget, || self.slice.highest(&state).unwrap_or_default())?;
        }
        Ok(explorer.chain)
    }

    fn only(&self, state: &[u64], mass: M::Mass) -> Ends<M> {
        [(state.into(), mass)].into_iter().collect()
    }

    fn add(&self, sum: &mut Ends<M>, chance: &Enclosure, ends: Ends<M>) -> Result<()> {
        for (state, mass) in ends {
            match sum.get_mut(&state) {
                None if chance.is_one() => drop(sum.insert(state, mass)),
                _ => self.measure.add(
                    sum.entry(state).or_insert_with(|| self.measure.idle(Enclosure::ZERO)),
                    chance,
                    &mass,
                )?,
            }
        }
        Ok(())
    }

    /// `first`, and then what `next` gives from each of its ends.
    fn then(
        &mut self,
        first: Ends<M>,
        mut next: impl FnMut(&mut Self, &[u64]) -> Folded<M>,
    ) -> Folded<M> {
        let mut sum = Ends::<M>::default();
        for (state, mass) in first {
            let onward = next(self, &state)?;
            self.spend(onward.len())?;
            let masses = std::iter::repeat_n(mass, onward.len());
            let ends = onward
                .into_iter()
                .zip(masses)
                .map(|((state, second), mass)| Ok((state, self.measure.then(mass, &second)?)));
            self.add(&mut sum, &Enclosure::ONE, ends.collect::<Result<_>>()?)?;
        }
        Ok(self.completed(sum))
    }

    fn completed(&self, mut ends: Ends<M>) -> Ends<M> {
        if ends.len() == 1 {
            ends.values_mut().for_each(|mass| self.measure.complete(mass));
        }
        ends
    }

    fn spend(&mut self, products: usize) -> Result<()> {
        let before = self.work;
        self.work += products as u64;
        if before >> 12 != self.work >> 12 {
            self.budget.report("folding the tables", self.work, None)?;
        }
        if self.work <= self.budget.affords(STEPS_FOR_A_PRODUCT) {
            return Ok(());
        }
        Err(Error::limit("one roll can go in too many ways that differ in their memory")
            .cure_or_raise("lower the `count` of a row that rolls a table with memory", "max_work"))
    }

    fn table(&mut self, number: usize, state: &[u64]) -> Folded<M> {
        let (slice, idle) = (self.slice, self.measure.idle(Enclosure::ONE));
        let Some(kept) = slice.tables.get(&number) else { return Ok(self.only(state, idle)) };
        let (rules, values) = (slice.table.checked(), &slice.table.scenario.0.values);
        let (table, entry) = (&rules.tables[number], &slice.values(number, state));
        let mut ends =
            Ends::<M>::from_iter([(slice.after(number, state.into(), Frame::enter), idle)]);
        let pick = values.pick::<Enclosure>(rules, number, entry)?;
        for part in
            pick.parts().filter(|part| part.rows.clone().any(|row| kept.rows[row].is_some()))
        {
            let possible =
                || part.rows.clone().zip(part.widths).filter(|(_, width)| !width.is_zero());
            // Rows that do not matter are all alike, so the first stands for them.
            let others = || possible().filter(|&(row, _)| kept.rows[row].is_none());
            let other = others()
                .next()
                .map(|(row, _)| (row, Enclosure::total(others().map(|(_, width)| width))));
            ends = self.then(ends, |this, state| {
                let mut sum = Ends::<M>::default();
                if !part.nothing.is_zero() {
                    sum = this.only(state, this.measure.idle(part.nothing.clone()));
                }
                let rows = possible().filter(|&(row, _)| kept.rows[row].is_some());
                for (row, width) in rows.chain(other.iter().map(|(row, width)| (*row, width))) {
                    let state =
                        slice.after(number, state.into(), |frame, values| frame.take(row, values));
                    let ends = match kept.rows[row] {
                        Some(Depth::Taken) | None => {
                            this.only(&state, this.measure.idle(Enclosure::ONE))
                        }
                        _ => this
                            .row((number, row), &inputs(&values.stats, entry), &state)
                            .map_err(|halt| match halt {
                                Halt::Failed(error) => error.at(&table.rows[row].place).into(),
                                deeper => deeper,
                            })?,
                    };
                    this.add(&mut sum, width, ends)?;
                }
                Ok(this.completed(sum))
            })?;
        }
        Ok(ends)
    }

    /// A table that a row rolls. It is folded with only the memory that it can read.
    fn callee(&mut self, number: usize, state: &[u64]) -> Folded<M> {
        let below = &self.slice.tables[&number].below;
        let overlaid = |base: &[u64], over: &[u64]| {
            let mut state = State::from(base);
            below.iter().for_each(|&at| state[at] = over[at]);
            state
        };
        let key = (number, overlaid(&self.slice.start, state));
        let ends = match self.known.get(&key) {
            Some(known) => known.clone(),
            None if self.depth == DEEPEST => return Err(Halt::Needs(key.0, key.1)),
            None => {
                self.depth += 1;
                let ends = self.table(number, &key.1);
                self.depth -= 1;
                let ends = Rc::new(ends?);
                self.known.insert(key, ends.clone());
                ends
            }
        };
        Ok(ends.iter().map(|(end, mass)| (overlaid(state, end), mass.clone())).collect())
    }

    fn row(&mut self, at: At, inputs: Inputs<'_>, state: &[u64]) -> Folded<M> {
        let slice = self.slice;
        let row = &slice.table.checked().tables[at.0].rows[at.1];
        let then = row.then.filter(|then| slice.tables.contains_key(then));
        // A row that is never repeated has no damage to fail on, so that waits below.
        if let (None, Some(count)) = (then, row.count.formula().filter(|count| count.is_random()))
            && let Ok(once) = self.measure.once(at, row, inputs)
            && let Some(mass) = self.measure.repeated(&once, count, inputs)?
        {
            return Ok(self.only(state, mass));
        }
        let counts = counts(row, inputs)?;
        let mut ends = self.only(state, self.measure.idle(Enclosure::ONE));
        let (mut sum, mut done) = (Ends::<M>::default(), Ratio::ZERO);
        let (mut counts, mut once) = (counts.chances().peekable(), None);
        while let Some((count, chance)) = counts.next() {
            if !count.is_zero() {
                let once = match &once {
                    Some(once) => once,
                    None => once.insert(self.measure.once(at, row, inputs)?),
                };
                ends = self.repeat(ends, once, then, &(count - &done))?;
                done = count.clone();
            }
            let ends =
                if counts.peek().is_some() { ends.clone() } else { std::mem::take(&mut ends) };
            self.add(&mut sum, &chance.into(), ends)?;
        }
        Ok(sum)
    }

    /// `ends`, and then so many repeats of a row.
    fn repeat(
        &mut self,
        mut ends: Ends<M>,
        once: &M::Mass,
        then: Option<usize>,
        times: &Ratio,
    ) -> Folded<M> {
        let one_repeat = |this: &mut Self, state: &[u64]| match then {
            Some(then) => this
                .callee(then, state)?
                .into_iter()
                .map(|(end, mass)| Ok((end, this.measure.then(mass, once)?)))
                .collect(),
            None => Ok(this.only(state, once.clone())),
        };
        if *times == Ratio::ONE
            || then.is_some_and(|then| !self.slice.tables[&then].below.is_empty())
        {
            let times = times.to_i64().unwrap_or(i64::MAX);
            // Each repeat costs at least one product, so a count past the limit is refused now.
            self.spend((times - 1).min(1 << 30) as usize)?;
            for _ in 0..times {
                ends = self.then(ends, one_repeat)?;
            }
            return Ok(ends);
        }
        // Without memory all repeats are alike, and squaring gives any number of them.
        let times = times.big().numerator().unsigned_abs();
        let slice = self.slice;
        let Some(base) = one_repeat(self, &slice.start)?.into_values().next() else {
            return Ok(ends);
        };
        let mut power = base.clone();
        for bit in (0..times.bit_len() - 1).rev() {
            self.spend(1)?;
            power = self.measure.then(power.clone(), &power)?;
            if times.bit(bit) {
                power = self.measure.then(power, &base)?;
            }
        }
        self.then(ends, |this, state| Ok(this.only(state, power.clone())))
    }
}

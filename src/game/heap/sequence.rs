//! A heap game's values from heap 0 up, as far as they are needed or until they provably repeat.

use dashu_int::UBig;

use super::moves::Heap;
use super::periodicity::{Evidence, Period, Theorem};
use super::splitting::OctalValues;
use super::subtraction::{FibonacciValues, PrimeValues, SetValues, SquareOutcomes, SquareValues};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::limits::{Valuation, check_memory, roughly};

/// Work is counted in steps of about a processor cycle, so that limits do not depend on a clock.
/// For each cell that the budget allows, so many steps may go into the hunt for a period.
const HUNT_STEPS: u64 = 6;
/// And so many into reaching a heap that the budget allows.
const REACH_STEPS: u64 = 10_000;
/// A hunt for a period looks at one heap for so many cells of the budget.
const HUNT_SHARE: u64 = 32;

pub struct Sequence {
    source: Source,
    theorem: Option<Theorem>,
    period: Option<Period>,
    /// No proof is looked for until there are so many values.
    next_check: u64,
    work: u64,
}

enum Source {
    Set(SetValues),
    Squares(SquareValues),
    SquareOutcomes(SquareOutcomes),
    Primes(PrimeValues),
    Fibonacci(FibonacciValues),
    Octal(Box<OctalValues>),
}

/// Evaluates `$body` with `$values` as the source's values, whatever their width.
macro_rules! with_values {
    ($source:expr, $values:ident => $body:expr) => {
        match $source {
            Source::Set(SetValues { values: $values, .. })
            | Source::Squares(SquareValues { values: $values, .. })
            | Source::Primes(PrimeValues { values: $values, .. }) => $body,
            Source::SquareOutcomes(SquareOutcomes { values: $values, .. })
            | Source::Fibonacci(FibonacciValues { values: $values, .. }) => $body,
            Source::Octal(octal) => {
                let $values = &octal.values;
                $body
            }
        }
    };
}

/// The budget's cells, but no fewer than the default: a lower limit bounds the heaps, not the work.
fn effort(budget: &Budget) -> u64 {
    let limit = |budget| Valuation::GrundyValues.max_cells(budget);
    limit(budget).max(limit(&Budget::default()))
}

impl Sequence {
    pub fn of_grundy_values(heap: &Heap) -> Self {
        Self::new(heap, Valuation::GrundyValues, false)
    }

    /// The values of a game with no closed form. For outcomes, only whether each is 0 has meaning.
    pub(in crate::game) fn new(heap: &Heap, valuation: Valuation, misere: bool) -> Self {
        let (source, theorem) = match heap {
            Heap::TakeSet(ranges) => {
                let window = *ranges[ranges.len() - 1].end();
                let values = SetValues::new(ranges.clone(), misere);
                (Source::Set(values), Some(Theorem::Subtraction { window }))
            }
            Heap::TakeSquares if valuation == Valuation::Outcomes => {
                (Source::SquareOutcomes(SquareOutcomes::new(misere)), None)
            }
            Heap::TakeSquares => (Source::Squares(SquareValues::default()), None),
            Heap::TakePrimes => {
                let most = if valuation == Valuation::Outcomes { 1 } else { u32::MAX };
                (Source::Primes(PrimeValues::new(misere, most)), None)
            }
            Heap::TakeFibonacci => (Source::Fibonacci(FibonacciValues::new(misere)), None),
            Heap::Octal(octal) => {
                let most_taken = octal.most_taken() as u64;
                let theorem =
                    if octal.unequal { Theorem::Unequal } else { Theorem::Octal { most_taken } };
                (Source::Octal(Box::new(OctalValues::new(octal))), Some(theorem))
            }
            Heap::Nim | Heap::TakeRange(_) | Heap::TakePowers | Heap::Lasker => {
                unreachable!("these have closed forms")
            }
        };
        Self { source, theorem, period: None, next_check: 64, work: 0 }
    }

    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// How many values have been found.
    pub(super) fn len(&self) -> u64 {
        with_values!(&self.source, values => values.len() as u64)
    }

    /// The value of a heap that has been reached.
    #[inline]
    pub(super) fn value(&self, size: u64) -> u64 {
        let size = self.period.map_or(size, |period| period.reduce(size));
        with_values!(&self.source, values => values[size as usize].into())
    }

    /// A heap of 64 bits that plays as `size` does, for all moves that part or take less than 2^62.
    pub(super) fn representative(&self, size: &UBig) -> u64 {
        u64::try_from(size).unwrap_or_else(|_| {
            let length = self.period.expect("only a period reaches so far").length;
            (1 << 63) / length * length + size % length
        })
    }

    /// How many of the heaps below `end`, which have been reached, have the value 0.
    pub(super) fn count_zeros(&self, end: u64) -> u64 {
        let zeros = |end| (0..end).filter(|&size| self.value(size) == 0).count() as u64;
        match self.period {
            Some(period) if end > period.start => {
                let per_cycle = zeros(period.start + period.length) - zeros(period.start);
                zeros(period.reduce(end)) + (end - period.start) / period.length * per_cycle
            }
            _ => zeros(end),
        }
    }

    /// Makes sure that the value of `size` is known, from a search or from a period.
    pub(super) fn reach(&mut self, size: &UBig, budget: &Budget) -> Result<()> {
        let most = Valuation::GrundyValues.max_cells(budget);
        let end = u64::try_from(size + 1u8).ok().filter(|&end| end <= most);
        if self.period.is_some() || end.is_some_and(|end| end <= self.len()) {
            return Ok(());
        }
        let Some(end) = end else {
            // Grundy's game has been searched far past any hunt here, and no period is known.
            if !matches!(self.theorem, None | Some(Theorem::Unequal)) {
                self.hunt(u64::MAX, budget)?;
            }
            return match self.period {
                Some(_) => Ok(()),
                None => Err(self.out_of_reach(size, &format!("is past the limit of {most} cells"))),
            };
        };
        self.hunt(end, budget)?;
        if self.period.is_none() && self.len() < end {
            // The work for a heap does not fall as the heaps grow, so this is a lower bound.
            let expected = u128::from(self.work / self.len()) * u128::from(end);
            if expected > u128::from(effort(budget)) * u128::from(REACH_STEPS) {
                return Err(self.out_of_reach(size, "would take more work than the limit allows"));
            }
            self.search(end, u64::MAX, Some(end), budget)?;
        }
        Ok(())
    }

    fn out_of_reach(&self, size: &UBig, why: &str) -> Error {
        let period = match self.theorem {
            Some(Theorem::Subtraction { .. } | Theorem::Octal { .. }) => {
                format!("the first {} heaps prove no period", self.len())
            }
            _ => "the game has no known period".into(),
        };
        Error::limit(format!("a search up to heap {} {why}, and {period}", roughly(size)))
            .cure_or_raise("use a smaller heap", "max_cells")
    }

    /// Searches for some seconds at most, for a period or for the heaps below `end`.
    fn hunt(&mut self, end: u64, budget: &Budget) -> Result<()> {
        let most = Valuation::GrundyValues.max_cells(budget).min(effort(budget) / HUNT_SHARE);
        let total = (end < u64::MAX).then_some(end);
        self.search(
            end.min(most).min(1 << 29),
            effort(budget).saturating_mul(HUNT_STEPS),
            total,
            budget,
        )
    }

    /// Looks for a proof among the heaps up to `limit`. It gives the largest heap that the proof
    /// needs or, without one, that was searched.
    pub fn seek_period(&mut self, limit: Option<u64>, budget: &Budget) -> Result<u64> {
        if let Some(limit) = limit {
            Valuation::GrundyValues.check_cells(&limit.into(), budget)?;
        }
        self.hunt(limit.map_or(u64::MAX, |limit| limit + 1), budget)?;
        if let Some(limit) = limit.filter(|_| self.period.is_none()) {
            self.search(limit + 1, u64::MAX, Some(limit), budget)?;
        }
        let end = limit.map_or(self.len(), |limit| self.len().min(limit + 1));
        let Some(theorem) = self.theorem else { return Ok(end.saturating_sub(1)) };
        if self.period.is_none() {
            self.check();
        }
        // Values come in batches, and those past the limit must not count.
        self.period = self.period.filter(|&period| theorem.values_needed(period) <= end);
        Ok(self.period.map_or(end, |period| theorem.values_needed(period)).saturating_sub(1))
    }

    /// Finds values until there are `end`, or a period, or `most_work` has been done in all.
    fn search(
        &mut self,
        end: u64,
        most_work: u64,
        total: Option<u64>,
        budget: &Budget,
    ) -> Result<()> {
        check_memory(8 * u128::from(end))?;
        let mut reported = self.work;
        while self.period.is_none() && self.len() < end && self.work < most_work {
            let stop = if self.theorem.is_some() { end.min(self.next_check) } else { end } as usize;
            self.work += match &mut self.source {
                Source::Set(set) => set.extend(stop),
                Source::Squares(squares) => squares.extend(stop),
                Source::SquareOutcomes(squares) => squares.extend(stop),
                Source::Primes(primes) => primes.extend(stop),
                Source::Fibonacci(fibonacci) => fibonacci.extend(stop),
                Source::Octal(octal) => octal.extend()?,
            };
            if self.len() >= self.next_check {
                self.check();
            }
            if self.work - reported > 1 << 21 {
                budget.report("searching heaps", self.len(), total)?;
                reported = self.work;
            }
        }
        Ok(())
    }

    /// Tries the theorem on the values so far.
    fn check(&mut self) {
        let Some(theorem) = self.theorem else { return };
        let found = self.len();
        // A check costs about as much as finding a subtraction game's values again.
        let pause = if matches!(self.source, Source::Set(_)) { found / 2 } else { found / 16 };
        match with_values!(&self.source, values => theorem.apply(values)) {
            Evidence::Proves(period) => self.period = Some(period),
            Evidence::Needs(needs) => self.next_check = needs.max(found + pause + 1),
        }
    }
}

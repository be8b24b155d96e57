//! What a heap is worth: by a closed form if there is one, and else from its game's sequence.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::lasker;
use super::moves::{Heap, Leaves, Octal, replaced};
use super::periodicity::Period;
use super::range::swapped;
use super::sequence::Sequence;
use super::subtraction::fibonacci_numbers;
use crate::budget::Budget;
use crate::error::{Result, brief};
use crate::formula::is_prime_word;
use crate::game::limits::Valuation;

/// The sequences that have been searched so far, oldest first.
#[derive(Default)]
pub struct HeapSolver(Vec<(Heap, Valuation, bool, Sequence)>);

/// The values of one game's heaps up to some size. A heap is lost just when its value is 0.
pub struct Values<'a> {
    heap: &'a Heap,
    /// Whether they are Grundy values.
    valuation: Valuation,
    misere: bool,
    sequence: Option<&'a Sequence>,
}

impl HeapSolver {
    pub fn grundy_values<'a>(
        &'a mut self,
        heap: &'a Heap,
        sizes: &[UBig],
        budget: &Budget,
    ) -> Result<Values<'a>> {
        let largest = sizes.iter().max().expect("a position has a heap");
        self.values(heap, Valuation::GrundyValues, false, largest, budget)
    }

    /// The values up to heap `largest`. Misère play is for Nim and `take` only.
    pub fn values<'a>(
        &'a mut self,
        heap: &'a Heap,
        valuation: Valuation,
        misere: bool,
        largest: &UBig,
        budget: &Budget,
    ) -> Result<Values<'a>> {
        const MOST_SEQUENCES: usize = 64;
        const MOST_VALUES: u64 = 1 << 28;
        if matches!(heap, Heap::Nim | Heap::TakeRange(_) | Heap::TakePowers | Heap::Lasker) {
            return Ok(Values { heap, valuation, misere, sequence: None });
        }
        let found =
            self.0.iter().position(|kept| (&kept.0, kept.1, kept.2) == (heap, valuation, misere));
        let index = found.unwrap_or_else(|| {
            while self.0.len() >= MOST_SEQUENCES
                || self.0.iter().map(|(.., sequence)| sequence.len()).sum::<u64>() > MOST_VALUES
            {
                self.0.remove(0);
            }
            self.0.push((heap.clone(), valuation, misere, Sequence::new(heap, valuation, misere)));
            self.0.len() - 1
        });
        self.0[index].3.reach(largest, budget)?;
        Ok(Values { heap, valuation, misere, sequence: Some(&self.0[index].3) })
    }
}

impl Values<'_> {
    pub fn of(&self, size: &UBig) -> UBig {
        match (self.sequence, self.heap) {
            (Some(sequence), _) => sequence.value(sequence.representative(size)).into(),
            (None, Heap::TakeRange(range)) => range.value(size, self.misere),
            (None, Heap::TakePowers) => swapped((size % 3u8).into(), self.misere),
            (None, Heap::Lasker) => lasker::value(size),
            (None, _) => swapped(size.clone(), self.misere),
        }
    }

    #[inline]
    pub fn of_small(&self, size: u64) -> u64 {
        match self.sequence {
            Some(sequence) => sequence.value(size),
            None => {
                u64::try_from(self.of(&size.into())).expect("a value is at most the size plus 1")
            }
        }
    }

    /// How many of the heaps below `end` have the value 0.
    pub fn count_zeros(&self, end: u64) -> u64 {
        match (self.sequence, self.heap) {
            (Some(sequence), _) => sequence.count_zeros(end),
            (None, Heap::TakeRange(range)) => range.count_zeros(end, self.misere),
            (None, Heap::TakePowers) => (end - u64::from(self.misere).min(end)).div_ceil(3),
            (None, _) => (end > self.misere.into()).into(),
        }
    }

    /// The first `wanted` moves that change the heaps' nim-sum by `change`, in order.
    pub fn moves(&self, heaps: &[UBig], change: &UBig, wanted: usize) -> Vec<Vec<UBig>> {
        let mut moves = Vec::new();
        // A move makes its heap's place in the list smaller, so earlier heaps sort first.
        for (index, size) in heaps.iter().enumerate() {
            if moves.len() >= wanted {
                break;
            }
            let options = self.options(size, &(self.of(size) ^ change), wanted - moves.len());
            let sorted = moves.len();
            moves.extend(options.iter().map(|left| replaced(heaps, index, left)));
            moves[sorted..].sort_unstable();
        }
        moves.truncate(wanted);
        moves
    }

    /// What the moves from one heap leave, where that has the value `target`. The first `wanted`
    /// in order are among them; without splits there are no others, and they are in order.
    pub fn options(&self, size: &UBig, target: &UBig, wanted: usize) -> Vec<Vec<UBig>> {
        let left = match (self.sequence, self.heap) {
            (None, Heap::TakeRange(range)) => range.options(size, target, self.misere, wanted),
            (None, Heap::TakePowers) => {
                // The powers' remainders by 3 are 1 and 2 in turn, so the first two speak for all.
                let reaches = [1u8, 2].map(|power| self.of(&(size + (3 - power))) == *target);
                let bits = (0..size.bit_len()).rev().filter(|bit| reaches[bit % 2]);
                bits.take(wanted).map(|bit| size - (UBig::ONE << bit)).collect()
            }
            (None, Heap::Lasker) => return lasker::options(size, target, wanted),
            (None, _) => (target < size).then(|| target.clone()).into_iter().collect(),
            (Some(sequence), heap) => {
                let Ok(target) = u64::try_from(target) else { return Vec::new() };
                let like = sequence.representative(size);
                let amounts: Box<dyn Iterator<Item = u64>> = match heap {
                    Heap::Octal(octal) => {
                        return octal_options(octal, sequence, size, target, wanted);
                    }
                    Heap::TakeSet(ranges) => Box::new(
                        ranges.iter().rev().flat_map(|r| (*r.start()..=like.min(*r.end())).rev()),
                    ),
                    Heap::TakePrimes => Box::new((2..=like).rev()),
                    Heap::TakeFibonacci => {
                        let amounts = fibonacci_numbers().take_while(|&amount| amount <= like);
                        Box::new(amounts.collect::<Vec<_>>().into_iter().rev())
                    }
                    _ => Box::new((1..=like.isqrt()).rev().map(|root| root * root)),
                };
                let amounts = amounts.filter(|amount| sequence.value(like - amount) == target);
                let amounts =
                    amounts.filter(|&amount| *heap != Heap::TakePrimes || is_prime_word(amount));
                amounts.take(wanted).map(|amount| size - amount).collect()
            }
        };
        left.into_iter().map(|left| vec![left]).collect()
    }

    /// Why one heap has its value.
    pub fn reason(&self, size: &UBig) -> String {
        let value = self.of(size);
        let worth = match self.valuation {
            Valuation::GrundyValues => format!("has the Grundy value {}", brief(&value)),
            Valuation::Outcomes if value.is_zero() => "is lost".into(),
            Valuation::Outcomes => "is won".into(),
        };
        if self.heap.slow_move(std::slice::from_ref(size)).is_none() {
            return "no move is left".into();
        }
        let Some(sequence) = self.sequence else {
            return match self.heap {
                Heap::TakeRange(range) => range.reason(size, self.misere),
                Heap::TakePowers => format!(
                    "{} mod 3 is {}; 1 and 2 may be taken but no multiple of 3, so a remainder of {} loses",
                    brief(size),
                    size % 3u8,
                    u8::from(self.misere)
                ),
                Heap::Lasker => format!(
                    "the values are Nim's, except that 4k + 3 and 4k + 4 trade theirs, so this heap {worth}"
                ),
                _ => "a single Nim heap can be taken whole".into(),
            };
        };
        let like = sequence.representative(size);
        match sequence.period() {
            Some(period @ Period { start, length }) if period.reduce(like) < like => format!(
                "the values have period {length} from heap {start}, so this is like heap {}, which {worth}",
                period.reduce(like)
            ),
            _ => format!("working up from heap 0 shows that heap {like} {worth}"),
        }
    }
}

fn octal_options(
    octal: &Octal,
    sequence: &Sequence,
    size: &UBig,
    target: u64,
    wanted: usize,
) -> Vec<Vec<UBig>> {
    let mut options = octal.simplest_options(size);
    options.retain(|left| {
        left.len() == 1 && sequence.value(sequence.representative(&left[0])) == target
    });
    let like = sequence.representative(size);
    for taken in octal.amounts(Leaves::Two).map(|taken| taken as u64).filter(|&taken| taken < like)
    {
        let rest = like - taken;
        // Once both heaps are in the period, a whole cycle without a match means no more.
        let (start, cycle) = sequence.period().map_or((u64::MAX, 0), |p| (p.start, p.length));
        let (mut last_match, mut matches) = (start, 0);
        for smaller in 1..=(rest - u64::from(octal.unequal)) / 2 {
            if matches == wanted || smaller > last_match.saturating_add(cycle) {
                break;
            }
            if sequence.value(smaller) ^ sequence.value(rest - smaller) == target {
                options.push(vec![smaller.into(), size - (taken + smaller)]);
                (last_match, matches) = (last_match.max(smaller), matches + 1);
            }
        }
    }
    options
}

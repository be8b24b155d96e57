//! What a move may do to a heap.

use std::ops::RangeInclusive;

use dashu_base::{PowerOfTwo, SquareRoot};
use dashu_int::UBig;

use super::range::TakeRange;
use super::subtraction::fibonacci_numbers;
use crate::error::{Error, Result};
use crate::formula::is_prime_word;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Heap {
    Nim,
    TakeRange(TakeRange),
    /// Two or more ranges of amounts, ascending and apart.
    TakeSet(Vec<RangeInclusive<u64>>),
    TakeSquares,
    TakePrimes,
    TakeFibonacci,
    /// The powers of two. No power is a multiple of 3, so the values are those of taking 1 or 2.
    TakePowers,
    Lasker,
    Octal(Octal),
}

/// An octal code. Digit k says what taking k may leave, as a sum of the three flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Octal {
    digits: Vec<u8>,
    /// Whether the two heaps of a split must differ.
    pub(super) unequal: bool,
}

/// How many heaps a move leaves of the one that it takes from.
#[derive(Clone, Copy)]
pub enum Leaves {
    Nothing = 1,
    One = 2,
    Two = 4,
}

impl Octal {
    /// The digit before the point comes first, and is 0 or 4.
    pub fn new(mut digits: Vec<u8>) -> Self {
        while digits.len() > 1 && digits.last() == Some(&0) {
            digits.pop();
        }
        Self { digits, unequal: false }
    }

    /// A move splits a heap into two of different sizes.
    pub fn grundys_game() -> Self {
        Self { digits: vec![4], unequal: true }
    }

    pub(super) fn most_taken(&self) -> usize {
        self.digits.len() - 1
    }

    /// The amounts that may be taken so as to leave so many heaps, ascending.
    pub(super) fn amounts(&self, leaves: Leaves) -> impl Iterator<Item = usize> {
        (0..self.digits.len()).filter(move |&taken| self.digits[taken] & leaves as u8 != 0)
    }

    /// What moves from `size` leave. Of each amount's splits there is only the one that parts 1.
    pub(super) fn simplest_options(&self, size: &UBig) -> Vec<Vec<UBig>> {
        let rest = |taken: usize, at_least: u8| {
            (*size >= (taken + usize::from(at_least)).into()).then(|| size - taken)
        };
        let nothing = self.amounts(Leaves::Nothing).filter(|&taken| *size == taken.into());
        let one = self.amounts(Leaves::One).filter_map(|taken| rest(taken, 1));
        let two =
            self.amounts(Leaves::Two).filter_map(|taken| rest(taken, 2 + u8::from(self.unequal)));
        (nothing.map(|_| vec![UBig::ZERO]))
            .chain(one.map(|rest| vec![rest]))
            .chain(two.map(|rest| vec![UBig::ONE, rest - 1u8]))
            .collect()
    }
}

/// The heaps, with the one at `index` replaced by what a move `left` of it.
pub fn replaced(heaps: &[UBig], index: usize, left: &[UBig]) -> Vec<UBig> {
    [&heaps[..index], left, &heaps[index + 1..]].concat()
}

impl Heap {
    /// The subtraction game with these ranges of amounts, none of them empty or holding 0.
    pub fn take(mut ranges: Vec<(UBig, UBig)>) -> Result<Self> {
        ranges.sort_unstable();
        ranges.dedup_by(|next, last| {
            let joins = next.0 <= &last.1 + 1u8;
            if joins && next.1 > last.1 {
                last.1 = next.1.clone();
            }
            joins
        });
        if let [(least, most)] = &ranges[..] {
            return Ok(Self::TakeRange(TakeRange { least: least.clone(), most: most.clone() }));
        }
        let small = |amount: &UBig| {
            u64::try_from(amount).ok().filter(|&amount| amount <= 10u64.pow(18)).ok_or_else(|| {
                Error::limit("an amount in a list passes the limit of 10^18")
                    .cure("only a single range, such as `take:1..1e30`, may be of any size")
            })
        };
        let ranges = ranges.iter().map(|(least, most)| Ok(small(least)?..=small(most)?));
        Ok(Self::TakeSet(ranges.collect::<Result<_>>()?))
    }

    pub fn is_take(&self) -> bool {
        !matches!(self, Self::Nim | Self::Lasker | Self::Octal(_))
    }

    /// Whether it is of a kind in which a move may split a heap.
    pub fn may_split(&self) -> bool {
        matches!(self, Self::Lasker | Self::Octal(_))
    }

    /// Whether a heap's Grundy value takes seconds more to find than its outcome.
    pub fn is_slow(&self, size: &UBig) -> bool {
        match self {
            Self::TakeSquares => *size > 1_000_000u32.into(),
            Self::TakePrimes => *size > 10_000_000u32.into(),
            _ => false,
        }
    }

    /// Whether one move turns the first heaps into the second, in any order, empty heaps aside.
    pub fn allows(&self, from: &[UBig], to: &[UBig]) -> bool {
        let mut left: Vec<&UBig> = to.iter().filter(|size| !size.is_zero()).collect();
        let mut gone = Vec::new();
        for size in from.iter().filter(|size| !size.is_zero()) {
            match left.iter().position(|other| *other == size) {
                Some(index) => drop(left.swap_remove(index)),
                None => gone.push(size),
            }
        }
        let rest: UBig = left.iter().copied().sum();
        let ([size], false) = (&gone[..], to.is_empty()) else { return false };
        rest <= **size && self.may_take(&(*size - rest), &left)
    }

    fn may_take(&self, taken: &UBig, left: &[&UBig]) -> bool {
        match self {
            Self::Octal(octal) => {
                let leaves = match left {
                    [] => Leaves::Nothing,
                    [_] => Leaves::One,
                    [a, b] if a != b || !octal.unequal => Leaves::Two,
                    _ => return false,
                };
                octal.amounts(leaves).any(|amount| *taken == amount.into())
            }
            Self::Lasker if left.len() == 2 => taken.is_zero(),
            _ if left.len() > 1 || taken.is_zero() => false,
            Self::Nim | Self::Lasker => true,
            Self::TakeRange(range) => range.least <= *taken && *taken <= range.most,
            Self::TakeSet(ranges) => u64::try_from(taken)
                .is_ok_and(|taken| ranges.iter().any(|range| range.contains(&taken))),
            Self::TakeSquares => taken.sqrt().sqr() == *taken,
            Self::TakePrimes => u64::try_from(taken).is_ok_and(is_prime_word),
            Self::TakeFibonacci => fibonacci_numbers().any(|amount| *taken == amount.into()),
            Self::TakePowers => taken.is_power_of_two(),
        }
    }

    /// No move takes more than this from a heap.
    pub fn most_taken(&self, size: u64) -> u64 {
        size.min(match self {
            Self::TakeRange(range) => u64::try_from(&range.most).unwrap_or(size),
            Self::TakeSet(ranges) => *ranges[ranges.len() - 1].end(),
            Self::Octal(octal) => octal.most_taken() as u64,
            _ => size,
        })
    }

    /// What each move leaves of one heap, for a search that needs them all.
    pub fn options(&self, size: u64) -> Vec<Vec<UBig>> {
        let mut options = Vec::new();
        for taken in 0..=self.most_taken(size) {
            let rest = size - taken;
            let splits = if self.may_split() { rest / 2 } else { 0 };
            for smaller in 0..=splits {
                let sizes = [smaller, rest - smaller].map(UBig::from);
                let left: Vec<&UBig> = sizes.iter().filter(|size| !size.is_zero()).collect();
                if self.may_take(&taken.into(), &left) {
                    options.push(sizes[usize::from(smaller == 0)..].to_vec());
                }
            }
        }
        options
    }

    /// A move that takes little from the largest heap that allows one.
    pub fn slow_move(&self, heaps: &[UBig]) -> Option<Vec<UBig>> {
        let least_move = |size: &UBig| {
            let least = match self {
                Self::Octal(octal) => {
                    let options = octal.simplest_options(size).into_iter();
                    return options.max_by_key(|left| left.iter().sum::<UBig>());
                }
                Self::Nim
                | Self::Lasker
                | Self::TakeSquares
                | Self::TakeFibonacci
                | Self::TakePowers => UBig::ONE,
                Self::TakePrimes => 2u8.into(),
                Self::TakeRange(range) => range.least.clone(),
                Self::TakeSet(ranges) => UBig::from(*ranges[0].start()),
            };
            (*size >= least).then(|| vec![size - least])
        };
        let moves = (0..heaps.len()).filter_map(|index| Some((index, least_move(&heaps[index])?)));
        let (index, left) = moves.max_by_key(|&(index, _)| &heaps[index])?;
        Some(replaced(heaps, index, &left))
    }
}

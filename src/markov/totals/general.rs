//! A total that is any function of several sums and of the last state.
//!
//! The sums are packed into one whole number and walked together. Where the walk leaves runs out,
//! the function's range bounds what they could add to the mean.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::extremes;
use super::found::Asked;
use super::links::Links;
use super::listing::Listing;
use super::moments::Moments;
use super::rewarded::{Rewarded, unit};
use super::steps::Steps;
use super::summary::{Outline, Summary};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::markov::chain::Chain;
use crate::markov::effort::unless_given_up;
use crate::message::{message, setting};
use crate::number::{Arithmetic, Enclosure, Interval, MAX_BITS, Ratio};

/// The least and the greatest, where there is one.
pub(crate) type Ends = [Option<Ratio>; 2];

const EXACT_RATION: u64 = 200_000_000;
/// The length of a walk is not known ahead, so it may take only this part of the limit on work.
const SHARE_OF_LIMIT: u64 = 25;
/// Up to this size no total makes a run that a walk drops matter.
const MODEST: f64 = 1e8;
/// No walk has more moves than 2 to this power.
const MOVE_BITS: usize = 40;

pub(crate) struct General<'a> {
    /// As for a [`Rewarded`].
    pub(crate) chain: Chain,
    pub(crate) moves: Option<u64>,
    /// By sum, what each move adds to it.
    pub(crate) sums: Vec<Vec<Ratio>>,
    /// The total of a run that stops in a state with these sums.
    pub(crate) total: &'a dyn Fn(u32, &[Ratio]) -> Result<Ratio>,
    /// Bounds on the total, in any state, if each sum lies between some ends.
    pub(crate) range: &'a dyn Fn(&[Ends]) -> Ends,
}

fn too_long() -> Error {
    Error::limit(
        "this total is no plain sum, so every value of all that it reads must be followed, \
         and that would pass the limit on work",
    )
    .cure_or_raise("ask for a sum such as value - 5 * rolls, or for fewer rolls", "max_work")
    .or_cure(message!["the chance that a sum reaches a mark comes with ", setting("at_least")])
}

/// Each sum's unit, and its bits in a key.
struct Packing(Vec<(Ratio, usize)>);

impl Packing {
    fn new(sums: &[Vec<Ratio>], moves: Option<u64>) -> Option<Self> {
        let field = |amounts: &Vec<Ratio>| {
            let Some(largest) = amounts.iter().map(Ratio::abs).max().filter(|it| !it.is_zero())
            else {
                return Some((Ratio::ONE, 1));
            };
            let unit = unit(amounts.iter().cloned())?;
            let bits = (largest / &unit).bits() + moves.map_or(MOVE_BITS, |it| it.bit_len()) + 1;
            Some((unit, bits))
        };
        sums.iter().map(field).collect::<Option<_>>().map(Self)
    }

    fn pack(&self, sums: &[Vec<Ratio>], at: usize) -> IBig {
        self.0.iter().zip(sums).rev().fold(IBig::ZERO, |key, ((unit, bits), amounts)| {
            (key << *bits) + (&amounts[at] / unit).big().numerator()
        })
    }

    fn unpack(&self, key: &IBig) -> Vec<Ratio> {
        let mut rest = key.clone();
        let field = |(unit, bits): &(Ratio, usize)| {
            let higher = (&rest + (IBig::ONE << (bits - 1))) >> *bits;
            let own = &rest - (&higher << *bits);
            rest = higher;
            Ratio::from_integer(own) * unit
        };
        self.0.iter().map(field).collect()
    }
}

impl General<'_> {
    pub(crate) fn summary(self, asked: &Asked, budget: &Budget) -> Result<Summary> {
        let Self { chain, moves, sums, total, range } = self;
        let (amounts, last) =
            (vec![Ratio::ZERO; chain.moves.len()], vec![Ratio::ZERO; chain.len()]);
        let mut rewarded = Rewarded { chain, amounts, last, moves };
        let budget = &budget.beside(rewarded.bytes() * (1 + sums.len()));
        let ever = match moves.is_none() && rewarded.prune() {
            true => Moments::at_end(&rewarded, budget)?.0[0].clone(),
            false => Enclosure::ONE,
        };
        let packing = Packing::new(&sums, moves).ok_or_else(too_long)?;
        let keys: Vec<_> = (0..rewarded.amounts.len()).map(|at| packing.pack(&sums, at)).collect();
        let total = |state: u32, key: &IBig| total(state, &packing.unpack(key));
        let walk = |rewarded| Steps { rewarded, keys: keys.clone(), total: &total, budget };
        let mut effort = rewarded.effort(EXACT_RATION, budget);
        if let Some(listing) = unless_given_up(walk(&rewarded).exactly(&mut effort))? {
            return Ok(Summary::of_all(&listing, ever, asked));
        }
        let mut ends = Vec::new();
        for amounts in &sums {
            rewarded.amounts.clone_from(amounts);
            ends.push(rewarded.ends(budget)?);
        }
        let bounds = range(&ends);
        // A run counts in the moments by up to the square of its total.
        let largest = bounds.iter().flatten().map(|end| end.to_f64().abs()).fold(1.0, f64::max);
        let faintness = (MODEST / largest * MODEST / largest).min(1.0);
        let faintness = match moves {
            Some(_) if bounds.contains(&None) => 0.0,
            Some(_) => faintness,
            None => faintness.max(1e-250),
        };
        let mut effort = rewarded.effort(budget.affords(SHARE_OF_LIMIT), budget);
        let steps = Steps { rewarded: &rewarded, keys, total: &total, budget };
        let (listing, done) =
            unless_given_up(steps.roughly(faintness, &mut effort))?.ok_or_else(too_long)?;
        let Some(lost) = listing.lost() else {
            return Ok(Summary::of_all(&listing, ever, asked));
        };
        // The largest size of a total within so many moves.
        let size = |moves: &Ratio| {
            let within = |(amounts, [least, most]): (&Vec<Ratio>, &Ends)| {
                let far = |end: Option<&Ratio>| end.map(|end| end * moves).unwrap_or_default();
                let low = least.clone().unwrap_or_else(|| far(amounts.iter().min()));
                [Some(low), Some(most.clone().unwrap_or_else(|| far(amounts.iter().max())))]
            };
            let [low, high] = range(&sums.iter().zip(&ends).map(within).collect::<Vec<_>>());
            Some(low?.abs().max(high?.abs()))
        };
        let errors = match moves {
            _ if !ever.is_one() => None,
            Some(_) => size(&Ratio::ZERO).map(|size| powers(&size).map(|it| it.times(&lost))),
            None => {
                let half_life = half_life(&rewarded, budget)?;
                tail(lost, |halves| size(&(Ratio::from(half_life) * halves + Ratio::from(done))))
            }
        };
        let summary = blurred(&listing, ever, errors, bounds).listed(&listing, asked);
        Ok(Summary { knows_ends: false, ..summary })
    }
}

impl Rewarded {
    fn ends(&self, budget: &Budget) -> Result<Ends> {
        let Some(moves) = self.moves else {
            let parts = self.parts(|_| true);
            let end = |is_greatest| {
                let all =
                    self.within(budget, |it| extremes::to_end(self, &parts, is_greatest, it))?;
                Ok::<_, Error>(all.map(|all| all[0].clone()))
            };
            return Ok([end(false)?, end(true)?]);
        };
        self.within(budget, |effort| extremes::after(moves, (self, &Links::of(self)), effort))
    }
}

fn powers(size: &Ratio) -> [Interval; 2] {
    let size = Interval::of(size);
    [size, size.times(&size)]
}

/// A number of moves within which at least half of the runs from any state end.
fn half_life(rewarded: &Rewarded, budget: &Budget) -> Result<u64> {
    let chain = &rewarded.chain;
    let chances: Vec<_> =
        chain.chances.list.iter().map(|it| it.interval().to_f64_bounds().1).collect();
    rewarded.within(budget, |effort| {
        let (mut going, mut moves) = (vec![1.0; chain.len()], 0);
        // The margin below a half covers the floats' rounding, since all terms are positive.
        while going.iter().any(|&chance| chance > 0.49) {
            effort.spend(chain.moves.len() as u64)?;
            let onward = |state| {
                let each = rewarded.moves_of(state).map(|it| it.0);
                each.map(|edge| chances[edge.chance as usize] * going[edge.target as usize]).sum()
            };
            (going, moves) = (rewarded.states().map(onward).collect(), moves + 1);
        }
        Ok(moves)
    })
}

/// Bounds on what runs of this chance add to the first two moments, given the largest size of a
/// total within so many more half-lives. In the end that is the limit on any number's digits.
fn tail(lost: Interval, size: impl Fn(Ratio) -> Option<Ratio>) -> Option<[Interval; 2]> {
    let (mut sums, mut halves) = ([Interval::zero(); 2], 0);
    let left = |halves: usize| lost.times(&Interval::from_scaled(UBig::ONE, UBig::ONE, halves));
    loop {
        let (next, is_last) = (2 * halves + 1, halves > 2 * MAX_BITS);
        let size =
            if is_last { Ratio::from_integer(UBig::ONE << MAX_BITS) } else { size(next.into())? };
        sums.iter_mut()
            .zip(powers(&size))
            .for_each(|(sum, it)| *sum = sum.plus(&it.times(&left(halves))));
        if is_last {
            return Some(sums);
        }
        halves = next;
    }
}

/// The outline of a list that lacks some runs, whose totals lie within `bounds` and add at most
/// these `errors` to the first two moments.
fn blurred(
    listing: &Listing,
    ever: Enclosure,
    errors: Option<[Interval; 2]>,
    bounds: Ends,
) -> Outline {
    let ([least, most], [low, high]) = (listing.ends(), bounds);
    let moments = errors.map(|[first, second]| {
        let [_, mean, square] = listing.moments().0;
        let mean = mean.interval().minus(&first).up_to(mean.interval().plus(&first));
        let square = square.interval().up_to(square.interval().plus(&second));
        Moments([Enclosure::ONE, mean.into(), square.into()])
    });
    let (mean, variance) = moments.map(|it| (it.mean().clone(), it.variance())).unzip();
    Outline { ever, mean, variance, ends: [[low, least], [most, high]] }
}

//! Every state and sum that runs can have, found move by move.

use std::collections::BTreeMap;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use super::links::Weight;
use super::listing::{Listing, Rest};
use super::rewarded::Rewarded;
use crate::budget::{Budget, block_bytes, map_bytes, vec_bytes};
use crate::error::Result;
use crate::markov::chain::NEVER;
use crate::markov::effort::{Effort, Stop};
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, Interval, Ratio};

/// The steps of work in moving one chance, apart from long numbers.
const STEPS_FOR_A_MOVE: u64 = 20;
/// Among more entries than the first, those below the second chance may be dropped.
const MANY: usize = 2000;
const FAINT: f64 = 1e-42;
/// A walk to the end stops when the runs that go on have less than this chance.
const ENDED: f64 = 1e-30;

/// By state and sum.
type Masses<M> = FxHashMap<(u32, IBig), M>;

/// A walk in which the amounts of moves are whole numbers.
pub(super) struct Steps<'a> {
    /// Its amounts are not read.
    pub(super) rewarded: &'a Rewarded,
    /// By move.
    pub(super) keys: Vec<IBig>,
    /// The total of a run that stops in a state, with a sum of keys.
    pub(super) total: &'a dyn Fn(u32, &IBig) -> Result<Ratio>,
    pub(super) budget: &'a Budget,
}

/// What one product of a move costs.
struct Cost {
    /// The steps of work now, and with those in its place in later moves.
    each: u64,
    to_come: u64,
    /// The bytes of its result on the heap.
    heap: usize,
}

/// An exact weight.
impl Weight for UBig {
    const COST: u64 = STEPS_FOR_A_MOVE;

    fn then(&self, next: &Self) -> Self {
        self * next
    }

    fn add_product(&mut self, first: &Self, next: &Self) {
        *self += first * next;
    }
}

impl Steps<'_> {
    /// In whole numbers, unless those grow too long or runs may go on for ever.
    pub(super) fn exactly(&self, effort: &mut Effort<'_>) -> Result<Listing, Stop> {
        let Rewarded { chain, moves, .. } = self.rewarded;
        let (weights, factor) =
            Enclosure::over_common(chain.chances.list.iter()).ok_or(Stop::GaveUp)?;
        let bits = (&factor - 1u8).bit_len() as u64;
        if moves.is_some_and(|moves| moves.saturating_mul(bits) > EXACT_BITS as u64) {
            return Err(Stop::GaveUp);
        }
        if let Some(listing) = self.by_powers(&weights, &factor)? {
            return Ok(listing);
        }
        let (mut live, mut ended) = self.start(UBig::ONE);
        let (mut one, mut done, length) = (UBig::ONE, 0, self.length());
        let cost = |words: u64| STEPS_FOR_A_MOVE + words.min(2) * 8 + words * (1 + bits / 64);
        while *moves != Some(done) && !live.is_empty() {
            // A run that is longer than this has been round a loop.
            if moves.is_none()
                && (done.max(length) > chain.len() as u64 || one.bit_len() > EXACT_BITS)
            {
                return Err(Stop::GaveUp);
            }
            let (words, left) = (one.bit_len() as u64 / 64, self.left(done, length));
            let to_come = cost(words + left * bits / 128).saturating_mul(left);
            let heap = block_bytes(8 * (words + bits / 64) as usize);
            let cost = Cost { each: cost(words), to_come, heap };
            effort.spend(ended.len() as u64 * cost.each / 2)?;
            ended.values_mut().for_each(|mass| *mass *= &factor);
            live = self.step(&live, &mut ended, &weights, &cost, effort)?;
            (one, done) = (one * &factor, done + 1);
        }
        Ok(Listing::weighted(self.totals(live.into_iter().chain(ended), |a, b| *a += b)?, one))
    }

    /// Independent moves by Kronecker's substitution: their weights are laid out as one number,
    /// with room for every sum, and that is raised to a power by squaring.
    fn by_powers(&self, weights: &[UBig], factor: &UBig) -> Result<Option<Listing>> {
        const MOST_BITS: u64 = 1 << 25;
        let chain = &self.rewarded.chain;
        let moves = self.rewarded.moves.filter(|&moves| moves > 2 && chain.len() == 1);
        let (Some(moves), Some(least)) = (moves, self.keys.iter().min()) else { return Ok(None) };
        let places = self.keys.iter().map(|key| usize::try_from((key - least).unsigned_abs()).ok());
        let (Some(places), Ok(power)) =
            (places.collect::<Option<Vec<_>>>(), usize::try_from(moves))
        else {
            return Ok(None);
        };
        let (one, span) = (factor.pow(power), places.iter().max().map_or(0, |&most| most));
        let (width, count) = (one.bit_len().div_ceil(8), moves.saturating_mul(span as u64));
        if count.saturating_mul(8 * width as u64) > MOST_BITS || span > 8 * places.len() {
            return Ok(None);
        }
        let mut each = vec![UBig::ZERO; span + 1];
        chain
            .moves
            .iter()
            .zip(places)
            .for_each(|(edge, at)| each[at] += &weights[edge.chance as usize]);
        let mut bytes = Vec::new();
        for (at, weight) in each.iter().enumerate() {
            bytes.resize(at * width, 0);
            bytes.extend(weight.to_le_bytes());
        }
        let bytes = UBig::from_le_bytes(&bytes).pow(power).to_le_bytes();
        let sums = bytes.chunks(width).map(UBig::from_le_bytes).enumerate();
        let masses =
            sums.filter(|sum| !sum.1.is_zero()).map(|(at, it)| ((0, least * moves + at), it));
        Ok(Some(Listing::weighted(self.totals(masses, |a, b| *a += b)?, one)))
    }

    /// In intervals, with the number of moves that were followed. The chances below which it
    /// drops runs are scaled by `faintness`, so at 0 a walk to the end goes on while any run does.
    pub(super) fn roughly(
        &self,
        faintness: f64,
        effort: &mut Effort<'_>,
    ) -> Result<(Listing, u64), Stop> {
        let Rewarded { chain, moves, .. } = self.rewarded;
        let weights: Vec<_> = chain.chances.list.iter().map(Enclosure::interval).collect();
        let (mut live, mut ended) = self.start(Interval::one());
        let (mut lost, mut done, length) = (Interval::zero(), 0, self.length());
        let is_below = |mass: &Interval, chance: f64| mass.to_f64_bounds().1 < chance * faintness;
        while *moves != Some(done) && !live.is_empty() {
            let to_come = STEPS_FOR_A_MOVE.saturating_mul(self.left(done, length));
            let cost = Cost { each: STEPS_FOR_A_MOVE, to_come, heap: 0 };
            live = self.step(&live, &mut ended, &weights, &cost, effort)?;
            done += 1;
            if done % 4 == 0 {
                let is_over = moves.is_none()
                    && done > chain.len() as u64
                    && is_below(&Interval::total(live.values()), ENDED);
                let is_many = live.len() > MANY;
                let faint = live.extract_if(|_, mass| is_over || is_many && is_below(mass, FAINT));
                faint.for_each(|(_, mass)| lost = lost.plus(&mass));
            }
        }
        let totals = self.totals(live.into_iter().chain(ended), |a, b| *a = a.plus(b))?.into_iter();
        let rest = if lost.is_zero() { Rest::None } else { Rest::Anywhere(lost) };
        Ok((Listing::enclosed(totals.map(|(it, mass)| (it, mass.into())).collect(), rest), done))
    }

    /// The runs that go on, and those that have ended.
    fn start<M>(&self, one: M) -> (Masses<M>, Masses<M>) {
        let (all, none) = (Masses::from_iter([((0, IBig::ZERO), one)]), Masses::default());
        if self.rewarded.is_end(0) { (none, all) } else { (all, none) }
    }

    /// About how many moves a walk has, or fewer if a short look does not reach its end.
    fn length(&self) -> u64 {
        const LOOK: usize = 2_000_000;
        let Rewarded { chain, moves: None, .. } = self.rewarded else {
            return self.rewarded.moves.unwrap_or(0);
        };
        let chances: Vec<_> = chain.chances.list.iter().map(Enclosure::roughly).collect();
        let (mut going, mut length, mut work) = (vec![0.0; chain.len()], 0, 0);
        going[0] = 1.0;
        while work < LOOK && going.iter().sum::<f64>() > ENDED {
            let mut next = vec![0.0; chain.len()];
            for state in self.rewarded.states().filter(|&it| going[it as usize] > FAINT) {
                for (edge, _) in self.rewarded.moves_of(state) {
                    if !self.rewarded.is_end(edge.target) {
                        next[edge.target as usize] +=
                            going[state as usize] * chances[edge.chance as usize];
                    }
                    work += 1;
                }
            }
            (going, length, work) = (next, length + 1, work + 10 + chain.len());
        }
        length
    }

    /// How many more moves are likely to be as wide as the one after those that are `done`. Runs to
    /// a goal thin out.
    fn left(&self, done: u64, length: u64) -> u64 {
        let left = length.saturating_sub(done);
        if self.rewarded.moves.is_some() { left } else { 1 + left / 3 }
    }

    fn step<M: Weight>(
        &self,
        live: &Masses<M>,
        ended: &mut Masses<M>,
        weights: &[M],
        cost: &Cost,
        effort: &mut Effort<'_>,
    ) -> Result<Masses<M>, Stop> {
        let chain = &self.rewarded.chain;
        let products: u64 =
            live.keys().map(|(state, _)| chain.span(*state as usize).len() as u64).sum();
        effort.expect(products.saturating_mul(cost.to_come))?;
        let mut next = Masses::with_capacity_and_hasher(live.len(), Default::default());
        for ((state, sum), mass) in live {
            let span = chain.span(*state as usize);
            effort.spend(span.len() as u64 * cost.each)?;
            for (edge, key) in chain.moves[span.clone()].iter().zip(&self.keys[span]) {
                if edge.target != NEVER {
                    let masses =
                        if self.rewarded.is_end(edge.target) { &mut *ended } else { &mut next };
                    let weight = &weights[edge.chance as usize];
                    masses
                        .entry((edge.target, sum + key))
                        .and_modify(|it| it.add_product(mass, weight))
                        .or_insert_with(|| mass.then(weight));
                }
            }
            // A map that grows holds its old buckets and twice as many new ones.
            let bytes = map_bytes(live) + 3 * (map_bytes(&next) + map_bytes(ended));
            self.fit(bytes + cost.heap * (live.len() + next.len() + ended.len()))?;
        }
        Ok(next)
    }

    fn fit(&self, bytes: usize) -> Result<()> {
        let cure = if self.rewarded.moves.is_some() { "fewer rolls" } else { "a nearer goal" };
        self.budget.fit(bytes, || ("the totals so far".into(), format!("ask for {cure}")))
    }

    fn totals<M>(
        &self,
        masses: impl Iterator<Item = ((u32, IBig), M)>,
        add: fn(&mut M, &M),
    ) -> Result<BTreeMap<Ratio, M>> {
        /// What a total takes here and then in its listing.
        const TOTAL_BYTES: usize = 400;
        let mut masses: Vec<_> = masses.collect();
        let held = vec_bytes(&masses);
        masses.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut totals = BTreeMap::<Ratio, M>::new();
        for ((state, sum), mass) in masses {
            totals
                .entry((self.total)(state, &sum)?)
                .and_modify(|it| add(it, &mass))
                .or_insert(mass);
            self.fit(held + TOTAL_BYTES * totals.len())?;
        }
        Ok(totals)
    }
}

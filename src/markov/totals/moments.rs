//! The mean and the variance of a total, without its distribution.

use dashu_base::BitTest;
use rustc_hash::FxHashMap;

use super::links::{Links, Weight};
use super::rewarded::Rewarded;
use super::visits::Visits;
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::effort::{Effort, Stop};
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, ExactQuota, Interval, Ratio};

/// Over some runs, the sums of chance times the total to the powers 0, 1 and 2.
#[derive(Clone)]
pub(super) struct Moments<N = Enclosure>(pub(super) [N; 3]);

impl<N: Arithmetic> Weight for Moments<N> {
    const COST: u64 = 40;

    fn then(&self, next: &Self) -> Self {
        let ([p, a, aa], [q, b, bb]) = (&self.0, &next.0);
        let cross = a.times(b);
        let square = aa.times(q).plus(&p.times(bb)).plus(&cross).plus(&cross);
        Self([p.times(q), a.times(q).plus(&p.times(b)), square])
    }

    fn add_product(&mut self, first: &Self, next: &Self) {
        self.0.iter_mut().zip(first.then(next).0).for_each(|(sum, term)| *sum = sum.plus(&term));
    }
}

impl<N: Arithmetic> Moments<N> {
    fn certain(total: &Ratio) -> Self {
        Self([N::one(), N::of(total), N::of(&(total * total))])
    }
}

impl Moments {
    /// Of totals with these chances.
    pub(super) fn of<'a>(
        totals: impl IntoIterator<Item = (&'a Ratio, &'a Enclosure)>,
        quota: &ExactQuota,
    ) -> Self {
        let mut sums = [Enclosure::ZERO; 3];
        for (total, chance) in totals {
            let powers = Self::certain(total).0;
            sums.iter_mut().zip(&powers).for_each(|(sum, it)| quota.add_product(sum, chance, it));
        }
        Self(sums)
    }

    pub(super) fn mean(&self) -> &Enclosure {
        &self.0[1]
    }

    /// With `base` added to every total.
    pub(super) fn shifted(&self, base: &Ratio) -> Self {
        self.then(&Self::certain(base))
    }

    /// For runs whose chances sum to 1.
    pub(super) fn variance(&self) -> Enclosure {
        self.0[2].minus(&self.0[1].times(&self.0[1]))
    }

    /// After so many moves: in fractions if those stay short, and else in intervals.
    pub(super) fn after(
        moves: u64,
        (rewarded, links): (&Rewarded, &Links),
        effort: &mut Effort<'_>,
    ) -> Result<Self, Stop> {
        const EXACT_WORK: u64 = 100_000_000;
        let (quota, chances) = (ExactQuota::default(), &rewarded.chain.chances.list);
        let term = |&(chance, amount): &(u32, u32)| {
            (&links.amounts[amount as usize], &chances[chance as usize])
        };
        let weights: Vec<_> =
            links.bundles.iter().map(|bundle| Self::of(bundle.iter().map(term), &quota)).collect();
        let common = Enclosure::over_common(weights.iter().map(|weight| &weight.0[0]));
        let is_short = common.is_some_and(|(_, common)| {
            let bits = moves.saturating_mul((common - 1u8).bit_len() as u64);
            let work =
                |words: u64| links.products(moves).saturating_mul((60 + words) * (3 + 6 * words));
            bits <= EXACT_BITS as u64 && work(bits / 64) <= EXACT_WORK
        });
        if is_short {
            return Self::walked(moves, (rewarded, links), &weights, effort);
        }
        let bounded = |weight: &Self| Moments(weight.0.each_ref().map(Enclosure::interval));
        let weights: Vec<Moments<Interval>> = weights.iter().map(bounded).collect();
        Ok(Self(Self::walked(moves, (rewarded, links), &weights, effort)?.0.map(Into::into)))
    }

    fn walked<N: Arithmetic>(
        moves: u64,
        (rewarded, links): (&Rewarded, &Links),
        weights: &[Moments<N>],
        effort: &mut Effort<'_>,
    ) -> Result<Moments<N>, Stop> {
        let (row, _) =
            links.after(moves, (weights, Moments::certain(&Ratio::ZERO)), None, effort)?;
        let mut sum = Moments([N::zero(), N::zero(), N::zero()]);
        for (state, weight) in row {
            sum.add_product(&weight, &Moments::certain(&rewarded.last[state as usize]));
        }
        Ok(sum)
    }

    /// For a pruned chain without last amounts. The first is the chance that a run ends, and the
    /// others count a run that cannot end up to where that became so.
    ///
    /// A move adds 2 * total * amount + amount^2 to the square, so this takes the visits to each
    /// state, and the same visits weighted by the total so far.
    pub(super) fn at_end(rewarded: &Rewarded, budget: &Budget) -> Result<Self> {
        let (visits, chain) = (Visits::new(rewarded, |_| true, budget), &rewarded.chain);
        let [first, second] = [(); 2].map(|()| ExactQuota::default());
        let (mut sums, mut paid) = ([Enclosure::ZERO; 3], [(); 2].map(|()| FxHashMap::default()));
        visits.spread([(0, Enclosure::ONE)], &first, |state, visits| {
            if rewarded.is_end(state) {
                first.add_product(&mut sums[0], visits, &Enclosure::ONE);
            }
            for (edge, amount) in rewarded.moves_of(state).filter(|it| !it.1.is_zero()) {
                let size = Enclosure::from(amount.abs());
                let mut flow = Enclosure::ZERO;
                first.add_product(&mut flow, visits, &chain.chance(edge).times(&size));
                let sign = Enclosure::from(amount / amount.abs());
                first.add_product(&mut sums[1], &flow, &sign);
                second.add_product(&mut sums[2], &flow, &size);
                let inflow =
                    paid[usize::from(amount.is_negative())].entry(edge.target).or_default();
                second.add_product(inflow, &flow, &Enclosure::ONE);
            }
        })?;
        // The solvers take no negative inflows, so gains and losses are followed apart.
        for (inflows, factor) in paid.into_iter().zip([2, -2].map(Ratio::from)) {
            visits.spread(inflows, &second, |state, weighted| {
                let mut mean = Enclosure::ZERO;
                for (edge, amount) in rewarded.moves_of(state) {
                    second.add_product(&mut mean, chain.chance(edge), &(amount * &factor).into());
                }
                second.add_product(&mut sums[2], weighted, &mean);
            })?;
        }
        Ok(Self(sums))
    }
}

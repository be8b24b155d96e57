//! The mean number of moves, from the goal back to the start.
//!
//! With h to go in phase s it is m(h, s) = 1 + the sum of chance × m(h - amount, next). Running
//! sums over h give a run in one subtraction.

use std::collections::BTreeMap;

use dashu_base::{BitTest, DivRem, Gcd};
use dashu_int::UBig;

use super::moves::Renewal;
use crate::budget::{Budget, block_bytes};
use crate::error::Result;
use crate::markov::chain::{Chain, Edge, GOAL};
use crate::markov::components::Classes;
use crate::markov::passage::too_long;
use crate::markov::walk::{Precision, Walk};
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, Interval, Ratio};

/// A phase, and the first and the last amount of a run that leads to it.
type Term = (u32, u64, u64);

/// `divisor` m(h, phase) = `base` + the sum of the weighted terms. Those of amount 0 refer to the
/// phases of earlier equations.
pub(super) struct Equation {
    phase: usize,
    divisor: UBig,
    base: UBig,
    terms: Vec<(Term, UBig)>,
}

impl Renewal {
    /// `None` if some phases gain nothing for ever, or if too many go round without gaining.
    pub(super) fn equations(&self) -> Option<Vec<Equation>> {
        const MOST_WORK: usize = 2_000_000;
        let mut rows = vec![(Ratio::ONE, BTreeMap::<Term, Ratio>::new()); self.len()];
        for (phase, bundle) in self.bundles().filter(|(_, bundle)| bundle.next != GOAL) {
            for run in bundle.runs.iter().filter(|run| run.first < self.goal) {
                let term = (bundle.next, run.first, run.last);
                *rows[phase].1.entry(term).or_default() += self.chance(run);
            }
        }
        let classes = Classes::of(self.len(), 0..self.len() as u32, |phase, list| {
            let bundles = self.phases[phase as usize].iter();
            let idle = bundles.filter(|bundle| bundle.next != GOAL && bundle.runs[0].first == 0);
            list.extend(idle.map(|bundle| bundle.next));
        });
        let (mut equations, mut work) = (Vec::new(), 0);
        for phases in classes.iter() {
            // Each is put into those before it, the last first, as suits a counter's phases.
            for (place, &phase) in phases.iter().enumerate().rev() {
                let (mut base, mut terms) = std::mem::take(&mut rows[phase as usize]);
                if let Some(staying) = terms.remove(&(phase, 0, 0)) {
                    let scale = Ratio::ONE.checked_div(&(Ratio::ONE - staying))?;
                    terms.values_mut().chain([&mut base]).for_each(|it| *it = &*it * &scale);
                }
                for &earlier in &phases[..place] {
                    let row = &mut rows[earlier as usize];
                    if let Some(share) = row.1.remove(&(phase, 0, 0)) {
                        row.0 += &share * &base;
                        for (&term, chance) in &terms {
                            *row.1.entry(term).or_default() += &share * chance;
                        }
                        work += (terms.len() + 1) * (4 + base.bits() / 64);
                    }
                }
                work += place / 8;
                (work <= MOST_WORK).then_some(())?;
                rows[phase as usize] = (base, terms);
            }
            for phase in phases.iter().map(|&phase| phase as usize) {
                let (base, terms) = std::mem::take(&mut rows[phase]);
                let all: Vec<_> =
                    terms.values().chain([&base]).cloned().map(Enclosure::from).collect();
                let (mut weights, divisor) = Enclosure::over_common(all.iter())?;
                let (base, terms) = (weights.pop()?, terms.into_keys().zip(weights).collect());
                equations.push(Equation { phase, divisor, base, terms });
            }
        }
        Some(equations)
    }

    /// How many running sums each phase keeps: as far back as any amount reaches.
    fn kept(&self) -> usize {
        (self.most() + self.stride).min(self.goal) as usize + 1
    }

    /// The mean times `one`, with each division rounded down. If it is to be exact, a remainder
    /// ends it.
    fn scaled_mean(
        &self,
        equations: &[Equation],
        one: &UBig,
        is_exact: bool,
        budget: &Budget,
    ) -> Result<Option<UBig>> {
        let (kept, each) = (self.kept(), size_of::<UBig>() + block_bytes(one.bit_len() / 7 + 16));
        budget.fit((kept * self.len()).saturating_mul(each), || {
            ("the means from all totals within one roll".into(), "use coarser amounts")
        })?;
        let (mut sums, none) = (vec![UBig::ZERO; kept * self.len()], UBig::ZERO);
        let bases: Vec<_> = equations.iter().map(|equation| &equation.base * one).collect();
        let (mut start, mut steps) = (UBig::ZERO, 0_u32);
        for left in 1..=self.goal {
            let here = left as usize % kept;
            for (Equation { phase, divisor, terms, .. }, base) in equations.iter().zip(&bases) {
                steps = steps.wrapping_add(1);
                if steps.is_multiple_of(4096) {
                    budget.report("solving", left, Some(self.goal))?;
                }
                let back = |phase: usize, back: u64| match here.checked_sub(back as usize) {
                    _ if back >= left => &none,
                    Some(place) => &sums[phase * kept + place],
                    None => &sums[phase * kept + here + kept - back as usize],
                };
                let sum =
                    terms.iter().fold(base.clone(), |sum, &((next, first, last), ref weight)| {
                        let next = next as usize;
                        sum + (back(next, first) - back(next, last + self.stride)) * weight
                    });
                let (mean, rest) = sum.div_rem(divisor);
                if is_exact && !rest.is_zero() {
                    return Ok(None);
                }
                let sum = back(*phase, self.stride) + &mean;
                sums[phase * kept + here] = sum;
                if *phase == 0 {
                    start = mean;
                }
            }
        }
        Ok(Some(start))
    }

    /// The mean within bounds, where a walk takes so many products.
    pub(super) fn bounded_mean(
        &self,
        equations: &[Equation],
        (longest, walk): (Option<u64>, f64),
        budget: &Budget,
    ) -> Result<Enclosure> {
        const PLACES: usize = 80;
        let terms: usize = equations.iter().map(|equation| equation.terms.len() + 1).sum();
        let work = self.goal as f64 * terms as f64 * 20.0;
        if let Some(longest) = longest.filter(|_| work > 1e7 && 6.0 * walk < work) {
            return self.walked_mean(longest, budget);
        }
        if work > budget.affords(1) as f64 {
            return Err(too_long());
        }
        // Each rounding loses under one unit, and a run meets at most one for each of its moves.
        let low = self.scaled_mean(equations, &(UBig::ONE << PLACES), false, budget)?;
        let low = low.expect("only an exact mean gives up");
        let high = &low + (&low >> (PLACES - 1)) + 1u8;
        Ok(Interval::from_scaled(low, high, PLACES).into())
    }

    /// The sum of the chances of still waiting. A walk leaves out the states that are all but never
    /// reached, which are most where two totals grow together.
    fn walked_mean(&self, longest: u64, budget: &Budget) -> Result<Enclosure> {
        let mut walk = Walk::new(self, Precision { exact_bits: 0, exact_work: 0, limbs: 2 });
        let mut sum = walk.live.clone();
        while (&walk.live * longest) << 50 > walk.one {
            budget.report("following the rolls", walk.moves, None)?;
            walk.step();
            sum += &walk.live;
        }
        let high = &sum + (walk.deficit() + &walk.live) * longest;
        Ok(Interval::from_scaled(sum, high, walk.one.bit_len() - 1).into())
    }

    /// The mean as a fraction, if that is short and soon found.
    pub(super) fn exact_mean(
        &self,
        equations: &[Equation],
        longest: Option<u64>,
        budget: &Budget,
    ) -> Result<Option<Enclosure>> {
        // Limbs of products: for a try that may fail, and for one that cannot.
        const TRIED: u64 = 20_000_000;
        let is_plain = self.len() == 1;
        let certain = if is_plain { 200_000_000 } else { 2 * TRIED };
        let mut common = UBig::ONE;
        for equation in equations {
            if common.bit_len() <= EXACT_BITS {
                common *= &equation.divisor / (&common).gcd(&equation.divisor);
            }
        }
        // Times a power of the divisors, one for each equation on the way, every mean is whole.
        let terms = || equations.iter().flat_map(|equation| &equation.terms).map(|term| term.0.1);
        let gains =
            self.goal.div_ceil(terms().filter(|&first| first > 0).min().unwrap_or(self.goal));
        let idle = if terms().any(|first| first == 0) { self.len() as u64 } else { 1 };
        let enough = (gains * idle).min(longest.unwrap_or(u64::MAX));
        let bits = (&common - 1u8).bit_len() as u64;
        let products = self.goal * terms().count().max(1) as u64;
        // Often much cancels, and a low power will do.
        let lower = (0..7).map(|power| 4_u64.pow(power)).take_while(|&power| power < enough);
        for power in lower.chain([enough]) {
            let words = power.saturating_mul(bits) / 64;
            let is_soon = match power == enough {
                true => words.saturating_mul(products) <= certain,
                false => (words + 10).saturating_mul(products) <= TRIED,
            };
            let is_small =
                is_plain || words.saturating_mul((self.kept() * self.len()) as u64) < TRIED;
            if is_soon
                && is_small
                && words <= 2 * EXACT_BITS as u64 / 64
                && bits <= EXACT_BITS as u64
            {
                let one = common.pow(power as usize);
                if let Some(mean) = self.scaled_mean(equations, &one, true, budget)? {
                    let mean = Ratio::from_parts(mean, one);
                    let is_short = is_plain || mean.bits() <= EXACT_BITS;
                    return Ok(Some(if is_short {
                        mean.into()
                    } else {
                        Interval::of(&mean).into()
                    }));
                }
            }
        }
        let chain = (!is_plain).then(|| self.small_chain()).flatten();
        chain.map(|chain| Ok(chain.flow(budget)?.visits)).transpose()
    }

    /// All states with their moves, if those are few. Its fractions are reduced as they arise, so
    /// they may stay short where no common denominator does.
    fn small_chain(&self) -> Option<Chain> {
        const FEW: u64 = 1_000_000;
        let moves: u64 = self.runs().map(|run| self.count(run)).sum();
        (moves.saturating_mul(self.goal) <= FEW).then_some(())?;
        let mut chain = Chain::default();
        let chances: Vec<_> = self.chances.iter().map(|it| chain.chances.number(it)).collect();
        for (total, bundles) in
            (0..self.goal).flat_map(|it| std::iter::repeat(it).zip(&self.phases))
        {
            for (next, run) in
                bundles.iter().flat_map(|it| std::iter::repeat(it.next).zip(&it.runs))
            {
                for total in
                    (run.first..=run.last).step_by(self.stride as usize).map(|it| it + total)
                {
                    let is_over = next == GOAL || total >= self.goal;
                    let target =
                        if is_over { GOAL } else { total as u32 * self.len() as u32 + next };
                    chain.moves.push(Edge { target, chance: chances[run.chance] });
                }
            }
            chain.end_state();
        }
        Some(chain)
    }
}

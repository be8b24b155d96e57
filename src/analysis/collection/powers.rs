//! One copy of each item, by inclusion and exclusion.
//!
//! Whether the goal fails is a polynomial in "this item is missing". A product of those says that
//! n rolls all avoid some items, which has the chance q^n. So the chance of still waiting is a sum
//! of terms c q^n, and the mean is the sum of c / (1 - q). Sets of items that have the same share
//! of each deck have the same q, and make one term.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use super::pack::{Pack, Packs};
use super::set::{Set, at_least};
use super::terms::{Polynomials, Terms};
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::{ExactStart, LISTED_BITS, Passage, Wanted, stride, too_long};
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, Interval, Ratio};

/// The most products of terms: for all terms, and for those that matter.
const WHOLE_WORK: u64 = 1_500_000;
const PRUNED_WORK: u64 = 40_000_000;

pub(super) struct Powers<'a> {
    packs: &'a Packs,
    set: &'a Set,
    copies: &'a [u64],
    rates: &'a [f64],
    /// Each one's radix, and the share of some decks that one of it stands for.
    digits: Vec<(u128, Vec<(usize, Ratio)>)>,
    /// By item, what it adds to a key.
    keys: FxHashMap<usize, u128>,
}

/// A digit: what one of it stands for, and how many of it each of some items is.
type Digit = (Vec<(usize, Ratio)>, Vec<(usize, u128)>);

impl<'a> Powers<'a> {
    /// `None` for several copies, or if the keys are too long.
    pub(super) fn new(
        packs: &'a Packs,
        set: &'a Set,
        copies: &'a [u64],
        rates: &'a [f64],
    ) -> Option<Self> {
        copies.iter().all(|&copies| copies == 1).then_some(())?;
        let by_deck = packs.decks.iter().enumerate().map(|(number, deck)| {
            let chances: Vec<_> = deck.values().cloned().map(Enclosure::from).collect();
            let (weights, total) = Enclosure::over_common(chances.iter())?;
            let unit = weights.iter().cloned().reduce(|a, b| a.gcd(b))?;
            let weights = weights.iter().map(|weight| u128::try_from(weight / &unit).ok());
            let weights = deck.keys().zip(weights).map(|(&item, weight)| Some((item, weight?)));
            let weights = weights.collect::<Option<_>>()?;
            Some((vec![(number, Ratio::from_parts(unit, total))], weights))
        });
        let by_class = || {
            let mut classes = BTreeMap::<Vec<_>, Vec<_>>::new();
            for (item, homes) in packs.homes.iter().enumerate() {
                let shares = homes.iter().map(|&deck| (deck, packs.decks[deck][&item].clone()));
                classes.entry(shares.collect()).or_default().push((item, 1));
            }
            classes.into_iter().collect()
        };
        let with = |all: Vec<Digit>| {
            let (mut digits, mut keys, mut place) = (Vec::new(), FxHashMap::default(), 1_u128);
            for (shares, items) in all {
                let radix = items.iter().try_fold(1_u128, |sum, item| sum.checked_add(item.1))?;
                let next = place.checked_mul(radix)?;
                items
                    .iter()
                    .for_each(|&(item, count)| *keys.entry(item).or_default() += count * place);
                digits.push((radix, shares));
                place = next;
            }
            Some(Self { packs, set, copies, rates, digits, keys })
        };
        by_deck.collect::<Option<_>>().and_then(with).or_else(|| with(by_class()))
    }

    /// What gives each key's q.
    fn avoiding<N: Arithmetic>(&self) -> impl Fn(u128) -> N {
        let pack: Pack<usize, N> = self.packs.pack.map(&mut |&deck| deck, &N::of);
        let unit = |(deck, share): &(usize, Ratio)| (*deck, N::of(share));
        let units: Vec<Vec<_>> =
            self.digits.iter().map(|it| it.1.iter().map(unit).collect()).collect();
        move |mut key| {
            let mut shares = vec![N::zero(); self.packs.decks.len()];
            for (&(radix, _), units) in self.digits.iter().zip(&units) {
                let digit = N::of(&(key % radix).into());
                units.iter().for_each(|(deck, unit)| {
                    shares[*deck] = shares[*deck].plus(&digit.times(unit))
                });
                key /= radix;
            }
            pack.avoids(&shares)
        }
    }

    /// The terms of the goal's failing, and a bound on those that were dropped from `start` on:
    /// at any count, and summed over all. `None` if they use up the `work`.
    fn terms(
        &self,
        work: &mut u64,
        start: Option<u64>,
        budget: &Budget,
    ) -> Result<Option<(Terms, [f64; 2])>> {
        let Set::Of(need, parts) = self.set else { return Ok(None) };
        // Like items go in together, so that the long polynomial is multiplied less often.
        let is_all = *need == parts.len();
        let (mut groups, mut places) = (Vec::<Vec<Set>>::new(), FxHashMap::default());
        for part in parts {
            let place = match part {
                Set::Item(item) if is_all => *places.entry(self.keys[item]).or_insert(groups.len()),
                _ => groups.len(),
            };
            groups.resize(groups.len().max(place + 1), Vec::new());
            groups[place].push(part.clone());
        }
        let need = if is_all { groups.len() } else { *need };
        let avoids: &dyn Fn(u128) -> f64 = &self.avoiding::<f64>();
        let mut ring = Polynomials::new(*work, budget);
        let [_, failing] = at_least(&mut ring, (need, groups.len()), |ring, index| {
            // Only the outermost product drops terms, since each must then meet exact factors.
            ring.pruning = None;
            let group = Set::Of(groups[index].len(), std::mem::take(&mut groups[index]));
            let part = group.chances(ring, &mut |item| {
                let key = self.keys[&item];
                [vec![(0, IBig::ONE), (key, IBig::NEG_ONE)], vec![(key, IBig::ONE)]]
            });
            ring.pruning = start.map(|start| (start, avoids));
            part
        });
        *work = ring.left;
        Ok(ring.finished(failing)?.map(|failing| (failing, ring.dropped)))
    }

    /// With every term, and so with fractions where they are short.
    pub(super) fn whole(&self, wanted: Wanted<'_>, budget: &Budget) -> Result<Option<Passage>> {
        let mut work = WHOLE_WORK;
        let Some((terms, _)) = self.terms(&mut work, None, budget)? else { return Ok(None) };
        let avoids = self.avoiding::<Enclosure>();
        let chances: Vec<_> = terms.iter().map(|term| avoids(term.0)).collect();
        let waits: Vec<_> =
            chances.iter().map(|it| Enclosure::ONE.over(&Enclosure::ONE.minus(it))).collect();
        let mean = Enclosure::over_common(waits.iter()).map(|(waits, common)| {
            let sum = terms.iter().zip(waits).map(|(term, wait)| &term.1 * wait).sum::<IBig>();
            Ratio::from_parts(sum, common).into()
        });
        let known = self.exact_start(&terms, &chances, wanted);
        // Large terms cancel at first, beyond what bounds can follow.
        let is_small = terms.iter().all(|term| (&term.1).unsigned_abs().bit_len() < 40);
        for start in self.starts().map(|start| if is_small { 0 } else { start }) {
            let chances = chances.iter().map(Enclosure::interval);
            if let Some(sum) = Sum::new(&terms, chances, start, [0.0; 2]) {
                return self.read(sum, (mean, known), wanted, budget);
            }
        }
        Ok(None)
    }

    /// With only the terms that matter once the goal has a chance.
    pub(super) fn pruned(&self, wanted: Wanted<'_>, budget: &Budget) -> Result<Option<Passage>> {
        let avoids = self.avoiding::<Interval>();
        let mut work = PRUNED_WORK.max(budget.affords(500));
        for start in self.starts().filter(|&start| start > 0) {
            let Some((terms, dropped)) = self.terms(&mut work, Some(start), budget)? else { break };
            if let Some(sum) = Sum::new(&terms, terms.iter().map(|it| avoids(it.0)), start, dropped)
            {
                return self.read(sum, Default::default(), wanted, budget);
            }
        }
        Ok(None)
    }

    /// Guesses at a count by which the goal has all but no chance.
    fn starts(&self) -> impl Iterator<Item = u64> {
        let start = self.set.rough_start(self.rates, self.copies, 1e-11);
        [start, start - start / 4, start / 2, start / 4].into_iter()
    }

    fn fewest(&self) -> u64 {
        self.set.fewest(self.copies).div_ceil(self.packs.pack.most_cards())
    }

    fn exact_start(&self, terms: &Terms, chances: &[Enclosure], wanted: Wanted<'_>) -> ExactStart {
        const PRODUCTS: usize = 3_000_000;
        let mut known = ExactStart::default();
        let Some((chances, common)) = Enclosure::over_common(chances.iter()) else { return known };
        let mut note = |rolls: u64, waiting: IBig| {
            let one = common.pow(rolls as usize);
            let is_listed = one.bit_len() <= LISTED_BITS || wanted.within == Some(rolls);
            known.extend(is_listed.then(|| {
                (rolls, Ratio::from_parts(IBig::from(one.clone()) - waiting, one).into())
            }));
        };
        let bits = (common.bit_len() - 1).max(1);
        let last = (LISTED_BITS / bits).min(PRODUCTS / terms.len().max(1)) as u64;
        if wanted.list && last >= self.fewest() {
            let mut parts: Vec<_> = terms.iter().map(|term| term.1.clone()).collect();
            for rolls in 1..=last {
                parts.iter_mut().zip(&chances).for_each(|(part, chance)| *part *= chance);
                note(rolls, parts.iter().sum());
            }
        }
        if let Some(rolls) = wanted.within.filter(|&it| it <= EXACT_BITS as u64)
            && let words = common.pow(rolls.min((EXACT_BITS / bits + 1) as u64) as usize).bit_len()
            && words <= EXACT_BITS
            && terms.len() * (1 + words / 512).pow(2) <= PRODUCTS
        {
            let part =
                |(term, chance): (&(u128, IBig), &UBig)| &term.1 * chance.pow(rolls as usize);
            note(rolls, terms.iter().zip(&chances).map(part).sum());
        }
        known
    }

    fn read(
        &self,
        mut sum: Sum,
        (mean, known): (Option<Enclosure>, ExactStart),
        wanted: Wanted<'_>,
        budget: &Budget,
    ) -> Result<Option<Passage>> {
        let (mean, fewest) = (mean.unwrap_or(sum.mean.into()), self.fewest());
        // A thinned list and the search for percentiles take a power of a term at each count.
        let (gap, each) = stride(&mean)
            .map_or((1.0, 1.0), |gap| (gap.to_f64().value(), 3.0 * gap.bit_len() as f64));
        let listed = |term: &Term| ((term.end - sum.start) as f64).min(20.0 * mean.roughly()) / gap;
        let steps = (each * sum.terms.iter().map(listed).sum::<f64>()) as u64;
        if steps > budget.affords(20) {
            return Err(too_long());
        }
        // A roll that can fail can fail in the same way for ever.
        let most = mean.is_one().then_some(1);
        let curve = &mut |rolls| {
            Ok(match known.get(&rolls) {
                _ if rolls < fewest => Enclosure::ZERO,
                Some(exact) => exact.clone(),
                None => sum.arrived(rolls).into(),
            })
        };
        Passage::read(curve, mean, most, wanted, budget)
    }
}

/// A term's size at the start and at the latest count, and the count from which it is slight.
struct Term {
    is_negative: bool,
    avoids: Interval,
    first: Interval,
    latest: Interval,
    end: u64,
}

/// The terms within bounds, from a count by which the goal has all but no chance.
struct Sum {
    /// Those that last longest come first.
    terms: Vec<Term>,
    start: u64,
    latest: u64,
    /// Around 0, for what was dropped.
    slack: Interval,
    /// The chance of the goal by the start, or by any earlier count.
    early: Interval,
    mean: Interval,
}

impl Sum {
    /// `None` if its bounds are loose.
    fn new(
        terms: &Terms,
        chances: impl Iterator<Item = Interval>,
        start: u64,
        dropped: [f64; 2],
    ) -> Option<Self> {
        const LEAST: f64 = 1e-30;
        let (mut all, mut later) = (Vec::new(), Interval::around_zero((2.0 * dropped[1]).min(1.0)));
        for ((_, count), avoids) in terms.iter().zip(chances.map(Interval::within_unit)) {
            let size = Ratio::from_integer(count.unsigned_abs());
            let (first, gap) =
                (Interval::of(&size).times(&avoids.power(start)), Interval::one().minus(&avoids));
            let (is_negative, low) = (*count < IBig::ZERO, gap.to_f64_bounds().0);
            let fading =
                libm::log(first.to_f64_bounds().1 / LEAST).max(0.0) / -libm::log1p(-low.min(0.999));
            (low > 0.0 && fading < 1e18).then_some(())?;
            let all_later = first.over(&gap);
            later = if is_negative { later.minus(&all_later) } else { later.plus(&all_later) };
            all.push(Term {
                is_negative,
                avoids,
                first,
                latest: first,
                end: start + 2 + fading as u64,
            });
        }
        all.sort_by_key(|term| Reverse(term.end));
        let slack = Interval::around_zero(2.0 * (dropped[0] + LEAST * all.len() as f64).min(1.0));
        let mut sum = Self { terms: all, start, latest: start, slack, early: slack, mean: later };
        sum.early = Interval::zero().up_to(sum.arrived(start).within_unit());
        let before = Interval::one().minus(&sum.early).times(&Interval::of(&start.into()));
        sum.mean = later.plus(&before);
        let (low, high) = sum.mean.to_f64_bounds();
        (high - low <= 5e-10_f64.max(2e-15 * high)).then_some(sum)
    }

    fn arrived(&mut self, rolls: u64) -> Interval {
        let Some(since) = rolls.checked_sub(self.start) else { return self.early };
        let mut sums = [Interval::one().plus(&self.slack), Interval::zero()];
        for term in self.terms.iter_mut().take_while(|term| term.end > rolls) {
            term.latest = match rolls.checked_sub(self.latest) {
                Some(ahead) => term.latest.times(&term.avoids.power(ahead)),
                None => term.first.times(&term.avoids.power(since)),
            };
            let sum = &mut sums[usize::from(!term.is_negative)];
            *sum = sum.plus(&term.latest);
        }
        self.latest = rolls;
        sums[0].minus(&sums[1])
    }
}

//! Any copies of any items, by Poissonisation.
//!
//! If the number of cards is a Poisson count, the items' counts are independent. So with F(n) the
//! goal's chance after n cards, G(z) = the sum of F(n) e^(-r) z^n / n! follows from the same for
//! each item. Its values at M points of the circle of radius r give F(n) times a Poisson chance,
//! for n near r, but for the n that lie M away. Only a few dozen points are not negligible.

use std::collections::BTreeMap;

use super::pack::{Deck, Pack, Packs};
use super::set::{Ring, Set, few_of};
use crate::budget::{Budget, grow};
use crate::error::Result;
use crate::markov::{ExactStart, Passage, Wanted, too_long};
use crate::number::{Arithmetic, Enclosure, Interval, Phasor, Ratio, Roots, fixed_product};

/// Above e^-66, which is all that is let go: for far counts, and for each point that is left out.
const SLIGHT: f64 = 2.2e-29;

/// Decks that share no item, each with a part of the goal of its own.
pub(super) struct Decks<'a> {
    /// Its items are the parts.
    goal: Set,
    /// Each with its cards in a roll.
    parts: Vec<(&'a Deck, u64, Set)>,
    copies: &'a [u64],
}

impl<'a> Decks<'a> {
    /// `None` unless each roll draws the same from such decks, and the goal has no guarantee.
    pub(super) fn new(packs: &'a Packs, set: &Set, copies: &'a [u64]) -> Option<Self> {
        let mut cards = vec![0_u64; packs.decks.len()];
        let parts = if let Pack::All(parts) = &packs.pack {
            parts.clone()
        } else {
            vec![(packs.pack.clone(), 1)]
        };
        for (part, times) in parts {
            let Pack::Card(deck) = part else { return None };
            cards[deck] = cards[deck].checked_add(times).filter(|&cards| cards < 1 << 20)?;
        }
        packs.homes.iter().all(|homes| homes.len() <= 1).then_some(())?;
        // Each deck may give nothing for ever, or else its first item.
        let is_forced = |item: usize| {
            let deck = &packs.decks[packs.homes[item][0]];
            deck.keys().next() == Some(&item) && Ratio::total(deck.values()) == Ratio::ONE
        };
        set.among(&is_forced).is_none().then_some(())?;
        let mut parts = BTreeMap::new();
        let goal = split(set, &|item| packs.homes[item][0], &mut parts)?;
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.sort_by_key(|(_, (place, _))| *place);
        let parts =
            parts.into_iter().map(|(deck, (_, set))| (&packs.decks[deck], cards[deck], set));
        Some(Self { goal, parts: parts.collect(), copies })
    }

    /// `length` is about the rolls that matter, and `exact` is what a chain has found. `None` if
    /// it would take long, or have loose bounds.
    pub(super) fn passage(
        &self,
        length: u64,
        exact: Option<(Enclosure, ExactStart)>,
        wanted: Wanted<'_>,
        budget: &Budget,
    ) -> Result<Option<Passage>> {
        let of_part = |(deck, cards, set): &(&Deck, u64, Set)| {
            let cards = (length * cards) as f64;
            let copies: f64 = deck.keys().map(|&item| self.copies[item] as f64).sum();
            match deck.len() == 1 && copies == 1.0 {
                true => 20.0 * length as f64,
                false => 100.0 * (cards + libm::sqrt(cards) * (set.products() + copies)),
            }
        };
        let work = self.parts.iter().map(of_part).sum::<f64>()
            + 15.0 * length as f64 * self.goal.products();
        if work > budget.affords(2).max(Budget::default().affords(2)) as f64 {
            return Ok(None);
        }
        if work > budget.affords(1) as f64 {
            return Err(too_long());
        }
        let why =
            || ("the chances of all counts of rolls".to_owned(), "leave out the rarest items");
        budget.fit((length as usize).saturating_mul(40), why)?;
        let roots = Roots::new();
        let part = |&(deck, cards, ref set): &(&'a Deck, u64, Set)| {
            let (set, fewest) = (set.clone(), set.fewest(self.copies));
            let only = deck.values().next().filter(|_| deck.len() == 1 && fewest == 1);
            Part {
                deck,
                cards,
                set,
                fewest,
                copies: self.copies,
                ahead: Vec::new(),
                last: [0; 2],
                misses: only.map(|it| Phasor::words(Interval::of(&(Ratio::ONE - it)).power(cards))),
            }
        };
        let mut parts: Vec<_> = self.parts.iter().map(part).collect();
        let (mut listed, mut mean) = (Vec::with_capacity(length as usize), Interval::one());
        listed.push([0; 2]);
        let waiting = loop {
            let rolls = listed.len() as u64;
            if rolls.is_multiple_of(1 << 10) {
                budget.report("following the rolls", rolls, Some(length.max(rolls)))?;
            }
            let [arrived, _] = self.goal.chances(&mut Chances, &mut |part| {
                let arrived = parts[part].next(rolls, &roots);
                [arrived, rest(arrived)]
            });
            let waiting = Phasor::between(rest(arrived));
            grow(&mut listed, 1);
            listed.push(arrived);
            if rolls.is_multiple_of(16) {
                let (left, sum) = (waiting.to_f64_bounds().1, mean.to_f64_bounds().1);
                if left <= 1e-15 && left * sum <= 2e-10_f64.max(1e-15 * sum) {
                    break waiting;
                }
            }
            if rolls > 2 * length + 100 {
                return Ok(None);
            }
            mean = mean.plus(&waiting);
        };
        // A run that is still waiting is no worse off than one that starts afresh.
        let mean = mean.up_to(mean.over(&Interval::one().minus(&waiting)));
        let (low, high) = mean.to_f64_bounds();
        if high - low > 1e-9_f64.max(4e-15 * high) {
            return Ok(None);
        }
        let (exact, known) = exact.unwrap_or((mean.into(), Default::default()));
        let curve = &mut |rolls: u64| {
            let own = usize::try_from(rolls).ok().and_then(|rolls| listed.get(rolls));
            Ok(match (known.get(&rolls), own) {
                (Some(exact), _) => exact.clone(),
                (_, Some([_, 0])) => Enclosure::ZERO,
                (_, Some(&words)) => Phasor::between(words).into(),
                (_, None) => Phasor::between([listed[listed.len() - 1][0], SURE]).into(),
            })
        };
        Passage::read(curve, exact, None, wanted, budget)
    }
}

/// The same goal of parts that each lie in one deck. `parts` gets each deck's, with its number.
fn split(
    set: &Set,
    home: &dyn Fn(usize) -> usize,
    parts: &mut BTreeMap<usize, (usize, Set)>,
) -> Option<Set> {
    let only_deck = |set: &Set| {
        let mut decks = set.items().into_iter().map(home);
        decks.next().filter(|&first| decks.all(|deck| deck == first))
    };
    let (need, inner) = match (only_deck(set), set) {
        (None, Set::Of(need, inner)) => (*need, inner),
        (deck, _) => {
            let place = parts.len();
            return parts.insert(deck?, (place, set.clone())).is_none().then_some(Set::Item(place));
        }
    };
    // All of some parts, or any of them, can be taken deck by deck.
    let (is_all, mut groups, mut all) =
        (need == inner.len(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for part in inner {
        match only_deck(part).filter(|_| is_all || need == 1) {
            Some(deck) => groups.entry(deck).or_default().push(part.clone()),
            None => all.push(split(part, home, parts)?),
        }
    }
    for group in groups.into_values() {
        all.push(split(&Set::Of(if is_all { group.len() } else { 1 }, group), home, parts)?);
    }
    Some(Set::Of(if is_all { all.len() } else { need }, all))
}

/// Bounds on a chance, in fixed point.
type Chance = [i128; 2];

const SURE: i128 = Phasor::ONE.re;

fn rest([low, high]: Chance) -> Chance {
    [SURE - high, SURE - low]
}

struct Chances;

impl Ring for Chances {
    type Value = Chance;

    fn units(&self) -> [Chance; 2] {
        [[0; 2], [SURE; 2]]
    }

    #[inline]
    fn plus(&mut self, a: Chance, b: &Chance) -> Chance {
        [a[0] + b[0], SURE.min(a[1] + b[1])]
    }

    #[inline]
    fn times(&mut self, a: &Chance, b: &Chance) -> Chance {
        [fixed_product(a[0], b[0]), -fixed_product(-a[1], b[1])]
    }
}

struct Phasors;

impl Ring for Phasors {
    type Value = Phasor;

    fn units(&self) -> [Phasor; 2] {
        [Phasor::ZERO, Phasor::ONE]
    }

    fn plus(&mut self, a: Phasor, b: &Phasor) -> Phasor {
        a.plus(*b)
    }

    fn times(&mut self, a: &Phasor, b: &Phasor) -> Phasor {
        match *b {
            Phasor::ZERO => Phasor::ZERO,
            Phasor::ONE => *a,
            b => a.times(b),
        }
    }
}

/// A mean, as a number of at most 1/32 and the doublings that make it.
struct Mean(Phasor, u32);

impl Mean {
    fn of(mean: &Ratio) -> Self {
        let doublings =
            (mean * Ratio::from(32)).floor().to_i64().map_or(63, |it| 64 - it.leading_zeros());
        Self(Phasor::of(&(mean / Ratio::from(1_u64 << doublings))), doublings)
    }

    /// e^(mean (point - 1)), which is off by at most 2700 (mean + 1) units.
    fn whole(&self, point: Phasor) -> Phasor {
        self.0.times(point.minus(Phasor::ONE)).exp(self.1)
    }
}

/// One deck's part of the goal, roll by roll.
struct Part<'a> {
    deck: &'a Deck,
    cards: u64,
    set: Set,
    fewest: u64,
    copies: &'a [u64],
    /// Its chances after the coming rolls, the next one last.
    ahead: Vec<Chance>,
    last: Chance,
    /// If it is one copy of the deck's only item: that a roll does not give it.
    misses: Option<Chance>,
}

impl Part<'_> {
    fn next(&mut self, rolls: u64, roots: &Roots) -> Chance {
        if rolls * self.cards < self.fewest {
            return self.last;
        }
        if let Some(misses) = &self.misses {
            self.last = rest(Chances.times(&rest(self.last), misses));
            return self.last;
        }
        // Once bounds cannot tell it from 1, later ones would be no better.
        if self.ahead.is_empty() && self.last[1] < SURE {
            self.ahead = self.block(rolls * self.cards, roots);
            self.ahead.reverse();
        }
        self.last = self.ahead.pop().unwrap_or(self.last);
        self.last
    }

    /// The chances after `first` cards and each further roll, up to some 4 standard deviations on
    /// either side of a radius.
    fn block(&self, first: u64, roots: &Roots) -> Vec<Chance> {
        let number = first.isqrt() / 4;
        let (radius, end) = ((4 * number + 2).pow(2), 16 * (number + 1).pow(2));
        // By Bernstein's inequality, a Poisson count is so far from its mean with a slight chance.
        let far = 23.0 + libm::sqrt(529.0 + 134.0 * radius as f64) + (end - radius) as f64;
        let bits = (far as u64 + 1).next_power_of_two().ilog2();
        let (points, error) = self.points(radius, bits, roots);
        let steps = (end - first).div_ceil(self.cards) as usize;
        // Each point's part is a wave in n, which x(n + 1) = 2 cos x(n) - x(n - 1) follows.
        let (mut sums, mut all, whole) = (vec![0_i128; steps], 0_i128, Mean::of(&radius.into()));
        for (k, &point) in (0_u64..).zip(&points) {
            let back = |cards: u64| roots.turn(k.wrapping_mul(cards).wrapping_neg(), bits);
            let weighted =
                |it: Phasor| if k == 0 || k == 1 << (bits - 1) { it.halved() } else { it };
            all =
                all.wrapping_add(weighted(whole.whole(roots.turn(k, bits))).times(back(first)).re);
            let [mut here, mut next] =
                [first, first + self.cards].map(|it| weighted(point).times(back(it)).re);
            let twice = 2 * back(self.cards).re;
            for sum in &mut sums {
                *sum = sum.wrapping_add(here);
                (here, next) = (next, fixed_product(twice, next) - here);
            }
        }
        let error = error + 1000.0 * ((steps + 1) as f64).powi(2) * Phasor::UNIT;
        let error = points.len() as f64 * error + 2.0 * SLIGHT * libm::exp2(bits.into());
        // A goal that always holds gives the Poisson chance itself, on the same scale.
        let mut scale = Interval::one().over(&Phasor::bounds(all, error));
        let (share, mut cards) = (Interval::of(&Ratio::new(1, radius)), first);
        let chance = |sum| {
            let chance = Phasor::bounds(sum, error).times(&scale).within_unit();
            for _ in 0..self.cards.min(end - cards) {
                cards += 1;
                scale = scale.times(&share).times(&Interval::of(&cards.into()));
            }
            Phasor::words(chance)
        };
        sums.into_iter().map(chance).collect()
    }

    /// G at the first points of the circle, as long as it may not be slight, and the most by which
    /// those are off.
    fn points(&self, radius: u64, bits: u32, roots: &Roots) -> (Vec<Phasor>, f64) {
        /// An item that may still be short: its mean, and the chance of each count that is.
        struct Open {
            mean: Mean,
            rough: f64,
            short: Vec<Phasor>,
        }
        let (items, mut left, mut open) = (self.set.items(), Ratio::from(radius), BTreeMap::new());
        for &item in &items {
            let (mean, copies) = (&self.deck[&item] * Ratio::from(radius), self.copies[item]);
            let rough = mean.to_f64();
            if few_of(rough, copies as f64) < 16.0 * Phasor::UNIT {
                continue;
            }
            let (own, bounds) = (Mean::of(&mean), Interval::of(&mean));
            let none = Phasor::bounds(Phasor::ZERO.minus(own.0).exp(0).re, 32.0 * Phasor::UNIT);
            let none = (0..own.1).fold(none, |it, _| it.times(&it));
            let short = (1..=copies).scan(none, |chance, count| {
                let next = chance.times(&bounds).times(&Interval::of(&Ratio::new(1, count)));
                Some(Phasor::below(std::mem::replace(chance, next)))
            });
            open.insert(item, Open { mean: own, rough, short: short.collect() });
            left -= mean;
        }
        let (others, mut points) = (Mean::of(&left), Vec::new());
        for k in 0..=1_u64 << (bits - 1) {
            // An item's two sides together are no larger than its whole and twice its short side.
            let drop =
                1.99 * libm::sin(std::f64::consts::PI * k as f64 / libm::exp2(bits.into())).powi(2);
            let size = |it: &Open| {
                let short =
                    it.short.iter().map(|it| it.re as f64 + 1e9).sum::<f64>() * Phasor::UNIT;
                (libm::exp(-it.rough * drop) + 2.01 * short).min(1.0)
            };
            if libm::exp(-left.to_f64() * drop) * open.values().map(size).product::<f64>()
                < SLIGHT / 2.0
            {
                break;
            }
            let point = roots.turn(k, bits);
            let [holds, _] = self.set.chances(&mut Phasors, &mut |item| {
                let Some(Open { mean, short, .. }) = open.get(&item) else {
                    return [Phasor::ONE, Phasor::ZERO];
                };
                let short =
                    short.iter().rev().fold(Phasor::ZERO, |sum, &it| sum.times(point).plus(it));
                [mean.whole(point).minus(short), short]
            });
            points.push(holds.times(others.whole(point)));
        }
        // Every partial result is a generating function of chances, so errors only add up.
        let copies: f64 = open.keys().map(|&item| self.copies[item] as f64).sum();
        let units = 20_000.0 * (radius as f64 + items.len() as f64 + 1.0) + 1000.0 * copies;
        (points, (units + 3.0 * self.set.products()) * Phasor::UNIT)
    }
}

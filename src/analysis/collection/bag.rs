//! A collection from a bag, by the number of cards that were drawn.
//!
//! Any j of a bag's cards are as likely as any others, so a generating function counts the hands
//! that fall short.

use dashu_int::IBig;

use super::set::{Ring, Set};
use super::terms::{Polynomials, Terms};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, Interval, Ratio, binomials};

/// The most cards for which hands are counted exactly, and the most products within bounds.
const EXACT_CARDS: u64 = 1000;
const MOST_PRODUCTS: f64 = 2e8;
/// The most cards for inclusion and exclusion, and what a term costs for each of them, in products.
const MOST_CARDS: u64 = 200_000;
const TERM: f64 = 10.0;

/// An item's cards in the whole bag and in what is left of it, and the copies that are wanted.
#[derive(Clone, Copy, Default)]
pub(super) struct Cards {
    pub(super) all: u64,
    pub(super) left: u64,
    pub(super) copies: u64,
}

/// The survival function: the chance that a goal still fails after each number of cards.
pub(super) struct Survival {
    /// The cards of the fillings that cannot be enough.
    before: u64,
    /// For each number of further cards, as long as it is above 0.
    chances: Vec<Enclosure>,
    /// The goal in the filling that decides, the cards of that, and for each item its cards there
    /// and the copies that it still needs.
    set: Set,
    size: u64,
    items: Vec<(u64, u64)>,
}

struct Series<N>(std::marker::PhantomData<N>);

impl<N: Arithmetic> Ring for Series<N> {
    type Value = Vec<N>;

    fn units(&self) -> [Vec<N>; 2] {
        [Vec::new(), vec![N::one()]]
    }

    fn plus(&mut self, mut a: Vec<N>, b: &Vec<N>) -> Vec<N> {
        a.resize(a.len().max(b.len()), N::zero());
        a.iter_mut().zip(b).for_each(|(sum, term)| *sum = sum.plus(term));
        a
    }

    fn times(&mut self, a: &Vec<N>, b: &Vec<N>) -> Vec<N> {
        let mut sums = vec![N::zero(); (a.len() + b.len()).saturating_sub(1)];
        for (shift, factor) in a.iter().enumerate().filter(|(_, factor)| !factor.is_zero()) {
            sums[shift..]
                .iter_mut()
                .zip(b)
                .for_each(|(sum, it)| *sum = sum.plus(&it.times(factor)));
        }
        sums
    }
}

fn hands<N: Arithmetic>(cards: u64) -> Vec<N> {
    binomials(cards).map(|ways| N::of(&Ratio::from_integer(ways))).collect()
}

/// By the number taken of `size` cards, the share of hands that fail. Each item has its cards
/// among those, and the copies that it still needs.
fn failing<N: Arithmetic + Into<Enclosure>>(
    set: &Set,
    size: u64,
    items: &[(u64, u64)],
    budget: &Budget,
) -> Result<Vec<Enclosure>> {
    let (mut ring, mut watched) = (Series::<N>(Default::default()), Ok(()));
    let [_, fails] = set.chances(&mut ring, &mut |item| {
        let ((cards, copies), zero) = (items[item], N::zero);
        if watched.is_ok() {
            watched = budget.report("counting the hands", item as u64, Some(items.len() as u64));
        }
        let mut enough = if watched.is_ok() { hands(cards) } else { Vec::new() };
        let short = enough.iter_mut().take(copies.min(cards + 1) as usize);
        let short = short.map(|ways| std::mem::replace(ways, zero())).collect();
        [enough, short]
    });
    watched?;
    let fails = ring.times(&fails, &hands(size - items.iter().map(|item| item.0).sum::<u64>()));
    let shares = fails.iter().zip(hands::<N>(size)).take_while(|(fails, _)| !fails.is_zero());
    Ok(shares.map(|(fails, all)| fails.over(&all).into().within_unit()).collect())
}

impl Survival {
    /// For at least `need` of the items, in a bag of `all` cards of which `left` are left. `None`
    /// if that can never be, or if the bag is too large.
    pub(super) fn new(
        need: usize,
        items: &[Cards],
        [all, left]: [u64; 2],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        // A whole filling gives the same each time, so only one leaves anything to chance.
        let refills =
            |it: &Cards| (it.all > 0).then(|| it.copies.saturating_sub(it.left).div_ceil(it.all));
        let mut refills: Vec<_> = items.iter().filter_map(refills).collect();
        refills.sort_unstable();
        let Some(&refills) = refills.get(need - 1) else { return Ok(None) };
        let earlier = |all: u64, left: u64| match refills {
            0 => Some(0),
            _ => all.checked_mul(refills - 1)?.checked_add(left),
        };
        let coming = |all, left| if refills == 0 { left } else { all };
        let wanted =
            |it: &Cards| it.copies.saturating_sub(earlier(it.all, it.left).unwrap_or(u64::MAX));
        let each: Vec<_> = items.iter().map(|it| (coming(it.all, it.left), wanted(it))).collect();
        let (set, size) =
            (Set::Of(need, (0..items.len()).map(Set::Item).collect()), coming(all, left));
        let products = set.products() / items.len() as f64 * (size as f64).powi(2) / 2.0;
        let Some(before) = earlier(all, left).filter(|&it| it < 1 << 53) else { return Ok(None) };
        let mut own = Self { before, chances: Vec::new(), set, size, items: each };
        let is_exact = size <= EXACT_CARDS && products <= MOST_PRODUCTS / 50.0;
        let most_terms = products.min(MOST_PRODUCTS) / TERM / size as f64;
        own.chances = if is_exact {
            failing::<Ratio>(&own.set, size, &own.items, budget)?
        } else if let Some(terms) = own.terms(budget)?.filter(|it| it.len() as f64 <= most_terms) {
            own.summed(need, &terms, budget)?
        } else if products <= MOST_PRODUCTS {
            failing::<Interval>(&own.set, size, &own.items, budget)?
        } else {
            return Ok(None);
        };
        Ok(Some(own))
    }

    /// The hands that fail, by inclusion and exclusion, if the kinds are few. A term with the key
    /// d 2^64 + e stands for the hands that have just d of some e cards, and any of the others.
    fn terms(&self, budget: &Budget) -> Result<Option<Terms>> {
        const WORK: u64 = 500_000;
        let copies: u64 = self.items.iter().map(|item| item.0.min(item.1)).sum();
        if self.size > MOST_CARDS || copies > EXACT_CARDS {
            return Ok(None);
        }
        let mut ring = Polynomials::new(WORK, budget);
        let [_, fails] = self.set.chances(&mut ring, &mut |item| {
            let (cards, copies) = self.items[item];
            let key = |taken: u64| u128::from(taken) << 64 | u128::from(cards);
            let ways = (0..copies).zip(binomials(cards));
            let short: Terms = ways.map(|(taken, ways)| (key(taken), ways.into())).collect();
            let enough = short.iter().map(|(key, ways)| (*key, -ways));
            [[(0, IBig::ONE)].into_iter().chain(enough).collect(), short]
        });
        ring.finished(fails)
    }

    /// The share of hands that fail for each number of cards, from their terms.
    fn summed(&self, need: usize, terms: &Terms, budget: &Budget) -> Result<Vec<Enclosure>> {
        // The largest hand that fails leaves out just enough of the kinds for which that is least.
        let short = self.items.iter().filter(|item| item.1 > 0);
        let mut left_out: Vec<_> = short.map(|item| (item.0 + 1).saturating_sub(item.1)).collect();
        left_out.sort_unstable();
        let most = self.size - left_out[..self.items.len() + 1 - need].iter().sum::<u64>();
        let mut sums = vec![Interval::zero(); most as usize + 1];
        for (done, (key, count)) in terms.iter().enumerate() {
            budget.report("counting the hands", done as u64, Some(terms.len() as u64))?;
            let (own, others) = ((key >> 64) as u64, self.size - *key as u64);
            let Some(all) = binomials(self.size).nth(own as usize) else { continue };
            let mut share = Interval::of(&Ratio::from_parts(count.clone(), all));
            for taken in own..=most.min(own + others) {
                sums[taken as usize] = sums[taken as usize].plus(&share);
                let [above, below] =
                    [(own + others - taken) * (taken + 1), (taken + 1 - own) * (self.size - taken)];
                share = share.times(&Interval::of(&Ratio::new(above, below)));
            }
        }
        Ok(sums.into_iter().map(|sum| sum.within_unit().into()).collect())
    }

    /// The most cards that it can take.
    pub(super) fn most(&self) -> u64 {
        self.before + self.chances.len() as u64
    }

    pub(super) fn after(&self, cards: u64) -> Enclosure {
        match cards.checked_sub(self.before) {
            None | Some(0) => Enclosure::ONE,
            Some(_) if cards >= self.most() => Enclosure::ZERO,
            Some(further) => self.chances[further as usize].clone(),
        }
    }

    /// The same as a fraction, for a count at which it is in doubt, if the kinds are few.
    pub(super) fn exactly_after(&self, cards: u64, budget: &Budget) -> Result<Option<Ratio>> {
        let Some(fails) = self.terms(budget)? else { return Ok(None) };
        let (taken, mut sum) = (cards - self.before, IBig::ZERO);
        let all = binomials(self.size).nth(taken as usize).expect("the filling has so many cards");
        // The hands of so many cards, which are the others of a term.
        let (mut hand, mut hands) = (taken, all.clone());
        for terms in fails.chunk_by(|a, b| a.0 >> 64 == b.0 >> 64) {
            let Some(others) = taken.checked_sub((terms[0].0 >> 64) as u64) else { break };
            while hand > others {
                (hands, hand) = (hands * hand / (self.size - hand + 1), hand - 1);
            }
            budget.report("counting the hands", taken - others, Some(taken))?;
            // The ways to take the others from among so many cards.
            let (mut among, mut ways) = (self.size, hands.clone());
            for (key, count) in terms {
                while among > self.size - *key as u64 {
                    (ways, among) = (ways * among.saturating_sub(others) / among, among - 1);
                }
                sum += count * &ways;
            }
        }
        Ok(Some(Ratio::from_parts(sum, all)))
    }

    /// The mean rolls, if each draws so many cards.
    pub(super) fn mean(&self, cards: u64) -> Enclosure {
        let sure = self.before.div_ceil(cards);
        let later = (sure..self.most().div_ceil(cards)).map(|rolls| self.after(rolls * cards));
        later.fold(Enclosure::of(&sure.into()), |sum, chance| sum.plus(&chance))
    }
}

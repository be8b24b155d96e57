//! A collection from a bag, by the number of cards that were drawn.
//!
//! Any j of a bag's cards are as likely as any others, so a generating function counts the hands
//! that fall short.

use dashu_int::UBig;

use super::set::{Ring, Set};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, Interval, Ratio};

/// The most cards for which hands are counted exactly, and the most products within bounds.
const EXACT_CARDS: u64 = 1000;
const MOST_PRODUCTS: f64 = 2e8;

/// An item's cards in the whole bag and in what is left of it, and the copies that are wanted.
#[derive(Clone, Copy, Default)]
pub(super) struct Cards {
    pub(super) all: u64,
    pub(super) left: u64,
    pub(super) copies: u64,
}

/// The chance that a goal fails after each number of cards.
pub(super) struct Shortfall {
    /// The cards of the fillings that cannot be enough.
    before: u64,
    /// For each number of further cards, as long as it is above 0.
    chances: Vec<Enclosure>,
}

struct Polynomials<N>(std::marker::PhantomData<N>);

impl<N: Arithmetic> Ring for Polynomials<N> {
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

/// The ways to take each number of so many cards.
fn hands<N: Arithmetic>(cards: u64) -> Vec<N> {
    let next = |ways: &mut UBig, taken: u64| {
        let own = N::of(&Ratio::from_integer(ways.clone()));
        *ways = &*ways * (cards - taken) / (taken + 1);
        Some(own)
    };
    (0..=cards).scan(UBig::ONE, next).collect()
}

/// By the number taken of `size` cards, the share of hands that fail. Each item has its cards
/// among those, and the copies that it still needs.
fn failing<N: Arithmetic + Into<Enclosure>>(
    set: &Set,
    size: u64,
    items: &[(u64, u64)],
    budget: &Budget,
) -> Result<Vec<Enclosure>> {
    let (mut ring, mut watched) = (Polynomials::<N>(Default::default()), Ok(()));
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

impl Shortfall {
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
        let Some(before) =
            earlier(all, left).filter(|&it| it < 1 << 53 && products <= MOST_PRODUCTS)
        else {
            return Ok(None);
        };
        let chances = match size <= EXACT_CARDS && products <= MOST_PRODUCTS / 50.0 {
            true => failing::<Ratio>(&set, size, &each, budget)?,
            false => failing::<Interval>(&set, size, &each, budget)?,
        };
        Ok(Some(Self { before, chances }))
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

    /// The mean rolls, if each draws so many cards.
    pub(super) fn mean(&self, cards: u64) -> Enclosure {
        let sure = self.before.div_ceil(cards);
        let later = (sure..self.most().div_ceil(cards)).map(|rolls| self.after(rolls * cards));
        later.fold(Enclosure::of(&sure.into()), |sum, chance| sum.plus(&chance))
    }
}

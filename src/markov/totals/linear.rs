//! Chooses the method for a total that is a sum of amounts.

use std::collections::BTreeMap;

use dashu_int::IBig;

use super::extremes;
use super::found::Asked;
use super::levels::by_level;
use super::links::{Bundle, Links};
use super::listing::{Listing, Rest};
use super::moments::Moments;
use super::rewarded::{Lattice, Rewarded};
use super::steps::Steps;
use super::summary::{Outline, Summary};
use super::transform::Inversion;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::markov::effort::{Effort, Stop, unless_given_up};
use crate::number::{Arithmetic, Enclosure, Interval, Ratio};

/// The steps that each walk may take before the next method has its turn, beside some for each
/// move of the chain. No budget changes them, so none changes a figure.
const EXACT_RATION: u64 = 100_000_000;
const ROUGH_RATION: u64 = 50_000_000;

impl Rewarded {
    /// The distribution of the total.
    pub(crate) fn summary(mut self, asked: &Asked, budget: &Budget) -> Result<Summary> {
        let budget = &budget.beside(self.bytes());
        match self.moves {
            Some(moves) => self.after(moves, asked, budget),
            None => self.at_end(asked, budget),
        }
    }

    pub(super) fn effort<'a>(&self, limit: u64, budget: &'a Budget) -> Effort<'a> {
        Effort::new(budget, "following the totals", self.chain.len(), limit)
    }

    /// Does a piece of work within the budget's limit.
    pub(super) fn within<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&mut Effort<'_>) -> Result<T, Stop>,
    ) -> Result<T> {
        unless_given_up(work(&mut self.effort(budget.affords(1), budget)))?
            .ok_or_else(|| self.too_long())
    }

    fn too_long(&self) -> Error {
        let cure = match self.moves {
            Some(_) => "ask for fewer rolls, or use dice with fewer values",
            None => "choose a nearer goal, or use dice with fewer values",
        };
        let (states, moves) = (self.chain.len(), self.amounts.len());
        let work = "would pass the limit on work";
        Error::limit(format!("following the total over {states} states and {moves} moves {work}"))
            .cure_or_raise(cure, "max_work")
    }

    fn after(&self, moves: u64, asked: &Asked, budget: &Budget) -> Result<Summary> {
        let listing = self.walked(&Ratio::ZERO, true, budget)?;
        if let Some(listing) = listing.as_ref().filter(|listing| listing.is_exact()) {
            return Ok(Summary::of_all(listing, Enclosure::ONE, asked));
        }
        let links = Links::of(self);
        if let [amount] = &links.amounts[..] {
            let listing = self.within(budget, |it| self.by_state(moves, (&links, amount), it))?;
            return Ok(Summary::of_all(&listing, Enclosure::ONE, asked));
        }
        let moments = self.within(budget, |it| Moments::after(moves, (self, &links), it))?;
        let ends = self.within(budget, |it| extremes::after(moves, (self, &links), it))?;
        let outline = Outline::new(Enclosure::ONE, &moments, ends);
        match listing {
            Some(listing) => Ok(outline.listed(&listing, asked)),
            None => self.inverted(&links, (Ratio::ZERO, &moments), outline, asked, budget),
        }
    }

    /// Where every move has this amount, only the last state matters.
    fn by_state(
        &self,
        moves: u64,
        (links, amount): (&Links, &Ratio),
        effort: &mut Effort<'_>,
    ) -> Result<Listing, Stop> {
        let chances: Vec<_> = self.chain.chances.list.iter().map(Enclosure::interval).collect();
        let weight =
            |bundle: &Bundle| Interval::total(bundle.iter().map(|it| &chances[it.0 as usize]));
        let weights: Vec<_> = links.bundles.iter().map(weight).collect();
        let (base, mut totals) = (amount * Ratio::from(moves), BTreeMap::<_, Enclosure>::new());
        for (state, chance) in links.after(moves, (&weights, Interval::one()), None, effort)?.0 {
            let sum = totals.entry(&base + &self.last[state as usize]).or_default();
            *sum = sum.plus(&chance.into());
        }
        Ok(Listing::enclosed(totals.into_iter().collect(), Rest::None))
    }

    fn at_end(&mut self, asked: &Asked, budget: &Budget) -> Result<Summary> {
        let may_not_end = self.prune();
        if !self.is_end(0) && self.moves_of(0).next().is_none() {
            let ends = [[None, None], [None, None]];
            let outline = Outline { ever: Enclosure::ZERO, mean: None, variance: None, ends };
            return Ok(outline.listed(&Listing::weighted([], 1u8.into()), asked));
        }
        let parts = self.parts(|_| true);
        let least = self.within(budget, |it| extremes::to_end(self, &parts, false, it))?;
        let most = self.within(budget, |it| extremes::to_end(self, &parts, true, it))?;
        let ends = [least.as_ref(), most.as_ref()].map(|all| all.map(|all| all[0].clone()));
        // If each state's potential is the least that can follow it, no amount is negative.
        let last = |it| if self.is_end(it) { self.last[it as usize].clone() } else { Ratio::ZERO };
        let potential = least.unwrap_or_else(|| self.states().map(last).collect());
        self.reweigh(&potential);
        let (base, mut moments) = (potential[0].clone(), Moments::at_end(self, budget)?);
        drop((parts, potential, most));
        if !may_not_end {
            moments.0[0] = Enclosure::ONE;
        }
        let outline = Outline::new(moments.0[0].clone(), &moments.shifted(&base), ends);
        let (open, is_bounded) = (outline.open(asked), outline.most().is_some());
        let mut listing = None;
        if outline.least().is_some() {
            listing = by_level((self, &base), (&moments, is_bounded), &open, budget)?;
        }
        match listing.map_or_else(|| self.walked(&base, false, budget), |it| Ok(Some(it)))? {
            Some(listing) => Ok(outline.listed(&listing, asked)),
            None => self.inverted(&Links::of(self), (base, &moments), outline, asked, budget),
        }
    }

    /// The list of a walk, if that is short.
    fn walked(
        &self,
        base: &Ratio,
        tries_exactly: bool,
        budget: &Budget,
    ) -> Result<Option<Listing>> {
        let start = self.moves.and(self.amounts.first()).cloned().unwrap_or_default();
        let Some(Lattice { unit, .. }) = self.lattice().or_else(|| {
            let is_constant = self.amounts.iter().all(|amount| *amount == start);
            is_constant.then_some(Lattice { origin: Ratio::ZERO, unit: Ratio::ONE })
        }) else {
            return Ok(None);
        };
        let key = |amount: &Ratio| ((amount - &start) / &unit).big().numerator().clone();
        let base = base + &start * Ratio::from(self.moves.unwrap_or(0));
        let total = |state: u32, sum: &IBig| {
            Ok(&base + &self.last[state as usize] + Ratio::from_integer(sum.clone()) * &unit)
        };
        let keys = self.amounts.iter().map(key).collect();
        let steps = Steps { rewarded: self, keys, total: &total, budget };
        let effort = |ration| self.effort(ration + 100 * self.amounts.len() as u64, budget);
        if tries_exactly
            && let Some(listing) = unless_given_up(steps.exactly(&mut effort(EXACT_RATION)))?
        {
            return Ok(Some(listing));
        }
        Ok(unless_given_up(steps.roughly(1.0, &mut effort(ROUGH_RATION)))?.map(|walked| walked.0))
    }

    /// `moments` are those of the total less `base`.
    fn inverted(
        &self,
        links: &Links,
        (base, moments): (Ratio, &Moments),
        outline: Outline,
        asked: &Asked,
        budget: &Budget,
    ) -> Result<Summary> {
        if let Some(only) = outline.least().filter(|&least| Some(least) == outline.most()) {
            let listing = Listing::enclosed(vec![(only.clone(), outline.ever.clone())], Rest::None);
            return Ok(outline.listed(&listing, asked));
        }
        let found = self.within(budget, |effort| {
            Inversion::new((self, links), (base, moments), &outline, budget, effort)?
                .find(&outline.open(asked))
        })?;
        Ok(outline.with(found, asked))
    }
}

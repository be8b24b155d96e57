//! The long run of rolls whose only memory is one bag, without a chain of all that it can hold.
//!
//! How many cards a roll draws does not depend on which they are, and a shuffled bag looks the same
//! from every place in it. So a roll that does not empty the bag has the odds of one from a full
//! bag, and only the last few cards need be looked at. In a wait, the chance that the next card
//! misses, after all before it have, depends only on how many those were.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::means::{Found, LongRun, Span};
use crate::analysis::fold::{Fold, counts};
use crate::analysis::measure::Measure;
use crate::analysis::numbered::Numbered;
use crate::analysis::slice::{Slice, State};
use crate::analysis::sums::{Summed, Summing, Sums};
use crate::analysis::wait::Wait;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::markov::{Chain, Edge, Explorer, GOAL, Wanted, too_many_states};
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, ExactQuota, Interval, Ratio, gcd};
use crate::table::{Slot, inputs};

/// Unless the slice has other memory, or a roll can draw most of the bag.
pub(super) fn long_run(
    slice: &Slice,
    summed: Option<&Summed>,
    span: Span,
    budget: &Budget,
) -> Result<Option<LongRun>> {
    let Some(bag) = Bag::of(slice, budget) else { return Ok(None) };
    let (mut fold, summing) =
        (Fold::new(slice, Summing::new(summed), budget), Summing::new(summed));
    let full = vec![0; bag.cards.len()];
    let mut by_draws = BTreeMap::<u64, Sums>::new();
    for (end, sums) in fold.roll(&full)? {
        let sum = by_draws.entry(end.iter().sum()).or_insert_with(|| summing.idle(Enclosure::ZERO));
        summing.add(sum, &Enclosure::ONE, &sums)?;
    }
    let Some((&most @ 1.., _)) = by_draws.last_key_value() else { return Ok(None) };
    let (one_card, mut waits) = (fold.roll_of(bag.number, &full)?, FxHashMap::default());
    let outcomes = by_draws.values().flat_map(|sums| sums.outcomes().map(|it| it.0));
    for outcome in outcomes.filter(|_| span == Span::WithWaits) {
        if let Entry::Vacant(new) = waits.entry(outcome) {
            let Some(wait) = bag.misses(outcome, &one_card, &by_draws)? else { return Ok(None) };
            new.insert(wait);
        }
    }

    // Rolls start equally often at each place that their draws can reach.
    let stride = by_draws.keys().fold(bag.size, |stride, &draws| gcd(stride, draws));
    let cycle = by_draws.keys().fold(bag.size, |cycle, &draws| gcd(cycle, most - draws));
    let (share, mut far) = (Ratio::new(stride, bag.size), Ratio::ONE);
    let mut mean = summing.idle(Enclosure::ZERO);
    let mut tails = BTreeMap::from([(State::from(&bag.cards[..]), Ratio::ONE)]);
    let is_reached = |left: &u64| left % stride == bag.left(&slice.start) % stride;
    for left in 1..=(1..most).rfind(is_reached).unwrap_or(0) {
        tails = bag.with_a_card_put_back(tails)?;
        for (state, chance) in tails.iter().filter(|_| is_reached(&left)) {
            budget.report("folding the tables", left, Some(most))?;
            summing.add(&mut mean, &(chance * &share).into(), &fold.whole_roll(state)?)?;
            far -= chance * &share;
        }
    }
    if !far.is_zero() {
        summing.add(&mut mean, &far.into(), &fold.whole_roll(&full)?)?;
    }
    summing.complete(&mut mean);

    let (first, mut outcomes) = (fold.first_roll()?, Numbered::default());
    for (outcome, chance, expected) in mean.outcomes() {
        let until = waits.get(&outcome).map(|misses| bag.until(misses)).transpose()?;
        let passage = until.map(|chain| chain.passage(Wanted::default(), budget)).transpose()?;
        let found = Found {
            chance: chance.clone().within_unit(),
            next: first.chance_of(outcome).clone().within_unit(),
            expected: expected.clone(),
            wait: passage.map(|passage| Arc::new(Wait::of(&passage))),
        };
        outcomes.insert(outcome, found);
    }
    let Sums { nothing, damage, value, .. } = mean;
    Ok(Some(LongRun { outcomes, nothing, damage, value, periods: vec![cycle / stride] }))
}

struct Bag<'a> {
    slice: &'a Slice,
    budget: &'a Budget,
    number: usize,
    /// By row, which is also by position in a state.
    cards: Vec<u64>,
    size: u64,
}

/// The chances that an outcome does not come.
struct Misses {
    /// By row, from one of its cards.
    cards: Vec<Ratio>,
    /// Each number of draws that a roll can make, with the chance that it makes so many and that
    /// the outcome does not come from outside the bag.
    rolls: Vec<(u64, Enclosure)>,
}

impl<'a> Bag<'a> {
    fn of(slice: &'a Slice, budget: &'a Budget) -> Option<Self> {
        let rules = slice.table.checked();
        let number = rules.layout[slice.followed.first()?.slot].table()?;
        let cards = slice.followed.iter().map(|it| match rules.layout[it.slot] {
            Slot::Drawn { table, cards, .. } if table == number => Some(cards),
            _ => None,
        });
        let cards: Vec<u64> = cards.collect::<Option<_>>()?;
        let bag = Self { slice, budget, number, size: cards.iter().sum(), cards };
        let is_plain = slice.tables.values().all(|kept| kept.live.is_empty())
            && !slice.table.scenario.0.values.fixes.contains_key(&number);
        (is_plain && bag.most_draws()? <= bag.size).then_some(bag)
    }

    /// A bound on the cards that one roll draws.
    fn most_draws(&self) -> Option<u64> {
        let (slice, rules) = (self.slice, self.slice.table.checked());
        let mut most = FxHashMap::from_iter([(self.number, 1)]);
        for number in rules.reached(slice.table.number) {
            let (own, mut all) = (&rules.tables[number], 0u64);
            for row in &own.rows {
                let Some(&each) = row.then.and_then(|then| most.get(&then)) else { continue };
                let counts =
                    (!row.count.reads_memory()).then(|| counts(row, &inputs(slice.stats(), &[])));
                let count = counts?.ok()?.chances().last()?.0.to_i64()?.unsigned_abs();
                let draws = count.saturating_mul(each);
                all = if own.is_exclusive() { all.max(draws) } else { all.saturating_add(draws) };
            }
            most.extend((all > 0).then_some((number, all)));
        }
        most.get(&slice.table.number).copied()
    }

    fn left(&self, state: &[u64]) -> u64 {
        self.size - state.iter().sum::<u64>()
    }

    /// From the chances of what the last few cards are, those for one card more.
    fn with_a_card_put_back(
        &self,
        tails: BTreeMap<State, Ratio>,
    ) -> Result<BTreeMap<State, Ratio>> {
        let mut longer = BTreeMap::<State, Ratio>::new();
        for (state, chance) in &tails {
            let drawn = self.size - self.left(state);
            for (row, &own) in state.iter().enumerate().filter(|(_, own)| **own > 0) {
                let state = self.slice.after(self.number, state.clone(), |frame, values| {
                    frame.read_by(row).into_iter().for_each(|drawn| values[drawn] -= 1);
                });
                *longer.entry(state).or_default() += chance * Ratio::new(own, drawn);
            }
            let each = 8 * state.len() + 100 + chance.heap_bytes();
            self.budget.fit((tails.len() + longer.len()).saturating_mul(each), || {
                (
                    format!("the ways in which {} can end", self.called()),
                    "draw fewer cards in a roll",
                )
            })?;
        }
        Ok(longer)
    }

    fn called(&self) -> String {
        self.slice.table.checked().slot_called(self.slice.followed[0].slot)
    }

    /// From one draw and from one roll, each from a full bag. They are wanted as fractions.
    fn misses(
        &self,
        outcome: usize,
        one_card: &[(State, Sums)],
        by_draws: &BTreeMap<u64, Sums>,
    ) -> Result<Option<Misses>> {
        let missed = |sums: &Sums| sums.chance.minus(sums.chance_of(outcome));
        let mut cards = vec![Ratio::ONE; self.cards.len()];
        for (end, sums) in one_card {
            let (row, miss) =
                (end.iter().position(|&drawn| drawn > 0), missed(sums).over(&sums.chance));
            let Some((row, miss)) = row.zip(miss.exact()) else { return Ok(None) };
            cards[row] = miss.clone();
        }
        let most = by_draws.keys().last().copied().unwrap_or(0);
        let (onward, mut rolls) = (self.onward(&cards, &self.cards, most)?, Vec::new());
        for (&draws, sums) in by_draws {
            let Some(onward) = onward.get(..draws as usize) else { return Ok(None) };
            let in_bag = onward.iter().fold(Enclosure::ONE, |all, each| all.times(each));
            if missed(sums).exact().and(in_bag.exact()).is_none() {
                return Ok(None);
            }
            rolls.push((draws, missed(sums).over(&in_bag)));
        }
        Ok(Some(Misses { cards, rolls }))
    }

    /// For each of the first `most` draws from these cards, the chance that it misses if all before
    /// it have. The list ends before one that cannot.
    ///
    /// If c cards miss with chance a / b each, t draws of n all miss with the chance that is the
    /// coefficient of z^t in the product P of all (1 + a z)^c, over b^t C(n, t). The coefficients
    /// follow from P' being the sum of all c a P / (1 + a z).
    fn onward(&self, misses: &[Ratio], cards: &[u64], most: u64) -> Result<Vec<Enclosure>> {
        let mut kinds = BTreeMap::<&Ratio, u64>::new();
        for (miss, &cards) in misses.iter().zip(cards).filter(|it| !it.0.is_zero() && *it.1 > 0) {
            *kinds.entry(miss).or_default() += cards;
        }
        let (all, length) = (cards.iter().sum::<u64>(), most.min(kinds.values().sum()));
        if length > self.budget.max_states {
            return Err(too_many_states(self.budget, &self.called()));
        }
        self.budget.fit((length as usize).saturating_mul(300), || {
            (format!("the draws from {} in a wait", self.called()), "give it fewer cards")
        })?;
        if let (1, Some((&miss, &own))) = (kinds.len(), kinds.first_key_value()) {
            return Ok((0..length).map(|t| (miss * Ratio::new(own - t, all - t)).into()).collect());
        }
        let below = kinds.keys().fold(Ratio::ONE, |all, miss| &all * (&all * *miss).denominator());
        let whole = |number: &Ratio| number.big().numerator().unsigned_abs();
        let words = length.saturating_mul(below.bits() as u64 + 1) / 64;
        if words.saturating_mul(length) > self.budget.affords(4 * kinds.len().max(1) as u64) {
            return Err(Error::limit(format!(
                "a wait draws too many cards from {}",
                self.called()
            ))
            .cure_or_raise("give it fewer cards", "max_work"));
        }
        let kind = |(miss, cards): (&Ratio, u64)| (whole(&(miss * &below)), cards, UBig::ZERO);
        let mut kinds: Vec<_> = kinds.into_iter().map(kind).collect();
        let (below, quota, mut term) = (whole(&below), ExactQuota::default(), UBig::ONE);
        let mut onward = Vec::new();
        for t in 0..length {
            if t % 256 == 255 {
                self.budget.report("finding the waits", t, Some(length))?;
            }
            let mut sum = UBig::ZERO;
            for (above, cards, quotient) in &mut kinds {
                *quotient = &term - &*above * &*quotient;
                sum += &*quotient * (&*above * *cards);
            }
            let all = std::mem::replace(&mut term, &sum / (t + 1)) * (&below * (all - t));
            onward.push(match all.bit_len() <= EXACT_BITS && quota.left() > 0 {
                true => quota.keep(Ratio::from_parts(sum, all).into()),
                false => {
                    let dropped = all.bit_len().min(sum.bit_len()).saturating_sub(192);
                    let bounds = |it: UBig| {
                        let low = it >> dropped;
                        Interval::from_scaled(low.clone(), low + u8::from(dropped > 0), 0)
                    };
                    bounds(sum).over(&bounds(all)).within_unit().into()
                }
            });
        }
        Ok(onward)
    }

    /// The chain of the cards drawn, first from the bag as it is and then from full ones, which ends
    /// when the outcome comes.
    fn until(&self, misses: &Misses) -> Result<Chain> {
        let (start, budget) = (&self.slice.start, self.budget);
        let left: Vec<u64> = self.cards.iter().zip(start).map(|(all, drawn)| all - drawn).collect();
        let first = self.left(start) % self.size;
        let mut onward = self.onward(&misses.cards, &left, first)?;
        if onward.len() as u64 == first {
            onward.extend(self.onward(&misses.cards, &self.cards, self.size)?);
        }
        let after = |place: u64| if place + 1 == first + self.size { first } else { place + 1 };
        let mut explorer = Explorer::new(&[0]);
        while let Some(words) = explorer.pending() {
            let (mut place, mut made, mut in_bag) = (words[0], 0, Enclosure::ONE);
            let mut hit = Enclosure::ONE;
            for (draws, outside) in &misses.rolls {
                for _ in std::mem::replace(&mut made, *draws)..*draws {
                    in_bag = in_bag.times(onward.get(place as usize).unwrap_or(&Enclosure::ZERO));
                    place = after(place);
                }
                let miss = in_bag.times(outside);
                if !miss.is_zero() {
                    explorer.add(&[place], &miss);
                    hit = hit.minus(&miss);
                }
            }
            if !hit.is_zero() {
                let chance = explorer.chain.chances.number(&hit.within_unit());
                explorer.chain.moves.push(Edge { target: GOAL, chance });
            }
            explorer.end(budget, || self.called())?;
        }
        Ok(explorer.chain)
    }
}

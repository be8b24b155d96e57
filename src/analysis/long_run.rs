//! The odds of some outcomes over all the memories that a table can reach.

use rustc_hash::FxHashMap;

use super::cache::cached;
use super::fold::Fold;
use super::slice::Slice;
use super::sums::{Summed, Summing, Sums};
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::{Chain, Chances, Edge, GOAL, Passage, Wanted};
use crate::number::{Arithmetic, Enclosure, ExactQuota};

/// An amount on some of a chain's moves: each move's index, and the amount's number.
type Profile = Vec<(u32, u32)>;

/// Which rolls the odds are of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Span {
    Next,
    LongRun,
    /// The long run, and each outcome's wait too.
    WithWaits,
}

/// One outcome's odds.
#[derive(Clone)]
pub(super) struct Found {
    pub(super) chance: Enclosure,
    pub(super) next: Enclosure,
    pub(super) expected: Enclosure,
    pub(super) wait: Option<Passage>,
}

/// Means for a roll.
#[derive(Default)]
pub(super) struct LongRun {
    pub(super) outcomes: FxHashMap<usize, Found>,
    pub(super) nothing: Enclosure,
    pub(super) damage: Enclosure,
    pub(super) value: Enclosure,
    /// The periods of the cycles that the memory can settle in.
    pub(super) periods: Vec<u64>,
}

/// `summed` is `None` for everything, and `nothing` is right only if the slice keeps all rows that
/// could be a roll's first outcome.
pub(super) fn long_run(
    slice: &Slice,
    summed: Option<&Summed>,
    span: Span,
    budget: &Budget,
) -> Result<LongRun> {
    let mut fold = Fold::new(slice, Summing { summed, quota: ExactQuota::default() }, budget);
    let with_waits = span == Span::WithWaits;
    if span == Span::Next || !slice.remembers() {
        let sums = fold.first_roll()?;
        let mut waits = FxHashMap::<Enclosure, Passage>::default();
        let found = |(outcome, chance, expected): (usize, &Enclosure, &Enclosure)| {
            let (chance, expected) = (chance.clone().within_unit(), expected.clone());
            let solve = || Passage::geometric(&chance, budget);
            let wait = with_waits.then(|| cached(&mut waits, chance.clone(), solve)).transpose()?;
            Ok((outcome, Found { next: chance.clone(), chance, expected, wait }))
        };
        let outcomes = sums.outcomes().map(found).collect::<Result<_>>()?;
        let Sums { nothing, damage, value, .. } = sums;
        return Ok(LongRun { outcomes, nothing, damage, value, periods: Vec::new() });
    }
    let (mut sources, mut amounts) = (Vec::new(), Chances::default());
    let mut totals: [Profile; 3] = Default::default();
    let mut profiles = FxHashMap::<usize, [Profile; 2]>::default();
    let chain = fold.chain(|state, index, sums| {
        sources.push(state as u32);
        let mut note = |(profile, amount): (&mut Profile, &Enclosure)| {
            profile.extend((!amount.is_zero()).then(|| (index as u32, amounts.number(amount))))
        };
        totals.iter_mut().zip([&sums.nothing, &sums.damage, &sums.value]).for_each(&mut note);
        for (outcome, given, count) in sums.outcomes() {
            profiles.entry(outcome).or_default().iter_mut().zip([given, count]).for_each(&mut note);
        }
        Ok(sums.chance)
    })?;
    let solved = Solved {
        shares: chain.flow(&budget.beside(chain.bytes()))?.shares,
        sources,
        chain,
        amounts: amounts.list,
        quota: ExactQuota::default(),
    };
    let [nothing, damage, value] = totals.map(|total| solved.mean(&total));
    let mut profiles: Vec<_> = profiles.iter().collect();
    profiles.sort_unstable_by_key(|profile| profile.0);
    // The items of a pool are mostly alike, and are then solved once.
    let (mut means, mut waits) =
        (FxHashMap::<&Profile, Enclosure>::default(), FxHashMap::<&Profile, Passage>::default());
    let mut outcomes = FxHashMap::default();
    for (done, &(&outcome, [given, count])) in profiles.iter().enumerate() {
        budget.report("finding the waits", done as u64, Some(profiles.len() as u64))?;
        let [chance, expected] = [given, count]
            .map(|profile| means.entry(profile).or_insert_with(|| solved.mean(profile)).clone());
        let solve = || solved.until(given).passage(Wanted::default(), budget);
        let has_wait = with_waits && !chance.is_zero();
        let wait = has_wait.then(|| cached(&mut waits, given, solve)).transpose()?;
        let at_start = given.iter().take_while(|&&(index, _)| solved.sources[index as usize] == 0);
        let next = Enclosure::total(at_start.map(|&(_, amount)| &solved.amounts[amount as usize]));
        outcomes.insert(
            outcome,
            Found { chance: chance.within_unit(), next: next.within_unit(), expected, wait },
        );
    }
    Ok(LongRun { outcomes, nothing, damage, value, periods: solved.chain.periods() })
}

struct Solved {
    chain: Chain,
    /// By move, the state that it leaves.
    sources: Vec<u32>,
    shares: Vec<Enclosure>,
    amounts: Vec<Enclosure>,
    quota: ExactQuota,
}

impl Solved {
    fn mean(&self, profile: &Profile) -> Enclosure {
        let mut sum = Enclosure::ZERO;
        for &(index, amount) in profile {
            let share = &self.shares[self.sources[index as usize] as usize];
            self.quota.add_product(&mut sum, share, &self.amounts[amount as usize]);
        }
        sum
    }

    /// The chain that ends when an outcome is given, which it is with these chances.
    fn until(&self, given: &Profile) -> Chain {
        const UNSEEN: u32 = u32::MAX;
        let (mut chain, mut states, mut numbers) =
            (Chain::default(), vec![0], vec![UNSEEN; self.chain.len()]);
        numbers[0] = 0;
        while let Some(&state) = states.get(chain.len()) {
            for index in self.chain.span(state) {
                let step = &self.chain.moves[index];
                let found = given.binary_search_by_key(&index, |given| given.0 as usize);
                let hit =
                    found.map_or(&Enclosure::ZERO, |found| &self.amounts[given[found].1 as usize]);
                if !hit.is_zero() {
                    chain.moves.push(Edge { target: GOAL, chance: chain.chances.number(hit) });
                }
                if self.chain.chance(step) != hit {
                    let target = &mut numbers[step.target as usize];
                    if *target == UNSEEN {
                        *target = states.len() as u32;
                        states.push(step.target as usize);
                    }
                    let miss = self.chain.chance(step).minus(hit).within_unit();
                    chain.moves.push(Edge { target: *target, chance: chain.chances.number(&miss) });
                }
            }
            chain.end_state();
        }
        chain
    }
}

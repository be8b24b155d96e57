//! A chain of memories with what each move gives, and the means and waits that follow from it.
//!
//! A roll is so many moves of the chain: one, or one for each step of its [stages](super::stages).

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::means::{Found, LongRun, Span};
use super::stages::Stages;
use crate::analysis::cache::cached;
use crate::analysis::fold::Fold;
use crate::analysis::numbered::Numbered;
use crate::analysis::sums::{Summing, Sums};
use crate::analysis::wait::Wait;
use crate::budget::{Budget, block_bytes, grow, map_bytes, vec_bytes};
use crate::error::{Error, ErrorKind, Result};
use crate::markov::{Chain, Chances, Edge, Explorer, Flow, GOAL, Passage, Wanted};
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, ExactQuota, Ratio, Unreduced, gcd};

/// Whole rolls are folded if the memories times the square of a roll's steps are no more than this.
const SMALL_ROLLS: u64 = 2000;
/// The work of following one move through one step of a roll.
const STEPS_FOR_A_MOVE: u64 = 200;
/// The most moves that a wait is walked for where no tail can be leapt.
const LONGEST_WALK: f64 = 2e8;
/// The waits for outcomes that are rarer than this are too long for a chain of steps.
const RAREST: f64 = 1e-10;

/// An amount on some of a chain's moves: each move's index, and the amount's number.
type Profile = Vec<(u32, u32)>;

/// Some states with their chances, and the unit of those.
type Masses = (Vec<(u32, Unreduced)>, Enclosure);

/// What the moves of a chain give.
#[derive(Default)]
struct Rewards {
    /// By move, the state that it leaves.
    sources: Vec<u32>,
    amounts: Chances,
    /// The chance of no outcome, the damage and the value.
    totals: [Profile; 3],
    /// By outcome, its chance and its count.
    profiles: FxHashMap<usize, [Profile; 2]>,
    /// The bytes of all profiles.
    profile_bytes: usize,
}

impl Rewards {
    /// Notes what a move gives, and returns its chance and the bytes that all moves now take.
    fn note(&mut self, state: usize, index: usize, sums: Sums) -> (Enclosure, usize) {
        let Self { sources, amounts, totals, profiles, profile_bytes } = self;
        grow(sources, 1);
        sources.push(state as u32);
        let mut note = |(profile, amount): (&mut Profile, &Enclosure)| {
            if !amount.is_zero() {
                *profile_bytes -= vec_bytes(profile);
                grow(profile, 1);
                profile.push((index as u32, amounts.number(amount)));
                *profile_bytes += vec_bytes(profile);
            }
        };
        totals.iter_mut().zip([&sums.nothing, &sums.damage, &sums.value]).for_each(&mut note);
        for (outcome, given, count) in sums.outcomes() {
            profiles.entry(outcome).or_default().iter_mut().zip([given, count]).for_each(&mut note);
        }
        (sums.chance, self.bytes())
    }

    fn bytes(&self) -> usize {
        vec_bytes(&self.sources)
            + self.amounts.bytes()
            + map_bytes(&self.profiles)
            + self.profile_bytes
    }
}

pub(super) struct Solved {
    chain: Chain,
    rewards: Rewards,
    /// The moves in a roll.
    steps: u64,
    /// If the states know how far their roll has come: by state, whether a roll starts there.
    is_start: Option<Vec<bool>>,
    /// By state, its share of all moves, in multiples of `unit`.
    shares: Vec<Unreduced>,
    unit: Enclosure,
    periods: Vec<u64>,
    quota: ExactQuota,
}

impl Solved {
    pub(super) fn by_rolls(fold: Fold<'_, Summing<'_>>, budget: &Budget) -> Result<Self> {
        let mut rewards = Rewards::default();
        let chain = fold.chain(|state, index, sums| Ok(rewards.note(state, index, sums)))?;
        Self::of(chain, rewards, 1, None, budget)
    }

    /// The same, unless a roll's chances are too long for the fractions of so many memories, which
    /// gain about that length with each one that is eliminated.
    pub(super) fn by_exact_rolls(
        fold: Fold<'_, Summing<'_>>,
        memories: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut rewards = Rewards::default();
        let chain = fold.chain(|state, index, sums| match sums.chance.exact() {
            Some(chance) if chance.bits() <= EXACT_BITS / memories => {
                Ok(rewards.note(state, index, sums))
            }
            _ => Err(Error::limit("a roll's chances are too long")),
        });
        match chain {
            Err(error) if error.kind() == ErrorKind::Limit && !budget.is_lowered_for(&error) => {
                Ok(None)
            }
            chain => Self::of(chain?, rewards, 1, None, budget).map(Some),
        }
    }

    /// Unless whole rolls are as quick.
    pub(super) fn by_stages<'a>(
        stages: &Stages<'_>,
        fold: impl Fn() -> Fold<'a, Summing<'a>>,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (start, steps) = (&stages.slice.start, stages.steps());
        if let [stage] = stages.list[..] {
            let mut rewards = Rewards::default();
            let Explorer { chain, .. } = fold().explore(
                start,
                |fold, state| fold.piece(stage.table, stage.piece, state),
                |state, index, sums| Ok(rewards.note(state, index, sums)),
            )?;
            if (chain.len() as u64).saturating_mul(steps * steps) <= SMALL_ROLLS {
                return Ok(None);
            }
            // Every so many moves see the same shares as all do, unless they keep step with a cycle.
            if chain.periods().iter().all(|&period| gcd(period, steps) == 1) {
                return Self::of(chain, rewards, steps, None, budget).map(Some);
            }
        }
        // The last word of a state counts the steps that its roll has made.
        let (mut rewards, last) = (Rewards::default(), start.len());
        let Explorer { chain, states } = fold().explore(
            &[start, &[0][..]].concat(),
            |fold, state| {
                let (stage, next) = (stages.at(state[last]), [(state[last] + 1) % steps]);
                let ends = fold.piece(stage.table, stage.piece, &state[..last])?.into_iter();
                Ok(ends.map(|(end, sums)| ([&end, &next[..]].concat().into(), sums)).collect())
            },
            |state, index, sums| Ok(rewards.note(state, index, sums)),
        )?;
        if (chain.len() as u64).saturating_mul(steps) <= SMALL_ROLLS {
            return Ok(None);
        }
        let is_start = (0..chain.len()).map(|state| states.words(state)[last] == 0).collect();
        drop(states);
        Self::of(chain, rewards, steps, Some(is_start), budget).map(Some)
    }

    fn of(
        chain: Chain,
        rewards: Rewards,
        steps: u64,
        is_start: Option<Vec<bool>>,
        budget: &Budget,
    ) -> Result<Self> {
        let Flow { shares, unit, .. } = chain.flow(&budget.beside(rewards.bytes()))?;
        let periods = chain.periods().into_iter().map(|it| it / gcd(it, steps)).collect();
        let quota = ExactQuota::default();
        Ok(Self { chain, rewards, steps, is_start, shares, unit, periods, quota })
    }

    /// The states in which a roll can start.
    pub(super) fn memories(&self) -> usize {
        self.is_start.as_ref().map_or(self.chain.len(), |all| all.iter().filter(|it| **it).count())
    }

    /// Unless a wait is too long to be followed step by step.
    pub(super) fn long_run(self, span: Span, budget: &Budget) -> Result<Option<LongRun>> {
        let long = self.shares.iter().map(Unreduced::heap_bytes).sum::<usize>();
        let budget = &budget
            .beside(self.chain.bytes() + self.rewards.bytes() + vec_bytes(&self.shares) + long);
        let [empty, damage, value] = &self.rewards.totals;
        let (damage, value) = (self.mean(damage), self.mean(value));
        let nothing = match self.steps {
            _ if !self.rewards.profiles.is_empty() => Enclosure::ZERO,
            1 => self.mean(empty),
            _ => self.through(self.starts(), empty, true, &self.quota, budget)?.0,
        };
        let mut profiles: Vec<_> = self.rewards.profiles.iter().collect();
        profiles.sort_unstable_by_key(|profile| profile.0);
        // The items of a pool are mostly alike, and are then solved once.
        let (mut means, mut chances, mut waits) = Default::default();
        let mut outcomes = Numbered::<Found>::default();
        for &(&outcome, [given, count]) in &profiles {
            let mut mean = |profile| cached(&mut means, profile, || Ok(self.mean(profile)));
            let (expected, once) = (mean(count)?, (self.steps == 1).then(|| mean(given)));
            let (chance, next) = cached(&mut chances, given, || {
                let from_start = (vec![(0, Unreduced::ONE)], Enclosure::ONE);
                let next = self.given(from_start, given, &ExactQuota::default(), budget)?;
                let chance =
                    once.unwrap_or_else(|| self.given(self.starts(), given, &self.quota, budget));
                Ok((chance?.within_unit(), next))
            })?;
            if span == Span::WithWaits && self.is_too_rare(&chance) {
                return Ok(None);
            }
            outcomes.insert(outcome, Found { chance, next, expected, wait: None });
        }
        let wanted = profiles.iter().filter(|_| span == Span::WithWaits);
        for (done, (outcome, [given, _])) in wanted.enumerate() {
            budget.report("finding the waits", done as u64, Some(profiles.len() as u64))?;
            if let Some(found) = outcomes.get_mut(outcome).filter(|it| !it.chance.is_zero()) {
                let solve = || Ok(Arc::new(Wait::of(&self.wait(given, budget)?)));
                found.wait = Some(cached(&mut waits, given, solve)?);
            }
        }
        Ok(Some(LongRun { outcomes, nothing, damage, value, periods: self.periods }))
    }

    /// States that count the steps cycle, so their chances never keep one shape to leap with.
    fn is_too_rare(&self, chance: &Enclosure) -> bool {
        let walked = 5.0 * self.chain.moves.len() as f64 / LONGEST_WALK;
        let least = if self.is_start.is_some() { walked } else { RAREST };
        self.steps > 1 && !chance.is_zero() && chance.roughly() < least
    }

    fn amount(&self, number: u32) -> &Enclosure {
        &self.rewards.amounts.list[number as usize]
    }

    /// An amount's total in a roll. The moves with one amount share a product.
    fn mean(&self, profile: &Profile) -> Enclosure {
        let mut shares = FxHashMap::<u32, Unreduced>::default();
        for &(index, amount) in profile {
            let share = &self.shares[self.rewards.sources[index as usize] as usize];
            shares.entry(amount).or_default().add(share, &self.quota);
        }
        let (mut shares, mut sum) = (Vec::from_iter(shares), Unreduced::ZERO);
        shares.sort_unstable_by_key(|share| share.0);
        for (amount, share) in &shares {
            sum.add_product(share, &self.amount(*amount).into(), &self.quota);
        }
        sum.reduced().times(&self.unit.times(&Enclosure::of(&self.steps.into())))
    }

    /// The states in which rolls start, with their shares of all rolls.
    fn starts(&self) -> Masses {
        let starts = |(state, share): &(u32, &Unreduced)| {
            !share.is_zero() && self.is_start.as_ref().is_none_or(|it| it[*state as usize])
        };
        let starts = (0..).zip(&self.shares).filter(starts).map(|it| (it.0, it.1.clone()));
        let steps = if self.is_start.is_some() { self.steps } else { 1 };
        (starts.collect(), self.unit.times(&Enclosure::of(&steps.into())))
    }

    /// Each of a state's moves, with its amount in a profile.
    fn moves<'a>(
        &'a self,
        state: usize,
        profile: &'a Profile,
    ) -> impl Iterator<Item = (&'a Edge, &'a Enclosure)> {
        let span = self.chain.span(state);
        let mut noted = &profile[profile.partition_point(|it| (it.0 as usize) < span.start)..];
        span.map(move |index| match noted {
            [(own, amount), rest @ ..] if *own as usize == index => {
                noted = rest;
                (&self.chain.moves[index], self.amount(*amount))
            }
            _ => (&self.chain.moves[index], &Enclosure::ZERO),
        })
    }

    /// The chance that a move is made without giving what it gives with the chance `hit`.
    fn miss(&self, edge: &Edge, hit: &Enclosure) -> Enclosure {
        match self.chain.chance(edge) {
            chance if hit.is_zero() => chance.clone(),
            chance if chance == hit => Enclosure::ZERO,
            chance => chance.minus(hit).within_unit(),
        }
    }

    /// The chance that a roll from these states gives an outcome.
    fn given(
        &self,
        starts: Masses,
        given: &Profile,
        quota: &ExactQuota,
        budget: &Budget,
    ) -> Result<Enclosure> {
        let (missed, hit) = self.through(starts, given, false, quota, budget)?;
        Ok(if missed.is_zero() { Enclosure::ONE } else { hit.within_unit() })
    }

    /// Follows one roll along the ways of a profile, or else along all others. It gives the chance
    /// of getting through, and that of all the profile's ways on which it came.
    fn through(
        &self,
        (mut masses, unit): Masses,
        profile: &Profile,
        is_along: bool,
        quota: &ExactQuota,
        budget: &Budget,
    ) -> Result<(Enclosure, Enclosure)> {
        let (mut met, mut work) = (Unreduced::ZERO, 0);
        for step in 0..self.steps {
            let mut onward = FxHashMap::<u32, Unreduced>::default();
            for (state, mass) in &masses {
                for (edge, amount) in self.moves(*state as usize, profile) {
                    met.add_product(mass, &amount.into(), quota);
                    let chance = if is_along { amount.clone() } else { self.miss(edge, amount) };
                    if !chance.is_zero() {
                        onward.entry(edge.target).or_default().add_product(
                            mass,
                            &chance.into(),
                            quota,
                        );
                    }
                    work += 1;
                }
            }
            masses = Vec::from_iter(onward);
            masses.sort_unstable_by_key(|mass| mass.0);
            if self.steps > 1 {
                budget.report("following a roll", step, Some(self.steps))?;
                if work > budget.affords(STEPS_FOR_A_MOVE) {
                    return Err(Error::limit("one roll has too many steps for so many memories")
                        .cure_or_raise(
                            "lower the `count` that rolls a table with memory",
                            "max_work",
                        ));
                }
            }
        }
        let mut left = Unreduced::ZERO;
        masses.iter().for_each(|(_, mass)| left.add(mass, quota));
        Ok((left.reduced().times(&unit), met.reduced().times(&unit)))
    }

    /// The rolls up to an outcome, which moves give with these chances.
    fn wait(&self, given: &Profile, budget: &Budget) -> Result<Passage> {
        let steps = Ratio::from(self.steps);
        // States that count the steps cost no more with the rest of the last roll.
        let is_whole = self.steps == 1 || self.is_start.is_some();
        let until = self.until(given, if is_whole { self.steps } else { 1 }, budget)?;
        let mut passage = until.passage(Wanted::default(), budget)?;
        if self.steps == 1 {
            return Ok(passage);
        }
        for moves in passage.percentiles.iter_mut().chain([&mut passage.most]).flatten() {
            *moves = -(-&*moves / &steps).floor();
        }
        if let Some(mean) = &mut passage.mean {
            if !is_whole {
                *mean = self.until(given, self.steps, budget)?.flow(budget)?.visits;
            }
            *mean = mean.over(&steps.into());
        }
        Ok(passage)
    }

    /// The chain that ends once an outcome is given and the moves are a multiple of `steps`.
    fn until(&self, given: &Profile, steps: u64, budget: &Budget) -> Result<Chain> {
        const GIVEN: u64 = u32::MAX as u64;
        let mut explorer = Explorer::new(&[0, 0]);
        let numbered = block_bytes(4 * self.chain.chances.list.len());
        let (mut misses, budget) =
            (vec![u32::MAX; self.chain.chances.list.len()], budget.beside(numbered));
        while let Some(words) = explorer.pending() {
            let (Explorer { states, chain }, made) = (&mut explorer, (words[1] + 1) % steps);
            let mut end = |chain: &mut Chain, chance: &Enclosure| {
                let target = if made == 0 { GOAL } else { states.number(&[GIVEN, made]) };
                chain.moves.push(Edge { target, chance: chain.chances.number(chance) });
            };
            if words[0] == GIVEN {
                end(chain, &Enclosure::ONE);
            }
            let moves = || (words[0] != GIVEN).then(|| self.moves(words[0] as usize, given));
            let hits = moves().into_iter().flatten().filter(|(_, hit)| !hit.is_zero());
            hits.for_each(|(_, hit)| end(chain, hit));
            for (edge, hit) in moves().into_iter().flatten() {
                let chance = match (hit.is_zero(), &mut misses[edge.chance as usize]) {
                    (true, known) if *known != u32::MAX => *known,
                    (true, new) => {
                        *new = chain.chances.number(self.chain.chance(edge));
                        *new
                    }
                    (false, _) if self.chain.chance(edge) == hit => continue,
                    (false, _) => chain.chances.number(&self.miss(edge, hit)),
                };
                chain
                    .moves
                    .push(Edge { target: states.number(&[edge.target.into(), made]), chance });
            }
            explorer.end(&budget, || "the wait for an outcome".into())?;
        }
        Ok(explorer.chain)
    }
}

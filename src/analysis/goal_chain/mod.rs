//! The chain of a table's memory together with the totals so far, up to a goal.

mod limits;
mod trend;

use std::cell::RefMut;
use std::mem::take;

use rustc_hash::FxHashMap;

use super::collection::Pools;
use super::fold::Fold;
use super::goal::{Goal, Measured, Position, Subject, Sum, Threshold};
use super::growth::{Growth, LONGEST_RUN, Run, is_of_budget};
use super::joint::{Gain, Joint, sorted};
use super::slice::Slice;
use crate::budget::{Budget, block_bytes, grow, map_bytes, vec_bytes};
use crate::error::Result;
use crate::markov::{Chain, Edge, Explorer, GOAL, States};
use crate::number::{Arithmetic, Enclosure, Ratio};

/// The most phases, and moves among them, that are worth a renewal.
const MOST_PHASES: usize = 20_000;
const MOST_MOVES: usize = 3_000_000;
/// What solving and walking a chain will take for each of its states.
const SOLVER_BYTES: usize = 200;
/// After about so many short moves a search first asks whether it can fit.
const FIRST_LOOK: usize = 300_000;

/// A way in which a roll can go.
struct Effect {
    gain: Gain,
    /// What it adds to each sum.
    amounts: Box<[Ratio]>,
    memory: u32,
    chance: u32,
}

/// Totals as words. A whole amount from 0 up is its own word, doubled, and any other is numbered.
#[derive(Default)]
struct Packer {
    odd: Vec<Ratio>,
    numbers: FxHashMap<Ratio, u64>,
    words: Vec<u64>,
}

impl Packer {
    fn pack(&mut self, memory: u32, total: &Gain) -> &[u64] {
        let first = [memory.into(), self.word(&total.damage), self.word(&total.value)];
        self.words.clear();
        self.words.extend(first);
        self.words.extend(&total.counts);
        &self.words
    }

    fn word(&mut self, amount: &Ratio) -> u64 {
        if let Some(whole @ 0..) = amount.to_i64() {
            return whole.unsigned_abs() * 2;
        }
        *self.numbers.entry(amount.clone()).or_insert_with(|| {
            self.odd.push(amount.clone());
            self.odd.len() as u64 * 2 - 1
        })
    }

    fn unpack(&self, words: &[u64]) -> (usize, Gain) {
        let amount = |word: u64| match word.is_multiple_of(2) {
            true => (word / 2).into(),
            false => self.odd[word as usize / 2].clone(),
        };
        let (damage, value) = (amount(words[1]), amount(words[2]));
        (words[0] as usize, Gain { damage, value, counts: words[3..].into() })
    }
}

/// In a state's total, a pool's count is the pool's own state.
pub(super) struct GoalChain<'a> {
    goal: &'a Goal<'a>,
    slice: &'a Slice,
    joint: &'a Joint,
    pools: RefMut<'a, Pools>,
    budget: &'a Budget,
    /// If the states are only phases: the threshold whose subject they leave out.
    apart: Option<&'a Threshold>,
    /// What moves are to record, and whether a state in which the goal holds is a target too.
    sums: Vec<Sum>,
    keeps_ends: bool,
    /// Unless runs are too short for anything to grow far.
    growth: Option<Growth<'a>>,
    fold: Fold<'a, &'a Joint>,
    memories: States,
    /// By memory, once it has been rolled from, and the bytes of all.
    effects: Vec<Option<Vec<Effect>>>,
    effect_bytes: usize,
    totals: Packer,
    explorer: Explorer,
    /// For one move after another, what it adds to each sum.
    amounts: Vec<Ratio>,
    /// By n, the number of states that n rolls or fewer reach.
    depths: Vec<usize>,
    /// For the damage and the value, how far each has run up, and down.
    runs: [[Run; 2]; 2],
    /// By state, whether the goal holds there. Such a state has no moves, and none leads to it.
    is_met: Vec<bool>,
    /// The states that still get moves, and the fewest moves that any has had.
    open: usize,
    fewest_moves: usize,
    /// Room for a total as the goal reads it.
    read: Gain,
}

impl<'a> GoalChain<'a> {
    fn new(
        goal: &'a Goal<'a>,
        measured: &'a Measured,
        apart: Option<&'a Threshold>,
        budget: &'a Budget,
    ) -> Self {
        let Measured { joint, kept, slice, pools } = measured;
        let is_kill = |it: &Threshold| it.is_alone && matches!(it.subject, Subject::Amount(_));
        let (mut memories, mut totals) = (States::new(), Packer::default());
        Self {
            explorer: Explorer::new(totals.pack(memories.number(&slice.start), &joint.none())),
            growth: Some(Growth::new(slice, goal.threshold.as_ref().is_some_and(is_kill))),
            sums: apart.iter().map(|it| vec![(it.subject, Ratio::ONE)]).collect(),
            keeps_ends: false,
            fold: Fold::new(slice, joint, budget),
            pools: pools.borrow_mut(),
            effects: Vec::new(),
            effect_bytes: 0,
            amounts: Vec::new(),
            depths: vec![1],
            runs: Default::default(),
            is_met: vec![false],
            open: 1,
            fewest_moves: usize::MAX,
            read: goal.none(),
            goal,
            slice,
            joint: kept,
            budget,
            apart,
            memories,
            totals,
        }
    }

    pub(super) fn whole(
        goal: &'a Goal<'a>,
        measured: &'a Measured,
        budget: &'a Budget,
    ) -> Result<Chain> {
        let mut search = Self::new(goal, measured, None, budget);
        search.check_sets()?;
        let mut next_look = FIRST_LOOK;
        while let Some(state) = search.pending() {
            if search.explorer.chain.moves.len() * (1 + state.len() / 4) >= next_look {
                next_look *= 3;
                search.look_ahead()?;
            }
            search.expand(&state)?;
        }
        Ok(search.explorer.chain)
    }

    /// The chain of all but a threshold's subject, and by move what that gains. `None` if it is
    /// large, or if the subject can fall.
    pub(super) fn phases(
        goal: &'a Goal<'a>,
        measured: &'a Measured,
        threshold: &'a Threshold,
        budget: &'a Budget,
    ) -> Result<Option<(Chain, Vec<Ratio>)>> {
        let mut search = Self::new(goal, measured, Some(threshold), budget);
        while let Some(state) = search.pending() {
            let Explorer { states, chain } = &search.explorer;
            let (is_first, moves) = (chain.len() == 0, chain.moves.len());
            let coming = if is_first { 0 } else { search.open.saturating_mul(search.fewest_moves) };
            if states.len() > MOST_PHASES || moves.saturating_add(coming) > MOST_MOVES {
                return Ok(None);
            }
            // The goal may come before a later phase that is at fault, or that has no end.
            match search.expand(&state) {
                Err(error) if !is_first && !is_of_budget(&error) => return Ok(None),
                expanded => expanded?,
            }
        }
        let only_rises = !search.amounts.iter().any(Ratio::is_negative);
        Ok(only_rises.then_some((search.explorer.chain, search.amounts)))
    }

    /// The chain up to the goal or to so many `rolls`, whose ends are states without moves, and for
    /// one move after another what it adds to each sum. What is returned last reads the states.
    pub(super) fn summed(
        (goal, rolls): (&'a Goal<'a>, Option<u64>),
        measured: &'a Measured,
        sums: Vec<Sum>,
        budget: &'a Budget,
    ) -> Result<(Chain, Vec<Ratio>, Self)> {
        let mut search = Self { sums, keeps_ends: true, ..Self::new(goal, measured, None, budget) };
        search.growth.take_if(|_| rolls.is_some_and(|rolls| rolls <= LONGEST_RUN));
        let (total, variables) = search.position(0);
        search.is_met[0] = (goal.holds)(&total, &variables)?;
        while let Some(state) = search.pending() {
            let is_met = &mut search.is_met[search.explorer.chain.len()];
            *is_met |= rolls == Some(search.depths.len() as u64 - 1);
            if !*is_met {
                search.check_work(&state, rolls.is_some())?;
            }
            search.expand(&state)?;
        }
        Ok((take(&mut search.explorer.chain), take(&mut search.amounts), search))
    }

    /// The next state to expand. The last of the `depths` is then its own.
    fn pending(&mut self) -> Option<Vec<u64>> {
        let Explorer { states, chain } = &self.explorer;
        if self.depths.last() == Some(&chain.len()) {
            self.depths.push(states.len());
        }
        self.explorer.pending()
    }

    /// A state's total as the goal reads it, and its variables.
    pub(super) fn position(&self, state: u32) -> Position {
        let (memory, total) = self.totals.unpack(&self.explorer.states.words(state as usize));
        let mut read = self.goal.none();
        write(&self.pools, &total, &mut read);
        (read, self.slice.variables(&self.memories.words(memory)))
    }

    /// Adds a state's moves, and ends it.
    fn expand(&mut self, state: &[u64]) -> Result<()> {
        let (done, first) = (self.explorer.chain.len(), self.explorer.chain.moves.len());
        if self.is_met[done] {
            self.explorer.chain.end_state();
            return Ok(());
        }
        let (memory, total) = self.totals.unpack(state);
        self.check_totals(&total)?;
        self.effects.resize_with(self.memories.len(), || None);
        let effects = self.effects[memory].take().map_or_else(|| self.roll_from(memory), Ok)?;
        let (mut next, mut merged) = (total.clone(), FxHashMap::<_, Enclosure>::default());
        grow(&mut self.explorer.chain.moves, effects.len());
        for effect in &effects {
            self.joint.add_up(&total, &effect.gain, &mut next);
            if self.pools.pools.is_empty() {
                let target = self.target(effect.memory, &next)?;
                self.explorer.chain.moves.push(Edge { target, chance: effect.chance });
                self.amounts.extend_from_slice(&effect.amounts);
                continue;
            }
            let single = self.pools.single.len();
            let mut ways = vec![(
                Vec::new(),
                self.explorer.chain.chances.list[effect.chance as usize].clone(),
            )];
            for (pool, place) in self.pools.pools.iter_mut().zip(single..) {
                let ends =
                    pool.drawn(total.counts[place], effect.gain.counts[place], self.budget)?;
                let pairs = ways.iter().flat_map(|way| ends.iter().map(move |end| (way, end)));
                ways = pairs
                    .map(|(way, end)| ([&way.0[..], &[end.0]].concat(), way.1.times(&end.1)))
                    .collect();
            }
            for (states, chance) in ways {
                next.counts[single..].copy_from_slice(&states);
                let sum = merged
                    .entry((self.target(effect.memory, &next)?, &effect.amounts))
                    .or_default();
                *sum = sum.plus(&chance);
            }
        }
        let mut merged: Vec<_> = merged.into_iter().collect();
        merged.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for ((target, own), chance) in merged {
            let chain = &mut self.explorer.chain;
            chain.moves.push(Edge { target, chance: chain.chances.number(&chance) });
            self.amounts.extend_from_slice(own);
        }
        self.effects[memory] = Some(effects);
        self.open -= 1;
        self.fewest_moves = self.fewest_moves.min(self.explorer.chain.moves.len() - first);
        self.end(memory, &total)
    }

    fn end(&mut self, memory: usize, total: &Gain) -> Result<()> {
        let Self { memories, pools, totals, .. } = &*self;
        // The states that are found will get their moves, and all must then be solved.
        let bytes = [
            self.open.saturating_mul(size_of::<Edge>() * self.fewest_moves),
            self.explorer.states.len() * SOLVER_BYTES,
            self.effect_bytes + vec_bytes(&self.effects) + memories.bytes() + pools.bytes(),
            map_bytes(&totals.numbers) + vec_bytes(&totals.odd),
        ];
        let budget = self.budget.beside(bytes.into_iter().fold(0, usize::saturating_add));
        self.explorer.chain.end_state();
        self.explorer.check(&budget, || self.growing(memory, total))?;
        if self.explorer.chain.len().is_multiple_of(1 << 17) && !self.keeps_ends {
            self.check_distance(total)
        } else {
            Ok(())
        }
    }

    /// The state after a move, unless the goal holds there.
    fn target(&mut self, memory: u32, total: &Gain) -> Result<u32> {
        let alone = self.goal.threshold.as_ref().filter(|threshold| threshold.is_alone);
        let risen = alone.and_then(|it| Some(self.amount(it.subject, total)? >= it.rise));
        if risen == Some(true) {
            return Ok(GOAL);
        }
        let state = self.explorer.states.number(self.totals.pack(memory, total));
        if state as usize == self.is_met.len() {
            let is_met = risen.is_none() && self.holds(memory, total)?;
            self.is_met.push(is_met);
            self.open += usize::from(!is_met);
        }
        Ok(if self.is_met[state as usize] && !self.keeps_ends { GOAL } else { state })
    }

    fn holds(&mut self, memory: u32, total: &Gain) -> Result<bool> {
        let variables = match self.goal.variables.is_empty() {
            true => Vec::new(),
            false => self.slice.variables(&self.memories.words(memory as usize)),
        };
        if self.pools.pools.is_empty() {
            return (self.goal.holds)(total, &variables);
        }
        write(&self.pools, total, &mut self.read);
        (self.goal.holds)(&self.read, &variables)
    }

    /// Where a count of the goal's is among those of a gain, unless it is in a pool.
    fn place(&self, item: usize) -> Option<usize> {
        self.pools.single.binary_search(&item).ok()
    }

    fn amount(&self, subject: Subject, gain: &Gain) -> Option<Ratio> {
        match subject {
            Subject::Count(item) => Some(gain.counts[self.place(item)?].into()),
            Subject::Amount(which) => Some(gain.amount(which).clone()),
            Subject::Variable(_) => None,
        }
    }

    fn roll_from(&mut self, memory: usize) -> Result<Vec<Effect>> {
        let (state, apart) = (self.memories.words(memory), self.apart.map(|it| it.subject));
        if let Some(growth) = &mut self.growth {
            growth.check(&state, self.explorer.chain.len(), self.budget)?;
        }
        let own_bag = self.pools.own.map(|pool| self.pools.single.len() + pool);
        let each_roll = [self.goal.rolls().and_then(|rolls| self.place(rolls)), own_bag];
        let mut effects = Vec::new();
        let tally = |subject: Subject| {
            let Subject::Variable(variable) = subject else { return None };
            self.slice.followed.iter().position(|it| it.slot == variable)
        };
        for (next, gains) in self.fold.roll(&state)? {
            // A tally starts anew in each roll, so that it holds what the roll added.
            let mut anew = next.clone();
            self.sums
                .iter()
                .flatten()
                .filter_map(|term| tally(term.0))
                .for_each(|at| anew[at] = state[at]);
            let memory = self.memories.number(&anew);
            for (mut gain, chance) in sorted(gains) {
                each_roll.iter().flatten().for_each(|&place| gain.counts[place] = 1);
                let term = |(subject, factor): &(Subject, Ratio)| match tally(*subject) {
                    Some(at) => {
                        factor * Ratio::from(next[at].cast_signed() - state[at].cast_signed())
                    }
                    None => factor * self.amount(*subject, &gain).unwrap_or_default(),
                };
                let amounts = self.sums.iter().map(|sum| sum.iter().map(term).sum()).collect();
                match apart {
                    Some(Subject::Amount(which)) => {
                        *gain.amount_mut(which) = Ratio::ZERO;
                    }
                    Some(Subject::Count(item)) => {
                        self.place(item).into_iter().for_each(|place| gain.counts[place] = 0);
                    }
                    Some(Subject::Variable(_)) | None => {}
                }
                let chances = &mut self.explorer.chain.chances;
                effects.push(Effect { gain, amounts, memory, chance: chances.number(&chance) });
            }
        }
        let counts = effects.first().map_or(0, |effect| size_of_val(&*effect.gain.counts));
        self.effect_bytes += vec_bytes(&effects)
            + effects.len()
                * (block_bytes(counts) + block_bytes(size_of::<Ratio>() * self.sums.len()));
        Ok(effects)
    }
}

/// Writes a state's total as the goal reads it.
fn write(pools: &Pools, total: &Gain, read: &mut Gain) {
    let (single, states) = total.counts.split_at(pools.single.len());
    pools.single.iter().zip(single).for_each(|(&item, &count)| read.counts[item] = count);
    pools.pools.iter().zip(states).for_each(|(pool, &it)| pool.write(it, &mut read.counts));
    (read.damage, read.value) = (total.damage.clone(), total.value.clone());
}

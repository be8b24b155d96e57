//! The first passage to a goal, on the chain of a table's memory together with the totals so far.

use rustc_hash::FxHashMap;

use super::fold::Fold;
use super::growth::{Growth, Run, WIDEST_RUN};
use super::horizon::NO_HORIZON;
use super::joint::{Gain, Joint, sorted};
use super::slice::{Observer, Slice};
use super::wait::WaitCurve;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::markov::{
    Chain, Chances, Edge, Explorer, GOAL, Passage, Renewal, States, Wanted, too_many_states,
};
use crate::number::{Enclosure, Ratio};
use crate::table::Table;

// Few amounts with a tiny common unit reach few of the totals, as do few rolls. A chain of those
// that are reached is then better than a renewal, which keeps every total.
const FEW_AMOUNTS: usize = 8;
const FEW_ROLLS: u32 = 20;
const TOTALS_FOR_A_ROLL: u32 = 1000;

pub(super) struct Goal<'a> {
    /// What each count is called, and its horizon.
    pub(super) counted: Vec<(String, u64)>,
    /// The place among those of the one that counts the rolls themselves.
    pub(super) rolls: Option<usize>,
    /// The variables that it reads, and how.
    pub(super) variables: Vec<usize>,
    pub(super) observer: Observer<'a>,
    /// For the damage and the value: whether nothing is seen to stop it on its way up, and down.
    pub(super) is_open: [[bool; 2]; 2],
    pub(super) holds: &'a dyn Fn(&Gain, &[i64]) -> Result<bool>,
    /// If the goal is just that the one thing that is measured reaches a total: that total.
    pub(super) threshold: Option<Ratio>,
}

impl Goal<'_> {
    /// The one amount that a threshold is for.
    fn amount(&self, gain: &Gain) -> Ratio {
        let amount = if gain.value.is_zero() { &gain.damage } else { &gain.value };
        gain.counts.first().map_or_else(|| amount.clone(), Ratio::from)
    }

    /// The count, or else the amount, that stands highest.
    fn highest(&self, gain: &Gain) -> String {
        let counts = gain.counts.iter().zip(self.counted.iter().map(|counted| &counted.0));
        let amount = if gain.value.is_zero() { "the damage dealt" } else { "the value so far" };
        counts.max().map_or(amount.into(), |(_, name)| name.clone())
    }
}

pub(super) fn first_passage(
    table: &Table,
    joint: &Joint,
    goal: &Goal<'_>,
    wanted: Wanted<'_>,
    budget: &Budget,
) -> Result<WaitCurve> {
    let none = joint.none();
    if (goal.holds)(&none, bytemuck::cast_slice(&table.start()))? {
        return Ok(WaitCurve::of(Passage::decided(true, wanted)));
    }
    let slice = joint.slice(table, &goal.variables, goal.observer);
    let mut fold = Fold::new(&slice, joint, budget);
    if let Some(total) = goal.threshold.as_ref().filter(|_| !slice.remembers()) {
        let gains = sorted(fold.first_roll()?);
        let amounts: Vec<(Ratio, Enclosure)> =
            gains.into_iter().map(|(gain, chance)| (goal.amount(&gain), chance)).collect();
        let most = amounts.iter().map(|amount| &amount.0).max().unwrap_or(&Ratio::ZERO);
        if most.is_zero() {
            return Ok(WaitCurve::of(Passage::decided(false, wanted)));
        }
        let (rolls, totals) = (total / most, Renewal::scale(&amounts, total).0);
        let is_many = amounts.len() > FEW_AMOUNTS;
        // A lower budget must not choose another method, whose answer might be less exact.
        let fits = totals <= budget.max_states.max(Budget::default().max_states).into();
        let is_dense = fits && (is_many || totals <= Ratio::from(TOTALS_FOR_A_ROLL) * &rolls);
        let needs_all_totals = is_dense || (is_many && rolls > FEW_ROLLS.into());
        if *(if needs_all_totals { &totals } else { &rolls }) > budget.max_states.into() {
            return Err(too_many_states(budget, &goal.highest(&none)));
        }
        if let Some(renewal) = is_dense.then(|| Renewal::new(&amounts, total)).flatten() {
            return renewal.passage(wanted, budget).map(WaitCurve::of);
        }
    }
    let (memories, effects, totals) = (States::new(), Vec::new(), Totals::default());
    let growth = Growth::new(&slice, goal.threshold.is_some() && goal.counted.is_empty());
    let chain = GoalChain { slice: &slice, growth, fold, joint, goal, memories, effects, totals };
    chain.explore(budget)?.passage(wanted, budget).map(WaitCurve::of)
}

/// A way in which a roll can go: its gain, the next memory, and its chance's number.
type Effect = (Gain, u32, u32);

/// Totals as words. A whole amount from 0 up is its own word, doubled, and any other is numbered.
#[derive(Default)]
struct Totals {
    odd: Vec<Ratio>,
    numbers: FxHashMap<Ratio, u64>,
}

impl Totals {
    fn pack(&mut self, memory: u32, total: &Gain, words: &mut Vec<u64>) {
        words.clear();
        words.extend([memory.into(), self.word(&total.damage), self.word(&total.value)]);
        words.extend(&total.counts);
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

struct GoalChain<'a> {
    slice: &'a Slice,
    growth: Growth<'a>,
    fold: Fold<'a, &'a Joint>,
    joint: &'a Joint,
    goal: &'a Goal<'a>,
    memories: States,
    /// By memory, once it has been rolled from.
    effects: Vec<Option<Vec<Effect>>>,
    totals: Totals,
}

impl GoalChain<'_> {
    fn explore(mut self, budget: &Budget) -> Result<Chain> {
        let mut words = Vec::new();
        self.totals.pack(self.memories.number(&self.slice.start), &self.joint.none(), &mut words);
        let (mut explorer, mut runs) = (Explorer::new(&words), Default::default());
        while let Some(state) = explorer.pending() {
            let Explorer { states, chain } = &mut explorer;
            let (memory, total) = self.totals.unpack(&state);
            self.roll_from(memory, chain.len(), &mut chain.chances, budget)?;
            self.check_totals(&total, chain.len(), &mut runs)?;
            for (gain, next, chance) in self.effects[memory].iter().flatten() {
                let total = self.joint.sum(&total, gain);
                let holds = self.goal.threshold.as_ref().map_or_else(
                    || (self.goal.holds)(&total, &self.variables(*next)),
                    |least| Ok(self.goal.amount(&total) >= *least),
                )?;
                let target = if holds {
                    GOAL
                } else {
                    self.totals.pack(*next, &total, &mut words);
                    states.number(&words)
                };
                chain.moves.push(Edge { target, chance: *chance });
            }
            let found = states.len();
            explorer.end(budget, || {
                let memory = self.slice.highest(&self.memories.words(memory));
                let memory = memory.filter(|_| self.memories.len().pow(2) > found);
                memory.unwrap_or_else(|| self.goal.highest(&total))
            })?;
            if explorer.chain.len().is_multiple_of(1 << 17) {
                self.check_hope(&total, found, budget)?;
            }
        }
        Ok(explorer.chain)
    }

    fn roll_from(
        &mut self,
        memory: usize,
        done: usize,
        chances: &mut Chances,
        budget: &Budget,
    ) -> Result<()> {
        self.effects.resize(self.memories.len(), None);
        if self.effects[memory].is_none() {
            let state = self.memories.words(memory);
            self.growth.check(&state, done, budget)?;
            let mut effects = Vec::new();
            for (next, gains) in self.fold.roll(&state)? {
                let next = self.memories.number(&next);
                let effect = |(gain, chance)| (gain, next, chances.number(&chance));
                effects.extend(sorted(gains).into_iter().map(effect));
            }
            if let Some(rolls) = self.goal.rolls {
                effects.iter_mut().for_each(|effect: &mut Effect| effect.0.counts[rolls] = 1);
            }
            self.effects[memory] = Some(effects);
        }
        Ok(())
    }

    /// All variables, if the goal reads any.
    fn variables(&self, memory: u32) -> Vec<i64> {
        let read = || self.slice.variables(&self.memories.words(memory as usize));
        if self.goal.variables.is_empty() { Vec::new() } else { read() }
    }

    /// Refuses a damage or a value that has run too far.
    fn check_totals(&self, total: &Gain, states: usize, runs: &mut [[Run; 2]; 2]) -> Result<()> {
        for (which, (name, amount)) in
            [("damage", &total.damage), ("value", &total.value)].into_iter().enumerate()
        {
            let side = usize::from(amount.is_negative());
            let distance = || amount.to_f64().abs() as u64;
            if self.goal.is_open[which][side] && runs[which][side].passes_limit(distance(), states)
            {
                let moves = ["grows", "falls"][side];
                return Err(Error::limit(format!(
                    "the {name} {moves} without end and keeps mattering to the goal"
                ))
                .cure(format!(
                    "let the goal end there too, as in ... or {name} {}1000",
                    [">= ", "<= -"][side]
                )));
            }
        }
        Ok(())
    }

    /// Refuses early a search that has grown long and cannot end within the limit.
    fn check_hope(&self, total: &Gain, states: usize, budget: &Budget) -> Result<()> {
        let counts = total.counts.iter().zip(&self.goal.counted);
        let endless = counts.filter(|(_, counted)| counted.1 == NO_HORIZON).max();
        if let Some((_, (name, _))) =
            endless.filter(|&(&count, _)| count.saturating_mul(states as u64) > WIDEST_RUN)
        {
            return Err(Error::limit(format!("{name} grows without end and keeps mattering to the goal, so no limit on states is enough"))
                .cure(format!("cap it, as in min({name}, 100)")));
        }
        let gains =
            self.effects.iter().flatten().flatten().map(|effect| self.goal.amount(&effect.0));
        let knows_all =
            self.effects.len() == self.memories.len() && self.effects.iter().all(Option::is_some);
        match (&self.goal.threshold, gains.max()) {
            (Some(least), Some(most))
                if knows_all
                    && *least > &most * Ratio::from(budget.max_states)
                    && !most.is_zero() =>
            {
                Err(too_many_states(budget, &self.goal.highest(total)))
            }
            _ => Ok(()),
        }
    }
}

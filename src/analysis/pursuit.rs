//! The chain of a table's memory together with the progress towards a goal.

use rustc_hash::FxHashMap;

use super::explore::{check_size, too_many_states};
use super::fold::Fold;
use super::slice::{NO_HORIZON, Slice};
use super::watch::{Gain, Watch, sorted};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::markov::{Chain, GOAL, Move, Passage, Renewal, States, Wanted};
use crate::number::{Enclosure, Ratio};
use crate::table::Table;

pub(super) struct Aim<'a> {
    /// What each count is called, and its horizon.
    pub(super) counted: Vec<(String, u64)>,
    pub(super) holds: &'a dyn Fn(&Gain) -> Result<bool>,
    /// If the goal is just that the one count, or else the damage, reaches a total: that total.
    pub(super) threshold: Option<Ratio>,
}

impl Aim<'_> {
    /// The one amount that a threshold is for.
    fn amount(&self, gain: &Gain) -> Ratio {
        gain.counts.first().map_or_else(|| gain.damage.clone(), Ratio::from)
    }

    /// The count, or else the damage, that stands highest.
    fn highest(&self, gain: &Gain) -> (u64, String) {
        let counts = gain
            .counts
            .iter()
            .zip(&self.counted)
            .map(|(&count, counted)| (count, counted.0.clone()));
        counts.max().unwrap_or((u64::MAX, "the damage dealt".into()))
    }
}

pub(super) fn pursue(
    table: &Table,
    watch: &Watch,
    aim: &Aim<'_>,
    wanted: Wanted,
    budget: &Budget,
) -> Result<Passage> {
    let none = watch.none();
    if (aim.holds)(&none)? {
        return Ok(Passage::decided(true, wanted));
    }
    let slice = watch.slice(table);
    let mut fold = Fold::new(&slice, watch, budget);
    if let Some(total) = aim.threshold.as_ref().filter(|_| slice.start.is_empty()) {
        let gains = sorted(fold.roll(&[])?.swap_remove(0).1);
        let amounts: Vec<(Ratio, Enclosure)> =
            gains.into_iter().map(|(gain, chance)| (aim.amount(&gain), chance)).collect();
        let most = amounts.iter().map(|amount| &amount.0).max().unwrap_or(&Ratio::ZERO);
        if most.is_zero() {
            return Ok(Passage::decided(false, wanted));
        }
        // Few amounts with a tiny common unit reach few of the totals, and then a chain is better.
        let (totals, allowed) = (Renewal::scale(&amounts, total).0, Ratio::from(budget.max_states));
        let is_dense = amounts.len() > 8 || totals <= Ratio::from(1000) * total / most;
        if total / most > allowed
            || (is_dense && totals > allowed && amounts.len() > 8 && total / most > 20.into())
        {
            return Err(too_many_states(budget, &aim.highest(&none).1));
        }
        if let Some(renewal) =
            (is_dense && totals <= allowed).then(|| Renewal::new(&amounts, total)).flatten()
        {
            return renewal.passage(wanted, budget);
        }
    }
    let pursuit = Pursuit {
        slice: &slice,
        fold,
        watch,
        aim,
        memories: States::new(),
        effects: Vec::new(),
        totals: Totals::default(),
        chain: Chain::default(),
    };
    pursuit.explore(budget)?.passage(wanted, budget)
}

/// A way in which a roll can go: its gain, the next memory, and its chance's number.
type Effect = (Gain, u32, u32);

/// Totals as words. Whole damage is its own word, doubled, and any other is numbered.
#[derive(Default)]
struct Totals {
    odd: Vec<Ratio>,
    numbers: FxHashMap<Ratio, u64>,
}

impl Totals {
    fn pack(&mut self, memory: u32, total: &Gain, words: &mut Vec<u64>) {
        let damage = total
            .damage
            .to_i64()
            .map_or_else(|| self.number(&total.damage) * 2 + 1, |whole| whole.unsigned_abs() * 2);
        words.clear();
        words.extend([memory.into(), damage].iter().chain(&total.counts));
    }

    fn number(&mut self, damage: &Ratio) -> u64 {
        *self.numbers.entry(damage.clone()).or_insert_with(|| {
            self.odd.push(damage.clone());
            self.odd.len() as u64 - 1
        })
    }

    fn unpack(&self, words: &[u64]) -> (usize, Gain) {
        let damage = if words[1].is_multiple_of(2) {
            (words[1] / 2).into()
        } else {
            self.odd[words[1] as usize / 2].clone()
        };
        (words[0] as usize, Gain { damage, counts: words[2..].into() })
    }
}

struct Pursuit<'a> {
    slice: &'a Slice,
    fold: Fold<'a, &'a Watch>,
    watch: &'a Watch,
    aim: &'a Aim<'a>,
    memories: States,
    /// By memory, once it has been rolled from.
    effects: Vec<Option<Vec<Effect>>>,
    totals: Totals,
    chain: Chain,
}

impl Pursuit<'_> {
    fn explore(mut self, budget: &Budget) -> Result<Chain> {
        let (mut states, mut words) = (States::new(), Vec::new());
        self.totals.pack(self.memories.number(&self.slice.start), &self.watch.none(), &mut words);
        states.number(&words);
        while self.chain.len() < states.len() {
            let (memory, total) = self.totals.unpack(&states.words(self.chain.len()));
            self.roll_from(memory)?;
            for (gain, next, chance) in self.effects[memory].iter().flatten() {
                let total = self.watch.sum(&total, gain);
                let holds = self.aim.threshold.as_ref().map_or_else(
                    || (self.aim.holds)(&total),
                    |least| Ok(self.aim.amount(&total) >= *least),
                )?;
                let target = if holds {
                    GOAL
                } else {
                    self.totals.pack(*next, &total, &mut words);
                    states.number(&words)
                };
                self.chain.moves.push(Move { target, chance: *chance });
            }
            self.chain.end_state();
            let growing = || {
                let memory = self.slice.highest(&self.memories.words(memory));
                memory
                    .filter(|_| self.memories.len().pow(2) > states.len())
                    .unwrap_or_else(|| self.aim.highest(&total))
                    .1
            };
            check_size(&states, &self.chain, budget, growing)?;
            if self.chain.len().is_multiple_of(1 << 17) {
                self.check_hope(&total, states.len(), budget)?;
            }
        }
        Ok(self.chain)
    }

    fn roll_from(&mut self, memory: usize) -> Result<()> {
        self.effects.resize(self.memories.len(), None);
        if self.effects[memory].is_none() {
            let state = self.memories.words(memory);
            self.slice.check_finite(&state, self.chain.len())?;
            let mut effects = Vec::new();
            for (next, gains) in self.fold.roll(&state)? {
                let next = self.memories.number(&next);
                effects.extend(
                    sorted(gains)
                        .into_iter()
                        .map(|(gain, chance)| (gain, next, self.chain.chances.number(&chance))),
                );
            }
            self.effects[memory] = Some(effects);
        }
        Ok(())
    }

    /// Refuses early a search that has grown long and cannot end within the limit.
    fn check_hope(&self, total: &Gain, states: usize, budget: &Budget) -> Result<()> {
        let endless = total
            .counts
            .iter()
            .zip(&self.aim.counted)
            .filter(|(_, counted)| counted.1 == NO_HORIZON)
            .max();
        if let Some((_, (name, _))) =
            endless.filter(|&(&count, _)| count.saturating_mul(states as u64) > 200_000_000)
        {
            return Err(Error::limit(format!("{name} grows without end and keeps mattering to the goal, so no limit on states is enough"))
                .cure(format!("cap it, as in min({name}, 100)")));
        }
        let gains =
            self.effects.iter().flatten().flatten().map(|effect| self.aim.amount(&effect.0));
        let knows_all =
            self.effects.len() == self.memories.len() && self.effects.iter().all(Option::is_some);
        match (&self.aim.threshold, gains.max()) {
            (Some(least), Some(most))
                if knows_all
                    && *least > &most * Ratio::from(budget.max_states)
                    && !most.is_zero() =>
            {
                Err(too_many_states(budget, &self.aim.highest(total).1))
            }
            _ => Ok(()),
        }
    }
}

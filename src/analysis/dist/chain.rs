//! The chain of a table's memory and of the totals that a question keeps in its states.

use rustc_hash::FxHashMap;

use crate::analysis::fold::Fold;
use crate::analysis::goal::{Condition, ROLLS, Reading};
use crate::analysis::growth::{Growth, LONGEST_RUN};
use crate::analysis::joint::{Gain, Joint, sorted};
use crate::analysis::slice::Slice;
use crate::budget::{Budget, vec_bytes};
use crate::error::{Error, Result};
use crate::markov::{Chain, Chances, Edge, Explorer, States};
use crate::number::Ratio;

/// The steps of work that a move takes in all, to find and then to solve.
const STEPS_FOR_A_MOVE: u64 = 8000;
/// As how many moves it counts to fold a roll from one memory.
const MOVES_FOR_A_ROLL: u64 = 10;

/// What is to be explored.
pub(super) struct Search<'a> {
    pub(super) slice: &'a Slice,
    /// What is measured of a roll, and how much of that a state keeps.
    pub(super) measured: &'a Joint,
    pub(super) kept: &'a Joint,
    /// The outcomes that both count.
    pub(super) outcomes: &'a [usize],
    pub(super) goal: Option<&'a Condition<'a>>,
    pub(super) rolls: Option<u64>,
    /// Variables that start anew in each roll, so that they hold what it added.
    pub(super) tallies: &'a [usize],
    /// Each sum that the moves add to, as multiples of what a roll gives.
    pub(super) sums: &'a [Vec<(Reading, Ratio)>],
}

pub(super) struct Explored {
    pub(super) chain: Chain,
    /// By sum and by move.
    pub(super) sums: Vec<Vec<Ratio>>,
    pub(super) positions: Positions,
}

/// A state's words are the numbers of its memory, its damage and its value, and then its counts.
pub(super) struct Positions {
    states: States,
    memories: States,
    amounts: Vec<Ratio>,
    numbers: FxHashMap<Ratio, u64>,
}

/// A way in which a roll can go.
struct Effect {
    gain: Gain,
    memory: u32,
    chance: u32,
    sums: Vec<Ratio>,
}

impl Positions {
    fn pack(&mut self, memory: u32, total: &Gain) -> Vec<u64> {
        let mut number = |amount: &Ratio| {
            *self.numbers.entry(amount.clone()).or_insert_with(|| {
                self.amounts.push(amount.clone());
                self.amounts.len() as u64 - 1
            })
        };
        [&[memory.into(), number(&total.damage), number(&total.value)], &total.counts[..]].concat()
    }

    fn unpack(&self, words: &[u64]) -> (usize, Gain) {
        let [damage, value] = [1, 2].map(|at| self.amounts[words[at] as usize].clone());
        (words[0] as usize, Gain { damage, value, counts: words[3..].into() })
    }

    /// What a state keeps of the totals, and its variables.
    pub(super) fn of(&self, state: u32, slice: &Slice) -> (Gain, Vec<i64>) {
        let (memory, total) = self.unpack(&self.states.words(state as usize));
        (total, slice.variables(&self.memories.words(memory)))
    }
}

impl Search<'_> {
    pub(super) fn explore(&self, budget: &Budget) -> Result<Explored> {
        let (slice, amounts, numbers) = (self.slice, Vec::new(), FxHashMap::default());
        let mut positions =
            Positions { states: States::new(), memories: States::new(), amounts, numbers };
        let memory = positions.memories.number(&slice.start);
        let mut explorer = Explorer::new(&positions.pack(memory, &self.kept.none()));
        let mut fold = Fold::new(slice, self.measured, budget);
        let mut growth = Growth::new(slice, false);
        let mut effects: Vec<Option<Vec<Effect>>> = Vec::new();
        let mut sums = vec![Vec::new(); self.sums.len()];
        // The states before `deeper` can be reached in `depth` rolls or fewer.
        let (mut depth, mut deeper, mut work) = (0, 1, 0);
        while let Some(words) = explorer.pending() {
            let Explorer { states, chain } = &mut explorer;
            if chain.len() == deeper {
                (depth, deeper) = (depth + 1, states.len());
            }
            let (memory, total) = positions.unpack(&words);
            let state = positions.memories.words(memory);
            let holds = self.goal.map(|goal| goal.holds(&total, &slice.variables(&state)));
            if !holds.transpose()?.unwrap_or(self.rolls == Some(depth)) {
                effects.resize_with(positions.memories.len(), || None);
                if effects[memory].is_none() {
                    if self.rolls.is_none_or(|rolls| rolls > LONGEST_RUN) {
                        growth.check(&state, chain.len(), budget)?;
                    }
                    let found = (&mut positions.memories, &mut chain.chances);
                    effects[memory] = Some(self.roll(&mut fold, &state, found)?);
                    work += MOVES_FOR_A_ROLL;
                }
                for effect in effects[memory].iter().flatten() {
                    let words = positions.pack(effect.memory, &self.kept.sum(&total, &effect.gain));
                    chain.moves.push(Edge { target: states.number(&words), chance: effect.chance });
                    sums.iter_mut().zip(&effect.sums).for_each(|(all, one)| all.push(one.clone()));
                    work += 1 + words.len() as u64 / 16;
                }
            }
            let found = states.len();
            let growing = || {
                let memory =
                    slice.highest(&state).filter(|_| positions.memories.len().pow(2) > found);
                memory.unwrap_or_else(|| self.highest(&total))
            };
            if work > budget.affords(STEPS_FOR_A_MOVE) {
                return Err(self.too_many(found, &growing()));
            }
            explorer.end(&budget.beside(sums.iter().map(vec_bytes).sum()), growing)?;
        }
        positions.states = explorer.states;
        Ok(Explored { chain: explorer.chain, sums, positions })
    }

    fn roll(
        &self,
        fold: &mut Fold<'_, &Joint>,
        state: &[u64],
        (memories, chances): (&mut States, &mut Chances),
    ) -> Result<Vec<Effect>> {
        let (before, mut effects) = (self.slice.variables(state), Vec::new());
        let rolls = self.outcomes.iter().position(|&outcome| outcome == ROLLS);
        for (next, gains) in fold.roll(state)? {
            let after = self.slice.variables(&next);
            let mut anew = after.clone();
            self.tallies.iter().for_each(|&tally| anew[tally] = before[tally]);
            let memory = memories.number(&self.slice.with_variables(next, &anew));
            for (mut gain, chance) in sorted(gains) {
                rolls.into_iter().for_each(|place| gain.counts[place] = 1);
                let term = |(reading, factor): &(Reading, Ratio)| match *reading {
                    Reading::Variable(tally) => factor * Ratio::from(after[tally] - before[tally]),
                    reading => factor * gain.read(reading),
                };
                let sums = self.sums.iter().map(|terms| terms.iter().map(term).sum()).collect();
                effects.push(Effect { gain, memory, chance: chances.number(&chance), sums });
            }
        }
        Ok(effects)
    }

    /// The count, or else the amount, that stands highest.
    fn highest(&self, total: &Gain) -> String {
        let names = &self.slice.table.checked().outcome_names;
        let amounts = [(&total.damage, "the damage so far"), (&total.value, "the value so far")];
        let amount = amounts.into_iter().find(|amount| !amount.0.is_zero());
        match (amount, total.counts.iter().zip(self.outcomes).max()) {
            (Some((_, name)), _) => name.into(),
            (_, Some((1, _))) => "the set of outcomes that have come".into(),
            (_, Some((2.., &ROLLS))) => "rolls".into(),
            (_, Some((2.., &outcome))) => format!("got({})", names[outcome]),
            _ => "the table's memory".into(),
        }
    }

    fn too_many(&self, states: usize, growing: &str) -> Error {
        let cure = match self.rolls {
            Some(_) => "ask for fewer rolls or for a total that reads less",
            None => "choose a nearer goal, or let it end sooner, as in ... or rolls >= 100",
        };
        Error::limit(format!(
            "{states} states and their moves pass the limit on work; what grows is {growing}"
        ))
        .cure_or_raise(cure, "max_work")
    }
}

impl Gain {
    /// A count or an amount.
    pub(super) fn read(&self, reading: Reading) -> Ratio {
        match reading {
            Reading::Got(place) => self.counts[place].into(),
            Reading::Amount(which) => [&self.damage, &self.value][which].clone(),
            Reading::Stat(_) | Reading::Variable(_) => unreachable!("no roll gives it"),
        }
    }
}

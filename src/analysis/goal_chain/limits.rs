//! Refuses early the chain of a goal that would pass the budget or has no end, and says what grows.

use rustc_hash::FxHashSet;

use super::trend::Trend;
use super::{GoalChain, SOLVER_BYTES};
use crate::analysis::goal::{Position, Subject};
use crate::analysis::growth::WIDEST_RUN;
use crate::analysis::horizon::NO_HORIZON;
use crate::analysis::joint::Gain;
use crate::error::{Error, Result};
use crate::markov::{Explorer, too_many_states};
use crate::number::Ratio;
use crate::table::{DAMAGE, VALUE};

const OWNED: &str = "the set of items that are owned";

impl GoalChain<'_> {
    /// Refuses at once where the sets of items alone are too many.
    pub(super) fn check_sets(&self) -> Result<()> {
        if self.pools.fewest_states <= self.budget.max_states.max(1 << 20) as f64 {
            return Ok(());
        }
        Err(too_many_states(self.budget, OWNED).cure_or_raise(self.fewer_items(), "max_states"))
    }

    /// Refuses to expand a state once the moves so far pass the limit on work.
    pub(super) fn check_work(&self, state: &[u64], has_rolls: bool) -> Result<()> {
        /// The steps that a move takes to find and then to solve, and a roll to fold.
        const STEPS_FOR_A_MOVE: u64 = 8000;
        const MOVES_FOR_A_ROLL: usize = 10;
        let Explorer { states, chain } = &self.explorer;
        let work = chain.moves.len() as u64 * (1 + state.len() as u64 / 16)
            + (MOVES_FOR_A_ROLL * self.memories.len()) as u64;
        if work <= self.budget.affords(STEPS_FOR_A_MOVE) {
            return Ok(());
        }
        let (memory, total) = self.totals.unpack(state);
        let growing = self.growing(memory, &total);
        let cure = match has_rolls {
            true => "ask for fewer rolls or for a total that reads less",
            false => "choose a nearer goal, or end it sooner, as in ... or rolls >= 100",
        };
        let what = format!("{} states and their moves", states.len());
        Err(Error::limit(format!("{what} pass the limit on work; what grows is {growing}"))
            .cure_or_raise(cure, "max_work"))
    }

    /// Refuses a damage or a value that has run too far.
    pub(super) fn check_totals(&mut self, total: &Gain) -> Result<()> {
        let states = self.explorer.chain.len();
        for (which, name) in [(DAMAGE, "damage"), (VALUE, "value")] {
            let amount = total.amount(which);
            let side = usize::from(amount.is_negative());
            let distance = || amount.to_f64().abs() as u64;
            if self.goal.totals[which].1[side]
                && self.runs[which][side].passes_limit(distance(), states)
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

    /// Refuses a search whose states are foreseen to be too many.
    pub(super) fn look_ahead(&self) -> Result<()> {
        let (Explorer { states, chain }, depths) = (&self.explorer, &self.depths);
        let each = (SOLVER_BYTES + size_of_val(&chain.moves[..]) / chain.len()) as f64;
        let fit = |count: f64, growing: &str, cure: &str| {
            if count > self.budget.max_states as f64 {
                return Err(too_many_states(self.budget, growing).cure_or_raise(cure, "max_states"));
            }
            let what = || format!("as {growing} grows, some {count:.0} states and their moves");
            self.budget.fit((count * each) as usize, || (what(), cure))
        };
        if self.pools.fewest_states > 1.0 {
            // The sets to come are taken to have as many memories each as those so far.
            let sets: FxHashSet<_> =
                (0..states.len()).map(|it| states.words(it).split_off(3)).collect();
            let memories = states.len() as f64 / sets.len() as f64;
            fit(self.pools.fewest_states * memories, OWNED, self.fewer_items())?;
        }
        let (depth, half) = (depths.len() - 1, (depths.len() - 1) / 2);
        let [before, now] = [half, depth].map(|depth| self.peak(depths[depth]));
        let Some(trend) = Trend::between(self.goal, &before, &now).filter(|_| half > 0) else {
            return Ok(());
        };
        // Rolls reach no fewer new totals as these spread. Half of that leaves room for doubt.
        let coming = trend.stretches() * (depths[depth] - depths[half]) as f64 / 2.0;
        let (growing, cure) = trend.called(&self.slice.table);
        fit(coming, &growing, cure)
    }

    /// The most of everything that the goal reads, among the first states in which it does not hold.
    fn peak(&self, states: usize) -> Position {
        let open = (0..states).filter(|&state| !self.is_met[state]);
        open.map(|state| self.position(state as u32)).fold(self.position(0), |mut most, own| {
            let counts = most.0.counts.iter_mut().zip(own.0.counts);
            counts.for_each(|(most, own)| *most = own.max(*most));
            most.1.iter_mut().zip(own.1).for_each(|(most, own)| *most = own.max(*most));
            (most.0.damage, most.0.value) =
                (most.0.damage.max(own.0.damage), most.0.value.max(own.0.value));
            most
        })
    }

    /// Refuses early a search that has grown long and cannot end within the limit.
    pub(super) fn check_distance(&self, total: &Gain) -> Result<()> {
        let states = self.explorer.states.len() as u64;
        let counts =
            total.counts.iter().zip(self.pools.single.iter().map(|&it| &self.goal.counted[it]));
        let endless = counts.filter(|(_, counted)| counted.1 == NO_HORIZON).max();
        if let Some((_, (name, _))) =
            endless.filter(|&(&count, _)| count.saturating_mul(states) > WIDEST_RUN)
        {
            return Err(Error::limit(format!("{name} grows without end and keeps mattering to the goal, so no limit on states is enough"))
                .cure(format!("cap it, as in min({name}, 100)")));
        }
        let Some(threshold) = self.goal.threshold.as_ref().filter(|it| it.is_alone) else {
            return Ok(());
        };
        let gains = self.effects.iter().flatten().flatten();
        let most = gains.filter_map(|effect| self.amount(threshold.subject, &effect.gain)).max();
        let knows_all =
            self.effects.len() == self.memories.len() && self.effects.iter().all(Option::is_some);
        match most.filter(|most| knows_all && !most.is_zero()) {
            Some(most) if threshold.rise > &most * Ratio::from(self.budget.max_states) => {
                Err(too_many_states(self.budget, &self.highest(total)))
            }
            _ => Ok(()),
        }
    }

    /// The cure for too many sets of items.
    fn fewer_items(&self) -> &'static str {
        match self.pools.single.len() + self.pools.pools.len() {
            0..=5 => "ask for fewer items or copies, such as one rarity at a time",
            _ => "ask for fewer items or copies, or give the items of a rarity one weight",
        }
    }

    /// What has the most values, where the latest state has this memory and total.
    pub(super) fn growing(&self, memory: usize, total: &Gain) -> String {
        let is_memory = self.memories.len().saturating_pow(2) > self.explorer.states.len();
        let memory = self.slice.highest(&self.memories.words(memory)).filter(|_| is_memory);
        memory.unwrap_or_else(|| self.highest(total))
    }

    /// The count, or else the amount, that stands highest.
    fn highest(&self, total: &Gain) -> String {
        if !self.pools.pools.is_empty() || self.pools.single.len() > 3 {
            return OWNED.into();
        }
        let names = self.pools.single.iter().map(|&item| &self.goal.counted[item].0);
        let counts = total.counts.iter().zip(names).filter(|(count, _)| **count > 0);
        let amount = Subject::Amount(if total.value.is_zero() { DAMAGE } else { VALUE });
        counts.max().map_or_else(|| self.goal.called(amount, &self.slice.table), |it| it.1.clone())
    }
}

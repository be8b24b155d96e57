//! The outcome, the Grundy value or the score of one position of a written game.
//!
//! A search starts `depth_first`. If that comes back to a position that is still open, the game
//! has `loops`, and is solved by retrograde analysis from then on.

mod depth_first;
mod layout;
mod loops;
mod memo;
mod movegen;
mod stack;
mod valuation;

use std::sync::Arc;

use depth_first::DepthFirst;
use loops::Explored;
use valuation::{Nimbers, OUTCOMES, Outcomes, Scores};

use super::ruleset::Ruleset;
use crate::game::meter::{Meter, Stop};
use crate::game::outcome::GameOutcome;
use crate::game::retrograde::Ranked;
use crate::number::Ratio;

/// The searches of one game so far, in normal or in misère play.
pub(in crate::game) struct Search {
    pub ruleset: Arc<Ruleset>,
    pub misere: bool,
    outcomes: Option<DepthFirst<Outcomes, 4>>,
    nimbers: Option<DepthFirst<Nimbers, 32>>,
    scores: Option<DepthFirst<Scores, 32>>,
    /// For outcomes and for Grundy values, once their searches have met a loop.
    loopy_outcomes: Option<Solved<GameOutcome>>,
    loopy_nimbers: Option<Solved<Option<u32>>>,
}

struct Solved<T> {
    explored: Explored,
    values: Vec<Ranked<T>>,
}

impl<T: Copy> Solved<T> {
    fn new(ruleset: &Ruleset, misere: bool) -> Self {
        Self { explored: Explored::new(ruleset, misere), values: Vec::new() }
    }

    fn value(
        &mut self,
        ruleset: &Ruleset,
        state: &[i64],
        meter: &mut Meter,
        solve: impl FnOnce(&Explored, &mut Meter) -> Result<Vec<Ranked<T>>, Stop>,
    ) -> Result<Ranked<T>, Stop> {
        let number = self.explored.number(state);
        if number >= self.values.len() {
            let explored = self.explored.explore(ruleset, meter);
            let solved = explored.and_then(|()| solve(&self.explored, meter));
            // What stopped this search need not be within reach of the next.
            self.values =
                solved.inspect_err(|_| *self = Self::new(ruleset, self.explored.misere))?;
        }
        Ok(self.values[number])
    }
}

impl Search {
    pub fn new(ruleset: &Arc<Ruleset>, misere: bool) -> Self {
        Self {
            ruleset: ruleset.clone(),
            misere,
            outcomes: None,
            nimbers: None,
            scores: None,
            loopy_outcomes: None,
            loopy_nimbers: None,
        }
    }

    pub fn bytes(&self) -> usize {
        const MACHINE: usize = 1 << 19;
        let parts = [
            self.outcomes.as_ref().map(DepthFirst::bytes),
            self.nimbers.as_ref().map(DepthFirst::bytes),
            self.scores.as_ref().map(DepthFirst::bytes),
            self.loopy_outcomes.as_ref().map(|solved| solved.explored.bytes()),
            self.loopy_nimbers.as_ref().map(|solved| solved.explored.bytes()),
        ];
        parts.into_iter().flatten().map(|bytes| MACHINE + bytes).sum()
    }

    /// Whether outcomes come with ranks. Without them, the first winning move makes progress.
    pub fn has_loops(&self) -> bool {
        self.loopy_outcomes.is_some()
    }

    pub fn has_grundy_loops(&self) -> bool {
        self.loopy_nimbers.is_some()
    }

    /// Says that a position will be asked about, so that one analysis of the loops serves many.
    pub fn expect(&mut self, state: &[i64]) {
        let outcomes = self.loopy_outcomes.iter_mut().map(|solved| &mut solved.explored);
        let nimbers = self.loopy_nimbers.iter_mut().map(|solved| &mut solved.explored);
        outcomes.chain(nimbers).for_each(|explored| _ = explored.number(state));
    }

    /// For a game that does not split.
    pub fn outcome(
        &mut self,
        state: &[i64],
        meter: &mut Meter,
    ) -> Result<Ranked<GameOutcome>, Stop> {
        let (ruleset, misere) = (&*self.ruleset, self.misere);
        if self.loopy_outcomes.is_none() {
            let new = || DepthFirst::new(ruleset, Outcomes::new(misere));
            match self.outcomes.get_or_insert_with(new).value(ruleset, state, meter) {
                Err(Stop::Loop(_)) => self.outcomes = None,
                value => return Ok((OUTCOMES[value? as usize], 0)),
            }
        }
        let solved = self.loopy_outcomes.get_or_insert_with(|| Solved::new(ruleset, misere));
        solved.value(ruleset, state, meter, |explored, meter| {
            meter.spend(explored.graph.bytes() as u64)?;
            Ok(explored.graph.outcomes())
        })
    }

    /// For an impartial game in normal play.
    pub fn grundy(&mut self, state: &[i64], meter: &mut Meter) -> Result<Ranked<u32>, Stop> {
        let ruleset = &*self.ruleset;
        if self.loopy_nimbers.is_none() {
            let new = || DepthFirst::new(ruleset, Nimbers::default());
            match self.nimbers.get_or_insert_with(new).value(ruleset, state, meter) {
                Err(Stop::Loop(_)) => self.nimbers = None,
                value => return Ok((value?, 0)),
            }
        }
        let solved = self.loopy_nimbers.get_or_insert_with(|| Solved::new(ruleset, false));
        let (value, rank) = solved
            .value(ruleset, state, meter, |explored, meter| explored.graph.grundy_values(meter))?;
        Ok((value.ok_or_else(|| ruleset.never_settles(state))?, rank))
    }

    /// For a scoring game.
    pub fn score(&mut self, state: &[i64], meter: &mut Meter) -> Result<Ratio, Stop> {
        let ruleset = &*self.ruleset;
        let scores = self.scores.get_or_insert_with(|| DepthFirst::new(ruleset, Scores::default()));
        match scores.value(ruleset, state, meter) {
            Err(Stop::Loop(again)) => Err(ruleset.scores_for_ever(&again)),
            value => Ok(scores.valuation.of(value?)),
        }
    }
}

//! The outcome, the Grundy value or the score of one position of a written game.
//!
//! A search starts as a `descent`. If that comes back to a position that is still open, the game
//! has `loops`, and is solved by retrograde analysis from then on.

mod descent;
mod layout;
mod loops;
mod memo;
mod mover;
mod stack;
mod valuation;

use std::sync::Arc;

use descent::Descent;
use loops::Explored;
use valuation::{Nimbers, OUTCOMES, Outcomes, Scores};

use super::form::Form;
use crate::game::meter::{Meter, Stop};
use crate::game::outcome::GameOutcome;
use crate::game::retrograde::Ranked;
use crate::number::Ratio;

/// The searches of one game so far, in normal or in misère play.
pub(in crate::game) struct Search {
    pub form: Arc<Form>,
    pub misere: bool,
    outcomes: Option<Descent<Outcomes, 4>>,
    nimbers: Option<Descent<Nimbers, 32>>,
    scores: Option<Descent<Scores, 32>>,
    /// For outcomes and for Grundy values, once their descents have met a loop.
    loopy_outcomes: Option<Solved<GameOutcome>>,
    loopy_nimbers: Option<Solved<Option<u32>>>,
}

struct Solved<T> {
    explored: Explored,
    values: Vec<Ranked<T>>,
}

impl<T: Copy> Solved<T> {
    fn new(form: &Form, misere: bool) -> Self {
        Self { explored: Explored::new(form, misere), values: Vec::new() }
    }

    fn value(
        &mut self,
        form: &Form,
        state: &[i64],
        meter: &mut Meter,
        solve: impl FnOnce(&Explored, &mut Meter) -> Result<Vec<Ranked<T>>, Stop>,
    ) -> Result<Ranked<T>, Stop> {
        let number = self.explored.number(state);
        if number >= self.values.len() {
            let explored = self.explored.explore(form, meter);
            let solved = explored.and_then(|()| solve(&self.explored, meter));
            // What stopped this search need not be within reach of the next.
            self.values = solved.inspect_err(|_| *self = Self::new(form, self.explored.misere))?;
        }
        Ok(self.values[number])
    }
}

impl Search {
    pub fn new(form: &Arc<Form>, misere: bool) -> Self {
        Self {
            form: form.clone(),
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
            self.outcomes.as_ref().map(Descent::bytes),
            self.nimbers.as_ref().map(Descent::bytes),
            self.scores.as_ref().map(Descent::bytes),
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
        let (form, misere) = (&*self.form, self.misere);
        if self.loopy_outcomes.is_none() {
            let new = || Descent::new(form, Outcomes::new(misere));
            match self.outcomes.get_or_insert_with(new).value(form, state, meter) {
                Err(Stop::Loop(_)) => self.outcomes = None,
                value => return Ok((OUTCOMES[value? as usize], 0)),
            }
        }
        let solved = self.loopy_outcomes.get_or_insert_with(|| Solved::new(form, misere));
        solved.value(form, state, meter, |explored, meter| {
            meter.spend(explored.graph.bytes() as u64)?;
            Ok(explored.graph.outcomes())
        })
    }

    /// For an impartial game in normal play.
    pub fn grundy(&mut self, state: &[i64], meter: &mut Meter) -> Result<Ranked<u32>, Stop> {
        let form = &*self.form;
        if self.loopy_nimbers.is_none() {
            let new = || Descent::new(form, Nimbers::default());
            match self.nimbers.get_or_insert_with(new).value(form, state, meter) {
                Err(Stop::Loop(_)) => self.nimbers = None,
                value => return Ok((value?, 0)),
            }
        }
        let solved = self.loopy_nimbers.get_or_insert_with(|| Solved::new(form, false));
        let (value, rank) = solved
            .value(form, state, meter, |explored, meter| explored.graph.grundy_values(meter))?;
        Ok((value.ok_or_else(|| form.never_settles(state))?, rank))
    }

    /// For a scoring game.
    pub fn score(&mut self, state: &[i64], meter: &mut Meter) -> Result<Ratio, Stop> {
        let form = &*self.form;
        let scores = self.scores.get_or_insert_with(|| Descent::new(form, Scores::default()));
        match scores.value(form, state, meter) {
            Err(Stop::Loop(again)) => Err(form.scores_for_ever(&again)),
            value => Ok(scores.valuation.of(value?)),
        }
    }
}

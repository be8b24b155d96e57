//! Strategy iteration on one part, with the step that finds traps.
//!
//! Switching to better moves is not enough when play can go on for ever: a chooser that is behind may
//! gain by keeping the play in a set of states, although no single switch shows a gain. When
//! neither step changes anything, the values solve the game's equations and the chooser that is ahead
//! can bring the end nearer from every state. Then both choosers can secure those values.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::attract::Attractor;
use super::evaluate::Evaluator;
use super::graph::Chooser::{self, Max, Min};
use super::part::Part;
use crate::markov::{Effort, Stop};
use crate::number::Rounding;

/// For up to so many rounds both choosers switch at once, which is faster but may go in circles.
const JOINT_ROUNDS: usize = 32;
/// Sweeps of value iteration before each of those rounds, which carry a gain across many states.
const SWEEPS: usize = 3;
/// A gain of so many margins cannot be rounding.
pub(super) const CLEAR_GAIN: f64 = 1024.0;

/// Whether rounding is off by an amount, as in fixed point, and not by a share.
#[inline]
pub(super) fn is_fixed<N: Rounding>() -> bool {
    N::UNIT < f64::EPSILON
}

/// The distance within which values count as equal, if each may be off by `rounding`.
#[inline]
pub(super) fn margin_for<N: Rounding>(rounding: f64) -> f64 {
    // Long numbers have digits to spare, and a wide margin spares them switches for rounding.
    rounding * if is_fixed::<N>() { 1024.0 } else { 2.0 }
}

/// A move and a value for each state of a part, and the buffers that finding them takes.
#[derive(Default)]
pub(super) struct Play<N> {
    pub(super) policy: Vec<usize>,
    pub(super) values: Vec<N>,
    /// Whether each move is as good as its state, as far as the numbers can tell.
    pub(super) is_tight: Vec<bool>,
    /// The chooser that is ahead in each state.
    leaders: Vec<Option<Chooser>>,
    /// Values that are closer than this count as equal.
    margin: f64,
    seen: FxHashSet<u64>,
    pub(super) attractor: Attractor,
    pub(super) evaluator: Evaluator<N>,
}

impl<N: Rounding> Play<N> {
    /// Improves `policy` until it is the best, which it `is_near` if it came from an earlier pass.
    /// `attractor` is left with the states' ranks.
    pub(super) fn optimise(
        &mut self,
        part: &Part<N>,
        is_near: bool,
        effort: &mut Effort<'_>,
    ) -> Result<(), Stop> {
        self.values.clear();
        self.values.resize(part.len(), N::zero());
        self.margin = margin_for::<N>(part.rounding());
        self.seen.clear();
        let has_choice = part.moves.len() > part.len();
        let mut is_joint = true;
        // The chooser that switched alone, and the values before it did.
        let mut before: Option<(Chooser, Vec<N>)> = None;
        for round in 0.. {
            if is_joint && has_choice && !is_near {
                (0..SWEEPS).for_each(|_| self.sweep(part));
            }
            let is_repeat = round > 1 && !self.seen.insert(FxBuildHasher.hash_one(&self.policy));
            if is_joint && (is_repeat || round == JOINT_ROUNDS) {
                is_joint = false;
                self.seen.clear();
            } else if is_repeat {
                // Exact numbers never come back to a policy. Rounding does, and is then outgrown.
                self.margin *= 4.0;
            }
            let gain = |each: usize| part.moves[each].gain.clone();
            self.evaluator.evaluate(part, &self.policy, gain, &mut self.values, effort)?;
            effort.spend((part.edges.len() + part.moves.len()) as u64 * self.values[0].cost())?;
            // No switch harms the chooser that makes it, so what it seems to lose is rounding.
            if let Some((chooser, before)) = &before {
                let loss = |(old, new): (&N, &N)| chooser.view(&old.minus(new)).float();
                let losses = before.iter().zip(&self.values).map(loss);
                self.margin = losses.fold(self.margin, |margin, loss| margin.max(2.0 * loss));
            }
            let (better, is_clear) = self.compare(part);
            // Gains that are all slight may be rounding, which could go on changing the policy.
            if !is_joint && !is_clear && better.iter().any(|moves| !moves.is_empty()) {
                self.margin *= 2.0;
            }
            let switches = |play: &mut Self, chooser: Chooser| {
                let better = &better[chooser as usize];
                better.iter().for_each(|&each| play.policy[part.state_of(each)] = each);
                !better.is_empty()
            };
            // Min's reply is made the best before Max changes anything.
            let gainer = if is_joint {
                (switches(self, Max) | switches(self, Min)
                    || self.trap(part, &Chooser::BOTH, false))
                .then_some(None)
            } else if switches(self, Min) || self.trap(part, &[Min], true) {
                Some(Some(Min))
            } else {
                (switches(self, Max) || self.trap(part, &Chooser::BOTH, false)).then_some(Some(Max))
            };
            let Some(gainer) = gainer else { break };
            before = gainer.filter(|_| !N::IS_EXACT).map(|chooser| (chooser, self.values.clone()));
        }
        self.break_ties(part);
        Ok(())
    }

    fn sweep(&mut self, part: &Part<N>) {
        for state in 0..part.len() {
            let chooser = part.chooser(state);
            let current = self.policy[state];
            let mut best = part.worth(current, &self.values);
            for each in part.moves_of(state).filter(|&each| each != current) {
                let worth = part.worth(each, &self.values);
                if chooser.prefers(&worth, &best, self.margin) {
                    (self.policy[state], best) = (each, worth);
                }
            }
            self.values[state] = best;
        }
    }

    /// Notes the tight moves and the leaders, and gives each chooser's moves that beat its policy,
    /// and whether any does so by far more than the margin.
    fn compare(&mut self, part: &Part<N>) -> ([Vec<usize>; 2], bool) {
        let (mut better, mut is_clear) = ([Vec::new(), Vec::new()], false);
        self.is_tight.clear();
        self.leaders.clear();
        let even = N::zero();
        for (state, value) in self.values.iter().enumerate() {
            let (chooser, current) = (part.chooser(state), self.policy[state]);
            let mut best: Option<(usize, N)> = None;
            for each in part.moves_of(state) {
                if each == current {
                    self.is_tight.push(true);
                    continue;
                }
                let worth = part.worth(each, &self.values);
                self.is_tight.push(!chooser.prefers(value, &worth, self.margin));
                let to_beat = best.as_ref().map_or(value, |(_, best)| best);
                if chooser.prefers(&worth, to_beat, self.margin) {
                    best = Some((each, worth));
                }
            }
            if let Some((each, worth)) = best {
                is_clear |= chooser.prefers(&worth, value, CLEAR_GAIN * self.margin);
                better[chooser as usize].push(each);
            }
            let is_ahead = |chooser: &Chooser| chooser.prefers(value, &even, self.margin);
            self.leaders.push(Chooser::BOTH.into_iter().find(is_ahead));
        }
        (better, is_clear)
    }

    /// Lets these `choosers` keep the play wherever they are behind and the leader, by tight moves,
    /// cannot force its way out. If `max_is_bound`, Max keeps to its policy.
    fn trap(&mut self, part: &Part<N>, choosers: &[Chooser], max_is_bound: bool) -> bool {
        let Self { policy, is_tight, leaders, attractor, .. } = self;
        let allowed = |each: usize| {
            let state = part.state_of(each);
            let is_free = !max_is_bound || part.chooser(state) == Min || policy[state] == each;
            is_tight[each] && is_free && leaders[state].is_some()
        };
        let is_behind = |state: usize| leaders[state] == Some(part.chooser(state).other());
        attractor.search(part, allowed, |each| part.moves[each].rank, is_behind);
        let mut has_changed = false;
        for state in (0..part.len())
            .filter(|&state| is_behind(state) && choosers.contains(&part.chooser(state)))
        {
            let keeps = |&each: &usize| is_tight[each] && !attractor.reaches_move(each);
            if !keeps(&policy[state])
                && let Some(each) = part.moves_of(state).find(keeps)
            {
                (policy[state], has_changed) = (each, true);
            }
        }
        has_changed
    }

    /// Of equally good moves, the leader takes the one that can reach an end soonest, which is
    /// what makes its strategy attain the value. Any other tie goes to the first move.
    fn break_ties(&mut self, part: &Part<N>) {
        for state in 0..part.len() {
            if self.leaders[state] != Some(part.chooser(state)) {
                let first = part.moves_of(state).find(|&each| self.is_tight[each]);
                self.policy[state] = first.unwrap_or(self.policy[state]);
            } else if self.attractor.reaches(state) {
                self.policy[state] = self.attractor.soonest(part, state);
            }
        }
    }
}

//! The proof that rounded values are near the true ones, and that the policy secures them.
//!
//! Take one chooser's view, and bind that chooser to its policy. Suppose that numbers L are found with:
//!
//! - a move that stays within an *end component*, a set of states where the other chooser can keep
//!   the play, leaves L as it is, and L is at most 0 there;
//! - every other move raises the mean of L.
//!
//! Then L is a bounded submartingale whatever the other chooser does. Moves of the second kind are
//! made only finitely often, so endless play ends in an end component, where it pays 0, which is no
//! less than L. Hence the chooser secures L.
//!
//! L is the value, levelled in each component, less `slip` times `length`. `slip` is the most that a
//! move loses, rounding included, and `length` falls by at least 1 with each move of the second
//! kind. Both conditions are checked here, so nothing rests on how the numbers were found.
//!
//! Where moves have rewards, nobody may stay in a component for ever, so L need not be at most 0
//! there. A move that stays in one must then earn nothing, or cost something.

use std::convert::Infallible;

use super::attract::{Attractor, seed_if};
use super::graph::Chooser;
use super::improve::Play;
use super::part::{Move, Part};
use crate::markov::{Components, Effort, Stop};
use crate::number::Rounding;

// The proof rests on these.

/// Covers the rounding of the few floats in which the error is reckoned, each off by 2^-53 at most.
pub(super) const CAUTION: f64 = 1.000_001;
/// True values lie within 1 of 0, and `Move::rounding` holds up to a little beyond that.
pub(super) const MAX_VALUE: f64 = 1.001;
/// How far below 0 rounding may leave a length. Also taken off each fall, for that of its floats.
pub(super) const LENGTH_SLACK: f64 = 1e-3;
/// `drift` bounds L's distance from the values at one state, and a reply compares two.
pub(super) const REPLY_DRIFTS: f64 = 2.0;

// These only decide whether a proof is found, and how wide its bounds are.

/// The most rounds of adding close moves, and of lengthening play. A few are usual.
const MAX_ROUNDS: usize = 1000;
/// Lengths whose last digit is worth more than this many moves cannot show a fall of one move.
const COARSEST_LENGTH: f64 = 0.01;
/// A move counts as longer if it gains so many roundings, twice those of the two lengths compared,
const LENGTH_ROUNDINGS: f64 = 4.0;
/// and this much more, which costs the fall of 1 a hundredth and saves rounds,
const ONWARD_GAIN: f64 = 0.01;
/// or this much within a component, where the shortfalls of many moves add up.
const STAYING_GAIN: f64 = 1e-6;
/// The fall should be 1. One below this shows that the lengths are wrong.
const LEAST_FALL: f64 = 0.1;

const NO_COMPONENT: u32 = u32::MAX;

/// The buffers of [`error`](Self::error).
#[derive(Default)]
pub(super) struct Proof<N> {
    /// The moves that are too close to call, and that `length` must therefore allow for.
    is_close: Vec<bool>,
    /// The moves that `lengths` and the components were found for, and what they came to.
    measured: (Vec<bool>, f64),
    stays: Vec<bool>,
    component_of: Vec<u32>,
    component_count: u32,
    levelled: Vec<N>,
    lengths: Vec<N>,
    longest: Vec<usize>,
    search: Components,
}

impl<N: Rounding> Proof<N> {
    /// How far at most either chooser's policy falls short of the values, if those beyond the part
    /// are right. Past `limit` it gives up.
    pub(super) fn error(
        &mut self,
        part: &Part<N>,
        play: &mut Play<N>,
        limit: f64,
        effort: &mut Effort<'_>,
    ) -> Result<f64, Stop> {
        // A float that is no number fails this too.
        let most = MAX_VALUE * part.size.unwrap_or(1.0);
        if !play.values.iter().all(|value| value.float().abs() < most) {
            return Err(Stop::GaveUp);
        }
        self.measured.0.clear();
        let first = self.shortfall(part, play, Chooser::Max, limit, effort)?;
        if part.is_doubled {
            return Ok(first);
        }
        Ok(first.max(self.shortfall(part, play, Chooser::Min, limit, effort)?))
    }

    fn shortfall(
        &mut self,
        part: &Part<N>,
        play: &mut Play<N>,
        chooser: Chooser,
        limit: f64,
        effort: &mut Effort<'_>,
    ) -> Result<f64, Stop> {
        let is_reply = |each: usize| part.chooser(part.state_of(each)) != chooser;
        self.is_close.clear();
        let is_taken = |each: usize| play.policy[part.state_of(each)] == each;
        let is_close = |each| if is_reply(each) { play.is_tight[each] } else { is_taken(each) };
        self.is_close.extend((0..part.moves.len()).map(is_close));
        for _ in 0..MAX_ROUNDS {
            if self.measured.0 != self.is_close {
                self.find_end_components(part, &mut play.attractor);
                self.measured.1 = self.measure(part, play, effort)?;
                self.measured.0.clone_from(&self.is_close);
            }
            let earns = |(each, &stays): (&Move<N>, &bool)| stays && each.gain.float() > 0.0;
            if part.size.is_some() && part.moves.iter().zip(&self.stays).any(earns) {
                return Err(Stop::GaveUp);
            }
            let (size, endless) = (part.size.unwrap_or(1.0), part.size.is_none().then(N::zero));
            let lowered = self.level(&play.values, chooser, endless);
            let levelled = &self.levelled;
            let loss = |each: usize| {
                let change = part.worth(each, levelled).minus(&levelled[part.state_of(each)]);
                part.moves[each].rounding() * size - chooser.view(&change.float())
            };
            let onward =
                (0..part.moves.len()).filter(|&each| self.is_close[each] && !self.stays[each]);
            let slip = onward.fold(N::UNIT * size, |slip, each| loss(each).max(slip));
            let drift = slip * self.measured.1 * CAUTION;
            let error = (drift + lowered) * CAUTION;
            if error > limit {
                return Err(Stop::GaveUp);
            }
            // Any other reply must lose more than L can lie below the values.
            let mut is_proved = true;
            for each in (0..part.moves.len()).filter(|&each| is_reply(each)) {
                if !self.is_close[each] && -loss(each) <= REPLY_DRIFTS * drift {
                    (self.is_close[each], is_proved) = (true, false);
                }
            }
            if is_proved {
                return Ok(error);
            }
        }
        Err(Stop::GaveUp)
    }

    /// Finds the maximal end components of the close moves, and the moves that stay in them.
    fn find_end_components(&mut self, part: &Part<N>, attractor: &mut Attractor) {
        let Self { is_close, stays, component_of, component_count, search, .. } = self;
        stays.clear();
        stays.extend(
            part.moves.iter().zip(&*is_close).map(|(each, &is_close)| is_close && !each.leaves()),
        );
        loop {
            component_of.clear();
            component_of.resize(part.len(), NO_COMPONENT);
            *component_count = 0;
            if !stays.contains(&true) {
                return;
            }
            attractor.search(part, |each| is_close[each], |each| seed_if(!stays[each]), |_| true);
            for (each, stays) in stays.iter_mut().enumerate() {
                *stays &= !attractor.reaches_move(each);
            }
            let successors = |state: u32, list: &mut Vec<u32>| {
                let staying = part.moves_of(state as usize).filter(|&each| stays[each]);
                list.extend(staying.flat_map(|each| part.edges_of(each)).map(|edge| edge.target));
                Ok::<(), Infallible>(())
            };
            search.reset(part.len());
            for root in (0..part.len()).filter(|&state| !attractor.reaches(state)) {
                while let Ok(Some(members)) = search.next(root as u32, successors) {
                    members
                        .iter()
                        .for_each(|&state| component_of[state as usize] = *component_count);
                    *component_count += 1;
                }
            }
            let mut is_stable = true;
            for (each, stays) in stays.iter_mut().enumerate().filter(|(_, stays)| **stays) {
                let home = component_of[part.state_of(each)];
                *stays = part
                    .edges_of(each)
                    .iter()
                    .all(|edge| component_of[edge.target as usize] == home);
                is_stable &= *stays;
            }
            if is_stable {
                return;
            }
        }
    }

    /// Finds `length` as the most moves outside components that play can take on average, checks it,
    /// and gives its greatest value.
    fn measure(
        &mut self,
        part: &Part<N>,
        play: &mut Play<N>,
        effort: &mut Effort<'_>,
    ) -> Result<f64, Stop> {
        let Self { is_close, stays, lengths, longest, .. } = self;
        let reward = |each: usize| if stays[each] { N::zero() } else { N::one() };
        longest.clone_from(&play.policy);
        lengths.clear();
        lengths.resize(part.len(), N::zero());
        let mut greatest = 1.0;
        for _ in 0..MAX_ROUNDS {
            play.evaluator.evaluate(part, longest, reward, lengths, effort)?;
            greatest = lengths.iter().fold(1.0, |most, length| length.float().abs().max(most));
            let allowed = 0.0..COARSEST_LENGTH / N::UNIT;
            if !lengths.iter().all(|length| allowed.contains(&(length.float() + LENGTH_SLACK))) {
                return Err(Stop::GaveUp);
            }
            let mut has_changed = false;
            for each in (0..part.moves.len()).filter(|&each| is_close[each]) {
                let state = part.state_of(each);
                if each == longest[state] {
                    continue;
                }
                let length = part.after(each, &reward(each), lengths);
                let margin = LENGTH_ROUNDINGS * part.moves[each].rounding() * greatest
                    + if stays[each] { STAYING_GAIN } else { ONWARD_GAIN };
                if length.exceeds(&lengths[state], margin) {
                    (longest[state], lengths[state], has_changed) = (each, length, true);
                }
            }
            if !has_changed {
                break;
            }
            greatest = f64::INFINITY;
        }
        level(&self.component_of, self.component_count, Some(N::zero()), lengths, |a, b| {
            a.exceeds(b, 0.0)
        });
        let onward = (0..part.moves.len()).filter(|&each| is_close[each] && !stays[each]);
        let fall = onward.fold(1.0, |least: f64, each| {
            let fall = lengths[part.state_of(each)].minus(&part.after(each, &N::zero(), lengths));
            least.min(fall.float() - part.moves[each].rounding() * greatest)
        });
        // With the slack, this also bounds the difference between any two lengths.
        let longest = (greatest + LENGTH_SLACK) / (fall - LENGTH_SLACK);
        if fall > LEAST_FALL { Ok(longest) } else { Err(Stop::GaveUp) }
    }

    /// Gives each component the worst of its values and that of `endless` play, and tells the most
    /// that a value lost.
    fn level(&mut self, values: &[N], chooser: Chooser, endless: Option<N>) -> f64 {
        self.levelled.clear();
        self.levelled.extend_from_slice(values);
        if self.component_count == 0 {
            return 0.0;
        }
        let is_worse = |a: &N, b: &N| chooser.prefers(b, a, 0.0);
        level(&self.component_of, self.component_count, endless, &mut self.levelled, is_worse);
        let changes = values.iter().zip(&self.levelled).map(|(value, level)| value.minus(level));
        changes.fold(0.0, |most, change| change.float().abs().max(most))
    }
}

/// Sets the numbers of each component to the one among them and `other` that `beats` the rest.
fn level<N: Rounding>(
    component_of: &[u32],
    count: u32,
    other: Option<N>,
    all: &mut [N],
    beats: impl Fn(&N, &N) -> bool,
) {
    let mut levels = vec![other; count as usize];
    for (&component, number) in component_of.iter().zip(&*all) {
        let is_beaten = |level: &&mut Option<N>| level.as_ref().is_none_or(|it| beats(number, it));
        if let Some(level) = levels.get_mut(component as usize).filter(is_beaten) {
            *level = Some(number.clone());
        }
    }
    for (&component, number) in component_of.iter().zip(all) {
        if let Some(Some(level)) = levels.get(component as usize) {
            *number = level.clone();
        }
    }
}

//! Policy iteration on one part, among the policies that are sure to leave it.
//!
//! It starts from such a policy, and switches only to moves that are strictly better. If the play
//! then stays in some set of states for ever, it gains there on average, so there is no bound. A
//! loop that costs nothing is never strictly better, and so is never entered.

use std::convert::Infallible;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::decision::improve::{CLEAR_GAIN, Play, is_fixed, margin_for};
use crate::decision::part::Part;
use crate::markov::{Components, Effort, Stop};
use crate::number::{Ratio, Rounding};

/// Sweeps of value iteration after each evaluation, which carry a gain across many states.
const SWEEPS: usize = 4;
/// The most sweeps that may go into showing that a loop gains.
const LOOP_SWEEPS: usize = 2000;

pub(super) enum Verdict {
    /// The play has the best policy, its values and tight moves, and the states' ranks.
    Best,
    /// These moves make a loop that gains.
    Gains(Vec<usize>),
}

/// The size in proportion to which numbers of this size are rounded.
#[inline]
pub(super) fn size_for<N: Rounding>(size: f64) -> f64 {
    let least = if is_fixed::<N>() { 1.0 } else { 1e-280 };
    if size < least { least } else { size }
}

/// Every state of the part must be able to leave it. `hint` gives each state the label to try
/// first, and `gains` bounds the terms of the moves' gains.
pub(super) fn optimise<N: Rounding>(
    part: &mut Part<N>,
    play: &mut Play<N>,
    hint: Option<impl Iterator<Item = u16>>,
    gains: f64,
    effort: &mut Effort<'_>,
) -> Result<Verdict, Stop> {
    play.policy.clear();
    let hints = hint.into_iter().flatten().enumerate();
    play.policy.extend(hints.map(|(state, label)| part.labelled(state, Some(label))));
    if play.policy.is_empty() || trapped(part, play).is_some() {
        take_soonest(part, play, |_| true);
    }
    play.values.clear();
    play.values.resize(part.len(), N::zero());
    let (rounding, mut leeway) = (part.rounding(), margin_for::<N>(1.0));
    let (mut before, mut seen) = (Vec::new(), FxHashSet::default());
    let margin = loop {
        let gain = |each: usize| part.moves[each].gain.clone();
        play.evaluator.evaluate(part, &play.policy, gain, &mut play.values, effort)?;
        effort.spend((part.edges.len() + part.moves.len()) as u64 * play.values[0].cost())?;
        let mut margin = 0.0;
        if !N::IS_EXACT {
            let sizes = play.values.iter().map(|value| value.float().abs());
            if !sizes.clone().chain([gains]).all(|size| size < 1e300) {
                return Err(Stop::GaveUp);
            }
            let size = size_for::<N>(sizes.fold(gains, f64::max));
            (part.size, margin) = (Some(size), leeway * rounding * size);
        }
        before.clone_from(&play.policy);
        let Some(is_clear) = sweep(part, play, margin) else { break margin };
        if !N::IS_EXACT {
            (1..SWEEPS).for_each(|_| _ = sweep(part, play, margin));
        }
        // Rounding could go on changing the policy, and is outgrown.
        if !is_clear || !seen.insert(FxBuildHasher.hash_one(&play.policy)) {
            leeway *= 2.0;
        }
        let Some(root) = trapped(part, play) else { continue };
        let moves = loop_from(part, &play.policy, root);
        if moves.iter().any(|&each| part.moves[each].gain.exceeds(&N::zero(), 0.0)) {
            let is_proved = N::IS_EXACT || is_gaining(part, &moves, effort)?;
            return if is_proved { Ok(Verdict::Gains(moves)) } else { Err(Stop::GaveUp) };
        }
        for state in (0..part.len()).filter(|&state| !play.attractor.reaches(state)) {
            play.policy[state] = before[state];
        }
        leeway *= 4.0;
    };
    let is_tight = |each: usize| {
        let state = part.state_of(each);
        each == play.policy[state]
            || !play.values[state].exceeds(&part.worth(each, &play.values), margin)
    };
    let is_tight: Vec<_> = (0..part.moves.len()).map(is_tight).collect();
    take_soonest(part, play, |each| is_tight[each]);
    play.is_tight = is_tight;
    Ok(Verdict::Best)
}

/// Takes in each state the first of the `allowed` moves that can end play soonest.
fn take_soonest<N: Rounding>(part: &Part<N>, play: &mut Play<N>, allowed: impl Fn(usize) -> bool) {
    play.attractor.search(part, allowed, |each| part.moves[each].rank, |_| false);
    play.policy.clear();
    play.policy.extend((0..part.len()).map(|state| play.attractor.soonest(part, state)));
}

/// A state from which the policy never leaves the part. The attractor then reaches none of those.
fn trapped<N: Rounding>(part: &Part<N>, play: &mut Play<N>) -> Option<usize> {
    // States come after most that they lead to, so this often spares the search.
    let descends = |(state, &each): (u32, &usize)| {
        part.moves[each].leaves() || part.edges_of(each).iter().any(|edge| edge.target < state)
    };
    if (0..).zip(&play.policy).all(descends) {
        return None;
    }
    let is_taken = |each: usize| play.policy[part.state_of(each)] == each;
    play.attractor.search(part, is_taken, |each| part.moves[each].rank, |_| false);
    (0..part.len()).find(|&state| !play.attractor.reaches(state))
}

/// Switches to better moves. If there are any, it tells whether one is far better than the margin.
fn sweep<N: Rounding>(part: &Part<N>, play: &mut Play<N>, margin: f64) -> Option<bool> {
    let (Play { policy, values, .. }, mut is_clear) = (play, None);
    for state in 0..part.len() {
        let current = policy[state];
        let mut best =
            if N::IS_EXACT { values[state].clone() } else { part.worth(current, values) };
        for each in part.moves_of(state).filter(|&each| each != current) {
            let worth = part.worth(each, values);
            if worth.exceeds(&best, margin) {
                is_clear = is_clear.max(Some(worth.exceeds(&best, CLEAR_GAIN * margin)));
                (policy[state], best) = (each, worth);
            }
        }
        // Fractions would only grow longer.
        if !N::IS_EXACT {
            values[state] = best;
        }
    }
    is_clear
}

/// The moves of a set of states that the policy comes to from `root`, and then goes round.
fn loop_from<N: Rounding>(part: &Part<N>, policy: &[usize], root: usize) -> Vec<usize> {
    let successors = |state: u32, list: &mut Vec<u32>| {
        list.extend(part.edges_of(policy[state as usize]).iter().map(|edge| edge.target));
        Ok::<(), Infallible>(())
    };
    let mut components = Components::default();
    components.reset(part.len());
    let Ok(members) = components.next(root as u32, successors);
    members.into_iter().flatten().map(|&state| policy[state as usize]).collect()
}

/// Whether a loop with a move that earns is proved to gain: if no move costs, or if numbers are
/// found for its states whose mean, with the reward, rises with every move.
fn is_gaining<N: Rounding>(
    part: &Part<N>,
    moves: &[usize],
    effort: &mut Effort<'_>,
) -> Result<bool, Stop> {
    if !moves.iter().any(|&each| N::zero().exceeds(&part.moves[each].gain, 0.0)) {
        return Ok(true);
    }
    let (mut heights, half) = (vec![N::zero(); part.len()], N::of(&Ratio::new(1, 2)));
    let terms: u64 = moves.iter().map(|&each| u64::from(part.moves[each].terms)).sum();
    let mut size = part.size.unwrap_or(1.0);
    for _ in 0..LOOP_SWEEPS {
        effort.spend(terms * half.cost())?;
        let rise = |&each: &usize| part.worth(each, &heights).minus(&heights[part.state_of(each)]);
        let rises: Vec<_> = moves.iter().map(rise).collect();
        let is_sure =
            |(&each, rise): (&usize, &N)| rise.float() > part.moves[each].rounding() * size;
        if moves.iter().zip(&rises).all(is_sure) {
            return Ok(true);
        }
        // Half a step, since whole ones would swing for ever in a loop with a period.
        for (&each, rise) in moves.iter().zip(rises) {
            let height = &mut heights[part.state_of(each)];
            *height = height.plus(&half.times(&rise));
            size = size.max(height.float().abs());
        }
    }
    Ok(false)
}

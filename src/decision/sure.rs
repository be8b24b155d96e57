//! Certain wins and certain draws, which follow from the graph alone and so are exact.

use super::attract::{Attractor, seed_if};
use super::graph::Chooser;
use super::part::{Part, Secured};
use crate::number::Rounding;

/// Whether `chooser` wins with certainty from some states of the part. If so, `attractor` reaches
/// just those, and its soonest moves win.
pub(super) fn find_wins<N: Rounding>(
    part: &Part<N>,
    chooser: Chooser,
    attractor: &mut Attractor,
) -> bool {
    let is_clean = |each: usize| part.moves[each].secured.includes(Secured::win(chooser));
    if !(0..part.moves.len()).any(|each| is_clean(each) && part.moves[each].leaves()) {
        return false;
    }
    let mut spoilt: Vec<bool> = (0..part.moves.len()).map(|each| !is_clean(each)).collect();
    let is_own = |state: usize| part.chooser(state) == chooser;
    let rank = |each: usize| part.moves[each].rank;
    loop {
        attractor.search(part, |_| true, |each| seed_if(spoilt[each]), is_own);
        for (each, spoilt) in spoilt.iter_mut().enumerate() {
            *spoilt = attractor.reaches_move(each) || attractor.reaches(part.state_of(each));
        }
        attractor.search(part, |each| !spoilt[each], rank, |state| !is_own(state));
        // Where the win cannot be brought nearer, the other chooser can hold a draw.
        let mut is_stable = true;
        for (each, spoilt) in spoilt.iter_mut().enumerate() {
            if !*spoilt && !attractor.reaches(part.state_of(each)) {
                (*spoilt, is_stable) = (true, false);
            }
        }
        if is_stable {
            return spoilt.contains(&false);
        }
    }
}

/// A move for each state by which both choosers secure a half throughout the part, if they can.
pub(super) fn find_draw<N: Rounding>(part: &Part<N>) -> Option<Vec<usize>> {
    let secures =
        |each: usize, chooser: Chooser| part.moves[each].secured.includes(Secured::half(chooser));
    let safe_move = |state: usize| {
        let chooser = part.chooser(state);
        let is_harmless = part.moves_of(state).all(|each| secures(each, chooser.other()));
        part.moves_of(state).find(|&each| is_harmless && secures(each, chooser))
    };
    (0..part.len()).map(safe_move).collect()
}

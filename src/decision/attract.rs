//! The states from which something can be made to happen, with some chance, and in how few moves.

use super::part::{Part, UNRANKED};
use crate::number::Rounding;

/// A search backwards from some moves. Whatever it does not reach is a trap: there the other chooser
/// can keep the play for ever.
#[derive(Default)]
pub(super) struct Attractor {
    pub(super) move_ranks: Vec<u32>,
    pub(super) state_ranks: Vec<u32>,
    /// How many more of each state's moves must be reached.
    missing: Vec<u32>,
    seeds: Vec<(u32, u32)>,
    queue: Vec<(u32, u32)>,
}

impl Attractor {
    /// Ranks the moves that are `allowed`, and their states.
    ///
    /// A move's rank is its `seed`, or one more than the least rank of a state that it can lead
    /// to, whichever is less. A state has the least rank of its moves or, if it `resists`, the
    /// greatest.
    pub(super) fn search<N: Rounding>(
        &mut self,
        part: &Part<N>,
        allowed: impl Fn(usize) -> bool,
        seed: impl Fn(usize) -> u32,
        resists: impl Fn(usize) -> bool,
    ) {
        let Self { move_ranks, state_ranks, missing, seeds, queue } = self;
        move_ranks.clear();
        state_ranks.clear();
        state_ranks.resize(part.len(), UNRANKED);
        missing.clear();
        seeds.clear();
        queue.clear();
        for state in 0..part.len() {
            let mut count = 0;
            for each in part.moves_of(state) {
                let is_allowed = allowed(each);
                let rank = if is_allowed { seed(each) } else { UNRANKED };
                count += u32::from(is_allowed);
                move_ranks.push(rank);
                if rank != UNRANKED {
                    seeds.push((rank, each as u32));
                }
            }
            missing.push(if resists(state) { count } else { 1 });
        }
        seeds.sort_unstable();
        // Both lists ascend, so merging them visits the moves by rank.
        let (mut seeded, mut queued) = (0, 0);
        loop {
            let ((rank, each), taken) = match (seeds.get(seeded), queue.get(queued)) {
                (Some(seed), Some(next)) if next.0 < seed.0 => (*next, &mut queued),
                (Some(seed), _) => (*seed, &mut seeded),
                (None, Some(next)) => (*next, &mut queued),
                (None, None) => return,
            };
            *taken += 1;
            let state = part.state_of(each as usize);
            if move_ranks[each as usize] != rank || state_ranks[state] != UNRANKED {
                continue;
            }
            missing[state] -= 1;
            if missing[state] > 0 {
                continue;
            }
            state_ranks[state] = rank;
            for &source in part.sources_of(state) {
                if rank + 1 < move_ranks[source as usize] && allowed(source as usize) {
                    move_ranks[source as usize] = rank + 1;
                    queue.push((rank + 1, source));
                }
            }
        }
    }

    pub(super) fn reaches(&self, state: usize) -> bool {
        self.state_ranks[state] != UNRANKED
    }

    pub(super) fn reaches_move(&self, of_move: usize) -> bool {
        self.move_ranks[of_move] != UNRANKED
    }

    /// The first of a reached state's moves that has the state's rank.
    pub(super) fn soonest<N: Rounding>(&self, part: &Part<N>, state: usize) -> usize {
        let first = part.moves_of(state).min_by_key(|&each| self.move_ranks[each]);
        first.expect("every state has a move")
    }
}

/// The seed of a move that is, or is not, among those searched from.
pub(super) fn seed_if(is_seed: bool) -> u32 {
    if is_seed { 0 } else { UNRANKED }
}

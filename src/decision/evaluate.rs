//! Policy evaluation: what each state of a part is worth once every state has its move.

use super::part::Part;
use crate::markov::linear::{Solver, System};
use crate::markov::{Components, Edge, Effort, Stop};
use crate::number::Rounding;

const OUTSIDE: u32 = u32::MAX;

/// The buffers of [`evaluate`](Self::evaluate).
#[derive(Default)]
pub(super) struct Evaluator<N> {
    components: Components,
    /// Each state's place in the system that is being solved.
    places: Vec<u32>,
    system: System<N>,
    solver: Solver<N>,
    solution: Vec<N>,
}

impl<N: Rounding> Evaluator<N> {
    /// Replaces `values`, which are a first guess, with the mean total `reward` of the moves that
    /// `policy` makes until it leaves the part. Where it never leaves, that is 0.
    pub(super) fn evaluate(
        &mut self,
        part: &Part<N>,
        policy: &[usize],
        reward: impl Fn(usize) -> N,
        values: &mut [N],
        effort: &mut Effort<'_>,
    ) -> Result<(), Stop> {
        let Self { components, places, system, solver, solution } = self;
        components.reset(part.len());
        places.clear();
        places.resize(part.len(), OUTSIDE);
        let successors = |state: u32, list: &mut Vec<u32>| {
            list.extend(part.edges_of(policy[state as usize]).iter().map(|edge| edge.target));
            Ok::<(), Stop>(())
        };
        for root in 0..part.len() as u32 {
            while let Some(members) = components.next(root, successors)? {
                let first = policy[members[0] as usize];
                if members.len() == 1
                    && part.edges_of(first).iter().all(|edge| edge.target != members[0])
                {
                    let value = part.after(first, &reward(first), values);
                    effort.spend(value.cost() * (1 + part.edges_of(first).len() as u64))?;
                    values[members[0] as usize] = value;
                    continue;
                }
                members.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
                system.rows.clear();
                system.edges.clear();
                let mut leaks = false;
                for (&state, place) in members.iter().zip(0..) {
                    let each = policy[state as usize];
                    let (mut gain, mut exit) = (reward(each), part.moves[each].exit.clone());
                    leaks |= part.moves[each].leaves();
                    for edge in part.edges_of(each) {
                        let chance = &part.chances[edge.chance as usize];
                        match places[edge.target as usize] {
                            OUTSIDE => {
                                gain = gain.plus(&chance.times(&values[edge.target as usize]));
                                (exit, leaks) = (exit.plus(chance), true);
                            }
                            target if target == place => {}
                            target => system.edges.push(Edge { target, ..*edge }),
                        }
                    }
                    system.push_row(gain, exit);
                }
                solution.clear();
                if leaks {
                    solution.extend(members.iter().map(|&state| values[state as usize].clone()));
                    solver.solve(system, &part.chances, solution, effort)?;
                } else {
                    solution.resize(members.len(), N::zero());
                }
                for (&state, value) in members.iter().zip(solution.drain(..)) {
                    (values[state as usize], places[state as usize]) = (value, OUTSIDE);
                }
            }
        }
        Ok(())
    }
}

//! What each state of a part is worth once every state has its move: a Markov chain with rewards.

use super::effort::{Effort, Stop};
use super::eliminate::{Elimination, System};
use super::graph::Edge;
use super::hubs::solve_around_hubs;
use super::iterate::iterate;
use super::part::Part;
use super::value::Value;
use crate::markov::Components;

const OUTSIDE: u32 = u32::MAX;
/// The most steps of an elimination in rounded numbers.
const MAX_STEPS: u64 = 1 << 29;

/// The buffers of [`evaluate`](Self::evaluate).
pub(super) struct Chain<N> {
    components: Components,
    /// Each state's place in the system that is being solved.
    places: Vec<u32>,
    system: System<N>,
    elimination: Elimination<N>,
    solution: Vec<N>,
    is_long: bool,
}

impl<N: Value> Chain<N> {
    pub(super) fn new() -> Self {
        let (system, elimination) = (System { rows: vec![], edges: vec![] }, Elimination::new());
        Self {
            components: Components::default(),
            places: vec![],
            system,
            elimination,
            solution: vec![],
            is_long: false,
        }
    }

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
        let Self { components, places, system, elimination, solution, is_long } = self;
        components.reset(part.len());
        places.clear();
        places.resize(part.len(), OUTSIDE);
        let successors = |state: u32, list: &mut Vec<u32>| {
            list.extend(part.edges_of(policy[state as usize]).iter().map(|edge| edge.to));
            Ok::<(), Stop>(())
        };
        for root in 0..part.len() as u32 {
            while let Some(members) = components.next(root, successors)? {
                let first = policy[members[0] as usize];
                if members.len() == 1
                    && part.edges_of(first).iter().all(|edge| edge.to != members[0])
                {
                    let value = part.after(first, &reward(first), values);
                    effort.spend(value.cost() * (1 + part.edges_of(first).len() as u64))?;
                    values[members[0] as usize] = value;
                    continue;
                }
                members.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
                let moves = members.iter().map(|&state| policy[state as usize]);
                solution.clear();
                if system.fill(part, moves, &reward, places, values) {
                    solution.extend(members.iter().map(|&state| values[state as usize].clone()));
                    solve(system, &part.chances, (elimination, is_long), solution, effort)?;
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

/// Elimination is the most accurate, and the fastest until its rows fill up. Iteration needs no
/// room, but fails when the play `is_long`, which is then assumed of later systems too.
fn solve<N: Value>(
    system: &System<N>,
    chances: &[N],
    (elimination, is_long): (&mut Elimination<N>, &mut bool),
    solution: &mut [N],
    effort: &mut Effort<'_>,
) -> Result<(), Stop> {
    let modest = if N::IS_EXACT { u64::MAX } else { 16 * system.edges.len() as u64 + 100_000 };
    if elimination.solve(system, chances, modest, solution, effort)? {
        return Ok(());
    }
    if N::IS_EXACT {
        return Err(Stop::GaveUp);
    }
    *is_long = *is_long || !iterate(system, chances, solution, effort)?;
    let is_solved = !*is_long
        || solve_around_hubs(system, chances, solution, effort)?
        || elimination.solve(system, chances, MAX_STEPS, solution, effort)?;
    if is_solved { Ok(()) } else { Err(Stop::GaveUp) }
}

impl<N: Value> System<N> {
    /// Takes the equations of the states that have `places`, and tells whether play can leave them.
    fn fill(
        &mut self,
        part: &Part<N>,
        moves: impl Iterator<Item = usize>,
        reward: impl Fn(usize) -> N,
        places: &[u32],
        values: &[N],
    ) -> bool {
        self.rows.clear();
        self.edges.clear();
        let mut leaks = false;
        for (each, place) in moves.zip(0..) {
            let (mut gain, mut exit) = (reward(each), part.moves[each].exit.clone());
            leaks |= part.moves[each].leaves();
            for edge in part.edges_of(each) {
                let chance = &part.chances[edge.chance as usize];
                match places[edge.to as usize] {
                    OUTSIDE => {
                        gain = gain.plus(&chance.times(&values[edge.to as usize]));
                        (exit, leaks) = (exit.plus(chance), true);
                    }
                    to if to != place => self.edges.push(Edge { to, ..*edge }),
                    _ => {}
                }
            }
            self.push_row(gain, exit);
        }
        leaks
    }
}

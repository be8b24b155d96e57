//! Where a chain spends its time: the visits to states that it leaves for good, and the long-run
//! shares of those that it does not.

use super::chain::{Chain, Edge, GOAL, NEVER};
use super::effort::{Effort, unless_given_up};
use super::linear::{self, Class, Solver, System, too_tangled};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Pace, Ratio};

/// The place of a state that is not in the class being solved.
const OUTSIDE: u32 = u32::MAX;
/// A state's inflow, its place, and its entry among the components.
const BYTES_FOR_A_STATE: usize = size_of::<Enclosure>() + 16;

#[derive(Default)]
pub(crate) struct Flow {
    /// By state, the share of all time in the long run.
    pub(crate) shares: Vec<Enclosure>,
    /// The mean number of moves until the chain ends or enters states that it never leaves.
    pub(crate) visits: Enclosure,
    /// The chance of reaching the goal.
    pub(super) arrived: Enclosure,
}

impl Chain {
    /// Solves the components in order, from the start.
    pub(crate) fn flow(&self, budget: &Budget) -> Result<Flow> {
        let held = self.bytes() + self.len() * BYTES_FOR_A_STATE;
        budget.fit(held, || (format!("{} states and their visits", self.len()), "ask for less"))?;
        let (quota, mut flow) = (ExactQuota::default(), Flow::default());
        let mut inflows = vec![Enclosure::ZERO; self.len()];
        inflows[0] = Enclosure::ONE;
        // The bytes of the long numbers among the inflows and the shares.
        let mut long = 0;
        let mut places = vec![OUTSIDE; self.len()];
        let mut class = Class { chances: &self.chances.list, ..Class::default() };
        let add =
            |sum: &mut Enclosure, term: &Enclosure| quota.add_product(sum, term, &Enclosure::ONE);
        let (classes, mut pace) = (self.components(), Pace::new(&quota));
        let moves_of =
            |states: &[u32]| states.iter().map(|&it| self.moves_of(it).len()).sum::<usize>();
        let mut to_come: usize = classes.iter().map(moves_of).sum();
        for (done, states) in classes.iter().rev().enumerate() {
            if done % 4096 == 4095 {
                budget.report("solving", done as u64, Some(self.len() as u64))?;
                budget.fit(held + long, || too_tangled(self.len()))?;
            }
            states.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
            self.fill(&mut class, states, &places, &mut inflows);
            long -= class.inflows.iter().map(Enclosure::heap_bytes).sum::<usize>();
            let visits = match states {
                [_] => linear::visits(&class, &quota, budget)?,
                _ => linear::visits(&class, &quota, &budget.beside(held + long + class.bytes()))?,
            };
            let sum = |terms: &[Enclosure]| {
                let mut sum = Enclosure::ZERO;
                terms.iter().for_each(|term| add(&mut sum, term));
                sum
            };
            if class.is_closed() {
                let scale = sum(&class.inflows).over(&sum(&visits));
                flow.shares.resize(self.len(), Enclosure::ZERO);
                for (&state, visits) in states.iter().zip(visits) {
                    flow.shares[state as usize] = quota.keep(visits.times(&scale));
                    long += flow.shares[state as usize].heap_bytes();
                }
            } else {
                for (&state, visits) in states.iter().zip(visits) {
                    add(&mut flow.visits, &visits);
                    for edge in self.moves_of(state) {
                        let chance = self.chance(edge);
                        match edge.target {
                            GOAL => quota.add_product(&mut flow.arrived, &visits, chance),
                            next if places.get(next as usize) != Some(&OUTSIDE) => {}
                            next => {
                                let sum = &mut inflows[next as usize];
                                long -= sum.heap_bytes();
                                quota.add_product(sum, &visits, chance);
                                long += sum.heap_bytes();
                            }
                        }
                    }
                }
            }
            states.iter().for_each(|&state| places[state as usize] = OUTSIDE);
            to_come -= moves_of(states);
            // What an elimination spent says nothing of the states after it.
            if states.len() > 1 || pace.overruns(moves_of(states), to_come) {
                pace = Pace::new(&quota);
            }
        }
        Ok(flow)
    }

    /// About the most memory that a chain takes with its [flow](Self::flow), if all its states lead
    /// to each other.
    pub(crate) fn bytes_with_flow(states: usize, moves: usize) -> usize {
        let class = states.saturating_mul(BYTES_FOR_A_STATE + 8 + 2 * size_of::<Enclosure>() + 8);
        let moves_twice = moves.saturating_mul(2 * size_of::<Edge>());
        class.saturating_add(moves_twice).saturating_add(linear::iteration_bytes(states, moves))
    }

    /// The chance of reaching the goal of a pruned chain as a fraction, unless that is too long or
    /// rests on a chance that has only bounds.
    pub(super) fn exact_arrival(&self, is_sure: &[bool], budget: &Budget) -> Result<Option<Ratio>> {
        // Later states come first, so that most rows refer only to rows that are solved.
        let (mut system, last) = (System::default(), self.len() as u32 - 1);
        for state in (0..=last).rev() {
            // A state that cannot fail is worth 1, however long its own fractions are.
            if is_sure[state as usize] {
                system.push_row(Ratio::ONE, Ratio::ONE);
                continue;
            }
            let (mut gain, mut exit) = (Ratio::ZERO, Ratio::ZERO);
            for edge in self.moves_of(state).iter().filter(|edge| edge.target != state) {
                let Some(chance) = self.chance(edge).exact() else { return Ok(None) };
                match edge.target {
                    GOAL => (gain, exit) = (gain + chance, exit + chance),
                    NEVER => exit += chance,
                    target => system.edges.push(Edge { target: last - target, ..*edge }),
                }
            }
            system.push_row(gain, exit);
        }
        let exact = |chance: &Enclosure| chance.exact().cloned().unwrap_or_default();
        let chances: Vec<_> = self.chances.list.iter().map(exact).collect();
        let mut values = vec![Ratio::ZERO; self.len()];
        let mut effort =
            Effort::new(budget, "finding fractions", self.len(), Budget::default().affords(1));
        let solved = Solver::default().solve(&system, &chances, &mut values, &mut effort);
        Ok(unless_given_up(solved)?.and(values.pop()))
    }

    /// Makes `class` that of some states, whose `places` in it are given, and takes their inflows.
    fn fill(
        &self,
        class: &mut Class<'_>,
        states: &[u32],
        places: &[u32],
        inflows: &mut [Enclosure],
    ) {
        let Class { moves, ends, leaks, inflows: entering, .. } = class;
        moves.clear();
        moves.reserve_exact(states.iter().map(|&state| self.moves_of(state).len()).sum());
        ends.clear();
        ends.reserve_exact(states.len());
        leaks.clear();
        leaks.reserve_exact(states.len());
        entering.clear();
        entering.extend(states.iter().map(|&state| std::mem::take(&mut inflows[state as usize])));
        for &state in states {
            let mut leak = Enclosure::ZERO;
            for edge in self.moves_of(state).iter().filter(|edge| edge.target != state) {
                match places.get(edge.target as usize) {
                    None | Some(&OUTSIDE) => leak = leak.plus(self.chance(edge)),
                    Some(&target) => moves.push(Edge { target, ..*edge }),
                }
            }
            ends.push(moves.len());
            leaks.push(leak);
        }
    }
}

//! Where a chain spends its time: the visits to states that it leaves for good, and the long-run
//! shares of those that it does not.

use super::chain::{Chain, Edge, GOAL, NEVER};
use super::effort::{Effort, Stop};
use super::linear::{self, Class, Solver, System};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Ratio};

pub(crate) struct Flow {
    /// By state, the share of all time in the long run.
    pub(crate) shares: Vec<Enclosure>,
    /// The mean number of moves until the chain ends or enters states that it never leaves.
    pub(super) visits: Enclosure,
    /// The chance of reaching the goal.
    pub(super) arrived: Enclosure,
}

impl Chain {
    /// Solves the components in order, from the start.
    pub(crate) fn flow(&self, budget: &Budget) -> Result<Flow> {
        let quota = ExactQuota::default();
        let mut inflows = vec![Enclosure::ZERO; self.len()];
        inflows[0] = Enclosure::ONE;
        let mut flow =
            Flow { shares: Vec::new(), visits: Enclosure::ZERO, arrived: Enclosure::ZERO };
        let add = |sum: &mut Enclosure, term: &Enclosure| *sum = quota.keep(sum.plus(term));
        for (done, states) in self.components().iter().rev().enumerate() {
            if done % 4096 == 4095 {
                budget.report("solving", done as u64, Some(self.len() as u64))?;
            }
            let class = self.class(states, &mut inflows);
            let visits = linear::visits(&class, &quota, budget)?;
            if class.is_closed() {
                let sum = |terms: &[Enclosure]| {
                    terms.iter().fold(Enclosure::ZERO, |sum, term| quota.keep(sum.plus(term)))
                };
                let scale = sum(&class.inflows).over(&sum(&visits));
                flow.shares.resize(self.len(), Enclosure::ZERO);
                states.iter().zip(visits).for_each(|(&state, visits)| {
                    flow.shares[state as usize] = quota.keep(visits.times(&scale))
                });
                continue;
            }
            for (&state, visits) in states.iter().zip(visits) {
                add(&mut flow.visits, &visits);
                for edge in self.moves_of(state).iter().filter(|edge| {
                    edge.target != NEVER && states.binary_search(&edge.target).is_err()
                }) {
                    let sum = if edge.target == GOAL {
                        &mut flow.arrived
                    } else {
                        &mut inflows[edge.target as usize]
                    };
                    add(sum, &visits.times(self.chance(edge)));
                }
            }
        }
        Ok(flow)
    }

    /// The chance of reaching the goal of a pruned chain as a fraction, unless that is too long or
    /// rests on a chance that has only bounds.
    pub(super) fn exact_arrival(&self, budget: &Budget) -> Result<Option<Ratio>> {
        const SURE: u32 = u32::MAX;
        let (mut system, mut rows) = (System::default(), vec![SURE; self.len()]);
        // States that cannot fail count as the goal, which keeps their fractions out of it.
        for class in self.components().iter() {
            let mut targets =
                class.iter().flat_map(|&state| self.moves_of(state)).map(|edge| edge.target);
            if targets
                .all(|target| target == GOAL || (target != NEVER && rows[target as usize] == SURE))
            {
                continue;
            }
            class
                .iter()
                .zip(system.rows.len()..)
                .for_each(|(&state, row)| rows[state as usize] = row as u32);
            for &state in class {
                let (mut gain, mut exit) = (Ratio::ZERO, Ratio::ZERO);
                for edge in self.moves_of(state).iter().filter(|edge| edge.target != state) {
                    let Some(chance) = self.chance(edge).exact() else { return Ok(None) };
                    match rows.get(edge.target as usize) {
                        _ if edge.target == NEVER => exit += chance,
                        None | Some(&SURE) => (gain, exit) = (gain + chance, exit + chance),
                        Some(&target) => system.edges.push(Edge { target, ..*edge }),
                    }
                }
                system.push_row(gain, exit);
            }
        }
        let chances =
            self.chances.list.iter().map(|chance| chance.exact().cloned().unwrap_or_default());
        let mut values = vec![Ratio::ZERO; system.rows.len()];
        let mut effort = Effort::new(budget, "finding fractions", values.len(), budget.affords(1));
        match Solver::default().solve(
            &system,
            &chances.collect::<Vec<_>>(),
            &mut values,
            &mut effort,
        ) {
            Ok(()) => Ok(Some(values.get(rows[0] as usize).cloned().unwrap_or(Ratio::ONE))),
            Err(Stop::GaveUp) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    fn class(&self, states: &[u32], inflows: &mut [Enclosure]) -> Class<'_> {
        let mut class = Class { moves: Vec::new(), leaks: Vec::new(), inflows: Vec::new() };
        for &state in states {
            let (mut moves, mut leak) = (Vec::new(), Enclosure::ZERO);
            for edge in self.moves_of(state).iter().filter(|edge| edge.target != state) {
                match states.binary_search(&edge.target) {
                    Ok(within) => moves.push((within as u32, self.chance(edge))),
                    Err(_) => leak = leak.plus(self.chance(edge)),
                }
            }
            class.moves.push(moves);
            class.leaks.push(leak);
            class.inflows.push(std::mem::replace(&mut inflows[state as usize], Enclosure::ZERO));
        }
        class
    }
}

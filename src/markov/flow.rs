//! Where a chain spends its time: the visits to states that it leaves for good, and the long-run
//! shares of those that it does not.

use super::chain::{Chain, GOAL, NEVER};
use super::linear::{self, Class};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota};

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

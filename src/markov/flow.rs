//! Where a chain spends its time: the visits to states that it leaves for good, and the long-run
//! shares of those that it does not.

use super::chain::{Chain, Edge, GOAL, NEVER};
use super::effort::{Effort, unless_given_up};
use super::linear::{self, Class, Solver, System};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Ratio};

#[derive(Default)]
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
        let mut flow = Flow::default();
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
                for edge in self.moves_of(state) {
                    let sum = match edge.target {
                        GOAL => &mut flow.arrived,
                        next if next == NEVER || states.binary_search(&next).is_ok() => continue,
                        next => &mut inflows[next as usize],
                    };
                    add(sum, &visits.times(self.chance(edge)));
                }
            }
        }
        Ok(flow)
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
            class.inflows.push(std::mem::take(&mut inflows[state as usize]));
        }
        class
    }
}

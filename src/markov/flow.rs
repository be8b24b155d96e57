//! Where a chain spends its time: the visits to states that it leaves for good, and the long-run
//! shares of those that it does not.

use super::chain::{Chain, Edge, GOAL, NEVER};
use super::effort::{Effort, unless_given_up};
use super::linear::{self, Class, SMALLER, Solver, System};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Pace, Ratio, Unreduced};

/// The place of a state that is not in the class being solved.
const OUTSIDE: u32 = u32::MAX;
/// A state's inflow, its place, and its entry among the components.
const BYTES_FOR_A_STATE: usize = size_of::<Unreduced>() + 16;

pub(crate) struct Flow {
    /// By state, the share of all time in the long run, in multiples of `unit`.
    pub(crate) shares: Vec<Unreduced>,
    pub(crate) unit: Enclosure,
    /// The mean number of moves until the chain ends or enters states that it never leaves.
    pub(crate) visits: Enclosure,
    /// The chance of reaching the goal.
    pub(super) arrived: Enclosure,
}

fn too_many(states: usize) -> (String, &'static str) {
    (format!("{states} states and their visits"), SMALLER)
}

impl Chain {
    /// Solves the components in order, from the start.
    pub(crate) fn flow(&self, budget: &Budget) -> Result<Flow> {
        let held = self.bytes() + self.len() * BYTES_FOR_A_STATE;
        budget.fit(held, || too_many(self.len()))?;
        let (quota, mut shares, mut unit) = (ExactQuota::default(), Vec::new(), Enclosure::ONE);
        let (mut all_visits, mut arrived) = (Unreduced::ZERO, Unreduced::ZERO);
        let mut inflows = vec![Unreduced::ZERO; self.len()];
        inflows[0] = Unreduced::ONE;
        // The bytes of the long numbers among the inflows and the shares.
        let mut long = 0;
        let mut places = vec![OUTSIDE; self.len()];
        let mut class = Class { chances: &self.chances.list, ..Class::default() };
        let sum = |terms: &[Unreduced]| {
            let mut sum = Unreduced::ZERO;
            terms.iter().for_each(|term| sum.add(term, &quota));
            sum.reduced()
        };
        let (classes, mut pace) = (self.components(), Pace::new(&quota));
        let moves_of =
            |states: &[u32]| states.iter().map(|&it| self.moves_of(it).len()).sum::<usize>();
        let mut to_come: usize = classes.iter().map(moves_of).sum();
        for (done, states) in classes.iter().rev().enumerate() {
            if done % 4096 == 4095 {
                budget.report("solving", done as u64, Some(self.len() as u64))?;
                budget.fit(held + long, || too_many(self.len()))?;
            }
            states.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
            self.fill(&mut class, states, &places);
            let entering = states.iter().map(|&state| std::mem::take(&mut inflows[state as usize]));
            let mut entering: Vec<_> = entering.collect();
            long -= entering.iter().map(Unreduced::heap_bytes).sum::<usize>();
            let share = class.is_closed().then(|| sum(&entering));
            let visits = match states {
                [_] => vec![linear::of_one_state(entering.remove(0), &class.leaks[0], &quota)],
                _ => {
                    class.inflows = entering.into_iter().map(Unreduced::reduced).collect();
                    let budget = &budget.beside(held + long + class.bytes());
                    linear::unreduced_visits(&class, &quota, budget)?
                }
            };
            if let Some(share) = share {
                let mut scale = share.over(&sum(&visits));
                // Where no other class has a share, no long fraction need be divided.
                if share.is_one() {
                    std::mem::swap(&mut scale, &mut unit);
                }
                shares.resize(self.len(), Unreduced::ZERO);
                for (&state, visits) in states.iter().zip(visits) {
                    shares[state as usize] = match scale.is_one() {
                        true => visits,
                        false => quota.keep(visits.reduced().times(&scale)).into(),
                    };
                    long += shares[state as usize].heap_bytes();
                }
            } else {
                for (&state, visits) in states.iter().zip(visits) {
                    all_visits.add(&visits, &quota);
                    for edge in self.moves_of(state) {
                        let chance = || self.chance(edge).into();
                        match edge.target {
                            GOAL => arrived.add_product(&visits, &chance(), &quota),
                            next if places.get(next as usize) != Some(&OUTSIDE) => {}
                            next => {
                                let sum = &mut inflows[next as usize];
                                long -= sum.heap_bytes();
                                sum.add_product(&visits, &chance(), &quota);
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
        Ok(Flow { shares, unit, visits: all_visits.reduced(), arrived: arrived.reduced() })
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

    /// Makes `class` that of some states, whose `places` in it are given, as yet without inflows.
    fn fill(&self, class: &mut Class<'_>, states: &[u32], places: &[u32]) {
        let Class { moves, ends, leaks, inflows, .. } = class;
        moves.clear();
        moves.reserve_exact(states.iter().map(|&state| self.moves_of(state).len()).sum());
        ends.clear();
        ends.reserve_exact(states.len());
        leaks.clear();
        leaks.reserve_exact(states.len());
        *inflows = Vec::new();
        let place =
            |edge: &Edge| places.get(edge.target as usize).copied().filter(|&it| it != OUTSIDE);
        for &state in states {
            let moves = self.moves_of(state).iter().filter(|edge| edge.target != state);
            class.push_state(Enclosure::ZERO, moves.map(|edge| (edge, place(edge))));
        }
    }
}

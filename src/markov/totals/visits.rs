//! How often runs visit each state, from wherever they enter.

use std::collections::BTreeMap;

use super::rewarded::{Parts, Rewarded};
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::linear::{self, Class};
use crate::number::{Enclosure, ExactQuota, Ratio};

/// Follows runs of a pruned chain for as long as they take moves whose amounts it keeps.
pub(super) struct Visits<'a> {
    rewarded: &'a Rewarded,
    keeps: fn(&Ratio) -> bool,
    parts: Parts,
    budget: &'a Budget,
}

impl<'a> Visits<'a> {
    pub(super) fn new(
        rewarded: &'a Rewarded,
        keeps: fn(&Ratio) -> bool,
        budget: &'a Budget,
    ) -> Self {
        Self { rewarded, keeps, parts: rewarded.parts(keeps), budget }
    }

    /// Tells `each` the mean visits to every state that positive inflows reach. It gives about the
    /// number of products that this took.
    pub(super) fn spread(
        &self,
        inflows: impl IntoIterator<Item = (u32, Enclosure)>,
        quota: &ExactQuota,
        mut each: impl FnMut(u32, &Enclosure),
    ) -> Result<u64> {
        let Self { rewarded, keeps, parts, budget } = self;
        let key = |state: u32| (parts.numbers[state as usize], state);
        let mut open: BTreeMap<_, _> = inflows.into_iter().map(|it| (key(it.0), it.1)).collect();
        let (mut work, mut done) = (0, 0_u64);
        while let Some(&(part, first)) = open.keys().next_back() {
            done += 1;
            if done.is_multiple_of(4096) {
                budget.report("solving", done, None)?;
            }
            let states = parts.classes.states(part);
            let kept = |state| rewarded.moves_of(state).filter(|(_, amount)| keeps(amount));
            let mut visits: Vec<_> =
                states.iter().map(|&state| open.remove(&key(state)).unwrap_or_default()).collect();
            let loops = states.len() > 1 || kept(first).any(|(edge, _)| edge.target == first);
            if loops {
                visits = linear::visits(&self.class(states, visits), quota, budget)?;
            }
            for (&state, visits) in states.iter().zip(&visits) {
                work += (1 + rewarded.chain.span(state as usize).len() as u64)
                    * if states.len() > 1 { 4 } else { 1 };
                each(state, visits);
                for (edge, _) in kept(state).filter(|it| !parts.are_together(it.0.target, state)) {
                    let sum = open.entry(key(edge.target)).or_default();
                    quota.add_product(sum, visits, rewarded.chain.chance(edge));
                }
            }
        }
        Ok(work)
    }

    fn class(&self, states: &[u32], inflows: Vec<Enclosure>) -> Class<'a> {
        let chances = &self.rewarded.chain.chances.list;
        let mut class = Class { chances, inflows, ..Class::default() };
        for (&state, own) in states.iter().zip(0..) {
            let moves = self.rewarded.all_moves(state).map(|(edge, amount)| {
                let place = states.binary_search(&edge.target).ok();
                (edge, place.filter(|_| (self.keeps)(amount)).map(|place| place as u32))
            });
            class.push_state(Enclosure::ZERO, moves.filter(|&(_, place)| place != Some(own)));
        }
        class
    }
}

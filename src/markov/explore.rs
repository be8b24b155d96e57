//! Finds the states that a start can reach, breadth first, and the chain of their moves.

use super::chain::{Chain, Edge};
use super::linear::SMALLER;
use super::states::States;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::Enclosure;

/// For each state that [`pending`](Self::pending) gives, add its moves and then end it.
pub(crate) struct Explorer {
    pub(crate) states: States,
    pub(crate) chain: Chain,
}

impl Explorer {
    pub(crate) fn new(start: &[u64]) -> Self {
        let mut states = States::new();
        states.number(start);
        Self { states, chain: Chain::default() }
    }

    /// The first state that has not been ended.
    pub(crate) fn pending(&self) -> Option<Vec<u64>> {
        (self.chain.len() < self.states.len()).then(|| self.states.words(self.chain.len()))
    }

    pub(crate) fn add(&mut self, target: &[u64], chance: &Enclosure) {
        let (target, chance) = (self.states.number(target), self.chain.chances.number(chance));
        self.chain.moves.push(Edge { target, chance });
    }

    /// Ends a state, and [checks](Self::check) the budget.
    pub(crate) fn end(&mut self, budget: &Budget, growing: impl FnOnce() -> String) -> Result<()> {
        self.chain.end_state();
        self.check(budget, growing)
    }

    /// Reports progress, and refuses what passes the budget. `growing` names the cause.
    pub(crate) fn check(&self, budget: &Budget, growing: impl FnOnce() -> String) -> Result<()> {
        let Self { states, chain } = self;
        if chain.len() % 1024 == 1023 {
            budget.report("finding states", chain.len() as u64, None)?;
        }
        if states.len() as u64 > budget.max_states.min(u64::from(u32::MAX) / 2) {
            return Err(too_many_states(budget, &growing()));
        }
        let bytes = states.bytes() + chain.bytes();
        budget.fit(bytes, || {
            let what = format!("as {} grows, {} states and their moves", growing(), states.len());
            (what, SMALLER)
        })
    }
}

pub(crate) fn too_many_states(budget: &Budget, growing: &str) -> Error {
    let most = budget.max_states;
    Error::limit(format!("the states pass the limit of {most}; what grows is {growing}"))
        .cure_or_raise("ask for less, cap the counters with min(...)", "max_states")
}

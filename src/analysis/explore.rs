//! The limit on states, for the analyses that explore them.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::markov::{Chain, States};

pub(super) fn too_many_states(budget: &Budget, growing: &str) -> Error {
    Error::limit(format!(
        "the states pass the limit of {}; what grows is {growing}",
        budget.max_states
    ))
    .cure_or_raise("ask for less, cap the counters with min(...)", "max_states")
}

/// Reports progress, and refuses more states than the budget allows. `growing` names the cause.
pub(super) fn check_size(
    states: &States,
    chain: &Chain,
    budget: &Budget,
    growing: impl FnOnce() -> String,
) -> Result<()> {
    if chain.len() % 1024 == 1023 {
        budget.report("finding states", chain.len() as u64, None)?;
    }
    if states.len() as u64 > budget.max_states.min(u64::from(u32::MAX) / 2) {
        return Err(too_many_states(budget, &growing()));
    }
    let most = budget.bytes();
    if (states.size() + chain.size()) as u64 > most {
        let message = format!(
            "{} states and their moves pass the limit of {} MB; what grows is {}",
            states.len(),
            most / 1_000_000,
            growing()
        );
        return Err(Error::limit(message).cure_or_raise("ask for less", "max_bytes"));
    }
    Ok(())
}

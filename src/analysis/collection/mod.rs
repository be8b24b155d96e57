//! Collections: goals that ask for many items, whose sets of owned items are too many to list.
//!
//! Rolls without memory are solved by formulas: `powers` and `poisson`. Any others keep their
//! chain, in which `pools` merge the sets that are alike.

mod bag;
mod members;
mod pack;
mod poisson;
mod pools;
mod powers;
mod set;
mod terms;

use pack::Packs;
use poisson::Decks;
pub(super) use pools::Pools;
use powers::Powers;
use set::Set;

use crate::budget::Budget;
use crate::error::Result;
use crate::formula::Gate;
use crate::markov::{Chain, Passage, Wanted};
use crate::table::Table;

/// A chain with so few states is as quick as any formula.
const FEW_STATES: f64 = 64.0;
/// One with so many moves is soon found, and its fractions may stay short.
const FEW_MOVES: f64 = 1e6;
/// Counts of rolls that `poisson` goes through in about a second, and the most that it takes on.
const SHORT: u64 = 3_000_000;
const LONG: u64 = 10_000_000;

/// The passage to a goal that is only a collection of these `outcomes`, if a formula gives it.
/// `chain` finds the goal's chain, and `states` is about how many states that has.
pub(super) fn by_formula(
    table: &Table,
    (gate, outcomes): (&Gate, &[usize]),
    (states, chain): (f64, &dyn Fn() -> Result<Chain>),
    wanted: Wanted<'_>,
    budget: &Budget,
) -> Result<Option<Passage>> {
    let Some((set, copies)) = Set::of(gate, outcomes.len()) else { return Ok(None) };
    if copies.len() < 2 || copies.iter().map(|&it| it as f64 + 1.0).product::<f64>() <= FEW_STATES {
        return Ok(None);
    }
    let Some(packs) = Packs::of(table, outcomes, &copies) else { return Ok(None) };
    let rates = packs.rates();
    let Some(set) = set.among(&|item| !packs.homes[item].is_empty()) else {
        return Ok(Some(Passage::decided(false, wanted)));
    };
    let powers = Powers::new(&packs, &set, &copies, &rates);
    if let Some(passage) = powers.as_ref().map(|it| it.whole(wanted, budget)).transpose()?.flatten()
    {
        return Ok(Some(passage));
    }
    let (decks, length) = (Decks::new(&packs, &set, &copies), set.rough_end(&rates, &copies));
    // A roll's results are at most the ways to share its cards out among the items.
    let cards = 1..=packs.pack.most_cards().min(64);
    let results = cards.map(|card| 1.0 + copies.len() as f64 / card as f64).product::<f64>();
    let moves = states * results.min(states);
    if moves * length as f64 <= 20.0 * FEW_MOVES {
        return Ok(None);
    }
    let by_decks = |most: u64| {
        let Some(decks) = decks.as_ref().filter(|_| length <= most) else { return Ok(None) };
        let exact =
            (moves <= FEW_MOVES).then(|| chain()?.exact_part(wanted, budget)).transpose()?;
        decks.passage(length, exact, wanted, budget)
    };
    if let Some(passage) = by_decks(SHORT)? {
        return Ok(Some(passage));
    }
    match powers.map(|powers| powers.pruned(wanted, budget)).transpose()?.flatten() {
        None if length > SHORT => by_decks(LONG.max(budget.max_states / 2)),
        passage => Ok(passage),
    }
}

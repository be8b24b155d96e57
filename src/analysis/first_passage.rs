//! Chooses how the first passage to a goal is found: by a collection's formula, as a renewal, or on
//! the chain of all states.

use super::collection::by_formula;
use super::fold::Fold;
use super::goal::{Goal, Measured, Subject, Threshold};
use super::goal_chain::GoalChain;
use crate::budget::Budget;
use crate::error::Result;
use crate::formula::Gate;
use crate::markov::{Chain, GOAL, Increment, Passage, Renewal, Wanted, too_many_states};
use crate::number::{Arithmetic, Enclosure, Ratio};
use crate::table::Table;

// Few amounts with a tiny common unit reach few of the totals, as do few rolls. A chain of those
// that are reached is then better than a renewal, which keeps every total.
const FEW_AMOUNTS: usize = 8;
const FEW_ROLLS: f64 = 20.0;
const TOTALS_FOR_A_ROLL: f64 = 1000.0;
const FEW_STATES: f64 = 2e6;

pub(super) fn first_passage(
    table: &Table,
    goal: &Goal<'_>,
    wanted: Wanted<'_>,
    budget: &Budget,
) -> Result<Passage> {
    if (goal.holds)(&goal.none(), bytemuck::cast_slice(&table.start()))? {
        return Ok(Passage::decided(true, wanted));
    }
    let measured = goal.measured(table, &[], Vec::new(), budget)?;
    let chain = || GoalChain::whole(goal, &measured, budget);
    let states = {
        let pools = measured.pools.borrow();
        let single = pools.single.iter().map(|&item| goal.counted[item].1 as f64 + 1.0);
        pools.states() * single.product::<f64>()
    };
    let mut passage =
        by_formula(table, (&goal.gate, &goal.outcomes), (states, &chain), wanted, budget)?;
    if passage.is_none() {
        passage = of_bag(goal, &measured, wanted, budget)?;
    }
    if let (None, Some(threshold)) = (&passage, &goal.threshold) {
        passage = of_renewal(table, goal, &measured, threshold, wanted, budget)?;
    }
    passage.map_or_else(|| chain()?.passage(wanted, budget), Ok)
}

/// For a goal that is one bag's alone, if every roll draws the same number of its cards.
fn of_bag(
    goal: &Goal<'_>,
    Measured { joint, slice, pools, .. }: &Measured,
    wanted: Wanted<'_>,
    budget: &Budget,
) -> Result<Option<Passage>> {
    let (pools, is_item) = (pools.borrow(), |part: &Gate| matches!(part, Gate::Item(..)));
    let is_flat = matches!(&goal.gate, Gate::Of(Some(_), parts) if parts.iter().all(is_item));
    if !is_flat || slice.remembers() || !pools.single.is_empty() || pools.bags().count() != 1 {
        return Ok(None);
    }
    let gains = Fold::new(slice, joint, budget).first_roll()?;
    match gains.keys().map(|gain| gain.counts[0]).collect::<Vec<_>>()[..] {
        _ if pools.own.is_some() => pools.of_bag(1, wanted, budget),
        [cards] if cards > 0 => pools.of_bag(cards, wanted, budget),
        _ => Ok(None),
    }
}

fn of_renewal(
    table: &Table,
    goal: &Goal<'_>,
    measured: &Measured,
    threshold: &Threshold,
    wanted: Wanted<'_>,
    budget: &Budget,
) -> Result<Option<Passage>> {
    let Threshold { subject, ref rise, is_alone } = *threshold;
    let is_pooled =
        matches!(subject, Subject::Count(it) if !measured.pools.borrow().single.contains(&it));
    let is_first = !matches!(subject, Subject::Amount(_)) && *rise == Ratio::ONE;
    if is_pooled || is_first && (measured.slice.remembers() || !is_alone) {
        return Ok(None);
    }
    let Some((chain, amounts)) = GoalChain::phases(goal, measured, threshold, budget)? else {
        return Ok(None);
    };
    // An amount that reaches the goal at once need be no multiple of the unit.
    let mut short = amounts.iter().filter(|&amount| !amount.is_zero() && amount < rise);
    let first = short.next().unwrap_or(rise).clone();
    let unit = short.fold(first, Ratio::gcd);
    let mut gains: Vec<_> = amounts.iter().filter(|amount| !amount.is_zero()).collect();
    gains.sort_unstable();
    gains.dedup();
    let (Some(&least), Some(&most)) = (gains.first(), gains.last()) else { return Ok(None) };
    let [totals, fewest_rolls, most_rolls] = [&unit, most, least].map(|it| (rise / it).to_f64());
    let is_many = gains.len() > FEW_AMOUNTS;
    let sums = (1..=gains.len().min(FEW_AMOUNTS)).map(|gains| 1.0 + most_rolls / gains as f64);
    let reached = sums.product::<f64>().min(totals) * chain.len() as f64;
    if !is_many && totals > TOTALS_FOR_A_ROLL * fewest_rolls && reached <= FEW_STATES {
        return Ok(None);
    }
    let growing = goal.called(subject, table);
    let has_exits = chain.moves.iter().any(|edge| edge.target == GOAL);
    if !has_exits && fewest_rolls > budget.max_states as f64 {
        return Err(too_many_states(budget, &growing));
    }
    // With exits there is only the walk, which has a state for each total in each phase.
    let phases = (0..chain.len()).filter(|&state| !chain.span(state).is_empty()).count();
    if has_exits
        && totals * phases as f64 > budget.max_states.max(Budget::default().max_states) as f64
    {
        return Ok(None);
    }
    let (phases, chances) = by_phase(chain, amounts);
    let renewal = Renewal::new(&phases, chances, rise, &unit);
    drop(phases);
    let passage = renewal.map(|it| it.passage(wanted, &growing, budget)).transpose()?.flatten();
    let needs_all_totals = !has_exits && is_many && fewest_rolls > FEW_ROLLS;
    if passage.is_none() && needs_all_totals && totals > budget.max_states as f64 {
        return Err(too_many_states(budget, &growing));
    }
    Ok(passage)
}

/// The moves of each state that has any, with those to the goal made one, and their chances.
fn by_phase(mut chain: Chain, amounts: Vec<Ratio>) -> (Vec<Vec<Increment>>, Vec<Enclosure>) {
    let states: Vec<_> = (0..chain.len()).filter(|&state| !chain.span(state).is_empty()).collect();
    let mut phases = Vec::new();
    for &state in &states {
        let (mut moves, mut exit) = (Vec::new(), Enclosure::ZERO);
        for (edge, amount) in chain.moves[chain.span(state)].iter().zip(&amounts[chain.span(state)])
        {
            match states.binary_search(&(edge.target as usize)) {
                Ok(next) => moves.push(Increment {
                    amount: amount.clone(),
                    next: next as u32,
                    chance: edge.chance,
                }),
                Err(_) => exit = exit.plus(chain.chance(edge)),
            }
        }
        if !exit.is_zero() {
            moves.push(Increment {
                amount: Ratio::ZERO,
                next: GOAL,
                chance: chain.chances.number(&exit),
            });
        }
        phases.push(moves);
    }
    (phases, chain.chances.list)
}

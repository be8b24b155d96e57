//! Visits by elimination, with the state that adds the fewest moves first (Markowitz).
//!
//! A chain is solved once, in long fractions or intervals, so choosing the order costs little
//! beside the products that it saves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::equations::{Class, too_tangled};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Pace, Unreduced};

/// A state that was removed, and what it takes to find its visits from those removed later.
struct Removed {
    state: usize,
    leaving: Enclosure,
    sources: Vec<(u32, Unreduced)>,
}

/// Whether an elimination is made only for the sake of fractions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Fractions,
    Bounds,
}

/// What a state takes with its maps, and what each move does that is or was in them.
const BYTES_FOR_A_STATE: usize = 350;
const BYTES_FOR_A_MOVE: usize = 100;
/// Past this, iteration is left room to try. It does not follow the budget, which changes no figure.
const MOST_BYTES: usize = 600_000_000;

/// Whether the fractions of a large class are bound to outgrow the quota, judged by its first states.
pub(super) fn is_hopeless(class: &Class<'_>, quota: &ExactQuota, budget: &Budget) -> Result<bool> {
    const SAMPLE: usize = 2000;
    if class.len() < 4 * SAMPLE {
        return Ok(false);
    }
    let share = ExactQuota::of(quota.left() / class.len() as u64 * 2 * SAMPLE as u64);
    Ok(visits(&class.first(SAMPLE), Aim::Fractions, &share, budget)?.is_none())
}

/// The visits to a state that is entered so often, and is left with this chance.
pub(crate) fn of_one_state(
    entering: Unreduced,
    leaving: &Enclosure,
    quota: &ExactQuota,
) -> Unreduced {
    if leaving.is_zero() {
        return Unreduced::ONE;
    }
    match entering.over(leaving, quota) {
        Unreduced::Reduced(visits) if !leaving.is_one() => quota.keep(visits).into(),
        visits => visits,
    }
}

/// The mean visits to each state or, in a closed class, numbers in proportion to them. It gives
/// up if the removals add too many moves, or if it aims at fractions and cannot keep to them.
pub(super) fn visits(
    class: &Class<'_>,
    aim: Aim,
    quota: &ExactQuota,
    budget: &Budget,
) -> Result<Option<Vec<Unreduced>>> {
    if let [leak] = &class.leaks[..] {
        return Ok(Some(vec![of_one_state((&class.inflows[0]).into(), leak, quota)]));
    }
    let add = |sum: &mut Unreduced, a: &Unreduced, b: &Unreduced| sum.add_product(a, b, quota);
    let (count, mut entries) = (class.len(), class.moves.len());
    let fits = |entries: usize| {
        let bounds = if aim == Aim::Bounds { Enclosure::BOUNDS_BYTES } else { 0 };
        let bytes = (count as u64 * (BYTES_FOR_A_STATE + 3 * bounds) as u64)
            + entries as u64 * (BYTES_FOR_A_MOVE + bounds) as u64;
        if bytes > MOST_BYTES as u64 {
            return Ok(false);
        }
        match budget.fit(bytes as usize, || too_tangled(count)) {
            Err(error) if budget.is_lowered_for(&error) => Err(error),
            fit => Ok(fit.is_ok()),
        }
    };
    if !fits(entries)? {
        return Ok(None);
    }
    let mut pace = Pace::new(quota);
    // Each of the products that are sure to come will be about as long as the latest.
    let mut is_lost = |is_exact: bool, done: usize, to_come: usize| {
        aim == Aim::Fractions && (!is_exact || pace.overruns(done, to_come))
    };
    let unreduced = |all: &[Enclosure]| all.iter().map(Unreduced::from).collect::<Vec<_>>();
    let mut leaks = unreduced(&class.leaks);
    let mut inflows =
        if class.is_closed() { vec![Unreduced::ZERO; count] } else { unreduced(&class.inflows) };
    let mut moves = vec![FxHashMap::<u32, Unreduced>::default(); count];
    let mut sources = vec![FxHashSet::<u32>::default(); count];
    for (state, own) in moves.iter_mut().enumerate() {
        for edge in class.moves_of(state) {
            own.entry(edge.target).or_default().add(&class.chance(edge).into(), quota);
            sources[edge.target as usize].insert(state as u32);
        }
    }
    let mut queue: BinaryHeap<_> = (0..count)
        .map(|state| Reverse((moves[state].len() * sources[state].len(), state)))
        .collect();
    let mut allowance = 1_000_000 + 8 * moves.iter().map(FxHashMap::len).sum::<usize>();
    let (mut removed, mut is_removed) = (Vec::with_capacity(count), vec![false; count]);
    let mut backward = count;
    while let Some(Reverse((cost, state))) = queue.pop() {
        if is_removed[state] || cost != moves[state].len() * sources[state].len() {
            continue;
        }
        let Some(left) = allowance.checked_sub(cost) else { return Ok(None) };
        if !fits(entries + cost)? {
            return Ok(None);
        }
        if removed.len() % 256 == 255 {
            budget.report("solving", removed.len() as u64, Some(count as u64))?;
        }
        (allowance, is_removed[state]) = (left, true);
        let mut onward: Vec<_> = std::mem::take(&mut moves[state]).into_iter().collect();
        onward.sort_unstable_by_key(|edge| edge.0);
        let (leak, inflow) = (std::mem::take(&mut leaks[state]), inflows[state].clone());
        let mut leaving = leak.clone();
        onward.iter().for_each(|edge| leaving.add(&edge.1, quota));
        let leaving = leaving.reduced();
        let leak = if leak.is_zero() { leak } else { leak.over(&leaving, quota) };
        for (target, chance) in &mut onward {
            *chance = std::mem::take(chance).over(&leaving, quota);
            sources[*target as usize].remove(&(state as u32));
            add(&mut inflows[*target as usize], &inflow, chance);
        }
        let from = std::mem::take(&mut sources[state]).into_iter();
        let mut from: Vec<_> = from
            .filter_map(|source| Some((source, moves[source as usize].remove(&(state as u32))?)))
            .collect();
        from.sort_unstable_by_key(|edge| edge.0);
        for (source, entering) in &from {
            add(&mut leaks[*source as usize], entering, &leak);
            for (target, chance) in onward.iter().filter(|edge| edge.0 != *source) {
                add(moves[*source as usize].entry(*target).or_default(), entering, chance);
                entries += usize::from(sources[*target as usize].insert(*source));
            }
        }
        let neighbours = from.iter().chain(&onward).map(|edge| edge.0 as usize);
        queue.extend(
            neighbours.map(|state| Reverse((moves[state].len() * sources[state].len(), state))),
        );
        backward += from.len();
        let forward = (count - removed.len()).saturating_mul(cost) / 3;
        if is_lost(
            leaving.exact().is_some(),
            (from.len() + 1) * (onward.len() + 1),
            forward.saturating_add(backward),
        ) {
            return Ok(None);
        }
        removed.push(Removed { state, leaving, sources: from });
    }
    let mut found = inflows;
    for Removed { state, leaving, sources } in removed.into_iter().rev() {
        let mut entering = std::mem::take(&mut found[state]);
        sources
            .iter()
            .for_each(|(source, chance)| add(&mut entering, &found[*source as usize], chance));
        found[state] = of_one_state(entering, &leaving, quota);
        backward -= sources.len() + 1;
        if is_lost(found[state].is_exact(), sources.len() + 1, backward) {
            return Ok(None);
        }
    }
    Ok(Some(found))
}

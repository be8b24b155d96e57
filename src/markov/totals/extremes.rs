//! The least and the greatest total: shortest and longest paths.

use super::links::{Links, Weight};
use super::rewarded::{Parts, Rewarded};
use crate::markov::effort::{Effort, Stop};
use crate::number::Ratio;

#[derive(Clone)]
struct Span(Ratio, Ratio);

impl Weight for Span {
    const COST: u64 = 10;

    fn then(&self, next: &Self) -> Self {
        Self(&self.0 + &next.0, &self.1 + &next.1)
    }

    fn add_product(&mut self, first: &Self, next: &Self) {
        *self = self.clone().with(first.then(next));
    }
}

impl Span {
    fn of(total: &Ratio) -> Self {
        Self(total.clone(), total.clone())
    }

    fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

pub(super) fn after(
    moves: u64,
    (rewarded, links): (&Rewarded, &Links),
    effort: &mut Effort<'_>,
) -> Result<[Option<Ratio>; 2], Stop> {
    let span = |&(_, amount): &(u32, u32)| Span::of(&links.amounts[amount as usize]);
    let weights: Vec<_> =
        links.bundles.iter().filter_map(|it| it.iter().map(span).reduce(Span::with)).collect();
    let (row, _) = links.after(moves, (&weights, Span::of(&Ratio::ZERO)), None, effort)?;
    let ended = row.iter().map(|(state, it)| it.then(&Span::of(&rewarded.last[*state as usize])));
    Ok(ended.reduce(Span::with).map_or([None, None], |Span(least, most)| [Some(least), Some(most)]))
}

/// By state of a pruned chain, the least that a run from there can add up to the end, or the
/// greatest. `None` if some loop takes that as far as one likes.
pub(super) fn to_end(
    rewarded: &Rewarded,
    parts: &Parts,
    is_greatest: bool,
    effort: &mut Effort<'_>,
) -> Result<Option<Vec<Ratio>>, Stop> {
    let beats = |a: &Ratio, b: &Ratio| if is_greatest { a > b } else { a < b };
    let mut best: Vec<Option<Ratio>> = vec![None; rewarded.chain.len()];
    let mut next = vec![u32::MAX; best.len()];
    for part in parts.classes.iter() {
        let moves = part.iter().flat_map(|&state| rewarded.moves_of(state));
        let inner = moves.filter(|(edge, _)| parts.are_together(edge.target, part[0]));
        let gains = inner.clone().any(|(_, amount)| beats(amount, &Ratio::ZERO));
        if gains && !inner.clone().any(|(_, amount)| beats(&Ratio::ZERO, amount)) {
            return Ok(None);
        }
        // Bellman and Ford's sweeps. The best moves form a cycle only if that cycle gains.
        let (loops, mut has_changed) = (inner.count() > 0, true);
        while std::mem::take(&mut has_changed) {
            for &state in part.iter().rev() {
                let at = state as usize;
                if rewarded.is_end(state) {
                    best[at] = Some(rewarded.last[at].clone());
                }
                effort.spend(Span::COST * rewarded.chain.span(at).len() as u64)?;
                for (edge, amount) in rewarded.moves_of(state) {
                    let total = best[edge.target as usize].as_ref().map(|rest| amount + rest);
                    if total
                        .as_ref()
                        .is_some_and(|it| best[at].as_ref().is_none_or(|old| beats(it, old)))
                    {
                        (best[at], next[at], has_changed) = (total, edge.target, loops);
                    }
                }
            }
            if gains && has_cycle(part, &next) {
                return Ok(None);
            }
        }
    }
    Ok(Some(best.into_iter().map(Option::unwrap_or_default).collect()))
}

/// Whether following `next` among these ascending states can come round.
fn has_cycle(states: &[u32], next: &[u32]) -> bool {
    let mut met_from = vec![usize::MAX; states.len()];
    (0..states.len()).any(|start| {
        let mut place = Some(start);
        while let Some(at) = place.filter(|&at| met_from[at] == usize::MAX) {
            met_from[at] = start;
            place = states.binary_search(&next[states[at] as usize]).ok();
        }
        place.is_some_and(|at| met_from[at] == start)
    })
}

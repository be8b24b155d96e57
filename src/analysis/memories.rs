//! The chain of the memories that a fold leads to, as far as it can be solved within the budget.

use super::fold::Fold;
use super::forecast::fewest_states;
use super::growth::Growth;
use super::measure::Measure;
use super::slice::State;
use crate::error::Result;
use crate::markov::{Chain, Explorer, too_many_states};
use crate::number::Enclosure;

/// After so many products a search looks ahead, with up to twice as many.
const FORECAST_AFTER: u64 = 400_000;

impl<M: Measure> Fold<'_, M> {
    /// The chain of all the states that rolls can reach. `each` is given the state that a move
    /// leaves, the move's index and its mass. It returns the move's chance, and the bytes that it
    /// keeps of all moves.
    pub(super) fn chain(
        self,
        each: impl FnMut(usize, usize, M::Mass) -> Result<(Enclosure, usize)>,
    ) -> Result<Chain> {
        let start = &self.slice.start;
        Ok(self.explore(start, Self::roll, each)?.chain)
    }

    /// The same with other moves than rolls, between states that may have more words at their end.
    /// It refuses a chain that would leave no room for finding its flow.
    pub(super) fn explore(
        mut self,
        start: &[u64],
        onward: impl Fn(&mut Self, &[u64]) -> Result<Vec<(State, M::Mass)>>,
        mut each: impl FnMut(usize, usize, M::Mass) -> Result<(Enclosure, usize)>,
    ) -> Result<Explorer> {
        let (slice, budget) = (self.slice, self.budget);
        let (mut explorer, mut growth) = (Explorer::new(start), Growth::new(slice, false));
        let (mut kept, mut work) = (0, 0);
        while let Some(state) = explorer.pending() {
            growth.check(&state, explorer.states.len(), budget)?;
            for (next, mass) in onward(&mut self, &state)? {
                let chance;
                (chance, kept) = each(explorer.chain.len(), explorer.chain.moves.len(), mass)?;
                explorer.add(&next, &chance);
            }
            let growing = || slice.highest(&state).unwrap_or_default();
            explorer.end(budget, growing)?;
            let (Explorer { states, chain }, before) = (&explorer, work);
            self.held = states.bytes() + chain.bytes() + kept;
            work += self.work + 1;
            // What a chain of so many states would take, if the rest are like those so far.
            let bytes = |count: u64| {
                let scaled =
                    |so_far: usize| (so_far as f64 / chain.len() as f64 * count as f64) as usize;
                let flow = Chain::bytes_with_flow(scaled(chain.len()), scaled(chain.moves.len()));
                flow.saturating_add(scaled(kept))
            };
            let fits = |count: u64, about: &str| {
                if count > budget.max_states {
                    return Err(too_many_states(budget, &growing()));
                }
                budget.fit(bytes(count).saturating_add(chain.chances.bytes()), || {
                    let what = format!(
                        "as {} grows, {about}{count} states and their equations",
                        growing()
                    );
                    (what, "use fewer or shorter counters and variables, fewer cards or a lower `count`")
                })
            };
            if before >> 10 != work >> 10 {
                fits(chain.len() as u64, "")?;
            }
            // What runs on without end is told better by the search itself.
            let looks_ahead = (before + 1..=work).contains(&FORECAST_AFTER)
                && slice.followed.iter().all(|it| it.is_open == [false; 2]);
            if looks_ahead
                && (start.len() > slice.start.len() || fits(slice.most_states(), "").is_err())
            {
                let count = fewest_states(start, &slice.counters(), FORECAST_AFTER, &mut |state| {
                    let ends = onward(&mut self, state)?.into_iter().map(|(end, _)| end);
                    Ok((ends.collect(), self.work))
                });
                fits(count?, "some ")?;
            }
        }
        Ok(explorer)
    }
}

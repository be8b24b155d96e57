//! The actions of a plan, as moves.
//!
//! An action of a plan mostly touches every variable, so the referee would have to be asked anew in
//! each state. It is therefore taken apart. Its *guard* says whether it is available. Its *effect* is
//! worked out with the variables that it only adds to at their start, and serves for all their
//! values. Its *counts*, which are those and the ones that it merges, are then set here.

use std::ops::Range;

use crate::analysis::Horizon;
use crate::decision::Moves;
use crate::decision::packed::{Changes, Halt, Key, Probe};
use crate::duel::referee::{Event, Referee};
use crate::duel::rules::variables_in;
use crate::formula::MAX_WHOLE;
use crate::markov::Edge;
use crate::number::Ratio;

/// The most cases that are kept of `until` and of each guard. A condition that has more is quicker
/// to test again than to look up, and the search stays among few at a time.
const MAX_CASES: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Count {
    variable: usize,
    is_added: bool,
    horizon: Horizon,
}

pub(super) struct PlanActions {
    /// By action.
    counts: Vec<Vec<Count>>,
    /// The number that `changes` has for the first guard.
    first_guard: usize,
    /// The values of an action's counts in the state that is being expanded.
    values: Vec<i64>,
}

impl PlanActions {
    /// Narrows the variables that the `events` of actions touch to those of their effects, and adds
    /// an event for each guard.
    pub(super) fn new(referee: &Referee, events: &mut Vec<Vec<usize>>) -> Self {
        let (actions, first_guard) = (&referee.setup.duel.sides[0].actions, events.len());
        let mut counts = Vec::new();
        for (number, action) in actions.iter().enumerate() {
            let added = referee.only_added_to(number);
            let count = |variable| {
                let merge = action.merges.iter().find(|merge| merge.0 == variable);
                let horizon = merge.map_or(Horizon::NONE, |merge| merge.1);
                Count { variable, is_added: added.contains(&variable), horizon }
            };
            let others = action.merges.iter().map(|it| it.0).filter(|it| !added.contains(it));
            counts.push(added.iter().copied().chain(others).map(count).collect());

            let read = action.with().chain(action.unmerged().iter().map(|step| &step.formula));
            let mut effect = referee.touched(0, Event::Pass);
            effect.extend(read.flat_map(variables_in).chain(action.targets()));
            effect.retain(|variable| !added.contains(variable));
            events[usize::from(Event::Act(number).label())] = effect;

            let conditions = action.guards().flat_map(variables_in);
            events.push(conditions.chain(action.cooldown).chain(action.uses).collect());
        }
        Self { counts, first_guard, values: Vec::new() }
    }

    /// Keeps the cases of its conditions few.
    pub(super) fn limit<const WORDS: usize>(&self, changes: &mut Changes<WORDS>) {
        let guards = (self.first_guard..).take(self.counts.len());
        guards.chain([Event::Win.label().into()]).for_each(|it| changes.limit(it, MAX_CASES));
    }

    /// Adds an action to the moves, if it is available, and the keys that it leads to to the
    /// `arrivals`. Some of those may be ends.
    pub(super) fn add_move<const WORDS: usize>(
        &mut self,
        (referee, changes): (&mut Referee, &mut Changes<WORDS>),
        (action, key): (usize, Key<WORDS>),
        arrivals: &mut Vec<Probe<WORDS>>,
        moves: &mut Moves,
    ) -> Result<(), Halt> {
        let (guard, label) = (self.first_guard + action, Event::Act(action).label());
        let allowed = match changes.known(guard, key) {
            Some(places) => places,
            None => changes.work_out(guard, key, |state, each| {
                if referee.allows(action, state)? {
                    each(state, 0, Ratio::ONE);
                }
                Ok(())
            })?,
        };
        if allowed.is_empty() {
            return Ok(());
        }
        let counts = &self.counts[action];
        let places = match changes.known(label.into(), key) {
            Some(places) => places,
            None => effect(referee, changes, (action, key), counts)?,
        };
        self.values.clear();
        self.values.extend(counts.iter().map(|count| changes.layout.read(key, count.variable)));
        for place in places {
            let (flips, chance) = changes.list[place];
            let mut next = key.xor(flips);
            for (&Count { variable, is_added, horizon }, &before) in counts.iter().zip(&self.values)
            {
                // What the count comes to, and what the key holds of it so far.
                let (after, held) = if is_added {
                    let start = referee.setup.start[variable];
                    let moved = changes.layout.read(flips, variable);
                    next = next.xor(changes.flips(variable, start, moved)?);
                    (before + (moved - start), before)
                } else {
                    let after = changes.layout.read(next, variable);
                    (after, after)
                };
                if after.abs() > MAX_WHOLE {
                    let fault = fault(referee, changes, (action, key));
                    return Err(fault.expect("the referee refuses it too"));
                }
                next = next.xor(changes.flips(variable, held, horizon.merge(after))?);
            }
            arrivals.push(Probe { key: next, edge: moves.edges.len() as u32, number: 0 });
            moves.edges.push(Edge { target: 0, chance });
        }
        moves.ends.push((label, moves.edges.len()));
        Ok(())
    }
}

/// Works out the effect of an action that is available.
#[cold]
fn effect<const WORDS: usize>(
    referee: &mut Referee,
    changes: &mut Changes<WORDS>,
    (action, key): (usize, Key<WORDS>),
    counts: &[Count],
) -> Result<Range<usize>, Halt> {
    let added = counts.iter().filter(|count| count.is_added).map(|count| count.variable);
    let from_start = key.xor(key.masked(changes.layout.mask(&Vec::from_iter(added))));
    let places = changes.work_out(Event::Act(action).label().into(), from_start, |state, each| {
        referee.unmerged(action, state, |state, chance| each(state, 0, chance))?;
        if referee.rolls.was_cut_short { Err(Halt::Outdated) } else { Ok(()) }
    });
    match places {
        Err(halt @ Halt::Failed(_)) => Err(fault(referee, changes, (action, key)).unwrap_or(halt)),
        places => places,
    }
}

/// The referee's error for the whole action, which names the true state.
#[cold]
fn fault<const WORDS: usize>(
    referee: &mut Referee,
    changes: &Changes<WORDS>,
    (action, key): (usize, Key<WORDS>),
) -> Option<Halt> {
    let mut state = Vec::new();
    changes.layout.unpack(key, &mut state);
    referee.play(0, Event::Act(action), &state, &mut |_, _, _| {}).err().map(Halt::from)
}

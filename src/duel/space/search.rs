//! The search for all states, breadth first.

use std::collections::BTreeSet;

use super::moves::{BEFORE_TURN, failure};
use super::packed::Packed;
use super::{Explored, Space};
use crate::budget::Budget;
use crate::decision::packed::{Halt, Passed, Store};
use crate::decision::{ENDS, Graph, Moves};
use crate::duel::endless::find_loop;
use crate::duel::referee::Referee;
use crate::duel::rolls::Rolls;
use crate::duel::setup::Setup;
use crate::error::{Error, Result};
use crate::markov::Edge;

/// The most starting values along a curve.
const CURVE_POINTS: usize = 60;
/// States are numbered in 32 bits, with room for the solver's ranks.
const MAX_STATES: u64 = 1 << 29;
/// The most bytes in each half of the [`Recent`] moves.
const MAX_RECENT: usize = 4 << 20;
/// The work after which a loop that grows without end is first looked for. Each later look comes
/// after eight times as much.
const FIRST_LOOK: u64 = 1 << 18;

/// Finds the states, and also those of other starts `along` a variable.
pub(in crate::duel) fn explore(
    setup: &Setup,
    along: Option<usize>,
    budget: &Budget,
) -> Result<Explored> {
    type InWords = fn(&Setup, Option<usize>, &mut Rolls, &Budget) -> Result<Explored, Halt>;
    let searches: [InWords; 5] =
        [search::<1>, search::<2>, search::<4>, search::<16>, search::<128>];
    let (mut rolls, mut width) = (Rolls::new(setup, budget), 0);
    while let Some(search) = searches.get(width) {
        match search(setup, along, &mut rolls, budget) {
            Ok(explored) => return Ok(explored),
            Err(Halt::KeyFull) => width += 1,
            Err(Halt::Outdated) => {}
            Err(halt) => return Err(failure(halt)),
        }
    }
    Err(Error::limit(format!("a state of the {} passes the limit of 8192 bits", setup.duel.noun()))
        .cure("use fewer variables, or smaller numbers"))
}

fn search<const WORDS: usize>(
    setup: &Setup,
    along: Option<usize>,
    rolls: &mut Rolls,
    budget: &Budget,
) -> Result<Explored, Halt> {
    let mut space = Packed::<WORDS>::new(Referee::new(setup.clone(), rolls.afresh()), budget);
    let mut work = Work { done: 0, next_look: FIRST_LOOK };
    let mut find = || {
        let start = add_states(&mut space, &setup.start, &mut work, budget)?;
        let always_ties = space.movegen.ends == [false, false, true];
        let (reached, mut others) = (space.found(), Vec::new());
        if let Some(variable) = along {
            let usual = || Vec::from_iter(values_of(&space, variable));
            for value in setup.others.clone().unwrap_or_else(usual) {
                let mut state = setup.start.clone();
                state[variable] = value;
                others.push((value, add_states(&mut space, &state, &mut work, budget)?));
            }
        }
        Ok((start, reached, others, always_ties))
    };
    match find() {
        Ok((start, reached, others, always_ties)) => {
            Ok(Explored { space: Box::new(space), start, reached, others, always_ties })
        }
        Err(Halt::Full(passed)) => Err(space.sample().too_many(passed).into()),
        Err(halt) => {
            *rolls = space.movegen.referee.rolls;
            Err(halt)
        }
    }
}

/// Some of the values that a variable takes, evenly spread, and its first among them.
fn values_of(space: &dyn Space, variable: usize) -> BTreeSet<i64> {
    let (mut all, mut state) = (BTreeSet::new(), Vec::new());
    all.extend(
        (ENDS..space.found()).filter_map(|number| {
            space.unpack(space.nth(number), &mut state).map(|_| state[variable])
        }),
    );
    let some = all.iter().step_by(all.len().div_ceil(CURVE_POINTS).max(1));
    some.chain(all.last()).copied().chain([space.referee().setup.start[variable]]).collect()
}

/// The work so far, and that at which a loop that grows is next looked for.
struct Work {
    done: u64,
    next_look: u64,
}

/// The moves of the last keys that there was no room to keep. A state's mirror mostly comes soon
/// after it.
#[derive(Default)]
struct Recent {
    /// The older and the newer, each with the place of its first key.
    stores: [(usize, Store); 2],
}

impl Recent {
    #[inline]
    fn bytes(&self) -> usize {
        self.stores[0].1.bytes() + self.stores[1].1.bytes()
    }

    #[inline]
    fn recall(&self, place: usize, moves: &mut Moves) -> bool {
        let mut stores = self.stores.iter().filter(|(first, _)| place >= *first);
        stores.any(|(first, store)| store.recall(place - first, None, moves))
    }

    fn add(&mut self, place: usize, moves: &Moves, room: usize) {
        let [older, newer] = &mut self.stores;
        let next = newer.0 + newer.1.len();
        if place < next {
            return;
        } else if place > next || newer.1.bytes() >= room {
            *older = std::mem::replace(newer, (place, Store::default()));
        }
        newer.1.offer(place - newer.0, moves, room);
    }
}

/// Adds all that a fight which begins with `state` reaches, and gives its first edges.
fn add_states<const WORDS: usize>(
    space: &mut Packed<WORDS>,
    state: &[i64],
    work: &mut Work,
    budget: &Budget,
) -> Result<Vec<Edge>, Halt> {
    let (mut next, mut moves) = (space.found(), Moves::default());
    let key = space.movegen.changes.pack(state)?.flip(BEFORE_TURN);
    space.movegen.referee.is_mirrored = false;
    space.movegen.expand(&mut space.keys, key, None, &mut moves)?;
    space.note(&moves, 0);
    let start = std::mem::take(&mut moves.edges);
    let (most, room) = (budget.max_states.min(MAX_STATES), budget.room());
    let mut recent = Recent::default();
    let mut next_report = work.done + (1 << 15);
    while next < space.found() {
        let found = u64::from(space.found() - ENDS);
        if found > most {
            return Err(Halt::Full(Passed::States(most)));
        }
        if next % 16 == 0 && (space.bytes() + recent.bytes()) as u64 > room && !space.shed() {
            return Err(Halt::Full(Passed::Bytes));
        }
        let state = space.nth(next);
        let number = (state >> space.movegen.fold) as usize;
        // Keys come first in the order of their numbers, which is that of the store.
        let place = number - ENDS as usize;
        if !space.store.recall(place, None, &mut moves) && !recent.recall(place, &mut moves) {
            space.movegen.referee.is_mirrored = state & space.movegen.fold == 1;
            let key = space.keys.keys[number];
            space.movegen.expand(&mut space.keys, key, None, &mut moves)?;
            space.store.offer(place, &moves, space.movegen.room);
            if space.movegen.fold == 1 && place >= space.store.len() {
                recent.add(place, &moves, (space.movegen.room / 16).min(MAX_RECENT));
            }
        }
        space.note(&moves, state & space.movegen.fold);
        next += 1;
        work.done += 16 + moves.edges.len() as u64;
        if work.done > next_report {
            next_report = work.done + (1 << 15);
            budget.report("finding states", found, None)?;
            if work.done > work.next_look {
                work.next_look *= 8;
                refuse_endless_growth(space, most)?;
            }
        }
    }
    Ok(start)
}

#[cold]
fn refuse_endless_growth(space: &dyn Space, limit: u64) -> Result<()> {
    let (sample, mut state) = (space.sample(), Vec::new());
    for (number, variable, rises) in sample.outliers() {
        let Some(side) = space.unpack(space.nth(number), &mut state) else { continue };
        if let Some(found) = find_loop(space.referee(), side, &state, (variable, rises)) {
            return Err(sample.endless(&found, limit));
        }
    }
    Ok(())
}

//! All the states that a duel can reach, found breadth first.

use std::collections::BTreeSet;

use super::changes::{Changes, Halt};
use super::growth::too_many_states;
use super::layout::{BEFORE_TURN, Key, Keys, Search};
use super::referee::{Event, Referee};
use super::rolls::Rolls;
use super::setup::Setup;
use super::solver::{DRAW, ENDS, Edge, Graph, Moves};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::Ratio;

/// States are numbered in 32 bits, with room for the solver's ranks.
const MAX_STATES: u64 = 1 << 29;
/// The most starting values along a curve.
const CURVE_POINTS: usize = 60;

/// The graph of a duel, with the meaning of its states.
pub(super) trait Space: Graph + Send + Sync {
    fn referee(&self) -> &Referee;
    /// Writes a state's variables, and gives the side that acts in it. That is none for a state
    /// that waits for the dice of `each_turn`.
    fn unpack(&self, state: u32, variables: &mut Vec<i64>) -> Option<usize>;
}

pub(super) struct Explored {
    pub(super) space: Box<dyn Space>,
    /// Where the first `each_turn` leads.
    pub(super) start: Vec<Edge>,
    /// The states that the start reaches are those below this.
    pub(super) reached: u32,
    /// The same start with other values of one variable.
    pub(super) others: Vec<(i64, Vec<Edge>)>,
}

/// Finds the states, and also those of other starts `along` a variable.
pub(super) fn explore(setup: &Setup, along: Option<usize>, budget: &Budget) -> Result<Explored> {
    type InWords = fn(&Setup, Option<usize>, &mut Rolls, &Budget) -> Result<Explored, Halt>;
    let searches: [InWords; 5] =
        [search::<1>, search::<2>, search::<4>, search::<16>, search::<128>];
    let (mut rolls, mut width) = (Rolls::new(setup, budget), 0);
    while let Some(search) = searches.get(width) {
        match search(setup, along, &mut rolls, budget) {
            Ok(explored) => return Ok(explored),
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Crowded) => width += 1,
            Err(Halt::CutShort) => {}
        }
    }
    Err(Error::limit("a state of the duel passes the limit of 8192 bits")
        .cure("use fewer variables, or smaller numbers"))
}

fn search<const WORDS: usize>(
    setup: &Setup,
    along: Option<usize>,
    rolls: &mut Rolls,
    budget: &Budget,
) -> Result<Explored, Halt> {
    let sides = &setup.duel.sides;
    let mut space = Packed::<WORDS> {
        changes: Changes::new(Referee::new(setup.clone(), rolls.afresh())),
        keys: Keys::new(ENDS),
        arrivals: Vec::new(),
        begins_with_dice: [0, 1]
            .map(|side| sides[side].each_turn.formulas().any(|formula| formula.is_random())),
        actions: [0, 1]
            .map(|side| Some(sides[side].actions.len()).filter(|_| !sides[side].is_scripted)),
    };
    let mut find = || {
        let start = space.explore(&setup.start, budget)?;
        let (reached, mut others) = (space.states() as u32, Vec::new());
        if let Some(variable) = along {
            for value in space.values_of(variable, setup.start[variable]) {
                let mut state = setup.start.clone();
                state[variable] = value;
                others.push((value, space.explore(&state, budget)?));
            }
        }
        Ok((start, reached, others))
    };
    match find() {
        Ok((start, reached, others)) => {
            Ok(Explored { space: Box::new(space), start, reached, others })
        }
        Err(halt) => {
            *rolls = space.changes.referee.rolls;
            Err(halt)
        }
    }
}

struct Packed<const WORDS: usize> {
    changes: Changes<WORDS>,
    keys: Keys<WORDS>,
    /// The keys that a move leads to, each tagged with its edge.
    arrivals: Vec<Search<WORDS>>,
    begins_with_dice: [bool; 2],
    /// How many actions each side chooses from, unless it is scripted.
    actions: [Option<usize>; 2],
}

impl<const WORDS: usize> Packed<WORDS> {
    /// Adds all that a fight which begins with `state` reaches, and gives its first edges.
    fn explore(&mut self, state: &[i64], budget: &Budget) -> Result<Vec<Edge>, Halt> {
        let (mut next, mut moves) = (self.states(), Moves::default());
        let key = self.changes.pack(state)?.flip(BEFORE_TURN);
        self.add_move(key, Event::EachTurn, &mut moves)?;
        let start = std::mem::take(&mut moves.edges);
        let most_states = budget.max_states.min(MAX_STATES);
        // The index of the keys takes the last quarter.
        let most_bytes = budget.bytes() / 4 * 3;
        let mut work = 0;
        while next < self.states() {
            let found = (self.states() - ENDS as usize) as u64;
            let bytes = found * size_of::<Key<WORDS>>() as u64 + self.changes.chances.bytes as u64;
            if found > most_states || bytes > most_bytes {
                return Err(
                    too_many_states(self, found.min(most_states), found <= most_states).into()
                );
            }
            self.expand(next as u32, None, &mut moves)?;
            next += 1;
            work += 16 + moves.edges.len();
            if work > 1 << 15 {
                work = 0;
                budget.report("finding states", found, None)?;
            }
        }
        Ok(start)
    }

    /// Some of the values that a variable takes, evenly spread, and `start` among them.
    fn values_of(&self, variable: usize, start: i64) -> BTreeSet<i64> {
        let mut all = BTreeSet::new();
        for &key in self.keys.keys[ENDS as usize..].iter().filter(|key| !key.has(BEFORE_TURN)) {
            all.insert(self.changes.layout.read(key, variable));
        }
        let last = all.last().copied();
        all.iter()
            .copied()
            .step_by(all.len().div_ceil(CURVE_POINTS).max(1))
            .chain(last)
            .chain([start])
            .collect()
    }

    #[inline]
    fn expand(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<(), Halt> {
        let key = self.keys.keys[state as usize];
        self.changes.tidy();
        moves.side = key.side();
        moves.ends.clear();
        moves.edges.clear();
        match (only, self.actions[key.side()]) {
            (Some(label), _) => self.add_move(key, Event::labelled(label), moves),
            _ if key.has(BEFORE_TURN) => self.add_move(key, Event::EachTurn, moves),
            (None, None) => self.add_move(key, Event::Script, moves),
            (None, Some(actions)) => {
                (0..actions)
                    .try_for_each(|action| self.add_move(key, Event::Act(action), moves))?;
                if moves.ends.is_empty() { self.add_move(key, Event::Pass, moves) } else { Ok(()) }
            }
        }
    }

    /// Adds an event to the moves, if it can happen.
    fn add_move(&mut self, key: Key<WORDS>, event: Event, moves: &mut Moves) -> Result<(), Halt> {
        let places = self.changes.of(key.side(), event, key)?;
        if places.is_empty() {
            return Ok(());
        }
        self.arrivals.clear();
        for place in places {
            let (flips, chance) = self.changes.list[place];
            let (mut next, mut end) = (key ^ flips, None);
            // An `each_turn` without dice is taken at once.
            if next.has(BEFORE_TURN) && !self.begins_with_dice[next.side()] {
                end = self.end(next)?;
                if end.is_none() {
                    let place = self.changes.of(next.side(), Event::EachTurn, next)?.start;
                    next = next ^ self.changes.list[place].0;
                }
            }
            if end.is_none() {
                self.arrivals.push(Search::new(next, moves.edges.len()));
            }
            moves.edges.push(Edge { to: end.unwrap_or_default(), chance });
        }
        self.keys.glance(&mut self.arrivals);
        for arrival in 0..self.arrivals.len() {
            let Search { key, tag, number } = self.arrivals[arrival];
            moves.edges[tag as usize].to = if number == 0 { self.arrive(key)? } else { number };
        }
        moves.ends.push((event.label(), moves.edges.len()));
        Ok(())
    }

    /// The state of a key, which is added if it is new, or else the end that it means.
    #[inline]
    fn arrive(&mut self, key: Key<WORDS>) -> Result<u32, Halt> {
        Ok(self.end(key)?.unwrap_or_else(|| self.keys.number(key)))
    }

    #[inline]
    fn end(&mut self, key: Key<WORDS>) -> Result<Option<u32>, Halt> {
        let first = !self.changes.of(0, Event::Win, key)?.is_empty();
        let second = !self.changes.of(1, Event::Win, key)?.is_empty();
        Ok((first || second).then_some(if first && second { DRAW } else { u32::from(second) }))
    }
}

impl<const WORDS: usize> Graph for Packed<WORDS> {
    fn states(&self) -> usize {
        self.keys.keys.len()
    }

    fn chances(&self) -> &[Ratio] {
        &self.changes.chances.list
    }

    fn moves(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<()> {
        self.expand(state, only, moves).map_err(|halt| match halt {
            Halt::Failed(error) => error,
            _ => unreachable!("every move was made once before, when the states were found"),
        })
    }
}

impl<const WORDS: usize> Space for Packed<WORDS> {
    fn referee(&self) -> &Referee {
        &self.changes.referee
    }

    fn unpack(&self, state: u32, variables: &mut Vec<i64>) -> Option<usize> {
        let key = self.keys.keys[state as usize];
        self.changes.layout.unpack(key, variables);
        (!key.has(BEFORE_TURN)).then_some(key.side())
    }
}

//! All the states that a duel can reach, found breadth first.

use std::collections::BTreeSet;
use std::ops::Range;

use super::growth::too_many_states;
use super::referee::{Event, Referee};
use super::rolls::Rolls;
use super::setup::Setup;
use crate::budget::Budget;
use crate::decision::packed::{Changes, Halt, Key, Keys, Search};
use crate::decision::{Chooser, DRAW, ENDS, Graph, Moves, Obstacle};
use crate::error::{Error, Result};
use crate::markov::Edge;
use crate::number::{Ratio, too_many_digits};

/// The flags of a key, which say whose turn it is, and that `each_turn` is still to come.
const SECOND_SIDE: u64 = 1;
const BEFORE_TURN: u64 = 2;
const FLAGS: usize = 2;
/// The most starting values along a curve.
const CURVE_POINTS: usize = 60;

/// Why, and what to do, if [`Explored::always_ties`].
pub(super) const ALWAYS_TIES: [&str; 2] = [
    "both sides always win at once, which is a draw",
    "make `win` tell them apart: if the last to act wins, add `state = { moved = 0 }`, give each action the steps `me.moved = 1` and `foe.moved = 0`, and add `and me.moved == 1` to `win`",
];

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
    /// Whether `win` comes true in some play from the start, but only ever for both sides at once.
    pub(super) always_ties: bool,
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
            Err(Halt::Crowded) => width += 1,
            Err(Halt::Outdated) => {}
            Err(halt) => return Err(failure(halt)),
        }
    }
    Err(Error::limit("a state of the duel passes the limit of 8192 bits")
        .cure("use fewer variables, or smaller numbers"))
}

fn failure(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::LongChance => too_many_digits().during("in the chances of one action"),
        _ => unreachable!("the search deals with it"),
    }
}

fn search<const WORDS: usize>(
    setup: &Setup,
    along: Option<usize>,
    rolls: &mut Rolls,
    budget: &Budget,
) -> Result<Explored, Halt> {
    let sides = &setup.duel.sides;
    let referee = Referee::new(setup.clone(), rolls.afresh());
    let events = [0, 1].map(|side| Event::Act(sides[side].actions.len()).label());
    let touched = (0..2).flat_map(|side| (0..events[side]).map(move |label| (side, label)));
    let touched = touched.map(|(side, label)| referee.touched(side, Event::labelled(label)));
    let mut space = Packed::<WORDS> {
        changes: Changes::new(setup.start.clone(), FLAGS, touched),
        first_events: [0, events[0].into()],
        referee,
        keys: Keys::new(ENDS),
        arrivals: Vec::new(),
        ends: [false; ENDS as usize],
        begins_with_dice: [0, 1]
            .map(|side| sides[side].each_turn.formulas().any(|formula| formula.is_random())),
        actions: [0, 1]
            .map(|side| Some(sides[side].actions.len()).filter(|_| !sides[side].is_scripted)),
    };
    let mut find = || {
        let start = space.explore(&setup.start, budget)?;
        let always_ties = space.ends[DRAW as usize] && !space.ends[0] && !space.ends[1];
        let (reached, mut others) = (space.states() as u32, Vec::new());
        if let Some(variable) = along {
            let usual = || Vec::from_iter(space.values_of(variable, setup.start[variable]));
            for value in setup.others.clone().unwrap_or_else(usual) {
                let mut state = setup.start.clone();
                state[variable] = value;
                others.push((value, space.explore(&state, budget)?));
            }
        }
        Ok((start, reached, others, always_ties))
    };
    match find() {
        Ok((start, reached, others, always_ties)) => {
            Ok(Explored { space: Box::new(space), start, reached, others, always_ties })
        }
        Err(Halt::Full(passed)) => {
            let unpack = |state, variables: &mut _| _ = space.unpack(state, variables);
            Err(too_many_states(setup, space.states() as u32, unpack, passed).into())
        }
        Err(halt) => {
            *rolls = space.referee.rolls;
            Err(halt)
        }
    }
}

#[inline]
fn side_of<const WORDS: usize>(key: Key<WORDS>) -> usize {
    key.has(SECOND_SIDE).into()
}

struct Packed<const WORDS: usize> {
    referee: Referee,
    changes: Changes<WORDS>,
    /// By side, the number that `changes` has for its first event.
    first_events: [usize; 2],
    keys: Keys<WORDS>,
    /// The keys that a move leads to.
    arrivals: Vec<Search<WORDS>>,
    /// Which ends have been met.
    ends: [bool; ENDS as usize],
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
        let mut work = 0;
        while next < self.states() {
            let found = self.keys.count(self.changes.chance_bytes, budget)?;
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
        let keys = self.keys.keys[ENDS as usize..].iter().filter(|key| !key.has(BEFORE_TURN));
        let mut all = BTreeSet::new();
        all.extend(keys.map(|&key| self.changes.layout.read(key, variable)));
        let some = all.iter().step_by(all.len().div_ceil(CURVE_POINTS).max(1));
        some.chain(all.last()).copied().chain([start]).collect()
    }

    #[inline]
    fn expand(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<(), Halt> {
        let key = self.keys.keys[state as usize];
        self.changes.tidy();
        moves.chooser = Chooser::BOTH[side_of(key)];
        moves.ends.clear();
        moves.edges.clear();
        match (only, self.actions[side_of(key)]) {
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

    /// Where the changes that a side's event makes to a state stand in their list.
    #[inline]
    fn changes_of(
        &mut self,
        side: usize,
        event: Event,
        key: Key<WORDS>,
    ) -> Result<Range<usize>, Halt> {
        let (referee, number) =
            (&mut self.referee, self.first_events[side] + usize::from(event.label()));
        self.changes.of(number, key, move |state, each| {
            let has_steps = !referee.setup.duel.sides[1 - side].each_turn.steps.is_empty();
            let at_the_end = SECOND_SIDE | if has_steps { BEFORE_TURN } else { 0 };
            let within = if event == Event::EachTurn { BEFORE_TURN } else { 0 };
            referee.play(side, event, state, &mut |state, chance, ends_turn| {
                each(state, if ends_turn { at_the_end } else { within }, chance)
            })?;
            if referee.rolls.was_cut_short { Err(Halt::Outdated) } else { Ok(()) }
        })
    }

    /// Adds an event to the moves, if it can happen.
    fn add_move(&mut self, key: Key<WORDS>, event: Event, moves: &mut Moves) -> Result<(), Halt> {
        let places = self.changes_of(side_of(key), event, key)?;
        if places.is_empty() {
            return Ok(());
        }
        self.arrivals.clear();
        for place in places {
            let (flips, chance) = self.changes.list[place];
            let (mut next, mut end) = (key.xor(flips), None);
            // An `each_turn` without dice is taken at once.
            if next.has(BEFORE_TURN) && !self.begins_with_dice[side_of(next)] {
                end = self.end(next)?;
                if end.is_none() {
                    let place = self.changes_of(side_of(next), Event::EachTurn, next)?.start;
                    next = next.xor(self.changes.list[place].0);
                }
            }
            if end.is_none() {
                self.arrivals.push(Search { key: next, edge: moves.edges.len() as u32, number: 0 });
            }
            moves.edges.push(Edge { target: end.unwrap_or_default(), chance });
        }
        self.keys.glance(&mut self.arrivals);
        for arrival in 0..self.arrivals.len() {
            let Search { key, edge, number } = self.arrivals[arrival];
            moves.edges[edge as usize].target =
                if number == 0 { self.arrive(key)? } else { number };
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
        let first = !self.changes_of(0, Event::Win, key)?.is_empty();
        let second = !self.changes_of(1, Event::Win, key)?.is_empty();
        let end =
            (first || second).then_some(if first && second { DRAW } else { u32::from(second) });
        Ok(end.inspect(|&end| self.ends[end as usize] = true))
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
        // Every move was made once before, when the states were found.
        self.expand(state, only, moves).map_err(failure)
    }

    fn refusal(&self, obstacle: Obstacle) -> Error {
        match obstacle {
            Obstacle::Tangled(edges) => Error::limit(format!(
                "the states that lead back to each other pass the limit of {edges} transitions"
            ))
            .cure("use coarser numbers, or limit healing with `uses`"),
            Obstacle::LongPlay => Error::limit(
                "the fight can last so long that bounds on its score pass the limit on work",
            )
            .cure(
                "make it end sooner: limit healing with `uses`, or let damage grow with the turns",
            ),
        }
    }
}

impl<const WORDS: usize> Space for Packed<WORDS> {
    fn referee(&self) -> &Referee {
        &self.referee
    }

    fn unpack(&self, state: u32, variables: &mut Vec<i64>) -> Option<usize> {
        let key = self.keys.keys[state as usize];
        self.changes.layout.unpack(key, variables);
        (!key.has(BEFORE_TURN)).then_some(side_of(key))
    }
}

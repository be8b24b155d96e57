//! All the states that a duel can reach, found breadth first.
//!
//! Like sides have one key for a state and its mirror: that of the one in which the first side acts.
//! The key of number `n` then stands for the states `2n` and `2n + 1`, either of which may be out
//! of reach.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::endless::find_loop;
use super::growth::{Sample, refusal};
use super::referee::{Event, Referee};
use super::relevance::Relevance;
use super::rolls::Rolls;
use super::rules::Kind;
use super::setup::Setup;
use super::twins::twins;
use crate::budget::Budget;
use crate::decision::packed::{Changes, Halt, Key, Keys, Layout, Passed, Search, Store};
use crate::decision::{Chooser, DRAW, ENDS, Graph, Moves, Obstacle, Solved, Task};
use crate::error::{Error, Result};
use crate::markov::Edge;
use crate::number::{Ratio, too_many_digits};

/// The flags of a key, which say whose turn it is, and that `each_turn` is still to come.
const SECOND_SIDE: u64 = 1;
const BEFORE_TURN: u64 = 2;
/// Only a change has this one, unless it is known to leave each `win` false.
const MAY_END: u64 = 4;
const FLAGS: usize = 3;
/// The most starting values along a curve.
const CURVE_POINTS: usize = 60;
/// States are numbered in 32 bits, with room for the solver's ranks.
const MAX_STATES: u64 = 1 << 29;
/// The most bytes of moves that are kept.
const MAX_STORED: u64 = 1 << 31;
/// The work after which a loop that grows without end is first looked for. Each later look comes
/// after eight times as much.
const FIRST_LOOK: u64 = 1 << 18;
/// The most sets of spent actions for which it is worked out what still matters.
const MAX_SPENT_SETS: usize = 1 << 10;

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
    /// The states that were found, the ends included.
    fn found(&self) -> u32;
    /// One of those, in the order in which they were found. Unlike sides' are numbered so.
    fn nth(&self, number: u32) -> u32;

    /// Lets one state stand for all that differ from it only in what no longer matters. Moves then
    /// lead to no others. It tells whether there are any such.
    fn merge(&mut self) -> bool;
    fn standing_for(&self, state: u32) -> u32;

    /// As [`Graph::moves`], if they were kept.
    fn recall(&self, state: u32, only: Option<u16>, moves: &mut Moves) -> bool;
    fn has_all_moves(&self) -> bool;

    fn sample(&self) -> Sample<'_> {
        let unpack = |number, variables: &mut _| _ = self.unpack(self.nth(number), variables);
        Sample::new(&self.referee().setup, self.found(), Box::new(unpack))
    }

    /// Adds to the solver's error what multiplies the states, if they are its cause.
    fn blame(&self, error: Error) -> Error {
        if error.names("max_bytes") { self.sample().too_large(&error) } else { error }
    }
}

pub(super) struct Explored {
    pub(super) space: Box<dyn Space>,
    /// Where the first `each_turn` leads.
    pub(super) start: Vec<Edge>,
    /// The states that the start reaches are the [`nth`](Space::nth) of the numbers below this.
    pub(super) reached: u32,
    /// The same start with other values of one variable.
    pub(super) others: Vec<(i64, Vec<Edge>)>,
    /// Whether `win` comes true in some play from the start, but only ever for both sides at once.
    pub(super) always_ties: bool,
}

impl Explored {
    /// Solves a duel's states, of which it first merges those that are alike.
    pub(super) fn solve(&mut self, wants_exact: bool, budget: &Budget) -> Result<Solved> {
        let Self { space, start, others, .. } = self;
        let (is_merged, mut from) = (space.merge(), Vec::new());
        for edge in start.iter_mut().chain(others.iter_mut().flat_map(|other| &mut other.1)) {
            edge.target = space.standing_for(edge.target);
            from.push(*edge);
        }
        let states = (space.found() - ENDS) as usize;
        let task = Task { from: is_merged.then_some(&from), states, wants_exact, hint: None };
        Solved::of(&mut **space, task, budget).map_err(|error| space.blame(error))
    }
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
    let mut space = Packed::<WORDS>::new(Referee::new(setup.clone(), rolls.afresh()), budget);
    let mut find = || {
        let start = space.explore(&setup.start, budget)?;
        let always_ties = space.ends[DRAW as usize] && !space.ends[0] && !space.ends[1];
        let (reached, mut others) = (space.found(), Vec::new());
        if let Some(variable) = along {
            let usual = || Vec::from_iter(values_of(&space, variable));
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
        Err(Halt::Full(passed)) => Err(space.sample().too_many(passed).into()),
        Err(halt) => {
            *rolls = space.referee.rolls;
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
    /// 1 for like sides, and else 0. A state's key has the number `state >> fold`.
    fold: u32,
    /// For like sides, the states in the order in which they were found, and by state whether it was.
    order: Vec<u32>,
    is_found: Vec<bool>,
    /// By key, the one that stands for it, if any differs.
    merged: Vec<u32>,
    store: Store,
    /// The bytes that the store may take, as may the changes.
    room: usize,
    /// The keys that a state's moves lead to.
    arrivals: Vec<Search<WORDS>>,
    /// Which ends have been met.
    ends: [bool; ENDS as usize],
    begins_with_dice: [bool; 2],
    /// How many actions each side chooses from, unless it is scripted.
    actions: [Option<usize>; 2],
    /// The work so far, and that at which a loop that grows is next looked for.
    work: (u64, u64),
}

impl<const WORDS: usize> Packed<WORDS> {
    fn new(referee: Referee, budget: &Budget) -> Self {
        let (setup, twins) = (&referee.setup, twins(&referee.setup));
        let sides = &setup.duel.sides;
        let events = [0, 1].map(|side| Event::Act(sides[side].actions.len()).label());
        let touched = (0..2).flat_map(|side| (0..events[side]).map(move |label| (side, label)));
        let touched = touched.map(|(side, label)| referee.touched(side, Event::labelled(label)));
        let ends = if twins.is_some() { ENDS } else { 0 };
        Self {
            changes: Changes::new(Layout::new(&setup.start, FLAGS, twins.as_deref()), touched),
            first_events: [0, events[0].into()],
            keys: Keys::new(ENDS),
            fold: twins.is_some().into(),
            order: (0..ends).collect(),
            is_found: vec![true; 2 * ends as usize],
            merged: Vec::new(),
            store: Store::default(),
            room: (budget.room() / 4).min(MAX_STORED) as usize,
            arrivals: Vec::new(),
            ends: [false; ENDS as usize],
            begins_with_dice: [0, 1]
                .map(|side| sides[side].each_turn.formulas().any(|formula| formula.is_random())),
            actions: [0, 1]
                .map(|side| Some(sides[side].actions.len()).filter(|_| !sides[side].is_scripted)),
            work: (0, FIRST_LOOK),
            referee,
        }
    }

    /// Adds all that a fight which begins with `state` reaches, and gives its first edges.
    fn explore(&mut self, state: &[i64], budget: &Budget) -> Result<Vec<Edge>, Halt> {
        let (mut next, mut moves) = (self.found(), Moves::default());
        let key = self.changes.pack(state)?.flip(BEFORE_TURN);
        self.referee.is_mirrored = false;
        self.expand(key, None, &mut moves)?;
        self.note(&moves.edges, 0);
        let start = std::mem::take(&mut moves.edges);
        let (most, room) = (budget.max_states.min(MAX_STATES), budget.room());
        let mut next_report = self.work.0 + (1 << 15);
        while next < self.found() {
            let found = u64::from(self.found() - ENDS);
            if found > most {
                return Err(Halt::Full(Passed::States(most)));
            }
            if self.bytes() as u64 > room && !self.shed() {
                return Err(Halt::Full(Passed::Bytes));
            }
            let state = self.nth(next);
            let number = (state >> self.fold) as usize;
            // Keys come first in the order of their numbers, which is that of the store.
            let place = number - ENDS as usize;
            if !self.store.recall(place, None, &mut moves) {
                self.referee.is_mirrored = state & self.fold == 1;
                self.expand(self.keys.keys[number], None, &mut moves)?;
                self.store.offer(place, &moves, self.room);
            }
            self.note(&moves.edges, state & self.fold);
            next += 1;
            self.work.0 += 16 + moves.edges.len() as u64;
            if self.work.0 > next_report {
                next_report = self.work.0 + (1 << 15);
                budget.report("finding states", found, None)?;
                if self.work.0 > self.work.1 {
                    self.work.1 *= 8;
                    self.refuse_endless_growth(most)?;
                }
            }
        }
        Ok(start)
    }

    /// For like sides, lists the new states among the targets of `edges`, or of their mirrors if
    /// `odd` is 1.
    #[inline]
    fn note(&mut self, edges: &[Edge], odd: u32) {
        if self.fold == 0 {
            return;
        }
        self.is_found.resize(2 * self.keys.keys.len(), false);
        for state in edges.iter().map(|edge| edge.target ^ odd) {
            if !self.is_found[state as usize] {
                self.is_found[state as usize] = true;
                self.order.push(state);
            }
        }
    }

    #[cold]
    fn refuse_endless_growth(&self, limit: u64) -> Result<()> {
        let (sample, mut state) = (self.sample(), Vec::new());
        for (number, variable, rises) in sample.outliers() {
            let Some(side) = self.unpack(self.nth(number), &mut state) else { continue };
            if let Some(found) = find_loop(&self.referee, side, &state, (variable, rises)) {
                return Err(sample.endless(&found, limit));
            }
        }
        Ok(())
    }

    /// Replaces `moves` with those of a key, or with `only` the one of a label.
    #[inline]
    fn expand(
        &mut self,
        key: Key<WORDS>,
        only: Option<u16>,
        moves: &mut Moves,
    ) -> Result<(), Halt> {
        self.changes.tidy(self.room.max(1 << 16));
        self.arrivals.clear();
        moves.chooser = Chooser::BOTH[side_of(key)];
        moves.ends.clear();
        moves.edges.clear();
        match (only, self.actions[side_of(key)]) {
            (Some(label), _) => self.add_move(key, Event::labelled(label), moves)?,
            _ if key.has(BEFORE_TURN) => self.add_move(key, Event::EachTurn, moves)?,
            (None, None) => self.add_move(key, Event::Script, moves)?,
            (None, Some(actions)) => {
                for action in 0..actions {
                    self.add_move(key, Event::Act(action), moves)?;
                }
                if moves.ends.is_empty() {
                    self.add_move(key, Event::Pass, moves)?;
                }
            }
        }
        self.keys.glance(&mut self.arrivals);
        for &Search { key, edge, number } in &self.arrivals {
            let number = if number == 0 { self.keys.number(key) } else { number };
            moves.edges[edge as usize].target |= number << self.fold;
        }
        Ok(())
    }

    /// Where the changes that a side's event makes to a state stand in their list.
    #[inline(always)]
    fn changes_of(
        &mut self,
        side: usize,
        event: Event,
        key: Key<WORDS>,
    ) -> Result<Range<usize>, Halt> {
        match self.changes.known(self.first_events[side] + usize::from(event.label()), key) {
            Some(places) => Ok(places),
            None => self.work_out(side, event, key),
        }
    }

    #[cold]
    #[inline(never)]
    fn work_out(
        &mut self,
        side: usize,
        event: Event,
        key: Key<WORDS>,
    ) -> Result<Range<usize>, Halt> {
        let (referee, number) =
            (&mut self.referee, self.first_events[side] + usize::from(event.label()));
        let places = self.changes.work_out(number, key, move |state, each| {
            let has_steps = !referee.setup.duel.sides[1 - side].each_turn.steps.is_empty();
            let at_the_end = SECOND_SIDE | if has_steps { BEFORE_TURN } else { 0 };
            let within = if event == Event::EachTurn { BEFORE_TURN } else { 0 };
            referee.play(side, event, state, &mut |state, chance, ends_turn| {
                each(state, if ends_turn { at_the_end } else { within }, chance)
            })?;
            if referee.rolls.was_cut_short { Err(Halt::Outdated) } else { Ok(()) }
        })?;
        for place in places.clone().filter(|_| event != Event::Win) {
            let flips = self.changes.list[place].0;
            if self.may_win(0, number, key, flips)? || self.may_win(1, number, key, flips)? {
                self.changes.list[place].0 = flips.flip(MAY_END);
            }
        }
        Ok(places)
    }

    /// Whether a change may give a side the win, in some state that its event treats as it does `key`.
    fn may_win(
        &mut self,
        side: usize,
        event: usize,
        key: Key<WORDS>,
        flips: Key<WORDS>,
    ) -> Result<bool, Halt> {
        let win = self.first_events[side] + usize::from(Event::Win.label());
        Ok(self.changes.touches(win, flips)
            && (!self.changes.covers(event, win)
                || !self.changes_of(side, Event::Win, key.xor(flips))?.is_empty()))
    }

    /// Adds an event to the moves, if it can happen, and the keys that it leads to to the arrivals.
    fn add_move(&mut self, key: Key<WORDS>, event: Event, moves: &mut Moves) -> Result<(), Halt> {
        let places = self.changes_of(side_of(key), event, key)?;
        if places.is_empty() {
            return Ok(());
        }
        // No `win` has been tested before the first `each_turn`.
        let is_untested = event == Event::EachTurn;
        for place in places {
            let (flips, chance) = self.changes.list[place];
            let (mut next, mut end) = self.follow(key, flips, is_untested)?;
            let side = side_of(next);
            // An `each_turn` without dice is taken at once.
            if next.has(BEFORE_TURN) && !self.begins_with_dice[side] && end.is_none() {
                let place = self.changes_of(side, Event::EachTurn, next)?.start;
                (next, end) = self.follow(next, self.changes.list[place].0, false)?;
            }
            let odd = side as u32 & self.fold;
            if end.is_none() {
                let key = if odd == 1 { self.mirror(next) } else { next };
                self.arrivals.push(Search { key, edge: moves.edges.len() as u32, number: 0 });
            }
            moves.edges.push(Edge { target: end.unwrap_or(odd), chance });
        }
        moves.ends.push((event.label(), moves.edges.len()));
        Ok(())
    }

    /// The key after a change, and the end that it means.
    #[inline(always)]
    fn follow(
        &mut self,
        key: Key<WORDS>,
        flips: Key<WORDS>,
        is_untested: bool,
    ) -> Result<(Key<WORDS>, Option<u32>), Halt> {
        if !flips.has(MAY_END) && !is_untested {
            return Ok((key.xor(flips), None));
        }
        let next = key.xor(flips).flip(if flips.has(MAY_END) { MAY_END } else { 0 });
        Ok((next, self.end(next)?))
    }

    #[inline]
    fn mirror(&self, key: Key<WORDS>) -> Key<WORDS> {
        self.changes.swap_twins(key).flip(SECOND_SIDE)
    }

    #[inline(always)]
    fn end(&mut self, key: Key<WORDS>) -> Result<Option<u32>, Halt> {
        let first = !self.changes_of(0, Event::Win, key)?.is_empty();
        let second = !self.changes_of(1, Event::Win, key)?.is_empty();
        let end =
            (first || second).then_some(if first && second { DRAW } else { u32::from(second) });
        Ok(end.inspect(|&end| self.ends[end as usize] = true))
    }

    /// Makes the moves of a state's key those of the state.
    #[inline]
    fn adapt(&self, state: u32, moves: &mut Moves) {
        if state & self.fold == 1 {
            moves.mirror();
        }
        if !self.merged.is_empty() {
            moves.edges.iter_mut().for_each(|edge| edge.target = self.standing_for(edge.target));
        }
    }

    /// By a key's two flags, the bits that no longer matter once these variables of `uses` are 0.
    fn spare_bits(&self, spent: &[usize]) -> [Key<WORDS>; 4] {
        let duel = &self.referee.setup.duel;
        let is_gone = |side: usize, action: usize| {
            duel.sides[side].actions[action].uses.is_some_and(|uses| spent.contains(&uses))
                || self.referee.setup.banned == Some((side, action))
        };
        let Relevance { acting: [a, b], waiting: [c, d], .. } = Relevance::new(duel, is_gone);
        [a, b, c, d].map(|matters| {
            let spare: Vec<_> = (0..matters.len()).filter(|&it| !matters[it]).collect();
            self.changes.layout.mask(&spare)
        })
    }
}

impl<const WORDS: usize> Graph for Packed<WORDS> {
    fn states(&self) -> usize {
        self.keys.keys.len() << self.fold
    }

    fn chances(&self) -> &[Ratio] {
        &self.changes.chances.list
    }

    fn moves(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<()> {
        if !self.recall(state, only, moves) {
            // Every move was made once before, when the states were found.
            let key = self.keys.keys[(state >> self.fold) as usize];
            self.expand(key, only, moves).map_err(failure)?;
            self.adapt(state, moves);
        }
        Ok(())
    }

    fn refusal(&self, obstacle: Obstacle) -> Error {
        refusal(obstacle)
    }

    fn is_mirrored(&self) -> bool {
        self.fold == 1
    }

    #[inline]
    fn bytes(&self) -> usize {
        let lists = 4 * (self.order.len() + self.merged.len()) + self.is_found.len();
        self.keys.bytes() + self.changes.bytes() + self.store.bytes() + lists
    }

    fn shed(&mut self) -> bool {
        self.store.close()
    }
}

impl<const WORDS: usize> Space for Packed<WORDS> {
    fn referee(&self) -> &Referee {
        &self.referee
    }

    fn unpack(&self, state: u32, variables: &mut Vec<i64>) -> Option<usize> {
        let key = self.keys.keys[(state >> self.fold) as usize];
        let key = if state & self.fold == 1 { self.mirror(key) } else { key };
        self.changes.layout.unpack(key, variables);
        (!key.has(BEFORE_TURN)).then_some(side_of(key))
    }

    #[inline]
    fn found(&self) -> u32 {
        (if self.fold == 1 { self.order.len() } else { self.keys.keys.len() }) as u32
    }

    #[inline]
    fn nth(&self, number: u32) -> u32 {
        if self.fold == 1 { self.order[number as usize] } else { number }
    }

    fn merge(&mut self) -> bool {
        let (variables, keys) = (&self.referee.setup.duel.variables, &self.keys.keys);
        let uses: Vec<_> =
            (0..variables.len()).filter(|&it| variables[it].kind == Kind::Uses).collect();
        if self.spare_bits(&uses) == [Key::ZERO; 4] {
            return false;
        }
        let (layout, fresh) = (&self.changes.layout, self.spare_bits(&[]));
        let of_uses = layout.mask(&uses);
        let (mut by_uses, mut by_spent) = (FxHashMap::default(), FxHashMap::default());
        // These take about the memory that the solver will need for what it knows of each state.
        let (mut kinds, mut firsts) = (Keys::new(1), vec![0]);
        let mut merged: Vec<_> = (0..keys.len() as u32).collect();
        for (&key, number) in keys.iter().zip(&mut merged).skip(ENDS as usize) {
            let spare = by_uses.entry(key.masked(of_uses)).or_insert_with(|| {
                let spent: Vec<_> =
                    uses.iter().copied().filter(|&it| layout.read(key, it) == 0).collect();
                if by_spent.len() == MAX_SPENT_SETS {
                    return *by_spent.get(&spent).unwrap_or(&fresh);
                }
                *by_spent.entry(spent).or_insert_with_key(|spent| self.spare_bits(spent))
            });
            let spare = spare[side_of(key) + 2 * usize::from(key.has(BEFORE_TURN))];
            if spare != Key::ZERO {
                let kind = kinds.number(key.xor(key.masked(spare))) as usize;
                firsts.extend((kind == firsts.len()).then_some(*number));
                *number = firsts[kind];
            }
        }
        // Each edge then costs a lookup, which a few states less would not pay for.
        let fewer = merged.iter().zip(0..).filter(|&(&first, number)| first != number).count();
        if fewer > keys.len() / 8 {
            self.merged = merged;
        }
        !self.merged.is_empty()
    }

    #[inline]
    fn standing_for(&self, state: u32) -> u32 {
        let first = self.merged.get((state >> self.fold) as usize);
        first.map_or(state, |first| first << self.fold | state & self.fold)
    }

    #[inline]
    fn recall(&self, state: u32, only: Option<u16>, moves: &mut Moves) -> bool {
        let is_kept = self.store.recall(((state >> self.fold) - ENDS) as usize, only, moves);
        if is_kept {
            self.adapt(state, moves);
        }
        is_kept
    }

    fn has_all_moves(&self) -> bool {
        self.store.len() + ENDS as usize == self.keys.keys.len()
    }
}

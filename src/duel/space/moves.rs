//! The moves of a packed state, made from the changes that the referee has once worked out.

use std::ops::Range;

use super::actions::PlanActions;
use crate::decision::packed::{Changes, Halt, Key, Keys, Layout, Probe};
use crate::decision::{Chooser, DRAW, ENDS, Moves};
use crate::duel::referee::{Event, Referee};
use crate::duel::twins::twins;
use crate::error::Error;
use crate::markov::Edge;
use crate::number::too_many_digits;

/// The flags of a key, which say whose turn it is, and that `each_turn` is still to come.
const SECOND_SIDE: u64 = 1;
pub(super) const BEFORE_TURN: u64 = 2;
/// Only a change has this one, unless it is known to leave each `win` false.
const MAY_END: u64 = 4;
const FLAGS: usize = 3;

#[inline]
pub(super) fn side_of<const WORDS: usize>(key: Key<WORDS>) -> usize {
    key.has(SECOND_SIDE).into()
}

/// The key of the state in which like sides have changed places.
#[inline]
pub(super) fn mirror<const WORDS: usize>(changes: &Changes<WORDS>, key: Key<WORDS>) -> Key<WORDS> {
    changes.swap_twins(key).flip(SECOND_SIDE)
}

pub(super) fn failure(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::LongChance => too_many_digits().during("in the chances of one action"),
        _ => unreachable!("the search deals with it"),
    }
}

pub(super) struct MoveGen<const WORDS: usize> {
    pub(super) referee: Referee,
    pub(super) changes: Changes<WORDS>,
    /// 1 for like sides, and else 0. A state's key has the number `state >> fold`.
    pub(super) fold: u32,
    /// The bytes that the changes may take, as may the moves that are kept.
    pub(super) room: usize,
    /// Which ends have been met.
    pub(super) ends: [bool; ENDS as usize],
    /// By side, the number that `changes` has for its first event.
    first_events: [usize; 2],
    /// The keys that a state's moves lead to.
    arrivals: Vec<Probe<WORDS>>,
    begins_with_dice: [bool; 2],
    /// How many actions each side chooses from, unless it is scripted.
    actions: [Option<usize>; 2],
    /// For a plan.
    plan: Option<PlanActions>,
}

impl<const WORDS: usize> MoveGen<WORDS> {
    pub(super) fn new(referee: Referee, room: usize) -> Self {
        let (setup, twins) = (&referee.setup, twins(&referee.setup));
        let sides = &setup.duel.sides;
        let events = [0, 1].map(|side| Event::Act(sides[side].actions.len()).label());
        let touched = (0..2).flat_map(|side| (0..events[side]).map(move |label| (side, label)));
        let touched = touched.map(|(side, label)| referee.touched(side, Event::labelled(label)));
        let mut touched: Vec<_> = touched.collect();
        let plan = setup.duel.is_plan.then(|| PlanActions::new(&referee, &mut touched));
        let layout = Layout::new(&setup.start, FLAGS, twins.as_deref());
        let mut changes = Changes::new(layout, touched.into_iter());
        plan.iter().for_each(|plan| plan.limit(&mut changes));
        Self {
            changes,
            plan,
            fold: twins.is_some().into(),
            room,
            ends: [false; ENDS as usize],
            first_events: [0, events[0].into()],
            arrivals: Vec::new(),
            begins_with_dice: [0, 1]
                .map(|side| sides[side].each_turn.formulas().any(|formula| formula.is_random())),
            actions: [0, 1]
                .map(|side| Some(sides[side].actions.len()).filter(|_| !sides[side].is_scripted)),
            referee,
        }
    }

    /// Replaces `moves` with those of a key, or with `only` the one of a label. New keys are added.
    #[inline]
    pub(super) fn expand(
        &mut self,
        keys: &mut Keys<WORDS>,
        key: Key<WORDS>,
        only: Option<u16>,
        moves: &mut Moves,
    ) -> Result<(), Halt> {
        self.changes.evict(self.room.max(1 << 16));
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
        keys.find_batch(&mut self.arrivals);
        if self.plan.is_some() {
            self.drop_ends(keys, moves)?;
        }
        for &Probe { key, edge, number } in &self.arrivals {
            let number = if number == 0 { keys.number(key) } else { number };
            moves.edges[edge as usize].target |= number << self.fold;
        }
        Ok(())
    }

    /// Leads the edges of a plan's arrivals that are ends there. A state that was found is none, so
    /// `until` is tested only for the others.
    fn drop_ends(&mut self, keys: &Keys<WORDS>, moves: &mut Moves) -> Result<(), Halt> {
        let mut kept = 0;
        for place in 0..self.arrivals.len() {
            let Probe { key, edge, number } = self.arrivals[place];
            let number = if number == 0 { keys.find(key) } else { number };
            if let Some(end) = if number == 0 { self.end(key)? } else { None } {
                moves.edges[edge as usize].target = end;
            } else {
                self.arrivals[kept] = Probe { key, edge, number };
                kept += 1;
            }
        }
        self.arrivals.truncate(kept);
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
        if let (Some(plan), Event::Act(action)) = (&mut self.plan, event) {
            let rules = (&mut self.referee, &mut self.changes);
            return plan.add_move(rules, (action, key), &mut self.arrivals, moves);
        }
        let places = self.changes_of(side_of(key), event, key)?;
        if places.is_empty() {
            return Ok(());
        }
        // No `win` has been tested before the first `each_turn`.
        let is_untested = event == Event::EachTurn;
        let changes = &self.changes.list[places.clone()];
        let is_plain = |&(flips, _): &(Key<WORDS>, u32)| !flips.has(MAY_END | BEFORE_TURN);
        if !is_untested && changes.iter().all(is_plain) {
            // Most moves can end nothing, and no `each_turn` follows them.
            let odd = |flips| side_of(key.xor(flips)) as u32 & self.fold;
            let arrival = |(edge, &(flips, _)): (usize, &(Key<WORDS>, u32))| {
                let (next, edge) = (key.xor(flips), (moves.edges.len() + edge) as u32);
                let key = if odd(flips) == 1 { mirror(&self.changes, next) } else { next };
                Probe { key, edge, number: 0 }
            };
            self.arrivals.extend(changes.iter().enumerate().map(arrival));
            let edge = |&(flips, chance): &(Key<WORDS>, u32)| Edge { target: odd(flips), chance };
            moves.edges.extend(changes.iter().map(edge));
            moves.ends.push((event.label(), moves.edges.len()));
            return Ok(());
        }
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
                let key = if odd == 1 { mirror(&self.changes, next) } else { next };
                self.arrivals.push(Probe { key, edge: moves.edges.len() as u32, number: 0 });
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

    #[inline(always)]
    fn end(&mut self, key: Key<WORDS>) -> Result<Option<u32>, Halt> {
        let first = !self.changes_of(0, Event::Win, key)?.is_empty();
        let second = !self.changes_of(1, Event::Win, key)?.is_empty();
        let end =
            (first || second).then_some(if first && second { DRAW } else { u32::from(second) });
        Ok(end.inspect(|&end| self.ends[end as usize] = true))
    }
}

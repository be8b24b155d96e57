//! The proof that a duel or a plan has no end of states, which is far quicker than counting to the limit.
//!
//! It is a loop of play that comes back to its first state, but for some variables that have moved.
//! If the loop only adds to those, and nothing else in it can tell how much further they lie, it can
//! be played again and again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::laps::{Laps, is_watched};
use super::referee::{Event, Referee};
use super::setup::Setup;

/// The most outcomes that one search looks at, the most loops that it tries, and their most events.
const MAX_OUTCOMES: usize = 20_000;
const MAX_TRIES: usize = 200;
const MAX_LENGTH: usize = 64;
/// The most ways of one action that are tried one by one.
const MAX_WAYS: usize = 4;

/// A loop that can be played for ever.
pub(super) struct Loop {
    /// By variable, what each time round adds.
    pub(super) shift: Vec<i64>,
    /// The actions in it that change those which move, each with its side.
    pub(super) actions: Vec<(usize, usize)>,
}

/// A moment of a fight that goes on: its variables, its side, and whether `each_turn` is to come.
type Moment = (Vec<i64>, usize, bool);

/// A moment, with the place of the one before it and the event between them.
type Node = (Moment, Option<(usize, Event)>);

/// Looks for a loop that moves a variable one way, in the play from a state in which `side` acts.
pub(super) fn find_loop(
    referee: &Referee,
    side: usize,
    state: &[i64],
    (variable, rises): (usize, bool),
) -> Option<Loop> {
    // Its own referee, since what it learns of horizons is no part of the search for states.
    let (setup, mut referee) =
        (&referee.setup, Referee::new(referee.setup.clone(), referee.rolls.afresh()));
    let is_free: Vec<_> = (0..state.len())
        .map(|it| [false, true].map(|rises| !is_watched(setup, state, it, rises)))
        .collect();
    // How far the variables have moved in ways that the end of the fight depends on.
    let harm = |from: &[i64], to: &[i64]| -> u64 {
        let harmed = (0..to.len()).filter(|&it| !is_free[it][usize::from(to[it] > from[it])]);
        harmed.fold(0, |sum, it| to[it].abs_diff(from[it]).saturating_add(sum))
    };
    let may_repeat = |from: &Moment, to: &Moment| {
        let mut moved = (0..state.len()).filter(|&it| from.0[it] != to.0[it]);
        (from.1, from.2) == (to.1, to.2)
            && to.0[variable].cmp(&from.0[variable]) == rises.cmp(&!rises)
            && moved.all(|it| setup.duel.variables[it].kind.is_unbounded())
            && harm(&from.0, &to.0) == 0
    };
    let mut nodes: Vec<Node> = vec![((state.to_vec(), side, false), None)];
    let mut seen = FxHashSet::from_iter([nodes[0].0.clone()]);
    let (mut open, mut outcomes, mut tries) = (BinaryHeap::from([Reverse((0, 0))]), 0, 0);
    while outcomes < MAX_OUTCOMES && tries < MAX_TRIES {
        let Reverse((_, place)) = open.pop()?;
        let path = std::iter::successors(Some(place), |&it| nodes[it].1.map(|before| before.0));
        let path: Vec<_> = path.take(MAX_LENGTH).collect();
        for length in (1..path.len()).filter(|&it| may_repeat(&nodes[path[it]].0, &nodes[place].0))
        {
            let lap: Vec<_> = path[..=length].iter().rev().map(|&it| &nodes[it]).collect();
            tries += 1;
            if let Some(found) = prove(setup, &mut referee, &lap) {
                return Some(found);
            }
        }
        for (event, moment) in successors(&mut referee, &nodes[place].0)? {
            outcomes += 1 + state.len() / 16;
            if seen.insert(moment.clone()) {
                open.push(Reverse((harm(state, &moment.0), nodes.len())));
                nodes.push((moment, Some((place, event))));
            }
        }
    }
    None
}

/// The moments that can follow one, unless a formula fails, which the search for states will tell.
fn successors(referee: &mut Referee, moment: &Moment) -> Option<Vec<(Event, Moment)>> {
    let (duel, &(ref state, side, is_waiting)) = (referee.setup.duel.clone(), moment);
    let events: Vec<_> = if is_waiting {
        vec![Event::EachTurn]
    } else if duel.sides[side].is_scripted {
        referee.script(side, state).ok()?.iter().map(|option| Event::Act(option.0)).collect()
    } else {
        (0..duel.sides[side].actions.len()).map(Event::Act).collect()
    };
    let mut found = Vec::new();
    for event in events.into_iter().chain([Event::Pass]) {
        if event != Event::Pass || found.is_empty() {
            let mut add = |state: &[i64], _, ends_turn: bool| {
                found.push((event, (state.to_vec(), side ^ usize::from(ends_turn), ends_turn)));
            };
            referee.play(side, event, state, &mut add).ok()?;
        }
    }
    let setup = &referee.setup;
    let is_open = |side: usize, state: &[i64]| {
        matches!(setup.holds(&duel.sides[side].win, side, state, &[]), Ok(None | Some(false)))
    };
    found.retain(|(_, moment)| is_open(0, &moment.0) && is_open(1, &moment.0));
    (!referee.rolls.was_cut_short).then_some(found)
}

/// The loop from the first of these nodes to the last, if it can be played for ever.
fn prove(setup: &Setup, referee: &mut Referee, lap: &[&Node]) -> Option<Loop> {
    let (first, last) = (&lap.first()?.0.0, &lap.last()?.0.0);
    let shift: Vec<_> = last.iter().zip(first).map(|(last, first)| last - first).collect();
    let (laps, mut actions) = (Laps { setup, shift: &shift }, Vec::new());
    for pair in lap.windows(2) {
        let (&(ref state, side, _), (_, event)) = (&pair[0].0, pair[1].1?);
        let &(ref after, _, ends_turn) = &pair[1].0;
        if !laps.are_alike(side, event, state, None) {
            // One way may still repeat, as a miss does however hard the blow has become.
            let Event::Act(action) = event else { return None };
            let ways = referee.locals_between((side, action), [state, after], ends_turn);
            let mut ways = ways.iter().take(MAX_WAYS);
            ways.find(|locals| laps.are_alike(side, event, state, Some(locals)))?;
        }
        if let Event::Act(action) = event
            && (0..shift.len()).any(|it| shift[it] != 0 && after[it] != state[it])
        {
            actions.push((side, action));
        }
    }
    Some(Loop { shift, actions })
}

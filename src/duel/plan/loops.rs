//! The loops that leave a plan without an answer, found and named.

use rustc_hash::FxHashMap;

use super::compile::Compiled;
use crate::budget::Budget;
use crate::decision::{ENDS, Fate, Moves, Planned};
use crate::duel::referee::{Event, Referee};
use crate::duel::rolls::Rolls;
use crate::duel::rules::variables_in;
use crate::duel::setup::Setup;
use crate::duel::space::Space;
use crate::error::{Error, Result, brief, listed};
use crate::markov::Components;
use crate::number::digits::grouped;

/// The most states that are made in search of a loop in which a total grows.
const PROBED: usize = 30_000;
/// The most actions and variables that a message lists.
const LISTED: usize = 8;

impl Setup {
    /// A plan's state as `star = 12, drops = 0`, after `before` unless it has no variables.
    pub(super) fn called(&self, before: &str, state: &[i64]) -> String {
        self.called_but(before, state, &[])
    }

    fn called_but(&self, before: &str, state: &[i64], left_out: &[usize]) -> String {
        let shown = self.duel.owned_by(Some(0)).filter(|it| !left_out.contains(it));
        let values =
            shown.map(|it| format!("{} = {}", brief(&self.duel.variables[it].name), state[it]));
        let values = listed(values, LISTED);
        if values.is_empty() { values } else { format!("{before}{values}") }
    }

    /// The actions among some labels, such as `` `buy`, `sell` ``.
    fn actions_called(&self, mut labels: Vec<u16>) -> String {
        labels.sort_unstable();
        labels.dedup();
        let name = |action| format!("`{}`", brief(self.duel.action_name(0, action)));
        listed(labels.into_iter().filter_map(Event::action).map(name), LISTED)
    }
}

/// Why there is no score from a `start` that has another fate than to end.
pub(super) fn why_no_score(
    space: &mut dyn Space,
    planned: &Planned,
    start: u32,
    compiled: &Compiled,
) -> Result<Error> {
    let (fate, mut moves) = (planned.fates[start as usize], Moves::default());
    let only =
        |state: u32| Some(planned.policy[state as usize]).filter(|_| fate == Fate::Unbounded);
    let mut components = Components::default();
    components.reset(space.states());
    // The first part that is finished is one that leads to no other of this fate.
    let members = components.next(start, |state, list| {
        space.moves(state, only(state), &mut moves)?;
        let targets = moves.edges.iter().map(|edge| edge.target);
        list.extend(targets.filter(|&target| planned.fates[target as usize] == fate));
        Result::<_>::Ok(())
    })?;
    let (members, mut labels, mut state) = (members.unwrap_or_default(), Vec::new(), Vec::new());
    for &member in members {
        space.moves(member, only(member), &mut moves)?;
        labels.extend(
            moves.iter().map(|it| it.0).filter(|it| !labels.contains(it)).collect::<Vec<_>>(),
        );
    }
    let (setup, nearest) = (&compiled.setup, members.iter().copied().min().unwrap_or(start));
    space.unpack(nearest, &mut state);
    let actions = setup.actions_called(labels);
    let round = match members.len() {
        1 if fate == Fate::Unbounded => format!("a loop of {actions}"),
        1 => format!("a loop of {actions} that changes nothing"),
        states => format!("a loop of {actions} through {} states", grouped(states)),
    };
    if fate == Fate::Unbounded {
        let (total, from) = (&compiled.totals[0].rest, setup.called(" from ", &state));
        let error = Error::invalid(format!(
            "the score has no bound: play{from} can go round {round} as often as it likes, and `{}` gets better each time",
            brief(total.text())
        ));
        let cure =
            "limit an action with `uses`, give it a cost, or add `or rolls >= 100` to `until`";
        return Ok(total.blame(error.cure(cure)));
    }
    let mut may_end = false;
    for state in ENDS..space.states() as u32 {
        space.moves(state, None, &mut moves)?;
        may_end |= moves.edges.iter().any(|edge| edge.target < ENDS);
        if may_end {
            break;
        }
    }
    let until = setup.duel.sides[0].win.as_ref().expect("a plan has an `until`");
    let (verb, cure) = match may_end {
        true => (
            "is sure to reach",
            "let `until` hold there too; for the best chance of the goal, make that the total to maximize",
        ),
        false => ("ever reaches", "look at `until`, and at what the actions change"),
    };
    let place = match setup.called("", &state) {
        at if nearest == start => {
            format!("at the start{}{at},", if at.is_empty() { "" } else { ", " })
        }
        at => format!("it can come to {at}, where"),
    };
    let there = match actions.is_empty() {
        true => "no action is available".to_owned(),
        false => format!("all that is left is {round}"),
    };
    let error =
        Error::invalid(format!("no play {verb} `{}`: {place} {there}", brief(until.text())));
    Ok(until.blame(error.cure(cure)))
}

/// A state on the path of a search, and the moves that are still to be tried from it.
struct Visit {
    state: Vec<i64>,
    /// The move that led to it.
    label: u16,
    untried: Vec<(u16, Vec<i64>)>,
}

/// Refuses a total whose states have no end: play can come back to a state with nothing changed
/// but a count that only the total reads. A loop that this misses meets the limit on states.
pub(super) fn refuse_open_totals(compiled: &Compiled, budget: &Budget) -> Result<()> {
    let Compiled { setup, open, .. } = compiled;
    if open.is_empty() {
        return Ok(());
    }
    let mut referee = Referee::new(setup.clone(), Rolls::new(setup, budget));
    // By a state without those counts, its place on the path while it is there.
    let mut places = FxHashMap::<Vec<i64>, usize>::default();
    let (mut path, mut made) = (Vec::<Visit>::new(), 0);
    let mut next = Some((0, setup.start.clone()));
    while let Some((label, state)) = next.filter(|_| made < PROBED && !referee.rolls.was_cut_short)
    {
        let mut key = state.clone();
        open.iter().for_each(|&variable| key[variable] = 0);
        let is_alike = |visit: &&Visit| {
            (0..key.len()).all(|it| open.contains(&it) || visit.state[it] == key[it])
        };
        if let Some(&place) = places.get(&key) {
            let earlier = path.get(place).filter(is_alike);
            let grown =
                earlier.and_then(|it| open.iter().find(|&&own| it.state[own] != state[own]));
            if let Some(&grown) = grown {
                let labels = path[place + 1..].iter().map(|it| it.label).chain([label]).collect();
                return Err(unplannable(compiled, grown, labels, &state));
            }
        } else if setup.holds(&setup.duel.sides[0].win, 0, &state, &[])? != Some(true) {
            places.insert(key, path.len());
            let mut untried = Vec::new();
            for event in (0..setup.duel.sides[0].actions.len()).map(Event::Act).chain([Event::Pass])
            {
                if event != Event::Pass || untried.is_empty() {
                    let mut each =
                        |next: &[i64], _, _| untried.push((event.label(), next.to_vec()));
                    referee.play(0, event, &state, &mut each)?;
                }
            }
            made += untried.len();
            path.push(Visit { state, label, untried });
        }
        while path.pop_if(|visit| visit.untried.is_empty()).is_some() {}
        next = path.last_mut().and_then(|visit| visit.untried.pop());
    }
    Ok(())
}

fn unplannable(compiled: &Compiled, grown: usize, labels: Vec<u16>, state: &[i64]) -> Error {
    let setup = &compiled.setup;
    let mut rests = compiled.totals.iter().map(|total| &total.rest);
    let total = rests.find(|it| variables_in(it).any(|read| read == grown));
    let total = total.unwrap_or(&compiled.totals[0].rest);
    let (name, from) = (
        brief(&setup.duel.variables[grown].name),
        setup.called_but(" from ", state, &compiled.open),
    );
    let error = Error::invalid(format!(
        "`{}` cannot be planned for: it is no plain sum of `{name}`, so each value of that is another state, and a loop of {}{from} changes it without end",
        brief(total.text()),
        setup.actions_called(labels),
    ));
    total.blame(error.cure(format!(
        "make it a sum, as in `a + 2 * {name}`; cap it, as in `min({name}, 100)`; or add `or rolls >= 100` to `until`"
    )))
}

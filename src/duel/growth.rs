//! The message for a duel with too many states, which names the variable that grows.

use super::rules::{Kind, variables_in};
use super::setup::Setup;
use crate::decision::ENDS;
use crate::error::{Error, brief};
use crate::message::{message, setting};

/// The most states that are looked at in each half of the search.
const SAMPLE: u32 = 100_000;

/// The error for a search that found the states below `end`, and `passed` a limit on their number
/// or else the one on memory.
#[cold]
pub(super) fn too_many_states(
    setup: &Setup,
    end: u32,
    unpack: impl Fn(u32, &mut Vec<i64>),
    passed: Option<u64>,
) -> Error {
    let duel = &setup.duel;
    let mut ranges: Vec<_> = setup.start.iter().map(|&start| (start, start)).collect();
    let mut widen = |from: u32, to: u32| {
        let mut state = Vec::new();
        for number in (from..to).rev().step_by(((to - from) / SAMPLE) as usize | 1) {
            unpack(number, &mut state);
            ranges
                .iter_mut()
                .zip(&state)
                .for_each(|(range, &value)| *range = (range.0.min(value), range.1.max(value)));
        }
        ranges.iter().map(|(low, high)| high - low).collect::<Vec<_>>()
    };
    let middle = ENDS.midpoint(end);
    let (early, late) = (widen(ENDS, middle), widen(middle, end));
    // A variable that `win` reads is likely to end the fight before it grows far.
    let deciding: Vec<_> =
        duel.sides.iter().flat_map(|side| &side.win).flat_map(variables_in).collect();
    let suspicion = |&variable: &usize| {
        let is_free = matches!(
            duel.variables[variable].kind,
            Kind::State | Kind::Carried(_) | Kind::Since(_)
        );
        let growth = late[variable] - early[variable];
        let is_ignored = !deciding.contains(&variable);
        std::cmp::Reverse((growth > 0, is_free, is_ignored, growth, late[variable]))
    };
    let mut suspects: Vec<_> = (0..ranges.len()).filter(|&variable| late[variable] > 0).collect();
    suspects.sort_by_key(suspicion);

    let (message, limit) = match passed {
        None => ("the duel's states pass the limit on memory".into(), "max_bytes"),
        Some(states) => (format!("the duel passes the limit of {states} states"), "max_states"),
    };
    let Some(&first) = suspects.first() else {
        return Error::limit(message).cure(message!["raise ", setting(limit)]);
    };
    let grows = |variable: usize| late[variable] > early[variable];
    let named =
        suspects.iter().copied().filter(|&variable| variable == first || grows(variable)).take(4);
    let named = named.map(|variable| {
        let (low, high) = ranges[variable];
        format!("`{}` ({low} to {high})", brief(duel.name_for(0, variable)))
    });
    let how = if grows(first) { "still growing:" } else { "the widest variable is" };
    let variable = &duel.variables[first];
    let name = brief(duel.name_for(variable.side.unwrap_or(0), first));
    let clamp = match variable.kind {
        Kind::State => format!("clamp it, as in `{name} = clamp({name}, 0, 100)`"),
        Kind::Carried(_) => {
            format!(
                "clamp it where it changes, as in `{0} = clamp({0}, 0, 100)`",
                brief(&variable.name)
            )
        }
        Kind::Since(_) => "clamp it in the table's formulas, as in min(since(...), 50)".to_owned(),
        _ => "use smaller numbers".to_owned(),
    };
    let named = named.collect::<Vec<_>>().join(", ");
    Error::limit(format!("{message}; {how} {named}"))
        .cure_or_raise(&clamp, limit)
        .at(&variable.place)
}

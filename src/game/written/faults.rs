//! Why a search of a written game has no answer.

use super::ruleset::Ruleset;
use crate::error::{Error, brief};
use crate::game::meter::{Limit, Stop};
use crate::game::outcome::GameOutcome;

impl Ruleset {
    fn shown(&self, state: &[i64]) -> String {
        brief(self.spell(state, true))
    }

    pub fn too_many_moves(&self, rule: Option<usize>, state: &[i64]) -> Error {
        let place = rule.map_or(&self.place, |rule| &self.rules[rule].place);
        Error::limit(format!(
            "the moves of one position pass the limit of 10^9 steps, when {}",
            self.shown(state)
        ))
        .cure("narrow the ranges, so that they hold little besides the legal moves")
        .at(place)
    }

    /// For a search that started at `first`, and had come to `last` when it passed a limit.
    pub fn outgrown(&self, limit: Limit, first: &[i64], last: &[i64]) -> Stop {
        let advice = "use smaller numbers, or sort lists whose order does not matter";
        let error = self.runaway(limit, first, last);
        error.unwrap_or_else(|| limit.error(advice).at(&self.place)).into()
    }

    /// The same, if a variable has grown enough to be the cause.
    pub fn runaway(&self, limit: Limit, first: &[i64], last: &[i64]) -> Option<Error> {
        let size = |numbers: &[i64]| numbers.iter().copied().max_by_key(|n| n.abs()).unwrap_or(0);
        let sizes = self.variables.iter().map(|variable| {
            (variable, size(&first[variable.slots.clone()]), size(&last[variable.slots.clone()]))
        });
        let (variable, first, last) = sizes
            .max_by_key(|(_, first, last)| last.abs() - first.abs())
            .filter(|(_, first, last)| last.abs() - first.abs() > 100)?;
        let name = brief(&variable.name.text);
        let error = limit.error(&format!("if it grows without end, bound `{name}` with a `when`"));
        let error = error.during(format_args!("and `{name}` has gone from {first} to {last}"));
        Some(error.at(&variable.name.place))
    }

    /// For a `win`, a `draw` or, in misère play, a `lose` that holds in a part of a sum.
    pub fn ends_outright(&self, outcome: GameOutcome, state: &[i64]) -> Stop {
        let error = Error::invalid(format!(
            "sums and Grundy values need a game that ends for lack of moves, and `{outcome}` ends this one when {}",
            self.shown(state)
        ));
        let error = error.cure(match outcome {
            GameOutcome::Win => {
                "bar the moves that lead there with `when`, or ask for its outcome alone"
            }
            GameOutcome::Lose => "leave no move there, with `when`, or solve it alone",
            GameOutcome::Draw => "make that a loss, or ask for its outcome alone",
        });
        let conditions = self.endings.iter().filter(|ending| ending.0 == outcome);
        Stop::NoValue(conditions.fold(error, |error, (_, condition)| condition.blame(error)))
    }

    pub fn never_settles(&self, state: &[i64]) -> Stop {
        let error = Error::invalid(format!(
            "sums and Grundy values need a game without draws, and play from {} can go on for ever or end early",
            self.shown(state)
        ));
        let cure = "ask for its outcome alone, or bar the moves that lead back and leave out `win` and `draw`";
        Stop::NoValue(error.cure(cure).at(&self.place))
    }

    pub fn loops_and_splits(&self) -> Stop {
        let rule = self.rules.iter().find(|rule| rule.into.len() > 1);
        let error =
            Error::invalid("a game with `into` needs Grundy values, and this one has loops");
        let cure = "make each position that a move leaves smaller than the one before";
        Stop::NoValue(error.cure(cure).at(rule.and_then(|rule| rule.place.as_ref())))
    }

    pub fn scores_for_ever(&self, again: &[i64]) -> Stop {
        let error = Error::invalid(format!(
            "a game with `gain` must end, and play can come back to {}",
            self.shown(again)
        ));
        Stop::NoValue(
            error.cure("count the turns in a variable, and stop at a limit").at(&self.place),
        )
    }
}

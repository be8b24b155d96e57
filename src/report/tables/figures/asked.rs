//! The figures that are asked for, and whether they go together.

use crate::analysis::figure::{Aim, Figure};
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::number::{Number, Ratio};

/// What `tune` and `sweep` both ask.
pub struct Asked<'a> {
    pub stat: &'a str,
    /// Each is `FIGURE` or `FIGURE = X`.
    pub figures: &'a [String],
    pub until: Option<&'a str>,
    pub hp: Option<&'a str>,
    pub next: bool,
}

/// A number of the question, and whether it is a percentage.
pub fn read(name: &'static str, number: impl Number) -> Result<(Ratio, bool)> {
    number.read().map_err(|error| error.during(format_args!("for `{name}`")))
}

impl Asked<'_> {
    /// The goal or the kill, once the figures are seen to go with it and with each other.
    pub(super) fn aim(&self, figures: &[Figure]) -> Result<Option<Aim>> {
        let (until, hp) = (setting("until"), setting("hp"));
        let of_wait = figures.iter().find(|figure| figure.is_of_wait());
        if figures.iter().any(Figure::is_score) && figures.iter().any(|it| *it != figures[0]) {
            return Err(Error::invalid(
                "a score is a duel's or a plan's, and shares a sweep with no other figure",
            )
            .cure("ask for them in two sweeps"));
        }
        if self.next && !figures.iter().any(Figure::is_of_roll) {
            return Err(Error::invalid(format!(
                "`{}` is no figure of the coming roll",
                brief(&figures[0])
            ))
            .cure(message!["leave out ", setting("next")]));
        }
        match (of_wait, self.until, self.hp) {
            (None, None, None) => Ok(None),
            (Some(_), Some(goal), None) => Ok(Some(Aim::Goal(goal.into()))),
            (Some(_), None, Some(points)) => Ok(Some(Aim::Kill(read("hp", points)?.0))),
            (_, Some(_), Some(_)) => {
                Err(Error::invalid("a wait is for a goal or for a kill, not both").cure(message![
                    "leave out ",
                    until,
                    " or ",
                    hp
                ]))
            }
            (Some(figure), ..) => Err(Error::invalid(format!(
                "`{figure}` is a figure of a wait, and there is nothing to wait for"
            ))
            .cure(message!["give ", until.to("GOAL"), " or ", hp.to("N")])),
            (None, goal, _) => {
                let given = if goal.is_some() { until } else { hp };
                let whose = if figures[0].is_score() { "the file's own goal" } else { "one roll" };
                Err(Error::invalid(message![
                    format!("`{}` is a figure of {whose}, so ", brief(&figures[0])),
                    given.clone(),
                    " has no effect"
                ])
                .cure(message![
                    "leave out ",
                    given,
                    ", or ask for mean, p90 or within(N)"
                ]))
            }
        }
    }
}

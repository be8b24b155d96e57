//! One turn of a game as data, for a front end that draws the position and offers its moves.

use std::io::{self, Write};

use serde::Serialize;

use super::rules::GameRules;
use crate::error::Result;
use crate::game::{Choice, Part, Play, Position, Solution};
use crate::number::Ratio;
use crate::report::Context;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object};
use crate::report::text::{Columns, heading};

/// A position's parts, its legal moves with where each leads, and the move that the solver would
/// make, as text or JSON.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TurnQuestion {
    /// A move to make first, written as for [`Play::make_move`].
    pub made: Option<String>,
    /// The most moves to list, if not 1,000. Those of a heap past 1,000 are never listed.
    pub options: Option<u64>,
    /// Where the rules differ from the usual ones.
    pub rules: GameRules,
}

impl TurnQuestion {
    /// Reads a position as [`SolveQuestion::ask`](super::SolveQuestion::ask) does.
    ///
    /// # Errors
    /// As there, and if `made` is no legal move.
    pub fn ask(&self, position: &str, context: &Context) -> Result<Report> {
        let (budget, position) = (&context.budget, self.rules.position(position, context)?);
        let mut play = Play::new(self.rules.solver().max_moves(1), position, budget)?;
        self.made.iter().try_for_each(|made| play.make_move(made))?;
        let made = play.history().last().map(|(name, gain)| (name.to_owned(), gain.clone()));
        let most = usize::try_from(self.options.unwrap_or(1000)).unwrap_or(usize::MAX);
        let (options, has_more) = play.choices(most, budget)?;
        let (solution, reply) = (play.solution(budget)?, play.best_choice(budget)?);
        let position = play.position().clone();
        Ok(Report::of(Turn { position, made, solution, options, has_more, reply }))
    }
}

struct Turn {
    position: Position,
    made: Option<(String, Ratio)>,
    solution: Solution,
    options: Vec<Choice>,
    has_more: bool,
    reply: Option<Choice>,
}

fn standing(position: &Position, solution: &Solution) -> impl Serialize {
    object! {
        position: position.to_string(),
        outcome: solution.outcome().name(),
        grundy: solution.grundy().map(ToString::to_string),
        score: solution.score().map(ToString::to_string),
    }
}

fn coordinates(part: &Part) -> Vec<String> {
    part.coordinates().iter().map(ToString::to_string).collect()
}

fn part(part: &Part) -> impl Serialize {
    let game = part.game();
    let kind = match game.draft() {
        Some(_) => "file",
        None if game.is_piece() => "piece",
        None => "heaps",
    };
    object! {
        game: game.to_string(),
        kind,
        at: coordinates(part),
        variables: list(part.variables(), |(name, is_list, values)| object! { name, is_list, values }),
        stats: list(part.stats(), |(name, value)| object! { name, value: value.to_string() }),
    }
}

impl Turn {
    fn option<'a>(&self, choice: &'a Choice) -> impl Serialize + use<'a> {
        // A move that splits leaves several parts in the place of one.
        let left = choice.to.parts().len() + 1 - self.position.parts().len();
        object! {
            name: &choice.name,
            part: choice.part,
            to: list(&choice.to.parts()[choice.part..][..left], coordinates),
            gain: choice.gain.to_string(),
            #[serde(flatten)] standing: standing(&choice.to, &choice.then),
        }
    }
}

impl Answer for Turn {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        heading(out, &format!("{}: {}", self.position, self.solution.outcome()))?;
        let mut columns = Columns::new(&["move", "leads to", "for the opponent"]);
        for Choice { name, to, then, .. } in &self.options {
            columns.row([name, &to.to_string(), then.outcome().name()]);
        }
        columns.write(out)?;
        if self.has_more { writeln!(out, "...") } else { Ok(()) }
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let all = object! {
            #[serde(flatten)] standing: standing(&self.position, &self.solution),
            reason: self.solution.reason(),
            made: self.made.as_ref().map(|(name, gain)| object! { name, gain: gain.to_string() }),
            parts: list(self.position.parts(), part),
            options: list(&self.options, |choice| self.option(choice)),
            more_options: self.has_more,
            reply: self.reply.as_ref().map(|choice| self.option(choice)),
        };
        json::line(out, all)
    }
}

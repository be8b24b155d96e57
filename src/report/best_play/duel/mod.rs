//! Best play in a fight.

mod text;

use std::io::{self, Write};

use super::chart;
use super::scores::{Action, Point, Scores, Worth, actions_json};
use crate::duel::{ActionScore, Duel, DuelSolution};
use crate::error::Result;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, object, quantity};
use crate::report::plot::Captions;
use crate::report::{Choices, Context, Source, csv};

/// Best play in a file's turn-based fight.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DuelQuestion {
    /// Also finds what each side loses without each action.
    pub worth: bool,
    /// Gives fractions, even if they take minutes.
    pub exact: bool,
    /// Also solves the fight from other starts, so that its picture can be a curve. With `worth`
    /// and without `along`, the picture is of the actions' worth instead.
    pub plot: bool,
    /// The starting value that the curve varies, if not the first variable.
    pub along: Option<String>,
}

impl DuelQuestion {
    /// Solves the fight in the chosen scenario.
    ///
    /// # Errors
    /// If the file has no duel or the choices do not fit it, and as for
    /// [`Duel::solve`](crate::Duel::solve).
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let mut duel = choices.duel(source, context)?;
        if self.along.is_some() || self.plot && !self.worth {
            duel = duel.with_curve(self.along.as_deref())?;
        }
        duel = if self.exact { duel.exact() } else { duel };
        duel = if self.worth { duel.with_worth() } else { duel };
        let solution = duel.solve(&context.budget)?;
        solution.notes().iter().for_each(|note| context.note(note));
        let title = duel.sides().join(" against ") + &choices.described();
        Ok(Report::of(Solved { question: self.clone(), duel, title, solution }))
    }
}

struct Solved {
    question: DuelQuestion,
    duel: Duel,
    title: String,
    solution: DuelSolution,
}

fn actions(actions: &[ActionScore]) -> Vec<Action<'_>> {
    let each = actions.iter();
    each.map(|it| Action { name: it.action(), score: Some(it.score()), is_best: it.is_best() })
        .collect()
}

impl Solved {
    fn scores(&self) -> Scores<'_> {
        let worth = self.solution.worth().iter().map(|it| Worth {
            side: Some(it.side()),
            action: it.action(),
            without: Some(it.without()),
            worth: Some(it.worth()),
        });
        let curve = self.solution.curve().map(|(variable, points)| {
            let points = points.iter().map(|(at, opening)| Point {
                at: (*at).into(),
                score: Some(opening.score()),
                actions: actions(opening.actions()),
            });
            (variable, points.collect())
        });
        Scores {
            is_duel: true,
            is_chance: true,
            best: self.solution.score(),
            actions: actions(self.solution.actions()),
            worth: self.question.worth.then(|| worth.collect()),
            curve,
        }
    }
}

impl Answer for Solved {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Self { question, duel, title, solution } = &*self;
        text::write(out, title, duel.sides()[0], solution, &self.scores(), question.exact)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let scores = self.scores();
        let all = object! {
            sides: self.duel.sides(),
            score: quantity(scores.best),
            win: quantity(self.solution.win()),
            draw: quantity(self.solution.draw()),
            lose: quantity(self.solution.lose()),
            states: self.solution.states(),
            actions: actions_json(&scores.actions),
            #[serde(flatten)] rest: scores.optional_keys(),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let solution = &self.solution;
        let figures = [solution.score(), solution.win(), solution.draw(), solution.lose()];
        self.scores().csv(out, "duel_score,duel_win,duel_draw,duel_lose", &figures)
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let aim = format!("score of {}", self.duel.sides()[0]);
        Ok(chart::svg(&self.scores(), &aim, &self.title, captions))
    }

    fn policy(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"side,")?;
        self.solution
            .variables()
            .iter()
            .try_for_each(|name| write!(out, "{},", csv::text(name)))?;
        out.write_all(b"action,score\n")?;
        for decision in self.solution.policy() {
            write!(out, "{},", csv::text(decision.side()))?;
            for value in decision.values() {
                value.iter().try_for_each(|value| write!(out, "{value}"))?;
                out.write_all(b",")?;
            }
            let action = csv::text(decision.action().unwrap_or(""));
            writeln!(out, "{action},{}", csv::value(&decision.score()))?;
        }
        Ok(())
    }
}

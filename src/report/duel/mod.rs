//! Best play in a fight.

mod chart;
mod text;

use std::io::{self, Write};

pub(super) use chart::{Point, curve};
pub(super) use text::{chance, may_be_zero, points};

use super::answer::{Answer, Report};
use super::json::{self, list, object, quantity};
use super::plot::Captions;
use super::{Choices, Context, Source, csv};
use crate::duel::{ActionScore, Duel, DuelSolution};
use crate::error::Result;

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

fn openings(actions: &[ActionScore]) -> impl serde::Serialize {
    list(actions, |action| {
        object! { action: action.action(), score: quantity(action.score()), best: action.is_best() }
    })
}

impl Answer for Solved {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        text::write(out, &self.title, self.duel.sides()[0], &self.solution, self.question.exact)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let worth = object! {
            worth: list(self.solution.worth(), |action| object! {
                side: action.side(),
                action: action.action(),
                without: quantity(action.without()),
                worth: quantity(action.worth()),
            }),
        };
        let curve = self.solution.curve().map(|(variable, points)| {
            object! {
                variable,
                points: list(points, |(at, opening)| object! {
                    at,
                    score: quantity(opening.score()),
                    actions: openings(opening.actions()),
                }),
            }
        });
        let all = object! {
            sides: self.duel.sides(),
            score: quantity(self.solution.score()),
            win: quantity(self.solution.win()),
            draw: quantity(self.solution.draw()),
            lose: quantity(self.solution.lose()),
            states: self.solution.states(),
            actions: openings(self.solution.actions()),
            #[serde(flatten)] worth: self.question.worth.then_some(worth),
            #[serde(flatten)] curve: curve.map(|curve| object! { curve }),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let solution = &self.solution;
        if self.question.worth {
            writeln!(out, "side,action,without,worth")?;
            return solution.worth().iter().try_for_each(|action| {
                let [side, name] = [action.side(), action.action()].map(csv::text);
                let [without, worth] = [action.without(), action.worth()].map(csv::value);
                writeln!(out, "{side},{name},{without},{worth}")
            });
        }
        let whole = [solution.score(), solution.win(), solution.draw(), solution.lose()];
        let whole = whole.map(csv::value).join(",");
        writeln!(out, "action,score,best,duel_score,duel_win,duel_draw,duel_lose")?;
        if solution.actions().is_empty() {
            writeln!(out, ",{},,{whole}", csv::value(solution.score()))?;
        }
        solution.actions().iter().try_for_each(|action| {
            let (name, score) = (csv::text(action.action()), csv::value(action.score()));
            writeln!(out, "{name},{score},{},{whole}", action.is_best())
        })
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let (Self { title, solution, .. }, first) = (&*self, self.duel.sides()[0]);
        Ok(match solution.curve() {
            Some((variable, points)) => {
                chart::scores(title, first, variable, points, captions).svg(captions)
            }
            None if solution.worth().is_empty() => {
                chart::openings(title, first, solution).svg(captions)
            }
            None => chart::worth(title, solution).svg(captions),
        })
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

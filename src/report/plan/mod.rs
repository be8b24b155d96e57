//! One player's best choices.

mod chart;
mod rules;
mod text;

use std::io::{self, Write};

use rules::Summary;
use text::Wording;

use super::answer::{Answer, Report};
use super::json::{self, list, object, quantity};
use super::plot::Captions;
use super::{Choices, Context, Source, csv};
use crate::duel::{PlanAction, PlanSolution};
use crate::error::Result;
use crate::number::Quantity;

/// The best choices in a file's plan.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlanQuestion {
    /// Also finds what is lost without each action.
    pub worth: bool,
    /// Gives fractions, even if they take minutes.
    pub exact: bool,
    /// Also solves the plan from other starts, so that its picture can be a curve. With `worth`
    /// and without `along`, the picture is of the actions' worth instead.
    pub plot: bool,
    /// The starting value that the curve varies, if not the first variable.
    pub along: Option<String>,
}

impl PlanQuestion {
    /// Solves the plan in the chosen scenario.
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let mut plan = choices.plan(source, context)?;
        if self.along.is_some() || self.plot && !self.worth {
            plan = plan.with_curve(self.along.as_deref());
        }
        plan = if self.exact { plan.exact() } else { plan };
        plan = if self.worth { plan.with_worth() } else { plan };
        let mut solution = plan.solve(&context.budget)?;
        if self.exact && solution.score().exact().is_none() {
            context.note("the fractions would grow too long, so the score has true bounds instead");
        }
        let wording = Wording::new(&plan, &solution, choices.described())?;
        let summary = Summary::of(&mut solution, &context.budget)?;
        Ok(Report::of(Solved { question: self.clone(), wording, summary, solution }))
    }
}

struct Solved {
    question: PlanQuestion,
    wording: Wording,
    summary: Summary,
    solution: PlanSolution,
}

fn actions(actions: &[PlanAction]) -> impl serde::Serialize {
    list(actions, |action| {
        object! { action: action.action(), score: action.score().map(quantity), best: action.is_best() }
    })
}

fn cell(figure: Option<&Quantity>) -> String {
    csv::optional(figure.map(csv::value))
}

impl Answer for Solved {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.wording.write(out, &self.solution, &self.summary, self.question.exact)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Self { wording, summary, solution, .. } = &*self;
        let worth = list(solution.worth(), |action| {
            object! {
                action: action.action(),
                without: action.without().map(quantity),
                worth: action.worth().map(quantity),
            }
        });
        let curve = solution.curve.as_ref().map(|(variable, points)| {
            object! {
                variable,
                points: list(points, |(at, (score, first))| object! {
                    at: at.to_f64(),
                    score: score.as_ref().map(quantity),
                    actions: actions(first),
                }),
            }
        });
        let all = object! {
            score: quantity(solution.score()),
            states: solution.states(),
            actions: actions(solution.actions()),
            goal: if wording.is_least { "minimize" } else { "maximize" },
            total: &wording.total,
            until: &wording.until,
            rules: list(&summary.rules, |rule| object! {
                action: &rule.action,
                when: &rule.when,
                states: rule.states,
            }),
            rules_exact: summary.misses == 0,
            #[serde(flatten)] worth: self.question.worth.then_some(object! { worth }),
            #[serde(flatten)] curve: curve.map(|curve| object! { curve }),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let solution = &self.solution;
        if self.question.worth {
            writeln!(out, "action,without,worth")?;
            return solution.worth().iter().try_for_each(|action| {
                let [without, worth] = [action.without(), action.worth()].map(cell);
                writeln!(out, "{},{without},{worth}", csv::text(action.action()))
            });
        }
        let whole = csv::value(solution.score());
        writeln!(out, "action,score,best,plan_score")?;
        if solution.actions().is_empty() {
            writeln!(out, ",{whole},,{whole}")?;
        }
        solution.actions().iter().try_for_each(|action| {
            let (name, score) = (csv::text(action.action()), cell(action.score()));
            writeln!(out, "{name},{score},{},{whole}", action.is_best())
        })
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        Ok(chart::svg(&self.wording, &self.solution, captions))
    }

    fn policy(&self, out: &mut dyn Write) -> io::Result<()> {
        self.solution
            .variables()
            .iter()
            .try_for_each(|name| write!(out, "{},", csv::text(name)))?;
        out.write_all(b"action,score\n")?;
        for decision in self.solution.policy() {
            decision.values().try_for_each(|value| write!(out, "{},", csv::score(&value)))?;
            let action = csv::text(decision.action().unwrap_or(""));
            writeln!(out, "{action},{}", cell(decision.score().as_ref()))?;
        }
        Ok(())
    }
}

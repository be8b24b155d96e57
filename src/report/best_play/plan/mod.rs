//! One player's best choices.

mod rules;
mod text;

use std::io::{self, Write};

use rules::Summary;
use text::Wording;

use super::chart;
use super::scores::{Action, Point, Scores, Worth, actions_json};
use crate::duel::{PlanAction, PlanSolution};
use crate::error::Result;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity};
use crate::report::plot::Captions;
use crate::report::{Choices, Context, Source, csv};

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
    ///
    /// # Errors
    /// If the file has no plan or the choices do not fit it, and as for
    /// [`Plan::solve`](crate::Plan::solve).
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
        let wording = Wording::new(&plan, choices.described())?;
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

fn actions(actions: &[PlanAction]) -> Vec<Action<'_>> {
    let each = actions.iter();
    each.map(|it| Action { name: it.action(), score: it.score(), is_best: it.is_best() }).collect()
}

impl Solved {
    fn scores(&self) -> Scores<'_> {
        let worth = self.solution.worth().iter().map(|it| Worth {
            side: None,
            action: it.action(),
            without: it.without(),
            worth: it.worth(),
        });
        let curve = self.solution.curve.as_ref().map(|(variable, points)| {
            let points = points.iter().map(|(at, (score, first))| Point {
                at: at.to_f64().into(),
                score: score.as_ref(),
                actions: actions(first),
            });
            (variable.as_str(), points.collect())
        });
        Scores {
            is_duel: false,
            is_chance: self.solution.is_chance(),
            best: self.solution.score(),
            actions: actions(self.solution.actions()),
            worth: self.question.worth.then(|| worth.collect()),
            curve,
        }
    }
}

impl Answer for Solved {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Self { question, wording, summary, solution } = &*self;
        wording.write(out, solution.states(), &self.scores(), summary, question.exact)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let (Self { wording, summary, .. }, scores) = (&*self, self.scores());
        let all = object! {
            score: quantity(scores.best),
            states: self.solution.states(),
            actions: actions_json(&scores.actions),
            goal: if wording.is_least { "minimize" } else { "maximize" },
            total: &wording.total,
            until: &wording.until,
            rules: list(&summary.rules, |rule| object! {
                action: &rule.action,
                when: &rule.when,
                states: rule.states,
            }),
            rules_exact: summary.misses == 0,
            #[serde(flatten)] rest: scores.optional_keys(),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.scores().csv(out, "plan_score", &[self.solution.score()])
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let (wording, scores) = (&self.wording, self.scores());
        Ok(chart::svg(&scores, &wording.aim(scores.is_chance), &wording.end(), captions))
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
            writeln!(out, "{action},{}", csv::optional_value(decision.score().as_ref()))?;
        }
        Ok(())
    }
}

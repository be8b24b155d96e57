//! The odds as a stat moves, and the caps.

mod chart;
mod swept;
mod text;

use std::io::{self, Write};

use super::figures::{self, Asked};
use super::odds::{chances, totals};
use crate::error::{Error, Result};
use crate::message::{message, setting};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity, ratio};
use crate::report::labels::Labels;
use crate::report::plot::{Captions, Unit};
use crate::report::text::decimal;
use crate::report::{Choices, Context, Source, csv};
use swept::{Swept, kind_of};

/// The odds as a stat moves, and the caps: where a chance reaches or leaves 0.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SweepQuestion {
    /// The stat whose base moves.
    pub stat: String,
    /// Its lowest value. If either end is a percentage, the report speaks in percent.
    pub from: String,
    /// Its highest value.
    pub to: String,
    /// The equal steps between them, if not 10.
    pub steps: Option<u64>,
    /// Sweeps only the coming roll, which works where there is no long run.
    pub next: bool,
    /// Sweeps these figures in place of the odds. They are those of a
    /// [`TuneQuestion`](crate::report::TuneQuestion), and `FIGURE = X` marks a target.
    pub of: Vec<String>,
    /// The goal, for figures of a wait.
    pub until: Option<String>,
    /// The hit points, if the wait is for a kill.
    pub hp: Option<String>,
}

impl SweepQuestion {
    /// Sweeps the chosen table, or for a score the file's duel or plan.
    ///
    /// # Errors
    /// If the choices do not fit the file, and as for [`Table::sweep`](crate::Table::sweep). With
    /// figures, if one is unknown or lacks the goal that it needs.
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let Self { stat, from, to, steps, next, of, until, hp } = self;
        let steps = u32::try_from(steps.unwrap_or(10)).unwrap_or(u32::MAX);
        if !of.is_empty() {
            let (until, hp) = (until.as_deref(), hp.as_deref());
            let asked = Asked { stat, figures: of, until, hp, next: *next };
            return figures::sweep(&asked, (from, to, steps), (source, choices, context));
        }
        if until.is_some() || hp.is_some() {
            return Err(Error::invalid("the sweep has a wait, but no figure of it")
                .cure(message!["name one, as in ", setting("of").to("mean")]));
        }
        let has_score = source.document.duel().is_ok() || source.document.plan().is_ok();
        let (table, title) = choices
            .table(source, context)
            .and_then(|found| found.0.checked().stat(stat).map(|_| found))
            .map_err(|error| match has_score {
                true => error
                    .or_cure(message![setting("of").to("score"), " sweeps the duel or the plan"]),
                false => error,
            })?;
        let is_percent = [from, to].iter().any(|end| end.contains(['%', '％']));
        Ok(Report::of(Swept {
            labels: Labels::of(&table),
            sweep: table.sweep_of(*next, stat, from, to, steps, &context.budget)?,
            table,
            is_next: *next,
            title: format!("{title}: {stat} from {from} to {to}"),
            stat: stat.clone(),
            unit: if is_percent { Unit::Percent } else { Unit::Number },
            context: context.clone(),
        }))
    }
}

impl Answer for Swept {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write_text(out)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let all = object! {
            table: self.table.name(),
            stat: &self.stat,
            caps: list(self.sweep.caps(), |cap| object! {
                outcome: cap.outcome(),
                at: quantity(cap.at()),
                kind: kind_of(cap).0,
                zero_there: cap.is_zero_there(),
                #[serde(flatten)] label: self.labels.key(cap.outcome()),
            }),
            caps_complete: self.sweep.caps_complete(),
            doubt: self.sweep.doubt(),
            points: list(self.sweep.points(), |point| object! {
                at: ratio(point.at()),
                outcomes: list(point.odds().outcomes(), |outcome| object! {
                    #[serde(flatten)] chances: chances(outcome),
                    #[serde(flatten)] label: self.labels.key(outcome.outcome()),
                }),
                #[serde(flatten)] totals: totals(point.odds()),
            }),
            #[serde(flatten)] label: self.labels.table_key(),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "at,outcome,chance,next,expected{}", self.labels.heading())?;
        for point in self.sweep.points() {
            let at = decimal(point.at());
            for outcome in point.odds().outcomes() {
                let [chance, next, expected] =
                    [outcome.chance(), outcome.next(), outcome.expected()].map(csv::value);
                let (name, label) =
                    (csv::text(outcome.outcome()), self.labels.cell(outcome.outcome()));
                writeln!(out, "{at},{name},{chance},{next},{expected}{label}")?;
            }
        }
        self.remarks().for_each(|remark| self.context.note(remark));
        Ok(())
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        Ok(self.chart(captions).svg(captions))
    }
}

//! Each outcome's chance, mean count and wait.

mod chart;
mod page;
mod text;
mod why;

use std::io::{self, Write};

use serde::Serialize;

use super::wait::{percentiles, summary};
use crate::analysis::{Odds, OutcomeOdds, Wait};
use crate::error::{Error, Result};
use crate::message::{message, setting};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity, ratio};
use crate::report::labels::Labels;
use crate::report::plot::Captions;
use crate::report::text::variables;
use crate::report::{Choices, Context, Source, csv};
use crate::table::Table;
pub use chart::axis;
pub use page::Language;
use why::Why;

/// Each outcome's exact chance, mean count and wait.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OddsQuestion {
    /// An outcome whose likeliest paths are to be listed.
    pub why: Option<String>,
    /// The most paths to list, if not 10.
    pub paths: Option<u64>,
    /// Gives only the coming roll, with no waits, which works where there is no long run.
    pub next: bool,
    /// The language of the page for players. The other formats are in English.
    pub lang: Language,
}

impl OddsQuestion {
    /// Finds the odds of the chosen table.
    ///
    /// # Errors
    /// If the choices do not fit the file, and as for [`Table::odds`](crate::Table::odds) and
    /// [`Table::paths`](crate::Table::paths).
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let (table, title) = choices.table(source, context)?;
        let most = usize::try_from(self.paths.unwrap_or(10)).unwrap_or(usize::MAX);
        let paths = self
            .why
            .as_ref()
            .map(|outcome| table.paths_of(self.next, outcome, most, &context.budget));
        let find = if self.next { Table::next_odds } else { Table::odds };
        let (paths, odds) = (paths.transpose()?, find(&table, &context.budget)?);
        let outcome = self.why.as_ref().and_then(|outcome| odds.outcome(outcome)).cloned();
        let labels = Labels::of(&table);
        let why = outcome.zip(paths).map(|(outcome, paths)| Why {
            title: format!("{title}: paths to {}", labels.shown(outcome.outcome())),
            outcome,
            paths,
            has_memory: table.has_memory(),
            rules: table.scenario().rules().clone(),
            labels: labels.clone(),
            is_next: self.next,
        });
        Ok(Report::of(Found {
            table,
            title,
            labels,
            odds,
            why,
            is_next: self.next,
            lang: self.lang,
            choices: choices.clone(),
            context: context.clone(),
        }))
    }
}

pub fn chances(outcome: &OutcomeOdds) -> impl Serialize {
    let [chance, next, expected] =
        [outcome.chance(), outcome.next(), outcome.expected()].map(quantity);
    object! { outcome: outcome.outcome(), chance, next, expected }
}

pub fn totals(odds: &Odds) -> impl Serialize {
    let [nothing, damage, value] = [odds.nothing(), odds.damage(), odds.value()].map(quantity);
    object! { nothing, damage, value }
}

struct Found {
    table: Table,
    title: String,
    labels: Labels,
    odds: Odds,
    why: Option<Why>,
    is_next: bool,
    lang: Language,
    choices: Choices,
    context: Context,
}

impl Found {
    /// Whether the chances are averages, from which the next roll's may differ.
    fn is_long_run(&self) -> bool {
        !self.is_next && self.table.has_memory()
    }

    /// Such as `, from star = 12, drops = 0`, if the table uses any variables.
    fn start(&self) -> String {
        let (rules, memory) = (self.table.checked(), self.table.start());
        let value = |name| Some((name, memory[rules.variable_names.get(name)?].cast_signed()));
        let state = variables(self.table.variables().into_iter().filter_map(value));
        if state.is_empty() { state } else { format!(", from {state}") }
    }

    /// Which rolls the chances are of, if that is only the coming one.
    fn next_remark(&self) -> Option<String> {
        let remark = || format!("Chances are those of the next roll{}.", self.start());
        (self.is_next && self.table.has_memory()).then(remark)
    }
}

impl Answer for Found {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match &self.why {
            Some(why) => why.text(out),
            None => text::text(out, self),
        }
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let all = object! {
            table: self.table.name(),
            outcomes: list(self.odds.outcomes(), |outcome| object! {
                #[serde(flatten)] chances: chances(outcome),
                wait: outcome.wait().map(summary),
                #[serde(flatten)] label: self.labels.key(outcome.outcome()),
            }),
            #[serde(flatten)] totals: totals(&self.odds),
            pushed_off: list(self.odds.pushed_off(), |pushed| object! {
                table: pushed.table(),
                row: pushed.row(),
                asked: pushed.asked().map(ratio),
                left: quantity(pushed.left()),
            }),
            #[serde(flatten)] why: self.why.as_ref().map(Why::json),
            #[serde(flatten)] label: self.labels.table_key(),
        };
        json::long_line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(why) = &self.why {
            return why.csv(out);
        }
        let waits = "wait_mean,wait_p50,wait_p90,wait_p99,wait_max";
        writeln!(
            out,
            "outcome,chance,numerator,denominator,next,expected,{waits}{}",
            self.labels.heading()
        )?;
        for outcome in self.odds.outcomes() {
            let (name, exact) = (csv::text(outcome.outcome()), csv::fraction(outcome.chance()));
            let [chance, next, expected] =
                [outcome.chance(), outcome.next(), outcome.expected()].map(csv::value);
            let mean = csv::optional_value(outcome.wait().and_then(Wait::mean));
            let rolls = outcome.wait().map_or([None; 4], percentiles).map(csv::optional).join(",");
            let label = self.labels.cell(outcome.outcome());
            writeln!(out, "{name},{chance},{exact},{next},{expected},{mean},{rolls}{label}")?;
        }
        Ok(())
    }

    fn html(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.why.is_some() {
            let error = Error::invalid("the page for players does not list paths");
            return Err(error.cure(message!["leave out ", setting("why")]).into());
        }
        page::write(out, self)
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let all = || chart::chart(self, captions);
        Ok(self.why.as_ref().map_or_else(all, |why| why.chart(captions)).svg(captions))
    }
}

//! The likeliest paths to one outcome.

use std::io::{self, Write};

use serde::Serialize;

use super::chart::{axis, cell};
use super::text::one_in;
use crate::analysis::{OutcomeOdds, OutcomePath, PathStep, Paths};
use crate::number::{Quantity, Ratio, Wide};
use crate::report::csv;
use crate::report::json::{self, list, object, quantity};
use crate::report::labels::{Labels, table_label, table_shown};
use crate::report::plot::{Bar, Bars, Captions};
use crate::report::text::{
    Columns, cell_if, exactly, fraction, grouped, heading, probability, rounded, whole,
};
use crate::table::Rules;

pub struct Why {
    pub title: String,
    pub outcome: OutcomeOdds,
    pub paths: Paths,
    pub has_memory: bool,
    pub rules: Rules,
    pub labels: Labels,
    pub is_next: bool,
}

/// A step's chance, and its count if that is not 1.
fn figures(step: &PathStep) -> String {
    let has_count = step.count().exact() != Some(&Ratio::ONE);
    let count = cell_if(has_count, || format!(", x{}", rounded(step.count(), 4)));
    format!(" ({}{count})", as_written(step.chance()))
}

/// A chance as a designer would write it: `15/128`, but `6.5%`.
fn as_written(chance: &Quantity) -> String {
    let is_round = chance.exact().is_some_and(|exact| (exact * Ratio::from(10_000)).is_integer());
    match fraction(chance) {
        short if !is_round && (1..12).contains(&short.len()) => short,
        _ => probability(chance).replace(".0%", "%"),
    }
}

/// Such as `rare row 1 > mega_rare row 1`.
fn route(path: &OutcomePath, step: impl Fn(&PathStep) -> String) -> String {
    path.steps().iter().map(step).collect::<Vec<_>>().join(" > ")
}

impl Why {
    fn row_label(&self, step: &PathStep) -> Option<&str> {
        let rules = &self.rules.0;
        rules.tables[rules.table_names.get(step.table())?].rows[step.row()].label.as_deref()
    }

    /// A step as readers see it, such as `Rare drops row 1: Gems`.
    fn shown(&self, step: &PathStep) -> String {
        let label = self.row_label(step).map_or(String::new(), |label| format!(": {label}"));
        format!("{} row {}{label}", table_shown(&self.rules.0, step.table()), step.row() + 1)
    }

    fn summary(&self) -> String {
        let (total, listed) = (self.paths.total(), self.paths.likeliest().len());
        if total.is_zero() {
            let when = match (self.has_memory, self.is_next) {
                (false, _) => "",
                (true, false) => " in the long run",
                (true, true) => " in the next roll",
            };
            return format!(
                "No path leads there{when}: each has a row with a chance or a count of 0."
            );
        }
        let chance = self.outcome.chance();
        let paths = match total.to_i64() {
            Some(1) => "1 path".into(),
            Some(all) if all == listed as i64 => format!("{} paths", whole(total)),
            _ => format!("{} paths ({} shown)", whole(total), grouped(listed)),
        };
        format!("In all {}{}, by {paths}.", probability(chance), exactly(chance))
    }

    pub fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        heading(out, &self.title)?;
        let paths = self.paths.likeliest();
        let may_repeat = self.outcome.expected() != self.outcome.chance();
        let mut columns =
            Columns::new(&[">chance", ">exact", ">1 in", ">mean count", ">share", "path"]);
        for path in paths {
            let share = Wide::from(path.expected()).over(self.outcome.expected().into());
            columns.row([
                probability(path.chance()),
                fraction(path.chance()),
                one_in(path.chance()),
                cell_if(may_repeat, || rounded(path.expected(), 4)),
                share.map_or(String::new(), |share| rounded(share.times(100.0), 4) + "%"),
                route(path, |step| self.shown(step) + &figures(step)),
            ]);
        }
        if !paths.is_empty() {
            columns.write(out)?;
            writeln!(out)?;
        }
        writeln!(out, "{}", self.summary())?;
        if may_repeat {
            let sums = "Mean counts and shares add up; chances need not.";
            writeln!(out, "A chance is that of at least one in a roll. {sums}")?;
        }
        if self.has_memory && !paths.is_empty() {
            let rolls = if self.is_next { "those of the next roll" } else { "long-run averages" };
            writeln!(out, "Chances are {rolls}.")?;
        }
        Ok(())
    }

    pub fn json(&self) -> impl Serialize {
        object! {
            why: self.outcome.outcome(),
            paths_total: json::whole(self.paths.total()),
            paths: list(self.paths.likeliest(), |path| object! {
                chance: quantity(path.chance()),
                expected: quantity(path.expected()),
                steps: list(path.steps(), |step| object! {
                    table: step.table(),
                    row: step.row() + 1,
                    outcome: step.outcome(),
                    chance: quantity(step.chance()),
                    count: quantity(step.count()),
                    #[serde(flatten)] labels: self.labels.keys(object! {
                        label: self.row_label(step),
                        table_label: table_label(&self.rules.0, step.table()),
                    }),
                }),
            }),
        }
    }

    pub fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "path,chance,numerator,denominator,expected{}", self.labels.heading())?;
        self.paths.likeliest().iter().try_for_each(|path| {
            let label = self.labels.cell_of(Some(&route(path, |step| self.shown(step))));
            let route = route(path, |step| format!("{} row {}", step.table(), step.row() + 1));
            let exact = csv::fraction(path.chance());
            let [chance, expected] = [path.chance(), path.expected()].map(csv::value);
            writeln!(out, "{},{chance},{exact},{expected}{label}", csv::text(&route))
        })
    }

    pub fn chart(&self, captions: &Captions) -> Bars {
        let bar = |path| Bar::new(route(path, |step| self.shown(step)), [cell(path.chance())]);
        Bars::new(
            &self.title,
            &self.summary(),
            &axis(captions),
            self.paths.likeliest().iter().map(bar),
        )
    }
}

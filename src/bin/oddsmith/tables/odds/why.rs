//! `odds --why`: the likeliest paths to one outcome.

use std::io::{self, Write};

use oddsmith::{OutcomeOdds, OutcomePath, PathStep, Paths, Quantity, Ratio};

use super::chart::{axis, cell};
use super::one_in;
use crate::escape::printable;
use crate::output::text::{Columns, fraction, grouped, percent, rounded, whole};
use crate::output::{csv, json};
use crate::plot::{Bar, Bars, Heading};

pub struct Why<'a> {
    pub outcome: &'a OutcomeOdds,
    pub paths: Paths,
    pub has_memory: bool,
}

fn has_count(step: &PathStep) -> bool {
    step.count().exact() != Some(&Ratio::ONE)
}

/// A chance as a designer would write it: `15/128`, but `6.5%`.
fn as_written(chance: &Quantity) -> String {
    let is_round = chance.exact().is_some_and(|exact| (exact * Ratio::from(10_000)).is_integer());
    match fraction(chance) {
        short if !is_round && (1..12).contains(&short.len()) => short,
        _ => percent(chance).replace(".0%", "%"),
    }
}

/// Such as `rare row 1 > mega_rare row 1`, with `detail` after each step.
fn route(path: &OutcomePath, detail: impl Fn(&PathStep) -> String) -> String {
    let step = |step: &PathStep| format!("{} row {}{}", step.table(), step.row() + 1, detail(step));
    path.steps().iter().map(step).collect::<Vec<_>>().join(" > ")
}

impl Why<'_> {
    fn title(&self, title: &str) -> String {
        format!("{title}: paths to {}", self.outcome.outcome())
    }

    fn summary(&self) -> String {
        let (total, listed) = (self.paths.total(), self.paths.likeliest().len());
        if total.is_zero() {
            let when = if self.has_memory { " in the long run" } else { "" };
            return format!(
                "No path leads there{when}: each has a row with a chance or a count of 0."
            );
        }
        let chance = self.outcome.chance();
        let exact = Some(fraction(chance)).filter(|exact| exact.contains('/'));
        let exact = exact.map_or(String::new(), |exact| format!(" ({exact})"));
        let paths = match total.to_i64() {
            Some(1) => "1 path".into(),
            Some(all) if all == listed as i64 => format!("{} paths", whole(total)),
            _ => format!("{} paths ({} shown)", whole(total), grouped(listed)),
        };
        format!("In all {}{exact}, by {paths}.", percent(chance))
    }

    pub fn text(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        writeln!(out, "{}\n", printable(&self.title(title)))?;
        let paths = self.paths.likeliest();
        let may_repeat = self.outcome.expected() != self.outcome.chance();
        let mut columns =
            Columns::new(&[">chance", ">exact", ">1 in", ">mean count", ">share", "path"]);
        for path in paths {
            let share = path.expected().value() / self.outcome.expected().value();
            columns.row([
                percent(path.chance()),
                fraction(path.chance()),
                one_in(path.chance()),
                if may_repeat { rounded(path.expected().value(), 4) } else { String::new() },
                if share.is_finite() { rounded(100.0 * share, 4) + "%" } else { String::new() },
                route(path, |step| {
                    let count =
                        has_count(step).then(|| format!(", x{}", rounded(step.count().value(), 4)));
                    format!(" ({}{})", as_written(step.chance()), count.unwrap_or_default())
                }),
            ]);
        }
        if !paths.is_empty() {
            columns.write(out)?;
            writeln!(out)?;
        }
        writeln!(out, "{}", self.summary())?;
        if may_repeat {
            writeln!(
                out,
                "A chance is that of at least one in a roll. Mean counts and shares add up; chances need not."
            )?;
        }
        if self.has_memory && !paths.is_empty() {
            writeln!(out, "Chances are long-run averages.")?;
        }
        Ok(())
    }

    pub fn fields(&self, report: &mut json::Object<'_>) -> io::Result<()> {
        report.field("why", self.outcome.outcome())?;
        report.field("paths_total", json::Whole(self.paths.total()))?;
        report.objects("paths", self.paths.likeliest(), |object, path| {
            object.field("chance", path.chance())?;
            object.field("expected", path.expected())?;
            object.objects("steps", path.steps(), |object, step| {
                object.field("table", step.table())?;
                object.field("row", step.row() + 1)?;
                object.field("outcome", step.outcome())?;
                object.field("chance", step.chance())?;
                object.field("count", step.count())
            })
        })
    }

    pub fn sheet(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "path,chance,numerator,denominator,expected")?;
        for path in self.paths.likeliest() {
            let exact = path.chance().exact();
            let route = route(path, |_| String::new());
            csv::line(
                out,
                &[
                    &csv::text(&route),
                    &csv::value(path.chance()),
                    &csv::optional(exact.map(Ratio::numerator)),
                    &csv::optional(exact.map(Ratio::denominator)),
                    &csv::value(path.expected()),
                ],
            )?;
        }
        Ok(())
    }

    pub fn chart(&self, title: &str) -> Bars {
        let bar = |path| Bar::new(route(path, |_| String::new()), [cell(path.chance())]);
        Bars {
            heading: Heading { title: self.title(title), subtitle: self.summary() },
            axis: axis(),
            series: Vec::new(),
            rows: self.paths.likeliest().iter().map(bar).collect(),
        }
    }
}

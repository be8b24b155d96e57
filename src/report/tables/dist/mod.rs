//! The distribution of a total, and those of plain dice.

mod bins;
mod chart;
mod shown;
mod text;

use std::io::{self, Write};

use crate::analysis::{Dist, DistOptions};
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity};
use crate::report::labels::Labels;
use crate::report::plot::Captions;
use crate::report::text::counted;
use crate::report::words::{self, Aim};
use crate::report::{Choices, Context, Source, csv};
use shown::{Caption, Shown};

/// The most formulas that stand side by side.
const MOST_FORMULAS: usize = 100;

/// The distribution of a total of a table's rolls.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DistQuestion {
    /// The total: a formula of all that a goal may read, such as `value` or `got(rare)`.
    pub of: String,
    /// After so many rolls. Without this or a goal it is one.
    pub rolls: Option<u64>,
    /// Or else as soon as this goal holds.
    pub until: Option<String>,
    /// Also asks for the chance of so much or more.
    pub at_least: Option<String>,
    /// The percentiles, if not 1, 10, 50, 90 and 99.
    pub percentiles: Vec<String>,
    /// Takes the total at the end of the file's plan, under its best policy, and not of a table.
    pub plan: bool,
}

/// The distributions of formulas with dice, side by side.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiceQuestion {
    /// Such as `4d6kh3`.
    pub formulas: Vec<String>,
    /// Also asks for the chance of so much or more.
    pub at_least: Option<String>,
    /// The percentiles, if not 1, 10, 50, 90 and 99.
    pub percentiles: Vec<String>,
    /// The names in the formulas, with their values.
    pub set: Vec<(String, String)>,
}

fn options(at_least: Option<&String>, percentiles: &[String]) -> Result<DistOptions> {
    let at_least = at_least.map(|total| total.parse()).transpose()?.map(Ok);
    Ok(DistOptions { at_least, percentiles: percentiles.into(), ..DistOptions::default() })
}

impl DistQuestion {
    fn options(&self) -> Result<DistOptions> {
        let options = options(self.at_least.as_ref(), &self.percentiles)?;
        Ok(DistOptions { rolls: self.rolls, until: self.until.clone(), ..options })
    }

    /// Finds the distribution on the chosen table, or under the plan.
    ///
    /// # Errors
    /// If the choices do not fit the file, and as for [`Table::dist`](crate::Table::dist) and
    /// [`Plan::dist`](crate::Plan::dist).
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        if self.of.trim().is_empty() {
            let cure = message!["name one, as with ", setting("of").to("value")];
            return Err(Error::invalid("there is no total to ask about").cure(cure));
        }
        if self.plan {
            return self.of_plan(source, choices, context);
        }
        let ((table, title), options) = (choices.table(source, context)?, self.options()?);
        let dist = table.dist(&self.of, &options, &context.budget)?;
        let labels = Labels::of(&table);
        let (when, worded) = match &self.until {
            Some(goal) => {
                (format!("until {goal}"), Aim::Goal(goal.clone()).words(&labels, "rolls"))
            }
            None => {
                let when = format!("after {}", counted(self.rolls.unwrap_or(1), "roll"));
                (when.clone(), when)
            }
        };
        let amount = (self.of.trim() != "rolls").then(|| words::goal(&self.of, &labels, "rolls"));
        let title = format!("{title}: {} {when}", self.of);
        let caption = Caption::Total { subject: choices.subject(&table), amount, when: worded };
        report(title, caption, vec![(self.of.clone(), dist)], options, context)
    }

    fn of_plan(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let (plan, options) = (choices.plan(source, context)?, self.options()?);
        let dist = plan.dist(&self.of, &options, &context.budget)?;
        let (subject, labels) =
            (format!("the best plan{}", choices.described()), Labels::default());
        let until: String = plan.draft.until.iter().map(|until| &*until.text).collect();
        let [amount, goal] = [&self.of, &until].map(|it| words::goal(it, &labels, "actions"));
        let title = format!("{subject}: {} until {until}", self.of);
        let caption =
            Caption::Total { subject, amount: Some(amount), when: format!("until {goal}") };
        report(title, caption, vec![(self.of.clone(), dist)], options, context)
    }
}

impl DiceQuestion {
    /// Finds each formula's distribution.
    ///
    /// # Errors
    /// For a bad number, and as for [`Dist::of_dice`].
    pub fn ask(&self, context: &Context) -> Result<Report> {
        if self.formulas.is_empty() {
            return Err(
                Error::invalid("there are no dice to throw").cure("give a formula, such as 3d6")
            );
        }
        if self.formulas.len() > MOST_FORMULAS {
            return Err(Error::limit(format!("the formulas pass the limit of {MOST_FORMULAS}"))
                .cure("ask about fewer at a time"));
        }
        let mut names = Vec::new();
        for (name, value) in &self.set {
            let during = |error: Error| error.during(format!("for `{}`", brief(name)));
            names.push((name.trim(), value.parse::<Ratio>().map_err(during)?));
            if !self.formulas.iter().any(|formula| formula.contains(name.trim())) {
                context.note(format!("no formula reads `{}`", brief(name)));
            }
        }
        let (options, mut dists) =
            (options(self.at_least.as_ref(), &self.percentiles)?, Vec::new());
        for formula in &self.formulas {
            let count = self.formulas.len() as u64;
            context.budget.report("counting the dice", dists.len() as u64, Some(count))?;
            dists.push((
                formula.clone(),
                Dist::of_dice(formula, &names, &options, &context.budget)?,
            ));
        }
        let with = Choices { set: self.set.clone(), ..Choices::default() }.described();
        report(self.formulas.join(" against ") + &with, Caption::Dice, dists, options, context)
    }
}

fn report(
    title: String,
    caption: Caption,
    dists: Vec<(String, Dist)>,
    options: DistOptions,
    context: &Context,
) -> Result<Report> {
    let has_own_percentiles = !options.percentiles.is_empty();
    let at_least = options.at_least.transpose()?;
    let shown = Shown { title, caption, dists, at_least, has_own_percentiles };
    Ok(Report::of(Distributed { shown, context: context.clone() }))
}

struct Distributed {
    shown: Shown,
    context: Context,
}

impl Distributed {
    /// Text has them in itself.
    fn pass_on_remarks(&self) {
        self.shown.remarks().into_iter().for_each(|remark| self.context.note(remark));
    }
}

impl Answer for Distributed {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        text::write(&self.shown, out)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.pass_on_remarks();
        self.shown.dists.iter().try_for_each(|(_, dist)| {
            let percentiles = dist.percents.iter().zip(dist.percentiles());
            let all = object! {
                mean: dist.mean().map(quantity),
                sd: dist.sd().map(quantity),
                min: dist.min().map(quantity),
                max: dist.max().map(quantity),
                percentiles: list(percentiles, |(percent, (_, at))| json::percentile(percent, at)),
                at_least: dist.at_least().map(quantity),
                totals: list(dist.points(), |point| object! {
                    total: json::ratio(point.total()),
                    chance: quantity(point.chance()),
                    by: quantity(point.by()),
                }),
                totals_complete: dist.is_complete(),
                ever: quantity(dist.ever()),
                range_width: dist.range_width().map(json::ratio),
            };
            json::line(out, all)
        })
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.pass_on_remarks();
        let last = |cell: &str| match self.shown.caption {
            Caption::Dice => format!(",{}", csv::text(cell)),
            Caption::Total { .. } => String::new(),
        };
        writeln!(out, "total,chance,by{}", last("formula"))?;
        for (formula, dist) in &self.shown.dists {
            let formula = last(formula);
            for point in dist.points() {
                let [chance, by] = [point.chance(), point.by()].map(csv::value);
                writeln!(out, "{},{chance},{by}{formula}", csv::score(point.total()))?;
            }
        }
        Ok(())
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        Ok(chart::svg(&self.shown, captions))
    }
}

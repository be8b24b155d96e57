//! `duel`: best play in a fight.

mod chart;
mod data;
mod text;

use std::io::Write;
use std::path::PathBuf;

use super::input::{Limit, SheetFlags, assignment};
use crate::failure::{Failure, Status};
use crate::flags::Format;
use crate::output::{note, write_file};
use crate::plot::PlotFlag;
use crate::progress::watch;

/// Find best play in a turn-based fight
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith duel example:duel --worth\n  oddsmith duel example:boss --set hero.crit=40% --at me.hp=30 --plot hp.svg\n  oddsmith duel example:pig --set goal=10 --exact --policy pig.csv"
)]
pub struct Duel {
    /// A TOML file with a [duel], or example:NAME
    file: PathBuf,
    /// Also report what each side loses without each action
    #[arg(long)]
    worth: bool,
    /// Give fractions, even if they take minutes
    #[arg(long)]
    exact: bool,
    /// Write the best action in each state
    #[arg(long, value_name = "FILE.csv")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    plot: PlotFlag,
    /// The starting value that the plot varies [default: the first variable]
    #[arg(long, value_name = "VARIABLE", requires = "plot")]
    along: Option<String>,
    #[command(flatten)]
    limit: Limit,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Start with another value of a variable, as in me.hp=60; `me` moves first
    #[arg(long, value_name = "VARIABLE=N", value_parser = assignment, help_heading = "Scenario")]
    at: Vec<(String, String)>,
    /// Replace a stat's base, as in crit=35%, or one side's, as in foe.crit=35%
    #[arg(long, value_name = "STAT=VALUE", value_parser = assignment, help_heading = "Scenario")]
    set: Vec<(String, String)>,
    /// Turn a buff on for both sides
    #[arg(long, value_name = "NAME", help_heading = "Scenario")]
    buff: Vec<String>,
    /// Set an outcome's final chance and scale the other rows; several apply in order
    #[arg(long, value_name = "OUTCOME=CHANCE", value_parser = assignment, help_heading = "Scenario")]
    adjust: Vec<(String, String)>,
    /// Like --adjust, but all pins apply at once, and first
    #[arg(long, value_name = "OUTCOME=CHANCE", value_parser = assignment, help_heading = "Scenario")]
    pin: Vec<(String, String)>,
}

impl Duel {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let duel = self.duel()?;
        let solution = watch(self.limit.budget(), |budget| duel.solve(budget))?;
        solution.notes().iter().for_each(note);
        if let Some(path) = &self.policy {
            write_file(path, |file| data::policy(file, &solution))?;
        }
        let (title, first) = (self.title(&duel), duel.sides()[0]);
        match solution.curve() {
            Some((variable, points)) => {
                self.plot.draw(|| chart::curve(&title, first, variable, points))?
            }
            None if !solution.worth().is_empty() => {
                self.plot.draw(|| chart::worth(&title, &solution))?
            }
            None => self.plot.draw(|| chart::openings(&title, first, &solution))?,
        }
        match self.format {
            Format::Text => text::write(out, &title, first, &solution, self.exact)?,
            Format::Json => data::json(out, &duel, &solution, self.worth)?,
            Format::Csv if self.worth => data::worth(out, &solution)?,
            Format::Csv => data::actions(out, &solution)?,
        }
        Ok(Status::Done)
    }

    fn duel(&self) -> Result<oddsmith::Duel, Failure> {
        let document = SheetFlags::default().load(&self.file)?;
        let mut scenario = document.rules().scenario();
        scenario = self.buff.iter().fold(scenario, |scenario, buff| scenario.buff(buff));
        scenario = self
            .pin
            .iter()
            .fold(scenario, |scenario, (outcome, chance)| scenario.pin(outcome, chance));
        scenario = self
            .adjust
            .iter()
            .fold(scenario, |scenario, (outcome, chance)| scenario.adjust(outcome, chance));
        let mut duel = document.duel()?.in_scenario(&scenario.build()?)?;
        duel = self.set.iter().try_fold(duel, |duel, (stat, value)| duel.set(stat, value))?;
        duel = self.at.iter().try_fold(duel, |duel, (variable, value)| duel.at(variable, value))?;
        if self.plot.is_wanted() && (self.along.is_some() || !self.worth) {
            duel = duel.with_curve(self.along.as_deref())?;
        }
        duel = if self.exact { duel.exact() } else { duel };
        Ok(if self.worth { duel.with_worth() } else { duel })
    }

    /// Such as `hero against boss, with crit = 35%`. It is not escaped.
    fn title(&self, duel: &oddsmith::Duel) -> String {
        let mut choices = self.buff.clone();
        for (list, sign) in [
            (&self.set, "="),
            (&self.at, "="),
            (&self.pin, "pinned at"),
            (&self.adjust, "adjusted to"),
        ] {
            choices.extend(list.iter().map(|(name, value)| format!("{name} {sign} {value}")));
        }
        let ([first, second], with) =
            (duel.sides(), if choices.is_empty() { "" } else { ", with " });
        format!("{first} against {second}{with}{}", choices.join(", "))
    }
}

//! `plan`, which may write a policy.

use std::io::Write;
use std::path::PathBuf;

use crate::failure::{Failure, Status};
use crate::files::{Output, write_file};
use crate::flags::{assignment, filled};
use crate::output::Plotted;
use crate::scenario::{EffectFlags, Limits, SheetFlags};

/// Find one player's best choices on the way to a goal
#[derive(clap::Args)]
#[command(
    after_help = "The file's [plan] has the goal (`until`), the total to `minimize` or `maximize`, and the actions.\n\nExamples:\n  oddsmith plan example:star_force --set spare=3e9 --worth\n  oddsmith plan example:star_force --at star=17 --plot stars.svg\n  oddsmith plan example:pig_alone --policy pig.csv"
)]
pub struct Plan {
    /// A TOML file with a [plan], or example:NAME
    file: PathBuf,
    /// Also report what is lost without each action
    #[arg(long)]
    worth: bool,
    /// Give fractions, even if they take minutes
    #[arg(long)]
    exact: bool,
    /// Write the best action in each state
    #[arg(long, value_name = "FILE.csv")]
    policy: Option<Output>,
    #[command(flatten)]
    output: Plotted,
    /// The starting value that the plot varies [default: the first variable]
    #[arg(long, value_name = "VARIABLE", requires = "plot")]
    along: Option<String>,
    #[command(flatten)]
    limits: Limits,
    /// Start with another value of a variable, as in star=17
    #[arg(long, value_name = "VARIABLE=N", value_parser = assignment, help_heading = "Scenario")]
    at: Vec<(String, String)>,
    #[command(flatten)]
    effects: EffectFlags,
}

impl Plan {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { worth, exact, along, .. } = self;
        let context = self.limits.context();
        let source = SheetFlags::default().load(&self.file, &context)?;
        let mut choices = self.effects.choices();
        choices.at = self.at;
        let question =
            filled!(PlanQuestion { worth, exact, plot: self.output.plot.is_some(), along });
        let report = question.ask(&source, &choices, &context)?;
        if let Some(path) = &self.policy {
            write_file(path, |file| report.write_policy(file))?;
        }
        self.output.show(report, out)
    }
}

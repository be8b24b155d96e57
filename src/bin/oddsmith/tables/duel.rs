//! `duel`, which may write a policy.

use std::io::Write;
use std::path::PathBuf;

use crate::failure::{Failure, Status};
use crate::files::{Output, write_file};
use crate::flags::{assignment, filled};
use crate::output::Plotted;
use crate::scenario::{EffectFlags, Limits, SheetFlags};

/// Find best play in a turn-based fight
#[derive(clap::Args)]
#[command(
    after_help = "A buff is on for both sides. So is a stat's new base, unless it names one side.\n\nExamples:\n  oddsmith duel example:duel --worth\n  oddsmith duel example:boss --set hero.crit=40% --at me.hp=30 --plot hp.svg\n  oddsmith duel example:pig --set goal=10 --exact --policy pig.csv"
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
    policy: Option<Output>,
    #[command(flatten)]
    output: Plotted,
    /// The starting value that the plot varies [default: the first variable]
    #[arg(long, value_name = "VARIABLE", requires = "plot")]
    along: Option<String>,
    #[command(flatten)]
    limits: Limits,
    /// Start with another value of a variable, as in me.hp=60; `me` moves first
    #[arg(long, value_name = "VARIABLE=N", value_parser = assignment, help_heading = "Scenario")]
    at: Vec<(String, String)>,
    #[command(flatten)]
    effects: EffectFlags,
}

impl Duel {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { worth, exact, along, .. } = self;
        let context = self.limits.context();
        let source = SheetFlags::default().load(&self.file, &context)?;
        let mut choices = self.effects.choices();
        choices.at = self.at;
        let question =
            filled!(DuelQuestion { worth, exact, plot: self.output.plot.is_some(), along });
        let report = question.ask(&source, &choices, &context)?;
        if let Some(path) = &self.policy {
            write_file(path, |file| report.write_policy(file))?;
        }
        self.output.show(report, out)
    }
}

//! `duel` and `plan`, which may write a policy.

use std::io::Write;
use std::path::{Path, PathBuf};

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
    #[command(flatten)]
    flags: Flags,
}

/// Find one player's best choices on the way to a goal
#[derive(clap::Args)]
#[command(
    after_help = "The file's [plan] has the goal (`until`), the total to `minimize` or `maximize`, and the actions.\n\nExamples:\n  oddsmith plan example:star_force --set spare=3e9 --worth\n  oddsmith plan example:star_force --at star=17 --plot stars.svg\n  oddsmith plan example:pig_alone --policy pig.csv"
)]
pub struct Plan {
    /// A TOML file with a [plan], or example:NAME
    file: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
struct Flags {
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
    /// Start with another value of a variable, as in star=17, or in a duel me.hp=60, where `me` moves first
    #[arg(long, value_name = "VARIABLE=N", value_parser = assignment, help_heading = "Scenario")]
    at: Vec<(String, String)>,
    #[command(flatten)]
    effects: EffectFlags,
}

impl Duel {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        self.flags.run(&self.file, Section::Duel, out)
    }
}

impl Plan {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        self.flags.run(&self.file, Section::Plan, out)
    }
}

enum Section {
    Duel,
    Plan,
}

impl Flags {
    fn run(self, file: &Path, section: Section, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { worth, exact, policy, output, along, limits, at, effects } = self;
        let (context, plot) = (limits.context(), output.plot.is_some());
        let source = SheetFlags::default().load(file, &context)?;
        let mut choices = effects.choices();
        choices.at = at;
        let report =
            match section {
                Section::Duel => filled!(DuelQuestion { worth, exact, plot, along })
                    .ask(&source, &choices, &context),
                Section::Plan => filled!(PlanQuestion { worth, exact, plot, along })
                    .ask(&source, &choices, &context),
            }?;
        if let Some(path) = &policy {
            write_file(path, |file| report.write_policy(file))?;
        }
        output.show(report, out)
    }
}

//! `duel` and `plan`, which may write a policy.

use std::io::Write;
use std::path::{Path, PathBuf};

use oddsmith::report::{Choices, Context, Report, Source};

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
        let Flags { worth, exact, ref output, ref along, .. } = self.flags;
        let question = filled!(DuelQuestion {
            worth,
            exact,
            plot: output.plot.is_some(),
            along: along.clone()
        });
        self.flags
            .run(&self.file, out, |source, choices, context| question.ask(source, choices, context))
    }
}

impl Plan {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Flags { worth, exact, ref output, ref along, .. } = self.flags;
        let question = filled!(PlanQuestion {
            worth,
            exact,
            plot: output.plot.is_some(),
            along: along.clone()
        });
        self.flags
            .run(&self.file, out, |source, choices, context| question.ask(source, choices, context))
    }
}

impl Flags {
    fn run(
        self,
        file: &Path,
        out: &mut dyn Write,
        ask: impl FnOnce(&Source, &Choices, &Context) -> oddsmith::Result<Report>,
    ) -> Result<Status, Failure> {
        let context = self.limits.context();
        let source = SheetFlags::default().load(file, &context)?;
        let mut choices = self.effects.choices();
        choices.at = self.at;
        let report = ask(&source, &choices, &context)?;
        if let Some(path) = &self.policy {
            write_file(path, |file| report.write_policy(file))?;
        }
        self.output.show(report, out)
    }
}

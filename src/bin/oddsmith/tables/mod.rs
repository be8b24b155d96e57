//! The commands about tables.

mod audit;
mod best_play;
mod dist;
mod export;
mod figures;
mod roll;

use std::io::Write;
use std::path::PathBuf;

use oddsmith::report::{
    Choices, Context, DiffQuestion, KillQuestion, OddsQuestion, Report, Source, SweepQuestion,
    TuneQuestion, WaitQuestion,
};

use crate::failure::{Failure, Status};
use crate::flags::{count, filled, numeral};
use crate::output::{Language, Plotted, Written, with_html};
use crate::scenario::{FileFlags, Limits, ScenarioFlags, SheetFlags};
use figures::{Measured, Range, figures_help};

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a run makes one")]
pub enum Command {
    /// Show each outcome's exact chance, mean count and wait
    #[command(after_help = "Examples:
  oddsmith odds example:attack --buff evasion --plot attack.svg
  oddsmith odds example:genshin --since five_star=63
  oddsmith odds example:runescape --why shield_half
  oddsmith odds drops.xlsx --table goblin --format csv
  oddsmith odds example:genshin --format html --lang zh > rates.html")]
    #[command(mut_arg("format", with_html))]
    Odds {
        /// List the likeliest paths to this outcome
        #[arg(long, value_name = "OUTCOME")]
        why: Option<String>,
        /// The most paths to list
        #[arg(long, value_name = "N", value_parser = count, default_value = "10", requires = "why")]
        paths: u64,
        /// Give only the coming roll, which works where there is no long run
        #[arg(long)]
        next: bool,
        /// The language of the page for players that --format html writes [default: en]
        #[arg(long, value_enum)]
        lang: Option<Language>,
        #[command(flatten)]
        flags: AnalysisFlags,
    },
    Roll(roll::Roll),
    /// Show how many rolls a goal takes
    #[command(
        after_help = "Example:\n  oddsmith wait example:genshin --until \"got(featured) >= 7\" --within 600"
    )]
    Wait {
        /// The goal: a formula in which got(OUTCOME) counts over all rolls so far
        #[arg(long, value_name = "GOAL")]
        until: String,
        #[command(flatten)]
        flags: WaitFlags,
    },
    /// Show how many swings a kill takes
    #[command(after_help = "Example:\n  oddsmith kill example:attack --hp 1000 --within 20")]
    Kill {
        /// The target's hit points
        #[arg(long, value_name = "N", value_parser = numeral, allow_negative_numbers = true)]
        hp: String,
        #[command(flatten)]
        flags: WaitFlags,
    },
    Dist(dist::Dist),
    Dice(dist::Dice),
    /// Find mistakes and surprises in a file; exit 1 if there are any
    #[command(
        after_help = "Examples:\n  oddsmith check example:chest\n  oddsmith check drops.xlsx --allow gap --allow unreached\n  oddsmith check combat.toml --set crit=60% --format json"
    )]
    Check {
        /// Accept the findings of this name, as `allow = ["NAME"]` does in a TOML file
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        allow: Vec<String>,
        #[command(flatten)]
        output: Written,
        #[command(flatten)]
        limits: Limits,
        #[command(flatten)]
        file: FileFlags,
    },
    /// Compare two versions of a file by their final odds; exit 1 if any differ
    #[command(
        after_help = "Every table is compared, unless --table, --since or --state asks about one.\n\nExamples:\n  oddsmith diff live/drops.xlsx drops.xlsx\n  oddsmith diff old.toml new.toml --table banner --since five_star=70"
    )]
    Diff {
        /// The file as it was
        old: PathBuf,
        /// The file as it is now
        new: PathBuf,
        #[command(flatten)]
        output: Plotted,
        #[command(flatten)]
        limits: Limits,
        #[command(flatten)]
        scenario: ScenarioFlags,
        #[command(flatten)]
        sheet: SheetFlags,
    },
    Audit(audit::Audit),
    /// Show the odds and their caps, or any figure, as a stat moves
    #[command(after_help = concat!("A cap is where a chance reaches or leaves 0.\n\n", figures_help!(), "Examples:
  oddsmith sweep example:warcraft --buff behind --buff dual_wield --stat crit --from 0 --to 50%
  oddsmith sweep example:fishing --stat luck --from 0 --to 10 --steps 10 --plot luck.svg
  oddsmith sweep example:attack --stat crit --from 0 --to 50% --hp 1000 --of mean --of p90
  oddsmith sweep example:boss --stat boss.hp --from 40 --to 80 --of score --plot boss.svg"))]
    Sweep {
        #[command(flatten)]
        range: Range,
        /// The equal steps from A to B; the caps do not depend on them
        #[arg(long, value_name = "N", value_parser = count, default_value = "10")]
        steps: u64,
        /// Show this figure in place of the odds; repeat it for several. "FIGURE = X" marks a target
        #[arg(long, value_name = "FIGURE")]
        of: Vec<String>,
        #[command(flatten)]
        measured: Measured,
        #[command(flatten)]
        flags: AnalysisFlags,
    },
    /// Find the value of a stat that gives a figure; exit 1 if none does
    #[command(after_help = concat!(figures_help!(), "Examples:
  oddsmith tune example:attack --stat crit --from 0 --to 50% --step 0.1% --for \"damage = 45\"
  oddsmith tune example:attack --stat dodge --from 0 --to 50% --step 1% --hp 1000 --for \"p90 = 30\"
  oddsmith tune example:boss --stat boss.hp --from 40 --to 80 --step 1 --for \"score = 60%\""))]
    Tune {
        #[command(flatten)]
        range: Range,
        /// Only A, A + D, A + 2D and so on are tried
        #[arg(long, value_name = "D", value_parser = numeral, allow_hyphen_values = true)]
        step: String,
        /// The figure, and what it should be
        #[arg(long = "for", value_name = "FIGURE = X")]
        target: String,
        #[command(flatten)]
        measured: Measured,
        #[command(flatten)]
        flags: AnalysisFlags,
    },
    Export(export::Export),
    Duel(best_play::Duel),
    Plan(best_play::Plan),
    /// List the built-in example files, or print one
    #[command(
        after_help = "Any FILE may be example:NAME.\n\nExample:\n  oddsmith example genshin > banner.toml"
    )]
    Example {
        /// The example to print
        name: Option<String>,
        #[command(flatten)]
        output: Written,
    },
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        match self {
            Self::Odds { why, paths, next, lang, flags } => {
                let lang = Language::of(lang, &flags.output)?;
                flags.ask(filled!(OddsQuestion { why, paths, next, lang }), OddsQuestion::ask, out)
            }
            Self::Wait { until, flags: WaitFlags { within, percentiles, flags } } => flags.ask(
                filled!(WaitQuestion { until, within, percentiles }),
                WaitQuestion::ask,
                out,
            ),
            Self::Kill { hp, flags: WaitFlags { within, percentiles, flags } } => {
                flags.ask(filled!(KillQuestion { hp, within, percentiles }), KillQuestion::ask, out)
            }
            Self::Sweep { range, steps, of, measured, flags } => {
                let (Range { stat, from, to }, Measured { until, hp, next }) = (range, measured);
                let question =
                    filled!(SweepQuestion { stat, from, to, steps, next, of, until, hp });
                flags.ask(question, SweepQuestion::ask, out)
            }
            Self::Tune { range, step, target, measured, flags } => {
                let (Range { stat, from, to }, Measured { until, hp, next }) = (range, measured);
                let question =
                    filled!(TuneQuestion { stat, from, to, step, target, until, hp, next });
                flags.ask(question, TuneQuestion::ask, out)
            }
            Self::Check { allow, output, limits, file } => {
                let (question, context) = (filled!(CheckQuestion { allow }), limits.context());
                let (source, choices) = file.open_whole(&context)?;
                output.show(&mut question.ask(&source, &choices, &context)?, out)
            }
            Self::Diff { old, new, output, limits, scenario, sheet } => {
                let context = limits.context();
                let (old, new) = (sheet.load(&old, &context)?, sheet.load(&new, &context)?);
                let choices = scenario.choices(|_| true)?;
                output.show(DiffQuestion::default().ask(&old, &new, &choices, &context)?, out)
            }
            Self::Example { name, output } => {
                output.show(&mut filled!(ExampleQuestion { name }).ask()?, out)
            }
            Self::Dist(command) => command.run(out),
            Self::Dice(command) => command.run(out),
            Self::Roll(command) => command.run(out),
            Self::Audit(command) => command.run(out),
            Self::Export(command) => command.run(out),
            Self::Duel(command) => command.run(out),
            Self::Plan(command) => command.run(out),
        }
    }
}

#[derive(clap::Args)]
pub struct WaitFlags {
    /// Also give the chance that so many are enough
    #[arg(long, value_name = "N", value_parser = count)]
    within: Option<u64>,
    /// The percentiles to show, as in 50,99.9 [default: 50,90,99]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    percentiles: Vec<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

// The flags that the questions about one table share. A doc comment would become their help.
#[derive(clap::Args)]
pub struct AnalysisFlags {
    #[command(flatten)]
    output: Plotted,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    file: FileFlags,
}

impl AnalysisFlags {
    fn ask<Q>(
        self,
        question: Q,
        ask: fn(&Q, &Source, &Choices, &Context) -> oddsmith::Result<Report>,
        out: &mut dyn Write,
    ) -> Result<Status, Failure> {
        let context = self.limits.context();
        let (source, choices) = self.file.open(|_| true, &context)?;
        self.output.show(ask(&question, &source, &choices, &context)?, out)
    }
}

//! The commands for whole distributions.

use std::io::Write;

use oddsmith::Budget;
use oddsmith::report::DistQuestion;

use super::AnalysisFlags;
use crate::failure::{Failure, Status};
use crate::flags::{assignment, count, filled, numeral};
use crate::output::Plotted;
use crate::terminal;

#[derive(clap::Args)]
struct Wanted {
    /// Also give the chance of so much or more
    #[arg(long, value_name = "X", value_parser = numeral, allow_hyphen_values = true)]
    at_least: Option<String>,
    /// The percentiles to show, as in 50,99.9 [default: 1,10,50,90,99]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    percentiles: Vec<String>,
}

/// Show the whole distribution of a total, after some rolls or at a goal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oddsmith dist example:attack --of damage --rolls 10 --at-least 500
  oddsmith dist example:genshin --of \"got(five_star)\" --rolls 300
  oddsmith dist example:star_force --of value --until \"star >= 22\" --plot cost.svg
  oddsmith dist example:star_force --of \"got(destroyed)\" --plan")]
pub struct Dist {
    /// The total: a formula of got(OUTCOME), damage, value, rolls, distinct(TABLE), variables and stats
    #[arg(long, value_name = "TOTAL", allow_hyphen_values = true)]
    of: String,
    /// Take it after so many rolls [default: 1]
    #[arg(long, value_name = "N", value_parser = count)]
    rolls: Option<u64>,
    /// Or take it as soon as this goal holds
    #[arg(long, value_name = "GOAL")]
    until: Option<String>,
    /// Or take it at the end of the file's [plan], under the best policy
    #[arg(long)]
    plan: bool,
    #[command(flatten)]
    wanted: Wanted,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Dist {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { of, rolls, until, plan, wanted: Wanted { at_least, percentiles }, flags } = self;
        let question = filled!(DistQuestion { of, rolls, until, at_least, percentiles, plan });
        flags.ask(question, DistQuestion::ask, out)
    }
}

/// Show the distributions of dice, side by side
#[derive(clap::Args)]
#[command(after_help = "A formula that starts with a minus goes in brackets: \"(-1d4)\".

Examples:
  oddsmith dice 4d6kh3
  oddsmith dice 2d6 1d12 --at-least 10 --plot weapons.svg
  oddsmith dice \"2d20kh1 + bonus >= 15\" --set bonus=3")]
pub struct Dice {
    /// Formulas with dice, such as 3d6+2
    #[arg(value_name = "FORMULA", required = true)]
    formulas: Vec<String>,
    /// Give a name in the formulas its value, as in bonus=3
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    wanted: Wanted,
    #[command(flatten)]
    output: Plotted,
}

impl Dice {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { formulas, set, wanted: Wanted { at_least, percentiles }, output } = self;
        let question = filled!(DiceQuestion { formulas, at_least, percentiles, set });
        output.show(question.ask(&terminal::context(Budget::default()))?, out)
    }
}

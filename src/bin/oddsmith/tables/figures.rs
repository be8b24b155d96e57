//! The flags that `tune` and `sweep` share.

use crate::flags::numeral;

#[derive(clap::Args)]
pub struct Range {
    /// The stat whose base moves; buffs still act on it. For a figure it may be a variable's start,
    /// and in a duel one side's, as in foe.hp
    #[arg(long, value_name = "STAT")]
    pub stat: String,
    /// Its lowest value
    #[arg(long, value_name = "A", value_parser = numeral, allow_hyphen_values = true)]
    pub from: String,
    /// Its highest value
    #[arg(long, value_name = "B", value_parser = numeral, allow_hyphen_values = true)]
    pub to: String,
}

#[derive(clap::Args)]
pub struct Measured {
    /// The goal that mean, p90 and within(N) are about
    #[arg(long, value_name = "GOAL")]
    pub until: Option<String>,
    /// The hit points, if they are about a kill
    #[arg(long, value_name = "N", value_parser = numeral, allow_negative_numbers = true)]
    pub hp: Option<String>,
    /// Take only the coming roll, which works where there is no long run
    #[arg(long)]
    pub next: bool,
}

macro_rules! figures_help {
    () => {
        "Figures:
  chance(OUTCOME), expected(OUTCOME), damage, value   of one roll
  mean, p90 or any percentile, within(N)              of the rolls for --until or --hp
  score                                               of the file's duel or plan

"
    };
}
pub(super) use figures_help;

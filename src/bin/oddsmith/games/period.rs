//! `oddsmith period`.

use std::io::{self, Write};

use clap::Args;
use oddsmith::{Game, Periodicity};

use super::rules::Limit;
use crate::failure::Failure;
use crate::flags::{Format, count};
use crate::output::text::grouped;
use crate::output::{csv, json};
use crate::progress;

/// Prove that a heap game's Grundy values repeat
///
/// A period is reported only when the periodicity theorem proves it, never because a repeat was
/// seen. The period and the preperiod are the least there are.
#[derive(Args)]
#[command(after_help = "Examples:\n  oddsmith period kayles\n  oddsmith period 0.007 --limit 1e5")]
pub struct Period {
    /// An octal code such as 0.07, a subtraction game such as take:1,3,4, kayles, officers or grundy
    game: String,
    /// Search heaps up to this size [default: as far as some seconds allow]
    #[arg(long, value_name = "N", value_parser = count)]
    limit: Option<u64>,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    cells: Limit,
}

impl Period {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let game: Game = self.game.parse()?;
        let found = progress::watch(self.cells.budget(), |budget| game.period(self.limit, budget))?;
        Ok(self.write(&game, &found, out)?)
    }

    fn write(&self, game: &Game, found: &Periodicity, out: &mut dyn Write) -> io::Result<()> {
        let proved = found.preperiod().zip(found.period());
        match self.format {
            Format::Text => {
                let verdict = proved.map_or("no period proved".into(), |(preperiod, period)| {
                    format!("period {}, preperiod {}", grouped(period), grouped(preperiod))
                });
                writeln!(out, "{game}: {verdict}\n\nwhy   {}", found.reason())
            }
            Format::Json => json::document(out, |report| {
                report.field("game", game.to_string())?;
                report.field("proved", proved.is_some())?;
                if let Some((preperiod, period)) = proved {
                    report.field("preperiod", preperiod)?;
                    report.field("period", period)?;
                }
                report.field("searched", json::Whole(found.searched()))?;
                report.field("reason", found.reason())
            }),
            Format::Csv => {
                writeln!(out, "game,proved,preperiod,period,searched")?;
                let [preperiod, period] = [found.preperiod(), found.period()].map(csv::optional);
                let game = game.to_string();
                csv::line(
                    out,
                    &[&csv::text(&game), &proved.is_some(), &preperiod, &period, &found.searched()],
                )
            }
        }
    }
}

//! The period of a heap game.

use std::io::{self, Write};

use crate::error::Result;
use crate::game::{Game, Periodicity};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, object};
use crate::report::text::grouped;
use crate::report::{Context, csv};

/// Whether a heap game's Grundy values can be proved to repeat.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PeriodQuestion {
    /// The largest heap to search, if not as far as some seconds allow.
    pub limit: Option<u64>,
}

impl PeriodQuestion {
    /// Searches a game, such as `kayles` or `0.07`.
    ///
    /// # Errors
    /// If there is no such game, and as for [`Game::period`](crate::Game::period).
    pub fn ask(&self, game: &str, context: &Context) -> Result<Report> {
        let game: Game = game.parse()?;
        let found = game.period(self.limit, &context.budget)?;
        let proved = found.preperiod().zip(found.period());
        Ok(Report::of(Searched { game: game.to_string(), found, proved }))
    }
}

struct Searched {
    game: String,
    found: Periodicity,
    /// The preperiod and the period.
    proved: Option<(u64, u64)>,
}

impl Answer for Searched {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let verdict = self.proved.map_or("no period proved".into(), |(preperiod, period)| {
            format!("period {}, preperiod {}", grouped(period), grouped(preperiod))
        });
        writeln!(out, "{}: {verdict}\n\nwhy   {}", self.game, self.found.reason())
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let lengths = |(preperiod, period)| object! { preperiod, period };
        let all = object! {
            game: &self.game,
            proved: self.proved.is_some(),
            #[serde(flatten)] lengths: self.proved.map(lengths),
            searched: json::whole(self.found.searched()),
            reason: self.found.reason(),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "game,proved,preperiod,period,searched")?;
        let (game, proved) = (csv::text(&self.game), self.proved.is_some());
        let [preperiod, period] = [self.found.preperiod(), self.found.period()].map(csv::optional);
        writeln!(out, "{game},{proved},{preperiod},{period},{}", self.found.searched())
    }
}

//! `oddsmith map`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use oddsmith::{Budget, Game, GameMap, GameOutcome};

use super::picture::Picture;
use super::rules::{Limit, RuleFlags, Size, games_help, size};
use super::{listing, terminal};
use crate::failure::Failure;
use crate::flags::Format;
use crate::output::text::grouped;
use crate::output::{json, note};
use crate::progress;

pub const OUTCOMES: [GameOutcome; 3] = [GameOutcome::Win, GameOutcome::Lose, GameOutcome::Draw];

/// Show every position of a board or of a heap game
#[derive(Args)]
#[command(after_help = concat!(games_help!(), "Examples:
  oddsmith map queen --size 20
  oddsmith map queen+knight --size 500 --plot maharaja.png
  oddsmith map 0.07 --size 1e6 --tally"))]
pub struct Map {
    /// A piece or a heap game
    game: String,
    /// Cover coordinates 0 to N-1; this crops the game and adds no edge [default: the board, or 20]
    #[arg(long, value_name = "N|WxH", value_parser = size)]
    size: Option<Size>,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// List only the positions with this outcome
    #[arg(long, value_enum, value_name = "OUTCOME", conflicts_with = "tally")]
    only: Option<Only>,
    /// Count the outcomes instead of showing them
    #[arg(long)]
    tally: bool,
    /// Draw the map in a file whose name ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Only {
    Win,
    #[value(alias = "loss")]
    Lose,
    Draw,
}

/// A map, with what was asked of it.
pub struct View {
    pub map: GameMap,
    pub title: String,
    pub is_piece: bool,
    pub has_grundy: bool,
    pub only: Option<GameOutcome>,
}

impl Map {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let is_summary = self.tally || self.plot.is_some() && self.format == Format::Text;
        // Progress would be drawn over an answer that goes to the same terminal, so a short answer
        // waits until the progress is gone, and a long one is its own sign of progress.
        let is_list = self.only.is_some() || self.format != Format::Text;
        let is_short = is_summary || !is_list && self.game.parse::<Game>()?.is_piece();
        let budget = self.limit.budget();
        if is_short {
            let mut answer = Vec::new();
            progress::watch(budget, |budget| self.report(budget, is_summary, &mut answer))?;
            Ok(out.write_all(&answer)?)
        } else if io::stdout().is_terminal() {
            self.report(&budget, is_summary, out)
        } else {
            progress::watch(budget, |budget| self.report(budget, is_summary, out))
        }
    }

    fn report(
        &self,
        budget: &Budget,
        is_summary: bool,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let picture = self.plot.as_deref().map(Picture::for_file).transpose()?;
        let mut view = self.view(budget)?;
        if let Some(picture) = picture {
            picture.draw(&mut view)?;
        }
        match self.format {
            format if is_summary => write_tally(&mut view, format, self.tally, out),
            Format::Text if view.only.is_none() => terminal::draw(&mut view, out),
            format => listing::write(&mut view, format, out),
        }
    }

    fn view(&self, budget: &Budget) -> Result<View, Failure> {
        let game: Game = self.game.parse()?;
        let size =
            self.size.or(self.rules.board).unwrap_or(Size { width: 20, stated_height: None });
        if !game.is_piece() && (size.stated_height.is_some() || self.rules.board.is_some()) {
            return Err(Failure::new(
                format!("`{game}` is played with heaps, so its map has no board and no height"),
                "give only --size N, the number of heaps",
            ));
        }
        let solver = self.rules.solver().grundy(self.grundy);
        let map = solver.map(&game, size.width, size.height(), budget)?;
        if game.is_piece() && (map.width(), map.height()) != (size.width, size.height()) {
            note(format_args!(
                "the map stops at the board's edge: {}x{}",
                map.width(),
                map.height()
            ));
        }
        Ok(View {
            map,
            title: self.rules.title(&game),
            is_piece: game.is_piece(),
            has_grundy: self.grundy,
            only: self.only.map(|only| OUTCOMES[only as usize]),
        })
    }
}

impl View {
    /// The title, and how much is shown.
    pub fn heading(&self) -> String {
        let (width, height) = (self.map.width(), self.map.height());
        if self.is_piece {
            format!("{}: {} x {} squares", self.title, grouped(width), grouped(height))
        } else {
            format!("{}: heaps 0 to {}", self.title, grouped(width - 1))
        }
    }

    /// How many positions have each Grundy value.
    fn count_values(&mut self) -> Result<BTreeMap<u64, u64>, Failure> {
        const DENSE: usize = 1 << 20;
        let (mut small, mut large) = (vec![0; DENSE], BTreeMap::new());
        self.map.for_each(None, |cell| {
            let value = cell.grundy().unwrap_or_default();
            match usize::try_from(value).ok().and_then(|value| small.get_mut(value)) {
                Some(count) => *count += 1,
                None if large.len() < DENSE => *large.entry(value).or_default() += 1,
                None => {
                    return Err(Failure::new(
                        "the tally passes the limit of two million different Grundy values",
                        "use a smaller --size, or leave out --grundy",
                    ));
                }
            }
            Ok(())
        })?;
        large.extend((0..).zip(small).filter(|&(_, count)| count > 0));
        Ok(large)
    }
}

fn write_tally(
    view: &mut View,
    format: Format,
    by_value: bool,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let values = (by_value && view.has_grundy).then(|| view.count_values()).transpose()?;
    let tally = view.map.tally()?;
    let counts = OUTCOMES.map(|outcome| (outcome.name(), tally.count(outcome)));
    match (format, &values) {
        (Format::Json, _) => json::document(out, |report| {
            counts.iter().try_for_each(|&(name, count)| report.field(name, json::Whole(count)))?;
            let Some(values) = &values else { return Ok(()) };
            report.object("grundy", |by_value| {
                values
                    .iter()
                    .try_for_each(|(value, count)| by_value.field(&value.to_string(), count))
            })
        })?,
        (Format::Csv, None) => {
            let [win, lose, draw] = counts.map(|(_, count)| count);
            writeln!(out, "win,lose,draw\n{win},{lose},{draw}")?;
        }
        (Format::Csv, Some(values)) => {
            writeln!(out, "grundy,count")?;
            values.iter().try_for_each(|(value, count)| writeln!(out, "{value},{count}"))?;
        }
        (Format::Text, _) => {
            writeln!(out, "{}\n", view.heading())?;
            let width = grouped(view.map.width() * view.map.height()).len();
            for (name, count) in counts {
                writeln!(out, "{name:<4}   {:>width$}", grouped(count))?;
            }
            if let Some(values) = &values {
                writeln!(out, "\ngrundy   count")?;
                for (value, &count) in values {
                    writeln!(out, "{value:>6}   {:>width$}", grouped(count))?;
                }
            }
        }
    }
    Ok(())
}

//! Every position of a board or of a heap game.

mod file_listing;
mod guess;
mod listing;
mod picture;
mod raster;
mod svg;
mod tally;
mod text;
mod view;

use std::io::{self, Write};

use super::files::Files;
use super::rules::GameRules;
use crate::error::{Error, Result, brief};
use crate::escape::printable;
use crate::game::guess::{Axis, Guesses};
use crate::game::{Game, GameOutcome, Survey, file_and_place};
use crate::message::{message, setting};
use crate::report::Context;
use crate::report::answer::{Answer, Format, Report};
use crate::report::plot::Captions;
use view::View;

/// Every position of a board or of a heap game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapQuestion {
    /// How many X coordinates or heaps to cover, if not the board's or 20. This adds no edge.
    pub size: Option<u64>,
    /// How many Y coordinates to cover, if not as many.
    pub height: Option<u64>,
    /// For a game from a file: each variable or stat to run over, with its first and last value.
    pub over: Vec<(String, i64, i64)>,
    /// Gives Grundy values too.
    pub grundy: bool,
    /// Lists and draws only the positions with this outcome.
    pub only: Option<GameOutcome>,
    /// Counts the outcomes instead of showing them.
    pub tally: bool,
    /// Proposes rules for the lost positions, or for the Grundy values, instead of showing them.
    pub guess: bool,
    /// The picture will be shown, so the text only counts the outcomes.
    pub plot: bool,
    /// Where the rules differ from the usual ones.
    pub rules: GameRules,
}

impl MapQuestion {
    /// Readies the map of a game, such as `queen`, `0.07` or `fib.toml`.
    ///
    /// # Errors
    /// If there is no such game, if the fields do not fit it, and past the budget. The search may
    /// also fail as the map is written.
    pub fn ask(&self, game: &str, context: &Context) -> Result<Report> {
        if self.guess && (self.tally || self.only.is_some()) {
            let other = setting(if self.tally { "tally" } else { "only" });
            return Err(Error::invalid("a guess takes the place of a map's list or tally")
                .cure(message!["leave out ", setting("guess"), " or ", other]));
        }
        let (view, guesses) = match file_and_place(game) {
            Some((file, place)) => self.of_file(game, file, place, context)?,
            None => self.of_built_in(game.parse()?, context)?,
        };
        Ok(Report::of(Mapped { view, guesses, is_tally: self.tally, has_plot: self.plot }))
    }

    fn of_built_in(&self, game: Game, context: &Context) -> Result<(View, Option<Guesses>)> {
        Files::new(&self.rules, context).check_stats()?;
        if !self.over.is_empty() {
            let error = Error::invalid("only a game from a file has variables to run over");
            return Err(error.cure(message![
                "give ",
                setting("size"),
                " in place of ",
                setting("over")
            ]));
        }
        if !game.is_piece() && (self.height.is_some() || self.rules.board.is_some()) {
            let cause =
                format!("`{game}` is played with heaps, so its map has no board and no height");
            let cure = message!["give only ", setting("size").to("N"), ", the number of heaps"];
            return Err(Error::invalid(cause).cure(cure));
        }
        let [width, height] =
            self.size.map(|side| [side; 2]).or(self.rules.board).unwrap_or([20; 2]);
        let height = self.height.unwrap_or(height);
        let map =
            self.rules.solver().grundy(self.grundy).map(&game, width, height, &context.budget)?;
        if game.is_piece() && (map.width(), map.height()) != (width, height) {
            let edge = format!("{}x{}", map.width(), map.height());
            context.note(format!("the map stops at the board's edge: {edge}"));
        }
        let solver = self.rules.solver().grundy(self.grundy);
        let size = [map.width(), map.height()];
        let guesses = self.guess.then(|| solver.guess(&game, size, &context.budget)).transpose()?;
        let view = View {
            map,
            title: self.rules.title(&game),
            is_piece: game.is_piece(),
            has_grundy: self.grundy,
            only: self.only,
            context: context.clone(),
            axes: Vec::new(),
            scores: Vec::new(),
        };
        Ok((view, guesses))
    }

    fn of_file(
        &self,
        text: &str,
        file: &str,
        place: &str,
        context: &Context,
    ) -> Result<(View, Option<Guesses>)> {
        let mut files = Files::new(&self.rules, context);
        let (game, scenario) = files.load(file)?;
        files.check_stats()?;
        let (solver, budget) = (self.rules.solver().grundy(self.grundy), context.budget.clone());
        let mut survey = Survey { solver, game, scenario, place: place.into(), budget };
        let over = setting("over").to(format!("{}=0..20", survey.suggestion()));
        if self.size.is_some() || self.height.is_some() || self.rules.board.is_some() {
            let error =
                Error::invalid("the map of a game from a file has ranges, and no size or board");
            return Err(error.cure(message!["give ", over, " in their place"]));
        } else if self.over.is_empty() {
            let error = Error::invalid("the map does not say which variables it runs over");
            return Err(error.cure(message!["add ", over]));
        }
        let axes = self.over.iter().map(axis).collect::<Result<Vec<_>>>()?;
        let (map, scores) = survey.map(&axes)?;
        let guesses = self.guess.then(|| survey.guess(&axes)).transpose()?;
        let view = View {
            map,
            title: self.rules.title(printable(text)),
            is_piece: axes.len() > 1,
            has_grundy: self.grundy,
            only: self.only,
            context: context.clone(),
            axes,
            scores,
        };
        Ok((view, guesses))
    }
}

fn axis((name, first, last): &(String, i64, i64)) -> Result<Axis> {
    if first > last {
        let cause = format!("the range {first}..{last} of `{}` is empty", brief(name));
        return Err(Error::invalid(cause).cure("put the smaller number first"));
    }
    Ok(Axis { name: name.clone(), first: *first, width: last.abs_diff(*first).saturating_add(1) })
}

struct Mapped {
    view: View,
    guesses: Option<Guesses>,
    is_tally: bool,
    has_plot: bool,
}

impl Mapped {
    fn write(&mut self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        if let Some(guesses) = &self.guesses {
            return guess::write(guesses, &self.view.heading(), format, out);
        }
        match format {
            _ if self.is_tally => tally::write(&mut self.view, format, true, out),
            Format::Text if self.has_plot => tally::write(&mut self.view, format, false, out),
            Format::Text if self.view.only.is_none() && self.view.axes.len() < 3 => {
                text::draw(&mut self.view, out)
            }
            _ if !self.view.axes.is_empty() => file_listing::write(&mut self.view, format, out),
            _ => listing::write(&mut self.view, format, out),
        }
    }
}

impl Answer for Mapped {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write(Format::Text, out)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write(Format::Json, out)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write(Format::Csv, out)
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        svg::draw(&mut self.view, captions)
    }

    fn png(&mut self) -> io::Result<Vec<u8>> {
        picture::png(&mut self.view)
    }
}

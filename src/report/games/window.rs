//! A part of a map, for a front end that pans and zooms.

use std::io::{self, Write};

use super::rules::GameRules;
use crate::error::Result;
use crate::game::{Cell, Position};
use crate::report::Context;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object};
use crate::report::text::heading;

/// The outcomes in a window on a built-in game's map, however far out, as text or JSON.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WindowQuestion {
    /// How many X coordinates or heaps to cover, if not 20.
    pub size: Option<u64>,
    /// How many Y coordinates to cover, if not as many.
    pub height: Option<u64>,
    /// Gives Grundy values too.
    pub grundy: bool,
    /// Where the rules differ from the usual ones.
    pub rules: GameRules,
}

impl WindowQuestion {
    /// Maps the positions from a corner up, such as `queen@1000,1600` or `kayles@500`.
    pub fn ask(&self, corner: &str, context: &Context) -> Result<Report> {
        let corner = self.rules.position(corner, context)?;
        let width = self.size.unwrap_or(20);
        let height =
            self.height.unwrap_or(if corner.parts()[0].game().is_piece() { width } else { 1 });
        let solver = self.rules.solver().grundy(self.grundy);
        let cells = solver.window(&corner, [width, height], &context.budget)?;
        Ok(Report::of(Window { corner, width: width as usize, cells, has_grundy: self.grundy }))
    }
}

struct Window {
    corner: Position,
    width: usize,
    cells: Vec<Cell>,
    has_grundy: bool,
}

/// Each outcome's first letter, and `-` for a square off the board.
fn letters(row: &[Cell]) -> String {
    row.iter().map(|cell| cell.as_ref().map_or("-", |it| &it.0.name()[..1])).collect()
}

fn values(row: &[Cell]) -> Vec<Option<String>> {
    row.iter().map(|cell| Some(cell.as_ref()?.1.as_ref()?.to_string())).collect()
}

impl Answer for Window {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        heading(out, &format!("from {}", self.corner))?;
        self.cells.chunks(self.width).rev().try_for_each(|row| {
            let values = values(row).into_iter().map(|value| value.unwrap_or("-".into()));
            match self.has_grundy {
                true => writeln!(out, "{}", values.collect::<Vec<_>>().join(" ")),
                false => writeln!(out, "{}", letters(row)),
            }
        })
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let rows = || self.cells.chunks(self.width);
        let all = object! {
            corner: self.corner.to_string(),
            outcomes: list(rows(), letters),
            grundy: self.has_grundy.then(|| list(rows(), values)),
        };
        json::line(out, all)
    }
}

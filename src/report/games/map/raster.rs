//! A map as a grid of dots, shrunk if it has more positions than a picture has room for.

use super::view::{OUTCOMES, View};
use crate::error::{Error, Result};
use crate::game::{GameOutcome, MapCell, MapTally};

#[derive(Clone, Copy, PartialEq)]
pub struct Dot {
    pub outcome: GameOutcome,
    /// Saturated, since only a short value is ever written out.
    pub grundy: Option<u32>,
}

pub struct Raster {
    pub columns: usize,
    pub rows: usize,
    /// How many positions a dot covers each way. It shows the rarest outcome among them.
    pub scale: u64,
    /// The positions in a row: a board's width, or the heaps before a line wraps.
    pub span: u64,
    pub tally: MapTally,
    /// The outcomes that there are, commonest first.
    pub outcomes: Vec<GameOutcome>,
    /// From the top row down. A board has its goal at the bottom left; heaps read like text.
    dots: Vec<Option<Dot>>,
}

/// How many heaps go in a row of a picture: a round number that makes it wider than it is tall.
fn heaps_in_a_row(heaps: u64) -> u64 {
    let wide = (2 * heaps).isqrt();
    let round = 10u64.pow(wide.max(10).ilog10());
    wide.next_multiple_of(round).max(20).min(heaps)
}

impl Raster {
    /// The view, whose tally this is, in at most `most` dots each way.
    pub fn of(view: &mut View, tally: MapTally, most: u64) -> Result<Self> {
        if view.axes.len() > 2 {
            let error = Error::invalid("a picture has room for two ranges, and this map has more");
            return Err(error.cure("fix the other variables in the position, as in game.toml@z=3"));
        }
        let (is_piece, positions) = (view.is_piece, view.map.width());
        let span = if is_piece { positions } else { heaps_in_a_row(positions) };
        let height = if is_piece { view.map.height() } else { positions.div_ceil(span) };
        let scale = span.max(height).div_ceil(most);
        let [columns, rows] = [span, height].map(|side| side.div_ceil(scale) as usize);
        let index = |x: u64, y: u64| match is_piece {
            true => (rows - 1 - (y / scale) as usize) * columns + (x / scale) as usize,
            false => (x / span / scale) as usize * columns + (x % span / scale) as usize,
        };

        let mut outcomes = Vec::from(OUTCOMES);
        outcomes.retain(|&outcome| {
            tally.count(outcome) > 0 && view.only.is_none_or(|only| only == outcome)
        });
        outcomes.sort_by_key(|&outcome| std::cmp::Reverse(tally.count(outcome)));

        let mut dots = vec![None; columns * rows];
        let mut listed = &outcomes[..];
        // The commonest outcome need not be listed where it can be the background.
        if let ([commonest, rest @ ..], true) =
            (listed, is_piece && view.only.is_none() && !view.has_grundy)
        {
            dots.fill(Some(Dot { outcome: *commonest, grundy: None }));
            listed = rest;
        }
        let rarity = |outcome| outcomes.iter().position(|&other| other == outcome);
        let mut plot = |cell: MapCell| {
            let dot: &mut Option<Dot> = &mut dots[index(cell.x(), cell.y())];
            if dot.is_none_or(|dot| rarity(dot.outcome) < rarity(cell.outcome())) {
                let grundy = cell.grundy().map(|value| u32::try_from(value).unwrap_or(u32::MAX));
                *dot = Some(Dot { outcome: cell.outcome(), grundy });
            }
            Ok::<(), Error>(())
        };
        if listed.len() == outcomes.len() {
            view.map.for_each(view.only, plot)?;
        } else {
            listed.iter().try_for_each(|&outcome| view.map.for_each(Some(outcome), &mut plot))?;
        }
        Ok(Self { columns, rows, scale, span, tally, outcomes, dots })
    }

    /// The rows, from the top.
    pub fn lines(&self) -> std::slice::Chunks<'_, Option<Dot>> {
        self.dots.chunks(self.columns)
    }

    pub fn largest_grundy(&self) -> Option<u32> {
        self.dots.iter().flatten().filter_map(|dot| dot.grundy).max()
    }
}

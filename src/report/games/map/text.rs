//! A map drawn in text.

use std::io::{self, Write};

use super::raster::{Dot, Raster};
use super::view::{OUTCOMES, View};
use crate::error::Error;
use crate::game::{GameOutcome, MapTally};
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::report::games::board::{board, digits};
use crate::report::text::grouped;

/// The longest side of a board that is drawn square by square.
const MOST_SQUARES: u64 = 100;
/// The longest side of a larger board's outline, in Braille dots.
const MOST_DOTS: u64 = 160;
const HEAPS_IN_A_ROW: u64 = 20;

fn symbol(outcome: GameOutcome) -> &'static str {
    match outcome {
        GameOutcome::Win => "·",
        GameOutcome::Lose => "●",
        GameOutcome::Draw => "=",
    }
}

fn shown(outcome: GameOutcome, grundy: Option<u64>, score: Option<&Ratio>) -> String {
    let value = grundy.map(|value| value.to_string()).or(score.map(Ratio::to_string));
    value.unwrap_or_else(|| symbol(outcome).into())
}

pub fn draw(view: &mut View, out: &mut dyn Write) -> io::Result<()> {
    let heading = view.heading();
    let is_small = view.map.width().max(view.map.height()) <= MOST_SQUARES;
    if view.is_piece && !is_small && view.has_grundy {
        let cause =
            format!("the terminal shows Grundy values for at most {MOST_SQUARES} squares a side");
        let (csv, png) = (setting("format").to("csv"), setting("plot").to("FILE.png"));
        let cure = message!["add ", csv, ", ", png, " or ", setting("tally")];
        return Err(Error::limit(cause).cure(cure).into());
    }
    let tally = view.map.tally()?;
    if !view.is_piece {
        writeln!(out, "{heading}\n")?;
        heaps(view, out)?;
        return legend(&tally, !view.has_grundy && view.scores.is_empty(), out);
    }
    let raster = Raster::of(view, tally, if is_small { MOST_SQUARES } else { MOST_DOTS })?;
    writeln!(out, "{heading}\n")?;
    if is_small {
        let lines: Vec<_> = raster.lines().rev().collect();
        let (left, bottom, height) = (view.origin(0), view.origin(1), view.map.height() as usize);
        board(
            [left..left + view.map.width() as i64, bottom..bottom + height as i64],
            out,
            |x, y| {
                let (x, y) = ((x - left) as usize, (y - bottom) as usize);
                let score = view.scores.get(x * height + y);
                lines[y][x].map_or(String::new(), |dot| {
                    shown(dot.outcome, dot.grundy.map(u64::from), score)
                })
            },
        )?;
    } else {
        outline(&raster, out)?;
        let (scale, plot) = (grouped(raster.scale), view.context.say(setting("plot")));
        writeln!(out, "a dot marks a lost square among {scale} x {scale}; {plot} shows more")?;
    }
    legend(&tally, is_small && !view.has_grundy && view.scores.is_empty(), out)
}

fn legend(tally: &MapTally, with_symbols: bool, out: &mut dyn Write) -> io::Result<()> {
    let present = OUTCOMES.into_iter().filter(|&outcome| tally.count(outcome) > 0);
    let entries = present.map(|outcome| {
        let symbol = if with_symbols { symbol(outcome) } else { "" };
        format!("{symbol} {outcome} {}", grouped(tally.count(outcome))).trim_start().to_owned()
    });
    writeln!(out, "\nthe player to move: {}", entries.collect::<Vec<_>>().join("   "))
}

/// The lost squares in Braille patterns, which have two dots across and four down.
fn outline(raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
    const BITS_FROM_THE_BOTTOM: [[u32; 2]; 4] =
        [[0x40, 0x80], [0x04, 0x20], [0x02, 0x10], [0x01, 0x08]];
    let lines: Vec<&[Option<Dot>]> = raster.lines().rev().collect();
    for band in lines.chunks(4).rev() {
        let mut patterns = vec![0x2800; raster.columns.div_ceil(2)];
        for (line, bits) in band.iter().zip(BITS_FROM_THE_BOTTOM) {
            for (column, dot) in line.iter().enumerate() {
                if dot.is_some_and(|dot| dot.outcome == GameOutcome::Lose) {
                    patterns[column / 2] |= bits[column % 2];
                }
            }
        }
        let text: String = patterns.into_iter().filter_map(char::from_u32).collect();
        writeln!(out, "│{}", text.trim_end_matches('\u{2800}'))?;
    }
    writeln!(out, "└{}", "─".repeat(raster.columns.div_ceil(2)))
}

fn heaps(view: &mut View, out: &mut dyn Write) -> io::Result<()> {
    let count = view.map.width();
    let mut largest = 0;
    if view.has_grundy {
        view.map.for_each(None, |cell| {
            largest = largest.max(cell.grundy().unwrap_or(0));
            Ok::<(), Error>(())
        })?;
    }
    let (first, widest) =
        (view.origin(0), view.scores.iter().map(digits).fold(digits(largest), usize::max));
    let (width, margin) =
        (widest.max(2) + 1, digits(first + (count - 1) as i64).max(digits(first)));
    write!(out, "{:>margin$} ", "+")?;
    (0..HEAPS_IN_A_ROW.min(count)).try_for_each(|offset| write!(out, "{offset:>width$}"))?;
    view.map.for_each(None, |cell| {
        if cell.x() % HEAPS_IN_A_ROW == 0 {
            write!(out, "\n{:>margin$} ", first + cell.x() as i64)?;
        }
        write!(
            out,
            "{:>width$}",
            shown(cell.outcome(), cell.grundy(), view.scores.get(cell.x() as usize))
        )
    })?;
    writeln!(out)
}

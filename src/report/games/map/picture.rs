//! A map's dots in colour, and those alone as a PNG.

use std::io;

use super::raster::{Dot, Raster};
use super::view::View;
use crate::error::Result;
use crate::game::{GameOutcome, MapTally};
use crate::report::text::grouped;

pub type Colour = [u8; 3];

const PAPER: Colour = [0xff, 0xff, 0xff];
pub const LOST: Colour = [0xc2, 0x33, 0x1f];
/// Grundy values from 1 to the largest. They darken, so that they also read without colour.
const RAMP: [Colour; 3] = [[0xf2, 0xf5, 0xe9], [0x8c, 0xc5, 0xc0], [0x2b, 0x5c, 0x9c]];
const SHADES: u32 = 32;

pub struct Picture {
    pub raster: Raster,
    /// The largest Grundy value, if they are shown.
    pub largest: Option<u32>,
}

impl Picture {
    /// The view, whose tally this is, in at most `most` dots each way.
    pub fn of(view: &mut View, tally: MapTally, most: u64) -> Result<Self> {
        let raster = Raster::of(view, tally, most)?;
        if raster.scale > 1 {
            let among = format!("{0} x {0}", grouped(raster.scale));
            view.context
                .note(format!("a dot of the picture shows the rarest outcome among {among}"));
        }
        Ok(Self { largest: raster.largest_grundy(), raster })
    }

    pub fn colour(&self, dot: Option<Dot>) -> Colour {
        let Some(Dot { outcome, grundy }) = dot else { return PAPER };
        let has_draws = self.raster.tally.count(GameOutcome::Draw) > 0;
        match (outcome, grundy.zip(self.largest)) {
            (GameOutcome::Lose, _) => LOST,
            (GameOutcome::Draw, _) => [0xec, 0xec, 0xe8],
            (GameOutcome::Win, None) if has_draws => [0x7f, 0xb2, 0xdd],
            (GameOutcome::Win, None) => [0xe1, 0xed, 0xf7],
            (GameOutcome::Win, Some((value, largest))) => {
                let share = f64::from(value - 1) / f64::from((largest - 1).max(1));
                let along = 2.0 * (share * f64::from(SHADES)).round() / f64::from(SHADES);
                let stop = usize::from(along > 1.0);
                let mix = |from: u8, to: u8| {
                    f64::from(from) + (along - stop as f64) * (f64::from(to) - f64::from(from))
                };
                std::array::from_fn(|channel| {
                    mix(RAMP[stop][channel], RAMP[stop + 1][channel]) as u8
                })
            }
        }
    }
}

/// Whether lost positions are so few that they form lines or specks, rather than a texture.
pub fn is_sparse(tally: &MapTally) -> bool {
    tally.count(GameOutcome::Lose)
        < (tally.count(GameOutcome::Win) + tally.count(GameOutcome::Draw)) / 100
}

/// The dots alone, each a square of whole pixels.
pub fn png(view: &mut View) -> io::Result<Vec<u8>> {
    let tally = view.map.tally()?;
    // Single pixels among millions would vanish when the picture is fitted to a screen.
    let most = if is_sparse(&tally) && !view.has_grundy { 1024 } else { 4096 };
    let picture = Picture::of(view, tally, most)?;
    let (raster, mut file) = (&picture.raster, Vec::new());
    let side = (1000 / raster.columns.max(raster.rows)).clamp(1, 48);
    let is_gap = |offset: usize| side >= 8 && offset == side - 1;
    let mut encoder =
        png::Encoder::new(&mut file, (raster.columns * side) as u32, (raster.rows * side) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut pixels = Vec::with_capacity(3 * raster.columns * raster.rows * side * side);
    for line in raster.lines() {
        let colours: Vec<Colour> = line.iter().map(|&dot| picture.colour(dot)).collect();
        for down in 0..side {
            for &colour in &colours {
                pixels.extend((0..side).flat_map(|across| {
                    if is_gap(across) || is_gap(down) { PAPER } else { colour }
                }));
            }
        }
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

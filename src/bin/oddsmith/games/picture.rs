//! A map as an SVG or a PNG file.

use std::io::{self, Write};
use std::path::Path;

use oddsmith::{GameOutcome, MapTally};

use super::map::View;
use super::raster::{Dot, Raster};
use super::svg::Svg;
use crate::failure::Failure;
use crate::output::text::grouped;
use crate::output::{note, write_file};

pub type Colour = [u8; 3];

const PAPER: Colour = [0xff, 0xff, 0xff];
pub const LOST: Colour = [0xc2, 0x33, 0x1f];
/// Grundy values from 1 to the largest. They darken, so that they also read without colour.
const RAMP: [Colour; 3] = [[0xf2, 0xf5, 0xe9], [0x8c, 0xc5, 0xc0], [0x2b, 0x5c, 0x9c]];
const SHADES: u32 = 32;

pub struct Picture<'a> {
    path: &'a Path,
    is_svg: bool,
}

impl<'a> Picture<'a> {
    pub fn for_file(path: &'a Path) -> Result<Self, Failure> {
        let is =
            |kind: &str| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(kind));
        if !is("svg") && !is("png") {
            let cause = format!("cannot tell what kind of picture `{}` should be", path.display());
            return Err(Failure::new(cause, "end the name in .svg or .png"));
        }
        Ok(Self { path, is_svg: is("svg") })
    }

    pub fn draw(&self, view: &mut View) -> Result<(), Failure> {
        let tally = view.map.tally()?;
        // Single pixels among millions would vanish when the picture is fitted to a screen.
        let most_pixels = if is_sparse(&tally) && !view.has_grundy { 1024 } else { 4096 };
        let raster = Raster::of(view, tally, if self.is_svg { 600 } else { most_pixels })?;
        if raster.scale > 1 {
            let scale = grouped(raster.scale);
            note(format_args!(
                "a dot of the picture shows the rarest outcome among {scale} x {scale}"
            ));
        }
        let palette = Palette {
            largest: raster.largest_grundy(),
            has_draws: tally.count(GameOutcome::Draw) > 0,
        };
        write_file(self.path, |out| {
            if self.is_svg {
                Svg::new(view, &raster, palette).write(out)
            } else {
                png(&raster, palette, out)
            }
        })
    }
}

/// Whether lost positions are so few that they form lines or specks, rather than a texture.
pub fn is_sparse(tally: &MapTally) -> bool {
    tally.count(GameOutcome::Lose)
        < (tally.count(GameOutcome::Win) + tally.count(GameOutcome::Draw)) / 100
}

#[derive(Clone, Copy)]
pub struct Palette {
    /// The largest Grundy value, if they are shown.
    pub largest: Option<u32>,
    has_draws: bool,
}

impl Palette {
    pub fn colour(self, dot: Option<Dot>) -> Colour {
        let Some(Dot { outcome, grundy }) = dot else { return PAPER };
        match (outcome, grundy.zip(self.largest)) {
            (GameOutcome::Lose, _) => LOST,
            (GameOutcome::Draw, _) => [0xec, 0xec, 0xe8],
            (GameOutcome::Win, None) if self.has_draws => [0x7f, 0xb2, 0xdd],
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

/// The dots alone, each a square of whole pixels.
fn png(raster: &Raster, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    let side = (1000 / raster.columns.max(raster.rows)).clamp(1, 48);
    let is_gap = |offset: usize| side >= 8 && offset == side - 1;
    let mut encoder =
        png::Encoder::new(out, (raster.columns * side) as u32, (raster.rows * side) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut pixels = Vec::with_capacity(3 * raster.columns * raster.rows * side * side);
    for line in raster.lines() {
        let colours: Vec<Colour> = line.iter().map(|&dot| palette.colour(dot)).collect();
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
    Ok(writer.finish()?)
}

//! A map as SVG, with a title, a legend and axes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use oddsmith::GameOutcome;

use super::map::View;
use super::picture::{Colour, LOST, Palette, is_sparse};
use super::raster::{Dot, Raster};
use crate::output::text::grouped;

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub struct Svg<'a> {
    view: &'a View,
    raster: &'a Raster,
    palette: Palette,
    /// A dot's side, and the margin on the left, in pixels.
    side: usize,
    left: usize,
}

const TOP: usize = 72;

impl<'a> Svg<'a> {
    pub fn new(view: &'a View, raster: &'a Raster, palette: Palette) -> Self {
        let side = (600 / raster.columns.max(raster.rows)).clamp(1, 36);
        let largest_label = if view.is_piece { view.map.height() } else { view.map.width() };
        Self { view, raster, palette, side, left: 36 + 7 * grouped(largest_label).len() }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { raster, side, left, .. } = *self;
        // A game's name is plain ASCII without markup, or it would not have been read.
        let heading = self.view.heading();
        let legend = self.legend();
        let legend_width: usize = legend.iter().map(|(_, text)| 34 + 7 * text.len()).sum();
        let width = left + (raster.columns * side).max(legend_width).max(9 * heading.len()) + 28;
        let height = TOP + raster.rows * side + 52;
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"sans-serif\" \
             font-size=\"12\" fill=\"#333\">\n<title>{heading}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             <text x=\"{left}\" y=\"28\" font-size=\"16\" font-weight=\"bold\">{heading}</text>"
        )?;
        let mut x = left;
        for (dot, text) in legend {
            let fill = hex(self.palette.colour(Some(dot)));
            writeln!(out, "<rect x=\"{x}\" y=\"43\" width=\"12\" height=\"12\" fill=\"{fill}\"/>")?;
            writeln!(out, "<text x=\"{}\" y=\"53\">{text}</text>", x + 17)?;
            x += 34 + 7 * text.len();
        }
        writeln!(out, "<g transform=\"translate({left} {TOP})\">")?;
        self.dots(out)?;
        self.values(out)?;
        self.axes(out)?;
        writeln!(out, "</g>\n</svg>")
    }

    fn legend(&self) -> Vec<(Dot, String)> {
        let mut entries = Vec::new();
        for &outcome in self.raster.outcomes.iter().rev() {
            let count = grouped(self.raster.tally.count(outcome));
            match (outcome, self.palette.largest) {
                (GameOutcome::Win, Some(largest)) => {
                    entries.push((Dot { outcome, grundy: Some(1) }, "Grundy value 1".into()));
                    if largest > 1 {
                        let top = Dot { outcome, grundy: Some(largest) };
                        entries.push((top, format!("up to {}", grouped(largest))));
                    }
                }
                _ => entries.push((Dot { outcome, grundy: None }, format!("{outcome} ({count})"))),
            }
        }
        entries
    }

    /// A path for each colour, with a stroke for each run of dots in a row.
    fn dots(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { raster, side, .. } = *self;
        let mut paths = BTreeMap::<Colour, String>::new();
        for (row, line) in raster.lines().enumerate() {
            let colours: Vec<Colour> = line.iter().map(|&dot| self.palette.colour(dot)).collect();
            let mut column = 0;
            for run in colours.chunk_by(PartialEq::eq) {
                *paths.entry(run[0]).or_default() += &format!("M{column} {row}.5h{}", run.len());
                column += run.len();
            }
        }
        writeln!(out, "<g transform=\"scale({side})\" shape-rendering=\"crispEdges\">")?;
        let lost = paths.remove(&LOST);
        for (colour, path) in paths {
            writeln!(out, "<path stroke=\"{}\" d=\"{path}\"/>", hex(colour))?;
        }
        if let Some(path) = lost {
            let is_faint = side < 3 && is_sparse(&raster.tally);
            let bold = if is_faint { " stroke-width=\"2\" stroke-linecap=\"square\"" } else { "" };
            writeln!(out, "<path stroke=\"{}\"{bold} d=\"{path}\"/>", hex(LOST))?;
        }
        writeln!(out, "</g>")?;
        let (width, height) = (raster.columns * side, raster.rows * side);
        if side >= 8 {
            let across = (1..raster.rows).map(|row| format!("M0 {}h{width}", row * side));
            let down = (1..raster.columns).map(|column| format!("M{} 0v{height}", column * side));
            writeln!(
                out,
                "<path stroke=\"#fff\" d=\"{}\"/>",
                across.chain(down).collect::<String>()
            )?;
        }
        writeln!(out, "<rect width=\"{width}\" height=\"{height}\" fill=\"none\" stroke=\"#999\"/>")
    }

    /// Writes each Grundy value in its square, if there is room.
    fn values(&self, out: &mut dyn Write) -> io::Result<()> {
        let side = self.side;
        if self
            .palette
            .largest
            .is_none_or(|largest| 7 * largest.to_string().len() + 4 > side.max(4) || side < 14)
        {
            return Ok(());
        }
        writeln!(out, "<g text-anchor=\"middle\" font-size=\"11\">")?;
        for (row, line) in self.raster.lines().enumerate() {
            for (column, &dot) in line.iter().enumerate() {
                let Some(value) = dot.and_then(|dot| dot.grundy) else { continue };
                let (x, y) = (column * side + side / 2, row * side + side / 2 + 4);
                let ink = if self.palette.colour(dot)[1] < 0x90 { " fill=\"#fff\"" } else { "" };
                writeln!(out, "<text x=\"{x}\" y=\"{y}\"{ink}>{value}</text>")?;
            }
        }
        writeln!(out, "</g>")
    }

    /// Round positions below `count` that are at least `apart` pixels apart, with their offsets.
    fn ticks(&self, count: u64, apart: usize) -> impl Iterator<Item = (u64, usize)> {
        let (scale, side) = (self.raster.scale, self.side);
        let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.into_iter().find(|step| step / scale >= apart.div_ceil(side) as u64);
        let ticks = std::iter::successors(Some(0), move |tick| Some(tick + step?));
        ticks
            .take_while(move |&tick| tick < count)
            .map(move |tick| (tick, (tick / scale) as usize * side + side / 2))
    }

    fn axes(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { view, raster, side, left, .. } = *self;
        let (width, height) = (raster.columns * side, raster.rows * side);
        writeln!(out, "<g text-anchor=\"middle\">")?;
        for (tick, x) in self.ticks(raster.span, 14 + 7 * grouped(raster.span).len()) {
            writeln!(out, "<text x=\"{x}\" y=\"{}\">{}</text>", height + 17, grouped(tick))?;
        }
        let across = if view.is_piece { "X" } else { "heap, past the row's first" };
        writeln!(out, "<text x=\"{}\" y=\"{}\">{across}</text>", width / 2, height + 38)?;
        if view.is_piece {
            writeln!(out, "<text x=\"-{}\" y=\"{}\">Y</text>", left - 14, height / 2 + 4)?;
        }
        writeln!(out, "</g>\n<g text-anchor=\"end\">")?;
        let rows =
            if view.is_piece { view.map.height() } else { view.map.width().div_ceil(raster.span) };
        for (tick, offset) in self.ticks(rows, 28) {
            let (label, y) =
                if view.is_piece { (tick, height - offset) } else { (tick * raster.span, offset) };
            writeln!(out, "<text x=\"-7\" y=\"{}\">{}</text>", y + 4, grouped(label))?;
        }
        writeln!(out, "</g>")
    }
}

//! A map as SVG, with a title, a legend and axes.

use std::collections::BTreeMap;

use super::picture::{Colour, LOST, Picture, is_sparse};
use super::raster::Dot;
use super::view::View;
use crate::error::Result;
use crate::game::GameOutcome;
use crate::report::plot::{Canvas, Captions};
use crate::report::text::grouped;

/// The longest side of the dots together, and the margin above them, in pixels.
const MOST_PIXELS: usize = 600;
const TOP: usize = 72;

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The number that stands so far along an axis.
fn label(view: &View, axis: usize, along: u64) -> String {
    grouped(i128::from(view.origin(axis)) + i128::from(along))
}

pub fn draw(view: &mut View, captions: &Captions) -> Result<String> {
    let tally = view.map.tally()?;
    let picture = Picture::of(view, tally, MOST_PIXELS as u64)?;
    let (columns, rows) = (picture.raster.columns, picture.raster.rows);
    let side = (MOST_PIXELS / columns.max(rows)).clamp(1, 36);
    let largest_label = if view.is_piece { view.map.height() } else { view.map.width() };
    let side_axis = usize::from(view.is_piece);
    let widest = label(view, side_axis, largest_label).len().max(label(view, side_axis, 0).len());
    let left = 36 + 7 * widest;
    let page = Page { view, picture, side, left, size: (columns * side, rows * side) };

    let heading = captions.title_or(&view.heading()).to_owned();
    let mut canvas = Canvas::blank(&heading);
    canvas.styled((left, 28), r#" font-size="16" font-weight="bold""#, &heading);
    let mut x = left;
    for (dot, text) in page.legend() {
        canvas.rectangle((x, 43), (12, 12), &hex(page.picture.colour(Some(dot))));
        canvas.styled((x + 17, 53), "", &text);
        x += 34 + 7 * text.len();
    }
    canvas.group(&format!(r#" transform="translate({left} {TOP})""#), |canvas| {
        page.dots(canvas);
        page.values(canvas);
        page.axes(canvas, captions);
    });
    let right = x.max(left + page.size.0.max(9 * heading.len()));
    let style = r##" font-family="sans-serif" font-size="12" fill="#333""##;
    Ok(canvas.finish_as((right + 28, TOP + page.size.1 + 52), style))
}

struct Page<'a> {
    view: &'a View,
    picture: Picture,
    /// A dot's side, the margin on the left, and the size of all the dots, in pixels.
    side: usize,
    left: usize,
    size: (usize, usize),
}

impl Page<'_> {
    fn legend(&self) -> Vec<(Dot, String)> {
        let mut entries = Vec::new();
        for &outcome in self.picture.raster.outcomes.iter().rev() {
            let count = grouped(self.picture.raster.tally.count(outcome));
            match (outcome, self.picture.largest) {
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
    fn dots(&self, canvas: &mut Canvas) {
        let (raster, side, (width, height)) = (&self.picture.raster, self.side, self.size);
        let mut paths = BTreeMap::<Colour, String>::new();
        for (row, line) in raster.lines().enumerate() {
            let colours: Vec<Colour> = line.iter().map(|&dot| self.picture.colour(dot)).collect();
            let mut column = 0;
            for run in colours.chunk_by(PartialEq::eq) {
                *paths.entry(run[0]).or_default() += &format!("M{column} {row}.5h{}", run.len());
                column += run.len();
            }
        }
        let style = format!(r#" transform="scale({side})" shape-rendering="crispEdges""#);
        canvas.group(&style, |canvas| {
            let lost = paths.remove(&LOST);
            paths.iter().for_each(|(&colour, path)| canvas.path(path, &hex(colour), ""));
            let is_faint = side < 3 && is_sparse(&raster.tally);
            let bold = if is_faint { r#" stroke-width="2" stroke-linecap="square""# } else { "" };
            lost.iter().for_each(|path| canvas.path(path, &hex(LOST), bold));
        });
        if side >= 8 {
            let across = (1..raster.rows).map(|row| format!("M0 {}h{width}", row * side));
            let down = (1..raster.columns).map(|column| format!("M{} 0v{height}", column * side));
            canvas.path(&across.chain(down).collect::<String>(), "#fff", "");
        }
        canvas.border(self.size, "#999");
    }

    /// Writes each Grundy value in its square, if there is room.
    fn values(&self, canvas: &mut Canvas) {
        let Self { picture, side, .. } = self;
        let fits = |largest: u32| (7 * largest.to_string().len() + 4).max(14) <= *side;
        if !picture.largest.is_some_and(fits) {
            return;
        }
        canvas.group(r#" text-anchor="middle" font-size="11""#, |canvas| {
            for (row, line) in picture.raster.lines().enumerate() {
                for (column, &dot) in line.iter().enumerate() {
                    let Some(value) = dot.and_then(|dot| dot.grundy) else { continue };
                    let middle = (column * side + side / 2, row * side + side / 2 + 4);
                    let ink = if picture.colour(dot)[1] < 0x90 { r##" fill="#fff""## } else { "" };
                    canvas.styled(middle, ink, &value.to_string());
                }
            }
        });
    }

    /// Round positions below `count` that are at least `apart` pixels apart, with their offsets.
    fn ticks(&self, count: u64, apart: usize) -> impl Iterator<Item = (u64, usize)> {
        let (scale, side) = (self.picture.raster.scale, self.side);
        let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.into_iter().find(|step| step / scale >= apart.div_ceil(side) as u64);
        let ticks = std::iter::successors(Some(0), move |tick| Some(tick + step?));
        ticks
            .take_while(move |&tick| tick < count)
            .map(move |tick| (tick, (tick / scale) as usize * side + side / 2))
    }

    fn axes(&self, canvas: &mut Canvas, captions: &Captions) {
        let Self { view, left, size: (width, height), .. } = *self;
        let span = self.picture.raster.span;
        canvas.group(r#" text-anchor="middle""#, |canvas| {
            let number = |tick| if view.is_piece { label(view, 0, tick) } else { grouped(tick) };
            for (tick, x) in self.ticks(span, 14 + 7 * number(span).len()) {
                canvas.styled((x, height + 17), "", &number(tick));
            }
            let name = |axis: usize, usual| {
                captions.measured(view.axes.get(axis).map_or(usual, |it| it.name.as_str()))
            };
            let across = match view.is_piece {
                true => name(0, "X"),
                false => format!("{}, past the row's first", name(0, "heap")),
            };
            canvas.styled((width / 2, height + 38), "", &across);
            if view.is_piece && name(1, "Y") == "Y" {
                canvas.styled((14 - left as isize, height / 2 + 4), "", "Y");
            } else if view.is_piece {
                let middle = (-(height as isize) / 2, 18 - left as isize);
                canvas.styled(middle, r#" transform="rotate(-90)""#, &name(1, "Y"));
            }
        });
        let rows = if view.is_piece { view.map.height() } else { view.map.width().div_ceil(span) };
        canvas.group(r#" text-anchor="end""#, |canvas| {
            for (tick, offset) in self.ticks(rows, 28) {
                let (along, y) =
                    if view.is_piece { (tick, height - offset) } else { (tick * span, offset) };
                canvas.styled((-7, y + 4), "", &label(view, usize::from(view.is_piece), along));
            }
        });
    }
}

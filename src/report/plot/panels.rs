//! Lines in frames one above the other, each on a scale that fits it.

use super::axis::{Axis, Scale, extent};
use super::canvas::{COLOURS, Canvas, Heading, Swatch};
use super::captions::Captions;
use super::frame::{Frame, HEIGHT, Marker, Room, Upright};

/// Lines that lie on each other both show, and a print in grey can be read.
const DASHES: [&str; 4] = ["", "9 3", "3 3", "9 3 2 3"];
const LEAST_HEIGHT: f64 = 170.0;

/// A value for each of a graph's `xs`. NaN is a gap in a line.
#[derive(Clone)]
pub struct Series {
    pub name: String,
    pub values: Vec<f64>,
}

impl Series {
    pub(super) fn extent(&self) -> (f64, f64) {
        extent(self.values.iter().copied())
    }
}

pub struct Panel {
    pub y: Axis,
    pub series: Vec<Series>,
    /// A height to draw a line at, and what to call it.
    pub target: Option<(f64, String)>,
}

impl Panel {
    fn scale(&self) -> Scale {
        let drawn = self.series.iter().filter(|one| one.values.iter().any(|it| !it.is_nan()));
        let target = self.target.iter().map(|target| (target.0, target.0));
        let ranges: Vec<_> = drawn.map(Series::extent).chain(target).collect();
        Scale::fitting(&ranges, self.y.unit)
    }
}

pub struct Panels {
    pub heading: Heading,
    pub x: Axis,
    /// In rising order. A jump has its place twice.
    pub xs: Vec<f64>,
    pub panels: Vec<Panel>,
    /// Where there is no room to name all, the first ones are preferred.
    pub markers: Vec<Marker>,
    /// Whether the points are shown, since the lines between them are a guess.
    pub is_dotted: bool,
}

impl Panels {
    pub fn drawn(&self, captions: &Captions) -> Canvas {
        let mut page = Canvas::new(&captions.heading(&self.heading));
        let canvas = &mut page;
        let styles = || COLOURS.into_iter().cycle().zip(DASHES.into_iter().cycle());
        let all = || self.panels.iter().flat_map(|panel| &panel.series);
        if all().count() > 1 {
            let entries = styles().zip(all());
            canvas.legend(entries.map(|(style, one)| (Swatch::Line(style.0, style.1), &*one.name)));
        }
        let scales: Vec<_> = self.panels.iter().map(Panel::scale).collect();
        let gutter = extent(scales.iter().map(Scale::widest_label)).1;
        let height = (HEIGHT / scales.len() as f64).max(LEAST_HEIGHT);
        let (x, mut styles) = ((&self.x, extent(self.xs.iter().copied())), styles());
        for (index, (panel, scale)) in self.panels.iter().zip(&scales).enumerate() {
            let room = Room { height, gutter, is_top: index == 0 };
            let upright = Upright { axis: &captions.axis(&panel.y), scale };
            let frame = Frame::open_in(canvas, room, x, (upright, None), &self.markers);
            for (one, (colour, dashes)) in panel.series.iter().zip(&mut styles) {
                let points: Vec<_> =
                    self.xs.iter().copied().zip(one.values.iter().copied()).collect();
                for run in points.split(|point| point.1.is_nan()).filter(|run| !run.is_empty()) {
                    let run: Vec<_> = run.iter().map(|&point| frame.place(scale, point)).collect();
                    if run.len() > 1 {
                        canvas.line(&run, colour, 2.5, dashes);
                    }
                    for &(x, y) in run.iter().filter(|_| self.is_dotted || run.len() == 1) {
                        canvas.rectangle((x - 3.0, y - 3.0), (6.0, 6.0), colour);
                    }
                }
            }
            if let Some((y, name)) = &panel.target {
                // The name goes to the end that is further from where the line comes nearest.
                let points = panel.series.iter().flat_map(|one| self.xs.iter().zip(&one.values));
                let offsets = points.map(|(x, value)| ((value - y).abs(), x));
                let nearest =
                    offsets.filter(|it| !it.0.is_nan()).min_by(|a, b| a.0.total_cmp(&b.0));
                let middle = self.xs.first().zip(self.xs.last()).map(|(a, b)| a.midpoint(*b));
                frame.level(canvas, (scale, *y), name, nearest.map(|it| *it.1) >= middle);
            }
            if index + 1 == scales.len() { frame.close(canvas) } else { frame.close_above(canvas) }
        }
        page
    }
}

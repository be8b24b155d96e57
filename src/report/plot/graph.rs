//! Lines, or areas stacked on each other, over one axis.

use super::axis::{Axis, Scale, extent};
use super::canvas::{COLOURS, Canvas, GREY, Heading, Swatch};
use super::frame::{Frame, Marker, Upright};
use crate::report::text::grouped;

/// Lines that lie on each other both show, and a print in grey can be read.
const DASHES: [&str; 4] = ["", "9 3", "3 3", "9 3 2 3"];

/// A value for each of a graph's `xs`. NaN is a gap in a line.
pub struct Series {
    pub name: String,
    pub values: Vec<f64>,
}

/// Where there are more series than colours, the first ones are drawn. A stack sums the rest.
pub struct Graph {
    pub heading: Heading,
    pub x: Axis,
    pub y: Axis,
    /// In rising order. A jump has its place twice.
    pub xs: Vec<f64>,
    pub series: Vec<Series>,
    /// Whether the series are parts of a whole.
    pub is_stacked: bool,
    /// Where there is no room to name all, the first ones are preferred.
    pub markers: Vec<Marker>,
}

impl Graph {
    fn frame(&self, canvas: &mut Canvas, scale: &Scale) -> Frame<'_> {
        let range = extent(self.xs.iter().copied());
        let upright = Upright { axis: &self.y, scale };
        Frame::open(canvas, (&self.x, range), (upright, None), &self.markers)
    }

    fn lines(&self, canvas: &mut Canvas) {
        let shown = &self.series[..self.series.len().min(COLOURS.len())];
        let styles = || COLOURS.into_iter().zip(DASHES.into_iter().cycle()).zip(shown);
        if shown.len() > 1 {
            canvas
                .legend(styles().map(|(style, one)| (Swatch::Line(style.0, style.1), &*one.name)));
        }
        // It is whole lines that must not vanish, not the places where one comes down to 0.
        let ranges = shown.iter().map(|one| extent(one.values.iter().copied()));
        let peaks: Vec<_> = ranges.flat_map(|(low, high)| [low.min(0.0), high]).collect();
        let scale = Scale::of_values(&peaks, self.y.unit, true);
        let frame = self.frame(canvas, &scale);
        for ((colour, dashes), one) in styles() {
            let points: Vec<_> = self.xs.iter().copied().zip(one.values.iter().copied()).collect();
            for run in points.split(|point| point.1.is_nan()).filter(|run| !run.is_empty()) {
                let run: Vec<_> = run.iter().map(|&point| frame.place(&scale, point)).collect();
                match run[..] {
                    [(x, y)] => canvas.rectangle((x - 3.0, y - 3.0), (6.0, 6.0), colour),
                    _ => canvas.line(&run, colour, 2.5, dashes),
                }
            }
        }
        frame.close(canvas);
        if shown.len() < self.series.len() {
            let all = grouped(self.series.len());
            canvas.paragraph(&format!("There is room for {} of the {all} lines.", shown.len()));
        }
    }

    fn stack(&self, canvas: &mut Canvas) {
        let others = format!("{} others", grouped(self.series.len().saturating_sub(COLOURS.len())));
        let mut layers: Vec<(&'static str, &str, Vec<f64>)> = Vec::new();
        let mut top = vec![0.0; self.xs.len()];
        for (index, one) in self.series.iter().enumerate() {
            top.iter_mut().zip(&one.values).for_each(|(top, value)| *top += value);
            if let Some(colour) = COLOURS.get(index) {
                layers.push((colour, &one.name, top.clone()));
            } else if index + 1 == self.series.len() {
                let name = if index == COLOURS.len() { &one.name } else { &others };
                layers.push((GREY, name, top.clone()));
            }
        }
        canvas.legend(layers.iter().map(|&(colour, name, _)| (Swatch::Area(colour), name)));
        let scale = Scale::of_values(&top, self.y.unit, false);
        let frame = self.frame(canvas, &scale);
        // Each reaches down to the axis, behind those below it, so that no seam shows.
        for (colour, _, top) in layers.iter().rev() {
            let mut outline: Vec<_> =
                self.xs.iter().zip(top).map(|(&x, &y)| frame.place(&scale, (x, y))).collect();
            let ends = self.xs.last().into_iter().chain(self.xs.first());
            outline.extend(ends.map(|&x| frame.place(&scale, (x, 0.0))));
            canvas.area(&outline, colour);
        }
        frame.close(canvas);
    }

    pub fn svg(&self) -> String {
        let mut canvas = Canvas::new(&self.heading);
        if self.is_stacked {
            self.stack(&mut canvas)
        } else {
            self.lines(&mut canvas)
        }
        canvas.finish()
    }
}

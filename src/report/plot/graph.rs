//! Lines, or areas stacked on each other, over one axis.

use super::axis::{Axis, Scale, extent};
use super::canvas::{COLOURS, Canvas, GREY, Heading, Swatch};
use super::captions::Captions;
use super::frame::{Frame, Marker, Upright};
use super::panels::{Panel, Panels, Series};
use crate::report::text::grouped;

const MOST_PANELS: usize = 3;
/// A line that moves by less than this share of its frame looks flat.
const FLAT: f64 = 0.1;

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
    fn lines(&self, captions: &Captions) -> Canvas {
        let shown = &self.series[..self.series.len().min(COLOURS.len())];
        let mut groups = vec![shown.to_vec()];
        while groups.len() < MOST_PANELS
            && let Some((at, gap)) =
                groups.iter().enumerate().find_map(|(at, group)| Some((at, wasted(group)?)))
        {
            let (above, below) =
                groups.remove(at).into_iter().partition(|one| one.extent().0 > gap);
            groups.splice(at..at, [above, below]);
        }
        let panel = |series| Panel { y: self.y.clone(), series, target: None };
        let mut canvas = Panels {
            heading: self.heading.clone(),
            x: self.x.clone(),
            xs: self.xs.clone(),
            panels: groups.into_iter().map(panel).collect(),
            markers: self.markers.clone(),
            is_dotted: false,
        }
        .drawn(captions);
        if shown.len() < self.series.len() {
            let all = grouped(self.series.len());
            canvas.paragraph(&format!("There is room for {} of the {all} lines.", shown.len()));
        }
        canvas
    }

    fn stack(&self, captions: &Captions) -> Canvas {
        let mut page = Canvas::new(&captions.heading(&self.heading));
        let canvas = &mut page;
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
        let upright = Upright { axis: &captions.axis(&self.y), scale: &scale };
        let x = (&self.x, extent(self.xs.iter().copied()));
        let frame = Frame::open(canvas, x, (upright, None), &self.markers);
        // Each reaches down to the axis, behind those below it, so that no seam shows.
        for (colour, _, top) in layers.iter().rev() {
            let mut outline: Vec<_> =
                self.xs.iter().zip(top).map(|(&x, &y)| frame.place(&scale, (x, y))).collect();
            let ends = self.xs.last().into_iter().chain(self.xs.first());
            outline.extend(ends.map(|&x| frame.place(&scale, (x, 0.0))));
            canvas.area(&outline, colour);
        }
        frame.close(canvas);
        page
    }

    pub fn svg(&self, captions: &Captions) -> String {
        if self.is_stacked { self.stack(captions) } else { self.lines(captions) }.finish()
    }
}

/// The middle of a gap between the lines that takes most of their frame, if one of them that moves
/// looks flat for it.
fn wasted(lines: &[Series]) -> Option<f64> {
    let mut ranges: Vec<_> = lines.iter().map(Series::extent).collect();
    ranges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (low, high) = extent(ranges.iter().flat_map(|range| [range.0, range.1]));
    let is_flattened = |&(from, to): &(f64, f64)| to > from && to - from < FLAT * (high - low);
    if !ranges.iter().any(is_flattened) {
        return None;
    }
    let mut top = ranges[0].1;
    ranges.iter().find_map(|&(from, to)| {
        let gap = (from - top > 0.6 * (high - low)).then(|| from.midpoint(top));
        top = top.max(to);
        gap
    })
}

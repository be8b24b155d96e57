//! The rectangle in which values are drawn, with its axes and markers.

use super::axis::{Axis, Scale, extent};
use super::canvas::{Anchor, Canvas, FAINT_INK, GRID, INK, LEFT, LINE, RIGHT, SIZE};
use super::type_set::{shortened, width};
use crate::report::text::grouped;

pub const HEIGHT: f64 = 280.0;
const GAP: f64 = 8.0;
/// More markers' lines than this would hide the values.
const MOST_LINES: usize = 40;

/// An upright line at `x`, under a label of two lines.
#[derive(Clone)]
pub struct Marker {
    pub x: f64,
    pub name: String,
    pub figure: String,
}

/// An axis along the bottom, between two places on the page.
pub struct Across {
    pub scale: Scale,
    pub left: f64,
    pub right: f64,
}

impl Across {
    pub fn at(&self, x: f64) -> f64 {
        self.left + self.scale.share(x) * (self.right - self.left)
    }

    /// Draws the axis below everything so far.
    pub fn draw(&self, canvas: &mut Canvas, axis: &Axis) {
        let y = canvas.bottom;
        canvas.line(&[(self.left, y), (self.right, y)], FAINT_INK, 1.0, "");
        let ticks = &self.scale.ticks;
        let apart = ticks.get(1).map_or(RIGHT, |second| self.at(second.0) - self.at(ticks[0].0));
        let every = ((self.scale.widest_label() + GAP) / apart).ceil() as usize;
        for (index, (tick, label)) in ticks.iter().rev().enumerate() {
            let (x, half) = (self.at(*tick), width(label, SIZE) / 2.0);
            canvas.line(&[(x, y), (x, y + 4.0)], FAINT_INK, 1.0, "");
            if index.is_multiple_of(every) && x >= half && x + half <= RIGHT + LEFT {
                canvas.text((x, y + 14.0), Anchor::Middle, FAINT_INK, label);
            }
        }
        let caption = shortened(&self.scale.caption(axis), SIZE, self.right - self.left);
        canvas.text((self.left.midpoint(self.right), y + 34.0), Anchor::Middle, INK, &caption);
        canvas.bottom += 42.0;
    }
}

/// An upright axis.
pub struct Upright<'a> {
    pub axis: &'a Axis,
    pub scale: &'a Scale,
}

/// A frame's place among those above each other.
#[derive(Clone, Copy)]
pub struct Room {
    pub height: f64,
    /// The width of the labels at its left.
    pub gutter: f64,
    /// Only the top one names the markers.
    pub is_top: bool,
}

pub struct Frame<'a> {
    x: &'a Axis,
    across: Across,
    top: f64,
    height: f64,
    markers: &'a [Marker],
    labelled: usize,
}

impl<'a> Frame<'a> {
    /// Draws what lies behind the values: the grid, the upright axes and the markers' labels.
    pub fn open(
        canvas: &mut Canvas,
        x: (&'a Axis, (f64, f64)),
        uprights: (Upright<'_>, Option<Upright<'_>>),
        markers: &'a [Marker],
    ) -> Self {
        let room = Room { height: HEIGHT, gutter: uprights.0.scale.widest_label(), is_top: true };
        Self::open_in(canvas, room, x, uprights, markers)
    }

    pub fn open_in(
        canvas: &mut Canvas,
        Room { height, gutter, is_top }: Room,
        (x, range): (&'a Axis, (f64, f64)),
        (first, second): (Upright<'_>, Option<Upright<'_>>),
        markers: &'a [Marker],
    ) -> Self {
        let left = LEFT + LINE + GAP + gutter + GAP;
        let beside = second.as_ref().map(|second| LINE + GAP + second.scale.widest_label());
        let right = RIGHT - GAP - beside.unwrap_or(GAP);
        let across = Across { scale: Scale::across(range, x.unit, right - left), left, right };
        let labelled = if is_top { label(canvas, &across, markers) } else { markers.len() };
        let frame = Self { x, across, top: canvas.bottom + GAP, height, markers, labelled };
        for (tick, _) in &first.scale.ticks {
            let y = frame.height_of(first.scale, *tick);
            canvas.line(&[(left, y), (right, y)], GRID, 1.0, "");
        }
        frame.upright(canvas, &first, (left - GAP, Anchor::End), LEFT + LINE / 2.0);
        if let Some(second) = second {
            frame.upright(canvas, &second, (right + GAP, Anchor::Start), RIGHT - LINE / 2.0);
        }
        frame
    }

    fn upright(&self, canvas: &mut Canvas, upright: &Upright<'_>, ticks: (f64, Anchor), name: f64) {
        for (tick, label) in &upright.scale.ticks {
            canvas.text((ticks.0, self.height_of(upright.scale, *tick)), ticks.1, FAINT_INK, label);
        }
        let caption = shortened(&upright.scale.caption(upright.axis), SIZE, self.height + LINE);
        canvas.upright_text((name, self.top + self.height / 2.0), &caption);
    }

    fn height_of(&self, scale: &Scale, y: f64) -> f64 {
        self.top + self.height * (1.0 - scale.share(y))
    }

    /// Where a point is on the page.
    pub fn place(&self, scale: &Scale, (x, y): (f64, f64)) -> (f64, f64) {
        (self.across.at(x), self.height_of(scale, y))
    }

    /// Draws a line across at a value, with its name at the left end or at the right.
    pub fn level(&self, canvas: &mut Canvas, (scale, y): (&Scale, f64), name: &str, is_left: bool) {
        let (Across { left, right, .. }, y) = (&self.across, self.height_of(scale, y));
        canvas.line(&[(*left, y), (*right, y)], INK, 1.0, "4 3");
        let (x, anchor) =
            if is_left { (left + GAP, Anchor::Start) } else { (right - GAP, Anchor::End) };
        let beside = if y - self.top < LINE { y + LINE / 2.0 + 1.0 } else { y - LINE / 2.0 };
        canvas.text((x, beside), anchor, INK, &shortened(name, SIZE, 250.0));
    }

    fn mark(&self, canvas: &mut Canvas) {
        canvas.bottom = self.top + self.height;
        for marker in self.markers.iter().filter(|_| self.markers.len() <= MOST_LINES) {
            let x = self.across.at(marker.x);
            canvas.line(&[(x, self.top), (x, canvas.bottom)], INK, 1.0, "4 3");
        }
    }

    /// Draws what lies over the values, and leaves the axis to the frame below.
    pub fn close_above(self, canvas: &mut Canvas) {
        self.mark(canvas);
        let (left, right, y) = (self.across.left, self.across.right, canvas.bottom);
        canvas.line(&[(left, y), (right, y)], FAINT_INK, 1.0, "");
        canvas.bottom += GAP;
        self.count_unnamed(canvas);
        canvas.bottom += LINE;
    }

    /// Draws what lies over the values, and the axis below them.
    pub fn close(self, canvas: &mut Canvas) {
        self.mark(canvas);
        self.across.draw(canvas, self.x);
        self.count_unnamed(canvas);
    }

    fn count_unnamed(&self, canvas: &mut Canvas) {
        if self.labelled < self.markers.len() {
            let all = grouped(self.markers.len());
            canvas.paragraph(&format!(
                "There is room to name {} of the {all} markers.",
                self.labelled
            ));
        }
    }
}

/// Sets the markers' labels in one row, each as near to its line as the others allow and joined to
/// it. One that would push any too far is left out. Returns how many had room.
fn label(canvas: &mut Canvas, across: &Across, markers: &[Marker]) -> usize {
    const FURTHEST: f64 = 110.0;
    let (mut wanted, mut labels, mut middles) = (Vec::<(f64, f64)>::new(), Vec::new(), Vec::new());
    for marker in markers {
        let lines = [&marker.name, &marker.figure].map(|line| shortened(line, SIZE, 150.0));
        let half = extent(lines.iter().map(|line| width(line, SIZE))).1 / 2.0 + GAP;
        let x = across.at(marker.x);
        let place = wanted.partition_point(|other| other.0 <= x);
        wanted.insert(place, (x, half));
        let tried = spread(&wanted);
        let fits = wanted.iter().map(|label| 2.0 * label.1).sum::<f64>() <= RIGHT - LEFT;
        if fits
            && wanted.iter().zip(&tried).all(|(label, middle)| (label.0 - middle).abs() <= FURTHEST)
        {
            labels.insert(place, lines);
            middles = tried;
        } else {
            wanted.remove(place);
        }
    }
    let y = canvas.bottom + LINE / 2.0;
    canvas.bottom += if labels.is_empty() { 0.0 } else { 2.0 * LINE + GAP };
    for (((x, _), [name, figure]), middle) in wanted.into_iter().zip(&labels).zip(middles) {
        canvas.text((middle, y), Anchor::Middle, FAINT_INK, name);
        canvas.text((middle, y + LINE - 1.0), Anchor::Middle, INK, figure);
        let leader = [(middle, canvas.bottom - GAP), (x, canvas.bottom), (x, canvas.bottom + GAP)];
        canvas.line(&leader, INK, 1.0, "");
    }
    labels.len()
}

/// Pushing all labels to the right and pushing all to the left both keep them apart, and so does
/// the mean of the two, which spreads a crowd evenly.
fn spread(labels: &[(f64, f64)]) -> Vec<f64> {
    let mirrored: Vec<_> = labels.iter().rev().map(|&(x, half)| (LEFT + RIGHT - x, half)).collect();
    let leftwards = pushed_right(&mirrored).into_iter().rev().map(|x| LEFT + RIGHT - x);
    pushed_right(labels).into_iter().zip(leftwards).map(|(a, b)| a.midpoint(b)).collect()
}

/// The middles of labels that want to be at `x` and reach `half` to either side, in order.
fn pushed_right(labels: &[(f64, f64)]) -> Vec<f64> {
    let (mut edge, mut needed) = (LEFT, labels.iter().map(|label| 2.0 * label.1).sum::<f64>());
    let place = |&(x, half): &(f64, f64)| {
        let start = (x - half).min(RIGHT - needed).max(edge);
        (edge, needed) = (start + 2.0 * half, needed - 2.0 * half);
        start + half
    };
    labels.iter().map(place).collect()
}

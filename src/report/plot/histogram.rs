//! The chances of counts as columns, under the line of their running total.

use super::axis::{Axis, Scale, Unit, extent, round_step};
use super::canvas::{COLOURS, Canvas, Heading, Swatch};
use super::captions::Captions;
use super::frame::{Frame, Marker, Upright};
use crate::report::text::rounded;

const MOST_COLUMNS: f64 = 200.0;
const COLUMN: &str = COLOURS[4];
const TOTAL: &str = COLOURS[5];

pub struct Histogram {
    pub heading: Heading,
    /// What is counted, in the plural.
    pub counted: String,
    /// Counts in rising order, each with the chance of so many or fewer. A column stands for the
    /// counts since the one before it.
    pub totals: Vec<(f64, f64)>,
    /// The count before the first.
    pub start: (f64, f64),
    pub markers: Vec<Marker>,
}

impl Histogram {
    /// The counts at which columns meet, and their totals.
    fn edges(&self) -> Vec<(f64, f64)> {
        let each = round_step((self.totals.len() as f64 / MOST_COLUMNS).max(1.0)) as usize;
        let ends = self.totals.chunks(each).filter_map(|column| column.last().copied());
        [self.start].into_iter().chain(ends).collect()
    }

    pub fn svg(&self, captions: &Captions) -> String {
        let counted = captions.unit.as_ref().unwrap_or(&self.counted);
        let of_columns = |each: f64| match each > 1.0 {
            true => format!("chance, {} {counted} to a column", rounded(each, 3)),
            false => "chance of just so many".into(),
        };
        let names = (&of_columns as _, "chance of so many or fewer");
        self.draw((&Axis::new(counted, Unit::Whole), 1.0), names, captions)
    }

    /// The same for amounts that are `gap` apart, where that is enough to show.
    pub fn of_amounts(&self, (gap, unit): (f64, Unit), captions: &Captions) -> String {
        let of_columns = |each: f64| match each > 1.5 * gap {
            true => format!("chance in a range of {}", rounded(each, 3)),
            false => "chance of just so much".into(),
        };
        let x = captions.axis(&Axis::new(&self.counted, unit));
        self.draw((&x, gap), (&of_columns, "chance of so much or less"), captions)
    }

    /// The columns are named by their width.
    fn draw(
        &self,
        (x, gap): (&Axis, f64),
        (of_columns, of_line): (&dyn Fn(f64) -> String, &str),
        captions: &Captions,
    ) -> String {
        let half = gap / 2.0;
        let edges = self.edges();
        let heights: Vec<_> = edges.windows(2).map(|two| two[1].1 - two[0].1).collect();
        let each = edges.get(1).map_or(1.0, |first| first.0 - self.start.0);
        let axes = [&*of_columns(each), of_line].map(|name| Axis::new(name, Unit::Percent));
        let mut canvas = Canvas::new(&captions.heading(&self.heading));
        canvas.legend([
            (Swatch::Area(COLUMN), &*axes[0].name),
            (Swatch::Line(TOTAL, ""), &*axes[1].name),
        ]);

        // Both scales have five steps, so that they share the grid.
        let tallest = extent(heights.iter().copied()).1;
        let power = libm::exp10(libm::log10(tallest).floor());
        let tops = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5, 10.0].map(|digits| digits * power);
        let top = tops.into_iter().find(|&top| top >= tallest && top > 1e-300).unwrap_or(1.0);
        let scales = [top, 1.0].map(|top| Scale::in_steps(top, 5, Unit::Percent));
        let [columns, totals] =
            [0, 1].map(|side| Upright { axis: &axes[side], scale: &scales[side] });
        let marked = self.markers.iter().flat_map(|marker| [marker.x - half, marker.x + half]);
        let range = extent(edges.iter().map(|edge| edge.0 + half).chain(marked));
        let frame = Frame::open(&mut canvas, (x, range), (columns, Some(totals)), &self.markers);

        for (two, &height) in edges.windows(2).zip(&heights) {
            let (left, top) = frame.place(&scales[0], (two[0].0 + half, height));
            let (right, bottom) = frame.place(&scales[0], (two[1].0 + half, 0.0));
            let gap = (0.15 * (right - left)).max(0.6).min((right - left) / 2.0);
            if bottom - top >= 0.05 {
                let size = (right - left - gap, bottom - top);
                canvas.rectangle((left + gap / 2.0, top), size, COLUMN);
            }
        }
        let line: Vec<_> =
            self.totals.iter().map(|&point| frame.place(&scales[1], point)).collect();
        canvas.line(&line, TOTAL, 2.5, "");
        if line.len() <= 40 {
            line.iter().for_each(|&(x, y)| canvas.rectangle((x - 3.0, y - 3.0), (6.0, 6.0), TOTAL));
        }
        frame.close(&mut canvas);
        canvas.finish()
    }
}

//! Named values as horizontal bars.

use std::borrow::Cow;

use super::axis::{Axis, Scale, Unit, extent};
use super::canvas::{
    Anchor, COLOURS, Canvas, GREY, GRID, Heading, INK, LEFT, LINE, RIGHT, SIZE, Swatch,
};
use super::captions::Captions;
use super::frame::Across;
use super::type_set::{shortened, width, wrapped};
use crate::report::text::grouped;

const MOST_ROWS: usize = 40;
/// Where there are more rows than that, so many keep their names.
const NAMED_ROWS: usize = 30;
const NAME_ROOM: f64 = 250.0;
const FIGURE_ROOM: f64 = 190.0;
const GAP: f64 = 8.0;

/// A row of the chart.
#[derive(Clone)]
pub struct Bar {
    pub name: String,
    /// For each series a value, and the text that stands after its bar.
    pub values: Vec<(f64, String)>,
    /// Whether it is grey: a remainder, and no thing of its own.
    pub is_muted: bool,
}

impl Bar {
    pub fn new(name: impl Into<String>, values: impl IntoIterator<Item = (f64, String)>) -> Self {
        Self { name: name.into(), values: values.into_iter().collect(), is_muted: false }
    }

    fn size(&self) -> f64 {
        extent(self.values.iter().map(|value| value.0.abs())).1
    }
}

/// Of too many rows the largest are drawn, and the rest are gathered by size. The scale is
/// logarithmic if some bars would otherwise be too short to see.
pub struct Bars {
    pub heading: Heading,
    pub axis: Axis,
    /// The legend, which a single series does without.
    pub series: &'static [&'static str],
    pub rows: Vec<Bar>,
}

impl Bars {
    /// One series, on an axis in percent.
    pub fn new(title: &str, subtitle: &str, axis: &str, rows: impl Iterator<Item = Bar>) -> Self {
        let heading = Heading { title: title.into(), subtitle: subtitle.into() };
        Self { heading, axis: Axis::new(axis, Unit::Percent), series: &[], rows: rows.collect() }
    }

    fn gathered(&self) -> Cow<'_, [Bar]> {
        if self.rows.len() <= MOST_ROWS {
            return Cow::Borrowed(&self.rows);
        }
        let mut sized: Vec<_> = self.rows.iter().map(|row| (row.size(), row)).collect();
        sized.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (named, rest) = sized.split_at(NAMED_ROWS);
        let (least, greatest) = extent(rest.iter().map(|row| row.0).filter(|&size| size > 0.0));
        let decades = (libm::log10(greatest / least) / 8.0).ceil().max(1.0);
        let band = |size: f64| (libm::log10(size) / decades).floor();
        let bands = rest.chunk_by(|a, b| band(a.0) == band(b.0)).map(|band| {
            let [(greatest, row), .., (least, _)] = *band else { return band[0].1.clone() };
            let [low, high] = [least, greatest].map(|size| self.axis.unit.show(size, 2));
            let each =
                if low == high { format!("{high} each") } else { format!("{low} to {high} each") };
            let figure = if row.values.len() > 1 { format!("at most {high}") } else { each };
            Bar {
                is_muted: true,
                ..Bar::new(format!("{} others", grouped(band.len())), [(greatest, figure)])
            }
        });
        named.iter().map(|row| row.1.clone()).chain(bands).collect()
    }

    pub fn svg(&self, captions: &Captions) -> String {
        let mut canvas = Canvas::new(&captions.heading(&self.heading));
        if self.series.len() > 1 {
            canvas.legend(COLOURS.map(Swatch::Area).into_iter().zip(self.series.iter().copied()));
        }
        let rows = self.gathered();
        let names: Vec<_> = rows.iter().map(|row| wrapped(&row.name, SIZE, NAME_ROOM, 2)).collect();
        let cells = || rows.iter().flat_map(|row| &row.values);
        let widest_name = extent(names.iter().flatten().map(|line| width(line, SIZE))).1;
        let widest_figure = extent(cells().map(|cell| width(&cell.1, SIZE))).1.min(FIGURE_ROOM);
        let values: Vec<_> = cells().map(|cell| cell.0).collect();
        let across = Across {
            scale: Scale::of_values(&values, self.axis.unit, true),
            left: LEFT + widest_name + GAP,
            right: RIGHT - widest_figure - GAP,
        };
        let thickness = if self.series.len() > 1 { LINE - 2.0 } else { LINE + 2.0 };
        let height_of = |(row, name): (&Bar, &Vec<String>)| {
            (row.values.len() as f64 * thickness).max(name.len() as f64 * (LINE - 1.0)) + GAP
        };
        let end = canvas.bottom + rows.iter().zip(&names).map(height_of).sum::<f64>() + GAP / 2.0;
        for (tick, _) in &across.scale.ticks {
            let x = across.at(*tick);
            canvas.line(&[(x, canvas.bottom), (x, end)], GRID, 1.0, "");
        }
        for (row, name) in rows.iter().zip(&names) {
            let height = height_of((row, name));
            let middle = canvas.bottom + height / 2.0;
            let nth = |index: usize, count: usize, apart: f64| {
                middle + (index as f64 - (count as f64 - 1.0) / 2.0) * apart
            };
            for (index, line) in name.iter().enumerate() {
                let y = nth(index, name.len(), LINE - 1.0);
                canvas.text((across.left - GAP, y), Anchor::End, INK, line);
            }
            for (index, ((value, figure), colour)) in row.values.iter().zip(COLOURS).enumerate() {
                let y = nth(index, row.values.len(), thickness);
                let (from, to) = extent([across.at(0.0), across.at(*value)]);
                if *value != 0.0 {
                    let size = ((to - from).max(1.0), thickness - 1.0);
                    let colour = if row.is_muted { GREY } else { colour };
                    canvas.rectangle((from, y - size.1 / 2.0), size, colour);
                }
                let figure = shortened(figure, SIZE, FIGURE_ROOM);
                canvas.rectangle((to + 3.0, y - 6.0), (width(&figure, SIZE), 12.0), "#fff");
                canvas.text((to + 5.0, y), Anchor::Start, INK, &figure);
            }
            canvas.bottom += height;
        }
        canvas.bottom = end;
        across.draw(&mut canvas, &captions.axis(&self.axis));
        canvas.finish()
    }
}

//! Figures at equal steps of a stat.

use std::io::{self, Write};

use super::asked::{Asked, read};
use super::gauge::Gauge;
use crate::analysis::check_steps;
use crate::analysis::figure::{Grid, Side};
use crate::error::{Error, ErrorKind, Result};
use crate::escape::printable;
use crate::number::{Quantity, Ratio};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity, ratio};
use crate::report::plot::Captions;
use crate::report::text::{Columns, decimal, heading};
use crate::report::{Choices, Context, Source, csv};

struct Point {
    at: Ratio,
    figures: Vec<Option<Quantity>>,
    error: Option<Error>,
}

struct Swept {
    gauge: Gauge,
    title: String,
    points: Vec<Point>,
}

pub fn sweep(
    asked: &Asked<'_>,
    (from, to, steps): (&str, &str, u32),
    about: (&Source, &Choices, &Context),
) -> Result<Report> {
    let (first, last) = (read("from", from)?, read("to", to)?);
    let mut gauge = Gauge::new(asked, first.1 || last.1, about)?;
    check_steps(steps)?;
    let length = &last.0 - &first.0;
    let step = if length.is_zero() { Ratio::ONE } else { Ratio::new(length, steps) };
    let grid = Grid::new(first.0, &last.0, step)?;
    let mut values: Vec<_> = (0..=grid.last).map(|place| grid.value(place)).collect();
    if gauge.is_variable {
        values.iter_mut().for_each(|value| *value = (&*value + Ratio::new(1, 2)).floor());
        values.dedup();
    }
    gauge.prepare(&values)?;
    let (mut points, total) = (Vec::new(), values.len() as u64);
    for (done, at) in (0..).zip(values) {
        points.push(match gauge.at(&at, "sweeping", (done, total)) {
            Ok(figures) => Point { at, figures, error: None },
            Err(error) if error.kind() == ErrorKind::Invalid => {
                Point { at, figures: vec![None; gauge.figures.len()], error: Some(error) }
            }
            Err(error) => return Err(gauge.blame(&error, &at)),
        });
    }
    gauge.check_any(points.iter().map(|point| (point.at.clone(), point.error.as_ref())))?;
    let title = format!("{} {} from {from} to {to}", gauge.heading(), gauge.stat);
    Ok(Report::of(Swept { gauge, title, points }))
}

impl Swept {
    fn remarks(&self) -> Vec<String> {
        let Self { gauge, points, .. } = self;
        let mut remarks = Vec::new();
        for (index, figure) in gauge.figures.iter().enumerate() {
            let absent =
                points.iter().filter(|it| it.error.is_none() && it.figures[index].is_none());
            let values: Vec<_> = absent.map(|point| point.at.clone()).collect();
            remarks.extend(gauge.remark(
                &values,
                &format!("there is no {figure}"),
                figure.absence(),
            ));
            remarks.extend(self.passing(index));
        }
        let errors =
            points.iter().filter_map(|point| Some((point.at.clone(), point.error.as_ref()?)));
        remarks.extend(gauge.failures(errors));
        remarks
    }

    /// Where a figure first meets its target, if it has one.
    fn passing(&self, index: usize) -> Option<String> {
        let gauge = &self.gauge;
        let (figure, target) = (&gauge.figures[index], &gauge.targets[index].as_ref()?.value);
        let side = |point: &Point| {
            point.figures[index].as_ref().map_or(Side::Unknown, |it| Side::of(it, target))
        };
        let place = self.points.iter().enumerate().find_map(|(at, point)| {
            let next = self.points.get(at + 1);
            match (side(point), next.map(side)) {
                (Side::Meets, _) => Some(format!("at {}", gauge.named(&point.at))),
                (Side::Below, Some(Side::Above)) | (Side::Above, Some(Side::Below)) => Some(
                    format!("between {} and {}", gauge.named(&point.at), gauge.value(&next?.at)),
                ),
                _ => None,
            }
        });
        let target = gauge.unit_of(figure).show(target, 12);
        Some(match place {
            Some(place) => format!("{figure} first reaches {target} {place}."),
            None => format!("{figure} does not reach {target} on these steps."),
        })
    }

    fn note(&self) {
        self.remarks().into_iter().for_each(|remark| self.gauge.context.note(remark));
    }
}

impl Answer for Swept {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let gauge = &self.gauge;
        heading(out, &self.title)?;
        let names = gauge.figures.iter().map(|figure| format!(">{figure}"));
        let mut columns = Columns::new(
            &[format!(">{} =", gauge.stat)].into_iter().chain(names).collect::<Vec<_>>(),
        );
        for point in &self.points {
            let cells = gauge.figures.iter().zip(&point.figures);
            let cells = cells.map(|(figure, found)| {
                found.as_ref().map_or("-".into(), |it| gauge.shown(figure, it))
            });
            columns.row([gauge.value(&point.at)].into_iter().chain(cells));
        }
        columns.write(out)?;
        let mut remarks = self.remarks();
        remarks
            .extend(gauge.span().map(|span| format!("Figures of one roll are those of {span}.")));
        if !remarks.is_empty() {
            writeln!(out)?;
        }
        remarks.iter().try_for_each(|remark| writeln!(out, "{}", printable(remark)))
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.note();
        let each = |found: &Option<Quantity>| found.as_ref().map(quantity);
        let all = object! {
            table: self.gauge.table().map(|table| table.name()),
            stat: &self.gauge.stat,
            of: list(&self.gauge.figures, ToString::to_string),
            points: list(&self.points, |point| object! {
                at: ratio(&point.at),
                figure: each(&point.figures[0]),
                figures: list(&point.figures, each),
            }),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.note();
        out.write_all(b"at")?;
        self.gauge
            .figures
            .iter()
            .try_for_each(|figure| write!(out, ",{}", csv::text(&figure.to_string())))?;
        for point in &self.points {
            write!(out, "\n{}", decimal(&point.at))?;
            point
                .figures
                .iter()
                .try_for_each(|found| write!(out, ",{}", csv::optional_value(found.as_ref())))?;
        }
        writeln!(out)
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let height = |found: &Option<Quantity>| found.as_ref().map_or(f64::NAN, Quantity::value);
        let points =
            self.points.iter().map(|it| (it.at.clone(), it.figures.iter().map(height).collect()));
        Ok(self
            .gauge
            .chart(&points.collect::<Vec<_>>(), None, "", captions)
            .drawn(captions)
            .finish())
    }
}

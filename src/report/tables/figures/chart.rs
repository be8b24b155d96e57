//! Figures as lines, with their targets.

use super::gauge::Gauge;
use crate::analysis::figure::{Aim, Figure};
use crate::number::{Ratio, Wide};
use crate::report::plot::{Axis, Captions, Heading, Marker, Panel, Panels, Series, unit_power};
use crate::report::text::{cell_if, grouped};

/// A value of the stat, and each figure there. NaN is none.
pub type Point = (Ratio, Vec<f64>);

impl Gauge {
    fn noun(&self) -> &'static str {
        self.aim.as_ref().map_or("roll", Aim::noun)
    }

    fn words(&self, figure: &Figure, captions: &Captions) -> String {
        let (roll, rolls) = (captions.singular(self.noun()), captions.plural(self.noun()));
        match figure {
            Figure::Chance(outcome) => format!("{} per {roll}", self.labels.shown(outcome)),
            Figure::Expected(outcome) => format!("mean {} per {roll}", self.labels.shown(outcome)),
            Figure::Damage => format!("mean damage per {roll}"),
            Figure::Value => format!("mean value per {roll}"),
            Figure::Mean => format!("mean {rolls}"),
            Figure::Percentile(percent) => format!("{rolls} enough for {percent}%"),
            Figure::Within(count) => {
                format!("within {}", captions.counted(&grouped(count), self.noun()))
            }
            Figure::Score(_) => {
                self.scorer().map_or("score".into(), |side| format!("score of {side}"))
            }
        }
    }

    /// Counts of rolls share a frame, unless one has a target.
    fn panels(&self, points: &[Point], captions: &Captions) -> Vec<Panel> {
        let (mut panels, mut shared) = (Vec::<Panel>::new(), None);
        for (index, (figure, target)) in self.figures.iter().zip(&self.targets).enumerate() {
            let (name, unit) = (self.words(figure, captions), self.unit_of(figure));
            let values = points.iter().map(|point| point.1[index]).collect();
            let y = Axis::new(
                if let Figure::Chance(_) | Figure::Within(_) = figure {
                    "chance".into()
                } else {
                    name.clone()
                },
                unit,
            );
            let (series, place) = (Series { name, values }, panels.len());
            if matches!(figure, Figure::Mean | Figure::Percentile(_))
                && target.is_none()
                && let Some(panel) = panels.get_mut(*shared.get_or_insert(place))
            {
                panel.y.name = captions.plural(self.noun());
                panel.series.push(series);
                continue;
            }
            let target = target
                .as_ref()
                .map(|it| (it.value.to_f64(), format!("target {}", unit.show(&it.value, 12))));
            panels.push(Panel { y, series: vec![series], target });
        }
        panels
    }

    /// The `points` rise. `mark` is a value to mark, with its name.
    pub fn chart(
        &self,
        points: &[Point],
        mark: Option<(Ratio, &str)>,
        remark: &str,
        captions: &Captions,
    ) -> Panels {
        let rolls = captions.plural(self.noun());
        let what = match (&self.aim, &self.figures[..]) {
            (Some(aim), [Figure::Within(_)]) => {
                let within = self.words(&self.figures[0], captions);
                format!("{rolls} {}, chance {within}", aim.words(&self.labels, &rolls))
            }
            (Some(aim), _) => format!("{rolls} {}", aim.words(&self.labels, &rolls)),
            (None, [figure @ Figure::Chance(_)]) => {
                format!("chance of {}", self.words(figure, captions))
            }
            (None, [figure]) => self.words(figure, captions),
            (None, _) => format!("each {}", captions.singular("roll")),
        };
        let span = self
            .span()
            .map(|span| format!("In {span}. ").replace("In the next roll", "On the next one"));
        let power = unit_power(points.iter().map(|point| (&point.0).into()));
        let x = |value: &Ratio| Wide::from(value).in_units(power);
        let marker = |(value, name): (Ratio, &str)| Marker {
            x: x(&value),
            name: name.into(),
            figure: self.value(&value),
        };
        Panels {
            heading: Heading {
                title: format!("{}: {what}, by {}", self.title, self.stat),
                subtitle: span.unwrap_or_default() + remark,
            },
            x: Axis::new(
                self.stat.clone() + &cell_if(power != 0, || format!(" (× 1e{power})")),
                self.unit,
            ),
            xs: points.iter().map(|point| x(&point.0)).collect(),
            panels: self.panels(points, captions),
            markers: mark.map(marker).into_iter().collect(),
            is_dotted: points.len() <= 60,
        }
    }
}

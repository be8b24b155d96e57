//! The value of a stat that gives a figure.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::asked::{Asked, read};
use super::gauge::Gauge;
use crate::analysis::figure::{Crossing, Figure, Grid, Side, Target, Trials, search};
use crate::error::{Error, ErrorKind, Result, brief};
use crate::escape::printable;
use crate::number::{Quantity, Ratio};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity, ratio};
use crate::report::plot::{Captions, Unit};
use crate::report::text::{Columns, cell_if, counted, decimal, grouped, heading};
use crate::report::{Choices, Context, Source, csv};

const SHORT_GRID: u64 = 128;

/// The value of a stat at which a figure comes nearest to a target.
///
/// If no value reaches the target, the report [`is_flagged`](Report::is_flagged).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TuneQuestion {
    /// The stat whose base moves, or a variable whose start does. In a duel `foe.hp` is one side's.
    pub stat: String,
    /// Its lowest value. If this, `to` or `step` is a percentage, the report speaks in percent.
    pub from: String,
    /// Its highest value.
    pub to: String,
    /// The distance between the values that may be tried.
    pub step: String,
    /// `FIGURE = X`. A figure is `chance(OUTCOME)`, `expected(OUTCOME)`, `damage` or `value` of one
    /// roll; `mean`, a percentile such as `p90`, or `within(N)` of a wait; or `score`.
    pub target: String,
    /// The goal of the wait.
    pub until: Option<String>,
    /// The hit points, if the wait is for a kill.
    pub hp: Option<String>,
    /// Takes a figure of one roll from the coming roll, and not from the long run.
    pub next: bool,
}

impl TuneQuestion {
    /// Searches the values from `from` to `to`.
    ///
    /// # Errors
    /// If the choices do not fit the file, if the range or the target is wrong, and past the
    /// budget. A target that is not reached is no error.
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let (from, to, step) =
            (read("from", &self.from)?, read("to", &self.to)?, read("step", &self.step)?);
        let asked = Asked {
            stat: &self.stat,
            figures: std::slice::from_ref(&self.target),
            until: self.until.as_deref(),
            hp: self.hp.as_deref(),
            next: self.next,
        };
        let mut gauge = Gauge::new(&asked, from.1 || to.1 || step.1, (source, choices, context))?;
        let figure = gauge.figures[0].clone();
        let Some(target) = gauge.targets[0].clone() else {
            let example = if gauge.unit_of(&figure) == Unit::Percent { "60%" } else { "100" };
            return Err(Error::invalid(format!("`{}` has no target", brief(&figure)))
                .cure(format!("say what it should be, as in \"{} = {example}\"", brief(&figure))));
        };
        if gauge.is_variable && !(from.0.is_integer() && step.0.is_integer()) {
            return Err(Error::invalid(format!(
                "the variable `{}` holds only whole numbers",
                brief(&self.stat)
            ))
            .cure("start from a whole number, and take whole steps"));
        }
        let grid = Grid::new(from.0, &to.0, step.0)?;
        // On a long grid, most values will never be tried.
        let likely =
            grid.spread(if grid.last <= SHORT_GRID { SHORT_GRID } else { 3 * gauge.parts() });
        gauge.prepare(&likely.map(|place| grid.value(place)).collect::<Vec<_>>())?;
        let mut at = |value, done| Ok(gauge.at(&value, "tuning", done)?.remove(0));
        let trials = search(&grid, target.value.clone(), gauge.parts(), &mut at)?;
        gauge.check_any(
            trials.readings().map(|(place, it)| (grid.value(place), it.as_ref().err())),
        )?;
        let best = trials.best();
        // The target may lie among the values that a limit kept from being worked out.
        let refusal =
            trials.readings().find_map(|(place, _)| Some((place, trials.refusal(place)?)));
        if let (None, Some((place, error))) = (best, refusal) {
            return Err(gauge.blame(error, &grid.value(place)));
        }
        let around = best.map_or(Vec::new(), |best| trials.around(best));
        let nearest = trials.nearest(around.iter().copied());
        let nearest = nearest.or_else(|| trials.nearest(trials.figures().map(|tried| tried.0)));
        Ok(Report::of(Tuned { gauge, figure, target, grid, trials, best, around, nearest }))
    }
}

struct Tuned {
    gauge: Gauge,
    figure: Figure,
    target: Target,
    grid: Grid,
    trials: Trials,
    best: Option<Crossing>,
    /// Places of the grid.
    around: Vec<u64>,
    nearest: Option<u64>,
}

impl Tuned {
    fn value(&self, place: u64) -> String {
        self.gauge.value(&self.grid.value(place))
    }

    fn named(&self, place: u64) -> String {
        self.gauge.named(&self.grid.value(place))
    }

    fn wanted(&self) -> String {
        self.gauge.unit_of(&self.figure).show(&self.target.value, 12)
    }

    /// A figure, with the digits that tell it from the target.
    fn shown(&self, found: &Quantity) -> String {
        let (unit, target) = (self.gauge.unit_of(&self.figure), &self.target.value);
        let is_apart = matches!(Side::of(found, target), Side::Below | Side::Above);
        let digits =
            (7..=15).find(|&it| !is_apart || unit.show(found, it) != unit.show(target, it));
        unit.show(found, digits.unwrap_or(15))
    }

    /// Those of the places that have a figure, with it.
    fn rows(&self, places: &[u64]) -> Vec<(u64, &Quantity)> {
        places.iter().filter_map(|&place| Some((place, self.trials.figure(place)?))).collect()
    }

    fn verdict(&self) -> String {
        let (figure, wanted) = (&self.figure, self.wanted());
        let Some((place, found)) = self.rows(self.nearest.as_slice()).pop() else {
            return format!("No value that was tried tells whether {figure} reaches {wanted}.");
        };
        let at = self.named(place);
        match self.trials.side(place) {
            _ if self.best.is_none() => {
                let mut seen = self.trials.figures();
                let first = seen.next().unwrap_or((place, found));
                let (least, most) = seen.fold((first, first), |(least, most), it| {
                    (
                        if it.1.value() < least.1.value() { it } else { least },
                        if it.1.value() > most.1.value() { it } else { most },
                    )
                });
                let [low, high] =
                    [least, most].map(|it| format!("{} at {}", self.shown(it.1), self.named(it.0)));
                match least.0 == most.0 {
                    true => format!(
                        "{wanted} is not reached: the figure is {} wherever it was found.",
                        self.shown(found)
                    ),
                    false => format!(
                        "{wanted} is not reached: the figures seen run from {low} to {high}."
                    ),
                }
            }
            Some(Side::Meets) if found.exact().is_some() => format!("{at} gives exactly {wanted}."),
            Some(Side::Meets) => format!("{at} gives {wanted}, as nearly as bounds can tell."),
            _ => format!("{at} comes nearest to {wanted}, with {}.", self.shown(found)),
        }
    }

    fn other_crossings(&self) -> Option<String> {
        const MOST: usize = 5;
        let mut others = self.trials.crossings();
        others.retain(|crossing| self.best.is_some_and(|best| best != *crossing));
        let place = |&Crossing { from, to }: &Crossing| match self.trials.side(from) {
            _ if from == to => format!("at {}", self.named(from)),
            Some(Side::Meets) => format!("from {} to {}", self.named(from), self.value(to)),
            _ => format!("between {} and {}", self.named(from), self.value(to)),
        };
        let places: Vec<_> = others.iter().take(MOST).map(place).collect();
        let more = if others.len() > MOST { "; ..." } else { "" };
        let seen = counted(others.len(), "other crossing");
        (!others.is_empty()).then(|| format!("The search saw {seen}: {}{more}.", places.join("; ")))
    }

    /// All that a person should know besides the verdict.
    fn remarks(&self) -> Vec<String> {
        let Self { gauge, figure, target, grid, trials, .. } = self;
        let mut remarks = Vec::new();
        if let Some(Crossing { from, to }) =
            self.best.filter(|it| it.to > it.from && trials.side(it.from) == Some(Side::Meets))
        {
            remarks.push(format!(
                "So does each value that was tried from {} to {}.",
                self.value(from),
                self.value(to)
            ));
        }
        remarks.extend(self.other_crossings());
        if self.best.is_none()
            && gauge.unit_of(figure) == Unit::Percent
            && !target.is_percent
            && target.value > Ratio::ONE
        {
            remarks.push(format!("Mind that {0} is not {0}%.", decimal(&target.value)));
        }
        let unknown = |has_figure: bool| -> Vec<_> {
            let readings = trials.readings().filter(|it| trials.side(it.0) == Some(Side::Unknown));
            let kept = readings
                .filter(|it| it.1.as_ref().is_ok_and(|found| found.is_some() == has_figure));
            kept.map(|it| grid.value(it.0)).collect()
        };
        remarks.extend(gauge.remark(
            &unknown(false),
            &format!("there is no {figure}"),
            figure.absence(),
        ));
        remarks.extend(gauge.remark(
            &unknown(true),
            "the figure may lie on either side",
            "its bounds are too wide to decide",
        ));
        let errors = trials
            .readings()
            .filter_map(|(place, it)| Some((grid.value(place), it.as_ref().err()?)));
        remarks.extend(gauge.failures(errors));
        remarks
    }

    /// For the formats that have no room for sentences.
    fn note(&self) {
        let is_plain = self.best.is_some_and(|best| {
            best.from == best.to || self.trials.side(best.from) != Some(Side::Meets)
        });
        let verdict = (!is_plain).then(|| self.verdict());
        verdict
            .into_iter()
            .chain(self.remarks())
            .for_each(|remark| self.gauge.context.note(remark));
    }
}

impl Answer for Tuned {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Self { gauge, figure, .. } = &*self;
        heading(
            out,
            &format!("{} {} for {figure} = {}", gauge.heading(), gauge.stat, self.wanted()),
        )?;
        if !self.around.is_empty() {
            let mut columns =
                Columns::new(&[format!(">{} =", gauge.stat), format!(">{figure}"), String::new()]);
            for (place, found) in self.rows(&self.around) {
                let mark = cell_if(Some(place) == self.nearest, || "nearest".into());
                columns.row([self.value(place), self.shown(found), mark]);
            }
            columns.write(out)?;
            writeln!(out)?;
        }
        let span = gauge.span().map(|span| format!("The figure is that of {span}."));
        let tried = format!(
            "Tried {} of {}.",
            grouped(self.trials.readings().len()),
            counted(self.grid.last + 1, "value")
        );
        let mut lines =
            [self.verdict()].into_iter().chain(self.remarks()).chain(span).chain([tried]);
        lines.try_for_each(|line| writeln!(out, "{}", printable(&line)))
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.note();
        let at = |place| ratio(&self.grid.value(place));
        let all = object! {
            stat: &self.gauge.stat,
            at: self.nearest.map(at),
            figure: self.nearest.and_then(|place| self.trials.figure(place)).map(quantity),
            around: list(self.rows(&self.around), |(place, found)| object! { at: at(place), figure: quantity(found) }),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.note();
        writeln!(out, "at,figure,nearest")?;
        let places = if self.around.is_empty() { self.nearest.as_slice() } else { &self.around };
        self.rows(places).into_iter().try_for_each(|(place, found)| {
            let at = decimal(&self.grid.value(place));
            writeln!(out, "{at},{},{}", csv::value(found), Some(place) == self.nearest)
        })
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let Self { gauge, grid, trials, .. } = &*self;
        let height = |found: Option<&Quantity>| found.map_or(f64::NAN, Quantity::value);
        let mut heights: BTreeMap<_, _> =
            trials.readings().map(|(place, _)| (place, height(trials.figure(place)))).collect();
        // A finer curve, unless some values are known to take until a limit.
        let parts = if heights.keys().any(|&place| trials.refusal(place).is_some()) {
            0
        } else {
            3 * gauge.parts()
        };
        for (done, place) in (0..).zip(grid.spread(parts)).filter(|it| trials.side(it.1).is_none())
        {
            let found = match gauge.at(&grid.value(place), "drawing", (done, parts + 1)) {
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                found => found.ok().and_then(|mut all| all.remove(0)),
            };
            heights.insert(place, height(found.as_ref()));
        }
        let points: Vec<_> =
            heights.into_iter().map(|(place, height)| (grid.value(place), vec![height])).collect();
        let mark = self
            .nearest
            .filter(|_| self.best.is_some())
            .map(|place| (grid.value(place), "nearest"));
        Ok(gauge.chart(&points, mark, &self.verdict(), captions).drawn(captions).finish())
    }

    fn is_flagged(&self) -> bool {
        self.best.is_none()
    }
}

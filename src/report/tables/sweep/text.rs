//! A sweep for a person at a terminal.

use std::io::{self, Write};

use super::swept::Swept;
use crate::analysis::{Cap, CapKind, Odds};
use crate::escape::printable;
use crate::message::setting;
use crate::number::{Quantity, Ratio};
use crate::report::text::{Columns, fraction, grouped, heading, is_zero, probability, rounded};

const MOST_OUTCOMES: usize = 8;
const MOST_CAPS: usize = 40;
const DIGITS: usize = 8;

/// A column after the outcomes': its heading, its figure and how that is written.
type Total = (&'static str, fn(&Odds) -> &Quantity, fn(&Quantity) -> String);

impl Swept {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        heading(out, &self.title)?;
        let points: Vec<_> = self.sweep.points().iter().collect();
        let mut outcomes = self.notable(&points, MOST_OUTCOMES);
        let coming_up = outcomes.len();
        outcomes.truncate(MOST_OUTCOMES);
        let mean = |mean: &Quantity| rounded(mean, 6);
        let mut totals: Vec<Total> = vec![
            ("(nothing)", Odds::nothing, probability),
            ("mean damage", Odds::damage, mean),
            ("mean value", Odds::value, mean),
        ];
        totals.retain(|total| points.iter().any(|point| !is_zero(total.1(point.odds()))));

        // A stat often has the name of the outcome that it feeds.
        let stat = format!("{} =", self.stat);
        let names = outcomes.iter().map(|&outcome| self.name(outcome));
        let headings =
            [stat.into()].into_iter().chain(names).chain(totals.iter().map(|total| total.0.into()));
        let mut columns =
            Columns::new(&headings.map(|name| format!(">{name}")).collect::<Vec<_>>());
        for point in points {
            let odds = point.odds();
            let chances =
                outcomes.iter().map(|&outcome| probability(odds.outcomes()[outcome].chance()));
            let at = self.unit.show(point.at(), DIGITS);
            let totals = totals.iter().map(|(_, figure, show)| show(figure(odds)));
            columns.row([at].into_iter().chain(chances).chain(totals));
        }
        columns.write(out)?;
        writeln!(out)?;
        self.remarks().try_for_each(|remark| writeln!(out, "{}", printable(&remark)))?;
        if coming_up > MOST_OUTCOMES {
            let (all, csv) = (grouped(coming_up), self.context.say(setting("format").to("csv")));
            writeln!(out, "Of {all} outcomes, these change most; {csv} has all.")?;
        }
        if self.table.has_memory() {
            let rolls = if self.is_next { "those of the next roll" } else { "long-run averages" };
            writeln!(out, "Chances are {rolls}.")?;
        }
        Ok(())
    }

    /// The caps in words, and any doubt about them.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let caps = self.sweep.caps();
        let after = match caps.len() {
            0 if self.sweep.caps_complete() => {
                Some("No chance reaches or leaves 0 in this range.".into())
            }
            0 => Some("No cap was found.".into()),
            all if all > MOST_CAPS => {
                let json = self.context.say(setting("format").to("json"));
                Some(format!("There are {} caps; {json} has all.", grouped(all)))
            }
            _ => None,
        };
        caps.iter().take(MOST_CAPS).map(|cap| self.sentence(cap)).chain(after).chain(self.warning())
    }

    /// A cap's value, with its fraction if the decimal is rounded.
    fn place(&self, at: &Quantity) -> String {
        let [low, high] =
            [at.low(), at.high().unwrap_or(f64::INFINITY)].map(|end| self.unit.show(end, DIGITS));
        let value = self.unit.show(at, DIGITS);
        let is_short = |exact: &Ratio| (exact * Ratio::from(1_000_000)).is_integer();
        match (at.exact(), fraction(at)) {
            (None, _) if low == high => format!("about {value}"),
            (None, _) if at.low().abs().max(at.value().abs()) < 1e-11 => "about 0".into(),
            (None, _) => format!("somewhere from {low} to {high}"),
            (Some(exact), fraction) if is_short(exact) || fraction.is_empty() => value,
            (Some(_), fraction) => format!("{value} ({fraction})"),
        }
    }

    fn sentence(&self, cap: &Cap) -> String {
        let (stat, at) = (&self.stat, self.place(cap.at()));
        let change = match (cap.kind(), cap.is_zero_there()) {
            (CapKind::Reaches, Some(false)) => format!("drops to 0 just above {stat} = {at}"),
            (CapKind::Reaches, _) => format!("reaches 0 at {stat} = {at}"),
            (CapKind::Leaves, Some(false)) => format!("jumps from 0 at {stat} = {at}"),
            (CapKind::Leaves, _) => format!("leaves 0 above {stat} = {at}"),
            (CapKind::Touches, _) => format!("is 0 just at {stat} = {at}"),
            (CapKind::Spikes, _) => format!("is above 0 just at {stat} = {at}"),
        };
        format!("`{}` {change}.", self.labels.shown(cap.outcome()))
    }
}

//! How many of a map's positions have each outcome and each Grundy value.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::view::{OUTCOMES, View};
use crate::error::{Error, Result};
use crate::message::{message, setting};
use crate::report::answer::Format;
use crate::report::json::{self, Counts, object};
use crate::report::text::grouped;

fn count_values(view: &mut View) -> Result<BTreeMap<u64, u64>> {
    const DENSE: usize = 1 << 20;
    let (mut small, mut large) = (vec![0; DENSE], BTreeMap::new());
    view.map.for_each(None, |cell| {
        let value = cell.grundy().unwrap_or_default();
        match usize::try_from(value).ok().and_then(|value| small.get_mut(value)) {
            Some(count) => *count += 1,
            None if large.len() < DENSE => *large.entry(value).or_default() += 1,
            None => {
                let cause = "the tally passes the limit of two million different Grundy values";
                let smaller = message!["use a smaller ", setting("size"), ", or leave out "];
                return Err(Error::limit(cause).cure(smaller.and(setting("grundy"))));
            }
        }
        Ok(())
    })?;
    large.extend((0..).zip(small).filter(|&(_, count)| count > 0));
    Ok(large)
}

pub fn write(
    view: &mut View,
    format: Format,
    by_value: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let values = (by_value && view.has_grundy).then(|| count_values(view)).transpose()?;
    let tally = view.map.tally()?;
    let counts = OUTCOMES.map(|outcome| (outcome.name(), tally.count(outcome)));
    match (format, &values) {
        (Format::Json, None) => json::line(out, Counts(&counts))?,
        (Format::Json, Some(values)) => {
            json::line(out, object! { #[serde(flatten)] counts: Counts(&counts), grundy: values })?;
        }
        (Format::Csv, None) => {
            let [win, lose, draw] = counts.map(|(_, count)| count);
            writeln!(out, "win,lose,draw\n{win},{lose},{draw}")?;
        }
        (Format::Csv, Some(values)) => {
            writeln!(out, "grundy,count")?;
            values.iter().try_for_each(|(value, count)| writeln!(out, "{value},{count}"))?;
        }
        (Format::Text | Format::Html, _) => {
            writeln!(out, "{}\n", view.heading())?;
            let width = grouped(view.map.width() * view.map.height()).len();
            for (name, count) in counts {
                writeln!(out, "{name:<4}   {:>width$}", grouped(count))?;
            }
            if let Some(values) = &values {
                writeln!(out, "\ngrundy   count")?;
                for (value, &count) in values {
                    writeln!(out, "{value:>6}   {:>width$}", grouped(count))?;
                }
            }
        }
    }
    Ok(())
}

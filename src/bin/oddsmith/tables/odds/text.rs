//! The odds for a person at a terminal.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use oddsmith::{Odds, OutcomeOdds, PushedOff, Quantity, Ratio, Table};

use super::{is_zero, means, one_in};
use crate::escape::printable;
use crate::output::text::{Columns, bar, fraction, percent, rounded, whole};
use crate::tables::wait::percentiles;

fn remark(pushed: &PushedOff) -> String {
    let points = |chance: f64| rounded(100.0 * chance, 4);
    match pushed.asked().map(Ratio::to_f64) {
        None => "pushed off the table".into(),
        Some(asked) if is_zero(pushed.left()) => {
            format!("asks for {}%: pushed off the table", points(asked))
        }
        Some(asked) => {
            let lost = points(asked - pushed.left().value());
            format!(
                "asks for {}%: {lost} point{} pushed off",
                points(asked),
                if lost == "1" { "" } else { "s" }
            )
        }
    }
}

pub fn text(out: &mut dyn Write, table: &Table, title: &str, odds: &Odds) -> io::Result<()> {
    writeln!(out, "{}\n", printable(title))?;
    let has_memory = table.has_memory();
    let has_counts = odds.outcomes().iter().any(|outcome| outcome.expected() != outcome.chance());
    // A remark stands beside its outcome if that is a row of this table, and else below.
    let mut beside = HashMap::new();
    let mut below = Vec::new();
    let names: HashSet<_> = odds.outcomes().iter().map(OutcomeOdds::outcome).collect();
    for pushed in odds.pushed_off() {
        if pushed.table() == table.name()
            && names.contains(pushed.row())
            && !beside.contains_key(pushed.row())
        {
            beside.insert(pushed.row(), remark(pushed));
        } else {
            below.push(pushed);
        }
    }
    let mut columns = Columns::new(&[
        "outcome",
        ">chance",
        ">exact",
        ">1 in",
        ">mean count",
        ">next roll",
        ">mean wait",
        ">50%",
        ">90%",
        ">99%",
        ">at most",
        "",
        "",
    ]);
    let start = |name: &str, chance: &Quantity| {
        vec![name.to_owned(), percent(chance), fraction(chance), one_in(chance)]
    };
    for outcome in odds.outcomes() {
        let mut cells = start(outcome.outcome(), outcome.chance());
        cells.push(if has_counts { rounded(outcome.expected().value(), 4) } else { String::new() });
        cells.push(if has_memory { percent(outcome.next()) } else { String::new() });
        if let Some(wait) = outcome.wait().filter(|_| has_memory) {
            cells.push(wait.mean().map_or("-".into(), |mean| rounded(mean.value(), 4)));
            cells.extend(percentiles(wait).map(|(_, rolls)| rolls.map_or("-".into(), whole)));
        }
        cells.resize(11, String::new());
        cells.push(bar(outcome.chance().value()));
        let never = || {
            if is_zero(outcome.chance()) && is_zero(outcome.next()) && !has_memory {
                "never comes up".into()
            } else {
                String::new()
            }
        };
        cells.push(beside.remove(outcome.outcome()).unwrap_or_else(never));
        columns.row(cells);
    }
    if !is_zero(odds.nothing()) {
        let mut cells = start("(nothing)", odds.nothing());
        cells.resize(11, String::new());
        let (low, high) = (odds.nothing().low(), odds.nothing().high().unwrap_or(1.0));
        let is_loose = high - low > 1e-9;
        let bounds = format!(
            "only known to be from {}% to {}%",
            rounded(100.0 * low, 4),
            rounded(100.0 * high, 4)
        );
        columns.row(
            cells
                .into_iter()
                .chain([bar(odds.nothing().value())])
                .chain(is_loose.then_some(bounds)),
        );
    }
    columns.write(out)?;
    let mut notes = Vec::new();
    for pushed in below {
        let row = if pushed.row().is_empty() {
            "an empty row".into()
        } else {
            format!("`{}`", pushed.row())
        };
        let is = if pushed.asked().is_none() { "is " } else { "" };
        notes.push(format!("In table `{}`, {row} {is}{}.", pushed.table(), remark(pushed)));
    }
    notes.extend(means(odds));
    if has_memory {
        notes.push(
            "Chances are long-run averages. Waits count rolls from now, up to the first success."
                .into(),
        );
    }
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))
}

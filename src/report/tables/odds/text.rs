//! The odds for a person at a terminal.

use std::collections::HashMap;
use std::io::{self, Write};

use super::Found;
use crate::analysis::{Odds, OutcomeOdds, PushedOff};
use crate::escape::printable;
use crate::message::setting;
use crate::number::{Quantity, Wide};
use crate::report::labels::table_shown;
use crate::report::tables::wait::percentiles;
use crate::report::text::{
    Columns, bar, cell_if, fraction, heading, is_zero, probability, rounded, whole,
};

const HEADINGS: &str =
    "outcome,>chance,>exact,>1 in,>mean count,>next roll,>mean wait,>50%,>90%,>99%,>at most,,";

pub fn one_in(chance: &Quantity) -> String {
    Wide::from(1.0).over(chance.into()).map_or("-".into(), |times| rounded(times, 3))
}

pub fn means(odds: &Odds, each: &str) -> impl Iterator<Item = String> {
    [("damage", odds.damage()), ("value", odds.value())]
        .into_iter()
        .filter(|(_, mean)| !is_zero(mean))
        .map(move |(name, mean)| format!("Mean {name}: {} {each}.", rounded(mean, 6)))
}

fn remark(pushed: &PushedOff) -> String {
    let points = |chance: Wide| rounded(chance.times(100.0), 4);
    match pushed.asked() {
        None => "pushed off the table".into(),
        Some(asked) if is_zero(pushed.left()) => {
            format!("asks for {}%: pushed off the table", points(asked.into()))
        }
        Some(asked) => {
            let lost = points(match pushed.left().exact() {
                Some(left) => (&(asked - left)).into(),
                None => Wide::from(asked).minus(pushed.left().into()),
            });
            let plural = if lost == "1" { "" } else { "s" };
            format!("asks for {}%: {lost} point{plural} pushed off", points(asked.into()))
        }
    }
}

pub(super) fn text(out: &mut dyn Write, found: &Found) -> io::Result<()> {
    let Found { table, title, odds, labels, .. } = found;
    heading(out, title)?;
    let (is_long_run, has_memory) = (found.is_long_run(), table.has_memory());
    let has_counts = odds.outcomes().iter().any(|outcome| outcome.expected() != outcome.chance());
    // A remark stands beside its outcome if a row of this table alone gives that, and else below.
    let rules = table.checked();
    let (mut givers, mut namesakes) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for number in rules.reached(table.number).into_iter().filter(|_| !odds.pushed_off().is_empty())
    {
        for row in &rules.tables[number].rows {
            *givers.entry(row.outcome).or_default() += 1;
            *namesakes.entry((number, rules.row_name(row))).or_default() += 1;
        }
    }
    let mut beside = HashMap::new();
    let mut below = Vec::new();
    for pushed in odds.pushed_off() {
        let (number, row) = (pushed.at.0, &rules.tables[pushed.at.0].rows[pushed.at.1]);
        if number == table.number && row.outcome.is_some() && givers[&row.outcome] == 1 {
            beside.insert(pushed.row(), remark(pushed));
        } else {
            below.push((pushed, namesakes[&(number, rules.row_name(row))] > 1));
        }
    }
    let mut columns = Columns::new(&HEADINGS.split(',').collect::<Vec<_>>());
    let start = |name: &str, chance: &Quantity| {
        vec![name.to_owned(), probability(chance), fraction(chance), one_in(chance)]
    };
    for outcome in odds.outcomes() {
        let mut cells = start(&labels.shown(outcome.outcome()), outcome.chance());
        cells.push(cell_if(has_counts, || rounded(outcome.expected(), 4)));
        cells.push(cell_if(is_long_run, || probability(outcome.next())));
        if let Some(wait) = outcome.wait().filter(|_| is_long_run) {
            cells.push(wait.mean().map_or("-".into(), |mean| rounded(mean, 4)));
            cells.extend(percentiles(wait).map(|rolls| rolls.map_or("-".into(), whole)));
        }
        cells.resize(11, String::new());
        cells.push(bar(outcome.chance().value()));
        let is_never = is_zero(outcome.chance()) && is_zero(outcome.next()) && !has_memory;
        let never = || cell_if(is_never, || "never comes up".into());
        cells.push(beside.remove(outcome.outcome()).unwrap_or_else(never));
        columns.row(cells);
    }
    if !is_zero(odds.nothing()) {
        let mut cells = start("(nothing)", odds.nothing());
        cells.resize(11, String::new());
        let (low, high) = (odds.nothing().low(), odds.nothing().high().unwrap_or(1.0));
        cells.push(bar(odds.nothing().value()));
        if high - low > 1e-9 {
            let [low, high] = [low, high].map(|bound| rounded(100.0 * bound, 4));
            cells.push(format!("only known to be from {low}% to {high}%"));
        }
        columns.row(cells);
    }
    columns.write(out)?;
    let mut notes = Vec::new();
    for (pushed, has_namesake) in below {
        let own = &rules.tables[pushed.at.0].rows[pushed.at.1];
        let row = match pushed.row() {
            "" => "an empty row".into(),
            name if own.outcome.is_some() => {
                format!("`{}`", labels.shown_as(name, own.label.as_deref()))
            }
            name => format!("`{}`", own.label.as_deref().unwrap_or(table_shown(rules, name))),
        };
        let row = row + &cell_if(has_namesake, || format!(" (row {})", pushed.at.1 + 1));
        let is = if pushed.asked().is_none() { "is " } else { "" };
        let within = table_shown(rules, pushed.table());
        notes.push(format!("In table `{within}`, {row} {is}{}.", remark(pushed)));
    }
    notes.extend(means(odds, "a roll"));
    notes.extend(found.next_remark());
    if is_long_run {
        let start = found.start();
        let waits = "Waits count rolls from now, up to the first success.";
        notes.push(format!("Chances are long-run averages{start}. {waits}"));
        let passes = |outcome: &OutcomeOdds| is_zero(outcome.chance()) && !is_zero(outcome.next());
        if !start.is_empty() && odds.outcomes().iter().any(passes) {
            let next = found.context.say(setting("next"));
            notes.push(format!(
                "Some outcomes stop for good as the state moves on; {next} gives only the coming roll."
            ));
        }
    }
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))
}

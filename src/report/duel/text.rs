//! A duel's answer for a person.

use std::io::{self, Write};

use crate::duel::{ActionWorth, DuelSolution};
use crate::escape::printable;
use crate::number::Quantity;
use crate::report::text::{Columns, bar, cell_if, counted, fraction, probability, rounded};

/// Whether a quantity is 0, or so near that its bounds cannot tell.
pub fn may_be_zero(quantity: &Quantity) -> bool {
    quantity
        .exact()
        .map_or(quantity.low() <= 0.0 && quantity.high() >= Some(0.0), |exact| exact.is_zero())
}

/// A chance, without digits that its bounds do not prove.
pub fn chance(quantity: &Quantity) -> String {
    if quantity.exact().is_none() && quantity.value() < 1e-6 {
        "<0.0001%".into()
    } else {
        probability(quantity)
    }
}

pub fn points(difference: f64) -> String {
    match difference.abs() {
        ..1e-6 => "under 0.0001 points".into(),
        _ => format!("{} points", rounded(difference * 100.0, 3)),
    }
}

pub fn write(
    out: &mut dyn Write,
    title: &str,
    first: &str,
    solution: &DuelSolution,
    in_full: bool,
) -> io::Result<()> {
    writeln!(out, "{} ({})\n", printable(title), counted(solution.states(), "state"))?;
    let mut results = Columns::new(&[&*format!("for {first}"), ">chance", ">exact", ""]);
    let rows = [
        ("score", solution.score()),
        ("win", solution.win()),
        ("draw", solution.draw()),
        ("lose", solution.lose()),
    ];
    let is_short = rows.iter().all(|(_, quantity)| !fraction(quantity).is_empty());
    let exact = |quantity: &Quantity| cell_if(is_short, || fraction(quantity));
    for (name, quantity) in rows {
        let share = if may_be_zero(quantity) { 0.0 } else { quantity.value() };
        results.row([name, &chance(quantity), &exact(quantity), &bar(share)]);
    }
    results.write(out)?;
    if in_full && !is_short && solution.score().exact().is_some() {
        writeln!(out)?;
        rows.iter().try_for_each(|(name, quantity)| writeln!(out, "{name} = {quantity}"))?;
    }
    openings(out, first, solution, exact)?;
    if !solution.worth().is_empty() {
        writeln!(out)?;
        worth(out, solution)?;
    }
    Ok(())
}

fn openings(
    out: &mut dyn Write,
    first: &str,
    solution: &DuelSolution,
    exact: impl Fn(&Quantity) -> String,
) -> io::Result<()> {
    writeln!(out)?;
    if solution.actions().is_empty() {
        return match solution.states() {
            0 => writeln!(out, "The fight is over before anyone acts."),
            _ => writeln!(out, "{} has no action at the start, and passes.", printable(first)),
        };
    }
    let has_best = solution.actions().iter().any(|action| action.is_best());
    let mut columns = Columns::new(&["opening", ">score", ">exact", ""]);
    for action in solution.actions() {
        let (own, best) = (action.score(), solution.score());
        let is_equal = own
            .exact()
            .zip(best.exact())
            .map_or(own.high() >= Some(best.low()), |(own, best)| own == best);
        let remark = match action.is_best() {
            true => "best".into(),
            false if !has_best => String::new(),
            false if is_equal => "the same score".into(),
            false => format!("{} worse", points(best.value() - own.value())),
        };
        columns.row([action.action(), &chance(own), &exact(own), &remark]);
    }
    columns.write(out)
}

/// An action's worth, as a number and in words.
pub fn worth_of(action: &ActionWorth) -> (f64, String) {
    let value = action.worth().value();
    if may_be_zero(action.worth()) { (0.0, "nothing".into()) } else { (value, points(value)) }
}

fn worth(out: &mut dyn Write, solution: &DuelSolution) -> io::Result<()> {
    let mut columns = Columns::new(&["side", "action", ">score without", ">worth", ""]);
    for action in solution.worth() {
        let (value, worth) = worth_of(action);
        let remark = if value < 0.0 { "better off without it".into() } else { bar(value) };
        columns.row([action.side(), action.action(), &chance(action.without()), &worth, &remark]);
    }
    columns.write(out)
}

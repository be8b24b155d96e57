//! A duel's answer for a person.

use std::io::{self, Write};

use crate::duel::DuelSolution;
use crate::escape::printable;
use crate::number::Quantity;
use crate::report::best_play::scores::{Scores, may_be_zero};
use crate::report::text::{Columns, bar, cell_if, counted, fraction, heading};

pub fn write(
    out: &mut dyn Write,
    title: &str,
    first: &str,
    solution: &DuelSolution,
    scores: &Scores<'_>,
    in_full: bool,
) -> io::Result<()> {
    heading(out, &format!("{title} ({})", counted(solution.states(), "state")))?;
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
        results.row([name, &scores.shown(quantity), &exact(quantity), &bar(share)]);
    }
    results.write(out)?;
    if in_full && !is_short && solution.score().exact().is_some() {
        writeln!(out)?;
        rows.iter().try_for_each(|(name, quantity)| writeln!(out, "{name} = {quantity}"))?;
    }
    openings(out, first, solution, scores, exact)?;
    scores.write_worth(out)
}

fn openings(
    out: &mut dyn Write,
    first: &str,
    solution: &DuelSolution,
    scores: &Scores<'_>,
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
            false => format!("{} worse", scores.difference(best.value() - own.value())),
        };
        columns.row([action.action(), &scores.shown(own), &exact(own), &remark]);
    }
    columns.write(out)
}

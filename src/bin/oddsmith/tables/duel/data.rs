//! A duel's answer for programs: JSON, CSV and the policy.

use std::io::{self, Write};

use oddsmith::{Duel, DuelSolution};

use crate::output::{csv, json};

pub fn json(
    out: &mut dyn Write,
    duel: &Duel,
    solution: &DuelSolution,
    has_worth: bool,
) -> io::Result<()> {
    json::document(out, |report| {
        report.values("sides", duel.sides())?;
        report.field("score", solution.score())?;
        report.field("win", solution.win())?;
        report.field("draw", solution.draw())?;
        report.field("lose", solution.lose())?;
        report.field("states", solution.states())?;
        report.objects("actions", solution.actions(), |object, action| {
            object.field("action", action.action())?;
            object.field("score", action.score())?;
            object.field("best", action.is_best())
        })?;
        if !has_worth {
            return Ok(());
        }
        report.objects("worth", solution.worth(), |object, action| {
            object.field("side", action.side())?;
            object.field("action", action.action())?;
            object.field("without", action.without())?;
            object.field("worth", action.worth())
        })
    })
}

/// A line for each first action, or one without an action if there is none.
pub fn actions(out: &mut dyn Write, solution: &DuelSolution) -> io::Result<()> {
    let whole = [solution.score(), solution.win(), solution.draw(), solution.lose()]
        .map(csv::value)
        .join(",");
    writeln!(out, "action,score,best,duel_score,duel_win,duel_draw,duel_lose")?;
    if solution.actions().is_empty() {
        return csv::line(out, &[&"", &csv::value(solution.score()), &"", &whole]);
    }
    solution.actions().iter().try_for_each(|action| {
        csv::line(
            out,
            &[&csv::text(action.action()), &csv::value(action.score()), &action.is_best(), &whole],
        )
    })
}

pub fn worth(out: &mut dyn Write, solution: &DuelSolution) -> io::Result<()> {
    writeln!(out, "side,action,without,worth")?;
    solution.worth().iter().try_for_each(|action| {
        let (side, name) = (csv::text(action.side()), csv::text(action.action()));
        csv::line(out, &[&side, &name, &csv::value(action.without()), &csv::value(action.worth())])
    })
}

pub fn policy(out: &mut dyn Write, solution: &DuelSolution) -> io::Result<()> {
    out.write_all(b"side,")?;
    solution.variables().iter().try_for_each(|name| write!(out, "{},", csv::text(name)))?;
    out.write_all(b"action,score\n")?;
    for decision in solution.policy() {
        write!(out, "{},", csv::text(decision.side()))?;
        for value in decision.values() {
            value.iter().try_for_each(|value| write!(out, "{value}"))?;
            out.write_all(b",")?;
        }
        csv::line(
            out,
            &[&csv::text(decision.action().unwrap_or("")), &csv::value(&decision.score())],
        )?;
    }
    Ok(())
}

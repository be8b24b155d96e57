//! The faults that one survey of a table can show, and their wording.

use super::survey::{RowFacts, Survey};
use crate::analysis::phrases::{percent, row_called};
use crate::error::{Error, brief};
use crate::number::Ratio;
use crate::table::{Checked, Expr, Mode, Row, Values, inputs};

/// Chances that total less than this leave the rest to nothing on purpose.
const NEARLY_FULL: f64 = 0.85;

pub(super) fn plainly_never(rules: &Checked, table: usize, row: &Row) -> Option<&'static str> {
    let is_zero = |expr: Option<&Expr>| expr.and_then(Expr::plain).is_some_and(Ratio::is_zero);
    let is_weighted = rules.tables[table].mode.is_weighted();
    [
        (row.share.as_ref(), if is_weighted { "its weight is 0" } else { "its chance is 0" }),
        (row.when.as_ref(), "its `when` is never true"),
        (Some(&row.count), "its count is 0, once it is rounded down"),
    ]
    .into_iter()
    .find_map(|(expr, reason)| is_zero(expr).then_some(reason))
}

pub(super) fn never(called: &str, reason: &str) -> Error {
    Error::invalid(format!("{called} can never come up: {reason}"))
        .cure("correct the row, or remove it")
}

pub(super) fn pushed_off(
    rules: &Checked,
    table: usize,
    row: usize,
    facts: &RowFacts,
    total: f64,
) -> Error {
    let called = row_called(rules, table, row);
    match rules.tables[table].mode {
        Mode::Chain => {
            return never(&called, "a row before it is certain")
                .cure("lower that row's chance, or move this one before it");
        }
        // Of these, only a push-off table ever denies a row.
        Mode::PushOff | Mode::Weights | Mode::Independent | Mode::Bag => {}
    }
    let totals = match total > 1.0 + 1e-12 {
        true => format!("the chances total {}, which passes 100%", percent(total)),
        false => "the rows before it use up 100%".into(),
    };
    let message = match facts.first {
        Some([ask, got]) if got.digits > 0.0 => format!(
            "{called} is partly pushed off: it asks for {} and gets {}, as {totals}",
            percent(ask),
            percent(got)
        ),
        _ => format!("{called} is pushed off and can never come up, as {totals}"),
    };
    Error::invalid(message).cure(match facts.first {
        Some([ask, _]) if ask.float() == 1.0 && facts.gets_some => {
            "write `rest` if it should take what is left"
        }
        _ => "lower a chance, or make the table a `chain` or `weights`",
    })
}

/// A formula whose chance is clamped at 100%.
pub(super) fn over(
    rules: &Checked,
    values: &Values<Ratio>,
    table: usize,
    row: usize,
) -> Option<Error> {
    let formula = rules.tables[table].rows[row].share.as_ref()?.formula()?;
    let chance =
        formula.value(&inputs(&values.stats, &[])).ok()? / rules.tables[table].ceiling()?;
    (chance > Ratio::ONE).then(|| {
        let (called, chance) = (row_called(rules, table, row), percent(&chance));
        Error::invalid(format!("the chance of {called} comes to {chance}, which passes 100%"))
            .cure("a bare 30 means 3000%; if the cap is meant, write min(100%, ...)")
    })
}

/// A table that seems meant to give something on every roll, and does not.
pub(super) fn gap(
    rules: &Checked,
    values: &Values<Ratio>,
    number: usize,
    survey: &Survey,
    buff: Option<usize>,
) -> Option<Error> {
    let table = &rules.tables[number];
    let is_conditional = |row: &Row| row.when.is_some() || row.share.is_none() || row.is_pity();
    if table.rows.iter().any(is_conditional) || values.fixes.contains_key(&number) {
        return None;
    }
    let name = brief(&rules.table_names[number]);
    let total: f64 = survey.asks.iter().flatten().map(Ratio::to_f64).sum();
    let is_full = (total - 1.0).abs() < 1e-12;
    let (message, cure) = match table.mode {
        Mode::Weights if survey.rows.iter().all(|facts| !facts.asks) => (
            format!("the weights of table `{name}` all come to 0, so every roll gives nothing"),
            "keep some weight above 0",
        ),
        // A buff that raises a drop rate is not trying to fill the table.
        Mode::PushOff
            if buff.is_none()
                && table.rows.len() > 1
                && !is_full
                && (NEARLY_FULL - 1e-12..1.0).contains(&total) =>
        {
            let message = format!(
                "the chances of table `{name}` total {}, which leaves a gap of {} in which a roll gives nothing",
                percent(total),
                percent(1.0 - total)
            );
            (message, "correct a chance, or end with a `rest` row, which may be empty")
        }
        Mode::Chain if buff.is_none() && table.rows.len() > 2 && is_full => {
            let left: f64 = survey.asks.iter().flatten().map(|ask| 1.0 - ask.to_f64()).product();
            let message = format!(
                "the chances of table `{name}` total 100%, but as a chain it leaves a gap of {} in which a roll gives nothing",
                percent(left)
            );
            Some((message, "make it `push-off`, or end with a `rest` row"))
                .filter(|_| left > 0.0)?
        }
        Mode::PushOff | Mode::Weights | Mode::Chain | Mode::Independent | Mode::Bag => return None,
    };
    Some(Error::invalid(message).cure(cure))
}

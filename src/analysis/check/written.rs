//! Slips that show in how rows are written, whatever the stats are.

use rustc_hash::FxHashMap;

use super::flaws::{Collector, Flaw, Subject};
use crate::analysis::phrases::{figure, percent, row_called};
use crate::error::{Error, brief};
use crate::number::{Ratio, Typed, Unit, narrow_char};
use crate::table::{Expr, TableDraft};

/// Outcomes that a game would take for two things, and a person for one.
pub(super) fn names(collector: &mut Collector<'_>) {
    let rules = collector.rules;
    let mut seen = vec![false; rules.outcome_names.len()];
    let mut first_of = FxHashMap::<String, usize>::default();
    for (table, rows) in rules.tables.iter().map(|table| &table.rows).enumerate() {
        for (row, outcome) in rows.iter().map(|row| row.outcome).enumerate() {
            let Some(outcome) = outcome.filter(|&outcome| !seen[outcome]) else { continue };
            seen[outcome] = true;
            let name = &rules.outcome_names[outcome];
            let first = *first_of.entry(skeleton(name)).or_insert(outcome);
            if first != outcome {
                let message = format!(
                    "{} differs from the outcome `{}` only in letter case or spacing",
                    row_called(rules, table, row),
                    brief(&rules.outcome_names[first])
                );
                let remark = Error::invalid(message).cure("spell them alike, or clearly apart");
                collector.add(Flaw::Lookalike, Subject::Row(table, row), remark);
            }
        }
    }
}

fn skeleton(name: &str) -> String {
    // In a short code, such as the rank `S` or the chess piece `q`, case may well be meant.
    if name.trim().chars().count() < 3 {
        return name.trim().into();
    }
    let is_spacing = |c: &char| c.is_whitespace() || matches!(c, '_' | '\u{200b}' | '\u{feff}');
    name.chars().map(narrow_char).filter(|c| !is_spacing(c)).flat_map(char::to_lowercase).collect()
}

/// Rows that give the same thing on the same condition. Rows of one outcome that differ in count
/// or damage are how tiers of it are written.
pub(super) fn repeats(collector: &mut Collector<'_>, table: usize) {
    let rules = collector.rules;
    let mut first_of = FxHashMap::default();
    for (index, row) in rules.tables[table].rows.iter().enumerate() {
        let is_extra_roll = rules.tables[table].mode.draws_for_each_row() && row.then.is_some();
        if row.outcome.is_none() && (row.then.is_none() || is_extra_roll) {
            continue;
        }
        let pity = row.share.as_ref().filter(|share| share.reads_memory());
        let texts = [Some(&row.count), row.damage.as_ref(), row.when.as_ref(), pity]
            .map(|part| part.map(|part| part.to_string().replace(' ', "")));
        let steps: Vec<_> = row.assignments().map(|step| step.text().replace(' ', "")).collect();
        let leaves =
            (steps, Vec::from_iter(row.refills()), rules.tables[table].frame.family(index));
        let first = *first_of.entry((row.outcome, row.then, texts, leaves)).or_insert(index);
        if first != index {
            let message = format!(
                "{} is repeated: rows {} and {} of the table both give it",
                row_called(rules, table, index),
                first + 1,
                index + 1
            );
            let remark = Error::invalid(message).cure("merge the rows, or correct this one");
            collector.add(Flaw::Repeated, Subject::Row(table, index), remark);
        }
    }
}

/// Weights that were thought of as chances, and miss their whole.
pub(super) fn weights(collector: &mut Collector<'_>, table: usize, draft: &TableDraft) {
    let rules = &collector.rules.tables[table];
    let weights: Option<Vec<&Ratio>> = (rules.rows.iter())
        .map(|row| row.share.as_ref().and_then(Expr::plain).filter(|_| row.when.is_none()))
        .collect();
    // A bag's weights are numbers of cards, which nobody takes for chances.
    let is_relative = rules.mode.is_weighted() && !rules.mode.has_cards();
    let Some(weights) = weights.filter(|_| is_relative) else { return };
    let floats = || weights.iter().map(|weight| weight.to_f64());
    let (total, most) = (floats().sum::<f64>(), floats().fold(0.0, f64::max));
    let has_signs = draft.rows.iter().filter_map(|row| row.weight.as_ref()).all(|weight| {
        let typed = Typed::read(&weight.text).ok().flatten();
        typed.is_some_and(|typed| typed.unit == Unit::Percent || typed.value.is_zero())
    });
    // Equal weights mean equal chances, unless they are a whole that was shared out and rounded.
    let is_even = floats().all(|weight| weight == most);
    let is_near = |&(whole, slack): &(u32, f64)| {
        let slack = if is_even { 0.02f64.min(slack) } else { slack };
        let is_list = is_even && most == 1.0;
        !is_list && most < whole.into() && (total / f64::from(whole) - 1.0).abs() <= slack + 1e-9
    };
    let wholes = [(1, 0.1), (100, 0.1), (1000, 0.01), (10_000, 0.01)];
    let whole = if has_signs { Some((1, 0.0)) } else { wholes.into_iter().find(is_near) };
    let Some((whole, _)) = whole else { return };
    if (total / f64::from(whole) - 1.0).abs() < 1e-12 {
        return;
    }
    // The floats may have overflowed, or vanished.
    let total = &weights.iter().copied().sum::<Ratio>();
    let Some(&most) = weights.iter().max().filter(|_| !total.is_zero()) else { return };
    let (kind, total_text, whole_text) = match whole {
        1 if has_signs => ("percentages", percent(total), "100%".into()),
        1 => ("probabilities", figure(total), "1".into()),
        100 => ("percentages", figure(total), "100".into()),
        _ => ("parts of a whole", figure(total), whole.to_string()),
    };
    let message = format!(
        "the weights of table `{}` look like {kind} but total {total_text}, not {whole_text}, so what reads as {} comes up {} of the time",
        brief(&collector.rules.table_names[table]),
        percent(&(most / Ratio::from(whole))),
        percent(&(most / total)),
    );
    let remark = Error::invalid(message).cure("correct a weight, or add the missing row");
    collector.add(Flaw::PercentWeights, Subject::Table(table), remark);
}

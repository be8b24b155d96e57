//! What the bare numbers in a column of chances are out of.

use super::caption::Scale;
use super::notes::Notes;
use super::spoiled::Spoiled;
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::number::{Ratio, Typed, Unit};
use crate::table::{TableDraft, Written};

/// The value of a chance that is just a number.
fn bare(chance: &Written) -> Option<Ratio> {
    Typed::read(&chance.text)
        .ok()
        .flatten()
        .filter(|typed| typed.unit == Unit::Bare)
        .map(|typed| typed.value)
}

pub(super) fn is_bare(chance: &Written) -> bool {
    bare(chance).is_some()
}

/// Whether a chance needs a unit: it is a bare number or a formula.
pub(super) fn needs_unit(chance: &Written) -> bool {
    chance.text != "rest"
        && Typed::read(&chance.text).ok().flatten().is_none_or(|typed| typed.unit == Unit::Bare)
}

pub(super) fn chances(table: &TableDraft) -> impl Iterator<Item = &Written> {
    table.rows.iter().filter_map(|row| row.chance.as_ref())
}

/// A number or a formula as one operand.
fn operand(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        text.to_owned()
    } else {
        format!("({text})")
    }
}

/// Writes its unit into a chance that needs one, for a table whose rows differ in it.
pub(super) fn divide(chance: &mut Written, whole: &str) {
    if needs_unit(chance) {
        chance.text = format!("{}/{}", operand(&chance.text), operand(whole));
    }
}

/// Reads a chance that needs a unit as one in so many.
pub(super) fn invert(chance: &mut Written) {
    if needs_unit(chance) {
        chance.text = format!("1/{}", operand(&chance.text));
    }
}

/// Gives a table the unit of its column's header.
pub(super) fn apply(table: &mut TableDraft, scale: Scale, header: &Written) {
    match scale {
        Scale::OutOf(1) => {}
        Scale::OutOf(whole) => {
            table.out_of = Some(Written { text: whole.to_string(), ..header.clone() })
        }
        Scale::OneIn => {
            table.rows.iter_mut().filter_map(|row| row.chance.as_mut()).for_each(invert)
        }
    }
}

/// What a table's chances come to, if all are bare numbers and that is one of the usual units.
fn complete_out_of(table: &TableDraft) -> Option<u32> {
    let total: Ratio = chances(table).map(bare).sum::<Option<_>>()?;
    // Three cells of 33.3333333333333 are all that a spreadsheet can do for thirds.
    let is_near =
        |whole: &u32| (&total - Ratio::from(*whole)).abs() < Ratio::new(*whole, 10u64.pow(12));
    [1, 100, 1000, 10_000].into_iter().find(is_near)
}

/// Finds the one unit of the `tables` in a column that names none.
pub(super) fn infer(
    tables: &mut [&mut TableDraft],
    header: &Written,
    label: &str,
    spoiled: &mut Spoiled<'_>,
    notes: &mut Notes,
) -> Result<()> {
    let all = || tables.iter().flat_map(|table| chances(table));
    let wholes: Vec<_> = tables.iter().map(|table| complete_out_of(table)).collect();
    let Some(large) = all().find(|chance| bare(chance).is_some_and(|value| value > Ratio::ONE))
    else {
        if wholes.iter().any(|&whole| whole != Some(1))
            && all().any(|chance| bare(chance).is_some_and(|value| !value.is_zero()))
        {
            notes.say(format!("read column {label} as probabilities, where 1 is certain, since no chance without a unit is above 1"));
        }
        return Ok(());
    };
    let no_unit = |large: &Written| {
        Error::invalid(format!(
            "the chances in column {label} have no unit: {} could be percent, per mille or a weight",
            brief(&large.text)
        ))
        .cure(message!["name the unit in the header, as in `Chance (%)`, or give `", setting("out_of").to("100"), "` or `", setting("mode").to("weights"), "`"])
        .at(&large.place)
    };
    let count = |whole: u32| wholes.iter().filter(|&&own| own == Some(whole)).count();
    let whole = [100, 1000, 10_000].into_iter().find(|&whole| 2 * count(whole) >= wholes.len());
    let whole = whole.ok_or_else(|| no_unit(large))?;
    // A table that has the total of most others is safe to read, whatever is wrong with the rest.
    for (table, _) in tables.iter().zip(&wholes).filter(|(_, own)| **own != Some(whole)) {
        let is_large = |chance: &&Written| bare(chance).is_some_and(|value| value > Ratio::ONE);
        spoiled.table(&table.name.text, no_unit(chances(table).find(is_large).unwrap_or(large)))?;
    }
    let unit = if whole == 100 { "percent".to_owned() } else { format!("parts in {whole}") };
    notes.say(format!(
        "read column {label} as {unit}, since each table without a unit totals {whole}"
    ));
    tables.iter_mut().for_each(|table| apply(table, Scale::OutOf(whole), header));
    Ok(())
}

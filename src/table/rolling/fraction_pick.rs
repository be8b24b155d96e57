//! A table's pick in 64-bit fractions, from compiled formulas. It is exact or else unknown.

use super::scratch::Buffers;
use super::stats::Stats;
use crate::formula::Compiled;
use crate::number::{Arithmetic, Fraction64};
use crate::roll::first_word_over;
use crate::table::pick::{Fixes, is_asking};
use crate::table::rules::{Expr, Operand, Row, TableRules};

/// A row's `when` and share. One that the row lacks is never read.
pub(super) struct Formulas {
    when: Compiled<Operand>,
    share: Compiled<Operand>,
}

impl Formulas {
    pub fn new(row: &Row, stats: &Stats) -> Self {
        let [when, share] =
            [&row.when, &row.share].map(|expr| stats.compile_or_zero(expr.as_ref()));
        Self { when, share }
    }
}

#[inline(always)]
fn known(value: Fraction64) -> Result<Fraction64, ()> {
    value.is_known().then_some(value).ok_or(())
}

/// What one row asks for, unless that is unknown.
#[inline]
pub(super) fn ask_of(
    table: &TableRules,
    formulas: &[Formulas],
    stats: &Stats,
    row: usize,
    memory: &[u64],
) -> Option<Option<Fraction64>> {
    let (inputs, Formulas { when, share }) = (stats.inputs(memory), &formulas[row]);
    let out_of = table.out_of.as_ref().map(Fraction64::of);
    let (when, share) = (|_: &_| known(when.value(&inputs)), |_: &_| Ok(share.value(&inputs)));
    let ask = table.ask_of(row, memory, out_of.as_ref(), when, share).ok()?;
    ask.is_none_or(Fraction64::is_known).then_some(ask)
}

/// Notes what each row asks for, and fails if any of that is unknown.
#[inline(always)]
fn ask(
    table: &TableRules,
    formulas: &[Formulas],
    stats: &Stats,
    memory: &[u64],
    mut note: impl FnMut(Option<Fraction64>),
) -> Option<()> {
    let (inputs, mut is_known) = (stats.inputs(memory), true);
    let when = |row: usize, _: &Expr| known(formulas[row].when.value(&inputs));
    let share = |row: usize, _: &Expr| Ok(formulas[row].share.value(&inputs));
    let note = |ask: Option<Fraction64>| {
        is_known &= ask.is_none_or(Fraction64::is_known);
        note(ask);
    };
    table.ask(memory, when, share, note).ok()?;
    is_known.then_some(())
}

pub(super) fn asks_for_any(
    table: &TableRules,
    formulas: &[Formulas],
    stats: &Stats,
    memory: &[u64],
) -> Option<bool> {
    let mut any = false;
    ask(table, formulas, stats, memory, |ask| any |= is_asking(&ask)).map(|()| any)
}

/// Makes the pick for this memory in `into`, unless a number on the way is unknown. Each part's
/// widths are then right up to the first that is unknown.
#[inline]
pub(super) fn evaluate(
    table: &TableRules,
    formulas: &[Formulas],
    stats: &Stats,
    fixes: Option<&Fixes<Fraction64>>,
    memory: &[u64],
    into: &mut Buffers,
) -> Option<()> {
    let Buffers { asks, pick, .. } = into;
    asks.clear();
    ask(table, formulas, stats, memory, |ask| asks.push(ask))?;
    pick.share_out(table, asks);
    let Some(fixes) = fixes else { return Some(()) };
    pick.widths.iter().all(|width| width.is_known()).then(|| pick.fix_all(fixes))
}

/// The ends of these widths, each as a numerator and a denominator if it is known.
#[inline]
fn ends(widths: &[Fraction64]) -> impl Iterator<Item = Option<(u64, u64)>> + Clone {
    widths.iter().scan(Fraction64::zero(), |end, width| {
        *end = end.plus(width);
        Some(end.parts().map(|(numerator, denominator)| (numerator as u64, denominator as u64)))
    })
}

/// The first words of the ends of these widths, where they are known.
pub(super) fn thresholds(widths: &[Fraction64]) -> impl Iterator<Item = Option<u32>> + Clone {
    ends(widths)
        .map(|end| end.map(|(numerator, denominator)| first_word_over(numerator, denominator)))
}

/// The width that holds a draw, unless its first word leaves that open.
#[inline]
pub(super) fn find_among(widths: &[Fraction64], w0: u32) -> Option<usize> {
    for (row, end) in ends(widths).enumerate() {
        let (numerator, denominator) = end?;
        let (end, least) = (u128::from(numerator) << 32, u128::from(w0) * u128::from(denominator));
        if least < end {
            return (least + u128::from(denominator) <= end).then_some(row);
        }
    }
    Some(widths.len())
}

//! The count from which a counter's values are all alike to the rows that matter.

use super::needs::{Depth, counters_in};
use crate::formula::{Reach, horizon};
use crate::number::Ratio;
use crate::table::{Checked, Expr, Operand, TableRules, Values};

/// The horizon of a counter whose values cannot be shown to stop mattering.
pub(super) const NO_HORIZON: u64 = u64::MAX;
/// How far such a counter is followed before it is taken to grow without end.
pub(super) const LONGEST_RUN: u64 = 20_000;
/// The same, as the product of its count and the states so far, for wide searches.
pub(super) const WIDEST_RUN: u64 = 200_000_000;

/// The count from which no formula that matters tells the counter at `index` of the frame apart.
pub(super) fn counter_horizon(
    rules: &Checked,
    values: &Values<Ratio>,
    number: usize,
    depths: &[Option<Depth>],
    index: usize,
) -> u64 {
    let stats = |stat: usize| Reach::exactly(values.stats[stat].clone());
    horizon_for(&rules.tables[number], values.fixes.contains_key(&number), &stats, depths, index)
}

/// The same for all values that the stats can reach. `is_fixed` is for pins and adjustments.
pub(super) fn horizon_for(
    table: &TableRules,
    is_fixed: bool,
    stats: &dyn Fn(usize) -> Reach,
    depths: &[Option<Depth>],
    index: usize,
) -> u64 {
    let needed = || depths.iter().enumerate().filter_map(|(row, depth)| Some((row, (*depth)?)));
    let shared =
        needed().map(|(row, _)| table.deciding_rows(row, is_fixed)).filter(|rows| rows.len() > 1);
    let deciding = shared.map(|rows| rows.end).max().unwrap_or(0);
    let reads =
        |formulas: &mut dyn Iterator<Item = &Expr>| counters_in(formulas).any(|read| read == index);
    let picks = table
        .rows
        .iter()
        .enumerate()
        .filter(|&(index, _)| index < deciding || depths[index].is_some());
    let picks: Vec<_> = picks
        .map(|(_, row)| row)
        .filter(|row| reads(&mut row.share.iter().chain(&row.when)))
        .collect();
    let amounts = needed().flat_map(|(row, depth)| depth.formulas(&table.rows[row]).enumerate());
    let amounts: Vec<_> = amounts.filter(|(_, amount)| reads(&mut [*amount].into_iter())).collect();
    let varies_from = |count| {
        let inputs = |input| match input {
            Operand::Stat(stat) => stats(stat),
            Operand::Since(read) if read == index => Reach::counter(count),
            Operand::Since(_) => Reach::other_counter(),
        };
        let reach = |expr: &Expr| match expr {
            Expr::Plain(plain) => Reach::exactly(plain.clone()),
            Expr::Formula(formula) => formula.reach(&inputs),
        };
        let pick_varies = picks.iter().any(|row| {
            let when = row.when.as_ref().map_or(Reach::exactly(Ratio::ONE), reach).truth();
            when.varies()
                || (!when.is_zero()
                    && row.share.iter().any(|share| reach(share).clamped(table.ceiling()).varies()))
        });
        // The first amount is the count, which is never below 0.
        pick_varies
            || amounts.iter().any(|&(order, amount)| {
                if order == 0 { reach(amount).clamped(None) } else { reach(amount) }.varies()
            })
    };
    horizon(varies_from).unwrap_or(NO_HORIZON)
}

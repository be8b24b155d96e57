//! Small grids of every kind, for chains that other methods can check.

use super::generating::Generating;
use super::grid::{BLUR, DAMPED_PART, GridSpec};
use crate::budget::Budget;
use crate::markov::totals::links::Links;
use crate::markov::totals::rewarded::Rewarded;
use crate::number::Ratio;

type Bounds = Box<dyn Fn(&Ratio) -> [f64; 2]>;

/// For totals that are halves between these ends: each grid's bounds on the chance of no more than
/// a total, and how far off that total may be.
pub(in crate::markov::totals) fn grids_of(
    rewarded: &Rewarded,
    [low, high]: &[Ratio; 2],
) -> Vec<(Bounds, Ratio)> {
    let (links, budget, mut all) = (Links::of(rewarded), &Budget::default(), Vec::new());
    let least = rewarded.amounts.iter().min().unwrap().clone();
    let floor = &least * Ratio::from(rewarded.moves.unwrap_or(0));
    for (is_sharp, is_damped) in [(true, false), (false, false), (true, true), (false, true)] {
        if is_damped && rewarded.moves.is_none() && least.is_negative() {
            continue;
        }
        let (low, cells) = if is_damped { (&floor, 512 * DAMPED_PART) } else { (low, 512) };
        let step =
            if is_sharp { Ratio::new(1, 2) } else { (high - low + Ratio::ONE) / Ratio::from(467) };
        let each = if rewarded.moves.is_some() { least.clone() } else { Ratio::ZERO };
        let blur = &step * Ratio::from(if is_sharp { 0 } else { BLUR + 1 });
        let spec = GridSpec { first: low - &blur, step, cells, is_sharp, is_damped, each };
        let grid = rewarded.within(budget, |effort| {
            spec.grid(&mut Generating::new((rewarded, &links), budget, effort)?, budget, effort)
        });
        let grid = grid.unwrap();
        // A bound looks a blur back from its total, at totals that may have moved as far again.
        all.push((Box::new(move |total: &Ratio| grid.by(total)) as Bounds, &blur + &blur));
    }
    all
}

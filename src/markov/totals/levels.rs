//! The totals of runs that only gain, found in rising order.
//!
//! No run comes back to a total that it has passed, so each total's chance is final when its turn
//! comes, however long runs may be. Loops that gain nothing are solved, and not walked.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::found::{Asked, unlisted};
use super::listing::{Listing, Rest};
use super::moments::Moments;
use super::rewarded::Rewarded;
use super::visits::Visits;
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Ratio};

/// The products that it may take, beside some for each move of the chain.
const RATION: u64 = 600_000;
/// A tail is not followed below the first chance, and may be left open below the second.
const FAINT: f64 = 1e-24;
const NEGLIGIBLE: f64 = 1e-12;

/// For a pruned chain without last or negative amounts, whose totals count from `base`. It lists
/// all if they are bounded, or else as many as the question needs, unless that takes too long.
pub(super) fn by_level(
    (rewarded, base): (&Rewarded, &Ratio),
    (moments, is_bounded): (&Moments, bool),
    asked: &Asked,
    budget: &Budget,
) -> Result<Option<Listing>> {
    let (visits, quota) = (Visits::new(rewarded, Ratio::is_zero, budget), ExactQuota::default());
    let (ever, size) = (&moments.0[0], rewarded.amounts.len() as u64);
    let likely = ever.times(&(Ratio::ONE - unlisted()).into());
    let asked_most = Enclosure::from(asked.shares.iter().max().cloned().unwrap_or_default());
    let mut pending = BTreeMap::from([(base.clone(), BTreeMap::from([(0, Enclosure::ONE)]))]);
    let (mut totals, mut by) = (Vec::new(), Enclosure::ZERO);
    let (ration, mut work, mut next_look) = (RATION + 8 * size, 0, RATION / 32 + 2 * size);
    let (mut has_shares, mut open) = (false, 1.0);
    while let Some((level, inflows)) = pending.pop_first() {
        let has_tail = asked.at_least.as_ref().is_none_or(|least| *least <= level);
        let is_done = has_shares && !is_bounded && (has_tail || open < FAINT);
        if is_done || work > ration {
            let is_enough = has_shares && (has_tail || open < NEGLIGIBLE);
            let rest = Rest::Above(ever.minus(&by).within_unit(), level);
            return Ok(is_enough.then(|| Listing::enclosed(totals, rest)));
        }
        if work > next_look {
            next_look = work + RATION / 32;
            budget.report("following the totals", work, Some(ration))?;
            let pace = (&level - base).to_f64() / work as f64;
            if !has_shares && pace * (ration as f64) < moments.mean().roughly() {
                return Ok(None);
            }
        }
        let mut ended = Enclosure::ZERO;
        work += visits.spread(inflows, &quota, |state, visits| {
            if rewarded.is_end(state) {
                quota.add_product(&mut ended, visits, &Enclosure::ONE);
            }
            for (edge, amount) in rewarded.moves_of(state).filter(|it| !it.1.is_zero()) {
                let sum = pending.entry(&level + amount).or_default().entry(edge.target);
                quota.add_product(sum.or_default(), visits, rewarded.chain.chance(edge));
            }
        })?;
        if !ended.is_zero() {
            quota.add_product(&mut by, &ended, &Enclosure::ONE);
            totals.push((level, ended));
            let reaches = |share| by.order(share).is_some_and(Ordering::is_ge);
            has_shares = has_shares || reaches(&likely) && reaches(&asked_most);
            if has_shares {
                open = ever.interval().minus(&by.interval()).to_f64_bounds().1;
            }
        }
    }
    Ok(Some(Listing::enclosed(totals, Rest::None)))
}

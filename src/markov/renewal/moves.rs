//! A renewal's moves, in whole units and gathered into runs.

use std::collections::BTreeMap;

use dashu_base::BitTest;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::Result;
use crate::markov::chain::GOAL;
use crate::markov::passage::too_long;
use crate::number::{EXACT_BITS, Enclosure, Ratio};

/// A move: what it adds, the phase after it or else [`GOAL`], and its chance's number.
pub(crate) struct Increment {
    pub(crate) amount: Ratio,
    pub(crate) next: u32,
    pub(crate) chance: u32,
}

/// It starts in phase 0, which reaches every other.
pub(crate) struct Renewal {
    pub(super) goal: u64,
    /// By phase, its moves to each phase. Those that end the wait at once come last.
    pub(super) phases: Vec<Vec<Bundle>>,
    /// They are exact.
    pub(super) chances: Vec<Enclosure>,
    pub(super) stride: u64,
}

/// The moves from one phase to one other. Their runs ascend by `first`.
pub(super) struct Bundle {
    pub(super) next: u32,
    pub(super) runs: Vec<Run>,
    pub(super) most: u64,
}

/// The amounts `first`, `first + stride`, ..., `last`, none above the goal.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) first: u64,
    pub(super) last: u64,
    pub(super) chance: usize,
}

fn runs(amounts: &[(u64, u32)], stride: u64) -> Vec<Run> {
    let (mut runs, mut open) = (Vec::<Run>::new(), FxHashMap::default());
    for &(amount, chance) in amounts {
        let run = open.remove(&(amount, chance)).unwrap_or_else(|| {
            runs.push(Run { first: amount, last: amount, chance: chance as usize });
            runs.len() - 1
        });
        runs[run].last = amount;
        // An amount of 0 stands alone, since the mean treats it apart.
        if amount > 0 {
            open.insert((amount + stride, chance), run);
        }
    }
    runs
}

impl Renewal {
    /// `None` unless the chances are exact, and the goal is a count of units that fits a word.
    pub(crate) fn new(
        phases: &[Vec<Increment>],
        chances: Vec<Enclosure>,
        goal: &Ratio,
        unit: &Ratio,
    ) -> Option<Self> {
        chances.iter().try_for_each(|chance| chance.exact().map(drop))?;
        let whole =
            |number: Ratio| number.to_i64().filter(|&it| it < 1 << 60).map(i64::unsigned_abs);
        let units = whole(-(-goal / unit).floor())?;
        let bundled = |moves: &Vec<Increment>| {
            let mut bundles = BTreeMap::<u32, Vec<_>>::new();
            for Increment { amount, next, chance } in moves {
                let amount = if amount < goal { whole(amount / unit)? } else { units };
                bundles.entry(*next).or_default().push((amount, *chance));
            }
            bundles.values_mut().for_each(|amounts| amounts.sort_unstable());
            Some(bundles)
        };
        let phases: Vec<_> = phases.iter().map(bundled).collect::<Option<_>>()?;
        // The first phases stand for all.
        let sample = || phases.iter().flat_map(BTreeMap::values).take(8);
        let middle_gaps = sample().filter_map(|amounts| amounts.windows(2).nth(amounts.len() / 2));
        let strides = (1..=12).chain(middle_gaps.map(|pair| (pair[1].0 - pair[0].0).max(1)));
        let count = |&stride: &u64| sample().map(|it| runs(it, stride).len()).sum::<usize>();
        let stride = strides.min_by_key(count)?;
        let bundle = |(&next, amounts): (&u32, &Vec<(u64, u32)>)| Bundle {
            next,
            runs: runs(amounts, stride),
            most: amounts[amounts.len() - 1].0,
        };
        let phases = phases.iter().map(|bundles| bundles.iter().map(bundle).collect()).collect();
        Some(Self { goal: units, phases, chances, stride })
    }

    /// The number of phases.
    pub(super) fn len(&self) -> usize {
        self.phases.len()
    }

    /// Each with the phase that it leaves.
    pub(super) fn bundles(&self) -> impl Iterator<Item = (usize, &Bundle)> + Clone {
        let phases = self.phases.iter().enumerate();
        phases.flat_map(|(phase, bundles)| bundles.iter().map(move |bundle| (phase, bundle)))
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = &Run> {
        self.bundles().flat_map(|(_, bundle)| &bundle.runs)
    }

    /// Whether some phases end the wait whatever the total.
    pub(super) fn has_exits(&self) -> bool {
        self.bundles().any(|(_, bundle)| bundle.next == GOAL)
    }

    /// The greatest amount.
    pub(super) fn most(&self) -> u64 {
        self.bundles().map(|(_, bundle)| bundle.most).max().unwrap_or(0)
    }

    /// How many amounts a run has.
    pub(super) fn count(&self, run: &Run) -> u64 {
        (run.last - run.first) / self.stride + 1
    }

    pub(super) fn chance(&self, run: &Run) -> &Ratio {
        self.chances[run.chance].exact().expect("a renewal's chances are exact")
    }

    /// At least how much longer each move makes the fractions of an exact walk.
    pub(super) fn bits_of_a_move(&self) -> usize {
        let common = Enclosure::over_common(self.chances.iter());
        common.map_or(EXACT_BITS + 1, |(_, common)| (common.bit_len() - 1).max(1))
    }

    /// The count of moves after which the total is as likely to have reached the goal as not, if
    /// symmetry gives one: 2n - 1 tosses for n heads. No bounds could tell that it is the median.
    pub(super) fn even_odds(&self) -> Option<u64> {
        let ([bundle], 1, false) = (&self.phases[0][..], self.len(), self.has_exits()) else {
            return None;
        };
        let (ends, middle) = (bundle.runs[0].first + bundle.most, 2 * self.goal - 1);
        middle.is_multiple_of(ends).then_some(())?;
        let mut chances = FxHashMap::<u64, Ratio>::default();
        for run in &bundle.runs {
            for amount in (run.first..=run.last).step_by(self.stride as usize) {
                *chances.entry(amount).or_default() += self.chance(run);
            }
        }
        let is_mirrored = |(amount, chance)| chances.get(&(ends - amount)) == Some(chance);
        chances.iter().all(is_mirrored).then(|| middle / ends)
    }

    /// The most moves that the goal can take, if there is a most.
    ///
    /// The least total with which each phase can be reached is followed move by move. Once those
    /// repeat but for a shift, which Brent's method finds, whole periods are skipped.
    pub(super) fn longest(&self, budget: &Budget) -> Result<Option<u64>> {
        const UNREACHED: u64 = u64::MAX;
        let mut least = vec![UNREACHED; self.len()];
        least[0] = 0;
        let (mut moves, mut marked, mut work) = (0, (0, 0, least.clone()), 0);
        for turn in 1_u64.. {
            let mut next = vec![UNREACHED; self.len()];
            for (bundles, &total) in self.phases.iter().zip(&least).filter(|it| *it.1 < self.goal) {
                for bundle in bundles.iter().filter(|bundle| bundle.next != GOAL) {
                    let (known, total) =
                        (&mut next[bundle.next as usize], total + bundle.runs[0].first);
                    *known = if total < self.goal { total.min(*known) } else { *known };
                }
                work += bundles.len() as u64;
            }
            (least, moves, work) = (next, moves + 1, work + 20 + self.len() as u64);
            let reached = || least.iter().copied().filter(|&total| total != UNREACHED);
            let Some((low, high)) = reached().min().zip(reached().max()) else { break };
            let shape = |&total: &u64| if total == UNREACHED { total } else { total - low };
            if least.iter().map(shape).eq(marked.2.iter().copied()) {
                let Some(periods) = (self.goal - 1 - high).checked_div(low - marked.1) else {
                    return Ok(None);
                };
                moves += periods * (moves - marked.0);
                let shift = periods * (low - marked.1);
                marked = (moves, low + shift, marked.2);
                least.iter_mut().for_each(|total| *total = total.saturating_add(shift));
            } else if turn.is_power_of_two() {
                marked = (moves, low, least.iter().map(shape).collect());
            }
            if turn.is_multiple_of(1 << 12) {
                budget.report("finding the guarantee", moves, None)?;
                if work > budget.affords(10) {
                    return Err(too_long());
                }
            }
        }
        Ok(Some(moves))
    }
}

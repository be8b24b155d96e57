//! A renewal, walked move by move. A state is its phase times the goal, plus its total.

use std::ops::Range;

use super::moves::{Bundle, Renewal, Run};
use crate::markov::chain::GOAL;
use crate::markov::walk::{Masses, Moved, Process};
use crate::number::Enclosure;
use crate::number::limbs::{Limbs, add, add_product, big, subtract, unrolled};

/// From so many runs on, one product of two very long numbers is quicker than a pass for each.
const MANY_RUNS: usize = 150;

/// The states of one phase, among those of some masses.
struct Source<'a> {
    bundles: &'a [Bundle],
    states: &'a [u32],
    masses: &'a [u64],
    /// From the least total to the greatest.
    totals: Range<usize>,
}

impl Source<'_> {
    /// Each mass, by its distance from the first.
    fn placed(&self, width: usize) -> impl Iterator<Item = (usize, &[u64])> {
        let places = self.states.iter().map(|&state| (state - self.states[0]) as usize);
        places.zip(self.masses.chunks_exact(width))
    }

    /// The totals that some moves lead to, those past the goal too.
    fn reached(&self, bundle: &Bundle) -> Range<usize> {
        self.totals.start + bundle.runs[0].first as usize..self.totals.end + bundle.most as usize
    }
}

impl Renewal {
    /// About the products that a walk takes, and its bytes: it carries the totals within some
    /// standard deviations of their mean, in the phases that it can be in.
    pub(super) fn cost(&self) -> (f64, f64) {
        let moment = |bundle: &Bundle, power| {
            let of_run = |run: &Run| {
                let (middle, span) =
                    ((run.first + run.last) as f64 / 2.0, (run.last - run.first) as f64);
                let spread = if power == 2 { span * span / 12.0 } else { 0.0 };
                (middle.powi(power) + spread) * self.chance(run).to_f64() * self.count(run) as f64
            };
            bundle.runs.iter().map(of_run).sum::<f64>()
        };
        let moments: Vec<_> =
            self.bundles().map(|(_, it)| [0, 1, 2].map(|n| moment(it, n))).collect();
        // The phases alone are followed for a while.
        let turns = (10 * self.len()).min(1 + 10_000_000 / moments.len());
        let (mut shares, mut sums, mut passes) = (vec![0.0; self.len()], [0.0; 3], 0);
        let (mut lasted, mut widest) = (0, 1);
        shares[0] = 1.0;
        while lasted < turns && shares.iter().any(|&share| share > 1e-18) {
            let mut next = vec![0.0; self.len()];
            for ((phase, bundle), moments) in self.bundles().zip(&moments) {
                if shares[phase] > 1e-18 && bundle.next != GOAL {
                    next[bundle.next as usize] += shares[phase] * moments[0];
                    sums.iter_mut().zip(moments).for_each(|(sum, it)| *sum += shares[phase] * it);
                    passes += bundle.runs.len().min(MANY_RUNS) + 2;
                }
            }
            widest = widest.max(next.iter().filter(|&&share| share > 0.0).count());
            (shares, lasted) = (next, lasted + 1);
        }
        let (goal, [mean, square]) = (self.goal as f64, [1, 2].map(|n| sums[n] / sums[0]));
        let moves = (goal / mean).min(if lasted < turns { lasted as f64 } else { f64::MAX });
        let carried = goal.min(12.0 * ((square - mean * mean).max(0.0) * moves).sqrt() + 1.0);
        let walked = moves * (carried * passes as f64 / lasted as f64 + self.len() as f64);
        // Rare gains with few states are leapt over.
        let leapt = 200.0 * (goal * self.len() as f64).powi(3) + goal * self.runs().count() as f64;
        (walked.min(leapt), (carried + self.most() as f64) * widest as f64 * 64.0)
    }

    fn sources<'a>(&'a self, from: &'a Masses) -> Vec<Source<'a>> {
        let (goal, width) = (self.goal as usize, from.limbs.width);
        let (mut states, mut masses, mut sources) =
            (&from.states[..], &from.limbs.all[..], Vec::new());
        while let Some(&first) = states.first() {
            let (phase, low) = (first as usize / goal, first as usize % goal);
            let near = &states[..states.len().min(goal)];
            let count = near.partition_point(|&state| (state as usize) < (phase + 1) * goal);
            let totals = low..low + (states[count - 1] - first) as usize + 1;
            let bundles = &self.phases[phase];
            sources.push(Source {
                bundles,
                states: &states[..count],
                masses: &masses[..count * width],
                totals,
            });
            (states, masses) = (&states[count..], &masses[count * width..]);
        }
        sources
    }
}

impl Process for Renewal {
    fn states(&self) -> usize {
        self.goal as usize * self.len()
    }

    fn chances(&self) -> &[Enclosure] {
        &self.chances
    }

    /// The states are ascending. The scratch holds one phase's running sums.
    fn step(&self, from: &Masses, weights: &Limbs, to: &mut Moved) -> usize {
        let (sources, goal) = (self.sources(from), self.goal as usize);
        let Moved { masses: Masses { states, limbs }, exits, scratch: sums } = to;
        // By phase, the totals that are reached, and where their masses start.
        let mut targets = vec![(usize::MAX, 0, 0); self.len()];
        for source in &sources {
            for bundle in source.bundles.iter().filter(|bundle| bundle.next != GOAL) {
                let (known, reached) = (&mut targets[bundle.next as usize], source.reached(bundle));
                *known = (known.0.min(reached.start), known.1.max(reached.end), 0);
            }
        }
        let mut count = 0;
        for (low, high, start) in &mut targets {
            (*start, count) = (count, count + high.saturating_sub(*low));
        }
        limbs.reset(count, exits.width);
        let mut products = 2 * count + self.len();
        unrolled(
            [from.limbs.width, weights.width, exits.width],
            #[inline(always)]
            |widths @ [narrow, short, wide]| {
                let mut spare = vec![0; narrow];
                for source in &sources {
                    let longest = self.add_up(source, narrow, sums);
                    for bundle in source.bundles {
                        products += source.totals.len() * bundle.runs.len().min(MANY_RUNS);
                        let Some(&(low, _, start)) = targets.get(bundle.next as usize) else {
                            spare.fill(0);
                            for (_, mass) in source.placed(narrow) {
                                add(&mut spare, mass);
                            }
                            let weight = &weights.all[bundle.runs[0].chance * short..][..short];
                            add_product(exits.get_mut(0), &spare, weight);
                            continue;
                        };
                        let reached = source.reached(bundle);
                        let to = &mut limbs.all[(start + reached.start - low) * wide..];
                        let to = &mut to[..reached.len() * wide];
                        if bundle.runs.len().min(source.totals.len()) < MANY_RUNS {
                            let sums = (&sums[..], source.totals.len(), longest);
                            self.add_runs(bundle, sums, &weights.all, widths, &mut spare, to);
                        } else {
                            self.multiply(source.placed(narrow), bundle, weights, wide, to);
                        }
                    }
                }
            },
        );
        let wide = exits.width;
        for (phase, &(low, high, start)) in targets.iter().enumerate().filter(|it| it.1.0 < it.1.1)
        {
            let (short, end) = (start + high.min(goal).saturating_sub(low), start + high - low);
            (short..end).for_each(|place| add(exits.get_mut(0), limbs.get(place)));
            limbs.all.copy_within(start * wide..short * wide, states.len() * wide);
            states.extend((phase * goal + low..).take(short - start).map(|state| state as u32));
        }
        limbs.all.truncate(states.len() * wide);
        products
    }
}

impl Renewal {
    /// Lays out a phase's running sums after a margin of zeros, and gives the span of its longest
    /// run. If that is 0 they are just the masses.
    #[inline(always)]
    fn add_up(&self, source: &Source<'_>, narrow: usize, sums: &mut Vec<u64>) -> usize {
        let runs = source.bundles.iter().flat_map(|bundle| &bundle.runs);
        let longest = runs.map(|run| run.last - run.first).max().unwrap_or(0) as usize;
        let stride = self.stride as usize;
        let margin = if longest == 0 { 0 } else { longest + stride };
        let end = margin + source.totals.len() + longest;
        sums.clear();
        sums.resize(end * narrow, 0);
        for (place, mass) in source.placed(narrow) {
            sums[(margin + place) * narrow..][..narrow].copy_from_slice(mass);
        }
        for place in margin..if longest == 0 { 0 } else { end } {
            let (before, here) = sums.split_at_mut(place * narrow);
            add(&mut here[..narrow], &before[(place - stride) * narrow..][..narrow]);
        }
        longest
    }

    /// Adds what some moves make of `count` totals to those from the least that they reach.
    #[inline(always)]
    fn add_runs(
        &self,
        bundle: &Bundle,
        (sums, count, longest): (&[u64], usize, usize),
        weights: &[u64],
        [narrow, short, wide]: [usize; 3],
        spare: &mut [u64],
        to: &mut [u64],
    ) {
        let mut few = [0; 2];
        let window = if narrow <= few.len() { &mut few[..narrow] } else { &mut spare[..narrow] };
        for &Run { first, last, chance } in &bundle.runs {
            let (weight, span) = (&weights[chance * short..][..short], (last - first) as usize);
            let to = to[(first - bundle.runs[0].first) as usize * wide..].chunks_exact_mut(wide);
            if longest == 0 {
                for (sum, mass) in to.zip(sums.chunks_exact(narrow)) {
                    add_product(sum, mass, weight);
                }
                continue;
            }
            let ends = sums[(longest + self.stride as usize) * narrow..].chunks_exact(narrow);
            let starts = sums[(longest - span) * narrow..].chunks_exact(narrow);
            for ((end, start), sum) in ends.take(count + span).zip(starts).zip(to) {
                subtract(window, end, start);
                add_product(sum, window, weight);
            }
        }
    }

    /// The same by Kronecker's substitution: each list is laid out as one number, with room for
    /// every sum.
    fn multiply<'a>(
        &self,
        mut masses: impl Iterator<Item = (usize, &'a [u64])>,
        bundle: &Bundle,
        weights: &'a Limbs,
        wide: usize,
        to: &mut [u64],
    ) {
        let laid_out = |entries: &mut dyn Iterator<Item = (usize, &'a [u64])>| {
            let mut all = Vec::new();
            for (place, entry) in entries {
                all.resize(all.len().max((place + 1) * wide), 0);
                add_product(&mut all[place * wide..][..wide], entry, &[1]);
            }
            big(&all)
        };
        let mut amounts = bundle.runs.iter().flat_map(|run| {
            let amounts = (run.first..=run.last).step_by(self.stride as usize);
            amounts.map(|it| ((it - bundle.runs[0].first) as usize, weights.get(run.chance)))
        });
        let product = laid_out(&mut masses) * laid_out(&mut amounts);
        add(to, &Limbs::of([product], to.len()).all);
    }
}

//! A total that grows by independent amounts until it reaches a goal: damage without memory.
//!
//! Its states differ only by a shift, so it stores no moves. Amounts that are evenly spaced and
//! equally likely form a run, and with running sums a run of any length costs one product.

use dashu_base::{BitTest, Gcd, PowerOfTwo};
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::chain::Chances;
use super::walk::{Masses, Moved, Outline, Process};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::limbs::{Limbs, add, add_product, big, subtract, unrolled};
use crate::number::{EXACT_BITS, Enclosure, Interval, Ratio};

/// From so many runs on, one product of two very long numbers is quicker than a pass for each.
const MANY_RUNS: usize = 150;

pub(crate) struct Renewal {
    goal: usize,
    /// Ascending, and none above the goal.
    amounts: Vec<(usize, u32)>,
    chances: Chances,
    /// The chances as whole numbers, and their denominator.
    weights: (Vec<UBig>, UBig),
    stride: usize,
    runs: Vec<Run>,
}

/// The amounts `first`, `first + stride`, ..., `last`.
struct Run {
    first: usize,
    last: usize,
    chance: usize,
}

fn runs(amounts: &[(usize, u32)], stride: usize) -> Vec<Run> {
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
    /// The number of states for amounts that are not negative, of which some is above 0, and the
    /// unit in which they count.
    pub(crate) fn scale(amounts: &[(Ratio, Enclosure)], goal: &Ratio) -> (Ratio, Ratio) {
        let short = amounts
            .iter()
            .map(|amount| &amount.0)
            .filter(|&amount| !amount.is_zero() && amount < goal);
        let common = |a: Ratio, b: &Ratio| {
            let (a, b) = (a.big(), b.big());
            let (above, below) = (
                (a.numerator() * b.denominator()).gcd(b.numerator() * a.denominator()),
                a.denominator() * b.denominator(),
            );
            Ratio::from_parts(above, below)
        };
        let unit = short.fold(None, |unit, amount| {
            Some(unit.map_or(amount.clone(), |unit| common(unit, amount)))
        });
        let unit = unit.unwrap_or(goal.clone());
        (-(-goal / &unit).floor(), unit)
    }

    /// `None` unless the chances are exact.
    pub(crate) fn new(amounts: &[(Ratio, Enclosure)], goal: &Ratio) -> Option<Self> {
        let (states, unit) = Self::scale(amounts, goal);
        let whole = |number: &Ratio| usize::try_from(number.to_i64()?).ok();
        let mut chances = Chances::default();
        let units =
            |amount: &Ratio| if amount < goal { whole(&(amount / &unit)) } else { whole(&states) };
        let mut amounts: Vec<_> = amounts
            .iter()
            .map(|(amount, chance)| Some((units(amount)?, chances.number(chance))))
            .collect::<Option<_>>()?;
        amounts.sort_unstable();
        let middle_gap =
            amounts.windows(2).nth(amounts.len() / 2).map(|pair| (pair[1].0 - pair[0].0).max(1));
        let stride =
            (1..=12).chain(middle_gap).min_by_key(|&stride| runs(&amounts, stride).len())?;
        Some(Self {
            goal: whole(&states)?,
            weights: Enclosure::over_common(chances.list.iter())?,
            runs: runs(&amounts, stride),
            amounts,
            chances,
            stride,
        })
    }

    /// About the products that a walk takes: it carries the totals within some standard
    /// deviations of their mean.
    pub(super) fn cost(&self) -> f64 {
        let moment = |power| {
            self.amounts
                .iter()
                .map(|&(amount, chance)| {
                    (amount as f64).powi(power) * self.chances.list[chance as usize].roughly()
                })
                .sum::<f64>()
        };
        let (goal, mean) = (self.goal as f64, moment(1));
        let moves = goal / mean;
        let carried = goal.min(12.0 * ((moment(2) - mean * mean).max(0.0) * moves).sqrt() + 1.0);
        // Rare gains with few states are leapt over.
        (moves * carried * (self.runs.len().min(MANY_RUNS) + 2) as f64)
            .min(200.0 * goal.powi(3) + goal * self.runs.len() as f64)
    }

    /// With h to go the mean is m(h) = (total + the sum of weight(x) m(h - x)) / moving, over
    /// amounts x above 0. Times moving^depth that is a whole number; times less it is rounded
    /// down, which loses under one unit for each move.
    pub(super) fn outline(&self, budget: &Budget) -> Result<Outline> {
        const PLACES: usize = 80;
        let Renewal { goal, ref amounts, weights: (ref weights, ref total), stride, .. } = *self;
        let gaining: Vec<_> = self.runs.iter().filter(|run| run.first > 0).collect();
        let moving = amounts
            .iter()
            .filter(|amount| amount.0 > 0)
            .map(|amount| &weights[amount.1 as usize])
            .sum::<UBig>();
        let depth = goal.div_ceil(gaining[0].first);
        let bits = depth.saturating_mul(moving.bit_len() - usize::from(moving.is_power_of_two()));
        let is_exact =
            bits <= EXACT_BITS && (bits / 64 * gaining.len()).saturating_mul(goal) <= 200_000_000;
        let one = if is_exact { moving.pow(depth) } else { UBig::ONE << PLACES };
        // The running sums m(h) + m(h - stride) + ..., as far back as any amount reaches.
        let mut sums =
            vec![UBig::ZERO; gaining.iter().map(|run| run.last).max().unwrap_or(0) + stride + 1];
        let (base, none, mut mean) = (total * &one, UBig::ZERO, UBig::ZERO);
        for left in 1..=goal {
            if left % 4096 == 0 {
                budget.report("solving", left as u64, Some(goal as u64))?;
            }
            let back =
                |back: usize| if back < left { &sums[(left - back) % sums.len()] } else { &none };
            mean = gaining.iter().fold(base.clone(), |sum, run| {
                sum + (back(run.first) - back(run.last + stride)) * &weights[run.chance]
            }) / &moving;
            let (sum, place) = (back(stride) + &mean, left % sums.len());
            sums[place] = sum;
        }
        let mean: Enclosure = match is_exact {
            true => Ratio::from_parts(mean, one).into(),
            false => Interval::from_scaled(mean.clone(), mean + depth, PLACES).into(),
        };
        Ok(Outline { moves: mean, ever: None, longest: (moving == *total).then_some(depth as u64) })
    }
}

impl Process for Renewal {
    fn states(&self) -> usize {
        self.goal
    }

    fn chances(&self) -> &[Enclosure] {
        &self.chances.list
    }

    /// The states are ascending.
    fn step(&self, from: &Masses, weights: &Limbs, to: &mut Moved) -> usize {
        let (Some(&low), Some(&high)) = (from.states.first(), from.states.last()) else { return 0 };
        let (low, count) = (low as usize, (high - low) as usize + 1);
        let (least, most) = (self.runs[0].first, self.amounts[self.amounts.len() - 1].0);
        let reached = count + most - least;
        to.masses.limbs.reset(reached, to.exits.width);
        if self.runs.len().min(count) < MANY_RUNS {
            self.add_runs(from, count, weights, to);
        } else {
            self.multiply(from, weights, &mut to.masses.limbs);
        }
        let Moved { masses: Masses { states, limbs }, exits, .. } = to;
        let short_of_goal = self.goal.saturating_sub(low + least).min(reached);
        limbs.iter().skip(short_of_goal).for_each(|mass| add(exits.get_mut(0), mass));
        limbs.all.truncate(short_of_goal * limbs.width);
        states.extend((low + least..).take(short_of_goal).map(|state| state as u32));
        count * self.runs.len().min(MANY_RUNS) + 2 * reached
    }
}

/// Two ways to fill in the masses of all totals from the least that a move can reach.
impl Renewal {
    /// For `count` totals. The scratch holds their running sums, after a margin of zeros.
    fn add_runs(&self, from: &Masses, count: usize, weights: &Limbs, to: &mut Moved) {
        let (low, least, stride) = (from.states[0] as usize, self.runs[0].first, self.stride);
        let longest = self.runs.iter().map(|run| run.last - run.first).max().unwrap_or(0);
        let margin = longest + stride;
        let Moved { masses: Masses { limbs, .. }, exits, scratch: sums } = to;
        sums.clear();
        sums.resize((margin + count + longest) * from.limbs.width, 0);
        unrolled(
            [from.limbs.width, weights.width, exits.width],
            #[inline(always)]
            |[narrow, short, wide]| {
                for (&state, mass) in from.states.iter().zip(from.limbs.all.chunks_exact(narrow)) {
                    sums[(margin + state as usize - low) * narrow..][..narrow]
                        .copy_from_slice(mass);
                }
                for place in margin..margin + count + longest {
                    let (before, here) = sums.split_at_mut(place * narrow);
                    add(&mut here[..narrow], &before[(place - stride) * narrow..][..narrow]);
                }
                let (mut few, mut many) = ([0; 2], vec![0; narrow]);
                let window = if narrow <= few.len() { &mut few[..narrow] } else { &mut many[..] };
                for &Run { first, last, chance } in &self.runs {
                    let weight = &weights.all[chance * short..][..short];
                    let ends =
                        sums[margin * narrow..].chunks_exact(narrow).take(count + last - first);
                    let starts = sums[(longest - (last - first)) * narrow..].chunks_exact(narrow);
                    for ((end, start), sum) in ends
                        .zip(starts)
                        .zip(limbs.all[(first - least) * wide..].chunks_exact_mut(wide))
                    {
                        subtract(window, end, start);
                        add_product(sum, window, weight);
                    }
                }
            },
        );
    }

    /// Kronecker's substitution: each list is laid out as one number, with room for every sum.
    fn multiply<'a>(&self, from: &'a Masses, weights: &'a Limbs, to: &mut Limbs) {
        let (low, least, wide) = (from.states[0] as usize, self.runs[0].first, to.width);
        let laid_out = |entries: &mut dyn Iterator<Item = (usize, &'a [u64])>| {
            let mut all = Vec::new();
            for (place, entry) in entries {
                all.resize(all.len().max((place + 1) * wide), 0);
                add(
                    &mut all[place * wide..][..wide],
                    &[entry, &vec![0; wide - entry.len()]].concat(),
                );
            }
            big(&all)
        };
        let masses = laid_out(
            &mut from.states.iter().map(|&state| state as usize - low).zip(from.limbs.iter()),
        );
        let amounts = laid_out(
            &mut self
                .amounts
                .iter()
                .map(|&(amount, chance)| (amount - least, weights.get(chance as usize))),
        );
        to.all = Limbs::of([masses * amounts], to.all.len()).all;
    }
}

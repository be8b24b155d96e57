//! The chance that a total is short of a far goal, from its Fourier transform.
//!
//! Take a power of two N so large that the total all but surely lies within N / 2 of the goal H,
//! and w = e^(2 pi i / N). Then the chance of being short after n moves is
//!
//! ```text
//! 1/2 + the sum over odd k < N / 2 of Re(2 / N  w^(-k H) (-1 + i cot(pi k / N))  E w^(k total))
//! ```
//!
//! and that mean is the first row's sum in the nth power of a matrix of the phases. After many
//! moves it vanishes for all but a few dozen k, however large N is. A scan in floats proves which.

use dashu_int::IBig;

use super::moves::{Bundle, Renewal, Run};
use super::tails::{STRAY, Tails};
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::passage::too_long;
use crate::number::{Arithmetic, Enclosure, Interval, Phasor, Roots};

/// The work of a product of phasors, and of a run's transform in floats, in products of words.
const PRODUCT: f64 = 8.0;
const RUN: f64 = 30.0;
/// So many phases have a matrix that is worth squaring in the scan.
const FEW_PHASES: usize = 40;

/// The entries that are not 0, by row: each with its column.
type Matrix = Vec<Vec<(usize, Phasor)>>;

/// `row` times `matrix`.
fn moved(row: impl Iterator<Item = (usize, Phasor)>, matrix: &Matrix) -> Vec<Phasor> {
    let mut sums = vec![Phasor::ZERO; matrix.len()];
    for (from, mass) in row.filter(|(_, mass)| *mass != Phasor::ZERO) {
        matrix[from].iter().for_each(|&(to, entry)| sums[to] = sums[to].plus(mass.times(entry)));
    }
    sums
}

fn real_sum(row: &[Phasor]) -> i128 {
    row.iter().fold(0, |sum, mass| sum.wrapping_add(mass.re))
}

/// One k.
struct Wave {
    /// By j, the matrix of 2^j moves.
    powers: Vec<Matrix>,
    /// By phase, its part of the sum: at the first count that matters, and at the last one asked.
    early: Vec<Phasor>,
    latest: Vec<Phasor>,
}

impl Wave {
    fn after(&self, mut row: Vec<Phasor>, moves: u64) -> Vec<Phasor> {
        for (_, power) in self.powers.iter().enumerate().filter(|(bit, _)| moves >> bit & 1 == 1) {
            row = moved(row.into_iter().enumerate(), power);
        }
        row
    }
}

pub(super) struct Spectrum {
    tails: Tails,
    /// The most by which a chance is off.
    error: f64,
    /// The sum for each count that matters or else, where squaring is quicker, the waves.
    listed: Vec<i128>,
    waves: Vec<Wave>,
    latest: u64,
}

impl Spectrum {
    /// `None` if it would take more than `work`, or have loose bounds.
    pub(super) fn new(renewal: &Renewal, work: f64, budget: &Budget) -> Result<Option<Self>> {
        let Some(tails) = (!renewal.has_exits()).then(|| renewal.tails()).flatten() else {
            return Ok(None);
        };
        let ([early, late], phases) = (tails.moves, renewal.len() as f64);
        let bits = (libm::log2(tails.spread).ceil() as u32).clamp(1, 64) + 1;
        let (entries, squarings) = (renewal.bundles().count() as f64, (late.ilog2() + 1) as usize);
        let by_steps = late as f64 * (entries + phases);
        // A list has its counts one by one, unless it is thinned.
        let read = ((late - early) as f64).min(2e4) * (entries + phases);
        let by_squares = squarings as f64 * (phases.powi(3) + 100.0 * phases.powi(2)) + read;
        let doublings = renewal.runs().map(|run| f64::from(12 * renewal.count(run).ilog2() + 6));
        let each = PRODUCT * (by_steps.min(by_squares) + doublings.sum::<f64>() + 50.0);
        let scanned = match bits <= Roots::BITS - 4 {
            true => Scan::new(renewal, bits, early).run(each, work, budget)?,
            false => None,
        };
        let Some((kept, work)) = scanned else { return Ok(None) };
        if work > budget.affords(1) as f64 {
            return Err(too_long());
        }
        // An entry has its runs' roundings, a move adds its products', and a coefficient has what a
        // small sine makes of a root's.
        let amounts = |bundles: &Vec<Bundle>| {
            bundles.iter().flat_map(|it| &it.runs).map(|run| renewal.count(run)).sum::<u64>()
        };
        let amounts = renewal.phases.iter().map(amounts).max().unwrap_or(0) as f64;
        let of_move = (16.0 * amounts + 8.0 * phases * phases) * Phasor::UNIT + 80.0 * Roots::ERROR;
        let of_wave =
            2.0 * (late + 100) as f64 * of_move + libm::exp2(f64::from(bits + 2)) * Roots::ERROR;
        // Two strays, and the k that were dropped, whose coefficients add up to less than 38.
        let error = kept.len() as f64 * of_wave + 40.0 * STRAY;
        if error > 1e-15 / (late - early) as f64 * late as f64 {
            return Ok(None);
        }
        let is_listed = by_steps < by_squares;
        let bytes = match is_listed {
            true => 16.0 * late as f64,
            false => (kept.len() * squarings) as f64 * (48.0 * phases * (phases + 1.0) + 64.0),
        };
        budget.fit(bytes as usize, || {
            ("the transforms of the total".into(), "choose a nearer goal")
        })?;
        let listed = vec![0; if is_listed { (late - early) as usize } else { 0 }];
        let mut spectrum = Self { tails, error, listed, waves: Vec::new(), latest: early };
        let (roots, chances) = (Roots::new(), renewal.chances.iter().filter_map(Enclosure::exact));
        let chances: Vec<_> = chances.map(Phasor::of).collect();
        for (done, &k) in kept.iter().enumerate() {
            budget.report("transforming the total", done as u64, Some(kept.len() as u64))?;
            let turn = |amount: u64| roots.turn(k.wrapping_mul(amount), bits);
            let mut row = vec![Phasor::ZERO; renewal.len()];
            row[0] =
                coefficient(roots.turn(k, bits + 1), bits).times(turn(renewal.goal.wrapping_neg()));
            let mut powers = vec![renewal.transform(&chances, turn)];
            if is_listed {
                for moves in 0..late {
                    if let Some(place) = moves.checked_sub(early) {
                        let sum = &mut spectrum.listed[place as usize];
                        *sum = sum.wrapping_add(real_sum(&row));
                    }
                    row = moved(row.into_iter().enumerate(), &powers[0]);
                }
                continue;
            }
            while let [.., last] = &powers[..]
                && powers.len() < squarings
            {
                let squared = last.iter().map(|row| moved(row.iter().copied(), last));
                powers.push(squared.map(|row| row.into_iter().enumerate().collect()).collect());
            }
            let wave = Wave { powers, early: Vec::new(), latest: Vec::new() };
            let row = wave.after(row, early);
            spectrum.waves.push(Wave { early: row.clone(), latest: row, ..wave });
        }
        Ok(Some(spectrum))
    }

    /// The chance of being short of the goal, or a mean of such chances, from the waves' sum.
    fn short(&self, sum: i128) -> Interval {
        Phasor::bounds(sum.wrapping_add(Phasor::ONE.halved().re), self.error)
    }

    pub(super) fn arrived(&mut self, moves: u64) -> Interval {
        let [early, late] = self.tails.moves;
        let short = match moves {
            _ if moves <= early => Phasor::bounds(Phasor::ONE.re, STRAY),
            _ if moves >= late => Phasor::bounds(0, STRAY),
            _ if !self.listed.is_empty() => self.short(self.listed[(moves - early) as usize]),
            _ => {
                let (ahead, mut sum) = (moves.checked_sub(self.latest), 0_i128);
                for wave in &mut self.waves {
                    wave.latest = match (ahead, std::mem::take(&mut wave.latest)) {
                        (Some(ahead), latest) => wave.after(latest, ahead),
                        (None, _) => wave.after(wave.early.clone(), moves - early),
                    };
                    sum = sum.wrapping_add(real_sum(&wave.latest));
                }
                self.latest = moves;
                self.short(sum)
            }
        };
        Interval::one().minus(&short)
    }

    /// The sum, over all counts, of the chance of being short.
    pub(super) fn mean(&self) -> Enclosure {
        let ([early, late], many) = (self.tails.moves, |count: u64| Interval::of(&count.into()));
        let before = Phasor::bounds(Phasor::ONE.re, STRAY).times(&many(early));
        let mut mean = before.plus(&Phasor::bounds(0, self.tails.late));
        self.listed.iter().for_each(|&sum| mean = mean.plus(&self.short(sum)));
        if !self.listed.is_empty() {
            return mean.into();
        }
        // The counts fall into stretches of 2^j, and each of those has the mean of its powers.
        let bits = || (0..64).filter(|bit| (late - early) >> bit & 1 == 1);
        let mut sums = [0_i128; 64];
        for wave in &self.waves {
            let (mut row, mut means) = (wave.early.clone(), vec![Phasor::ONE; wave.early.len()]);
            for (bit, power) in wave.powers.iter().enumerate() {
                if (late - early) >> bit & 1 == 1 {
                    let parts = row.iter().zip(&means).map(|(mass, mean)| mass.times(*mean).re);
                    sums[bit] = parts.fold(sums[bit], i128::wrapping_add);
                    row = wave.after(row, 1 << bit);
                }
                let later = |(row, &own): (&Vec<(usize, Phasor)>, &Phasor)| {
                    row.iter().fold(own, |sum, &(to, it)| sum.plus(it.times(means[to]))).halved()
                };
                means = power.iter().zip(&means).map(later).collect();
            }
        }
        bits()
            .fold(mean, |mean, bit| mean.plus(&self.short(sums[bit]).times(&many(1 << bit))))
            .into()
    }
}

/// 2 / N (-1 + i cot x), from e^(i x).
fn coefficient(half: Phasor, bits: u32) -> Phasor {
    let share = Phasor::ONE.re >> (bits - 1);
    let cotangent = IBig::from(half.re) * share / half.im;
    Phasor { re: -share, im: cotangent.try_into().expect("it is at most 1") }
}

impl Renewal {
    /// A move's matrix, with each amount weighted by its `turn`.
    fn transform(&self, chances: &[Phasor], turn: impl Fn(u64) -> Phasor) -> Matrix {
        let of_run = |run: &Run| {
            let (count, first) = (self.count(run), chances[run.chance].times(turn(run.first)));
            (0..count.ilog2()).rev().fold(first, |half, bit| {
                let sum = half.plus(half.times(turn((count >> (bit + 1)) * self.stride)));
                if count >> bit & 1 == 1 { first.plus(sum.times(turn(self.stride))) } else { sum }
            })
        };
        let entry = |bundle: &Bundle| {
            (bundle.next as usize, bundle.runs.iter().map(of_run).fold(Phasor::ZERO, Phasor::plus))
        };
        self.phases.iter().map(|bundles| bundles.iter().map(entry).collect()).collect()
    }
}

/// The search for the k whose part does not vanish by the first count that matters.
///
/// A power's greatest sum of sizes in a row bounds that part. It changes with the angle no faster
/// than the amounts lie from their middle, so a small one clears the k that follow too.
struct Scan<'a> {
    renewal: &'a Renewal,
    bits: u32,
    early: u64,
    chances: Vec<f64>,
    /// How much a move's matrix can change from one k to the next, but for a turn of it all.
    slope: f64,
    /// The most by which floats are off, for each move.
    rounding: f64,
    work: f64,
}

impl<'a> Scan<'a> {
    fn new(renewal: &'a Renewal, bits: u32, early: u64) -> Self {
        let chances: Vec<_> = renewal.chances.iter().map(Enclosure::roughly).collect();
        let runs = |phase: usize| renewal.phases[phase].iter().flat_map(|bundle| &bundle.runs);
        let mean = |phase, of: &dyn Fn(f64, f64) -> f64| {
            let part = |run: &Run| {
                chances[run.chance]
                    * renewal.count(run) as f64
                    * of(run.first as f64, run.last as f64)
            };
            runs(phase).map(part).sum::<f64>()
        };
        let (middle, phases) = (mean(0, &f64::midpoint), 0..renewal.len());
        // A distance is convex, so a run's mean is no more than that of its ends.
        let distance =
            |first: f64, last: f64| (first - middle).abs().midpoint((last - middle).abs());
        let farthest = phases.clone().map(|phase| mean(phase, &distance)).fold(0.0, f64::max);
        let slope =
            (1.01 * farthest + 1e-12 * middle) * std::f64::consts::TAU / libm::exp2(bits.into());
        let terms = phases.map(|phase| runs(phase).count()).max().unwrap_or(0) + renewal.len();
        let rounding = 8.0 * (terms + 16) as f64 * f64::EPSILON;
        Self { renewal, bits, early, chances, slope, rounding, work: 0.0 }
    }

    /// The k to keep and all the work, if that is within `most` at `each` for one that is kept.
    fn run(mut self, each: f64, most: f64, budget: &Budget) -> Result<Option<(Vec<u64>, f64)>> {
        let (mut kept, mut k, mut reported) = (Vec::new(), 1, 0.0);
        while k < 1 << (self.bits - 1) {
            // The first few never vanish.
            match (k > 16).then(|| self.cleared(k)).flatten() {
                Some(more) => k = k.saturating_add(more / 2 * 2).saturating_add(2),
                None => {
                    kept.push(k);
                    (k, self.work) = (k + 2, self.work + each);
                }
            }
            if self.work > most {
                return Ok(None);
            }
            if self.work > reported + 1e6 {
                reported = self.work;
                budget.report("scanning the total", k, Some(1 << (self.bits - 1)))?;
            }
        }
        Ok(Some((kept, self.work)))
    }

    /// sin(pi steps / N), to a few roundings of its own size.
    fn sine(&self, steps: u64) -> f64 {
        let (order, part) = (1 << self.bits, steps & ((1 << self.bits) - 1));
        let size = libm::sin(std::f64::consts::PI * part.min(order - part) as f64 / order as f64);
        if steps & order == 0 { size } else { -size }
    }

    fn entry(&self, bundle: &Bundle, k: u64) -> [f64; 2] {
        let step = k.wrapping_mul(self.renewal.stride);
        bundle.runs.iter().fold([0.0; 2], |[re, im], run| {
            let count = self.renewal.count(run);
            let (size, middle) = match if count == 1 { 0.0 } else { self.sine(step) } {
                0.0 => (count as f64, 2 * run.first),
                sine => (self.sine(step.wrapping_mul(count)) / sine, run.first + run.last),
            };
            let (size, angle) = (size * self.chances[run.chance], k.wrapping_mul(middle));
            let cosine = self.sine(angle.wrapping_add(1 << (self.bits - 1)));
            [re + size * cosine, im + size * self.sine(angle)]
        })
    }

    /// If this k vanishes: how many after it do too.
    fn cleared(&mut self, k: u64) -> Option<u64> {
        let (renewal, size) = (self.renewal, |[re, im]: [f64; 2]| libm::sqrt(re * re + im * im));
        let phases = renewal.len();
        let mut matrix = vec![[0.0; 2]; if phases <= FEW_PHASES { phases * phases } else { 0 }];
        let mut norm = 0.0_f64;
        for (from, bundles) in renewal.phases.iter().enumerate() {
            let mut sum = 0.0;
            for bundle in bundles {
                let entry = self.entry(bundle, k);
                matrix
                    .get_mut(from * phases + bundle.next as usize)
                    .into_iter()
                    .for_each(|it| *it = entry);
                (sum, self.work) = (sum + size(entry), self.work + RUN * bundle.runs.len() as f64);
            }
            norm = norm.max(sum);
        }
        let (mut moves, mut best) = (1, None);
        while moves <= self.early {
            let allowed = libm::pow(STRAY, 1.0 / (self.early / moves) as f64);
            let room = allowed - norm - 2.0 * moves as f64 * self.rounding;
            let more = (room > 0.0).then(|| (room / (moves as f64 * self.slope)) as u64);
            // A longer power has at most half as far to go for each of its moves.
            let could = (allowed / (2.0 * moves as f64 * self.slope)) as u64;
            best = best.max(more);
            if phases == 1 || matrix.is_empty() || best.is_some_and(|best| 2 * best >= could) {
                break;
            }
            let mut squared = vec![[0.0; 2]; matrix.len()];
            for (row, sums) in matrix.chunks(phases).zip(squared.chunks_mut(phases)) {
                for (&[a, b], onward) in
                    row.iter().zip(matrix.chunks(phases)).filter(|it| *it.0 != [0.0; 2])
                {
                    for (sum, &[c, d]) in sums.iter_mut().zip(onward) {
                        *sum = [sum[0] + a * c - b * d, sum[1] + a * d + b * c];
                    }
                    self.work += phases as f64 / 2.0;
                }
            }
            let rows = squared.chunks(phases).map(|row| row.iter().copied().map(size).sum::<f64>());
            (norm, moves) = (rows.fold(0.0, f64::max), 2 * moves);
            (matrix, self.work) = (squared, self.work + (2 * phases * phases) as f64 + RUN);
        }
        best
    }
}

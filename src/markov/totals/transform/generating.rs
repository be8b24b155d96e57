//! The mean of e^(-s * total) over the runs that end, for several s at once.

use std::f64::consts::TAU;

use dashu_base::UnsignedAbs;

use super::balls::{Balls, LANES, ROUNDING, Real};
use super::equations::{CHANCE, Equations, LACK, WEIGHT};
use super::fourier::{Complex, product};
use crate::budget::Budget;
use crate::markov::effort::{Effort, Stop};
use crate::markov::totals::links::{Links, Row, Weight};
use crate::markov::totals::rewarded::Rewarded;
use crate::number::{Arithmetic, Enclosure, Ratio};

/// The steps of work for one amount at one block of points.
const STEPS_FOR_AN_AMOUNT: u64 = 60;
/// A walk whose weights have cancelled to less than this need not go on.
const FADED: f64 = 1e-15;
/// The unit of a turn, 2^-128.
const TURN: f64 = 0.5 / (1_u128 << 127) as f64;

pub(super) struct Generating<'a> {
    rewarded: &'a Rewarded,
    links: &'a Links,
    /// By amount, each bundle that has it, and with what chance.
    uses: Vec<Vec<(u32, Real)>>,
    /// By bundle.
    chances: Vec<Real>,
    numbers: Vec<[Balls; 3]>,
    equations: Option<Equations>,
}

/// An amount, as a multiple of a length.
pub(super) struct Part {
    ratio: f64,
    /// The fractional part, in units of [`TURN`].
    turn: u128,
}

/// The amounts of moves and of last states.
pub(super) struct Scaled {
    amounts: Vec<Part>,
    last: Vec<Part>,
}

/// Values of s times the length.
#[derive(Clone, Copy)]
pub(super) enum Points {
    Real([f64; LANES]),
    /// `damping + 2 pi i k`, for k from `first` up. With damping no amount is negative.
    Line {
        damping: f64,
        first: u64,
    },
}

impl Part {
    fn new(amount: &Ratio, length: &Ratio) -> Self {
        let ratio = amount / length;
        let rest = &ratio - ratio.floor();
        let turn = (rest.big().numerator().unsigned_abs() << 128) / rest.big().denominator();
        Self { ratio: ratio.to_f64(), turn: turn.try_into().expect("it is below 1") }
    }

    /// 1 - e^(-2 pi i k part), to a few roundings of its own size.
    fn turned(&self, k: u64) -> Complex {
        let turn = self.turn.wrapping_mul(k.into()).cast_signed() as f64 * (TURN / 2.0);
        let (sin, cos) = libm::sincos(TAU * turn);
        (2.0 * sin * sin, 2.0 * sin * cos)
    }

    /// 1 - e^(-s part), unsettled.
    fn lack(&self, points: &Points) -> Balls {
        let mut lack = Balls::ZERO;
        match *points {
            Points::Real(all) => {
                for (lane, exponent) in all.map(|s| -s * self.ratio).into_iter().enumerate() {
                    let excess = libm::expm1(exponent);
                    lack.re[lane] = -excess;
                    lack.radius[lane] =
                        2.0 * ROUNDING * (excess.abs() + exponent.abs() * (1.0 + excess));
                }
            }
            Points::Line { damping, first } => {
                let size = |(re, im): Complex| re.abs() + im.abs();
                let joined = |a: Complex, b: Complex| {
                    let both = product(a, b);
                    (a.0 + b.0 - both.0, a.1 + b.1 - both.1)
                };
                let damped = if damping > 0.0 { -libm::expm1(-damping * self.ratio) } else { 0.0 };
                let (step, turned) = (self.turned(1), self.turned(first));
                let mut here = joined((damped, 0.0), turned);
                // A turn is short of the truth by less than its unit, and k multiplies that.
                let mut radius = 8.0 * ROUNDING * (damped + size(turned))
                    + (first + LANES as u64) as f64 * (16.0 * TURN);
                for lane in 0..LANES {
                    (lack.re[lane], lack.im[lane], lack.radius[lane]) = (here.0, here.1, radius);
                    radius += ROUNDING * (size(here) + (8.0 + 2.0 * size(here)) * size(step));
                    here = joined(here, step);
                }
            }
        }
        lack
    }
}

impl<'a> Generating<'a> {
    pub(super) fn new(
        (rewarded, links): (&'a Rewarded, &'a Links),
        budget: &Budget,
        effort: &mut Effort<'_>,
    ) -> Result<Self, Stop> {
        let (all, count) = (&rewarded.chain.chances.list, links.bundles.len());
        let balls = 3 * count + rewarded.moves.map_or(0, |moves| links.weights_held(moves));
        budget.fit(balls.saturating_mul(size_of::<Balls>()), || {
            (format!("the weights of {} states", links.states()), "ask for less")
        })?;
        let (each, mut uses): (Vec<_>, _) =
            (all.iter().map(Real::of).collect(), vec![Vec::new(); links.amounts.len()]);
        let mut chances = Vec::new();
        for (number, bundle) in links.bundles.iter().enumerate() {
            for &(chance, amount) in bundle {
                uses[amount as usize].push((number as u32, each[chance as usize]));
            }
            let terms = bundle.iter().map(|&(chance, _)| all[chance as usize].interval());
            chances.push(Real::of(&terms.fold(Enclosure::ZERO, |sum, it| sum.plus(&it.into()))));
        }
        let equations = rewarded.moves.is_none().then(|| {
            Equations::new((rewarded, links), &budget.beside(balls * size_of::<Balls>()), effort)
        });
        let numbers = chances.iter().map(|&chance| [Balls::real(chance); 3]).collect();
        Ok(Self { rewarded, links, uses, chances, numbers, equations: equations.transpose()? })
    }

    /// For the total less `origin`, in units of `length`. `each` is taken from every amount, and
    /// made up for at the end.
    pub(super) fn scaled(&self, each: &Ratio, origin: &Ratio, length: &Ratio) -> Scaled {
        let amounts = self.links.amounts.iter().map(|it| Part::new(&(it - each), length));
        let extra = each * Ratio::from(self.rewarded.moves.unwrap_or(0)) - origin;
        let states = if self.equations.is_some() { 1 } else { self.links.states() };
        let last = self.rewarded.last[..states].iter().map(|it| Part::new(&(it + &extra), length));
        Scaled { amounts: amounts.collect(), last: last.collect() }
    }

    /// The least steps of work that one block of points takes.
    pub(super) fn least_cost(&self) -> u64 {
        let terms = self.links.bundles.iter().map(|bundle| 2 + bundle.len() as u64).sum::<u64>();
        let solving = match (&self.equations, self.rewarded.moves) {
            (Some(equations), _) => equations.cost(),
            (None, moves) => 4 * Balls::COST * u64::from(moves.unwrap_or(0).max(1).ilog2() + 1),
        };
        STEPS_FOR_AN_AMOUNT * (1 + self.uses.len() as u64) + Balls::COST * terms + solving
    }

    pub(super) fn at(
        &mut self,
        scaled: &Scaled,
        points: &Points,
        effort: &mut Effort<'_>,
    ) -> Result<Balls, Stop> {
        effort.spend(self.least_cost())?;
        self.numbers.iter_mut().for_each(|numbers| numbers[LACK] = Balls::ZERO);
        for (amount, uses) in scaled.amounts.iter().zip(&self.uses) {
            let lack = amount.lack(points);
            for &(bundle, chance) in uses {
                self.numbers[bundle as usize][LACK].add_times(chance, &lack);
            }
        }
        for (numbers, &chance) in self.numbers.iter_mut().zip(&self.chances) {
            debug_assert_eq!(numbers[CHANCE].re[0], chance.0);
            numbers[WEIGHT] = numbers[LACK].taken_from(chance);
        }
        let row = match (&mut self.equations, self.rewarded.moves.unwrap_or(0)) {
            (Some(equations), _) => vec![(0, equations.solve(&self.numbers))],
            (None, moves) if self.links.states() == 1 => {
                vec![(0, power(&self.numbers[0][LACK], moves).taken_from(Real(1.0, 0.0)))]
            }
            (None, moves) => {
                let weights: Vec<_> = self.numbers.iter().map(|numbers| numbers[WEIGHT]).collect();
                // On a line no row's moduli sum to more than 1, so a walk's never grow.
                let has_faded = |row: &Row<Balls>| {
                    let middle = |it: &Balls, lane: usize| it.re[lane].abs() + it.im[lane].abs();
                    (0..LANES)
                        .all(|lane| row.iter().map(|it| middle(&it.1, lane)).sum::<f64>() < FADED)
                };
                let fades = matches!(points, Points::Line { .. }).then_some(&has_faded as _);
                match self.links.after(moves, (&weights, Balls::ONE), fades, effort)? {
                    (row, true) => {
                        let size = |lane| row.iter().map(|it| it.1.size[lane]).sum();
                        return Ok(Balls { radius: std::array::from_fn(size), ..Balls::ZERO });
                    }
                    (row, false) => row,
                }
            }
        };
        let mut sum = Balls::ZERO;
        for (state, weight) in &row {
            let last = scaled.last[*state as usize].lack(points).taken_from(Real(1.0, 0.0));
            sum.add_product(weight, &last);
        }
        Ok(sum)
    }
}

/// What a power lacks of 1, from what its base lacks.
fn power(lack: &Balls, exponent: u64) -> Balls {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(Balls::ZERO, |power, bit| {
        let square = power.joined(&power);
        if exponent >> bit & 1 == 1 { square.joined(lack) } else { square }
    })
}

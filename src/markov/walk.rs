//! Where a process can be after each move.
//!
//! Chances are whole numbers over one denominator. At first that grows with each move, and they
//! are exact. Then it stays a power of two and they are rounded down, so each is a lower bound,
//! and what they lack of 1 in all bounds the error of every one.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::chain::{Chain, GOAL, NEVER};
use crate::number::limbs::{Limbs, add_product, big, unrolled};
use crate::number::{Enclosure, ScaledBounds};

/// The chances of some states.
#[derive(Clone, Default)]
pub(super) struct Masses {
    pub(super) states: Vec<u32>,
    pub(super) limbs: Limbs,
}

/// Where one move leads. A process may keep what it likes in `scratch`.
#[derive(Default)]
pub(super) struct Moved {
    pub(super) masses: Masses,
    /// What reached the goal, and what no longer can.
    pub(super) exits: Limbs,
    pub(super) scratch: Vec<u64>,
}

impl Moved {
    pub(super) fn reset(&mut self, width: usize) {
        self.masses.states.clear();
        self.masses.limbs.reset(0, width);
        self.exits.reset(2, width);
    }
}

/// What is known without a walk.
pub(super) struct Outline {
    /// The mean number of moves until the goal is reached or is out of reach.
    pub(super) moves: Enclosure,
    /// The chance of reaching it, unless that is sure.
    pub(super) ever: Option<Enclosure>,
    /// The most moves in a run that reaches it, if there is a most.
    pub(super) longest: Option<u64>,
    /// The first count whose chance is just 1/2, if one is known.
    pub(super) even: Option<u64>,
}

/// Something that starts in state 0 and moves at random until it exits.
pub(super) trait Process {
    fn states(&self) -> usize;

    /// The distinct chances of its moves.
    fn chances(&self) -> &[Enclosure];

    /// Moves once, with these weights for its chances, and gives the products that it took.
    fn step(&self, from: &Masses, weights: &Limbs, to: &mut Moved) -> usize;
}

impl Process for Chain {
    fn states(&self) -> usize {
        self.len()
    }

    fn chances(&self) -> &[Enclosure] {
        &self.chances.list
    }

    /// The scratch holds each state's place in the result, counted from 1.
    fn step(&self, from: &Masses, weights: &Limbs, to: &mut Moved) -> usize {
        let Moved { masses: Masses { states, limbs }, exits, scratch: places } = to;
        places.resize(self.len(), 0);
        let mut products = 0;
        unrolled(
            [from.limbs.width, weights.width, exits.width],
            #[inline(always)]
            |[narrow, short, wide]| {
                for (&state, mass) in from.states.iter().zip(from.limbs.all.chunks_exact(narrow)) {
                    products += self.moves_of(state).len();
                    for edge in self.moves_of(state) {
                        let sum = match edge.target {
                            GOAL => &mut exits.all[..],
                            NEVER => &mut exits.all[wide..],
                            target => {
                                let place = &mut places[target as usize];
                                if *place == 0 {
                                    states.push(target);
                                    limbs.all.extend(std::iter::repeat_n(0, wide));
                                    *place = states.len() as u64;
                                }
                                &mut limbs.all[(*place as usize - 1) * wide..]
                            }
                        };
                        add_product(
                            &mut sum[..wide],
                            mass,
                            &weights.all[edge.chance as usize * short..][..short],
                        );
                    }
                }
            },
        );
        states.iter().for_each(|&state| places[state as usize] = 0);
        products
    }
}

/// How long a walk stays exact, and how fine it is afterwards.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    pub(super) exact_bits: usize,
    pub(super) exact_work: u64,
    pub(super) limbs: usize,
}

pub(super) struct Walk<'a> {
    pub(super) process: &'a dyn Process,
    pub(super) precision: Precision,
    /// The weights' denominator, while the walk is exact.
    factor: Option<UBig>,
    weights: Limbs,
    pub(super) masses: Masses,
    moved: Moved,
    /// The denominator of the masses, and of the four that follow.
    pub(super) one: UBig,
    /// What has reached the goal: on the last move, and in all.
    last: UBig,
    arrived: UBig,
    lost: UBig,
    pub(super) live: UBig,
    pub(super) moves: u64,
    /// Products of limbs so far.
    pub(super) work: u64,
}

/// The chances of a process, rounded down to so many limbs.
pub(super) fn rounded_weights(process: &dyn Process, limbs: usize) -> Limbs {
    Limbs::of(process.chances().iter().map(|chance| chance.scaled(64 * limbs).0), limbs)
}

impl<'a> Walk<'a> {
    pub(super) fn new(process: &'a dyn Process, precision: Precision) -> Self {
        let exact = (precision.exact_work > 0)
            .then(|| Enclosure::over_common(process.chances().iter()))
            .flatten();
        let mut walk = Self {
            process,
            precision,
            factor: None,
            weights: Limbs::default(),
            masses: Masses { states: vec![0], limbs: Limbs::of([UBig::ONE], 1) },
            moved: Moved::default(),
            one: UBig::ONE,
            last: UBig::ZERO,
            arrived: UBig::ZERO,
            lost: UBig::ZERO,
            live: UBig::ONE,
            moves: 0,
            work: 0,
        };
        match exact {
            Some((weights, factor)) => {
                walk.weights = Limbs::of(weights, factor.bit_len().div_ceil(64));
                walk.factor = Some(factor);
            }
            None => walk.round(),
        }
        walk
    }

    pub(super) fn is_exact(&self) -> bool {
        self.factor.is_some()
    }

    /// Whether its next move is exact too.
    pub(super) fn stays_exact(&self) -> bool {
        let Precision { exact_bits, exact_work, .. } = self.precision;
        let is_short = |factor: &UBig| self.one.bit_len() + factor.bit_len() <= exact_bits;
        self.factor.as_ref().is_some_and(is_short) && self.work <= exact_work
    }

    pub(super) fn has_arrived(&self) -> bool {
        !self.arrived.is_zero()
    }

    /// Goes over to lower bounds.
    pub(super) fn round(&mut self) {
        let places = 64 * self.precision.limbs;
        let rounded = |exact: &UBig| (exact << places) / &self.one;
        self.masses.limbs = Limbs::of(
            self.masses.limbs.iter().map(|mass| rounded(&big(mass))),
            self.precision.limbs,
        );
        (self.arrived, self.lost, self.live) =
            (rounded(&self.arrived), rounded(&self.lost), self.masses.limbs.sum());
        (self.one, self.factor) = (UBig::ONE << places, None);
        self.weights = rounded_weights(self.process, self.precision.limbs);
    }

    pub(super) fn step(&mut self) {
        let limbs = self.precision.limbs;
        if self.is_exact() && !self.stays_exact() {
            self.round();
        }
        let (width, dropped) = match &self.factor {
            Some(factor) => {
                [&mut self.one, &mut self.arrived, &mut self.lost]
                    .into_iter()
                    .for_each(|number| *number *= factor);
                (self.one.bit_len().div_ceil(64), 0)
            }
            None => (2 * limbs, limbs),
        };
        self.moved.reset(width);
        let products = self.process.step(&self.masses, &self.weights, &mut self.moved);
        self.work += 100 + products as u64 * (self.masses.limbs.width * self.weights.width) as u64;
        self.masses.states.clear();
        self.masses.limbs.reset(0, width - dropped);
        for (&state, mass) in self.moved.masses.states.iter().zip(self.moved.masses.limbs.iter()) {
            if mass[dropped..].iter().any(|&limb| limb != 0) {
                self.masses.states.push(state);
                self.masses.limbs.all.extend(mass[dropped..].iter().copied());
            }
        }
        self.last = big(&self.moved.exits.get(0)[dropped..]);
        self.arrived += &self.last;
        self.lost += big(&self.moved.exits.get(1)[dropped..]);
        self.live = self.masses.limbs.sum();
        self.moves += 1;
    }

    /// What rounding has lost.
    pub(super) fn deficit(&self) -> UBig {
        &self.one - &self.arrived - &self.lost - &self.live
    }

    /// The chance of reaching the goal on the last move.
    pub(super) fn last(&self) -> ScaledBounds {
        ScaledBounds(self.last.clone(), &self.last + self.deficit())
    }

    /// The chance of having reached the goal.
    pub(super) fn arrived(&self) -> ScaledBounds {
        ScaledBounds(self.arrived.clone(), &self.one - &self.lost - &self.live)
    }

    /// The chance of having reached it after any later move.
    pub(super) fn later(&self) -> ScaledBounds {
        ScaledBounds(self.arrived.clone(), &self.one - &self.lost)
    }

    /// The chance of having reached it, or of being unable to.
    pub(super) fn ended(&self) -> ScaledBounds {
        ScaledBounds(&self.arrived + &self.lost, &self.one - &self.live)
    }
}

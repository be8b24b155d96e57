//! Bounds on the chance of having reached the goal after more moves than can be walked.

use std::collections::BTreeMap;

use dashu_base::BitTest;
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::linear::SMALLER;
use super::walk::{Masses, Moved, Walk, rounded_weights};
use crate::budget::{Budget, vec_bytes};
use crate::error::Result;
use crate::number::ScaledBounds;
use crate::number::limbs::{Limbs, add_product, big, unrolled};

pub(super) trait Leap {
    /// The chance of having reached the goal after so many moves, over 2^(64 limbs).
    fn arrived(&mut self, moves: &UBig, budget: &Budget) -> Result<ScaledBounds>;
}

/// For few states: the moves' matrix, squared again and again.
pub(super) struct Squares {
    /// A row has each state's chance, and then those of the two exits.
    columns: usize,
    /// By k, the rows of the states after 2^k moves.
    powers: Vec<Limbs>,
    /// The start's row after some numbers of moves.
    known: BTreeMap<UBig, Limbs>,
}

impl Squares {
    /// About the products of limbs that it takes to reach so many moves.
    pub(super) fn cost(walk: &Walk<'_>, moves: f64) -> f64 {
        let states = walk.process.states() as f64;
        (states * (states * walk.precision.limbs as f64).powi(2) + 100.0)
            * moves.clamp(2.0, 1e300).log2()
    }

    pub(super) fn new(walk: &Walk<'_>) -> Self {
        let (states, limbs) = (walk.process.states(), walk.precision.limbs);
        let (weights, one) =
            (rounded_weights(walk.process, limbs), Limbs::of([UBig::ONE << (64 * limbs)], limbs));
        let columns = states + 2;
        let (mut matrix, mut moved) = (Limbs::zeros(states * columns, limbs), Moved::default());
        for state in 0..states {
            moved.reset(2 * limbs);
            walk.process.step(
                &Masses { states: vec![state as u32], limbs: one.clone() },
                &weights,
                &mut moved,
            );
            let targets =
                moved.masses.states.iter().map(|&target| target as usize).chain(states..columns);
            for (target, mass) in targets.zip(moved.masses.limbs.iter().chain(moved.exits.iter())) {
                matrix.get_mut(state * columns + target).copy_from_slice(&mass[limbs..]);
            }
        }
        let mut start = Limbs::zeros(columns, limbs);
        start.get_mut(0).copy_from_slice(&one.all);
        Self { columns, powers: vec![matrix], known: [(UBig::ZERO, start)].into() }
    }

    /// Each of `rows`, after the moves of `matrix`.
    fn moved(&self, rows: &Limbs, matrix: &Limbs) -> Limbs {
        let (limbs, states) = (rows.width, self.columns - 2);
        let mut result = Limbs::zeros(0, limbs);
        for row in rows.all.chunks_exact(self.columns * limbs) {
            let mut sums = Limbs::zeros(self.columns, 2 * limbs);
            (states..self.columns).for_each(|exit| {
                sums.get_mut(exit)[limbs..].copy_from_slice(&row[exit * limbs..][..limbs])
            });
            unrolled(
                [limbs, limbs, 2 * limbs],
                #[inline(always)]
                |[limbs, _, wide]| {
                    let onward =
                        row.chunks_exact(limbs).zip(matrix.all.chunks_exact(self.columns * limbs));
                    for (mass, onward) in
                        onward.filter(|(mass, _)| mass.iter().any(|&limb| limb != 0))
                    {
                        let sums = sums.all.chunks_exact_mut(wide);
                        for (sum, chance) in sums.zip(onward.chunks_exact(limbs)) {
                            add_product(sum, mass, chance);
                        }
                    }
                },
            );
            result.all.extend(sums.iter().flat_map(|sum| &sum[limbs..]));
        }
        result
    }
}

impl Leap for Squares {
    fn arrived(&mut self, moves: &UBig, budget: &Budget) -> Result<ScaledBounds> {
        let (earlier, row) = self.known.range(..=moves).next_back().expect("the start is known");
        let (ahead, mut row) = (moves - earlier, row.clone());
        while self.powers.len() < ahead.bit_len() {
            budget.report("leaping ahead", self.powers.len() as u64, None)?;
            budget.fit(ahead.bit_len().saturating_mul(vec_bytes(&self.powers[0].all)), || {
                (format!("the leaps between {} states", self.columns - 2), SMALLER)
            })?;
            let last = &self.powers[self.powers.len() - 1];
            self.powers.push(self.moved(last, last));
        }
        for power in (0..ahead.bit_len()).filter(|&power| ahead.bit(power)) {
            row = self.moved(&row, &self.powers[power]);
        }
        let low = big(row.get(self.columns - 2));
        let high = &low + (UBig::ONE << (64 * row.width)) - row.sum();
        self.known.insert(moves.clone(), row);
        Ok(ScaledBounds(low, high))
    }
}

/// For a sure goal: once the states' chances keep their shape, they only shrink, by one factor.
///
/// If a move takes v to fv + r, then k moves take it to f^k v, give or take |r| / (1 - f) in all,
/// since no move makes an error grow.
pub(super) struct Tail {
    moves: UBig,
    places: usize,
    live: UBig,
    /// By k, the factor to the power 2^k, rounded down.
    powers: Vec<UBig>,
    error: UBig,
}

impl Tail {
    /// From the masses before the walk's last move, and the deficit that it then had.
    pub(super) fn new(walk: &Walk<'_>, before: &Masses, deficit: &UBig) -> Option<Self> {
        let (places, live) = (64 * walk.precision.limbs, before.limbs.sum());
        let factor = (!live.is_zero()).then(|| (&walk.live << places) / &live)?;
        let gap = &walk.one - &factor;
        let mut expected: FxHashMap<u32, UBig> = before
            .states
            .iter()
            .copied()
            .zip(before.limbs.iter().map(|mass| (big(mass) * &factor) >> places))
            .collect();
        let mut residue = walk.deficit() - deficit + before.states.len();
        for (state, mass) in walk.masses.states.iter().zip(walk.masses.limbs.iter()) {
            let (mass, expected) = (big(mass), expected.remove(state).unwrap_or_default());
            residue += if mass > expected { mass - expected } else { expected - mass };
        }
        residue += expected.into_values().sum::<UBig>();
        let error = (!gap.is_zero()).then(|| (residue << places) / &gap + deficit + 1u8)?;
        // Rounding a power loses a unit, and squaring doubles that until the power nears 0.
        let error = error + ((UBig::from(4u8) << places) / &gap) + 2 * places;
        // It must tell one move from the next at 99%, and keep bounds within 1e-9.
        let is_sharp = &error << 16 < gap && &error << 40 < walk.one;
        let moves = (walk.moves - 1).into();
        is_sharp.then(|| Self { moves, places, live, powers: vec![factor], error })
    }
}

impl Leap for Tail {
    fn arrived(&mut self, moves: &UBig, _: &Budget) -> Result<ScaledBounds> {
        let (ahead, mut live) = (moves - &self.moves, self.live.clone());
        for bit in 0..ahead.bit_len() {
            if bit == self.powers.len() {
                self.powers.push(self.powers[bit - 1].sqr() >> self.places);
            }
            if ahead.bit(bit) {
                live = (live * &self.powers[bit]) >> self.places;
            }
        }
        let arrived = (UBig::ONE << self.places) - live;
        let low = if arrived > self.error { &arrived - &self.error } else { UBig::ZERO };
        Ok(ScaledBounds(low, arrived + &self.error))
    }
}

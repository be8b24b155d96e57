//! Sparse polynomials with whole coefficients, for inclusion and exclusion.

use dashu_base::BitTest;
use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::set::Ring;
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The most terms of one polynomial, and what each takes while it is made and read.
const MOST_TERMS: usize = 2_000_000;
const TERM_BYTES: usize = 400;
/// A term whose logarithm is below this is dropped, and counted as an error.
const SLIGHT: f64 = -55.0;

/// By key, ascending, a coefficient. A key holds a term's exponents, so a product adds keys.
pub(super) type Terms = Vec<(u128, IBig)>;

/// The count of rolls by which a term must matter to be kept, and for a key about the chance q that
/// a roll avoids its items.
pub(super) type Pruning<'a> = (u64, &'a dyn Fn(u128) -> f64);

/// Once its work is spent, or the budget objects, all results are empty.
pub(super) struct Polynomials<'a> {
    pub(super) left: u64,
    pub(super) pruning: Option<Pruning<'a>>,
    /// By key, upper bounds on the logarithms of q^start and of 1 / (1 - q).
    sizes: FxHashMap<u128, [f64; 2]>,
    /// A dropped term c would have been c times the chance of an event, which needs its items
    /// missing. So it is off by no more than its own size.
    pub(super) dropped: [f64; 2],
    budget: &'a Budget,
    error: Option<Error>,
}

impl<'a> Polynomials<'a> {
    /// It may take so many products of terms.
    pub(super) fn new(work: u64, budget: &'a Budget) -> Self {
        let (sizes, dropped) = Default::default();
        Self { left: work, pruning: None, sizes, dropped, budget, error: None }
    }

    /// A result, unless the work was spent first.
    pub(super) fn finished(&mut self, result: Terms) -> Result<Option<Terms>> {
        self.error.take().map_or(Ok((self.left > 0).then_some(result)), Err)
    }

    fn spend(&mut self, products: usize, terms: usize) -> bool {
        let before = self.left;
        self.left = if terms > MOST_TERMS { 0 } else { before.saturating_sub(products as u64) };
        let why = || ("the sets of items that may be missing".to_owned(), "ask for fewer items");
        let mut allowed = self.budget.fit(terms.max(self.sizes.len() / 4) * TERM_BYTES, why);
        if before >> 16 != self.left >> 16 {
            allowed =
                allowed.and_then(|()| self.budget.report("counting the sets", terms as u64, None));
        }
        if let (Err(error), 1..) = (allowed, self.left) {
            (self.error, self.left) = (Some(error), 0);
        }
        self.left > 0
    }

    fn matters(&mut self, (key, count): &(u128, IBig)) -> bool {
        let Some((start, avoids)) = self.pruning else { return true };
        if self.sizes.len() > MOST_TERMS {
            self.sizes.clear();
        }
        let [size, wait] = *self.sizes.entry(*key).or_insert_with(|| {
            let avoids = (avoids(*key) + 1e-11).clamp(0.0, 1.0);
            [libm::log(avoids) * start as f64, -libm::log1p(-avoids)]
        });
        let size = (size + (count.bit_len() + 2) as f64 * std::f64::consts::LN_2).max(-200.0);
        let matters = size + wait > SLIGHT;
        if !matters {
            self.dropped[0] += libm::exp(size);
            self.dropped[1] += libm::exp(size + wait);
        }
        matters
    }
}

impl Ring for Polynomials<'_> {
    type Value = Terms;

    fn units(&self) -> [Terms; 2] {
        [Vec::new(), vec![(0, IBig::ONE)]]
    }

    fn plus(&mut self, mut a: Terms, b: &Terms) -> Terms {
        a.extend_from_slice(b);
        merged(a)
    }

    fn times(&mut self, a: &Terms, b: &Terms) -> Terms {
        let mut all = Terms::new();
        for (shift, factor) in b {
            if !self.spend(a.len(), all.len()) {
                return Vec::new();
            }
            for (key, count) in a {
                let term = (key + shift, count * factor);
                if *shift == 0 || self.matters(&term) {
                    all.push(term);
                }
            }
            if all.len() > MOST_TERMS / 2 {
                all = merged(all);
            }
        }
        merged(all)
    }

    fn rest(&mut self, part: &Terms) -> Option<Terms> {
        Some(merged(
            part.iter().map(|(key, count)| (*key, -count)).chain([(0, IBig::ONE)]).collect(),
        ))
    }
}

/// The sort is stable, and so merges runs that ascend in one pass.
fn merged(mut terms: Terms) -> Terms {
    terms.sort_by_key(|term| term.0);
    terms.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 += &later.1;
        }
        is_same
    });
    terms.retain(|term| !term.1.is_zero());
    terms
}

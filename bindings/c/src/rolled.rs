//! What a roll gave, in buffers that its player keeps from roll to roll.

use std::ffi::c_char;
use std::ptr::null;
use std::sync::Arc;

use oddsmith::{Ratio, Rolled, Table};

use crate::rules::Names;

/// The index of a roll that gave no outcome.
pub const ODDSMITH_NOTHING: u32 = 0xffff_ffff;

const _: () = assert!(ODDSMITH_NOTHING == Table::NOTHING);

/// What one roll gave. Amounts are worked out exactly, and then rounded to the nearest double.
#[repr(C)]
pub struct OddsmithRolled {
    /// The first outcome, which for most tables is the only one, or NULL for nothing.
    outcome: *const c_char,
    /// Its place in the rules' `outcomes`, or `ODDSMITH_NOTHING`.
    index: u32,
    /// The damage of all rows taken, those without an outcome too.
    damage: f64,
    /// The value of all rows taken, those without an outcome too.
    value: f64,
    /// How many hits there are.
    hit_count: usize,
    /// Every outcome that the roll passed through, in order.
    hits: *const *const OddsmithHit,
}

/// A row that a roll took, and that has an outcome and a count above 0.
#[repr(C)]
pub struct OddsmithHit {
    /// The outcome.
    outcome: *const c_char,
    /// Its place in the rules' `outcomes`.
    index: u32,
    /// The row's count.
    count: u64,
    /// The row's own damage, over all its repeats.
    damage: f64,
    /// The row's own value, over all its repeats.
    value: f64,
}

/// A player's latest roll, and all that it points to.
#[derive(Default)]
pub struct Latest {
    rolled: Option<OddsmithRolled>,
    hits: Vec<OddsmithHit>,
    /// One for each hit that there is room for.
    pointers: Vec<*const OddsmithHit>,
    /// So that the outcomes' names last even if the table and the rules are freed.
    names: Option<Arc<Names>>,
}

/// Most rows have no value, and many no damage, which need no division.
#[inline(always)]
fn nearest(amount: &Ratio) -> f64 {
    if amount.is_zero() { 0.0 } else { amount.to_f64() }
}

impl Latest {
    /// It is inlined so that `rolled` stays in registers.
    #[inline(always)]
    pub fn hold(&mut self, rolled: &Rolled<'_>, names: &Arc<Names>) -> &OddsmithRolled {
        if !self.names.as_ref().is_some_and(|held| Arc::ptr_eq(held, names)) {
            self.names = Some(names.clone());
        }
        self.hits.clear();
        for hit in rolled.hits() {
            let (damage, value) = (nearest(hit.damage()), nearest(hit.value()));
            if self.hits.len() == self.hits.capacity() {
                self.grow();
            }
            let (outcome, index) = (names.outcomes[hit.index()], hit.index() as u32);
            self.hits.push(OddsmithHit { outcome, index, count: hit.count(), damage, value });
        }
        self.rolled.insert(OddsmithRolled {
            outcome: self.hits.first().map_or(null(), |hit| hit.outcome),
            index: self.hits.first().map_or(ODDSMITH_NOTHING, |hit| hit.index),
            damage: nearest(&rolled.damage()),
            value: nearest(&rolled.value()),
            hit_count: self.hits.len(),
            hits: self.pointers.as_ptr(),
        })
    }

    #[cold]
    fn grow(&mut self) {
        self.hits.reserve(1);
        let start = self.hits.as_ptr();
        self.pointers = (0..self.hits.capacity()).map(|hit| start.wrapping_add(hit)).collect();
    }
}

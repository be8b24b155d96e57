//! The takes of one roll.

use super::scratch::{Buffers, Scratch};
use super::take::Take;
use crate::table::rules::Rules;

/// Takes that were worked out ahead of the rolls, and the rules that they are of.
pub(super) struct Listing {
    pub rules: Rules,
    /// The first is blank.
    pub takes: Box<[Take]>,
    /// The bits of a take's number.
    pub bits: u32,
}

impl Listing {
    pub fn new(rules: &Rules, takes: Vec<Take>) -> Self {
        let bits = (takes.len() | 1).ilog2() + 1;
        let takes = [Take::NOTHING].into_iter().chain(takes).collect();
        Self { rules: rules.clone(), takes, bits }
    }

    /// Removes the first of some packed numbers, and gives its take.
    #[inline(always)]
    fn take_first(&self, numbers: &mut u64) -> &Take {
        let first = *numbers & ((1 << self.bits) - 1);
        *numbers >>= self.bits;
        &self.takes[first as usize]
    }
}

/// Most rolls have one take or a few, which stay where they were listed.
pub(super) struct Takes<'a> {
    /// The numbers in a [`Listing`] of those before `last`, from the lowest bits up. The top bit
    /// alone says that all are in `owned` instead.
    earlier: u64,
    last: &'a Take,
    owned: Scratch,
}

const OWNED: u64 = 1 << Takes::BITS;
static NOTHING: Take = Take::NOTHING;

impl<'a> Takes<'a> {
    /// The bits that the numbers of earlier takes may fill.
    pub const BITS: u32 = 63;

    #[inline(always)]
    pub fn listed(earlier: u64, last: &'a Take) -> Self {
        Self { earlier, last, owned: Scratch::NONE }
    }

    /// Adds a take that outlives the roll, to those of a roller.
    #[inline]
    pub fn lend(&mut self, take: &'a Take) {
        if self.earlier == 0 && self.last.is_blank() {
            self.last = take;
        } else if !take.is_blank() {
            self.owned().push(take.clone());
        }
    }

    /// A roller's takes so far, to add to or to change.
    #[inline]
    pub fn owned(&mut self) -> &mut Vec<Take> {
        if self.earlier != OWNED {
            let mut owned = Scratch::new();
            if !self.last.is_blank() {
                owned.takes.push(self.last.clone());
            }
            *self = Self { earlier: OWNED, last: &NOTHING, owned };
        }
        &mut self.owned.takes
    }

    #[inline(always)]
    pub fn last(&self) -> &'a Take {
        self.last
    }

    /// The take of a roll that has no other.
    #[inline(always)]
    pub fn sole(&self) -> Option<&'a Take> {
        (self.earlier == 0).then_some(self.last)
    }

    #[inline(always)]
    pub fn iter<'b>(&'b self, listing: &'b Listing) -> Iter<'b> {
        let Self { earlier, last, ref owned } = *self;
        Iter { listing, earlier, last: Some(last), owned: owned.get() }
    }
}

/// It holds no reference to the takes' own fields, so that those can stay in registers.
pub(super) struct Iter<'a> {
    listing: &'a Listing,
    /// For owned takes, its low bits count those that were passed.
    earlier: u64,
    last: Option<&'a Take>,
    owned: Option<&'a Buffers>,
}

impl<'a> Iter<'a> {
    /// Apart, so that what is left of a `fold` is small enough to be inlined.
    #[inline(never)]
    fn fold_owned<B>(self, mut all: B, mut add: impl FnMut(B, &'a Take) -> B) -> B {
        for take in self {
            all = add(all, take);
        }
        all
    }
}

impl<'a> Iterator for Iter<'a> {
    type Item = &'a Take;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a Take> {
        let earlier = self.earlier;
        if earlier == 0 {
            self.last.take()
        } else if earlier < OWNED {
            Some(self.listing.take_first(&mut self.earlier))
        } else {
            self.earlier += 1;
            self.owned?.takes.get((earlier - OWNED) as usize)
        }
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, &'a Take) -> B>(self, mut all: B, mut add: F) -> B {
        let Self { listing, earlier: mut earlier @ ..OWNED, last: Some(last), .. } = self else {
            return self.fold_owned(all, add);
        };
        while earlier != 0 {
            all = add(all, listing.take_first(&mut earlier));
        }
        add(all, last)
    }
}

impl Default for Takes<'_> {
    #[inline]
    fn default() -> Self {
        Self::listed(0, &NOTHING)
    }
}

impl Clone for Takes<'_> {
    fn clone(&self) -> Self {
        let Some(owned) = self.owned.get() else { return Self::listed(self.earlier, self.last) };
        let mut clone = Self::default();
        clone.owned().clone_from(&owned.takes);
        clone
    }
}

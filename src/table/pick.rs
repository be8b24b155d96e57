//! The one meaning of a table: how a roll's draws are shared out among its rows.
//!
//! It is written for any kind of number and any way to evaluate a formula. Analysis reads a pick's
//! widths, and rolling, on its fast paths too, finds draws in it.

use std::cmp::Ordering;
use std::ops::Range;

use super::mode::{Mode, NoRepeats};
use super::rules::{Expr, TableRules};
use crate::number::{Arithmetic, Ratio, Scalar};

/// A final chance for some rows together.
#[derive(Clone)]
pub(crate) struct Fix<N> {
    pub(crate) rows: Vec<usize>,
    pub(crate) chance: N,
}

/// A table's pins, which apply at once, and its adjustments, which follow in order.
#[derive(Clone)]
pub(crate) struct Fixes<N> {
    pub(crate) pins: Vec<Fix<N>>,
    pub(crate) adjustments: Vec<Fix<N>>,
}

impl<N> Default for Fixes<N> {
    fn default() -> Self {
        Self { pins: Vec::new(), adjustments: Vec::new() }
    }
}

/// The final chances of a table's rows on one roll. A width that is 0 is known to be 0.
pub(crate) struct Pick<W> {
    /// By row.
    pub(crate) widths: Vec<W>,
    /// What each part leaves.
    nothings: Vec<W>,
    /// Room for [`fix`](Self::fix) to mark the rows that it scales.
    is_free: Vec<bool>,
}

/// The partition of [0, 1) in which one draw is found: some rows in order, and then nothing.
pub(crate) struct Partition<'a, W> {
    pub(crate) rows: Range<usize>,
    pub(crate) widths: &'a [W],
    pub(crate) nothing: &'a W,
}

impl<W> Pick<W> {
    /// Room for a pick that is still to be made. A roll reuses one, so as not to allocate.
    pub(super) fn with_capacity(rows: usize) -> Self {
        Self {
            widths: Vec::with_capacity(rows),
            nothings: Vec::with_capacity(rows),
            is_free: Vec::with_capacity(rows),
        }
    }

    /// A roll makes one draw for each part, in order.
    pub(crate) fn parts(&self) -> impl ExactSizeIterator<Item = Partition<'_, W>> {
        let size = self.widths.len() / self.nothings.len();
        self.nothings.iter().enumerate().map(move |(part, nothing)| {
            let rows = part * size..(part + 1) * size;
            Partition { widths: &self.widths[rows.clone()], rows, nothing }
        })
    }
}

/// Whether a row that asks for this could come up.
#[inline]
pub(super) fn is_asking<N: Arithmetic>(ask: &Option<N>) -> bool {
    !ask.as_ref().is_some_and(N::is_zero)
}

/// Like [`at_least_zero`], it passes on a number that cannot be compared.
#[inline(always)]
pub(super) fn clamp_chance<N: Arithmetic>(chance: N) -> N {
    if chance.order(&N::one()).is_some_and(Ordering::is_ge) {
        N::one()
    } else {
        at_least_zero(chance)
    }
}

#[inline(always)]
pub(super) fn at_least_zero<N: Arithmetic>(share: N) -> N {
    if share.order(&N::zero()).is_some_and(Ordering::is_le) { N::zero() } else { share }
}

impl TableRules {
    /// Whether [`open`](Self::open) can do anything.
    pub(crate) fn needs_opening(&self) -> bool {
        !self.frame.entered().is_empty() || self.no_repeats == Some(NoRepeats::Cycle)
    }

    /// Readies the values of its frame for a roll: copies the variables, and puts back the rows of
    /// a cycle that has run out. `asks_for_any` says whether some row asks for more than 0.
    #[inline]
    pub(crate) fn open<E>(
        &self,
        variables: &[u64],
        values: &mut [u64],
        asks_for_any: impl FnOnce(&[u64]) -> Result<bool, E>,
    ) -> Result<(), E> {
        self.frame.copy(variables, values);
        if self.no_repeats == Some(NoRepeats::Cycle) && !asks_for_any(values)? {
            self.frame.refill(values);
        }
        Ok(())
    }

    /// The slots that go back to 0 when the outermost roll ends.
    pub(crate) fn lapsing(&self) -> Range<usize> {
        if self.no_repeats == Some(NoRepeats::Roll) { self.frame.refilled() } else { 0..0 }
    }

    /// Tells `note` what each row asks for: its chance, its weight or its cards left, and `None`
    /// for a share of the rest. `when` and `share` evaluate those formulas, given the row's number.
    #[inline(always)]
    pub(super) fn ask<N: Arithmetic, E>(
        &self,
        memory: &[u64],
        when: impl Fn(usize, &Expr) -> Result<N, E>,
        share: impl Fn(usize, &Expr) -> Result<N, E>,
        mut note: impl FnMut(Option<N>),
    ) -> Result<(), E> {
        if self.mode.has_cards() {
            self.frame.cards_left(memory).1.for_each(|cards| note(Some(N::of(&cards.into()))));
            return Ok(());
        }
        let out_of = self.out_of.as_ref().map(N::of);
        for row in 0..self.rows.len() {
            let (when, share) = (|expr: &_| when(row, expr), |expr: &_| share(row, expr));
            note(self.ask_of(row, memory, out_of.as_ref(), when, share)?);
        }
        Ok(())
    }

    /// What one row asks for, in a table that is no bag.
    #[inline(always)]
    pub(super) fn ask_of<N: Arithmetic, E>(
        &self,
        row: usize,
        memory: &[u64],
        out_of: Option<&N>,
        when: impl Fn(&Expr) -> Result<N, E>,
        share: impl Fn(&Expr) -> Result<N, E>,
    ) -> Result<Option<N>, E> {
        Ok(match (&self.rows[row].when, &self.rows[row].share) {
            _ if self.frame.has_taken(row, memory) => Some(N::zero()),
            (Some(expr), _) if when(expr)?.is_zero() => Some(N::zero()),
            (_, None) => None,
            (_, Some(expr)) => {
                let share = share(expr)?;
                Some(match (expr, out_of) {
                    (Expr::Plain(_), _) => share,
                    _ if self.mode.is_weighted() => at_least_zero(share),
                    (_, Some(out_of)) => clamp_chance(share.over(out_of)),
                    (_, None) => clamp_chance(share),
                })
            }
        })
    }

    /// The pick before any pin or adjustment, from what the rows ask for.
    pub(crate) fn share_out<N: Scalar, W: Arithmetic + From<N>>(
        &self,
        asks: Vec<Option<N>>,
    ) -> Pick<W> {
        let mut pick = Pick::with_capacity(0);
        pick.share_out(self, &asks);
        pick
    }

    /// The rows on whose `chance`, `weight` and `when` this row's width depends. They include
    /// those on which any earlier row of the same part depends.
    pub(crate) fn deciding_rows(&self, row: usize, is_fixed: bool) -> Range<usize> {
        match self.mode {
            _ if self.no_repeats.is_some() => 0..self.rows.len(),
            Mode::Independent => row..row + 1,
            Mode::PushOff | Mode::Chain if !is_fixed && self.rows[row].share.is_some() => {
                0..row + 1
            }
            Mode::PushOff | Mode::Chain | Mode::Weights | Mode::Bag => 0..self.rows.len(),
        }
    }

    /// Whether a roll takes one row at most.
    pub(crate) fn is_exclusive(&self) -> bool {
        !self.mode.draws_for_each_row() || self.rows.len() == 1
    }

    /// Whether a roll without pins or adjustments takes some row, whatever the memory, unless it
    /// has taken one earlier in the outermost roll.
    pub(crate) fn always_takes_a_row(&self) -> bool {
        let is_enough = |share: &Ratio| {
            if self.mode.is_weighted() { !share.is_zero() } else { *share == Ratio::ONE }
        };
        let mut shares = self.rows.iter().filter(|row| row.when.is_none()).map(|row| &row.share);
        // What a cycle has left may ask for less than all, unless weights share that out.
        (self.no_repeats != Some(NoRepeats::Cycle) || self.mode.is_weighted())
            && shares.any(|share| {
                share.as_ref().is_none_or(|share| share.plain().is_some_and(is_enough))
            })
    }

    /// The most that a row can ask for, in the unit of its formula.
    pub(crate) fn ceiling(&self) -> Option<Ratio> {
        (!self.mode.is_weighted()).then(|| self.out_of.clone().unwrap_or(Ratio::ONE))
    }
}

impl<W: Arithmetic> Pick<W> {
    /// Becomes a table's pick before any pin or adjustment, from what its rows ask for.
    #[inline]
    pub(super) fn share_out<N: Arithmetic>(&mut self, table: &TableRules, asks: &[Option<N>])
    where
        W: From<N>,
    {
        let Self { widths, nothings, .. } = self;
        widths.clear();
        nothings.clear();
        widths.extend(asks.iter().map(|ask| ask.clone().map_or(W::zero(), W::from)));
        let mut left = W::one();
        match table.mode {
            Mode::Independent => {
                return nothings.extend(widths.iter().map(|width| W::one().minus(width)));
            }
            Mode::Weights | Mode::Bag => {
                let total = W::total(&*widths);
                if !total.is_zero() {
                    widths.iter_mut().for_each(|width| *width = width.over(&total));
                    left = W::zero();
                }
            }
            Mode::Chain => {
                for width in widths.iter_mut() {
                    (*width, left) = (left.times(width), left.times(&W::one().minus(width)));
                }
            }
            Mode::PushOff => {
                for (row, width) in widths.iter_mut().enumerate() {
                    let order = width.order(&left).unwrap_or_else(|| {
                        // Bounds cannot tell whether the row fits, so what is left is found exactly.
                        left = N::one().minus(&N::total(asks[..row].iter().flatten())).into();
                        width.order(&left).unwrap_or(Ordering::Equal)
                    });
                    // A `rest` row takes nothing yet, even if what is left is not known.
                    if order.is_lt() || asks[row].is_none() {
                        left = left.minus(width);
                    } else {
                        *width = std::mem::replace(&mut left, W::zero());
                    }
                }
            }
        }
        let rests = asks.iter().filter(|ask| ask.is_none()).count();
        if rests > 0 {
            let share = std::mem::replace(&mut left, W::zero()).over(&W::of(&rests.into()));
            for (width, _) in widths.iter_mut().zip(asks).filter(|(_, ask)| ask.is_none()) {
                *width = share.clone();
            }
        }
        nothings.push(left);
    }

    pub(super) fn fix_all<N: Arithmetic>(&mut self, fixes: &Fixes<N>)
    where
        W: From<N>,
    {
        self.fix(&fixes.pins);
        fixes.adjustments.chunks(1).for_each(|adjustment| self.fix(adjustment));
    }

    /// Gives some rows their final chances, and scales the others and nothing in proportion.
    fn fix<N: Arithmetic>(&mut self, fixes: &[Fix<N>])
    where
        W: From<N>,
    {
        if self.nothings.len() > 1 {
            for Fix { rows, chance } in fixes {
                self.widths[rows[0]] = chance.clone().into();
                self.nothings[rows[0]] = N::one().minus(chance).into();
            }
            return;
        }
        let is_free = &mut self.is_free;
        is_free.clear();
        is_free.resize(self.widths.len(), true);
        for Fix { rows, chance } in fixes {
            let (chance, total) =
                (W::from(chance.clone()), W::total(rows.iter().map(|&row| &self.widths[row])));
            for &row in rows {
                is_free[row] = false;
                self.widths[row] = if total.is_zero() || rows.len() == 1 {
                    chance.over(&W::of(&rows.len().into()))
                } else {
                    self.widths[row].over(&total).times(&chance)
                };
            }
        }
        let rest = W::from(N::one().minus(&N::total(fixes.iter().map(|fix| &fix.chance))));
        let free = (0..is_free.len()).filter(|&row| is_free[row]);
        let total = W::total(free.clone().map(|row| &self.widths[row]).chain(&self.nothings));
        if total.is_zero() {
            self.nothings[0] = rest;
        } else {
            let scale = rest.over(&total);
            free.for_each(|row| self.widths[row] = self.widths[row].times(&scale));
            self.nothings[0] = self.nothings[0].times(&scale);
        }
    }
}

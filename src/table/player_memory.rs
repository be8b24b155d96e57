//! A player's memory, which follows the rules that they roll.

use std::sync::Arc;

use super::memory::Slot;
use super::rules::Rules;
use super::save::{Lost, Remembered, Unplaced};
use crate::error::{Error, Result};

#[derive(Clone, Default)]
pub(super) struct Memory {
    /// The rules for which the values are laid out, once there have been any.
    rules: Option<Rules>,
    values: Box<[u64]>,
    /// Whatever may change the values resets this.
    cursor: Cursor,
}

/// The start of a table's automaton that the values stand for. The default is of no automaton.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub automaton: u64,
    pub start: u32,
}

impl Memory {
    pub fn new(rules: &Rules, values: Box<[u64]>) -> Self {
        Self { rules: Some(rules.clone()), values, cursor: Cursor::default() }
    }

    /// The values, for whatever rules they are laid out.
    #[inline]
    pub fn values(&self) -> &[u64] {
        &self.values
    }

    #[inline(always)]
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    #[inline(always)]
    pub fn is_for(&self, rules: &Rules) -> bool {
        self.rules.as_ref().is_some_and(|own| Arc::ptr_eq(&own.0, &rules.0))
    }

    /// Lays the values out for these rules, unless that would lose some.
    #[inline(always)]
    pub fn lay_out(&mut self, rules: &Rules) -> Result<&mut Self> {
        if !self.is_for(rules) {
            self.move_to(rules)?;
        }
        Ok(self)
    }

    /// The values, to be changed in any way.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [u64] {
        self.point(Cursor::default());
        &mut self.values
    }

    #[inline]
    pub fn point(&mut self, cursor: Cursor) {
        self.cursor = cursor;
    }

    /// The values, to be made those of another start of the cursor's automaton.
    #[inline(always)]
    pub fn moved_to(&mut self, start: u32) -> &mut [u64] {
        self.cursor.start = start;
        &mut self.values
    }

    /// The values for a roll. One without memory changes none, and so leaves the cursor.
    #[inline(always)]
    pub fn for_roll(&mut self, has_memory: bool) -> &mut [u64] {
        if has_memory { self.values_mut() } else { &mut self.values }
    }

    pub fn remembered(&self) -> Remembered {
        let remembered = |rules: &Rules| Remembered::of(&rules.0, &self.values);
        self.rules.as_ref().map_or_else(Remembered::default, remembered)
    }

    /// Whether a new player has the same, so that losing it loses nothing.
    fn is_as_new(&self, Unplaced { name, lost, .. }: &Unplaced) -> bool {
        match *lost {
            Lost::Counter(amount) | Lost::Cards(amount) => amount == 0,
            Lost::Taken => false,
            Lost::Variable(value) => self.rules.as_ref().is_some_and(|Rules(own)| {
                let slot = own.variable_names.get(name).map(|slot| own.layout[slot]);
                slot == Some(Slot::Variable { start: Some(value) })
            }),
        }
    }

    #[cold]
    fn move_to(&mut self, rules: &Rules) -> Result<()> {
        let (values, unplaced) = self.remembered().place(&rules.0);
        if let Some(lost) = unplaced.iter().find(|lost| !self.is_as_new(lost)) {
            return Err(Error::invalid(format!("the player last rolled other rules, and {lost}"))
                .cure("keep one player for each file, or accept the loss by restoring its save with these rules"));
        }
        *self = Self::new(rules, values);
        Ok(())
    }
}

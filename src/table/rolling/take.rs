//! What one row gave in one roll.

use crate::number::Ratio;

/// In place of an outcome's index.
pub(super) const NO_OUTCOME: u32 = u32::MAX;
pub(super) const NO_LABEL: u32 = u32::MAX;

/// What a row that was taken gave. With a count of 0 that is [`Take::NOTHING`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Take {
    /// The outcome's, or [`NO_OUTCOME`].
    pub index: u32,
    /// Its place among the rules' labels, or [`NO_LABEL`].
    pub label: u32,
    pub count: u64,
    pub damage: Ratio,
    pub value: Ratio,
}

impl Take {
    pub const NOTHING: Self = Self {
        index: NO_OUTCOME,
        label: NO_LABEL,
        count: 0,
        damage: Ratio::ZERO,
        value: Ratio::ZERO,
    };

    #[inline]
    pub fn outcome(&self) -> Option<usize> {
        (self.index != NO_OUTCOME).then_some(self.index as usize)
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        self.index == NO_OUTCOME && self.damage.is_zero() && self.value.is_zero()
    }
}

//! One section of a number format, and the unit in which it shows a number.

use crate::error::brief;
use crate::load::sheet::grid::AsChance;

/// How a section of a format turns the stored number into the one that a person reads.
#[derive(Clone, PartialEq)]
pub(super) enum Meaning {
    /// The number times 10^`shift`, perhaps with a sign such as `%`.
    Scaled {
        shift: i32,
        sign: Option<char>,
    },
    /// The number is the denominator of this numerator, as in `1 in 40`.
    Under(u32),
    /// 0.125 is shown as 1/8. A mixed fraction shows its whole part apart.
    Fraction {
        greatest_denominator: u32,
        is_mixed: bool,
    },
    Date,
}

#[derive(Clone, PartialEq)]
pub(super) struct Section {
    pub(super) meaning: Meaning,
    pub(super) as_chance: Option<AsChance>,
}

impl Section {
    pub(super) const PLAIN: Self = Self::of(Meaning::Scaled { shift: 0, sign: None });

    pub(super) const fn of(meaning: Meaning) -> Self {
        Self { meaning, as_chance: None }
    }
}

pub(super) fn not_understood(code: &str) -> AsChance {
    let cause = format!("the number format `{}` does not say what chance it shows", brief(code));
    AsChance::Doubt(cause.into())
}

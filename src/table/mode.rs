//! The modes, and what each implies.
//!
//! A mode is only ever matched exhaustively, so that the compiler finds each place that a new one
//! must decide.

use crate::error::{Error, Result, brief};

/// How a table shares out its rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Rows take their chance in order until 100% is used up, and later rows lose theirs.
    PushOff,
    /// Rows come up in proportion to their weights.
    Weights,
    /// A row is tried only if all before it failed.
    Chain,
    /// Every row is tried, and any number may come up.
    Independent,
    /// Cards are drawn without replacement, and the bag is refilled when a roll finds it empty.
    Bag,
}

impl Mode {
    pub(crate) const ALL: [Self; 5] =
        [Self::PushOff, Self::Weights, Self::Chain, Self::Independent, Self::Bag];

    /// The name that it has in a file, such as `push-off`.
    pub fn name(self) -> &'static str {
        match self {
            Self::PushOff => "push-off",
            Self::Weights => "weights",
            Self::Chain => "chain",
            Self::Independent => "independent",
            Self::Bag => "bag",
        }
    }

    /// The mode that has this name in a file.
    pub(crate) fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name).ok_or_else(|| {
            let message = format!("there is no mode `{}`", brief(name));
            Error::unknown(message, name, Self::ALL.map(Self::name))
        })
    }

    /// Whether its rows have a `weight`, and not a `chance`.
    #[inline]
    pub(crate) fn is_weighted(self) -> bool {
        match self {
            Self::Weights | Self::Bag => true,
            Self::PushOff | Self::Chain | Self::Independent => false,
        }
    }

    /// Whether a roll draws one of the cards that a player has left, each as likely as any other.
    #[inline]
    pub(crate) fn has_cards(self) -> bool {
        match self {
            Self::Bag => true,
            Self::PushOff | Self::Weights | Self::Chain | Self::Independent => false,
        }
    }

    /// Whether each row has a draw of its own, so that their chances need not fit in 100%.
    #[inline]
    pub(crate) fn draws_for_each_row(self) -> bool {
        match self {
            Self::Independent => true,
            Self::PushOff | Self::Weights | Self::Chain | Self::Bag => false,
        }
    }

    /// Whether its last rows may ask for the `rest`.
    #[inline]
    pub(crate) fn has_rest(self) -> bool {
        match self {
            Self::PushOff | Self::Chain => true,
            Self::Weights | Self::Independent | Self::Bag => false,
        }
    }

    /// Whether a row can get less than it asks for because those before it took too much.
    #[inline]
    pub(crate) fn pushes_off(self) -> bool {
        match self {
            Self::PushOff => true,
            Self::Weights | Self::Chain | Self::Independent | Self::Bag => false,
        }
    }
}

/// For how long a row that was taken acts as if its `when` were false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoRepeats {
    /// Until the outermost roll ends.
    Roll,
    /// Until a roll finds every row that could come up taken, which puts all back.
    Cycle,
}

impl NoRepeats {
    pub(crate) const ALL: [Self; 2] = [Self::Roll, Self::Cycle];

    /// The name that it has in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Roll => "roll",
            Self::Cycle => "cycle",
        }
    }
}

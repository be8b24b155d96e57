//! What a diff found.

use std::fmt;
use std::sync::Arc;

use crate::error::brief;
use crate::escape::printable;
use crate::number::Quantity;
use crate::table::{Lost, Unplaced};

/// Whose odds a patch changes, and whose saved pity it resets.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    pub(super) changes: Vec<Change>,
    pub(super) resets: Vec<Reset>,
    pub(super) notes: Vec<String>,
}

impl Diff {
    /// Whether no figure changes and no save loses anything.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.resets.is_empty()
    }

    /// The figures that change: by buff with none first, then by table and by outcome.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// What saves would lose.
    pub fn resets(&self) -> &[Reset] {
        &self.resets
    }

    /// What else happened, such as a renaming.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// A figure of [`Odds`](crate::Odds), or a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// An outcome's chance of at least one in a roll.
    Chance,
    /// Its mean count in a roll, where that is not its chance.
    Expected,
    /// With memory, its chance on the coming roll.
    Next,
    /// With memory, its mean wait.
    WaitMean,
    /// With memory, the wait that brings it to half of all players.
    WaitP50,
    /// The same for 90%.
    WaitP90,
    /// The same for 99%.
    WaitP99,
    /// With memory, its guarantee.
    WaitMax,
    /// The chance that a roll gives nothing.
    Nothing,
    /// The mean damage of a roll.
    Damage,
    /// The mean value of a roll.
    Value,
    /// The score of the `duel` or the `plan`, which stands in place of a table. A first action
    /// stands in place of an outcome.
    Score,
}

impl Measure {
    /// The name that it has in reports, such as `wait-p90`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chance => "chance",
            Self::Expected => "expected",
            Self::Next => "next",
            Self::WaitMean => "wait-mean",
            Self::WaitP50 => "wait-p50",
            Self::WaitP90 => "wait-p90",
            Self::WaitP99 => "wait-p99",
            Self::WaitMax => "wait-max",
            Self::Nothing => "nothing",
            Self::Damage => "damage",
            Self::Value => "value",
            Self::Score => "score",
        }
    }
}

/// One figure that a patch changes.
#[derive(Clone, Debug)]
pub struct Change {
    pub(super) table: Arc<str>,
    pub(super) buff: Option<Arc<str>>,
    pub(super) outcome: Option<Arc<str>>,
    pub(super) measure: Measure,
    pub(super) before: Option<Quantity>,
    pub(super) after: Option<Quantity>,
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) is_chance: bool,
}

impl Change {
    /// The table, by its new name if it has one.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The buff under which it changes, if it takes one.
    pub fn buff(&self) -> Option<&str> {
        self.buff.as_deref()
    }

    /// The outcome, unless the figure is one of the whole roll.
    pub fn outcome(&self) -> Option<&str> {
        self.outcome.as_deref()
    }

    /// Which figure it is.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The old figure, unless the table is new or there was no such wait. An outcome that a table
    /// does not have has chance 0.
    pub fn before(&self) -> Option<&Quantity> {
        self.before.as_ref()
    }

    /// The new figure, unless the table is gone or there is no such wait.
    pub fn after(&self) -> Option<&Quantity> {
        self.after.as_ref()
    }
}

/// Memory in players' saves that the new rules have no place for. It displays as a sentence.
#[derive(Clone, Debug)]
pub struct Reset {
    table: String,
    outcome: String,
    lost: Lost,
}

impl Reset {
    pub(super) fn of(Unplaced { table, name, lost }: Unplaced) -> Self {
        Self { table, outcome: name, lost }
    }

    /// The table, by its old name. It is empty for a variable.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The outcome whose counter, cards or place in a cycle is lost, or else the variable.
    pub fn outcome(&self) -> &str {
        &self.outcome
    }

    /// For a bag, the most drawn cards that a player's save can lose.
    pub fn cards(&self) -> Option<u64> {
        if let Lost::Cards(cards) = self.lost { Some(cards) } else { None }
    }

    /// The variable, if it is one that is lost.
    pub fn variable(&self) -> Option<&str> {
        matches!(self.lost, Lost::Variable(_)).then_some(&self.outcome)
    }
}

impl fmt::Display for Reset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (table, outcome) = (brief(printable(&self.table)), brief(printable(&self.outcome)));
        match self.lost {
            Lost::Variable(_) => write!(f, "every player's variable `{outcome}` would be lost"),
            Lost::Taken => {
                write!(f, "the cycle of `{table}` would forget that a player has had `{outcome}`")
            }
            Lost::Counter(_) => {
                write!(f, "every player's counter since({outcome}) in table `{table}` would reset")
            }
            Lost::Cards(cards) => write!(
                f,
                "the bag `{table}` would forget up to {cards} of a player's drawn `{outcome}` cards"
            ),
        }
    }
}

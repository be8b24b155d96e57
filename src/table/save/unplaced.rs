//! Memory that some rules have no place for.

use std::fmt;

pub(crate) struct Unplaced {
    /// It is empty for a variable, which all tables share.
    pub(crate) table: String,
    /// The variable, the outcome or, for a row without one, the table that it rolls.
    pub(crate) name: String,
    pub(crate) lost: Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lost {
    Counter(u64),
    /// So many that were drawn from a bag.
    Cards(u64),
    /// That a cycle has taken the row.
    Taken,
    Variable(i64),
}

impl Unplaced {
    /// Whether both are the same part of a table's memory.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let kind = |unplaced: &Self| std::mem::discriminant(&unplaced.lost);
        self.name == other.name && kind(self) == kind(other)
    }
}

impl fmt::Display for Unplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { table, name, lost } = self;
        match lost {
            Lost::Counter(rolls) => write!(
                f,
                "the counter since({name}) = {rolls} of table `{table}` has no place in these rules"
            ),
            Lost::Cards(cards) => write!(
                f,
                "the bag `{table}` has no place for {cards} of the `{name}` cards that were drawn"
            ),
            Lost::Taken => {
                write!(f, "table `{table}` has no place for the `{name}` that its cycle had taken")
            }
            Lost::Variable(value) => {
                write!(f, "the variable {name} = {value} has no place in these rules")
            }
        }
    }
}

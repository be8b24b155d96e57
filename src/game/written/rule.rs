//! A rule for moves, as the referee and the program both read it.

use crate::formula::{Formula, Input, Step};
use crate::place::Place;

/// The most values in a move's range.
pub const MOST_VALUES: usize = 100_000_000;

/// The moves under one key. Its first locals are those of its ranges.
pub struct Rule {
    pub name: String,
    pub place: Option<Place>,
    pub ranges: Vec<Formula<Input>>,
    pub when: Option<Formula<Input>>,
    pub gain: Option<Formula<Input>>,
    pub steps: Vec<Step>,
    /// For each position that it leaves, each variable's value. Without any, the steps leave one.
    pub into: Vec<Vec<Formula<Input>>>,
}

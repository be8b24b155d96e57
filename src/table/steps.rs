//! What a row does to the state, on each of its repeats.

use super::rules::{Expr, Operand, Row, Step};
use crate::formula::{Assignment, Formula};

/// The locals that hold a repeat's damage and value. Those of `let` come after them.
pub(crate) const DAMAGE: usize = 0;
pub(crate) const VALUE: usize = 1;

impl Row {
    /// By [`DAMAGE`] and [`VALUE`].
    #[inline]
    pub(crate) fn amounts(&self) -> [Option<&Expr>; 2] {
        [self.damage.as_ref(), self.value.as_ref()]
    }

    pub(crate) fn assignments(&self) -> impl Iterator<Item = &Assignment<Operand>> {
        self.steps.iter().filter_map(Step::assignment)
    }

    /// The right sides of its steps.
    pub(crate) fn assigned(&self) -> impl Iterator<Item = &Formula<Operand>> {
        self.assignments().map(|assignment| &assignment.formula)
    }

    pub(crate) fn assigned_variables(&self) -> impl Iterator<Item = usize> {
        self.assignments().filter_map(Assignment::variable)
    }

    /// The tables that it refills.
    pub(crate) fn refills(&self) -> impl Iterator<Item = usize> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Refill(it) = step { Some(*it) } else { None })
    }

    /// How many locals its steps need.
    pub(crate) fn locals(&self) -> usize {
        self.assignments().filter_map(Assignment::local).fold(VALUE, usize::max) + 1
    }
}

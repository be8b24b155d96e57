//! What a part of a formula has from the `let`s and loops around it. None of it is on the heap.

use std::cell::Cell;

use super::syntax::Operator;
use crate::budget::MAX_STEPS;
use crate::error::{Error, Result};
use crate::number::Scalar;

/// The steps that the outermost loop has left. Outside loops nothing is counted.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a>(pub(super) Option<&'a Cell<u64>>);

impl Steps<'_> {
    /// Takes `steps`, and says whether so many were left.
    #[inline]
    pub(super) fn afford(self, steps: u64) -> bool {
        self.0.is_none_or(|left| {
            let had = left.replace(left.get().saturating_sub(steps));
            had >= steps
        })
    }

    #[inline]
    pub(super) fn spend(self, steps: u64) -> Result<()> {
        if self.afford(steps) { Ok(()) } else { Err(too_long()) }
    }

    /// What an operation on a long number costs beyond the usual step.
    pub(super) fn of(number: &impl Scalar) -> u64 {
        (number.bits() as u64 / 512).pow(2)
    }

    #[inline]
    pub(super) fn spend_on(self, number: &impl Scalar) -> Result<()> {
        if self.0.is_some() { self.spend(Self::of(number)) } else { Ok(()) }
    }

    /// [`Operator::apply`], paid for.
    #[inline]
    pub(super) fn apply<N: Scalar>(self, operator: Operator, a: &N, b: &N) -> Result<N> {
        let result = operator.apply(a, b)?;
        [a, b, &result].into_iter().try_for_each(|number| self.spend_on(number))?;
        Ok(result)
    }
}

#[cold]
fn too_long() -> Error {
    Error::limit(format!("the loops here pass the limit of {MAX_STEPS} steps"))
        .cure("shorten the ranges, or move what does not change into a `let` before the loop")
}

/// The locals, which hold a `T` each.
pub(super) struct Scope<'a, T> {
    pub(super) locals: &'a dyn Fn(usize) -> T,
    pub(super) steps: Steps<'a>,
}

impl<T> Clone for Scope<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Scope<'_, T> {}

impl<'a, T: Clone + 'a> Scope<'a, T> {
    #[inline]
    pub(super) fn empty() -> Self {
        Self { locals: &|_| unreachable!("the parser binds every local"), steps: Steps(None) }
    }

    pub(super) fn get(self, slot: usize) -> T {
        (self.locals)(slot)
    }

    /// Runs `body` with one more local.
    pub(super) fn with<R>(self, slot: usize, value: T, body: impl FnOnce(Scope<T>) -> R) -> R {
        let locals = |asked| if asked == slot { value.clone() } else { self.get(asked) };
        body(Scope { locals: &locals, steps: self.steps })
    }

    /// Runs `body` as a loop, which shares its steps with any loop around it.
    pub(super) fn looping<R>(self, body: impl FnOnce(Scope<T>) -> R) -> R {
        self.looping_within(MAX_STEPS, body)
    }

    pub(super) fn looping_within<R>(self, steps: u64, body: impl FnOnce(Scope<T>) -> R) -> R {
        let own = Cell::new(steps);
        body(Scope { locals: self.locals, steps: Steps(self.steps.0.or(Some(&own))) })
    }
}

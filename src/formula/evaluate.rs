//! The value of a formula, with its dice asked of the caller.

use super::dice::Faces;
use super::possible;
use super::syntax::{Fault, Formula, Function, Kind, Node};
use crate::error::Result;
use crate::number::Scalar;

/// Makes one pick among so many equally likely values, and gives its index.
pub(crate) trait Dice {
    fn pick(&mut self, values: u64) -> Result<u64>;
}

/// For formulas that were checked to roll none.
struct NoDice;

impl Dice for NoDice {
    fn pick(&mut self, _: u64) -> Result<u64> {
        unreachable!("the formula was checked to be without dice")
    }
}

impl<V: Copy> Formula<V> {
    /// The value of a formula that is not random.
    #[inline]
    pub(crate) fn value<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> Result<N> {
        self.roll(inputs, &mut NoDice)
    }

    /// The value, with dice rolled left to right.
    #[inline]
    pub(crate) fn roll<N: Scalar>(
        &self,
        inputs: &impl Fn(V) -> N,
        dice: &mut impl Dice,
    ) -> Result<N> {
        self.root.roll(inputs, dice).map_err(|fault| self.locate(fault))
    }
}

impl<V: Copy> Node<V> {
    pub(super) fn value<N: Scalar>(&self, inputs: &(impl Fn(V) -> N + ?Sized)) -> Result<N, Fault> {
        self.roll(&(&inputs as &dyn Fn(V) -> N), &mut NoDice)
    }

    fn roll<N: Scalar>(&self, inputs: &impl Fn(V) -> N, dice: &mut impl Dice) -> Result<N, Fault> {
        let here = |error| Fault::new(error, &self.bytes);
        match &self.kind {
            Kind::Number(number) => Ok(N::of(number)),
            Kind::Input(input) => Ok(inputs(*input)),
            Kind::Dice { count, sides } => {
                let mut sum = u128::from(*count);
                for _ in 0..*count {
                    sum += u128::from(dice.pick(*sides).map_err(here)?);
                }
                Ok(N::of(&sum.into()))
            }
            Kind::Chain(first, rest) => {
                let mut left = first.roll(inputs, dice)?;
                for (operator, right) in rest {
                    if let Some(decided) = operator.shortcut(&left) {
                        return Ok(decided);
                    }
                    left = operator.apply(&left, &right.roll(inputs, dice)?).map_err(here)?;
                }
                Ok(left)
            }
            Kind::Call(Function::If, arguments) => {
                let branch = if arguments[0].roll(inputs, dice)?.is_zero() { 2 } else { 1 };
                arguments[branch].roll(inputs, dice)
            }
            Kind::Call(Function::ChanceOf, arguments) => possible::chance_of(&arguments[0], inputs),
            Kind::Call(function, arguments) => {
                let mut values = [N::zero(), N::zero(), N::zero()];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = argument.roll(inputs, dice)?;
                }
                if *function != Function::Uniform {
                    return function.apply(&values).map_err(here);
                }
                let faces = Faces::new(&values.map(|value| value.ratio())[..arguments.len()])
                    .map_err(here)?;
                Ok(N::of(&faces.value(dice.pick(faces.count).map_err(here)?)))
            }
        }
    }
}

//! A formula made ready to be evaluated on every roll.
//!
//! Its constant parts are worked out once, and the rest in [`Loose`] fractions. It gives the
//! formula's exact value, or else leaves the value and any error to the formula itself.

use super::loose::Loose;
use super::syntax::{Formula, Function, Kind, Node, Operator};
use crate::number::{Arithmetic, Ratio};

#[derive(Clone)]
pub(crate) struct Sketch<V>(Shape<V>);

#[derive(Clone)]
enum Shape<V> {
    Number(Loose),
    Input(V),
    Dice { count: u32, sides: i64 },
    Chain(Box<Sketch<V>>, Vec<(Operator, Sketch<V>)>),
    Call(Function, Box<[Sketch<V>]>),
}

impl<V: Copy> Formula<V> {
    /// `known` gives each input that never changes.
    pub(crate) fn sketch(&self, known: &dyn Fn(V) -> Option<Ratio>) -> Sketch<V> {
        self.root.sketch(known)
    }
}

impl<V: Copy> Node<V> {
    fn sketch(&self, known: &dyn Fn(V) -> Option<Ratio>) -> Sketch<V> {
        let mut is_constant = !self.random;
        self.visit(&mut |node| {
            is_constant &= !matches!(node.kind, Kind::Input(input) if known(input).is_none())
        });
        Sketch(match &self.kind {
            _ if is_constant => {
                let value = self.value(&|input| known(input).unwrap_or_default());
                Shape::Number(value.map_or(Loose::UNKNOWN, |value| Loose::of(&value)))
            }
            Kind::Input(input) => Shape::Input(*input),
            &Kind::Dice { count, sides } if u128::from(count) * u128::from(sides) < 1 << 63 => {
                Shape::Dice { count, sides: sides as i64 }
            }
            Kind::Chain(first, rest) => {
                let rest =
                    rest.iter().map(|(operator, operand)| (*operator, operand.sketch(known)));
                Shape::Chain(Box::new(first.sketch(known)), rest.collect())
            }
            Kind::Call(function, arguments) if *function != Function::ChanceOf => Shape::Call(
                *function,
                arguments.iter().map(|argument| argument.sketch(known)).collect(),
            ),
            _ => Shape::Number(Loose::UNKNOWN),
        })
    }
}

impl<V: Copy> Sketch<V> {
    pub(crate) fn number(number: &Ratio) -> Self {
        Self(Shape::Number(Loose::of(number)))
    }

    pub(crate) fn input(input: V) -> Self {
        Self(Shape::Input(input))
    }

    /// Operators are applied left to right, so a chain can always grow at its end.
    fn then(mut self, operator: Operator, operand: Self) -> Self {
        let Shape::Chain(_, rest) = &mut self.0 else {
            return Self(Shape::Chain(Box::new(self), vec![(operator, operand)]));
        };
        rest.push((operator, operand));
        self
    }

    pub(crate) fn plus(self, term: Self) -> Self {
        self.then(Operator::Add, term)
    }

    pub(crate) fn times(self, factor: Self) -> Self {
        self.then(Operator::Multiply, factor)
    }

    /// The value of a sketch without dice.
    #[inline(always)]
    pub(crate) fn value(&self, inputs: &impl Fn(V) -> Loose) -> Loose {
        self.roll(inputs, &mut |_| None)
    }

    /// The value, with dice rolled left to right. It stops at the first thing that is unknown,
    /// a pick included, so its picks are always the formula's first picks.
    #[inline(always)]
    pub(crate) fn roll(
        &self,
        inputs: &impl Fn(V) -> Loose,
        dice: &mut impl FnMut(u64) -> Option<u64>,
    ) -> Loose {
        match &self.0 {
            Shape::Number(number) => *number,
            Shape::Input(input) => inputs(*input),
            Shape::Chain(first, rest) => first.chain(rest, inputs, dice),
            Shape::Call(function, arguments) => call(*function, arguments, inputs, dice),
            &Shape::Dice { count, sides } => {
                let sum = (0..count).map(|_| dice(sides as u64).map(|face| face as i64 + 1));
                sum.sum::<Option<i64>>().map_or(Loose::UNKNOWN, Loose::whole)
            }
        }
    }

    fn chain(
        &self,
        rest: &[(Operator, Self)],
        inputs: &impl Fn(V) -> Loose,
        dice: &mut impl FnMut(u64) -> Option<u64>,
    ) -> Loose {
        let mut left = self.roll(inputs, dice);
        for (operator, right) in rest {
            left = match operator {
                _ if !left.is_known() => break,
                Operator::And if left.is_zero() => left,
                Operator::Or if !left.is_zero() => Loose::one(),
                _ => apply(*operator, left, right.roll(inputs, dice)),
            };
        }
        left
    }
}

#[inline(always)]
fn apply(operator: Operator, a: Loose, b: Loose) -> Loose {
    let choose = |is_first| {
        a.order(&b).map_or(Loose::UNKNOWN, |order| if order.is_le() == is_first { a } else { b })
    };
    match operator {
        Operator::Add => a.plus(&b),
        Operator::Subtract => a.minus(&b),
        Operator::Multiply => a.times(&b),
        Operator::Divide => a.over(&b),
        Operator::Min => choose(true),
        Operator::Max => choose(false),
        _ => match a.order(&b).and_then(|order| operator.holds(order)) {
            Some(holds) => Loose::whole(holds.into()),
            None => apply_exactly(operator, a, b),
        },
    }
}

#[inline(never)]
fn apply_exactly(operator: Operator, a: Loose, b: Loose) -> Loose {
    let value = a.ratio().zip(b.ratio()).and_then(|(a, b)| operator.apply(&a, &b).ok());
    value.map_or(Loose::UNKNOWN, |value| Loose::of(&value))
}

fn call<V: Copy>(
    function: Function,
    arguments: &[Sketch<V>],
    inputs: &impl Fn(V) -> Loose,
    dice: &mut impl FnMut(u64) -> Option<u64>,
) -> Loose {
    let mut values = [Loose::one(); 3];
    for (value, argument) in values.iter_mut().zip(arguments) {
        *value = argument.roll(inputs, dice);
        if !value.is_known() {
            return Loose::UNKNOWN;
        } else if function == Function::If {
            return arguments[1 + usize::from(value.is_zero())].roll(inputs, dice);
        }
    }
    let [x, y, z] = values;
    match function {
        Function::Negate => Loose::zero().minus(&x),
        Function::Floor => x.floor(),
        Function::Clamp if y.order(&z).is_some_and(|order| order.is_le()) => {
            apply(Operator::Min, apply(Operator::Max, x, y), z)
        }
        Function::Uniform => uniform(x, y, z, dice).unwrap_or(Loose::UNKNOWN),
        _ => {
            let value = function.apply(&values.map(|value| value.ratio().unwrap_or_default()));
            value.map_or(Loose::UNKNOWN, |value| Loose::of(&value))
        }
    }
}

#[inline]
fn uniform(
    low: Loose,
    high: Loose,
    step: Loose,
    dice: &mut impl FnMut(u64) -> Option<u64>,
) -> Option<Loose> {
    let (span, each) = high.minus(&low).over(&step).parts()?;
    let fits = span >= 0 && step.parts()?.0 > 0 && span % each == 0;
    let face = dice(fits.then(|| (span / each) as u64 + 1)?)?;
    Some(low.plus(&step.times(&Loose::whole(face as i64))))
}

//! A formula made ready to be evaluated on every roll.
//!
//! Its constant parts are worked out once, and the rest in 64-bit fractions. It gives the
//! formula's exact value, or else leaves the value and any error to the formula itself.

use super::syntax::{Formula, Function, Kind, Node, Operator};
use crate::number::{Arithmetic, Fraction64, Ratio};

#[derive(Clone)]
pub(crate) struct Compiled<V>(Shape<V>);

#[derive(Clone)]
enum Shape<V> {
    Number(Fraction64),
    Input(V),
    Dice { count: u32, sides: i64 },
    Chain(Box<Compiled<V>>, Vec<(Operator, Compiled<V>)>),
    Call(Function, Box<[Compiled<V>]>),
}

impl<V: Copy> Formula<V> {
    /// `known` gives each input that never changes.
    pub(crate) fn compile(&self, known: &dyn Fn(V) -> Option<Ratio>) -> Compiled<V> {
        self.root.compile(known)
    }
}

impl<V: Copy> Node<V> {
    fn compile(&self, known: &dyn Fn(V) -> Option<Ratio>) -> Compiled<V> {
        let mut is_constant = !self.random;
        self.visit(&mut |node| {
            is_constant &= !matches!(node.kind, Kind::Input(input) if known(input).is_none())
        });
        Compiled(match &self.kind {
            _ if is_constant => {
                let value = self.value(&|input| known(input).unwrap_or_default());
                Shape::Number(value.map_or(Fraction64::UNKNOWN, |value| Fraction64::of(&value)))
            }
            Kind::Input(input) => Shape::Input(*input),
            &Kind::Dice { count, sides } if u128::from(count) * u128::from(sides) < 1 << 63 => {
                Shape::Dice { count, sides: sides as i64 }
            }
            Kind::Chain(first, rest) => {
                let rest =
                    rest.iter().map(|(operator, operand)| (*operator, operand.compile(known)));
                Shape::Chain(Box::new(first.compile(known)), rest.collect())
            }
            Kind::Call(function, arguments) if *function != Function::ChanceOf => Shape::Call(
                *function,
                arguments.iter().map(|argument| argument.compile(known)).collect(),
            ),
            _ => Shape::Number(Fraction64::UNKNOWN),
        })
    }
}

impl<V: Copy> Compiled<V> {
    pub(crate) fn number(number: &Ratio) -> Self {
        Self(Shape::Number(Fraction64::of(number)))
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

    /// The value of one without dice.
    #[inline(always)]
    pub(crate) fn value(&self, inputs: &impl Fn(V) -> Fraction64) -> Fraction64 {
        self.roll(inputs, &mut |_| None)
    }

    /// The value, with dice rolled left to right. It stops at the first thing that is unknown,
    /// a pick included, so its picks are always the formula's first picks.
    #[inline(always)]
    pub(crate) fn roll(
        &self,
        inputs: &impl Fn(V) -> Fraction64,
        dice: &mut impl FnMut(u64) -> Option<u64>,
    ) -> Fraction64 {
        match &self.0 {
            Shape::Number(number) => *number,
            Shape::Input(input) => inputs(*input),
            Shape::Chain(first, rest) => first.chain(rest, inputs, dice),
            Shape::Call(function, arguments) => call(*function, arguments, inputs, dice),
            &Shape::Dice { count, sides } => {
                let sum = (0..count).map(|_| dice(sides as u64).map(|face| face as i64 + 1));
                sum.sum::<Option<i64>>().map_or(Fraction64::UNKNOWN, Fraction64::whole)
            }
        }
    }

    fn chain(
        &self,
        rest: &[(Operator, Self)],
        inputs: &impl Fn(V) -> Fraction64,
        dice: &mut impl FnMut(u64) -> Option<u64>,
    ) -> Fraction64 {
        let mut left = self.roll(inputs, dice);
        for (operator, right) in rest {
            left = match operator {
                _ if !left.is_known() => break,
                Operator::And if left.is_zero() => left,
                Operator::Or if !left.is_zero() => Fraction64::one(),
                _ => apply(*operator, left, right.roll(inputs, dice)),
            };
        }
        left
    }
}

#[inline(always)]
fn apply(operator: Operator, a: Fraction64, b: Fraction64) -> Fraction64 {
    let choose = |is_first| {
        a.order(&b)
            .map_or(Fraction64::UNKNOWN, |order| if order.is_le() == is_first { a } else { b })
    };
    match operator {
        Operator::Add => a.plus(&b),
        Operator::Subtract => a.minus(&b),
        Operator::Multiply => a.times(&b),
        Operator::Divide => a.over(&b),
        Operator::Min => choose(true),
        Operator::Max => choose(false),
        _ => match a.order(&b).and_then(|order| operator.holds(order)) {
            Some(holds) => Fraction64::whole(holds.into()),
            None => apply_exactly(operator, a, b),
        },
    }
}

#[inline(never)]
fn apply_exactly(operator: Operator, a: Fraction64, b: Fraction64) -> Fraction64 {
    let value = a.ratio().zip(b.ratio()).and_then(|(a, b)| operator.apply(&a, &b).ok());
    value.map_or(Fraction64::UNKNOWN, |value| Fraction64::of(&value))
}

fn call<V: Copy>(
    function: Function,
    arguments: &[Compiled<V>],
    inputs: &impl Fn(V) -> Fraction64,
    dice: &mut impl FnMut(u64) -> Option<u64>,
) -> Fraction64 {
    let mut values = [Fraction64::one(); 3];
    for (value, argument) in values.iter_mut().zip(arguments) {
        *value = argument.roll(inputs, dice);
        if !value.is_known() {
            return Fraction64::UNKNOWN;
        } else if function == Function::If {
            return arguments[1 + usize::from(value.is_zero())].roll(inputs, dice);
        }
    }
    let [x, y, z] = values;
    match function {
        Function::Negate => Fraction64::zero().minus(&x),
        Function::Floor => x.floor(),
        Function::Clamp if y.order(&z).is_some_and(|order| order.is_le()) => {
            apply(Operator::Min, apply(Operator::Max, x, y), z)
        }
        Function::Uniform => uniform(x, y, z, dice).unwrap_or(Fraction64::UNKNOWN),
        _ => {
            let value = function.apply(&values.map(|value| value.ratio().unwrap_or_default()));
            value.map_or(Fraction64::UNKNOWN, |value| Fraction64::of(&value))
        }
    }
}

#[inline]
fn uniform(
    low: Fraction64,
    high: Fraction64,
    step: Fraction64,
    dice: &mut impl FnMut(u64) -> Option<u64>,
) -> Option<Fraction64> {
    let (span, each) = high.minus(&low).over(&step).parts()?;
    let fits = span >= 0 && step.parts()?.0 > 0 && span % each == 0;
    let face = dice(fits.then(|| (span / each) as u64 + 1)?)?;
    Some(low.plus(&step.times(&Fraction64::whole(face as i64))))
}

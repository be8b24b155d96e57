//! A formula made ready to be evaluated on every roll.
//!
//! Its constant parts are worked out once, and the rest in 64-bit fractions. It gives the
//! formula's exact value, or else leaves the value and any error to the formula itself.

mod lists;

use super::dice::Term;
use super::list::Locals;
use super::scope::Scope;
use super::syntax::{Form, Formula, Function, Kind, Node, Operator};
use crate::number::{Arithmetic, Fraction64, Ratio};
use lists::{Frame, Listed, steps};

#[derive(Clone)]
pub(crate) struct Compiled<V>(Shape<V>);

#[derive(Clone)]
enum Shape<V> {
    Number(Fraction64),
    Input(V),
    Term(Box<Term>),
    /// A term whose numbers change.
    Dice(Form, Box<[Compiled<V>]>),
    Chain(Box<Compiled<V>>, Vec<(Operator, Compiled<V>)>),
    Call(Function, Box<[Compiled<V>]>),
    Listed(Box<Listed<V>>),
}

impl<V: Copy> Formula<V> {
    /// `known` gives each input that never changes.
    pub(crate) fn compile(&self, known: &dyn Fn(V) -> Option<Ratio>) -> Compiled<V> {
        Compiler { known, is_in_loop: false }.number(&self.root)
    }
}

#[derive(Clone, Copy)]
struct Compiler<'a, V> {
    known: &'a dyn Fn(V) -> Option<Ratio>,
    is_in_loop: bool,
}

impl<V: Copy> Compiler<'_, V> {
    /// Evaluates a node now, if it is constant. In a loop that must take none of the loop's steps, or
    /// the compiled formula could finish where the formula itself passes their limit.
    fn fold<R>(
        self,
        node: &Node<V>,
        evaluate: impl FnOnce(&dyn Fn(V) -> Ratio, Locals<V, Ratio>) -> Option<R>,
    ) -> Option<Option<R>> {
        let mut is_constant = !node.random;
        node.inputs(&mut |input| is_constant = is_constant && (self.known)(input).is_some());
        node.locals(&mut |_| is_constant = false);
        let inputs = |input| (self.known)(input).unwrap_or_default();
        match (is_constant, self.is_in_loop) {
            (false, _) => None,
            (true, false) => Some(evaluate(&inputs, Scope::empty())),
            (true, true) => Scope::empty().looping_within(0, |s| evaluate(&inputs, s)).map(Some),
        }
    }

    fn constant(self, node: &Node<V>) -> Option<Fraction64> {
        let value = self.fold(node, |inputs, scope| node.value(inputs, scope).ok())?;
        Some(value.map_or(Fraction64::UNKNOWN, |value| Fraction64::of(&value)))
    }

    fn number(self, node: &Node<V>) -> Compiled<V> {
        if let Some(constant) = self.constant(node) {
            return Compiled(Shape::Number(constant));
        }
        Compiled(match &node.kind {
            Kind::Input(input) => Shape::Input(*input),
            Kind::Dice(form, numbers) => {
                let fixed = numbers.iter().map(|number| self.constant(number)?.ratio());
                match fixed.collect::<Option<Vec<_>>>().map(|fixed| Term::new(*form, &fixed)) {
                    Some(Ok(term)) => Shape::Term(Box::new(term)),
                    _ => Shape::Dice(*form, self.numbers(numbers)),
                }
            }
            Kind::Chain(first, rest) => {
                let rest = rest.iter().map(|(operator, operand)| (*operator, self.number(operand)));
                Shape::Chain(Box::new(self.number(first)), rest.collect())
            }
            Kind::Number(_) | Kind::Call(Function::ChanceOf, _) => {
                Shape::Number(Fraction64::UNKNOWN)
            }
            Kind::Call(function, arguments) => Shape::Call(*function, self.numbers(arguments)),
            _ => Shape::Listed(Box::new(self.listed(node))),
        })
    }

    fn numbers(self, nodes: &[Node<V>]) -> Box<[Compiled<V>]> {
        nodes.iter().map(|node| self.number(node)).collect()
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
        self.roll_in(inputs, dice, None)
    }

    #[inline(always)]
    fn roll_in(
        &self,
        inputs: &impl Fn(V) -> Fraction64,
        dice: &mut impl FnMut(u64) -> Option<u64>,
        frame: Option<&Frame<V>>,
    ) -> Fraction64 {
        match &self.0 {
            Shape::Number(number) => *number,
            Shape::Input(input) => inputs(*input),
            Shape::Chain(first, rest) => first.chain(rest, inputs, dice, frame),
            Shape::Call(function, arguments) => call(*function, arguments, inputs, dice, frame),
            Shape::Term(term) => throw(term, dice, frame),
            Shape::Dice(form, numbers) => {
                changing_dice(*form, numbers, inputs, dice, frame).unwrap_or(Fraction64::UNKNOWN)
            }
            Shape::Listed(listed) => {
                listed.roll(inputs, dice, frame).unwrap_or(Fraction64::UNKNOWN)
            }
        }
    }

    fn chain(
        &self,
        rest: &[(Operator, Self)],
        inputs: &impl Fn(V) -> Fraction64,
        dice: &mut impl FnMut(u64) -> Option<u64>,
        frame: Option<&Frame<V>>,
    ) -> Fraction64 {
        let mut left = self.roll_in(inputs, dice, frame);
        for (operator, right) in rest {
            left = match operator {
                _ if !left.is_known() => break,
                Operator::And if left.is_zero() => left,
                Operator::Or if !left.is_zero() => Fraction64::one(),
                _ => apply(*operator, left, right.roll_in(inputs, dice, frame)),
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
    frame: Option<&Frame<V>>,
) -> Fraction64 {
    let mut values = [Fraction64::one(); 3];
    for (value, argument) in values.iter_mut().zip(arguments) {
        *value = argument.roll_in(inputs, dice, frame);
        if !value.is_known() {
            return Fraction64::UNKNOWN;
        } else if function == Function::If {
            return arguments[1 + usize::from(value.is_zero())].roll_in(inputs, dice, frame);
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
fn throw<V>(
    term: &Term,
    dice: &mut impl FnMut(u64) -> Option<u64>,
    frame: Option<&Frame<V>>,
) -> Fraction64 {
    if !steps(frame).afford(term.count().into()) {
        return Fraction64::UNKNOWN;
    }
    let total = term.roll(&mut |sides| dice(sides).ok_or(())).ok();
    total.and_then(|total| total.try_into().ok()).map_or(Fraction64::UNKNOWN, Fraction64::whole)
}

#[inline(never)]
fn changing_dice<V: Copy>(
    form: Form,
    numbers: &[Compiled<V>],
    inputs: &dyn Fn(V) -> Fraction64,
    mut dice: &mut dyn FnMut(u64) -> Option<u64>,
    frame: Option<&Frame<V>>,
) -> Option<Fraction64> {
    let mut values = [Ratio::ZERO; Term::NUMBERS];
    for (value, number) in values.iter_mut().zip(numbers) {
        *value = number.known(inputs, dice, frame)?.ratio()?;
    }
    Some(throw(&Term::new(form, &values).ok()?, &mut dice, frame))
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

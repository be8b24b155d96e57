//! The tree of a formula.

use std::ops::Range;

use crate::error::Error;
use crate::number::Ratio;
use crate::place::Place;

/// A checked formula. `V` stands for whatever its names were resolved to.
///
/// Truth is a number: a comparison gives 1 or 0, and anything but 0 is true.
#[derive(Clone, Debug)]
pub(crate) struct Formula<V> {
    pub(super) root: Node<V>,
    pub(super) text: Box<str>,
    pub(super) place: Option<Place>,
    /// Whether it has a `%` or a `prd`.
    pub(super) percent: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Node<V> {
    pub(super) kind: Kind<V>,
    pub(super) bytes: Range<usize>,
    /// Whether evaluating it may roll dice.
    pub(super) random: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Kind<V> {
    Number(Ratio),
    Input(V),
    /// `count` dice of so many sides.
    Dice {
        count: u32,
        sides: u64,
    },
    /// Operators of one precedence, applied left to right. A long sum is therefore not deep.
    Chain(Box<Node<V>>, Vec<(Operator, Node<V>)>),
    Call(Function, Vec<Node<V>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Mod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Negate,
    Not,
    If,
    Clamp,
    Floor,
    Ceil,
    Round,
    Abs,
    Pow,
    Prd,
    Uniform,
    ChanceOf,
}

/// A function whose argument is an outcome's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Since,
    Got,
}

impl<V> Node<V> {
    /// Visits this node and all below it, left to right.
    pub(super) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        match &self.kind {
            Kind::Number(_) | Kind::Input(_) | Kind::Dice { .. } => {}
            Kind::Chain(first, rest) => {
                first.visit(visitor);
                rest.iter().for_each(|(_, operand)| operand.visit(visitor));
            }
            Kind::Call(_, arguments) => {
                arguments.iter().for_each(|argument| argument.visit(visitor))
            }
        }
    }
}

impl<V: Copy> Formula<V> {
    /// The formula as it was written.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Whether it rolls dice outside `chance_of`.
    pub(crate) fn is_random(&self) -> bool {
        self.root.random
    }

    /// Everything that it reads, with repeats.
    pub(crate) fn inputs(&self) -> Vec<V> {
        let mut inputs = Vec::new();
        self.root.visit(&mut |node| {
            if let Kind::Input(input) = node.kind {
                inputs.push(input);
            }
        });
        inputs
    }

    /// Whether it has a `%` or a `prd`, or reads an input for which `is_percent` holds.
    pub(crate) fn reaches_percent(&self, is_percent: impl Fn(V) -> bool) -> bool {
        self.percent || self.inputs().into_iter().any(is_percent)
    }

    /// Points an error at the whole formula, unless it has a place.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.within(&self.text, 0..self.text.len(), self.place.as_ref())
    }

    /// Points a fault at its part of the formula.
    #[cold]
    pub(super) fn locate(&self, fault: Fault) -> Error {
        fault.locate(&self.text, self.place.as_ref())
    }
}

/// An error, and the bytes of the formula that caused it.
pub(super) struct Fault(Box<(Error, Range<usize>)>);

impl Fault {
    #[cold]
    pub(super) fn new(error: Error, bytes: &Range<usize>) -> Self {
        Self(Box::new((error, bytes.clone())))
    }

    pub(super) fn locate(self, text: &str, place: Option<&Place>) -> Error {
        let (error, bytes) = *self.0;
        error.within(text, bytes, place)
    }
}

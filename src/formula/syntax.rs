//! The tree of a formula.

use std::ops::Range;
use std::sync::Arc;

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
    /// What evaluating it once costs, if that is in a loop.
    pub(super) steps: u32,
}

/// The parser has checked that numbers and lists each stand where they belong. `Let` and `if` give
/// whichever their last part does.
#[derive(Clone, Debug)]
pub(super) enum Kind<V> {
    Number(Ratio),
    Input(V),
    /// The number in a [`Binding`]'s slot.
    Local(usize),
    /// A term of dice, with the numbers that `Term::new` takes.
    Dice(Form, Vec<Node<V>>),
    /// Operators of one precedence, applied left to right. A long sum is therefore not deep.
    Chain(Box<Node<V>>, Vec<(Operator, Node<V>)>),
    Call(Function, Vec<Node<V>>),
    Let(Box<Binding<V>>),
    /// The body's values for each item of a list, joined by `+`, `and`, `or`, `min` or `max`.
    Loop(Operator, Box<Binding<V>>),
    /// A list and an index, and what messages call the list.
    Index(Box<[Node<V>; 2]>, Box<str>),
    Length(Box<Node<V>>),

    // The rest are lists.
    Named(Arc<List<V>>),
    /// The list in a [`Binding`]'s slot.
    LocalList(usize),
    Items(Vec<Node<V>>),
    /// The first and the last whole number. Only a loop or a binder has one.
    Range(Box<[Node<V>; 2]>),
    /// A count, and an item that is evaluated so many times.
    Fill(Box<[Node<V>; 2]>),
    Sort(Box<Node<V>>),
}

/// A local name: for a `let`'s value, or for each item of a loop's.
#[derive(Clone, Debug)]
pub(super) struct Binding<V> {
    /// How many other locals the body can see.
    pub(super) slot: usize,
    pub(super) value: Node<V>,
    pub(super) body: Node<V>,
}

/// How a term of dice is written, apart from its numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    /// Whether the faces count from -1 instead of 1.
    pub(super) is_fudge: bool,
    pub(super) rerolls: bool,
    pub(super) explosion: Explosion,
    pub(super) ending: Ending,
}

/// The faces on which a die is thrown again and added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Explosion {
    Never,
    Top,
    From,
}

/// What is made of the finished dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Sum,
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
    Successes(Operator),
}

/// A list that has a name. Each item is an ordinary input.
#[derive(Clone, Debug)]
pub(crate) struct List<V> {
    pub(crate) name: Arc<str>,
    /// A lookup's keys, ascending. Without them the items count from 0.
    pub(crate) keys: Option<Box<[i64]>>,
    pub(crate) items: Box<[V]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    Xor,
    Gcd,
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
    Isqrt,
    IsPrime,
    Uniform,
    ChanceOf,
}

/// A function whose argument is an outcome's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Since,
    Got,
}

impl<V> Kind<V> {
    /// What it costs in a loop, apart from its parts.
    pub(super) fn steps(&self) -> u32 {
        match self {
            Self::Call(Function::Prd, _) => 10_000,
            Self::Call(Function::Pow, _) => 500,
            Self::Call(Function::IsPrime, _) => 5,
            _ => 1,
        }
    }

    /// Visits the nodes just below it, left to right.
    pub(super) fn parts<'a>(&'a self, visitor: &mut impl FnMut(&'a Node<V>)) {
        match self {
            Self::Number(_) | Self::Input(_) | Self::Named(_) => {}
            Self::Local(_) | Self::LocalList(_) => {}
            Self::Chain(first, rest) => {
                visitor(first);
                rest.iter().for_each(|(_, operand)| visitor(operand));
            }
            Self::Dice(_, parts) | Self::Call(_, parts) | Self::Items(parts) => {
                parts.iter().for_each(visitor);
            }
            Self::Let(binding) | Self::Loop(_, binding) => {
                visitor(&binding.value);
                visitor(&binding.body);
            }
            Self::Index(pair, _) | Self::Range(pair) | Self::Fill(pair) => {
                pair.iter().for_each(visitor);
            }
            Self::Length(list) | Self::Sort(list) => visitor(list),
        }
    }
}

impl<V: Copy> Node<V> {
    pub(super) fn new(kind: Kind<V>, bytes: Range<usize>) -> Self {
        let mut random = matches!(kind, Kind::Dice(..) | Kind::Call(Function::Uniform, _));
        let mut steps = kind.steps();
        kind.parts(&mut |part| {
            random |= part.random;
            steps = steps.saturating_add(part.steps);
        });
        // An inner loop pays for its own turns.
        if let Kind::Loop(_, binding) = &kind {
            steps = binding.value.steps.saturating_add(1);
        }
        random &= !matches!(kind, Kind::Call(Function::ChanceOf, _));
        Self { kind, bytes, random, steps }
    }

    pub(super) fn is_list(&self) -> bool {
        match &self.kind {
            Kind::Named(_) | Kind::LocalList(_) | Kind::Items(_) => true,
            Kind::Range(_) | Kind::Fill(_) | Kind::Sort(_) => true,
            Kind::Let(binding) => binding.body.is_list(),
            Kind::Call(Function::If, arguments) => arguments[2].is_list(),
            _ => false,
        }
    }

    /// Visits this node and all below it, left to right.
    pub(super) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        self.kind.parts(&mut |part| part.visit(visitor));
    }

    /// Visits each input that it may read.
    pub(super) fn inputs(&self, visitor: &mut impl FnMut(V)) {
        self.visit(&mut |node| match &node.kind {
            Kind::Input(input) => visitor(*input),
            Kind::Named(list) => list.items.iter().for_each(|item| visitor(*item)),
            _ => {}
        });
    }

    /// Visits the slot of each local that it reads and does not bind itself.
    pub(super) fn locals(&self, visitor: &mut impl FnMut(usize)) {
        // An inner binding has a higher slot than any local from outside.
        let mut own = usize::MAX;
        self.visit(&mut |node| match &node.kind {
            Kind::Let(binding) | Kind::Loop(_, binding) => own = own.min(binding.slot),
            Kind::Local(slot) | Kind::LocalList(slot) if *slot < own => visitor(*slot),
            _ => {}
        });
    }

    /// Points an error at this part of the formula.
    #[cold]
    pub(super) fn fault(&self, error: Error) -> Fault {
        Fault::new(error, &self.bytes)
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

    /// What evaluating it once costs, unless it has loops or `chance_of`.
    pub(crate) fn steps(&self) -> Option<u64> {
        let mut is_bounded = true;
        self.root.visit(&mut |node| {
            is_bounded &= !matches!(
                node.kind,
                Kind::Loop(..) | Kind::Fill(_) | Kind::Sort(_) | Kind::Call(Function::ChanceOf, _)
            );
        });
        is_bounded.then_some(self.root.steps.into())
    }

    /// The input that it is, if it is no more.
    pub(crate) fn input(&self) -> Option<V> {
        if let Kind::Input(input) = self.root.kind { Some(input) } else { None }
    }

    /// Everything that it may read, with repeats. An index may read any item of its list.
    pub(crate) fn inputs(&self) -> Vec<V> {
        let mut inputs = Vec::new();
        self.root.inputs(&mut |input| inputs.push(input));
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

//! A formula as a sum of multiples of its inputs, and a remainder.

use super::dice::Term;
use super::syntax::{Ending, Formula, Function, Kind, Node, Operator};
use crate::number::Ratio;

pub(crate) struct Split<V> {
    /// Each input with its factor, once.
    pub(crate) terms: Vec<(V, Ratio)>,
    pub(crate) rest: Formula<V>,
}

struct Splitter<'a, V> {
    is_term: &'a dyn Fn(V) -> bool,
    known: &'a dyn Fn(V) -> Option<Ratio>,
    terms: Vec<(V, Ratio)>,
    /// The other parts, with their factors.
    rest: Vec<(Node<V>, Ratio)>,
}

impl<V: Copy + PartialEq> Formula<V> {
    /// Only inputs for which `is_term` holds become terms, and `known` gives those that never change.
    pub(crate) fn split(
        &self,
        is_term: &dyn Fn(V) -> bool,
        known: &dyn Fn(V) -> Option<Ratio>,
    ) -> Split<V> {
        let mut splitter = Splitter { is_term, known, terms: Vec::new(), rest: Vec::new() };
        splitter.add(&self.root, Ratio::ONE);
        let Splitter { mut terms, rest, .. } = splitter;
        terms.retain(|term| !term.1.is_zero());
        Split { terms, rest: self.sum(rest) }
    }

    /// As a number of like dice, one of those, and a remainder, if it adds up any such dice. It
    /// takes the term that has the most.
    pub(crate) fn dice_apart(&self, inputs: &dyn Fn(V) -> Ratio) -> Option<(u64, Self, Self)> {
        let (is_term, known) = (&|_| false, &|input| Some(inputs(input)));
        let mut splitter = Splitter { is_term, known, terms: Vec::new(), rest: Vec::new() };
        splitter.add(&self.root, Ratio::ONE);
        let count = |(at, (node, _)): (usize, &(Node<V>, Ratio))| {
            let Kind::Dice(form, numbers) = &node.kind else { return None };
            let numbers =
                numbers.iter().map(|it| it.constant(known)).collect::<Option<Vec<_>>>()?;
            let count = Term::new(*form, &numbers).ok()?.count();
            matches!(form.ending, Ending::Sum | Ending::Successes(_)).then_some((count, at))
        };
        let (count, at) = splitter.rest.iter().enumerate().filter_map(count).max()?;
        let mut die = splitter.rest.remove(at);
        if let Kind::Dice(_, numbers) = &mut die.0.kind {
            numbers[0].kind = Kind::Number(Ratio::ONE);
        }
        Some((count.into(), self.sum(vec![die]), self.sum(splitter.rest)))
    }

    /// A sum of multiples of its parts.
    fn sum(&self, parts: Vec<(Node<V>, Ratio)>) -> Self {
        let node = |kind| Node::new(kind, self.root.bytes.clone());
        let multiple = |(part, factor)| {
            let times = vec![(Operator::Multiply, node(Kind::Number(factor)))];
            (Operator::Add, node(Kind::Chain(Box::new(part), times)))
        };
        let zero = Box::new(node(Kind::Number(Ratio::ZERO)));
        let root = node(Kind::Chain(zero, parts.into_iter().map(multiple).collect()));
        Self { root, ..self.clone() }
    }
}

impl<V: Copy + PartialEq> Splitter<'_, V> {
    /// The one factor of a product that is not constant, and the product of the others.
    fn multiple<'n>(
        &self,
        factors: impl Iterator<Item = (Operator, &'n Node<V>)>,
    ) -> Option<(&'n Node<V>, Ratio)> {
        let (mut moving, mut product) = (None, Ratio::ONE);
        for (operator, factor) in factors {
            match (operator, factor.constant(self.known)) {
                (Operator::Multiply, Some(constant)) => product *= constant,
                (Operator::Divide, Some(constant)) => product = product.checked_div(&constant)?,
                (Operator::Multiply, None) if moving.is_none() => moving = Some(factor),
                _ => return None,
            }
        }
        Some((moving?, product))
    }

    fn add(&mut self, node: &Node<V>, factor: Ratio) {
        let is_sum = |(it, _): &(Operator, _)| matches!(it, Operator::Add | Operator::Subtract);
        let inner = match &node.kind {
            Kind::Input(input) if (self.is_term)(*input) && (self.known)(*input).is_none() => {
                return match self.terms.iter_mut().find(|term| term.0 == *input) {
                    Some(term) => term.1 += factor,
                    None => self.terms.push((*input, factor)),
                };
            }
            Kind::Chain(first, rest) if rest.iter().all(is_sum) => {
                self.add(first, factor.clone());
                for (operator, term) in rest {
                    self.add(
                        term,
                        if *operator == Operator::Add { factor.clone() } else { -&factor },
                    );
                }
                return;
            }
            Kind::Chain(first, rest) => {
                let rest = rest.iter().map(|(operator, factor)| (*operator, factor));
                self.multiple([(Operator::Multiply, &**first)].into_iter().chain(rest))
            }
            Kind::Call(Function::Negate, parts) => Some((&parts[0], -Ratio::ONE)),
            Kind::Call(Function::If, parts) => parts[0]
                .constant(self.known)
                .map(|holds| (&parts[1 + usize::from(holds.is_zero())], Ratio::ONE)),
            _ => None,
        };
        match inner {
            Some((inner, multiple)) => self.add(inner, factor * multiple),
            None => self.rest.push((node.clone(), factor)),
        }
    }
}

//! A formula as a sum of multiples of its inputs, and a remainder.

use super::syntax::{Formula, Function, Kind, Node, Operator};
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
    rest: Vec<(Operator, Node<V>)>,
}

impl<V: Copy + PartialEq> Formula<V> {
    /// For one without dice. Only inputs for which `is_term` holds become terms, and `known` gives
    /// those that never change.
    pub(crate) fn split(
        &self,
        is_term: &dyn Fn(V) -> bool,
        known: &dyn Fn(V) -> Option<Ratio>,
    ) -> Split<V> {
        let mut splitter = Splitter { is_term, known, terms: Vec::new(), rest: Vec::new() };
        splitter.add(&self.root, Ratio::ONE);
        let Splitter { mut terms, rest, .. } = splitter;
        terms.retain(|term| !term.1.is_zero());
        let node = |kind| Node::new(kind, self.root.bytes.clone());
        let root = node(Kind::Chain(Box::new(node(Kind::Number(Ratio::ZERO))), rest));
        Split { terms, rest: Self { root, ..self.clone() } }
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
        if let Some((inner, multiple)) = inner {
            return self.add(inner, factor * multiple);
        }
        let part = |kind| Node::new(kind, node.bytes.clone());
        let times = vec![(Operator::Multiply, part(Kind::Number(factor)))];
        self.rest.push((Operator::Add, part(Kind::Chain(Box::new(node.clone()), times))));
    }
}

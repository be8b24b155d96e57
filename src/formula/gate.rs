//! The parts of a condition that only ask whether enough counts have reached their marks.
//!
//! `a >= 1 and b >= 2`, `min(a, b) > 0` and `(a >= 1) + (b >= 1) + (c >= 1) >= 2` are all gates.
//! Counts of one gate that have one mark can stand for each other.

use rustc_hash::FxHashMap;

use super::syntax::{Formula, Kind, Node, Operator};
use crate::number::Ratio;

/// Counts are known by their numbers.
#[derive(Clone)]
pub(crate) enum Gate {
    /// A count is at least this mark, which is above 0.
    Item(usize, u64),
    /// So many of the parts hold. Without a number, only how many hold matters.
    Of(Option<usize>, Vec<Gate>),
    /// A count that is read in any other way.
    Read(usize),
    /// Anything else, with what is in it.
    Other(Vec<Gate>),
}

impl Gate {
    /// Visits it and all that is in it.
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        if let Self::Of(_, parts) | Self::Other(parts) = self {
            parts.iter().for_each(|part| part.visit(visitor));
        }
    }

    /// For each of so many counts, the highest mark that it is compared with. `None` if it is read
    /// in any other way too.
    pub(crate) fn marks(&self, counts: usize) -> Vec<Option<u64>> {
        let mut marks = vec![Some(0); counts];
        self.visit(&mut |part| match *part {
            Self::Item(count, mark) => marks[count] = marks[count].map(|known| mark.max(known)),
            Self::Read(count) => marks[count] = None,
            Self::Of(..) | Self::Other(_) => {}
        });
        marks
    }
}

impl<V: Copy> Formula<V> {
    /// As a condition on the inputs that are a `count`: whole numbers from 0 up.
    pub(crate) fn gate(
        &self,
        count: &dyn Fn(V) -> Option<usize>,
        constant: &dyn Fn(V) -> Option<Ratio>,
    ) -> Gate {
        Reader { count, constant }.condition(&self.root.spelled_out())
    }

    /// The same for one whose value matters, and not just its truth.
    pub(crate) fn gate_of_value(
        &self,
        count: &dyn Fn(V) -> Option<usize>,
        constant: &dyn Fn(V) -> Option<Ratio>,
    ) -> Gate {
        Reader { count, constant }.number(&self.root.spelled_out())
    }
}

struct Reader<'a, V> {
    count: &'a dyn Fn(V) -> Option<usize>,
    constant: &'a dyn Fn(V) -> Option<Ratio>,
}

/// The operands of a chain that has only this operator, with those of like chains in it.
fn operands<V>(node: &Node<V>, operator: Operator) -> Vec<&Node<V>> {
    match &node.kind {
        Kind::Chain(first, rest) if rest.iter().all(|next| next.0 == operator) => {
            let all = std::iter::once(&**first).chain(rest.iter().map(|next| &next.1));
            all.flat_map(|part| operands(part, operator)).collect()
        }
        _ => vec![node],
    }
}

fn operator<V>(node: &Node<V>) -> Option<Operator> {
    if let Kind::Chain(_, rest) = &node.kind { rest.first().map(|next| next.0) } else { None }
}

impl<V: Copy> Reader<'_, V> {
    fn counted(&self, node: &Node<V>) -> Option<usize> {
        if let Kind::Input(input) = node.kind { (self.count)(input) } else { None }
    }

    /// The count in `min(count, 1)`.
    fn capped(&self, node: &Node<V>) -> Option<usize> {
        let is_one = |node: &Node<V>| node.constant(self.constant) == Some(Ratio::ONE);
        match operands(node, Operator::Min)[..] {
            [a, b] => {
                self.counted(a).filter(|_| is_one(b)).or(self.counted(b).filter(|_| is_one(a)))
            }
            _ => None,
        }
    }

    /// Whether it is always 0 or 1.
    fn is_truth(&self, node: &Node<V>) -> bool {
        use Operator::{And, AtLeast, AtMost, Equal, Greater, Less, Or, Unequal};
        matches!(
            operator(node),
            Some(And | Or | Equal | Unequal | Less | AtMost | Greater | AtLeast)
        ) || self.capped(node).is_some()
    }

    /// Whether it is a count, a sum of truths, or the least or the most of such.
    fn is_measure(&self, node: &Node<V>) -> bool {
        match operator(node) {
            Some(it @ (Operator::Min | Operator::Max)) if self.capped(node).is_none() => {
                operands(node, it).into_iter().all(|part| self.is_measure(part))
            }
            _ if self.counted(node).is_some() => true,
            _ => operands(node, Operator::Add).into_iter().all(|part| self.is_truth(part)),
        }
    }

    fn at_least(&self, measure: &Node<V>, mark: u64) -> Gate {
        if let Some(count) = self.counted(measure) {
            return Gate::Item(count, mark);
        }
        if let Some(it @ (Operator::Min | Operator::Max)) = operator(measure)
            && self.capped(measure).is_none()
        {
            let parts = operands(measure, it).into_iter().map(|part| self.at_least(part, mark));
            return joined(it == Operator::Min, parts.collect());
        }
        let parts = operands(measure, Operator::Add).into_iter().map(|part| self.condition(part));
        let (parts, need) =
            (parts.collect::<Vec<_>>(), usize::try_from(mark).unwrap_or(usize::MAX));
        match need == 1 || need == parts.len() {
            true => joined(need > 1, parts),
            false => Gate::Of(Some(need), parts),
        }
    }

    /// What a comparison asks to be at least what, if it asks just that.
    fn compared<'a>(&self, node: &'a Node<V>) -> Option<(&'a Node<V>, u64)> {
        let Kind::Chain(left, rest) = &node.kind else { return None };
        let [(operator, right)] = &rest[..] else { return None };
        let (measure, other) = match operator {
            Operator::AtLeast | Operator::Greater => (&**left, right),
            Operator::AtMost | Operator::Less => (right, &**left),
            Operator::Equal | Operator::Unequal if self.is_measure(left) => (&**left, right),
            Operator::Equal | Operator::Unequal => (right, &**left),
            _ => return None,
        };
        let bound = self.is_measure(measure).then(|| other.constant(self.constant))??;
        let terms = operands(measure, Operator::Add);
        let mark = match operator {
            Operator::AtLeast | Operator::AtMost => -(-bound).floor(),
            Operator::Greater | Operator::Less => bound.floor() + Ratio::ONE,
            Operator::Unequal if bound.is_zero() => Ratio::ONE,
            Operator::Equal if bound == terms.len().into() && self.is_truth(terms[0]) => bound,
            _ => return None,
        };
        Some((measure, mark.to_i64().filter(|&mark| mark > 0)?.unsigned_abs()))
    }

    fn condition(&self, node: &Node<V>) -> Gate {
        if let Some(it @ (Operator::And | Operator::Or)) = operator(node) {
            let parts = operands(node, it).into_iter().map(|part| self.condition(part));
            return joined(it == Operator::And, parts.collect());
        }
        if let Kind::Chain(only, rest) = &node.kind
            && rest.is_empty()
        {
            return self.condition(only);
        }
        match (self.capped(node), self.compared(node)) {
            (Some(count), _) => Gate::Item(count, 1),
            (_, Some((measure, mark))) => self.at_least(measure, mark),
            _ if !self.is_truth(node) && self.is_measure(node) => self.at_least(node, 1),
            _ => self.parts(node),
        }
    }

    /// Something whose value matters.
    fn number(&self, node: &Node<V>) -> Gate {
        if self.is_truth(node) { self.condition(node) } else { self.parts(node) }
    }

    fn parts(&self, node: &Node<V>) -> Gate {
        let (mut parts, mut added) = (Vec::new(), Vec::new());
        match &node.kind {
            Kind::Input(_) | Kind::Named(_) => {
                node.inputs(&mut |input| parts.extend((self.count)(input).map(Gate::Read)));
            }
            _ if operands(node, Operator::Add).len() > 1 => {
                for term in operands(node, Operator::Add) {
                    if self.is_truth(term) { &mut added } else { &mut parts }
                        .push(self.number(term));
                }
                parts.push(Gate::Of(None, added));
            }
            kind => kind.parts(&mut |part| parts.push(self.number(part))),
        }
        Gate::Other(parts)
    }
}

/// All of the parts, or else any, with like gates among them opened and each count named once.
fn joined(is_all: bool, parts: Vec<Gate>) -> Gate {
    let need = |count: usize| if is_all { count } else { 1 };
    let opened = parts.into_iter().flat_map(|part| match part {
        Gate::Of(Some(own), parts) if own == need(parts.len()) => parts,
        part => vec![part],
    });
    let (mut all, mut places) = (Vec::new(), FxHashMap::default());
    for part in opened {
        if let Gate::Item(count, mark) = part {
            let place = *places.entry(count).or_insert(all.len());
            if let Some(Gate::Item(_, known)) = all.get_mut(place) {
                *known = if is_all { mark.max(*known) } else { mark.min(*known) };
                continue;
            }
        }
        all.push(part);
    }
    if all.len() == 1 { all.remove(0) } else { Gate::Of(Some(need(all.len())), all) }
}

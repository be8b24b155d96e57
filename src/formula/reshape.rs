//! What can be read off a formula's shape, and the formulas that are made from it.

use super::list::range_length;
use super::reach::{End, Reach};
use super::scope::Scope;
use super::syntax::{Binding, Formula, Function, Kind, Node, Operator};
use crate::error::{Error, Result};
use crate::number::Ratio;

/// The value of each input that never changes.
type Known<'a, V> = &'a dyn Fn(V) -> Option<Ratio>;

/// The least whole number that both whole numbers divide.
pub(crate) fn common_multiple(a: &Ratio, b: &Ratio) -> Ratio {
    a * (a / b).denominator()
}

impl<V: Copy> Node<V> {
    /// Its value, if that never changes.
    pub(super) fn constant(&self, known: Known<'_, V>) -> Option<Ratio> {
        let mut is_constant = !self.random;
        self.inputs(&mut |input| is_constant &= known(input).is_some());
        self.locals(&mut |_| is_constant = false);
        let inputs = |input| known(input).unwrap_or_default();
        is_constant.then(|| self.value(&inputs, Scope::empty()).ok())?
    }

    /// Visits the nodes below this one, and then this one.
    fn rewrite(&mut self, visitor: &mut dyn FnMut(&mut Self)) {
        let mut each = |part: &mut Self| part.rewrite(visitor);
        match &mut self.kind {
            Kind::Number(_) | Kind::Input(_) | Kind::Named(_) => {}
            Kind::Local(_) | Kind::LocalList(_) => {}
            Kind::Chain(first, rest) => {
                each(first);
                rest.iter_mut().for_each(|(_, part)| each(part));
            }
            Kind::Dice(_, parts) | Kind::Call(_, parts) | Kind::Items(parts) => {
                parts.iter_mut().for_each(each);
            }
            Kind::Let(binding) | Kind::Loop(_, binding) => {
                each(&mut binding.value);
                each(&mut binding.body);
            }
            Kind::Index(pair, _) | Kind::Range(pair) | Kind::Fill(pair) => {
                pair.iter_mut().for_each(each);
            }
            Kind::Length(list) | Kind::Sort(list) => each(list),
        }
        visitor(self);
    }

    /// `self`, and then an operator with another node.
    fn joined(self, operator: Operator, other: Kind<V>) -> Self {
        let (bytes, other) = (self.bytes.clone(), Self::new(other, self.bytes.clone()));
        Self::new(Kind::Chain(Box::new(self), vec![(operator, other)]), bytes)
    }

    /// The same with `if(c, 1, 0)` as `c != 0`, and with short loops over written lists as chains.
    /// It is for reading the shape, and not for rolling.
    pub(super) fn spelled_out(&self) -> Self {
        let is = |node: &Self, number| matches!(&node.kind, Kind::Number(it) if *it == number);
        let mut all = self.clone();
        all.rewrite(&mut |node| match &node.kind {
            Kind::Call(Function::If, parts)
                if is(&parts[1], Ratio::ONE) && is(&parts[2], Ratio::ZERO) =>
            {
                *node = parts[0].clone().joined(Operator::Unequal, Kind::Number(Ratio::ZERO));
            }
            Kind::Loop(operator, binding) => {
                if let Some(chain) = binding.unrolled(*operator) {
                    *node = Self::new(chain, node.bytes.clone());
                }
            }
            _ => {}
        });
        all
    }

    fn parts_of_one(&self, known: Known<'_, V>, of_input: &dyn Fn(V) -> Ratio) -> Ratio {
        if let Some(constant) = (!self.is_list()).then(|| self.constant(known)).flatten() {
            return constant.denominator();
        }
        let of = |node: &Self| node.parts_of_one(known, of_input);
        let mut parts = Ratio::ONE;
        match &self.kind {
            Kind::Input(input) => parts = of_input(*input),
            Kind::Named(list) => {
                list.items.iter().for_each(|&it| parts = common_multiple(&parts, &of_input(it)));
            }
            Kind::Call(Function::Floor | Function::Ceil | Function::Round, _) | Kind::Dice(..) => {}
            Kind::Chain(first, rest) => {
                parts = rest.iter().fold(of(first), |parts, (operator, part)| {
                    match (operator, part.constant(known).filter(|it| !it.is_zero())) {
                        (Operator::Multiply, _) => parts * of(part),
                        (Operator::Divide, Some(divisor)) => parts * divisor.numerator().abs(),
                        _ if operator.holds(std::cmp::Ordering::Equal).is_some() => Ratio::ONE,
                        _ => common_multiple(&parts, &of(part)),
                    }
                });
            }
            other => other.parts(&mut |part| parts = common_multiple(&parts, &of(part))),
        }
        parts
    }
}

impl<V: Copy> Binding<V> {
    /// A loop's body for each of several written items. That must be short and read its item once,
    /// so that nested loops do not multiply.
    fn unrolled(&self, operator: Operator) -> Option<Kind<V>> {
        const SHORT: usize = 16;
        let Kind::Items(items) = &self.value.kind else { return None };
        let is_item = |node: &Node<V>| matches!(node.kind, Kind::Local(slot) if slot == self.slot);
        let (mut size, mut reads, mut binds) = (0, 0, false);
        self.body.visit(&mut |node| {
            (size, reads) = (size + 1, reads + usize::from(is_item(node)));
            binds |= matches!(node.kind, Kind::Let(_) | Kind::Loop(..));
        });
        (items.len() > 1 && size <= SHORT && reads == 1 && !binds).then_some(())?;
        let mut bodies = items.iter().map(|item| {
            let mut body = self.body.clone();
            body.rewrite(&mut |node| {
                if is_item(node) {
                    node.clone_from(item);
                }
            });
            body
        });
        Some(Kind::Chain(Box::new(bodies.next()?), bodies.map(|it| (operator, it)).collect()))
    }
}

impl<V: Copy> Formula<V> {
    /// Makes it read other inputs, but for the items of lists.
    pub(crate) fn replace_inputs(&mut self, other: impl Fn(V) -> V) {
        self.root.rewrite(&mut |node| {
            if let Kind::Input(input) = &mut node.kind {
                *input = other(*input);
            }
        });
    }

    /// Makes it read each input for which `parts` is given as so many parts of 1.
    pub(crate) fn count_in_parts(&mut self, parts: impl Fn(V) -> Option<Ratio>) {
        self.root.rewrite(&mut |node| {
            if let Kind::Input(input) = node.kind
                && let Some(parts) = parts(input)
            {
                *node = node.clone().joined(Operator::Divide, Kind::Number(parts));
            }
        });
    }

    /// Into how many parts 1 must be cut for all its values to be whole, if `of_input` says that
    /// of the inputs. It is a guess for powers and for division by what changes.
    pub(crate) fn parts_of_one(&self, known: Known<'_, V>, of_input: &dyn Fn(V) -> Ratio) -> Ratio {
        self.root.parts_of_one(known, of_input)
    }

    /// For a binder's values: all that they can ever be, of which there may be at most so many.
    pub(crate) fn possible_items(&self, known: Known<'_, V>, most: usize) -> Result<Vec<Ratio>> {
        let refused = |cause: String, cure: &str| Err(self.blame(Error::invalid(cause).cure(cure)));
        let Kind::Range(ends) = &self.root.kind else {
            if self.inputs().into_iter().any(|input| known(input).is_none()) {
                let cure = "list all values that can matter, and choose among them with `when`";
                return refused("this list changes in play".into(), cure);
            }
            return self.items(&|input| known(input).unwrap_or_default());
        };
        let reach = |input| known(input).map_or(Reach::between(None, None), Reach::exactly);
        let [first, last] = [0, 1].map(|end| Self { root: ends[end].clone(), ..self.clone() });
        for end in [&first, &last] {
            if end.inputs().into_iter().all(|input| known(input).is_some())
                && !end.value(&|input| known(input).unwrap_or_default())?.is_integer()
            {
                let cause = "an end of this range is not whole".into();
                return refused(cause, "round it with floor(...)");
            }
        }
        let (End::At(first), End::At(last)) = (first.reach(&reach).low, last.reach(&reach).high)
        else {
            let cure = "give it bounds that always hold, as in 1..min(gold, 100)";
            return refused("this range changes in play, and nothing bounds it".into(), cure);
        };
        let (first, last) = (-(-first).floor(), last.floor());
        let length = range_length(&first, &last, most).map_err(|error| self.blame(error))?;
        Ok((0..length).map(|step| &first + Ratio::from(step)).collect())
    }

    /// For a binder's range: the condition that it includes a value. A list has none.
    pub(crate) fn including(self, value: &Ratio) -> Option<Self> {
        let Kind::Range(ends) = self.root.kind else { return None };
        let ([first, last], number) = (*ends, || Kind::Number(value.clone()));
        let last = last.joined(Operator::AtLeast, number());
        let root = first.joined(Operator::AtMost, number()).joined(Operator::And, last.kind);
        Some(Self { root, ..self })
    }
}

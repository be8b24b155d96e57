//! Finds a formula's distribution or its mean from those of its parts.
//!
//! A part is looked at only in the cases that reach it, so a branch that is never taken cannot fail.

use std::cell::RefCell;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::{Answer, Distribution, Histogram, LongSum, Outline};
use crate::error::{Error, Result};
use crate::formula::dice::Term;
use crate::formula::functions::truth;
use crate::formula::list::{self, Items, Locals, Value};
use crate::formula::syntax::{Binding, Fault, Function, Kind, Node, Operator};
use crate::formula::uniform::Faces;
use crate::formula::ways::{MAX_VALUES, pay, too_wide};
use crate::number::Ratio;

/// The most items in all the lists that one list with dice can be.
const MAX_ITEMS_LISTED: usize = 4_000_000;

#[cold]
fn too_many_lists() -> Error {
    Error::limit(format!("the ways for this list to fall pass the limit of {MAX_ITEMS_LISTED} items that analysis can list"))
        .cure("sort it, shorten it, or use a term such as 8d10kh3; rolling has no such limit")
}

type Found<A> = Result<A, Fault>;
type OfNumbers<'a, V, A> = dyn Fn(Walk<V>, &[Ratio]) -> Found<A> + 'a;

/// A list whose items fall independently of one another.
enum Parts<V> {
    Fixed(Items<V, Ratio>),
    Each(Vec<Distribution>),
    Alike(usize, Distribution),
}

impl<V: Copy> Parts<V> {
    fn len(&self) -> usize {
        match self {
            Self::Fixed(items) => items.len(),
            Self::Each(items) => items.len(),
            Self::Alike(length, _) => *length,
        }
    }

    fn get(&self, place: usize, inputs: &dyn Fn(V) -> Ratio) -> Distribution {
        match self {
            Self::Fixed(items) => Distribution::certain(items.get(place, inputs)),
            Self::Each(items) => items[place].clone(),
            Self::Alike(_, item) => item.clone(),
        }
    }

    /// A number that the lists which it can be, sorted if `sorts`, do not fall short of.
    fn fewest_lists(&self, sorts: bool) -> usize {
        match self {
            Self::Each(items) if !sorts => {
                items.iter().fold(1, |lists, item| item.values.len().saturating_mul(lists))
            }
            Self::Alike(length, item) => {
                let values = item.values.len();
                let longer = |lists: usize, n| match sorts {
                    true => Some(lists.checked_mul(values + n - 1)? / n),
                    false => lists.checked_mul(values),
                };
                (1..=*length).try_fold(1, longer).unwrap_or(usize::MAX)
            }
            _ => 1,
        }
    }

    fn find(&self, index: &Ratio, name: &str) -> Result<usize> {
        match self {
            Self::Fixed(items) => items.find(index, name),
            _ => list::find(name, None, self.len(), index),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Walk<'a, V> {
    inputs: &'a dyn Fn(V) -> Ratio,
    scope: Locals<'a, V, Ratio>,
    /// The terms that were met in loops, where they are likely to be met again.
    terms: &'a RefCell<FxHashMap<Term, Distribution>>,
}

impl<V: Copy> Walk<'_, V> {
    pub(super) fn start<R>(
        inputs: &dyn Fn(V) -> Ratio,
        scope: Locals<V, Ratio>,
        body: impl FnOnce(Walk<V>) -> R,
    ) -> R {
        let locals = |slot| scope.get(slot);
        let scope = Locals { locals: &locals, steps: scope.steps };
        body(Walk { inputs, scope, terms: &RefCell::default() })
    }

    fn with<R>(self, slot: usize, value: Value<V, Ratio>, body: impl FnOnce(Walk<V>) -> R) -> R {
        self.scope
            .with(slot, value, |scope| body(Walk { inputs: self.inputs, scope, terms: self.terms }))
    }

    fn looping<R>(self, body: impl FnOnce(Walk<V>) -> R) -> R {
        self.scope.looping(|scope| body(Walk { inputs: self.inputs, scope, terms: self.terms }))
    }

    /// Runs `body`, which goes through the cases of `node`. With dice those count as a loop.
    fn cases_of<R>(self, node: &Node<V>, body: impl FnOnce(Walk<V>) -> R) -> R {
        if node.random { self.looping(body) } else { body(self) }
    }

    fn pay(self, cost: usize, node: &Node<V>) -> Found<()> {
        pay(self.scope.steps, cost as u128).map_err(|error| node.fault(error))
    }

    pub(super) fn distribution(self, node: &Node<V>) -> Found<Distribution> {
        if !node.random {
            return node.value(self.inputs, self.scope).map(Distribution::certain);
        }
        match &node.kind {
            Kind::Chain(first, rest) => {
                rest.iter().try_fold(self.distribution(first)?, |left, (operator, right)| {
                    self.join(node, left, *operator, &|| self.distribution(right))
                })
            }
            Kind::Call(Function::If, arguments) => {
                self.each_branch(arguments, &|branch| self.distribution(branch))
            }
            Kind::Call(function, arguments) => self.call(node, *function, arguments),
            Kind::Dice(form, numbers) => self.each_choice(node, numbers, &|walk, numbers| {
                walk.term(node, Term::new(*form, numbers).map_err(|error| node.fault(error))?)
            }),
            Kind::Let(binding) => {
                self.each_binding(binding, &|walk| walk.distribution(&binding.body))
            }
            Kind::Loop(operator, binding) => {
                self.looping(|walk| walk.joined(node, *operator, binding))
            }
            Kind::Index(pair, name) => self.cases_of(&pair[0], |walk| {
                walk.each_parts(&pair[0], &|parts| {
                    walk.distribution(&pair[1])?.then(&|error| node.fault(error), |index| {
                        let place = parts.find(index, name).map_err(|error| node.fault(error))?;
                        let item = parts.get(place, walk.inputs);
                        walk.pay(item.values.len(), node).map(|()| item)
                    })
                })
            }),
            Kind::Length(list) => self.cases_of(list, |walk| {
                walk.each_parts(list, &|parts| Ok(Distribution::certain(parts.len().into())))
            }),
            _ => unreachable!("no other number has dice"),
        }
    }

    fn join(
        self,
        node: &Node<V>,
        left: Distribution,
        operator: Operator,
        right: &dyn Fn() -> Found<Distribution>,
    ) -> Found<Distribution> {
        let here = |error| node.fault(error);
        if !matches!(operator, Operator::And | Operator::Or) {
            return left.combine(operator, &right()?, self.scope.steps).map_err(here);
        }
        let truths = |all: Distribution| all.map(|value| Ok(truth(!value.is_zero()))).map_err(here);
        truths(left)?.then(&here, |left| match operator.shortcut(left) {
            Some(decided) => Ok(Distribution::certain(decided)),
            None => truths(right()?),
        })
    }

    fn call(
        self,
        node: &Node<V>,
        function: Function,
        arguments: &[Node<V>],
    ) -> Found<Distribution> {
        self.each_choice(node, arguments, &|_, chosen| {
            let results = match function {
                Function::Uniform => {
                    Faces::new(chosen).and_then(|faces| Distribution::uniform(&faces))
                }
                _ => function.apply(chosen).map(Distribution::certain),
            };
            let results = results.map_err(|error| node.fault(error))?;
            self.pay(results.values.len() * node.kind.steps() as usize, node).map(|()| results)
        })
    }

    fn term(self, node: &Node<V>, term: Term) -> Found<Distribution> {
        if let Some(known) = self.terms.borrow().get(&term) {
            return self.pay(known.values.len(), node).map(|()| known.clone());
        }
        let ways = term.ways(self.scope.steps).map_err(|error| node.fault(error))?;
        let total = ways.total();
        let values = ways.into_values().map(|(value, ways)| (value.into(), ways)).collect();
        let distribution = Distribution { values, total };
        if self.scope.steps.0.is_some() {
            self.terms.borrow_mut().insert(term, distribution.clone());
        }
        Ok(distribution)
    }

    fn joined(
        self,
        node: &Node<V>,
        operator: Operator,
        binding: &Binding<V>,
    ) -> Found<Distribution> {
        self.each_turn(operator, binding, &|parts| {
            let turn = |place| {
                let item = parts.get(place, self.inputs);
                self.each_number(binding, &item, &|walk| walk.distribution(&binding.body))
            };
            let mut places = 0..parts.len();
            let mut joined = match operator.start() {
                Some(start) => Distribution::certain(start.into()),
                None => turn(places.next().ok_or_else(|| node.fault(list::no_extreme(operator)))?)?,
            };
            for place in places {
                if joined.values.iter().all(|(value, _)| operator.shortcut(value).is_some()) {
                    break;
                }
                joined = self.join(node, joined, operator, &|| turn(place))?;
            }
            Ok(joined)
        })
    }

    pub(super) fn outline(self, node: &Node<V>) -> Found<Outline> {
        let here = |error| node.fault(error);
        let is_linear = |(operator, operand): &(Operator, Node<V>)| match operator {
            Operator::Add | Operator::Subtract | Operator::Multiply => true,
            Operator::Divide => !operand.random,
            _ => false,
        };
        match &node.kind {
            _ if !node.random => self.distribution(node)?.outline().map_err(here),
            Kind::Dice(form, numbers) => self.each_choice(node, numbers, &|walk, numbers| {
                let term = Term::new(*form, numbers).map_err(here)?;
                walk.pay(term.steps_of_mean(), node)?;
                match term.mean() {
                    Some(mean) => Ok(Outline { mean, is_natural: term.range().0 > 0 }),
                    None => walk.term(node, term)?.outline().map_err(here),
                }
            }),
            Kind::Call(Function::Uniform, ends) if ends.iter().all(|end| !end.random) => self
                .each_choice(node, ends, &|_, ends| {
                    Faces::new(ends).map_err(here)?;
                    let mean = Ratio::new(&ends[0] + &ends[1], 2);
                    Ok(Outline { mean, is_natural: ends.iter().all(is_natural) })
                }),
            Kind::Chain(first, rest) if rest.iter().all(is_linear) => {
                rest.iter().try_fold(self.outline(first)?, |left, (operator, right)| {
                    self.linear(left, *operator, self.outline(right)?).map_err(here)
                })
            }
            Kind::Call(Function::If, arguments) => {
                self.each_branch(arguments, &|branch| self.outline(branch))
            }
            Kind::Let(binding) => self.each_binding(binding, &|walk| walk.outline(&binding.body)),
            Kind::Loop(Operator::Add, binding) => self.looping(|walk| {
                walk.each_turn(Operator::Add, binding, &|parts| {
                    let nothing = Outline { mean: Ratio::ZERO, is_natural: parts.len() > 0 };
                    (0..parts.len()).try_fold(nothing, |sum, place| {
                        let item = parts.get(place, walk.inputs);
                        let turn =
                            walk.each_number(binding, &item, &|walk| walk.outline(&binding.body))?;
                        walk.linear(sum, Operator::Add, turn).map_err(here)
                    })
                })
            }),
            _ => self.distribution(node)?.outline().map_err(here),
        }
    }

    fn linear(self, left: Outline, operator: Operator, right: Outline) -> Result<Outline> {
        let grows = matches!(operator, Operator::Add | Operator::Multiply);
        let mean = self.scope.steps.apply(operator, &left.mean, &right.mean)?;
        Ok(Outline { mean, is_natural: grows && left.is_natural && right.is_natural })
    }

    // Each of the following asks `next` in every case that can arise, and mixes its answers.

    fn each_branch<A: Answer>(
        self,
        arguments: &[Node<V>],
        next: &dyn Fn(&Node<V>) -> Found<A>,
    ) -> Found<A> {
        let here = |error| arguments[0].fault(error);
        let condition = self.distribution(&arguments[0])?.map(|value| Ok(truth(!value.is_zero())));
        condition
            .map_err(here)?
            .then(&here, |holds| next(&arguments[if holds.is_zero() { 2 } else { 1 }]))
    }

    /// The cases are the values of the numbers that `node` takes.
    fn each_choice<A: Answer>(
        self,
        node: &Node<V>,
        numbers: &[Node<V>],
        next: &OfNumbers<V, A>,
    ) -> Found<A> {
        let open = numbers.iter().map(|number| self.distribution(number));
        let open = open.collect::<Found<Vec<_>>>()?;
        let choices = open.iter().fold(1, |all, next| next.values.len().saturating_mul(all));
        if choices as u128 > MAX_VALUES {
            return Err(node.fault(too_wide()));
        }
        self.pay(choices, node)?;
        match node.kind {
            // One term may take long, so many count as a loop.
            Kind::Dice(..) if choices > 1 => {
                self.looping(|walk| choose(node, &open, &[], &|n| next(walk, n)))
            }
            _ => choose(node, &open, &[], &|numbers| next(self, numbers)),
        }
    }

    /// The cases are what a `let` can name.
    fn each_binding<A: Answer>(
        self,
        binding: &Binding<V>,
        next: &dyn Fn(Walk<V>) -> Found<A>,
    ) -> Found<A> {
        let Binding { slot, value, body } = binding;
        self.cases_of(value, |walk| match value.is_list() {
            true => walk.each_list(value, false, &|items| {
                walk.pay(body.steps as usize, value)?;
                walk.with(*slot, Value::List(items), next)
            }),
            false => walk.each_number(binding, &walk.distribution(value)?, next),
        })
    }

    /// The cases are the `values` of a local.
    fn each_number<A: Answer>(
        self,
        Binding { slot, value, body }: &Binding<V>,
        values: &Distribution,
        next: &dyn Fn(Walk<V>) -> Found<A>,
    ) -> Found<A> {
        self.pay(values.values.len().saturating_mul(body.steps as usize), value)?;
        values.then(&|error| value.fault(error), |number| {
            self.with(*slot, Value::Number(number.clone()), next)
        })
    }

    /// The cases are the lists that a loop can go through.
    fn each_turn<A: Answer>(
        self,
        operator: Operator,
        binding: &Binding<V>,
        next: &dyn Fn(&Parts<V>) -> Found<A>,
    ) -> Found<A> {
        match &binding.value.kind {
            // Only a loop that may stop early cares for the order.
            Kind::Sort(list) if !matches!(operator, Operator::And | Operator::Or) => {
                self.each_parts(list, next)
            }
            _ => self.each_parts(&binding.value, next),
        }
    }

    /// The cases are as few as make the items of `list` independent.
    fn each_parts<A: Answer>(
        self,
        list: &Node<V>,
        next: &dyn Fn(&Parts<V>) -> Found<A>,
    ) -> Found<A> {
        let here = |error| list.fault(error);
        match &list.kind {
            _ if !list.random => next(&Parts::Fixed(list.list(self.inputs, self.scope)?)),
            Kind::Items(items) => next(&Parts::Each(
                items.iter().map(|item| self.distribution(item)).collect::<Found<_>>()?,
            )),
            Kind::Fill(pair) => {
                self.distribution(&pair[0])?.then(&here, |count| {
                    match list::length(count).map_err(here)? {
                        0 => next(&Parts::Each(Vec::new())),
                        length => next(&Parts::Alike(length, self.distribution(&pair[1])?)),
                    }
                })
            }
            Kind::Call(Function::If, arguments) => {
                self.each_branch(arguments, &|branch| self.each_parts(branch, next))
            }
            _ => self.each_list(list, false, &|items| next(&Parts::Fixed(items))),
        }
    }

    /// The cases are all that `list` can be, after sorting if `sorts`. That merges many.
    fn each_list<A: Answer>(
        self,
        list: &Node<V>,
        sorts: bool,
        next: &dyn Fn(Items<V, Ratio>) -> Found<A>,
    ) -> Found<A> {
        let here = |error| list.fault(error);
        let fixed = |items: Items<V, Ratio>| match sorts {
            true => next(items.sorted(self.inputs, self.scope.steps).map_err(here)?),
            false => next(items),
        };
        match &list.kind {
            _ if !list.random => fixed(list.list(self.inputs, self.scope)?),
            Kind::Sort(inner) => self.each_list(inner, true, next),
            Kind::Range(ends) => self.each_choice(list, &ends[..], &|_, ends| {
                fixed(Items::range(&ends[0], &ends[1]).map_err(here)?)
            }),
            Kind::Let(binding) => {
                self.each_binding(binding, &|walk| walk.each_list(&binding.body, sorts, next))
            }
            _ => self.each_parts(list, &|parts| match parts {
                Parts::Fixed(items) => fixed(items.clone()),
                _ => {
                    let lists = self.looping(|walk| walk.lists(parts, sorts)).map_err(here)?;
                    lists.then(&here, |items| next(Items::Made(items[..].into())))
                }
            }),
        }
    }

    fn lists(self, parts: &Parts<V>, sorts: bool) -> Result<Distribution<Vec<Ratio>>> {
        if parts.fewest_lists(sorts).saturating_mul(parts.len()) > MAX_ITEMS_LISTED {
            return Err(too_many_lists());
        }
        let mut lists = Distribution { values: vec![(Vec::new(), UBig::ONE)], total: UBig::ONE };
        for place in 0..parts.len() {
            let (item, mut weights) = (parts.get(place, self.inputs), Histogram::default());
            let pairs = lists.values.len() as u128 * item.values.len() as u128;
            pay(self.scope.steps, pairs * (1 + place as u128 / 4))?;
            for (before, weight) in &lists.values {
                for (value, share) in &item.values {
                    let at =
                        if sorts { before.partition_point(|less| less < value) } else { place };
                    let list = [&before[..at], std::slice::from_ref(value), &before[at..]].concat();
                    weights.add(list, weight * share)?;
                    if weights.0.len() * (place + 1) > MAX_ITEMS_LISTED {
                        return Err(too_many_lists());
                    }
                }
            }
            lists = weights.over(lists.total * item.total);
        }
        Ok(lists)
    }
}

/// Asks `next` of the numbers that are `chosen`, followed by each choice of those that are `open`.
fn choose<V: Copy, A: Answer>(
    node: &Node<V>,
    open: &[Distribution],
    chosen: &[Ratio],
    next: &dyn Fn(&[Ratio]) -> Found<A>,
) -> Found<A> {
    let Some((first, open)) = open.split_first() else { return next(chosen) };
    first.then(&|error| node.fault(error), |value| {
        choose(node, open, &[chosen, std::slice::from_ref(value)].concat(), next)
    })
}

fn is_natural(value: &Ratio) -> bool {
    value.is_integer() && *value > Ratio::ZERO
}

impl Distribution {
    fn outline(self) -> Result<Outline> {
        let is_natural = self.values.iter().all(|(value, _)| is_natural(value));
        let mut sum = LongSum::default();
        for (value, weight) in self.values {
            sum.add(value * Ratio::from_integer(weight))?;
        }
        Ok(Outline { mean: sum.total() / Ratio::from_integer(self.total), is_natural })
    }
}

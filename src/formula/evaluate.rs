//! The value of a formula, with its dice asked of the caller.

use super::dice::Term;
use super::list::{self, Items, Locals, Value};
use super::possible;
use super::scope::{Scope, Steps};
use super::syntax::{Binding, Fault, Form, Formula, Function, Kind, Node, Operator};
use super::uniform::Faces;
use crate::error::Result;
use crate::number::{Ratio, Scalar};

/// Makes one pick among so many equally likely values, and gives its index.
pub(crate) trait Dice {
    fn pick(&mut self, values: u64) -> Result<u64>;
}

impl Dice for &mut dyn Dice {
    fn pick(&mut self, values: u64) -> Result<u64> {
        (**self).pick(values)
    }
}

/// For formulas that were checked to roll none.
struct NoDice;

impl Dice for NoDice {
    fn pick(&mut self, _: u64) -> Result<u64> {
        unreachable!("the formula was checked to be without dice")
    }
}

impl<V: Copy> Formula<V> {
    /// The value of a formula that is not random.
    #[inline]
    pub(crate) fn value<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> Result<N> {
        self.roll(inputs, &mut NoDice)
    }

    /// The value, with dice rolled left to right.
    #[inline]
    pub(crate) fn roll<N: Scalar>(
        &self,
        inputs: &impl Fn(V) -> N,
        dice: &mut impl Dice,
    ) -> Result<N> {
        self.root.roll(inputs, dice, Scope::empty()).map_err(|fault| self.locate(fault))
    }

    /// The items of a formula that gives a list and is not random. A lookup's keys are left behind.
    pub(crate) fn items<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> Result<Vec<N>> {
        let items = self.root.list(inputs, Scope::empty()).map_err(|fault| self.locate(fault))?;
        Ok(items.iter(inputs).collect())
    }
}

impl<V: Copy> Node<V> {
    /// The value of a number that is not random.
    pub(super) fn value<N: Scalar>(
        &self,
        inputs: &dyn Fn(V) -> N,
        scope: Locals<V, N>,
    ) -> Result<N, Fault> {
        self.roll(&inputs, &mut NoDice, scope)
    }

    /// The items of a list that is not random.
    pub(super) fn list<N: Scalar>(
        &self,
        inputs: &dyn Fn(V) -> N,
        scope: Locals<V, N>,
    ) -> Result<Items<V, N>, Fault> {
        self.roll_list(inputs, &mut NoDice, scope)
    }

    fn roll<N: Scalar>(
        &self,
        inputs: &impl Fn(V) -> N,
        dice: &mut impl Dice,
        scope: Locals<V, N>,
    ) -> Result<N, Fault> {
        let here = |error| self.fault(error);
        match &self.kind {
            Kind::Number(number) => Ok(N::of(number)),
            Kind::Input(input) => Ok(inputs(*input)),
            Kind::Chain(first, rest) => {
                let mut left = first.roll(inputs, dice, scope)?;
                for (operator, right) in rest {
                    if let Some(decided) = operator.shortcut(&left) {
                        return Ok(decided);
                    }
                    let right = right.roll(inputs, dice, scope)?;
                    left = scope.steps.apply(*operator, &left, &right).map_err(here)?;
                }
                Ok(left)
            }
            Kind::Call(Function::If, arguments) => {
                let branch = if arguments[0].roll(inputs, dice, scope)?.is_zero() { 2 } else { 1 };
                arguments[branch].roll(inputs, dice, scope)
            }
            Kind::Call(Function::ChanceOf, arguments) => {
                possible::chance_of(&arguments[0], inputs, scope)
            }
            Kind::Call(function, arguments) => {
                let mut values = [N::zero(), N::zero(), N::zero()];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = argument.roll(inputs, dice, scope)?;
                }
                if *function != Function::Uniform {
                    scope.steps.spend_on(&values[0]).map_err(here)?;
                    return function.apply(&values).map_err(here);
                }
                let faces = Faces::new(&values.map(|value| value.ratio())[..arguments.len()])
                    .map_err(here)?;
                Ok(N::of(&faces.value(dice.pick(faces.count).map_err(here)?)))
            }
            _ => self.roll_rest(inputs, dice, scope),
        }
    }

    // These take `dyn`, so that they are compiled once for all callers' inputs and dice.

    fn roll_part<N: Scalar>(
        &self,
        inputs: &dyn Fn(V) -> N,
        mut dice: &mut dyn Dice,
        scope: Locals<V, N>,
    ) -> Result<N, Fault> {
        self.roll(&inputs, &mut dice, scope)
    }

    fn roll_rest<N: Scalar>(
        &self,
        inputs: &dyn Fn(V) -> N,
        dice: &mut dyn Dice,
        scope: Locals<V, N>,
    ) -> Result<N, Fault> {
        match &self.kind {
            Kind::Local(slot) => Ok(scope.get(*slot).number()),
            Kind::Dice(form, numbers) => self.roll_term(*form, numbers, inputs, dice, scope),
            Kind::Let(binding) => {
                let value = binding.value.roll_either(inputs, dice, scope)?;
                scope.with(binding.slot, value, |scope| binding.body.roll_part(inputs, dice, scope))
            }
            Kind::Loop(operator, binding) => {
                scope.looping(|scope| self.roll_loop(*operator, binding, inputs, dice, scope))
            }
            Kind::Index(pair, name) => {
                let items = pair[0].roll_list(inputs, dice, scope)?;
                let index = pair[1].roll_part(inputs, dice, scope)?.ratio();
                let place = items.find(&index, name).map_err(|error| self.fault(error))?;
                Ok(items.get(place, inputs))
            }
            Kind::Length(list) => Ok(N::of(&list.roll_list(inputs, dice, scope)?.len().into())),
            _ => unreachable!("the parser lets no list stand for a number"),
        }
    }

    fn roll_term<N: Scalar>(
        &self,
        form: Form,
        numbers: &[Self],
        inputs: &dyn Fn(V) -> N,
        dice: &mut dyn Dice,
        scope: Locals<V, N>,
    ) -> Result<N, Fault> {
        let mut values = [Ratio::ZERO; Term::NUMBERS];
        for (value, number) in values.iter_mut().zip(numbers) {
            *value = number.roll_part(inputs, dice, scope)?.ratio();
        }
        let total = Term::new(form, &values).and_then(|term| {
            scope.steps.spend(term.count().into())?;
            term.roll(&mut |sides| dice.pick(sides))
        });
        Ok(N::of(&total.map_err(|error| self.fault(error))?.into()))
    }

    fn roll_loop<N: Scalar>(
        &self,
        operator: Operator,
        Binding { slot, value, body }: &Binding<V>,
        inputs: &dyn Fn(V) -> N,
        dice: &mut dyn Dice,
        scope: Locals<V, N>,
    ) -> Result<N, Fault> {
        let here = |error| self.fault(error);
        let mut joined = operator.start().map(|start| N::of(&start.into()));
        for item in value.roll_list(inputs, dice, scope)?.iter(inputs) {
            if joined.as_ref().is_some_and(|left| operator.shortcut(left).is_some()) {
                break;
            }
            scope.steps.spend(body.steps.into()).map_err(here)?;
            let turn = |scope: Locals<V, N>| body.roll_part(inputs, dice, scope);
            let next = scope.with(*slot, Value::Number(item), turn)?;
            joined = Some(match joined {
                Some(left) => scope.steps.apply(operator, &left, &next).map_err(here)?,
                None => next,
            });
        }
        joined.ok_or_else(|| here(list::no_extreme(operator)))
    }

    fn roll_either<N: Scalar>(
        &self,
        inputs: &dyn Fn(V) -> N,
        dice: &mut dyn Dice,
        scope: Locals<V, N>,
    ) -> Result<Value<V, N>, Fault> {
        if self.is_list() {
            self.roll_list(inputs, dice, scope).map(Value::List)
        } else {
            self.roll_part(inputs, dice, scope).map(Value::Number)
        }
    }

    fn roll_list<N: Scalar>(
        &self,
        inputs: &dyn Fn(V) -> N,
        dice: &mut dyn Dice,
        scope: Locals<V, N>,
    ) -> Result<Items<V, N>, Fault> {
        let here = |error| self.fault(error);
        match &self.kind {
            Kind::Named(list) => Ok(Items::Named(list.clone())),
            Kind::LocalList(slot) => Ok(scope.get(*slot).list()),
            Kind::Items(items) => {
                let items = items.iter().map(|item| item.roll_part(inputs, dice, scope));
                items.collect::<Result<_, _>>().map(Items::Made)
            }
            Kind::Range(ends) => {
                let first = ends[0].roll_part(inputs, dice, scope)?.ratio();
                Items::range(&first, &ends[1].roll_part(inputs, dice, scope)?.ratio()).map_err(here)
            }
            Kind::Fill(pair) => scope.looping(|scope| {
                let [count, item] = &**pair;
                let count = list::length(&count.roll_part(inputs, dice, scope)?.ratio());
                let items = (0..count.map_err(here)?).map(|_| {
                    let value = item.roll_part(inputs, dice, scope)?;
                    let steps = u64::from(item.steps) + Steps::of(&value);
                    scope.steps.spend(steps).map(|()| value).map_err(here)
                });
                items.collect::<Result<_, _>>().map(Items::Made)
            }),
            Kind::Sort(list) => {
                list.roll_list(inputs, dice, scope)?.sorted(inputs, scope.steps).map_err(here)
            }
            Kind::Let(binding) => {
                let value = binding.value.roll_either(inputs, dice, scope)?;
                scope.with(binding.slot, value, |scope| binding.body.roll_list(inputs, dice, scope))
            }
            Kind::Call(Function::If, arguments) => {
                let holds = !arguments[0].roll_part(inputs, dice, scope)?.is_zero();
                arguments[if holds { 1 } else { 2 }].roll_list(inputs, dice, scope)
            }
            _ => unreachable!("the parser lets no number stand for a list"),
        }
    }
}

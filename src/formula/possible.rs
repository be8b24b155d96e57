//! Dice together with numbers that follow a moving stat.
//!
//! Spreads are made of plain values, which lose track of the stat. So every operation that the
//! dice can lead to is also done once in the moving numbers, which learn from it where its result
//! would change.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::distribution;
use super::list::{Items, Locals, Value};
use super::scope::Scope;
use super::syntax::{Binding, Fault, Formula, Function, Kind, Node, Operator};
use crate::number::{Ratio, Scalar};

/// The most results of one operation that are followed.
const MAX_RESULTS: usize = 100_000;
/// How many items of a list are looked at in one step of a loop.
const ITEMS_IN_STEP: u64 = 4;

impl<V: Copy> Formula<V> {
    /// Every value that the dice can give, and perhaps more. `None` if they cannot be followed.
    pub(crate) fn possible<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> Option<Vec<N>> {
        self.root.possible(inputs, Scope::empty())
    }
}

/// `chance_of`, which stays as it is for as long as no roll of the dice changes its truth.
pub(super) fn chance_of<V: Copy, N: Scalar>(
    condition: &Node<V>,
    inputs: &dyn Fn(V) -> N,
    scope: Locals<V, N>,
) -> Result<N, Fault> {
    // Each list that the condition names is gone through, however few of its items are read.
    let mut items = 0;
    condition.inputs(&mut |_| items += 1);
    condition.locals(&mut |slot| {
        if let Value::List(list) = scope.get(slot) {
            items += list.len() as u64;
        }
    });
    scope.steps.spend(items / ITEMS_IN_STEP).map_err(|error| condition.fault(error))?;
    let moves = condition.moves(inputs, scope);
    let results = moves.then(|| condition.possible(inputs, scope)).flatten();
    results.iter().flatten().for_each(|result| _ = result.is_zero());
    let chance = in_plain(inputs, scope, results.is_some(), |inputs, scope| {
        distribution::chance_of(condition, inputs, scope)
    });
    Ok(N::of(&chance?))
}

/// Runs `body` on plain values. Reading one that moves loses the trace, unless it `is_followed`.
fn in_plain<V: Copy, N: Scalar, R>(
    inputs: &dyn Fn(V) -> N,
    scope: Locals<V, N>,
    is_followed: bool,
    body: impl FnOnce(&dyn Fn(V) -> Ratio, Locals<V, Ratio>) -> R,
) -> R {
    let plain = |value: &N| value.moving().filter(|_| is_followed).unwrap_or_else(|| value.ratio());
    // A list is converted once, and not for each item that is read.
    let converted = RefCell::new(FxHashMap::default());
    let locals = |slot| {
        converted.borrow_mut().entry(slot).or_insert_with(|| scope.get(slot).map(plain)).clone()
    };
    body(&|input| plain(&inputs(input)), Scope { locals: &locals, steps: scope.steps })
}

impl<V: Copy> Node<V> {
    fn moves<N: Scalar>(&self, inputs: &dyn Fn(V) -> N, scope: Locals<V, N>) -> bool {
        let mut moves = false;
        self.inputs(&mut |input| moves |= inputs(input).moving().is_some());
        self.locals(&mut |slot| {
            moves |= match scope.get(slot) {
                Value::Number(number) => number.moving().is_some(),
                Value::List(items) => items.iter(inputs).any(|item| item.moving().is_some()),
            }
        });
        moves
    }

    fn possible<N: Scalar>(&self, inputs: &dyn Fn(V) -> N, scope: Locals<V, N>) -> Option<Vec<N>> {
        if !self.random {
            return Some(vec![self.value(inputs, scope).ok()?]);
        } else if !self.moves(inputs, scope) {
            return self.listed(inputs, scope);
        }
        let each = |parts: &[Self]| -> Option<Vec<_>> {
            parts.iter().map(|part| part.possible(inputs, scope)).collect()
        };
        match &self.kind {
            Kind::Chain(first, rest) => {
                rest.iter().try_fold(first.possible(inputs, scope)?, |left, (operator, right)| {
                    joined(left, *operator, right.possible(inputs, scope)?)
                })
            }
            Kind::Call(Function::If, arguments) => combined(&each(arguments)?, |chosen| {
                Some(chosen[if chosen[0].is_zero() { 2 } else { 1 }].clone())
            }),
            Kind::Call(Function::Uniform, numbers) | Kind::Dice(_, numbers) => {
                // Its numbers must stand still, as they do in uniform(1, floor(level)).
                let is_still = each(numbers)?.iter().flatten().all(|n| n.moving().is_none());
                is_still.then(|| self.listed(inputs, scope)).flatten()
            }
            Kind::Call(function, arguments) => {
                combined(&each(arguments)?, |chosen| function.apply(chosen).ok())
            }
            Kind::Let(binding) => {
                let values: Vec<_> = match binding.value.is_list() {
                    true => vec![Value::List(binding.value.fixed(inputs, scope)?)],
                    false => {
                        let numbers = binding.value.possible(inputs, scope)?;
                        numbers.into_iter().map(Value::Number).collect()
                    }
                };
                scope.looping(|scope| {
                    let each = values.into_iter().map(|v| binding.possible(v, inputs, scope));
                    combined(&[each.collect::<Option<Vec<_>>>()?.concat()], |v| Some(v[0].clone()))
                })
            }
            Kind::Loop(operator, binding) => scope.looping(|scope| {
                let items = binding.value.fixed(inputs, scope)?;
                let turn = |item| binding.possible(Value::Number(item), inputs, scope);
                let mut turns = items.iter(inputs).map(turn);
                let start = operator.start().map(|start| vec![N::of(&start.into())]);
                let first = start.or_else(|| turns.next()?)?;
                turns.try_fold(first, |left, right| {
                    let right = right?;
                    let pairs = left.len() as u64 * right.len() as u64;
                    scope.steps.afford(pairs).then(|| joined(left, *operator, right))?
                })
            }),
            Kind::Index(pair, name) => {
                let items = pair[0].fixed(inputs, scope)?;
                combined(&[pair[1].possible(inputs, scope)?], |index| {
                    Some(items.get(items.find(&index[0].ratio(), name).ok()?, inputs))
                })
            }
            _ => None,
        }
    }

    /// The items of a list. Those of one with dice are not followed.
    fn fixed<N: Scalar>(
        &self,
        inputs: &dyn Fn(V) -> N,
        scope: Locals<V, N>,
    ) -> Option<Items<V, N>> {
        (!self.random).then(|| self.list(inputs, scope).ok())?
    }

    /// The values of its distribution, where the stat stands now.
    fn listed<N: Scalar>(&self, inputs: &dyn Fn(V) -> N, scope: Locals<V, N>) -> Option<Vec<N>> {
        let listed =
            in_plain(inputs, scope, true, |inputs, scope| self.distribution(inputs, scope));
        Some(listed.ok()?.chances().map(|(value, _)| N::of(value)).collect())
    }
}

impl<V: Copy> Binding<V> {
    /// What the body can give when the local holds `value`.
    fn possible<N: Scalar>(
        &self,
        value: Value<V, N>,
        inputs: &dyn Fn(V) -> N,
        scope: Locals<V, N>,
    ) -> Option<Vec<N>> {
        let results = scope.with(self.slot, value, |scope| self.body.possible(inputs, scope))?;
        scope.steps.afford(results.len() as u64 * u64::from(self.body.steps)).then_some(results)
    }
}

fn joined<N: Scalar>(left: Vec<N>, operator: Operator, right: Vec<N>) -> Option<Vec<N>> {
    combined(&[left, right], |pair| {
        operator.shortcut(&pair[0]).or_else(|| operator.apply(&pair[0], &pair[1]).ok())
    })
}

/// The results of an operation on every choice of its operands.
fn combined<N: Scalar>(operands: &[Vec<N>], apply: impl Fn(&[N]) -> Option<N>) -> Option<Vec<N>> {
    let choices = operands.iter().try_fold(1, |all: usize, values| all.checked_mul(values.len()));
    let (mut results, mut seen) = (Vec::new(), FxHashSet::<Ratio>::default());
    for mut choice in 0..choices.filter(|&choices| choices <= MAX_RESULTS)? {
        let chosen = operands.iter().map(|values| {
            let index = choice % values.len();
            choice /= values.len();
            values[index].clone()
        });
        let result = apply(&chosen.collect::<Vec<_>>())?;
        if result.moving().is_some() || seen.insert(result.ratio()) {
            results.push(result);
        }
    }
    Some(results)
}

//! Dice together with numbers that follow a moving stat.
//!
//! Spreads are made of plain values, which lose track of the stat. So every operation that the
//! dice can lead to is also done once in the moving numbers, which learn from it where its result
//! would change.

use rustc_hash::FxHashSet;

use super::distribution;
use super::syntax::{Fault, Formula, Function, Kind, Node};
use crate::number::{Ratio, Scalar};

/// The most results of one operation that are followed.
const MAX_RESULTS: usize = 100_000;

impl<V: Copy> Formula<V> {
    /// Every value that the dice can give, and perhaps more. `None` if they cannot be followed.
    pub(crate) fn possible<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> Option<Vec<N>> {
        self.root.possible(inputs)
    }
}

/// `chance_of`, which stays as it is for as long as no roll of the dice changes its truth.
pub(super) fn chance_of<V: Copy, N: Scalar>(
    condition: &Node<V>,
    inputs: &impl Fn(V) -> N,
) -> Result<N, Fault> {
    let results = condition.moves(inputs).then(|| condition.possible(inputs)).flatten();
    results.iter().flatten().for_each(|result| _ = result.is_zero());
    let plain = |input| {
        let value = inputs(input);
        value.moving().filter(|_| results.is_some()).unwrap_or_else(|| value.ratio())
    };
    Ok(N::of(&distribution::chance_of(condition, &plain)?))
}

impl<V: Copy> Node<V> {
    fn moves<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> bool {
        let mut moves = false;
        self.visit(&mut |node| {
            moves |= matches!(node.kind, Kind::Input(input) if inputs(input).moving().is_some());
        });
        moves
    }

    fn possible<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> Option<Vec<N>> {
        if !self.random {
            return Some(vec![self.value(inputs).ok()?]);
        }
        let moves = self.moves(inputs);
        match &self.kind {
            Kind::Chain(first, rest) if moves => {
                rest.iter().try_fold(first.possible(inputs)?, |left, (operator, right)| {
                    combined(&[left, right.possible(inputs)?], |pair| {
                        operator
                            .shortcut(&pair[0])
                            .or_else(|| operator.apply(&pair[0], &pair[1]).ok())
                    })
                })
            }
            Kind::Call(function, arguments) if moves => {
                let arguments = arguments.iter().map(|argument| argument.possible(inputs));
                let arguments = arguments.collect::<Option<Vec<_>>>()?;
                match function {
                    Function::If => combined(&arguments, |chosen| {
                        Some(chosen[if chosen[0].is_zero() { 2 } else { 1 }].clone())
                    }),
                    Function::Uniform => {
                        // Its ends must stand still, as they do in uniform(1, floor(level)).
                        let is_still = arguments.iter().flatten().all(|end| end.moving().is_none());
                        is_still.then(|| self.listed(inputs)).flatten()
                    }
                    _ => combined(&arguments, |chosen| function.apply(chosen).ok()),
                }
            }
            _ => self.listed(inputs),
        }
    }

    /// The values of its distribution, where the stat stands now.
    fn listed<N: Scalar>(&self, inputs: &impl Fn(V) -> N) -> Option<Vec<N>> {
        let plain = |input| inputs(input).moving().unwrap_or_else(|| inputs(input).ratio());
        Some(self.distribution(&plain).ok()?.chances().map(|(value, _)| N::of(value)).collect())
    }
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

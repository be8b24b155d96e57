//! The count past which a formula no longer tells counts apart.
//!
//! A pity counter can grow for ever, but `min(since(rare), 50)` treats all counts from 50 alike, so
//! analysis may merge them. That is proved by evaluating the formula on ranges of values.

mod lists;

use super::reach::Reach;
use super::scope::Scope;
use super::syntax::{Formula, Kind, Node};
use lists::Locals;

impl<V: Copy> Node<V> {
    fn reach(&self, inputs: &dyn Fn(V) -> Reach, scope: Locals<V>) -> Reach {
        match &self.kind {
            Kind::Number(number) => Reach::exactly(number.clone()),
            Kind::Input(input) => inputs(*input),
            Kind::Chain(first, rest) => {
                rest.iter().fold(first.reach(inputs, scope), |left, (operator, right)| {
                    left.apply(*operator, right.reach(inputs, scope))
                })
            }
            Kind::Call(function, arguments) => {
                let reaches: Vec<_> =
                    arguments.iter().map(|argument| argument.reach(inputs, scope)).collect();
                Reach::call(*function, &reaches)
            }
            _ => self.reach_rest(inputs, scope),
        }
    }
}

impl<V: Copy> Formula<V> {
    pub(crate) fn reach(&self, inputs: &dyn Fn(V) -> Reach) -> Reach {
        self.root.reach(inputs, Scope::empty())
    }
}

/// A count, as small as can be shown, from which on nothing varies. `varies_from(n)` says whether
/// anything does when the counter is [`Reach::counter`] of n.
pub(crate) fn horizon(varies_from: impl Fn(u64) -> bool) -> Option<u64> {
    let mut high = (0..62).map(|power| (1 << power) - 1).find(|&count| !varies_from(count))?;
    let mut low = high / 2;
    while low + 1 < high {
        let middle = u64::midpoint(low, high);
        *(if varies_from(middle) { &mut low } else { &mut high }) = middle;
    }
    Some(high)
}

//! Compiled lists, `let` and loops. Locals and short lists live on the stack.
//!
//! Each spends the steps that the formula itself would, and gives `None` where that would fail.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;

use super::{Compiled, Compiler, Shape, apply};
use crate::budget::{MAX_ITEMS, MAX_STEPS};
use crate::formula::list::{self, Items};
use crate::formula::scope::Steps;
use crate::formula::syntax::{Binding, Function, Kind, List, Node, Operator};
use crate::number::{Arithmetic, Fraction64};

/// The longest list that is made without allocating.
const SHORT: usize = 32;

type Inputs<'a, V> = &'a dyn Fn(V) -> Fraction64;
type Picks<'a> = dyn FnMut(u64) -> Option<u64> + 'a;
/// What is done with a list while it lasts.
type Reader<'a, V> = dyn FnMut(View<V>, &mut Picks) -> Option<Fraction64> + 'a;

/// A number that comes of locals or lists.
#[derive(Clone)]
pub(super) enum Listed<V> {
    Local(usize),
    Let(Bound<V>, Compiled<V>),
    Loop { operator: Operator, slot: usize, list: Sequence<V>, body: Compiled<V>, steps: u32 },
    Index(Sequence<V>, Compiled<V>),
    Length(Sequence<V>),
}

/// A slot, and what it is to hold.
#[derive(Clone)]
pub(super) enum Bound<V> {
    Number(usize, Compiled<V>),
    List(usize, Sequence<V>),
}

/// A list.
#[derive(Clone)]
pub(super) enum Sequence<V> {
    /// Numbers and inputs, which are read only when they are needed. A lookup has its keys here.
    Stored(Box<[Compiled<V>]>, Option<Arc<List<V>>>),
    Local(usize),
    Items(Box<[Compiled<V>]>),
    Range(Compiled<V>, Compiled<V>),
    Fill {
        count: Compiled<V>,
        item: Compiled<V>,
        steps: u32,
    },
    Sort(Box<Self>),
    Let(Box<(Bound<V>, Self)>),
    If(Compiled<V>, Box<[Self; 2]>),
    Unknown,
}

impl<V: Copy> Compiler<'_, V> {
    fn in_loop(self) -> Self {
        Self { is_in_loop: true, ..self }
    }

    pub(super) fn listed(self, node: &Node<V>) -> Listed<V> {
        match &node.kind {
            Kind::Local(slot) => Listed::Local(*slot),
            Kind::Let(binding) => Listed::Let(self.bound(binding), self.number(&binding.body)),
            Kind::Loop(operator, binding) => Listed::Loop {
                operator: *operator,
                slot: binding.slot,
                list: self.in_loop().sequence(&binding.value),
                body: self.in_loop().number(&binding.body),
                steps: binding.body.steps,
            },
            Kind::Index(pair, _) => Listed::Index(self.sequence(&pair[0]), self.number(&pair[1])),
            Kind::Length(list) => Listed::Length(self.sequence(list)),
            _ => unreachable!("the parser lets no list stand for a number"),
        }
    }

    fn bound(self, Binding { slot, value, .. }: &Binding<V>) -> Bound<V> {
        match value.is_list() {
            true => Bound::List(*slot, self.sequence(value)),
            false => Bound::Number(*slot, self.number(value)),
        }
    }

    fn named(self, list: &Arc<List<V>>) -> Sequence<V> {
        let item = |&input: &V| {
            (self.known)(input).map_or(Compiled::input(input), |known| Compiled::number(&known))
        };
        Sequence::Stored(list.items.iter().map(item).collect(), Some(list.clone()))
    }

    fn sequence(self, node: &Node<V>) -> Sequence<V> {
        match self.fold(node, |inputs, scope| node.list(inputs, scope).ok()) {
            Some(Some(Items::Made(items))) => {
                return Sequence::Stored(items.iter().map(Compiled::number).collect(), None);
            }
            Some(None) => return Sequence::Unknown,
            _ => {}
        }
        match &node.kind {
            Kind::Named(list) => self.named(list),
            Kind::LocalList(slot) => Sequence::Local(*slot),
            Kind::Items(items) => Sequence::Items(self.numbers(items)),
            Kind::Range(ends) => Sequence::Range(self.number(&ends[0]), self.number(&ends[1])),
            Kind::Fill(pair) => {
                let [count, item] = pair.each_ref().map(|part| self.in_loop().number(part));
                Sequence::Fill { count, item, steps: pair[1].steps }
            }
            Kind::Sort(list) => Sequence::Sort(Box::new(self.sequence(list))),
            Kind::Let(binding) => {
                Sequence::Let(Box::new((self.bound(binding), self.sequence(&binding.body))))
            }
            Kind::Call(Function::If, parts) => {
                let branches = [self.sequence(&parts[1]), self.sequence(&parts[2])];
                Sequence::If(self.number(&parts[0]), Box::new(branches))
            }
            _ => unreachable!("the parser lets no number stand for a list"),
        }
    }
}

/// The value of a list.
#[derive(Clone, Copy)]
enum View<'a, V> {
    Stored(&'a [Compiled<V>], Option<&'a [i64]>),
    Range(i64, usize),
    Made(&'a [Fraction64]),
}

impl<V: Copy> View<'_, V> {
    fn len(self) -> usize {
        match self {
            Self::Stored(items, _) => items.len(),
            Self::Range(_, length) => length,
            Self::Made(items) => items.len(),
        }
    }

    fn get(self, place: usize, inputs: Inputs<V>) -> Option<Fraction64> {
        let item = match self {
            Self::Stored(items, _) => match items[place].0 {
                Shape::Number(number) => number,
                Shape::Input(input) => inputs(input),
                _ => unreachable!("only numbers and inputs are stored"),
            },
            Self::Range(first, _) => Fraction64::whole(first + place as i64),
            Self::Made(items) => items[place],
        };
        item.is_known().then_some(item)
    }

    fn find(self, index: i64) -> Option<usize> {
        list::place(if let Self::Stored(_, keys) = self { keys } else { None }, self.len(), index)
    }
}

#[derive(Clone, Copy)]
enum Held<'a, V> {
    Number(usize, Fraction64),
    List(usize, View<'a, V>),
    /// The frame only counts a loop's steps.
    Nothing,
}

/// The innermost local, which leads to the others.
pub(super) struct Frame<'a, V> {
    held: Held<'a, V>,
    outer: Option<&'a Frame<'a, V>>,
    steps: Steps<'a>,
}

#[inline]
pub(super) fn steps<'a, V>(frame: Option<&Frame<'a, V>>) -> Steps<'a> {
    frame.map_or(Steps(None), |frame| frame.steps)
}

impl<'a, V: Copy> Frame<'a, V> {
    fn new(held: Held<'a, V>, outer: Option<&'a Self>) -> Self {
        Self { held, outer, steps: steps(outer) }
    }

    /// The frame of a loop, which counts in `own` unless it is inside another.
    fn looping(own: &'a Cell<u64>, outer: Option<&'a Self>) -> Self {
        Self { held: Held::Nothing, outer, steps: Steps(steps(outer).0.or(Some(own))) }
    }

    fn locals(frame: Option<&'a Self>) -> impl Iterator<Item = Held<'a, V>> {
        std::iter::successors(frame, |frame| frame.outer).map(|frame| frame.held)
    }
}

impl<V: Copy> Compiled<V> {
    pub(super) fn known(
        &self,
        inputs: Inputs<V>,
        mut dice: &mut Picks,
        frame: Option<&Frame<V>>,
    ) -> Option<Fraction64> {
        Some(self.roll_in(&inputs, &mut dice, frame)).filter(|value| value.is_known())
    }

    fn whole(&self, inputs: Inputs<V>, dice: &mut Picks, frame: Option<&Frame<V>>) -> Option<i64> {
        match self.known(inputs, dice, frame)?.parts()? {
            (whole, 1) => Some(whole),
            (above, below) => (above % below == 0).then_some(above / below),
        }
    }
}

impl<V: Copy> Listed<V> {
    pub(super) fn roll(
        &self,
        inputs: Inputs<V>,
        dice: &mut Picks,
        frame: Option<&Frame<V>>,
    ) -> Option<Fraction64> {
        match self {
            Self::Local(slot) => Frame::locals(frame).find_map(|held| match held {
                Held::Number(at, number) if at == *slot => Some(number),
                _ => None,
            }),
            Self::Let(bound, body) => bound
                .around(inputs, dice, frame, &mut |frame, dice| body.known(inputs, dice, frame)),
            &Self::Loop { operator, slot, ref list, ref body, steps } => {
                let own = Cell::new(MAX_STEPS);
                let frame = Frame::looping(&own, frame);
                list.read(inputs, dice, Some(&frame), &mut |view, dice| {
                    let mut joined = operator.start().map(Fraction64::whole);
                    for place in 0..view.len() {
                        let is_decided = joined.is_some_and(|left| match operator {
                            Operator::And => left.is_zero(),
                            Operator::Or => !left.is_zero(),
                            _ => !left.is_known(),
                        });
                        if is_decided {
                            break;
                        }
                        frame.steps.afford(steps.into()).then_some(())?;
                        let turn =
                            Frame::new(Held::Number(slot, view.get(place, inputs)?), Some(&frame));
                        let next = body.known(inputs, dice, Some(&turn))?;
                        joined = Some(joined.map_or(next, |left| apply(operator, left, next)));
                    }
                    joined
                })
            }
            Self::Index(list, index) => list.read(inputs, dice, frame, &mut |view, dice| {
                view.get(view.find(index.whole(inputs, dice, frame)?)?, inputs)
            }),
            Self::Length(list) => list.read(inputs, dice, frame, &mut |view, _| {
                Some(Fraction64::whole(view.len() as i64))
            }),
        }
    }
}

/// What is done while a local is bound.
type Body<'a, V> = dyn FnMut(Option<&Frame<V>>, &mut Picks) -> Option<Fraction64> + 'a;

impl<V: Copy> Bound<V> {
    fn around(
        &self,
        inputs: Inputs<V>,
        dice: &mut Picks,
        frame: Option<&Frame<V>>,
        body: &mut Body<V>,
    ) -> Option<Fraction64> {
        match self {
            Self::Number(slot, value) => {
                let held = Held::Number(*slot, value.known(inputs, dice, frame)?);
                body(Some(&Frame::new(held, frame)), dice)
            }
            Self::List(slot, list) => list.read(inputs, dice, frame, &mut |view, dice| {
                body(Some(&Frame::new(Held::List(*slot, view), frame)), dice)
            }),
        }
    }
}

/// Runs `body` with room for so many items.
fn with_room<R>(length: usize, body: impl FnOnce(&mut [Fraction64]) -> R) -> R {
    match length {
        ..=SHORT => body(&mut [Fraction64::UNKNOWN; SHORT][..length]),
        _ => body(&mut vec![Fraction64::UNKNOWN; length]),
    }
}

fn length(length: i64) -> Option<usize> {
    usize::try_from(length).ok().filter(|&length| length <= MAX_ITEMS)
}

impl<V: Copy> Sequence<V> {
    fn read(
        &self,
        inputs: Inputs<V>,
        dice: &mut Picks,
        frame: Option<&Frame<V>>,
        reader: &mut Reader<V>,
    ) -> Option<Fraction64> {
        match self {
            Self::Stored(items, list) => reader(
                View::Stored(items, list.as_ref().and_then(|list| list.keys.as_deref())),
                dice,
            ),
            Self::Local(slot) => {
                let view = Frame::locals(frame).find_map(|held| match held {
                    Held::List(at, view) if at == *slot => Some(view),
                    _ => None,
                });
                reader(view?, dice)
            }
            Self::Items(items) => with_room(items.len(), |room| {
                for (value, item) in room.iter_mut().zip(items) {
                    *value = item.known(inputs, dice, frame)?;
                }
                reader(View::Made(room), dice)
            }),
            Self::Range(first, last) => {
                let first = first.whole(inputs, dice, frame)?;
                let span = last.whole(inputs, dice, frame)?.checked_sub(first)?;
                reader(View::Range(first, length(span.checked_add(1)?.max(0))?), dice)
            }
            Self::Fill { count, item, steps } => {
                let own = Cell::new(MAX_STEPS);
                let frame = Frame::looping(&own, frame);
                with_room(length(count.whole(inputs, dice, Some(&frame))?)?, |room| {
                    for value in room.iter_mut() {
                        *value = item.known(inputs, dice, Some(&frame))?;
                        frame.steps.afford((*steps).into()).then_some(())?;
                    }
                    reader(View::Made(room), dice)
                })
            }
            Self::Sort(list) => list.read(inputs, dice, frame, &mut |view, dice| {
                steps(frame).afford(list::sorting_steps(view.len())).then_some(())?;
                with_room(view.len(), |room| {
                    for (place, value) in room.iter_mut().enumerate() {
                        *value = view.get(place, inputs)?;
                    }
                    room.sort_unstable_by(|a, b| a.order(b).unwrap_or(Ordering::Equal));
                    reader(View::Made(room), dice)
                })
            }),
            Self::Let(parts) => parts.0.around(inputs, dice, frame, &mut |frame, dice| {
                parts.1.read(inputs, dice, frame, reader)
            }),
            Self::If(condition, branches) => {
                let branch = usize::from(condition.known(inputs, dice, frame)?.is_zero());
                branches[branch].read(inputs, dice, frame, reader)
            }
            Self::Unknown => None,
        }
    }
}

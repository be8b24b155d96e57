//! What lists, `let`, loops and terms of dice can reach.
//!
//! As elsewhere, what is sure to fail does not vary. So a counter that is an index has its horizon
//! just past the list's end, where analysis meets the error if the counter can get there.

use std::rc::Rc;
use std::sync::Arc;

use crate::formula::dice::{EXPLOSIONS, Term};
use crate::formula::reach::{End, ONE, Reach, ZERO};
use crate::formula::scope::Scope;
use crate::formula::syntax::{
    Binding, Ending, Explosion, Form, Function, Kind, List, Node, Operator,
};
use crate::number::Ratio;

/// The longest list whose items are followed one by one, and the most steps for a loop's turns.
const MOST_ITEMS: i64 = 1_000;
const MOST_STEPS: u64 = 20_000;

pub(super) type Locals<'a, V> = Scope<'a, Held<V>>;

#[derive(Clone)]
pub(super) enum Held<V> {
    Number(Reach),
    List(Span<V>),
}

/// What a list can be.
#[derive(Clone)]
pub(super) enum Span<V> {
    Named(Arc<List<V>>),
    Made(Rc<[Reach]>),
    /// What its length can reach, and what any of its items can.
    Vague(Box<[Reach; 2]>),
}

impl Reach {
    fn whole(value: impl Into<Ratio>) -> Self {
        Self::exactly(value.into())
    }

    /// The same values, which also vary if `varies`.
    fn or_varying(self, varies: bool) -> Self {
        let varies = varies || self.varies;
        Self::new(self.low, self.high, varies)
    }

    /// What any of several can reach. Without any, evaluating fails.
    fn hull(reaches: impl IntoIterator<Item = Self>) -> Self {
        let both = |a: Self, b: Self| {
            Self::new(a.low.min(b.low), a.high.max(b.high), a.varies || b.varies)
        };
        reaches.into_iter().reduce(both).unwrap_or(Self::anything(false))
    }

    fn short_length(&self) -> Option<usize> {
        Some(self.point()?.to_i64().filter(|length| (0..=MOST_ITEMS).contains(length))? as usize)
    }

    fn dice(form: Form, numbers: &[Self]) -> Self {
        let points: Option<Vec<Ratio>> = numbers.iter().map(|n| n.point().cloned()).collect();
        if let Some(points) = points {
            let range = Term::new(form, &points).map(|term| term.range());
            return range.map_or(Self::anything(false), |(least, most)| {
                Self::between(Some(least.into()), Some(most.into()))
            });
        }
        let most_throws = if form.explosion == Explosion::Never { 1 } else { 1 + EXPLOSIONS };
        let throws = Self::new(ONE, End::At(most_throws.into()), false);
        let score = match form.ending {
            Ending::Successes(_) => Self::new(ZERO, ONE, false),
            _ if form.is_fudge => Self::new(ONE.negated(), ONE, false),
            _ => Self::new(ONE, numbers[1].high.clone().max(ONE), false),
        };
        let count = numbers[0].clone().clamped(None);
        let kept = match form.ending {
            Ending::Sum | Ending::Successes(_) => count,
            _ => Self::new(ZERO, count.high, false),
        };
        let total = kept.apply(Operator::Multiply, throws.apply(Operator::Multiply, score));
        total.or_varying(numbers.iter().any(Self::varies))
    }
}

impl<V: Copy> Span<V> {
    fn vague(length: Reach, item: Reach) -> Self {
        Self::Vague(Box::new([length, item]))
    }

    fn length(&self) -> Reach {
        match self {
            Self::Named(list) => Reach::whole(list.items.len()),
            Self::Made(items) => Reach::whole(items.len()),
            Self::Vague(parts) => parts[0].clone(),
        }
    }

    fn items(&self, inputs: &dyn Fn(V) -> Reach) -> Option<Rc<[Reach]>> {
        match self {
            Self::Named(list) => Some(list.items.iter().map(|item| inputs(*item)).collect()),
            Self::Made(items) => Some(items.clone()),
            Self::Vague(_) => None,
        }
    }

    fn any_item(&self, inputs: &dyn Fn(V) -> Reach) -> Reach {
        match self {
            Self::Vague(parts) => parts[1].clone(),
            _ => Reach::hull(self.items(inputs).iter().flat_map(|items| items.iter().cloned())),
        }
    }

    fn at(&self, index: Reach, inputs: &dyn Fn(V) -> Reach) -> Reach {
        let (keys, length, item): (_, _, &dyn Fn(usize) -> Reach) = match self {
            Self::Named(list) => {
                (list.keys.as_deref(), list.items.len(), &|at| inputs(list.items[at]))
            }
            Self::Made(items) => (None, items.len(), &|at| items[at].clone()),
            Self::Vague(parts) if index.varies || parts[0].varies => return Reach::anything(true),
            Self::Vague(parts) => return parts[1].clone(),
        };
        let bound = |end: &End| match end {
            End::At(value) if value.abs() < Ratio::from(i64::MAX) => {
                value.floor().to_i64().unwrap_or(0).into()
            }
            end if *end < ZERO => i128::from(i64::MIN),
            _ => i128::from(i64::MAX),
        };
        let (least, most): (i128, i128) = (-bound(&index.low.negated()), bound(&index.high));
        let before = |index: i128| match keys {
            Some(keys) => keys.partition_point(|&key| i128::from(key) < index),
            None => index.clamp(0, length as i128) as usize,
        };
        let places = before(least)..before(most + 1);
        if places.is_empty() {
            Reach::anything(false)
        } else if index.varies && places.len() as i128 <= most - least {
            Reach::anything(places.map(item).any(|item| item.varies)).chosen_by(&index)
        } else {
            Reach::hull(places.map(item)).chosen_by(&index)
        }
    }

    fn sorted(self, inputs: &dyn Fn(V) -> Reach) -> Self {
        let Some(items) = self.items(inputs) else { return self };
        // The k-th item lies between the k-th low end and the k-th high end.
        let ends = |end: fn(&Reach) -> End| {
            let mut ends: Vec<End> = items.iter().map(end).collect();
            ends.sort();
            ends
        };
        let varies = items.iter().any(Reach::varies);
        let pairs = ends(|item| item.low.clone()).into_iter().zip(ends(|item| item.high.clone()));
        Self::Made(pairs.map(|(low, high)| Reach::new(low, high, varies)).collect())
    }
}

impl<V: Copy> Binding<V> {
    fn held(&self, inputs: &dyn Fn(V) -> Reach, scope: Locals<V>) -> Held<V> {
        match self.value.is_list() {
            true => Held::List(self.value.span(inputs, scope)),
            false => Held::Number(self.value.reach(inputs, scope)),
        }
    }

    fn joined(&self, operator: Operator, inputs: &dyn Fn(V) -> Reach, scope: Locals<V>) -> Reach {
        let turn = |item| {
            scope.with(self.slot, Held::Number(item), |scope| self.body.reach(inputs, scope))
        };
        let span = self.value.span(inputs, scope);
        let one_by_one = |items: Rc<[Reach]>| {
            scope.steps.afford(items.len() as u64).then_some(())?;
            let mut joined = operator.start().map(Reach::whole);
            for item in items.iter() {
                let next =
                    scope.steps.afford(self.body.steps.into()).then(|| turn(item.clone()))?;
                joined =
                    Some(joined.into_iter().fold(next, |next, left| left.apply(operator, next)));
            }
            Some(joined.unwrap_or(Reach::anything(false)))
        };
        if let Some(joined) = span.items(inputs).and_then(one_by_one) {
            return joined;
        }
        let (length, each) = (span.length(), turn(span.any_item(inputs)));
        let varies = length.varies;
        let joined = match operator {
            Operator::Add => length.apply(Operator::Multiply, each),
            Operator::And => {
                length.apply(Operator::Equal, Reach::whole(0)).apply(Operator::Or, each)
            }
            Operator::Or => length.apply(Operator::And, each),
            _ => each,
        };
        joined.or_varying(varies)
    }
}

impl<V: Copy> Node<V> {
    pub(super) fn reach_rest(&self, inputs: &dyn Fn(V) -> Reach, scope: Locals<V>) -> Reach {
        match &self.kind {
            Kind::Dice(form, numbers) => {
                let numbers = numbers.iter().map(|number| number.reach(inputs, scope));
                Reach::dice(*form, &numbers.collect::<Vec<_>>())
            }
            Kind::Local(slot) => match scope.get(*slot) {
                Held::Number(reach) => reach,
                Held::List(_) => unreachable!("the parser knows each local's kind"),
            },
            Kind::Let(binding) => {
                let held = binding.held(inputs, scope);
                scope.with(binding.slot, held, |scope| binding.body.reach(inputs, scope))
            }
            Kind::Loop(operator, binding) => {
                scope.looping_within(MOST_STEPS, |scope| binding.joined(*operator, inputs, scope))
            }
            Kind::Index(pair, _) => {
                pair[0].span(inputs, scope).at(pair[1].reach(inputs, scope), inputs)
            }
            Kind::Length(list) => list.span(inputs, scope).length(),
            _ => unreachable!("the parser lets no list stand for a number"),
        }
    }

    fn span(&self, inputs: &dyn Fn(V) -> Reach, scope: Locals<V>) -> Span<V> {
        let reach = |node: &Self| node.reach(inputs, scope);
        match &self.kind {
            Kind::Named(list) => Span::Named(list.clone()),
            Kind::LocalList(slot) => match scope.get(*slot) {
                Held::List(span) => span,
                Held::Number(_) => unreachable!("the parser knows each local's kind"),
            },
            Kind::Items(items) => Span::Made(items.iter().map(reach).collect()),
            Kind::Range(ends) => {
                let [first, last] = ends.each_ref().map(reach);
                let span = last.clone().apply(Operator::Subtract, first.clone());
                let length = span.apply(Operator::Add, Reach::whole(1)).clamped(None);
                match first.point().zip(length.short_length()) {
                    Some((first, length)) => Span::Made(
                        (0..length).map(|at| Reach::whole(first + Ratio::from(at))).collect(),
                    ),
                    None => Span::vague(length, Reach::hull([first, last])),
                }
            }
            Kind::Fill(pair) => {
                let [count, item] = pair.each_ref().map(reach);
                match count.short_length() {
                    Some(length) => Span::Made(vec![item; length].into()),
                    None => Span::vague(count.clamped(None), item),
                }
            }
            Kind::Sort(list) => list.span(inputs, scope).sorted(inputs),
            Kind::Let(binding) => {
                let held = binding.held(inputs, scope);
                scope.with(binding.slot, held, |scope| binding.body.span(inputs, scope))
            }
            Kind::Call(Function::If, parts) => {
                let (condition, span) =
                    (reach(&parts[0]).truth(), |at: usize| parts[at].span(inputs, scope));
                if condition.point().is_some() {
                    return span(if condition.is_zero() { 2 } else { 1 });
                }
                let spans = [span(1), span(2)];
                let either = |part: &dyn Fn(&Span<V>) -> Reach| {
                    Reach::hull(spans.iter().map(part)).or_varying(condition.varies)
                };
                Span::vague(either(&Span::length), either(&|span| span.any_item(inputs)))
            }
            _ => unreachable!("the parser lets no number stand for a list"),
        }
    }
}

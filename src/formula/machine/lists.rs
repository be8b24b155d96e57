//! Code for lists and loops. A list's length is known beforehand, and a short loop is unrolled.

use std::rc::Rc;
use std::sync::Arc;

use super::assembler::{Bound, Compiler, Items, Label, Value, ZERO};
use super::{Opcode, Register, Table};
use crate::budget::MAX_ITEMS;
use crate::formula::list;
use crate::formula::script::Input;
use crate::formula::syntax::{Binding, Formula, Function, Kind, Node, Operator};

/// The most turns of a loop that is unrolled.
const MOST_TURNS: usize = 128;
/// The most items of a list that is kept in registers.
const MOST_HELD: usize = 1 << 13;

/// The values that a loop takes.
pub(super) enum Turns {
    Unrolled(Vec<Value>),
    /// A register to count in, the last count, and any list in which the count is a place.
    Counted(Register, Register, Option<Items>),
}

impl Compiler<'_> {
    /// Where the items of a list are, or else the one whole number.
    pub(crate) fn wholes(&mut self, formula: &Formula<Input>) -> Vec<Register> {
        if !formula.root.is_list() {
            return vec![self.whole(&formula.root)];
        }
        let items = self.list(&formula.root);
        self.held(&items)
    }

    /// Compiles `body` with a local at each of at most so many values.
    pub(crate) fn each(
        &mut self,
        local: usize,
        values: &Formula<Input>,
        most: usize,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let free = self.free;
        let turns = self.turns(&values.root, most);
        self.repeat(turns, &mut |this, value| {
            let free = this.free;
            let value = Value { numer: this.kept(value.numer), ..value };
            this.set_local(local, value);
            body(this);
            this.free = free;
        });
        self.free = free;
    }

    pub(super) fn set_local(&mut self, local: usize, value: Value) {
        self.locals.resize(self.locals.len().max(local + 1), value);
        self.locals[local] = value;
    }

    fn set_bound(&mut self, slot: usize, bound: Bound) {
        self.bound.resize(slot, Bound::Number(ZERO.into()));
        self.bound.push(bound);
    }

    pub(super) fn define(&mut self, binding: &Binding<Input>) {
        let bound = match binding.value.is_list() {
            true => Bound::List(self.list(&binding.value)),
            false => Bound::Number(self.number(&binding.value)),
        };
        self.set_bound(binding.slot, bound);
    }

    fn no_list(&mut self) -> Items {
        self.give_up();
        Items::Held([].into())
    }

    pub(super) fn list(&mut self, node: &Node<Input>) -> Items {
        match &node.kind {
            Kind::Named(list) if matches!(list.items.first(), Some(Input::Stat(_))) => {
                Items::Stats(list.clone())
            }
            Kind::Named(list) => {
                Items::Held(list.items.iter().map(|&item| self.input(item).numer).collect())
            }
            Kind::LocalList(slot) => match self.bound.get(*slot) {
                Some(Bound::List(items)) => items.clone(),
                _ => self.no_list(),
            },
            Kind::Items(items) => Items::Held(items.iter().map(|item| self.whole(item)).collect()),
            Kind::Fill(pair) => {
                let count = self.whole(&pair[0]);
                match self.known(count).and_then(|count| usize::try_from(count).ok()) {
                    Some(count @ ..=MOST_HELD) => {
                        Items::Held(vec![self.whole(&pair[1]); count].into())
                    }
                    _ => self.no_list(),
                }
            }
            Kind::Sort(list) => {
                let items = self.list(list);
                let items = self.held(&items);
                self.sorted(items)
            }
            Kind::Let(binding) => {
                self.define(binding);
                self.list(&binding.body)
            }
            Kind::Call(Function::If, parts) => self.choose_list(parts),
            _ => self.no_list(),
        }
    }

    fn sorted(&mut self, mut items: Vec<Register>) -> Items {
        if items.len() > 4 {
            let block = self.block(&items);
            self.emit(Opcode::Sort, ZERO, [ZERO, block[0]], block.len());
            return Items::Held(block);
        }
        // A few items sort faster without branches.
        for at in (1..items.len()).flat_map(|last| (0..last).rev()) {
            let (a, b) = (items[at], items[at + 1]);
            items[at] = self.compute(Opcode::Min, a, b);
            items[at + 1] = self.compute(Opcode::Max, a, b);
        }
        Items::Held(items.into())
    }

    /// Where the lists differ in length, the code gives up on the second.
    fn choose_list(&mut self, parts: &[Node<Input>]) -> Items {
        let (mut otherwise, mut end) = (Label::default(), Label::default());
        self.branch(&parts[0], false, &mut otherwise);
        if otherwise.0.is_empty() || !self.is_reachable {
            let taken = if self.is_reachable { 1 } else { 2 };
            self.bind(otherwise);
            return self.list(&parts[taken]);
        }
        let items = |this: &mut Self, part| match this.list(part) {
            Items::Stats(list) if list.keys.is_some() => vec![this.give_up()],
            items => this.held(&items),
        };
        let first = items(self, &parts[1]);
        let block = self.block(&first);
        self.jump(&mut end);
        self.bind(otherwise);
        let second = items(self, &parts[2]);
        if second.len() != block.len() {
            self.give_up();
        }
        block.iter().zip(second).for_each(|(&to, from)| self.copy(to, from));
        self.bind(end);
        Items::Held(block)
    }

    pub(super) fn held(&mut self, items: &Items) -> Vec<Register> {
        match items {
            Items::Held(registers) => registers.to_vec(),
            Items::Stats(list) if list.items.len() > MOST_HELD => vec![self.give_up()],
            Items::Stats(list) => {
                let whole = |&item| {
                    let value = self.input(item);
                    self.exactly(value)
                };
                list.items.iter().map(whole).collect()
            }
        }
    }

    /// Copies in neighbouring registers.
    pub(super) fn block(&mut self, items: &[Register]) -> Rc<[Register]> {
        items.iter().map(|&item| self.copied(item)).collect()
    }

    pub(super) fn index(&mut self, list: &Node<Input>, index: &Node<Input>) -> Value {
        // A board is read often, so one square of it is found without listing the others.
        let (items, index) = match &list.kind {
            Kind::Named(named) => {
                let index = self.whole(index);
                if let Some(index) = self.known(index) {
                    return match list::place(named.keys.as_deref(), named.items.len(), index) {
                        Some(place) => self.input(named.items[place]),
                        None => self.give_up().into(),
                    };
                }
                (self.list(list), index)
            }
            _ => (self.list(list), self.whole(index)),
        };
        self.item(&items, index, Opcode::Lookup).into()
    }

    /// `by` says whether a lookup is read by key or by place.
    fn item(&mut self, items: &Items, index: Register, by: Opcode) -> Register {
        let table = match items {
            Items::Stats(list) => {
                let address = Arc::as_ptr(list).addr();
                self.tables.get(&address).copied().unwrap_or_else(|| {
                    let value = |item: &Input| match item {
                        Input::Stat(stat) => self.stats[*stat].to_i64(),
                        _ => None,
                    };
                    let items = list.items.iter().map(value).collect();
                    let table = self.table(Table { keys: list.keys.clone(), items });
                    *self.tables.entry(address).or_insert(table)
                })
            }
            Items::Held(held) => {
                if let Some(index) = self.known(index) {
                    let place = list::place(None, held.len(), index);
                    return place.map_or_else(|| self.give_up(), |place| held[place]);
                }
                let items: Box<[_]> = held.iter().map(|&item| self.known(item)).collect();
                if items.contains(&None) {
                    let is_block = held.windows(2).all(|pair| pair[0].wrapping_add(1) == pair[1]);
                    let first = if is_block { held[0] } else { self.block(held)[0] };
                    let to = self.fresh();
                    self.emit(Opcode::Load, to, [index, first], held.len());
                    return to;
                }
                self.table(Table { keys: None, items })
            }
        };
        let to = self.fresh();
        self.emit(by, to, [index, ZERO], table as usize);
        to
    }

    /// The turns of a loop over a list, or over a range of at most so many values.
    pub(super) fn turns(&mut self, values: &Node<Input>, most: usize) -> Turns {
        let unrolled = self.copies.min(MOST_TURNS);
        let Kind::Range(ends) = &values.kind else {
            return match self.list(values) {
                items if items.len() > unrolled => {
                    let last = self.constant(items.len() as i64 - 1);
                    Turns::Counted(self.copied(ZERO), last, Some(items))
                }
                Items::Held(held) => {
                    Turns::Unrolled(held.iter().map(|&item| item.into()).collect())
                }
                Items::Stats(list) => {
                    Turns::Unrolled(list.items.iter().map(|&item| self.input(item)).collect())
                }
            };
        };
        let free = self.free;
        let [first, last] = [self.whole(&ends[0]), self.whole(&ends[1])];
        if let Some((first, last)) = self.known(first).zip(self.known(last))
            && last.saturating_sub(first) < unrolled as i64
        {
            return Turns::Unrolled((first..=last).map(|n| self.constant(n).into()).collect());
        }
        self.emit(Opcode::Limit, ZERO, [first, last], most);
        // A search saves the registers of its loops for each position that waits, so of those that
        // the ends took, only the results are kept.
        let is_new = |register| (free..self.free).contains(&usize::from(register));
        let mut last = last;
        if is_new(last) && !is_new(first) {
            self.free = free;
            let worked_out = std::mem::replace(&mut last, self.fresh());
            if last != worked_out {
                self.copy(last, worked_out);
            }
        }
        Turns::Counted(self.copied(first), last, None)
    }

    pub(super) fn repeat(&mut self, turns: Turns, body: &mut dyn FnMut(&mut Self, Value)) {
        match turns {
            Turns::Unrolled(values) => {
                let copies = self.copies;
                self.copies = (copies / values.len().max(1)).max(1);
                values.into_iter().for_each(|value| body(self, value));
                self.copies = copies;
            }
            Turns::Counted(count, last, items) => {
                let mut end = Label::default();
                self.jump_if(Opcode::Less, [last, count], &mut end);
                let head = self.here();
                let value = items.map_or(count, |items| self.item(&items, count, Opcode::Item));
                body(self, value.into());
                self.emit(Opcode::Next, ZERO, [count, last], head);
                self.bind(end);
            }
        }
    }

    pub(super) fn each_bound(&mut self, binding: &Binding<Input>, body: &mut dyn FnMut(&mut Self)) {
        let turns = self.turns(&binding.value, MAX_ITEMS);
        self.repeat(turns, &mut |this, value| {
            this.set_bound(binding.slot, Bound::Number(value));
            body(this);
        });
    }

    /// A `sum`, a `least` or a `most`.
    pub(super) fn join(&mut self, operator: Operator, binding: &Binding<Input>) -> Value {
        let turns = self.turns(&binding.value, MAX_ITEMS);
        let (code, start) = match operator {
            Operator::Min => (Opcode::Min, self.constant(i64::MAX)),
            Operator::Max => (Opcode::Max, self.constant(i64::MIN)),
            _ => (Opcode::Add, ZERO),
        };
        let running = matches!(turns, Turns::Counted(..)).then(|| self.copied(start));
        let mut joined = None;
        self.repeat(turns, &mut |this, value| {
            this.set_bound(binding.slot, Bound::Number(value));
            let next = this.number(&binding.body);
            match running {
                Some(running) => {
                    let next = this.exactly(next);
                    this.emit(code, running, [running, next], 0);
                }
                None => {
                    joined = Some(joined.map_or(next, |left| this.operate(operator, left, next)))
                }
            }
        });
        if joined.is_none() && code != Opcode::Add {
            let mut has_value = Label::default();
            self.jump_if(Opcode::Unequal, [running.unwrap_or(start), start], &mut has_value);
            self.give_up();
            self.bind(has_value);
        }
        joined.unwrap_or(running.unwrap_or(start).into())
    }
}

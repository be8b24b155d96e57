//! Code for steps. Where it is known which variable changes, nothing is stored: the compiler notes
//! which register has the new value.

use std::ops::Range;

use super::assembler::{Compiler, Items, Label, Value, ZERO};
use super::lists::Turns;
use super::{Opcode, Register};
use crate::budget::MAX_ITEMS;
use crate::formula::script::{Action, Input, Step, Target};
use crate::formula::step::Change;
use crate::formula::syntax::Formula;

impl Compiler<'_> {
    /// Compiles `body` twice: for a variable that is 0, and that is 1. Neither may run to its end.
    pub(crate) fn for_both(&mut self, variable: usize, body: &mut dyn FnMut(&mut Self, i64)) {
        let mut second = Label::default();
        self.jump_if(Opcode::Unequal, [variable as Register, ZERO], &mut second);
        for (value, label) in [(0, Label::default()), (1, second)] {
            self.bind(label);
            self.assume(variable, value);
            body(self, value);
        }
    }

    /// Lets a variable be a constant from here on.
    pub(crate) fn assume(&mut self, variable: usize, value: i64) {
        self.variables[variable] = self.constant(value);
    }

    /// Compiles steps in `body`, and then forgets them. Gives each variable that they changed without
    /// a store, with where its value is.
    pub(crate) fn changes(&mut self, body: impl FnOnce(&mut Self)) -> Vec<(Register, Register)> {
        let (before, free) = (self.variables.clone(), self.free);
        body(self);
        self.free = free;
        let after = std::mem::replace(&mut self.variables, before);
        (0..).zip(after).filter(|(variable, value)| variable != value).collect()
    }

    /// Each variable, with where its value in `values` is. Those have the given lengths.
    pub(crate) fn position(
        &mut self,
        values: &[Formula<Input>],
        lengths: &[usize],
    ) -> Vec<(Register, Register)> {
        let mut registers = Vec::new();
        for (value, &length) in values.iter().zip(lengths) {
            let mut items = self.wholes(value);
            if items.len() != length {
                items = vec![self.give_up(); length];
            }
            registers.extend(items);
        }
        (0..).zip(registers).collect()
    }

    pub(crate) fn step(&mut self, step: &Step) {
        if !self.is_reachable() {
            return;
        }
        match &step.action {
            Action::Assign(target, change, formula) => self.assign(target, *change, formula),
            Action::For(local, values, body) => self.step_each(*local, values, body),
        }
    }

    fn changed(
        &mut self,
        change: Change,
        old: impl FnOnce(&mut Self) -> Value,
        by: Value,
    ) -> Value {
        let Some(operator) = change.operator() else { return by };
        let old = old(self);
        self.operate(operator, old, by)
    }

    fn assign(&mut self, target: &Target, change: Change, formula: &Formula<Input>) {
        let (variables, index, item) = match target {
            Target::Local(local) => return self.assign_local(*local, change, formula),
            Target::List(variables) => {
                let items = self.wholes(formula);
                if items.len() != variables.len() {
                    self.give_up();
                }
                let items: Vec<_> = items.into_iter().map(|item| self.kept(item)).collect();
                return variables.clone().zip(items).for_each(|(to, item)| self.set(to, item));
            }
            Target::Variable(variable) => (*variable..variable + 1, ZERO, None),
            Target::Item { variables, index, item } => {
                (variables.clone(), self.whole(&index.root), Some(item))
            }
        };
        let by = self.number(&formula.root);
        let old = |this: &mut Self| match item {
            Some(item) => this.number(&item.root),
            None => this.variables[variables.start].into(),
        };
        let value = self.changed(change, old, by);
        let value = self.exactly(value);
        match self.known(index).map(usize::try_from) {
            Some(Ok(index)) if index < variables.len() => self.set(variables.start + index, value),
            Some(_) => _ = self.give_up(),
            None => {
                let is_stored = variables.clone().all(|at| usize::from(self.variables[at]) == at);
                let [index, value] =
                    [index, value].map(|n| if is_stored { n } else { self.kept(n) });
                self.store_all(variables.clone());
                let first = variables.start as Register;
                self.emit(Opcode::StoreAt, value, [index, first], variables.len());
            }
        }
    }

    fn assign_local(&mut self, local: usize, change: Change, formula: &Formula<Input>) {
        let by = self.number(&formula.root);
        let value = self.changed(change, |this| this.input(Input::Local(local)), by);
        if self.stores {
            let (value, to) = (self.exactly(value), self.input(Input::Local(local)).numer);
            return self.copy(to, value);
        }
        let value = Value { numer: self.kept(value.numer), denom: self.kept(value.denom) };
        self.set_local(local, value);
    }

    fn set(&mut self, variable: usize, value: Register) {
        if self.stores {
            return self.emit(Opcode::Store, value, [ZERO, variable as Register], 0);
        }
        self.variables[variable] = self.kept(value);
    }

    /// Puts these variables' values back in their own registers.
    fn store_all(&mut self, variables: Range<usize>) {
        for variable in variables.start as Register..variables.end as Register {
            let value = std::mem::replace(&mut self.variables[usize::from(variable)], variable);
            if value != variable {
                self.emit(Opcode::Store, value, [ZERO, variable], 0);
            }
        }
    }

    fn step_each(&mut self, local: usize, values: &Formula<Input>, body: &Step) {
        // The loop takes the values as they are before its first turn.
        let turns = match self.turns(&values.root, MAX_ITEMS) {
            Turns::Unrolled(values) => {
                let copy = |value: Value| match self.known(value.numer) {
                    Some(_) => value,
                    None => self.copied(value.numer).into(),
                };
                Turns::Unrolled(values.into_iter().map(copy).collect())
            }
            Turns::Counted(count, last, Some(Items::Held(items))) => {
                Turns::Counted(count, last, Some(Items::Held(self.block(&items))))
            }
            Turns::Counted(count, last, items) => Turns::Counted(count, self.copied(last), items),
        };
        let stored = self.stores;
        if !stored && matches!(turns, Turns::Counted(..)) {
            match body.target() {
                Target::Local(local) => {
                    let value = self.input(Input::Local(*local));
                    let value = self.exactly(value);
                    let own = self.copied(value);
                    self.set_local(*local, own.into());
                }
                target => self.store_all(target.variables()),
            }
            self.stores = true;
        }
        self.repeat(turns, &mut |this, value| {
            this.set_local(local, value);
            this.step(body);
        });
        self.stores = stored;
    }
}

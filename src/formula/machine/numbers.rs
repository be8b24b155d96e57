//! Code for numbers and conditions.

use super::assembler::{Bound, Compiler, Label, ONE, Value, ZERO};
use super::{Opcode, Register};
use crate::formula::script::Input;
use crate::formula::syntax::{Formula, Function, Kind, Node, Operator};
use crate::number::Ratio;

/// The opcode of a comparison or of its opposite, and whether the operands trade places.
fn comparison(operator: Operator, holds: bool) -> Option<(Opcode, bool)> {
    Some(match (operator, holds) {
        (Operator::Equal, true) | (Operator::Unequal, false) => (Opcode::Equal, false),
        (Operator::Unequal, true) | (Operator::Equal, false) => (Opcode::Unequal, false),
        (Operator::Less, true) | (Operator::AtLeast, false) => (Opcode::Less, false),
        (Operator::AtMost, true) | (Operator::Greater, false) => (Opcode::AtMost, false),
        (Operator::Greater, true) | (Operator::AtMost, false) => (Opcode::Less, true),
        (Operator::AtLeast, true) | (Operator::Less, false) => (Opcode::AtMost, true),
        _ => return None,
    })
}

/// Whether a node joins truths, by `and` or else by `or`.
fn junction(node: &Node<Input>) -> Option<bool> {
    let operator = match &node.kind {
        Kind::Chain(_, rest) => rest.first()?.0,
        Kind::Loop(operator, _) => *operator,
        _ => return None,
    };
    matches!(operator, Operator::And | Operator::Or).then_some(operator == Operator::And)
}

impl Compiler<'_> {
    /// Jumps unless a condition holds.
    pub(crate) fn unless(&mut self, condition: &Formula<Input>, label: &mut Label) {
        let free = self.free;
        self.branch(&condition.root, false, label);
        self.free = free;
    }

    /// Where a numerator and a denominator are, whatever steps follow. Without a formula it is 0.
    pub(crate) fn fraction(&mut self, formula: Option<&Formula<Input>>) -> [Register; 2] {
        let Value { numer, denom } = formula.map_or(ZERO.into(), |it| self.number(&it.root));
        [self.kept(numer), self.kept(denom)]
    }

    pub(super) fn ratio(&mut self, ratio: &Ratio) -> Value {
        match ratio.small() {
            Some((numer, denom)) => {
                Value { numer: self.constant(numer), denom: self.constant(denom) }
            }
            None => self.give_up().into(),
        }
    }

    pub(super) fn input(&mut self, input: Input) -> Value {
        match input {
            Input::Stat(stat) => self.ratio(&self.stats[stat]),
            Input::Variable(variable) => self.variables[variable].into(),
            // Its `let` may have been left out, as this will be.
            Input::Local(local) => self.locals.get(local).copied().unwrap_or(ONE.into()),
        }
    }

    /// A value that must be whole.
    pub(super) fn exactly(&mut self, value: Value) -> Register {
        self.compute(Opcode::DivideExact, value.numer, value.denom)
    }

    pub(super) fn whole(&mut self, node: &Node<Input>) -> Register {
        let value = self.number(node);
        self.exactly(value)
    }

    pub(super) fn number(&mut self, node: &Node<Input>) -> Value {
        if !self.is_reachable() {
            return ONE.into();
        }
        if junction(node).is_some() {
            return self.choose(node, &mut |_, holds| if holds { ONE } else { ZERO }.into());
        }
        match &node.kind {
            Kind::Number(number) => self.ratio(number),
            Kind::Input(input) => self.input(*input),
            Kind::Local(slot) => match self.bound.get(*slot) {
                Some(Bound::Number(value)) => *value,
                _ => self.give_up().into(),
            },
            Kind::Chain(first, rest) => {
                let first = self.number(first);
                rest.iter().fold(first, |left, (operator, right)| {
                    let right = self.number(right);
                    self.operate(*operator, left, right)
                })
            }
            Kind::Call(Function::If, parts) => self.choose(&parts[0], &mut |this, holds| {
                this.number(&parts[if holds { 1 } else { 2 }])
            }),
            Kind::Call(Function::ChanceOf | Function::Uniform, _) => self.give_up().into(),
            Kind::Call(function, parts) => {
                let values: Vec<Value> = parts.iter().map(|part| self.number(part)).collect();
                self.call(*function, &values)
            }
            Kind::Let(binding) => {
                self.define(binding);
                self.number(&binding.body)
            }
            Kind::Loop(operator, binding) => self.join(*operator, binding),
            Kind::Index(pair, _) => self.index(&pair[0], &pair[1]),
            Kind::Length(list) => {
                let length = self.list(list).len();
                self.constant(length as i64).into()
            }
            _ => self.give_up().into(),
        }
    }

    /// What `branch` gives for whether a condition holds.
    fn choose(
        &mut self,
        condition: &Node<Input>,
        branch: &mut dyn FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        let (mut otherwise, mut end) = (Label::default(), Label::default());
        self.branch(condition, false, &mut otherwise);
        if otherwise.0.is_empty() || !self.is_reachable {
            let holds = self.is_reachable;
            self.bind(otherwise);
            return branch(self, holds);
        }
        let result = self.fresh();
        let mut settle = |this: &mut Self, holds| {
            let value = branch(this, holds);
            let value = this.exactly(value);
            this.copy(result, value);
        };
        settle(self, true);
        self.jump(&mut end);
        self.bind(otherwise);
        settle(self, false);
        self.bind(end);
        result.into()
    }

    /// Jumps if a condition's truth is `wanted`.
    pub(super) fn branch(&mut self, node: &Node<Input>, wanted: bool, label: &mut Label) {
        if !self.is_reachable() {
            return;
        }
        if let Some(is_and) = junction(node) {
            // One part that is false decides an `and`, and one that is true an `or`.
            let mut past = Label::default();
            let decided = if wanted == is_and { &mut past } else { &mut *label };
            match &node.kind {
                Kind::Chain(first, rest) => {
                    self.branch(first, !is_and, decided);
                    rest.iter().for_each(|(_, part)| self.branch(part, !is_and, decided));
                }
                Kind::Loop(_, binding) => self.each_bound(binding, &mut |this| {
                    this.branch(&binding.body, !is_and, decided);
                }),
                _ => {}
            }
            if wanted == is_and {
                self.jump(label);
            }
            return self.bind(past);
        }
        if let Kind::Call(Function::Not, parts) = &node.kind {
            return self.branch(&parts[0], !wanted, label);
        }
        if let Kind::Chain(left, rest) = &node.kind
            && let [(operator, right)] = &rest[..]
            && let Some((test, trades)) = comparison(*operator, wanted)
        {
            let (left, right) = (self.number(left), self.number(right));
            let [a, b] = self.numerators(left, right);
            return self.jump_if(test, if trades { [b, a] } else { [a, b] }, label);
        }
        let value = self.number(node).numer;
        self.jump_if(if wanted { Opcode::Unequal } else { Opcode::Equal }, [value, ZERO], label);
    }

    fn times(&mut self, a: Register, b: Register) -> Register {
        self.compute(Opcode::Multiply, a, b)
    }

    /// The numerators of two fractions over one denominator.
    fn numerators(&mut self, a: Value, b: Value) -> [Register; 2] {
        if a.denom == b.denom {
            return [a.numer, b.numer];
        }
        [self.times(a.numer, b.denom), self.times(b.numer, a.denom)]
    }

    pub(super) fn operate(&mut self, operator: Operator, a: Value, b: Value) -> Value {
        let mut over_one_denom = |code| {
            let [left, right] = self.numerators(a, b);
            let denom = if a.denom == b.denom { a.denom } else { self.times(a.denom, b.denom) };
            Value { numer: self.compute(code, left, right), denom }
        };
        let value = match operator {
            Operator::Add => over_one_denom(Opcode::Add),
            Operator::Subtract => over_one_denom(Opcode::Subtract),
            Operator::Min => over_one_denom(Opcode::Min),
            Operator::Max => over_one_denom(Opcode::Max),
            Operator::Mod => over_one_denom(Opcode::Mod),
            Operator::Multiply => {
                Value { numer: self.times(a.numer, b.numer), denom: self.times(a.denom, b.denom) }
            }
            Operator::Divide => {
                let sign = self.compute(Opcode::Sign, b.numer, ZERO);
                let [numer, denom] = self.numerators(a, b);
                Value { numer: self.times(numer, sign), denom: self.times(denom, sign) }
            }
            Operator::Power => {
                let exponent = self.exactly(b);
                let numer = self.compute(Opcode::Power, a.numer, exponent);
                let is_whole = a.denom == ONE;
                let denom =
                    if is_whole { ONE } else { self.compute(Opcode::Power, a.denom, exponent) };
                Value { numer, denom }
            }
            Operator::Xor | Operator::Gcd => {
                let code = if operator == Operator::Xor { Opcode::Xor } else { Opcode::Gcd };
                let (a, b) = (self.exactly(a), self.exactly(b));
                self.compute(code, a, b).into()
            }
            _ => match (comparison(operator, true), self.numerators(a, b)) {
                (Some((test, false)), [a, b]) | (Some((test, true)), [b, a]) => {
                    self.compute(test, a, b).into()
                }
                (None, _) => self.give_up().into(),
            },
        };
        match self.known(value.numer).zip(self.known(value.denom)) {
            Some((numer, denom)) if denom > 1 => self.ratio(&Ratio::new(numer, denom)),
            _ => value,
        }
    }

    fn call(&mut self, function: Function, values: &[Value]) -> Value {
        let x = values[0];
        let negated = |this: &mut Self, numer| this.compute(Opcode::Subtract, ZERO, numer);
        let floor = |this: &mut Self, numer| this.compute(Opcode::Quotient, numer, x.denom);
        match function {
            Function::Negate => Value { numer: negated(self, x.numer), ..x },
            Function::Not => self.compute(Opcode::Equal, x.numer, ZERO).into(),
            Function::Floor => floor(self, x.numer).into(),
            Function::Ceil | Function::Round if x.denom == ONE => x,
            Function::Ceil => {
                let opposite = negated(self, x.numer);
                let below = floor(self, opposite);
                negated(self, below).into()
            }
            Function::Round => {
                // Halves go away from 0: below 0 that is one less than (2 numer + denom) / (2 denom).
                let is_negative = self.compute(Opcode::Less, x.numer, ZERO);
                let [numer, denom] = [x.numer, x.denom].map(|n| self.compute(Opcode::Add, n, n));
                let numer = self.compute(Opcode::Add, numer, x.denom);
                let numer = self.compute(Opcode::Subtract, numer, is_negative);
                self.compute(Opcode::Quotient, numer, denom).into()
            }
            Function::Abs => {
                let opposite = negated(self, x.numer);
                Value { numer: self.compute(Opcode::Max, x.numer, opposite), ..x }
            }
            Function::Clamp => {
                let (ends, mut in_order) =
                    (self.numerators(values[1], values[2]), Label::default());
                self.jump_if(Opcode::AtMost, ends, &mut in_order);
                self.give_up();
                self.bind(in_order);
                let raised = self.operate(Operator::Max, x, values[1]);
                self.operate(Operator::Min, raised, values[2])
            }
            Function::Isqrt => {
                let whole = floor(self, x.numer);
                self.compute(Opcode::Isqrt, whole, ZERO).into()
            }
            Function::IsPrime => {
                let whole = self.exactly(x);
                self.compute(Opcode::IsPrime, whole, ZERO).into()
            }
            _ => self.give_up().into(),
        }
    }
}

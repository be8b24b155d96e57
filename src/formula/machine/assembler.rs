//! Registers, labels and instructions. What is constant is worked out here, and what cannot be
//! reached is left out.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Code, Op, Opcode, REGISTERS, Register, Table, apply};
use crate::formula::script::Input;
use crate::formula::syntax::List;
use crate::number::Ratio;

/// The most instructions that unrolled loops may come to.
const MOST_UNROLLED: usize = 1 << 16;

/// A number as a fraction, whose denominator is above 0. Mostly that is the constant 1.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) numer: Register,
    pub(super) denom: Register,
}

#[derive(Clone)]
pub(super) enum Items {
    Held(Rc<[Register]>),
    Stats(Arc<List<Input>>),
}

impl Items {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Held(registers) => registers.len(),
            Self::Stats(list) => list.items.len(),
        }
    }
}

/// What a formula's own local stands for.
#[derive(Clone)]
pub(super) enum Bound {
    Number(Value),
    List(Items),
}

/// The jumps to a place that is still to come.
#[derive(Default)]
pub(crate) struct Label(pub(super) Vec<usize>);

/// Makes [`Code`] of formulas and steps that read [`Input`]s.
pub(crate) struct Compiler<'a> {
    pub(super) stats: &'a [Ratio],
    code: Code,
    constants: FxHashMap<i64, Register>,
    /// The tables of list stats, by their addresses.
    pub(super) tables: FxHashMap<usize, u32>,
    /// The first register that is free.
    pub(super) free: usize,
    /// The highest that `free` has been.
    used: usize,
    /// The last instruction that a jump is known to go to.
    landing: usize,
    pub(super) is_reachable: bool,
    /// How many times over the body of a loop may still be written out.
    pub(super) copies: usize,
    /// Where each variable's value is. A step changes this, and no register, where it can.
    pub(super) variables: Vec<Register>,
    /// The steps' locals, and the formulas' own.
    pub(super) locals: Vec<Value>,
    pub(super) bound: Vec<Bound>,
    /// Whether the steps are in a loop that is not unrolled, and so must store what they change.
    pub(super) stores: bool,
}

pub(super) const ONE: Register = Register::MAX;
pub(super) const ZERO: Register = ONE - 1;

impl From<Register> for Value {
    fn from(numer: Register) -> Self {
        Self { numer, denom: ONE }
    }
}

impl<'a> Compiler<'a> {
    /// What `write` compiles: with short loops unrolled, or else without, or else as code that gives
    /// up at once. `write` also gives what the code's sites mean.
    pub(crate) fn compile<T>(
        stats: &'a [Ratio],
        variables: usize,
        write: impl Fn(&mut Self) -> T,
    ) -> (Code, T) {
        let attempt = |copies| {
            let mut compiler = Self::new(stats, variables, copies);
            let sites = write(&mut compiler);
            (compiler, sites)
        };
        let mut made = attempt(1024);
        if !made.0.fits() || made.0.code.ops.len() > MOST_UNROLLED {
            made = attempt(1);
        }
        let (mut compiler, sites) = made;
        if !compiler.fits() {
            compiler = Self::new(stats, variables, 1);
            compiler.give_up();
        }
        (compiler.code, sites)
    }

    fn new(stats: &'a [Ratio], variables: usize, copies: usize) -> Self {
        Self {
            stats,
            code: Code { ops: Vec::new(), variables, constants: vec![1, 0], tables: Vec::new() },
            constants: [(1, ONE), (0, ZERO)].into_iter().collect(),
            tables: FxHashMap::default(),
            free: variables,
            used: variables,
            landing: 0,
            is_reachable: true,
            copies,
            variables: (0..variables as Register).collect(),
            locals: Vec::new(),
            bound: Vec::new(),
            stores: false,
        }
    }

    fn fits(&self) -> bool {
        self.used + self.code.constants.len() < REGISTERS
    }

    /// The number of the next instruction.
    pub(crate) fn here(&self) -> usize {
        self.code.ops.len()
    }

    /// The registers that hold what has been worked out so far.
    pub(crate) fn live(&self) -> Range<Register> {
        self.code.variables as Register..self.free as Register
    }

    /// Whether the next instruction could ever run.
    pub(crate) fn is_reachable(&self) -> bool {
        self.is_reachable && self.fits() && (self.copies == 1 || self.here() <= MOST_UNROLLED)
    }

    /// Hands control to the caller, with this number.
    pub(crate) fn site(&mut self, site: usize) {
        self.emit(Opcode::Yield, ZERO, [ZERO; 2], site);
    }

    pub(super) fn emit(&mut self, code: Opcode, to: Register, [a, b]: [Register; 2], wide: usize) {
        if self.is_reachable && self.fits() {
            self.code.ops.push(Op { code, to, a, b, wide: wide as u32 });
        }
    }

    /// Gives a register that nothing will read.
    pub(super) fn give_up(&mut self) -> Register {
        self.emit(Opcode::GiveUp, ZERO, [ZERO; 2], 0);
        self.is_reachable = false;
        ONE
    }

    /// Once the registers have run out, what it gives does not matter.
    pub(super) fn fresh(&mut self) -> Register {
        self.free += usize::from(self.fits());
        self.used = self.used.max(self.free);
        (self.free - 1) as Register
    }

    pub(super) fn constant(&mut self, value: i64) -> Register {
        if !self.fits() {
            return ONE;
        }
        *self.constants.entry(value).or_insert_with(|| {
            self.code.constants.push(value);
            (REGISTERS - self.code.constants.len()) as Register
        })
    }

    pub(super) fn known(&self, register: Register) -> Option<i64> {
        self.code.constants.get(usize::from(ONE - register)).copied()
    }

    pub(super) fn table(&mut self, table: Table) -> u32 {
        self.code.tables.push(table);
        self.code.tables.len() as u32 - 1
    }

    pub(super) fn copy(&mut self, to: Register, from: Register) {
        self.emit(Opcode::Copy, to, [from, ZERO], 0);
    }

    pub(super) fn copied(&mut self, from: Register) -> Register {
        let to = self.fresh();
        self.copy(to, from);
        to
    }

    /// A register with the same value, which no store changes.
    pub(super) fn kept(&mut self, register: Register) -> Register {
        if usize::from(register) < self.code.variables { self.copied(register) } else { register }
    }

    /// Where the result of an arithmetical opcode is.
    pub(super) fn compute(&mut self, code: Opcode, a: Register, b: Register) -> Register {
        let is_power_of_two = |n: i64| n > 0 && n & (n - 1) == 0;
        let (code, b) = match (code, self.known(a), self.known(b)) {
            (_, Some(a), Some(b)) => {
                return match apply(code, a, b) {
                    Some(value) => self.constant(value),
                    None => self.give_up(),
                };
            }
            (Opcode::Add, Some(0), _) | (Opcode::Multiply, Some(1), _) => return b,
            (Opcode::Add | Opcode::Subtract, _, Some(0)) => return a,
            (Opcode::Multiply | Opcode::Quotient | Opcode::DivideExact, _, Some(1)) => return a,
            (Opcode::Quotient, _, Some(n)) if is_power_of_two(n) => {
                (Opcode::ShiftRight, self.constant(n.ilog2().into()))
            }
            (Opcode::Mod, _, Some(n)) if is_power_of_two(n) => (Opcode::Mask, self.constant(n - 1)),
            _ => (code, b),
        };
        let to = self.fresh();
        self.emit(code, to, [a, b], 0);
        to
    }

    pub(super) fn jump(&mut self, label: &mut Label) {
        self.emit_jump(Opcode::Jump, [ZERO; 2], label);
        self.is_reachable = false;
    }

    /// Jumps if a comparison holds.
    pub(super) fn jump_if(&mut self, test: Opcode, [a, b]: [Register; 2], label: &mut Label) {
        let code = match test {
            Opcode::Equal => Opcode::JumpEqual,
            Opcode::Unequal => Opcode::JumpUnequal,
            Opcode::Less => Opcode::JumpLess,
            _ => Opcode::JumpAtMost,
        };
        match self.known(a).zip(self.known(b)).and_then(|(a, b)| apply(test, a, b)) {
            Some(0) => {}
            Some(_) => self.jump(label),
            None => self.emit_jump(code, [a, b], label),
        }
    }

    fn emit_jump(&mut self, code: Opcode, operands: [Register; 2], label: &mut Label) {
        let at = self.here();
        self.emit(code, ZERO, operands, 0);
        label.0.extend((self.here() > at).then_some(at));
    }

    /// Makes the jumps to a label come here.
    pub(crate) fn bind(&mut self, mut label: Label) {
        self.is_reachable |= !label.0.is_empty();
        // A condition that is known to fail leaves only a jump to the next instruction.
        if let Some(&last) = label.0.last()
            && last + 1 == self.here()
            && self.code.ops[last].code == Opcode::Jump
            && self.landing < self.here()
        {
            self.code.ops.pop();
            label.0.pop();
        }
        let here = self.here();
        label.0.iter().for_each(|&jump| self.code.ops[jump].wide = here as u32);
        if !label.0.is_empty() {
            self.landing = here;
        }
    }
}

//! Formulas and steps as code for a register machine, for searches that run them billions of times.
//!
//! The code works in 64-bit integers, and keeps a fraction as two of them. It gives the exact value
//! or it gives up: at an overflow, at any fault, and where a fraction would have to be stored. The
//! caller then asks the formula itself, which has the value or the error.

mod assembler;
mod lists;
mod numbers;
mod steps;

pub(crate) use assembler::{Compiler, Label};

use super::integer::is_prime_word;
use super::list;
use crate::number::gcd;

/// The variables come first, then what is being worked out, and the constants last.
pub(crate) type Register = u16;
const REGISTERS: usize = 1 << Register::BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Opcode {
    // These set `to` from `a` and `b`, as `apply` says.
    Copy,
    Add,
    Subtract,
    Multiply,
    /// Rounded down.
    Quotient,
    /// A division that must leave nothing over.
    DivideExact,
    Mod,
    ShiftRight,
    Mask,
    Min,
    Max,
    Xor,
    Gcd,
    Power,
    /// Of a number that is not 0.
    Sign,
    Isqrt,
    IsPrime,
    Equal,
    Unequal,
    Less,
    AtMost,

    // These go to `wide`, if `a` and `b` compare so.
    Jump,
    JumpEqual,
    JumpUnequal,
    JumpLess,
    JumpAtMost,
    /// While `a` is below `b`, adds 1 to it and goes back to `wide`.
    Next,
    /// Gives up if the range from `a` to `b` has more than `wide` values.
    Limit,

    /// Sets `to` to item `a` of the `wide` registers from `b` on.
    Load,
    /// Sets `to` to what table `wide` has under the key `a`.
    Lookup,
    /// The same by place.
    Item,
    /// Sets item `a` of the `wide` variables from `b` on to `to`, in a way that can be undone.
    StoreAt,
    /// The same for variable `b`.
    Store,
    /// Sorts the `wide` registers from `b` on.
    Sort,
    Yield,
    GiveUp,
}

#[derive(Clone, Copy)]
struct Op {
    code: Opcode,
    to: Register,
    a: Register,
    b: Register,
    wide: u32,
}

/// A list that never changes. An item that is no small whole number is `None`.
struct Table {
    keys: Option<Box<[i64]>>,
    items: Box<[Option<i64>]>,
}

/// What a [`Compiler`] makes.
pub(crate) struct Code {
    ops: Vec<Op>,
    variables: usize,
    /// From the last register down.
    constants: Vec<i64>,
    tables: Vec<Table>,
}

/// Why a machine stopped.
pub(crate) enum Exit {
    /// It came to the site with this number, and can go on.
    Yield(usize),
    GaveUp,
    OutOfFuel,
}

/// The result of an arithmetical opcode, if it has one in 64 bits.
#[inline(always)]
fn apply(code: Opcode, a: i64, b: i64) -> Option<i64> {
    let rounds_down = |rest: i64| rest != 0 && (rest < 0) != (b < 0);
    match code {
        Opcode::Copy => Some(a),
        Opcode::Add => a.checked_add(b),
        Opcode::Subtract => a.checked_sub(b),
        Opcode::Multiply => a.checked_mul(b),
        Opcode::Quotient => Some(a.checked_div(b)? - i64::from(rounds_down(a % b))),
        Opcode::DivideExact => a.checked_div(b).filter(|_| a % b == 0),
        Opcode::Mod => a.checked_rem(b).map(|rest| if rounds_down(rest) { rest + b } else { rest }),
        Opcode::ShiftRight => Some(a >> b),
        Opcode::Mask => Some(a & b),
        Opcode::Min => Some(a.min(b)),
        Opcode::Max => Some(a.max(b)),
        Opcode::Xor => Some(a ^ b),
        Opcode::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
        Opcode::Power => a.checked_pow(b.try_into().ok()?),
        Opcode::Sign => (a != 0).then_some(a.signum()),
        Opcode::Isqrt => a.checked_isqrt(),
        Opcode::IsPrime => Some(u64::try_from(a).is_ok_and(is_prime_word).into()),
        Opcode::Equal => Some((a == b).into()),
        Opcode::Unequal => Some((a != b).into()),
        Opcode::Less => Some((a < b).into()),
        Opcode::AtMost => Some((a <= b).into()),
        _ => None,
    }
}

/// Registers to run some [`Code`] in. There is one for each number, so none needs a check.
pub(crate) struct Machine {
    registers: Box<[i64; REGISTERS]>,
    variables: usize,
    /// The variables that were stored to, with what they held.
    stored: Vec<(Register, i64)>,
}

impl std::ops::Index<Register> for Machine {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Register) -> &i64 {
        &self.registers[usize::from(register)]
    }
}

impl std::ops::IndexMut<Register> for Machine {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut i64 {
        &mut self.registers[usize::from(register)]
    }
}

impl Machine {
    pub(crate) fn new(code: &Code) -> Self {
        let mut registers = vec![0; REGISTERS];
        registers.iter_mut().rev().zip(&code.constants).for_each(|(to, constant)| *to = *constant);
        let registers = registers.try_into().expect("it has that length");
        Self { registers, variables: code.variables, stored: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn variables(&mut self) -> &mut [i64] {
        &mut self.registers[..self.variables]
    }

    /// The variables that have changed since the last [`undo`](Self::undo), with repeats.
    #[inline(always)]
    pub(crate) fn stored(&self) -> impl Iterator<Item = Register> {
        self.stored.iter().map(|stored| stored.0)
    }

    #[inline(always)]
    pub(crate) fn undo(&mut self) {
        while let Some((variable, old)) = self.stored.pop() {
            self[variable] = old;
        }
    }

    /// Runs from the instruction `next`, which it moves on. Loops burn a unit of fuel an instruction.
    #[inline(always)]
    pub(crate) fn run(&mut self, code: &Code, next: &mut usize, fuel: &mut i64) -> Exit {
        let (ops, registers) = (&code.ops[..], &mut *self.registers);
        loop {
            let op = &ops[*next];
            *next += 1;
            macro_rules! register {
                ($field:ident) => {
                    registers[usize::from(op.$field)]
                };
            }
            macro_rules! set {
                ($value:expr) => {
                    match $value {
                        Some(value) => register!(to) = value,
                        None => return Exit::GaveUp,
                    }
                };
            }
            macro_rules! compute {
                ($code:ident) => {
                    set!(apply(Opcode::$code, register!(a), register!(b)))
                };
            }
            macro_rules! jump_if {
                ($test:tt) => {
                    if register!(a) $test register!(b) {
                        *next = op.wide as usize;
                        // A branch is predicted, where a conditional move would make all that
                        // follows wait for the test.
                        *fuel -= 1;
                        std::hint::black_box(());
                    }
                };
            }
            let item = |index: i64| {
                ((index as u64) < u64::from(op.wide)).then(|| op.b.wrapping_add(index as Register))
            };
            match op.code {
                Opcode::Copy => compute!(Copy),
                Opcode::Add => compute!(Add),
                Opcode::Subtract => compute!(Subtract),
                Opcode::Multiply => compute!(Multiply),
                Opcode::Quotient => compute!(Quotient),
                Opcode::DivideExact => compute!(DivideExact),
                Opcode::Mod => compute!(Mod),
                Opcode::ShiftRight => compute!(ShiftRight),
                Opcode::Mask => compute!(Mask),
                Opcode::Min => compute!(Min),
                Opcode::Max => compute!(Max),
                Opcode::Xor => compute!(Xor),
                Opcode::Equal => compute!(Equal),
                Opcode::Unequal => compute!(Unequal),
                Opcode::Less => compute!(Less),
                Opcode::AtMost => compute!(AtMost),
                Opcode::Sign => compute!(Sign),
                Opcode::Gcd | Opcode::Power | Opcode::Isqrt | Opcode::IsPrime => {
                    *fuel -= 20;
                    set!(apply_slowly(op.code, register!(a), register!(b)));
                }
                Opcode::Jump => *next = op.wide as usize,
                Opcode::JumpEqual => jump_if!(==),
                Opcode::JumpUnequal => jump_if!(!=),
                Opcode::JumpLess => jump_if!(<),
                Opcode::JumpAtMost => jump_if!(<=),
                Opcode::Next => {
                    if register!(a) < register!(b) {
                        register!(a) += 1;
                        *fuel -= (*next - op.wide as usize) as i64;
                        if *fuel < 0 {
                            return Exit::OutOfFuel;
                        }
                        *next = op.wide as usize;
                    }
                }
                Opcode::Limit => {
                    if register!(b).saturating_sub(register!(a)) >= op.wide.into() {
                        return Exit::GaveUp;
                    }
                }
                Opcode::Load => set!(item(register!(a)).map(|at| registers[usize::from(at)])),
                Opcode::Lookup | Opcode::Item => {
                    let Table { keys, items } = &code.tables[op.wide as usize];
                    let keys = keys.as_deref().filter(|_| op.code == Opcode::Lookup);
                    set!(list::place(keys, items.len(), register!(a)).and_then(|at| items[at]));
                }
                Opcode::StoreAt => {
                    let Some(at) = item(register!(a)) else { return Exit::GaveUp };
                    self.stored.push((at, registers[usize::from(at)]));
                    registers[usize::from(at)] = register!(to);
                }
                Opcode::Store => {
                    self.stored.push((op.b, register!(b)));
                    register!(b) = register!(to);
                }
                Opcode::Sort => sort(&mut registers[usize::from(op.b)..][..op.wide as usize]),
                Opcode::Yield => return Exit::Yield(op.wide as usize),
                Opcode::GiveUp => return Exit::GaveUp,
            }
        }
    }
}

#[inline(never)]
fn apply_slowly(code: Opcode, a: i64, b: i64) -> Option<i64> {
    apply(code, a, b)
}

#[inline(never)]
fn sort(items: &mut [i64]) {
    items.sort_unstable();
}

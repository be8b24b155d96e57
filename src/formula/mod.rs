//! Exact formulas and steps: parsed and checked once, then evaluated. Dice are asked of the caller.

mod compiled;
mod dice;
mod distribution;
mod evaluate;
mod functions;
mod gate;
mod horizon;
mod integer;
mod lex;
mod linear;
mod list;
mod machine;
mod parse;
mod possible;
mod power;
mod prd;
mod reach;
mod reshape;
mod scope;
mod script;
mod step;
mod syntax;
#[cfg(test)]
mod tests;
mod uniform;
mod ways;

pub(crate) use compiled::Compiled;
pub(crate) use distribution::Distribution;
pub(crate) use evaluate::Dice;
pub(crate) use gate::Gate;
pub(crate) use horizon::horizon;
pub(crate) use integer::is_prime_word;
pub(crate) use linear::Split;
pub(crate) use list::is_missing_index;
pub(crate) use machine::{Code, Compiler, Exit, Label, Machine, Register};
pub(crate) use parse::{Binder, Names};
pub(crate) use reach::{Reach, common_period};
pub(crate) use reshape::common_multiple;
pub(crate) use script::{Declares, Input, Step, Store};
pub(crate) use step::{Assignment, MAX_WHOLE, Target, Targets, whole};
pub(crate) use syntax::{Formula, List, Query};

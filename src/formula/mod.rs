//! Exact formulas and steps: parsed and checked once, then evaluated. Dice are asked of the caller.

mod compiled;
mod dice;
mod distribution;
mod evaluate;
mod functions;
mod horizon;
mod lex;
mod parse;
mod possible;
mod power;
mod prd;
mod step;
mod syntax;

pub(crate) use compiled::Compiled;
pub(crate) use distribution::Distribution;
pub(crate) use evaluate::Dice;
pub(crate) use horizon::{Reach, horizon};
pub(crate) use parse::Names;
pub(crate) use step::{Assignment, MAX_WHOLE, Target, Targets, whole};
pub(crate) use syntax::{Formula, Query};

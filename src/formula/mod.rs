//! Exact formulas: parsed and checked once, then evaluated. Dice are asked of the caller.

mod dice;
mod distribution;
mod evaluate;
mod functions;
mod horizon;
mod lex;
mod loose;
mod parse;
mod possible;
mod power;
mod prd;
mod sketch;
mod syntax;

pub(crate) use distribution::Distribution;
pub(crate) use evaluate::Dice;
pub(crate) use horizon::{Reach, horizon};
pub(crate) use loose::Loose;
pub(crate) use parse::Names;
pub(crate) use sketch::Sketch;
pub(crate) use syntax::{Formula, Query};

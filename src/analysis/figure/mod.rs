//! Figures: single numbers about a table, a duel or a plan, and the search for where one meets a
//! target.

mod grid;
mod name;
mod of_table;
mod search;
mod trials;

pub(crate) use grid::Grid;
pub(crate) use name::{Figure, Scored, Target, unquoted};
pub(crate) use of_table::Aim;
pub(crate) use search::search;
pub(crate) use trials::{Crossing, Side, Trials};

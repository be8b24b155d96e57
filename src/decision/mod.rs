//! Best choices on a graph of states, where two choosers pull a value in opposite directions.
//!
//! `packed` holds the states, and `solve` sees only their [`Graph`]. In `total` one chooser earns
//! rewards on the same graph, and must come to an end.

mod attract;
mod certify;
mod evaluate;
mod graph;
mod improve;
mod limits;
pub(crate) mod packed;
mod part;
mod pass;
mod share;
mod solve;
mod sure;
mod sweeps;
mod total;

pub(crate) use graph::{Chooser, DRAW, ENDS, Graph, Moves, Obstacle, mirror};
pub(crate) use share::{share, threads};
pub(crate) use solve::{Solved, Task, count_if_small};
pub(crate) use total::{Fate, Planned, RewardGraph};

//! The stream, and `RoundTable`: weights in, index out.

mod batch;
mod digest;
mod draws;
mod dynamic_table;
mod kernel;
mod ladder;
#[cfg(feature = "rand_0_10")]
mod rand_0_10;
mod round_table;
mod settle;
mod stream;
mod sums;
mod tally;
mod tree;

pub use draws::{Draws, Words};
pub use dynamic_table::DynamicTable;
pub(crate) use ladder::Ladder;
pub use round_table::RoundTable;
pub(crate) use settle::{first_word_of, first_word_over, scaled, settle, uniform};
pub use stream::Stream;
pub(crate) use tally::{cores, count_picks, share_out};

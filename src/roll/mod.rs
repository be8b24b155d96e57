//! The stream, and `RoundTable`: weights in, index out.

mod batch;
mod buckets;
mod draws;
mod dynamic_table;
mod guide_table;
mod inversion;
mod kernel;
#[cfg(feature = "rand_0_10")]
mod rand_0_10;
mod round_table;
mod stream;
mod sums;
mod tally;
mod tree;

pub use draws::{Draws, Words};
pub use dynamic_table::DynamicTable;
pub(crate) use guide_table::GuideTable;
pub(crate) use inversion::{find_exactly, first_word_of, first_word_over, scaled, uniform};
pub use round_table::RoundTable;
pub use stream::Stream;
pub(crate) use tally::{cores, count_picks, share_out};

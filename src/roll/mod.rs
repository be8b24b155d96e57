//! The stream, and `RoundTable`: weights in, index out.

mod draws;
mod ladder;
mod philox;
mod round_table;
mod settle;
mod stream;

pub use draws::{Draws, Words};
pub(crate) use ladder::Ladder;
pub use round_table::RoundTable;
pub(crate) use settle::{first_word_of, settle, uniform};
pub use stream::Stream;

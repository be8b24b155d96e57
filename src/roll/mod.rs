//! The stream, and `RoundTable`: weights in, index out.

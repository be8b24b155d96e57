//! The stream and round tables, through the public interface.

mod allocation;
#[path = "../common/mod.rs"]
mod common;
mod dynamic;
#[cfg(feature = "rand_0_10")]
mod generators;
mod loaded;
mod plain;
mod rolling;
mod stream;
mod weights;

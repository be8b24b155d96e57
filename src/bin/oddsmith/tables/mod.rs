//! The commands about tables.

mod example;
mod export;
mod input;
mod roll;

use std::io::Write;

use clap::Subcommand;

use crate::failure::{Failure, Status};

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a run makes one")]
pub enum Command {
    Roll(roll::Roll),
    Export(export::Export),
    Example(example::Example),
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        match self {
            Self::Roll(command) => command.run(out),
            Self::Export(command) => command.run(out),
            Self::Example(command) => command.run(out),
        }
    }
}

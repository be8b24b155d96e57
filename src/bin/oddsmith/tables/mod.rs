//! The commands about tables.

mod audit;
mod check;
mod diff;
mod duel;
mod example;
mod export;
mod input;
mod odds;
mod roll;
mod sweep;
mod wait;

use std::io::Write;

use clap::Subcommand;

use crate::failure::{Failure, Status};

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a run makes one")]
pub enum Command {
    Odds(odds::Command),
    Roll(roll::Roll),
    Wait(wait::Until),
    Kill(wait::Kill),
    Check(check::Check),
    Diff(diff::Diff),
    Audit(audit::Audit),
    Sweep(sweep::Command),
    Export(export::Export),
    Duel(duel::Duel),
    Example(example::Example),
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        match self {
            Self::Odds(command) => command.run(out),
            Self::Roll(command) => command.run(out),
            Self::Wait(command) => command.run(out),
            Self::Kill(command) => command.run(out),
            Self::Check(command) => command.run(out),
            Self::Diff(command) => command.run(out),
            Self::Audit(command) => command.run(out),
            Self::Sweep(command) => command.run(out),
            Self::Export(command) => command.run(out),
            Self::Duel(command) => command.run(out),
            Self::Example(command) => command.run(out),
        }
    }
}

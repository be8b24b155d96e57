//! The commands about games.

mod input;
mod judge;
mod listing;
mod map;
mod period;
mod picture;
mod play;
mod raster;
mod rules;
mod solve;
mod svg;
mod terminal;

use std::io::Write;

use clap::Subcommand;

use crate::failure::{Failure, Status};

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Map(map::Map),
    Period(period::Period),
    Play(play::Play),
    Judge(judge::Judge),
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        match self {
            Self::Solve(solve) => solve.run(out),
            Self::Map(map) => map.run(out),
            Self::Period(period) => period.run(out),
            Self::Play(play) => play.run(out),
            Self::Judge(judge) => judge.run(out),
        }?;
        Ok(Status::Done)
    }
}

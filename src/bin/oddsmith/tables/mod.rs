//! The commands about tables.

use std::io::Write;

use clap::Subcommand;

use crate::failure::{Failure, Status};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _out: &mut dyn Write) -> Result<Status, Failure> {
        match self {}
    }
}

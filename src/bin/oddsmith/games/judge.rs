//! `oddsmith judge`.

use std::io::Write;

use clap::Args;
use oddsmith::GameOutcome;

use super::input;
use crate::failure::Failure;

/// Answer the contest problem HDU 5754 on standard input
///
/// The input is T, then T times `type N M`. Types 1 to 4 are the king, the rook, the knight and
/// the queen, which crosses an N x M board from corner to corner. Each answer is a line: B if the
/// first player wins, G if the second does, and D for a draw.
#[derive(Args)]
#[command(after_help = "Example:\n  echo \"2  3 5 5  4 5 5\" | oddsmith judge")]
pub struct Judge {}

impl Judge {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        for outcome in oddsmith::judge(&input::whole()?) {
            out.write_all(match outcome? {
                GameOutcome::Win => b"B\n",
                GameOutcome::Lose => b"G\n",
                GameOutcome::Draw => b"D\n",
            })?;
        }
        Ok(())
    }
}

//! The contest problem HDU 5754.

use std::io::{self, Read, Write};

use crate::game::{self, GameOutcome};
use crate::report::input::read_all;

/// Writes `B`, `G` or `D` on a line for each case in the input of [`judge`](crate::judge).
///
/// # Errors
/// If a case is wrong, or if `input` or `out` fails.
pub fn judge(input: impl Read, out: &mut dyn Write) -> io::Result<()> {
    for outcome in game::judge(&read_all(input)?) {
        out.write_all(match outcome? {
            GameOutcome::Win => b"B\n",
            GameOutcome::Lose => b"G\n",
            GameOutcome::Draw => b"D\n",
        })?;
    }
    Ok(())
}

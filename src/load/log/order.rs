//! Whether a log's roll numbers show it to be whole and in order, where the table needs that.

use crate::analysis::Shape;
use crate::error::{Error, Result};
use crate::message::{message, setting};
use crate::table::Table;

/// Rolls may be numbered for each player or through the whole log, so both are followed.
pub(super) struct Order {
    has_memory: bool,
    has_many_lines: bool,
    /// Whether the caller has said what came before the log.
    may_start_late: bool,
    last: Option<u64>,
    skips_for_a_player: bool,
    skips_in_the_log: bool,
    goes_up: bool,
    goes_down: bool,
}

impl Order {
    pub(super) fn new(table: &Table, shape: &Shape) -> Self {
        Self {
            has_memory: shape.has_memory,
            has_many_lines: shape.has_many_lines,
            may_start_late: !shape.has_memory || !table.starts_afresh(),
            last: None,
            skips_for_a_player: false,
            skips_in_the_log: false,
            goes_up: false,
            goes_down: false,
        }
    }

    /// Whether there are numbers, and none is left out.
    pub(super) fn is_unbroken(&self) -> bool {
        self.last.is_some() && !(self.skips_for_a_player && self.skips_in_the_log)
    }

    /// Takes the number of a roll, and that of the same player's roll before it.
    pub(super) fn follow(&mut self, before: Option<u64>, number: u64) -> Result<()> {
        let last = self.last.replace(number);
        let skips = |before: Option<u64>| match before {
            // Logs that were joined start again.
            Some(before) => before.abs_diff(number) > 1 && number > 1,
            None => number > 1 && !self.may_start_late,
        };
        let (for_the_player, in_the_log) = (skips(before), skips(last));
        self.skips_for_a_player |= for_the_player;
        self.skips_in_the_log |= in_the_log;
        let goes_down = before.is_some_and(|before| number < before);
        self.goes_down |= goes_down;
        self.goes_up |= before.is_some_and(|before| number > before);
        let is_shuffled = self.goes_up && self.goes_down && !self.is_unbroken();
        let (need, cure) = if self.has_memory && goes_down {
            (
                "memory needs each player's rolls in order",
                "sort the log by roll, or add a `player` column if it joins several".into(),
            )
        } else if self.has_memory && !self.is_unbroken() {
            let cure = match before {
                Some(_) => {
                    "log every roll, with an empty outcome for nothing, and number them one by one"
                        .into()
                }
                None => {
                    message![
                        "start the log at roll 1, or give the memory at its start with ",
                        setting("since"),
                        " or ",
                        setting("state")
                    ]
                }
            };
            ("memory needs every roll", cure)
        } else if self.has_many_lines && is_shuffled {
            ("the lines of one roll must stand together", "sort the log by roll".into())
        } else {
            return Ok(());
        };
        let fact = before.map_or(format!("a player's first roll is {number}"), |before| {
            format!("roll {number} follows roll {before}")
        });
        Err(Error::invalid(format!("the log cannot be tested: {fact}, and {need}")).cure(cure))
    }
}

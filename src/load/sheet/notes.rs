//! What the reader did with a sheet that its owner should hear of, in a few lines.

use std::collections::BTreeSet;

use super::grid::{Grid, Row};
use super::header::{Column, Header, Schema};
use crate::error::brief;
use crate::message::{Message, message};

/// The most rows, columns or remarks that are named one by one.
const LISTED: usize = 20;

#[derive(Default)]
pub(super) struct Notes {
    skipped: Vec<Skipped>,
    ignored: BTreeSet<usize>,
    remarks: Vec<Message>,
    unsaid: usize,
}

/// The rows of which all, or the same part, was left out for one reason.
struct Skipped {
    action: &'static str,
    reason: &'static str,
    /// The number and the first cell of each, up to [`LISTED`].
    rows: Vec<String>,
    count: usize,
}

fn plural(noun: &str, count: usize) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

fn list(named: &[String], count: usize) -> String {
    let more = if count > named.len() {
        format!(" and {} more", count - named.len())
    } else {
        String::new()
    };
    named.join(", ") + &more
}

impl Notes {
    /// Names the columns with a header that nothing reads, and those whose header is a loose fit.
    pub(super) fn of(header: &Header, schema: &Schema, grid: &Grid) -> Self {
        let mut notes = Self::default();
        if let Some(what) = grid.hidden {
            notes.say(format!("read {what} too"));
        }
        for (index, _) in header.captions.iter().filter(|(index, _)| !header.is_read(*index)) {
            notes.ignore(*index);
        }
        for (field, column) in schema.fields.iter().zip(&header.columns) {
            // The last tier of several holds words that often mean something else.
            let is_loose = |column: &&Column| {
                column.rank > 1 && column.rank == field.names.len() && column.scale.is_none()
            };
            if let Some(column) = column.as_ref().filter(is_loose) {
                notes.say(format!(
                    "read column {} as `{}`",
                    header.label(grid, column.index),
                    field.key
                ));
            }
        }
        notes
    }

    pub(super) fn skip(&mut self, row: Row<'_>, reason: &'static str) {
        self.leave_out("skipped", row, reason);
    }

    /// For steps in a row that is no row of a table, as if they went on from the one above.
    pub(super) fn ignore_steps(&mut self, row: Row<'_>) {
        let reason = "a row's steps go in its one `do` cell, between semicolons";
        self.leave_out("ignored the `do` of", row, reason);
    }

    fn leave_out(&mut self, action: &'static str, row: Row<'_>, reason: &'static str) {
        let at =
            self.skipped.iter().position(|skipped| skipped.reason == reason).unwrap_or_else(|| {
                self.skipped.push(Skipped { action, reason, rows: vec![], count: 0 });
                self.skipped.len() - 1
            });
        let skipped = &mut self.skipped[at];
        skipped.count += 1;
        if skipped.count <= LISTED {
            skipped.rows.push(format!("{} `{}`", row.index() + 1, brief(row.first().text)));
        }
    }

    pub(super) fn ignore(&mut self, column: usize) {
        self.ignored.insert(column);
    }

    pub(super) fn say(&mut self, remark: impl Into<Message>) {
        let remark = remark.into();
        match self.remarks.contains(&remark) {
            true => {}
            false if self.remarks.len() < LISTED => self.remarks.push(remark),
            false => self.unsaid += 1,
        }
    }

    /// Says what must be heard, however much else there is to say.
    pub(super) fn warn(&mut self, remark: Message) {
        self.remarks.push(remark);
    }

    pub(super) fn finish(mut self, grid: &Grid, header: &Header, lines: &mut Vec<Message>) {
        let title = grid.title();
        let mut add = |line: Message| lines.push(message![&title, ": ", line]);
        for Skipped { action, reason, rows, count } in self.skipped {
            let rows = list(&rows, count);
            add(format!("{action} {} {rows} ({reason})", plural("row", count)).into());
        }
        self.ignored.retain(|&index| !header.is_read(index));
        let count = self.ignored.len();
        if count > 0 {
            let named: Vec<_> =
                self.ignored.iter().take(LISTED).map(|&index| header.label(grid, index)).collect();
            add(format!("ignored {} {}", plural("column", count), list(&named, count)).into());
        }
        self.remarks.into_iter().for_each(&mut add);
        if self.unsaid > 0 {
            add(format!("and {} more such {}", self.unsaid, plural("remark", self.unsaid)).into());
        }
    }
}

//! The measure behind `check` and the caps of a sweep, where tables share their memory: no
//! chances, but the memories with which each table is entered.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::measure::{Amounts, Inputs, Measure, Visit};
use super::needs::At;
use crate::budget::block_bytes;
use crate::error::Result;
use crate::number::Enclosure;
use crate::table::Row;

#[derive(Default)]
pub(super) struct Visits {
    /// Each table with the values of its frame, as its pick read them.
    entries: RefCell<Vec<(usize, Vec<u64>)>>,
    seen: RefCell<FxHashSet<(usize, Vec<u64>)>>,
    bytes: Cell<usize>,
    /// The rows that were repeated, if only once.
    pub(super) repeated: RefCell<BTreeSet<At>>,
    /// The table, and the row, that were looked at last. A failure is theirs.
    pub(super) latest: Cell<(usize, Option<usize>)>,
    /// How many picks and repeats were folded.
    pub(super) work: Cell<u64>,
    /// What else is asked of each repeat.
    pub(super) vet: Option<fn(Amounts<'_>, Inputs<'_>) -> Result<()>>,
}

impl Visits {
    /// The entries that are new since this was last asked.
    pub(super) fn news(&self) -> Vec<(usize, Vec<u64>)> {
        self.entries.take()
    }
}

impl Measure for &Visits {
    type Mass = ();

    fn idle(&self, _: Enclosure) {}

    fn add(&self, (): &mut (), _: &Enclosure, (): &()) -> Result<()> {
        Ok(())
    }

    fn then(&self, (): (), (): &()) -> Result<()> {
        self.work.set(self.work.get() + 1);
        Ok(())
    }

    fn once(&self, at: At, _: &Row, amounts: Amounts<'_>, inputs: Inputs<'_>) -> Result<()> {
        self.visit(Visit::Row(at));
        self.vet.map_or(Ok(()), |vet| vet(amounts, inputs))
    }

    fn counted(&self, at: At, (): &mut ()) {
        self.repeated.borrow_mut().insert(at);
    }

    fn own_bytes(&self) -> usize {
        self.bytes.get()
    }

    fn visit(&self, visit: Visit<'_>) {
        self.work.set(self.work.get() + 1);
        match visit {
            Visit::Table(table) => self.latest.set((table, None)),
            Visit::Row((table, row)) => self.latest.set((table, Some(row))),
            Visit::Pick(table, entry) => {
                if self.seen.borrow_mut().insert((table, entry.to_vec())) {
                    self.entries.borrow_mut().push((table, entry.to_vec()));
                    self.bytes.set(self.bytes.get() + 2 * (64 + block_bytes(8 * entry.len())));
                }
            }
        }
    }
}

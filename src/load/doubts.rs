//! What a sheet leaves to be settled once the whole file is known.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result, brief};
use crate::message::Message;
use crate::table::Draft;

#[derive(Default)]
pub(super) struct Doubts {
    /// The one table that the caller needs, if it needs no other.
    pub(super) needed: Option<String>,
    /// The tables that have a fault. Without `needed`, the first is raised instead.
    pub(super) spoiled: Vec<(String, Error)>,
    /// Remarks on tables that look like several, each with their names.
    pub(super) merged: Vec<(Error, Vec<String>)>,
    /// Tables whose `do` only assigns, and the note for a file that has nothing to assign to.
    pub(super) assigning: Vec<(Range<usize>, Message)>,
}

impl Doubts {
    /// Where a table's fault may be put aside, if it may.
    #[cfg(feature = "sheets")]
    pub(super) fn spoiled(&mut self) -> Option<&mut Vec<(String, Error)>> {
        self.needed.is_some().then_some(&mut self.spoiled)
    }

    /// In a file without variables, a column `Do` is about something else.
    pub(super) fn drop_idle_steps(&mut self, draft: &mut Draft, notes: &mut Vec<Message>) {
        for (tables, note) in self.assigning.drain(..).filter(|_| draft.state.is_empty()) {
            let rows = draft.tables[tables].iter_mut().flat_map(|table| &mut table.rows);
            rows.for_each(|row| row.steps.clear());
            notes.push(note);
        }
    }

    /// After `fault`, keeps only the tables that the needed one and the buffs depend on, and gives
    /// the note that says so. It fails if one of those is spoiled, or if all are needed.
    pub(super) fn narrow(&self, draft: &mut Draft, fault: Error) -> Result<Message> {
        let is_in_sheet = fault.place().is_some_and(|place| place.cell().is_some());
        let Some(needed) = self.needed.as_deref().filter(|_| is_in_sheet) else {
            return Err(fault);
        };
        let mut numbers = FxHashMap::<&str, Vec<usize>>::default();
        for (number, table) in draft.tables.iter().enumerate() {
            numbers.entry(&table.name.text).or_default().push(number);
        }
        let pins = draft.buffs.iter().flat_map(|buff| &buff.pin).map(|(name, _)| &*name.text);
        let pinned = pins.flat_map(|pin| pin.match_indices('.').map(move |(at, _)| &pin[..at]));
        let mut open: Vec<&str> = pinned.chain([needed]).collect();
        let (mut names, mut is_kept) = (FxHashSet::default(), vec![false; draft.tables.len()]);
        while let Some(name) = open.pop() {
            for &number in numbers.get(name).filter(|_| names.insert(name)).into_iter().flatten() {
                is_kept[number] = true;
                for row in &draft.tables[number].rows {
                    open.extend(row.then.iter().map(|then| &*then.text));
                    let refills =
                        row.steps.iter().flat_map(|step| step.text.split("refill(").skip(1));
                    open.extend(refills.filter_map(|rest| {
                        Some(rest.rsplit_once(')')?.0.trim_matches([' ', '"', '\'', '`']))
                    }));
                }
            }
            names.insert(name);
        }
        if let Some((_, error)) = self.spoiled.iter().find(|(name, _)| names.contains(&**name)) {
            return Err(error.clone());
        }
        if !numbers.contains_key(needed)
            || is_kept.iter().all(|&is_kept| is_kept) && self.spoiled.is_empty()
        {
            return Err(fault);
        }
        let mut is_kept = is_kept.into_iter();
        draft.tables.retain(|_| is_kept.next() == Some(true));
        let place = fault.place().map(ToString::to_string).unwrap_or_default();
        let lead = format!(
            "read only what table `{}` needs, since there is a fault in {place}: ",
            brief(needed)
        );
        Ok(Message::from(lead).and(fault.cause()))
    }
}

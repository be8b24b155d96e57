//! Makes rules of a draft, or reports its faults together.

mod cell;
mod order;
mod state;
mod stats;
mod tables;

use std::sync::Arc;

pub(super) use tables::plain_chance;

use super::draft::{Draft, Written};
use super::rules::{Checked, Index, Rules};
use super::values::Choices;
use crate::budget::MAX_ROWS;
use crate::error::{Error, Result, brief};

/// The faults found so far. A file with more than a screenful has one fault many times over.
#[derive(Default)]
struct Faults(Vec<Error>);

impl Faults {
    const MOST: usize = 12;

    /// What `work` gives, unless it fails or enough has failed already.
    fn attempt<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Option<T> {
        if self.0.len() >= Self::MOST {
            return None;
        }
        work().map_err(|error| self.0.push(error)).ok()
    }

    fn raise(&mut self) -> Result<()> {
        Error::all(std::mem::take(&mut self.0))
    }

    fn index<'a>(&mut self, kind: &str, names: impl Iterator<Item = &'a Written>) -> Index {
        let (mut index, mut places) = (Index::default(), Vec::new());
        for name in names {
            let number = index.add(&name.text);
            self.attempt(|| {
                named(kind, name)?;
                let Some(&first) = places.get(number) else { return Ok(()) };
                let other = Option::map_or(first, "one".into(), |first| {
                    format!("this one, or the one at {first}")
                });
                let error =
                    Error::invalid(format!("there are two {kind}s `{}`", brief(&name.text)));
                Err(error.cure(format!("rename or remove {other}")).at(&name.place))
            });
            places.resize(index.len(), name.place.as_ref());
        }
        index
    }
}

/// Refuses a name that nobody could see.
fn named(kind: &str, name: &Written) -> Result<()> {
    if !name.text.trim().is_empty() {
        return Ok(());
    }
    Err(Error::invalid(format!("the {kind}'s name is empty"))
        .cure("give it a name, or leave it out")
        .at(&name.place))
}

pub(crate) fn too_many_rows() -> Error {
    Error::limit(format!("the rules pass the limit of {MAX_ROWS} rows"))
        .cure("split them into several files")
}

impl Draft {
    /// Checks the draft, and makes rules of it.
    ///
    /// # Errors
    /// For anything that would be an error in a file. [`Error::others`] has the further faults.
    pub fn check(&self) -> Result<Rules> {
        if self.tables.iter().map(|table| table.rows.len()).sum::<usize>() > MAX_ROWS {
            return Err(too_many_rows());
        }
        let mut faults = Faults::default();
        let (stats, lists) = (stats::all_stats(self), self.lists.iter().map(|list| &list.name));
        if !self.lists.is_empty() {
            faults.index("stat", self.stats.iter().map(|(name, _)| name).chain(lists));
            faults.raise()?;
        }
        let mut rules = Checked {
            stat_names: faults.index("stat", stats.iter().map(|(name, _)| name)),
            variable_names: faults.index("variable", self.state.iter().map(|state| &state.name)),
            buff_names: faults.index("buff", self.buffs.iter().map(|buff| &buff.name)),
            table_names: faults.index("table", self.tables.iter().map(|table| &table.name)),
            allow: self.allow.clone(),
            ..Checked::default()
        };
        faults.raise()?;
        stats::add_lists(&mut rules, self);
        rules.stats = stats::read_stats(&rules, self, &stats, &mut faults);
        state::add_variables(&mut rules, self, &mut faults);
        tables::add_tables(&mut rules, self, &mut faults);
        faults.raise()?;
        stats::add_buffs(&mut rules, self, &mut faults);
        rules.stat_order = faults.attempt(|| order::of_stats(&rules)).unwrap_or_default();
        rules.table_order = faults.attempt(|| order::of_tables(&rules, self)).unwrap_or_default();
        faults.raise()?;
        tables::note_scaled_stats(&mut rules);
        rules.spread_labels();
        Choices::none(&rules).check_units(&rules)?;
        Ok(Rules(Arc::new(rules)))
    }
}

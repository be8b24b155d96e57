//! What a patch of the rules does to saves.

use super::remembered::{Remembered, Unplaced};
use super::rules::Checked;

impl Checked {
    /// The most that a save made with these rules can lose when `new` restores it. `alias` is a
    /// table of these rules and a name under which to look for it in the new ones.
    pub(crate) fn lost_to(&self, new: &Checked, alias: Option<(&str, &str)>) -> Vec<Unplaced> {
        let mut memory = vec![1; self.slots];
        for table in &self.tables {
            let drawn = &mut memory[table.slots.clone()][table.bag()];
            drawn.iter_mut().zip(&table.rows).for_each(|(drawn, row)| *drawn = row.cards());
        }
        let mut remembered = Remembered::of(self, &memory);
        let moved =
            alias.and_then(|(name, alias)| Some((alias.into(), remembered.0.remove(name)?)));
        remembered.0.extend(moved);
        remembered.place(new).1
    }
}

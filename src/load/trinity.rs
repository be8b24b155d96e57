//! The `*_loot_template` tables of TrinityCore and AzerothCore, as tables that drop the same items.
//!
//! An entry becomes an `independent` table of its ungrouped rows and its groups, and a group a
//! `push-off` table whose rows of chance 0 share the rest. The rules are those of the servers'
//! `LootMgr.cpp`.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::world::{World, listed, row, table};
use crate::error::Error;
use crate::message::Message;
use crate::place::Place;
use crate::table::{Mode, RowDraft, TableDraft, Written};

/// The kind of template whose entries the rows of all kinds refer to.
pub(super) const REFERENCES: &str = "reference";

const IN_GROUPS: &str = "references_in_groups";

/// A row that the server would load.
pub(super) struct Loot {
    pub(super) gives: Gives,
    /// With its unit. A row of a group that has none shares what the others leave.
    pub(super) chance: Option<Written>,
    pub(super) needs_quest: bool,
    /// A bit for each mode in which it drops.
    pub(super) modes: u16,
    pub(super) group: u64,
    pub(super) counts: [u64; 2],
    pub(super) place: Place,
}

pub(super) enum Gives {
    Item(String),
    /// AzerothCore marks with a minus a reference that is a member of its group.
    Reference {
        entry: u64,
        is_member: bool,
    },
}

pub(super) struct Entry {
    kind: String,
    id: u64,
    place: Place,
    pub(super) rows: Vec<Loot>,
    /// Its first row that could not be read, which spoils no other entry.
    pub(super) fault: Option<Error>,
}

/// The entries of all templates. They become tables together, since one file refers to another.
#[derive(Default)]
pub(super) struct Templates {
    entries: Vec<Entry>,
    /// Where each entry is, by kind and id.
    index: FxHashMap<String, FxHashMap<u64, usize>>,
    /// Where their tables go among the document's.
    pub(super) position: Option<usize>,
}

fn reference_name(entry: u64) -> String {
    format!("{REFERENCES}:{entry}")
}

fn group_name(entry: &str, group: u64) -> String {
    format!("{entry}#group{group}")
}

/// Whether `loot_mode` has one of these bits.
fn in_modes(modes: u16) -> String {
    let (mut tests, mut left) = (Vec::new(), u32::from(modes));
    while left != 0 {
        let low = left.trailing_zeros();
        let run = 1 << (left >> low).trailing_ones();
        let shifted =
            if low == 0 { "loot_mode".into() } else { format!("floor(loot_mode / {})", 1 << low) };
        tests.push(format!("mod({shifted}, {run})"));
        left -= (run - 1) << low;
    }
    format!("{} > 0", tests.join(" + "))
}

impl Templates {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// An entry, which starts at `place` if it is new.
    pub(super) fn entry(&mut self, kind: &str, id: u64, place: &Place) -> &mut Entry {
        let ids = self.index.entry(kind.to_owned()).or_default();
        let at = *ids.entry(id).or_insert(self.entries.len());
        if at == self.entries.len() {
            self.entries.push(Entry {
                kind: kind.into(),
                id,
                place: place.clone(),
                rows: Vec::new(),
                fault: None,
            });
        }
        &mut self.entries[at]
    }

    fn all_rows(&self) -> impl Iterator<Item = &Loot> {
        self.entries.iter().flat_map(|entry| &entry.rows)
    }

    /// The file of a row that has a reference, if no references have been read.
    pub(super) fn lacking_references(&self) -> Option<String> {
        let referring = self.all_rows().find(|loot| matches!(loot.gives, Gives::Reference { .. }));
        referring.filter(|_| !self.index.contains_key(REFERENCES))?.place.file().map(str::to_owned)
    }

    /// `spoiled` gains the entries that have a fault.
    pub(super) fn tables(
        &self,
        world: &mut World,
        spoiled: &mut Vec<(String, Error)>,
        notes: &mut Vec<Message>,
    ) -> Vec<TableDraft> {
        let is_reference = |entry: &&Entry| entry.kind == REFERENCES;
        let (references, others): (Vec<_>, Vec<_>) = self.entries.iter().partition(is_reference);
        let groups = references.iter().map(|entry| {
            (
                entry.id,
                entry.fault.is_none().then(|| entry.rows.iter().map(|loot| loot.group).collect()),
            )
        });
        let mut builder = Builder {
            world,
            stats: FxHashSet::default(),
            has_modes: self.all_rows().any(|loot| loot.modes != 1),
            groups: groups.collect(),
            tables: Vec::new(),
            missing: Vec::new(),
        };
        for entry in others.iter().chain(&references) {
            let is_bare = others.first().is_some_and(|first| first.kind == entry.kind);
            let name =
                if is_bare { entry.id.to_string() } else { format!("{}:{}", entry.kind, entry.id) };
            match &entry.fault {
                Some(fault) => spoiled.push((name, fault.clone())),
                None => builder.entry(&name, entry),
            }
        }
        if !builder.missing.is_empty() {
            notes.push(format!(
                "found no rows for {}, so an outcome of that name stands for the items; put `reference_loot_template` beside the file, or include it",
                listed(builder.missing, ", ")
            ).into());
        }
        if builder.stats.contains(IN_GROUPS) {
            notes.push(format!(
                "servers differ on a reference with a `GroupId`: TrinityCore rolls only that group of it, and never at chance 0; for later AzerothCore, make `{IN_GROUPS}` 1"
            ).into());
        }
        let is_repeated =
            |loot: &Loot| matches!(loot.gives, Gives::Reference { .. }) && loot.counts[1] > 1;
        if self.all_rows().any(is_repeated) {
            notes.push(
                "left out a server's limit on how often a repeated reference drops one item".into(),
            );
        }
        builder.tables
    }
}

struct Builder<'a> {
    world: &'a mut World,
    stats: FxHashSet<&'static str>,
    has_modes: bool,
    /// The groups of each entry of references, unless it has a fault.
    groups: FxHashMap<u64, Option<FxHashSet<u64>>>,
    tables: Vec<TableDraft>,
    missing: Vec<String>,
}

impl Builder<'_> {
    fn stat(&mut self, name: &'static str, default: i64, place: &Place) -> &'static str {
        if self.stats.insert(name) {
            self.world.stat(name, default, place);
        }
        name
    }

    fn entry(&mut self, name: &str, entry: &Entry) {
        // Group 0 has the rows that are tried one by one.
        let mut groups = BTreeMap::<u64, Vec<RowDraft>>::new();
        for loot in &entry.rows {
            let mut add = |group, row| groups.entry(group).or_default().push(row);
            match loot.gives {
                Gives::Reference { is_member, .. } if loot.group > 0 => {
                    // Servers differ here. At first the group named the only one of the reference
                    // to roll. Later AzerothCore makes the row a member of it, and rolls them all.
                    let is_later = self.stat(IN_GROUPS, 0, &loot.place);
                    if is_member || loot.chance.is_some() {
                        let row = self.row(loot, loot.group, Some(&format!("not {is_later}")));
                        add(if is_member { loot.group } else { 0 }, row);
                    }
                    add(loot.group, self.row(loot, 0, Some(is_later)));
                }
                _ => add(loot.group, self.row(loot, 0, None)),
            }
        }
        let (mut rows, at) = (groups.remove(&0).unwrap_or_default(), self.tables.len());
        self.tables.push(TableDraft::default());
        for (group, mut members) in groups {
            let name = group_name(name, group);
            let place = members[0].place.clone().unwrap_or(entry.place.clone());
            members
                .sort_by_key(|row| row.chance.as_ref().is_some_and(|chance| chance.text == "rest"));
            self.tables.push(table(&name, Mode::PushOff, members, &[], &place));
            let [then, chance] =
                [&*name, "100%"].map(|text| Some(Written::at(text, place.clone())));
            rows.push(RowDraft { then, chance, ..row(&place) });
        }
        // The server rolls an entry by its id.
        self.tables[at] = table(name, Mode::Independent, rows, &["unreached"], &entry.place);
    }

    /// `only` is the one group of its reference to roll, or 0 for all of it.
    fn row(&mut self, loot: &Loot, only: u64, when: Option<&str>) -> RowDraft {
        let place = &loot.place;
        let written = |text: String| Some(Written::at(text, place.clone()));
        let mut row = row(place);
        let [least, most] = loot.counts;
        let mut count = most.to_string();
        match loot.gives {
            Gives::Item(ref item) => {
                row.outcome = written(item.clone());
                if least < most {
                    count = format!("uniform({least}, {most})");
                }
                // A row that is hidden from a player without the quest still takes its group's roll.
                if loot.needs_quest {
                    count = format!("if({}, {count}, 0)", self.stat("on_quest", 1, place));
                }
            }
            Gives::Reference { entry, .. } => {
                let whole = reference_name(entry);
                let name = if only == 0 { whole.clone() } else { group_name(&whole, only) };
                match self.groups.get(&entry) {
                    Some(None) => row.then = written(whole),
                    Some(Some(groups)) if only == 0 || groups.contains(&only) => {
                        row.then = written(name)
                    }
                    Some(_) => {}
                    None => {
                        self.missing.push(format!("`{whole}`"));
                        row.outcome = written(name);
                    }
                }
            }
        }
        let modes = self.has_modes.then(|| in_modes(loot.modes));
        if self.has_modes {
            self.stat("loot_mode", 1, place);
        }
        let tests: Vec<&str> = modes.as_deref().into_iter().chain(when).collect();
        row.when = written(tests.join(" and ")).filter(|_| !tests.is_empty()).map(Box::new);
        row.count = (count != "1").then_some(count).and_then(written).map(Box::new);
        row.chance = loot.chance.clone().or_else(|| written("rest".into()));
        row
    }
}

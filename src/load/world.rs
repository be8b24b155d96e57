//! What the files of other games share within a document: the stats that stand for their world, and
//! the parts that refer to each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::minecraft::Pack;
use crate::message::{Message, message, setting};
use crate::place::Place;
use crate::table::{Draft, Mode, RowDraft, TableDraft, Written};

#[derive(Default)]
pub(super) struct World {
    stats: Vec<(Written, Written)>,
    pub(super) pack: Pack,
}

impl World {
    pub(super) fn stat(&mut self, name: &str, default: i64, place: &Place) {
        let written = |text: &str| Written::at(text, place.clone());
        self.stats.push((written(name), written(&default.to_string())));
    }

    /// Adds the stats that the document does not define itself.
    pub(super) fn finish(mut self, draft: &mut Draft, notes: &mut Vec<Message>) {
        let mut known: FxHashSet<_> =
            draft.stats.iter().map(|(name, _)| name.text.clone()).collect();
        let unusual = self.unusual_values();
        self.stats.retain(|(name, _)| known.insert(name.text.clone()));
        if !self.stats.is_empty() {
            let stats = self.stats.iter().map(|(name, to)| format!("{} = {}", name.text, to.text));
            let stats = listed(stats.collect(), ", ");
            notes.push(message![
                format!("the world's stats default to {stats}; `"),
                setting("set"),
                "` changes one"
            ]);
        }
        // A sheep is white only until it is given another colour.
        for (name, default) in self.stats.iter_mut().filter(|(_, default)| default.text == "1") {
            let property = self.pack.values.get(&name.text);
            if let Some(others) = property.and_then(|property| unusual.get(property)) {
                default.text = format!("{} == 0", others.join(" + "));
            }
        }
        draft.stats.append(&mut self.stats);
    }

    /// The stats of the values that each property does not start with.
    fn unusual_values(&self) -> FxHashMap<String, Vec<String>> {
        let (mut seen, mut unusual) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        for (name, default) in self.stats.iter().filter(|(name, _)| seen.insert(&name.text)) {
            if let Some(property) = self.pack.values.get(&name.text).filter(|_| default.text == "0")
            {
                unusual.entry(property.clone()).or_default().push(name.text.clone());
            }
        }
        unusual
    }
}

/// The first few of some things, each once.
pub(super) fn listed(mut things: Vec<String>, separator: &str) -> String {
    const LISTED: usize = 20;
    let mut seen = FxHashSet::default();
    things.retain(|thing| seen.insert(thing.clone()));
    let text = things[..things.len().min(LISTED)].join(separator);
    if things.len() > LISTED { format!("{text} and {} more", things.len() - LISTED) } else { text }
}

pub(super) fn row(place: &Place) -> RowDraft {
    RowDraft { place: Some(place.clone()), ..RowDraft::default() }
}

/// A table that accepts the findings `allow`. Without rows it gives nothing.
pub(super) fn table(
    name: &str,
    mut mode: Mode,
    mut rows: Vec<RowDraft>,
    allow: &[&str],
    place: &Place,
) -> TableDraft {
    let written = |text: &str| Written::at(text, place.clone());
    if rows.is_empty() {
        (mode, rows) = (Mode::PushOff, vec![RowDraft { chance: Some(written("1")), ..row(place) }]);
    }
    let (mode, allow) =
        (Some(written(mode.name())), allow.iter().map(|name| written(name)).collect());
    TableDraft { name: written(name), mode, allow, rows, ..TableDraft::default() }
}

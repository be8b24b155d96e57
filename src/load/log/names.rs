//! Which outcome a log means by a name.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::error::brief;
use crate::escape::printable;
use crate::message::Message;
use crate::table::Checked;

/// How logs spell out a roll of nothing.
const NOTHINGS: [&str; 7] = ["nothing", "(nothing)", "none", "null", "-", "无", "無"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Outcome(usize),
    Nothing,
    Unknown,
}

pub(super) struct Names<'a> {
    rules: &'a Checked,
    /// Names as they are, and as `roll` writes them into a cell.
    exact: FxHashMap<Box<str>, usize>,
    /// By [`fold`]. One that fits two outcomes is unknown.
    folded: FxHashMap<String, Name>,
    noted: FxHashSet<Name>,
}

impl<'a> Names<'a> {
    pub(super) fn new(rules: &'a Checked, outcomes: &[usize]) -> Self {
        let named = || outcomes.iter().map(|&outcome| (&*rules.outcome_names[outcome], outcome));
        let written = named().map(|(name, outcome)| (printable(name).trim().into(), outcome));
        let exact = written.chain(named().map(|(name, outcome)| (name.into(), outcome))).collect();
        let mut folded = FxHashMap::default();
        for (name, outcome) in named() {
            let entry = folded.entry(fold(name));
            entry.and_modify(|name| *name = Name::Unknown).or_insert(Name::Outcome(outcome));
        }
        for word in NOTHINGS {
            folded.entry(word.into()).or_insert(Name::Nothing);
        }
        Self { rules, exact, folded, noted: FxHashSet::default() }
    }

    /// Says in `notes` how it read the first few names that are not spelled as the table's are.
    pub(super) fn find(&mut self, text: &str, notes: &mut Vec<Message>) -> Name {
        const MOST_NOTED: usize = 10;
        if text.is_empty() {
            return Name::Nothing;
        }
        if let Some(&outcome) = self.exact.get(text) {
            return Name::Outcome(outcome);
        }
        let name = self.folded.get(&fold(text)).copied().unwrap_or(Name::Unknown);
        if name != Name::Unknown && self.noted.len() < MOST_NOTED && self.noted.insert(name) {
            notes.push(Message::from(match name {
                Name::Outcome(outcome) => {
                    format!(
                        "read `{}` as `{}`",
                        brief(text),
                        brief(&self.rules.outcome_names[outcome])
                    )
                }
                _ => format!("read `{text}` as a roll of nothing"),
            }));
        }
        name
    }
}

/// A name without what keyboards and systems vary: letter case, width and how accents are stored.
fn fold(name: &str) -> String {
    name.trim().nfkc().flat_map(char::to_lowercase).collect()
}

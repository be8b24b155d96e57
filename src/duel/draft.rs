//! A duel as it was written, before anything is checked.

use crate::place::Place;
use crate::table::Written;

/// The most actions of a side, and the most variables, stats and steps in one list.
pub(super) const MAX_ENTRIES: usize = 1000;

/// Names, each with a number or a formula.
pub(crate) type Entries = Vec<(Written, Written)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct DuelDraft {
    pub(crate) place: Option<Place>,
    pub(crate) state: Entries,
    pub(crate) shared: Entries,
    pub(crate) win: Option<Written>,
    pub(crate) each_turn: Vec<Written>,
    /// The findings of `check` that are accepted.
    pub(crate) allow: Vec<Written>,
    pub(crate) actions: Vec<ActionDraft>,
    pub(crate) sides: Vec<SideDraft>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ActionDraft {
    pub(crate) name: Written,
    /// Its `for`.
    pub(crate) ranges: Vec<Written>,
    pub(crate) when: Option<Written>,
    pub(crate) cooldown: Option<Written>,
    pub(crate) uses: Option<Written>,
    pub(crate) weight: Option<Written>,
    pub(crate) roll: Option<Written>,
    pub(crate) with: Entries,
    /// Its `do`.
    pub(crate) steps: Vec<Written>,
    pub(crate) again: Option<Written>,
    pub(crate) allow: Vec<Written>,
}

/// What a side has that differs from the duel's own keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct SideDraft {
    pub(crate) name: Written,
    pub(crate) state: Entries,
    pub(crate) stats: Entries,
    pub(crate) win: Option<Written>,
    pub(crate) each_turn: Option<Vec<Written>>,
    pub(crate) actions: Option<Vec<Written>>,
    pub(crate) scripted: bool,
    pub(crate) allow: Vec<Written>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PlanDraft {
    pub(crate) place: Option<Place>,
    pub(crate) until: Option<Written>,
    pub(crate) minimize: Option<Written>,
    pub(crate) maximize: Option<Written>,
    pub(crate) allow: Vec<Written>,
    pub(crate) actions: Vec<ActionDraft>,
}

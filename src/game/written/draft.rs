//! A game as it was written, before anything is checked.

use crate::place::Place;
use crate::table::Written;

#[derive(Clone, Default)]
pub(crate) struct GameDraft {
    pub(crate) place: Option<Place>,
    pub(crate) state: Vec<(Written, StartDraft)>,
    pub(crate) win: Option<Written>,
    pub(crate) lose: Option<Written>,
    pub(crate) draw: Option<Written>,
    pub(crate) allow: Vec<Written>,
    pub(crate) moves: Vec<MoveDraft>,
}

/// What a variable starts at.
#[derive(Clone)]
pub(crate) enum StartDraft {
    /// A number, or a formula that gives a number or a list.
    Formula(Written),
    Items(Vec<Written>),
}

#[derive(Clone, Default)]
pub(crate) struct MoveDraft {
    pub(crate) name: Written,
    pub(crate) ranges: Vec<Written>,
    pub(crate) when: Option<Written>,
    pub(crate) gain: Option<Written>,
    pub(crate) steps: Vec<Written>,
    pub(crate) into: Option<Vec<Written>>,
    pub(crate) allow: Vec<Written>,
}

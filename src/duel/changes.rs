//! What events do to packed states, worked out once for all states that an event treats alike.
//!
//! A strike reads and changes the foe's health and little else. Its sequels are therefore kept by
//! those bits of the key, as the bits that they flip, and making a transition again is one `xor`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::{BEFORE_TURN, Key, Layout, SECOND_SIDE};
use super::referee::{Event, Referee};
use crate::error::Error;
use crate::number::{MAX_BITS, Ratio, too_many_digits};

/// The bytes of kept changes at which all are forgotten.
const MAX_KEPT: usize = 96 << 20;

/// Why the search for states cannot go on as it is.
pub(super) enum Halt {
    /// The keys need more words.
    Crowded,
    /// A table's counter turned out to matter beyond where it had been cut off.
    CutShort,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Distinct chances, numbered.
#[derive(Default)]
pub(super) struct Chances {
    pub(super) list: Vec<Ratio>,
    numbers: FxHashMap<Ratio, u32>,
    pub(super) bytes: usize,
}

impl Chances {
    fn number(&mut self, chance: Ratio) -> u32 {
        *self.numbers.entry(chance).or_insert_with_key(|chance| {
            self.bytes += if chance.small().is_some() { 96 } else { 224 + chance.bits() / 4 };
            self.list.push(chance.clone());
            self.list.len() as u32 - 1
        })
    }
}

struct Kept<const WORDS: usize> {
    variables: Vec<usize>,
    mask: Key<WORDS>,
    places: FxHashMap<Key<WORDS>, (u32, u32)>,
}

pub(super) struct Changes<const WORDS: usize> {
    pub(super) referee: Referee,
    pub(super) layout: Layout,
    pub(super) chances: Chances,
    /// Each change: the bits that flip, and the number of its chance.
    pub(super) list: Vec<(Key<WORDS>, u32)>,
    /// By side and by event.
    kept: [Vec<Kept<WORDS>>; 2],
    bytes: usize,
    state: Vec<i64>,
    sequels: Vec<(Key<WORDS>, Ratio)>,
}

impl<const WORDS: usize> Changes<WORDS> {
    pub(super) fn new(referee: Referee) -> Self {
        let kept = [0, 1].map(|side| {
            let events = 0..Event::Act(referee.setup.duel.sides[side].actions.len()).label();
            let variables = events.map(|label| referee.touched(side, Event::labelled(label)));
            variables
                .map(|variables| Kept { variables, mask: Key::ZERO, places: FxHashMap::default() })
                .collect()
        });
        let layout = Layout::new(referee.setup.start.clone());
        Self {
            referee,
            layout,
            chances: Chances::default(),
            list: vec![],
            kept,
            bytes: 0,
            state: vec![],
            sequels: vec![],
        }
    }

    pub(super) fn pack(&mut self, state: &[i64]) -> Result<Key<WORDS>, Halt> {
        let key = self.layout.pack(state).ok_or(Halt::Crowded);
        self.widen_masks();
        key
    }

    fn widen_masks(&mut self) {
        self.kept
            .iter_mut()
            .flatten()
            .for_each(|kept| kept.mask = self.layout.mask(&kept.variables));
    }

    /// Frees memory if much is kept, after which earlier places in the list mean nothing.
    #[inline]
    pub(super) fn tidy(&mut self) {
        if self.bytes > MAX_KEPT {
            self.kept.iter_mut().flatten().for_each(|kept| kept.places.clear());
            self.list.clear();
            self.bytes = 0;
        }
    }

    /// Where the changes that an event makes to a state stand in the list.
    #[inline]
    pub(super) fn of(
        &mut self,
        side: usize,
        event: Event,
        key: Key<WORDS>,
    ) -> Result<Range<usize>, Halt> {
        let kept = &self.kept[side][usize::from(event.label())];
        match kept.places.get(&(key & kept.mask)) {
            Some(&(start, end)) => Ok(start as usize..end as usize),
            None => self.work_out(side, event, key),
        }
    }

    #[inline(never)]
    fn work_out(
        &mut self,
        side: usize,
        event: Event,
        key: Key<WORDS>,
    ) -> Result<Range<usize>, Halt> {
        let Self { referee, layout, state, sequels, .. } = self;
        let has_steps = !referee.setup.duel.sides[1 - side].each_turn.steps.is_empty();
        let at_the_end = SECOND_SIDE | if has_steps { BEFORE_TURN } else { 0 };
        let within = if event == Event::EachTurn { BEFORE_TURN } else { 0 };
        let (used, mut is_crowded) = (layout.used, false);
        layout.unpack(key, state);
        sequels.clear();
        referee.play(
            side,
            event,
            state,
            &mut |sequel| match layout.difference(state, sequel.state) {
                Some(flips) => sequels.push((
                    flips.flip(if sequel.ends_turn { at_the_end } else { within }),
                    sequel.chance,
                )),
                None => is_crowded = true,
            },
        )?;
        if is_crowded || referee.rolls.was_cut_short {
            return Err(if is_crowded { Halt::Crowded } else { Halt::CutShort });
        }
        sequels.sort_unstable_by_key(|sequel| sequel.0);
        sequels.dedup_by(|next, first| (next.0 == first.0).then(|| first.1 += &next.1).is_some());
        if sequels.iter().any(|sequel| sequel.1.bits() > MAX_BITS) {
            return Err(too_many_digits().during("in the chances of one action").into());
        }
        let start = self.list.len();
        self.list.extend(
            self.sequels.drain(..).map(|(flips, chance)| (flips, self.chances.number(chance))),
        );
        self.bytes += (self.list.len() - start + 2) * size_of::<(Key<WORDS>, u32)>();
        if self.layout.used != used {
            self.widen_masks();
        }
        let kept = &mut self.kept[side][usize::from(event.label())];
        kept.places.insert(key & kept.mask, (start as u32, self.list.len() as u32));
        Ok(start..self.list.len())
    }
}

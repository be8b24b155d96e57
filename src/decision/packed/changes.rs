//! What events do to packed states, worked out once for all states that an event treats alike.
//!
//! Most events read and change only a few variables. Their successors are therefore kept by those
//! bits of the key, as the bits that they flip, and making a transition again is one `xor`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::{Key, Layout};
use crate::error::Error;
use crate::markov::Chances;
use crate::number::{MAX_BITS, Ratio};

/// The bytes of kept changes at which all are forgotten.
const MAX_MEMO: usize = 96 << 20;

/// Why the search for states cannot go on as it is.
pub(crate) enum Halt {
    /// The keys need more words.
    KeyFull,
    /// The caller has learnt that some states which it took for alike are not.
    Outdated,
    /// The chances of one event pass the limit on digits.
    LongChance,
    Full(Passed),
    Failed(Error),
}

/// The limit that the states pass.
#[derive(Clone, Copy)]
pub(crate) enum Passed {
    States(u64),
    Bytes,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Hears of a state that can follow, the flags that flip, and its chance. Some may come twice.
type Listener<'a> = dyn FnMut(&[i64], u64, Ratio) + 'a;

#[derive(Default)]
struct Memo<const WORDS: usize> {
    variables: Vec<usize>,
    mask: Key<WORDS>,
    places: FxHashMap<Key<WORDS>, (u32, u32)>,
    /// How many of those there may be, after which they are forgotten.
    most: Option<usize>,
    /// The entry that was last asked for, which the edges of one move mostly share.
    last: Option<(Key<WORDS>, (u32, u32))>,
}

#[derive(Default)]
pub(crate) struct Changes<const WORDS: usize> {
    pub(crate) layout: Layout,
    pub(crate) chances: Chances<Ratio>,
    /// Each change: the bits that flip, and the number of its chance.
    pub(crate) list: Vec<(Key<WORDS>, u32)>,
    /// By event.
    memo: Vec<Memo<WORDS>>,
    /// The lower bit of each pair of twins' bits.
    pairs: Key<WORDS>,
    bytes: usize,
    state: Vec<i64>,
    successors: Vec<(Key<WORDS>, Ratio)>,
}

impl<const WORDS: usize> Changes<WORDS> {
    /// Each of the `events` lists the variables that it reads or changes, and does not depend on
    /// the flags.
    pub(crate) fn new(layout: Layout, events: impl Iterator<Item = Vec<usize>>) -> Self {
        let memo = events.map(|variables| Memo { variables, ..Memo::default() }).collect();
        Self { layout, memo, ..Self::default() }
    }

    /// Keeps the changes of an event for at most so many cases at a time.
    pub(crate) fn limit(&mut self, event: usize, most: usize) {
        self.memo[event].most = Some(most);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes + self.chances.bytes()
    }

    /// Whether some of these bits are those of an event's variables.
    pub(crate) fn touches(&self, event: usize, bits: Key<WORDS>) -> bool {
        bits.masked(self.memo[event].mask) != Key::ZERO
    }

    /// Whether an event has all the variables of another.
    pub(crate) fn covers(&self, event: usize, other: usize) -> bool {
        self.memo[other].variables.iter().all(|it| self.memo[event].variables.contains(it))
    }

    /// The key in which each variable has its twin's value.
    #[inline]
    pub(crate) fn swap_twins(&self, key: Key<WORDS>) -> Key<WORDS> {
        key.swapped(self.pairs)
    }

    pub(crate) fn pack(&mut self, state: &[i64]) -> Result<Key<WORDS>, Halt> {
        let key = self.layout.difference(&self.layout.origins.clone(), state).ok_or(Halt::KeyFull);
        self.widen_masks();
        key
    }

    /// The bits that flip when a variable goes from a value that has been packed to another.
    #[inline]
    pub(crate) fn flips(
        &mut self,
        variable: usize,
        from: i64,
        to: i64,
    ) -> Result<Key<WORDS>, Halt> {
        let used = self.layout.used;
        let flips = self.layout.flips(variable, from, to).ok_or(Halt::KeyFull);
        if self.layout.used != used {
            self.widen_masks();
        }
        flips
    }

    fn widen_masks(&mut self) {
        self.memo.iter_mut().for_each(|memo| memo.mask = self.layout.mask(&memo.variables));
        let twins = &self.layout.twins;
        let firsts: Vec<_> = (0..twins.len()).filter(|&it| it < twins[it]).collect();
        self.pairs = self.layout.mask(&firsts);
    }

    /// Frees memory if much is kept, or more than there is `room` for, after which earlier places
    /// in the list mean nothing.
    #[inline]
    pub(crate) fn evict(&mut self, room: usize) {
        if self.bytes > MAX_MEMO.min(room) {
            self.memo.iter_mut().for_each(|memo| (memo.places, memo.last) = Default::default());
            self.list.clear();
            self.bytes = 0;
        }
    }

    /// Where the changes that an event makes to a state stand in the list, if they are known.
    #[inline(always)]
    pub(crate) fn known(&mut self, event: usize, key: Key<WORDS>) -> Option<Range<usize>> {
        let memo = &mut self.memo[event];
        let key = key.masked(memo.mask);
        let (start, end) = match memo.last {
            Some((last, places)) if last == key => places,
            _ => memo.last.insert((key, *memo.places.get(&key)?)).1,
        };
        Some(start as usize..end as usize)
    }

    /// The same for changes that are not known, and for which `play` is asked.
    pub(crate) fn work_out(
        &mut self,
        event: usize,
        key: Key<WORDS>,
        play: impl FnOnce(&[i64], &mut Listener<'_>) -> Result<(), Halt>,
    ) -> Result<Range<usize>, Halt> {
        let Self { layout, state, successors, .. } = self;
        let (used, mut is_key_full) = (layout.used, false);
        layout.unpack(key, state);
        successors.clear();
        let played =
            play(state, &mut |after, flags, chance| match layout.difference(state, after) {
                Some(flips) => successors.push((flips.flip(flags), chance)),
                None => is_key_full = true,
            });
        match played {
            Ok(()) | Err(Halt::Outdated) if is_key_full => return Err(Halt::KeyFull),
            played => played?,
        }
        successors.sort_unstable_by_key(|it| it.0);
        successors
            .dedup_by(|next, first| (next.0 == first.0).then(|| first.1 += &next.1).is_some());
        if successors.iter().any(|it| it.1.bits() > MAX_BITS) {
            return Err(Halt::LongChance);
        }
        let start = self.list.len();
        self.list.extend(
            successors.drain(..).map(|(flips, chance)| (flips, self.chances.number(&chance))),
        );
        self.bytes += (self.list.len() - start + 2) * size_of::<(Key<WORDS>, u32)>();
        if self.layout.used != used {
            self.widen_masks();
        }
        let memo = &mut self.memo[event];
        if memo.most == Some(memo.places.len()) {
            memo.places.clear();
        }
        memo.places.insert(key.masked(memo.mask), (start as u32, self.list.len() as u32));
        Ok(start..self.list.len())
    }
}

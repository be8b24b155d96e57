//! How a position's numbers are packed into a key of a few words.

use std::ops::Range;

use crate::formula::MAX_WHOLE;

/// The bits of one number, which hold how far it is above `origin`.
#[derive(Clone, Copy)]
pub struct Field {
    origin: i64,
    /// The most that it may be above. Nothing past 2^53 ever fits.
    span: u64,
    mask: u64,
    word: u32,
    shift: u32,
}

impl Field {
    #[inline(always)]
    fn get(&self, word: u64) -> i64 {
        self.origin + ((word & self.mask) >> self.shift) as i64
    }

    /// `word` with this field set to `value`, if that fits.
    #[inline(always)]
    pub fn put(&self, word: u64, value: i64) -> Option<u64> {
        let above = value.wrapping_sub(self.origin) as u64;
        (above <= self.span).then_some(word & !self.mask | above << self.shift)
    }
}

/// Nobody says how large a variable gets, so a layout starts narrow and is widened when a value
/// does not fit.
#[derive(Clone)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// The numbers of each variable, which are widened together, and their origin and bits.
    groups: Vec<(Range<usize>, i64, u32)>,
    /// How many bits of the first word stay free.
    spare: u32,
    pub words: usize,
    /// How many bits of the last word are used.
    pub bits: u32,
    /// By bit, the slot whose field has it, if many fields share one word.
    owners: Vec<usize>,
    /// How often it has been widened.
    widenings: u32,
}

/// The key that was last unpacked, and how often its layout had been widened.
pub type Unpacked = Option<(u64, u32)>;

impl Layout {
    pub fn new(groups: impl Iterator<Item = Range<usize>>, spare: u32) -> Self {
        Self::of(groups.map(|slots| (slots, 0, 1)).collect(), spare)
    }

    fn of(groups: Vec<(Range<usize>, i64, u32)>, spare: u32) -> Self {
        let (mut fields, mut word, mut shift) = (Vec::new(), 0, 0);
        for (slots, origin, bits) in &groups {
            for _ in slots.clone() {
                if shift + bits > u64::BITS - if word == 0 { spare } else { 0 } {
                    (word, shift) = (word + 1, 0);
                }
                let all = (1u64 << bits) - 1;
                let span = all.min(MAX_WHOLE.abs_diff(*origin));
                fields.push(Field { origin: *origin, span, mask: all << shift, word, shift });
                shift += bits;
            }
        }
        const MANY: usize = 12;
        let owned = fields.iter().enumerate().filter(|_| word == 0 && fields.len() > MANY);
        let owners = owned.flat_map(|(slot, field)| vec![slot; field.mask.count_ones() as usize]);
        let (owners, words) = (owners.collect(), word as usize + 1);
        Self { fields, groups, spare, words, bits: shift, owners, widenings: 0 }
    }

    /// A layout that holds `state` too.
    pub fn widened(&self, state: &[i64]) -> Self {
        let widen = |(slots, origin, bits): &(Range<usize>, i64, u32)| {
            let values = state[slots.clone()].iter().copied();
            let low = values.clone().fold(*origin, i64::min);
            let high = values.fold((origin + ((1 << bits) - 1)).min(MAX_WHOLE), i64::max);
            let bits = u64::BITS - high.abs_diff(low).leading_zeros();
            // The room that is gained lies on the side that needed it.
            let origin = if low < *origin { high - ((1 << bits) - 1) } else { low };
            (slots.clone(), origin.max(-MAX_WHOLE), bits)
        };
        let groups = self.groups.iter().map(widen).collect();
        Self { widenings: self.widenings + 1, ..Self::of(groups, self.spare) }
    }

    /// Sets one number of a key, and says whether it fits.
    #[inline(always)]
    pub fn put(&self, key: &mut [u64], slot: usize, value: i64) -> bool {
        let field = &self.fields[slot];
        let word = &mut key[field.word as usize];
        field.put(*word, value).map(|new| *word = new).is_some()
    }

    /// Says whether the state fits.
    pub fn pack(&self, state: &[i64], key: &mut Vec<u64>) -> bool {
        key.clear();
        key.resize(self.words, 0);
        state.iter().enumerate().all(|(slot, &value)| self.put(key, slot, value))
    }

    #[inline]
    pub fn unpack(&self, key: &[u64], state: &mut [i64]) {
        for (value, field) in state.iter_mut().zip(&self.fields) {
            *value = field.get(key[field.word as usize]);
        }
    }

    /// The same into a state that holds the `last` key. A move changes few squares of a board.
    #[inline(always)]
    pub fn unpack_over(&self, last: &mut Unpacked, key: &[u64], state: &mut [i64]) {
        let last = last.replace((key[0], self.widenings));
        let Some((last, _)) =
            last.filter(|last| last.1 == self.widenings && !self.owners.is_empty())
        else {
            return self.unpack(key, state);
        };
        let mut changed = last ^ key[0];
        while changed != 0 {
            let slot = self.owners[changed.trailing_zeros() as usize];
            state[slot] = self.fields[slot].get(key[0]);
            changed &= !self.fields[slot].mask;
        }
    }

    pub fn state(&self, key: &[u64]) -> Vec<i64> {
        let mut state = vec![0; self.fields.len()];
        self.unpack(key, &mut state);
        state
    }
}

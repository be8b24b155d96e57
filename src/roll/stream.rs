//! The seeded stream of draws, whose definition never changes.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::kernel::{GROUP, Group, Kernel, Key};

/// A seeded sequence of draws, the same on every machine and in every release.
///
/// Its whole state is a seed, a number and a position. Each pick takes one draw, and any draw
/// is reached in constant time. The draws come from Philox4x32-10, which is not cryptographic;
/// `docs/stream.md` defines them.
///
/// ```
/// use oddsmith::{RoundTable, Stream};
///
/// let table = RoundTable::new([20, 5, 30, 45])?;
/// let mut stream = Stream::new(42);
/// assert_eq!([(); 3].map(|()| table.roll(&mut stream)), [3, 2, 0]);
///
/// stream.seek(1);
/// assert_eq!(table.roll(&mut stream), 2);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
pub struct Stream {
    key: Key,
    position: u64,
    /// The first words of the group that holds `position`, unless `position` starts it.
    words: Group,
}

impl Stream {
    /// Stream number 0 of this seed, at its first draw.
    pub fn new(seed: u64) -> Self {
        Self { key: Key { seed, number: 0 }, position: 0, words: [0; GROUP] }
    }

    /// The independent stream of the same seed that has this number, at the same position.
    #[must_use]
    pub fn with_number(self, number: u32) -> Self {
        let mut stream = Self::new(self.key.seed);
        stream.key.number = number;
        stream.seek(self.position);
        stream
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.key.seed
    }

    /// Which of the seed's streams this is.
    pub fn number(&self) -> u32 {
        self.key.number
    }

    /// The next draw, counted from 0. After draw 2^64 - 1 comes draw 0 again.
    #[inline]
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Makes `draw` the next draw, in constant time.
    pub fn seek(&mut self, draw: u64) {
        let held = self.lane() != 0 && draw / GROUP as u64 == self.position / GROUP as u64;
        self.position = draw;
        if !held && self.lane() != 0 {
            self.refill();
        }
    }

    /// The code that computes draws on this machine: `avx512`, `avx2`, `neon` or `portable`.
    ///
    /// All give the same draws. It is `avx2` or `neon` if the CPU can run one, unless the
    /// environment variable `ODDSMITH_KERNEL` names another that it can. Only that selects `avx512`.
    pub fn kernel() -> &'static str {
        Kernel::chosen().name()
    }

    #[inline]
    fn lane(&self) -> usize {
        (self.position % GROUP as u64) as usize
    }

    #[cold]
    #[inline(never)]
    fn refill(&mut self) {
        let first = self.position - self.lane() as u64;
        Kernel::chosen().fill(self.key, first, std::slice::from_mut(&mut self.words));
    }

    /// The next draw's first word. `preview` sees each group of them that is computed.
    #[inline]
    pub(super) fn first_word_with(&mut self, preview: impl FnOnce(&Group)) -> u32 {
        let (position, lane) = (self.position, self.lane());
        if lane == 0 {
            self.refill();
            preview(&self.words);
        }
        self.position = position.wrapping_add(1);
        self.words[lane]
    }

    /// Takes a draw for each of `words`, and writes its first word there.
    pub(super) fn first_words(&mut self, kernel: Kernel, words: &mut [u32]) {
        let held = ((GROUP - self.lane()) % GROUP).min(words.len());
        let (head, rest) = words.split_at_mut(held);
        let (groups, tail) = rest.as_chunks_mut();
        head.copy_from_slice(&self.words[self.lane()..][..held]);
        if !groups.is_empty() {
            kernel.fill(self.key, self.position.wrapping_add(held as u64), groups);
        }
        let taken = held + GROUP * groups.len() + tail.len();
        self.seek(self.position.wrapping_add(taken as u64));
        tail.copy_from_slice(&self.words[..tail.len()]);
    }

    /// Word `j` of any draw.
    pub(super) fn word(&self, draw: u64, j: u32) -> u32 {
        self.key.word(draw, j)
    }
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.position) == (other.key, other.position)
    }
}

impl Eq for Stream {}

impl Hash for Stream {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.key, self.position).hash(state);
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("seed", &self.key.seed)
            .field("number", &self.key.number)
            .field("position", &self.position)
            .finish()
    }
}

//! Limits, progress and cancelling.

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};

/// Decimal digits in a numerator or a denominator.
pub(crate) const MAX_DIGITS: usize = 100_000;
/// Depth of a formula, of `then` and of includes.
pub(crate) const MAX_DEPTH: usize = 256;
/// Bytes of input, unpacked.
pub(crate) const MAX_INPUT: usize = 256 << 20;
/// Rows in a file.
pub(crate) const MAX_ROWS: usize = 2_000_000;
/// Dice in one term.
pub(crate) const MAX_DICE: u32 = 10_000;
/// Turns of one loop, and items in a list that a formula makes.
pub(crate) const MAX_ITEMS: usize = 1_000_000;
/// Steps of one loop, with all that is inside it. A step is about one operation.
pub(crate) const MAX_STEPS: u64 = 10_000_000;
/// Draws in one roll.
pub(crate) const MAX_DRAWS: u64 = 10_000_000;

/// The default limits on states, on steps of work and on bytes.
const STATES: u64 = 20_000_000;
const WORK: u64 = 20_000_000_000;
const BYTES: u64 = 1_000_000_000;

type Watcher = dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync;

/// How much work an analysis or a search may do, and who hears of its progress.
///
/// Work that would pass it ends in an error, so a lower limit never changes a figure. Only the
/// searches for a sweep's caps and for `check`'s findings stop short instead, and say so.
///
/// ```
/// use std::ops::ControlFlow;
/// use std::time::{Duration, Instant};
///
/// let deadline = Instant::now() + Duration::from_secs(10);
/// let budget = oddsmith::Budget::default().max_states(1_000_000).on_progress(move |_| {
///     if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
/// });
/// ```
#[derive(Clone)]
pub struct Budget {
    pub(crate) max_states: u64,
    max_work: Option<u64>,
    max_bytes: Option<u64>,
    /// The bytes that the callers of this piece of work hold meanwhile.
    held: u64,
    /// Without one, each kind of search has its own default.
    pub(crate) max_cells: Option<u64>,
    watcher: Option<Arc<Watcher>>,
}

impl Default for Budget {
    fn default() -> Self {
        let (max_work, max_bytes, max_cells) = (None, None, None);
        Self { max_states: STATES, max_work, max_bytes, held: 0, max_cells, watcher: None }
    }
}

impl Budget {
    /// Limits the states of a wait, a kill or a duel. The default is 20 million. Each further
    /// 20 million also adds the default to the limits on work and bytes, unless those are set.
    #[must_use]
    pub fn max_states(mut self, states: u64) -> Self {
        self.max_states = states;
        self
    }

    /// Limits each stretch of a table's analysis whose length the states do not bound: the ways of
    /// one roll, an iteration, the walk to the percentiles and the search for a sweep's caps. Work
    /// is counted and never timed, in steps of about one multiplication of machine words. The
    /// default of 2 × 10^10 takes about a minute.
    #[must_use]
    pub fn max_work(mut self, steps: u64) -> Self {
        self.max_work = Some(steps);
        self
    }

    /// Limits the memory of an analysis or a search: its states and moves, its memos, its long
    /// numbers and the solver's own. The rules and the answer are not counted. The default is 1 GB.
    #[must_use]
    pub fn max_bytes(mut self, bytes: u64) -> Self {
        self.max_bytes = Some(bytes);
        self
    }

    /// Limits the cells that a game's search may visit. The default is 10^12 for outcomes and
    /// 10^9 for Grundy values.
    #[must_use]
    pub fn max_cells(mut self, cells: u64) -> Self {
        self.max_cells = Some(cells);
        self
    }

    /// Calls `watcher` from time to time during long work. If it breaks, the work ends with
    /// [`ErrorKind::Cancelled`].
    #[must_use]
    pub fn on_progress(
        mut self,
        watcher: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.watcher = Some(Arc::new(watcher));
        self
    }

    /// How often an operation of so many steps fits in the limit on work.
    pub(crate) fn affords(&self, steps: u64) -> u64 {
        self.max_work.unwrap_or_else(|| self.with_states(WORK)) / steps
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.max_bytes.unwrap_or_else(|| self.with_states(BYTES))
    }

    /// The budget for work that is done while the caller holds so many more bytes.
    pub(crate) fn beside(&self, bytes: usize) -> Self {
        Self { held: self.held.saturating_add(bytes as u64), ..self.clone() }
    }

    /// The bytes that this piece of work may take. A sixteenth of the limit is kept back for what
    /// no count sees: the program, buffers and the allocator's gaps.
    pub(crate) fn room(&self) -> u64 {
        (self.bytes() - self.bytes() / 16).saturating_sub(self.held)
    }

    /// Refuses so many bytes unless there is [room](Self::room). Ask before a large allocation,
    /// and after small ones. `why` gives what takes them, in the plural, and a cure that applies.
    #[inline]
    pub(crate) fn fit<S: AsRef<str>>(
        &self,
        bytes: usize,
        why: impl FnOnce() -> (String, S),
    ) -> Result<()> {
        if bytes as u64 <= self.room() {
            return Ok(());
        }
        let ((what, cure), limit) = (why(), self.bytes() as f64 / 1e6);
        Err(Error::limit(format!("{what} pass the limit of {limit} MB"))
            .cure_or_raise(cure.as_ref(), "max_bytes"))
    }

    /// Whether an error is about a limit on work or bytes that is below its default.
    pub(crate) fn is_lowered_for(&self, error: &Error) -> bool {
        error.names("max_work") && self.affords(1) < WORK
            || error.names("max_bytes") && self.bytes() < BYTES
    }

    fn with_states(&self, default: u64) -> u64 {
        default.saturating_mul(self.max_states.div_ceil(STATES).max(1))
    }

    /// Tells the watcher how far a stage has come. Call it about once a millisecond or less.
    pub(crate) fn report(&self, stage: &'static str, done: u64, total: Option<u64>) -> Result<()> {
        match &self.watcher {
            Some(watcher) if watcher(&Progress { stage, done, total }).is_break() => {
                Err(Error::of_kind(ErrorKind::Cancelled, format!("cancelled while {stage}")))
            }
            _ => Ok(()),
        }
    }
}

/// The bytes of a block on the heap, with the allocator's header and padding.
#[inline]
pub(crate) const fn block_bytes(size: usize) -> usize {
    match size {
        0 => 0,
        1..=24 => 32,
        _ => size.saturating_add(23) & !15,
    }
}

/// The bytes that a list has reserved, without what its items own.
#[inline]
pub(crate) fn vec_bytes<T>(list: &Vec<T>) -> usize {
    block_bytes(list.capacity() * size_of::<T>())
}

/// The same for a map, which fills seven eighths of its buckets and has a byte more for each.
#[inline]
pub(crate) fn map_bytes<K, V, S>(map: &HashMap<K, V, S>) -> usize {
    block_bytes((map.capacity() + map.capacity().div_ceil(7)) * (size_of::<(K, V)>() + 1))
}

/// Makes room for so many more items. A long list grows by an eighth, since doubling it would
/// spend half the limit on nothing.
#[inline]
pub(crate) fn grow<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more && size_of_val(&list[..]) >= 1 << 20 {
        list.reserve_exact(more.max(list.len() / 8));
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("max_states", &self.max_states)
            .field("max_work", &self.affords(1))
            .field("max_bytes", &self.bytes())
            .field("max_cells", &self.max_cells)
            .finish_non_exhaustive()
    }
}

/// How far a piece of long work has come.
#[derive(Clone, Debug)]
pub struct Progress {
    stage: &'static str,
    done: u64,
    total: Option<u64>,
}

impl Progress {
    /// What is being done, for a person to read, such as "finding states".
    pub fn stage(&self) -> &str {
        self.stage
    }

    /// The units of this stage that are done.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// The units in this stage, if they are known.
    pub fn total(&self) -> Option<u64> {
        self.total
    }
}

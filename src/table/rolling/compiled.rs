//! A table made ready to roll: all that its pick and its rows give without knowing the player.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::gives::Gives;
use super::sampler::{Method, Sampler};
use super::scratch::Scratch;
use super::stats::Stats;
use super::take::{NO_OUTCOME, Take};
use super::takes::Listing;
use crate::table::rules::Rules;

/// The bytes that the automata, the memos and the listed dice of one scenario may take.
const ROOM: usize = 16 << 20;

pub(super) struct CompiledTable {
    pub sampler: Sampler,
    /// It has no takes, since the rows keep them.
    pub listing: Listing,
    /// Whether it has one part, a memo, and no memory but counters.
    pub has_pity: bool,
    /// By row, and then one for nothing.
    pub rows: Box<[CompiledRow]>,
    /// Whether it, or a table that it rolls, has memory.
    pub has_memory: bool,
    /// Whether a roll of it gives the variables their starts: some start reads stats, and it or a
    /// table that it rolls uses the state.
    pub starts_state: bool,
    /// Whether that holds, or its frame must be opened before its pick, or it has rows without
    /// repeats. Each keeps it off the fast path.
    pub is_involved: bool,
    /// The slots, in it and in the tables that it rolls, that go back to 0 when a roll ends.
    lapsing: Box<[Range<usize>]>,
    /// By row: if it ends the roll without dice, its outcome or [`NO_OUTCOME`]; and else
    /// [`GOES_ON`]. Unlike the rows, these stay in the cache for a large table.
    pub endings: Box<[u32]>,
    /// Whether each roll is one pick from the sampler's `cdf`, and no more.
    pub is_one_pick: bool,
}

impl CompiledTable {
    /// Forgets what lasts for one roll only.
    #[inline]
    pub fn lapse(&self, memory: &mut [u64]) {
        self.lapsing.iter().for_each(|slots| memory[slots.clone()].fill(0));
    }
}

pub(super) const GOES_ON: u32 = NO_OUTCOME - 1;
/// In place of a row, for a draw that is still to be found.
pub(super) const UNFOUND: usize = usize::MAX;

pub(super) struct CompiledRow {
    /// What it gives, if that is fixed.
    pub take: Take,
    pub gives: Gives,
    pub then: Option<Arc<CompiledTable>>,
}

/// Compiles the tables of one scenario, each once.
pub(super) struct Compiler {
    tables: FxHashMap<usize, Arc<CompiledTable>>,
    /// The tables that have a pin which changes from roll to roll.
    pinned: Vec<usize>,
    /// The bytes that are left.
    pub room: usize,
}

impl Compiler {
    pub fn new(pinned: Vec<usize>) -> Self {
        Self { tables: FxHashMap::default(), pinned, room: ROOM }
    }

    pub fn compile(&mut self, rules: &Rules, stats: &Stats, number: usize) -> Arc<CompiledTable> {
        if let Some(compiled) = self.tables.get(&number) {
            return compiled.clone();
        }
        let table = &rules.0.tables[number];
        let is_pinned = self.pinned.contains(&number);
        let mut sampler = Sampler::new(rules, stats, number, is_pinned, &mut self.room);
        let mut rows = Vec::with_capacity(table.rows.len() + 1);
        for row in &table.rows {
            let (gives, take) = Gives::new(&rules.0, row, stats, &mut self.room);
            let then = row.then.map(|then| self.compile(rules, stats, then));
            rows.push(CompiledRow { take, gives, then });
        }
        rows.push(CompiledRow { take: Take::NOTHING, gives: Gives::Fixed, then: None });
        let rolled = || rows.iter().flat_map(|row| &row.then);
        let has_memory =
            !table.frame.is_empty() || table.uses_state() || rolled().any(|then| then.has_memory);
        Scratch::stock(if has_memory { rules.0.layout.len().max(rows.len()) } else { 0 });
        let starts_state = !stats.starts.is_empty()
            && (table.uses_state() || rolled().any(|then| then.starts_state));
        if starts_state {
            sampler.leave_fast_path();
        }
        let is_involved = starts_state || table.needs_opening() || table.no_repeats.is_some();
        let mut lapsing: Vec<_> = rolled().flat_map(|then| &then.lapsing).cloned().collect();
        lapsing.extend(Some(table.lapsing()).filter(|slots| !slots.is_empty()));
        lapsing.sort_unstable_by_key(|slots| slots.start);
        lapsing.dedup();
        let ending = |row: &CompiledRow| match row {
            CompiledRow { take, gives: Gives::Fixed, then: None } => take.index,
            _ => GOES_ON,
        };
        let endings: Box<[u32]> = rows.iter().map(ending).collect();
        let is_one_pick = matches!(sampler.method, Method::Single) && !endings.contains(&GOES_ON);
        let has_pity = !is_involved
            && table.is_exclusive()
            && !sampler.memo.is_empty()
            && table.frame.is_all_counters();
        let compiled = Arc::new(CompiledTable {
            sampler,
            listing: Listing::new(rules, Vec::new()),
            has_pity,
            rows: rows.into(),
            has_memory,
            starts_state,
            is_involved,
            lapsing: lapsing.into(),
            endings,
            is_one_pick,
        });
        self.tables.insert(number, compiled.clone());
        compiled
    }
}

//! A table made ready to roll: all that its pick and its rows give without knowing the player.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::cdf::Cdf;
use super::gives::Gives;
use super::memo::Memo;
use super::rolled::Take;
use super::sampler::Sampler;
use super::scratch::Scratch;
use super::stats::Stats;
use crate::table::handle::Table;
use crate::table::rules::{Checked, Rules};
use crate::table::scenario::Setting;

/// The bytes that the memos and the listed dice of one scenario may take.
const ROOM: usize = 16 << 20;

pub(super) struct CompiledTable {
    pub number: usize,
    pub sampler: Sampler,
    /// Unless the sampler is `Single` it finds nothing, so a roll can try it without asking.
    pub cdf: Cdf,
    /// Its part of a player's memory.
    pub slots: Range<usize>,
    /// The slot, if `resets` has any and there is just one counter; and else a number past all.
    pub counter: usize,
    /// It is empty unless only the table's counters change its pick.
    pub memo: Memo,
    /// By row, the counter that it sets to 0, or else a number past all of them. It is empty
    /// unless the table has one part and a memo.
    pub resets: Box<[usize]>,
    /// By row, and then one for nothing.
    pub rows: Box<[CompiledRow]>,
    /// Whether it, or a table that it rolls, has memory.
    pub has_memory: bool,
    /// By row: if it ends the roll without dice, its outcome or [`Table::NOTHING`]; and else
    /// [`GOES_ON`]. Unlike the rows, these stay in the cache for a large table.
    pub endings: Box<[u32]>,
    /// Whether each roll is one pick from `cdf`, and no more.
    pub is_one_pick: bool,
}

pub(super) const GOES_ON: u32 = Table::NOTHING - 1;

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
    room: usize,
}

impl Compiler {
    pub fn new(pinned: Vec<usize>) -> Self {
        Scratch::stock();
        Self { tables: FxHashMap::default(), pinned, room: ROOM }
    }

    pub fn compile(&mut self, rules: &Checked, stats: &Stats, number: usize) -> Arc<CompiledTable> {
        if let Some(compiled) = self.tables.get(&number) {
            return compiled.clone();
        }
        let table = &rules.tables[number];
        let (sampler, cdf) = Sampler::new(rules, stats, number, self.pinned.contains(&number));
        let memo = match sampler {
            Sampler::Counted(_) => {
                Memo::new(table.frame.slots().len(), table.rows.len(), &mut self.room)
            }
            _ => None,
        };
        let mut rows = Vec::with_capacity(table.rows.len() + 1);
        for row in &table.rows {
            let (gives, take) = Gives::new(row, stats, &mut self.room);
            rows.push(CompiledRow {
                take,
                gives,
                then: row.then.map(|then| self.compile(rules, stats, then)),
            });
        }
        rows.push(CompiledRow { take: Take::NOTHING, gives: Gives::Fixed, then: None });
        let has_memory = !table.frame.is_empty()
            || rows.iter().flat_map(|row| &row.then).any(|then| then.has_memory);
        let ending = |row: &CompiledRow| match row {
            CompiledRow { take, gives: Gives::Fixed, then: None } => take.index(),
            _ => GOES_ON,
        };
        let endings: Box<[u32]> = rows.iter().map(ending).collect();
        let is_one_pick = matches!(sampler, Sampler::Single) && !endings.contains(&GOES_ON);
        let is_kept = memo.is_some() && table.is_exclusive();
        let resets = (0..table.rows.len())
            .map(|row| table.frame.reset_by(row))
            .chain([None])
            .map(|reset| reset.unwrap_or(usize::MAX));
        let resets = if is_kept { resets.collect() } else { Box::default() };
        let compiled = Arc::new(CompiledTable {
            number,
            sampler,
            cdf,
            slots: table.frame.slots(),
            counter: if is_kept && table.frame.slots().len() == 1 {
                table.frame.slot(0)
            } else {
                usize::MAX
            },
            memo: memo.unwrap_or_default(),
            resets,
            rows: rows.into(),
            has_memory,
            endings,
            is_one_pick,
        });
        self.tables.insert(number, compiled.clone());
        compiled
    }
}

/// What a scenario keeps for its rolls, from the first on.
#[derive(Default)]
pub(in crate::table) struct Prepared(Mutex<Option<(Arc<Stats>, Compiler)>>);

/// All that the rolls of one table need.
#[derive(Clone)]
pub(in crate::table) struct Ready {
    pub(super) compiled: Arc<CompiledTable>,
    pub(super) stats: Arc<Stats>,
    pub(super) rules: Rules,
}

impl Setting {
    #[cold]
    pub(super) fn ready(&self, table: usize) -> Ready {
        let mut prepared = self.prepared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (stats, compiler) = prepared
            .get_or_insert_with(|| (Arc::new(Stats::new(&self.values)), Compiler::new(Vec::new())));
        Ready {
            compiled: compiler.compile(&self.rules.0, stats, table),
            stats: stats.clone(),
            rules: self.rules.clone(),
        }
    }
}

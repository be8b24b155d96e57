//! A table that is ready to roll: by its automaton where that can, and else as it was compiled.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Later, explore};
use super::compiled::{CompiledTable, Compiler};
use super::rolled::Rolled;
use super::stats::Stats;
use super::takes::Takes;
use crate::error::Result;
use crate::roll::{Draws, Stream, Words};
use crate::table::player_memory::Memory;
use crate::table::scenario::Setting;

/// What a scenario keeps for its rolls, from the first on.
#[derive(Default)]
pub(in crate::table) struct Prepared(Mutex<Option<Tables>>);

struct Tables {
    stats: Arc<Stats>,
    compiler: Compiler,
    ready: FxHashMap<usize, Ready>,
}

/// All that the rolls of one table need.
#[derive(Clone)]
pub(in crate::table) struct Ready {
    pub(super) compiled: Arc<CompiledTable>,
    pub(super) automaton: Option<Arc<Automaton>>,
    stats: Arc<Stats>,
}

impl Ready {
    #[cold]
    pub(super) fn new(setting: &Setting, table: usize) -> Self {
        let mut prepared = setting.prepared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Tables { stats, compiler, ready } = prepared.get_or_insert_with(|| Tables {
            stats: Arc::new(Stats::new(setting)),
            compiler: Compiler::new(Vec::new()),
            ready: FxHashMap::default(),
        });
        let ready = ready.entry(table).or_insert_with(|| {
            let compiled = compiler.compile(&setting.rules, stats, table);
            let graph = if compiled.is_one_pick { None } else { explore(&compiled, table, stats) };
            let automaton =
                graph.and_then(|graph| Automaton::new(&setting.rules, graph, &mut compiler.room));
            Self { compiled, automaton: automaton.map(Arc::new), stats: stats.clone() }
        });
        ready.clone()
    }

    #[inline(always)]
    pub(super) fn roll_from(
        &self,
        memory: &mut Memory,
        draws: &mut impl Draws,
    ) -> Result<Rolled<'_>> {
        let Some(automaton) = &self.automaton else {
            return self.compiled.roll(&self.stats, draws, memory);
        };
        let w0 = draws.first_word();
        let takes = if let Some(stream) = draws.as_stream() {
            let start = stream.position().wrapping_sub(1);
            match automaton.roll(memory, w0, stream) {
                Some((earlier, last)) => Takes::listed(earlier, last),
                None => self.roll_again(memory, stream, start)?,
            }
        } else {
            let mut kept = Kept { draws, words: [w0; _], drawn: 1 };
            match automaton.roll(memory, w0, &mut kept) {
                Some((earlier, last)) => Takes::listed(earlier, last),
                None => self.roll_again_from(memory, kept.draws, &kept.words[..kept.drawn])?,
            }
        };
        Ok(Rolled::new(&automaton.listing, takes))
    }

    #[cold]
    #[inline(never)]
    fn roll_again(
        &self,
        memory: &mut Memory,
        stream: &mut Stream,
        start: u64,
    ) -> Result<Takes<'_>> {
        stream.seek(start);
        Ok(self.compiled.roll(&self.stats, stream, memory)?.into_takes())
    }

    #[cold]
    #[inline(never)]
    fn roll_again_from(
        &self,
        memory: &mut Memory,
        draws: &mut dyn Draws,
        drawn: &[u32],
    ) -> Result<Takes<'_>> {
        let mut drawn = drawn.iter().copied();
        let mut again = Words(|| drawn.next().unwrap_or_else(|| draws.first_word()));
        Ok(self.compiled.roll(&self.stats, &mut again, memory)?.into_takes())
    }
}

/// A source that cannot go back, with the words that a roll has taken from it.
struct Kept<'a, D> {
    draws: &'a mut D,
    words: [u32; 24],
    drawn: usize,
}

impl<D: Draws> Later for Kept<'_, D> {
    #[inline]
    fn draw(&mut self) -> Option<u32> {
        let word = self.words.get_mut(self.drawn)?;
        (*word, self.drawn) = (self.draws.first_word(), self.drawn + 1);
        Some(*word)
    }
}

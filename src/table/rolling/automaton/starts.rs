//! The states in which rolls start, and the memory that each stands for.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxHashMap, FxHasher};

use super::shortcut::Shortcut;
use crate::table::player_memory::{Cursor, Memory};
use crate::table::rolling::take::Take;
use crate::table::rules::Rules;

pub(super) struct Starts {
    /// What a [`Cursor`] knows the automaton by. No other in the process has the same.
    automaton: u64,
    /// A start's state is its number, shifted by this.
    bits: u32,
    /// The automaton's slots, first those in which starts differ.
    slots: Box<[usize]>,
    /// Those first slots, in runs.
    changed: Box<[Range<usize>]>,
    /// The slots' values, for one start after another.
    values: Box<[u64]>,
    /// By the hash of its values, a start's number.
    numbers: FxHashMap<u64, u32>,
    /// By start.
    usual: Box<[Usual]>,
}

/// A shortcut, the start to which it leads, and the two slots at most that it changes.
struct Usual {
    shortcut: Shortcut,
    to: u32,
    /// One that is past all slots stands for none.
    slots: [u32; 2],
    values: [u64; 2],
}

fn hash(values: impl Iterator<Item = u64>) -> u64 {
    let mut hasher = FxHasher::default();
    values.for_each(|value| hasher.write_u64(value));
    hasher.finish()
}

impl Starts {
    /// Each start has a value for each slot, and there is a slot. `shortcut` gives a start's, with
    /// the start to which it leads.
    pub fn new(
        slots: &[usize],
        starts: &[&[u64]],
        bits: u32,
        shortcut: impl Fn(usize) -> (Shortcut, usize),
    ) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let usual = |start: usize| {
            let (shortcut, to) = shortcut(start);
            let mut changed = (0..slots.len()).filter(|&it| starts[start][it] != starts[to][it]);
            let columns = [changed.next(), changed.next()];
            let shortcut = if changed.next().is_none() { shortcut } else { Shortcut::NONE };
            let slots = columns.map(|column| column.map_or(u32::MAX, |it| slots[it] as u32));
            let values = columns.map(|column| column.map_or(0, |it| starts[to][it]));
            Usual { shortcut, to: to as u32, slots, values }
        };
        let differs = |&column: &usize| starts.iter().any(|it| it[column] != starts[0][column]);
        let (mut columns, fixed): (Vec<_>, Vec<_>) = (0..slots.len()).partition(differs);
        let runs = columns.chunk_by(|&a, &b| slots[a] + 1 == slots[b]);
        let changed = runs.map(|run| slots[run[0]]..slots[run[0]] + run.len()).collect();
        columns.extend(fixed);
        let values = starts.iter().flat_map(|start| columns.iter().map(|&column| start[column]));
        let values: Box<[_]> = values.collect();
        let hashes = values.chunks(slots.len()).map(|row| hash(row.iter().copied()));
        Self {
            automaton: 1 + MADE.fetch_add(1, Ordering::Relaxed),
            bits,
            slots: columns.iter().map(|&column| slots[column]).collect(),
            changed,
            numbers: hashes.zip(0..).collect(),
            values,
            usual: (0..starts.len()).map(usual).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.values) + size_of_val(&*self.usual) + 16 * self.numbers.capacity()
    }

    #[inline(always)]
    fn resume(&self, memory: &Memory) -> Option<u32> {
        let Cursor { automaton, start } = memory.cursor();
        (automaton == self.automaton).then_some(start)
    }

    #[inline(always)]
    pub fn shortcut(&self, memory: &mut Memory, w0: u32) -> Option<&Take> {
        let usual = self.usual.get(self.resume(memory)? as usize)?;
        let take = usual.shortcut.take(w0)?;
        let values = memory.moved_to(usual.to);
        for write in 0..2 {
            if let Some(value) = values.get_mut(usual.slots[write] as usize) {
                *value = usual.values[write];
            }
        }
        Some(take)
    }

    /// The state of a memory, whose cursor it sets.
    #[inline(always)]
    pub fn of(&self, rules: &Rules, memory: &mut Memory) -> Option<u32> {
        let start = match self.resume(memory) {
            Some(start) => start,
            None => self.find(rules, memory)?,
        };
        Some(start << self.bits)
    }

    #[inline(never)]
    fn find(&self, rules: &Rules, memory: &mut Memory) -> Option<u32> {
        memory.is_for(rules).then_some(())?;
        let values = || self.slots.iter().map(|&slot| memory.values()[slot]);
        let start = *self.numbers.get(&hash(values()))?;
        values().zip(self.row(start)).all(|(value, &own)| value == own).then_some(())?;
        memory.point(Cursor { automaton: self.automaton, start });
        Some(start)
    }

    #[inline(always)]
    fn row(&self, start: u32) -> &[u64] {
        &self.values[start as usize * self.slots.len()..]
    }

    /// Takes a memory whose cursor is this automaton's to another start.
    #[inline(always)]
    pub fn go_to(&self, state: u32, memory: &mut Memory) {
        let start = state >> self.bits;
        let (mut row, values) = (self.row(start), memory.moved_to(start));
        if let [run] = &*self.changed {
            return copy(row, &mut values[run.clone()]);
        }
        for run in &self.changed {
            copy(row, &mut values[run.clone()]);
            row = &row[run.len()..];
        }
    }
}

/// Fills `to`. A few values are copied in two halves that overlap, which is quicker than a call.
#[inline(always)]
fn copy(from: &[u64], to: &mut [u64]) {
    #[inline(always)]
    fn halves<const HALF: usize>(from: &[u64], to: &mut [u64]) {
        let second = to.len() - HALF;
        to[..HALF].copy_from_slice(&from[..HALF]);
        to[second..][..HALF].copy_from_slice(&from[second..][..HALF]);
    }
    let from = &from[..to.len()];
    match to.len() {
        1..=2 => halves::<1>(from, to),
        3..=4 => halves::<2>(from, to),
        5..=8 => halves::<4>(from, to),
        _ => to.copy_from_slice(from),
    }
}

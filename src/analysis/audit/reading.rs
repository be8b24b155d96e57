//! Works out which picks led to the lines of a logged roll.
//!
//! A log does not show rows without an outcome, so a roll may have several readings. All are
//! followed at once, merged wherever they reach the same line with the same memory, and each event
//! counts with its chance given the lines. Such shares vary less than the true counts would, so a
//! test that is fair to those is fair to these.

use std::rc::Rc;

use libm::{exp, log, log1p};
use rustc_hash::FxHashMap;

use super::model::{Context, Event, Law, Model};
use crate::analysis::needs::At;
use crate::error::{Error, Result};

/// The most events and joins in the readings of one roll.
const MAX_NODES: usize = 4_000_000;
/// The log of the chance that a lenient reading lends to an event that has none.
const BARRED: f64 = -1000.0;

/// One line of a roll.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub(crate) outcome: usize,
    /// 1 if the log has no counts.
    pub(crate) count: u64,
}

pub(super) struct Reading {
    /// Each with how often it was made, on average over the ways to read the roll.
    pub(super) events: Vec<(Event, f64)>,
    /// The chance of these lines.
    pub(super) chance: f64,
    /// The likeliest memory after the roll.
    pub(super) memory: Rc<[u64]>,
    /// A slot of memory that the lines leave in doubt.
    pub(super) doubt: Option<usize>,
}

#[derive(Clone, Copy)]
enum Node {
    Event(Event),
    /// The dice of some steps, which no log shows.
    Dice,
    Both(usize, usize),
    Either(usize, usize),
}

/// Readings that have explained the lines before `line`, and leave the same memory.
#[derive(Clone, Copy)]
struct Way {
    line: usize,
    memory: usize,
    node: usize,
}

pub(super) struct Reader<'m, 'a> {
    model: &'m mut Model<'a>,
    lines: &'m [Line],
    /// Whether events of chance 0 are followed, to say what makes a roll impossible.
    is_lenient: bool,
    /// Each after its parts, with the log of its chance.
    nodes: Vec<(Node, f64)>,
    memories: Vec<Rc<[u64]>>,
    memory_numbers: FxHashMap<Rc<[u64]>, usize>,
    /// By table, line and memory.
    rolled: FxHashMap<(usize, usize, usize), Rc<[Way]>>,
}

impl<'m, 'a> Reader<'m, 'a> {
    pub(super) fn new(model: &'m mut Model<'a>, lines: &'m [Line], is_lenient: bool) -> Self {
        Self {
            model,
            lines,
            is_lenient,
            nodes: Vec::new(),
            memories: Vec::new(),
            memory_numbers: FxHashMap::default(),
            rolled: FxHashMap::default(),
        }
    }

    /// `None` if no roll of `table` from `memory` writes these lines.
    pub(super) fn read(mut self, table: usize, memory: &[u64]) -> Result<Option<Reading>> {
        let memory = self.number_of(memory);
        let (mut ways, shape) = (self.table(table, 0, memory)?.to_vec(), self.model.shape.clone());
        if !shape.lapsing.is_empty() {
            for way in &mut ways {
                let mut memory = self.memories[way.memory].to_vec();
                shape.lapsing.iter().for_each(|&slot| memory[slot] = 0);
                way.memory = self.number_of(&memory);
            }
            ways = self.merged(ways)?;
        }
        let whole = || ways.iter().filter(|way| way.line == self.lines.len());
        let weight = |way: &Way| self.nodes[way.node].1;
        let Some(best) = whole().max_by(|a, b| weight(a).total_cmp(&weight(b))) else {
            return Ok(None);
        };
        let memory = self.memories[best.memory].clone();
        let doubt = whole().find_map(|way| {
            self.memories[way.memory].iter().zip(&*memory).position(|(a, b)| a != b)
        });
        let (mut shares, mut events) = (vec![0.0; best.node + 1], Vec::new());
        shares[best.node] = 1.0;
        for (index, &(node, weight)) in self.nodes[..=best.node].iter().enumerate().rev() {
            let share = shares[index];
            match node {
                _ if share == 0.0 => {}
                Node::Dice => {}
                Node::Event(event) => events.push((event, share)),
                Node::Both(a, b) => [a, b].into_iter().for_each(|part| shares[part] += share),
                Node::Either(a, b) => [a, b]
                    .into_iter()
                    .for_each(|part| shares[part] += share * exp(self.nodes[part].1 - weight)),
            }
        }
        Ok(Some(Reading { events, chance: exp(weight(best)), memory, doubt }))
    }

    fn number_of(&mut self, memory: &[u64]) -> usize {
        self.memory_numbers.get(memory).copied().unwrap_or_else(|| {
            self.memories.push(memory.into());
            self.memory_numbers.insert(memory.into(), self.memories.len() - 1);
            self.memories.len() - 1
        })
    }

    /// The memory after a change to a table's own part of it.
    fn changed(&mut self, table: usize, memory: usize, change: impl FnOnce(&mut [u64])) -> usize {
        let slots = self.model.rules.tables[table].frame.slots();
        if slots.is_empty() {
            return memory;
        }
        let mut memory = self.memories[memory].to_vec();
        change(&mut memory[slots]);
        self.number_of(&memory)
    }

    fn push(&mut self, node: Node, weight: f64) -> usize {
        self.nodes.push((node, weight));
        self.nodes.len() - 1
    }

    fn both(&mut self, a: usize, b: usize) -> usize {
        self.push(Node::Both(a, b), self.nodes[a].1 + self.nodes[b].1)
    }

    /// `way`, and then a draw that falls in `cell`, if one can.
    fn drawn(&mut self, way: Way, site: usize, cell: usize) -> Option<Way> {
        let weight = match self.model.sites[site].chances[cell] {
            0.0 => Some(BARRED).filter(|_| self.is_lenient)?,
            chance => log(chance),
        };
        let event = self.push(Node::Event(Event::Drew { site, cell }), weight);
        Some(Way { node: self.both(way.node, event), ..way })
    }

    fn merged(&mut self, mut ways: Vec<Way>) -> Result<Vec<Way>> {
        if self.nodes.len() + self.memories.len() * self.memories[0].len() > MAX_NODES {
            return Err(Error::limit(format!(
                "the ways to read one roll pass the limit of {MAX_NODES} steps"
            ))
            .cure("audit the table that it repeats, or give the rows that roll tables an outcome and log it"));
        }
        ways.sort_by_key(|way| (way.line, way.memory));
        ways.dedup_by(|way, kept| {
            let is_same = (way.line, way.memory) == (kept.line, kept.memory);
            if is_same {
                let (a, b) = (self.nodes[way.node].1, self.nodes[kept.node].1);
                let weight = a.max(b) + log1p(exp(-(a - b).abs()));
                kept.node = self.push(Node::Either(kept.node, way.node), weight);
            }
            is_same
        });
        Ok(ways)
    }

    /// The ways in which one roll of a table explains the lines from `line` on.
    fn table(&mut self, number: usize, line: usize, memory: usize) -> Result<Rc<[Way]>> {
        if let Some(ways) = self.rolled.get(&(number, line, memory)) {
            return Ok(ways.clone());
        }
        let (table, shape) = (&self.model.rules.tables[number], self.model.shape.clone());
        let entry = &self.model.entry(number, &self.memories[memory])?;
        let context = self.model.context(number, entry, &self.memories[memory])?;
        let node = self.push(Node::Event(Event::Entered(context.number)), 0.0);
        let entered = self.changed(number, memory, |own| {
            // The copies of variables are no part of a memory.
            let kept = own.len() - table.frame.entered().len();
            own[..kept].copy_from_slice(&entry[..kept]);
            table.frame.enter(own);
        });
        let mut ways = vec![Way { line, memory: entered, node }];
        let size = table.rows.len() / context.parts.len();
        for (part, &site) in context.parts.iter().enumerate() {
            let mut later = Vec::new();
            for way in ways {
                let next = self.lines.get(way.line).map(|line| line.outcome);
                if size == 1 {
                    // The steps of earlier rows may have changed this one's count.
                    let context = match table.rows[part].count.reads_variables() {
                        true => self.model.context(number, entry, &self.memories[way.memory])?,
                        false => context.clone(),
                    };
                    self.take(&context, entry, part, way, &mut later)?;
                    // A line that only this row can write cannot be left for later.
                    if next.is_some_and(|next| shape.is_sole[next])
                        && next == table.rows[part].outcome
                    {
                        continue;
                    }
                } else {
                    let named = next.and_then(|next| shape.rows_of.get(&(number, next)));
                    let named =
                        named.into_iter().flatten().filter(|&&row| context.laws[row].counts[0] > 0);
                    for &row in named.chain(&context.quiet) {
                        self.take(&context, entry, row, way, &mut later)?;
                    }
                }
                later.extend(self.drawn(way, site, size));
            }
            ways = self.merged(later)?;
        }
        let ways: Rc<[Way]> = ways.into();
        self.rolled.insert((number, line, memory), ways.clone());
        Ok(ways)
    }

    /// Adds to `ways` those that go on from `way` by taking a row.
    fn take(
        &mut self,
        context: &Context,
        entry: &[u64],
        index: usize,
        way: Way,
        ways: &mut Vec<Way>,
    ) -> Result<()> {
        let table = &self.model.rules.tables[context.table];
        let (row, law) = (&table.rows[index], &*context.laws[index]);
        let line = self.lines.get(way.line).filter(|line| Some(line.outcome) == row.outcome);
        let can_give = line.is_some() || row.outcome.is_none();
        let size = table.rows.len() / context.parts.len();
        if !can_give && law.counts[0] > 0 {
            return Ok(());
        }
        let Some(mut way) = self.drawn(way, context.parts[index / size], index % size) else {
            return Ok(());
        };
        way.memory = self.changed(context.table, way.memory, |own| table.frame.take(index, own));
        let first = usize::from(law.counts[0] == 0);
        if first > 0 {
            ways.extend(self.counted(way, context, index, 0));
        }
        let cells = match line
            .filter(|_| self.model.shows_counts && law.counts.last() != Some(&Law::ANY))
        {
            _ if !can_give => 0..0,
            Some(line) => law.counts.binary_search(&line.count).map_or(0..0, |cell| cell..cell + 1),
            None => first..law.counts.len(),
        };
        let (mut open, mut repeats) =
            (vec![Way { line: way.line + usize::from(line.is_some()), ..way }], 0);
        let (at, shape) = ((context.table, index), self.model.shape.clone());
        let kept = shape.slice.as_ref().and_then(|slice| slice.tables.get(&at.0));
        let has_steps =
            !row.steps.is_empty() && kept.is_some_and(|kept| kept.live.contains_key(&index));
        for cell in cells {
            while (has_steps || row.then.is_some())
                && repeats < law.counts[cell]
                && !open.is_empty()
            {
                if has_steps {
                    open = self.stepped(open, at, entry)?;
                }
                let mut later = Vec::new();
                for way in open {
                    let Some(then) = row.then else {
                        later.push(way);
                        continue;
                    };
                    for &after in &*self.table(then, way.line, way.memory)? {
                        later.push(Way { node: self.both(way.node, after.node), ..after });
                    }
                }
                (open, repeats) = (self.merged(later)?, repeats + 1);
            }
            ways.extend(open.iter().filter_map(|&way| self.counted(way, context, index, cell)));
        }
        Ok(())
    }

    /// `ways`, and then the steps of one repeat of a row.
    fn stepped(&mut self, ways: Vec<Way>, at: At, entry: &[u64]) -> Result<Vec<Way>> {
        let (shape, mut later) = (self.model.shape.clone(), Vec::new());
        let Some(slice) = &shape.slice else { return Ok(ways) };
        for way in ways {
            let mut memory = self.memories[way.memory].to_vec();
            let (live, state) = (&slice.tables[&at.0].live[&at.1], slice.state_of(&memory));
            for effect in slice.effects(at, live, entry, &state)? {
                slice.write(&effect.state, &mut memory);
                let dice =
                    self.push(Node::Dice, log(effect.chance.to_f64().max(f64::MIN_POSITIVE)));
                let (memory, node) = (self.number_of(&memory), self.both(way.node, dice));
                later.push(Way { memory, node, ..way });
            }
        }
        Ok(later)
    }

    /// `way`, with the row's count in this cell of its law.
    fn counted(&mut self, way: Way, context: &Context, row: usize, cell: usize) -> Option<Way> {
        if context.laws[row].counts.len() == 1 {
            return Some(way);
        }
        let site = self.model.count_site(context, row);
        self.drawn(way, site, cell)
    }
}

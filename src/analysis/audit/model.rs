//! The chances of each pick that a log has led to, and how often each way was taken.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::shape::Shape;
use crate::analysis::cache::cached;
use crate::analysis::measure::Inputs;
use crate::error::{Error, ErrorKind, Result};
use crate::formula::Distribution;
use crate::number::{Arithmetic, Enclosure, Quantity, Ratio};
use crate::table::{Checked, Operand, Row, Values, live_inputs, repeats};

/// The chances of a row's count.
pub(super) struct Law {
    /// Ascending. [`Law::ANY`] stands for all above 0, where the log does not tell them apart.
    pub(super) counts: Vec<u64>,
    pub(super) chances: Vec<f64>,
    pub(super) mean: f64,
    pub(super) most: f64,
}

impl Law {
    pub(super) const ANY: u64 = u64::MAX;

    fn of(row: &Row, inputs: Inputs<'_>, is_shown: bool) -> Result<Self> {
        let distribution = match row.count.formula().map(|dice| (dice, dice.distribution(&inputs)))
        {
            None => Distribution::certain(row.count.value(&inputs)?),
            Some((dice, Err(error)))
                if error.kind() == ErrorKind::Limit
                    && row.then.is_none()
                    && row.steps.is_empty() =>
            {
                let outline = dice.outline(&inputs).ok().filter(|outline| outline.is_natural);
                let mean = outline.ok_or(error)?.mean.to_f64();
                let (counts, chances) = (vec![Self::ANY], vec![1.0]);
                return Ok(Self { counts, chances, mean, most: f64::INFINITY });
            }
            Some((_, distribution)) => distribution?,
        };
        let mut law = Self { counts: Vec::new(), chances: Vec::new(), mean: 0.0, most: 0.0 };
        for (count, chance) in distribution.chances() {
            let count = repeats(count).to_i64().map(i64::unsigned_abs).ok_or_else(|| {
                Error::limit("a count passes the limit of 2^63").cure("lower it").at(&row.place)
            })?;
            let chance = float(chance.into());
            (law.mean, law.most) = (law.mean + chance * count as f64, count as f64);
            let count = if is_shown || count == 0 { count } else { Self::ANY };
            match law.chances.last_mut().filter(|_| law.counts.last() == Some(&count)) {
                Some(last) => *last += chance,
                None => {
                    law.counts.push(count);
                    law.chances.push(chance);
                }
            }
        }
        Ok(law)
    }

    pub(super) fn chance_of_zero(&self) -> f64 {
        if self.counts[0] == 0 { self.chances[0] } else { 0.0 }
    }
}

/// A chance, which is 0 only if it is exactly 0.
fn float(chance: Enclosure) -> f64 {
    if chance.is_zero() { 0.0 } else { Quantity::from(chance).value().max(f64::MIN_POSITIVE) }
}

/// What is drawn at a site.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Draw {
    /// One of the rows from this one on, or else, in the last cell, nothing.
    Rows(usize),
    /// The count of this row.
    Count(usize),
}

/// All the draws of one kind that had the same chances.
pub(super) struct Site {
    pub(super) table: usize,
    pub(super) draw: Draw,
    pub(super) chances: Vec<f64>,
    /// A roll that can be read in several ways counts for each, in proportion to its chance.
    pub(super) seen: Vec<f64>,
}

/// A table with one memory.
pub(super) struct Context {
    pub(super) number: usize,
    pub(super) table: usize,
    /// The site of each part of its pick.
    pub(super) parts: Vec<usize>,
    /// By row.
    pub(super) laws: Vec<Rc<Law>>,
    /// The rows that may be taken without writing a line.
    pub(super) quiet: Vec<usize>,
}

/// Something that a roll did.
#[derive(Clone, Copy)]
pub(super) enum Event {
    Entered(usize),
    Drew { site: usize, cell: usize },
}

pub(super) struct Model<'a> {
    pub(super) rules: &'a Checked,
    pub(super) shape: Rc<Shape>,
    pub(super) values: &'a Values<Ratio>,
    pub(super) shows_counts: bool,
    pub(super) sites: Vec<Site>,
    /// Each with how often it was entered.
    pub(super) contexts: Vec<(Rc<Context>, f64)>,
    /// By table, the variables that its counts read.
    counting: Vec<Vec<usize>>,
    /// By table, and then by its frame and those variables.
    context_numbers: Vec<FxHashMap<Box<[u64]>, usize>>,
    site_numbers: FxHashMap<(usize, Draw, Vec<u64>), usize>,
    /// By context and row.
    count_sites: FxHashMap<(usize, usize), usize>,
    /// By the text of a count that reads no memory, and whether the log shows it.
    laws: FxHashMap<(String, bool), Rc<Law>>,
    /// Roughly how many words are held for tables with memory, which have no end of contexts.
    pub(super) words: usize,
}

impl<'a> Model<'a> {
    pub(super) fn new(
        rules: &'a Checked,
        values: &'a Values<Ratio>,
        shape: Rc<Shape>,
        shows_counts: bool,
    ) -> Self {
        let counting = rules.tables.iter().map(|table| {
            let inputs = table.rows.iter().flat_map(|row| row.count.inputs());
            inputs
                .filter_map(|it| if let Operand::Variable(it) = it { Some(it) } else { None })
                .collect()
        });
        Self {
            counting: counting.collect(),
            rules,
            shape,
            values,
            shows_counts,
            sites: Vec::new(),
            contexts: Vec::new(),
            context_numbers: vec![FxHashMap::default(); rules.tables.len()],
            site_numbers: FxHashMap::default(),
            count_sites: FxHashMap::default(),
            laws: FxHashMap::default(),
            words: 0,
        }
    }

    /// Forgets every context and site.
    pub(super) fn clear(&mut self) {
        let laws = std::mem::take(&mut self.laws);
        *self = Self {
            laws,
            ..Self::new(self.rules, self.values, self.shape.clone(), self.shows_counts)
        };
    }

    pub(super) fn record(&mut self, event: Event, times: f64) {
        match event {
            Event::Entered(context) => self.contexts[context].1 += times,
            Event::Drew { site, cell } => self.sites[site].seen[cell] += times,
        }
    }

    /// The values of a table's frame, as a roll from a player's whole memory reads them.
    pub(super) fn entry(&self, table: usize, memory: &[u64]) -> Result<Vec<u64>> {
        let mut entry = memory[self.rules.tables[table].frame.slots()].to_vec();
        self.values.open(self.rules, table, memory, &mut entry).map(|()| entry)
    }

    /// `memory` is the table's [entry](Self::entry), and `whole` has the variables as they stand.
    pub(super) fn context(
        &mut self,
        table: usize,
        memory: &[u64],
        whole: &[u64],
    ) -> Result<Rc<Context>> {
        let counting = self.counting[table].iter().map(|&variable| whole[variable]);
        let key: Box<[u64]> = memory.iter().copied().chain(counting).collect();
        if let Some(&number) = self.context_numbers[table].get(&key) {
            return Ok(self.contexts[number].0.clone());
        }
        let rows = &self.rules.tables[table].rows;
        let mut parts = Vec::new();
        for part in self.values.pick::<Enclosure>(self.rules, table, memory)?.parts() {
            let mut chances: Vec<f64> =
                part.widths.iter().chain([part.nothing]).cloned().map(float).collect();
            if part.rows.len() == rows.len() {
                self.merge_twins(table, &mut chances);
            }
            parts.push(self.site(table, Draw::Rows(part.rows.start), chances));
        }
        let mut laws = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let size = rows.len() / parts.len();
            laws.push(match self.law(row, memory, whole) {
                // A row that is never taken may have a count that fails.
                Err(_) if self.sites[parts[index / size]].chances[index % size] == 0.0 => {
                    Rc::new(Law { counts: vec![1], chances: vec![1.0], mean: 1.0, most: 1.0 })
                }
                law => law?,
            });
        }
        let is_quiet = |&row: &usize| rows[row].outcome.is_none() || laws[row].counts[0] == 0;
        let quiet = (0..rows.len()).filter(is_quiet).collect();
        let number = self.contexts.len();
        let context = Rc::new(Context { number, table, parts, laws, quiet });
        self.contexts.push((context.clone(), 0.0));
        if !key.is_empty() {
            self.words += 64 + key.len() + 6 * rows.len();
        }
        self.context_numbers[table].insert(key, number);
        Ok(context)
    }

    /// Gives the chances of rows that a log cannot tell apart to one of them.
    fn merge_twins(&self, table: usize, chances: &mut [f64]) {
        let (rules, nothing) = (&self.rules.tables[table], chances.len() - 1);
        let mut heirs = vec![None; nothing];
        for (index, row) in rules.rows.iter().enumerate() {
            if chances[index] > 0.0 {
                // A bag must go on to remember a card that it still has.
                let is_nothing = self.rules.row_name(row).is_none() && !rules.mode.has_cards();
                let is_nothing = is_nothing && row.steps.is_empty() && rules.no_repeats.is_none();
                let heir = heirs[self.shape.twins[table][index]].get_or_insert(index);
                let chance = std::mem::take(&mut chances[index]);
                chances[if is_nothing { nothing } else { *heir }] += chance;
            }
        }
    }

    fn law(&mut self, row: &Row, memory: &[u64], whole: &[u64]) -> Result<Rc<Law>> {
        let is_shown = row.then.is_some()
            || !row.steps.is_empty()
            || self.shows_counts && row.outcome.is_some();
        let inputs = live_inputs(&self.values.stats, memory, bytemuck::cast_slice(whole), &[]);
        let make = || Law::of(row, &inputs, is_shown).map(Rc::new);
        if row.count.reads_memory() {
            let law = make()?;
            self.words += 16 + 5 * law.counts.len();
            return Ok(law);
        }
        cached(&mut self.laws, (row.count.to_string(), is_shown), make)
    }

    /// The site of a row's count.
    pub(super) fn count_site(&mut self, context: &Context, row: usize) -> usize {
        if let Some(&site) = self.count_sites.get(&(context.number, row)) {
            return site;
        }
        let site = self.site(context.table, Draw::Count(row), context.laws[row].chances.clone());
        self.count_sites.insert((context.number, row), site);
        site
    }

    fn site(&mut self, table: usize, draw: Draw, chances: Vec<f64>) -> usize {
        let key = (table, draw, chances.iter().map(|chance| chance.to_bits()).collect());
        *self.site_numbers.entry(key).or_insert_with(|| {
            self.sites.push(Site { table, draw, seen: vec![0.0; chances.len()], chances });
            self.sites.len() - 1
        })
    }

    /// By row, the chance that the context takes it.
    pub(super) fn widths<'s>(&'s self, context: &'s Context) -> impl Iterator<Item = f64> + 's {
        context.parts.iter().flat_map(|&site| {
            let chances = &self.sites[site].chances;
            chances[..chances.len() - 1].iter().copied()
        })
    }
}

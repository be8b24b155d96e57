//! Finds a draw in a table's pick: from its first word where that can tell, and else in the plain
//! pick, [`Values::pick`](crate::table::Values::pick).

use super::cdf::{Cdf, ends};
use super::direct::{Direct, find_card};
use super::fraction_pick::{Formulas, ask_of, asks_for_any, evaluate, find_among, thresholds};
use super::memo::{self, Memo};
use super::scratch::Scratch;
use super::stats::Stats;
use crate::error::Result;
use crate::number::{Enclosure, Fraction64, Ratio};
use crate::roll::{Draws, first_word_of};
use crate::table::memory::Frame;
use crate::table::pick::is_asking;
use crate::table::rules::{Row, Rules, TableRules};

pub(super) struct Sampler {
    pub rules: Rules,
    /// The table's number.
    number: usize,
    /// A copy of the table's, which a roll reaches without following a pointer.
    pub frame: Frame,
    pub method: Method,
    /// Unless the method is `Single` it finds nothing, so a roll can try it without asking.
    pub cdf: Cdf,
    /// It is empty unless only the table's own memory changes its pick.
    pub memo: Memo,
    /// Only for a pick that is evaluated and has no memo.
    pub direct: Option<Direct>,
}

pub(super) enum Method {
    /// The table has no memory, and its pick never changes. It is one part with exact ends: `cdf`.
    Single,
    /// The same for any other pick, by part.
    Fixed(Box<[Cdf]>),
    /// One of the cards that are left in a bag.
    Cards,
    /// Any table's pick can be evaluated for each roll that does not find it in `memo`.
    Evaluated(Box<[Formulas]>),
}

impl Sampler {
    /// `is_pinned` says whether the table has a pin that changes. A memo comes out of `room`.
    pub fn new(
        rules: &Rules,
        stats: &Stats,
        number: usize,
        is_pinned: bool,
        room: &mut usize,
    ) -> Self {
        let table = &rules.0.tables[number];
        let by = |method| {
            let (frame, cdf, memo) = (table.frame.clone(), Cdf::default(), Memo::default());
            Self { rules: rules.clone(), number, frame, method, cdf, memo, direct: None }
        };
        let formulas = table.rows.iter().map(|row| Formulas::new(row, stats));
        let evaluated = || by(Method::Evaluated(formulas.collect()));
        let mut deciding = table.rows.iter().flat_map(Row::deciders);
        if is_pinned || !deciding.all(|expr| stats.follows_own_memory(expr)) {
            let sampler = evaluated();
            let is_fixed = is_pinned || stats.fixes(number).is_some();
            let direct = || Direct::new(table, stats, |row| sampler.ask_of(stats, row, &[]));
            return Self { direct: if is_fixed { None } else { direct() }, ..sampler };
        } else if table.mode.has_cards() {
            return by(Method::Cards);
        } else if !table.frame.is_empty() {
            let memo = Memo::new(table.frame.slots().len(), table.rows.len(), room);
            return Self { memo: memo.unwrap_or_default(), ..evaluated() };
        }
        // A formula that fails here fails again in any roll that comes to the table.
        let Ok(pick) = stats.pick::<Enclosure>(&rules.0, number, &[]) else {
            return evaluated();
        };
        let mut cdfs: Vec<Cdf> = pick.parts().map(|part| Cdf::new(&part)).collect();
        match &cdfs[..] {
            [cdf] if cdf.is_exact() => Self { cdf: cdfs.remove(0), ..by(Method::Single) },
            _ => by(Method::Fixed(cdfs.into())),
        }
    }

    /// Leaves nothing for the fast path to find in `cdf`.
    pub fn leave_fast_path(&mut self) {
        if let Method::Single = self.method {
            self.method = Method::Fixed([std::mem::take(&mut self.cdf)].into());
        }
    }

    #[inline]
    pub fn table(&self) -> &TableRules {
        &self.rules.0.tables[self.number]
    }

    /// [Opens](TableRules::open) the table in a player's memory.
    pub fn open(&self, stats: &Stats, memory: &mut [u64]) -> Result<()> {
        self.open_or_else(stats, memory, |own| {
            let asks = stats.values(self.number).asks(&self.rules.0, self.number, own)?;
            Ok(asks.iter().any(is_asking))
        })
    }

    /// The same, if 64-bit fractions are enough. A table that needs no opening needs no memory.
    pub fn open_in_fractions(&self, stats: &Stats, memory: &mut [u64]) -> Option<()> {
        match self.table().needs_opening() {
            true => self.open_or_else(stats, memory, |_| Err(())).ok(),
            false => Some(()),
        }
    }

    /// `exactly` says whether some row asks for more than 0, where fractions cannot.
    #[inline]
    fn open_or_else<E>(
        &self,
        stats: &Stats,
        memory: &mut [u64],
        exactly: impl FnOnce(&[u64]) -> Result<bool, E>,
    ) -> Result<(), E> {
        let (table, slots) = (self.table(), self.frame.slots());
        let (variables, rest) = memory.split_at_mut(slots.start);
        table.open(variables, &mut rest[..slots.len()], |own| {
            let quickly = match &self.method {
                Method::Evaluated(formulas) => asks_for_any(table, formulas, stats, own),
                Method::Single | Method::Fixed(_) | Method::Cards => None,
            };
            quickly.map_or_else(|| exactly(own), Ok)
        })
    }

    /// For a table of one part with this memory of its own, the row that holds a draw, unless
    /// the draw's first word leaves that open.
    #[inline(always)]
    pub fn find(&self, stats: &Stats, memory: &[u64], w0: u32) -> Option<usize> {
        match &self.method {
            Method::Evaluated(formulas) => match self.memo.get(memory) {
                Some(thresholds) => memo::find(thresholds, w0),
                None => self.find_directly(stats, memory, w0).or_else(|| {
                    find_among(&self.evaluate(stats, formulas, memory)?.pick.widths, w0)
                }),
            },
            Method::Single => self.cdf.guide().find(w0),
            Method::Fixed(cdfs) => cdfs[0].find(w0),
            Method::Cards => find_card(self.frame.cards_left(memory), w0),
        }
    }

    #[inline(never)]
    pub fn find_directly(&self, stats: &Stats, memory: &[u64], w0: u32) -> Option<usize> {
        self.direct.as_ref()?.find(stats, w0, |row| self.ask_of(stats, row, memory))
    }

    /// What a row asks for, if its formulas are evaluated and that is known.
    #[inline(never)]
    fn ask_of(&self, stats: &Stats, row: usize, memory: &[u64]) -> Option<Option<Fraction64>> {
        let Method::Evaluated(formulas) = &self.method else { return None };
        ask_of(self.table(), formulas, stats, row, memory)
    }

    /// Whether making its pick evaluates formulas.
    pub fn evaluates(&self) -> bool {
        matches!(self.method, Method::Evaluated(_))
    }

    /// Each row of a part that can come up, or one past the last for nothing, with the first word
    /// of its end. It fails if the pick takes more than 64-bit fractions to make.
    pub fn intervals(
        &self,
        stats: &Stats,
        entry: &[u64],
        part: usize,
    ) -> Option<Vec<(usize, u32)>> {
        let made: Vec<Ratio>;
        let ends = match &self.method {
            Method::Single => self.cdf.exact_ends()?,
            Method::Fixed(cdfs) => cdfs[part].exact_ends()?,
            Method::Cards => {
                let (all, rows) = self.frame.cards_left(entry);
                made = ends(&rows.map(|cards| Ratio::new(cards, all)).collect::<Vec<_>>());
                &made
            }
            Method::Evaluated(formulas) => {
                let (mut scratch, fixes) = (Scratch::new(), stats.fixes(self.number));
                evaluate(self.table(), formulas, stats, fixes, entry, &mut scratch)?;
                let ends = ends(scratch.pick.parts().nth(part)?.widths);
                made = ends.into_iter().map(Fraction64::ratio).collect::<Option<_>>()?;
                &made
            }
        };
        let (starts, ends) = ([&Ratio::ZERO].into_iter().chain(ends), ends.iter());
        let intervals = starts.zip(ends.chain([&Ratio::ONE])).enumerate();
        let intervals = intervals.filter(|(_, (start, end))| start != end);
        Some(intervals.map(|(row, (_, end))| (row, first_word_of(end))).collect())
    }

    /// Evaluates the pick, and keeps it if there is a memo.
    #[inline(never)]
    pub fn evaluate(
        &self,
        stats: &Stats,
        formulas: &[Formulas],
        memory: &[u64],
    ) -> Option<Scratch> {
        let (mut scratch, table) = (Scratch::new(), self.table());
        evaluate(table, formulas, stats, stats.fixes(self.number), memory, &mut scratch)?;
        if !self.memo.is_empty() {
            let pick = &scratch.pick;
            // If this fails, the plain pick is made and kept.
            self.memo.put(memory, || pick.parts().flat_map(|part| thresholds(part.widths)))?;
        }
        Some(scratch)
    }

    /// Finds a draw in a part of the plain pick, by as many of its words as that takes.
    #[cold]
    pub fn find_exactly(
        &self,
        stats: &Stats,
        entry: &[u64],
        part: usize,
        w0: u32,
        draws: &mut dyn Draws,
    ) -> Result<usize> {
        let exact = || {
            let pick = stats.pick::<Ratio>(&self.rules.0, self.number, entry)?;
            Ok(pick.parts().skip(part).take(1).flat_map(|part| ends(part.widths)).collect())
        };
        let cdf = match &self.method {
            Method::Single => &self.cdf,
            Method::Fixed(cdfs) => &cdfs[part],
            Method::Cards | Method::Evaluated(_) => &self.cdfs(stats, entry)?[part],
        };
        cdf.find(w0).map_or_else(|| cdf.find_within_bounds(w0, draws, exact), Ok)
    }

    /// The CDFs of the plain pick, which is kept if there is a memo.
    #[cold]
    pub fn cdfs(&self, stats: &Stats, entry: &[u64]) -> Result<Vec<Cdf>> {
        let pick = stats.pick::<Enclosure>(&self.rules.0, self.number, entry)?;
        let ends = || pick.parts().flat_map(|part| ends(part.widths));
        self.memo.put(entry, || ends().map(|end| end.exact().map(first_word_of)));
        Ok(pick.parts().map(|part| Cdf::new(&part)).collect())
    }
}

//! Finds a draw in a table's pick: from its first word where that can tell, and else in the plain
//! pick, [`Values::pick`](crate::table::Values::pick).

use super::cdf::{Cdf, ends};
use super::fraction_pick::{Formulas, asks_for_any, evaluate, find_among, thresholds};
use super::memo::{self, Memo};
use super::scratch::Scratch;
use super::stats::Stats;
use crate::error::Result;
use crate::number::{Enclosure, Ratio};
use crate::roll::{Draws, first_word_of, scaled};
use crate::table::memory::Frame;
use crate::table::pick::is_asking;
use crate::table::rules::{Rules, TableRules};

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
            Self { rules: rules.clone(), number, frame, method, cdf, memo }
        };
        let formulas = table.rows.iter().map(|row| Formulas::new(row, stats));
        let evaluated = || by(Method::Evaluated(formulas.collect()));
        let mut deciding = table.rows.iter().flat_map(|row| row.share.iter().chain(&row.when));
        if is_pinned || !deciding.all(|expr| stats.follows_own_memory(expr)) {
            return evaluated();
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
        let (table, slots) = (self.table(), self.frame.slots());
        let (variables, rest) = memory.split_at_mut(slots.start);
        table.open(variables, &mut rest[..slots.len()], |own| {
            let quickly = match &self.method {
                Method::Evaluated(formulas) => asks_for_any(table, formulas, stats, own),
                Method::Single | Method::Fixed(_) | Method::Cards => None,
            };
            let asks = || stats.values(self.number).asks(&self.rules.0, self.number, own);
            quickly.map_or_else(|| Ok(asks()?.iter().any(is_asking)), Ok)
        })
    }

    /// For a table of one part with this memory of its own, the row that holds a draw, unless
    /// the draw's first word leaves that open.
    #[inline(always)]
    pub fn find(&self, stats: &Stats, memory: &[u64], w0: u32) -> Option<usize> {
        match &self.method {
            Method::Evaluated(formulas) => match self.memo.get(memory) {
                Some(thresholds) => memo::find(thresholds, w0),
                None => find_among(&self.evaluate(stats, formulas, memory)?.pick.widths, w0),
            },
            Method::Single => self.cdf.guide().find(w0),
            Method::Fixed(cdfs) => cdfs[0].find(w0),
            Method::Cards => find_card(self.frame.cards_left(memory), w0),
        }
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

/// The row of a bag that holds a draw, unless its first word leaves the card open.
#[inline]
fn find_card((all, rows): (u64, impl Iterator<Item = u64>), w0: u32) -> Option<usize> {
    let (card, last) = scaled(w0, all);
    let (mut passed, mut end) = (0, 0);
    for cards in rows {
        end += cards;
        passed += usize::from(end <= card);
    }
    (card == last).then_some(passed)
}

//! Finds a draw in a compiled table's pick: by its sampler where that can tell, and else in the plain pick.

use super::cdf::{Cdf, ends};
use super::compiled::CompiledTable;
use super::memo;
use super::sampler::{Asks, Sampler, find_among, find_card, thresholds};
use super::scratch::Scratch;
use super::stats::Stats;
use crate::error::Result;
use crate::number::{Enclosure, Ratio};
use crate::roll::{Draws, first_word_of};
use crate::table::rules::Checked;

impl CompiledTable {
    /// For a table of one part with this memory of its own, the row that holds a draw, unless
    /// the draw's first word leaves that open.
    #[inline(always)]
    pub fn find(&self, rules: &Checked, stats: &Stats, memory: &[u64], w0: u32) -> Option<usize> {
        match &self.sampler {
            Sampler::Counted(asks) | Sampler::Fresh(asks) => match self.memo.get(memory) {
                Some(thresholds) => memo::find(thresholds, w0),
                None => find_among(
                    &self.evaluate(rules, stats, asks, memory)?.evaluated.pick.widths,
                    w0,
                ),
            },
            Sampler::Single => self.cdf.guide().find(w0),
            Sampler::Fixed(cdfs) => cdfs[0].find(w0),
            Sampler::Cards(cards) => find_card(cards, &memory[memory.len() - cards.len()..], w0),
        }
    }

    /// Evaluates the pick, and keeps it if there is a memo.
    #[inline(never)]
    pub fn evaluate(
        &self,
        rules: &Checked,
        stats: &Stats,
        asks: &Asks,
        memory: &[u64],
    ) -> Option<Scratch> {
        let mut scratch = Scratch::new();
        asks.evaluate(rules, stats, self.number, memory, &mut scratch.evaluated)?;
        if let Sampler::Counted(_) = self.sampler {
            let pick = &scratch.evaluated.pick;
            let thresholds = || pick.parts().flat_map(|part| thresholds(part.widths));
            // If that fails, the plain pick is made and kept.
            self.memo.put(memory, thresholds)?;
        }
        Some(scratch)
    }

    /// Finds a draw in a part of the plain pick, by as many of its words as that takes.
    #[cold]
    pub fn find_exactly(
        &self,
        rules: &Checked,
        stats: &Stats,
        entry: &[u64],
        part: usize,
        w0: u32,
        draws: &mut dyn Draws,
    ) -> Result<usize> {
        let exact = || {
            let pick = stats.values(self.number).pick::<Ratio>(rules, self.number, entry)?;
            Ok(pick.parts().skip(part).take(1).flat_map(|part| ends(part.widths)).collect())
        };
        let cdf = match &self.sampler {
            Sampler::Single => &self.cdf,
            Sampler::Fixed(cdfs) => &cdfs[part],
            _ => &self.cdfs(rules, stats, entry)?[part],
        };
        cdf.find(w0).map_or_else(|| cdf.find_within_bounds(w0, draws, exact), Ok)
    }

    /// The CDFs of the plain pick, which is kept if there is a memo.
    #[cold]
    pub fn cdfs(&self, rules: &Checked, stats: &Stats, entry: &[u64]) -> Result<Vec<Cdf>> {
        let pick = stats.values(self.number).pick::<Enclosure>(rules, self.number, entry)?;
        if let Sampler::Counted(_) = self.sampler {
            let ends = || pick.parts().flat_map(|part| ends(part.widths));
            self.memo.put(entry, || ends().map(|end| end.exact().map(first_word_of)));
        }
        Ok(pick.parts().map(|part| Cdf::new(&part)).collect())
    }
}

//! Finds a draw in a plan's pick: by its picker where that can tell, and else in the plain pick.

use super::cut::{Cut, ends};
use super::memo;
use super::picker::{Asks, Picker, find_among, find_card, floors};
use super::plan::Plan;
use super::scratch::Scratch;
use super::stats::Stats;
use crate::error::Result;
use crate::number::{Enclosure, Ratio};
use crate::roll::{Draws, first_word_of};
use crate::table::rules::Checked;

impl Plan {
    /// For a table of one part with this memory of its own, the step that holds a draw, unless
    /// the draw's first word leaves that open.
    #[inline(always)]
    pub fn find(&self, rules: &Checked, stats: &Stats, memory: &[u64], w0: u32) -> Option<usize> {
        match &self.picker {
            Picker::Counted(asks) | Picker::Fresh(asks) => match self.memo.get(memory) {
                Some(floors) => memo::find(floors, w0),
                None => {
                    find_among(&self.sketch(rules, stats, asks, memory)?.sketched.pick.widths, w0)
                }
            },
            Picker::Single => self.cut.ladder().find(w0),
            Picker::Fixed(cuts) => cuts[0].find(w0),
            Picker::Cards(cards) => find_card(cards, &memory[memory.len() - cards.len()..], w0),
        }
    }

    /// Sketches the pick, and keeps it if there is a memo.
    #[inline(never)]
    pub fn sketch(
        &self,
        rules: &Checked,
        stats: &Stats,
        asks: &Asks,
        memory: &[u64],
    ) -> Option<Scratch> {
        let mut scratch = Scratch::new();
        asks.sketch(rules, stats, self.number, memory, &mut scratch.sketched)?;
        if let Picker::Counted(_) = self.picker {
            let pick = &scratch.sketched.pick;
            let floors = || pick.parts().flat_map(|part| floors(part.widths));
            // If that fails, the plain pick is made and kept.
            self.memo.put(memory, floors)?;
        }
        Some(scratch)
    }

    /// Finds a draw in a part of the plain pick, by as many of its words as that takes.
    #[cold]
    pub fn settle(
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
        let cut = match &self.picker {
            Picker::Single => &self.cut,
            Picker::Fixed(cuts) => &cuts[part],
            _ => &self.cuts(rules, stats, entry)?[part],
        };
        cut.find(w0).map_or_else(|| cut.settle_within_bounds(w0, draws, exact), Ok)
    }

    /// The cuts of the plain pick, which is kept if there is a memo.
    #[cold]
    pub fn cuts(&self, rules: &Checked, stats: &Stats, entry: &[u64]) -> Result<Vec<Cut>> {
        let pick = stats.values(self.number).pick::<Enclosure>(rules, self.number, entry)?;
        if let Picker::Counted(_) = self.picker {
            let ends = || pick.parts().flat_map(|part| ends(part.widths));
            self.memo.put(entry, || ends().map(|end| end.exact().map(first_word_of)));
        }
        Ok(pick.parts().map(|part| Cut::new(&part)).collect())
    }
}

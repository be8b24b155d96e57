//! Which outcomes are possible where tables share their memory, so that none can be asked alone.
//!
//! The fold finds the memories at one value of the stat. Each pick that it made is made again in
//! traced numbers, which show how far the stat can move before any way opens or closes.

use super::prober::{Prober, Support, counted, reach};
use crate::analysis::fold::Fold;
use crate::analysis::growth::Growth;
use crate::analysis::long_run::Span;
use crate::analysis::needs::{Depth, Links};
use crate::analysis::slice::Slice;
use crate::analysis::visits::Visits;
use crate::error::{Error, Result};
use crate::markov::Explorer;
use crate::number::{Arithmetic, Enclosure, Scalar, Traced};
use crate::table::{Operand, Values, inputs};

impl Prober<'_> {
    pub(super) fn shared_support(
        &mut self,
        base: &Traced,
        values: &Values<Traced>,
    ) -> Result<Support> {
        let value = base.moving().unwrap_or_else(|| base.ratio());
        let scenario = self.table.scenario.with_bases([(self.stat, value, false)])?;
        let table = self.table.in_scenario(scenario);
        let links = Links::new(&table);
        let mut needs = links.needs(links.rows().map(|(at, _)| (at, Depth::Counted)));
        // Rows that stand for each other would hide whose count has come up.
        let counts_vary = links.rows().any(|(_, row)| row.count.reads_variables());
        needs.named = (!counts_vary).then(Vec::new);
        let mut slice = Slice::new(&table, &links, &needs);
        // What is assigned must stand still, or nothing is proved.
        for stat in slice.stats_assigned() {
            values.stats[stat].ratio();
        }
        if self.span != Span::Next {
            slice.widen_horizons(&|stat| reach(&values.stats[stat]));
        }
        let visits = Visits::default();
        let (mut fold, mut explorer) =
            (Fold::new(&slice, &visits, self.budget), Explorer::new(&slice.start));
        if self.span == Span::Next {
            fold.roll(&slice.start)?;
            return self.trace(&visits, values);
        }
        let (mut growth, most) =
            (Growth::new(&slice, false), self.work + self.allowance().max(1 << 20));
        while let Some(state) = explorer.pending() {
            growth.check(&state, explorer.states.len(), self.budget)?;
            fold.roll(&state)?.iter().for_each(|(end, ())| explorer.add(end, &Enclosure::ONE));
            explorer.end(self.budget, || slice.highest(&state).unwrap_or_default())?;
            self.work += visits.work.take();
            if self.work > most {
                return Err(Error::limit("the tables have too many memories to follow"));
            }
        }
        self.trace(&visits, values)?;
        let lasting = Visits::default();
        let mut fold = Fold::new(&slice, &lasting, self.budget);
        for state in explorer.chain.closed_classes().concat() {
            fold.roll(&explorer.states.words(state as usize))?;
        }
        self.trace(&lasting, values)
    }

    /// Makes the picks again, and gives their outcomes.
    fn trace(&mut self, visits: &Visits, values: &Values<Traced>) -> Result<Support> {
        let (rules, mut support) = (self.table.checked(), Support::new());
        self.work += visits.work.take();
        for (number, entry) in visits.news() {
            let (own, inputs) = (&rules.tables[number], &inputs(&values.stats, &entry));
            self.work += own.rows.len() as u64;
            if own.needs_opening() && own.no_repeats.is_some() {
                // A cycle was put back if no row asked for anything, whichever had been taken.
                let mut full = entry.clone();
                own.frame.refilled().for_each(|slot| full[slot - own.frame.slot(0)] = 0);
                values.asks(rules, number, &full).iter().flatten().flatten().for_each(|ask| {
                    ask.is_zero();
                });
            }
            let widths = values.pick::<Traced>(rules, number, &entry)?.widths;
            for index in (0..own.rows.len()).filter(|&row| !widths[row].is_zero()) {
                let row = &own.rows[index];
                let is_shared = row.count.reads_variables();
                // How often it rolls on, or takes its steps, decides which memories there are.
                let moves_memory = row.then.is_some() || !row.steps.is_empty();
                if is_shared || moves_memory && row.count.is_random() {
                    let stats = row.count.inputs().into_iter().filter_map(Operand::stat);
                    stats.for_each(|stat| drop(values.stats[stat].ratio()));
                } else if moves_memory {
                    row.count.value(inputs)?.floor();
                }
                let comes_up = match is_shared {
                    true => visits.repeated.borrow().contains(&(number, index)),
                    false => !counted(own, [index].into_iter(), inputs)?.is_empty(),
                };
                support.extend(row.outcome.filter(|_| comes_up));
            }
        }
        support.sort_unstable();
        support.dedup();
        Ok(support)
    }
}

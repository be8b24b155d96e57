//! Which outcomes have a chance above 0 in the long run, at one value of the stat.
//!
//! No odds need be worked out for that. Each table is asked alone which rows it takes again and
//! again, and an outcome is possible if such rows lead to it. Tables that share memory are asked
//! [together](super::shared).

use rustc_hash::FxHashSet;

use super::prober::{Prober, Support, counted, reach};
use crate::analysis::alone::Alone;
use crate::analysis::growth::LONGEST_RUN;
use crate::analysis::horizon::{Horizon, counter_horizon};
use crate::error::{Error, Result};
use crate::number::{Arithmetic, Scalar, Traced};
use crate::table::{Slot, Values, inputs};

impl Prober<'_> {
    /// The support when the stat's base is `base`, which may be moving.
    pub(super) fn support(&mut self, base: &Traced) -> Result<Support> {
        let (rules, values) = (self.table.checked(), self.values(base)?);
        self.work += rules.stats.len() as u64;
        if self.is_shared {
            return self.shared_support(base, &values);
        }
        let (mut support, mut entered) = (Vec::new(), FxHashSet::default());
        let mut open = vec![self.table.number];
        while let Some(number) = open.pop() {
            for row in self.lasting_rows(&values, number)? {
                let row = &rules.tables[number].rows[row];
                support.extend(row.outcome);
                open.extend(row.then.filter(|&then| entered.insert(then)));
            }
        }
        support.sort_unstable();
        support.dedup();
        Ok(support)
    }

    /// Stats that only damage or other tables read stand still, so that their steps and curves
    /// are not taken for the odds'.
    fn values(&self, base: &Traced) -> Result<Values<Traced>> {
        let (rules, choices) = (self.table.checked(), &self.table.scenario.0.choices);
        let value = base.moving().unwrap_or_else(|| base.ratio());
        let plain = choices.values(rules, |stat| (stat == self.stat).then(|| value.clone()))?;
        choices.values(rules, |stat| match stat {
            _ if stat == self.stat => Some(base.clone()),
            _ if self.matters[stat] || choices.bases[stat].is_some() => None,
            _ => {
                let still = rules.stats[stat].base.expr.value(&inputs(&plain.stats, &[]));
                still.ok().as_ref().map(Traced::of)
            }
        })
    }

    /// The rows that a table takes again and again, with a count above 0.
    fn lasting_rows(&mut self, values: &Values<Traced>, number: usize) -> Result<Vec<usize>> {
        let rules = self.table.checked();
        let own = &rules.tables[number];
        let Some(groups) = self.groups.get(&number) else {
            // Without counters any memory comes back to a new player's, which has every card.
            self.work += own.rows.len() as u64;
            let memory = vec![0; own.frame.slots().len()];
            let widths = values.pick::<Traced>(rules, number, &memory)?.widths;
            let taken = (0..own.rows.len()).filter(|&row| !widths[row].is_zero());
            return counted(own, taken, &inputs(&values.stats, &memory));
        };
        let stats = |stat: usize| reach(&values.stats[stat]);
        let (is_fixed, mut lasting) = (values.fixes.contains_key(&number), Vec::new());
        let start = &self.table.start()[own.frame.slots()];
        for (counters, group) in groups {
            // A horizon holds wherever the stat is within the trace, and not only where it is now.
            let horizon = |(index, slot)| match rules.layout[slot] {
                Slot::Since { .. } => (counters.contains(&slot))
                    .then(|| counter_horizon(own, is_fixed, &stats, &group.depths, index)),
                Slot::Drawn { .. } => Some(Horizon::NONE),
                Slot::Variable { .. } | Slot::Taken { .. } | Slot::Entered { .. } => None,
            };
            let horizons: Vec<_> = own.frame.slots().enumerate().map(horizon).collect();
            let (mut alone, mut taken) = (Alone::new(&own.frame, start, &horizons), Vec::new());
            let most = self.work + self.allowance().max(1 << 20);
            while let Some(memory) = alone.explorer.pending() {
                let runs_on = |index: usize| {
                    horizons[index] == Some(Horizon::NONE)
                        && matches!(rules.layout[own.frame.slot(index)], Slot::Since { .. })
                        && memory[index] > start[index] + LONGEST_RUN
                };
                if self.work > most || (0..horizons.len()).any(runs_on) {
                    let name = &rules.table_names[number];
                    return Err(Error::limit(format!(
                        "table `{name}` has too many memories to follow"
                    )));
                }
                let pick = values.pick::<Traced>(rules, number, &memory)?;
                let rows = group.rows.iter().copied().filter(|&row| !pick.widths[row].is_zero());
                taken.push(rows.collect::<Vec<_>>());
                let moves = alone.roll(memory, &pick, usize::MAX, self.budget)?;
                self.work += (own.rows.len() + moves) as u64;
            }
            for state in alone.explorer.chain.closed_classes().concat() {
                let memory = alone.explorer.states.words(state as usize);
                let rows = taken[state as usize].iter().copied();
                lasting.extend(counted(own, rows, &inputs(&values.stats, &memory))?);
            }
        }
        Ok(lasting)
    }
}

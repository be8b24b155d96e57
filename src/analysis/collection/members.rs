//! The outcomes that `distinct(TABLE)` and `complete(TABLE)` stand for.

use rustc_hash::FxHashSet;

use crate::analysis::fold::{Fold, counts};
use crate::analysis::growth::Growth;
use crate::analysis::joint::{Joint, Total};
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::formula::Reach;
use crate::markov::Explorer;
use crate::number::{Arithmetic, Enclosure, Ratio};
use crate::table::{Table, inputs};

impl Table {
    /// The different outcomes of the own rows of a table that this one rolls. For `complete` they
    /// are only those that can come up.
    pub(crate) fn collection(
        &self,
        name: &str,
        is_complete: bool,
        budget: &Budget,
    ) -> Result<Vec<usize>> {
        let rules = self.checked();
        let number = rules.table_names.find("table", name)?;
        let (own, name) = (&rules.tables[number], brief(name));
        if !rules.reached(self.number).contains(&number) {
            let root = brief(self.name());
            return Err(Error::invalid(format!("table `{root}` never rolls table `{name}`"))
                .cure(format!("ask about `{name}`, or about a table that rolls it")));
        }
        let mut seen = FxHashSet::default();
        let mut outcomes: Vec<_> = own.rows.iter().filter_map(|row| row.outcome).collect();
        outcomes.retain(|&outcome| seen.insert(outcome));
        if outcomes.is_empty() {
            let below = own.rows.iter().find_map(|row| row.then).map(|it| &rules.table_names[it]);
            let cure = below.map_or("give its rows outcomes".into(), |below| {
                format!("name the tables that it rolls, as in complete({}) and ...", brief(below))
            });
            let message = format!("the own rows of table `{name}` have no outcomes to collect");
            return Err(Error::invalid(message).cure(cure));
        }
        if !is_complete {
            return Ok(outcomes);
        }
        let [mut possible, unsure] = self.evident(number);
        for &outcome in &outcomes {
            if unsure.contains(&outcome)
                && !possible.contains(&outcome)
                && self.ever_gives(outcome, budget)?
            {
                possible.insert(outcome);
            }
        }
        outcomes.retain(|outcome| possible.contains(outcome));
        if outcomes.is_empty() {
            return Err(Error::invalid(format!("no outcome of table `{name}` can come up"))
                .cure("give one of its rows a chance and a count above 0"));
        }
        Ok(outcomes)
    }

    /// The outcomes that a table can give as it now stands, with its cards and rows put back, and
    /// those that another memory might let it give.
    fn evident(&self, number: usize) -> [FxHashSet<usize>; 2] {
        let (rules, values) = (self.checked(), &self.scenario.0.values);
        let (own, mut memory) = (&rules.tables[number], self.start().to_vec());
        memory[own.frame.refilled()].fill(0);
        let mut entry = memory[own.frame.slots()].to_vec();
        // A formula that fails here may be sound wherever the table is rolled.
        let asks = values.open(rules, number, &memory, &mut entry);
        let asks = asks.and_then(|()| values.asks(rules, number, &entry)).ok();
        let pick = asks.clone().map(|asks| values.pick_from::<Enclosure>(rules, number, asks));
        let varies = own.has_pity() || pick.is_none();
        let [mut possible, mut unsure] = Default::default();
        for (index, row) in own.rows.iter().enumerate() {
            let counts = (!row.count.reads_memory())
                .then(|| counts(row, &inputs(&values.stats, &entry)).ok())
                .flatten();
            let repeats = counts.map(|counts| counts.chances().any(|count| !count.0.is_zero()));
            let is_picked = pick.as_ref().is_some_and(|pick| !pick.widths[index].is_zero());
            let asks_none = asks.as_ref().is_some_and(|asks| asks[index] == Some(Ratio::ZERO));
            // Without repeats, a row that is pushed off gets its turn once others are taken.
            let may_be_picked = is_picked || varies || own.no_repeats.is_some() && !asks_none;
            let set: &mut FxHashSet<usize> = match repeats {
                Some(true) if is_picked => &mut possible,
                Some(true) | None if may_be_picked => &mut unsure,
                _ => continue,
            };
            set.extend(row.outcome);
        }
        [possible, unsure]
    }

    /// Whether a roll gives the outcome from some memory that rolls can reach.
    fn ever_gives(&self, outcome: usize, budget: &Budget) -> Result<bool> {
        let joint = Joint::new(vec![(outcome, 1)], Total::Ignored);
        let slice = joint.slice(self, &[], &|_, _| Reach::exactly(Ratio::ZERO));
        let (mut fold, mut growth) =
            (Fold::new(&slice, &joint, budget), Growth::new(&slice, false));
        let mut explorer = Explorer::new(&slice.start);
        while let Some(state) = explorer.pending() {
            growth.check(&state, explorer.states.len(), budget)?;
            for (next, gains) in fold.roll(&state)? {
                if gains.keys().any(|gain| gain.counts[0] > 0) {
                    return Ok(true);
                }
                explorer.states.number(&next);
            }
            explorer.end(budget, || slice.highest(&state).unwrap_or_default())?;
        }
        Ok(false)
    }
}

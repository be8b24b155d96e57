//! How often each outcome should have come up in a log.

use super::model::{Context, Model};
use crate::error::Result;

/// What a row gives, summed over the entries into its table.
#[derive(Clone, Copy, Default)]
struct Yield {
    lines: f64,
    repeats: f64,
    /// The greatest count of one entry.
    most: f64,
}

/// By table, how often it was entered and what each row should have given.
pub(super) struct Expectation(Vec<(f64, Vec<Yield>)>);

/// What is expected of one outcome in one roll.
#[derive(Clone, Copy, Default)]
pub(super) struct Expected {
    pub(super) lines: f64,
    /// The mean of its total count, and a bound on that count.
    pub(super) total: f64,
    pub(super) most: f64,
}

impl Expectation {
    pub(super) fn new(model: &Model<'_>) -> Self {
        Self(vec![(0.0, Vec::new()); model.rules.tables.len()])
    }

    pub(super) fn add(&mut self, model: &Model<'_>, context: &Context, times: f64) {
        let (entries, yields) = &mut self.0[context.table];
        // A row that has no chance at first may get one as others are taken.
        let is_pool = model.rules.tables[context.table].no_repeats.is_some();
        *entries += times;
        yields.resize(context.laws.len(), Yield::default());
        for ((sum, width), law) in yields.iter_mut().zip(model.widths(context)).zip(&context.laws) {
            sum.lines += times * width * (1.0 - law.chance_of_zero());
            sum.repeats += times * width * law.mean;
            sum.most = sum.most.max(if width > 0.0 || is_pool { law.most } else { 0.0 });
        }
    }

    /// By outcome. A table with memory has the mean of the chances that it had in the log, and one
    /// that the log never entered has those of the memory `start`.
    pub(super) fn per_roll(
        mut self,
        model: &mut Model<'_>,
        root: usize,
        start: &[u64],
    ) -> Result<Vec<Expected>> {
        let rules = model.rules;
        let mut outcomes = vec![Expected::default(); rules.outcome_names.len()];
        // The mean and the most entries in one roll.
        let mut visits = vec![(0.0, 0.0); rules.tables.len()];
        visits[root] = (1.0, 1.0);
        for &number in model.shape.clone().tables.iter().rev() {
            let (table, (mean, most)) = (&rules.tables[number], visits[number]);
            if most == 0.0 {
                continue;
            }
            if self.0[number].0 == 0.0 {
                let entry = model.entry(number, start);
                match entry.and_then(|entry| model.context(number, &entry, start)) {
                    Ok(context) => self.add(model, &context, 1.0),
                    // It may never be entered with the variables as they start.
                    Err(_) if table.uses_state() => continue,
                    Err(error) => return Err(error),
                }
            }
            let (entries, yields) = &self.0[number];
            for (row, sum) in table.rows.iter().zip(yields) {
                let (repeats, most) = (mean * sum.repeats / entries, most * sum.most);
                if let Some(then) = row.then {
                    visits[then] = (visits[then].0 + repeats, visits[then].1 + most);
                }
                if let Some(outcome) = row.outcome.map(|outcome| &mut outcomes[outcome]) {
                    outcome.lines += mean * sum.lines / entries;
                    outcome.total += repeats;
                    outcome.most += most;
                }
            }
        }
        Ok(outcomes)
    }
}

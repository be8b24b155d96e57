//! Every way in which one repeat of a row can change the state.

use rustc_hash::FxHashMap;

use super::needs::{At, Depth, Live};
use super::slice::{Slice, State};
use crate::error::{Error, Result};
use crate::formula::Distribution;
use crate::number::Ratio;
use crate::table::{Expr, Operand, Step, VALUE, live_inputs};

/// The most ways in which the dice of one repeat may leave its variables and locals.
const MAX_BRANCHES: usize = 2_000_000;

pub(super) struct Effect {
    pub(super) state: State,
    /// The damage and the value, where they are measured and the steps read them.
    pub(super) amounts: [Option<Expr>; 2],
    pub(super) chance: Ratio,
}

/// The variables and the locals.
type Branch = (Vec<i64>, Vec<Ratio>);

struct Branches<'a> {
    stats: &'a [Ratio],
    entry: &'a [u64],
    chances: Vec<(Branch, Ratio)>,
}

impl Branches<'_> {
    /// Splits each by the values of a formula, which `store` puts away.
    fn split(
        &mut self,
        values: impl Fn(&dyn Fn(Operand) -> Ratio) -> Result<Distribution>,
        store: impl Fn(Ratio, &mut Branch) -> Result<()>,
    ) -> Result<()> {
        let mut all = FxHashMap::<Branch, Ratio>::default();
        for (branch, chance) in &self.chances {
            let values = values(&live_inputs(self.stats, self.entry, &branch.0, &branch.1))?;
            for (value, share) in values.chances() {
                let mut branch = branch.clone();
                store(value.clone(), &mut branch)?;
                *all.entry(branch).or_default() += chance * share;
            }
            if all.len() > MAX_BRANCHES {
                return Err(Error::limit(format!(
                    "the dice of this row's steps can fall in more than {MAX_BRANCHES} ways that matter"
                ))
                .cure("use fewer dice or coarser steps; rolling has no such limit"));
            }
        }
        self.chances = all.into_iter().collect();
        self.chances.sort_unstable();
        Ok(())
    }
}

impl Slice {
    /// For a row with these steps that matter, in a table whose frame was `entry`.
    pub(super) fn effects(
        &self,
        (number, index): At,
        live: &Live,
        entry: &[u64],
        state: &[u64],
    ) -> Result<Vec<Effect>> {
        let (row, stats) = (&self.table.checked().tables[number].rows[index], self.stats());
        let start = (self.variables(state), vec![Ratio::ZERO; row.locals()]);
        let mut branches = Branches { stats, entry, chances: vec![(start, Ratio::ONE)] };
        let read = |which: usize| row.amounts()[which].filter(|_| live.amounts[which]);
        for (which, amount) in (0..=VALUE).filter_map(|which| Some((which, read(which)?))) {
            let store = |value, branch: &mut Branch| {
                branch.1[which] = value;
                Ok(())
            };
            branches.split(|inputs| amount.distribution(inputs), store)?;
        }
        let is_priced = self.tables[&number].rows[index] == Some(Depth::Priced);
        let steps: Vec<_> = live.assignments(row).collect();
        for (done, step) in steps.iter().enumerate() {
            // Locals that nothing more reads are forgotten, so that more branches are alike.
            let is_read = |local| {
                let mut later = steps[done + 1..].iter();
                later.any(|step| step.formula.inputs().contains(&Operand::Local(local)))
            };
            let is_spent = |&local: &usize| !(is_read(local) || is_priced && local <= VALUE);
            let spent: Vec<_> = (0..row.locals()).filter(is_spent).collect();
            let store = |value, (variables, locals): &mut Branch| {
                step.assign(value, variables, locals)?;
                spent.iter().for_each(|&local| locals[local] = Ratio::ZERO);
                Ok(())
            };
            branches.split(|inputs| step.formula.distribution(inputs), store)?;
        }
        let mut state = State::from(state);
        for step in live.steps(row) {
            if let Step::Refill(table) = step {
                self.refilled(*table).for_each(|at| state[at] = 0);
            }
        }
        let effect = |((variables, locals), chance): (Branch, Ratio)| {
            let fixed = |which: usize| Expr::Plain(locals[which].clone());
            let amounts = std::array::from_fn(|which| {
                read(which).filter(|_| is_priced).map(|_| fixed(which))
            });
            Effect { state: self.with_variables(state.clone(), &variables), amounts, chance }
        };
        Ok(branches.chances.into_iter().map(effect).collect())
    }
}

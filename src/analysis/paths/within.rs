//! How often a table takes a row, where that depends on what is rolled around it.

use super::along::{Frequency, mean_of};
use crate::analysis::long_run::Span;
use crate::analysis::measure::{Amounts, Inputs, Measure};
use crate::analysis::needs::{At, Depth, Links};
use crate::analysis::slice::Slice;
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota};
use crate::table::{Row, Table};

/// Sums over some ways, each weighted by its chance.
type Sums = [Enclosure; 4];
const CHANCE: usize = 0;
/// How often the row's table is rolled, it is taken with a count above 0, and it is repeated.
const ENTRIES: usize = 1;
const TAKES: usize = 2;
const REPEATS: usize = 3;

struct Counting {
    at: At,
    quota: ExactQuota,
}

impl Measure for &Counting {
    type Mass = Sums;

    fn idle(&self, chance: Enclosure) -> Sums {
        [chance, Enclosure::ZERO, Enclosure::ZERO, Enclosure::ZERO]
    }

    fn add(&self, sum: &mut Sums, chance: &Enclosure, mass: &Sums) -> Result<()> {
        sum.iter_mut().zip(mass).for_each(|(sum, term)| self.quota.add_product(sum, chance, term));
        Ok(())
    }

    fn then(&self, first: Sums, second: &Sums) -> Result<Sums> {
        let mut sum = self.idle(Enclosure::ZERO);
        self.add(&mut sum, &second[CHANCE], &first)?;
        for count in ENTRIES..=REPEATS {
            self.quota.add_product(&mut sum[count], &first[CHANCE], &second[count]);
        }
        Ok(sum)
    }

    fn once(&self, at: At, row: &Row, _: Amounts<'_>, _: Inputs<'_>) -> Result<Sums> {
        let sums = [true, row.then == Some(self.at.0), false, at == self.at];
        Ok(sums.map(|is_one| if is_one { Enclosure::ONE } else { Enclosure::ZERO }))
    }

    fn counted(&self, at: At, mass: &mut Sums) {
        if at == self.at {
            mass[TAKES] = mass[TAKES].plus(&mass[CHANCE]);
        }
    }

    fn bytes(&self, mass: &Sums) -> usize {
        mass.iter().map(Enclosure::heap_bytes).sum()
    }

    fn complete(&self, mass: &mut Sums) {
        mass[CHANCE] = Enclosure::ONE;
    }
}

/// For one roll of the row's table, on average over all that rolls of `root` make.
pub(super) fn for_each_entry(
    root: &Table,
    links: &Links<'_>,
    at: At,
    span: Span,
    budget: &Budget,
) -> Result<Frequency> {
    let slice = Slice::new(root, links, &links.needs([(at, Depth::Counted)]));
    let counting = Counting { at, quota: ExactQuota::default() };
    let mean = mean_of(&slice, &counting, |sums| sums[CHANCE].clone(), span, budget)?;
    if mean[TAKES].is_zero() {
        return Ok(Frequency::NEVER);
    }
    let entries = if at.0 == root.number { &Enclosure::ONE } else { &mean[ENTRIES] };
    let [chance, expected] = [TAKES, REPEATS].map(|count| mean[count].over(entries));
    Ok(Frequency { chance: chance.within_unit(), expected })
}

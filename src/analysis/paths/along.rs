//! The odds of one path, where memory ties a roll's steps to each other.

use crate::analysis::fold::Fold;
use crate::analysis::long_run::Span;
use crate::analysis::measure::{Amounts, Inputs, Measure};
use crate::analysis::needs::{At, Depth, Links};
use crate::analysis::slice::Slice;
use crate::budget::{Budget, grow, vec_bytes};
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, ExactQuota};
use crate::table::{Row, Table};

/// How often a roll goes some way.
#[derive(Clone)]
pub(super) struct Frequency {
    /// At least once.
    pub(super) chance: Enclosure,
    /// The mean number of times.
    pub(super) expected: Enclosure,
}

impl Frequency {
    pub(super) const NEVER: Self = Self { chance: Enclosure::ZERO, expected: Enclosure::ZERO };
    pub(super) const ONCE: Self = Self { chance: Enclosure::ONE, expected: Enclosure::ONE };
}

/// Sums over some ways through a table, of which `rest` go the rest of the path from there.
#[derive(Clone)]
struct Ways {
    all: Enclosure,
    rest: Frequency,
    /// Marks a row off the path. Whatever its `then` gave came some other way.
    is_detour: bool,
}

struct Along<'a> {
    path: &'a [At],
    slice: &'a Slice,
    quota: ExactQuota,
}

impl Along<'_> {
    fn add_product(&self, sum: &Enclosure, a: &Enclosure, b: &Enclosure) -> Enclosure {
        self.quota.keep(sum.plus(&a.times(b)))
    }
}

impl Measure for &Along<'_> {
    type Mass = Ways;

    fn idle(&self, all: Enclosure) -> Ways {
        Ways { all, rest: Frequency::NEVER, is_detour: false }
    }

    fn add(&self, sum: &mut Ways, chance: &Enclosure, mass: &Ways) -> Result<()> {
        sum.all = self.add_product(&sum.all, chance, &mass.all);
        sum.rest.chance = self.add_product(&sum.rest.chance, chance, &mass.rest.chance);
        sum.rest.expected = self.add_product(&sum.rest.expected, chance, &mass.rest.expected);
        Ok(())
    }

    /// A row's [`once`](Self::once) comes here as `second`, after the table that it rolls.
    fn then(&self, first: Ways, second: &Ways) -> Result<Ways> {
        let before = if second.is_detour { Frequency::NEVER } else { first.rest };
        let not_yet = first.all.minus(&before.chance).within_unit();
        let (chance, expected) =
            (before.chance.times(&second.all), before.expected.times(&second.all));
        let rest = Frequency {
            chance: self.add_product(&chance, &not_yet, &second.rest.chance),
            expected: self.add_product(&expected, &first.all, &second.rest.expected),
        };
        Ok(Ways { all: self.quota.keep(first.all.times(&second.all)), rest, is_detour: false })
    }

    fn once(&self, at: At, row: &Row, _: Amounts<'_>, _: Inputs<'_>) -> Result<Ways> {
        let rolls = self.slice.rolled_by(row).is_some();
        let rest = if self.path.last() == Some(&at) { Frequency::ONCE } else { Frequency::NEVER };
        Ok(Ways { all: Enclosure::ONE, rest, is_detour: rolls && !self.path.contains(&at) })
    }

    fn bytes(&self, mass: &Ways) -> usize {
        mass.all.heap_bytes() + mass.rest.chance.heap_bytes() + mass.rest.expected.heap_bytes()
    }

    fn complete(&self, mass: &mut Ways) {
        mass.all = Enclosure::ONE;
    }
}

/// How often a roll of `table` takes these rows, each in the table that the one before it rolls.
pub(super) fn along(
    table: &Table,
    links: &Links<'_>,
    path: &[At],
    span: Span,
    budget: &Budget,
) -> Result<Frequency> {
    let slice =
        &Slice::new(table, links, &links.needs(path.iter().map(|&at| (at, Depth::Counted))));
    let along = Along { path, slice, quota: ExactQuota::default() };
    let mean = mean_of(slice, &along, |ways| ways.all.clone(), span, budget)?;
    Ok(Frequency { chance: mean.rest.chance.within_unit(), ..mean.rest })
}

/// What is measured of the coming roll, or of a roll in the long run.
pub(super) fn mean_of<M: Measure + Copy>(
    slice: &Slice,
    measure: M,
    chance_of: impl Fn(&M::Mass) -> Enclosure,
    span: Span,
    budget: &Budget,
) -> Result<M::Mass> {
    let mut fold = Fold::new(slice, measure, budget);
    if span == Span::Next {
        return fold.first_roll();
    }
    let (mut by_state, mut long) = (Vec::new(), 0);
    let chain = fold.chain(|state, _, mass| {
        let is_new = state == by_state.len();
        grow(&mut by_state, 1);
        by_state.resize_with(state + 1, || measure.idle(Enclosure::ZERO));
        measure.add(&mut by_state[state], &Enclosure::ONE, &mass)?;
        long +=
            state.checked_sub(1).filter(|_| is_new).map_or(0, |it| measure.bytes(&by_state[it]));
        Ok((chance_of(&mass), vec_bytes(&by_state) + long))
    })?;
    let budget = &budget.beside(vec_bytes(&by_state) + long);
    let mut mean = measure.idle(Enclosure::ZERO);
    let flow = chain.flow(budget)?;
    for (share, mass) in flow.shares.into_iter().zip(&by_state) {
        measure.add(&mut mean, &share.reduced().times(&flow.unit), mass)?;
    }
    Ok(mean)
}

//! The measure behind waits, kills and duels: the joint chances of a roll's damage, its value
//! and its counts of a few outcomes.

use std::cell::Cell;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::measure::{Amounts, Inputs, Measure};
use super::needs::{At, Depth, Links};
use super::slice::{Observer, Slice};
use crate::budget::{block_bytes, map_bytes};
use crate::error::{Error, Result, brief};
use crate::formula::Distribution;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Ratio};
use crate::table::{DAMAGE, Expr, Row, Table, VALUE};

/// The most pairs of results that one roll may combine.
const MAX_PAIRS: u64 = 100_000_000;

/// What a roll gave, as far as it is measured.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Gain {
    pub(crate) damage: Ratio,
    pub(crate) value: Ratio,
    /// In the order of [`Joint::outcomes`].
    pub(crate) counts: Box<[u64]>,
}

impl Gain {
    pub(super) fn none(counts: usize) -> Self {
        Self { damage: Ratio::ZERO, value: Ratio::ZERO, counts: vec![0; counts].into() }
    }

    /// The [`DAMAGE`] or the [`VALUE`].
    pub(super) fn amount(&self, which: usize) -> &Ratio {
        [&self.damage, &self.value][which]
    }

    pub(super) fn amount_mut(&mut self, which: usize) -> &mut Ratio {
        [&mut self.damage, &mut self.value][which]
    }
}

/// How a roll's damage, or its value, is measured.
#[derive(Clone, Default)]
pub(crate) enum Total {
    #[default]
    Ignored,
    Summed,
    /// It may not be negative, and all totals from this one up are alike.
    UpTo(Ratio),
}

impl Total {
    fn sum(&self, a: &Ratio, b: &Ratio) -> Ratio {
        match self {
            Self::Ignored => Ratio::ZERO,
            Self::Summed => a + b,
            Self::UpTo(most) => (a + b).min(most.clone()),
        }
    }

    /// The distribution of one repeat's amount.
    fn of(&self, amount: Option<&Expr>, inputs: Inputs<'_>) -> Result<Distribution> {
        let amount = amount.filter(|_| !matches!(self, Self::Ignored));
        amount.map_or(Ok(Distribution::certain(Ratio::ZERO)), |amount| amount.distribution(inputs))
    }
}

#[derive(Default)]
pub(crate) struct Joint {
    /// Each with the count from which all are alike.
    outcomes: Vec<(usize, u64)>,
    /// Rows that add to a count whatever their outcome, and outcomes that must be told apart all
    /// the same.
    rows: FxHashMap<At, usize>,
    named: Vec<usize>,
    damage: Total,
    value: Total,
    quota: ExactQuota,
    pairs: Cell<u64>,
}

type Gains = FxHashMap<Gain, Enclosure>;

impl Joint {
    pub(crate) fn new(outcomes: Vec<(usize, u64)>, damage: Total) -> Self {
        Self { outcomes, damage, ..Self::default() }
    }

    pub(crate) fn with_value(self, value: Total) -> Self {
        Self { value, ..self }
    }

    pub(super) fn with_rows(self, rows: FxHashMap<At, usize>, named: Vec<usize>) -> Self {
        Self { rows, named, ..self }
    }

    /// The memory that the measured results, and some variables, depend on.
    pub(super) fn slice(
        &self,
        table: &Table,
        variables: &[usize],
        observer: Observer<'_>,
    ) -> Slice {
        let links = Links::new(table);
        let is_counted = |at: At, row: &Row| {
            self.rows.contains_key(&at) || self.outcomes.iter().any(|it| row.outcome == Some(it.0))
        };
        let is_priced = |row: &Row| {
            let mut amounts = row.amounts().into_iter().zip([&self.damage, &self.value]);
            amounts.any(|(amount, total)| amount.is_some() && !matches!(total, Total::Ignored))
        };
        let counted = links.rows().filter_map(|(at, row)| match is_priced(row) {
            true => Some((at, Depth::Priced)),
            false => is_counted(at, row).then_some((at, Depth::Counted)),
        });
        let mut needs = links.needs_with(counted, variables.to_vec());
        needs.named = Some(self.outcomes.iter().map(|it| it.0).chain(self.named.clone()).collect());
        Slice::observed(table, &links, &needs, Some(observer))
    }

    pub(crate) fn sum(&self, a: &Gain, b: &Gain) -> Gain {
        let mut sum = self.none();
        self.add_up(a, b, &mut sum);
        sum
    }

    /// The same, in place of an old sum.
    pub(super) fn add_up(&self, a: &Gain, b: &Gain, sum: &mut Gain) {
        for (place, (count, counted)) in sum.counts.iter_mut().zip(&self.outcomes).enumerate() {
            *count = a.counts[place].saturating_add(b.counts[place]).min(counted.1);
        }
        sum.damage = self.damage.sum(&a.damage, &b.damage);
        sum.value = self.value.sum(&a.value, &b.value);
    }

    pub(crate) fn none(&self) -> Gain {
        Gain::none(self.outcomes.len())
    }

    fn spend(&self, pairs: usize) -> Result<()> {
        // Small products are paid for by the fold's own limit. Many counts make each pair long.
        let pairs = pairs.saturating_mul(1 + self.outcomes.len() / 2);
        self.pairs.set(self.pairs.get() + if pairs > 10_000 { pairs as u64 } else { 0 });
        if self.pairs.get() <= MAX_PAIRS {
            return Ok(());
        }
        Err(Error::limit(format!(
            "one roll has too many results: they make more than {MAX_PAIRS} pairs"
        ))
        .cure("use lower counts, or dice with fewer values"))
    }
}

impl Measure for &Joint {
    type Mass = Gains;

    fn idle(&self, chance: Enclosure) -> Gains {
        (!chance.is_zero()).then(|| (self.none(), chance)).into_iter().collect()
    }

    fn add(&self, sum: &mut Gains, chance: &Enclosure, mass: &Gains) -> Result<()> {
        for (gain, share) in mass {
            let sum = sum.entry(gain.clone()).or_default();
            self.quota.add_product(sum, chance, share);
        }
        Ok(())
    }

    fn then(&self, first: Gains, second: &Gains) -> Result<Gains> {
        self.spend(first.len() * second.len())?;
        let mut sum = Gains::default();
        let is_large = first.len().min(second.len()) > 8;
        let whole =
            |gains: &Gains| is_large.then(|| Enclosure::over_common(gains.values())).flatten();
        let Some(((these, below), (those, under))) = whole(&first).zip(whole(second)) else {
            for (a, chance) in &first {
                for (b, share) in second {
                    let sum = sum.entry(self.sum(a, b)).or_default();
                    self.quota.add_product(sum, chance, share);
                }
            }
            return Ok(sum);
        };
        // Over one denominator only the results are reduced, and not every product.
        let mut weights = FxHashMap::<Gain, UBig>::default();
        for (a, this) in first.keys().zip(&these) {
            for (b, that) in second.keys().zip(&those) {
                *weights.entry(self.sum(a, b)).or_default() += this * that;
            }
        }
        let total = below * under;
        let chance = |weight| self.quota.keep(Ratio::from_parts(weight, total.clone()).into());
        Ok(weights.into_iter().map(|(gain, weight)| (gain, chance(weight))).collect())
    }

    fn bytes(&self, mass: &Gains) -> usize {
        let each = mass.values().next().map_or(0, Enclosure::heap_bytes);
        map_bytes(mass) + mass.len() * (each + block_bytes(8 * self.outcomes.len()))
    }

    fn once(&self, at: At, row: &Row, amounts: Amounts<'_>, inputs: Inputs<'_>) -> Result<Gains> {
        let mut counts: Box<[u64]> =
            self.outcomes.iter().map(|counted| u64::from(row.outcome == Some(counted.0))).collect();
        self.rows.get(&at).into_iter().for_each(|&place| counts[place] = 1);
        let distribution = self.damage.of(amounts[DAMAGE], inputs)?;
        let mut gains = Gains::default();
        for (damage, chance) in distribution.chances() {
            if damage.is_negative() && matches!(self.damage, Total::UpTo(_)) {
                return Err(Error::invalid(format!(
                    "this row can deal {} damage, and a kill counts no healing",
                    brief(damage)
                ))
                .cure("keep it from going below 0, as in max(0, attack - armour)"));
            }
            let gain = Gain { damage: damage.clone(), value: Ratio::ZERO, counts: counts.clone() };
            let sum = gains.entry(self.sum(&self.none(), &gain)).or_default();
            *sum = sum.plus(&chance.into());
        }
        if matches!(self.value, Total::Ignored) {
            return Ok(gains);
        }
        let values = self.value.of(amounts[VALUE], inputs)?;
        let gain = |(value, chance): (&Ratio, Ratio)| {
            (Gain { value: value.clone(), ..self.none() }, chance.into())
        };
        self.then(gains, &values.chances().map(gain).collect())
    }
}

/// The gains of one end of a roll, in order.
pub(crate) fn sorted(gains: Gains) -> Vec<(Gain, Enclosure)> {
    let mut gains: Vec<_> = gains.into_iter().collect();
    gains.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    gains
}

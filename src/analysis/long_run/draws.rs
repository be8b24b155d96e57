//! A few draws without repeats among many different weights.
//!
//! After the families in a set S, a row comes with its weight times P(S) / (the weight that is left).
//! That factor is the same for all rows outside S, so it is added up once over all sets, and each
//! family gives back its part of the sets that hold it. No row is tried after each set.

use rustc_hash::{FxHashMap, FxHashSet};

use super::stages::{Stage, Stages};
use crate::analysis::fold::Piece;
use crate::analysis::measure::Measure;
use crate::analysis::slice::Slice;
use crate::analysis::sums::{Summed, Summing, Sums};
use crate::analysis::symmetry::weights;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Arithmetic, Enclosure, ExactQuota, Pace, Ratio};
use crate::table::{Row, inputs};

/// With fewer sets before the last draw, the fold is as quick.
const FEWEST_SETS: u64 = 200;
const STEPS_FOR_A_MEMBER: u64 = 500;

/// The sums for each outcome and for the amounts, unless the roll has another shape. They hold no
/// chance of nothing.
pub(super) fn sums(slice: &Slice, summed: &Summed, budget: &Budget) -> Result<Option<Sums>> {
    let is_idle = summed.outcomes.is_empty() && summed.priced.is_empty();
    let is_asked = !(is_idle || slice.lapsing.is_empty());
    let stages = is_asked.then(|| Stages::of(slice)).flatten().map(|stages| stages.list);
    let Some(&[Stage { table: number, piece: Piece::Whole, times: draws @ 2.. }]) =
        stages.as_deref()
    else {
        return Ok(None);
    };
    let (table, kept) = (&slice.table.checked().tables[number], &slice.tables[&number]);
    let is_plain = |(index, row): (usize, &Row)| {
        table.is_leaf(index) && row.count.plain() == Some(&Ratio::ONE)
    };
    let weights = weights(&slice.table, number).into_iter().collect::<Option<Vec<_>>>();
    let Some(weights) = weights.filter(|_| table.rows.iter().enumerate().all(is_plain)) else {
        return Ok(None);
    };
    // Each row that can come, with the number of its family.
    let (mut numbers, mut families, mut rows) = (FxHashMap::default(), Vec::new(), Vec::new());
    let mut givers = FxHashMap::default();
    for (index, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
        let family = *numbers.entry(table.frame.family(index)).or_insert(families.len());
        families.resize(numbers.len(), Ratio::ZERO);
        families[family] += weight;
        rows.push((index, family));
        // The chances of rows add up only if they exclude each other.
        let outcome = table.rows[index].outcome.filter(|it| summed.outcomes.contains(it));
        if outcome.is_some_and(|outcome| *givers.entry(outcome).or_insert(family) != family) {
            return Ok(None);
        }
    }
    // Where weights recur, the fold lets their families stand for each other.
    let is_varied = 2 * FxHashSet::from_iter(&families).len() > families.len();
    let count = families.len() as u64;
    let sets = (0..draws - 1)
        .fold(1f64, |sets, it| sets * count.saturating_sub(it) as f64 / (it + 1) as f64);
    if !is_varied || 2 * draws > count || (sets as u64) < FEWEST_SETS {
        return Ok(None);
    }
    if sets * draws as f64 > budget.affords(STEPS_FOR_A_MEMBER) as f64 {
        return Err(Error::limit("one roll can go in too many ways that differ in their memory")
            .cure_or_raise("lower the `count`, or use fewer different weights", "max_work"));
    }
    let (factors, summing) =
        (factors(&families, draws as usize, budget)?, Summing::new(Some(summed)));
    let mut sums = summing.idle(Enclosure::ONE);
    for (index, family) in rows.into_iter().filter(|row| kept.rows[row.0].is_some()) {
        let row = &table.rows[index];
        let once = summing.once((number, index), row, row.amounts(), &inputs(slice.stats(), &[]));
        let chance = factors[family].times(&Enclosure::of(&weights[index]));
        summing.add(&mut sums, &chance, &once.map_err(|error| error.at(&row.place))?)?;
    }
    summing.complete(&mut sums);
    Ok(Some(sums))
}

/// By family, its chance of being among so many draws, over its weight.
fn factors(weights: &[Ratio], draws: usize, budget: &Budget) -> Result<Vec<Enclosure>> {
    let (count, total, quota) =
        (weights.len(), weights.iter().sum::<Ratio>(), ExactQuota::default());
    // By size and then by n, the sets of that size among the first n families.
    let mut sets = vec![vec![1usize; count + 1]];
    for size in 1..draws {
        let sums =
            sets[size - 1].iter().scan(0, |sum, more| Some(std::mem::replace(sum, *sum + more)));
        sets.push(sums.collect());
    }
    let held = sets[draws - 2][count].saturating_mul(400);
    budget.fit(held, || ("the sets of rows that a roll can take".into(), "lower the `count`"))?;
    let mut shares = vec![Enclosure::from(Ratio::ONE / &total)];
    let (mut all, mut holding) = (shares[0].clone(), vec![Enclosure::ZERO; count]);
    let mut pace = Pace::new(&quota);
    for size in 1..draws {
        // Sets come in the order of their ranks: the sum of sets[place + 1][member].
        let (mut set, mut next) = (Vec::from_iter(0..size), Vec::new());
        for rank in 0..sets[size][count] {
            if rank % 4096 == 4095 {
                budget.report("folding the tables", rank as u64, Some(sets[size][count] as u64))?;
            }
            let (mut chance, mut left) = (Enclosure::ZERO, total.clone());
            for &last in &set {
                let others = set.iter().filter(|&&member| member != last).enumerate();
                let before: usize = others.map(|(place, &member)| sets[place + 1][member]).sum();
                quota.add_product(&mut chance, &shares[before], &Enclosure::of(&weights[last]));
                left -= &weights[last];
            }
            let mut share = Enclosure::ZERO;
            quota.add_product(&mut share, &chance, &(Ratio::ONE / left).into());
            quota.add_product(&mut all, &share, &Enclosure::ONE);
            if all.exact().is_none() {
                // Every family's factor has lost its fraction with this sum.
                quota.spend_all();
            }
            set.iter().for_each(|&it| quota.add_product(&mut holding[it], &share, &Enclosure::ONE));
            pace.overruns(1, sets[size][count] - rank);
            next.extend((size + 1 < draws).then_some(share));
            let moved = (0..size).find(|&it| set.get(it + 1) != Some(&(set[it] + 1))).unwrap_or(0);
            set[moved] += 1;
            (0..moved).for_each(|place| set[place] = place);
        }
        shares = next;
    }
    Ok(holding.iter().map(|own| all.minus(own)).collect())
}

//! From what a scenario chooses to the values that tables read: stats, pins and adjustments.

use rustc_hash::FxHashMap;

use super::draft::Mode;
use super::pick::{Fix, Fixes, clamp_chance};
use super::rules::{Checked, Effect, Input, Stat, Target, Term, inputs};
use crate::error::{Error, Result};
use crate::number::{Ratio, Scalar, too_many_digits};

/// What a scenario chooses.
#[derive(Clone)]
pub(crate) struct Choices {
    /// By stat, a value that replaces its base, and whether that was written as a percentage.
    pub(crate) bases: Vec<Option<(Ratio, bool)>>,
    /// By buff, whether it is on.
    pub(crate) buffs: Vec<bool>,
    pub(crate) pins: Vec<(Target, Ratio)>,
    pub(crate) adjustments: Vec<(Target, Ratio)>,
}

/// All that a table reads besides its memory.
#[derive(Clone)]
pub(crate) struct Values<N> {
    pub(crate) stats: Vec<N>,
    /// By table.
    pub(crate) fixes: FxHashMap<usize, Fixes<N>>,
}

pub(super) fn percent_out_of(table: &str, stat: Option<&str>) -> Error {
    let through = stat.map_or(String::new(), |stat| format!(", through the stat `{stat}`"));
    Error::invalid(format!("table `{table}` divides its formulas by `out_of`, and this one reaches a `%` or a `prd`{through}"))
        .cure("write it in the table's own unit, or remove `out_of` and use percentages throughout")
}

impl Choices {
    pub(crate) fn none(rules: &Checked) -> Self {
        let (bases, buffs) = (vec![None; rules.stats.len()], vec![false; rules.buffs.len()]);
        Self { bases, buffs, pins: Vec::new(), adjustments: Vec::new() }
    }

    /// By buff, whether it is on and is not outranked in its group.
    pub(crate) fn counting(&self, rules: &Checked) -> Vec<bool> {
        let on =
            || rules.buffs.iter().zip(&self.buffs).filter_map(|(buff, &on)| on.then_some(buff));
        let wins = |(buff, &is_on): (&super::rules::Buff, &bool)| {
            is_on
                && !on().any(|other| {
                    buff.group.is_some()
                        && other.group == buff.group
                        && other.precedence < buff.precedence
                })
        };
        rules.buffs.iter().zip(&self.buffs).map(wins).collect()
    }

    /// Refuses a percentage that reaches a table with `out_of`, which would divide it again.
    pub(crate) fn check_units(&self, rules: &Checked) -> Result<()> {
        if rules.stats.iter().all(|stat| stat.scaled_in.is_none()) {
            return Ok(());
        }
        let counting = self.counting(rules);
        let mut percent = vec![false; rules.stats.len()];
        for &number in &rules.stat_order {
            let stat = &rules.stats[number];
            let reaches = |term: &Term| {
                term.percent
                    || term
                        .expr
                        .inputs()
                        .iter()
                        .any(|input| matches!(input, Input::Stat(read) if percent[*read]))
            };
            percent[number] = match effects(stat, &counting, Effect::Set).next() {
                Some(set) => reaches(set),
                None => {
                    let base = self.bases[number]
                        .as_ref()
                        .map_or_else(|| reaches(&stat.base), |base| base.1);
                    base || effects(stat, &counting, Effect::Add).any(reaches)
                }
            };
            if let Some((table, row)) = stat.scaled_in.filter(|_| percent[number]) {
                let error =
                    percent_out_of(&rules.table_names[table], Some(&rules.stat_names[number]));
                let formula =
                    rules.tables[table].rows[row].share.as_ref().and_then(|share| share.formula());
                return Err(formula.into_iter().fold(error, |error, formula| formula.blame(error)));
            }
        }
        Ok(())
    }

    /// The values, in any kind of exact number. `replaced` may give a stat yet another base.
    pub(crate) fn values<N: Scalar>(
        &self,
        rules: &Checked,
        replaced: impl Fn(usize) -> Option<N>,
    ) -> Result<Values<N>> {
        let counting = self.counting(rules);
        let mut stats = vec![N::zero(); rules.stats.len()];
        for &number in &rules.stat_order {
            let base = replaced(number)
                .or_else(|| self.bases[number].as_ref().map(|(base, _)| N::of(base)));
            stats[number] = buffed(&rules.stats[number], base, &counting, &stats)?;
        }
        let fixes = self.fixes(rules, &counting, &stats)?;
        Ok(Values { stats, fixes })
    }

    pub(super) fn fixes<N: Scalar>(
        &self,
        rules: &Checked,
        counting: &[bool],
        stats: &[N],
    ) -> Result<FxHashMap<usize, Fixes<N>>> {
        let mut buffs: Vec<_> = rules
            .buffs
            .iter()
            .zip(counting)
            .filter_map(|(buff, &counts)| counts.then_some(buff))
            .collect();
        buffs.sort_by_key(|buff| buff.precedence);
        let own = self.pins.iter().map(|(target, chance)| (target, Ok(N::of(chance)), None));
        let of_buffs = buffs.iter().flat_map(|buff| {
            buff.pins.iter().map(|(target, chance)| {
                (target, chance.value(&inputs(stats, &[])), buff.place.as_ref())
            })
        });
        let mut fixes = FxHashMap::<usize, Fixes<N>>::default();
        for (target, chance, place) in own.chain(of_buffs) {
            let pins = &mut fixes.entry(target.table).or_default().pins;
            if pins.iter().any(|pin| pin.rows == target.rows) {
                continue;
            }
            pins.push(Fix { rows: target.rows.clone(), chance: clamp_chance(chance?) });
            let total = N::total(pins.iter().map(|pin| &pin.chance));
            if rules.tables[target.table].mode != Mode::Independent
                && total.compare(&N::one()).is_gt()
            {
                let name = &rules.table_names[target.table];
                let total = -(total.ratio() * Ratio::from(-100_000_000)).floor().to_f64() / 1e6;
                return Err(Error::invalid(format!("the pins on table `{name}` total {total}%, which passes 100%"))
                    .cure("lower them, or layer the rows in a `chain` table, where each takes its share of what is left")
                    .at(place));
            }
        }
        for (Target { table, rows }, chance) in &self.adjustments {
            fixes
                .entry(*table)
                .or_default()
                .adjustments
                .push(Fix { rows: rows.clone(), chance: N::of(chance) });
        }
        Ok(fixes)
    }
}

pub(super) fn effects<'a>(
    stat: &'a Stat,
    counting: &'a [bool],
    wanted: Effect,
) -> impl Iterator<Item = &'a Term> {
    stat.effects
        .iter()
        .filter(move |(buff, effect, _)| counting[*buff] && *effect == wanted)
        .map(|(_, _, term)| term)
}

/// A stat's `set` value if it has one, and else (base + all adds) x all multipliers.
pub(super) fn buffed<N: Scalar>(
    stat: &Stat,
    base: Option<N>,
    counting: &[bool],
    stats: &[N],
) -> Result<N> {
    let value = |term: &Term| term.expr.value(&inputs(stats, &[]));
    if let Some(set) = effects(stat, counting, Effect::Set).next() {
        return value(set);
    }
    let mut result = base.map_or_else(|| value(&stat.base), Ok)?;
    for (effect, apply) in [(Effect::Add, N::plus as fn(&N, &N) -> N), (Effect::Multiply, N::times)]
    {
        for term in effects(stat, counting, effect) {
            result = apply(&result, &value(term)?);
            if result.is_too_long() {
                return Err(too_many_digits().at(&stat.place));
            }
        }
    }
    Ok(result)
}

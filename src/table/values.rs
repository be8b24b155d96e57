//! From what a scenario chooses to the values that tables read: stats, pins and adjustments.

use rustc_hash::FxHashMap;

use super::pick::{Fix, Fixes, Pick, clamp_chance, is_asking};
use super::rules::{Buff, Checked, Effect, Expr, Stat, Target, Term, inputs};
use crate::error::{Error, Result};
use crate::number::{Arithmetic, Ratio, Scalar, too_many_digits};

/// What a scenario chooses.
#[derive(Clone)]
pub(crate) struct Choices {
    /// By stat, a value that replaces its base, and whether that was written as a percentage.
    pub(crate) bases: Vec<Option<(Ratio, bool)>>,
    /// By buff, whether it is on.
    pub(crate) buffs: Vec<bool>,
    pub(crate) pins: Vec<(Target, Ratio)>,
    pub(crate) adjustments: Vec<(Target, Ratio)>,
    /// Where variables stand in an analysis that starts from no player. The last of each counts.
    pub(crate) at: Vec<(usize, i64)>,
}

/// All that a table reads besides its memory.
#[derive(Clone)]
pub(crate) struct Values<N> {
    pub(crate) stats: Vec<N>,
    /// By table.
    pub(crate) fixes: FxHashMap<usize, Fixes<N>>,
}

impl<N: Scalar> Values<N> {
    /// The pick of a table whose own memory is `memory`. Formulas are evaluated in `N`, and widths
    /// are worked out in `W`, which may go over to bounds.
    pub(crate) fn pick<W: Arithmetic + From<N>>(
        &self,
        rules: &Checked,
        table: usize,
        memory: &[u64],
    ) -> Result<Pick<W>> {
        Ok(self.pick_from(rules, table, self.asks(rules, table, memory)?))
    }

    pub(crate) fn pick_from<W: Arithmetic + From<N>>(
        &self,
        rules: &Checked,
        table: usize,
        asks: Vec<Option<N>>,
    ) -> Pick<W> {
        let mut pick = rules.tables[table].share_out(asks);
        if let Some(fixes) = self.fixes.get(&table) {
            pick.fix_all(fixes);
        }
        pick
    }

    /// What each row [asks](super::TableRules::ask) for.
    pub(crate) fn asks(
        &self,
        rules: &Checked,
        table: usize,
        memory: &[u64],
    ) -> Result<Vec<Option<N>>> {
        self.asks_but(rules, table, memory, |_| false)
    }

    /// The same, where the formulas of the rows that are skipped come to 0.
    pub(crate) fn asks_but(
        &self,
        rules: &Checked,
        table: usize,
        memory: &[u64],
        is_skipped: impl Fn(usize) -> bool,
    ) -> Result<Vec<Option<N>>> {
        let (table, inputs) = (&rules.tables[table], inputs(&self.stats, memory));
        let value =
            |row, expr: &Expr| if is_skipped(row) { Ok(N::zero()) } else { expr.value(&inputs) };
        let mut asks = Vec::with_capacity(table.rows.len());
        table.ask(memory, value, value, |ask| asks.push(ask)).map(|()| asks)
    }

    /// [Opens](super::TableRules::open) a table whose own memory is `memory`.
    pub(crate) fn open(
        &self,
        rules: &Checked,
        table: usize,
        variables: &[u64],
        memory: &mut [u64],
    ) -> Result<()> {
        let asks_for_any =
            |memory: &[u64]| Ok(self.asks(rules, table, memory)?.iter().any(is_asking));
        rules.tables[table].open(variables, memory, asks_for_any)
    }
}

pub(super) fn percent_out_of(table: &str, stat: Option<&str>) -> Error {
    let through = stat.map_or(String::new(), |stat| format!(", through the stat `{stat}`"));
    Error::invalid(format!("table `{table}` divides its formulas by `out_of`, and this one reaches a `%` or a `prd`{through}"))
        .cure("write it in the table's own unit, or remove `out_of` and use percentages throughout")
}

impl Choices {
    pub(crate) fn none(rules: &Checked) -> Self {
        let (bases, buffs) = (vec![None; rules.stats.len()], vec![false; rules.buffs.len()]);
        Self { bases, buffs, pins: Vec::new(), adjustments: Vec::new(), at: Vec::new() }
    }

    /// By buff, whether it is on and is not outranked in its group.
    pub(crate) fn counting(&self, rules: &Checked) -> Vec<bool> {
        let wins = |(buff, &is_on): (&Buff, &bool)| {
            let mut rivals = marked(rules, &self.buffs).filter(|other| other.group == buff.group);
            is_on
                && (buff.group.is_none() || rivals.all(|rival| rival.precedence >= buff.precedence))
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
            let reaches = |term: &Term| term.percent || term.expr.stats().any(|read| percent[read]);
            let base = self.bases[number].as_ref().map(|base| base.1);
            // A multiplier has no unit.
            percent[number] = stat.buffed(&counting, base, reaches, |a, b| a || b, |a, _| a);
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
            stats[number] = rules.stats[number].value(&counting, base, &stats)?;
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
        let mut buffs: Vec<_> = marked(rules, counting).collect();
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
            if !rules.tables[target.table].mode.draws_for_each_row()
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
            let adjustment = Fix { rows: rows.clone(), chance: N::of(chance) };
            fixes.entry(*table).or_default().adjustments.push(adjustment);
        }
        Ok(fixes)
    }
}

/// The buffs whose mark is set.
pub(super) fn marked<'a>(rules: &'a Checked, marks: &'a [bool]) -> impl Iterator<Item = &'a Buff> {
    rules.buffs.iter().zip(marks).filter_map(|(buff, &is_marked)| is_marked.then_some(buff))
}

impl Stat {
    /// Its `set` term if it has one, and else (base + all adds) x all multipliers. `term` makes
    /// each a `T`: a value, a compiled formula, or some fact about them.
    pub(super) fn buffed<T>(
        &self,
        counting: &[bool],
        base: Option<T>,
        term: impl Fn(&Term) -> T,
        plus: impl Fn(T, T) -> T,
        times: impl Fn(T, T) -> T,
    ) -> T {
        let terms = |wanted| {
            let acts =
                move |(buff, effect, _): &&(usize, _, _)| counting[*buff] && *effect == wanted;
            self.effects.iter().filter(acts).map(|effect| term(&effect.2))
        };
        terms(Effect::Set).next().unwrap_or_else(|| {
            let base = base.unwrap_or_else(|| term(&self.base));
            terms(Effect::Multiply).fold(terms(Effect::Add).fold(base, plus), times)
        })
    }

    /// Its value, from those of the stats that it reads.
    pub(super) fn value<N: Scalar>(
        &self,
        counting: &[bool],
        base: Option<N>,
        stats: &[N],
    ) -> Result<N> {
        let term = |term: &Term| term.expr.value(&inputs(stats, &[]));
        let limited = |value: N| {
            if value.is_too_long() { Err(too_many_digits().at(&self.place)) } else { Ok(value) }
        };
        let plus = |a: Result<N>, b: Result<N>| limited(a?.plus(&b?));
        self.buffed(counting, base.map(Ok), term, plus, |a, b| limited(a?.times(&b?)))
    }
}

//! Checks tables and their rows.

use rustc_hash::FxHashMap;

use super::cell::{Cell, Scope};
use super::{Faults, named, state};
use crate::error::{Error, Result, brief};
use crate::number::{Ratio, Unit};
use crate::table::draft::{Draft, RowDraft, TableDraft, Written};
use crate::table::memory::{MAX_COUNT, Needed};
use crate::table::mode::{Mode, NoRepeats};
use crate::table::pick::{at_least_zero, clamp_chance};
use crate::table::rules::{Checked, Expr, Index, Row, TableRules, repeats};
use crate::table::values::percent_out_of;

pub(super) fn add_tables(rules: &mut Checked, draft: &Draft, faults: &mut Faults) {
    let mut outcomes = Index::default();
    outcomes.reserve(draft.tables.iter().map(|table| table.rows.len()).max().unwrap_or(0));
    for table in &draft.tables {
        let mut scope = Scope::new(rules, draft, Some(table));
        let Some((mode, out_of)) = faults.attempt(|| heading(table, &mut scope)) else { continue };
        let Some(no_repeats) = faults.attempt(|| no_repeats(table, mode)) else { continue };
        let mut reader =
            RowReader { table, mode, out_of, scope, has_rest: false, has_weight: false };
        let read = |row| faults.attempt(|| reader.row(row, &mut outcomes));
        let mut rows = Vec::<Row>::with_capacity(table.rows.len());
        rows.extend(table.rows.iter().filter_map(read));
        if rows.len() < table.rows.len() {
            continue;
        }
        faults.attempt(|| reader.weigh(&rows).map_err(|error| error.at(&table.name.place)));
        let RowReader { out_of, scope, .. } = reader;
        let cards = |row: &Row| row.share.as_ref().and_then(|share| share.plain()?.to_i64());
        let cards = rows.iter().filter(|_| mode.has_cards()).map(cards);
        let needed = Needed {
            counted: scope.counters.iter().map(|name| outcomes.add(name)).collect(),
            cards: cards.map(|cards| cards.map_or(0, i64::unsigned_abs)).collect(),
            families: no_repeats.map_or(Box::default(), |_| families(&rows)),
            entered: scope.entered.into(),
        };
        let given = rows.iter().map(|row| row.outcome);
        let frame = rules.layout.add(rules.tables.len(), given, needed);
        rules.tables.push(TableRules {
            place: table.name.place.clone(),
            mode,
            rows,
            out_of,
            no_repeats,
            label: text(table.label.as_ref()),
            frame,
            was: texts(&table.was),
            allow: table.allow.clone(),
        });
    }
    rules.outcome_names = outcomes;
}

/// By row, its family's number. A row without a family is one by itself.
fn families(rows: &[Row]) -> Box<[u32]> {
    let mut numbers = FxHashMap::default();
    let mut number = |family| {
        let next = numbers.len() as u32;
        *numbers.entry(family).or_insert(next)
    };
    rows.iter().enumerate().map(|(index, row)| number(row.family.as_ref().ok_or(index))).collect()
}

fn no_repeats(table: &TableDraft, mode: Mode) -> Result<Option<NoRepeats>> {
    let family = table.rows.iter().find_map(|row| row.family.as_deref());
    let Some(Written { text, place }) = table.no_repeats.as_ref().or(family) else {
        return Ok(None);
    };
    let known = NoRepeats::ALL.into_iter().find(|within| within.name() == text);
    let error = if mode.has_cards() || mode.draws_for_each_row() {
        let key = if table.no_repeats.is_some() { "no_repeats" } else { "family" };
        Error::invalid(format!("a table in the mode `{}` takes no `{key}`", mode.name()))
            .cure("remove it, or make this a `weights` table that another rolls with a `count`")
    } else if table.no_repeats.is_none() {
        Error::invalid(format!("a row has a `family`, but table `{}` may repeat", table.name.text))
            .cure("give the table no_repeats = \"roll\" or \"cycle\", or remove the family")
    } else if known.is_none() {
        Error::invalid(format!("`no_repeats` cannot be `{}`", brief(text))).cure(
            "write \"roll\" for none within one roll, or \"cycle\" for none until all have come",
        )
    } else {
        return Ok(known);
    };
    Err(error.at(place))
}

/// Blank text is none.
fn text(written: Option<&Written>) -> Option<Box<str>> {
    Some(written?.text.as_str()).filter(|text| !text.trim().is_empty()).map(Box::from)
}

fn texts(written: &[Written]) -> Vec<String> {
    written.iter().map(|written| written.text.clone()).collect()
}

/// Marks the stats that a table with `out_of` reads, which must not hold percentages.
pub(super) fn note_scaled_stats(rules: &mut Checked) {
    for (number, table) in
        rules.tables.iter().enumerate().filter(|(_, table)| table.out_of.is_some())
    {
        for (index, row) in table.rows.iter().enumerate() {
            for stat in row.share.iter().flat_map(Expr::stats) {
                rules.stats[stat].scaled_in.get_or_insert((number, index));
            }
        }
    }
}

/// The mode, and `out_of`.
fn heading(table: &TableDraft, scope: &mut Scope<'_>) -> Result<(Mode, Option<Ratio>)> {
    let Some(first) = table.rows.first() else {
        let error = Error::invalid(format!("table `{}` has no rows", table.name.text));
        return Err(error
            .cure("add some: rows = [{ outcome = \"gold\", weight = 1 }]")
            .at(&table.name.place));
    };
    let mode = match &table.mode {
        None if first.weight.is_some() => Mode::Weights,
        None => Mode::PushOff,
        Some(name) => Mode::named(&name.text).map_err(|error| error.at(&name.place))?,
    };
    let Some(written) = &table.out_of else { return Ok((mode, None)) };
    let out_of = scope.constant(written, "`out_of`")?;
    let error = if mode.is_weighted() {
        Error::invalid("weights are shares of their own total, so they take no `out_of`")
            .cure("remove it, or give the rows a `chance` instead of a `weight`")
    } else if out_of <= Ratio::ZERO {
        Error::invalid("`out_of` is not above 0")
            .cure("give the number that means certainty, such as 100 or 10000")
    } else {
        return Ok((mode, Some(out_of)));
    };
    Err(error.at(&written.place))
}

/// Refuses a chance that is not from 0 to 1, which was written as `text`.
pub(in crate::table) fn plain_chance(chance: &Ratio, text: &str) -> Result<()> {
    let text = brief(text.trim());
    if chance.is_negative() {
        return Err(
            Error::invalid(format!("the chance {text} is below 0")).cure("give one from 0 to 100%")
        );
    }
    if *chance <= Ratio::ONE {
        return Ok(());
    }
    let error = Error::invalid(format!("the chance {text} is above 100%"));
    Err(if text.contains(['%', '/']) {
        error.cure("give one from 0 to 100%")
    } else {
        error.cure(format!("a bare chance is a probability: write {text}% if that is meant"))
    })
}

struct RowReader<'a> {
    table: &'a TableDraft,
    mode: Mode,
    out_of: Option<Ratio>,
    scope: Scope<'a>,
    has_rest: bool,
    /// Whether some weight is a formula or is above 0.
    has_weight: bool,
}

impl RowReader<'_> {
    fn row(&mut self, row: &RowDraft, outcomes: &mut Index) -> Result<Row> {
        let share = self.share(row).map_err(|error| error.at(&row.place))?;
        if let Some(when) = row.when.as_ref().filter(|_| self.mode.has_cards()) {
            return Err(Error::invalid("a bag's cards are constant, so its rows take no `when`")
                .cure("remove it, or choose between two bags in a table above them")
                .at(&when.place));
        }
        let outcome = row
            .outcome
            .as_ref()
            .map(|name| named("outcome", name).map(|()| outcomes.add(&name.text)));
        let then = row.then.as_ref().map(|then| {
            self.scope
                .rules
                .table_names
                .find("table", &then.text)
                .map_err(|error| error.at(&then.place))
        });
        let mut fixed = |written: &Option<Box<Written>>, what| {
            written
                .as_ref()
                .map(|written| Ok(self.scope.without_dice(written, what)?.term.expr))
                .transpose()
        };
        Ok(Row {
            place: row.place.clone(),
            outcome: outcome.transpose()?,
            then: then.transpose()?,
            share,
            when: fixed(&row.when, "`when`")?,
            value: row.value.as_ref().map(|value| self.scope.with_dice(value)).transpose()?,
            count: row
                .count
                .as_ref()
                .map_or(Ok(Expr::Plain(Ratio::ONE)), |count| self.count(count))?,
            damage: row.damage.as_ref().map(|damage| self.scope.with_dice(damage)).transpose()?,
            steps: state::steps(&mut self.scope, &row.steps)?,
            family: text(row.family.as_deref()),
            label: text(row.label.as_deref()),
            was: texts(&row.was),
            allow: row.allow.clone(),
        })
    }

    fn count(&mut self, count: &Written) -> Result<Expr> {
        if count.text.parse::<Ratio>().is_ok_and(|plain| plain.is_negative()) {
            let error = Error::invalid(format!("the count {} is below 0", brief(&count.text)));
            return Err(error.cure("give 0 or more").at(&count.place));
        }
        Ok(match self.scope.with_dice(count)? {
            Expr::Plain(plain) => Expr::Plain(repeats(&plain)),
            formula => formula,
        })
    }

    fn share(&mut self, row: &RowDraft) -> Result<Option<Expr>> {
        let (name, mode) = (&self.table.name.text, self.mode.name());
        let ((key, wanted), (other_key, other)) = match self.mode.is_weighted() {
            true => (("weight", &row.weight), ("chance", &row.chance)),
            false => (("chance", &row.chance), ("weight", &row.weight)),
        };
        if let Some(other) = other {
            return Err(Error::invalid(format!(
                "a row has a `{other_key}` in the `{mode}` table `{name}`"
            ))
            .cure(format!("give every row only a `{key}`, or change the table's `mode`"))
            .at(&other.place));
        }
        let Some(written) = wanted else {
            return Err(
                Error::invalid(format!("a row of table `{name}` has no `{key}`")).cure("add one")
            );
        };
        let share = if written.text.trim() == "rest" {
            self.has_rest = true;
            if self.mode.has_rest() {
                return Ok(None);
            }
            Err(Error::invalid(format!("the `{mode}` table `{name}` has no `rest`"))
                .cure(format!("give the row a {key}; only `push-off` and `chain` leave a rest")))
        } else if std::mem::take(&mut self.has_rest) && self.mode.has_rest() {
            Err(Error::invalid("this row comes after a `rest` row, which leaves it nothing")
                .cure("put the `rest` rows last"))
        } else if self.mode.is_weighted() {
            self.weight(written)
        } else {
            self.chance(written)
        };
        share.map(Some).map_err(|error| error.at(&written.place))
    }

    fn chance(&mut self, written: &Written) -> Result<Expr> {
        let Cell { term, unit } = self.scope.without_dice(written, "a chance")?;
        if self.out_of.is_some() && term.percent && unit.is_none() {
            return Err(percent_out_of(&self.table.name.text, None));
        }
        let Expr::Plain(mut chance) = term.expr else { return Ok(term.expr) };
        if let (Some(out_of), None | Some(Unit::Bare)) = (&self.out_of, unit) {
            chance = chance / out_of;
            if unit.is_some() && chance > Ratio::ONE {
                let message = format!(
                    "the chance {} out of {} is above 100%",
                    brief(&written.text),
                    brief(out_of)
                );
                return Err(
                    Error::invalid(message).cure("lower it, or correct the table's `out_of`")
                );
            }
        }
        if unit.is_some() {
            plain_chance(&chance, &written.text).map_err(|error| match error.hint() {
                Some(hint) if hint.starts_with("a bare") => {
                    let hint = format!("{hint}, give the table an `out_of`, or use `weight`");
                    error.cure(hint)
                }
                _ => error,
            })?;
        }
        Ok(Expr::Plain(clamp_chance(chance)))
    }

    fn weight(&mut self, written: &Written) -> Result<Expr> {
        let Cell { term, unit } = self.scope.without_dice(written, "a weight")?;
        let text = brief(&written.text);
        self.has_weight |= unit.is_none() || !term.expr.plain().is_some_and(Ratio::is_zero);
        match term.expr {
            Expr::Plain(weight) if weight.is_negative() && unit.is_some() => {
                Err(Error::invalid(format!("the weight {text} is negative")).cure("give 0 or more"))
            }
            Expr::Plain(weight) if !self.mode.has_cards() || weight.is_integer() => {
                Ok(Expr::Plain(at_least_zero(weight)))
            }
            formula if !self.mode.has_cards() => Ok(formula),
            _ => Err(Error::invalid(format!(
                "a bag holds a constant, whole number of cards, not {text}"
            ))
            .cure("write a whole number, or make the table a `weights` table")),
        }
    }

    fn weigh(&self, rows: &[Row]) -> Result<()> {
        let name = &self.table.name.text;
        let cards = || rows.iter().filter_map(|row| row.share.as_ref()?.plain()).sum::<Ratio>();
        let is_empty = if self.mode.has_cards() { cards().is_zero() } else { !self.has_weight };
        if self.mode.is_weighted() && is_empty {
            return Err(Error::invalid(format!("the weights of table `{name}` are all 0"))
                .cure("give some row a weight above 0"));
        }
        if self.mode.has_cards() && cards() > MAX_COUNT.into() {
            return Err(Error::limit(format!("the bag `{name}` passes the limit of 2^53 cards"))
                .cure("make it a `weights` table"));
        }
        Ok(())
    }
}

//! Rolls a table: the order of its draws is the stream's definition, and never changes.

use std::sync::OnceLock;

use super::cut::{Cut, ends};
use super::handle::Table;
use super::player::Player;
use super::rolled::{Rolled, Take};
use super::rules::{Checked, Expr, Row, inputs, repeats};
use super::scenario::Setting;
use crate::budget::{Budget, MAX_DRAWS};
use crate::error::{Error, Result, brief};
use crate::formula::Dice;
use crate::number::{Ratio, Real};
use crate::roll::{Draws, uniform};

/// The cuts of each table that has no memory, made when it is first rolled.
pub(super) struct Prepared(Vec<OnceLock<Result<Vec<Cut>>>>);

impl Prepared {
    pub(super) fn new(rules: &Checked) -> Self {
        Self(rules.tables.iter().map(|_| OnceLock::new()).collect())
    }
}

impl Table {
    /// Rolls once.
    ///
    /// # Errors
    /// If a formula fails, or the roll would pass 10 million draws. The player is then as before.
    pub fn roll(&self, player: &mut Player) -> Result<Rolled<'_>> {
        let mut memory = player.memory_for(self.scenario.rules())?.to_vec();
        let mut stream = player.stream.clone();
        let draws = Counted { draws: &mut stream, left: MAX_DRAWS };
        let mut roller =
            Roller { setting: &self.scenario.0, memory: &mut memory, draws, takes: Vec::new() };
        roller.table(self.number)?;
        let takes = roller.takes;
        (player.stream, player.memory) = (stream, memory.into());
        Ok(Rolled { rules: self.checked(), takes })
    }

    /// Rolls so many times, and gives each outcome that the table names with its total count.
    ///
    /// # Errors
    /// As for [`roll`](Self::roll), and if the budget cancels. The player is then as before.
    pub fn tally(
        &self,
        player: &mut Player,
        rolls: u64,
        budget: &Budget,
    ) -> Result<Vec<(&str, u128)>> {
        let (rules, mut rolling) = (self.checked(), player.clone());
        let mut counts = vec![0; rules.outcome_names.len()];
        for roll in 0..rolls {
            if roll % 4096 == 0 {
                budget.report("rolling", roll, Some(rolls))?;
            }
            self.roll(&mut rolling)?
                .hits()
                .for_each(|hit| counts[hit.index()] += u128::from(hit.count()));
        }
        *player = rolling;
        Ok(rules
            .outcomes_of(self.number)
            .into_iter()
            .map(|outcome| (&*rules.outcome_names[outcome], counts[outcome]))
            .collect())
    }
}

/// Draws, of which one roll may take only so many.
struct Counted<'a, D> {
    draws: &'a mut D,
    left: u64,
}

fn too_many_draws() -> Error {
    Error::limit(format!("one roll would pass the limit of {MAX_DRAWS} draws"))
        .cure("lower the `count` of a row that rolls dice or a table")
}

impl<D: Draws> Counted<'_, D> {
    fn next(&mut self) -> Result<&mut D> {
        self.left = self.left.checked_sub(1).ok_or_else(too_many_draws)?;
        Ok(self.draws)
    }
}

impl<D: Draws> Dice for Counted<'_, D> {
    fn pick(&mut self, values: u64) -> Result<u64> {
        Ok(uniform(self.next()?, values))
    }
}

struct Roller<'a, D> {
    setting: &'a Setting,
    memory: &'a mut [u64],
    draws: Counted<'a, D>,
    takes: Vec<Take>,
}

impl<D: Draws> Roller<'_, D> {
    fn table(&mut self, number: usize) -> Result<()> {
        let Setting { rules, values, prepared, .. } = self.setting;
        let table = &rules.0.tables[number];
        let entry = self.memory[table.slots.clone()].to_vec();
        let make = || {
            Ok(values
                .pick::<Real>(&rules.0, number, &entry)?
                .parts()
                .map(|part| Cut::new(&part))
                .collect::<Vec<_>>())
        };
        let cuts = if entry.is_empty() { prepared.0[number].get_or_init(make) } else { &make() };
        let cuts = cuts.as_ref().map_err(Error::clone)?;
        let size = table.rows.len() / cuts.len();
        table.enter(&mut self.memory[table.slots.clone()]);
        for (part, cut) in cuts.iter().enumerate() {
            let exact = || {
                Ok(ends(
                    &values.pick::<Ratio>(&rules.0, number, &entry)?.widths[part * size..][..size],
                ))
            };
            let found = cut.find(self.draws.next()?, exact)?;
            if found < size {
                let row = part * size + found;
                table.take(row, &mut self.memory[table.slots.clone()]);
                self.row(&table.rows[row], &entry)
                    .map_err(|error| error.at(&table.rows[row].place))?;
            }
        }
        Ok(())
    }

    fn row(&mut self, row: &Row, entry: &[u64]) -> Result<()> {
        let inputs = inputs(&self.setting.values.stats, entry);
        let roll = |expr: &Expr, dice: &mut Counted<'_, D>| match expr {
            Expr::Plain(plain) => Ok(plain.clone()),
            Expr::Formula(formula) => formula.roll(&inputs, dice),
        };
        let times = repeats(&roll(&row.count, &mut self.draws)?);
        let Some(count) = times.to_i64().map(i64::unsigned_abs) else {
            return Err(Error::limit(format!(
                "the count {} passes the limit of 2^63",
                brief(times)
            ))
            .cure("lower it"));
        };
        if count == 0 {
            return Ok(());
        }
        let dice = row.damage.as_ref().filter(|damage| damage.is_random());
        let total = |each: Option<&Expr>| {
            each.map_or(Ok(Ratio::ZERO), |each| Ok::<_, Error>(each.value(&inputs)? * &times))
        };
        let damage = total(row.damage.as_ref().filter(|_| dice.is_none()))?;
        let take = self.takes.len();
        self.takes.push(Take {
            outcome: row.outcome,
            count,
            damage,
            value: total(row.value.as_ref())?,
        });
        if dice.is_none() && row.then.is_none() {
            return Ok(());
        }
        if count > self.draws.left {
            return Err(too_many_draws());
        }
        for _ in 0..count {
            let left = self.draws.left;
            if let Some(dice) = dice {
                self.takes[take].damage += roll(dice, &mut self.draws)?;
            }
            if let Some(then) = row.then {
                self.table(then)?;
            }
            // A repeat whose `if` skipped its dice still counts, or nothing would bound the work.
            if self.draws.left == left {
                self.draws.next()?;
            }
        }
        Ok(())
    }
}

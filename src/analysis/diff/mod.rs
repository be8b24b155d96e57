//! Compares two versions of some rules by their final odds.

mod figures;
mod ladder;
mod pairing;
mod report;
mod scores;

use std::sync::Arc;

use figures::Figure;
use pairing::{Dependencies, Pairing, buff_text};
pub use report::{Change, Diff, Measure, Reset};
use rustc_hash::FxHashSet;
pub(crate) use scores::{Contest, Contests, Scores};

use super::growth::is_of_budget;
use super::odds::Odds;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::table::{Scenario, Table};

impl Scenario {
    /// How the final odds of every table differ in `new`, as they stand and under each buff that is
    /// off, and what saves would lose. Tables are paired by name, or by `was`.
    ///
    /// ```
    /// use oddsmith::{Budget, Ratio, Rules};
    ///
    /// let loot = |gold: u32| {
    ///     let rows = format!("{{ outcome = 'gold', weight = {gold} }}, {{ outcome = 'gem', weight = 1 }}");
    ///     Rules::from_toml(&format!("tables.loot.rows = [{rows}]"))?.scenario().build()
    /// };
    /// let diff = loot(3)?.diff(&loot(9)?, &Budget::default())?;
    /// let gem = &diff.changes()[1];
    /// assert_eq!(gem.outcome(), Some("gem"));
    /// assert_eq!(gem.after().unwrap().exact(), Some(&Ratio::percent(10)));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the odds of a table that was edited cannot be found, as for [`Table::odds`]. One with
    /// state and no long run is compared by its coming roll instead.
    pub fn diff(&self, new: &Scenario, budget: &Budget) -> Result<Diff> {
        self.diff_with(new, &[], budget)
    }

    pub(crate) fn diff_with(
        &self,
        new: &Scenario,
        contests: &[Contests<'_>],
        budget: &Budget,
    ) -> Result<Diff> {
        let mut pairing = Pairing::new(self.checked(), new.checked());
        let mut notes = std::mem::take(&mut pairing.notes);
        let sides = Sides::new([self, new], pairing);
        let [old_entries, new_entries] = [self, new].map(|side| side.checked().outermost_tables());
        let mut is_kept = vec![false; old_entries.len()];
        let mut pairs = Vec::new();
        // A table that only others roll comes and goes when rows are regrouped. Whatever that
        // changes shows in the tables that roll it.
        for (number, &earlier) in sides.pairing.tables.iter().enumerate() {
            earlier.into_iter().for_each(|earlier| is_kept[earlier] = true);
            if earlier.is_none() {
                notes.push(format!("table `{}` is new", brief(&new.checked().table_names[number])));
            }
            if earlier.is_some() || new_entries[number] {
                pairs.push([
                    earlier.map(|earlier| Table::new(self, earlier)),
                    Some(Table::new(new, number)),
                ]);
            }
        }
        for number in (0..is_kept.len()).filter(|&number| !is_kept[number]) {
            notes.push(format!("table `{}` is gone", brief(&self.checked().table_names[number])));
            pairs.extend(old_entries[number].then(|| [Some(Table::new(self, number)), None]));
        }
        sides.compare(&pairs, contests, notes, budget)
    }
}

impl Table {
    /// Like [`Scenario::diff`], for just this table and `new`, each from its own starting memory.
    ///
    /// # Errors
    /// If their odds cannot be found, as for [`odds`](Self::odds).
    pub fn diff(&self, new: &Table, budget: &Budget) -> Result<Diff> {
        let pairing = Pairing::new(self.checked(), new.checked());
        let alias = pairing.alias;
        let mut sides = Sides::new([&self.scenario, &new.scenario], pairing);
        // Tables that are written alike still differ if their memories do.
        sides.written_alike[new.number] &= self.start() == new.start();
        let mut diff =
            sides.compare(&[[Some(self.clone()), Some(new.clone())]], &[], Vec::new(), budget)?;
        let rules = self.checked();
        let reached =
            rules.reached(self.number).into_iter().map(|table| &*rules.table_names[table]);
        let reached: FxHashSet<&str> = reached
            .map(|name| alias.filter(|alias| alias.0 == name).map_or(name, |alias| alias.1))
            .collect();
        let variables = self.variables();
        diff.resets.retain(|reset| match reset.variable() {
            Some(variable) => variables.contains(&variable),
            None => reached.contains(reset.table()),
        });
        Ok(diff)
    }
}

/// An old table and a new one, of which one may be missing.
type Pair = [Option<Table>; 2];

/// The old side, and then the new.
struct Sides<'a> {
    scenarios: [&'a Scenario; 2],
    dependencies: [Dependencies<'a>; 2],
    pairing: Pairing<'a>,
    /// By new table.
    written_alike: Vec<bool>,
}

impl<'a> Sides<'a> {
    fn new(scenarios: [&'a Scenario; 2], pairing: Pairing<'a>) -> Self {
        let dependencies = scenarios.map(|scenario| Dependencies::new(scenario.checked()));
        Self { scenarios, dependencies, written_alike: pairing.written_alike(), pairing }
    }

    fn compare(
        &self,
        pairs: &[Pair],
        contests: &[Contests<'_>],
        mut notes: Vec<String>,
        budget: &Budget,
    ) -> Result<Diff> {
        let [old, new] = self.scenarios.map(Scenario::checked);
        notes.extend(self.pairing.state_notes(self.scenarios));
        let mut changes = self.changes(self.scenarios, pairs.iter(), None, &mut notes, budget)?;
        for contests in
            contests.iter().filter(|contests| self.may_play_otherwise(contests, self.scenarios))
        {
            changes.extend(contests.changes(self.scenarios, None, &mut notes)?);
        }
        let key = |change: &Change| (change.table.clone(), change.outcome.clone(), change.measure);
        let known: FxHashSet<_> = changes.iter().map(key).collect();
        let gone = old.buff_names.iter().filter(|name| new.buff_names.get(name).is_none());
        for name in new.buff_names.iter().chain(gone) {
            let numbers = [old, new].map(|rules| rules.buff_names.get(name));
            let buffed = |side: usize| match numbers[side] {
                Some(_) => self.scenarios[side].to_builder().buff(name).build(),
                None => Ok(self.scenarios[side].clone()),
            };
            let under = |error: Error| error.during(format_args!("under the buff `{name}`"));
            let buffed = match [buffed(0), buffed(1)] {
                [Ok(old), Ok(new)] => [old, new],
                [Ok(_), Err(error)] => return Err(under(error)),
                [Err(error), _] => {
                    notes.push(format!(
                        "not compared: in the old rules, {}",
                        under(error).message()
                    ));
                    continue;
                }
            };
            let is_touched = [0, 1].map(|side| {
                self.dependencies[side].may_differ(&buffed[side], self.scenarios[side], Some)
            });
            let touched = pairs.iter().filter(|pair| match pair {
                [Some(old), Some(new)] => is_touched[0][old.number] || is_touched[1][new.number],
                _ => false,
            });
            let under_buff = self
                .changes(buffed.each_ref(), touched, Some(name), &mut notes, budget)
                .map_err(under)?;
            // What changes without the buff changes with it too, which is no news.
            let is_edited = match numbers {
                [Some(before), Some(after)] => buff_text(old, before) != buff_text(new, after),
                [before, _] => {
                    notes.push(format!(
                        "the buff `{}` is {}",
                        brief(name),
                        before.map_or("new", |_| "gone")
                    ));
                    true
                }
            };
            changes.extend(
                under_buff.into_iter().filter(|change| is_edited || !known.contains(&key(change))),
            );
            for contests in contests {
                let [Some(old), Some(new)] = &contests.sides else { continue };
                let is_touched = [old, new].into_iter().enumerate().any(|(side, contest)| {
                    contest.may_differ(
                        &buffed[side],
                        (contest, self.scenarios[side]),
                        &is_touched[side],
                    )
                });
                let is_news =
                    is_edited || !known.contains(&(contests.noun.into(), None, Measure::Score));
                if is_touched && is_news && self.may_play_otherwise(contests, buffed.each_ref()) {
                    let found = contests.changes(buffed.each_ref(), Some(name), &mut notes)?;
                    changes.extend(
                        found.into_iter().filter(|it| is_edited || !known.contains(&key(it))),
                    );
                }
            }
        }
        let resets = old.lost_to(new, self.pairing.alias).into_iter().map(Reset::of).collect();
        Ok(Diff { changes, resets, notes })
    }

    /// The old table that a new one is written like.
    fn twin(&self, table: usize) -> Option<usize> {
        self.pairing.tables[table].filter(|_| self.written_alike[table])
    }

    fn may_play_otherwise(&self, contests: &Contests<'_>, [before, after]: [&Scenario; 2]) -> bool {
        let [Some(old), Some(new)] = &contests.sides else {
            return contests.sides.iter().any(Option::is_some);
        };
        let differs = self.dependencies[1].may_differ(after, before, |table| self.twin(table));
        new.may_differ(after, (old, before), &differs)
    }

    fn changes<'p>(
        &self,
        [old, new]: [&Scenario; 2],
        pairs: impl Iterator<Item = &'p Pair>,
        buff: Option<&str>,
        notes: &mut Vec<String>,
        budget: &Budget,
    ) -> Result<Vec<Change>> {
        let twin = |table: usize| self.twin(table);
        let may_differ = self.dependencies[1].may_differ(new, old, twin);
        let (buff, mut changes) = (buff.map(Arc::<str>::from), Vec::new());
        for (done, pair) in pairs.enumerate() {
            if let [Some(old), Some(new)] = pair
                && twin(new.number) == Some(old.number)
                && !may_differ[new.number]
            {
                continue;
            }
            budget.report("comparing tables", done as u64, None)?;
            let tables = [(&pair[0], old), (&pair[1], new)]
                .map(|(table, scenario)| Some(table.as_ref()?.in_scenario(scenario.clone())));
            let table: Arc<str> = pair.iter().flatten().last().map_or("", Table::name).into();
            let (figures, remarks) = self.figures(&tables, budget)?;
            let under =
                buff.as_ref().map_or(String::new(), |buff| format!(" under `{}`", brief(buff)));
            for remark in remarks {
                let [plain, note] =
                    ["", &under].map(|it| format!("table `{}`{it} {remark}", brief(&table)));
                notes.extend((!notes.contains(&plain)).then_some(note));
            }
            changes.extend(figures.into_iter().map(|(outcome, measure, [before, after])| Change {
                table: table.clone(),
                buff: buff.clone(),
                outcome,
                measure,
                before,
                after,
                is_chance: matches!(measure, Measure::Chance | Measure::Next | Measure::Nothing),
            }));
        }
        Ok(changes)
    }

    /// The figures that differ, and what is to be said of the table.
    fn figures(&self, pair: &Pair, budget: &Budget) -> Result<(Vec<Figure>, Vec<String>)> {
        let (tables, renamed) = (|| pair.iter().flatten(), &self.pairing.outcomes);
        let has_waits = tables().count() == 2 && tables().any(Table::has_memory);
        let both = |odds: &dyn Fn(&Table) -> Result<Odds>| -> Result<_> {
            Ok([pair[0].as_ref().map(odds).transpose()?, pair[1].as_ref().map(odds).transpose()?])
        };
        let of_next = |odds: [Option<&Odds>; 2]| {
            let mut figures = figures::changed(odds, renamed, false);
            let chances = figures.iter_mut().filter(|figure| figure.1 == Measure::Chance);
            chances.for_each(|figure| figure.1 = Measure::Next);
            figures
        };
        let mut remarks = Vec::new();
        let mut figures = match both(&|table| table.odds_with(has_waits, budget)) {
            Ok(odds) => figures::changed(odds.each_ref().map(Option::as_ref), renamed, has_waits),
            Err(error) if !is_of_budget(&error) && tables().any(Table::uses_state) => {
                let odds = both(&|table| table.next_odds(budget))?;
                remarks.push(format!(
                    "has no long run, so the coming roll is compared: {}",
                    error.message()
                ));
                of_next(odds.each_ref().map(Option::as_ref))
            }
            Err(error) => return Err(error),
        };
        if let ([Some(old), Some(new)], true) = (pair, figures.is_empty())
            && tables().any(Table::uses_state)
            && let Some((state, found)) =
                ladder::first_difference([old, new], |odds| of_next(odds.map(Some)), budget)?
        {
            remarks.push(format!("first differs in a roll from {state}, whose figures are given"));
            figures = found;
        }
        Ok((figures, remarks))
    }
}

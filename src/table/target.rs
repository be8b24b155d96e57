//! Finds what a caller names: a stat, a variable, `OUTCOME` or `TABLE.OUTCOME`.

use super::mode::Mode;
use super::rules::{Checked, Operand, Row, Target};
use crate::error::{Error, Result, brief};
use crate::formula::whole;
use crate::message::{message, setting};
use crate::number::Number;

impl Checked {
    /// The stat, or the item of a list, that has this name.
    pub(crate) fn stat(&self, name: &str) -> Result<usize> {
        self.stat_names.find("stat", name).map_err(|unknown| {
            let (shown, stem) = (brief(name), name.split('[').next().unwrap_or(name));
            if self.variable_names.get(name).is_some() {
                let at = setting("at").to(format!("{shown}=N"));
                return Error::invalid(format!("`{shown}` is a variable, and no stat"))
                    .cure(message!["start it elsewhere with ", at, ", or let it start at a stat"]);
            }
            let items = self.list(stem).map_or(&[][..], |list| &list.items);
            let item = |item: Option<&Operand>| Some(brief(&self.stat_names[item?.stat()?]));
            let Some((first, last)) = item(items.first()).zip(item(items.last())) else {
                return unknown;
            };
            let message = match stem == name {
                true => format!("`{shown}` is a list, and only its items are stats"),
                false => format!("the list `{}` has no item `{shown}`", brief(stem)),
            };
            Error::invalid(message).cure(format!(
                "name one, from `{first}` to `{last}`; to move them all, let each read one stat"
            ))
        })
    }

    /// The slot of a variable.
    pub(crate) fn variable(&self, name: &str) -> Result<usize> {
        self.variable_names.find("variable", name).map_err(|unknown| {
            let shown = brief(name);
            if self.stat_names.get(name).is_some() || self.list(name).is_some() {
                Error::invalid(format!("`{shown}` is a stat, and no variable"))
                    .cure(message!["change it with ", setting("set")])
            } else if self.variables.is_empty() {
                unknown.cure("these rules have no variables; add it under [state]")
            } else {
                unknown
            }
        })
    }

    /// The slot of a variable, and a value that it can hold.
    pub(super) fn variable_at(&self, name: &str, value: impl Number) -> Result<(usize, i64)> {
        let slot = self.variable(name)?;
        let during =
            |error: Error| error.during(format_args!("for the variable `{}`", brief(name)));
        let value = whole(name, &value.read().map_err(during)?.0);
        Ok((slot, value.map_err(|error| error.cure("give a whole number within 2^53"))?))
    }

    /// The ways to read `path` as a table and a name in it. Names may hold dots themselves.
    fn readings<'a>(&self, main: Option<usize>, path: &'a str) -> Vec<(usize, &'a str)> {
        let dotted = path
            .match_indices('.')
            .filter_map(|(dot, _)| Some((self.table_names.get(&path[..dot])?, &path[dot + 1..])));
        main.map(|main| (main, path)).into_iter().chain(dotted).collect()
    }

    /// The one reading of `path` for which `find` gives something.
    fn resolve<T>(
        &self,
        main: Option<usize>,
        path: &str,
        find: impl Fn(usize, &str) -> Option<T>,
    ) -> Result<Option<(usize, T)>> {
        let mut found = self
            .readings(main, path)
            .into_iter()
            .filter_map(|(table, name)| Some((table, find(table, name)?)));
        match (found.next(), found.next()) {
            (Some((first, _)), Some((second, _))) => {
                let (first, second) = (&self.table_names[first], &self.table_names[second]);
                Err(Error::invalid(format!(
                    "`{}` names rows in both `{first}` and `{second}`",
                    brief(path)
                ))
                .cure("put the table's name before it, or take the dot out of one name"))
            }
            (first, _) => Ok(first),
        }
    }

    /// What a row is called: its outcome or, without one, the table that it rolls.
    pub(crate) fn row_name(&self, row: &Row) -> Option<&str> {
        let outcome = row.outcome.map(|outcome| &*self.outcome_names[outcome]);
        outcome.or(row.then.map(|then| &*self.table_names[then]))
    }

    fn rows_called(&self, table: usize, name: &str) -> Option<Vec<usize>> {
        let rows = &self.tables[table].rows;
        let called = |with_outcome: bool| {
            let matches = |&row: &usize| {
                rows[row].outcome.is_some() == with_outcome
                    && self.row_name(&rows[row]) == Some(name)
            };
            Some((0..rows.len()).filter(matches).collect::<Vec<_>>())
                .filter(|rows| !rows.is_empty())
        };
        called(true).or_else(|| called(false))
    }

    /// The rows whose chance `path` sets. A bare name is looked for in the `main` table.
    pub(crate) fn target(&self, main: Option<usize>, path: &str) -> Result<Target> {
        let Some((table, rows)) =
            self.resolve(main, path, |table, name| self.rows_called(table, name))?
        else {
            return Err(self.no_target(main, path));
        };
        let name = &self.table_names[table];
        match self.tables[table].mode {
            Mode::Bag => {
                Err(Error::invalid(format!("table `{name}` is a bag, whose chances cannot be set"))
                    .cure("change its cards' weights, or make it a `weights` table"))
            }
            Mode::Independent if rows.len() > 1 => Err(Error::invalid(format!(
                "`{}` names {} rows of the independent table `{name}`",
                brief(path),
                rows.len()
            ))
            .cure("give the row that should change a stat for its chance, and set that")),
            Mode::PushOff | Mode::Weights | Mode::Chain | Mode::Independent => {
                Ok(Target { table, rows })
            }
        }
    }

    fn no_target(&self, main: Option<usize>, path: &str) -> Error {
        let elsewhere =
            (0..self.tables.len()).find(|&table| self.rows_called(table, path).is_some());
        let error = match self.readings(main, path).pop() {
            Some((table, name)) => {
                let message =
                    format!("table `{}` has no row `{}`", self.table_names[table], brief(name));
                Error::unknown(
                    message,
                    name,
                    self.tables[table].rows.iter().filter_map(|row| self.row_name(row)),
                )
            }
            None => {
                match path.split_once('.').map(|(table, _)| self.table_names.find("table", table)) {
                    Some(Err(error)) => error,
                    _ => Error::invalid(format!("`{}` names no table", brief(path)))
                        .cure("write TABLE.OUTCOME"),
                }
            }
        };
        match elsewhere {
            Some(table) => {
                error.cure(format!("write `{}.{}`", self.table_names[table], brief(path)))
            }
            None => error,
        }
    }

    /// The slot of the counter that `path` names. A bare name is looked for in the `main` table
    /// and then in those that it rolls.
    pub(crate) fn counter(&self, main: usize, path: &str) -> Result<usize> {
        let slot = |table: usize, name: &str| {
            let outcome = self.outcome_names.get(name)?;
            Some(self.counters(&self.tables[table]).find(|counter| counter.1 == outcome)?.0)
        };
        if let Some((_, slot)) = self.resolve(Some(main), path, slot)? {
            return Ok(slot);
        }
        let reached = self.reached(main);
        let below: Vec<_> =
            reached.iter().filter_map(|&table| Some((table, slot(table, path)?))).collect();
        let path = brief(path);
        match below[..] {
            [(_, slot)] => Ok(slot),
            [(first, _), (second, _), ..] => {
                let (first, second) = (&self.table_names[first], &self.table_names[second]);
                Err(Error::invalid(format!("several tables count the rolls since `{path}`"))
                    .cure(format!("write `{first}.{path}` or `{second}.{path}`")))
            }
            [] => {
                let counters = reached.iter().flat_map(|&table| self.counters(&self.tables[table]));
                let message =
                    format!("no formula of table `{}` reads since({path})", self.table_names[main]);
                let error = Error::unknown(
                    message,
                    &path,
                    counters.map(|(_, outcome)| &*self.outcome_names[outcome]),
                );
                Err(if error.hint().is_none() {
                    error.cure("leave it out: the table counts nothing")
                } else {
                    error
                })
            }
        }
    }
}

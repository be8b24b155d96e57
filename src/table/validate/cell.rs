//! Reads one written number or formula.

use std::sync::Arc;

use crate::error::{Error, Result, brief};
use crate::formula::{Formula, List, Names, Query, Target, Targets};
use crate::number::{Ratio, Typed, Unit};
use crate::table::draft::{Draft, RowDraft, TableDraft, Written};
use crate::table::rules::{Checked, Expr, Index, Operand, Term};
use crate::table::steps::{DAMAGE, VALUE};

/// A value as it was written.
pub(super) struct Cell {
    pub(super) term: Term,
    /// The unit, if it is a plain number and no formula.
    pub(super) unit: Option<Unit>,
}

/// Which part of the rules a formula is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A `count`, a `damage` or a `value`.
    Amount,
    Step,
    /// Anything without dice. In a table that is its pick.
    Fixed,
}

/// What the names mean in the formulas of one table or, without one, of stats and buffs.
pub(super) struct Scope<'a> {
    pub(super) rules: &'a Checked,
    pub(super) draft: &'a Draft,
    table: Option<&'a TableDraft>,
    role: Role,
    /// The outcomes that were asked `since` of.
    pub(super) counters: Index,
    /// The variables that the pick reads.
    pub(super) entered: Vec<usize>,
    /// What the steps so far have declared with `let`.
    locals: Index,
}

impl<'a> Scope<'a> {
    pub(super) fn new(rules: &'a Checked, draft: &'a Draft, table: Option<&'a TableDraft>) -> Self {
        let (counters, entered, locals) = Default::default();
        Self { rules, draft, table, role: Role::Fixed, counters, entered, locals }
    }

    /// Reads the steps of one row.
    pub(super) fn in_steps<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        (self.role, self.locals) = (Role::Step, Index::default());
        read(self)
    }

    /// Reads a value that may roll dice.
    pub(super) fn with_dice(&mut self, written: &Written) -> Result<Expr> {
        self.role = Role::Amount;
        Ok(self.read(written, Ok)?.term.expr)
    }

    /// Reads a value that may not. `what` is its role, such as "a chance".
    pub(super) fn without_dice(&mut self, written: &Written, what: &str) -> Result<Cell> {
        self.role = Role::Fixed;
        self.read(written, |formula| formula.without_dice(what))
    }

    fn read(
        &mut self,
        written: &Written,
        vet: impl Fn(Formula<Operand>) -> Result<Formula<Operand>>,
    ) -> Result<Cell> {
        if let Some(Typed { value, unit }) =
            Typed::read(&written.text).map_err(|error| error.at(&written.place))?
        {
            return Ok(Cell {
                term: Term { expr: Expr::Plain(value), percent: unit == Unit::Percent },
                unit: Some(unit),
            });
        }
        let formula = vet(Formula::parse(&written.text, written.place.as_ref(), self)?)?;
        let percent = formula.reaches_percent(|_| false);
        let expr = if formula.is_random() || !formula.inputs().is_empty() {
            Expr::Formula(Box::new(formula))
        } else {
            Expr::Plain(formula.value(&|_| Ratio::ZERO)?)
        };
        Ok(Cell { term: Term { expr, percent }, unit: None })
    }

    /// Reads a number, or a formula that reads nothing.
    pub(super) fn constant(&mut self, written: &Written, what: &str) -> Result<Ratio> {
        match self.without_dice(written, what)?.term.expr {
            Expr::Plain(constant) => Ok(constant),
            Expr::Formula(formula) => Err(formula
                .blame(Error::invalid(format!("{what} must be constant")).cure("write a number"))),
        }
    }
}

impl Names for Scope<'_> {
    type Meaning = Operand;

    fn list(&mut self, name: &str) -> Option<Arc<List<Operand>>> {
        self.rules.list(name).filter(|_| self.local(name).is_none()).cloned()
    }

    fn variable(&mut self, name: &str) -> Result<Operand> {
        let rules = self.rules;
        let stat = || rules.stat_names.get(name).map(Operand::Stat);
        if let Some(found) = self.local(name).map(Operand::Local).or_else(stat) {
            return Ok(found);
        }
        match (rules.variable_names.get(name), self.role, name) {
            (Some(_), ..) if self.table.is_none() => Err(Error::invalid(format!(
                "`{}` is a variable, which only a table's rows can read",
                brief(name)
            ))
            .cure("move this part of the formula into the row")),
            (Some(variable), Role::Fixed, _) => {
                let known = self.entered.iter().position(|&entered| entered == variable);
                self.entered.extend(known.is_none().then_some(variable));
                Ok(Operand::Entered(known.unwrap_or(self.entered.len() - 1)))
            }
            (Some(variable), ..) => Ok(Operand::Variable(variable)),
            (None, Role::Step, "damage") => Ok(Operand::Local(DAMAGE)),
            (None, Role::Step, "value") => Ok(Operand::Local(VALUE)),
            (None, ..) => Err(self.unknown(name)),
        }
    }

    fn query(&mut self, query: Query, outcome: &str) -> Result<Operand> {
        let table = match (query, self.table) {
            (Query::Since, Some(table)) => table,
            (Query::Since, None) => {
                return Err(Error::invalid(
                    "`since` counts a table's rolls, so a stat or a buff cannot read it",
                )
                .cure("move this part of the formula into the row"));
            }
            (Query::Got, _) => {
                return Err(Error::invalid("`got` belongs in a wait's goal and in a duel's steps")
                    .cure(format!("to count an outcome, {}", keep("owned", "owned += 1"))));
            }
        };
        let outcomes =
            || table.rows.iter().filter_map(|row| Some(row.outcome.as_ref()?.text.as_str()));
        if self.counters.get(outcome).is_none() && !outcomes().any(|known| known == outcome) {
            let message = format!(
                "table `{}` has no row with the outcome `{}`",
                table.name.text,
                brief(outcome)
            );
            let error = Error::unknown(message, outcome, outcomes());
            let has_it =
                |row: &RowDraft| row.outcome.as_ref().is_some_and(|own| own.text == outcome);
            if let Some(other) =
                self.draft.tables.iter().find(|other| other.rows.iter().any(has_it))
            {
                return Err(error.cure(format!(
                    "`since` counts a table's own rows, and this outcome is in `{}`: {}, and its row do = [\"dry = 0\"]",
                    brief(&other.name.text),
                    keep("dry", "dry += 1")
                )));
            }
            let cure = "`since` counts a table's own rows: give one this outcome, beside its `then` if it has one";
            return Err(unless_suggested(error, cure));
        }
        Ok(Operand::Since(self.counters.add(outcome)))
    }
}

impl Targets for Scope<'_> {
    fn declare(&mut self, name: &str) -> Result<usize> {
        if name.is_empty() || self.is_own(name) || self.local(name).is_some() {
            return Err(Error::invalid(format!("the name `{}` is taken", brief(name)))
                .cure("choose another, or leave out `let` to assign to it"));
        }
        Ok(self.locals.add(name) + VALUE + 1)
    }

    fn target(&mut self, name: &str) -> Result<Target> {
        let rules = self.rules;
        let variable = || rules.variable_names.get(name).map(Target::Variable);
        self.local(name).map(Target::Local).or_else(variable).ok_or_else(|| {
            let shown = brief(name);
            if self.is_own(name.split('[').next().unwrap_or(name)) {
                return Error::invalid(format!("`{shown}` is a stat, which no roll can change"))
                    .cure("keep what changes under [state], where it may start at this stat");
            }
            let message = format!("there is no variable `{shown}`");
            let error = Error::unknown(message, name, rules.variable_names.iter());
            unless_suggested(
                error,
                format!("add `{shown} = 0` under [state], or put `let` before it"),
            )
        })
    }
}

impl Scope<'_> {
    fn local(&self, name: &str) -> Option<usize> {
        self.locals.get(name).filter(|_| self.role == Role::Step).map(|local| local + VALUE + 1)
    }

    /// Whether the file has a stat, a list or a variable of this name.
    fn is_own(&self, name: &str) -> bool {
        let rules = self.rules;
        rules.stat_names.get(name).or(rules.variable_names.get(name)).is_some()
            || rules.list(name).is_some()
    }

    fn unknown(&self, name: &str) -> Error {
        let (rules, shown) = (self.rules, brief(name));
        let owner = self
            .table
            .map_or("there is".into(), |table| format!("table `{}` has", table.name.text));
        let stats = self.draft.stats.iter().map(|stat| &stat.0);
        let stats = stats.chain(self.draft.lists.iter().map(|list| &list.name));
        let variables = rules.variable_names.iter().filter(|_| self.table.is_some());
        let known = stats.map(|name| name.text.as_str()).chain(variables);
        let error = Error::unknown(format!("{owner} no stat `{shown}`"), name, known);
        let is_health = |last: &str| ["hp", "health"].contains(&last.to_lowercase().as_str());
        match name {
            "rest" => error.cure("`rest` stands alone, as a row's `chance`"),
            _ if self.table.is_some() && name.rsplit(['.', '_']).next().is_some_and(is_health) => {
                let cure = "to follow the health that is left, put `hp = 1000` under [state], and give each row do = [\"hp -= damage\"]";
                unless_suggested(error, cure)
            }
            "damage" | "value" | "rolls" if self.table.is_some() => {
                let step = format!("total += {}", if name == "rolls" { "1" } else { name });
                unless_suggested(error, format!("for the {name} so far, {}", keep("total", &step)))
            }
            _ if error.hint().is_none() => error.cure("define it under [stats]"),
            _ => error,
        }
    }
}

/// How to keep a count in a variable.
fn keep(variable: &str, step: &str) -> String {
    format!("put `{variable} = 0` under [state], and give the rows do = [\"{step}\"]")
}

/// Gives a cure, unless the error offers a name that is near.
fn unless_suggested(error: Error, cure: impl Into<String>) -> Error {
    if error.hint().is_some_and(|hint| hint.ends_with('?')) {
        error
    } else {
        error.cure(cure.into())
    }
}

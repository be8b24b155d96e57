//! Reads one written number or formula.

use crate::error::{Error, Result, brief};
use crate::formula::{Formula, Names, Query};
use crate::number::{Ratio, Typed, Unit};
use crate::table::draft::{TableDraft, Written};
use crate::table::rules::{Expr, Index, Operand, Term};

/// A value as it was written.
pub(super) struct Cell {
    pub(super) term: Term,
    /// The unit, if it is a plain number and no formula.
    pub(super) unit: Option<Unit>,
}

/// What the names mean in the formulas of one table or, without one, of stats and buffs.
pub(super) struct Scope<'a> {
    stats: &'a Index,
    table: Option<&'a TableDraft>,
    /// The outcomes that were asked `since` of.
    pub(super) counters: Index,
}

impl<'a> Scope<'a> {
    pub(super) fn new(stats: &'a Index, table: Option<&'a TableDraft>) -> Self {
        Self { stats, table, counters: Index::default() }
    }

    /// Reads a value that may roll dice.
    pub(super) fn with_dice(&mut self, written: &Written) -> Result<Expr> {
        Ok(self.read(written, Ok)?.term.expr)
    }

    /// Reads a value that may not. `what` is its role, such as "a chance".
    pub(super) fn without_dice(&mut self, written: &Written, what: &str) -> Result<Cell> {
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

    fn variable(&mut self, name: &str) -> Result<Operand> {
        if let Some(stat) = self.stats.get(name) {
            return Ok(Operand::Stat(stat));
        }
        let owner = self
            .table
            .map_or("there is".into(), |table| format!("table `{}` has", table.name.text));
        let error =
            Error::unknown(format!("{owner} no stat `{}`", brief(name)), name, self.stats.iter());
        Err(match error.hint() {
            _ if name == "rest" => error.cure("`rest` stands alone, as a row's `chance`"),
            None => error.cure("define it under [stats]"),
            Some(_) => error,
        })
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
                    .cure("a table remembers with since(OUTCOME)"));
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
            let suggests = error.hint().is_some_and(|hint| hint.ends_with('?'));
            let cure = "`since` counts a table's own rows: give one this outcome, beside its `then` if it has one";
            return Err(if suggests { error } else { error.cure(cure) });
        }
        Ok(Operand::Since(self.counters.add(outcome)))
    }
}

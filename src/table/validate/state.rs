//! Checks the variables of `[state]`, and the steps that change them.

use super::Faults;
use super::cell::Scope;
use crate::error::{Error, Result, brief};
use crate::formula::{Assignment, whole};
use crate::number::{Ratio, narrow_char};
use crate::table::draft::{Draft, VariableDraft, Written};
use crate::table::mode::Mode;
use crate::table::rules::{Checked, Operand, Step, Variable, inputs};

pub(super) fn add_variables(rules: &mut Checked, draft: &Draft, faults: &mut Faults) {
    for variable in &draft.state {
        let Some((variable, start)) = faults.attempt(|| read(rules, draft, variable)) else {
            continue;
        };
        rules.variables.push(variable);
        rules.layout.add_variable(start);
    }
}

/// With its start, if that is the same in every scenario.
fn read(rules: &Checked, file: &Draft, draft: &VariableDraft) -> Result<(Variable, Option<i64>)> {
    let VariableDraft { name: Written { text: name, place }, start: written, was } = draft;
    if rules.stat_names.get(name).is_some() || rules.list(name).is_some() || name == "rest" {
        let other = if name == "rest" { "the chance that is left" } else { "a stat" };
        return Err(Error::invalid(format!("`{}` is both {other} and a variable", brief(name)))
            .cure("give the variable another name; it may start at a stat")
            .at(place));
    }
    let start =
        Scope::new(rules, file, None).without_dice(written, "a variable's start")?.term.expr;
    let constant = start.plain().map(|start| whole(name, start)).transpose();
    let was = was.iter().map(|name| name.text.clone()).collect();
    Ok((Variable { place: place.clone(), start, was }, constant.map_err(|e| e.at(&written.place))?))
}

pub(super) fn steps(scope: &mut Scope<'_>, written: &[Written]) -> Result<Box<[Step]>> {
    scope.in_steps(|scope| {
        let step = |Written { text, place }: &Written| match refilled(text) {
            Some(table) => refill(scope, &table).map_err(|error| error.at(place)),
            None => {
                let assignment = Assignment::parse(text, place.as_ref(), scope)?;
                check_constant(&assignment, scope.rules.variable_names.len())?;
                Ok(Step::Assign(Box::new(assignment)))
            }
        };
        written.iter().map(step).collect()
    })
}

/// Takes a step that always comes to the same, so that its fault shows although analysis may
/// never follow its variable.
fn check_constant(step: &Assignment<Operand>, variables: usize) -> Result<()> {
    let formula = &step.formula;
    if step.variable().is_none() || formula.is_random() || !formula.inputs().is_empty() {
        return Ok(());
    }
    step.assign(formula.value(&|_| Ratio::ZERO)?, &mut vec![0; variables], &mut [])
}

/// The name in `refill(NAME)`.
fn refilled(text: &str) -> Option<String> {
    let rest = text.trim().strip_prefix("refill")?.trim_start();
    let rest = rest.strip_prefix(|c| narrow_char(c) == '(')?;
    let name = rest.strip_suffix(|c| narrow_char(c) == ')')?.trim();
    Some(name.trim_matches(|c| "\"'“”‘’".contains(c)).into())
}

fn refill(scope: &Scope<'_>, name: &str) -> Result<Step> {
    let number = scope.rules.table_names.find("table", name)?;
    let table = &scope.draft.tables[number];
    let is_bag = table.mode.as_ref().is_some_and(|mode| mode.text == Mode::Bag.name());
    if is_bag || table.no_repeats.is_some() {
        return Ok(Step::Refill(number));
    }
    Err(Error::invalid(format!("table `{}` has nothing to put back", brief(name)))
        .cure("`refill` is for a bag, or for a table with `no_repeats`"))
}

impl Checked {
    /// Where each variable starts, for these stats.
    pub(in crate::table) fn starts(&self, stats: &[Ratio]) -> Result<Box<[i64]>> {
        let start = |(name, Variable { start, place, .. }): (&str, &Variable)| {
            let value = start.value(&inputs(stats, &[]))?;
            whole(name, &value).map_err(|error| error.at(place))
        };
        self.variable_names.iter().zip(&self.variables).map(start).collect()
    }
}

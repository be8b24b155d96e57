//! The table, duel or plan whose figures are measured, with the number in it that moves.

use std::collections::BTreeMap;

use crate::analysis::figure::{Figure, Scored};
use crate::budget::Budget;
use crate::duel::{Duel, Plan};
use crate::error::{Error, Result};
use crate::formula::whole;
use crate::number::{Quantity, Ratio, Typed, Unit};
use crate::report::{Choices, Context, Source};
use crate::table::{Checked, Table};

#[derive(Clone)]
pub enum Subject {
    Table(Table),
    Duel(Duel),
    Plan(Plan),
}

/// What one solve gives.
pub struct Scores {
    pub score: Quantity,
    /// By the value that the variable starts at.
    pub others: BTreeMap<Ratio, Quantity>,
    pub is_chance: bool,
    pub notes: Vec<String>,
}

fn is_variable_of(rules: &Checked, name: &str) -> Result<bool> {
    if rules.variable_names.get(name).is_some() {
        Ok(true)
    } else {
        rules.stat(name).map(|_| false)
    }
}

impl Subject {
    pub fn of(
        figure: &Figure,
        source: &Source,
        choices: &Choices,
        context: &Context,
    ) -> Result<Self> {
        let Figure::Score(scored) = figure else {
            return Ok(Self::Table(choices.table(source, context)?.0));
        };
        match (scored, source.document.duel().is_ok(), source.document.plan().is_ok()) {
            (Some(Scored::Duel), ..) | (None, true, false) => {
                choices.duel(source, context).map(Self::Duel)
            }
            (Some(Scored::Plan), ..) | (None, false, true) => {
                choices.plan(source, context).map(Self::Plan)
            }
            (None, true, true) => {
                Err(Error::invalid("the file has a duel and a plan, and each has a score")
                    .cure("write score(duel) or score(plan)"))
            }
            (None, false, false) => Err(Error::invalid("there is no duel or plan to have a score")
                .cure(
                    "add a [duel] or a [plan] section, or ask for a table's figure, such as damage",
                )),
        }
    }

    /// Its name, with the scenario.
    pub fn title(&self, choices: &Choices) -> String {
        match self {
            Self::Table(table) => choices.subject(table),
            Self::Duel(duel) => duel.sides().join(" against ") + &choices.described(),
            Self::Plan(_) => format!("the best plan{}", choices.described()),
        }
    }

    /// Whether a name is that of a variable. It fails unless that or a stat has it.
    pub fn is_variable(&self, name: &str) -> Result<bool> {
        match self {
            Self::Table(table) => is_variable_of(table.checked(), name),
            Self::Plan(plan) => is_variable_of(&plan.rules.0, name),
            Self::Duel(duel) => match (duel.clone().set(name, 0), duel.clone().at(name, 0)) {
                (Ok(_), _) => Ok(false),
                (_, Ok(_)) => Ok(true),
                (Err(no_stat), Err(other)) => {
                    Err(if no_stat.names("at") { other } else { no_stat })
                }
            },
        }
    }

    pub fn with_base(&self, stat: &str, value: &Ratio, is_percent: bool) -> Result<Self> {
        let unit = if is_percent { Unit::Percent } else { Unit::Bare };
        let typed = Typed { value: value.clone(), unit };
        Ok(match self {
            Self::Table(table) => Self::Table(
                table.in_scenario(table.scenario.to_builder().set(stat, typed).build()?),
            ),
            Self::Duel(duel) => Self::Duel(duel.clone().set(stat, typed)?),
            Self::Plan(plan) => {
                let scenario = plan.scenario()?.to_builder().set(stat, typed).build()?;
                Self::Plan(plan.clone().in_scenario(&scenario)?)
            }
        })
    }

    pub fn with_start(&self, variable: &str, value: &Ratio) -> Result<Self> {
        Ok(match self {
            Self::Table(table) => {
                Self::Table(table.with_variables(&[(variable, whole(variable, value)?)]))
            }
            Self::Duel(duel) => Self::Duel(duel.clone().at(variable, value.clone())?),
            Self::Plan(plan) => Self::Plan(plan.clone().at(variable, value.clone())?),
        })
    }

    /// Solves a duel or a plan, and with `others` also from these starts of a variable.
    pub fn scores(
        &self,
        others: Option<(&str, &[i64])>,
        budget: &Budget,
    ) -> Result<Option<Scores>> {
        Ok(match self.clone() {
            Self::Table(_) => None,
            Self::Duel(duel) => {
                let duel = others
                    .into_iter()
                    .try_fold(duel, |duel, (name, starts)| duel.with_starts(name, starts))?;
                let solution = duel.solve(budget)?;
                let others = solution.curve().into_iter().flat_map(|curve| curve.1);
                Some(Scores {
                    score: solution.score().clone(),
                    others: others
                        .map(|(start, it)| ((*start).into(), it.score().clone()))
                        .collect(),
                    is_chance: true,
                    notes: solution.notes().to_vec(),
                })
            }
            Self::Plan(plan) => {
                let plan = others
                    .into_iter()
                    .fold(plan, |plan, (name, starts)| plan.with_starts(name, starts));
                let solution = plan.solve(budget)?;
                let others = solution.curve.iter().flat_map(|curve| &curve.1);
                Some(Scores {
                    score: solution.score().clone(),
                    others: others
                        .filter_map(|(start, it)| Some((start.clone(), it.0.clone()?)))
                        .collect(),
                    is_chance: solution.is_chance(),
                    notes: Vec::new(),
                })
            }
        })
    }
}

//! What is measured, of which table or duel, and the number that moves.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Once;

use crate::analysis::figure::{Aim, Figure, Target};
use crate::budget::Budget;
use crate::duel::{Duel, DuelSolution};
use crate::error::{Error, ErrorKind, Result, brief};
use crate::formula::whole;
use crate::message::{Message, message, setting};
use crate::number::{self, Number, Quantity, Ratio, Typed};
use crate::report::labels::Labels;
use crate::report::plot::Unit;
use crate::report::text::{grouped, probability, rounded};
use crate::report::{Choices, Context, Source};
use crate::table::Table;

const MOST_FIGURES: usize = 32;

/// What `tune` and `sweep` both ask.
pub struct Asked<'a> {
    pub stat: &'a str,
    /// Each is `FIGURE` or `FIGURE = X`.
    pub figures: &'a [String],
    pub until: Option<&'a str>,
    pub hp: Option<&'a str>,
    pub next: bool,
}

enum Subject {
    Table(Table),
    /// With the scores that one solve gave for other starts too.
    Duel(Duel, BTreeMap<Ratio, Quantity>),
}

pub struct Gauge {
    subject: Subject,
    /// The table or the sides, with the scenario.
    pub title: String,
    pub labels: Labels,
    pub figures: Vec<Figure>,
    pub targets: Vec<Option<Target>>,
    pub aim: Option<Aim>,
    is_next: bool,
    pub stat: String,
    /// Whether it is the start of a variable that moves.
    pub is_variable: bool,
    pub unit: Unit,
    pub context: Context,
    noted: Once,
}

/// A number of the question, and whether it is a percentage.
pub fn read(name: &'static str, number: impl Number) -> Result<(Ratio, bool)> {
    number.read().map_err(|error| error.during(format_args!("for `{name}`")))
}

impl Asked<'_> {
    /// The goal or the kill, once the figures are seen to go with it and with each other.
    fn aim(&self, figures: &[Figure]) -> Result<Option<Aim>> {
        let (until, hp) = (setting("until"), setting("hp"));
        let of_wait = figures.iter().find(|figure| figure.is_of_wait());
        if figures.contains(&Figure::Score) && figures.iter().any(|it| *it != Figure::Score) {
            return Err(Error::invalid(
                "`score` is a duel's or a plan's, and the other figures are a table's",
            )
            .cure("ask for them in two sweeps"));
        }
        if self.next && !figures.iter().any(Figure::is_of_roll) {
            return Err(Error::invalid(format!(
                "`{}` is no figure of the coming roll",
                brief(&figures[0])
            ))
            .cure(message!["leave out ", setting("next")]));
        }
        match (of_wait, self.until, self.hp) {
            (None, None, None) => Ok(None),
            (Some(_), Some(goal), None) => Ok(Some(Aim::Goal(goal.into()))),
            (Some(_), None, Some(points)) => Ok(Some(Aim::Kill(read("hp", points)?.0))),
            (_, Some(_), Some(_)) => {
                Err(Error::invalid("a wait is for a goal or for a kill, not both").cure(message![
                    "leave out ",
                    until,
                    " or ",
                    hp
                ]))
            }
            (Some(figure), ..) => Err(Error::invalid(format!(
                "`{figure}` is a figure of a wait, and there is nothing to wait for"
            ))
            .cure(message!["give ", until.to("GOAL"), " or ", hp.to("N")])),
            (None, goal, _) => {
                let given = if goal.is_some() { until } else { hp };
                let whose =
                    if figures[0] == Figure::Score { "the file's own goal" } else { "one roll" };
                Err(Error::invalid(message![
                    format!("`{}` is a figure of {whose}, so ", brief(&figures[0])),
                    given.clone(),
                    " has no effect"
                ])
                .cure(message![
                    "leave out ",
                    given,
                    ", or ask for mean, p90 or within(N)"
                ]))
            }
        }
    }
}

impl Gauge {
    /// `is_percent` says how the range of the stat was written.
    pub fn new(
        asked: &Asked<'_>,
        is_percent: bool,
        (source, choices, context): (&Source, &Choices, &Context),
    ) -> Result<Self> {
        if asked.figures.len() > MOST_FIGURES {
            return Err(Error::limit(format!("the figures pass the limit of {MOST_FIGURES}"))
                .cure("ask for fewer at a time"));
        }
        let figures = asked.figures.iter().map(|figure| Figure::with_target(figure));
        let (figures, targets): (Vec<_>, _) = figures.collect::<Result<_>>()?;
        let (aim, stat) = (asked.aim(&figures)?, asked.stat);
        let (subject, title, labels, is_variable) = if figures.contains(&Figure::Score) {
            let duel = choices.duel(source, context)?;
            let is_variable = match duel.clone().set(stat, 0) {
                Ok(_) => false,
                Err(error) => duel
                    .clone()
                    .at(stat, 0)
                    .map(|_| true)
                    .map_err(|other| if error.names("at") { other } else { error })?,
            };
            let title = duel.sides().join(" against ") + &choices.described();
            (Subject::Duel(duel, BTreeMap::new()), title, Labels::default(), is_variable)
        } else {
            let table = choices.table(source, context)?.0;
            let is_variable = table.checked().variable_names.get(stat).is_some();
            if !is_variable {
                table.checked().stat(stat)?;
            }
            let (title, labels) = (choices.subject(&table), Labels::of(&table));
            (Subject::Table(table), title, labels, is_variable)
        };
        let plain = if is_variable { Unit::Whole } else { Unit::Number };
        Ok(Self {
            subject,
            title,
            labels,
            figures,
            targets,
            aim,
            is_next: asked.next,
            stat: stat.into(),
            is_variable,
            unit: if is_percent { Unit::Percent } else { plain },
            context: context.clone(),
            noted: Once::new(),
        })
    }

    pub fn table(&self) -> Option<&Table> {
        if let Subject::Table(table) = &self.subject { Some(table) } else { None }
    }

    /// Whose score is measured.
    pub fn scorer(&self) -> Option<&str> {
        if let Subject::Duel(duel, _) = &self.subject { Some(duel.sides()[0]) } else { None }
    }

    /// Which rolls the figures of one roll are about, if that needs saying.
    pub fn span(&self) -> Option<&'static str> {
        let matters = self.table()?.has_memory() && self.figures.iter().any(Figure::is_of_roll);
        matters.then_some(if self.is_next { "the next roll" } else { "the long run" })
    }

    /// Into how many parts a range is cut at first: the more, the less a figure costs.
    pub fn parts(&self) -> u64 {
        match self.table() {
            None => 8,
            Some(_) if self.aim.is_some() => 12,
            Some(table) if table.has_memory() || table.avoids_repeats() => 24,
            Some(table) => {
                let rules = table.checked();
                let rows =
                    rules.reached(table.number).into_iter().map(|it| rules.tables[it].rows.len());
                (100_000 / rows.sum::<usize>().max(1) as u64).clamp(8, 128)
            }
        }
    }

    /// A fight from the highest start of a variable passes through most lower ones, so one solve
    /// gives the scores of many.
    pub fn prepare(&mut self, highest: &Ratio) -> Result<()> {
        let (Subject::Duel(duel, _), true) = (&self.subject, self.is_variable) else {
            return Ok(());
        };
        let along = duel
            .clone()
            .at(&self.stat, highest.clone())
            .and_then(|duel| duel.with_curve(Some(&self.stat)));
        let solution = match along.and_then(|duel| duel.solve(&self.context.budget)) {
            Ok(solution) => solution,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The values that fail alone will say why.
            Err(_) => return Ok(()),
        };
        let others = solution.curve().into_iter().flat_map(|curve| curve.1);
        let others = others.map(|(start, opening)| ((*start).into(), opening.score().clone()));
        let known = others.chain([(highest.clone(), self.score(&solution))]).collect();
        self.subject = Subject::Duel(duel.clone(), known);
        Ok(())
    }

    /// Each figure at a value. All the work inside it shows as this one step of a `stage`.
    pub fn at(
        &self,
        value: &Ratio,
        stage: &'static str,
        (done, total): (u64, u64),
    ) -> Result<Vec<Option<Quantity>>> {
        let outer = self.context.budget.clone();
        outer.report(stage, done, Some(total))?;
        let budget: Budget =
            outer.clone().on_progress(move |_| match outer.report(stage, done, Some(total)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            });
        let (stat, is_percent) = (&*self.stat, self.unit == Unit::Percent);
        match &self.subject {
            Subject::Table(table) => {
                let table = if self.is_variable {
                    table.with_variables(&[(stat, whole(stat, value)?)])
                } else {
                    let base = (table.checked().stat(stat)?, value.clone(), is_percent);
                    table.in_scenario(table.scenario.with_bases([base])?)
                };
                table.figures(&self.figures, self.aim.as_ref(), self.is_next, &budget)
            }
            Subject::Duel(duel, known) => {
                let solve = || {
                    let unit = if is_percent { number::Unit::Percent } else { number::Unit::Bare };
                    let (duel, value) = (duel.clone(), Typed { value: value.clone(), unit });
                    let duel =
                        if self.is_variable { duel.at(stat, value) } else { duel.set(stat, value) };
                    duel?.solve(&budget).map(|solution| self.score(&solution))
                };
                let score = known.get(value).cloned().map_or_else(solve, Ok)?;
                Ok(vec![Some(score); self.figures.len()])
            }
        }
    }

    /// The notes of one solution are those of all.
    fn score(&self, solution: &DuelSolution) -> Quantity {
        self.noted.call_once(|| solution.notes().iter().for_each(|note| self.context.note(note)));
        solution.score().clone()
    }

    /// Says at which value an error came.
    pub fn blame(&self, error: &Error, value: &Ratio) -> Error {
        error.clone().during(format_args!("when {}", self.named(value)))
    }

    /// Fails if every value did. An error that is the same at all of them is not about the value.
    pub fn check_any<'a>(
        &self,
        errors: impl IntoIterator<Item = (Ratio, Option<&'a Error>)>,
    ) -> Result<()> {
        let all: Option<Vec<_>> =
            errors.into_iter().map(|(value, error)| Some((value, error?))).collect();
        let Some(all @ [(value, first), ..]) = all.as_deref() else { return Ok(()) };
        let is_constant = all.iter().all(|(_, error)| error.message() == first.message());
        Err(if is_constant { (*first).clone() } else { self.blame(first, value) })
    }

    pub fn value(&self, value: &Ratio) -> String {
        self.unit.show(value, 14)
    }

    /// Such as `crit = 5%`.
    pub fn named(&self, value: &Ratio) -> String {
        format!("{} = {}", self.stat, self.value(value))
    }

    pub fn unit_of(&self, figure: &Figure) -> Unit {
        match figure {
            Figure::Chance(_) | Figure::Within(_) | Figure::Score => Unit::Percent,
            Figure::Percentile(_) => Unit::Whole,
            _ => Unit::Number,
        }
    }

    /// A figure as the other reports write it.
    pub fn shown(&self, figure: &Figure, found: &Quantity) -> String {
        if self.unit_of(figure) == Unit::Percent { probability(found) } else { rounded(found, 6) }
    }

    /// Such as `banner: rolls until got(a) >= 1`, to start a heading.
    pub fn heading(&self) -> String {
        match &self.aim {
            None => format!("{}:", self.title),
            Some(Aim::Goal(goal)) => format!("{}, rolls until {goal}:", self.title),
            Some(aim) => format!("{}, swings {}:", self.title, aim.words(&self.labels, "")),
        }
    }

    /// A remark on the values, in rising order, at which something is so. `cause` is the first one's.
    pub fn remark(
        &self,
        values: &[Ratio],
        what: &str,
        cause: impl Into<Message>,
    ) -> Option<String> {
        let place = match values {
            [] => return None,
            [only] => format!("At {}", self.named(only)),
            [first, .., last] => format!(
                "At {} values from {} to {}",
                grouped(values.len()),
                self.named(first),
                self.value(last)
            ),
        };
        Some(self.context.say(message![format!("{place} {what}: "), cause, "."]))
    }

    /// The same for the values that failed.
    pub fn failures<'a>(&self, errors: impl Iterator<Item = (Ratio, &'a Error)>) -> Option<String> {
        let (values, errors): (Vec<_>, Vec<_>) = errors.unzip();
        let what = if values.len() > 1 {
            "there is an error, the first being"
        } else {
            "there is an error"
        };
        self.remark(&values, what, errors.first()?.cause())
    }
}

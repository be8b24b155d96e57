//! What is measured, and how it is read at one value of the stat.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::asked::Asked;
use super::subject::{Scores, Subject};
use crate::analysis::figure::{Aim, Figure, Target};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::formula::whole;
use crate::message::{Message, message};
use crate::number::{Quantity, Ratio};
use crate::report::labels::Labels;
use crate::report::plot::Unit;
use crate::report::text::{grouped, probability, rounded};
use crate::report::{Choices, Context, Source};
use crate::table::Table;

const MOST_FIGURES: usize = 32;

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
    /// The scores that one solve gave for many starts.
    known: BTreeMap<Ratio, Quantity>,
    /// Whether a score is a chance, once one has been found.
    is_chance: OnceLock<bool>,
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
        let subject = Subject::of(&figures[0], source, choices, context)?;
        let (title, is_variable) = (subject.title(choices), subject.is_variable(stat)?);
        let labels = if let Subject::Table(table) = &subject {
            Labels::of(table)
        } else {
            Labels::default()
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
            known: BTreeMap::new(),
            is_chance: OnceLock::new(),
        })
    }

    pub fn table(&self) -> Option<&Table> {
        if let Subject::Table(table) = &self.subject { Some(table) } else { None }
    }

    /// Whose score is measured.
    pub fn scorer(&self) -> Option<&str> {
        if let Subject::Duel(duel) = &self.subject { Some(duel.sides()[0]) } else { None }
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

    /// Play from one start of a variable passes through much of that from others, so one solve gives
    /// the scores of all these values, which rise.
    pub fn prepare(&mut self, values: &[Ratio]) -> Result<()> {
        const MOST_STARTS: usize = 4096;
        let starts: Vec<_> =
            values.iter().filter_map(|value| whole(&self.stat, value).ok()).collect();
        let (Some(highest), true) =
            (values.last(), self.is_variable && starts.len() <= MOST_STARTS)
        else {
            return Ok(());
        };
        let subject = self.subject.with_start(&self.stat, highest);
        match subject.and_then(|it| it.scores(Some((&self.stat, &starts)), &self.context.budget)) {
            Ok(Some(scores)) => {
                self.learn(&scores);
                self.known = scores.others;
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The values that fail alone will say why.
            Ok(None) | Err(_) => {}
        }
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
        if let Some(score) = self.known.get(value) {
            return Ok(vec![Some(score.clone()); self.figures.len()]);
        }
        let subject = match self.is_variable {
            true => self.subject.with_start(&self.stat, value)?,
            false => self.subject.with_base(&self.stat, value, self.unit == Unit::Percent)?,
        };
        if let Subject::Table(table) = subject {
            return table.figures(&self.figures, self.aim.as_ref(), self.is_next, &budget);
        }
        let scores = subject.scores(None, &budget)?.inspect(|scores| self.learn(scores));
        Ok(vec![scores.map(|scores| scores.score); self.figures.len()])
    }

    /// What one solution says of itself goes for all.
    fn learn(&self, scores: &Scores) {
        self.is_chance.get_or_init(|| {
            scores.notes.iter().for_each(|note| self.context.note(note));
            scores.is_chance
        });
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
            Figure::Chance(_) | Figure::Within(_) => Unit::Percent,
            Figure::Score(_) if self.is_chance.get() != Some(&false) => Unit::Percent,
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

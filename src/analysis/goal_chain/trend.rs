//! How far a goal still lies ahead of a search, by the pace at which its totals have risen.

use crate::analysis::goal::{Goal, Position, Subject};
use crate::analysis::horizon::NO_HORIZON;
use crate::analysis::joint::Total;
use crate::formula::Reach;
use crate::number::Ratio;
use crate::table::{DAMAGE, Table, VALUE};

pub(super) struct Trend<'a> {
    goal: &'a Goal<'a>,
    /// The most of each total, and of each variable, that the rolls so far reach.
    now: &'a Position,
    /// What has risen in the last stretch of rolls, and by how much.
    rises: Vec<(Subject, Ratio)>,
}

impl<'a> Trend<'a> {
    /// `None` if nothing has risen.
    pub(super) fn between(
        goal: &'a Goal<'a>,
        before: &Position,
        now: &'a Position,
    ) -> Option<Self> {
        let counts = (0..goal.counted.len()).map(Subject::Count);
        let variables = goal.variables.iter().map(|&it| Subject::Variable(it));
        let mut rises = Vec::new();
        for subject in counts.chain([DAMAGE, VALUE].map(Subject::Amount)).chain(variables) {
            let rise = (subject, subject.held(now) - subject.held(before));
            if !rise.1.is_zero() && !rises.contains(&rise) {
                rises.push(rise);
            }
        }
        (!rises.is_empty()).then_some(Self { goal, now, rises })
    }

    /// About how many more such stretches it takes until any total makes a difference to the goal.
    /// It is 0 if that is not known.
    pub(super) fn stretches(&self) -> f64 {
        let tries = std::iter::successors(Some(1.0_f64), |it| Some((1.1 * it).ceil()));
        let last =
            tries.take_while(|&it| it < 1e16 && self.is_short(it as u64)).last().unwrap_or(0.0);
        if last < 1e15 { last } else { 0.0 }
    }

    /// Whether all totals are short of their marks after so many more stretches.
    fn is_short(&self, stretches: u64) -> bool {
        let (goal, (mut gain, mut variables)) = (self.goal, self.now.clone());
        let is_below = |(subject, rise): &(Subject, Ratio)| {
            let now = subject.held(self.now);
            let later = &now + rise * Ratio::from(stretches);
            let whole = later.to_i64().unwrap_or(i64::MAX);
            match *subject {
                Subject::Count(place) => {
                    gain.counts[place] = whole.unsigned_abs();
                    gain.counts[place] < goal.counted[place].1
                        && goal.counted[place].1 != NO_HORIZON
                }
                Subject::Amount(which) => {
                    gain.amount_mut(which).clone_from(&later);
                    matches!(&goal.totals[which].0, Total::UpTo(most) if later < *most)
                }
                Subject::Variable(variable) => {
                    variables[variable] = whole;
                    !(goal.observer)(variable, &Reach::moving(Some(now), Some(later))).varies()
                }
            }
        };
        self.rises.iter().all(is_below) && matches!((goal.holds)(&gain, &variables), Ok(false))
    }

    /// What grows, and a cure.
    pub(super) fn called(&self, table: &Table) -> (String, &'static str) {
        let names: Vec<_> =
            self.rises.iter().take(3).map(|it| self.goal.called(it.0, table)).collect();
        match &names[..] {
            [only] => (only.clone(), "choose a nearer goal or coarser amounts"),
            _ => (
                format!("the joint total of {}", names.join(" and ")),
                "ask about one total at a time, or use coarser amounts",
            ),
        }
    }
}

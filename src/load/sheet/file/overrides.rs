//! The conditional formats that override how a cell's number is shown.

use std::rc::Rc;

use super::condition::{Area, Condition};
use super::format::{Format, Reading};
use crate::error::Result;
use crate::load::sheet::grid::{AsChance, past};

/// One rule of conditional formatting.
pub(super) struct Rule {
    pub(super) condition: Condition,
    /// Most rules only change colours.
    pub(super) format: Option<Format>,
    /// Whether no later rule applies where it holds.
    pub(super) stops: bool,
}

impl Rule {
    /// A format without digits hides the number, and leaves its meaning.
    pub(super) fn new(condition: Condition, format: Option<Format>, stops: bool) -> Self {
        Self { condition, format: format.filter(|format| !format.is_wordy), stops }
    }
}

/// A sheet's rules, in the order in which they are tried.
#[derive(Default)]
pub(super) struct Rules(Vec<(Rc<[Area]>, Rule)>);

/// The tests of rules that one file has taken, since each number meets each rule.
#[derive(Default)]
pub(super) struct Effort(usize);

impl Effort {
    pub(super) fn add(&mut self, tests: usize) -> Result<()> {
        self.0 += tests;
        if self.0 > 200_000_000 {
            return Err(past("200 million tests of conditional formats"));
        }
        Ok(())
    }
}

impl Rules {
    pub(super) fn new(mut rules: Vec<(Rc<[Area]>, Rule)>) -> Self {
        let last = rules.iter().rposition(|(_, rule)| rule.format.is_some());
        rules.truncate(last.map_or(0, |last| last + 1));
        rules.retain(|(_, rule)| rule.stops || rule.format.is_some());
        Self(rules)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that cover a cell.
    pub(super) fn at(&self, at: (usize, usize), effort: &mut Effort) -> Result<Vec<&Rule>> {
        let mut found = Vec::new();
        for (areas, rule) in &self.0 {
            effort.add(1 + areas.len())?;
            if areas.iter().any(|area| area.rows.contains(&at.0) && area.columns.contains(&at.1)) {
                found.push(rule);
            }
        }
        Ok(found)
    }
}

/// The reading of a number under `rules`, where its own format gives `own`. A rule that cannot be
/// evaluated matters only if it would change the reading.
pub(super) fn under<'a>(
    rules: impl IntoIterator<Item = &'a Rule>,
    value: f64,
    own: Reading,
    effort: &mut Effort,
) -> Result<Reading> {
    /// Reading a number takes about so many tests' time.
    const READING: usize = 50;
    let (mut possible, mut chosen) = (Vec::new(), None);
    for Rule { condition, format, stops } in rules {
        let holds = condition.holds(value);
        effort.add(if holds.is_some() { 1 } else { READING })?;
        match (holds, format) {
            (Some(false), _) => {}
            (_, None) if !stops => {}
            (Some(true), format) => {
                chosen = format.as_ref().map(|format| format.read(value));
                break;
            }
            (None, format) => {
                possible.push(format.as_ref().map_or_else(|| own.clone(), |it| it.read(value)));
            }
        }
    }
    let reading = chosen.as_ref().unwrap_or(&own);
    if possible.iter().all(|other| other == reading) {
        return Ok(chosen.unwrap_or(own));
    }
    let cause = "a conditional format may show this cell in another unit, by a formula that only a spreadsheet can evaluate";
    Ok(Reading { as_chance: Some(AsChance::Doubt(cause.into())), ..own })
}

//! Conditions on a cell's number, and the conditional formats that change how it is shown.

use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use super::format::{Format, Reading, stored};
use crate::error::Result;
use crate::load::sheet::grid::{AsChance, column_of, past};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condition {
    Always,
    /// Whether it holds below the number, at it and above it.
    Compare([bool; 3], f64),
    /// Whether it holds from the one number to the other, or else outside.
    Between(bool, f64, f64),
    /// It takes a spreadsheet to evaluate it.
    Unknown,
}

fn operand(text: &str) -> Option<f64> {
    let percent = text.trim().strip_suffix('%');
    percent.map_or_else(|| stored(text), |number| stored(&format!("{number}e-2")))
}

impl Condition {
    pub(super) const ZERO: Self = Self::Compare([false, true, false], 0.0);

    /// Such as `<=0.5`.
    pub(super) fn comparison(text: &str) -> Self {
        let text = text.trim();
        let number = text.trim_start_matches(['<', '>', '=', '!']);
        let holds = match &text[..text.len() - number.len()] {
            "<" => [true, false, false],
            "<=" => [true, true, false],
            "=" | "==" => [false, true, false],
            "<>" | "!=" => [true, false, true],
            ">=" => [false, true, true],
            ">" => [false, false, true],
            _ => return Self::Unknown,
        };
        operand(number).map_or(Self::Unknown, |number| Self::Compare(holds, number))
    }

    pub(super) fn between(is_inside: bool, one: &str, other: &str) -> Self {
        let ends = operand(one).zip(operand(other));
        ends.map_or(Self::Unknown, |(a, b)| Self::Between(is_inside, a.min(b), a.max(b)))
    }

    /// A formula that is written for the cell `base`, and moves with each cell of `areas`. It is
    /// known if it compares that very cell, as in `B2<0.01`, `$B2<0.01` or `[.B2]<0.01`.
    pub(super) fn formula(text: &str, base: (usize, usize), areas: &[Area]) -> Self {
        let (name, test) = text.split_at(text.find(['<', '>', '=']).unwrap_or(0));
        let name = name.trim().trim_start_matches("[.").trim_end_matches(']');
        let is_in_column = |area: &Area| area.columns == (base.1..base.1 + 1);
        let is_one_column = matches!(areas.len(), 1..=100) && areas.iter().all(is_in_column);
        let name = name.strip_prefix('$').filter(|_| is_one_column).unwrap_or(name);
        if position(name) == Some(base) { Self::comparison(test) } else { Self::Unknown }
    }

    pub(super) fn holds(self, value: f64) -> Option<bool> {
        Some(match self {
            Self::Always => true,
            Self::Compare([below, at, above], number) => match value.partial_cmp(&number)? {
                Ordering::Less => below,
                Ordering::Equal => at,
                Ordering::Greater => above,
            },
            Self::Between(is_inside, low, high) => (low..=high).contains(&value) == is_inside,
            Self::Unknown => return None,
        })
    }
}

/// The row and the column of a name such as `B3`, counted from 0.
pub(super) fn position(name: &str) -> Option<(usize, usize)> {
    let (letters, digits) = name.split_at(name.bytes().take_while(u8::is_ascii_uppercase).count());
    let row = digits.parse::<u32>().ok().and_then(|row| (row as usize).checked_sub(1));
    row.zip(column_of(letters))
}

pub(super) struct Area {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

impl Area {
    /// Each area of a list such as `B2:B9 D:D` or `'My drops'.B2:'My drops'.B9`.
    pub(super) fn list(text: &str) -> Vec<Self> {
        let unquoted: String = text.split('\'').step_by(2).collect::<String>().replace('$', "");
        let corner = |name: &str, far: usize| {
            let name = name.rsplit('.').next()?;
            let whole_row = || Some((name.parse::<u32>().ok()?.checked_sub(1)? as usize, far));
            position(name).or_else(|| Some((far, column_of(name)?))).or_else(whole_row)
        };
        let area = |text: &str| {
            let (from, to) = text.split_once(':').unwrap_or((text, text));
            let (from, to) = (corner(from, 0)?, corner(to, u32::MAX as usize - 1)?);
            Some(Self { rows: from.0..to.0 + 1, columns: from.1..to.1 + 1 })
        };
        unquoted.split_whitespace().filter_map(area).collect()
    }
}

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

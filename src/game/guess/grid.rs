//! A game's values on a box of positions: the whole, which checks a rule, and the near part, which
//! suggests one.

use dashu_int::UBig;

use super::Subject;
use super::axis::Axis;
use super::text::spelled;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::formula::{Formula, Names, Query};
use crate::game::limits::{check_memory, roughly};
use crate::game::outcome::GameOutcome;
use crate::number::Ratio;

/// The default limit on the positions that a rule is checked on.
const MOST_CHECKED: u64 = 100_000_000;

/// A game that can be mapped as far as a guess needs.
pub(crate) trait Tabulate {
    /// Gives `cell` the outcome and any Grundy value of each position in order, with the last axis
    /// running fastest. A map that `is_extra` only adds to the evidence, so the game should refuse
    /// it rather than work for long.
    fn tabulate(
        &mut self,
        axes: &[Axis],
        is_extra: bool,
        cell: &mut dyn FnMut(GameOutcome, Option<u64>),
    ) -> Result<()>;
}

pub struct Grid {
    pub axes: Vec<Axis>,
    /// `DRAWN`, or else the Grundy value, for which 1 stands in where only a win is known.
    cells: Vec<u32>,
}

const DRAWN: u32 = u32::MAX;

impl Grid {
    /// A map at least twice as wide as `asked`, and `least` wide. Short stretches mislead, so it is
    /// widened further while it is small. An axis of one value beside others is left as it is.
    pub fn around(
        asked: &[Axis],
        least: u64,
        game: &mut dyn Tabulate,
        budget: &Budget,
    ) -> Result<Self> {
        let varying = asked.iter().filter(|axis| axis.width > 1).count();
        let widened = |axes: &[Axis], width: &dyn Fn(&Axis) -> u64| -> Vec<Axis> {
            let width = |axis: &Axis| if axis.width == 1 && varying > 0 { 1 } else { width(axis) };
            axes.iter().map(|axis| Axis { width: width(axis), ..axis.clone() }).collect()
        };
        // Counting from near 0, twice as wide should also reach twice as far.
        let before = |axis: &Axis| u64::try_from(axis.first).map_or(0, |n| n.min(axis.width));
        let doubled = |axis: &Axis| axis.width.saturating_add(before(axis)).saturating_mul(2);
        let axes = widened(asked, &|axis| doubled(axis).max(least));
        let mut grid = Self::of(axes, false, game, budget)?;
        let ample = match grid.varying().count() {
            1 => 4096,
            2 => 128,
            3 => 32,
            4 => 12,
            5 => 8,
            _ => 0,
        };
        while grid.varying().any(|axis| axis.width < ample) {
            let axes = widened(&grid.axes, &|axis| axis.width.max(ample.min(2 * axis.width)));
            match Self::of(axes, true, game, budget) {
                Ok(wider) => grid = wider,
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(_) => break,
            }
        }
        Ok(grid)
    }

    fn of(
        axes: Vec<Axis>,
        is_extra: bool,
        game: &mut dyn Tabulate,
        budget: &Budget,
    ) -> Result<Self> {
        let count: UBig = axes.iter().map(|axis| UBig::from(axis.width)).product();
        let most = if is_extra { 1 << 20 } else { budget.max_cells.unwrap_or(MOST_CHECKED) };
        let Some(count) = u64::try_from(&count).ok().filter(|&count| count <= most) else {
            let cause = format!(
                "a rule would have to be checked on {} positions, past the limit of {most}",
                roughly(&count)
            );
            return Err(Error::limit(cause).cure_or_raise("use smaller numbers", "max_cells"));
        };
        check_memory(4 * u128::from(count))?;
        let mut cells = Vec::with_capacity(count as usize);
        game.tabulate(&axes, is_extra, &mut |outcome, grundy| {
            cells.push(match outcome {
                GameOutcome::Draw => DRAWN,
                GameOutcome::Lose => 0,
                GameOutcome::Win => grundy.map_or(1, |value| value as u32),
            });
        })?;
        assert_eq!(cells.len() as u64, count, "a map has each position once");
        Ok(Self { axes, cells })
    }

    fn varying(&self) -> impl Iterator<Item = &Axis> {
        self.axes.iter().filter(|axis| axis.width > 1)
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn has(&self, subject: Subject) -> bool {
        (0..self.len()).any(|index| self.value(index, subject) != 0)
    }

    /// What a rule should give for a cell.
    fn value(&self, index: usize, subject: Subject) -> i64 {
        match subject {
            Subject::Lost => (self.cells[index] == 0).into(),
            Subject::Drawn => (self.cells[index] == DRAWN).into(),
            Subject::Grundy => self.cells[index].into(),
        }
    }

    /// Whether `rule`, read as any formula is, gives every cell its value.
    pub fn obeys(&self, rule: &str, subject: Subject, budget: &Budget) -> Result<bool> {
        let Some(rule) = Rule::parse(rule, &self.axes) else { return Ok(false) };
        let mut at: Vec<i64> = self.axes.iter().map(|axis| axis.first).collect();
        for index in 0..self.len() {
            if index % 1024 == 0 {
                budget.report("checking a rule", index as u64, Some(self.len() as u64))?;
            }
            if rule.value(&at) != Some(self.value(index, subject)) {
                return Ok(false);
            }
            advance(&mut at, &self.axes);
        }
        Ok(true)
    }
}

/// Steps to the next position of a box.
pub fn advance(at: &mut [i64], axes: &[Axis]) {
    for (at, axis) in at.iter_mut().zip(axes).rev() {
        if *at < axis.last() {
            *at += 1;
            return;
        }
        *at = axis.first;
    }
}

/// A formula of the axes.
struct Rule(Formula<usize>);

struct Columns<'a>(&'a [Axis]);

impl Names for Columns<'_> {
    type Meaning = usize;

    fn variable(&mut self, name: &str) -> Result<usize> {
        let found = self.0.iter().position(|axis| axis.name == name);
        found.ok_or_else(|| Error::invalid("a rule reads only the map's columns"))
    }

    fn query(&mut self, _: Query, _: &str) -> Result<usize> {
        Err(Error::invalid("a rule reads only the map's columns"))
    }
}

impl Rule {
    fn parse(text: &str, axes: &[Axis]) -> Option<Self> {
        Formula::parse(text, None, &mut Columns(axes)).ok().filter(|f| !f.is_random()).map(Self)
    }

    fn value(&self, at: &[i64]) -> Option<i64> {
        self.0.value(&|axis| Ratio::from(at[axis])).ok()?.to_i64()
    }
}

/// The positions that rules are fitted on: at most the near half of each axis that varies.
pub struct Sample {
    axes: Vec<Axis>,
    /// Each axis's name as a formula spells it, and its number in each position.
    pub columns: Vec<(String, Vec<i64>)>,
    /// What a rule should give in each position.
    pub values: Vec<i64>,
    pub is_condition: bool,
    /// Whether each position is so near the start that it may be an exception.
    pub is_early: Vec<bool>,
}

impl Sample {
    pub fn of(grid: &Grid, subject: Subject, most: usize) -> Self {
        let mut axes: Vec<Axis> =
            grid.varying().map(|axis| Axis { width: axis.width / 2, ..axis.clone() }).collect();
        let count = |axes: &[Axis]| axes.iter().map(|axis| axis.width).product::<u64>();
        while count(&axes) > most as u64 {
            let widest = axes.iter_mut().max_by_key(|axis| axis.width).expect("an axis varies");
            widest.width -= 1;
        }
        let early = if axes.len() == 1 { 32 } else { 8 };
        let mut sample = Self {
            columns: axes.iter().map(|axis| (spelled(&axis.name), Vec::new())).collect(),
            values: Vec::new(),
            is_condition: subject != Subject::Grundy,
            is_early: Vec::new(),
            axes,
        };
        let mut at: Vec<i64> = sample.axes.iter().map(|axis| axis.first).collect();
        for _ in 0..count(&sample.axes) {
            let offsets = || at.iter().zip(&sample.axes).map(|(at, a)| ((at - a.first) as u64, a));
            let wholes = offsets().zip(grid.varying());
            let index = wholes.fold(0, |index, ((offset, _), whole)| index * whole.width + offset);
            sample.values.push(grid.value(index as usize, subject));
            sample
                .is_early
                .push(offsets().all(|(offset, axis)| offset < early.min(axis.width / 4)));
            sample.columns.iter_mut().zip(&at).for_each(|((_, column), &at)| column.push(at));
            advance(&mut at, &sample.axes);
        }
        sample
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn position(&self, index: usize) -> Vec<i64> {
        self.columns.iter().map(|(_, column)| column[index]).collect()
    }

    /// The early positions where a rule is wrong.
    pub fn exceptions(&self, rule: &str) -> Vec<usize> {
        let rule = Rule::parse(rule, &self.axes);
        let value = |index| rule.as_ref()?.value(&self.position(index));
        let early = (0..self.len()).filter(|&index| self.is_early[index]);
        early.filter(|&index| value(index) != Some(self.values[index])).collect()
    }

    /// The condition that is true of one position alone.
    pub fn only(&self, index: usize) -> String {
        let each = self.columns.iter().map(|(name, column)| format!("{name} == {}", column[index]));
        each.collect::<Vec<_>>().join(" and ")
    }
}

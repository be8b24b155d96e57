//! What taking a row gives: worked out ahead for every way that its dice can fall, or else on
//! each roll.

use std::ops::Range;

use super::scratch::Scratch;
use super::stats::Stats;
use super::take::{NO_LABEL, NO_OUTCOME, Take};
use crate::error::{Error, Result, brief};
use crate::formula::{Compiled, Dice, Formula};
use crate::number::Ratio;
use crate::roll::{Draws, uniform};
use crate::table::rules::{Checked, Expr, Operand, Row, Step, live_inputs, repeats};
use crate::table::steps::{DAMAGE, VALUE};

/// What a row gives, apart from its `then`.
pub(super) enum Gives {
    /// Always the same take.
    Fixed,
    Diced(Box<Diced>),
    Open(Box<Open>),
}

/// A take for each way that a row's dice can fall.
pub(super) struct Diced {
    /// The values of each pick.
    sizes: Box<[u64]>,
    takes: Box<[Take]>,
}

impl Diced {
    #[inline]
    pub fn picks(&self) -> u64 {
        self.sizes.len() as u64
    }

    #[inline]
    pub fn roll(&self, draws: &mut impl Draws) -> &Take {
        let combination =
            self.sizes.iter().fold(0, |index, &size| index * size + uniform(draws, size));
        &self.takes[combination as usize]
    }

    pub fn fall(&self, fallen: &[u64]) -> Fall {
        if let Some(&faces) = self.sizes.get(fallen.len()) {
            return Fall::Die(faces);
        }
        let combination =
            self.sizes.iter().zip(fallen).fold(0, |index, (size, face)| index * size + face);
        Fall::Take(self.takes[combination as usize].clone())
    }
}

/// What follows when a row's first dice have fallen.
pub(super) enum Fall {
    /// Another die, with so many faces.
    Die(u64),
    Take(Take),
}

/// A row's compiled formulas, which are evaluated on each roll.
pub(super) struct Open {
    count: Compiled<Operand>,
    /// Its damage and its value.
    amounts: [Compiled<Operand>; 2],
    /// For each of those, whether it is worked out anew for each repeat.
    is_uneven: [bool; 2],
    steps: Box<[OpenStep]>,
    locals: usize,
    label: u32,
}

enum OpenStep {
    Assign(Compiled<Operand>),
    Refill(Range<usize>),
}

impl Open {
    fn new(rules: &Checked, row: &Row, stats: &Stats) -> Self {
        let is_uneven =
            |amount: &Expr| amount.is_random() || amount.reads_variables() || !row.steps.is_empty();
        let steps = row.steps.iter().map(|step| match step {
            Step::Assign(step) => OpenStep::Assign(stats.compile_formula(&step.formula)),
            Step::Refill(table) => OpenStep::Refill(rules.tables[*table].frame.refilled()),
        });
        let label = row.label.as_ref().and_then(|label| rules.labels.get(label));
        Self {
            count: stats.compile(&row.count),
            amounts: row.amounts().map(|amount| stats.compile_or_zero(amount)),
            is_uneven: row.amounts().map(|amount| amount.is_some_and(is_uneven)),
            steps: steps.collect(),
            locals: row.locals(),
            label: label.map_or(NO_LABEL, |label| label as u32),
        }
    }

    /// Whether all repeats give the same, and do nothing.
    #[inline]
    pub fn is_even(&self) -> bool {
        self.is_uneven == [false; 2] && self.steps.is_empty()
    }
}

/// The most combinations of dice that are listed for a row.
const MOST_TAKES: u64 = 1024;
/// The most picks of a row that is listed, and of a compiled formula.
const MOST_PICKS: usize = 12;

impl Gives {
    /// With the take, if it is fixed. A list of takes comes out of `room`.
    pub fn new(rules: &Checked, row: &Row, stats: &Stats, room: &mut usize) -> (Self, Take) {
        // Every field is named, so that a new thing for a row to do cannot be left out of a roll.
        let Row {
            count,
            damage,
            value,
            steps,
            then,
            outcome: _,
            share: _,
            when: _,
            family: _,
            label: _,
            place: _,
            was: _,
            allow: _,
        } = row;
        let open = Open::new(rules, row, stats);
        // The dice of such a row alternate with the picks of its `then`.
        let alternates = then.is_some() && !open.is_even();
        let mut formulas = damage.iter().chain(value).chain([count]);
        let is_listable =
            steps.is_empty() && !alternates && formulas.all(|expr| stats.is_constant(expr));
        let taking = Taking { row, open: &open, stats, entry: &[], falls_back: true };
        is_listable
            .then(|| taking.listed(room))
            .flatten()
            .unwrap_or_else(|| (Self::Open(Box::new(open)), Take::NOTHING))
    }
}

/// A row that is being taken, in a table whose own memory was `entry`.
pub(super) struct Taking<'a> {
    pub row: &'a Row,
    pub open: &'a Open,
    pub stats: &'a Stats,
    pub entry: &'a [u64],
    /// Whether a compiled formula that fails gives way to the plain one, or is an error.
    pub falls_back: bool,
}

impl Taking<'_> {
    /// Rolls the count, and gives all that is the same for each repeat.
    #[inline]
    pub fn begin(&self, memory: &[u64], dice: &mut impl Dice) -> Result<Take> {
        let Self { row, open, .. } = self;
        let times = match &row.count {
            Expr::Plain(times) => times.clone(),
            formula => repeats(&self.value(formula, &open.count, memory, dice)?),
        };
        let Some(count) = times.to_i64().map(i64::unsigned_abs) else {
            let message = format!("the count {} passes the limit of 2^63", brief(times));
            return Err(Error::limit(message).cure("lower it"));
        };
        let mut take = Take::NOTHING;
        if count > 0 {
            take.index = row.outcome.map_or(NO_OUTCOME, |outcome| outcome as u32);
            (take.label, take.count) = (open.label, count);
            for (which, total) in [(DAMAGE, &mut take.damage), (VALUE, &mut take.value)] {
                if let Some(amount) = row.amounts()[which].filter(|_| !open.is_uneven[which]) {
                    let each = self.value(amount, &open.amounts[which], memory, dice)?;
                    *total = if count == 1 { each } else { each * &times };
                }
            }
        }
        Ok(take)
    }

    /// Adds what else one repeat gives, and takes its steps.
    #[inline]
    pub fn repeat(&self, take: &mut Take, memory: &mut [u64], dice: &mut impl Dice) -> Result<()> {
        let Self { row, open, .. } = self;
        let mut amounts = [Ratio::ZERO; 2];
        for (which, total) in [(DAMAGE, &mut take.damage), (VALUE, &mut take.value)] {
            if let Some(amount) = row.amounts()[which].filter(|_| open.is_uneven[which]) {
                let each = self.value(amount, &open.amounts[which], memory, dice)?;
                *total = if total.is_zero() { each.clone() } else { &each + &*total };
                amounts[which] = each;
            }
        }
        if open.steps.is_empty() { Ok(()) } else { self.step(amounts, memory, dice) }
    }

    fn step(&self, amounts: [Ratio; 2], memory: &mut [u64], dice: &mut impl Dice) -> Result<()> {
        let locals = &mut Scratch::new().locals;
        locals.clear();
        locals.extend(amounts);
        locals.resize(self.open.locals, Ratio::ZERO);
        for pair in self.open.steps.iter().zip(&self.row.steps) {
            match pair {
                (OpenStep::Assign(compiled), Step::Assign(step)) => {
                    let value = self.roll(&step.formula, compiled, (memory, locals), dice)?;
                    step.assign(value, bytemuck::cast_slice_mut(memory), locals)?;
                }
                (OpenStep::Refill(slots), _) => memory[slots.clone()].fill(0),
                (OpenStep::Assign(_), Step::Refill(_)) => {
                    unreachable!("they were compiled in order")
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn value(
        &self,
        expr: &Expr,
        compiled: &Compiled<Operand>,
        memory: &[u64],
        dice: &mut impl Dice,
    ) -> Result<Ratio> {
        match expr {
            Expr::Plain(plain) => Ok(plain.clone()),
            Expr::Formula(formula) => self.roll(formula, compiled, (memory, &[]), dice),
        }
    }

    /// If the compiled formula fails, the plain one gets the dice that have already fallen.
    #[inline]
    fn roll(
        &self,
        formula: &Formula<Operand>,
        compiled: &Compiled<Operand>,
        (memory, locals): (&[u64], &[Ratio]),
        dice: &mut impl Dice,
    ) -> Result<Ratio> {
        let (mut faces, mut fallen) = ([0; MOST_PICKS], 0);
        let mut pick = |values| {
            let face = faces.get_mut(fallen)?;
            *face = dice.pick(values).ok()?;
            fallen += 1;
            Some(*face)
        };
        let inputs = self.stats.live_inputs(self.entry, memory, locals);
        if let Some(value) = compiled.roll(&inputs, &mut pick).ratio() {
            return Ok(value);
        } else if !self.falls_back {
            return Err(Error::limit("the formula has no value in 64 bits"));
        }
        let others = live_inputs(&[], self.entry, bytemuck::cast_slice(memory), locals);
        let inputs = |input: Operand| {
            input.stat().map_or_else(|| others(input), |stat| self.stats.ratio(stat))
        };
        formula.roll(&inputs, &mut Replay(faces[..fallen].iter(), dice))
    }

    /// What follows these falls of its dice, and how often it was repeated. It fails as the roll
    /// would, past `most` repeats, and if its dice can fall in too many ways.
    pub fn fall(&self, fallen: &[u64], memory: &mut [u64], most: u64) -> Option<(Fall, u64)> {
        let mut script = Script { faces: [0; MOST_PICKS], sizes: Vec::new() };
        script.faces[..fallen.len()].copy_from_slice(fallen);
        let mut take = self.begin(memory, &mut script).ok()?;
        let repeats = Some(if self.open.is_even() { 0 } else { take.count });
        let repeats = repeats.filter(|&repeats| repeats <= most)?;
        (0..repeats).try_for_each(|_| self.repeat(&mut take, memory, &mut script)).ok()?;
        combinations(&script.sizes)?;
        let die = script.sizes.get(fallen.len());
        Some((die.map_or(Fall::Take(take), |&faces| Fall::Die(faces)), repeats))
    }

    /// Fails if any fall of the dice does, or if the picks depend on one another.
    fn listed(&self, room: &mut usize) -> Option<(Gives, Take)> {
        let mut script = Script { faces: [0; MOST_PICKS], sizes: Vec::new() };
        let first = self.play(&mut script)?;
        let sizes = std::mem::take(&mut script.sizes);
        if sizes.is_empty() {
            return Some((Gives::Fixed, first));
        }
        let combinations = combinations(&sizes)?;
        *room = room.checked_sub(combinations as usize * size_of::<Take>())?;
        let take = |mut combination: u64| {
            for (face, size) in script.faces.iter_mut().zip(&sizes).rev() {
                (*face, combination) = (combination % size, combination / size);
            }
            self.play(&mut script).filter(|_| script.sizes == sizes)
        };
        let takes = (0..combinations).map(take).collect::<Option<_>>()?;
        Some((Gives::Diced(Box::new(Diced { sizes: sizes.into(), takes })), Take::NOTHING))
    }

    fn play(&self, script: &mut Script) -> Option<Take> {
        script.sizes.clear();
        let mut take = self.begin(&[], script).ok()?;
        for _ in 0..if self.open.is_even() { 0 } else { take.count } {
            let picks = script.sizes.len();
            self.repeat(&mut take, &mut [], script).ok().filter(|()| script.sizes.len() > picks)?;
        }
        Some(take)
    }
}

/// The ways in which dice of these sizes can fall, unless they are too many to list.
fn combinations(sizes: &[u64]) -> Option<u64> {
    sizes
        .iter()
        .try_fold(1_u64, |all, &size| all.checked_mul(size).filter(|&all| all <= MOST_TAKES))
}

/// Dice that first fall as they did before.
struct Replay<'a, D>(std::slice::Iter<'a, u64>, &'a mut D);

impl<D: Dice> Dice for Replay<'_, D> {
    fn pick(&mut self, values: u64) -> Result<u64> {
        self.0.next().map_or_else(|| self.1.pick(values), |&face| Ok(face))
    }
}

/// Dice that fall as they are told, and note their sizes.
struct Script {
    faces: [u64; MOST_PICKS],
    sizes: Vec<u64>,
}

impl Dice for Script {
    fn pick(&mut self, values: u64) -> Result<u64> {
        let face = self.faces.get(self.sizes.len()).filter(|&&face| face < values);
        let face = *face.ok_or_else(|| Error::limit("the dice have left their script"))?;
        self.sizes.push(values);
        Ok(face)
    }
}

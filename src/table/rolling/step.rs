//! What taking a row gives, worked out ahead for every way that its dice can fall.

use super::loose::Loose;
use super::rolled::Take;
use crate::error::{Error, Result, brief};
use crate::formula::Dice;
use crate::number::{Ratio, Scalar};
use crate::table::rules::{Expr, Input, Row, repeats};

/// What a row gives, apart from its `then`.
pub(super) enum Gives {
    Fixed(Take),
    /// The values of each of its picks, and a take for each combination, in the picks' order.
    Diced(Box<[u64]>, Box<[Take]>),
    /// Its formulas are evaluated on each roll.
    Open,
}

/// The most combinations of dice that are listed for a row, and the most picks.
const MOST_TAKES: u64 = 1024;
const MOST_PICKS: usize = 10;

impl Gives {
    /// `stats` gives each stat that never changes. A list of takes comes out of `room`.
    pub fn new(row: &Row, stats: &impl Fn(usize) -> Option<Loose>, room: &mut usize) -> Self {
        let known = |input| if let Input::Stat(stat) = input { stats(stat) } else { None };
        let formulas = [Some(&row.count), row.damage.as_ref(), row.value.as_ref()];
        let is_known = formulas
            .iter()
            .flatten()
            .flat_map(|expr| expr.inputs())
            .all(|input| known(input).is_some());
        // The dice of such a row alternate with the picks of its `then`.
        if !is_known || row.then.is_some() && row.damage_dice().is_some() {
            return Self::Open;
        }
        let inputs = |input| known(input).expect("all of the row's inputs are known");
        Self::listed(row, &inputs, room).unwrap_or(Self::Open)
    }

    /// Fails if any fall of the dice does, or if the picks depend on one another.
    fn listed(row: &Row, inputs: &impl Fn(Input) -> Loose, room: &mut usize) -> Option<Self> {
        let (first, sizes) = Script::play(row, inputs, [0; MOST_PICKS])?;
        if sizes.is_empty() {
            return Some(Self::Fixed(first));
        }
        let combine = |all: u64, &size| all.checked_mul(size).filter(|&all| all <= MOST_TAKES);
        let combinations = sizes.iter().try_fold(1, combine)?;
        *room = room.checked_sub(combinations as usize * size_of::<Take>())?;
        let take = |mut combination: u64| {
            let mut faces = [0; MOST_PICKS];
            for (face, size) in faces.iter_mut().zip(&sizes).rev() {
                (*face, combination) = (combination % size, combination / size);
            }
            Script::play(row, inputs, faces)
                .filter(|played| played.1 == sizes)
                .map(|played| played.0)
        };
        let takes = (0..combinations).map(take).collect::<Option<_>>()?;
        Some(Self::Diced(sizes.into(), takes))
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
        self.sizes.push(values);
        face.copied().ok_or_else(|| Error::limit("the dice have left their script"))
    }
}

impl Script {
    fn play(
        row: &Row,
        inputs: &impl Fn(Input) -> Loose,
        faces: [u64; MOST_PICKS],
    ) -> Option<(Take, Vec<u64>)> {
        let mut script = Self { faces, sizes: Vec::new() };
        let mut take = row.begin(inputs, &mut script).ok()?;
        if let Some(dice) = row.damage_dice() {
            for _ in 0..take.count {
                let picks = script.sizes.len();
                take.damage +=
                    dice.roll(inputs, &mut script).ok().filter(|_| script.sizes.len() > picks)?;
            }
        }
        Some((take, script.sizes))
    }
}

impl Expr {
    #[inline]
    pub(super) fn roll(
        &self,
        inputs: &impl Fn(Input) -> Loose,
        dice: &mut impl Dice,
    ) -> Result<Ratio> {
        match self {
            Self::Plain(plain) => Ok(plain.clone()),
            Self::Formula(formula) => Ok(formula.roll(inputs, dice)?.ratio()),
        }
    }
}

impl Row {
    /// Its damage, if that is rolled for each repeat.
    #[inline]
    pub(super) fn damage_dice(&self) -> Option<&Expr> {
        self.damage.as_ref().filter(|damage| damage.is_random())
    }

    /// Rolls its count, and gives all that it yields but the damage of dice.
    pub(super) fn begin(
        &self,
        inputs: &impl Fn(Input) -> Loose,
        dice: &mut impl Dice,
    ) -> Result<Take> {
        let times = match &self.count {
            Expr::Plain(times) => times.clone(),
            formula => repeats(&formula.roll(inputs, dice)?),
        };
        let Some(count) = times.to_i64().map(i64::unsigned_abs) else {
            let message = format!("the count {} passes the limit of 2^63", brief(times));
            return Err(Error::limit(message).cure("lower it"));
        };
        if count == 0 {
            return Ok(Take::NOTHING);
        }
        let mut total = |each: Option<&Expr>| match each {
            Some(each) if count == 1 => each.roll(inputs, dice),
            Some(each) => Ok(each.roll(inputs, dice)? * &times),
            None => Ok(Ratio::ZERO),
        };
        let damage = total(self.damage.as_ref().filter(|damage| !damage.is_random()))?;
        let outcome = self.outcome.map(|outcome| outcome as u32);
        Ok(Take { outcome, count, damage, value: total(self.value.as_ref())? })
    }
}

//! What taking a row gives: worked out ahead for every way that its dice can fall, or else on
//! each roll.

use super::stats::Stats;
use crate::error::{Error, Result, brief};
use crate::formula::{Compiled, Dice};
use crate::number::Ratio;
use crate::roll::{Draws, uniform};
use crate::table::rules::{Expr, Operand, Row, repeats};

/// In place of an outcome's index.
pub(super) const NO_OUTCOME: u32 = u32::MAX;

/// What a row that was taken gave. With a count of 0 that is [`Take::NOTHING`].
#[derive(Clone)]
pub(super) struct Take {
    pub outcome: Option<u32>,
    pub count: u64,
    pub damage: Ratio,
    pub value: Ratio,
}

impl Take {
    pub const NOTHING: Self =
        Self { outcome: None, count: 0, damage: Ratio::ZERO, value: Ratio::ZERO };

    #[inline]
    pub fn index(&self) -> u32 {
        self.outcome.unwrap_or(NO_OUTCOME)
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        self.outcome.is_none() && self.damage.is_zero() && self.value.is_zero()
    }
}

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
}

/// A row's compiled formulas, which are evaluated on each roll.
pub(super) struct Open {
    count: Compiled<Operand>,
    damage: Compiled<Operand>,
    value: Compiled<Operand>,
}

/// The most combinations of dice that are listed for a row.
const MOST_TAKES: u64 = 1024;
/// The most picks of a row that is listed, and of a compiled formula.
const MOST_PICKS: usize = 12;

impl Gives {
    /// With the take, if it is fixed. A list of takes comes out of `room`.
    pub fn new(row: &Row, stats: &Stats, room: &mut usize) -> (Self, Take) {
        // Every field is named, so that a new thing for a row to do cannot be left out of a roll.
        let Row {
            count,
            damage,
            value,
            then,
            outcome: _,
            share: _,
            when: _,
            place: _,
            was: _,
            allow: _,
        } = row;
        let formulas = [Some(count), damage.as_ref(), value.as_ref()];
        let [count, damage, value] = formulas.map(|expr| stats.compile_or_zero(expr));
        let open = Open { count, damage, value };
        // The dice of such a row alternate with the picks of its `then`.
        let alternates = then.is_some() && row.damage_dice().is_some();
        let is_listable =
            !alternates && formulas.iter().flatten().all(|expr| stats.is_constant(expr));
        let taking = Taking { row, open: &open, stats, entry: &[] };
        is_listable
            .then(|| taking.listed(room))
            .flatten()
            .unwrap_or_else(|| (Self::Open(Box::new(open)), Take::NOTHING))
    }
}

impl Row {
    /// Its damage, if that is rolled for each repeat.
    #[inline]
    pub(super) fn damage_dice(&self) -> Option<&Expr> {
        self.damage.as_ref().filter(|damage| damage.is_random())
    }
}

/// A row that is being taken, in a table whose own memory was `entry`.
pub(super) struct Taking<'a> {
    pub row: &'a Row,
    pub open: &'a Open,
    pub stats: &'a Stats,
    pub entry: &'a [u64],
}

impl Taking<'_> {
    /// Rolls the count, and gives all that the row yields but the damage of dice.
    #[inline]
    pub fn begin(&self, dice: &mut impl Dice) -> Result<Take> {
        let Self { row, open, .. } = self;
        let times = match &row.count {
            Expr::Plain(times) => times.clone(),
            formula => repeats(&self.roll(formula, &open.count, dice)?),
        };
        let Some(count) = times.to_i64().map(i64::unsigned_abs) else {
            let message = format!("the count {} passes the limit of 2^63", brief(times));
            return Err(Error::limit(message).cure("lower it"));
        };
        let mut take = Take::NOTHING;
        if count > 0 {
            (take.outcome, take.count) = (row.outcome.map(|outcome| outcome as u32), count);
            let mut total = |each, compiled| {
                self.roll(each, compiled, dice)
                    .map(|each| if count == 1 { each } else { each * &times })
            };
            if let Some(damage) = row.damage.as_ref().filter(|damage| !damage.is_random()) {
                take.damage = total(damage, &open.damage)?;
            }
            if let Some(value) = &row.value {
                take.value = total(value, &open.value)?;
            }
        }
        Ok(take)
    }

    /// Adds one repeat's damage, if that has dice.
    #[inline]
    pub fn repeat(&self, take: &mut Take, dice: &mut impl Dice) -> Result<()> {
        if let Some(damage) = self.row.damage_dice() {
            let damage = self.roll(damage, &self.open.damage, dice)?;
            take.damage = if take.damage.is_zero() { damage } else { damage + &take.damage };
        }
        Ok(())
    }

    /// If the compiled formula fails, the plain one gets the dice that have already fallen.
    #[inline]
    fn roll(
        &self,
        expr: &Expr,
        compiled: &Compiled<Operand>,
        dice: &mut impl Dice,
    ) -> Result<Ratio> {
        let formula = match expr {
            Expr::Plain(plain) => return Ok(plain.clone()),
            Expr::Formula(formula) => formula,
        };
        let (mut faces, mut fallen) = ([0; MOST_PICKS], 0);
        let mut pick = |values| {
            let face = faces.get_mut(fallen)?;
            *face = dice.pick(values).ok()?;
            fallen += 1;
            Some(*face)
        };
        if let Some(value) = compiled.roll(&self.stats.inputs(self.entry), &mut pick).ratio() {
            return Ok(value);
        }
        let inputs = |input| match input {
            Operand::Stat(stat) => self.stats.ratio(stat),
            Operand::Since(slot) => self.entry[slot].into(),
        };
        formula.roll(&inputs, &mut Replay(faces[..fallen].iter(), dice))
    }

    /// Fails if any fall of the dice does, or if the picks depend on one another.
    fn listed(&self, room: &mut usize) -> Option<(Gives, Take)> {
        let mut script = Script { faces: [0; MOST_PICKS], sizes: Vec::new() };
        let first = self.play(&mut script)?;
        let sizes = std::mem::take(&mut script.sizes);
        if sizes.is_empty() {
            return Some((Gives::Fixed, first));
        }
        let combine = |all: u64, &size| all.checked_mul(size).filter(|&all| all <= MOST_TAKES);
        let combinations = sizes.iter().try_fold(1, combine)?;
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
        let mut take = self.begin(script).ok()?;
        for _ in 0..self.row.damage_dice().map_or(0, |_| take.count) {
            let picks = script.sizes.len();
            self.repeat(&mut take, script).ok().filter(|()| script.sizes.len() > picks)?;
        }
        Some(take)
    }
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

//! A term of dice: its roll, its distribution, its range and its mean.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::scope::Steps;
use super::syntax::{Ending, Explosion, Form, Operator};
use super::ways::{Ways, make_room};
use crate::budget::MAX_DICE;
use crate::error::{Error, Result, brief};
use crate::number::Ratio;

/// How often one die may be thrown again for `!`.
pub(super) const EXPLOSIONS: u32 = 30;

/// A term whose numbers are known. It adds up the scores of the dice that it keeps, and a die's
/// score is the sum of those of its throws.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term {
    count: u32,
    sides: u64,
    lowest_face: i128,
    /// A first throw below this is replaced.
    stands_from: i128,
    explodes_from: i128,
    /// With a test, a throw scores 1 or 0. Without one it scores its face.
    test: Option<(Operator, i128)>,
    kept: u32,
    keeps_lowest: bool,
}

/// Neighbouring faces that are alike to a term.
struct Stretch {
    faces: u64,
    /// The ways for a throw to show each of them.
    ways: u128,
    /// The scores of the first and the last.
    scores: (i128, i128),
    explodes: bool,
}

fn whole(number: &Ratio) -> Option<i128> {
    let long = || number.is_integer().then(|| number.big().numerator().try_into().ok()).flatten();
    number.to_i64().map(i128::from).or_else(long)
}

impl Term {
    /// The most numbers that a term has.
    pub(super) const NUMBERS: usize = 5;

    /// From the count, the sides, and then the number of each suffix that has one.
    pub(super) fn new(form: Form, numbers: &[Ratio]) -> Result<Self> {
        let (count, sides) = (count(&numbers[0])?, sides(&numbers[1])?);
        let lowest_face = if form.is_fudge { -1 } else { 1 };
        let beyond = lowest_face + i128::from(sides);
        // Any number outside the faces acts as the nearest of those does.
        let mut suffixes = numbers[2..].iter();
        let mut next = |least: i128, most: i128| {
            let number = suffixes.next().expect("the parser gives each suffix its number");
            if !number.is_integer() {
                let message =
                    format!("a suffix of dice takes a whole number, not {}", brief(number));
                return Err(Error::invalid(message).cure("round it with floor(...)"));
            }
            let far = if number.is_negative() { least } else { most };
            Ok(whole(number).unwrap_or(far).clamp(least, most))
        };
        let stands_from =
            if form.rerolls { next(lowest_face - 1, beyond - 1)? + 1 } else { lowest_face };
        let explodes_from = match form.explosion {
            Explosion::Never => beyond,
            Explosion::Top => beyond - 1,
            Explosion::From => next(lowest_face, beyond)?,
        };
        let (mut test, mut kept) = (None, count);
        match form.ending {
            Ending::Sum => {}
            Ending::Successes(operator) => test = Some((operator, next(lowest_face - 1, beyond)?)),
            keep => {
                let amount = u32::try_from(next(-1, count.into())?).map_err(|_| {
                    Error::invalid("a term cannot keep or drop fewer than 0 dice")
                        .cure("guard the number with max(0, n)")
                })?;
                let keeps = matches!(keep, Ending::KeepHighest | Ending::KeepLowest);
                kept = if keeps { amount } else { count - amount };
            }
        }
        let keeps_lowest = matches!(form.ending, Ending::KeepLowest | Ending::DropHighest);
        Ok(Self { count, sides, lowest_face, stands_from, explodes_from, test, kept, keeps_lowest })
    }

    pub(super) fn count(&self) -> u32 {
        self.count
    }

    #[inline]
    fn score(&self, face: i128) -> i128 {
        self.test
            .map_or(face, |(test, target)| (test.holds(face.cmp(&target)) == Some(true)).into())
    }

    /// Each throw is one pick, and a die is finished before the next begins.
    #[inline]
    pub(super) fn roll<E>(&self, pick: &mut impl FnMut(u64) -> Result<u64, E>) -> Result<i128, E> {
        if self.kept < self.count {
            return self.roll_and_keep(pick);
        }
        (0..self.count).try_fold(0, |sum, _| Ok(sum + self.roll_die(pick)?))
    }

    #[inline]
    fn roll_die<E>(&self, pick: &mut impl FnMut(u64) -> Result<u64, E>) -> Result<i128, E> {
        let mut throw = || pick(self.sides).map(|index| self.lowest_face + i128::from(index));
        let mut face = throw()?;
        if face < self.stands_from {
            face = throw()?;
        }
        let (mut score, mut explosions) = (self.score(face), 0);
        while face >= self.explodes_from && explosions < EXPLOSIONS {
            face = throw()?;
            (score, explosions) = (score + self.score(face), explosions + 1);
        }
        Ok(score)
    }

    #[inline(never)]
    fn roll_and_keep<E>(&self, pick: &mut impl FnMut(u64) -> Result<u64, E>) -> Result<i128, E> {
        let (count, kept) = (self.count as usize, self.kept as usize);
        let (mut few, mut many) = ([0; 32], Vec::new());
        let scores = few.get_mut(..count).unwrap_or_else(|| {
            many.resize(count, 0);
            &mut many
        });
        for score in scores.iter_mut() {
            *score = self.roll_die(pick)?;
        }
        scores.sort_unstable();
        Ok(scores[if self.keeps_lowest { 0 } else { count - kept }..][..kept].iter().sum())
    }

    /// The faces of a die's first throw, reroll included, or of a later one.
    fn stretches(&self, is_first: bool) -> Vec<Stretch> {
        let beyond = self.lowest_face + i128::from(self.sides);
        let stands_from = if is_first { self.stands_from } else { self.lowest_face };
        let mut cuts = vec![self.lowest_face, stands_from, self.explodes_from, beyond];
        cuts.extend(self.test.into_iter().flat_map(|(_, target)| [target, target + 1]));
        cuts.retain(|cut| (self.lowest_face..=beyond).contains(cut));
        cuts.sort_unstable();
        cuts.dedup();
        let rerolled = (stands_from - self.lowest_face) as u128;
        let stretch = |ends: &[i128]| Stretch {
            faces: (ends[1] - ends[0]) as u64,
            ways: match rerolled {
                0 => 1,
                _ if ends[0] < stands_from => rerolled,
                _ => rerolled + u128::from(self.sides),
            },
            scores: (self.score(ends[0]), self.score(ends[1] - 1)),
            explodes: ends[0] >= self.explodes_from,
        };
        cuts.windows(2).map(stretch).collect()
    }

    /// Sums a die up from its last possible throw back to its first. `throw` is given the faces, and
    /// what follows one that explodes.
    fn back_to_first<T>(&self, mut throw: impl FnMut(&[Stretch], Option<T>) -> T) -> T {
        let later = self.stretches(false);
        let explosions = if self.explodes() { EXPLOSIONS } else { 0 };
        let rest = (0..explosions).fold(None, |rest, _| Some(throw(&later, rest)));
        throw(&self.stretches(true), rest)
    }

    fn range_of_die(&self) -> (i128, i128) {
        self.back_to_first(|stretches, rest| {
            stretches.iter().fold((i128::MAX, i128::MIN), |(least, most), faces| {
                let (low, high) = rest.filter(|_| faces.explodes).unwrap_or((0, 0));
                (least.min(faces.scores.0 + low), most.max(faces.scores.1 + high))
            })
        })
    }

    /// The least and the most that it can give.
    pub(super) fn range(&self) -> (i128, i128) {
        let (least, most) = self.range_of_die();
        (least * i128::from(self.kept), most * i128::from(self.kept))
    }

    fn explodes(&self) -> bool {
        self.explodes_from < self.lowest_face + i128::from(self.sides)
    }

    /// What [`mean`](Self::mean) costs in a loop, where each explosion lengthens its fractions.
    pub(super) fn steps_of_mean(&self) -> usize {
        if self.explodes() { 10 * EXPLOSIONS as usize } else { 0 }
    }

    /// `None` if it drops some of its dice, since then only its ways tell.
    pub(super) fn mean(&self) -> Option<Ratio> {
        if 0 < self.kept && self.kept < self.count {
            return None;
        }
        let die = self.back_to_first(|stretches, rest: Option<Ratio>| {
            let ways = |faces: &Stretch| Ratio::from(faces.ways) * Ratio::from(faces.faces);
            let scored = stretches.iter().map(|faces| {
                let more = rest.clone().filter(|_| faces.explodes).unwrap_or_default();
                ways(faces) * (Ratio::new(faces.scores.0 + faces.scores.1, 2) + more)
            });
            scored.sum::<Ratio>() / stretches.iter().map(ways).sum::<Ratio>()
        });
        Some(die * Ratio::from(self.kept))
    }

    /// In how many ways it gives each value.
    pub(super) fn ways(&self, steps: Steps) -> Result<Ways> {
        if self.kept == 0 {
            return Ok(Ways::certain(0));
        }
        let (least, most) = self.range();
        let throws = 1
            + u32::from(self.stands_from > self.lowest_face)
            + if self.explodes() { EXPLOSIONS } else { 0 };
        let bits = u128::from(self.count * throws) * self.sides.bit_len() as u128;
        make_room((most - least) as u128 + 1, bits, throws, steps)?;
        let die = self.back_to_first(|stretches, rest: Option<Ways>| {
            let unexploded = Ways::flat(0, 0, rest.as_ref().map_or(UBig::ONE, Ways::total));
            stretches.iter().fold(Ways::default(), |all, faces| {
                let each = if self.test.is_some() { faces.faces } else { 1 };
                let ways =
                    Ways::flat(faces.scores.0, faces.scores.1, UBig::from(faces.ways) * each);
                all.or(rest.as_ref().filter(|_| faces.explodes).unwrap_or(&unexploded).plus(&ways))
            })
        });
        match self.keeps_lowest {
            _ if self.kept == self.count => die.sum_of(self.count, steps),
            true => Ok(die.negated().highest_of(self.count, self.kept, steps)?.negated()),
            false => die.highest_of(self.count, self.kept, steps),
        }
    }
}

fn count(count: &Ratio) -> Result<u32> {
    if !count.is_integer() || count.is_negative() {
        return Err(Error::invalid(format!("a term cannot have {} dice", brief(count)))
            .cure("give it a whole number from 0 up, as max(0, floor(n)) is"));
    }
    let fitting = count.to_i64().filter(|&count| count <= MAX_DICE.into());
    fitting.map(|count| count as u32).ok_or_else(|| {
        Error::limit(format!("{} dice pass the limit of {MAX_DICE} in a term", brief(count)))
            .cure("roll fewer dice")
    })
}

fn sides(sides: &Ratio) -> Result<u64> {
    let fitting = whole(sides).and_then(|sides| u64::try_from(sides).ok());
    fitting.filter(|&sides| sides > 0).ok_or_else(|| {
        let error = Error::invalid(format!("a die cannot have {} sides", brief(sides)));
        match sides.is_integer() {
            true => error.cure(format!("give it from 1 to {}", u64::MAX)),
            false => error.cure("round them with floor(...)"),
        }
    })
}

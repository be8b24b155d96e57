//! Number providers. The game asks each either for an `int` or for a `float`, and a uniform `float`
//! is any real number between its ends.

use super::Reader;
use super::json::{Json, Value, plain};
use super::term::{Term, inexact};
use crate::error::{Result, brief};
use crate::formula::common_multiple;
use crate::number::Ratio;
use crate::place::Place;

/// What a provider gives as a `float`.
pub(super) enum Real {
    Exactly(Term),
    /// Evenly from the first up to the second, which is greater.
    Between(Ratio, Ratio),
}

impl Real {
    /// floor(`factor` × this + `offset`), where `factor` and `offset` are multiples of 1 / `grain`.
    pub(super) fn floored(&self, factor: &Term, offset: &Ratio, grain: i64) -> Term {
        let (low, high) = match self {
            Self::Exactly(term) => return term.times(factor).plus(&offset.clone().into()).floor(),
            Self::Between(low, high) => (low, high),
        };
        // The range is cut into equal cells, none of which holds a step of the floor.
        let cells = common_multiple(&low.denominator(), &high.denominator()) * Ratio::from(grain);
        let [low, high] = [low, high].map(|end| Term::from(end * &cells).times(factor));
        let [low, high] = if factor.may_be_negative() {
            [low.least(&high), low.most(&high)]
        } else {
            [low, high]
        };
        let cell = Term::uniform(&low, &high.minus(&Term::TRUE));
        let floored = cell.plus(&(offset * &cells).into()).over(&cells.into()).floor();
        factor.compared("==", &Term::FALSE).choose(&Term::FALSE, &floored)
    }

    /// The chance that a number drawn evenly from 0 to 1 is below it.
    pub(super) fn chance(&self, place: &Place) -> Result<Term> {
        match self {
            Self::Exactly(term) if term.is_random() => Err(inexact("this chance", place)),
            Self::Exactly(term) => Ok(as_chance(term)),
            Self::Between(low, high) => {
                // The integral of the chance, from minus infinity.
                let area = |end: &Ratio| {
                    let within = end.clone().clamp(Ratio::ZERO, Ratio::ONE);
                    Ratio::new(&within * &within, 2) + (end - Ratio::ONE).max(Ratio::ZERO)
                };
                Ok(((area(high) - area(low)) / (high - low)).into())
            }
        }
    }
}

pub(super) fn as_chance(term: &Term) -> Term {
    term.most(&Term::FALSE).least(&Term::TRUE)
}

/// How many of so many tries succeed.
pub(super) fn binomial(tries: &Term, chance: &Term, place: &Place) -> Result<Term> {
    Ok(as_chance(chance).tossed("this chance", place)?.repeated(tries))
}

/// A number alone is a constant, and an object without a type is uniform.
fn kind(provider: &Json) -> Result<&str> {
    match provider.value {
        Value::Number(_) => Ok("constant"),
        Value::Object(_) => provider.get("type").map_or(Ok("uniform"), Json::text).map(plain),
        _ => Err(provider.mismatch("a number or a number provider")),
    }
}

impl Reader<'_> {
    pub(super) fn int(&mut self, provider: &Json) -> Result<Term> {
        if kind(provider)? == "uniform" {
            let low = self.int(provider.need(&["min"])?)?;
            let high = self.int(provider.need(&["max"])?)?;
            return low
                .rolled_once("Low", |low| Term::uniform(low, &high.most(low)))
                .checked(&provider.place);
        }
        let Real::Exactly(term) = self.float(provider)? else { unreachable!("it is not uniform") };
        let rounded = term.round();
        if term.number().is_some() && rounded != term.floor() {
            let place = &provider.place;
            self.remark(format!("rounded {term} up at {place}, as the game does since 1.17"));
        }
        Ok(rounded)
    }

    pub(super) fn float(&mut self, provider: &Json) -> Result<Real> {
        let place = &provider.place;
        Ok(Real::Exactly(match kind(provider)? {
            "constant" => provider.get("value").unwrap_or(provider).number()?.into(),
            "uniform" => {
                let [low, high] =
                    ["min", "max"].map(|end| match self.float(provider.need(&[end])?)? {
                        Real::Exactly(Term::Number(end)) => Ok(end),
                        _ => Err(inexact("a range of fractions whose ends vary", place)),
                    });
                match (low?, high?) {
                    (low, high) if low < high => return Ok(Real::Between(low, high)),
                    (low, _) => low.into(),
                }
            }
            "binomial" => {
                let tries = self.int(provider.need(&["n"])?)?;
                match self.float(provider.need(&["p"])?)? {
                    Real::Exactly(chance) if !chance.is_random() => {
                        binomial(&tries, &chance, place)?
                    }
                    _ => return Err(inexact("a binomial whose `p` is random", place)),
                }
            }
            "score" => {
                let scale = provider.get("scale").map_or(Ok(Ratio::ONE), Json::number)?;
                let score =
                    self.score(provider.get("target"), provider.need(&["score"])?.text()?)?;
                score.times(&scale.into())
            }
            "storage" => {
                let [storage, path] = ["storage", "path"].map(|key| provider.need(&[key])?.text());
                self.signed_stat(&["storage", plain(storage?), path?])
            }
            "enchantment_level" => {
                let level = self.stat(&["enchantment_level"], 1).floor();
                by_level(provider.need(&["amount"])?, &level)?
            }
            other => {
                return Err(inexact(&format!("the number provider `{}`", brief(other)), place));
            }
        }))
    }

    /// A score of an entity, or of a fixed name, as packs keep their settings.
    pub(super) fn score(&mut self, holder: Option<&Json>, objective: &str) -> Result<Term> {
        let name =
            holder.map(|holder| holder.get("name").or(holder.get("target")).unwrap_or(holder));
        Ok(match name.map(Json::text).transpose()? {
            None | Some("this") => self.signed_stat(&["score", objective]),
            Some(name) => self.signed_stat(&["score", name, objective]),
        })
    }

    /// The ends of a range, which is a number or has either of `min` and `max`.
    pub(super) fn range(&mut self, range: &Json) -> Result<[Option<Term>; 2]> {
        let exact = matches!(range.value, Value::Number(_)).then_some(range);
        exact.map_or_else(|| range.object("a number, or `min` and `max`"), Ok)?;
        let mut end = |key| range.get(key).or(exact).map(|end| self.int(end)).transpose();
        Ok([end("min")?, end("max")?])
    }
}

/// The one of `values` that `index` counts to from 0, or else `beyond`.
pub(super) fn looked_up(values: &[Json], index: &Term, beyond: Term) -> Result<Term> {
    values.iter().enumerate().try_rfold(beyond, |later, (at, value)| {
        let is_here = index.compared("<=", &at.into());
        is_here.choose(&value.number()?.into(), &later).checked(&value.place)
    })
}

/// A value that depends on an enchantment's level.
pub(super) fn by_level(value: &Json, level: &Term) -> Result<Term> {
    if let Value::Number(_) = value.value {
        return Ok(value.number()?.into());
    }
    let number = |key| value.need(&[key])?.number().map(Term::from);
    let nested = |key| by_level(value.need(&[key])?, level);
    let above_first = level.minus(&Term::TRUE);
    let term = match plain(value.need(&["type"])?.text()?) {
        "linear" => number("base")?.plus(&number("per_level_above_first")?.times(&above_first)),
        "levels_squared" => level.times(level).plus(&number("added")?),
        "clamped" => nested("value")?.most(&number("min")?).least(&number("max")?),
        "lookup" => looked_up(value.need(&["values"])?.items(), &above_first, nested("fallback")?)?,
        "fraction" => {
            let (above, below) = (nested("numerator")?, nested("denominator")?);
            below.compared("==", &Term::FALSE).choose(&Term::FALSE, &above.over(&below))
        }
        other => return Err(inexact(&format!("a value of type `{}`", brief(other)), &value.place)),
    };
    term.checked(&value.place)
}

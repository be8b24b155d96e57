//! Conditions. Each use of a random one is a toss of its own, so chances multiply.

use super::Reader;
use super::json::{Json, Value, plain};
use super::numbers::{as_chance, by_level, looked_up};
use super::pack::Registry;
use super::term::{Term, inexact};
use crate::error::{Result, brief};
use crate::number::Ratio;
use crate::place::Place;

/// It holds with `chance` if the stats meet `when`, and else never.
pub(super) struct Condition {
    pub(super) when: Term,
    pub(super) chance: Term,
}

impl Condition {
    fn certain(when: Term) -> Self {
        Self { when, chance: Term::TRUE }
    }

    fn random(chance: Term) -> Self {
        Self { when: Term::TRUE, chance }
    }

    fn is_certain(&self) -> bool {
        self.chance == Term::TRUE
    }

    fn chance_of_failing(&self) -> Term {
        self.when.choose(&Term::TRUE.minus(&self.chance), &Term::TRUE)
    }

    fn not(&self) -> Self {
        match self.is_certain() {
            true => Self::certain(self.when.not()),
            false => Self::random(self.chance_of_failing()),
        }
    }

    fn and(&self, other: &Self) -> Self {
        Self { when: self.when.and(&other.when), chance: self.chance.times(&other.chance) }
    }

    fn any(all: &[Self], place: &Place) -> Result<Self> {
        let (mut holds, mut fails) = (Term::FALSE, Term::TRUE);
        for condition in all {
            match condition.is_certain() {
                true => holds = holds.or(&condition.when).checked(place)?,
                false => fails = fails.times(&condition.chance_of_failing()).checked(place)?,
            }
        }
        Ok(match fails == Term::TRUE {
            true => Self::certain(holds),
            false => Self::random(holds.choose(&Term::TRUE, &Term::TRUE.minus(&fails))),
        })
    }

    /// The condition as dice.
    pub(super) fn tossed(&self, place: &Place) -> Result<Term> {
        Ok(self.when.and(&self.chance.tossed("the chance of this function", place)?))
    }
}

impl Reader<'_> {
    /// All the conditions of a pool, an entry or a function.
    pub(super) fn conditions_of(&mut self, owner: &Json) -> Result<Condition> {
        let conditions = ["conditions", "condition"].into_iter().filter_map(|key| owner.get(key));
        self.all(conditions)
    }

    fn all<'j>(&mut self, conditions: impl IntoIterator<Item = &'j Json>) -> Result<Condition> {
        conditions.into_iter().try_fold(Condition::certain(Term::TRUE), |all, json| {
            let Condition { when, chance } = all.and(&self.condition(json)?);
            Ok(Condition { when: when.checked(&json.place)?, chance: chance.checked(&json.place)? })
        })
    }

    fn condition(&mut self, json: &Json) -> Result<Condition> {
        self.deeper(&json.place, |reader| match &json.value {
            Value::List(terms) => reader.all(terms),
            Value::Text(_) => reader.predicate(json),
            _ => reader.of_kind(plain(json.need(&["condition", "type"])?.text()?), json),
        })
    }

    /// A condition in a file of its own.
    fn predicate(&mut self, name: &Json) -> Result<Condition> {
        if let Some(condition) = self.within(Registry::Predicates, name, |reader, file| {
            let json = reader.contents(file)?;
            reader.condition(json)
        })? {
            return Ok(condition);
        }
        let id = name.text()?;
        self.remark(format!("found no predicate `{}`, so a stat says whether it holds", brief(id)));
        Ok(Condition::certain(match plain(id) {
            // The game's own, by the stats that stand for them in its earlier tables.
            "tool/can_silk_touch" => self.stat(&["silk_touch"], 0).compared(">=", &Term::TRUE),
            "tool/can_shear" => self.stat(&["tool_shears"], 0),
            other => self.stat(&[other], 0),
        }))
    }

    fn of_kind(&mut self, kind: &str, json: &Json) -> Result<Condition> {
        let number = |key| json.need(&[key])?.number().map(Term::from);
        Ok(match kind {
            "inverted" => self.condition(json.need(&["term"])?)?.not(),
            "all_of" => self.all(json.need(&["terms"])?.items())?,
            "any_of" | "alternative" => {
                let terms = json.need(&["terms"])?.items().iter().map(|term| self.condition(term));
                Condition::any(&terms.collect::<Result<Vec<_>>>()?, &json.place)?
            }
            "reference" => self.predicate(json.need(&["name"])?)?,
            "random_chance" => {
                let chance = json.need(&["chance"])?;
                Condition::random(self.float(chance)?.chance(&chance.place)?)
            }
            "random_chance_with_looting" => {
                let bonus =
                    number("looting_multiplier")?.times(&self.stat(&["looting"], 0).floor());
                Condition::random(as_chance(&number("chance")?.plus(&bonus)))
            }
            "random_chance_with_enchanted_bonus" => {
                let level = self.level(json)?;
                let enchanted = by_level(json.need(&["enchanted_chance"])?, &level)?;
                let has_it = level.compared(">=", &Term::TRUE);
                Condition::random(as_chance(
                    &has_it.choose(&enchanted, &number("unenchanted_chance")?),
                ))
            }
            "table_bonus" => {
                let chances = json.need(&["chances"])?;
                let (last, others) =
                    chances.items().split_last().ok_or_else(|| chances.mismatch("some chances"))?;
                let chance = looked_up(others, &self.level(json)?, last.number()?.into())?;
                Condition::random(as_chance(&chance))
            }
            "survives_explosion" => Condition::random(self.survival()),
            "killed_by_player" => {
                let is_player = self.stat(&["killed_by_player"], 1);
                Condition::certain(if json.is("inverse")? { is_player.not() } else { is_player })
            }
            "value_check" => {
                let value = self.int(json.need(&["value"])?)?;
                self.is_within(&value, json.need(&["range"])?)?
            }
            "entity_scores" => {
                let mut when = Term::TRUE;
                for (objective, range) in json.need(&["scores"])?.entries() {
                    let score = self.score(json.get("entity"), objective)?;
                    when = when.and(&self.is_within(&score, range)?.when).checked(&json.place)?;
                }
                Condition::certain(when)
            }
            "time_check" => {
                let (time, period) = (self.stat(&["time"], 0), json.whole_or("period", 0)?);
                let time = if period > Ratio::ZERO { time.modulo(&period) } else { time };
                self.is_within(&time, json.need(&["value"])?)?
            }
            _ => Condition::certain(self.about_the_world(kind, json)?),
        })
    }

    /// The level of the enchantment that a condition or a function names. It is whole, even in a sweep.
    pub(super) fn level(&mut self, owner: &Json) -> Result<Term> {
        Ok(self.stat(&[plain(owner.need(&["enchantment"])?.text()?)], 0).floor())
    }

    /// The chance that an item survives the explosion, if there is one.
    pub(super) fn survival(&mut self) -> Term {
        Term::TRUE.over(&self.stat(&["explosion_radius"], 0).most(&Term::TRUE))
    }

    /// It is certain unless `value` is random.
    fn is_within(&mut self, value: &Term, range: &Json) -> Result<Condition> {
        let [low, high] = self.range(range)?;
        if low.iter().chain(&high).any(Term::is_random) {
            return Err(inexact("a range whose ends are random", &range.place));
        }
        if let Term::Uniform(first, last) = value {
            let faces = Term::from(last - first + Ratio::ONE);
            let [first, last] = [first, last].map(|end| Term::from(end.clone()));
            let first = low.map_or(first.clone(), |low| low.most(&first));
            let last = high.map_or(last.clone(), |high| high.least(&last));
            let hits = last.minus(&first).plus(&Term::TRUE).most(&Term::FALSE);
            return Ok(Condition::random(hits.over(&faces)));
        }
        let [above, below] = [(">=", low), ("<=", high)]
            .map(|(sign, end)| end.map_or(Term::TRUE, |end| value.compared(sign, &end)));
        Ok(match value.is_random() {
            true => Condition::random(as_chance(&above.chance().minus(&below.not().chance()))),
            false => Condition::certain(above.and(&below)),
        })
    }
}

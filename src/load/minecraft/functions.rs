//! The functions that change how many items a stack has, or which.

use std::rc::Rc;

use super::Reader;
use super::json::{Json, Value, plain};
use super::numbers::binomial;
use super::pack::Registry;
use super::term::{Term, inexact};
use crate::error::{Error, Result, brief};
use crate::number::Ratio;
use crate::place::Place;

/// What some functions do, in order.
pub(super) type Changes = Vec<Rc<Change>>;

pub(super) enum Change {
    Set(Term),
    Add(Term),
    Multiply(Term),
    AtLeast(Term),
    AtMost(Term),
    /// Changes that are made together, if these dice hold.
    If(Term, Changes),
    /// Each item must survive an explosion.
    Decay,
    Become(String),
    /// The stack is gone, and no later change brings it back.
    Discard,
}

impl Change {
    /// Whether it may discard the stack, and whether it may do anything else.
    fn effects(&self) -> [bool; 2] {
        match self {
            Self::If(_, changes) => {
                changes.iter().fold([false; 2], |[discards, alters], change| {
                    let own = change.effects();
                    [discards || own[0], alters || own[1]]
                })
            }
            Self::Discard => [true, false],
            _ => [false, true],
        }
    }
}

/// The keys of the functions that are read.
const KEYS: &str = "function type conditions condition count add limit enchantment formula \
                    parameters item functions name";

pub(super) struct Stack {
    pub(super) item: String,
    pub(super) count: Term,
    /// How often each item must then survive an explosion.
    pub(super) decays: usize,
}

impl Reader<'_> {
    /// What the functions of a table, a pool or an entry do, and then `outer`.
    pub(super) fn changes_of(&mut self, owner: &Json, outer: &Changes) -> Result<Changes> {
        self.changes_under(&["functions", "modifier"], owner, outer)
    }

    pub(super) fn changes_under(
        &mut self,
        keys: &[&str],
        owner: &Json,
        outer: &Changes,
    ) -> Result<Changes> {
        let mut changes = Changes::new();
        self.is_in_function = true;
        for json in keys.iter().filter_map(|key| owner.get(key)) {
            changes.extend(self.function(json)?);
        }
        self.is_in_function = false;
        self.spend(outer.len(), &owner.place)?;
        changes.extend_from_slice(outer);
        Ok(changes)
    }

    fn function(&mut self, json: &Json) -> Result<Changes> {
        self.deeper(&json.place, |reader| match &json.value {
            Value::List(functions) => {
                let each = functions.iter().map(|function| reader.function(function));
                Ok(each.collect::<Result<Vec<_>>>()?.concat())
            }
            Value::Text(_) => reader.modifier(json),
            _ => reader.conditional(json),
        })
    }

    /// Functions in a file of their own.
    fn modifier(&mut self, name: &Json) -> Result<Changes> {
        let changes = self.within(Registry::Modifiers, name, |reader, file| {
            let json = reader.contents(file)?;
            reader.function(json)
        })?;
        changes.ok_or_else(|| self.missing(Registry::Modifiers, name))
    }

    fn conditional(&mut self, json: &Json) -> Result<Changes> {
        let changes = match plain(json.need(&["function", "type"])?.text()?) {
            "sequence" => self.function(json.need(&["functions"])?)?,
            "reference" => self.modifier(json.need(&["name"])?)?,
            kind => self.unconditional(kind, json)?.into_iter().map(Rc::new).collect(),
        };
        if changes.is_empty() {
            return Ok(changes);
        }
        self.note_other_keys(json, KEYS);
        let holds = self.conditions_of(json)?.tossed(&json.place)?;
        Ok(if holds == Term::TRUE { changes } else { vec![Rc::new(Change::If(holds, changes))] })
    }

    fn unconditional(&mut self, kind: &str, json: &Json) -> Result<Vec<Change>> {
        Ok(match kind {
            "set_count" => {
                let count = self.int(json.need(&["count"])?)?;
                vec![if json.is("add")? { Change::Add(count) } else { Change::Set(count) }]
            }
            "limit_count" => {
                let [low, high] = self.range(json.need(&["limit"])?)?;
                low.map(Change::AtLeast).into_iter().chain(high.map(Change::AtMost)).collect()
            }
            "looting_enchant" | "enchanted_count_increase" => {
                let level = match kind {
                    "looting_enchant" => self.stat(&["looting"], 0).floor(),
                    _ => self.level(json)?,
                };
                let bonus =
                    self.float(json.need(&["count"])?)?.floored(&level, &Ratio::new(1, 2), 2);
                let mut changes = vec![Change::Add(bonus)];
                let limit = json.whole_or("limit", 0)?;
                if limit > Ratio::ZERO {
                    // Without the enchantment the function does nothing, so it limits nothing.
                    let has_it = level.compared(">=", &Term::TRUE);
                    changes.push(Change::AtMost(has_it.choose(&limit.into(), &i32::MAX.into())));
                }
                changes
            }
            "apply_bonus" => vec![self.bonus(json)?],
            "explosion_decay" => vec![Change::Decay],
            "discard" => vec![Change::Discard],
            "set_item" => vec![Change::Become(json.need(&["item"])?.text()?.into())],
            _ => {
                self.leave_out(format!("the function `{}`", brief(kind)));
                Vec::new()
            }
        })
    }

    fn bonus(&mut self, json: &Json) -> Result<Change> {
        let (level, formula) = (self.level(json)?, json.need(&["formula"])?);
        let parameter = |key| json.need(&["parameters"])?.need(&[key]);
        Ok(match plain(formula.text()?) {
            "ore_drops" => {
                Change::Multiply(Term::uniform(&0.into(), &level.plus(&1.into())).most(&1.into()))
            }
            "uniform_bonus_count" => {
                let most = Term::from(parameter("bonusMultiplier")?.whole()?).times(&level);
                Change::Add(Term::uniform(&0.into(), &most))
            }
            "binomial_with_bonus_count" => {
                let tries = level.plus(&parameter("extra")?.whole()?.into());
                Change::Add(binomial(
                    &tries,
                    &parameter("probability")?.number()?.into(),
                    &json.place,
                )?)
            }
            other => {
                let known = ["ore_drops", "uniform_bonus_count", "binomial_with_bonus_count"];
                let message = format!("there is no formula `{}`", brief(other));
                return Err(Error::unknown(message, other, known).at(&formula.place));
            }
        })
    }

    /// One item, after these changes.
    pub(super) fn stack(&mut self, item: &str, changes: &Changes, place: &Place) -> Result<Stack> {
        let (mut item, mut decays, mut of_count) = (item, 0, Changes::new());
        for change in changes {
            match &**change {
                Change::Decay => decays += 1,
                Change::Become(other) => item = other,
                other => {
                    let [_, alters] = other.effects();
                    if alters && std::mem::take(&mut decays) > 0 && !matches!(other, Change::Set(_))
                    {
                        self.leave_out("`explosion_decay` before another change of count".into());
                    }
                    of_count.push(change.clone());
                }
            }
        }
        let count = self.changed_in_turn(Term::TRUE, &of_count, place)?;
        Ok(Stack { item: item.into(), count, decays })
    }

    fn changed_in_turn(
        &mut self,
        mut count: Term,
        changes: &[Rc<Change>],
        place: &Place,
    ) -> Result<Term> {
        for (at, change) in changes.iter().enumerate() {
            match (&**change, change.effects()) {
                (Change::Discard, _) => return Ok(Term::FALSE),
                // The later changes go into each branch, where a discard can cut them off.
                (Change::If(holds, own), [true, _]) => {
                    let later = &changes[at + 1..];
                    self.spend(later.len() + count.size(), place)?;
                    return self.deeper(place, |reader| {
                        let yes =
                            reader.changed_in_turn(count.clone(), &[own, later].concat(), place)?;
                        holds
                            .choose(&yes, &reader.changed_in_turn(count, later, place)?)
                            .checked(place)
                    });
                }
                (change, _) => count = self.changed(&count, change, place)?,
            }
        }
        Ok(count)
    }

    /// `count` stands once in the result, or once in each branch, so that its dice are rolled once.
    fn changed(&mut self, count: &Term, change: &Change, place: &Place) -> Result<Term> {
        // The game reads the count of an empty stack as 0, whatever was stored.
        let held = count.most(&Term::FALSE);
        let changed = match change {
            Change::Set(to) => to.clone(),
            Change::Discard => Term::FALSE,
            Change::Add(more) => held.plus(more),
            Change::Multiply(by) => held.times(by),
            Change::AtLeast(low) => held.most(low),
            Change::AtMost(high) => held.least(high),
            Change::If(holds, changes) => {
                match (&changes[..], changes.first().map(|first| &**first)) {
                    ([_], Some(Change::Add(more))) => held.plus(&holds.choose(more, &Term::FALSE)),
                    _ => holds.choose(&self.changed_in_turn(count.clone(), changes, place)?, count),
                }
            }
            Change::Decay => {
                self.leave_out("`explosion_decay` under a condition".into());
                held
            }
            Change::Become(_) => {
                return Err(inexact("`set_item` under a condition", place)
                    .cure("give each item an entry of its own, in `alternatives`"));
            }
        };
        self.spend(changed.size(), place)?;
        changed.checked(place)
    }
}

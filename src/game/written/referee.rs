//! A game's rules, read straight from its formulas. That is slow, but names every move, is exact
//! at any size, and has the error for each fault.

use super::rule::{MOST_VALUES, Rule};
use super::ruleset::Ruleset;
use crate::error::{Error, Result, brief};
use crate::formula::{Formula, Input, Store};
use crate::game::meter::{Meter, Stop};
use crate::game::outcome::GameOutcome;
use crate::number::Ratio;

/// The most that the lengths of ranges within each other may come to, multiplied.
const MOST_NESTED: u64 = 1_000_000_000_000;
/// What a formula costs here, in steps of work.
const FORMULA: u64 = 40;

/// A legal move.
pub struct LegalMove<'a> {
    rule: &'a Rule,
    values: &'a [Ratio],
    /// The rule's number, and the place of each value in its range.
    pub path: &'a [i64],
    pub gain: Ratio,
    /// The positions that it leaves.
    pub states: Vec<Vec<i64>>,
}

impl LegalMove<'_> {
    /// Its key and its values: `take 3`.
    pub fn name(&self) -> String {
        named(self.rule, self.values)
    }
}

fn named(rule: &Rule, values: &[Ratio]) -> String {
    values.iter().fold(rule.name.clone(), |name, value| format!("{name} {value}"))
}

/// Says whether to go on.
pub type Visit<'a> = dyn FnMut(LegalMove<'_>, &mut Meter) -> Result<bool, Stop> + 'a;

struct Walk<'a, 'v> {
    ruleset: &'a Ruleset,
    state: &'a [i64],
    store: Store<'a>,
    path: Vec<i64>,
    from: &'a [i64],
    meter: &'a mut Meter,
    visit: &'a mut Visit<'v>,
}

impl Ruleset {
    /// Adds the position to a fault of a formula.
    fn at(&self, state: &[i64], error: Error) -> Error {
        error.during(format_args!("when {}", brief(self.spell(state, true))))
    }

    /// The first condition that ends the game.
    pub fn ending(&self, state: &[i64]) -> Result<Option<(GameOutcome, &Formula<Input>)>> {
        let store = self.store(state);
        for (outcome, condition) in &self.endings {
            if !store.value(condition).map_err(|error| self.at(state, error))?.is_zero() {
                return Ok(Some((*outcome, condition)));
            }
        }
        Ok(None)
    }

    /// Visits the moves in order, from the one with the path `from`, and says whether it saw them
    /// all. There are none once a condition has ended the game.
    pub fn each_move(
        &self,
        state: &[i64],
        from: &[i64],
        meter: &mut Meter,
        visit: &mut Visit<'_>,
    ) -> Result<bool, Stop> {
        if self.ending(state)?.is_some() {
            return Ok(true);
        }
        let store = self.store(state);
        let mut walk = Walk { ruleset: self, state, store, path: Vec::new(), from, meter, visit };
        walk.branch(self.rules.len(), &mut |walk, rule| walk.moves(&self.rules[rule], 1))
    }
}

impl Walk<'_, '_> {
    /// Follows each of so many ways on from the path so far.
    fn branch(
        &mut self,
        ways: usize,
        follow: &mut dyn FnMut(&mut Self, usize) -> Result<bool, Stop>,
    ) -> Result<bool, Stop> {
        let first = self.from.strip_prefix(&self.path[..]).and_then(<[i64]>::first);
        for way in first.map_or(0, |&first| first as usize)..ways {
            self.path.push(way as i64);
            if !follow(self, way)? {
                return Ok(false);
            }
            self.path.pop();
        }
        Ok(true)
    }

    /// `around` is the product of the lengths of the ranges so far.
    fn moves(&mut self, rule: &Rule, around: u64) -> Result<bool, Stop> {
        let chosen = self.path.len() - 1;
        self.meter.spend(FORMULA)?;
        if let Some(range) = rule.ranges.get(chosen) {
            let turns = self.store.turns(range, MOST_VALUES);
            let turns = turns.map_err(|error| self.ruleset.at(self.state, error))?;
            let around = around.saturating_mul(turns.len() as u64);
            if around > MOST_NESTED {
                return Err(self
                    .ruleset
                    .too_many_moves(Some(self.path[0] as usize), self.state)
                    .into());
            }
            return self.branch(turns.len(), &mut |walk, turn| {
                walk.store.locals[chosen] = turns.get(turn);
                walk.moves(rule, around)
            });
        }
        let legal = self.make(rule).map_err(|error| match error.names("max_work") {
            true => error,
            false => {
                let name = brief(named(rule, &self.store.locals[..chosen]));
                self.ruleset.at(self.state, error.during(format_args!("in `{name}`")))
            }
        });
        let Some((gain, states)) = legal? else { return Ok(true) };
        let values = &self.store.locals[..chosen];
        (self.visit)(LegalMove { rule, values, path: &self.path, gain, states }, self.meter)
    }

    /// What a move gains and leaves, if it is legal.
    fn make(&mut self, rule: &Rule) -> Result<Option<(Ratio, Vec<Vec<i64>>)>> {
        let Self { ruleset, store, meter, .. } = self;
        let value = |formula: &Option<_>| formula.as_ref().map(|it| store.value(it)).transpose();
        if value(&rule.when)?.is_some_and(|holds| holds.is_zero()) {
            return Ok(None);
        }
        let gain = value(&rule.gain)?.unwrap_or_default();
        meter.spend(FORMULA + self.state.len() as u64)?;
        rule.steps.iter().try_for_each(|step| step.run(store, &mut || meter.spend(FORMULA)))?;
        let part = |values: &Vec<Formula<Input>>| {
            let numbers = ruleset.variables.iter().zip(values).map(|(variable, value)| {
                store.wholes(value, &variable.name.text, Some(variable.slots.len()))
            });
            Ok(numbers.collect::<Result<Vec<_>>>()?.concat())
        };
        let mut states = rule.into.iter().map(part).collect::<Result<Vec<_>>>()?;
        let mut left = std::mem::replace(&mut store.variables, self.state.to_vec());
        ruleset.side.iter().for_each(|&side| left[side] ^= 1);
        states.extend(rule.into.is_empty().then_some(left));
        Ok(Some((gain, states)))
    }
}

//! The ways in which a move can have gone so far, and what a step does to them.

use rustc_hash::FxHashMap;

use super::rules::{Change, Input, Kind, Step, Steps};
use super::setup::{MAX_VALUE, Setup, whole};
use crate::error::{Error, Result};
use crate::number::Ratio;

/// The most numbers in all the worlds of one move.
const MAX_NUMBERS: usize = 40_000_000;
/// The most values of dice that are kept for later.
const MAX_KEPT: usize = 1 << 20;

/// Each world has a state, locals and a chance. They lie in flat lists, which serve again.
#[derive(Default)]
pub(super) struct Worlds {
    states: Vec<i64>,
    locals: Vec<Ratio>,
    pub(super) chances: Vec<Ratio>,
    /// The variables and the locals of one world.
    widths: (usize, usize),
}

impl Worlds {
    pub(super) fn reset(&mut self, variables: usize, locals: usize) {
        self.states.clear();
        self.locals.clear();
        self.chances.clear();
        self.widths = (variables, locals);
    }

    pub(super) fn len(&self) -> usize {
        self.chances.len()
    }

    /// Adds a world, whose missing locals are 0, and lends it out.
    pub(super) fn push(
        &mut self,
        state: &[i64],
        locals: &[Ratio],
        chance: Ratio,
    ) -> Result<(&mut [i64], &mut [Ratio])> {
        if self.states.len() + 2 * (self.locals.len() + self.len()) > MAX_NUMBERS {
            return Err(Error::limit(format!(
                "the ways in which one action can turn out pass the limit of {MAX_NUMBERS} numbers"
            ))
            .cure("use fewer dice, or coarser ones"));
        }
        self.states.extend_from_slice(state);
        self.locals.extend_from_slice(locals);
        self.chances.push(chance);
        self.locals.resize(self.len() * self.widths.1, Ratio::ZERO);
        Ok(self.get_mut(self.len() - 1))
    }

    #[inline]
    pub(super) fn get(&self, world: usize) -> (&[i64], &[Ratio]) {
        let (variables, locals) = self.widths;
        (&self.states[world * variables..][..variables], &self.locals[world * locals..][..locals])
    }

    #[inline]
    pub(super) fn get_mut(&mut self, world: usize) -> (&mut [i64], &mut [Ratio]) {
        let (variables, locals) = self.widths;
        (
            &mut self.states[world * variables..][..variables],
            &mut self.locals[world * locals..][..locals],
        )
    }

    /// Becomes `other`, with the worlds that are alike made one.
    fn merge(&mut self, other: &Self) -> Result<()> {
        self.reset(other.widths.0, other.widths.1);
        let mut places = FxHashMap::default();
        for (world, chance) in other.chances.iter().enumerate() {
            let (state, locals) = other.get(world);
            match *places.entry((state, locals)).or_insert(self.len()) {
                place if place < self.len() => self.chances[place] += chance,
                _ => _ = self.push(state, locals, chance.clone())?,
            }
        }
        Ok(())
    }
}

/// Values, each with its chance.
type Chances = Vec<(Ratio, Ratio)>;

/// Takes steps, and remembers what their dice came to.
#[derive(Default)]
pub(super) struct Stepper {
    /// By a step's address and the values that it reads, what it comes to.
    distributions: FxHashMap<(usize, Vec<Ratio>), Chances>,
    kept: usize,
    branched: Worlds,
}

impl Stepper {
    pub(super) fn take(
        &mut self,
        steps: &Steps,
        setup: &Setup,
        side: usize,
        worlds: &mut Worlds,
    ) -> Result<()> {
        for (done, step) in steps.steps.iter().enumerate() {
            if step.formula.is_random() {
                self.branch(step, setup, side, worlds, |local| steps.lifetimes[local] <= done + 1)?;
                continue;
            }
            for world in 0..worlds.len() {
                let (state, locals) = worlds.get_mut(world);
                let value = setup.value(&step.formula, side, state, locals)?;
                assign(step, setup, side, value, state, locals)?;
            }
        }
        Ok(())
    }

    /// A step with dice. Locals that are spent are forgotten, so that more worlds are alike.
    fn branch(
        &mut self,
        step: &Step,
        setup: &Setup,
        side: usize,
        worlds: &mut Worlds,
        is_spent: impl Fn(usize) -> bool,
    ) -> Result<()> {
        self.branched.reset(worlds.widths.0, worlds.widths.1);
        let read = step.formula.inputs();
        for (world, chance) in worlds.chances.iter().enumerate() {
            let (state, locals) = worlds.get(world);
            let inputs = setup.inputs(side, state, locals);
            let key = (
                std::ptr::from_ref(step).addr(),
                read.iter().map(|&input| inputs(input)).collect(),
            );
            if !self.distributions.contains_key(&key) {
                if self.kept > MAX_KEPT {
                    (self.distributions, self.kept) = Default::default();
                }
                let distribution = step.formula.distribution(&inputs)?;
                let values: Vec<_> =
                    distribution.chances().map(|(value, chance)| (value.clone(), chance)).collect();
                self.kept += values.len() + read.len();
                self.distributions.insert(key.clone(), values);
            }
            for (value, share) in &self.distributions[&key] {
                let (state, locals) = self.branched.push(state, locals, chance * share)?;
                assign(step, setup, side, value.clone(), state, locals)?;
                (0..locals.len())
                    .filter(|&local| is_spent(local))
                    .for_each(|local| locals[local] = Ratio::ZERO);
            }
        }
        if worlds.len() == 1 {
            std::mem::swap(worlds, &mut self.branched);
            return Ok(());
        }
        worlds.merge(&self.branched)
    }
}

#[inline]
fn assign(
    step: &Step,
    setup: &Setup,
    side: usize,
    value: Ratio,
    state: &mut [i64],
    locals: &mut [Ratio],
) -> Result<()> {
    let old = |state, locals| setup.inputs(side, state, locals)(step.target);
    let value = match step.change {
        Change::Set => value,
        Change::Add => old(state, locals) + value,
        Change::Subtract => old(state, locals) - value,
    };
    match (step.target, value.to_i64()) {
        (Input::Local(local), _) => locals[local] = value,
        (Input::Variable(variable), Some(value)) if (-MAX_VALUE..=MAX_VALUE).contains(&value) => {
            state[variable] = value
        }
        _ => {
            let (text, place) = (&step.written.text, step.written.place.as_ref());
            whole(&text[step.bytes.clone()], Kind::State, &value)
                .map_err(|error| error.within(text, 0..text.len(), place))?;
        }
    }
    Ok(())
}

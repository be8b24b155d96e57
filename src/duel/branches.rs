//! The ways in which a move can have gone so far, and what a step does to them.

use rustc_hash::FxHashMap;

use super::rules::{Kind, Operand, Steps, Variable};
use super::setup::Setup;
use crate::budget::{map_bytes, vec_bytes};
use crate::error::{Error, ErrorKind, Result};
use crate::formula::Assignment;
use crate::number::Ratio;

/// The most numbers in all the branches of one move.
const MAX_NUMBERS: usize = 40_000_000;

/// Each branch has a state, locals and a chance. They lie in flat lists, which serve again.
#[derive(Default)]
pub(super) struct Branches {
    states: Vec<i64>,
    locals: Vec<Ratio>,
    pub(super) chances: Vec<Ratio>,
    /// The variables and the locals of one branch.
    widths: (usize, usize),
    /// Whether they keep the locals that are spent. They may then be only a few.
    pub(super) keeps_locals: bool,
}

impl Branches {
    pub(super) fn reset(&mut self, variables: usize, locals: usize) {
        self.states.clear();
        self.locals.clear();
        self.chances.clear();
        self.widths = (variables, locals);
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.states) + vec_bytes(&self.locals) + vec_bytes(&self.chances)
    }

    pub(super) fn len(&self) -> usize {
        self.chances.len()
    }

    /// Adds a branch, whose missing locals are 0, and lends it out.
    pub(super) fn push(
        &mut self,
        state: &[i64],
        locals: &[Ratio],
        chance: Ratio,
    ) -> Result<(&mut [i64], &mut [Ratio])> {
        let most = if self.keeps_locals { MAX_NUMBERS / 1000 } else { MAX_NUMBERS };
        if self.states.len() + 2 * (self.locals.len() + self.len()) > most {
            return Err(Error::limit(format!(
                "the ways in which one action can turn out pass the limit of {most} numbers"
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
    pub(super) fn get(&self, branch: usize) -> (&[i64], &[Ratio]) {
        let (variables, locals) = self.widths;
        (&self.states[branch * variables..][..variables], &self.locals[branch * locals..][..locals])
    }

    #[inline]
    pub(super) fn get_mut(&mut self, branch: usize) -> (&mut [i64], &mut [Ratio]) {
        let (variables, locals) = self.widths;
        let state = &mut self.states[branch * variables..][..variables];
        (state, &mut self.locals[branch * locals..][..locals])
    }

    /// Becomes `other`, with the branches that are alike made one.
    fn merge(&mut self, other: &Self) -> Result<()> {
        self.reset(other.widths.0, other.widths.1);
        let mut places = FxHashMap::default();
        for (branch, chance) in other.chances.iter().enumerate() {
            let (state, locals) = other.get(branch);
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
    /// The bytes at which those are forgotten.
    room: usize,
    spare: Branches,
}

/// The error for a step that fails. Those that keep a plan's totals are in no file.
#[cold]
fn failure(error: Error, step: &Assignment<Operand>, setup: &Setup) -> Error {
    match step.variable().map(|it| &setup.duel.variables[it]) {
        Some(Variable { name, place, kind: Kind::Total(_), .. }) => {
            let cause = match error.kind() {
                ErrorKind::Limit => "they are too large or too fine to count",
                _ => "they are no multiples of one amount that is known beforehand",
            };
            let cause = format!("the plan must tell the values of `{name}` apart, and {cause}");
            let cure = "round what each action adds, as in floor(10 * x) / 10";
            Error::of_kind(error.kind(), cause).cure(cure).at(place)
        }
        _ => error,
    }
}

impl Stepper {
    pub(super) fn new(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.memo_bytes() + self.spare.bytes()
    }

    #[inline]
    fn memo_bytes(&self) -> usize {
        self.kept * size_of::<(Ratio, Ratio)>() + map_bytes(&self.distributions)
    }

    /// Takes so many of the steps.
    pub(super) fn take(
        &mut self,
        steps: &Steps,
        count: usize,
        setup: &Setup,
        side: usize,
        branches: &mut Branches,
    ) -> Result<()> {
        for (done, step) in steps.steps[..count].iter().enumerate() {
            if step.variable().is_some_and(|it| setup.is_ignored[it]) {
                continue;
            }
            if step.formula.is_random() {
                let may_forget = !branches.keeps_locals;
                let is_spent = |local: usize| may_forget && steps.lifetimes[local] <= done + 1;
                self.split(step, setup, side, branches, is_spent)?;
                continue;
            }
            for branch in 0..branches.len() {
                let (state, locals) = branches.get_mut(branch);
                let value = setup.value(&step.formula, side, state, locals)?;
                step.assign(value, state, locals).map_err(|error| failure(error, step, setup))?;
            }
        }
        Ok(())
    }

    /// A step with dice. Locals that are spent are forgotten, so that more branches are alike.
    fn split(
        &mut self,
        step: &Assignment<Operand>,
        setup: &Setup,
        side: usize,
        branches: &mut Branches,
        is_spent: impl Fn(usize) -> bool,
    ) -> Result<()> {
        self.spare.reset(branches.widths.0, branches.widths.1);
        self.spare.keeps_locals = branches.keeps_locals;
        let read = step.formula.inputs();
        for (branch, chance) in branches.chances.iter().enumerate() {
            let (state, locals) = branches.get(branch);
            let inputs = setup.inputs(side, state, locals);
            let values = read.iter().map(|&input| inputs(input)).collect();
            let key = (std::ptr::from_ref(step).addr(), values);
            if !self.distributions.contains_key(&key) {
                if self.memo_bytes() > self.room {
                    (self.distributions, self.kept) = Default::default();
                }
                let distribution = step.formula.distribution(&inputs)?;
                let values: Vec<_> =
                    distribution.chances().map(|(value, chance)| (value.clone(), chance)).collect();
                self.kept += values.len() + read.len();
                self.distributions.insert(key.clone(), values);
            }
            for (value, share) in &self.distributions[&key] {
                let (state, locals) = self.spare.push(state, locals, chance * share)?;
                step.assign(value.clone(), state, locals)?;
                (0..locals.len())
                    .filter(|&local| is_spent(local))
                    .for_each(|local| locals[local] = Ratio::ZERO);
            }
        }
        if branches.len() == 1 {
            std::mem::swap(branches, &mut self.spare);
            return Ok(());
        }
        branches.merge(&self.spare)
    }
}

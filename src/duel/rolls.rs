//! What an action's roll can give, asked of the analysis once for each memory and each `with`.

use rustc_hash::FxHashMap;

use super::branches::Branches;
use super::horizons::{Horizons, first_horizons};
use super::rules::Roll;
use super::setup::Setup;
use crate::analysis::{Fold, Horizon, Joint, Slice, Total, sorted};
use crate::budget::{Budget, block_bytes, map_bytes};
use crate::error::{Error, Result, brief};
use crate::number::{Arithmetic, Ratio};
use crate::table::{Slot, Table};

/// The scenarios at which all that are kept are forgotten.
const MAX_SLICES: usize = 1 << 10;
/// After so many fresh starts a horizon grows by doubling, so that there are few more.
const CAREFUL_STARTS: u32 = 4;

/// One way in which a roll can go.
struct Effect {
    damage: Ratio,
    value: Ratio,
    counts: Box<[u64]>,
    /// The values of the roll's memory afterwards.
    memory: Box<[i64]>,
    chance: Ratio,
}

/// A side, an action, and the values of its `with`.
type Occasion = (usize, usize, Vec<Ratio>);

pub(super) struct Rolls {
    budget: Budget,
    slices: FxHashMap<Occasion, Slice>,
    /// By occasion and memory.
    effects: FxHashMap<(Occasion, Vec<i64>), Vec<Effect>>,
    kept: usize,
    /// By side and slot. All of a side's rolls share its counters, so each has the farthest horizon
    /// that any of them has needed so far.
    horizons: [Vec<Horizons>; 2],
    /// Whether a horizon has moved out after it had cut a counter short, which spoils the search.
    pub(super) was_cut_short: bool,
    starts: u32,
}

impl Rolls {
    pub(super) fn new(setup: &Setup, budget: &Budget) -> Self {
        Self::with(budget, [0, 1].map(|side| first_horizons(setup, side)), 0)
    }

    /// For a new search, with what this one has learnt of the horizons.
    pub(super) fn afresh(&self) -> Self {
        let mut horizons = self.horizons.clone();
        horizons.iter_mut().flatten().for_each(|horizon| horizon.has_cut = false);
        Self::with(&self.budget, horizons, self.starts + u32::from(self.was_cut_short))
    }

    fn with(budget: &Budget, horizons: [Vec<Horizons>; 2], starts: u32) -> Self {
        let (budget, (slices, effects, kept)) = (budget.clone(), Default::default());
        Self { budget, slices, effects, kept, horizons, was_cut_short: false, starts }
    }

    /// The memory of the effects that it keeps.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.kept * (size_of::<Effect>() + 2 * block_bytes(1)) + map_bytes(&self.effects)
    }

    /// The bytes that those may take, as may the dice that the steps keep.
    pub(super) fn memo_room(&self) -> usize {
        usize::try_from(self.budget.room() / 16).unwrap_or(usize::MAX)
    }

    /// Whether a side's rolls keep a slot from going far, upwards if it `rises`.
    pub(super) fn has_horizon(&self, side: usize, slot: usize, rises: bool) -> bool {
        self.horizons[side][slot].both[usize::from(!rises)] != Horizon::NONE
    }

    /// Adds a branch for each way in which the roll of a side's action can go from `state`.
    pub(super) fn roll(
        &mut self,
        setup: &Setup,
        (side, action): (usize, usize),
        roll: &Roll,
        state: &[i64],
        branches: &mut Branches,
    ) -> Result<()> {
        let with = roll.with.iter().map(|(_, formula)| setup.value(formula, side, state, &[]));
        let memory = roll.memory.iter().map(|&(variable, _)| state[variable]).collect();
        let key = ((side, action, with.collect::<Result<_>>()?), memory);
        if !self.effects.contains_key(&key) {
            if self.bytes() > self.memo_room() {
                (self.effects, self.kept) = Default::default();
            }
            let effects = self.fold(setup, roll, &key.0, &key.1)?;
            self.kept += effects.len() * (1 + roll.memory.len() / 16);
            self.effects.insert(key.clone(), effects);
        }
        for effect in &self.effects[&key] {
            let (state, locals) = branches.push(state, &[], effect.chance.clone())?;
            for (&(variable, _), &value) in roll.memory.iter().zip(&effect.memory) {
                state[variable] = value;
            }
            for (&(_, local), count) in roll.counts.iter().zip(&effect.counts) {
                locals[local] = count.into();
            }
            roll.damage.into_iter().for_each(|local| locals[local] = effect.damage.clone());
            roll.value.into_iter().for_each(|local| locals[local] = effect.value.clone());
        }
        Ok(())
    }

    fn fold(
        &mut self,
        setup: &Setup,
        roll: &Roll,
        occasion: &Occasion,
        before: &[i64],
    ) -> Result<Vec<Effect>> {
        if !self.slices.contains_key(occasion) {
            self.add_slice(setup, roll, occasion)?;
        }
        let slice = self.slices.get_mut(occasion).expect("it was just added");
        let horizons = &mut self.horizons[occasion.0];
        slice.horizons().for_each(|(slot, own)| *own = horizons[slot].both);
        let mut memory = slice.background().to_vec();
        for (&(_, slot), value) in roll.memory.iter().zip(before) {
            memory[slot] = value.cast_unsigned();
        }
        let counted = roll.counts.iter().map(|&(outcome, _)| (outcome, u64::MAX)).collect();
        let [damage, value] =
            [roll.damage, roll.value].map(|local| local.map_or(Total::Ignored, |_| Total::Summed));
        let joint = Joint::new(counted, damage).with_value(value);
        let mut effects = Vec::new();
        for (after, gains) in
            Fold::new(slice, &joint, &self.budget).roll(&slice.state_of(&memory))?
        {
            slice.write(&after, &mut memory);
            for &(_, slot) in &roll.memory {
                horizons[slot].has_cut |= memory[slot].cast_signed() >= horizons[slot].both[0].at;
            }
            for (gain, chance) in sorted(gains).into_iter().filter(|(_, chance)| !chance.is_zero())
            {
                let chance = chance.exact().cloned().ok_or_else(|| too_long(setup, roll))?;
                let memory = roll.memory.iter().map(|&(_, slot)| memory[slot] as i64).collect();
                let (damage, value, counts) = (gain.damage, gain.value, gain.counts);
                effects.push(Effect { damage, value, counts, memory, chance });
            }
        }
        Ok(effects)
    }

    fn add_slice(&mut self, setup: &Setup, roll: &Roll, occasion: &Occasion) -> Result<()> {
        let (side, _, with) = occasion;
        let bases = roll.with.iter().zip(with);
        let bases = bases.map(|((stat, formula), base)| {
            (*stat, base.clone(), formula.reaches_percent(|_| false))
        });
        let table = Table::new(&setup.scenarios[*side].with_bases(bases)?, roll.table);
        let (rules, slots) = (table.checked(), roll.memory.iter().map(|it| it.1));
        let variables = slots.filter(|&slot| slot < rules.variables.len()).collect();
        let named = roll.counts.iter().map(|count| count.0).collect();
        let mut slice = Slice::shared(&table, &roll.refilled, variables, Some(named));
        for (slot, &mut [needed, _]) in slice.horizons() {
            let Horizons { both: [horizon, _], has_cut } = &mut self.horizons[*side][slot];
            let mut wider = horizon.with(needed);
            if !matches!(rules.layout[slot], Slot::Since { .. }) || wider == *horizon {
                continue;
            }
            if self.starts >= CAREFUL_STARTS && wider.at > horizon.at {
                wider.at = wider.at.saturating_mul(2);
            }
            self.was_cut_short |= *has_cut;
            *horizon = wider;
        }
        if self.slices.len() == MAX_SLICES {
            self.slices.clear();
        }
        self.slices.insert(occasion.clone(), slice);
        Ok(())
    }
}

fn too_long(setup: &Setup, roll: &Roll) -> Error {
    let rules = &setup.duel.rules.0;
    Error::limit(format!(
        "the chances of table `{}` pass the limit on the digits of a {}'s roll",
        brief(&rules.table_names[roll.table]),
        setup.duel.noun()
    ))
    .cure("round its chances, or lower its counts")
    .at(&rules.tables[roll.table].place)
}

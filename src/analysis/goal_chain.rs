//! The chain of a table's memory together with the totals so far, up to a goal.

use std::cell::RefMut;
use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use super::collection::Pools;
use super::fold::Fold;
use super::growth::{Growth, LONGEST_RUN, Run, WIDEST_RUN};
use super::horizon::NO_HORIZON;
use super::joint::{Gain, Joint, sorted};
use super::lead::Lead;
use super::slice::Slice;
use super::target::{Goal, Measured, Position, Subject, Sum, Threshold};
use crate::budget::{Budget, block_bytes, grow, map_bytes, vec_bytes};
use crate::error::{Error, ErrorKind, Result};
use crate::markov::{Chain, Edge, Explorer, GOAL, States, too_many_states};
use crate::number::{Arithmetic, Enclosure, Ratio};

/// The most phases, and moves among them, that are worth a renewal.
const MOST_PHASES: usize = 20_000;
const MOST_MOVES: usize = 3_000_000;
/// What solving and walking a chain will take for each of its states.
const SOLVER_BYTES: usize = 200;
/// After about so many short moves a search first asks whether it can fit.
const FIRST_LOOK: usize = 300_000;

const OWNED: &str = "the set of items that are owned";

/// A way in which a roll can go.
struct Effect {
    gain: Gain,
    /// What it adds to each sum.
    amounts: Box<[Ratio]>,
    memory: u32,
    chance: u32,
}

/// Totals as words. A whole amount from 0 up is its own word, doubled, and any other is numbered.
#[derive(Default)]
struct Totals {
    odd: Vec<Ratio>,
    numbers: FxHashMap<Ratio, u64>,
    words: Vec<u64>,
}

impl Totals {
    fn pack(&mut self, memory: u32, total: &Gain) -> &[u64] {
        let first = [memory.into(), self.word(&total.damage), self.word(&total.value)];
        self.words.clear();
        self.words.extend(first);
        self.words.extend(&total.counts);
        &self.words
    }

    fn word(&mut self, amount: &Ratio) -> u64 {
        if let Some(whole @ 0..) = amount.to_i64() {
            return whole.unsigned_abs() * 2;
        }
        *self.numbers.entry(amount.clone()).or_insert_with(|| {
            self.odd.push(amount.clone());
            self.odd.len() as u64 * 2 - 1
        })
    }

    fn unpack(&self, words: &[u64]) -> (usize, Gain) {
        let amount = |word: u64| match word.is_multiple_of(2) {
            true => (word / 2).into(),
            false => self.odd[word as usize / 2].clone(),
        };
        let (damage, value) = (amount(words[1]), amount(words[2]));
        (words[0] as usize, Gain { damage, value, counts: words[3..].into() })
    }
}

/// In a state's total, a pool's count is the pool's own state.
pub(super) struct GoalChain<'a> {
    goal: &'a Goal<'a>,
    slice: &'a Slice,
    joint: &'a Joint,
    pools: RefMut<'a, Pools>,
    budget: &'a Budget,
    /// If the states are only phases: the threshold whose subject they leave out.
    apart: Option<&'a Threshold>,
    /// What moves are to record, and whether a state in which the goal holds is a target too.
    sums: Vec<Sum>,
    keeps_ends: bool,
    /// Unless runs are too short for anything to grow far.
    growth: Option<Growth<'a>>,
    fold: Fold<'a, &'a Joint>,
    memories: States,
    /// By memory, once it has been rolled from, and the bytes of all.
    effects: Vec<Option<Vec<Effect>>>,
    effect_bytes: usize,
    totals: Totals,
    explorer: Explorer,
    /// By state, whether the goal holds there. Such a state has no moves, and none leads to it.
    is_met: Vec<bool>,
    /// The states that still get moves, and the fewest moves that any has had.
    open: usize,
    fewest_moves: usize,
    /// Room for a total as the goal reads it.
    read: Gain,
}

impl<'a> GoalChain<'a> {
    fn new(
        goal: &'a Goal<'a>,
        measured: &'a Measured,
        apart: Option<&'a Threshold>,
        budget: &'a Budget,
    ) -> Self {
        let Measured { joint, kept, slice, pools } = measured;
        let is_kill = |it: &Threshold| it.is_alone && matches!(it.subject, Subject::Amount(_));
        let (mut memories, mut totals) = (States::new(), Totals::default());
        Self {
            explorer: Explorer::new(totals.pack(memories.number(&slice.start), &joint.none())),
            growth: Some(Growth::new(slice, goal.threshold.as_ref().is_some_and(is_kill))),
            sums: apart.iter().map(|it| vec![(it.subject, Ratio::ONE)]).collect(),
            keeps_ends: false,
            fold: Fold::new(slice, joint, budget),
            pools: pools.borrow_mut(),
            effects: Vec::new(),
            effect_bytes: 0,
            is_met: vec![false],
            open: 1,
            fewest_moves: usize::MAX,
            read: goal.none(),
            goal,
            slice,
            joint: kept,
            budget,
            apart,
            memories,
            totals,
        }
    }

    pub(super) fn whole(
        goal: &'a Goal<'a>,
        measured: &'a Measured,
        budget: &'a Budget,
    ) -> Result<Chain> {
        let mut search = Self::new(goal, measured, None, budget);
        if search.pools.fewest_states > budget.max_states.max(1 << 20) as f64 {
            return Err(past_states(budget, OWNED, fewer_items(&search.pools)));
        }
        let (mut runs, mut depths, mut next_look) = (Default::default(), vec![1], FIRST_LOOK);
        while let Some(state) = search.explorer.pending() {
            let Explorer { states, chain } = &search.explorer;
            if depths.last() == Some(&chain.len()) {
                depths.push(states.len());
            }
            if chain.moves.len() * (1 + state.len() / 4) >= next_look {
                next_look *= 3;
                search.look_ahead(&depths)?;
            }
            search.expand(&state, &mut runs, &mut Vec::new())?;
        }
        Ok(search.explorer.chain)
    }

    /// The chain of all but a threshold's subject, and by move what that gains. `None` if it is
    /// large, or if the subject can fall.
    pub(super) fn phases(
        goal: &'a Goal<'a>,
        measured: &'a Measured,
        threshold: &'a Threshold,
        budget: &'a Budget,
    ) -> Result<Option<(Chain, Vec<Ratio>)>> {
        let mut search = Self::new(goal, measured, Some(threshold), budget);
        let (mut runs, mut amounts) = Default::default();
        while let Some(state) = search.explorer.pending() {
            let Explorer { states, chain } = &search.explorer;
            let (is_first, moves) = (chain.len() == 0, chain.moves.len());
            let coming = if is_first { 0 } else { search.open.saturating_mul(search.fewest_moves) };
            if states.len() > MOST_PHASES || moves.saturating_add(coming) > MOST_MOVES {
                return Ok(None);
            }
            // The goal may come before a later phase that is at fault, or that has no end.
            let is_own = |error: &Error| {
                let is_limit =
                    ["max_states", "max_work", "max_bytes"].iter().any(|it| error.names(it));
                is_first || is_limit || error.kind() == ErrorKind::Cancelled
            };
            match search.expand(&state, &mut runs, &mut amounts) {
                Err(error) if is_own(&error) => return Err(error),
                Err(_) => return Ok(None),
                Ok(()) => {}
            }
        }
        Ok((!amounts.iter().any(Ratio::is_negative)).then_some((search.explorer.chain, amounts)))
    }

    /// The chain up to the goal or to so many `rolls`, whose ends are states without moves, and for
    /// one move after another what it adds to each sum. What is returned last reads the states.
    pub(super) fn summed(
        (goal, rolls): (&'a Goal<'a>, Option<u64>),
        measured: &'a Measured,
        sums: Vec<Sum>,
        budget: &'a Budget,
    ) -> Result<(Chain, Vec<Ratio>, Self)> {
        /// The steps that a move takes to find and then to solve, and a roll to fold.
        const STEPS_FOR_A_MOVE: u64 = 8000;
        const MOVES_FOR_A_ROLL: usize = 10;
        let mut search = Self { sums, keeps_ends: true, ..Self::new(goal, measured, None, budget) };
        search.growth.take_if(|_| rolls.is_some_and(|rolls| rolls <= LONGEST_RUN));
        let (total, variables) = search.position(0);
        search.is_met[0] = (goal.holds)(&total, &variables)?;
        let (mut runs, mut amounts) = Default::default();
        // The states before `deeper` are reached in `depth` rolls or fewer.
        let (mut depth, mut deeper) = (0, 1);
        while let Some(state) = search.explorer.pending() {
            let Explorer { states, chain } = &search.explorer;
            if chain.len() == deeper {
                (depth, deeper) = (depth + 1, states.len());
            }
            search.is_met[chain.len()] |= rolls == Some(depth);
            let work = chain.moves.len() as u64 * (1 + state.len() as u64 / 16)
                + (MOVES_FOR_A_ROLL * search.memories.len()) as u64;
            if work > budget.affords(STEPS_FOR_A_MOVE) && !search.is_met[chain.len()] {
                let (memory, total) = search.totals.unpack(&state);
                let memory = (search.slice, &search.memories, memory);
                let growing = growing(memory, states.len(), (goal, &search.pools, &total));
                let cure = match rolls {
                    Some(_) => "ask for fewer rolls or for a total that reads less",
                    None => "choose a nearer goal, or end it sooner, as in ... or rolls >= 100",
                };
                let what = format!("{} states and their moves", states.len());
                return Err(Error::limit(format!(
                    "{what} pass the limit on work; what grows is {growing}"
                ))
                .cure_or_raise(cure, "max_work"));
            }
            search.expand(&state, &mut runs, &mut amounts)?;
        }
        Ok((take(&mut search.explorer.chain), amounts, search))
    }

    /// A state's total as the goal reads it, and its variables.
    pub(super) fn position(&self, state: u32) -> (Gain, Vec<i64>) {
        let (memory, total) = self.totals.unpack(&self.explorer.states.words(state as usize));
        let mut read = self.goal.none();
        write(&self.pools, &total, &mut read);
        (read, self.slice.variables(&self.memories.words(memory)))
    }

    /// Adds a state's moves, and ends it.
    fn expand(
        &mut self,
        state: &[u64],
        runs: &mut [[Run; 2]; 2],
        amounts: &mut Vec<Ratio>,
    ) -> Result<()> {
        let (done, first) = (self.explorer.chain.len(), self.explorer.chain.moves.len());
        if self.is_met[done] {
            self.explorer.chain.end_state();
            return Ok(());
        }
        let (memory, total) = self.totals.unpack(state);
        self.check_totals(&total, done, runs)?;
        self.effects.resize_with(self.memories.len(), || None);
        let effects = self.effects[memory].take().map_or_else(|| self.roll_from(memory), Ok)?;
        let (mut next, mut merged) = (total.clone(), FxHashMap::<_, Enclosure>::default());
        grow(&mut self.explorer.chain.moves, effects.len());
        for effect in &effects {
            self.joint.add_up(&total, &effect.gain, &mut next);
            if self.pools.pools.is_empty() {
                let target = self.target(effect.memory, &next)?;
                self.explorer.chain.moves.push(Edge { target, chance: effect.chance });
                amounts.extend_from_slice(&effect.amounts);
                continue;
            }
            let single = self.pools.single.len();
            let mut ways = vec![(
                Vec::new(),
                self.explorer.chain.chances.list[effect.chance as usize].clone(),
            )];
            for (pool, place) in self.pools.pools.iter_mut().zip(single..) {
                let ends =
                    pool.drawn(total.counts[place], effect.gain.counts[place], self.budget)?;
                let pairs = ways.iter().flat_map(|way| ends.iter().map(move |end| (way, end)));
                ways = pairs
                    .map(|(way, end)| ([&way.0[..], &[end.0]].concat(), way.1.times(&end.1)))
                    .collect();
            }
            for (states, chance) in ways {
                next.counts[single..].copy_from_slice(&states);
                let sum = merged
                    .entry((self.target(effect.memory, &next)?, &effect.amounts))
                    .or_default();
                *sum = sum.plus(&chance);
            }
        }
        let mut merged: Vec<_> = merged.into_iter().collect();
        merged.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for ((target, own), chance) in merged {
            let chain = &mut self.explorer.chain;
            chain.moves.push(Edge { target, chance: chain.chances.number(&chance) });
            amounts.extend_from_slice(own);
        }
        self.effects[memory] = Some(effects);
        self.open -= 1;
        self.fewest_moves = self.fewest_moves.min(self.explorer.chain.moves.len() - first);
        self.end(memory, &total)
    }

    fn end(&mut self, memory: usize, total: &Gain) -> Result<()> {
        let Self { explorer, slice, memories, goal, pools, totals, .. } = self;
        let found = explorer.states.len();
        // The states that are found will get their moves, and all must then be solved.
        let bytes = [
            self.open.saturating_mul(size_of::<Edge>() * self.fewest_moves),
            found * SOLVER_BYTES,
            self.effect_bytes + vec_bytes(&self.effects) + memories.bytes() + pools.bytes(),
            map_bytes(&totals.numbers) + vec_bytes(&totals.odd),
        ];
        let budget = self.budget.beside(bytes.into_iter().fold(0, usize::saturating_add));
        explorer
            .end(&budget, || growing((slice, memories, memory), found, (goal, pools, total)))?;
        if self.explorer.chain.len().is_multiple_of(1 << 17) && !self.keeps_ends {
            self.check_hope(total)
        } else {
            Ok(())
        }
    }

    /// The state after a move, unless the goal holds there.
    fn target(&mut self, memory: u32, total: &Gain) -> Result<u32> {
        let alone = self.goal.threshold.as_ref().filter(|threshold| threshold.is_alone);
        let risen = alone.and_then(|it| Some(self.amount(it.subject, total)? >= it.rise));
        if risen == Some(true) {
            return Ok(GOAL);
        }
        let state = self.explorer.states.number(self.totals.pack(memory, total));
        if state as usize == self.is_met.len() {
            let is_met = risen.is_none() && self.holds(memory, total)?;
            self.is_met.push(is_met);
            self.open += usize::from(!is_met);
        }
        Ok(if self.is_met[state as usize] && !self.keeps_ends { GOAL } else { state })
    }

    fn holds(&mut self, memory: u32, total: &Gain) -> Result<bool> {
        let variables = match self.goal.variables.is_empty() {
            true => Vec::new(),
            false => self.slice.variables(&self.memories.words(memory as usize)),
        };
        if self.pools.pools.is_empty() {
            return (self.goal.holds)(total, &variables);
        }
        write(&self.pools, total, &mut self.read);
        (self.goal.holds)(&self.read, &variables)
    }

    /// Where a count of the goal's is among those of a gain, unless it is in a pool.
    fn place(&self, item: usize) -> Option<usize> {
        self.pools.single.binary_search(&item).ok()
    }

    fn amount(&self, subject: Subject, gain: &Gain) -> Option<Ratio> {
        match subject {
            Subject::Count(item) => Some(gain.counts[self.place(item)?].into()),
            Subject::Amount(which) => Some([&gain.damage, &gain.value][which].clone()),
            Subject::Variable(_) => None,
        }
    }

    fn roll_from(&mut self, memory: usize) -> Result<Vec<Effect>> {
        let (state, apart) = (self.memories.words(memory), self.apart.map(|it| it.subject));
        if let Some(growth) = &mut self.growth {
            growth.check(&state, self.explorer.chain.len(), self.budget)?;
        }
        let own_bag = self.pools.own.map(|pool| self.pools.single.len() + pool);
        let each_roll = [self.goal.rolls.and_then(|rolls| self.place(rolls)), own_bag];
        let mut effects = Vec::new();
        let tally = |subject: Subject| {
            let Subject::Variable(variable) = subject else { return None };
            self.slice.followed.iter().position(|it| it.slot == variable)
        };
        for (next, gains) in self.fold.roll(&state)? {
            // A tally starts anew in each roll, so that it holds what the roll added.
            let mut anew = next.clone();
            self.sums
                .iter()
                .flatten()
                .filter_map(|term| tally(term.0))
                .for_each(|at| anew[at] = state[at]);
            let memory = self.memories.number(&anew);
            for (mut gain, chance) in sorted(gains) {
                each_roll.iter().flatten().for_each(|&place| gain.counts[place] = 1);
                let term = |(subject, factor): &(Subject, Ratio)| match tally(*subject) {
                    Some(at) => {
                        factor * Ratio::from(next[at].cast_signed() - state[at].cast_signed())
                    }
                    None => factor * self.amount(*subject, &gain).unwrap_or_default(),
                };
                let amounts = self.sums.iter().map(|sum| sum.iter().map(term).sum()).collect();
                match apart {
                    Some(Subject::Amount(which)) => {
                        *[&mut gain.damage, &mut gain.value][which] = Ratio::ZERO;
                    }
                    Some(Subject::Count(item)) => {
                        self.place(item).into_iter().for_each(|place| gain.counts[place] = 0);
                    }
                    Some(Subject::Variable(_)) | None => {}
                }
                let chances = &mut self.explorer.chain.chances;
                effects.push(Effect { gain, amounts, memory, chance: chances.number(&chance) });
            }
        }
        let counts = effects.first().map_or(0, |effect| size_of_val(&*effect.gain.counts));
        self.effect_bytes += vec_bytes(&effects)
            + effects.len()
                * (block_bytes(counts) + block_bytes(size_of::<Ratio>() * self.sums.len()));
        Ok(effects)
    }

    /// Refuses a damage or a value that has run too far.
    fn check_totals(&self, total: &Gain, states: usize, runs: &mut [[Run; 2]; 2]) -> Result<()> {
        for (which, (name, amount)) in
            [("damage", &total.damage), ("value", &total.value)].into_iter().enumerate()
        {
            let side = usize::from(amount.is_negative());
            let distance = || amount.to_f64().abs() as u64;
            if self.goal.totals[which].1[side] && runs[which][side].passes_limit(distance(), states)
            {
                let moves = ["grows", "falls"][side];
                return Err(Error::limit(format!(
                    "the {name} {moves} without end and keeps mattering to the goal"
                ))
                .cure(format!(
                    "let the goal end there too, as in ... or {name} {}1000",
                    [">= ", "<= -"][side]
                )));
            }
        }
        Ok(())
    }

    /// Refuses a search whose states are foreseen to be too many. The states before `depths[n]` are
    /// those that n rolls reach.
    fn look_ahead(&self, depths: &[usize]) -> Result<()> {
        let Explorer { states, chain } = &self.explorer;
        let each = (SOLVER_BYTES + size_of_val(&chain.moves[..]) / chain.len()) as f64;
        let fit = |count: f64, growing: &str, cure: &str| {
            if count > self.budget.max_states as f64 {
                return Err(past_states(self.budget, growing, cure));
            }
            let what = || format!("as {growing} grows, some {count:.0} states and their moves");
            self.budget.fit((count * each) as usize, || (what(), cure))
        };
        if self.pools.fewest_states > 1.0 {
            // The sets to come are taken to have as many memories each as those so far.
            let sets: FxHashSet<_> =
                (0..states.len()).map(|it| states.words(it).split_off(3)).collect();
            let memories = states.len() as f64 / sets.len() as f64;
            fit(self.pools.fewest_states * memories, OWNED, fewer_items(&self.pools))?;
        }
        let (depth, half) = (depths.len() - 1, (depths.len() - 1) / 2);
        let [before, now] = [half, depth].map(|depth| self.peak(depths[depth]));
        let Some(lead) = Lead::between(self.goal, &before, &now).filter(|_| half > 0) else {
            return Ok(());
        };
        // Rolls reach no fewer new totals as these spread. Half of that leaves room for doubt.
        let coming = lead.stretches() * (depths[depth] - depths[half]) as f64 / 2.0;
        let (growing, cure) = lead.called(&self.slice.table);
        fit(coming, &growing, cure)
    }

    /// The most of everything that the goal reads, among the first states in which it does not hold.
    fn peak(&self, states: usize) -> Position {
        let open = (0..states).filter(|&state| !self.is_met[state]);
        open.map(|state| self.position(state as u32)).fold(self.position(0), |mut most, own| {
            let counts = most.0.counts.iter_mut().zip(own.0.counts);
            counts.for_each(|(most, own)| *most = own.max(*most));
            most.1.iter_mut().zip(own.1).for_each(|(most, own)| *most = own.max(*most));
            (most.0.damage, most.0.value) =
                (most.0.damage.max(own.0.damage), most.0.value.max(own.0.value));
            most
        })
    }

    /// Refuses early a search that has grown long and cannot end within the limit.
    fn check_hope(&self, total: &Gain) -> Result<()> {
        let states = self.explorer.states.len() as u64;
        let counts =
            total.counts.iter().zip(self.pools.single.iter().map(|&it| &self.goal.counted[it]));
        let endless = counts.filter(|(_, counted)| counted.1 == NO_HORIZON).max();
        if let Some((_, (name, _))) =
            endless.filter(|&(&count, _)| count.saturating_mul(states) > WIDEST_RUN)
        {
            return Err(Error::limit(format!("{name} grows without end and keeps mattering to the goal, so no limit on states is enough"))
                .cure(format!("cap it, as in min({name}, 100)")));
        }
        let Some(threshold) = self.goal.threshold.as_ref().filter(|it| it.is_alone) else {
            return Ok(());
        };
        let gains = self.effects.iter().flatten().flatten();
        let most = gains.filter_map(|effect| self.amount(threshold.subject, &effect.gain)).max();
        let knows_all =
            self.effects.len() == self.memories.len() && self.effects.iter().all(Option::is_some);
        match most.filter(|most| knows_all && !most.is_zero()) {
            Some(most) if threshold.rise > &most * Ratio::from(self.budget.max_states) => {
                Err(too_many_states(self.budget, &highest(self.goal, &self.pools, total)))
            }
            _ => Ok(()),
        }
    }
}

fn past_states(budget: &Budget, growing: &str, cure: &str) -> Error {
    let most = budget.max_states;
    Error::limit(format!("the states pass the limit of {most}; what grows is {growing}"))
        .cure_or_raise(cure, "max_states")
}

/// The cure for too many sets of items.
fn fewer_items(pools: &Pools) -> &'static str {
    match pools.single.len() + pools.pools.len() {
        0..=5 => "ask for fewer items or copies, such as one rarity at a time",
        _ => "ask for fewer items or copies, or give the items of a rarity one weight",
    }
}

/// Writes a state's total as the goal reads it.
fn write(pools: &Pools, total: &Gain, read: &mut Gain) {
    let (single, states) = total.counts.split_at(pools.single.len());
    pools.single.iter().zip(single).for_each(|(&item, &count)| read.counts[item] = count);
    pools.pools.iter().zip(states).for_each(|(pool, &it)| pool.write(it, &mut read.counts));
    (read.damage, read.value) = (total.damage.clone(), total.value.clone());
}

/// What has the most values, among so many states of which the last has this memory and total.
fn growing(
    (slice, memories, memory): (&Slice, &States, usize),
    states: usize,
    (goal, pools, total): (&Goal<'_>, &Pools, &Gain),
) -> String {
    let memory = slice.highest(&memories.words(memory));
    let memory = memory.filter(|_| memories.len().saturating_pow(2) > states);
    memory.unwrap_or_else(|| highest(goal, pools, total))
}

/// The count, or else the amount, that stands highest.
fn highest(goal: &Goal<'_>, pools: &Pools, total: &Gain) -> String {
    if !pools.pools.is_empty() || pools.single.len() > 3 {
        return OWNED.into();
    }
    let names = pools.single.iter().map(|&item| &goal.counted[item].0);
    let counts = total.counts.iter().zip(names).filter(|(count, _)| **count > 0);
    let amount = if total.value.is_zero() { "the damage dealt" } else { "the value so far" };
    counts.max().map_or(amount.into(), |(_, name)| name.clone())
}

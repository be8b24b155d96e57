//! Finds an automaton's states, breadth first from a new player's, until a ration of work is spent.
//!
//! It takes the roller's steps in the roller's order, but stops before each draw. A step takes
//! a bounded time only with numbers of 64 bits, so it leaves longer ones to the roller.

use std::collections::{BTreeSet, VecDeque};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::graph::{Graph, State, Transition};
use crate::formula::Formula;
use crate::roll::first_word_over;
use crate::table::memory::{Slot, start_variables};
use crate::table::rolling::compiled::CompiledTable;
use crate::table::rolling::gives::{Fall, Gives, Taking};
use crate::table::rolling::stats::Stats;
use crate::table::rolling::take::Take;
use crate::table::rules::{Checked, Expr, Row};

/// The ration, in a formula's steps. It lasts a few milliseconds.
const WORK: u64 = 1 << 19;
/// What a transition costs, apart from its formulas.
const TRANSITION: u64 = 64;
const MOST_STATES: usize = 1 << 12;
const MOST_SLOTS: usize = 32;
const MOST_TASKS: usize = 16;
const MOST_REPEATS: u64 = 64;

/// A table, which is known by its address.
#[derive(Clone, Copy)]
struct Named<'a>(&'a CompiledTable);

impl PartialEq for Named<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Named<'_> {}

impl Hash for Named<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// Something that a roll has still to do. Each begins with a draw. An `entry` is the table's own
/// memory as it was entered.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Task<'a> {
    Roll { table: Named<'a>, times: u64 },
    Part { table: Named<'a>, part: usize, entry: Rc<[u64]> },
    Die { table: Named<'a>, row: usize, entry: Rc<[u64]>, fallen: Vec<u64>, faces: u64 },
}

/// What makes a state.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Situation<'a> {
    /// The last comes first.
    tasks: Vec<Task<'a>>,
    /// By slot of the graph.
    values: Vec<u64>,
}

struct Explorer<'a> {
    root: &'a CompiledTable,
    stats: &'a Stats,
    graph: Graph,
    numbers: FxHashMap<Situation<'a>, usize>,
    takes: FxHashMap<Take, usize>,
    /// The steps of a row, or of its table's pick. Counting them takes as long as taking them.
    costs: FxHashMap<(Named<'a>, Option<usize>), Option<u64>>,
    waiting: VecDeque<Situation<'a>>,
    /// The situation that is being worked on, and a player's whole memory in it.
    now: Situation<'a>,
    memory: Box<[u64]>,
    work: u64,
}

/// The automaton of the table that has this number, unless it has too much memory.
pub(in crate::table::rolling) fn explore(
    root: &CompiledTable,
    number: usize,
    stats: &Stats,
) -> Option<Graph> {
    let rules = &*root.sampler.rules.0;
    let slots = slots(rules, number, root.starts_state)?;
    let mut memory = if root.has_memory { rules.layout.fresh() } else { Box::default() };
    start_variables(&stats.starts, &mut memory);
    let mut explorer = Explorer {
        root,
        stats,
        graph: Graph { slots, states: Vec::new(), takes: Vec::new() },
        numbers: FxHashMap::default(),
        takes: FxHashMap::default(),
        costs: FxHashMap::default(),
        waiting: VecDeque::new(),
        now: Situation::default(),
        memory,
        work: WORK,
    };
    explorer.arrive();
    for state in 0.. {
        let Some(situation) = explorer.waiting.pop_front() else { break };
        explorer.graph.states[state].intervals = explorer.draw(situation).unwrap_or_default();
    }
    Some(explorer.graph)
}

/// The slots that the rolls of a table read or change, in order, unless they are too many.
fn slots(rules: &Checked, root: usize, starts_state: bool) -> Option<Box<[usize]>> {
    let reached = rules.reached(root);
    let tables = || reached.iter().map(|&table| &rules.tables[table]);
    let own = tables().flat_map(|table| table.frame.slots().chain(table.variables()));
    let refills = tables().flat_map(|table| &table.rows).flat_map(Row::refills);
    let refilled = refills.flat_map(|table| rules.tables[table].frame.refilled());
    let is_started = |&slot: &usize| rules.layout[slot] == Slot::Variable { start: None };
    let started = (0..if starts_state { rules.variables.len() } else { 0 }).filter(is_started);
    let mut slots = BTreeSet::new();
    for slot in own.chain(refilled).chain(started) {
        if !matches!(rules.layout[slot], Slot::Entered { .. }) {
            slots.insert(slot);
            (slots.len() <= MOST_SLOTS).then_some(())?;
        }
    }
    Some(slots.into_iter().collect())
}

/// What evaluating it once costs at most, if that is known.
fn steps(expr: &Expr) -> Option<u64> {
    match expr {
        Expr::Plain(plain) => plain.small().map(|_| 1),
        Expr::Formula(formula) => formula.steps(),
    }
}

impl<'a> Explorer<'a> {
    fn spend(&mut self, work: u64) -> Option<()> {
        self.work = self.work.checked_sub(work)?;
        Some(())
    }

    /// An evaluation may fail on its last repeat, or on a long number that took long to make.
    fn pay_for_failure(&mut self, cost: u64) {
        self.work = self.work.saturating_sub(MOST_REPEATS * cost);
    }

    /// Pays for a pick, and gives what it cost. The ends of a table that is too large are not even
    /// listed.
    fn pay_for_pick(&mut self, table: Named<'a>) -> Option<u64> {
        let (sampler, rows) = (&table.0.sampler, &table.0.sampler.table().rows);
        let ends = if sampler.table().is_exclusive() { rows.len() as u64 } else { 1 };
        (ends * TRANSITION <= self.work).then_some(())?;
        let formulas = || match sampler.evaluates() {
            true => rows.iter().flat_map(Row::deciders).map(steps).sum(),
            false => Some(0),
        };
        let cost = ends + (*self.costs.entry((table, None)).or_insert_with(formulas))?;
        self.spend(cost).map(|()| cost)
    }

    /// Pays for taking a row once, and gives what that cost.
    fn pay_for_row(&mut self, table: Named<'a>, row: usize) -> Option<u64> {
        let cost = (*self.costs.entry((table, Some(row))).or_insert_with(|| {
            let row = &table.0.sampler.table().rows[row];
            let amounts = row.amounts().into_iter().flatten().chain([&row.count]).map(steps);
            let assigned = row.assigned().map(Formula::steps);
            amounts.chain(assigned).chain([Some(row.refills().count() as u64)]).sum()
        }))?;
        self.spend(cost).map(|()| cost)
    }

    fn resume(&mut self, situation: &Situation<'a>) {
        self.now.tasks.clone_from(&situation.tasks);
        for (&slot, &value) in self.graph.slots.iter().zip(&situation.values) {
            self.memory[slot] = value;
        }
    }

    fn pause(&mut self) {
        self.now.values.clear();
        self.now.values.extend(self.graph.slots.iter().map(|&slot| self.memory[slot]));
    }

    /// The number of the state that the work has come to.
    fn arrive(&mut self) -> Option<usize> {
        let has_ended = self.now.tasks.is_empty();
        if has_ended && self.graph.slots.is_empty() && !self.graph.states.is_empty() {
            return Some(0);
        } else if has_ended {
            self.root.lapse(&mut self.memory);
            self.now.tasks.push(Task::Roll { table: Named(self.root), times: 1 });
        }
        (self.now.tasks.len() <= MOST_TASKS).then_some(())?;
        self.pause();
        if let Some(&number) = self.numbers.get(&self.now) {
            return Some(number);
        }
        let number = Some(self.graph.states.len()).filter(|&number| number < MOST_STATES)?;
        let start = has_ended.then(|| self.now.values[..].into());
        self.graph.states.push(State { start, intervals: Vec::new() });
        self.numbers.insert(self.now.clone(), number);
        self.waiting.push_back(self.now.clone());
        Some(number)
    }

    /// The intervals of a state's draw.
    fn draw(&mut self, mut situation: Situation<'a>) -> Option<Vec<(u32, Option<Transition>)>> {
        let task = situation.tasks.pop()?;
        self.resume(&situation);
        match task {
            Task::Roll { table, times } => {
                if times > 1 {
                    self.now.tasks.push(Task::Roll { table, times: times - 1 });
                }
                let (sampler, cost) = (&table.0.sampler, self.pay_for_pick(table)?);
                if sampler.open_in_fractions(self.stats, &mut self.memory).is_none() {
                    self.pay_for_failure(cost);
                    return None;
                }
                let own = self.memory.get_mut(sampler.frame.slots()).unwrap_or_default();
                let entry = Rc::from(&*own);
                sampler.frame.enter(own);
                self.pick(table, 0, &entry, cost)
            }
            Task::Part { table, part, entry } => {
                let cost = self.pay_for_pick(table)?;
                self.pick(table, part, &entry, cost)
            }
            Task::Die { table, row, entry, mut fallen, faces } => {
                self.spend(faces * TRANSITION)?;
                let interval = |face| {
                    self.resume(&situation);
                    fallen.push(face);
                    let transition = self.give(table, row, &entry, &fallen);
                    fallen.pop();
                    (first_word_over(face + 1, faces), transition)
                };
                Some((0..faces).map(interval).collect())
            }
        }
    }

    fn pick(
        &mut self,
        table: Named<'a>,
        part: usize,
        entry: &Rc<[u64]>,
        cost: u64,
    ) -> Option<Vec<(u32, Option<Transition>)>> {
        let (sampler, rows) = (&table.0.sampler, table.0.sampler.table().rows.len());
        let is_exclusive = sampler.table().is_exclusive();
        if !is_exclusive && part + 1 < rows {
            self.now.tasks.push(Task::Part { table, part: part + 1, entry: entry.clone() });
        }
        let Some(intervals) = sampler.intervals(self.stats, entry, part) else {
            self.pay_for_failure(cost);
            return None;
        };
        self.spend(intervals.len() as u64 * TRANSITION)?;
        self.pause();
        let situation = self.now.clone();
        let interval = |(found, end)| {
            let row = if is_exclusive { found } else { [part, rows][found] };
            self.resume(&situation);
            sampler.frame.take(row, self.memory.get_mut(sampler.frame.slots()).unwrap_or_default());
            (end, self.give(table, row, entry, &[]))
        };
        Some(intervals.into_iter().map(interval).collect())
    }

    /// Takes a row, as far as these falls of its dice lead.
    fn give(
        &mut self,
        table: Named<'a>,
        row: usize,
        entry: &Rc<[u64]>,
        fallen: &[u64],
    ) -> Option<Transition> {
        let taken = &table.0.rows[row];
        let fall = match &taken.gives {
            Gives::Fixed => Fall::Take(taken.take.clone()),
            Gives::Diced(diced) => diced.fall(fallen),
            Gives::Open(open) => {
                let each = self.pay_for_row(table, row)?;
                let row = &table.0.sampler.table().rows[row];
                let taking = Taking { row, open, stats: self.stats, entry, falls_back: false };
                let repeats = MOST_REPEATS.min(1 + self.work / each);
                // Its repeats would alternate with the picks of its `then`.
                let repeats = if taken.then.is_some() { 1 } else { repeats };
                self.pause();
                let Some((fall, repeated)) = taking.fall(fallen, &mut self.memory, repeats) else {
                    self.pay_for_failure(each);
                    return None;
                };
                self.work = self.work.saturating_sub(repeated * each);
                if let Fall::Die(_) = fall {
                    let before = self.now.clone();
                    self.resume(&before);
                }
                fall
            }
        };
        let take = match fall {
            Fall::Take(take) => take,
            Fall::Die(faces) => {
                let reads_entry = matches!(taken.gives, Gives::Open(_));
                let entry = if reads_entry { entry.clone() } else { Rc::default() };
                self.now.tasks.push(Task::Die { table, row, entry, fallen: fallen.into(), faces });
                return Some(Transition { to: self.arrive()?, take: 0 });
            }
        };
        take.damage.small().and(take.value.small())?;
        if let Some(then) = taken.then.as_deref().filter(|_| take.count > 0) {
            (take.count <= MOST_REPEATS).then_some(())?;
            self.now.tasks.push(Task::Roll { table: Named(then), times: take.count });
        }
        Some(Transition { to: self.arrive()?, take: self.number(take) })
    }

    fn number(&mut self, take: Take) -> usize {
        if take.is_blank() {
            return 0;
        }
        *self.takes.entry(take).or_insert_with_key(|take| {
            self.graph.takes.push(take.clone());
            self.graph.takes.len()
        })
    }
}

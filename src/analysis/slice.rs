//! The part of a player's memory that a question depends on, with all memories merged that it
//! cannot tell apart.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::horizon::{Horizon, Readers, deciding};
use super::needs::{Depth, Links, Live, Needs};
use super::symmetry::classes;
use crate::error::{Result, brief};
use crate::formula::Reach;
use crate::number::Ratio;
use crate::table::{Expr, Frame, NoRepeats, Operand, Row, Slot, Step, Table};

/// The values of a slice's slots.
pub(crate) type State = Box<[u64]>;

/// What reads variables besides the tables: its result, given one variable and that one's values.
pub(crate) type Observer<'a> = &'a dyn Fn(usize, &Reach) -> Reach;

/// So far from its start, a variable that nothing stops is not stopped at all.
const FAR: i64 = 1 << 40;

pub(crate) struct Slice {
    pub(super) table: Table,
    pub(super) tables: FxHashMap<usize, Kept>,
    /// By position in a state. The variables come first.
    pub(super) followed: Vec<Followed>,
    variables: usize,
    /// The positions that go back to 0 when a roll ends.
    pub(super) lapsing: Vec<usize>,
    pub(crate) start: State,
    /// The whole memory at the start, which stands in for the slots that are not in the state.
    background: Arc<[u64]>,
}

/// A slot that matters.
pub(super) struct Followed {
    pub(super) slot: usize,
    /// That of its value, and that of its negative.
    pub(super) horizons: [Horizon; 2],
    /// Whether nothing is seen to stop it on its way up, and down.
    pub(super) is_open: [bool; 2],
}

impl Followed {
    fn new(slot: usize) -> Self {
        Self { slot, horizons: [Horizon::NONE; 2], is_open: [false; 2] }
    }

    #[inline]
    fn merge(&self, value: i64) -> u64 {
        let [up, down] = self.horizons;
        (-down.merge(-up.merge(value))).cast_unsigned()
    }
}

/// A table that matters.
#[derive(Default)]
pub(super) struct Kept {
    /// By row, how much of it matters.
    pub(super) rows: Vec<Option<Depth>>,
    /// By row, for those that have steps that matter or amounts that read variables.
    pub(super) live: FxHashMap<usize, Live>,
    /// By row, without repeats: the [class](classes) that it stands for.
    pub(super) classes: Vec<u32>,
    /// By row, if the pick reads variables: whether the row's chance is of no account. It is then
    /// not evaluated, since a state need not hold what it reads.
    pub(super) is_skipped: Vec<bool>,
    /// The values of its frame that are in a state: the index of each, and its position.
    own: Vec<(usize, usize)>,
    /// The positions that it, or any table that it rolls, reads or writes.
    pub(super) below: Vec<usize>,
}

impl Slice {
    pub(crate) fn new(table: &Table, links: &Links<'_>, needs: &Needs) -> Self {
        Self::observed(table, links, needs, None)
    }

    pub(crate) fn observed(
        table: &Table,
        links: &Links<'_>,
        needs: &Needs,
        observer: Option<Observer<'_>>,
    ) -> Self {
        let (followed, lapsing, start) = Default::default();
        let (tables, background) = (kept_tables(table, needs), table.start());
        let table = table.clone();
        let mut slice = Self { table, tables, followed, variables: 0, lapsing, start, background };
        let variables = needs.slots.range(..slice.table.checked().variables.len());
        slice.followed = variables.map(|&slot| slice.variable(slot, observer)).collect();
        slice.variables = slice.followed.len();
        let kept: Vec<_> =
            links.reached.iter().filter(|it| slice.tables.contains_key(it)).collect();
        kept.iter().for_each(|&&number| slice.follow_frame(number, needs));
        kept.iter().for_each(|&&number| slice.find_below(number));
        Self { start: slice.state_of(&slice.background), ..slice }
    }

    /// The slice in which every row matters.
    pub(crate) fn whole(table: &Table) -> Self {
        if table.has_memory() || table.avoids_repeats() {
            return Self::shared(table, &[], Vec::new(), None);
        }
        // Nothing links the rows, of which there may be millions.
        let (rules, (followed, lapsing, start)) = (table.checked(), Default::default());
        let kept = |number: usize| {
            let rows = vec![Some(Depth::Priced); rules.tables[number].rows.len()];
            (number, Kept { rows, ..Kept::default() })
        };
        let tables = rules.reached(table.number).into_iter().map(kept).collect();
        let (background, table) = (table.start(), table.clone());
        Self { table, tables, followed, variables: 0, lapsing, start, background }
    }

    /// The same for a player who rolls other tables too, and whose `variables` are read elsewhere.
    /// The caller may know rows only by what they give, and by these `named` outcomes.
    pub(crate) fn shared(
        table: &Table,
        others: &[usize],
        variables: Vec<usize>,
        named: Option<Vec<usize>>,
    ) -> Self {
        let links = Links::among(table, others);
        let needs = links.needs_with(links.rows().map(|(at, _)| (at, Depth::Priced)), variables);
        // Rows that are alike in this roll may differ in another, which a cycle would outlast.
        let has_cycle =
            |&it: &usize| table.checked().tables[it].no_repeats == Some(NoRepeats::Cycle);
        let named = named.filter(|_| !links.reached.iter().any(has_cycle));
        Self::new(table, &links, &Needs { named, ..needs })
    }

    pub(crate) fn background(&self) -> &[u64] {
        &self.background
    }

    pub(super) fn stats(&self) -> &[Ratio] {
        &self.table.scenario.0.values.stats
    }

    /// The table that a row rolls, if that matters.
    pub(super) fn rolled_by(&self, row: &Row) -> Option<usize> {
        row.then.filter(|then| self.tables.contains_key(then))
    }

    fn add_readers<'a>(&'a self, readers: &mut Readers<'a>, number: usize) {
        let (own, kept) = (&self.table.checked().tables[number], &self.tables[&number]);
        let is_fixed = self.table.scenario.0.values.fixes.contains_key(&number);
        readers.add(own, is_fixed, &kept.rows, |row| kept.live.get(&row));
    }

    fn variable(&self, slot: usize, observer: Option<Observer<'_>>) -> Followed {
        let stats = |stat: usize| Reach::exactly(self.stats()[stat].clone());
        let observer = observer.map(|observer| move |values: &Reach| observer(slot, values));
        let mut readers = Readers::new(slot, &stats, observer.as_ref().map(|it| it as _));
        self.tables.keys().for_each(|&number| self.add_readers(&mut readers, number));
        let start = self.background[slot].cast_signed();
        let horizons = [readers.up(start), readers.down(start)];
        let far = [start.max(0) + FAR, start.min(0) - FAR];
        let is_open =
            [0, 1].map(|way| horizons[way] == Horizon::NONE && !readers.stops_at(far[way]));
        Followed { slot, horizons, is_open }
    }

    fn follow_frame(&mut self, number: usize, needs: &Needs) {
        let (rules, mut own) = (self.table.checked(), Vec::new());
        let table = &rules.tables[number];
        for (index, slot) in table.frame.slots().enumerate() {
            let mut followed = Followed::new(slot);
            match rules.layout[slot] {
                Slot::Since { .. } if needs.slots.contains(&slot) => {
                    let stats = |stat: usize| Reach::exactly(self.stats()[stat].clone());
                    let mut readers = Readers::new(slot, &stats, None);
                    self.add_readers(&mut readers, number);
                    followed.horizons[0] = readers.up(0);
                    followed.is_open[0] = followed.horizons[0] == Horizon::NONE;
                }
                // Each row's chance depends on what is left in all.
                Slot::Drawn { .. } | Slot::Taken { .. } => {}
                Slot::Since { .. } | Slot::Entered { .. } | Slot::Variable { .. } => continue,
            }
            self.lapsing.extend(table.lapsing().contains(&slot).then_some(self.followed.len()));
            own.push((index, self.followed.len()));
            self.followed.push(followed);
        }
        self.tables.entry(number).or_default().own = own;
    }

    /// For a table whose `then` tables have theirs.
    fn find_below(&mut self, number: usize) {
        let (table, kept) = (&self.table.checked().tables[number], &self.tables[&number]);
        let mut rolled: Vec<_> = table.rows.iter().flat_map(|row| row.then).collect();
        rolled.sort_unstable();
        rolled.dedup();
        let deeper =
            rolled.iter().filter_map(|then| self.tables.get(then)).flat_map(|it| &it.below);
        let mut below: Vec<_> = deeper.chain(kept.own.iter().map(|own| &own.1)).copied().collect();
        let position = |slot| self.followed[..self.variables].iter().position(|it| it.slot == slot);
        for row in table.rows.iter().filter(|row| row.uses_state()) {
            below.extend(row.inputs().filter_map(|input| position(table.slot_of(input)?)));
            for step in &row.steps {
                match step {
                    Step::Assign(step) => below.extend(step.variable().and_then(position)),
                    Step::Refill(other) => below.extend(self.refilled(*other)),
                }
            }
        }
        below.sort_unstable();
        below.dedup();
        self.tables.entry(number).or_default().below = below;
    }

    /// Whether one roll can change the next.
    pub(super) fn remembers(&self) -> bool {
        self.followed.len() > self.lapsing.len()
    }

    /// A bound on the states that it can be in.
    pub(super) fn most_states(&self) -> u64 {
        let values = |it: &Followed| match self.table.checked().layout[it.slot] {
            Slot::Drawn { cards, .. } => cards + 1,
            Slot::Taken { .. } => 2,
            Slot::Since { .. } => it.horizons[0].at.saturating_add(it.horizons[0].period) as u64,
            Slot::Variable { .. } | Slot::Entered { .. } => u64::MAX,
        };
        self.followed.iter().map(values).fold(1, u64::saturating_mul)
    }

    /// The position of each counter that is seen to stop, and its values up to there.
    pub(super) fn counters(&self) -> Vec<(usize, u64)> {
        let counter = |(at, it): (usize, &Followed)| {
            let is_counter = matches!(self.table.checked().layout[it.slot], Slot::Since { .. });
            (is_counter && !it.is_open[0]).then(|| (at, it.horizons[0].at as u64 + 1))
        };
        self.followed.iter().enumerate().filter_map(counter).collect()
    }

    /// Each slot that matters, with the horizons of its value and of its negative.
    pub(crate) fn horizons(&mut self) -> impl Iterator<Item = (usize, &mut [Horizon; 2])> {
        self.followed.iter_mut().map(|it| (it.slot, &mut it.horizons))
    }

    /// Those of a variable from another start, for all values that the stats can reach.
    pub(crate) fn horizons_for(
        &self,
        slot: usize,
        start: i64,
        stats: &dyn Fn(usize) -> Reach,
    ) -> [Horizon; 2] {
        let mut readers = Readers::new(slot, stats, None);
        self.tables.keys().for_each(|&number| self.add_readers(&mut readers, number));
        [readers.up(start), readers.down(start)]
    }

    /// Makes the horizons hold for all values that the stats can reach.
    pub(super) fn widen_horizons(&mut self, stats: &dyn Fn(usize) -> Reach) {
        for at in 0..self.followed.len() {
            let slot = self.followed[at].slot;
            let horizons = match self.table.checked().layout[slot] {
                Slot::Since { .. } => [self.horizons_for(slot, 0, stats)[0], Horizon::NONE],
                Slot::Variable { .. } => {
                    self.horizons_for(slot, self.background[slot].cast_signed(), stats)
                }
                Slot::Drawn { .. } | Slot::Taken { .. } | Slot::Entered { .. } => continue,
            };
            self.followed[at].horizons = horizons;
        }
        self.start = self.state_of(&self.background);
    }

    /// The stats that the starts of its variables read, and the steps that matter.
    pub(super) fn stats_assigned(&self) -> Vec<usize> {
        let (rules, mut inputs) = (self.table.checked(), Vec::new());
        for it in &self.followed[..self.variables] {
            inputs.extend(rules.variables[it.slot].start.inputs());
        }
        for (&number, kept) in &self.tables {
            let rows = &rules.tables[number].rows;
            inputs.extend(kept.live.iter().flat_map(|(&row, live)| live.inputs(&rows[row])));
        }
        inputs.into_iter().filter_map(Operand::stat).collect()
    }

    /// The state that stands for a player's whole memory.
    pub(crate) fn state_of(&self, memory: &[u64]) -> State {
        let state =
            self.followed.iter().map(|it| it.merge(memory[it.slot].cast_signed())).collect();
        self.tables.keys().fold(state, |state, &number| self.after(number, state, |_, _| {}))
    }

    /// Writes a state over its part of a player's whole memory.
    pub(crate) fn write(&self, state: &[u64], memory: &mut [u64]) {
        self.followed.iter().zip(state).for_each(|(it, &value)| memory[it.slot] = value);
    }

    /// All variables, in a state.
    pub(super) fn variables(&self, state: &[u64]) -> Vec<i64> {
        let mut all = self.background[..self.table.checked().variables.len()].to_vec();
        self.write(&state[..self.variables], &mut all);
        all.into_iter().map(u64::cast_signed).collect()
    }

    pub(super) fn with_variables(&self, mut state: State, variables: &[i64]) -> State {
        for (value, it) in state.iter_mut().zip(&self.followed[..self.variables]) {
            *value = it.merge(variables[it.slot]);
        }
        state
    }

    /// The positions that a refill of a table sets to 0.
    pub(super) fn refilled(&self, number: usize) -> impl Iterator<Item = usize> {
        let slots = self.table.checked().tables[number].frame.refilled();
        let own = self.tables.get(&number).into_iter().flat_map(|kept| &kept.own);
        own.map(|own| own.1).filter(move |&at| slots.contains(&self.followed[at].slot))
    }

    fn values(&self, number: usize, state: &[u64]) -> Vec<u64> {
        let frame = &self.table.checked().tables[number].frame;
        let mut values = self.background[frame.slots()].to_vec();
        self.tables[&number].own.iter().for_each(|&(index, at)| values[index] = state[at]);
        values
    }

    /// The values of a table's frame, as a roll from this state reads them.
    pub(super) fn entry(&self, number: usize, state: &[u64]) -> Result<Vec<u64>> {
        let (rules, mut entry) = (self.table.checked(), self.values(number, state));
        if rules.tables[number].needs_opening() {
            let variables = self.variables(state);
            let values = &self.table.scenario.0.values;
            values.open(rules, number, bytemuck::cast_slice(&variables), &mut entry)?;
        }
        Ok(entry)
    }

    /// The state that stands for all like the one after a change to a table's frame: counters stop
    /// at their horizons, and the cards that do not matter are pooled.
    pub(super) fn after(
        &self,
        number: usize,
        mut state: State,
        change: impl FnOnce(&Frame, &mut [u64]),
    ) -> State {
        let (frame, kept) = (&self.table.checked().tables[number].frame, &self.tables[&number]);
        if kept.own.is_empty() {
            return state;
        }
        let mut values = self.values(number, &state);
        change(frame, &mut values);
        frame.pool(&mut values, |row| kept.rows[row].is_none());
        for &(index, at) in &kept.own {
            state[at] =
                self.followed[at].horizons[0].merge(values[index].cast_signed()).cast_unsigned();
        }
        state
    }

    /// The variables that matter, if there are any, as in "from star = 22".
    pub(super) fn variables_called(&self, state: &[u64]) -> Option<String> {
        let name = |slot| brief(self.table.checked().slot_name(slot));
        let variables = self.followed[..self.variables].iter().zip(state).take(8);
        let all: Vec<_> = variables
            .map(|(it, value)| format!("{} = {}", name(it.slot), value.cast_signed()))
            .collect();
        (!all.is_empty()).then(|| format!("in a roll from {}", all.join(" and ")))
    }

    /// What stands farthest from 0 in a state.
    pub(super) fn highest(&self, state: &[u64]) -> Option<String> {
        let mut totals = BTreeMap::<String, u64>::new();
        for (it, value) in self.followed.iter().zip(state) {
            let total = totals.entry(self.table.checked().slot_called(it.slot)).or_default();
            *total += value.cast_signed().unsigned_abs();
        }
        totals.into_iter().max_by_key(|&(_, total)| total).map(|(called, _)| called)
    }
}

/// The tables that matter, before their slots are placed.
fn kept_tables(table: &Table, needs: &Needs) -> FxHashMap<usize, Kept> {
    let (rules, mut tables) = (table.checked(), FxHashMap::<usize, Kept>::default());
    for (&(number, index), &depth) in &needs.rows {
        let (rows, kept) = (&rules.tables[number].rows, tables.entry(number).or_default());
        kept.rows.resize(rows.len(), None);
        kept.rows[index] = Some(depth);
        if !rows[index].uses_state() {
            continue;
        }
        let live = Live::new(
            &rows[index],
            |variable| needs.slots.contains(&variable),
            |it| needs.tables.contains(&it),
        );
        if live.steps(&rows[index]).next().is_some()
            || depth.formulas(&rows[index]).any(Expr::reads_variables)
        {
            kept.live.insert(index, live);
        }
    }
    for (&number, kept) in &mut tables {
        let (own, fixes) = (&rules.tables[number], &table.scenario.0.values.fixes);
        if own.no_repeats.is_some() {
            kept.classes = classes(table, number, needs);
        }
        if !own.frame.entered().is_empty() {
            let deciding = deciding(own, fixes.contains_key(&number), &kept.rows);
            kept.is_skipped = deciding.map(|is_deciding| !is_deciding).collect();
        }
    }
    tables
}

//! Folds one roll of a table, from its rows up, into whatever a question measures.
//!
//! Paths are never listed: each table is folded once for each memory that it is entered with.

use std::collections::BTreeMap;
use std::mem::replace;
use std::rc::Rc;

use dashu_base::{BitTest, UnsignedAbs};
use rustc_hash::FxHashMap;

use super::measure::{Inputs, Measure, Visit};
use super::needs::{At, Depth};
use super::slice::{Kept, Slice, State};
use super::symmetry::UNIQUE;
use crate::budget::{Budget, block_bytes, map_bytes};
use crate::error::{Error, ErrorKind, Result};
use crate::formula::Distribution;
use crate::number::{Arithmetic, Enclosure, Ratio};
use crate::table::{Partition, Row, live_inputs, repeats};

/// How often a row is repeated.
pub(super) fn counts(row: &Row, inputs: Inputs<'_>) -> Result<Distribution> {
    match row.count.formula().filter(|count| count.is_random()) {
        Some(dice) => dice.distribution(inputs)?.map(|count| Ok(repeats(count))),
        None => Ok(Distribution::certain(repeats(&row.count.value(&inputs)?))),
    }
}

/// The ways in which something can go, by the state in which they end.
type Ends<M> = FxHashMap<State, <M as Measure>::Mass>;

pub(crate) struct Fold<'a, M: Measure> {
    pub(super) slice: &'a Slice,
    measure: M,
    pub(super) budget: &'a Budget,
    /// Its states have only the memory below the table.
    known: FxHashMap<Call, Rc<Ends<M>>>,
    /// What each [leaf](crate::table::TableRules::is_leaf) gives, once it has ended a roll.
    leaves: FxHashMap<At, M::Mass>,
    /// Products of masses in the roll that is being folded.
    pub(super) work: u64,
    /// How many tables are being folded inside each other.
    depth: usize,
    /// The bytes of what is known, and those that others hold: callers, and unfinished folds.
    known_bytes: usize,
    pub(super) held: usize,
}

/// How much of a table's roll is folded. Only a table without a frame can be taken apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    Whole,
    /// One of the draws of its pick.
    Part(usize),
    /// One repeat of a row.
    Repeat(usize),
}

/// A roll of a table.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Call {
    table: usize,
    piece: Piece,
    state: State,
    /// Whether the outermost roll ends with it, so that the rows it takes need not be remembered.
    is_last: bool,
}

/// One draw of a table whose frame was `entry`.
struct Draw<'a> {
    number: usize,
    entry: &'a [u64],
    rows: &'a [(usize, Enclosure)],
    nothing: &'a Enclosure,
    /// Whether the outermost roll ends with it.
    is_last: bool,
}

/// A row that was taken, in a table whose frame was `entry`.
struct Taken<'a, Mass> {
    at: At,
    row: &'a Row,
    entry: &'a [u64],
    /// The table that it rolls, if that matters.
    then: Option<usize>,
    /// One repeat without that table, once it is known, if that is the same in every state.
    once: Option<Mass>,
}

/// Why a table was not folded.
enum Halt {
    Failed(Error),
    /// It needs this call, which lies too deep for the stack.
    Needs(Call),
}

impl Halt {
    fn at(self, row: &Row) -> Self {
        match self {
            Self::Failed(error) => error.at(&row.place).into(),
            deeper => deeper,
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Folded<M> = Result<Ends<M>, Halt>;

/// Past this depth a table is put off and folded first, so that a small stack is enough.
const DEEPEST: usize = 24;
/// A product of two masses hashes a state, and multiplies and reduces several long fractions.
const STEPS_FOR_A_PRODUCT: u64 = 8000;
/// Between rolls, what is known is forgotten once it takes this much.
const MOST_KNOWN_BYTES: usize = 100_000_000;

impl<'a, M: Measure> Fold<'a, M> {
    pub(crate) fn new(slice: &'a Slice, measure: M, budget: &'a Budget) -> Self {
        let (known, leaves) = Default::default();
        Self { slice, measure, budget, known, leaves, work: 0, depth: 0, known_bytes: 0, held: 0 }
    }

    /// One roll from this state, ordered by the next state.
    pub(crate) fn roll(&mut self, state: &[u64]) -> Result<Vec<(State, M::Mass)>> {
        self.roll_of(self.slice.table.number, state)
    }

    /// The same for any of the slice's tables.
    pub(super) fn roll_of(&mut self, table: usize, state: &[u64]) -> Result<Vec<(State, M::Mass)>> {
        self.piece(table, Piece::Whole, state)
    }

    /// The same for a piece of one.
    pub(super) fn piece(
        &mut self,
        table: usize,
        piece: Piece,
        state: &[u64],
    ) -> Result<Vec<(State, M::Mass)>> {
        self.work = 0;
        if self.known_bytes > MOST_KNOWN_BYTES {
            (self.known, self.known_bytes) = Default::default();
        }
        self.fit(0)?;
        let (slice, mut waiting) = (self.slice, Vec::new());
        let is_last = !slice.lapsing.is_empty();
        let mut next = Call { table, piece, state: state.into(), is_last };
        let mut ends = loop {
            match self.table(&next) {
                Err(Halt::Failed(error)) if error.kind() == ErrorKind::Invalid => {
                    return Err(slice
                        .variables_called(state)
                        .into_iter()
                        .fold(error, Error::during));
                }
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Needs(call)) => waiting.push(replace(&mut next, call)),
                Ok(ends) => match waiting.pop() {
                    Some(caller) => self.remember(replace(&mut next, caller), ends.into()),
                    None => break ends,
                },
            }
        };
        if is_last {
            let mut sum = Ends::<M>::default();
            let lapsed = ends.into_iter().map(|(state, mass)| (self.lapsed(state), mass));
            self.add(&mut sum, &Enclosure::ONE, lapsed)?;
            ends = self.completed(sum);
        }
        let mut ends: Vec<_> = ends.into_iter().collect();
        ends.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(ends)
    }

    /// The first roll, wherever it ends.
    pub(super) fn first_roll(&mut self) -> Result<M::Mass> {
        self.whole_roll(&self.slice.start)
    }

    /// One roll from this state, wherever it ends.
    pub(super) fn whole_roll(&mut self, state: &[u64]) -> Result<M::Mass> {
        let mut ends = self.roll(state)?.into_iter().map(|(_, mass)| mass);
        let mut sum = ends.next().expect("a roll ends somewhere");
        if ends.len() > 0 {
            ends.try_for_each(|mass| self.measure.add(&mut sum, &Enclosure::ONE, &mass))?;
            self.measure.complete(&mut sum);
        }
        Ok(sum)
    }

    fn lapsed(&self, mut state: State) -> State {
        self.slice.lapsing.iter().for_each(|&at| state[at] = 0);
        state
    }

    /// About the bytes that some ends take, judged by a few of them.
    fn bytes(&self, ends: &Ends<M>) -> usize {
        let few = ends.iter().take(4);
        let each = few.map(|(state, mass)| block_bytes(8 * state.len()) + self.measure.bytes(mass));
        map_bytes(ends) + each.sum::<usize>().saturating_mul(ends.len()) / ends.len().clamp(1, 4)
    }

    /// Refuses so many bytes of ends, beside all that is held.
    pub(super) fn fit(&self, bytes: usize) -> Result<()> {
        self.budget.fit(
            bytes.saturating_add(self.known_bytes + self.held + self.measure.own_bytes()),
            || {
                let cure = "lower the `count` of a row that rolls a table with memory";
                ("the ways in which rolls can go".into(), cure)
            },
        )
    }

    fn remember(&mut self, call: Call, ends: Rc<Ends<M>>) {
        let own = 3 * size_of::<(Call, Rc<Ends<M>>)>() + block_bytes(8 * call.state.len()) + 64;
        self.known_bytes += own + self.bytes(&ends);
        self.known.insert(call, ends);
    }

    fn only(&self, state: &[u64], mass: M::Mass) -> Ends<M> {
        [(state.into(), mass)].into_iter().collect()
    }

    fn add(
        &self,
        sum: &mut Ends<M>,
        chance: &Enclosure,
        ends: impl IntoIterator<Item = (State, M::Mass)>,
    ) -> Result<()> {
        for (state, mass) in ends {
            match sum.get_mut(&state) {
                None if chance.is_one() => drop(sum.insert(state, mass)),
                _ => self.measure.add(
                    sum.entry(state).or_insert_with(|| self.measure.idle(Enclosure::ZERO)),
                    chance,
                    &mass,
                )?,
            }
        }
        Ok(())
    }

    /// `first`, and then what `next` gives from each of its ends.
    fn then(
        &mut self,
        first: Ends<M>,
        mut next: impl FnMut(&mut Self, &[u64]) -> Folded<M>,
    ) -> Folded<M> {
        let mut sum = Ends::<M>::default();
        let (mut held, mut looked) = (if first.len() > 1 { self.bytes(&first) } else { 0 }, 0);
        let first_bytes = held;
        for (state, mass) in first {
            self.held += held;
            let onward = next(self, &state);
            self.held -= held;
            let onward = onward?;
            self.spend(onward.len())?;
            let masses = std::iter::repeat_n(mass, onward.len());
            let ends = onward
                .into_iter()
                .zip(masses)
                .map(|((state, second), mass)| Ok((state, self.measure.then(mass, &second)?)));
            self.add(&mut sum, &Enclosure::ONE, ends.collect::<Result<Vec<_>>>()?)?;
            if self.work >= looked + 64 {
                // A map that grows holds its old buckets beside the new for a moment.
                (held, looked) = (first_bytes + self.bytes(&sum), self.work);
                self.fit(held + map_bytes(&sum) / 2)?;
            }
        }
        Ok(self.completed(sum))
    }

    fn completed(&self, mut ends: Ends<M>) -> Ends<M> {
        if ends.len() == 1 {
            ends.values_mut().for_each(|mass| self.measure.complete(mass));
        }
        ends
    }

    fn spend(&mut self, products: usize) -> Result<()> {
        let before = self.work;
        self.work += products as u64;
        if before >> 12 != self.work >> 12 {
            self.budget.report("folding the tables", self.work, None)?;
        }
        if self.work <= self.budget.affords(STEPS_FOR_A_PRODUCT) {
            return Ok(());
        }
        Err(Error::limit("one roll can go in too many ways that differ in their memory")
            .cure_or_raise("lower the `count` of a row that rolls a table with memory", "max_work"))
    }

    fn table(&mut self, &Call { table: number, piece, ref state, is_last }: &Call) -> Folded<M> {
        let (slice, idle) = (self.slice, self.measure.idle(Enclosure::ONE));
        let Some(kept) = slice.tables.get(&number) else { return Ok(self.only(state, idle)) };
        let (rules, values) = (slice.table.checked(), &slice.table.scenario.0.values);
        self.measure.visit(Visit::Table(number));
        let (table, entry) = (&rules.tables[number], &slice.entry(number, state)?);
        if let Piece::Repeat(index) = piece {
            let (at, row) = ((number, index), &table.rows[index]);
            let then = slice.rolled_by(row);
            let mut taken = Taken { at, row, entry, then, once: None };
            return self.one_repeat(&mut taken, state, false).map_err(|halt| halt.at(row));
        }
        let entered = slice.after(number, state.clone(), |frame, values| {
            values.copy_from_slice(entry);
            frame.enter(values);
        });
        let asks =
            values.asks_but(rules, number, entry, |row| kept.is_skipped.get(row) == Some(&true))?;
        self.measure.visit(Visit::Pick(number, entry));
        let pick = values.pick_from::<Enclosure>(rules, number, asks);
        let matters =
            |part: &Partition<'_, _>| part.rows.clone().any(|row| kept.rows[row].is_some());
        let is_wanted = |place| piece == Piece::Whole || piece == Piece::Part(place);
        let parts =
            pick.parts().enumerate().filter(|(place, part)| is_wanted(*place) && matters(part));
        let (mut parts, mut ends) = (parts.map(|(_, part)| part).peekable(), None);
        while let Some(part) = parts.next() {
            let (rows, is_last) = (distinct_rows(kept, &part), is_last && parts.peek().is_none());
            let draw = Draw { number, entry, rows: &rows, nothing: part.nothing, is_last };
            ends = Some(match ends {
                Some(ends) => self.then(ends, |this, state| this.draw(&draw, state))?,
                None => {
                    let ends = self.draw(&draw, &entered)?;
                    self.spend(ends.len())?;
                    ends
                }
            });
        }
        Ok(ends.unwrap_or_else(|| self.only(&entered, idle)))
    }

    fn draw(&mut self, draw: &Draw<'_>, state: &[u64]) -> Folded<M> {
        let (slice, &Draw { number, entry, is_last, .. }) = (self.slice, draw);
        let (table, kept) = (&slice.table.checked().tables[number], &slice.tables[&number]);
        let (mut sum, mut leaves) = (Ends::<M>::default(), None);
        sum.reserve(if state.is_empty() { 1 } else { draw.rows.len().min(7) });
        if !draw.nothing.is_zero() {
            sum.insert(state.into(), self.measure.idle(draw.nothing.clone()));
        }
        for (done, &(index, ref width)) in draw.rows.iter().enumerate() {
            let (at, row) = ((number, index), &table.rows[index]);
            if done % 64 == 63 {
                self.fit(self.bytes(&sum))?;
            }
            if let Some(mass) = is_last.then(|| self.leaves.get(&at)).flatten() {
                let sum = leaves.get_or_insert_with(|| self.measure.idle(Enclosure::ZERO));
                self.measure.add(sum, width, mass)?;
                continue;
            }
            let then = slice.rolled_by(row);
            let state = slice.after(number, state.into(), |it, values| it.take(index, values));
            let state = if is_last && then.is_none() { self.lapsed(state) } else { state };
            let is_simple = then.is_none()
                && row.count.plain() == Some(&Ratio::ONE)
                && !kept.live.contains_key(&index);
            let mass = match kept.rows[index] {
                Some(Depth::Taken) | None => self.measure.idle(Enclosure::ONE),
                _ if is_simple => {
                    self.measure.visit(Visit::Row(at));
                    let variables =
                        if row.uses_state() { slice.variables(&state) } else { Vec::new() };
                    let inputs = &live_inputs(slice.stats(), entry, &variables, &[]);
                    let once = self.measure.once(at, row, row.amounts(), inputs);
                    let mut once = once.map_err(|error| error.at(&row.place))?;
                    self.measure.counted(at, &mut once);
                    once
                }
                _ => {
                    let taken = Taken { at, row, entry, then, once: None };
                    let ends = self.row(taken, &state, is_last).map_err(|halt| halt.at(row))?;
                    if is_last && table.is_leaf(index) {
                        self.leaves.extend(ends.values().map(|mass| (at, mass.clone())));
                    }
                    self.add(&mut sum, width, ends)?;
                    continue;
                }
            };
            if is_last && table.is_leaf(index) {
                self.leaves.insert(at, mass.clone());
            }
            self.add(&mut sum, width, [(state, mass)])?;
        }
        let leaves = leaves.map(|mass| (self.lapsed(state.into()), mass));
        self.add(&mut sum, &Enclosure::ONE, leaves)?;
        Ok(self.completed(sum))
    }

    /// A table that a row rolls. It is folded with only the memory that it can read.
    fn callee(
        &mut self,
        table: usize,
        state: &[u64],
        is_last: bool,
    ) -> Result<Vec<(State, M::Mass)>, Halt> {
        let below = &self.slice.tables[&table].below;
        let overlaid = |base: &[u64], over: &[u64]| {
            let mut state = State::from(base);
            below.iter().for_each(|&at| state[at] = over[at]);
            state
        };
        let call =
            Call { table, piece: Piece::Whole, state: overlaid(&self.slice.start, state), is_last };
        let ends = match self.known.get(&call) {
            Some(known) => known.clone(),
            None if self.depth == DEEPEST => return Err(Halt::Needs(call)),
            None => {
                self.depth += 1;
                let ends = self.table(&call);
                self.depth -= 1;
                let ends = Rc::new(ends?);
                self.remember(call, ends.clone());
                ends
            }
        };
        Ok(ends.iter().map(|(end, mass)| (overlaid(state, end), mass.clone())).collect())
    }

    fn row(&mut self, mut taken: Taken<'_, M::Mass>, state: &[u64], is_last: bool) -> Folded<M> {
        let (slice, Taken { at, row, entry, then, .. }) = (self.slice, &taken);
        let (at, row, then, variables) = (*at, *row, *then, slice.variables(state));
        let inputs = &live_inputs(slice.stats(), entry, &variables, &[]);
        self.measure.visit(Visit::Row(at));
        let is_live = slice.tables[&at.0].live.contains_key(&at.1);
        // A row that is never repeated has no damage to fail on, so that waits below.
        if let (None, false, Some(count)) =
            (then, is_live, row.count.formula().filter(|it| it.is_random()))
            && let Ok(once) = self.measure.once(at, row, row.amounts(), inputs)
            && let Some(mass) = self.measure.repeated(&once, count, inputs)?
        {
            return Ok(self.only(state, mass));
        }
        if row.count.plain() == Some(&Ratio::ONE) {
            let mut ends = self.one_repeat(&mut taken, state, is_last)?;
            ends.values_mut().for_each(|mass| self.measure.counted(at, mass));
            return Ok(ends);
        }
        let counts = counts(row, inputs)?;
        let mut ends = self.only(state, self.measure.idle(Enclosure::ONE));
        let (mut sum, mut done) = (Ends::<M>::default(), Ratio::ZERO);
        let mut counts = counts.chances().peekable();
        while let Some((count, chance)) = counts.next() {
            // The repeat that ends the roll is made apart, since it leaves far fewer states.
            let is_apart = is_last && then.is_some() && !count.is_zero();
            let before = count - Ratio::from(u8::from(is_apart));
            if before > done {
                ends = self.repeat(ends, &mut taken, &(&before - &done))?;
                done = before;
            }
            let mut ends =
                if counts.peek().is_some() { ends.clone() } else { std::mem::take(&mut ends) };
            if is_apart {
                ends = self.then(ends, |this, state| this.one_repeat(&mut taken, state, true))?;
            }
            if !count.is_zero() {
                ends.values_mut().for_each(|mass| self.measure.counted(at, mass));
            }
            self.add(&mut sum, &chance.into(), ends)?;
        }
        Ok(sum)
    }

    fn one_repeat(
        &mut self,
        taken: &mut Taken<'_, M::Mass>,
        state: &[u64],
        is_last: bool,
    ) -> Folded<M> {
        let (slice, &mut Taken { at, row, entry, then, ref mut once }) = (self.slice, taken);
        let variables = slice.variables(state);
        let inputs = &live_inputs(slice.stats(), entry, &variables, &[]);
        self.measure.visit(Visit::Row(at));
        let mut sum = Ends::<M>::default();
        let mut go_on = |this: &mut Self, state: &[u64], chance, once: &M::Mass| {
            let Some(then) = then else {
                return Ok(this.add(&mut sum, &chance, [(state.into(), once.clone())])?);
            };
            for (end, mass) in this.callee(then, state, is_last)? {
                this.add(&mut sum, &chance, [(end, this.measure.then(mass, once)?)])?;
            }
            Ok::<(), Halt>(())
        };
        let effects =
            slice.tables[&at.0].live.get(&at.1).map(|live| slice.effects(at, live, entry, state));
        let Some(effects) = effects.transpose()? else {
            let once = match once {
                Some(once) => once,
                None => once.insert(self.measure.once(at, row, row.amounts(), inputs)?),
            };
            go_on(self, state, Enclosure::ONE, once)?;
            return Ok(sum);
        };
        self.spend(effects.len())?;
        for effect in effects {
            let amounts =
                std::array::from_fn(|it| effect.amounts[it].as_ref().or(row.amounts()[it]));
            let once = self.measure.once(at, row, amounts, inputs)?;
            go_on(self, &effect.state, effect.chance.into(), &once)?;
        }
        Ok(self.completed(sum))
    }

    /// `ends`, and then so many repeats of a row.
    fn repeat(
        &mut self,
        mut ends: Ends<M>,
        taken: &mut Taken<'_, M::Mass>,
        times: &Ratio,
    ) -> Folded<M> {
        let slice = self.slice;
        if *times == Ratio::ONE
            || slice.tables[&taken.at.0].live.contains_key(&taken.at.1)
            || taken.then.is_some_and(|then| !slice.tables[&then].below.is_empty())
        {
            let times = times.to_i64().unwrap_or(i64::MAX);
            // Each repeat costs at least one product, so a count past the limit is refused now.
            self.spend((times - 1).min(1 << 30) as usize)?;
            for _ in 0..times {
                ends = self.then(ends, |this, state| this.one_repeat(taken, state, false))?;
            }
            return Ok(ends);
        }
        // Without memory all repeats are alike, and squaring gives any number of them.
        let times = times.big().numerator().unsigned_abs();
        let Some(base) = self.one_repeat(taken, &slice.start, false)?.into_values().next() else {
            return Ok(ends);
        };
        let mut power = base.clone();
        for bit in (0..times.bit_len() - 1).rev() {
            self.spend(1)?;
            power = self.measure.then(power.clone(), &power)?;
            if times.bit(bit) {
                power = self.measure.then(power, &base)?;
            }
        }
        self.then(ends, |this, state| Ok(this.only(state, power.clone())))
    }
}

/// The rows that a part can take, with their chances. The first of those that are alike stands for
/// them all, and with repeats those are the rows that do not matter.
fn distinct_rows(kept: &Kept, part: &Partition<'_, Enclosure>) -> Vec<(usize, Enclosure)> {
    let (mut rows, mut alike) = (Vec::new(), BTreeMap::<u32, (usize, Vec<_>)>::new());
    for (row, width) in part.rows.clone().zip(part.widths).filter(|(_, width)| !width.is_zero()) {
        match kept.classes.get(row).copied().unwrap_or(kept.rows[row].map_or(0, |_| UNIQUE)) {
            UNIQUE => rows.push((row, width.clone())),
            class => alike.entry(class).or_insert((row, Vec::new())).1.push(width),
        }
    }
    rows.extend(alike.into_values().map(|(row, widths)| (row, Enclosure::total(widths))));
    rows
}

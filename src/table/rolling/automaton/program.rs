//! An automaton laid out flat, so that a draw takes one look-up and no branch that is hard to predict.

use std::hint::select_unpredictable;

use super::graph::{Graph, State, Transition};
use super::shortcut::Shortcut;
use super::starts::Starts;
use crate::roll::{Draws, Stream};
use crate::table::player_memory::Memory;
use crate::table::rolling::take::Take;
use crate::table::rolling::takes::{Listing, Takes};
use crate::table::rules::Rules;

/// A state is known by its first cell, which must fit a [`Step`].
const MOST_CELLS: usize = 1 << 15;

pub(in crate::table::rolling) struct Automaton {
    /// Each state cuts the first words into equally many cells. Those where a roll starts come first.
    cells: Box<[Cell]>,
    /// The cells of a state, which are a power of two.
    width: u64,
    /// The first state where no roll starts.
    first_inner: u32,
    pub listing: Listing,
    /// It is `None` if the rolls depend on no memory. Then there is one start.
    starts: Option<Starts>,
    /// That one start's.
    shortcut: Shortcut,
    /// By state, for its crowded cells.
    intervals: Box<[Intervals]>,
}

/// The first word of each interval's end, and its step.
type Intervals = Box<[(u32, Step)]>;

/// The steps for the words below a threshold and above it. With several thresholds, both are unknown.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Cell {
    threshold: u32,
    /// That for the words above is in the high half.
    steps: u64,
}

/// A transition: its take's number in the high half, and its state in the low.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Step(u32);

impl Step {
    /// No roll starts in its state.
    const UNKNOWN: Self = Self(u32::MAX);

    #[inline(always)]
    fn state(self) -> u32 {
        self.0 & 0xffff
    }

    #[inline(always)]
    fn take(self) -> u32 {
        self.0 >> 16
    }
}

impl Cell {
    fn new(threshold: u32, below: Step, above: Step) -> Self {
        Self { threshold, steps: u64::from(below.0) | u64::from(above.0) << 32 }
    }
}

/// The draws of a roll after its first.
pub(in crate::table::rolling) trait Later {
    /// The next one's first word. It may refuse, and the roll is then left unfinished.
    fn draw(&mut self) -> Option<u32>;
}

impl Later for Stream {
    #[inline(always)]
    fn draw(&mut self) -> Option<u32> {
        Some(self.first_word())
    }
}

impl Automaton {
    /// It takes its bytes out of `room`, unless it does not fit or would often leave a roll unfinished.
    pub fn new(
        rules: &Rules,
        Graph { slots, states, takes }: Graph,
        room: &mut usize,
    ) -> Option<Self> {
        let mut order: Vec<usize> = (0..states.len()).collect();
        order.sort_by_key(|&state| states[state].start.is_none());
        let (bits, mut places) = (cell_bits(&states), vec![0; states.len()]);
        order.iter().zip(0_u32..).for_each(|(&state, place)| places[state] = place << bits);
        let step = |Transition { to, take }| Step(places[to] | (take as u32) << 16);
        let intervals = order.iter().map(|&state| {
            let intervals = states[state].intervals.iter();
            intervals.map(|&(end, to)| (end, to.map_or(Step::UNKNOWN, step))).collect()
        });
        let intervals: Box<[Intervals]> = intervals.collect();
        let mut cells = Vec::with_capacity(states.len() << bits);
        intervals.iter().for_each(|intervals| cut(intervals, bits, &mut cells));

        let starts: Vec<&[u64]> = states.iter().filter_map(|it| it.start.as_deref()).collect();
        let listing = Listing::new(rules, takes);
        let shortcut = |start: usize| {
            let ends = |to: &Transition| states[to.to].start.is_some();
            match states[order[start]].usual().filter(|(_, to)| ends(to)) {
                Some((words, Transition { to, take })) => (
                    Shortcut::new(words, listing.takes[take].clone()),
                    (places[to] >> bits) as usize,
                ),
                None => (Shortcut::NONE, start),
            }
        };
        let automaton = Self {
            cells: cells.into(),
            width: 1 << bits,
            first_inner: (starts.len() as u32) << bits,
            shortcut: shortcut(0).0,
            starts: (!slots.is_empty()).then(|| Starts::new(&slots, &starts, bits, shortcut)),
            listing,
            intervals,
        };
        let trials = if states.iter().all(State::is_complete) { 32 } else { 1024 };
        *room = room.checked_sub(automaton.bytes()).filter(|_| automaton.passes(trials))?;
        Some(automaton)
    }

    fn bytes(&self) -> usize {
        let intervals = self.intervals.iter().map(|it| size_of_val(it) + size_of_val(&**it));
        let lists = size_of_val(&*self.cells) + size_of_val(&*self.listing.takes);
        intervals.sum::<usize>() + lists + self.starts.as_ref().map_or(0, Starts::bytes)
    }

    /// Whether it finishes nearly all of a new player's first rolls.
    fn passes(&self, trials: u32) -> bool {
        let (mut stream, mut state, mut failures) = (Stream::new(0), 0, 0);
        (0..trials).all(|_| {
            match self.walk(state, stream.first_word(), &mut stream) {
                Some((_, last)) => state = last.state(),
                None => failures += 1,
            }
            failures <= trials / 16
        })
    }

    /// The packed numbers of a roll's earlier takes, and its last take, if it can finish the roll.
    /// The roll's first draw starts with `w0`.
    #[inline(always)]
    pub fn roll(
        &self,
        memory: &mut Memory,
        w0: u32,
        later: &mut impl Later,
    ) -> Option<(u64, &Take)> {
        if let Some(starts) = &self.starts {
            return match starts.shortcut(memory, w0) {
                Some(take) => Some((0, take)),
                None => self.roll_with_memory(starts, memory, w0, later),
            };
        }
        if !memory.is_for(&self.listing.rules) {
            return None;
        }
        if let Some(take) = self.shortcut.take(w0) {
            return Some((0, take));
        }
        let (earlier, last) = self.walk(0, w0, later)?;
        Some((earlier, self.listing.takes.get(last.take() as usize)?))
    }

    #[inline(never)]
    fn roll_with_memory(
        &self,
        starts: &Starts,
        memory: &mut Memory,
        w0: u32,
        later: &mut impl Later,
    ) -> Option<(u64, &Take)> {
        let (earlier, last) = self.walk(starts.of(&self.listing.rules, memory)?, w0, later)?;
        starts.go_to(last.state(), memory);
        Some((earlier, &self.listing.takes[last.take() as usize]))
    }

    #[inline(always)]
    fn walk(&self, mut state: u32, mut w0: u32, later: &mut impl Later) -> Option<(u64, Step)> {
        let (mut earlier, mut filled) = (0, 0);
        let mut step = self.step(state, w0)?;
        while step.state() >= self.first_inner {
            if step.take() != 0 {
                if step == Step::UNKNOWN {
                    step = self.step_closely(state, w0)?;
                    continue;
                }
                earlier |= u64::from(step.take()) << filled;
                filled =
                    Some(filled + self.listing.bits).filter(|&filled| filled <= Takes::BITS)?;
            }
            (state, w0) = (step.state(), later.draw()?);
            step = self.step(state, w0)?;
        }
        Some((earlier, step))
    }

    #[inline(always)]
    fn step(&self, state: u32, w0: u32) -> Option<Step> {
        let cell = state as usize + ((u64::from(w0) * self.width) >> 32) as usize;
        let Cell { threshold, steps } = *self.cells.get(cell)?;
        let step = select_unpredictable(w0 > threshold, (steps >> 32) as u32, steps as u32);
        (w0 != threshold).then_some(Step(step))
    }

    #[cold]
    #[inline(never)]
    fn step_closely(&self, state: u32, w0: u32) -> Option<Step> {
        let intervals = &self.intervals[(state >> self.width.trailing_zeros()) as usize];
        let &(end, step) = intervals.get(intervals.partition_point(|it| it.0 < w0))?;
        (end != w0 && step != Step::UNKNOWN).then_some(step)
    }
}

/// The base-2 logarithm of the cells of a state: enough that few are crowded, if there is room.
fn cell_bits(states: &[State]) -> u32 {
    const RARELY: usize = 64;
    let is_enough = |state: &State, bits: u32| {
        let cells = || state.thresholds().map(|threshold| u64::from(threshold) >> (32 - bits));
        let mut last = None;
        let shared = cells().zip(cells().skip(1)).filter(|(a, b)| a == b);
        shared.filter(|&(cell, _)| last.replace(cell) != Some(cell)).count() * RARELY <= 1 << bits
    };
    let most = (MOST_CELLS / states.len()).ilog2();
    states
        .iter()
        .fold(0, |least, state| (least..most).find(|&bits| is_enough(state, bits)).unwrap_or(most))
}

/// Adds the cells of a state.
fn cut(mut intervals: &[(u32, Step)], bits: u32, cells: &mut Vec<Cell>) {
    for cell in 0..1 << bits {
        let inner = intervals.iter().take(intervals.len().saturating_sub(1));
        let inside = inner.take_while(|it| u64::from(it.0) >> (32 - bits) == cell).count();
        cells.push(match (inside, intervals) {
            (0, [(_, step), ..]) => Cell::new(0, *step, *step),
            (1, [(end, below), (_, above), ..]) => Cell::new(*end, *below, *above),
            _ => Cell::new(0, Step::UNKNOWN, Step::UNKNOWN),
        });
        intervals = &intervals[inside..];
    }
}

//! The search of a grid for the values at which a figure meets its target.
//!
//! Nothing is assumed of the figure. It is tried at evenly spread values. Wherever two of those
//! differ in their side, the border between them is found. Wherever it nears the target and turns
//! back, the turn is followed, since it may hide two crossings.

use super::grid::Grid;
use super::trials::{Side, Trials};
use crate::error::{ErrorKind, Result};
use crate::number::{Quantity, Ratio};

/// A figure that jumps about has more borders and turns than are worth following.
const MOST_BORDERS: u32 = 48;
const MOST_TRIES_AT_TURNS: u32 = 200;
/// A refusal may take seconds, so after so many only what is in sight is finished.
const MOST_REFUSALS: u32 = 3;
/// The guesses at one border that may do worse than halving.
const POOR_GUESSES: u32 = 6;

/// Gives the figure at a value. It is also told the tries so far, and about how many there will be.
pub(crate) type Objective<'a> = &'a mut dyn FnMut(Ratio, (u64, u64)) -> Result<Option<Quantity>>;

/// Starts by cutting the grid into so many `parts`. It fails only if it is cancelled.
pub(crate) fn search(
    grid: &Grid,
    target: Ratio,
    parts: u64,
    objective: Objective<'_>,
) -> Result<Trials> {
    let trials = Trials::new(target);
    let mut search =
        Search { grid, trials, objective, expected: 0, borders: 0, turns: 0, refusals: 0 };
    search.scan(parts)?;
    if search.trials.crossings().is_empty() {
        search.scan(3 * parts)?;
    }
    if search.trials.crossings().is_empty() {
        // A turn next to an end of the grid shows only from there.
        search.try_all([1, grid.last.saturating_sub(1)])?;
        search.settle()?;
    }
    // An answer has two neighbours, even where the first value meets the target.
    if let Some(best) = search.trials.best().filter(|best| search.trials.around(*best).len() < 2) {
        search.try_all([best.from + 1])?;
        search.settle()?;
    }
    Ok(search.trials)
}

struct Search<'a> {
    grid: &'a Grid,
    trials: Trials,
    objective: Objective<'a>,
    expected: u64,
    borders: u32,
    turns: u32,
    refusals: u32,
}

impl Search<'_> {
    fn try_at(&mut self, place: u64) -> Result<()> {
        let done = self.trials.readings().len() as u64;
        match (self.objective)(self.grid.value(place), (done, self.expected.max(done + 1))) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            reading => self.trials.add(place, reading),
        }
        self.refusals += u32::from(self.trials.refusal(place).is_some());
        Ok(())
    }

    fn is_strained(&self) -> bool {
        self.refusals >= MOST_REFUSALS
    }

    fn try_all(&mut self, places: impl IntoIterator<Item = u64>) -> Result<()> {
        for place in places {
            if place <= self.grid.last && self.trials.side(place).is_none() && !self.is_strained() {
                self.try_at(place)?;
            }
        }
        Ok(())
    }

    fn scan(&mut self, parts: u64) -> Result<()> {
        self.expected = (parts + 1 + u64::from(POOR_GUESSES)).min(self.grid.last + 1);
        self.try_all(self.grid.spread(parts))?;
        self.settle()
    }

    fn settle(&mut self) -> Result<()> {
        loop {
            if let Some((from, to)) = self.open_border() {
                self.borders += 1;
                self.narrow(from, to)?;
            } else if let Some(place) = self.open_turn() {
                self.turns += 1;
                self.try_at(place)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Two tries in a row that differ in their side and have untried values between them. Borders
    /// of the values without a figure come last.
    fn open_border(&self) -> Option<(u64, u64)> {
        let sides = self.trials.sides();
        let pairs = sides.clone().zip(sides.skip(1));
        let open = pairs.filter(|(a, b)| a.1 != b.1 && b.0 - a.0 > 1);
        let is_unknown = |(a, b): &((u64, Side), (u64, Side))| [a.1, b.1].contains(&Side::Unknown);
        let (a, b) = open.clone().find(|pair| !is_unknown(pair)).or_else(|| {
            // Values that are only just within a limit are the slowest of all.
            let has_answer = self.trials.best().is_some();
            let is_costly = |place| has_answer && self.trials.refusal(place).is_some();
            open.clone().find(|(a, b)| !self.is_strained() && !is_costly(a.0) && !is_costly(b.0))
        })?;
        let is_needed =
            self.borders < MOST_BORDERS || self.trials.best().is_none() && !is_unknown(&(a, b));
        (is_needed && self.borders < 2 * MOST_BORDERS).then_some((a.0, b.0))
    }

    /// Closes in on a border, until its ends are neighbours or a third side shows between them.
    fn narrow(&mut self, mut from: u64, mut to: u64) -> Result<()> {
        let sides = [from, to].map(|place| self.trials.side(place));
        let is_point = |side| matches!(side, Some(Side::Meets | Side::Unknown));
        // Most often the target is met, or the figure is missing, at a single value.
        let mut beside =
            sides.iter().position(|&side| is_point(side)).map(|end| [from + 1, to - 1][end]);
        let mut credit = if beside.is_none() { POOR_GUESSES } else { 0 };
        let mut latest = [from, to];
        while to - from > 1 {
            let guess =
                self.secant(latest).filter(|guess| credit > 0 && (from..=to).contains(guess));
            let guess = guess.map(|guess| guess.clamp(from + 1, to - 1));
            let (place, width) = (beside.take().or(guess).unwrap_or(from.midpoint(to)), to - from);
            self.try_at(place)?;
            match self.trials.side(place) {
                _ if self.trials.refusal(place).is_some() => break,
                side if side == sides[0] => from = place,
                side if side == sides[1] => to = place,
                _ => break,
            }
            credit -= u32::from(guess.is_some() && 2 * (to - from) > width);
            latest = [latest[1], place];
        }
        Ok(())
    }

    /// The place at which the straight line through two tries meets the target.
    fn secant(&self, [a, b]: [u64; 2]) -> Option<u64> {
        let (at_a, at_b) = (self.trials.offset(a)?, self.trials.offset(b)?);
        let share = at_b.checked_div(&(&at_b - &at_a))?;
        let place = Ratio::from(b) + (Ratio::from(a) - Ratio::from(b)) * share + Ratio::new(1, 2);
        place.floor().to_i64()?.try_into().ok()
    }

    /// The next value to try beside the nearest try that is nearer than those on both sides of it.
    /// Two that are equally near count as one, and more are taken to be flat.
    fn open_turn(&self) -> Option<u64> {
        if self.turns >= MOST_TRIES_AT_TURNS || self.is_strained() {
            return None;
        }
        let sides: Vec<_> = self.trials.sides().collect();
        let is_turn = |tries: &&[(u64, Side)]| {
            let (side, last) = (tries[0].1, tries.len() - 1);
            let is_nearer = |a: usize, b: usize| {
                let [a, b] = [a, b].map(|it| self.trials.figure(tries[it].0));
                a.zip(b).is_some_and(|(a, b)| {
                    if side == Side::Below { b.is_below(a) } else { a.is_below(b) }
                })
            };
            matches!(side, Side::Below | Side::Above)
                && tries.iter().all(|tried| tried.1 == side)
                && tries[last].0 - tries[0].0 > last as u64
                && is_nearer(1, 0)
                && is_nearer(last - 1, last)
                && !is_nearer(1, last - 1)
                && !is_nearer(last - 1, 1)
        };
        let turns: Vec<_> = sides.windows(3).chain(sides.windows(4)).filter(is_turn).collect();
        let nearest = self.trials.nearest(turns.iter().map(|tries| tries[1].0))?;
        let tries = turns.into_iter().find(|tries| tries[1].0 == nearest)?;
        let widest = tries.windows(2).max_by_key(|two| two[1].0 - two[0].0)?;
        Some(widest[0].0.midpoint(widest[1].0))
    }
}

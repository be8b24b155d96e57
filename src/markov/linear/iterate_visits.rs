//! Visits by iteration, with proved bounds, for a class that is too tangled to eliminate.
//!
//! If guessed visits leave flows out of balance by r in all, and no state is more than T moves
//! from an exit on average, then the guess is off by at most rT in all. A closed class is opened
//! by letting every return to one state be an exit.

use super::equations::Class;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Arithmetic, Enclosure, Interval, Ratio};

/// How far the bounds on all visits together may be apart.
const TOLERANCE: f64 = 1e-13;

/// A product and a sum of intervals.
const STEPS_FOR_A_MOVE: u64 = 40;

struct Flows {
    moves: Vec<Vec<(usize, Interval)>>,
    leaks: Vec<Interval>,
    inflows: Vec<Interval>,
    /// By state, the chance of moving to another or of leaking.
    leaving: Vec<Interval>,
}

/// The mean visits to each state or, in a closed class, numbers in proportion to them.
pub(super) fn visits(class: &Class<'_>, budget: &Budget) -> Result<Vec<Enclosure>> {
    let flows = Flows::of(class);
    let count = flows.moves.len();
    let most_sweeps =
        budget.affords(STEPS_FOR_A_MOVE) / flows.moves.iter().map(Vec::len).sum::<usize>() as u64;
    let too_slow = || {
        Error::limit(format!("{count} states that all lead to each other take too long to solve"))
            .cure_or_raise("use fewer or shorter counters", "max_work")
    };
    let farthest = flows.farthest(most_sweeps).ok_or_else(too_slow)?;
    let stays: Vec<_> = flows.leaving.iter().map(|leaving| Interval::one().over(leaving)).collect();
    let (entering, half) = (Interval::total(&flows.inflows), Interval::of(&Ratio::new(1, 2)));
    let restarts: Vec<_> = flows.inflows.iter().map(|inflow| inflow.over(&entering)).collect();
    let mut waiting = restarts.clone();
    for sweep in 0..most_sweeps {
        budget.report("solving", sweep, None)?;
        // What leaks comes in again, so this settles as fast as the states mix, however rare the
        // exits. Every fourth sweep holds half back, which keeps it from cycling.
        let held: Vec<_> = if sweep % 4 == 0 {
            waiting.iter().map(|mass| mass.times(&half)).collect()
        } else {
            Vec::new()
        };
        waiting[..held.len()].copy_from_slice(&held);
        let (mut visits, mut leaked) = (Vec::with_capacity(count), Interval::zero());
        for state in 0..count {
            let arrived = std::mem::replace(&mut waiting[state], Interval::zero());
            let here = arrived.times(&stays[state]).ends().0;
            flows.moves[state].iter().for_each(|(target, chance)| {
                waiting[*target] = waiting[*target].plus(&here.times(chance))
            });
            leaked = leaked.plus(&here.times(&flows.leaks[state]));
            visits.push(here);
        }
        for (mass, restart) in waiting.iter_mut().zip(&restarts) {
            *mass = mass.plus(&leaked.times(restart));
        }
        waiting.iter_mut().zip(&held).for_each(|(mass, held)| *mass = mass.plus(held));
        if sweep % 8 == 7 && leaked.to_f64_bounds().0 > 0.0 {
            let scale = entering.over(&leaked);
            visits.iter_mut().for_each(|visits| *visits = visits.times(&scale).ends().0);
            let error = flows.imbalance(&visits) * farthest;
            if error * count as f64 <= TOLERANCE {
                let error = Interval::of(&Ratio::try_from(2.0 * error)?);
                let widened = |visits: &Interval| {
                    let low = Some(visits.minus(&error)).filter(|low| low.to_f64_bounds().0 > 0.0);
                    low.unwrap_or(Interval::zero()).up_to(visits.plus(&error)).into()
                };
                return Ok(visits.iter().map(widened).collect());
            }
        }
    }
    Err(too_slow())
}

impl Flows {
    fn of(class: &Class<'_>) -> Self {
        let moves = class.moves.iter().map(|moves| {
            moves.iter().map(|(target, chance)| (*target as usize, chance.interval())).collect()
        });
        let mut moves: Vec<Vec<_>> = moves.collect();
        let mut leaks: Vec<_> = class.leaks.iter().map(Enclosure::interval).collect();
        let mut inflows: Vec<_> = class.inflows.iter().map(Enclosure::interval).collect();
        if class.is_closed() {
            inflows.fill(Interval::zero());
            inflows[0] = Interval::one();
            for (moves, leak) in moves.iter_mut().zip(&mut leaks) {
                *leak = moves
                    .extract_if(.., |edge| edge.0 == 0)
                    .fold(*leak, |leak, edge| leak.plus(&edge.1));
            }
        }
        let add = |sum: Interval, edge: &(usize, Interval)| sum.plus(&edge.1);
        let leaving = moves.iter().zip(&leaks).map(|(moves, leak)| moves.iter().fold(*leak, add));
        Self { leaving: leaving.collect(), moves, leaks, inflows }
    }

    /// A bound on the mean moves to an exit, from any state. Within some sweeps every state takes
    /// at most t moves and exits with chance at least u, which bounds it by t / u. All terms are
    /// positive, so doubling covers the floats' rounding.
    fn farthest(&self, most_sweeps: u64) -> Option<f64> {
        let float = |bounds: &Interval| bounds.to_f64_bounds().1;
        let mut known = vec![(0.0, 0.0); self.moves.len()];
        let mut best = f64::INFINITY;
        for _ in 0..most_sweeps {
            for state in (0..known.len()).rev() {
                let (mut time, mut exit) = (1.0, self.leaks[state].to_f64_bounds().0);
                for (target, chance) in &self.moves[state] {
                    time += float(chance) * known[*target].0;
                    exit += float(chance) * known[*target].1;
                }
                known[state] =
                    (time / float(&self.leaving[state]), exit / float(&self.leaving[state]));
            }
            let (time, exit) = known.iter().fold((0.0, 1.0), |(time, exit): (f64, f64), state| {
                (time.max(state.0), exit.min(state.1))
            });
            let bound = if exit > 1e-200 { 2.0 * time / exit } else { f64::INFINITY };
            if bound < 1e15 && bound > best / 2.0 {
                return Some(bound.min(best));
            }
            best = best.min(bound);
        }
        None
    }

    /// A bound on how far, in all, these visits leave the flows out of balance.
    fn imbalance(&self, visits: &[Interval]) -> f64 {
        let mut excess = self.inflows.clone();
        for (state, visits) in visits.iter().enumerate() {
            excess[state] = excess[state].minus(&visits.times(&self.leaving[state]));
            self.moves[state].iter().for_each(|(target, chance)| {
                excess[*target] = excess[*target].plus(&visits.times(chance))
            });
        }
        excess.iter().map(|excess| excess.to_f64_bounds()).map(|(low, high)| high.max(-low)).sum()
    }
}

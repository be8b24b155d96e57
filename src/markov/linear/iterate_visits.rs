//! Visits by iteration in floats, with proved bounds, for a class that is costly to eliminate.
//!
//! Gauss-Seidel sweeps take the states in the order in which they were found, so one sweep follows
//! the longest counter from a reset to the next. What leaks comes in again, so the sweeps settle as
//! fast as the states mix, however rare the exits. The visits are then refined: their imbalance is
//! found in intervals, and its correction in floats, relative to each state's own flow.
//!
//! The proof needs no analysis of rounding. Let x A = b be the equations, and let the guess leave an
//! imbalance r. The inverse of A has no negative entry, so any d with d A + a b >= |r| bounds the
//! error by d + a x. Such a d is found in floats, and checked in intervals. In a closed class b is 0,
//! and one state, whose visits are taken as given, is left out of the check.

use rustc_hash::FxHashMap;

use super::equations::Class;
use super::krylov::{self, add, dot, largest};
use crate::markov::effort::{Effort, Stop};
use crate::number::{Arithmetic, Enclosure, Interval, Unreduced};

/// The least flow whose own digits are sought. Its imbalance must still be a normal float.
const LEAST_FLOW: f64 = 1e-250;
/// The error that is sought, and the most that is accepted, as shares of a state's visits.
const SOUGHT: f64 = 1e-20;
const ACCEPTED: f64 = 1e-17;
/// How much smaller one correction makes the imbalance.
const GAIN: f64 = 1e-11;
const MOST_ROUNDS: usize = 40;

pub(super) struct Iterated {
    /// The mean visits to each state or, in a closed class, numbers in proportion to them.
    pub(super) visits: Vec<Unreduced>,
    /// Whether each has digits of its own. Those below the range of floats have only a bound.
    pub(super) is_sharp: bool,
}

/// The memory that [`visits`] takes.
pub(crate) fn bytes(states: usize, moves: usize) -> usize {
    states.saturating_mul(170).saturating_add(moves.saturating_mul(12))
}

/// The work of one sweep.
pub(super) fn steps_for_a_sweep(class: &Class<'_>) -> u64 {
    class.moves.len() as u64 + 5 * class.len() as u64
}

pub(super) fn visits(class: &Class<'_>, effort: &mut Effort<'_>) -> Result<Iterated, Stop> {
    let balance = Balance::of(class);
    let mut flows = Flows::of(&balance)?;
    let guess = flows.refined(&balance, effort)?;
    let (errors, share) = flows.errors(&balance, &guess, effort)?;
    let is_sharp = flows.sizes.iter().all(|&size| size > balance.least_flow);
    drop(flows);
    let (one, share) = (Interval::one(), Interval::of_float(share));
    let factor = one.over(&one.plus(&share)).up_to(one.over(&one.minus(&share)));
    let factor = factor.times(&balance.scale);
    let visits = errors.iter().enumerate().map(|(state, error)| {
        let error = Interval::around_zero(error.abs());
        Enclosure::from(guess.at(state).plus(&error).at_least_zero().times(&factor)).into()
    });
    Ok(Iterated { visits: visits.collect(), is_sharp })
}

/// The true equations, in intervals.
struct Balance<'a> {
    class: &'a Class<'a>,
    /// The chances that occur, by their numbers.
    chances: FxHashMap<u32, Interval>,
    /// They total about 1, or there are none if the class is closed.
    inflows: Vec<(usize, Interval)>,
    /// What the visits for those inflows are to be multiplied by.
    scale: Interval,
    least_flow: f64,
}

impl<'a> Balance<'a> {
    fn of(class: &'a Class<'a>) -> Self {
        let mut chances = FxHashMap::default();
        for edge in &class.moves {
            chances.entry(edge.chance).or_insert_with(|| class.chance(edge).interval());
        }
        let (inflows, scale) = (Vec::new(), Interval::one());
        let mut balance = Self { class, chances, inflows, scale, least_flow: LEAST_FLOW };
        if class.is_closed() {
            return balance;
        }
        let entered = || class.inflows.iter().enumerate().filter(|(_, inflow)| !inflow.is_zero());
        let total = entered().fold(Interval::zero(), |sum, it| sum.plus(&it.1.interval())).ends().1;
        // Visits rise with the inflows, so the width of those is carried past the equations. Within
        // them it would be multiplied by the length of a stay.
        let mut widest = 0.0;
        for (state, inflow) in entered() {
            let mut inflow = inflow.interval().over(&total);
            let (low, high) = inflow.ends();
            let (width, least) = (high.minus(&low).to_f64_bounds().1, low.to_f64_bounds().0);
            if width <= 1e-12 * least {
                (inflow, widest) = (low, f64::max(widest, (width / least).next_up()));
            } else {
                balance.least_flow = balance.least_flow.max(1e30 * width);
            }
            balance.inflows.push((state, inflow));
        }
        balance.scale = total.up_to(total.plus(&total.times(&Interval::of_float(widest))));
        balance
    }

    /// By state, what flows in from other states less what flows out, for these visits.
    fn excess(&self, visits: impl Fn(usize) -> Interval) -> Vec<Interval> {
        let mut excess = vec![Interval::zero(); self.class.len()];
        for (state, leak) in self.class.leaks.iter().enumerate() {
            let visits = visits(state);
            let mut out =
                if leak.is_zero() { Interval::zero() } else { visits.times(&leak.interval()) };
            for edge in self.class.moves_of(state) {
                let flow = visits.times(&self.chances[&edge.chance]);
                excess[edge.target as usize] = excess[edge.target as usize].plus(&flow);
                out = out.plus(&flow);
            }
            excess[state] = excess[state].minus(&out);
        }
        excess
    }
}

/// Visits, each as the sum of two floats.
struct Guess {
    parts: Vec<(f64, f64)>,
    /// By state, a bound on the size of its imbalance.
    imbalances: Vec<f64>,
}

impl Guess {
    fn at(&self, state: usize) -> Interval {
        Interval::of_float(self.parts[state].0).plus(&Interval::of_float(self.parts[state].1))
    }
}

/// The equations in floats, for the flow through each state: its visits times its chance of leaving.
struct Flows {
    /// State by state, where its flow comes from, and what share of that state's flow it gets.
    sources: Vec<u32>,
    shares: Vec<f64>,
    ends: Vec<usize>,
    leaving: Vec<f64>,
    /// By state, the share of its flow that leaks, and the share of all leaks that comes in there.
    exits: Vec<f64>,
    entries: Vec<f64>,
    /// By state, about its flow, in units of which its imbalance is judged.
    sizes: Vec<f64>,
}

fn float(bounds: &Interval) -> f64 {
    bounds.to_f64_bounds().1
}

impl Flows {
    fn of(balance: &Balance<'_>) -> Result<Self, Stop> {
        let (class, count) = (balance.class, balance.class.len());
        let chances: FxHashMap<_, _> =
            balance.chances.iter().map(|(&number, chance)| (number, float(chance))).collect();
        // Each state's sources are filled in from where they start, which so becomes where they end.
        let mut ends = vec![0; count];
        class.moves.iter().for_each(|edge| ends[edge.target as usize] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let (mut sources, mut shares) = (vec![0; class.moves.len()], vec![0.0; class.moves.len()]);
        let (mut leaving, mut exits) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (state, leak) in class.leaks.iter().enumerate() {
            let (moves, leak) = (class.moves_of(state), leak.roughly());
            let total = leak + moves.iter().map(|edge| chances[&edge.chance]).sum::<f64>();
            if total < LEAST_FLOW {
                return Err(Stop::GaveUp);
            }
            for edge in moves {
                let end = &mut ends[edge.target as usize];
                (sources[*end], shares[*end]) = (state as u32, chances[&edge.chance] / total);
                *end += 1;
            }
            leaving.push(total);
            exits.push(leak / total);
        }
        let mut entries = vec![0.0; count];
        balance.inflows.iter().for_each(|(state, inflow)| entries[*state] = float(inflow));
        entries[0] += f64::from(balance.inflows.is_empty());
        let total: f64 = entries.iter().sum();
        entries.iter_mut().for_each(|entry| *entry /= total);
        Ok(Self { sources, shares, ends, leaving, exits, entries, sizes: Vec::new() })
    }

    /// One sweep in place, in which each state also gains what `gain` gives it.
    fn sweep(
        &self,
        flows: &mut [f64],
        gain: impl Fn(usize) -> f64,
        effort: &mut Effort<'_>,
    ) -> Result<(), Stop> {
        let (leaked, mut start) = (dot(flows, &self.exits), 0);
        for (state, (&end, entry)) in self.ends.iter().zip(&self.entries).enumerate() {
            let sources = self.sources[start..end].iter().zip(&self.shares[start..end]);
            let arriving: f64 = sources.map(|(&from, share)| flows[from as usize] * share).sum();
            flows[state] = arriving + leaked * entry + gain(state);
            start = end;
        }
        effort.spend(self.sources.len() as u64 + 5 * flows.len() as u64)
    }

    /// Sweeps without subtraction, which give even the least flows their size.
    fn smooth(&mut self, flows: &mut [f64], effort: &mut Effort<'_>) -> Result<(), Stop> {
        for _ in 0..4 {
            // A little is held back, which keeps the flows from cycling.
            self.sizes.clear();
            self.sizes.extend_from_slice(flows);
            self.sweep(flows, |_| 0.0, effort)?;
            add(flows, 0.125, &self.sizes);
        }
        // As much must leak as comes in. In a closed class the busiest state has a flow of 1.
        let leaked = dot(flows, &self.exits);
        let unit = if leaked > 0.0 { leaked } else { largest(flows) };
        flows.iter_mut().for_each(|flow| *flow /= unit);
        if flows.iter().sum::<f64>() < 1e16 { Ok(()) } else { Err(Stop::GaveUp) }
    }

    /// Flows that take up these gains, whose total is taken out again at the entries. They miss by
    /// about `goal` times each state's size.
    fn absorb(&self, gains: &[f64], goal: f64, effort: &mut Effort<'_>) -> Result<Vec<f64>, Stop> {
        let (total, mut swept) = (gains.iter().sum::<f64>(), vec![0.0; gains.len()]);
        self.sweep(&mut swept, |state| gains[state] - total * self.entries[state], effort)?;
        swept.iter_mut().zip(&self.sizes).for_each(|(flow, size)| *flow /= size);
        let goal = goal.max(GAIN * 1e-3 * largest(&swept));
        let mut found = krylov::solve(swept, goal, |given, result| {
            let sized = || given.iter().zip(&self.sizes);
            result.iter_mut().zip(sized()).for_each(|(flow, (given, size))| *flow = given * size);
            self.sweep(result, |_| 0.0, effort)?;
            let swept = result.iter_mut().zip(sized());
            swept.for_each(|(flow, (given, size))| *flow = given - *flow / size);
            Ok(())
        })?;
        found.iter_mut().zip(&self.sizes).for_each(|(flow, size)| *flow *= size);
        if found.iter().all(|flow| flow.is_finite()) { Ok(found) } else { Err(Stop::GaveUp) }
    }

    /// The greatest of some amounts, each in units of its state's size.
    fn worst(&self, amounts: &[f64]) -> f64 {
        amounts.iter().zip(&self.sizes).fold(0.0, |worst, (it, size)| (it.abs() / size).max(worst))
    }

    fn refined(&mut self, balance: &Balance<'_>, effort: &mut Effort<'_>) -> Result<Guess, Stop> {
        let (count, is_closed) = (self.ends.len(), balance.inflows.is_empty());
        let mut flows = vec![0.0; count];
        self.sweep(&mut flows, |state| self.entries[state], effort)?;
        let mut guess = Guess { parts: Vec::new(), imbalances: Vec::new() };
        let mut before = f64::INFINITY;
        for _ in 0..MOST_ROUNDS {
            if before > 1e-6 {
                self.smooth(&mut flows, effort)?;
                self.sizes = flows.iter().map(|flow| flow.max(balance.least_flow)).collect();
                let visits = flows.iter().zip(&self.leaving);
                guess.parts = visits.map(|(flow, leaving)| (flow / leaving, 0.0)).collect();
                if is_closed {
                    let busiest = flows.iter().position(|&flow| flow >= 1.0).ok_or(Stop::GaveUp)?;
                    self.entries.fill(0.0);
                    self.entries[busiest] = 1.0;
                }
            }
            let mut excess = balance.excess(|state| guess.at(state));
            balance.inflows.iter().for_each(|(at, inflow)| excess[*at] = excess[*at].plus(inflow));
            effort.spend(10 * self.sources.len() as u64)?;
            let mut gains = Vec::with_capacity(count);
            guess.imbalances.clear();
            for (low, high) in excess.into_iter().map(Interval::to_f64_bounds) {
                guess.imbalances.push(high.max(-low));
                gains.push(low.midpoint(high));
            }
            // An imbalance is carried along for about as many moves as there are flows in all.
            let (worst, stay) = (self.worst(&guess.imbalances), flows.iter().sum::<f64>());
            if worst * stay <= SOUGHT || worst < 1e-20 && worst > before / 4.0 {
                return Ok(guess);
            }
            gains.iter_mut().for_each(|gain| *gain /= worst);
            let goal = (SOUGHT / stay / worst / 100.0).max(GAIN);
            let mut change = self.absorb(&gains, goal, effort)?;
            if !is_closed {
                let lacking = gains.iter().sum::<f64>() - dot(&change, &self.exits);
                add(&mut change, lacking / dot(&flows, &self.exits), &flows);
            }
            for (state, (large, small)) in guess.parts.iter_mut().enumerate() {
                let term = *small + change[state] * worst / self.leaving[state];
                let sum = *large + term;
                (*large, *small) = (sum, term - (sum - *large));
                flows[state] = sum.abs() * self.leaving[state];
            }
            before = worst;
        }
        Err(Stop::GaveUp)
    }

    /// The d and the a of the proof.
    fn errors(
        &self,
        balance: &Balance<'_>,
        guess: &Guess,
        effort: &mut Effort<'_>,
    ) -> Result<(Vec<f64>, f64), Stop> {
        let margin = 2.0 * self.worst(&guess.imbalances).max(1e-36);
        let mut errors = self.absorb(&self.sizes, 1e-3, effort)?;
        let own_share = margin * self.worst(&errors);
        errors.iter_mut().zip(&self.leaving).for_each(|(it, leaving)| *it = *it * margin / leaving);
        if own_share > ACCEPTED {
            return Err(Stop::GaveUp);
        }
        let excess = balance.excess(|state| Interval::of_float(errors[state]));
        let lack =
            |state: usize| float(&excess[state].plus(&Interval::of_float(guess.imbalances[state])));
        // Each state at which the check may fall short, by how much, and of what that is a share.
        let mut excused: Vec<_> =
            balance.inflows.iter().map(|it| (it.0, lack(it.0), it.1)).collect();
        if excused.is_empty() {
            let given = self.entries.iter().position(|&entry| entry > 0.0).ok_or(Stop::GaveUp)?;
            excused.push((given, errors[given].abs(), guess.at(given)));
        }
        let is_excused = |state| excused.binary_search_by_key(&state, |it| it.0).is_ok();
        let shares = excused.iter().filter(|it| it.1 > 0.0);
        let shares = shares.map(|(_, lack, of)| (lack / of.to_f64_bounds().0.max(0.0)).next_up());
        let share = shares.fold(0.0, f64::max);
        let holds = (0..errors.len()).all(|state| lack(state) <= 0.0 || is_excused(state));
        if holds && share <= ACCEPTED { Ok((errors, share)) } else { Err(Stop::GaveUp) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::markov::chain::Edge;
    use crate::markov::linear::eliminate_visits::{self, Aim};
    use crate::number::{ExactQuota, Ratio};
    use crate::roll::{Draws, Stream};

    #[test]
    fn bounds_hold_the_exact_visits_tightly() {
        let chances = ["1/3", "1/7", "1/10", "1/1000", "1e-9", "1e-40"];
        let chances = chances.map(|chance| Enclosure::from(chance.parse::<Ratio>().unwrap()));
        let (budget, mut stream, mut solved) = (Budget::default(), Stream::new(1), 0);
        let mut below = |bound: usize| stream.first_word() as usize % bound;
        for case in 0..150 {
            let (count, mut class) =
                (2 + below(14), Class { chances: &chances, ..Class::default() });
            for state in 0..count {
                let onward = [(state + 1) % count, 0, below(count)].into_iter();
                for (order, target) in onward.enumerate().filter(|it| it.1 != state) {
                    let chance = if order == 1 { below(2) } else { below(3 + case % 4) } as u32;
                    class.moves.push(Edge { target: target as u32, chance });
                }
                class.ends.push(class.moves.len());
                let leaks = case % 3 > 0 && (state == 0 || below(4) == 0);
                class.leaks.push(if leaks { chances[below(5)].clone() } else { Enclosure::ZERO });
                let is_entered = state == 0 || below(4) == 0;
                class.inflows.push(if is_entered {
                    chances[below(6)].clone()
                } else {
                    Enclosure::ZERO
                });
            }
            let exact =
                eliminate_visits::visits(&class, Aim::Fractions, &ExactQuota::default(), &budget);
            let reduced =
                |all: Vec<Unreduced>| Vec::from_iter(all.into_iter().map(Unreduced::reduced));
            let exact = reduced(exact.unwrap().unwrap());
            let Ok(found) = visits(&class, &mut Effort::new(&budget, "", 0, u64::MAX)) else {
                continue;
            };
            let found = reduced(found.visits);
            let unit = |visits: &[Enclosure]| match class.is_closed() {
                true => Enclosure::total(visits),
                false => Enclosure::ONE,
            };
            for (own, truth) in found.iter().zip(&exact) {
                let (own, truth) = (own.over(&unit(&found)), truth.over(&unit(&exact)));
                assert!(own.order(&truth).is_none(), "case {case}");
                assert!(own.minus(&truth).over(&truth).roughly() < 1e-16, "case {case}");
            }
            solved += 1;
        }
        assert!(solved > 140, "{solved}");
    }
}

//! Values when play goes round too long for iteration to converge.
//!
//! Such play keeps coming back to a few states, such as that of full health. With the values of
//! these hubs held fixed, play is short and iteration is quick. What remains is a small system
//! for the hubs themselves.

use super::eliminate_values::Elimination;
use super::equations::System;
use super::iterate_values::{Sweeps, iterate};
use crate::markov::chain::Edge;
use crate::markov::effort::{Effort, Stop};
use crate::number::Rounding;

const MAX_HUBS: usize = 24;
/// Play counts as long if, after so many sweeps, as many more end less than a twentieth of it.
const SWEEPS: usize = 40;

/// Writes the `solution`, and tells whether that succeeded.
pub(super) fn solve_around_hubs<N: Rounding>(
    system: &System<N>,
    chances: &[N],
    solution: &mut [N],
    effort: &mut Effort<'_>,
) -> Result<bool, Stop> {
    let Some(hubs) = find_hubs(system, chances, effort)? else { return Ok(false) };
    let mut held = System::default();
    for (row, given) in system.rows.iter().enumerate() {
        if hubs.contains(&row) {
            held.push_row(N::zero(), N::one());
        } else {
            held.edges.extend(system.edges_of(row));
            held.push_row(given.gain.clone(), given.exit.clone());
        }
    }
    // From each state: the gain before the next hub, and each hub's chance of being the next.
    solution.fill(N::zero());
    if !iterate(&held, chances, solution, effort)? {
        return Ok(false);
    }
    let mut arrivals = vec![vec![N::zero(); solution.len()]; hubs.len()];
    for (&hub, arrivals) in hubs.iter().zip(&mut arrivals) {
        held.rows.iter_mut().for_each(|row| row.gain = N::zero());
        held.rows[hub].gain = N::one();
        if !iterate(&held, chances, arrivals, effort)? {
            return Ok(false);
        }
    }

    let (mut small, mut links) = (System::default(), Vec::new());
    for &hub in &hubs {
        let edges = system.edges_of(hub).iter();
        let chance = |edge: &Edge| &chances[edge.chance as usize];
        let mean = |start: &N, values: &[N]| {
            N::dot(start, edges.clone().map(|edge| (chance(edge), &values[edge.target as usize])))
        };
        let exit = system.rows[hub].exit.clone();
        let mut exit = edges.clone().fold(exit, |sum, edge| sum.plus(chance(edge)));
        for (target, arrivals) in (0..).zip(&arrivals) {
            let link = mean(&N::zero(), arrivals);
            exit = exit.minus(&link);
            small.edges.push(Edge { target, chance: links.len() as u32 });
            links.push(link);
        }
        small.push_row(mean(&system.rows[hub].gain, solution), exit);
    }
    let mut values = vec![N::zero(); hubs.len()];
    if !Elimination::default().solve(&small, &links, u64::MAX, &mut values, effort)? {
        // The chance of leaving is below what these numbers can hold.
        return Err(Stop::GaveUp);
    }
    for (value, arrivals) in values.iter().zip(&arrivals) {
        for (sum, chance) in solution.iter_mut().zip(arrivals) {
            *sum = sum.plus(&chance.times(value));
        }
    }
    Ok(true)
}

/// Spreads play over all states, lets it run, and makes a hub of the state where most of it
/// gathers, until none goes on for long.
fn find_hubs<N: Rounding>(
    system: &System<N>,
    chances: &[N],
    effort: &mut Effort<'_>,
) -> Result<Option<Vec<usize>>, Stop> {
    let Sweeps { chances, onward, .. } = Sweeps::new(system, chances);
    let mut shares: Vec<f64> = onward.into_iter().map(f64::recip).collect();
    let (mut play, mut hubs) = (vec![1.0; shares.len()], Vec::new());
    while hubs.len() <= MAX_HUBS {
        let mut visits = vec![0.0; shares.len()];
        let mut run = || {
            visits.fill(0.0);
            for row in (0..SWEEPS).flat_map(|_| (0..shares.len()).rev()) {
                let leaving = std::mem::take(&mut play[row]);
                visits[row] += leaving;
                for edge in system.edges_of(row) {
                    play[edge.target as usize] +=
                        leaving * shares[row] * chances[edge.chance as usize];
                }
            }
            play.iter().sum::<f64>()
        };
        effort.spend((2 * SWEEPS * system.edges.len()) as u64)?;
        // Long play that few states lead to stands out only once the rest has ended.
        let (mut before, mut after) = (run(), run());
        while after > 1e-6 && after < 0.95 * before {
            (before, after) = (after, run());
        }
        let busiest = (0..shares.len())
            .filter(|row| !hubs.contains(row))
            .max_by(|&a, &b| visits[a].total_cmp(&visits[b]));
        let Some(hub) = busiest.filter(|_| after > 1e-6) else { return Ok(Some(hubs)) };
        hubs.push(hub);
        shares[hub] = 0.0;
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::number::{Arithmetic, Fixed, Ratio};

    /// Two wells, each of which play leaves only by a run of unlikely steps.
    #[test]
    fn hubs_give_what_elimination_gives_when_play_is_long() {
        type Long = Fixed<224>;
        const STATES: u32 = 121;
        let chances = [Ratio::new(9, 10), Ratio::new(1, 20)].map(|chance| Long::of(&chance));
        let mut system = System::default();
        for state in 0..STATES {
            let well = if state < 60 { 30 } else { 91 };
            let (mut gain, mut exit) = (Long::zero(), Long::zero());
            let inward = if state < well { state + 1 } else { state - 1 };
            for (target, chance) in [(inward, 0), (state + 1, 1), (state.wrapping_sub(1), 1)] {
                if target < STATES {
                    system.edges.push(Edge { target, chance });
                } else {
                    exit = chances[1].clone();
                    gain = if state == 0 { Long::zero().minus(&exit) } else { exit.clone() };
                }
            }
            system.push_row(gain, exit);
        }
        let budget = Budget::default();
        let mut effort = Effort::new(&budget, "", 0, u64::MAX);
        let [mut direct, mut around] = [0, 1].map(|_| vec![Long::zero(); STATES as usize]);
        let solved =
            Elimination::default().solve(&system, &chances, u64::MAX, &mut direct, &mut effort);
        assert!(matches!(solved, Ok(true)));
        assert!(matches!(solve_around_hubs(&system, &chances, &mut around, &mut effort), Ok(true)));
        assert!(direct.iter().zip(&around).all(|(a, b)| a.minus(b).float().abs() < 1e-20));
        assert!(direct[30].float() < direct[91].float() - 0.1);
    }
}

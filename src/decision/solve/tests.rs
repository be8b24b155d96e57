//! Holds the rounded solvers to the exact one, which `tests/duels` holds to a brute force.

use super::*;
use crate::decision::mirror;
use crate::error::Error;

/// A game that is written out: for each state, its chooser and its moves' edges.
#[derive(Clone, Default)]
struct Listed {
    states: Vec<(Chooser, Vec<Vec<Edge>>)>,
    chances: Vec<Ratio>,
    is_mirrored: bool,
}

impl Graph for Listed {
    fn states(&self) -> usize {
        ENDS as usize + self.states.len()
    }

    fn chances(&self) -> &[Ratio] {
        &self.chances
    }

    fn moves(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<()> {
        let (chooser, listed) = &self.states[(state - ENDS) as usize];
        *moves = Moves { chooser: *chooser, ..Moves::default() };
        for (label, edges) in
            (0..).zip(listed).filter(|(label, _)| only.is_none_or(|only| only == *label))
        {
            moves.edges.extend(edges);
            moves.ends.push((label, moves.edges.len()));
        }
        Ok(())
    }

    fn refusal(&self, _: Obstacle) -> Error {
        Error::limit("the game is too hard")
    }

    fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }
}

impl Listed {
    /// A game full of loops and ties, in which one edge in `rarely` ends it, and some edges are
    /// `skew` times as likely as others.
    fn random(seed: u64, states: u64, rarely: u64, skew: &Ratio) -> Self {
        let mut word = seed;
        let mut below = |bound: u64| {
            word = word
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (word >> 33) % bound
        };
        let mut game = Self::default();
        for _ in 0..states {
            let moves = (0..=below(3)).map(|_| {
                let weights: Vec<_> = (0..=below(3))
                    .map(|_| if below(3) == 0 { skew.clone() } else { Ratio::ONE })
                    .collect();
                let total: Ratio = weights.iter().sum();
                let edges = weights.iter().map(|weight| {
                    game.chances.push(weight / &total);
                    let to = if below(rarely) == 0 {
                        below(5) % 3
                    } else {
                        u64::from(ENDS) + below(states)
                    };
                    Edge { target: to as u32, chance: game.chances.len() as u32 - 1 }
                });
                edges.collect()
            });
            let moves = moves.collect();
            game.states.push((Chooser::BOTH[below(2) as usize], moves));
        }
        game
    }

    /// A game of pairs, with Max's moves from this one. Min's states there are mirrors here.
    fn mirrored(&self) -> Self {
        let state = |target: u32| match target.checked_sub(ENDS) {
            Some(place) => 2 * target + self.states[place as usize].0 as u32,
            None => target,
        };
        let unused =
            (Chooser::Max, vec![vec![Edge { target: DRAW, chance: self.chances.len() as u32 }]]);
        let mut states = vec![unused; ENDS as usize];
        for (_, moves) in &self.states {
            for chooser in Chooser::BOTH {
                let mut moves = moves.clone();
                for edge in moves.iter_mut().flatten() {
                    let target = state(edge.target);
                    edge.target = if chooser == Chooser::Max { target } else { mirror(target) };
                }
                states.push((chooser, moves));
            }
        }
        Self { states, chances: [&self.chances[..], &[Ratio::ONE]].concat(), is_mirrored: true }
    }

    /// The game in which `chooser` must keep to a policy.
    fn bound(&self, chooser: Chooser, policy: &[u16]) -> Self {
        let mut bound = Self { is_mirrored: false, ..self.clone() };
        for (state, &label) in bound
            .states
            .iter_mut()
            .zip(&policy[ENDS as usize..])
            .filter(|(state, _)| state.0 == chooser)
        {
            state.1 = vec![state.1[usize::from(label)].clone()];
        }
        bound
    }

    fn solve(&self, solver: Solver) -> Option<Solved> {
        solver(&mut self.clone(), Question::BEST_PLAY, &Budget::default(), "", u64::MAX).unwrap()
    }

    /// Whether `solver` answers. If so, its bounds must hold against either chooser's best reply.
    fn is_solved_by(&self, solver: Solver, seed: u64) -> bool {
        self.solve(solver).inspect(|rough| self.assert_secured(rough, seed)).is_some()
    }

    fn assert_secured(&self, rough: &Solved, seed: u64) {
        for chooser in Chooser::BOTH {
            let secured = self.bound(chooser, &rough.policy).solve(attempt::<Ratio>).unwrap();
            for state in ENDS..self.states() as u32 {
                let claimed = rough.value(state);
                let miss = (&claimed.middle - secured.value(state).middle).abs();
                assert!(
                    miss <= Ratio::from_float(claimed.error) && claimed.error < 1e-9,
                    "game {seed}, state {state}"
                );
            }
        }
    }
}

#[test]
fn floats_prove_their_bounds_on_games_with_loops() {
    for seed in 0..3000 {
        let game = Listed::random(seed, 1 + seed % 16, 2 + seed % 11, &Ratio::from(1 + seed % 3));
        assert!(game.is_solved_by(attempt::<f64>, seed), "game {seed}");
    }
}

#[test]
fn sweeps_and_pairs_prove_their_bounds_and_break_ties_alike() {
    let (swept, budget) = (Question { least_swept: 1, ..Question::BEST_PLAY }, Budget::default());
    for seed in 0..2000 {
        let game = Listed::random(seed, 1 + seed % 16, 2 + seed % 7, &Ratio::from(1 + seed % 3));
        let mut game = if seed % 3 == 0 { game } else { game.mirrored() };
        let exact = Listed { is_mirrored: false, ..game.clone() }.solve(attempt::<Ratio>).unwrap();
        let rough = attempt::<f64>(&mut game, swept, &budget, "", u64::MAX).unwrap().unwrap();
        for solved in [rough, game.solve(attempt::<f64>).unwrap()] {
            game.assert_secured(&solved, seed);
            for state in ENDS << u32::from(game.is_mirrored)..game.states() as u32 {
                // A certain win is exact, and is taken by the shortest way.
                if exact.value(state).middle.abs() == Ratio::ONE {
                    let found = (solved.value(state).error, solved.policy[state as usize]);
                    assert_eq!(found, (0.0, exact.policy[state as usize]), "game {seed}");
                }
            }
        }
    }
}

#[test]
fn numbers_that_are_too_coarse_give_up_and_never_mislead() {
    let solvers: [Solver; 4] =
        [attempt::<f64>, attempt::<Fixed<96>>, attempt::<Fixed<224>>, attempt::<Fixed<960>>];
    let mut solved = [0; 4];
    for seed in 0..600 {
        let skew = ["1e4", "1e9", "1e16", "1e30"][seed as usize % 4].parse().unwrap();
        let game = Listed::random(seed, 1 + seed % 7, 2 + seed % 5, &skew);
        solved
            .iter_mut()
            .zip(solvers)
            .for_each(|(solved, solver)| *solved += u32::from(game.is_solved_by(solver, seed)));
    }
    assert!(solved.is_sorted() && solved[1] < 600 && solved[3] == 600, "{solved:?}");
}

#[test]
fn iteration_agrees_with_itself_in_longer_numbers_on_a_tangled_game() {
    for seed in 0..3 {
        let game = Listed::random(seed, 3000, 40, &Ratio::from(2));
        let (rough, fine) =
            (game.solve(attempt::<f64>).unwrap(), game.solve(attempt::<Fixed<96>>).unwrap());
        for state in ENDS..game.states() as u32 {
            let (rough, fine) = (rough.value(state), fine.value(state));
            assert!(
                (rough.middle - fine.middle).abs().to_f64() <= rough.error + fine.error
                    && fine.error < 1e-20
            );
        }
    }
}

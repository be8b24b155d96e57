//! Pieces, heaps and sums, through the library and the command.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod commands;
mod figures;
mod fuzz;
mod guesses;
mod heaps;
mod named;
mod pieces;
mod plain;
mod play;
mod sums;
mod turns;

use oddsmith::{Budget, GameMap, GameOutcome, MapCell, Solution, Solver};

#[track_caller]
fn solve_with(solver: &mut Solver, position: &str) -> Solution {
    let solved = solver.solve(&position.parse().unwrap(), &Budget::default());
    solved.unwrap_or_else(|error| panic!("{position}: {error}"))
}

#[track_caller]
fn solve(position: &str) -> Solution {
    solve_with(&mut Solver::new(), position)
}

fn moves(solution: &Solution) -> Vec<String> {
    solution.moves().iter().map(ToString::to_string).collect()
}

fn grundy(solution: &Solution) -> Option<u64> {
    solution.grundy().map(|value| value.to_string().parse().unwrap())
}

#[track_caller]
fn map(solver: &Solver, game: &str, width: u64, height: u64) -> GameMap {
    solver.map(&game.parse().unwrap(), width, height, &Budget::default()).unwrap()
}

fn cells(map: &mut GameMap, only: Option<GameOutcome>) -> Vec<MapCell> {
    let mut cells = Vec::new();
    let collect = |cell| {
        cells.push(cell);
        Ok::<(), oddsmith::Error>(())
    };
    map.for_each(only, collect).unwrap();
    cells
}

//! Games from files, through the library and the command.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod built_in;
mod code;
mod commands;
mod figures;
mod graphs;

use oddsmith::{Budget, Game, Loader, Solution, Solver};

#[track_caller]
fn game(toml: &str) -> Game {
    let loaded = Loader::new().load_bytes("g.toml", toml.as_bytes()).and_then(|file| file.game());
    loaded.unwrap_or_else(|error| panic!("{error}\n{toml}"))
}

#[track_caller]
fn solve(solver: &mut Solver, game: &Game, place: &str) -> Solution {
    let solved = game.at(place).and_then(|position| solver.solve(&position, &Budget::default()));
    solved.unwrap_or_else(|error| panic!("{place}: {error}"))
}

fn grundy(solution: &Solution) -> Option<i64> {
    solution.grundy().map(|value| value.to_i64().unwrap())
}

/// The rows of a CSV without quotes, less its header.
fn rows(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

const KAYLES: &str = r#"
    game.state = { n = 5 }
    game.moves.bowl = { for = ["k in 1..2", "a in 0..floor((n - k) / 2)"], into = ["a", "n - k - a"] }
"#;

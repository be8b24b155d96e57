//! Rolling, against rand's and rand_distr's weighted samplers on `SmallRng`.

mod by_hand;
mod loaded;
mod round_tables;

use std::process::Command;

use oddsmith::Stream;
use oddsmith_bench::{checksum, heading};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// Rolls in one timed round. Many short rounds give each contender some that nothing interrupts.
const ROLLS: usize = 1 << 15;
const ROUNDS: usize = 200;
/// Asks for only the lines that depend on the kernel.
const KERNEL_ONLY: &str = "--kernel-only";
/// Asks for a process that holds so many players.
const SERVE: &str = "--serve";

/// Any arguments choose among the parts `round`, `hand`, `loaded`, `swings`, `server` and `tally`.
fn main() {
    let after = |flag| std::env::args().skip_while(|word| word != flag).nth(1);
    if let Some(players) = after(SERVE) {
        return loaded::serve(players.parse().expect("a number of players"));
    } else if let Some(kernel) = after(KERNEL_ONLY) {
        return drop((kernel == Stream::kernel()).then(round_tables::rolling));
    }
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn() -> _); 6] = [
        ("round", bare_tables),
        ("hand", by_hand::racing),
        ("loaded", loaded::rolling),
        ("swings", loaded::swinging),
        ("server", loaded::serving),
        ("tally", loaded::tallying),
    ];
    let parts = parts
        .into_iter()
        .filter(|part| chosen.is_empty() || chosen.iter().any(|name| name == part.0));
    checksum(&parts.flat_map(|part| part.1()).collect::<Vec<u64>>());
}

fn bare_tables() -> Vec<u64> {
    heading("Rolling a `RoundTable`", &round_tables::COLUMNS);
    let mut results = round_tables::rolling();
    for kernel in ["avx2", "portable"].into_iter().filter(|&other| other != Stream::kernel()) {
        let forced = again().args([KERNEL_ONLY, kernel]).env("ODDSMITH_KERNEL", kernel).status();
        assert!(forced.expect("the benchmark can run itself").success());
    }
    round_tables::building();
    results.extend(round_tables::updating());
    results
}

/// This program.
fn again() -> Command {
    Command::new(std::env::current_exe().expect("a program knows its path"))
}

fn generator() -> SmallRng {
    SmallRng::seed_from_u64(42)
}

/// Weights from 1 to 1,000.
fn weights(rows: usize) -> Vec<u32> {
    let mut generator = generator();
    (0..rows).map(|_| generator.random_range(1..=1000)).collect()
}

/// A ratio of speeds, as the report shows it.
fn times(ratio: f64) -> String {
    format!("{ratio:.1}x")
}

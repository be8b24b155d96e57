//! Rolling, against rand's and rand_distr's weighted samplers on `SmallRng`.

mod round_tables;

use std::process::Command;

use oddsmith::Stream;
use oddsmith_bench::{checksum, heading};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// Rolls in one timed round.
const ROLLS: usize = 1 << 20;
const ROUNDS: usize = 25;
/// Asks for only the lines that depend on the kernel.
const KERNEL_ONLY: &str = "--kernel-only";

fn main() {
    if let Some(wanted) = std::env::args().skip_while(|word| word != KERNEL_ONLY).nth(1) {
        if wanted == Stream::kernel() {
            round_tables::rolling();
        }
        return;
    }
    heading("Rolling a `RoundTable`", &round_tables::COLUMNS);
    let mut results = round_tables::rolling();
    for kernel in ["avx2", "portable"].into_iter().filter(|&other| other != Stream::kernel()) {
        let mut again = Command::new(std::env::current_exe().expect("a program knows its path"));
        again.args([KERNEL_ONLY, kernel]).env("ODDSMITH_KERNEL", kernel);
        assert!(again.status().expect("the benchmark can run itself").success());
    }
    round_tables::building();
    results.extend(round_tables::updating());
    results.extend(round_tables::tallying());
    checksum(&results);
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

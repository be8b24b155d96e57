//! The game solvers against the programs that people write for one game, and against ogsolve.
//!
//! Arguments choose among the parts: `judge`, `outcomes`, `memory`, `grundy`, `octal`, `files` and
//! `large-files`.

mod baselines;
mod written;

use std::fmt::Write;
use std::fs::File;
use std::process::Command;

use oddsmith::GameOutcome::{Draw, Lose, Win};
use oddsmith::{Budget, GameMap, Solver};
use oddsmith_bench::{Run, checksum, heading, oddsmith, peer, race, row, scratch, seconds, time};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// What was computed, for the checksum.
type Results = Vec<Vec<u8>>;

fn main() {
    run(&[
        ("memory", memory),
        ("judge", judge),
        ("outcomes", outcomes),
        ("grundy", grundy),
        ("octal", octal),
    ]);
    run(&[("large-files", written::large), ("files", written::against_python)]);
}

type Part = (&'static str, fn(&mut Results));

/// Runs those that the command line names, or else all, and prints one checksum for them.
fn run(parts: &[Part]) {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut results = Results::new();
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            part(&mut results);
        }
    }
    if !results.is_empty() {
        checksum(&results);
    }
}

fn command(mut program: Command, arguments: &str) -> Command {
    program.args(arguments.split(' '));
    program
}

fn times(theirs: f64, ours: f64) -> String {
    format!("{:.1}", theirs / ours)
}

fn map(solver: Solver, game: &str, side: usize) -> GameMap {
    let game = game.parse().expect("it is a game");
    solver
        .map(&game, side as u64, side as u64, &Budget::default())
        .expect("it is within the limits")
}

/// This part runs first, because a child's peak memory starts from its parent's.
fn memory(results: &mut Results) {
    heading("Large maps", &["Command", "Time", "Peak memory"]);
    for arguments in [
        "map queen+knight --size 30000 --tally",
        "map queen+knight --size 300000 --tally",
        "map queen+knight --size 30000 --only lose --format csv",
        "map queen+knight --size 300000 --only lose --format csv",
    ] {
        let run = Run::best(2, || command(oddsmith(), arguments));
        row(&[
            &format!("`{arguments}`"),
            &seconds(run.seconds),
            &format!("{:.0} MB", run.megabytes),
        ]);
        results.push(run.stdout);
    }
}

fn judge(results: &mut Results) {
    heading("A million `judge` queries", &["Sides up to", "Time, with reading and writing"]);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5754);
    for (name, most) in [("1,000", 1000), ("10^18", 10u64.pow(18))] {
        let mut input = String::from("1000000\n");
        for _ in 0..1_000_000 {
            let [kind, n, m] = [4, most, most].map(|most| random.random_range(1..=most));
            writeln!(input, "{kind} {n} {m}").expect("a string takes any text");
        }
        let path = scratch("judge.txt");
        std::fs::write(&path, input).expect("the scratch folder can be written");
        let run = Run::best(5, || {
            let mut judge = command(oddsmith(), "judge");
            judge.stdin(File::open(&path).expect("it was just written"));
            judge
        });
        row(&[&name, &seconds(run.seconds)]);
        results.push(run.stdout);
    }
}

fn outcomes(results: &mut Results) {
    const SIDE: usize = 30_000;
    heading("Outcomes, 30,000 a side", &["Piece", "oddsmith", "A byte a cell", "Times as fast"]);
    for (game, baseline) in [
        ("king", baselines::king as fn(usize) -> [u64; 3]),
        ("queen+knight", baselines::queen_and_knight),
        ("knight", baselines::knight),
    ] {
        let (mut found, mut expected) = ([0; 3], [0; 3]);
        let mut sweep = || {
            let tally = map(Solver::new(), game, SIDE).tally().expect("nothing cancels it");
            found = [Win, Lose, Draw].map(|outcome| tally.count(outcome));
        };
        let [ours, theirs] = race(5, [&mut sweep, &mut || expected = baseline(SIDE)]);
        assert_eq!(found, expected, "{game}");
        row(&[&format!("`{game}`"), &seconds(ours), &seconds(theirs), &times(theirs, ours)]);
        results.push(format!("{found:?}").into());
    }
}

fn grundy(results: &mut Results) {
    const SIDE: usize = 4000;
    heading(
        "Grundy values, 4,000 a side",
        &["Piece", "oddsmith", "Mex over all moves", "Times as fast"],
    );
    let mut sum = 0;
    let mut sweep = || {
        sum = 0;
        let add = |cell: oddsmith::MapCell| {
            sum += cell.grundy().expect("they were asked for");
            Ok::<(), oddsmith::Error>(())
        };
        map(Solver::new().grundy(true), "queen", SIDE)
            .for_each(None, add)
            .expect("nothing cancels it");
    };
    let [ours] = race(3, [&mut sweep]);
    let (theirs, expected) = time(|| baselines::queen_grundy(SIDE));
    assert_eq!(sum, expected);
    row(&[&"`queen`", &seconds(ours), &seconds(theirs), &times(theirs, ours)]);
    results.push(sum.to_string().into());
}

/// Both sides are whole processes. ogsolve is told just how many heaps the proof needs, and each
/// of its four sparse-space methods is tried; for the two long jobs, on the first 200,000 heaps.
fn octal(results: &mut Results) {
    heading("Octal games", &["Job", "oddsmith", "ogsolve's fastest method", "Times as fast"]);
    for (job, code, limit) in [
        ("Proving 0.16", "0.16", ""),
        ("Proving 0.56", "0.56", ""),
        ("Proving 0.127", "0.127", ""),
        ("Proving 0.376", "0.376", ""),
        ("Officers to 1,000,000", "0.6", " --limit 1000000"),
    ] {
        let ours =
            Run::best(3, || command(oddsmith(), &format!("period {code} --format json{limit}")));
        let report = ours.json();
        assert_eq!(report["proved"], limit.is_empty(), "{job}");
        let heaps = report["searched"].as_u64().expect("it is a number");
        let ogsolve = |method: &str, heaps: u64| {
            let arguments = format!("{code} -m {method} -n {heaps}");
            let rounds = if ours.seconds < 0.3 { 3 } else { 1 };
            Run::best(rounds, || command(peer("ogsolve"), &arguments)).seconds
        };
        let trial = if heaps < 1_000_000 { heaps } else { 200_000 };
        let methods = ["rc", "rcs", "rc2", "rc2s"].map(|method| (ogsolve(method, trial), method));
        let (least, method) =
            methods.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are four");
        let theirs = if trial == heaps { least } else { ogsolve(method, heaps) };
        let peer = format!("{} ({method})", seconds(theirs));
        row(&[&job, &seconds(ours.seconds), &peer, &times(theirs, ours.seconds)]);
        results.push(format!("{} {}", report["preperiod"], report["period"]).into());
    }
}

//! Games from files: against plain Python, and at sizes that Python would not reach.

use oddsmith::{Budget, Loader, Solution};
use oddsmith_bench::{Run, heading, oddsmith, python, race, row, scratch, seconds};

use crate::{Results, command, times};

const EULER_260: &str = r#"
game.state = { x = 0, y = 0, z = 0 }
[game.moves.take]
for = ["a in 0..1", "b in 0..1", "c in (a + b == 0)..1", "k in 1..min(if(a, x, 999), if(b, y, 999), if(c, z, 999))"]
do = ["x -= a * k", "y -= b * k", "z -= c * k"]
"#;

const CHAIN: &str = r#"
game.state = { n = 10_000_000 }
game.moves.take = { for = ["k in 1..min(n, 1)"], do = ["n -= k"] }
"#;

fn solve(file: &str, stats: &[(&str, i64)], place: &str) -> oddsmith::Result<Solution> {
    let document = Loader::new().load_bytes("game.toml", file.as_bytes())?;
    let scenario = stats.iter().fold(document.rules().scenario(), |all, set| all.set(set.0, set.1));
    document.game()?.in_scenario(&scenario.build()?)?.at(place)?.solve(&Budget::default())
}

/// Neither time has a process's start in it. oddsmith's includes reading and compiling the file, and
/// finding every winning move.
pub fn against_python(results: &mut Results) {
    heading("Games from files", &["Game", "oddsmith", "Memoised Python", "Times as fast"]);
    macro_rules! example {
        ($name:literal) => {
            ($name, include_str!(concat!("../../../examples/", $name, ".toml")))
        };
    }
    for (name, (game, file), stats, place) in [
        ("Fibonacci Nim from 987", example!("fibonacci"), &[][..], "987"),
        ("Chomp, 8 x 10", example!("chomp"), &[], ""),
        ("Domineering, 5 x 5", example!("domineering"), &[("rows", 5), ("columns", 5)], ""),
    ] {
        let solve = || solve(file, stats, place).expect("it is within the limits");
        let ([ours], solution) = (race(30, [&mut || drop(solve())]), solve());
        let peer = Run::best(3, || command(python("written_games.py"), game)).json();
        assert_eq!(peer["outcome"], solution.outcome().name(), "{name}");
        let theirs = peer["seconds"].as_f64().expect("it is a number");
        row(&[&name, &seconds(ours), &seconds(theirs), &times(theirs, ours)]);
        results.push(solution.names().concat().into());
    }
}

pub fn large(results: &mut Results) {
    heading("Large games from files", &["Job", "Time", "Peak memory"]);
    let cube = "map --over x=0..100 --over y=0..100 --over z=0..100 --tally";
    for (job, rules, arguments) in [
        ("Project Euler 260 to 100", EULER_260, cube),
        ("A chain of ten million positions", CHAIN, "solve"),
    ] {
        let file = scratch("game.toml");
        std::fs::write(&file, rules).expect("the scratch folder can be written");
        let run = Run::best(2, || {
            let mut program = command(oddsmith(), &format!("{arguments} --format json"));
            program.arg(&file);
            program
        });
        row(&[&job, &seconds(run.seconds), &format!("{:.0} MB", run.megabytes)]);
        results.push(format!("{} {}", run.json()["lose"], run.json()["outcome"]).into());
    }
}

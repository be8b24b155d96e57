//! Games from files: against plain Python, and at sizes that Python would not reach.

use oddsmith_bench::{Run, heading, oddsmith, python, row, scratch, seconds};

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

/// oddsmith's time is a whole process's, and includes reading the file and listing the moves.
pub fn against_python(results: &mut Results) {
    heading("Games from files", &["Game", "oddsmith", "Memoised Python", "Times as fast"]);
    for (name, game, place) in [
        ("Fibonacci Nim from 987", "fibonacci", "@987"),
        ("Chomp, 8 x 10", "chomp", ""),
        ("Domineering, 5 x 5", "domineering", " --set rows=5 --set columns=5"),
    ] {
        let arguments = format!("solve example:{game}{place} --format json");
        let ours = Run::best(10, || command(oddsmith(), &arguments));
        let peer = Run::best(3, || command(python("written_games.py"), game)).json();
        assert_eq!(ours.json()["outcome"], peer["outcome"], "{name}");
        let theirs = peer["seconds"].as_f64().expect("it is a number");
        row(&[&name, &seconds(ours.seconds), &seconds(theirs), &times(theirs, ours.seconds)]);
        results.push(ours.json()["names"].to_string().into());
    }
}

pub fn large(results: &mut Results) {
    heading("Large games from files", &["Job", "Time", "Peak memory"]);
    let cube = "map --over x=0..100 --over y=0..100 --over z=0..100 --tally";
    for (job, rules, arguments) in [
        ("Project Euler 260 to 100", EULER_260, cube),
        ("A chain of ten million positions", CHAIN, "solve"),
        ("Its Grundy value", CHAIN, "solve --grundy"),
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

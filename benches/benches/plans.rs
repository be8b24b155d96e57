//! Tuning, and plans against Storm and alone.
//!
//! Times are processor time. Ours is that of the whole command. Storm times itself, from reading
//! its model to its answer, without starting Python.

use oddsmith_bench::{Run, checksum, heading, oddsmith, python, row, seconds, written};

/// Gold can pile up for ever.
const ENDLESS: &str = "
    state = { level = 0, gold = 0 }
    [plan]
    until = 'level >= 10'
    minimize = 'rolls'
    actions.work.do = ['gold += 1d6']
    actions.train = { when = 'gold >= 10', do = ['gold -= 10', 'level += 1d2 - 1'] }";

fn command(arguments: &[&str]) -> std::process::Command {
    let mut command = oddsmith();
    command.args(arguments).args(["--format", "json"]);
    command
}

/// The score of a run, whose bounds must be as close as promised.
fn score(run: &Run) -> f64 {
    let score = &run.json()["score"];
    let [value, low, high] = ["value", "low", "high"].map(|key| score[key].as_f64().unwrap_or(0.0));
    assert!(high - low <= 1e-9 * value.abs().max(1.0), "the bounds are {low} and {high}");
    value
}

fn tuning() {
    let banner = include_str!("../../examples/genshin.toml").replace("\"0.6% +", "\"base +");
    let banner = &*written("banner.toml", &format!("stats.base = '0.6%'\n{banner}"));
    let (rate, base) = (["--for", "chance(five_star) = 1.6%"], |step| ["base", "0.1%", "1%", step]);
    let featured = ["--until", "got(featured) >= 1", "--for", "mean = 90"];
    let (hp, fair) = (["boss.hp", "40", "80", "1"], ["--for", "score = 60%"]);
    let (spare, cost) = (["spare", "0", "1e10", "1e6"], ["--for", "score = 3e10"]);
    let mut found = Vec::new();
    heading("Tuning", &["Job", "Time", "Value"]);
    for (job, file, [stat, from, to, step], wanted) in [
        ("The Genshin banner's rate, 901 values", banner, base("0.001%"), &rate[..]),
        ("The same, 9 million values", banner, base("0.0000001%"), &rate),
        ("Its mean wait for the featured character", banner, base("0.001%"), &featured),
        ("The boss's hit points", "example:boss", hp, &fair),
        ("The price of a spare, for Star Force's plan", "example:star_force", spare, &cost),
    ] {
        let range = ["tune", file, "--stat", stat, "--from", from, "--to", to, "--step", step];
        let run = Run::best(3, || command(&[&range, wanted].concat()));
        found.push(run.json()["at"]["value"].to_string());
        row(&[&job, &seconds(run.processor), &found[found.len() - 1]]);
    }
    checksum(&found);
}

fn against_storm() {
    let mut scores = Vec::new();
    let tries = include_str!("../../examples/star_force.toml")
        .replace("until = \"star >= 22\"", "until = 'star >= 22 or rolls >= 55000'")
        .replace("value + spare * got(destroyed)", "got(destroyed)");
    let tries = written("tries.toml", &tries);
    let pig = ["plan", "example:pig_alone", "--set", "goal=1415", "--at", "turns=0"];
    heading("Plans against Storm", &["Job", "States", "Storm", "oddsmith", "Memory", "Ratio"]);
    for (job, ours, theirs) in [
        ("Pig alone, to 1,415", &pig[..], ["pig", "1415"]),
        ("Star Force in 55,000 tries", &["plan", &tries], ["star_force", "55000"]),
    ] {
        let theirs = Run::of(python("plans_storm.py").args(theirs)).json();
        let [time, answer] =
            ["seconds", "score"].map(|key| theirs[key].as_f64().expect("a peer writes numbers"));
        let ours = Run::best(3, || command(ours));
        assert!((score(&ours) / answer - 1.0).abs() < 1e-3, "{answer} and {}", score(&ours));
        let (ratio, memory) =
            (format!("{:.1}", time / ours.processor), format!("{:.0} MB", ours.megabytes));
        let states = &ours.json()["states"];
        row(&[&job, states, &seconds(time), &seconds(ours.processor), &memory, &ratio]);
        scores.push(format!("{:.6}", score(&ours)));
    }
    checksum(&scores);
}

fn alone() {
    let mut scores = Vec::new();
    heading("Plans", &["Job", "States", "Time", "Score"]);
    for (job, arguments, expected) in [
        ("Star Force", ["plan", "example:star_force"], 26_864_561_102.505),
        ("Pig alone, to 100", ["plan", "example:pig_alone"], 12.545_232_352),
        ("Hog to 100, a duel with a `for`", ["duel", "example:hog"], 0.529_869_219),
    ] {
        let run = Run::best(3, || command(&arguments));
        assert!((score(&run) / expected - 1.0).abs() < 2e-9, "{job} comes to {}", score(&run));
        scores.push(format!("{:.9e}", score(&run)));
        row(&[&job, &run.json()["states"], &seconds(run.processor), &scores[scores.len() - 1]]);
    }
    let endless = written("endless-plan.toml", ENDLESS);
    let refused = Run::of(command(&["plan", &endless]).stderr(std::process::Stdio::null()));
    assert_eq!(refused.status, 2, "state that grows without end is refused");
    row(&[&"Refusing state that grows without end", &"", &seconds(refused.processor), &""]);
    checksum(&scores);
}

fn main() {
    tuning();
    against_storm();
    alone();
}

//! Duels against OpenSpiel's value iteration and against Storm, and how they grow.
//!
//! Our time is that of the whole command. A peer times itself, from reading its model to its
//! answer, without starting Python.

use oddsmith_bench::{Run, checksum, heading, oddsmith, python, row, scratch, seconds};

/// Healing without limit joins nearly all states in one loop.
const HEALERS: &str = "
    stats = { health = 300 }
    [duel]
    state = { hp = 'health' }
    win = 'foe.hp <= 0'
    actions.strike.do = ['foe.hp -= 1d20']
    actions.heal = { cooldown = 1, do = ['me.hp = min(health, me.hp + 14)'] }";

/// Every action reads the whole state, so no two states share their transitions.
const VAMPIRES: &str = "
    stats = { health = 300 }
    [duel]
    state = { hp = 'health' }
    win = 'foe.hp <= 0'
    actions.strike.do = ['foe.hp -= 2d20']
    actions.drain.do = ['let bite = 1d30', 'foe.hp -= bite', 'me.hp = min(health, me.hp + floor(bite / 2))']";

const ENDLESS: &str = "
    [duel]
    state = { hp = 100 }
    win = 'foe.hp <= 0'
    actions.strike.do = ['foe.hp -= 1d6']
    actions.heal.do = ['me.hp += 5']";

fn written(name: &str, text: &str) -> String {
    let path = scratch(name);
    std::fs::write(&path, text).expect("the scratch folder can be written");
    path.display().to_string()
}

fn duel(file: &str, flags: &str) -> std::process::Command {
    let mut command = oddsmith();
    command.args(["duel", file, "--format", "json"]).args(flags.split_whitespace());
    command
}

/// The score of a run, whose bounds must be as close as promised.
fn score(run: &Run) -> f64 {
    let score = &run.json()["score"];
    let width =
        score["high"].as_f64().zip(score["low"].as_f64()).map_or(0.0, |(high, low)| high - low);
    assert!(width <= 1e-9, "the bounds are {width} apart");
    score["value"].as_f64().expect("a score is a number")
}

fn main() {
    let mut scores = Vec::new();
    heading("Duels against peers", &["Job", "Peer", "Peer's time", "oddsmith", "Ratio", "Target"]);
    for (job, file, flags, peer, script, size, rounds, target) in [
        (
            "Pig to 30",
            "example:pig",
            "--set goal=30",
            "OpenSpiel",
            "pig_open_spiel.py",
            "30",
            1,
            100,
        ),
        (
            "Both only strike, 300 HP",
            "example:strikes",
            "",
            "Storm",
            "strikes_storm.py",
            "300",
            3,
            3,
        ),
    ] {
        let theirs = Run::best(rounds, || {
            let mut command = python(script);
            command.arg(size);
            command
        });
        let (ours, theirs) = (Run::best(5, || duel(file, flags)), theirs.json());
        let [time, answer] =
            ["seconds", "score"].map(|key| theirs[key].as_f64().expect("a peer writes numbers"));
        assert!(
            (score(&ours) - answer).abs() < 1e-5,
            "{peer} answers {answer}, and oddsmith {}",
            score(&ours)
        );
        row(&[
            &job,
            &peer,
            &seconds(time),
            &seconds(ours.seconds),
            &format!("{:.0}", time / ours.seconds),
            &target,
        ]);
        scores.push(format!("{:.9}", score(&ours)));
    }

    let (healers, vampires) =
        (written("healers.toml", HEALERS), written("vampires.toml", VAMPIRES));
    heading("Duels as they grow", &["Job", "States", "Time", "Time a state", "Memory", "Score"]);
    for (job, file, flags) in [
        ("Pig to 100", "example:pig", ""),
        ("Both only strike, 300 HP", "example:strikes", ""),
        ("Both only strike, 1,000 HP", "example:strikes", "--set health=1000"),
        ("Both only strike, 300 HP, `--exact`", "example:strikes", "--exact"),
        ("Guard and potion", "example:duel", ""),
        ("Endless healing, 300 HP", &healers, ""),
        ("Draining life, 300 HP", &vampires, ""),
    ] {
        let run = Run::best(1, || duel(file, flags));
        let states = run.json()["states"].as_u64().expect("states are counted");
        scores.push(format!("{:.9}", score(&run)));
        let (each, memory) =
            (seconds(run.seconds / states as f64), format!("{:.0} MB", run.megabytes));
        row(&[&job, &states, &seconds(run.seconds), &each, &memory, &scores[scores.len() - 1]]);
    }
    let refused =
        Run::of(duel(&written("endless.toml", ENDLESS), "").stderr(std::process::Stdio::null()));
    assert_eq!(refused.status, 2, "state that grows without end is refused");
    let (each, memory) = (seconds(refused.seconds / 2e7), format!("{:.0} MB", refused.megabytes));
    row(&[
        &"Refusing state that grows without end",
        &20_000_000,
        &seconds(refused.seconds),
        &each,
        &memory,
        &"",
    ]);
    checksum(&scores);
}

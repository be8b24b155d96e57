//! Duels against OpenSpiel's value iteration and against Storm, and how they grow.
//!
//! Our time is the processor's, for the whole command. A peer times itself, from reading its model
//! to its answer, without starting Python.

use oddsmith_bench::{Run, checksum, heading, oddsmith, python, row, seconds, written};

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

/// The cooldowns' combinations multiply the states, most of which lead back to each other.
const COOLDOWNS: &str = "
    tables.attack.rows = [
      { outcome = 'miss', chance = '15%' },
      { outcome = 'crit', chance = '20%', damage = '2 * uniform(8, 12)' },
      { outcome = 'hit', chance = 'rest', damage = 'uniform(8, 12)' },
    ]
    [duel]
    state = { hp = 30 }
    win = 'foe.hp <= 0'
    actions.strike = { roll = 'attack', do = ['foe.hp -= damage'] }
    actions.heavy = { cooldown = 3, roll = 'attack', do = ['foe.hp -= 2 * damage'] }
    actions.bolt = { cooldown = 2, do = ['foe.hp -= 10 + 1d6'] }
    actions.heal = { cooldown = 4, do = ['me.hp = min(30, me.hp + 20)'] }";

/// It grows in a way that no loop proves, so its states are counted to the limit.
const SWELLING: &str = "
    [duel]
    state = { hp = 100 }
    win = 'foe.hp <= 0'
    actions.strike.do = ['foe.hp -= 1d6']
    actions.heal.do = ['me.hp += 5 + floor(me.hp / 1000)']";

/// Only a miss can be repeated, since each blow is harder than the last.
const RAGING: &str = "
    tables.swing.rows = [{ outcome = 'hit', chance = '70%' }]
    [duel]
    state = { hp = 100, rage = 0 }
    win = 'foe.hp <= 0'
    each_turn = ['me.rage += 1']
    actions.strike = { roll = 'swing', do = ['foe.hp -= got(hit) * (1d6 + me.rage)'] }";

const ENDLESS: &str = "
    [duel]
    state = { hp = 100 }
    win = 'foe.hp <= 0'
    actions.strike.do = ['foe.hp -= 1d6']
    actions.heal.do = ['me.hp += 5']";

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
    heading("Duels against peers", &["Job", "Peer", "Peer's time", "oddsmith", "Ratio"]);
    for (job, file, flags, peer, script, size, rounds) in [
        ("Pig to 30", "example:pig", "--set goal=30", "OpenSpiel", "pig_open_spiel.py", "30", 1),
        ("Both only strike, 300 HP", "example:strikes", "", "Storm", "strikes_storm.py", "300", 3),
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
            &seconds(ours.processor),
            &format!("{:.0}", time / ours.processor),
        ]);
        scores.push(format!("{:.9}", score(&ours)));
    }

    let (healers, vampires) =
        (written("healers.toml", HEALERS), written("vampires.toml", VAMPIRES));
    let cooldowns = written("cooldowns.toml", COOLDOWNS);
    let columns = ["Job", "States", "Time", "Time a state", "Memory", "Score"];
    heading("Duels as they grow", &columns);
    for (job, file, flags) in [
        ("Pig to 100", "example:pig", ""),
        ("Both only strike, 300 HP", "example:strikes", ""),
        ("Both only strike, 1,000 HP", "example:strikes", "--set health=1000"),
        ("Both only strike, 300 HP, `--exact`", "example:strikes", "--exact"),
        ("Guard and potion", "example:duel", ""),
        ("The boss, `--worth`", "example:boss", "--worth"),
        ("Three cooldowns, 30 HP", &cooldowns, ""),
        ("Endless healing, 300 HP", &healers, ""),
        ("Draining life, 300 HP", &vampires, ""),
    ] {
        let run = Run::best(1, || duel(file, flags));
        let states = run.json()["states"].as_u64().expect("states are counted");
        let (time, each) = (seconds(run.processor), seconds(run.processor / states as f64));
        let (memory, score) = (format!("{:.0} MB", run.megabytes), format!("{:.9}", score(&run)));
        row(&[&job, &states, &time, &each, &memory, &score]);
        scores.push(score);
    }
    heading("Refusing duels that grow without end", &["What grows", "Time", "Memory"]);
    for (job, text) in [
        ("Healing without a cap", ENDLESS),
        ("A rage that adds to each blow", RAGING),
        ("Healing that grows with health, counted to the limit on states", SWELLING),
    ] {
        let file = written("endless.toml", text);
        let run = Run::of(duel(&file, "").stderr(std::process::Stdio::null()));
        assert_eq!(run.status, 2, "state that grows without end is refused");
        row(&[&job, &seconds(run.processor), &format!("{:.0} MB", run.megabytes)]);
    }
    checksum(&scores);
}

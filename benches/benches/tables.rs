//! Loading and analysing tables, and `kill` against icepool.

use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use oddsmith::{Budget, Rules};
use oddsmith_bench::{Run, checksum, heading, oddsmith, python, race, row, scratch, seconds};

fn file(name: &str, text: &str) -> String {
    std::fs::write(scratch(name), text).expect("the scratch folder can be written");
    scratch(name).display().to_string()
}

fn rows(count: usize, keys: impl Fn(usize) -> String) -> String {
    (0..count).map(|row| format!("  {{ outcome = \"item {row}\", {} }},\n", keys(row))).collect()
}

fn layers(count: usize) -> String {
    let mut text = String::new();
    for layer in 0..count {
        let next = layer + 1;
        let rows = format!(
            "{{ then = \"t{next}\", weight = 7 }}, {{ then = \"t{next}\", outcome = \"gem {layer}\", weight = 2 }}, {{ weight = 1 }}"
        );
        writeln!(text, "tables.t{layer}.rows = [{rows}]").expect("a string can be written");
    }
    text + &format!("tables.t{count}.rows = [{{ outcome = \"prize\", weight = 1 }}]")
}

fn affixes(draws: usize, count: usize, weight: fn(usize) -> usize) -> String {
    let pool = rows(count, |row| format!("weight = {}", weight(row)));
    format!(
        "tables.item.rows = [{{ then = 'affix', weight = 1, count = {draws} }}]
         tables.affix = {{ no_repeats = 'roll', rows = [\n{pool}] }}"
    )
}

/// Times each job's command, and prints a checksum of what they write.
fn time_commands(title: &str, jobs: impl IntoIterator<Item = (&'static str, Vec<String>)>) {
    heading(title, &["The whole command, writing JSON", "Time", "Memory"]);
    let mut outputs = Vec::new();
    for (job, arguments) in jobs {
        let run = Run::best(3, || {
            let mut command = oddsmith();
            command.args(&arguments).args(["--format", "json"]);
            command
        });
        row(&[&job, &seconds(run.seconds), &format!("{:.0} MB", run.megabytes)]);
        outputs.push(BuildHasherDefault::<DefaultHasher>::default().hash_one(run.stdout));
    }
    checksum(&outputs);
}

fn odds(name: &str, text: String) -> Vec<String> {
    call(&["odds", &file(name, &text)])
}

fn call(arguments: &[&str]) -> Vec<String> {
    arguments.iter().map(ToString::to_string).collect()
}

fn remembering() {
    let sizes = |row| [1000, 400, 50][row % 3];
    time_commands(
        "Tables that remember",
        [
            (
                "`wait`, Star Force to 22 stars",
                call(&["wait", "example:star_force", "--until", "star >= 22"]),
            ),
            (
                "`wait`, seven copies with Capturing Radiance",
                call(&["wait", "example:radiance", "--until", "got(featured) >= 7"]),
            ),
            (
                "`odds`, 3 affixes among 60 of three weights",
                odds("few.toml", affixes(3, 60, sizes)),
            ),
            (
                "`odds`, 3 affixes among 60 of different weights",
                odds("all.toml", affixes(3, 60, |row| 10 + row * 17)),
            ),
            (
                "`odds`, 6 affixes among 150 of three weights",
                odds("six.toml", affixes(6, 150, sizes)),
            ),
        ],
    );
}

fn commands() {
    let flat = |count| {
        format!(
            "[tables.loot]\nrows = [\n{}]",
            rows(count, |row| format!("weight = {}", 1 + row * 7919 % 1000))
        )
    };
    let independent = format!(
        "[tables.loot]\nmode = \"independent\"\nrows = [\n{}]",
        rows(200, |row| format!("chance = \"1/{}\"", row + 2))
    );
    time_commands(
        "Odds, waits and kills",
        [
            ("`odds`, 60 layers of shared sub-tables", odds("layers.toml", layers(60))),
            ("`odds`, 200 independent rows", odds("independent.toml", independent)),
            ("`odds`, 100,000 rows", odds("large.toml", flat(100_000))),
            ("`odds`, 1,000,000 rows", odds("larger.toml", flat(1_000_000))),
            ("`odds`, the Genshin banner", call(&["odds", "example:genshin"])),
            (
                "`wait`, seven copies of its featured character",
                call(&["wait", "example:genshin", "--until", "got(featured) >= 7"]),
            ),
            ("`kill`, 1,000 HP", call(&["kill", "example:attack", "--hp", "1000"])),
            ("`kill`, 100,000 HP", call(&["kill", "example:attack", "--hp", "100000"])),
        ],
    );
}

fn against_icepool() {
    let ask = || {
        let rules = Rules::from_toml(include_str!("../../examples/attack.toml"))?;
        rules.scenario().build()?.main_table()?.kill(1000, Some(20), &Budget::default())
    };
    let [ours] = race(20, [&mut || drop(std::hint::black_box(ask()))]);
    let within =
        ask().expect("the example is sound").within().expect("it was asked for").to_string();
    heading(
        "`kill` at 1,000 HP against icepool",
        &["icepool's method", "icepool", "oddsmith", "Ratio"],
    );
    for (method, name) in [
        ("sums", "Adding dice (no exact mean)"),
        ("time_to_sum", "`time_to_sum` and `mean_time_to_sum`"),
    ] {
        let answer = Run::of(python("kill.py").args([method, "1000"])).json();
        assert_eq!(answer["within"], within, "icepool gives another chance");
        let theirs = answer["seconds"].as_f64().expect("the script gives its time");
        row(&[&name, &seconds(theirs), &seconds(ours), &format!("{:.0}", theirs / ours)]);
    }
    checksum(&within);
}

fn main() {
    commands();
    remembering();
    against_icepool();
}

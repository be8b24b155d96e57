//! Collections, waits and kills, each at its usual size and at ten times that.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::Stdio;

use oddsmith_bench::{Run, checksum, heading, oddsmith, row, scratch, seconds};

const DAMAGE: &str = "{ outcome = 'hit', chance = 'rest', damage = 'uniform(1000, 2000)' }";
const CRIT: &str = "outcome = 'crit', damage = '2 * uniform(1000, 2000)'";

fn cards(keys: &str, weights: impl IntoIterator<Item = usize>) -> String {
    let row = |(item, weight)| format!("  {{ outcome = 'item{item}', weight = {weight} }},\n");
    let rows: String = weights.into_iter().enumerate().map(row).collect();
    format!("[tables.cards]\n{keys}\nrows = [\n{rows}]")
}

fn rarities(size: usize) -> Vec<usize> {
    [vec![20; 30 * size], vec![6; 15 * size], vec![1; 5 * size]].concat()
}

fn in_packs(cards: &str) -> String {
    format!("[tables.pack]\nrows = [{{ then = 'cards', weight = 1, count = 5 }}]\n{cards}")
}

/// A command, its file and its goal.
type Call = (&'static str, String, String);

fn complete(file: String) -> Call {
    ("wait", file, "complete(cards)".into())
}

/// A name, and the call for a size: 1, or 10.
type Job = (&'static str, fn(usize) -> Call);

const JOBS: [Job; 13] = [
    ("50 items in three rarities", |size| complete(cards("", rarities(size)))),
    ("The same in packs of five", |size| complete(in_packs(&cards("", rarities(size))))),
    ("Two copies of each of those 50", |size| {
        let each: Vec<_> = (0..50 * size).map(|item| format!("got(item{item}) >= 2")).collect();
        ("wait", cards("", rarities(size)), each.join(" and "))
    }),
    ("200 items of different weights", |size| complete(cards("", 1..=200 * size))),
    ("150 of those 200", |size| {
        ("wait", cards("", 1..=200 * size), format!("distinct(cards) >= {}", 150 * size))
    }),
    ("20 independent drops, of 1 in 100 to 1 in 2,000", |size| {
        let row =
            |item| format!("{{ outcome = 'item{item}', chance = '1/{}' }},", 100 * item / size);
        let rows: String = (size..21 * size).map(row).collect();
        complete(format!("[tables.cards]\nmode = 'independent'\nrows = [{rows}]"))
    }),
    ("70 stickers, in packs of five without doubles", |size| {
        complete(in_packs(&cards("no_repeats = 'roll'", vec![1; 70 * size])))
    }),
    ("Ten kinds in a box of 100", |size| {
        complete(cards("mode = 'bag'", [1, 2, 3, 4, 5, 10, 15, 15, 20, 25].map(|it| it * size)))
    }),
    ("1,000 drops of 1 in 5,000", |size| {
        let file = "tables.drop.rows = [{ outcome = 'x', chance = '1/5000' }]";
        ("wait", file.into(), format!("got(x) >= {}", 1000 * size))
    }),
    ("Seven copies of Genshin's featured character", |size| {
        let file = include_str!("../../examples/genshin.toml");
        ("wait", file.into(), format!("got(featured) >= {}", 7 * size))
    }),
    ("`kill`, 100,000 HP with crit streaks", |size| {
        let crit = format!("{{ {CRIT}, chance = 'prd(25%) * (since(crit) + 1)' }}");
        ("kill", format!("tables.swing.rows = [{crit}, {DAMAGE}]"), (100_000 * size).to_string())
    }),
    ("`kill`, a raid boss of 10^8 HP", |size| {
        let rows = format!("{{ chance = '10%' }}, {{ {CRIT}, chance = '25%' }}, {DAMAGE}");
        ("kill", format!("tables.swing.rows = [{rows}]"), (100_000_000 * size).to_string())
    }),
    ("`value >= 1000 or time >= 600`", |size| {
        let file = "state.time = 0\ntables.cast.rows = [
          { chance = '60%', value = '1d10', do = ['time += 1'] }, { chance = 'rest', do = ['time += 3'] }]";
        ("wait", file.into(), format!("value >= {} or time >= {}", 1000 * size, 600 * size))
    }),
];

fn main() {
    let columns =
        ["The whole command, writing text", "Time", "Memory", "Ten times the size", "Memory"];
    heading("Collections, waits and kills", &columns);
    let mut outputs = Vec::new();
    for (job, call) in JOBS {
        let [(time, memory), (more_time, more_memory)] = [1, 10].map(|size| {
            let ((name, file, goal), path) = (call(size), scratch("wait.toml"));
            std::fs::write(&path, file).expect("the scratch folder can be written");
            let command = || {
                let (mut command, flag) =
                    (oddsmith(), if name == "kill" { "--hp" } else { "--until" });
                command.arg(name).arg(&path).args([flag, &goal]).stderr(Stdio::null());
                command
            };
            let run = if size == 1 { Run::best(3, command) } else { Run::of(&mut command()) };
            outputs.push(BuildHasherDefault::<DefaultHasher>::default().hash_one(&run.stdout));
            let refused = if run.status == 0 { "" } else { "refused in " };
            (format!("{refused}{}", seconds(run.processor)), format!("{:.0} MB", run.megabytes))
        });
        row(&[&job, &time, &memory, &more_time, &more_memory]);
    }
    checksum(&outputs);
}

//! `audit`, `check` and `diff` at two sizes: time grows in proportion, and a log's length costs no
//! memory.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use oddsmith::{Player, Rules, Stream};
use oddsmith_bench::{Run, checksum, heading, oddsmith, row, scratch, seconds};

const ROLLS: u64 = 500_000;
const ROWS: u64 = 20_000;

fn main() {
    let mut results = Vec::new();
    heading(
        "Guards at ten times the size",
        &["Job", "Size", "Time", "Memory", "10 times the size", "Memory", "Growth in time"],
    );
    let mut measure =
        |job: &str, size: u64, unit: &str, arguments: &dyn Fn(u64) -> Vec<PathBuf>| {
            let [small, large] = [size, 10 * size].map(|size| {
                let arguments = arguments(size);
                let runs =
                    (0..3).map(|_| Run::of(oddsmith().args(&arguments).args(["--format", "json"])));
                let run =
                    runs.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there are three");
                assert!(run.status < 2, "{job} failed");
                let lengths =
                    ["findings", "changes"].map(|key| run.json()[key].as_array().map(Vec::len));
                results.push((run.status, lengths, run.json()["chi_square"].to_string()));
                (run.seconds, format!("{:.0} MB", run.megabytes))
            });
            let (size, growth) = (format!("{size} {unit}"), format!("{:.1}", large.0 / small.0));
            row(&[&job, &size, &seconds(small.0), &small.1, &seconds(large.0), &large.1, &growth]);
        };
    for (job, name, rolls_each) in [
        ("`audit`, attack table", "attack", None),
        ("`audit`, chest with counts and a sub-table", "chest", None),
        ("`audit`, banner with pity", "genshin", None),
        ("`audit`, the same with a player for each 100 rolls", "genshin", Some(100)),
    ] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../examples/{name}.toml"));
        measure(job, ROLLS, "rolls", &|rolls| {
            let players = rolls_each.map_or(1, |each| rolls / each);
            vec!["audit".into(), file.clone(), log(&file, rolls, players)]
        });
    }
    measure("`check`, a finding in each table", ROWS, "rows", &|rows| {
        vec!["check".into(), monsters(rows, 1)]
    });
    measure("`diff`, a shared sub-table edited", ROWS, "rows", &|rows| {
        vec!["diff".into(), monsters(rows, 1), monsters(rows, 2)]
    });
    checksum(&results);
}

/// An honest log in which the players take turns.
fn log(file: &Path, rolls: u64, players: u64) -> PathBuf {
    let rules = Rules::load(file).expect("the example loads");
    let table = rules.scenario().build().and_then(|all| all.main_table()).expect("it has a table");
    let mut all: Vec<Player> = (0..players).map(|seed| Player::new(Stream::new(seed))).collect();
    written("log.csv", |out| {
        writeln!(out, "player,roll,outcome,count")?;
        (0..rolls).try_for_each(|roll| {
            let (player, number) = (roll % players, roll / players + 1);
            let rolled = table.roll(&mut all[player as usize]).expect("the example rolls");
            rolled.hits().try_for_each(|hit| {
                writeln!(out, "p{player},{number},{},{}", hit.outcome(), hit.count())
            })
        })
    })
}

/// Tables of ten rows that all roll `gems`, in which `ruby` has this weight.
fn monsters(rows: u64, ruby: u64) -> PathBuf {
    written(&format!("monsters-{ruby}.toml"), |out| {
        writeln!(out, "allow = ['unreached']")?;
        for table in 0..rows / 10 {
            writeln!(out, "[tables.monster{table}]\nrows = [\n{{ then = 'gems', weight = 5 }},")?;
            (0..9).try_for_each(|row| {
                writeln!(out, "{{ outcome = 'item{}', weight = {row} }},", table + row)
            })?;
            writeln!(out, "]")?;
        }
        writeln!(
            out,
            "[tables.gems]\nrows = [{{ outcome = 'ruby', weight = {ruby} }}, {{ outcome = 'opal', weight = 9 }}]"
        )
    })
}

fn written(name: &str, fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> PathBuf {
    let path = scratch(name);
    let mut out = BufWriter::new(File::create(&path).expect("the scratch folder can be written"));
    fill(&mut out).and_then(|()| out.flush()).expect("the scratch folder has room");
    path
}

//! Whole distributions: kept dice against icepool, and totals at their usual size and ten times it.

use oddsmith_bench::{Run, checksum, heading, oddsmith, python, row, scratch, seconds};

const GOLD: &str = "tables.kill.rows = [
  { outcome = 'hoard', chance = 'if(since(hoard) >= 89, 100%, 0.6%)', value = 25000 },
  { outcome = 'coins', chance = '60%', value = 'uniform(100, 500)' },
]";

/// Like Star Force, with a floor at every tenth star.
const LADDER: &str = "state = { star = 0, drops = 0 }
tables.tap.rows = [{ then = 'try', chance = 1, value = '22900700 + 4818500 * star + 100 * star ^ 3' }]
tables.try.rows = [
  { chance = 'if(drops >= 2, 100%, 30%)', do = ['star += 1', 'drops = 0'] },
  { chance = '3%', when = 'mod(star, 10) >= 3', do = ['star -= mod(star, 10)', 'drops = 0'] },
  { chance = 'rest', do = ['drops = (drops + 1) * (mod(star, 10) > 3)', 'star -= drops > 0'] },
]";

fn ask(rounds: usize, arguments: &[&str]) -> Run {
    Run::best(rounds, || {
        let mut command = oddsmith();
        command.args(arguments).args(["--format", "json"]).stderr(std::process::Stdio::null());
        command
    })
}

fn against_icepool() {
    heading("Kept dice against icepool", &["Formula", "icepool", "`dice`, writing JSON", "Ratio"]);
    let mut means = Vec::new();
    for [count, sides, kept] in [["100", "20", "50"], ["30", "100", "15"]] {
        let formula = format!("{count}d{sides}kh{kept}");
        let (ours, theirs) = (
            ask(3, &["dice", &formula]),
            Run::of(python("keep.py").args([count, sides, kept])).json(),
        );
        assert_eq!(ours.json()["mean"]["exact"], theirs["mean"], "icepool gives another mean");
        let time = theirs["seconds"].as_f64().expect("the script gives its time");
        let ratio = format!("{:.0}", time / ours.processor);
        row(&[&format!("`{formula}`"), &seconds(time), &seconds(ours.processor), &ratio]);
        means.push(theirs["mean"].to_string());
    }
    checksum(&means);
}

/// Writes a file for the command to read.
fn file(name: &str, text: &str) -> String {
    let path = scratch(name);
    std::fs::write(&path, text).expect("the scratch folder can be written");
    path.into_os_string().into_string().expect("the scratch folder's name is text")
}

fn as_they_grow() {
    let (gold, ladder) = (&file("gold.toml", GOLD), &file("ladder.toml", LADDER));
    let jobs: [(&str, &[&str], [&str; 2]); 10] = [
        ("Kept dice", &["dice"], ["100d20kh50", "1000d20kh500"]),
        ("Kept dice of many sides", &["dice"], ["30d100kh15", "300d100kh150"]),
        (
            "Star Force's cost",
            &["dist", "example:star_force", "--of", "value", "--until", "star >= 22", "--set"],
            ["safeguard=0", "safeguard=1"],
        ),
        (
            "The cost of such ladders end to end",
            &["dist", ladder, "--of", "value", "--until"],
            ["star >= 10", "star >= 100"],
        ),
        (
            "Crits in a kill",
            &["dist", "example:attack", "--of", "got(crit)", "--until"],
            ["damage >= 1000", "damage >= 10000"],
        ),
        ("Loot of chests", &["dist", "example:chest", "--of", "value", "--rolls"], ["100", "1000"]),
        (
            "Damage of swings",
            &["dist", "example:attack", "--of", "damage", "--rolls"],
            ["1e6", "1e7"],
        ),
        ("Gold of kills with pity", &["dist", gold, "--of", "value", "--rolls"], ["3600", "36000"]),
        (
            "Featured characters in pulls",
            &["dist", "example:genshin", "--of", "got(featured)", "--rolls"],
            ["1000", "10000"],
        ),
        (
            "The price of copies",
            &["dist", "example:genshin", "--of", "160 * rolls", "--until"],
            ["got(featured) >= 7", "got(featured) >= 70"],
        ),
    ];
    heading(
        "Distributions as they grow",
        &["The whole command, writing JSON", "Size", "Processor time", "Memory"],
    );
    let mut percentiles = Vec::new();
    for (job, arguments, sizes) in jobs {
        for size in sizes {
            let run = ask(1, &[arguments, &[size]].concat());
            let memory = format!("{:.0} MB", run.megabytes);
            row(&[&job, &format!("`{size}`"), &seconds(run.processor), &memory]);
            percentiles.push(run.json()["percentiles"].to_string());
        }
    }
    checksum(&percentiles);
}

fn main() {
    against_icepool();
    as_they_grow();
}

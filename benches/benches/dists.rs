//! Whole distributions: kept dice against icepool, and totals at their usual size and ten times it.

use oddsmith_bench::{Run, checksum, heading, oddsmith, python, row, scratch, seconds};

const GOLD: &str = "tables.kill.rows = [
  { outcome = 'hoard', chance = 'if(since(hoard) >= 89, 100%, 0.6%)', value = 25000 },
  { outcome = 'coins', chance = '60%', value = 'uniform(100, 500)' },
]";

fn ask(arguments: &[&str]) -> Run {
    Run::best(3, || {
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
            ask(&["dice", &formula]),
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

fn as_they_grow() {
    let gold = scratch("gold.toml");
    std::fs::write(&gold, GOLD).expect("the scratch folder can be written");
    let gold = gold.to_str().expect("the scratch folder's name is text");
    let jobs: [(&str, &[&str], [&str; 2]); 7] = [
        ("Kept dice", &["dice"], ["100d20kh50", "1000d20kh50"]),
        (
            "Star Force's cost, at the usual chances and with safeguards",
            &["dist", "example:star_force", "--of", "value", "--until", "star >= 22", "--set"],
            ["safeguard=0", "safeguard=1"],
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
        "Distributions",
        &["The whole command, writing JSON", "Size", "Processor time", "Memory"],
    );
    let mut percentiles = Vec::new();
    for (job, arguments, sizes) in jobs {
        for size in sizes {
            let run = ask(&[arguments, &[size]].concat());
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

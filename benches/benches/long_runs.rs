//! `odds` of tables with much memory, each at its usual size and at ten times that, and refusals.

use oddsmith_bench::{Run, checksum, heading, oddsmith, row, scratch, seconds};

/// One row for each horizon, sure from there on and else at so many percent, and then junk.
fn counters(all: &[(u32, f64)]) -> String {
    let pity = |(number, (far, base)): (usize, &(u32, f64))| {
        let chance = format!("if(since(r{number}) >= {}, 100%, {base}%)", far - 1);
        format!("{{ outcome = 'r{number}', chance = '{chance}' }},\n")
    };
    let rows: String = all.iter().enumerate().map(pity).collect();
    format!("tables.t.rows = [{rows}{{ outcome = 'junk', chance = 'rest' }}]")
}

fn pulls(count: u32) -> String {
    include_str!("../../tests/data/slow/ten-pull.toml")
        .replace("count=10", &format!("count={count}"))
}

fn consolation(misses: u32, hit: &str) -> String {
    let file = include_str!("../../tests/data/slow/consolation.toml");
    file.replace("200", &misses.to_string()).replace("30%", hit)
}

fn bag(times: u32) -> String {
    let cards = [1000, 500, 500, 100].map(|cards| cards * times).into_iter().enumerate();
    let rows: String =
        cards.map(|(row, cards)| format!("{{ outcome = {row}, weight = {cards} }},")).collect();
    format!(
        "tables.item.rows = [{{ then = 'pick', chance = 1, count = 3 }}]
         tables.pick = {{ mode = 'bag', rows = [{rows}] }}"
    )
}

fn affixes(count: u32, draws: u32) -> String {
    let rows: String = (0..count)
        .map(|row| format!("{{ outcome = {row}, weight = {} }},\n", 10 + 17 * row))
        .collect();
    format!(
        "tables.item.rows = [{{ then = 'affix', weight = 1, count = {draws} }}]
         tables.affix = {{ no_repeats = 'roll', rows = [{rows}] }}"
    )
}

fn run(command: &str, file: &str) -> Run {
    let path = scratch("long-run.toml");
    std::fs::write(&path, file).expect("the scratch folder can be written");
    let mut words = command.split(' ');
    let mut program = oddsmith();
    program.args(words.next()).arg(&path).args(words).args(["--format", "json"]);
    Run::of(program.stderr(std::process::Stdio::null()))
}

fn megabytes(run: &Run) -> String {
    format!("{:.0} MB", run.megabytes)
}

fn main() {
    let three = |times| counters(&[(90 * times, 0.6 / f64::from(times)), (30, 2.0), (10, 5.0)]);
    let four = |far| counters(&[(far, 0.6), (30, 2.0), (20, 3.0), (10, 5.0)]);
    let sweep = "sweep --stat base --from 0.1% --to 1.1%";
    // The job, its command, its two files, and a chance of the first that is known.
    let jobs = [
        (
            "Three counters, 90 or 900 by 30 by 10",
            "odds",
            [three(1), three(10)],
            Some((2, 0.123_200_707_289)),
        ),
        ("Four counters, 9 or 90 by 30 by 20 by 10", "odds", [four(9), four(90)], None),
        (
            "10 or 100 pulls with three counters",
            "odds",
            [pulls(10), pulls(100)],
            Some((0, 0.156_255_085_832)),
        ),
        ("A sweep of those in 10 steps", sweep, [pulls(10), pulls(100)], None),
        (
            "A prize after 200 or 2,000 misses",
            "odds",
            [consolation(200, "30%"), consolation(2000, "3%")],
            None,
        ),
        ("3 of 2,100 or 21,000 cards", "odds", [bag(1), bag(10)], None),
        ("3 of 60 or 600 different weights", "odds", [affixes(60, 3), affixes(600, 3)], None),
    ];
    heading(
        "Long runs",
        &["The whole command, writing JSON", "Time", "Memory", "Ten times the size", "Memory"],
    );
    let mut outputs = Vec::new();
    for (job, command, files, known) in jobs {
        let [usual, large] = files.map(|file| run(command, &file));
        assert_eq!((usual.status, large.status), (0, 0), "{job}");
        let chance = |run: &Run, at: usize| run.json()["outcomes"][at]["chance"]["value"].as_f64();
        let is_near =
            |run, at, known: f64| chance(run, at).is_some_and(|it| (it - known).abs() < 1e-12);
        assert!(known.is_none_or(|(at, known)| is_near(&usual, at, known)), "{job}");
        assert!(
            !job.starts_with("Four") || is_near(&large, 2, FOUR[0]) && is_near(&large, 3, FOUR[1])
        );
        row(&[
            &job,
            &seconds(usual.seconds),
            &megabytes(&usual),
            &seconds(large.seconds),
            &megabytes(&large),
        ]);
        outputs.extend([usual.stdout, large.stdout]);
    }
    checksum(&outputs);

    heading("Jobs that do not fit in 1 GB", &["Job", "Time to refuse", "Memory"]);
    let five = counters(&[(90, 0.6), (50, 1.0), (30, 2.0), (20, 3.0), (10, 5.0)]);
    for (job, command, file) in [
        ("`odds`, four counters, 900 by 30 by 20 by 10", "odds", four(900)),
        ("`odds`, five counters", "odds", five.clone()),
        ("`odds --why`, five counters", "odds --why r4", five),
        ("`odds`, 6 of 600 different weights", "odds", affixes(600, 6)),
    ] {
        let refused = run(command, &file);
        assert_eq!(refused.status, 2, "{job}");
        row(&[&job, &seconds(refused.seconds), &megabytes(&refused)]);
    }
}

/// The chances of the last two of the four counters.
const FOUR: [f64; 2] = [0.065_047_037_792, 0.121_607_449_093];

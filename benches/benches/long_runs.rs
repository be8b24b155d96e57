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

/// The number of a file, that of an outcome, and its chance.
type Known = (usize, usize, f64);

fn main() {
    let three =
        |times: u32| counters(&[(90 * times, 0.6 / f64::from(times)), (30, 2.0), (10, 5.0)]);
    let four = |far| counters(&[(far, 0.6), (30, 2.0), (20, 3.0), (10, 5.0)]);
    let sweep = "sweep --stat base --from 0.1% --to 1.1%";
    // The job, its command, its two files, and the chances that are known.
    let jobs: [(_, _, _, &[Known]); _] = [
        (
            "Three counters, 90 or 900 by 30 by 10",
            "odds",
            [three(1), three(10)],
            &[(0, 2, 0.123_200_707_289)],
        ),
        (
            "Four counters, 9 or 90 by 30 by 20 by 10",
            "odds",
            [four(9), four(90)],
            &[(1, 2, 0.065_047_814_309), (1, 3, 0.121_608_983_041)],
        ),
        (
            "10 or 100 pulls with three counters",
            "odds",
            [pulls(10), pulls(100)],
            &[(0, 0, 0.156_255_085_832)],
        ),
        ("A sweep of those in 10 steps", sweep, [pulls(10), pulls(100)], &[]),
        (
            "A prize after 200 or 2,000 misses",
            "odds",
            [consolation(200, "30%"), consolation(2000, "3%")],
            &[(0, 0, 0.3), (1, 0, 0.03)],
        ),
        ("3 of 2,100 or 21,000 cards", "odds", [bag(1), bag(10)], &[]),
        ("3 of 60 or 600 different weights", "odds", [affixes(60, 3), affixes(600, 3)], &[]),
    ];
    heading(
        "Long runs",
        &["The whole command, writing JSON", "Time", "Memory", "Ten times the size", "Memory"],
    );
    let mut outputs = Vec::new();
    for (job, command, files, known) in jobs {
        let runs = files.map(|file| run(command, &file));
        assert!(runs.iter().all(|run| run.status == 0), "{job}");
        for &(file, outcome, known) in known {
            let chance = runs[file].json()["outcomes"][outcome]["chance"]["value"].as_f64();
            assert!(chance.is_some_and(|chance| (chance - known).abs() < 1e-12), "{job}");
        }
        let [usual, large] = runs;
        row(&[
            &job,
            &seconds(usual.processor),
            &megabytes(&usual),
            &seconds(large.processor),
            &megabytes(&large),
        ]);
        outputs.extend([usual.stdout, large.stdout]);
    }
    checksum(&outputs);

    heading("Jobs that do not fit", &["Job", "Time to refuse", "Memory"]);
    let five = counters(&[(90, 0.6), (50, 1.0), (30, 2.0), (20, 3.0), (10, 5.0)]);
    for (job, command, file) in [
        ("`odds`, four counters, 900 by 30 by 20 by 10", "odds", four(900)),
        ("`odds`, five counters", "odds", five.clone()),
        ("`odds --why`, five counters", "odds --why r4", five),
        ("`odds`, 6 of 600 different weights", "odds", affixes(600, 6)),
    ] {
        let refused = run(command, &file);
        assert_eq!(refused.status, 2, "{job}");
        row(&[&job, &seconds(refused.processor), &megabytes(&refused)]);
    }
}

//! How long `odds` takes on large sheets, how that grows, and how fast a file past a limit is refused.

use std::path::Path;
use std::process::{Command, Stdio};

use oddsmith_bench::{Run, checksum, heading, oddsmith, python, row, scratch, seconds};

const ROWS: [usize; 2] = [100_000, 1_000_000];

fn peer(action: &str, file: &Path, rows: usize) -> Command {
    let mut script = python("workbooks.py");
    script.arg(action).arg(file).arg(rows.to_string());
    script
}

/// A sheet of so many rows in the format of its extension, written once and then kept.
fn sheet(extension: &str, rows: usize) -> std::path::PathBuf {
    let file = scratch(&format!("drops-{rows}.{extension}"));
    if !file.exists() {
        Run::best(1, || peer("write", &file, rows));
    }
    file
}

/// A creature's loot template: each entry has six rows of its own, and a group of four.
fn loot_template(rows: usize) -> std::path::PathBuf {
    let row = |row: usize| {
        let (entry, item, group) = (row / 10, row * 7919 % 50_000, usize::from(row % 10 > 5));
        let chance = if row % 10 > 7 { 0.0 } else { (1 + row % 397) as f64 / 10.0 };
        format!("{entry},{item},0,{chance},0,1,{group},1,{}\n", 1 + row % 3)
    };
    let header = "Entry,Item,Reference,Chance,QuestRequired,LootMode,GroupId,MinCount,MaxCount\n";
    let file = scratch(&format!("creature_loot_template-{rows}.csv"));
    std::fs::write(&file, (0..rows).map(row).fold(header.to_owned(), |all, row| all + &row))
        .unwrap();
    file
}

/// A CSV file of 100,000 rows, which `line` writes from their numbers.
fn shaped(name: &str, header: &str, line: fn(usize) -> String) -> std::path::PathBuf {
    let file = scratch(&format!("shape-{name}.csv"));
    let lines: String = (0..ROWS[0]).map(|row| line(row) + "\n").collect();
    std::fs::write(&file, format!("{header}\n{lines}")).expect("the scratch folder is writable");
    file
}

/// Each shape: its name, its flags, its header and its rows.
type Shape = (&'static str, &'static [&'static str], &'static str, fn(usize) -> String);

const SHAPES: [Shape; 6] = [
    ("wide", &[], "Class,NoDrop,Item1,Prob1,Item2,Prob2,Item3,Prob3", |row| {
        format!("c{row},5,i{},3,j{},2,c{},1", row % 5000, row % 700, 2 * row + 1)
    }),
    ("packed", &[], "Drop group,Content", |row| {
        format!("{row},i{}:50;j{}:30;{}:20", row % 5000, row % 700, 2 * row + 1)
    }),
    ("matrix", &["--layout", "matrix"], "box,common,rare,epic", |row| {
        format!("b{row},{},{},5", 80 - row % 9, 15 + row % 9)
    }),
    ("matrix-by-column", &["--layout", "matrix-by-column"], "item,imp,orc,elf", |row| {
        format!("i{row},{},{},5", 1 + row % 9, 1 + row % 70)
    }),
    ("joined-name", &["--column", "table=monster+rank"], "monster,rank,item,percent", |row| {
        format!("m{},r{},i{},25", row / 12, row / 4 % 3, row % 4)
    }),
    ("merged", &[], "monster,rank,item,percent", |row| {
        format!("m{},r{},i{},25", row / 12, row / 4 % 3, row % 4)
    }),
];

fn shapes() {
    heading("Odds from 100,000 rows of each shape", &["Shape", "Time", "Memory"]);
    for (name, flags, header, line) in SHAPES {
        let file = shaped(name, header, line);
        let run = Run::best(3, || {
            let mut odds = command("odds", &file);
            odds.args(flags);
            odds
        });
        assert_eq!(run.status, 0, "the shape {name} was refused");
        row(&[&name, &seconds(run.seconds), &format!("{:.0} MB", run.megabytes)]);
    }
}

fn command(name: &str, file: &Path) -> Command {
    let mut command = oddsmith();
    command.arg(name).arg(file).args(["--format", "json"]).stderr(Stdio::null());
    command
}

fn main() {
    heading(
        "Odds from a sheet",
        &["Format", "100,000 rows", "Memory", "1,000,000 rows", "Memory", "Growth in time"],
    );
    let mut answers = Vec::new();
    for extension in ["csv", "xlsx", "ods"] {
        // ODS spends 400 bytes on a row, so a million of them pass the limit on unpacked input.
        let sizes = if extension == "ods" { &ROWS[..1] } else { &ROWS };
        let runs: Vec<Run> = sizes
            .iter()
            .map(|&rows| Run::best(3, || command("odds", &sheet(extension, rows))))
            .collect();
        let cell = |size: usize, show: &dyn Fn(&Run) -> String| {
            runs.get(size).map_or("-".to_owned(), show)
        };
        let [time, memory]: [&dyn Fn(&Run) -> String; 2] =
            [&|run| seconds(run.seconds), &|run| format!("{:.0} MB", run.megabytes)];
        let growth = cell(1, &|run| format!("{:.1}x", run.seconds / runs[0].seconds));
        row(&[
            &extension,
            &cell(0, time),
            &cell(0, memory),
            &cell(1, time),
            &cell(1, memory),
            &growth,
        ]);
        answers.push(runs[0].stdout.clone());
    }
    assert!(answers.iter().all(|answer| *answer == answers[0]), "the formats give different odds");
    shapes();

    heading(
        "A workbook of 100,000 rows, against openpyxl",
        &["oddsmith `odds`", "openpyxl, only reading", "Ratio"],
    );
    let workbook = sheet("xlsx", ROWS[0]);
    let ours = Run::best(3, || command("odds", &workbook)).seconds;
    let theirs = Run::best(1, || peer("read", &workbook, ROWS[0])).seconds;
    row(&[&seconds(ours), &seconds(theirs), &format!("{:.1}", theirs / ours)]);

    heading("A loot template of 100,000 rows", &["Time", "Memory"]);
    let template = loot_template(ROWS[0]);
    let run = Run::best(3, || command("odds", &template));
    row(&[&seconds(run.seconds), &format!("{:.0} MB", run.megabytes)]);

    heading("Refusing a sheet past a limit", &["File", "Time", "Memory"]);
    for (about, file) in [
        ("CSV, 2.5 million rows", sheet("csv", 2_500_000)),
        ("ODS, over 256 MiB unpacked", sheet("ods", ROWS[1])),
    ] {
        let run = Run::of(&mut command("odds", &file));
        assert_eq!(run.status, 2, "{about} was not refused");
        row(&[&about, &seconds(run.seconds), &format!("{:.0} MB", run.megabytes)]);
    }
    checksum(&answers[0]);
}

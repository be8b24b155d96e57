//! The formats that scripts read, and users' text in them.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::common::{Folder, run};

#[test]
fn odds_in_json() {
    let report = run("odds example:attack --buff evasion --format json").json();
    let quarter = json!({"value": 0.25, "exact": "1/4"});
    let wait =
        json!({"mean": {"value": 4.0, "exact": "4"}, "p50": 3, "p90": 9, "p99": 17, "max": null});
    assert_eq!(
        report["outcomes"][2],
        json!({"outcome": "crit", "chance": quarter, "next": quarter, "expected": quarter, "wait": wait})
    );
    assert_eq!(
        [&report["table"], &report["outcomes"][3]["wait"], &report["damage"]["exact"]],
        [&json!("attack"), &json!(null), &json!("25")]
    );
}

#[test]
fn a_wait_lists_rolls_up_to_four_nines() {
    let folder = Folder::with("a.toml", "tables.t.rows = [{ outcome = 'a', chance = 0.9 }]");
    assert_eq!(
        folder.run("wait a.toml --until got(a) --format csv").text(),
        "rolls,chance,by\n1,0.9,0.9\n2,0.09,0.99\n3,0.009,0.999\n4,0.0009,0.9999\n"
    );
    let report = folder.run("wait a.toml --until 'got(a) < 0' --within 3 --format json").json();
    assert_eq!(
        [&report["mean"], &report["p50"], &report["within"]["exact"], &report["rolls"]],
        [&json!(null), &json!(null), &json!("0"), &json!([])]
    );
}

#[test]
fn rolls_in_csv_have_a_line_for_each_outcome_or_one_for_nothing() {
    let file = "tables.t = { mode = 'bag', rows = [{ weight = 1, outcome = 'a', count = 2, damage = 1.25, then = 'u' }] }
        tables.u.rows = [{ weight = 1, outcome = 'b, c' }]
        tables.v.rows = [{ weight = 1, outcome = 'd', count = 0 }]";
    let folder = Folder::with("a.toml", file);
    assert_eq!(
        folder.run("roll a.toml --seed 1 --format csv").text(),
        "roll,outcome,count,damage\n1,a,2,2.5\n1,\"b, c\",1,0\n1,\"b, c\",1,0\n"
    );
    assert_eq!(
        folder.run("roll a.toml --seed 1 --table v --format csv").text(),
        "roll,outcome,count,damage\n1,,0,0\n"
    );
    let tally = folder.run("roll a.toml --seed 1 --times 3 --tally --format json").json();
    assert_eq!([&tally["rolls"], &tally["counts"]], [&json!(3), &json!({"a": 6, "b, c": 6})]);
}

#[test]
fn a_roll_without_a_seed_says_which_it_took() {
    let first = run("roll example:chest --times 20");
    let seed =
        first.stderr.split(|c: char| !c.is_ascii_digit()).find(|word| !word.is_empty()).unwrap();
    assert_eq!(run(&format!("roll example:chest --times 20 --seed {seed}")).text(), first.stdout);
}

#[test]
fn names_stay_text() {
    let file = r#"tables."\u001b[2J" = { mode = "independent", rows = [{ outcome = "=1+1", chance = 1 }, { outcome = "\u001b[31mred", chance = 1 }] }"#;
    let folder = Folder::with("a.toml", file);
    for command in ["odds", "roll --seed 1", "roll --seed 1 --tally"] {
        let [text, json, csv] = ["text", "json", "csv"]
            .map(|format| folder.run(&format!("{command} a.toml --format {format}")).text());
        assert!(
            [&text, &json, &csv]
                .iter()
                .all(|output| !output.contains('\x1b') && output.contains("[31mred"))
        );
        assert!(csv.contains("'=1+1") && json.contains("\"=1+1\""));
    }
    let ran = folder.run("odds a.toml --adjust x=1");
    assert!(!ran.stderr.contains('\x1b'));
    ran.refused(&["[2J"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut child = folder
        .command("roll example:attack --seed 1 --times 1e12")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_example_is_listed_and_printed_whole() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let files = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "toml"))
        .collect();
    assert_eq!(
        run("example --format json").json()["examples"].as_array().unwrap().len(),
        files.len()
    );
    for file in files {
        assert_eq!(
            run(&format!("example {}", file.file_stem().unwrap().display())).text(),
            std::fs::read_to_string(file).unwrap()
        );
    }
}

//! Files as spreadsheets really saved them, through the command.

use serde_json::Value;

use crate::common::{Folder, Ran, run};
use crate::{CLEAN, assert_contains, data};

fn odds(file: &str) -> Ran {
    run(&format!("odds '{}' --format json", data(file)))
}

/// Each outcome with one of its exact figures.
fn listed(odds: &Value, figure: &str) -> String {
    let each = |outcome: &Value| {
        format!(
            "{} {}",
            outcome["outcome"].as_str().unwrap(),
            outcome[figure]["exact"].as_str().unwrap()
        )
    };
    odds["outcomes"].as_array().unwrap().iter().map(each).collect::<Vec<_>>().join(", ")
}

#[test]
fn every_way_of_saving_gives_the_same_odds() {
    let english = ["sword", "shield", "potion"];
    for (file, [sword, shield, potion]) in [
        ("clean.csv", english),
        ("german-excel.csv", ["Großschwert", "Schild", "Trank"]),
        ("unicode-text.txt", english),
        ("gbk.csv", ["长剑", "盾牌", "药水"]),
        ("big5.csv", ["長劍", "盾牌", "藥水"]),
        ("title-and-total.csv", english),
        ("percent-cells.xlsx", english),
        ("percent-cells.ods", english),
    ] {
        assert_eq!(
            listed(&odds(file).json(), "chance"),
            format!("{sword} 1/8, {shield} 3/10, {potion} 23/40"),
            "{file}"
        );
    }
}

#[test]
fn an_exporters_drop_groups_nest() {
    for file in ["drop-groups.xlsx", "drop-groups.ods"] {
        let ran = odds(file);
        assert_contains(&ran.stderr, &["skipped row 2", "skipped row 3", "ignored column A"]);
        let odds = ran.json();
        assert_eq!(listed(&odds, "chance"), "2001 1/10, 3001 1/40000, 3002 4999/40000");
        assert_eq!(listed(&odds, "expected"), "2001 1/5, 3001 1/40000, 3002 4999/20000");
    }
}

/// One workbook, as openpyxl wrote it and as LibreOffice saved it again.
#[test]
fn merges_formats_and_hidden_rows_survive_each_writer() {
    for file in ["styled-openpyxl.xlsx", "styled.xlsx", "styled.ods"] {
        let ran = odds(file);
        assert_contains(
            &ran.stderr,
            &[
                "sheet Read me: skipped",
                "row 1 `Spring patch`",
                "hidden rows",
                "sheet gems: read this hidden sheet",
            ],
        );
        assert_eq!(
            listed(&ran.json(), "chance"),
            "Long  sword 1/8, shield 3/10, ruby 1/512, opal 3/512",
            "{file}"
        );
    }
}

#[test]
fn doubt_is_refused_at_its_cell() {
    odds("no-unit.csv").refused(&["cell B2", "no unit", "--out-of", "--mode weights"]);
    for file in ["fraction-became-date.xlsx", "fraction-became-date.ods"] {
        odds(file).refused(&["sheet goblin, cell B3", "date", "fraction", "Text"]);
    }
    for file in ["ref-error.xlsx", "ref-error.ods"] {
        odds(file).refused(&["sheet goblin, cell B3", "#REF!", "repair"]);
    }
    odds("unsaved-openpyxl.xlsx").refused(&["sheet goblin, cell B3", "=1-B2", "no saved value"]);
}

#[test]
fn flags_reach_the_reader() {
    let folder = Folder::with("a.csv", b"Liste\nNr;P\nint;?\nGro\xdf;25\n");
    let flags = "--column outcome=Nr --column chance=P --header-row 2 --first-row 4 --out-of 200 --mode chain --encoding latin1";
    assert_eq!(
        listed(&folder.run(&format!("odds a.csv {flags} --format json")).json(), "chance"),
        "Groß 1/8"
    );
    let gems = run(&format!("odds '{}' --sheet gems --format json", data("styled.ods")));
    assert_eq!(listed(&gems.json(), "chance"), "ruby 1/4, opal 3/4");
}

#[test]
fn sheets_are_included_with_their_options() {
    let folder = Folder::with("loot/goblin.csv", "Ref,P\nsword,luck\nshield,30\n");
    folder.write("loot/clean.csv", CLEAN);
    folder.write(
        "main.toml",
        r#"include = ["loot/clean.csv", { file = "loot/goblin.csv", column = { outcome = "Ref", chance = "P" }, out_of = 100 }]
        stats.luck = 5
        tables.main.rows = [{ then = "goblin", weight = 1 }, { then = "clean", weight = 1 }]"#,
    );
    let odds = folder.run("odds main.toml --set luck=10 --format json").json();
    assert_eq!(listed(&odds, "chance"), "sword 9/80, shield 3/10, potion 23/80");
    folder.write("loot/clean.csv", "item,chance\nsword,#REF!\n");
    folder.run("odds main.toml").refused(&["clean.csv, line 2, cell B2"]);
}

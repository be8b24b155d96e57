//! An export has its source's odds and rolls.

use crate::common::{Folder, run};
use crate::{assert_contains, data};

/// Exports `source` into a folder of its own, and compares what each of `commands` prints.
#[track_caller]
fn assert_equal(folder: &Folder, source: &str, commands: &[&str]) -> String {
    let toml = folder.run(&format!("export '{source}'")).text();
    let shipped = Folder::with("shipped.toml", &toml);
    for command in commands {
        let printed = shipped.run(&format!("{command} shipped.toml")).text();
        assert_eq!(printed, folder.run(&format!("{command} '{source}'")).text(), "{source}");
    }
    assert_eq!(shipped.run("export shipped.toml").text(), toml);
    toml
}

const ODDS_AND_ROLLS: [&str; 2] = ["odds --format json", "roll --seed 7 --times 300 --format csv"];

#[test]
fn every_example_is_kept() {
    let examples = run("example --format json").json();
    let mut rolled = 0;
    for example in examples["examples"].as_array().unwrap() {
        let source = format!("example:{}", example["name"].as_str().unwrap());
        let has_tables = run(&format!("export {source}")).text().contains("[tables.");
        assert_equal(&Folder::new(), &source, if has_tables { &ODDS_AND_ROLLS } else { &[] });
        rolled += usize::from(has_tables);
    }
    assert!(rolled >= 10, "{rolled}");
}

#[test]
fn sheets_are_folded_in() {
    for file in ["german-excel.csv", "big5.csv", "drop-groups.xlsx", "styled.ods"] {
        assert_equal(&Folder::new(), &data(file), &ODDS_AND_ROLLS);
    }
}

#[test]
fn stats_buffs_includes_and_odd_names_are_kept() {
    let main = r#"
        include = ["more/gems.toml"]
        allow = ["unused-stat"]
        [stats]
        "幸运" = 0.1
        big = "100000000000000000000000"
        [buffs.z]
        group = "food"
        rank = -1
        add = { "幸运" = "5%" }
        [buffs."a b"]
        group = "food"
        rank = -1
        multiply = { "幸运" = 3 }
        set = { big = 0x10 }
        pin = { gems.ruby = "1/3" }
        [tables."z.first"]
        mode = "chain"
        was = "older"
        allow = ["gap"]
        rows = [
          { outcome = "\"q\"\\\n\u001b", chance = "幸运", count = "1d3", damage = "2d6", value = 1e-4, was = ["x", "y"] },
          { then = "gems", chance = "prd(25%) * (since(7) + 1)", when = true, outcome = 7, allow = "pushed-off" },
          { chance = "1/9" },
        ]"#;
    let folder = Folder::with("main.toml", main);
    folder.write("more/gems.toml", "include = [{ file = 'gems.csv', out_of = 128 }]");
    folder.write("more/gems.csv", "item,chance,allow\nruby,4,gap\nopal,rest\n");
    let buffed = [
        "odds --format json --buff z",
        "odds --format json --buff 'a b'",
        "odds --format json --buff 'a b' --buff z",
    ];
    let toml = assert_equal(&folder, "main.toml", &[&ODDS_AND_ROLLS[..], &buffed].concat());
    let kept = [
        r#"was = ["older"]"#,
        r#"was = ["x", "y"]"#,
        r#"["unused-stat"]"#,
        r#"["pushed-off"] }"#,
        r#"["gap"] }"#,
        "[\"gap\"]\n",
    ];
    assert_contains(&toml, &kept);
    assert!(!toml.contains(['\x1b']) && !toml.contains("include"));
}

#[test]
fn a_duel_is_kept() {
    let duel = r#"
        include = ["swing.csv"]
        stats.miss = "20%"
        [duel]
        state = { hp = 4, rage = 0 }
        shared = { round = 0 }
        win = "foe.hp <= 0"
        each_turn = ["me.rage = min(2, me.rage + 1)", "round = 1 - round"]
        [duel.actions.strike]
        roll = "swing"
        with = { miss = "miss + round * 10%" }
        do = ["let blow = damage + me.rage", "foe.hp -= blow"]
        again = "got(crit) > 0"
        weight = 3
        [duel.actions."大招"]
        when = "me.hp < 4"
        uses = 1
        cooldown = 2
        weight = 1
        do = ["foe.hp -= 2"]
        [duel.actions.wait]
        [duel.sides.zed]
        stats = { miss = "40%" }
        win = "foe.hp <= 1"
        [duel.sides.abe]
        state = { hp = 7 }
        each_turn = []
        actions = ["大招", "strike"]
        scripted = true"#;
    let folder = Folder::with("duel.toml", duel);
    folder.write("swing.csv", "outcome,chance,damage\nmiss,miss,\ncrit,10%,2\nhit,rest,1\n");
    let toml = assert_equal(&folder, "duel.toml", &["duel --format json"]);
    assert_contains(&toml, &["cooldown = 2", "uses = 1", "each_turn = []", "[duel.actions.wait]"]);
}

#[test]
fn the_output_is_written_whole_or_not_at_all() {
    let folder = Folder::with("a.csv", "item,weight\na,1\n");
    assert_eq!(folder.run("export a.csv --output a.toml").text(), "");
    let toml = folder.read("a.toml");
    assert_eq!(folder.run("export a.csv --format json").json()["toml"], toml);
    folder.run("export a.csv --output ./a.csv").refused(&["its own source"]);
    folder.write("a.csv", "item,weight\na,-1\n");
    folder.run("export a.csv --output a.toml").refused(&["negative"]);
    assert_eq!(folder.read("a.toml"), toml);
}

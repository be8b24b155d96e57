//! Labels: what readers see, and what programs get beside the names.

use oddsmith::{Player, Stream};
use serde_json::json;

use crate::common::{Folder, assert_contains, table};

const LOOT: &str = r#"
stats = { luck = 1 }

[tables.t1]
label = "宝箱 <b>"
rows = [
  { outcome = "i1", label = "长剑", weight = "luck" },
  { outcome = "i2", label = "=Gem & \u001b", weight = 1 },
  { outcome = "i3", weight = 1 },
  { then = "t2", label = "Lucky", weight = 1 },
]

[tables.t2]
label = "Rare"
rows = [{ outcome = "i1", weight = 1 }]
"#;

#[test]
fn text_and_plots_show_labels_as_text() {
    let folder = Folder::with("l.toml", LOOT);
    folder.write("m.toml", LOOT.replace("luck = 1", "luck = 2"));
    folder.write("log.csv", folder.run("roll l.toml --seed 1 --times 99 --format csv").text());
    for (line, has_plot) in [
        ("odds l.toml", true),
        ("sweep l.toml --stat luck --from 0 --to 2", true),
        ("audit l.toml log.csv", true),
        ("diff l.toml m.toml", true),
        ("roll l.toml --seed 1 --times 99 --tally", false),
    ] {
        let text =
            folder.run(&format!("{line} {}", if has_plot { "--plot p.svg" } else { "" })).stdout;
        assert_contains(&text, &["宝箱 <b>", "长剑", "=Gem & \\u{1b}", "i3"]);
        assert!(!["t1", "i1", "i2", "\u{1b}"].iter().any(|id| text.contains(id)), "{text}");
        let plot = folder.read("p.svg");
        assert_contains(&plot, &["宝箱 &lt;b&gt;", "长剑", "=Gem &amp; "]);
        assert!(!plot.contains('\u{1b}') && !plot.contains("i1"), "{line}");
    }
    let odds = folder.run("odds l.toml").text();
    assert_contains(&odds, &["\n长剑             50.0%", "\ni3               25.0%"]);
    let why = folder.run("odds l.toml --why i1").text();
    assert_contains(&why, &["paths to 长剑", "宝箱 <b> row 4: Lucky (25%) > Rare row 1: 长剑"]);
    assert_contains(&folder.run("wait l.toml --until got(i1)").text(), &["宝箱 <b> (weights)"]);
}

#[test]
fn json_and_csv_keep_names_and_add_labels_last() {
    let folder = Folder::with("l.toml", LOOT);
    let odds = folder.run("odds l.toml --format json").json();
    assert_eq!([&odds["table"], &odds["label"]], ["t1", "宝箱 <b>"]);
    assert_eq!([&odds["outcomes"][0]["outcome"], &odds["outcomes"][0]["label"]], ["i1", "长剑"]);
    assert_eq!(odds["outcomes"][2].get("label"), Some(&json!(null)));
    let tally = folder.run("roll l.toml --seed 1 --tally --format json").json();
    assert_eq!(tally["labels"], json!({"i1": "长剑", "i2": "=Gem & \u{1b}"}));

    let bare = ["宝箱 <b>", "长剑", "=Gem & \\u001b", "Lucky", "Rare"];
    let bare = bare.iter().fold(LOOT.to_owned(), |file, label| file.replace(label, ""));
    let other = Folder::with("l.toml", &bare);
    for (folder, file) in [(&folder, LOOT), (&other, &bare)] {
        folder.write("m.toml", file.replace("luck = 1", "luck = 2"));
        folder.write("log.csv", "outcome,times\ni1,20\ni2,10\ni3,10\n");
    }
    for line in [
        "odds l.toml",
        "odds l.toml --why i2",
        "sweep l.toml --stat luck --from 0 --to 2",
        "audit l.toml log.csv",
        "diff l.toml m.toml",
        "roll l.toml --seed 1 --times 20",
        "roll l.toml --seed 1 --times 20 --tally",
    ] {
        let both = |format| {
            [&folder, &other].map(|it| it.run(&format!("{line} --format {format}")).stdout)
        };
        let [with, without] = both("csv");
        assert_contains(&with, &[",label\n", "=Gem & \\u{1b}\n"]);
        let cut = with.lines().map(|line| line.rsplit_once(',').unwrap());
        assert!(cut.clone().map(|line| line.0).eq(without.lines()), "{with}");
        assert!(cut.clone().all(|line| !line.1.starts_with('=')), "{with}");
        let [with, without] = both("json");
        assert!(with.contains("长剑") && !without.contains("label"), "{line}");
    }
}

#[test]
fn rows_that_disagree_are_all_named_and_outcomes_stay_apart() {
    let file = r#"
        tables.t = { mode = "independent", rows = [
          { outcome = "gold", label = "Purse", chance = 1 },
          { outcome = "gold", label = "Hoard", chance = 1, count = "50 + 1d1" },
          { outcome = "gold", chance = 1 },
          { outcome = "a", label = "Sword", chance = 1 },
          { outcome = "b", label = "Sword", chance = 1 },
          { outcome = "b", chance = 1 },
        ] }"#;
    let (table, folder) = (table(file), Folder::with("l.toml", file));
    let labels = [("gold", vec!["Purse", "Hoard"]), ("a", vec!["Sword"]), ("b", vec!["Sword"])];
    assert_eq!((table.label(), table.outcome_labels()), (None, labels.into()));
    let rolled = table.roll(&mut Player::new(Stream::new(1))).unwrap();
    let labels: Vec<_> = rolled.hits().map(|hit| hit.label().unwrap_or("-")).collect();
    assert_eq!(labels, ["Purse", "Hoard", "-", "Sword", "Sword", "Sword"]);
    assert_contains(
        &folder.run("odds l.toml").text(),
        &["Purse / Hoard", "Sword (a)", "Sword (b)"],
    );
    let line = "1  Purse, Hoard x51, gold, Sword (a), Sword (b), Sword (b)\n";
    assert_eq!(folder.run("roll l.toml --seed 1").text(), line);
}

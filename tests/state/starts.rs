//! Where variables start: in a player, with `--at`, and for the coming roll.

use oddsmith::{ErrorKind, Player, Ratio, Rules, Stream};
use serde_json::json;

use crate::common::{Folder, assert_contains, table};

pub const LADDER: &str = r#"
[stats]
crit = "5%"
up = { 12 = "40%", 13 = "35%", 14 = "30%" }

[state]
star = 12

[tables.tap]
rows = [
  { outcome = "up",   chance = "up[star]", value = "star", do = ["star += 1"] },
  { outcome = "down", chance = "rest",     do = ["star = max(12, star - 1)"] },
]
"#;

#[test]
fn a_player_has_variables_to_read_and_to_set() {
    let (tap, mut player) = (table(LADDER), Player::new(Stream::new(1)));
    assert_eq!(player.variable(&tap, "star").unwrap(), 12);
    for value in [14, -(1i64 << 53), 1 << 53, 13] {
        player.set_variable(&tap, "star", value).unwrap();
        assert_eq!(player.variable(&tap, "star").unwrap(), value);
    }
    let error = player.set_variable(&tap, "star", (1i64 << 53) + 1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(player.set_variable(&tap, "star", "12.5").is_err());
    assert_eq!(player.variable(&tap, "stra").unwrap_err().hint(), Some("did you mean `star`?"));
    assert_eq!(player.variable(&tap, "star").unwrap(), 13);
    assert_eq!(tap.variables(), ["star"]);
}

const WOUNDS: &str = r#"
stats = { most = 30 }
state = { hp = "2 * most" }
tables.swing.rows = [{ outcome = "hit", chance = "1/1000", do = ["hp -= 1"] }]
tables.pity.rows = [{ outcome = "gem", chance = "since(gem) / 10", count = "since(gem)" }]
"#;

#[test]
fn a_start_that_reads_stats_waits_for_the_first_roll_that_uses_the_state() {
    let rules = Rules::from_toml(WOUNDS).unwrap();
    let with = |most: i64, name| rules.scenario().set("most", most).build()?.table(name);
    let [weak, strong, pity] =
        [(10, "swing"), (50, "swing"), (7, "pity")].map(|(most, name)| with(most, name).unwrap());
    let mut player = Player::new(Stream::new(1));
    (0..50).for_each(|_| drop(pity.roll(&mut player).unwrap()));
    let (mut player, _) = Player::restore(&rules, &player.save()).unwrap();
    assert_eq!([&weak, &strong].map(|it| player.variable(it, "hp").unwrap()), [20, 100]);
    assert!(strong.roll(&mut player).unwrap().is_nothing());
    assert_eq!([&weak, &strong].map(|it| player.variable(it, "hp").unwrap()), [100, 100]);
}

#[test]
fn a_start_follows_the_stats_of_a_varying_table() {
    let swing = table(WOUNDS);
    let (mut varying, mut player) = (swing.varying(["most"]).unwrap(), Player::new(Stream::new(1)));
    let error = varying.roll(&mut player, [Ratio::new(1, 3)]).unwrap_err();
    assert_contains(error.message(), &["`hp`", "2/3"]);
    for most in [4, 9] {
        assert!(varying.roll(&mut player, [most]).unwrap().is_nothing());
        assert_eq!(player.variable(&swing, "hp").unwrap(), 8);
    }
}

#[test]
fn at_starts_elsewhere_also_on_top_of_a_save() {
    let folder = Folder::with("l.toml", LADDER);
    let next = |flags: &str| {
        let odds = folder.run(&format!("odds l.toml --next --format json {flags}")).json();
        assert_eq!(odds["outcomes"][0]["chance"], odds["outcomes"][0]["next"]);
        assert_eq!(odds["outcomes"][0]["wait"], json!(null));
        odds["outcomes"][0]["chance"]["exact"].clone()
    };
    assert_eq!([next(""), next("--at star=14")], ["2/5", "3/10"]);
    assert_eq!(next("--set up[12]=50%"), "1/2");
    // The first draw of this seed is above 30%.
    folder.run("roll l.toml --seed 42 --at star=14 --state p.json").text();
    assert_eq!([next("--state p.json"), next("--state p.json --at star=12")], ["7/20", "2/5"]);
    let wait = folder.run("wait l.toml --until star>=13 --at star=13 --format json").json();
    assert_eq!(wait["mean"]["exact"], "0");
}

#[test]
fn the_wrong_kind_of_name_is_shown_the_right_flag() {
    let folder = Folder::with("l.toml", LADDER);
    for (line, parts) in [
        ("roll l.toml --at stra=14", &["no variable `stra`", "did you mean `star`?"][..]),
        ("roll l.toml --at crit=1", &["`crit` is a stat", "--set"]),
        ("odds l.toml --at star=12.5", &["fraction 25/2", "give a whole number"]),
        ("check l.toml --at star=1e16", &["2^53"]),
        ("odds l.toml --at star=x", &["for the variable `star`"]),
        ("odds example:attack --at star=1", &["no variables", "[state]"]),
        ("odds l.toml --set star=14", &["`star` is a variable", "--at star=N"]),
        ("odds l.toml --set up=50%", &["`up` is a list", "`up[12]` to `up[14]`"]),
        ("odds l.toml --set up[15]=50%", &["no item `up[15]`", "`up[12]` to `up[14]`"]),
        ("sweep l.toml --stat up --from 0 --to 1", &["`up` is a list", "`up[12]`"]),
        ("odds l.toml", &["15", "--next gives the odds of the coming roll"]),
    ] {
        folder.run(line).refused(parts);
    }
}

#[test]
fn the_text_says_which_rolls_its_chances_are_of() {
    let folder = Folder::with("l.toml", LADDER);
    let text = folder.run("odds l.toml --next --at star=13 --plot next.svg").text();
    let remark = "Chances are those of the next roll, from star = 13.";
    assert_contains(&text, &["35.0%", "Mean value: 4.55 a roll.", remark]);
    assert_contains(&folder.read("next.svg"), &["35.0%", remark]);
    assert!(!text.contains("long") && !folder.read("next.svg").contains("long"));
    let csv = folder.run("odds l.toml --next --format csv").text();
    assert_contains(&csv, &["\nup,0.4,2,5,0.4,0.4,,,,,\n"]);
    let topped = folder.run("odds example:star_force").text();
    assert_contains(&topped, &["long-run averages, from star = 12, drops = 0.", "--next"]);
    let affixes = folder.run("odds example:affixes").text();
    assert!(!affixes.contains("long-run") && !affixes.contains("next"), "{affixes}");
}

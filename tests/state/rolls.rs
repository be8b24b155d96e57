//! Rolling with state: what is shown, what fails, and files that are built in code or exported.

use oddsmith::{Budget, Draft, Loader, NoRepeats, Player, RowDraft, Rules, Stream, TableDraft};
use serde_json::json;

use crate::common::{Folder, assert_contains, table};
use crate::starts::LADDER;

#[test]
fn rolls_show_the_state_after_them() {
    let folder = Folder::with("l.toml", LADDER.replace("star = 12", "star = 12\nidle = 5"));
    // The seed's first draws are 0.61, 0.2 to 0.55, and below 0.2.
    let roll = |flags| folder.run(&format!("roll l.toml --seed 42 --at star=14 --times 3 {flags}"));
    let text = "1  down  [star = 13]\n2  down  [star = 12]\n3  up  (value 12)  [star = 13]\n";
    assert_eq!(roll("").text(), text);
    let json = roll("--format json").text();
    assert_contains(&json, &[r#""exact": "0"}, "state": {"star": 12, "idle": 5}}"#]);
    assert!(roll("--tally").text().ends_with("\nAfter them, star = 13.\n"));
    assert_eq!(roll("--tally --format json").json()["state"], json!({"star": 13, "idle": 5}));
}

#[test]
fn a_roll_that_fails_says_where_why_and_how_and_changes_nothing() {
    for (part, words, cure) in [
        ("damage = 'up[x]'", &["`up`", "2"][..], "0 to 1"),
        ("do = ['y = x / 3']", &["`y`", "fraction 2/3"], "floor"),
        ("do = ['y += 2^52 * x']", &["`y`", "2^53"], "clamp"),
        ("count = '1e7 * x', do = ['y = 0']", &["10000000 draws"], "`count`"),
    ] {
        let table = table(&format!(
            "stats = {{ up = [1, 2] }}
            state = {{ x = 'up[0]', y = 1 }}
            tables.t.rows = [{{ weight = 1, do = ['x += 1'], then = 'u' }}]
            tables.u.no_repeats = 'cycle'
            tables.u.rows = [{{ outcome = 'a', weight = 1, {part} }}]"
        ));
        let (mut player, _) =
            Player::restore(table.scenario().rules(), &Player::new(Stream::new(1)).save()).unwrap();
        let before = player.save();
        let error = table.roll(&mut player).unwrap_err();
        assert_contains(error.message(), words);
        assert_contains(&format!("{} {}", error.message(), error.hint().unwrap()), &[cure]);
        assert_eq!(error.place().unwrap().line(), 5);
        assert!(table.roll_into(&mut player, &mut [0; 2]).is_err());
        assert!(table.tally(&mut player, 2, &Budget::default()).is_err());
        assert_eq!(player.save(), before);
    }
}

#[test]
fn a_long_tally_keeps_rolls_that_remember_in_order() {
    // Threads would take over after 2^21 draws, with 2^17 rolls to go.
    let table = table(
        "state = { n = 0 }
        tables.t.rows = [{ outcome = 'a', weight = 1, damage = '12d1', do = ['n += 1'] }]",
    );
    let mut player = Player::new(Stream::new(1));
    assert_eq!(table.tally(&mut player, 500_000, &Budget::default()).unwrap(), [("a", 500_000)]);
    assert_eq!(player.variable(&table, "n").unwrap(), 500_000);
}

#[test]
fn what_other_tools_would_say_is_shown_the_way_that_works() {
    let hint = |row: &str| {
        let other = "tables.u.rows = [{ outcome = 'far', weight = 1 }]";
        let file = format!("tables.t.rows = [{{ outcome = 'a', {row} }}]\n{other}");
        Rules::from_toml(&file).unwrap_err().hint().unwrap().to_owned()
    };
    assert_contains(&hint("weight = '1 - got(a)'"), &["[state]", "owned += 1"]);
    assert_contains(&hint("weight = 1, damage = 'hp / 10'"), &["[state]", "hp -= damage"]);
    assert_contains(&hint("weight = '1 + since(far)'"), &["`u`", "[state]", "dry = 0"]);
}

#[test]
fn a_draft_and_an_export_have_every_key() {
    let file = r#"
        stats = { n = 2, odds = ["1/2", "n"], cost = { -1 = 5, 7 = "n * 3" } }
        state = { x = "n", "my y" = { start = -1, was = ["old"] } }
        [tables.t]
        label = "A \"table\""
        no_repeats = "cycle"
        rows = [
          { outcome = "a", weight = "odds[0]", family = "f", label = "甲", value = "cost[7] * 2d4kh1", do = ["let g = 1d6", "x += g"] },
          { outcome = "b", weight = "odds[1]", family = "f", do = ["'my y' -= cost[-1]"] },
          { outcome = "c", weight = 1, do = ["refill(t)"] },
        ]"#;
    let row = |outcome, weight| RowDraft::new().outcome(outcome).weight(weight);
    let first = row("a", "odds[0]").family("f").label("甲").value("cost[7] * 2d4kh1");
    let drafted = Draft::new()
        .stat("n", 2)
        .list("odds", ["1/2", "n"])
        .lookup("cost", [(7, "n * 3"), (-1, "5")])
        .variable("x", "n")
        .renamed_variable("my y", -1, &["old"])
        .table(
            TableDraft::new("t")
                .label("A \"table\"")
                .no_repeats(NoRepeats::Cycle)
                .row(first.step("let g = 1d6").step("x += g"))
                .row(row("b", "odds[1]").family("f").step("'my y' -= cost[-1]"))
                .row(row("c", "1").step("refill(t)")),
        );
    let export = |text: &str| Loader::new().load_bytes("f.toml", text.as_bytes()).unwrap().export();
    assert_eq!(export(&export(file)), export(file));
    let play = |rules: Rules| {
        let table = rules.scenario().build().unwrap().main_table().unwrap();
        let save =
            r#"{"format": 1, "stream": {"seed": 3, "number": 0, "draw": 0}, "state": {"old": 40}}"#;
        let (mut player, lost) = Player::restore(&rules, save).unwrap();
        let mut seen = format!("{:?} {:?} {lost:?}", table.label(), table.outcome_labels());
        for _ in 0..30 {
            seen += &format!("{}{}", table.roll(&mut player).unwrap().value(), player.save());
        }
        seen
    };
    let written = play(Rules::from_toml(file).unwrap());
    assert_contains(&written, &["甲", "[]", "\"my y\": 35", "\"family\": \"f\""]);
    assert_eq!(play(Rules::from_toml(&export(file)).unwrap()), written);
    assert_eq!(play(drafted.check().unwrap()), written);
}

#[test]
fn a_lookup_has_each_key_once() {
    let error = Rules::from_toml("stats.up = { 1 = 1, 01 = 2 }").unwrap_err();
    assert_contains(error.message(), &["two", "`up[1]`"]);
}

#[test]
fn a_rest_too_long_for_64_bits_keeps_its_share_beside_a_pin() {
    let rules = Rules::from_toml(
        "state = { x = 2 }
        tables.t.rows = [
          { outcome = 'a', chance = 'x / 15' },
          { outcome = 'b', chance = 'x / 3 / 2^62' },
          { outcome = 'c', chance = 'rest' },
        ]",
    );
    let table = rules.unwrap().scenario().pin("a", 0).build().unwrap().main_table().unwrap();
    let tally = table.tally(&mut Player::new(Stream::new(1)), 20, &Budget::default()).unwrap();
    assert_eq!(tally, [("a", 0), ("b", 0), ("c", 20)]);
}

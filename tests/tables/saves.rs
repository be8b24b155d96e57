//! Saves go on where they left off, through patches and failures.

use oddsmith::{Player, Stream, Table};

use crate::common::Folder;
use crate::{chances, table};

const PITY: &str = "{ outcome = 'gem', chance = '1e-9 * min(since(gem), 99)' }";
const ORE: &str = "{ outcome = 'ore', chance = '1e-9 * min(since(ore), 99)' }";

fn after_five_rolls(table: &Table) -> String {
    let mut player = Player::new(Stream::new(7).with_number(3));
    (0..5).for_each(|_| drop(table.roll(&mut player).unwrap()));
    player.save()
}

#[test]
fn counters_follow_names_through_a_patch() {
    let save = after_five_rolls(&table(&format!("tables.t.rows = [{PITY}]")));
    let renamed = "{ outcome = 'jewel', was = ['gem'], chance = '1e-9 * since(jewel)' }";
    for (patched, outcome, since, lost) in [
        (format!("tables.t.rows = [{ORE}, {PITY}]"), "gem", 5, 0),
        (format!("tables.t.rows = [{ORE}, {PITY}]"), "ore", 0, 0),
        (format!("tables.t.rows = [{renamed}]"), "jewel", 5, 0),
        (format!("tables.u = {{ was = 't', rows = [{renamed}] }}"), "jewel", 5, 0),
        (format!("tables.u.rows = [{PITY}]"), "gem", 0, 1),
        (format!("tables.t.rows = [{ORE}]"), "ore", 0, 1),
    ] {
        let table = table(&patched);
        let (player, unplaced) = Player::restore(table.scenario().rules(), &save).unwrap();
        assert_eq!(
            (player.since(&table, outcome).unwrap(), unplaced.len()),
            (since, lost),
            "{patched}"
        );
        assert!(unplaced.iter().all(|unplaced| unplaced.contains("since(gem) = 5")));
        assert_eq!(
            (player.stream().seed(), player.stream().number(), player.stream().position()),
            (7, 3, 5)
        );
    }
}

#[test]
fn a_save_survives_json_that_has_only_floats() {
    let table = table(&format!("tables.t.rows = [{PITY}]"));
    let save = after_five_rolls(&table);
    let restored = |save: &str| {
        Player::restore(table.scenario().rules(), save).map(|restored| restored.0.save())
    };
    assert_eq!(restored(&save.replace(": 1,", ": 1.0,").replace(": 5", ": 5.0")).unwrap(), save);
    assert!(restored(&save.replace(": 5", ": 5.5")).is_err());
}

#[test]
fn a_bag_with_rows_that_are_alike_rolls_on_after_a_save() {
    let bag = |rows: &str| table(&format!("tables.t = {{ mode = 'bag', rows = [{rows}] }}"));
    let [a, b] = ["{ outcome = 'a', weight = 1 }", "{ outcome = 'b', weight = 3 }"];
    let (apart, shorter) = (bag(&format!("{b}, {a}, {b}")), bag(&format!("{a}, {b}")));
    let mut player = Player::new(Stream::new(1));
    for _ in 0..70 {
        let (mut restored, _) = Player::restore(apart.scenario().rules(), &player.save()).unwrap();
        let [ours, theirs] = [&mut player, &mut restored].map(|it| apart.roll(it).unwrap().index());
        assert_eq!((ours, player.save()), (theirs, restored.save()));
    }
    // The cards of a copy that is gone go to the row that is left.
    let save = r#"{"format": 1, "stream": {"seed": "1", "number": 0, "draw": "0"},
        "tables": {"t": {"drawn": [{"outcome": "b", "copy": 1, "cards": 3}]}}}"#;
    let (mut player, unplaced) = Player::restore(shorter.scenario().rules(), save).unwrap();
    assert_eq!((shorter.roll(&mut player).unwrap().outcome(), unplaced.len()), (Some("a"), 0));
}

#[test]
fn a_changed_bag_remembers_its_cards() {
    let bag = |rows: &str| table(&format!("tables.t = {{ mode = 'bag', rows = [{rows}] }}"));
    let save = after_five_rolls(&bag(
        "{ outcome = 'a', weight = 3 }, { outcome = 'a', count = 2, weight = 1 }, { weight = 1 }",
    ));
    for (rows, left, lost) in [
        (
            "{ weight = 2 }, { outcome = 'a', count = 2, weight = 3 }, { outcome = 'a', weight = 3 }, { outcome = 'n', weight = 1 }",
            "a2 a2 n1 nothing",
            0,
        ),
        ("{ outcome = 'b', was = 'a', weight = 5 }, { weight = 1 }", "b1", 0),
        ("{ outcome = 'a', weight = 2 }, { outcome = 'n', weight = 2 }", "n1 n1", 2),
    ] {
        let table = bag(rows);
        let (mut player, unplaced) = Player::restore(table.scenario().rules(), &save).unwrap();
        let mut card = |_| {
            table
                .roll(&mut player)
                .unwrap()
                .hits()
                .next()
                .map_or("nothing".into(), |hit| format!("{}{}", hit.outcome(), hit.count()))
        };
        let mut drawn: Vec<_> = left.split(' ').map(&mut card).collect();
        drawn.sort();
        assert_eq!((drawn.join(" "), unplaced.len()), (left.into(), lost), "{rows}");
    }
}

#[test]
fn a_player_follows_reloaded_rules_and_loses_nothing_silently() {
    let (first, again, other) = (
        table(&format!("tables.t.rows = [{PITY}]")),
        table(&format!("tables.t.rows = [{ORE}, {PITY}]")),
        table("tables.x.rows = [{ weight = 1 }]"),
    );
    let mut player = Player::new(Stream::new(1));
    [&first, &again].iter().for_each(|table| drop(table.roll(&mut player).unwrap()));
    assert!(other.roll(&mut player).unwrap_err().message().contains("since(gem) = 2"));
    assert_eq!(player.since(&again, "gem").unwrap(), 2);
    assert_eq!(chances(&other), "1");
}

#[test]
fn rolls_in_parts_equal_rolls_at_once() {
    for example in ["genshin", "tetris", "chest", "dota"] {
        let folder = Folder::new();
        let outcomes = |flags: &str| {
            let text = folder.run(&format!("roll example:{example} --format csv {flags}")).text();
            text.lines()
                .skip(1)
                .map(|line| line.split_once(',').unwrap().1.to_owned())
                .collect::<Vec<_>>()
        };
        let mut parts = outcomes("--times 100 --seed 5 --stream 2 --state s.json");
        parts.extend(outcomes("--times 100 --state s.json"));
        assert!(parts.len() >= 200);
        assert_eq!(parts, outcomes("--times 200 --seed 5 --stream 2"));
        folder
            .run(&format!(
                "roll example:{example} --tally --times 200 --seed 5 --stream 2 --state t.json"
            ))
            .text();
        assert_eq!(folder.read("s.json"), folder.read("t.json"));
    }
}

#[test]
fn only_a_roll_that_succeeds_writes_the_save() {
    let folder = Folder::with(
        "t.toml",
        "tables.t.rows = [{ outcome = 'a', chance = '1e-9 / (3 - since(a))' }]",
    );
    folder.run("roll t.toml --seed 1 --times 2 --state s.json").text();
    let save = folder.read("s.json");
    folder.run("roll t.toml --times 2 --state s.json").refused(&["division by zero", "t.toml:1:"]);
    folder.run("roll t.toml --seed 2 --state s.json").refused(&["--seed 2 conflicts", "seed is 1"]);
    folder.run("roll t.toml --stream 2 --state s.json").refused(&["--stream 2 conflicts"]);
    let ran = folder.run("odds example:genshin --state s.json");
    assert!(ran.stderr.contains("since(a) = 2"), "{}", ran.stderr);
    assert_eq!(folder.read("s.json"), save);

    let table = table(&folder.read("t.toml"));
    let mut player = Player::restore(table.scenario().rules(), &save).unwrap().0;
    table.roll(&mut player).unwrap();
    let before = player.save();
    table.roll(&mut player).unwrap_err();
    assert_eq!(player.save(), before);
}

#[test]
fn analysis_starts_from_a_save() {
    let folder = Folder::new();
    folder.run("roll example:genshin --seed 1 --since five_star=62 --state s.json").text();
    let report = folder.run("odds example:genshin --state s.json --format json").json();
    assert_eq!(report["outcomes"][0]["wait"]["max"], 27);
    folder.run("odds example:genshin --state none.json").refused(&["none.json"]);
}

#[test]
fn a_damaged_save_is_refused_and_kept() {
    let stream = r#""stream": {"seed": "1", "number": 0, "draw": "0"}"#;
    for (save, cause) in [
        (String::new(), "not JSON"),
        (format!(r#"{{"format": 1, {stream}"#), "not JSON"),
        ("[]".into(), "not an object"),
        (format!(r#"{{"format": 2, {stream}}}"#), "format 2"),
        (r#"{"format": 1}"#.into(), "`stream` is missing"),
        (format!(r#"{{"format": 1, {stream}, "gold": 5}}"#), "`gold`"),
        (
            format!(r#"{{"format": 1, {stream}, "tables": {{"t": {{"since": {{"a": -1}}}}}}}}"#),
            "`tables.t.since.a`",
        ),
    ] {
        let folder = Folder::with("s.json", &save);
        folder.run("roll example:genshin --state s.json").refused(&["s.json", cause]);
        assert_eq!(folder.read("s.json"), save);
    }
}

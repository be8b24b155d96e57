//! What users stored with the first release opens, and rolls the same, in every later one.
//!
//! The files beside this one are never changed. A new format adds its own.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use oddsmith::{Budget, Player, Rules, Scenario, Stream, Table};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format1").join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// A line: the rolls, each with its hits, its damage and its value, and then the next draw.
fn rolls(table: &Table, player: &mut Player) -> String {
    let mut line = format!("{}:", table.name());
    for _ in 0..24 {
        let rolled = table.roll(player).unwrap();
        let hits: Vec<_> =
            rolled.hits().map(|hit| format!("{}*{}", hit.outcome(), hit.count())).collect();
        write!(line, " {}/{}/{}", hits.join("+"), rolled.damage(), rolled.value()).unwrap();
    }
    line + &format!(" @{}\n", player.stream().position())
}

fn all_rolls(scenario: &Scenario, player: &mut Player) -> String {
    scenario.rules().tables().map(|name| rolls(&scenario.table(name).unwrap(), player)).collect()
}

/// With `ODDSMITH_RECORD` set, a fixture that does not exist yet is written.
#[track_caller]
fn assert_pinned(name: &str, found: &str) {
    if std::env::var_os("ODDSMITH_RECORD").is_some() && !fixture(name).exists() {
        std::fs::write(fixture(name), found).unwrap();
    }
    assert_eq!(found, read(name), "{name}");
}

#[test]
fn seeds_give_the_same_rolls() {
    let rules = Rules::load(fixture("rules.toml")).unwrap();
    let mut player = Player::new(Stream::new(42));
    assert_pinned("rolls.txt", &all_rolls(&rules.scenario().build().unwrap(), &mut player));
    let chosen = rules
        .buffs()
        .fold(rules.scenario(), |scenario, buff| scenario.buff(buff))
        .set("luck", "7/2");
    let chosen = chosen
        .pin("weights.b", "1/3")
        .adjust("chain.a", "10%")
        .adjust("independent.b", 1)
        .build()
        .unwrap();
    let mut player = Player::new(Stream::new(u64::MAX).with_number(u32::MAX));
    assert_pinned("rolls-chosen.txt", &all_rolls(&chosen, &mut player));
    assert_pinned("save.json", &player.save());
}

#[test]
fn seeds_give_the_same_dice() {
    for name in ["dice", "words"] {
        let rules = Rules::load(fixture(&format!("{name}.toml"))).unwrap();
        let rolls =
            all_rolls(&rules.scenario().build().unwrap(), &mut Player::new(Stream::new(42)));
        assert_pinned(&format!("rolls-{name}.txt"), &rolls);
    }
}

#[test]
fn a_save_goes_on_with_the_same_rolls_also_after_a_patch() {
    for (file, pinned, lost) in
        [("rules.toml", "rolls-restored.txt", 0), ("patched.toml", "rolls-patched.txt", 1)]
    {
        let rules = Rules::load(fixture(file)).unwrap();
        let (mut player, unplaced) = Player::restore(&rules, &read("save.json")).unwrap();
        assert_eq!(unplaced.len(), lost, "{unplaced:?}");
        assert_pinned(pinned, &all_rolls(&rules.scenario().build().unwrap(), &mut player));
    }
}

#[test]
fn files_give_the_same_odds() {
    let scenario = Rules::load(fixture("rules.toml")).unwrap().scenario().build().unwrap();
    let mut lines = String::new();
    for name in scenario.rules().tables() {
        let odds = scenario.table(name).unwrap().odds(&Budget::default()).unwrap();
        let chances: Vec<_> = odds
            .outcomes()
            .iter()
            .map(|odds| format!("{} {:.10}", odds.outcome(), odds.chance().value()))
            .collect();
        writeln!(lines, "{name}: {}; damage {:.10}", chances.join(", "), odds.damage().value())
            .unwrap();
    }
    assert_pinned("odds.txt", &lines);
}

#[test]
fn stats_keep_the_names_that_later_became_words() {
    let scenario = Rules::load(fixture("names.toml")).unwrap().scenario().build().unwrap();
    let (table, mut player) = (scenario.main_table().unwrap(), Player::new(Stream::new(42)));
    assert_pinned("rolls-names.txt", &rolls(&table, &mut player));
    assert_pinned("save-names.json", &player.save());
}

#[test]
fn state_and_rows_without_repeats_give_the_same_rolls_and_saves() {
    let rules = Rules::load(fixture("state.toml")).unwrap();
    let mut player = Player::new(Stream::new(42));
    assert_pinned("rolls-state.txt", &all_rolls(&rules.scenario().build().unwrap(), &mut player));
    assert_pinned("save-state.json", &player.save());
    for (file, pinned, lost) in [
        ("state.toml", "rolls-state-restored.txt", 0),
        ("state-patched.toml", "rolls-state-patched.txt", 1),
    ] {
        let rules = Rules::load(fixture(file)).unwrap();
        let (mut player, unplaced) = Player::restore(&rules, &read("save-state.json")).unwrap();
        assert_eq!(unplaced.len(), lost, "{unplaced:?}");
        assert_pinned(pinned, &all_rolls(&rules.scenario().build().unwrap(), &mut player));
    }
}

//! Variables, cycles and bags with steps, in saves and through patches.

use oddsmith::{Budget, Player, Rules, Stream, Table};
use serde_json::{Value, json};

use crate::common::{Random, assert_contains, table};

fn rules(table: &Table) -> &Rules {
    table.scenario().rules()
}

fn saved(player: &Player) -> Value {
    serde_json::from_str(&player.save()).unwrap()
}

fn restore(table: &Table, part: Value) -> oddsmith::Result<(Player, Vec<String>)> {
    let mut save = saved(&Player::new(Stream::new(5)));
    save.as_object_mut().unwrap().extend(part.as_object().unwrap().clone());
    Player::restore(rules(table), &save.to_string())
}

fn with_state(state: &str) -> Table {
    table(&format!("state = {{ {state} }}\ntables.t.rows = [{{ outcome = 'a', weight = 1 }}]"))
}

fn cycle(rows: &[&str]) -> Table {
    let rows: Vec<_> = rows.iter().map(|row| format!("{{ weight = 1, {row} }}")).collect();
    table(&format!("[tables.t]\nno_repeats = 'cycle'\nrows = [{}]", rows.join(", ")))
}

/// The outcomes that the player's next roll can give.
fn open_to(table: &Table, player: &Player) -> Vec<String> {
    let odds = table.after(player).unwrap().next_odds(&Budget::default()).unwrap();
    let open = odds.outcomes().iter().filter(|outcome| outcome.chance().value() > 0.0);
    open.map(|outcome| outcome.outcome().into()).collect()
}

/// A player whose first roll gave this outcome.
fn having(table: &Table, outcome: &str) -> Player {
    let mut players = (0..).map(|seed| Player::new(Stream::new(seed)));
    players
        .find_map(|mut it| (table.roll(&mut it).unwrap().got(outcome) > 0).then_some(it))
        .unwrap()
}

#[test]
fn only_what_lasts_is_saved() {
    let pool = "stats = { n = [1] }\n[tables.t]\nno_repeats = 'roll'\nrows = [{ outcome = 'a', weight = 'n[0]' }]";
    let save = saved(&having(&table(pool), "a"));
    assert_eq!((&save["tables"], save.get("state")), (&json!({}), None));
    let state = "state = { x = -3, y = 0 }\ntables.t.rows = [{ outcome = 'a', weight = '4 + x', do = ['y += 2'] }]";
    let save = saved(&having(&table(state), "a"));
    assert_eq!((&save["tables"], &save["state"]), (&json!({}), &json!({"x": -3, "y": 2})));
}

#[test]
fn variables_follow_their_names() {
    let new = with_state("fresh = 7, star = { start = 0, was = ['rank', 'level'] }, kept = 0");
    let (player, lost) =
        restore(&new, json!({"state": {"kept": -4, "level": 9, "gone": 0}})).unwrap();
    assert_eq!(saved(&player)["state"], json!({"fresh": 7, "star": 9, "kept": -4}));
    assert_eq!(lost, ["the variable gone = 0 has no place in these rules"]);
    let (player, lost) = restore(&new, json!({"state": {"star": 1, "level": 9}})).unwrap();
    assert_eq!((player.variable(&new, "star").unwrap(), lost.len()), (1, 1));
}

#[test]
fn other_rules_take_a_player_only_if_nothing_is_lost() {
    let (old, new) = (with_state("x = 3, y = 0"), with_state("y = 1"));
    let mut player = Player::new(Stream::new(1));
    player.set_variable(&old, "y", 5).unwrap();
    assert_eq!(player.variable(&new, "y").unwrap(), 5);
    player.set_variable(&old, "x", 0).unwrap();
    assert_contains(new.roll(&mut player).unwrap_err().message(), &["x = 0 has no place"]);
    let player = having(&cycle(&["outcome = 'a'", "outcome = 'b'"]), "a");
    let error = cycle(&["outcome = 'b'"]).after(&player).unwrap_err();
    assert_contains(error.message(), &["no place for the `a`"]);
}

#[test]
fn a_value_that_no_variable_holds_is_refused() {
    let (table, most) = (with_state("x = 0"), 1i64 << 53);
    for (written, value) in
        [(json!(most), most), (json!(-most), -most), (json!(-5.0), -5), (json!("-6"), -6)]
    {
        let (player, _) = restore(&table, json!({"state": {"x": written}})).unwrap();
        assert_eq!(player.variable(&table, "x").unwrap(), value);
    }
    let others = [json!(1.5), json!(1e300), json!(null), json!([1]), json!(true), json!("x")];
    for bad in [most + 1, -most - 1, i64::MIN].map(Value::from).into_iter().chain(others) {
        let error = restore(&table, json!({"state": {"x": bad}})).unwrap_err();
        assert_contains(error.message(), &["damaged", "`state.x`"]);
    }
    assert!(restore(&table, json!({"state": [1]})).is_err());
    assert!(restore(&table, json!({"tables": {"t": {"taken": [{"cards": 1}]}}})).is_err());
}

#[test]
fn a_cycle_survives_patches() {
    let [a, b, c, z] = ["outcome = 'a'", "outcome = 'b'", "outcome = 'c'", "outcome = 'z'"];
    let of = |row: &str, family: &str| format!("{row}, family = '{family}'");
    let patched = |old: &[&str], new: &[&str]| {
        let (save, new) = (having(&cycle(old), "a").save(), cycle(new));
        let (player, lost) = Player::restore(rules(&new), &save).unwrap();
        (open_to(&new, &player).concat(), lost.len())
    };
    assert_eq!(patched(&[a, b], &[c, b, a]), ("cb".into(), 0));
    assert_eq!(patched(&[a, b], &[b, "outcome = 'z', was = ['a']"]), ("b".into(), 0));
    assert_eq!(patched(&[a, b], &[b, z]), ("bz".into(), 1));
    assert_eq!(patched(&[a, b], &[b, &of(a, "f"), &of(z, "f")]), ("b".into(), 0));
    let family = [&*of(a, "f"), &of(b, "f"), c];
    assert_eq!(patched(&family, &[a, &of(z, "f"), c]), ("ac".into(), 0));
    assert_eq!(patched(&family, &[c, &of(b, "g"), &of(a, "g"), &of(z, "g")]), ("c".into(), 0));
    assert_eq!(patched(&family, &[a, b, c, z]), ("cz".into(), 0));
    assert_eq!(patched(&family, &[c, z]), ("cz".into(), 2));
}

#[test]
fn a_restored_player_rolls_on_as_the_first_does() {
    for seed in 0..60 {
        let mut random = Random(seed);
        let mut rows = |more: &[&str]| {
            let row = |_| {
                let outcome = random.choose(&["outcome = 'a',", "outcome = 'b',", ""]);
                format!("{{ {outcome} weight = {}, {} }}", random.among(1..=2), random.choose(more))
            };
            (0..5).map(row).collect::<Vec<_>>().join(", ")
        };
        let rows = rows(&[
            "count = 1",
            "family = 'f'",
            "family = 'g'",
            "when = 'x > 0'",
            "do = ['x += 1']",
        ]);
        let root = table(&format!(
            "state = {{ x = -2 }}
            tables.root.rows = [{{ then = 'cycle', weight = 2 }}, {{ then = 'bag', weight = 1 }}]
            tables.cycle = {{ no_repeats = 'cycle', rows = [{rows}] }}
            tables.bag.mode = 'bag'
            tables.bag.rows = [{{ outcome = 'c', weight = 2, do = ['x -= 1'] }}, {{ outcome = 'c', weight = 2, do = ['x += 2'] }}]"
        ));
        let mut player = Player::new(Stream::new(seed));
        let mut twin = player.clone();
        for _ in 0..30 {
            let (restored, lost) = Player::restore(rules(&root), &twin.save()).unwrap();
            twin = restored;
            let rolls = [&mut player, &mut twin].map(|it| root.roll(it).unwrap().outcome());
            assert_eq!((rolls[0], player.save(), lost), (rolls[1], twin.save(), vec![]), "{rows}");
        }
    }
}

#[test]
fn diff_knows_what_saves_would_lose() {
    let resets = |old: &Table, new: &Table| {
        let diff = old.scenario().diff(new.scenario(), &Budget::default()).unwrap();
        diff.resets().iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    let (old, new) = (with_state("x = 0, y = 0"), with_state("z = { start = 0, was = ['y'] }"));
    assert_eq!(resets(&old, &new), ["every player's variable `x` would be lost"]);
    let (old, new) = (cycle(&["outcome = 'a'", "outcome = 'b'"]), cycle(&["outcome = 'b'"]));
    assert_eq!(resets(&old, &new), ["the cycle of `t` would forget that a player has had `a`"]);
    assert!(resets(&new, &old).is_empty());
}

//! A diff shows what players would notice, and nothing else.

use oddsmith::{Budget, Diff, Measure, Quantity};

use crate::common::{Folder, Random};
use crate::{GENSHIN, PRD, named, table, toml};

fn diff(old: &str, new: &str) -> Diff {
    table(old).scenario().diff(table(new).scenario(), &Budget::default()).unwrap()
}

/// Each change as `table+buff outcome measure old new`.
fn changes(old: &str, new: &str) -> Vec<String> {
    let diff = diff(old, new);
    let show = |figure: Option<&Quantity>| figure.map_or("none".into(), Quantity::to_string);
    let lines = diff.changes().iter().map(|change| {
        let buff = change.buff().map_or(String::new(), |buff| format!("+{buff}"));
        let (outcome, measure) = (change.outcome().unwrap_or("-"), change.measure().name());
        format!(
            "{}{buff} {outcome} {measure} {} {}",
            change.table(),
            show(change.before()),
            show(change.after())
        )
    });
    lines.collect()
}

#[test]
fn a_new_row_in_a_shared_table_shows_all_that_it_dilutes() {
    let callers = named("rat", "weights", &["bone 1", ">gems 1"])
        + &named("orc", "push-off", &[">gems 10%"])
        + &named("bat", "weights", &["wing 1"]);
    let [old, new] = [&["ruby 1"][..], &["ruby 1", "opal 1"]]
        .map(|rows| callers.clone() + &named("gems", "weights", rows));
    let expected = [
        "rat ruby chance 1/2 1/4",
        "rat opal chance 0 1/4",
        "orc ruby chance 1/10 1/20",
        "orc opal chance 0 1/20",
        "gems ruby chance 1 1/2",
        "gems opal chance 0 1/2",
    ];
    assert_eq!(changes(&old, &new), expected);
}

#[test]
fn other_ways_to_write_the_same_odds_are_no_finding() {
    let old = toml("weights", &["a 10", "b 20", "c 30"]);
    for new in [
        toml("weights", &["c 3", "a 1", "b 2"]),
        toml("chain", &["c 50%", "a 1/3", "b rest"]),
        toml("weights", &["c 1", ">low 1"]) + &named("low", "weights", &["a 1", "b 2"]),
        toml("weights", &["x 1; was = ['a']", "b 2", "c 3", "d 0"]),
        named("renamed", "weights", &["a 1", "b 2", "c 3"]),
    ] {
        assert!(diff(&old, &new).is_empty() && diff(&new, &new).is_empty(), "{new}");
    }
    let [old, new] = [["a 70%", "b 70%"], ["b 70%", "a 70%"]].map(|rows| toml("push-off", &rows));
    assert_eq!(changes(&old, &new), ["t b chance 3/10 7/10", "t a chance 7/10 3/10"]);
}

#[test]
fn counts_damage_value_and_nothing() {
    let [old, new] = [
        "a 50%; count = '1d3', damage = 2, value = 1",
        "a 50%; count = '1d5', damage = 4, value = 1",
    ]
    .map(|row| toml("push-off", &[row]));
    assert_eq!(changes(&old, &new), ["t a expected 1 3/2", "t - damage 2 6", "t - value 1 3/2"]);
    let [old, new] = ["push-off", "independent"].map(|mode| toml(mode, &["a 50%", "b 50%"]));
    assert_eq!(changes(&old, &new), ["t - nothing 0 1/4"]);
}

#[test]
fn stats_and_buffs() {
    let file = |base: u32, bonus: u32| {
        format!(
            "stats.x = {base}\nbuffs.b.add.x = {bonus}\n{}",
            toml("push-off", &["a x / 10; damage = 0"])
        )
    };
    assert_eq!(changes(&file(1, 1), &file(2, 1)), ["t a chance 1/10 1/5", "t - nothing 9/10 4/5"]);
    assert_eq!(
        changes(&file(1, 1), &file(1, 4)),
        ["t+b a chance 1/5 1/2", "t+b - nothing 4/5 1/2"]
    );
    assert_eq!(
        changes(&file(1, 1), &file(1, 1).replace("buffs.b.add.x = 1", ""))[0],
        "t+b a chance 1/5 1/10"
    );
}

#[test]
fn tables_that_a_game_rolls_by_name_may_come_and_go() {
    let (old, side) = (toml("weights", &["a 1"]), named("boss", "weights", &["b 1"]));
    assert_eq!(changes(&old, &(old.clone() + &side)), ["boss b chance none 1"]);
    assert_eq!(changes(&(old.clone() + &side), &old), ["boss b chance 1 none"]);
}

#[test]
fn pity_shows_even_where_the_rate_stays() {
    let [flat, bag] = ["weights", "bag"].map(|mode| toml(mode, &["a 1", "b 3"]));
    let found = changes(&flat, &bag);
    assert!(
        found.contains(&"t a wait-max none 4".into())
            && found.iter().all(|line| !line.contains("chance")),
        "{found:?}"
    );
    assert!(
        changes(GENSHIN, &GENSHIN.replace("- 72", "- 70"))
            .contains(&"banner five_star wait-max 90 88".into())
    );
    assert!(diff(GENSHIN, &GENSHIN.replace("0.6% + 6% *", "0.006 + 0.06 *")).is_empty());
}

#[test]
fn whose_saved_pity_would_reset() {
    let resets = |old: &str, new: &str| {
        let diff = diff(old, new);
        diff.resets()
            .iter()
            .map(|reset| format!("{}.{} {:?}", reset.table(), reset.outcome(), reset.cards()))
            .collect::<Vec<_>>()
    };
    let renamed = PRD.replace("crit", "smash");
    assert_eq!(resets(PRD, &renamed), ["attack.crit None"]);
    assert!(diff(PRD, &renamed.replace("damage = 200", "damage = 200, was = ['crit']")).is_empty());
    let moved = PRD.replace("tables.attack", "tables.swing");
    assert_eq!(resets(PRD, &moved), ["attack.crit None"]);
    assert!(diff(PRD, &(moved + "was = ['attack']")).is_empty());
    let bag = toml("bag", &["a 3", "b 1"]);
    assert_eq!(resets(&bag, &toml("bag", &["b 1", "a 1"])), ["t.a Some(2)"]);
    assert!(resets(&bag, &toml("bag", &["c 1", "b 1", "a 4"])).is_empty());
}

#[test]
fn skipping_unedited_tables_loses_no_change() {
    let mut random = Random(9);
    for _ in 0..100 {
        let mut numbers: Vec<i64> = (0..10).map(|_| random.among(1..=4)).collect();
        let thens: Vec<usize> = (0..3).map(|table| table + 1 + random.below(3 - table)).collect();
        let file = |numbers: &[i64]| {
            let tables = (0..4).map(|table| {
                let last = thens.get(table).map_or("end".into(), |then| format!(">t{then}"));
                let rows = [
                    format!("o{table} {} * s{}", numbers[table], table % 2),
                    format!("{last} {}", numbers[4 + table]),
                ];
                named(&format!("t{table}"), "weights", &rows.each_ref().map(String::as_str))
            });
            format!(
                "stats = {{ s0 = {}, s1 = {} }}\n{}",
                numbers[8],
                numbers[9],
                tables.collect::<String>()
            )
        };
        let old = file(&numbers);
        numbers[random.below(10)] += 1;
        let new = file(&numbers);
        let mut plain = Vec::new();
        for name in ["t0", "t1", "t2", "t3"] {
            let [old, new] = [&old, &new].map(|file| {
                table(file).scenario().table(name).unwrap().odds(&Budget::default()).unwrap()
            });
            let moved = old
                .outcomes()
                .iter()
                .zip(new.outcomes())
                .filter(|(old, new)| old.chance() != new.chance());
            plain.extend(moved.map(|(odds, _)| format!("{name} {}", odds.outcome())));
        }
        assert!(!plain.is_empty(), "{old}{new}");
        let diff = diff(&old, &new);
        assert!(diff.changes().iter().all(|change| change.measure() == Measure::Chance));
        let found = diff
            .changes()
            .iter()
            .map(|change| format!("{} {}", change.table(), change.outcome().unwrap()));
        assert_eq!(found.collect::<Vec<_>>(), plain);
    }
}

#[test]
fn the_command() {
    let folder = Folder::with("old.csv", "mode,item,weight\nbag,=a,1\n,b,3\n");
    folder.write("same.csv", "mode,item,weight\nbag,b,3\n,=a,1\n");
    folder.write("new.csv", "mode,item,weight\nbag,=a,1\n,b,1\n");
    assert_eq!(
        folder.run("diff old.csv same.csv").text(),
        "no odds change, and saves lose nothing\n"
    );
    let ran = folder.run("diff old.csv new.csv --format json --plot d.svg");
    let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        (ran.status, &json["changes"][0]["new"]["exact"], &json["resets"][0]["cards"]),
        (Some(1), &"1/2".into(), &2.into())
    );
    assert!(folder.read("d.svg").contains("50.0%"));
    assert!(
        folder
            .run("diff old.csv new.csv --format csv")
            .stdout
            .contains("\nnew,,'=a,chance,0.25,0.5\n")
    );
    folder.run("diff old.csv same.csv --plot none.svg").text();
    folder.write("g.toml", GENSHIN.replace("- 72", "- 70"));
    folder.run("diff example:genshin g.toml --table character").text();
    let ran = folder.run("diff example:genshin g.toml --since five_star=72");
    assert!(ran.stdout.contains("next roll") && ran.stdout.contains("12.6%"), "{}", ran.stdout);
}

/// The changes of `score` between two files, as `table buff action old new`, and the notes.
fn scores(old: &str, new: &str) -> (Vec<String>, String) {
    let folder = Folder::with("old.toml", old);
    folder.write("new.toml", new);
    let ran = folder.run("diff old.toml new.toml --format json");
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let changes = report["changes"].as_array().unwrap();
    assert_eq!(ran.status, Some(i32::from(!changes.is_empty())));
    let scores = changes.iter().filter(|change| change["measure"] == "score").map(|it| {
        let cells =
            [&it["table"], &it["buff"], &it["outcome"], &it["old"]["exact"], &it["new"]["exact"]];
        cells.map(|cell| cell.as_str().unwrap_or("-")).join(" ")
    });
    (scores.collect(), ran.stderr)
}

#[test]
fn a_duel_is_compared_wherever_an_edit_can_reach_it() {
    let old = "stats = { aim = '50%', luck = 0, odds = 'aim + luck', spare = 1 }
        buffs.keen.add = { aim = '25%' }
        tables.shot.rows = [{ outcome = 'hit', chance = 'odds' }]
        [duel]
        state.hp = 1
        win = 'foe.hp <= 0'
        actions.shoot = { roll = 'shot', with = { luck = '25%' }, do = ['foe.hp -= got(hit)'] }";
    let changed = |from: &str, to: &str| scores(old, &old.replace(from, to)).0;
    assert_eq!(changed("'50%'", "'25%'"), ["duel - - 4/5 2/3", "duel - shoot 4/5 2/3"]);
    // The table's own odds stay, since only `with` gives any luck.
    assert_eq!(changed("aim + luck", "aim - luck")[0], "duel - - 4/5 4/7");
    assert_eq!(changed("luck = '25%'", "luck = 0")[0], "duel - - 4/5 2/3");
    assert_eq!(changed("aim = '25%'", "aim = '-25%'")[0], "duel keen - 1 2/3");
    assert_eq!(changed("spare = 1", "spare = 2"), [""; 0]);
    assert_eq!(changed("state.hp", "actions.idle = {}\nstate.hp"), ["duel - idle - 1/5"]);
    let (gone, notes) = scores(old, old.split("[duel]").next().unwrap());
    assert!(gone == ["duel - - 4/5 -"] && notes.contains("the duel is gone"), "{gone:?} {notes}");
}

#[test]
fn a_plan_is_compared_by_its_score() {
    let old = "stats.price = 6
        state = { level = 0, gold = 0 }
        [plan]
        until = 'level >= 2'
        minimize = 'gold'
        actions.buy.do = ['gold += price', 'level += 1']";
    let changed = |from: &str, to: &str| scores(old, &old.replace(from, to));
    assert_eq!(changed("price = 6", "price = 7").0, ["plan - - 12 14", "plan - buy 12 14"]);
    assert_eq!(changed("level = 0", "level = 1").0[0], "plan - - 12 6");
    let (lost, notes) = changed("level += 1", "level = 1");
    assert!(
        lost == ["plan - - 12 -"] && notes.contains("no play ever reaches"),
        "{lost:?} {notes}"
    );
    assert_eq!(scores(old, old), (vec![], String::new()));
    let folder = Folder::with("old.toml", old);
    folder.write("new.toml", old.replace("price = 6", "price = 7"));
    folder.run("diff old.toml new.toml --plot p.svg");
    let plot = folder.read("p.svg");
    assert!(plot.contains("2 changed scores") && plot.contains(">14<") && !plot.contains('%'));
}

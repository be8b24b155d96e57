//! A file's plan in the commands: `plan`, `check` and `export`.

use crate::common::{Folder, assert_contains, run};

const SHOP: &str = "
    stats.price = 6
    state = { level = 0, gold = 0 }
    [plan]
    until = 'level >= 2'
    minimize = 'gold'
    actions.gamble.do = ['gold += 1', 'level = (level + 1) * (1d4 == 4)']
    actions.buy = { for = ['n in 1..2'], do = ['gold += n * n * price', 'level += n'] }\n";

#[test]
fn the_policy_has_the_score_of_starting_in_each_state() {
    let folder = Folder::with("shop.toml", SHOP);
    folder.run("plan shop.toml --policy shop.csv").text();
    assert_eq!(folder.read("shop.csv"), "level,action,score\n0,gamble,10\n1,buy 1,6\n");
    let answer = folder.run("plan shop.toml --at level=1 --at gold=100 --format json").json();
    assert_eq!(answer["score"]["exact"], "106");
    folder.run("plan shop.toml --at levl=1").refused(&["did you mean `level`"]);
    folder.run("plan shop.toml --at price=1").refused(&["--set price="]);
    folder
        .run("plan shop.toml --plot x.svg --along gold")
        .refused(&["no choice depends on `gold`"]);
}

#[test]
fn the_rules_that_sum_a_policy_up_count_their_misses() {
    let folder = Folder::new();
    let star_force = folder.run("plan example:star_force --set spare=3e9 --format json").json();
    assert_eq!(star_force["rules_exact"], true);
    assert_eq!(star_force["rules"][0]["when"], "star >= 15 and star <= 16 and drops <= 1");
    assert_contains(
        &folder.run("plan example:pig_alone").text(),
        &["hold", "pot >= ", "These rules miss"],
    );
}

#[test]
fn check_finds_a_plans_mistakes_and_counts_its_uses() {
    let findings = |text: &str| {
        let ran = Folder::with("a.toml", text).run("check a.toml --format json");
        let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        let names = report["findings"].as_array().unwrap().iter();
        names.map(|it| it["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(findings(SHOP), [""; 0]);
    assert_eq!(findings(&format!("{SHOP}actions.never.when = 'level > 5'")), ["idle-action"]);
    let allowed = "actions.never = { when = 'level > 5', allow = ['idle-action'] }";
    assert_eq!(findings(&format!("{SHOP}{allowed}")), [""; 0]);
    assert_eq!(findings(&format!("{SHOP}actions.beg.do = ['gold -= 1']")), ["fails"]);
    let stuck =
        "state.x = 0\nplan = { until = 'x == 2', minimize = 'rolls', actions.a.do = ['x = 1'] }";
    assert_eq!(findings(stuck), ["cannot-win"]);
    for example in ["pig_alone", "hog --set goal=10"] {
        assert_contains(&run(&format!("check example:{example}")).text(), &["no findings"]);
    }
}

#[test]
fn export_keeps_a_plan_and_a_for() {
    let duel = "[duel]\nstate.n = 0\nwin = 'me.n >= 3'\nactions.add = { for = ['k in 1..2'], do = ['me.n += 1d(k)'] }";
    let folder = Folder::with("a.toml", format!("{SHOP}{duel}"));
    folder.write("b.toml", folder.run("export a.toml").text());
    for command in ["plan", "duel"] {
        let [a, b] =
            ["a", "b"].map(|it| folder.run(&format!("{command} {it}.toml --worth")).text());
        assert_eq!(a, b);
    }
}

/// A plan that has one action, or keeps to one, is a table that is rolled until the goal.
#[test]
fn a_total_under_the_plan_is_that_of_the_rolls_that_it_makes() {
    let folder = Folder::with(
        "coin.toml",
        "state = { time = 3, level = 0 }
        tables.coin.rows = [
            { outcome = 'heads', chance = '60%', value = '1d2 / 2', do = ['level += 1'] },
            { outcome = 'tails', chance = 'rest', value = 2, do = ['time += 1d2'] },
        ]
        [plan]
        until = 'level >= 2 or rolls >= 4'
        minimize = 'value'
        actions.dear = { roll = 'coin', do = ['value += 9'] }
        actions.flip.roll = 'coin'",
    );
    for of in [
        "value",
        "2 * time - level",
        "got(tails) >= 1",
        "value / rolls",
        "time * value + level",
        "7",
    ] {
        let [planned, rolled] = ["--plan", "--until 'level >= 2 or rolls >= 4'"].map(|end| {
            folder.run(&format!("dist coin.toml --of '{of}' {end} --format json")).json()
        });
        assert_eq!(planned, rolled, "{of}");
    }
    let over = folder.run("dist coin.toml --of time --plan --at level=2 --format json").json();
    assert_eq!(over["max"]["exact"], "3");
    folder.run("dist coin.toml --of time --plan --rolls 2").refused(&["its own `until`"]);
}

#[test]
fn the_mean_of_the_plans_own_total_is_its_score() {
    let pig = "example:pig_alone --set goal=30 --format json";
    let score = run(&format!("plan {pig}")).json()["score"]["value"].as_f64().unwrap();
    let mean =
        run(&format!("dist {pig} --of turns --plan")).json()["mean"]["value"].as_f64().unwrap();
    assert!((score - mean).abs() < 1e-9, "{score} and {mean}");
}

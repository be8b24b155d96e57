//! What the commands say of totals that lack a figure, and of questions that they refuse.

use crate::common::{Folder, assert_contains, run};

const RUIN: &str = "state.coins = 1
    tables.bet.rows = [
      { outcome = 'won', chance = '50%', when = 'coins > 0', do = ['coins += 1'] },
      { outcome = 'lost', chance = '50%', when = 'coins > 0', do = ['coins -= 1'] }]";

#[test]
fn json_has_just_its_keys_and_an_object_for_each_formula() {
    let lines = run("dice 2d6 'n * 1d2 / 4' --set n=-3 --format json").text();
    let objects: Vec<serde_json::Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    let mut keys: Vec<_> = objects[0].as_object().unwrap().keys().collect();
    keys.sort();
    assert_eq!(
        keys,
        [
            "at_least",
            "ever",
            "max",
            "mean",
            "min",
            "percentiles",
            "range_width",
            "sd",
            "totals",
            "totals_complete"
        ]
    );
    assert!(objects[0]["at_least"].is_null() && objects[0]["totals_complete"] == true);
    assert_eq!([&objects[1]["min"]["exact"], &objects[1]["sd"]["exact"]], ["-3/2", "3/8"]);
}

#[test]
fn a_formula_stays_text_in_csv() {
    let csv = run("dice --format csv -- -1d2 'max(1, 2)'").text();
    assert_eq!(
        csv,
        "total,chance,by,formula\n-2,0.5,0.5,'-1d2\n-1,0.5,1,'-1d2\n2,1,1,\"max(1, 2)\"\n"
    );
}

#[test]
fn a_total_that_may_never_end_has_no_mean() {
    let (folder, asked) =
        (Folder::with("f.toml", RUIN), "dist f.toml --of rolls --until 'coins >= 4'");
    assert_contains(&folder.run(asked).text(), &["mean        none", "may never end", "25.0%"]);
    let ran = folder.run(&format!("{asked} --percentiles 12.5,25,50 --at-least 4 --format json"));
    assert_contains(&ran.stderr, &["may never end"]);
    let json = ran.json();
    assert!(json["mean"].is_null() && json["sd"].is_null() && json["max"].is_null());
    assert_eq!(json["ever"]["exact"], "1/4");
    assert_eq!([&json["percentiles"][0]["at"]["exact"], &json["at_least"]["exact"]], ["3", "1/8"]);
    assert!(json["percentiles"][1]["at"].is_null() && json["percentiles"][2]["at"].is_null());
    let never = folder.run("dist f.toml --of rolls --until 'coins >= 4' --at coins=0").text();
    assert_contains(&never, &["That can never happen."]);
}

#[test]
fn a_formula_fails_only_where_a_run_can_stop() {
    let folder = Folder::with(
        "f.toml",
        "state.n = 0\ntables.t.rows = [{ weight = 1, do = ['n = n + 1d2'] }]",
    );
    let json = folder.run("dist f.toml --of 1/n --format json").json();
    assert_eq!(json["mean"]["exact"], "3/4");
    folder.run("dist f.toml --of 1/(n-2)").refused(&["division by zero"]);
}

#[test]
fn bad_questions_are_refused_with_a_cure() {
    let attack = |arguments: &str| run(&format!("dist example:attack {arguments}"));
    attack("--of damage --rolls 3 --until damage>9")
        .refused(&["--rolls and --until", "or rolls >= 3"]);
    attack("--of crit*hit").refused(&["got(hit)"]);
    attack("--of 1d6").refused(&["a total cannot roll dice"]);
    attack("--of damage --percentiles 0").refused(&["out of range"]);
    attack("--of damage --until damage>1e5 --max-work 1e7")
        .refused(&["the damage dealt", "--max-work"]);
    attack("--of 2*rolls --until damage>1e5 --max-work 1e7").refused(&["the damage", "`wait`"]);
    attack("--of damage*got(crit) --rolls 1e6").refused(&[
        "no plain sum",
        "fewer rolls",
        "--at-least",
    ]);
    run("dice 1d6+bonus").refused(&["--set bonus=3"]);
    run("dice 1d6+bonus --set bonus=x").refused(&["`bonus`"]);
    run("dice got(a)").refused(&["no outcomes"]);
}

#[test]
fn the_mean_of_many_fractions_has_a_limit() {
    let folder = Folder::with(
        "f.toml",
        "tables.t.rows = [{ weight = 1, value = 'let a = 1d1000; 1 / (1e300 + a)' }]",
    );
    folder.run("odds f.toml").refused(&["100000 digits", "round"]);
}

#[test]
fn an_end_that_is_only_unknown_is_not_said_to_be_missing() {
    let asked = "dist example:attack --until got(crit)>0 --of";
    assert_contains(&run(&format!("{asked} damage")).text(), &["max         no limit"]);
    assert_contains(&run(&format!("{asked} got(hit)/rolls")).text(), &["no known limit"]);
}

#[test]
fn any_distribution_can_be_drawn() {
    let folder = Folder::with("f.toml", RUIN);
    for (asked, words) in [
        ("dice 3d6 1d20 --at-least 15", "3d6 (mean 10.5)"),
        ("dice 4dF/3", "chance of just so much"),
        ("dice 7", "From 7 to 7."),
        ("dist f.toml --of rolls --until 'coins >= 4' --unit bets", "It ends at all"),
        ("dist f.toml --of rolls --until 'coins >= 4' --unit bets", ">bet: bets until coins is"),
        ("dist example:attack --of damage --rolls 1e9", ">≈52,500,000,000<"),
        ("dist f.toml --of rolls --until 'coins >= 4' --at coins=0", "never happen"),
    ] {
        folder.run(&format!("{asked} --plot out.svg")).text();
        let svg = folder.read("out.svg");
        assert!(
            svg.contains(words) && !svg.contains("NaN") && !svg.contains("inf"),
            "{asked}: {svg}"
        );
    }
}

//! Percentiles that are asked for, and what is refused.

use serde_json::json;

use crate::common::{Folder, run};

const COIN: &str = "tables.t.rows = [{ outcome = 'a', chance = 0.5, damage = 1 }]";

#[test]
fn percentiles_come_in_the_order_that_they_are_asked_in() {
    let folder = Folder::with("t.toml", COIN);
    for question in ["wait t.toml --until got(a)", "kill t.toml --hp 1"] {
        let flags = "--percentiles 99.9999999999,75% --percentiles p1,75.1,100 --format json";
        let answer = folder.run(&format!("{question} {flags}")).json();
        let asked = answer["percentiles"].as_array().unwrap().iter();
        let asked: Vec<_> = asked.map(|it| json!([it["percent"], it["at"]["exact"]])).collect();
        let expected =
            json!([[99.9999999999, "40"], [75, "2"], [1, "1"], [75.1, "3"], [100, null]]);
        assert_eq!(json!(asked), expected);
        assert_eq!(answer["p99"], 7);
    }
}

#[test]
fn a_percentile_beyond_the_chance_of_ever_is_missing() {
    let file = "tables.t.rows = [{ outcome = 'a', chance = 'if(since(a) < 2, 0.5, 0)' }]";
    let call = "wait t.toml --until got(a) --percentiles 75,76,100 --format json";
    let asked = &Folder::with("t.toml", file).run(call).json()["percentiles"];
    assert_eq!(
        json!([asked[0]["at"]["exact"], asked[1]["at"], asked[2]["at"]]),
        json!(["2", null, null])
    );
}

#[test]
fn bad_percentiles_and_collections_are_explained() {
    for (percentile, cause) in [
        ("0", "range"),
        ("-5", "range"),
        ("x", "not a number"),
        ("9,", "not a number"),
        ("1e-20", "decimals"),
    ] {
        run(&format!("kill example:attack --hp 9 --percentiles {percentile}")).refused(&[cause]);
    }
    let file = format!(
        "tables.top.rows = [{{ then = 't', chance = 1 }}]\n{COIN}\ntables.u.rows = [{{ outcome = 'b', chance = 0 }}]"
    );
    let folder = Folder::with("t.toml", file);
    for (flags, cause) in [
        ("--until complete(top)", "as in complete(t)"),
        ("--until complete(u)", "never rolls"),
        ("--until complete(u) --table u", "can come up"),
        ("--until distinct(t,u)", "one table's name"),
    ] {
        folder.run(&format!("wait t.toml {flags}")).refused(&[cause]);
    }
    let stat = format!("stats.x = 'distinct(t)'\n{COIN}");
    Folder::with("t.toml", stat).run("odds t.toml").refused(&["belongs in a goal"]);
}

#[test]
fn moves_that_cannot_fit_are_refused_before_they_are_stored() {
    let file = "tables.t.rows = [{ chance = 1, damage = '1d100', value = '1d100' }]";
    let call = "wait t.toml --until 'damage >= 5000 and value >= 5000'";
    Folder::with("t.toml", file).run(call).refused(&["1000 MB", "--max-bytes"]);
}

#[test]
fn two_far_totals_are_refused_from_their_pace() {
    let file = "tables.t.rows = [{ chance = 1, damage = '1d30', value = '1d4' }]";
    let call = "wait t.toml --until 'damage >= 100000 and value >= 20000'";
    Folder::with("t.toml", file).run(call).refused(&["joint total", "one total at a time"]);
}

//! What the command writes.

use serde_json::json;

use crate::common::{Folder, run};

#[test]
fn json_has_the_documented_shape() {
    let mut report = run("duel example:piglet --worth --format json").json();
    let worth = report.as_object_mut().unwrap().remove("worth").unwrap();
    let quantity = |above: u32, below: u32| json!({"value": f64::from(above) / f64::from(below), "exact": format!("{above}/{below}")});
    let zero = json!({"value": 0.0, "exact": "0"});
    let expected = json!({
        "sides": ["first", "second"],
        "score": quantity(4, 7), "win": quantity(4, 7), "draw": zero, "lose": quantity(3, 7), "states": 12,
        "actions": [{"action": "flip", "score": quantity(4, 7), "best": true}, {"action": "hold", "score": quantity(3, 7), "best": false}],
    });
    assert_eq!(report, expected);
    assert_eq!(
        worth[0],
        json!({"side": "first", "action": "flip", "without": zero, "worth": quantity(4, 7)})
    );
}

#[test]
fn csv_lists_the_openings_or_the_worth() {
    let folder = Folder::with(
        "d.toml",
        "[duel]\nstate = { hp = 1 }\nwin = 'foe.hp < 1'\nactions.hit.do = ['foe.hp = 0', 'me.hp = 1d2 - 1']",
    );
    let heading = "action,score,best,duel_score,duel_win,duel_draw,duel_lose\n";
    assert_eq!(
        folder.run("duel d.toml --format csv").text(),
        format!("{heading}hit,0.75,true,0.75,0.5,0.5,0\n")
    );
    assert_eq!(
        folder.run("duel d.toml --format csv --at me.hp=0").text(),
        format!("{heading},0,,0,0,0,1\n")
    );
    assert_eq!(
        folder.run("duel d.toml --format csv --worth").text(),
        "side,action,without,worth\nfirst,hit,0.25,0.5\nsecond,hit,0.25,0\n"
    );
}

#[test]
fn the_scenario_flags_reach_the_rolls() {
    let score = |flags: &str| {
        let mut example = run("example strikes").text();
        example += "[buffs.evasion]\nadd = { dodge = '50%' }";
        Folder::with("d.toml", example)
            .run(&format!("duel d.toml --set health=1 --format json {flags}"))
            .json()["score"]["exact"]
            .clone()
    };
    // Each swing kills unless it is dodged or parried, with chance q, so the score is 1 / (1 + q).
    let flags =
        ["", "--buff evasion", "--set dodge=45%", "--pin dodge=60%", "--adjust attack.dodge=0"];
    assert_eq!(flags.map(score), ["4/5", "4/7", "2/3", "8/13", "16/17"]);
}

#[test]
fn the_policy_of_unlike_sides_has_a_column_for_each_variable() {
    let text = "[duel]\nwin = 'false'\nshared = { s = 3 }\nsides.a = { state = { x = 1 }, actions = 'go' }\nsides.b = { state = { y = 2 }, actions = [] }\nactions.go = {}";
    let folder = Folder::with("d.toml", text);
    folder.run("duel d.toml --policy p.csv").text();
    assert_eq!(
        folder.read("p.csv"),
        "side,me.x,me.y,foe.y,foe.x,s,action,score\na,1,,2,,3,go,0.5\nb,,2,,1,3,,0.5\n"
    );
}

#[test]
fn names_stay_text() {
    let text = "[duel]\nshared = { '=x' = 0 }\nwin = '\"=x\" > 0'\nsides.'<b>' = {}\nsides.\"\\u001b[2J\" = {}\nactions.'=1+1'.do = '\"=x\" = 1d2 - 1'";
    let folder = Folder::with("d.toml", text);
    let shown = folder.run("duel d.toml --worth --policy p.csv").text();
    assert!(!shown.contains('\x1b') && shown.contains("\\u{1b}[2J"), "{shown}");
    assert_eq!(
        folder.read("p.csv"),
        "side,'=x,action,score\n<b>,0,'=1+1,0.5\n\\u{1b}[2J,0,'=1+1,0.5\n"
    );
    assert!(folder.run("duel d.toml --format csv").text().contains("\n'=1+1,"));
}

#[test]
fn a_plot_shows_a_curve_or_the_worth() {
    let folder = Folder::with("d.toml", "[duel]\nwin = 'false'\nactions.'<b>' = {}");
    for (arguments, shown) in [
        ("example:piglet", "by me.banked at the start"),
        ("example:piglet --worth --along foe.banked", "by foe.banked at the start"),
        ("example:piglet --worth", "second: hold"),
        ("d.toml", "opening with &lt;b&gt;"),
    ] {
        folder.run(&format!("duel {arguments} --plot p.svg")).text();
        assert!(folder.read("p.svg").contains(shown), "{arguments}");
    }
    assert_eq!(run("duel example:piglet --plot p.svg").text(), run("duel example:piglet").text());
}

#[test]
fn a_duel_may_be_written_in_any_script_and_be_included() {
    let duel = "[duel]\nstate = { '生命' = 2 }\nwin = 'foe.生命 ≤ 0'\nactions.'攻击'.do = ['let 伤害 ＝ 1d2', 'foe.生命 －＝ 伤害']\n";
    let folder = Folder::with("对决.toml", format!("\u{feff}{}", duel.replace('\n', "\r\n")));
    folder.write("main.toml", "include = ['对决.toml']");
    assert_eq!(folder.run("duel main.toml --format json").json()["score"]["exact"], "3/4");
    assert_eq!(
        folder.run("duel main.toml --at foe.生命=1 --format json").json()["score"]["exact"],
        "1"
    );
}

#[test]
fn fractions_that_would_grow_too_long_give_way_to_bounds() {
    let text = "tables.t.rows = [{ outcome = 'x', chance = '1/2 + 1/7^3000' }]
        [duel]\nstate = { x = 0 }\nwin = 'me.x >= 300'\nactions.a = { roll = 't', do = 'me.x += got(x)' }";
    let ran = Folder::with("d.toml", text).run("duel d.toml --exact --format json");
    assert!(ran.stderr.contains("true bounds instead"), "{}", ran.stderr);
    let score = &ran.json()["score"];
    assert!(score["high"].as_f64().unwrap() - score["low"].as_f64().unwrap() < 1e-9);
}

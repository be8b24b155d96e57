//! The command `sweep`.

use serde_json::json;

use crate::common::{Folder, run};

const CRIT: &str =
    "sweep example:warcraft --buff behind --buff dual_wield --stat crit --from 0 --to 50%";

#[test]
fn warcrafts_crit_cap_is_31_3_percent() {
    let report = run(&format!("{CRIT} --steps 5 --format json")).json();
    let caps = report["caps"].as_array().unwrap().iter();
    let caps: Vec<_> = caps.map(|cap| json!([cap["outcome"], cap["at"]["exact"]])).collect();
    assert_eq!(caps, [json!(["crit", "6/125"]), json!(["hit", "313/1000"])]);
    assert_eq!(report["caps_complete"], true);
    assert_eq!(report["points"].as_array().unwrap().len(), 6);
    let at_40 = &report["points"][4];
    assert_eq!(
        [&at_40["at"]["exact"], &at_40["outcomes"][5]["chance"]["exact"]],
        ["2/5", "53/200"]
    );
}

#[test]
fn a_sweep_moves_the_base_under_a_buff_and_may_start_below_zero() {
    let text = run("sweep example:attack --buff evasion --stat dodge --from -60% --to 60%").text();
    assert!(text.contains("`dodge` leaves 0 above dodge = -50%."), "{text}");
    assert!(text.contains("`hit` reaches 0 at dodge = 15%."), "{text}");
}

#[test]
fn names_stay_text() {
    let rules = "stats.x = 1\ntables.t.rows = [{ outcome = '=1+1', chance = 'x' }, { outcome = \"\\u001b[2J\", chance = 'rest' }]";
    let folder = Folder::with("t.toml", rules);
    let sheet = folder.run("sweep t.toml --stat x --from 0 --to 1 --steps 2 --format csv");
    assert!(sheet.stdout.contains("\n0.5,'=1+1,0.5,0.5,0.5\n"), "{sheet:?}");
    let text = folder.run("sweep t.toml --stat x --from 0 --to 1").text();
    assert!(![text, sheet.stdout, sheet.stderr].concat().contains('\x1b'));
}

#[test]
fn bad_calls_are_refused() {
    let sweep = |flags: &str| run(&format!("sweep example:attack {flags}"));
    sweep("--stat crti --from 0 --to 1").refused(&["no stat `crti`", "`crit`"]);
    sweep("--stat crit --from 20 --to 50%").refused(&["backwards", "20 is not 20%"]);
    sweep("--stat crit --from low --to 1").refused(&["--from", "low"]);
    for steps in ["0", "1e12"] {
        sweep(&format!("--stat crit --from 0 --to 1 --steps {steps}"))
            .refused(&["1 to 100000 steps"]);
    }
    let folder = Folder::with(
        "t.toml",
        "stats.x = 1\n[tables.t]\nout_of = 100\nrows = [{ outcome = 'a', chance = '50 / x' }]",
    );
    folder
        .run("sweep t.toml --stat x --from -1 --to 1")
        .refused(&["division by zero, when x = 0", "t.toml:4"]);
    folder.run("sweep t.toml --stat x --from 1 --to 500%").refused(&["out_of"]);
}

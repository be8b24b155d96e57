//! Published figures, through the commands.

use serde_json::Value;

use crate::common::{Folder, run};

fn chance_of(dist: &Value, total: &str) -> Value {
    let totals = dist["totals"].as_array().unwrap();
    totals.iter().find(|it| it["total"]["exact"] == total).unwrap()["chance"]["exact"].clone()
}

#[track_caller]
fn assert_close(quantity: &Value, figure: f64, within: f64) {
    assert!((quantity["value"].as_f64().unwrap() - figure).abs() <= within, "{quantity}");
}

#[test]
fn dice_have_their_known_figures() {
    let dice = |arguments: &str| run(&format!("dice {arguments} --format json")).json();
    let stat = dice("4d6kh3");
    assert_eq!(
        (&stat["mean"]["exact"], chance_of(&stat, "18")),
        (&"15869/1296".into(), "7/432".into())
    );
    assert_eq!(dice("2d20kh1")["mean"]["exact"], "553/40");
    assert_eq!(dice("2d6ro2")["mean"]["exact"], "25/3");
    assert_eq!(dice("1d6! --at-least 9")["at_least"]["exact"], "1/9");
    assert_close(&dice("6d10!kh3")["mean"], 26.541_821_955_167, 1e-12);
    assert_close(&dice("100d20kh50")["mean"], 772.108_085_808_581, 1e-12);
    // Order statistics give this mean without listing any sums.
    assert_close(&dice("300d100kh150")["mean"], 11_312.291_528_239_2, 1e-9);
    let risk = dice(
        "'let a = sort(fill(3, d6)); let d = sort(fill(2, d6)); (a[2] > d[1]) + (a[1] > d[0])'",
    );
    assert_eq!(
        ["2", "1", "0"].map(|lost| chance_of(&risk, lost)),
        ["1445/3888", "2611/7776", "2275/7776"]
    );
}

#[test]
fn star_force_has_its_known_cost() {
    let cost = "dist example:star_force --of value --until 'star >= 22' --format json";
    let plain = run(&format!("{cost} --percentiles 50,90,99")).json();
    assert_close(&plain["mean"], 18_114_762_479.04, 0.01);
    assert!(plain["mean"]["exact"].is_string() && plain["max"].is_null());
    let known = [(12.903e9, 12.921e9), (40.196e9, 40.251e9), (79.243e9, 79.352e9)];
    for (found, (least, most)) in plain["percentiles"].as_array().unwrap().iter().zip(known) {
        let [low, high] = ["low", "high"].map(|end| found["at"][end].as_f64().unwrap());
        assert!(low <= most && least <= high && high <= 1.005 * low, "{found}");
    }
}

#[test]
fn a_set_costs_its_known_draws() {
    let rows: String =
        (0..6).map(|item| format!("{{ outcome = 'i{item}', weight = 1, value = 3 }},")).collect();
    let folder = Folder::with("f.toml", format!("tables.set.rows = [{rows}]"));
    let dist =
        |arguments: &str| folder.run(&format!("dist f.toml {arguments} --format json")).json();
    assert_eq!(dist("--of value --until complete(set)")["mean"]["exact"], "441/10");
    assert_eq!(dist("--of complete(set) --rolls 6")["mean"]["exact"], "5/324");
    assert_eq!(dist("--of distinct(set) --rolls 3")["mean"]["exact"], "91/36");
}

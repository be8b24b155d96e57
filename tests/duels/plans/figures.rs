//! Published and independently computed scores.

use oddsmith::Budget;

use super::{plan, solve};
use crate::assert_holds;
use crate::common::run;

#[test]
fn star_force_safeguards_only_an_item_that_is_dear_to_replace() {
    for (spare, cost, safeguards) in [
        ("0", 18_114_762_479.04, false),
        ("1e9", 26_864_561_102.51, false),
        ("3e9", 33_264_448_553.05, true),
    ] {
        let answer =
            run(&format!("plan example:star_force --set spare={spare} --format json")).json();
        assert!((answer["score"]["value"].as_f64().unwrap() - cost).abs() < 0.01, "{answer}");
        assert!(answer["score"]["exact"].is_string());
        let rules = answer["rules"].as_array().unwrap();
        assert_eq!(rules.iter().any(|rule| rule["action"] == "safeguard"), safeguards);
    }
}

/// Haigh and Roters, "Optimal strategy in a dice game": 12.545.
#[test]
fn pig_alone() {
    let pig = include_str!("../../../examples/pig_alone.toml");
    let solution = solve(pig);
    assert_holds(solution.score(), 12.545_232_351_955, 1e-12);
    assert_eq!(solution.variables(), ["banked", "pot"]);
    let fraction = plan(pig).exact().solve(&Budget::default()).unwrap();
    assert!(fraction.score().exact().is_some());
    assert_holds(solution.score(), fraction.score().value(), 0.0);
}

/// With a fair coin every way of betting has the same chance, and with a bad one bold play is
/// best (Dubins and Savage): 0.4 twice over from a quarter of the goal.
#[test]
fn the_gamblers_problem() {
    let gambler = |win: u32| {
        solve(&format!(
            "state.gold = 5
            [plan]
            until = 'gold == 0 or gold >= 20'
            maximize = 'gold >= 20'
            actions.bet = {{ for = ['n in 0..min(gold, 20 - gold, 10)'], do = ['gold += if(1d10 <= {win}, n, -n)'] }}"
        ))
    };
    assert_eq!(crate::exact(gambler(5).score()), "1/4");
    let bold = gambler(4);
    assert_eq!((&*crate::exact(bold.score()), super::best(&bold)), ("4/25", vec!["bet 5"]));
    assert_eq!(bold.actions().len(), 6);
}

#[test]
fn hog() {
    let answer = run("duel example:hog --format json").json();
    assert!((answer["score"]["value"].as_f64().unwrap() - 0.529_869_219).abs() < 1e-9, "{answer}");
}

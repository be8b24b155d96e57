//! Published and independently computed scores.

use oddsmith::Budget;

use crate::common::run;
use crate::{assert_holds, duel, exact, solve};

#[test]
fn both_only_strike() {
    let solution = solve(include_str!("../../examples/strikes.toml"));
    assert_holds(solution.score(), 0.581_697_409_023, 1e-12);
    assert_eq!((solution.win(), exact(solution.draw()).as_str()), (solution.score(), "0"));
}

#[test]
fn fractions_lie_within_the_bounds() {
    let strikes = duel(include_str!("../../examples/strikes.toml")).set("health", 180).unwrap();
    let bounded = strikes.solve(&Budget::default()).unwrap();
    let fraction = strikes.exact().solve(&Budget::default()).unwrap();
    assert!(bounded.score().exact().is_none() && fraction.score().exact().is_some());
    assert_holds(bounded.score(), fraction.score().value(), 0.0);
}

/// Neller and Presser, "Optimal Play of the Dice Game Pig".
#[test]
fn pig_and_piglet() {
    let score =
        |arguments: &str| run(&format!("duel {arguments} --format json")).json()["score"].clone();
    assert_eq!(score("example:pig --set goal=10 --exact")["exact"], "7776/10961");
    assert_eq!(score("example:piglet")["exact"], "4/7");
    assert_holds(solve(include_str!("../../examples/pig.toml")).score(), 0.530_592_725_274, 1e-12);
}

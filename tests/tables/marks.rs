//! Percentiles of a goal whose chance of ever coming lies nearer to 50% than its bounds can tell.

use oddsmith::{Budget, Ratio};

use crate::common::ratio;
use crate::table;

/// Its denominators multiply, so after some hundred rolls the analysis has only bounds.
const GEM: &str = "1/4 + min(since(gem), 300) / (1e30 + 7)";

/// The median wait for a gem that comes before any curse.
fn median(gem: &str, curse: &str) -> Option<Ratio> {
    let rows = format!(
        "{{ outcome = 'gem', chance = '{gem}' }}, {{ outcome = 'curse', chance = '{curse}' }}"
    );
    let answer = table(&format!("tables.t.rows = [{rows}]"))
        .wait("got(gem) > 0 and got(curse) == 0", None, &Budget::default())
        .unwrap();
    let ever = answer.ever();
    assert!(ever.low() < 0.5 && ever.high() > Some(0.5), "{ever} does not straddle the mark");
    answer.wait().p50().cloned()
}

#[test]
fn a_race_has_a_median_only_if_it_is_won_more_often_than_not() {
    assert_eq!(median(GEM, &format!("({GEM}) * (1 + 1e-50)")), None);
    assert_eq!(median(GEM, GEM), None);

    let odds = Ratio::ONE - ratio("1e-50");
    let (mut rolls, mut waiting, mut won) = (0, Ratio::ONE, Ratio::ZERO);
    while won < ratio("1/2") {
        let gem = ratio("1/4") + Ratio::from(rolls) / (ratio("1e30") + ratio("7"));
        won += &waiting * &gem;
        waiting *= Ratio::ONE - &gem - gem * &odds;
        rolls += 1;
    }
    assert_eq!(median(GEM, &format!("({GEM}) * (1 - 1e-50)")), Some(rolls.into()));
}

#[test]
fn a_guarantee_is_the_median_only_if_half_of_all_runs_keep_it() {
    let gem = format!("if(since(gem) == 0, 0, if(since(gem) >= 299, 1, {GEM}))");
    let curse = |first: &str| format!("if(since(gem) == 0, {first}, 0)");
    assert_eq!(median(&gem, &curse("1/2")), Some(300.into()));
    assert_eq!(median(&gem, &curse("1/2 + 1e-60")), None);
}

#[test]
fn a_race_whose_rolls_have_only_bounds_is_answered_without_a_median() {
    let file = r#"
        tables.t.rows = [{ then = "a", weight = 1, count = 5000 }, { then = "b", weight = 1, count = 5000 }]
        tables.a.rows = [{ outcome = "a", chance = "1/10000" }]
        tables.b.rows = [{ outcome = "b", chance = "1/10000" }]"#;
    let answer = table(file).wait("got(a) > 0 and got(b) == 0", None, &Budget::default()).unwrap();
    assert!(answer.ever().low() < 0.5 && answer.ever().high() > Some(0.5));
    assert_eq!(answer.wait().p50(), None);
}

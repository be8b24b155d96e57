//! The examples that remember, against figures that independent scripts found from their rules.

use oddsmith::{Budget, Player, Ratio, Rules, Stream, Table, WaitCurve};

use crate::assert_near;
use crate::common::ratio;

fn example(name: &str, stats: &[(&str, &str)]) -> Table {
    let rules =
        Rules::load(format!("{}/examples/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let scenario = stats.iter().fold(rules.scenario(), |all, (stat, value)| all.set(stat, *value));
    scenario.build().unwrap().main_table().unwrap()
}

fn wait(name: &str, goal: &str) -> WaitCurve {
    example(name, &[]).wait(goal, Some(40), &Budget::default()).unwrap()
}

#[track_caller]
fn assert_rounds_to(found: f64, expected: &str) {
    let places = expected.len() - expected.find('.').unwrap() - 1;
    assert_eq!(format!("{found:.places$}"), expected);
}

#[test]
fn star_force_takes_486_tries() {
    assert_near(wait("star_force", "star >= 22").wait().mean().unwrap(), 486.4064805449);
}

/// An item that starts again at the top costs, for each try, its whole cost over its tries.
#[test]
fn star_force_costs_more_with_safeguards() {
    let file = include_str!("../../examples/star_force.toml").to_owned()
        + "[tables.again]\nrows = [{ then = 'tap', weight = 1, do = ['star = if(star == 22, 12, star)'] }]";
    for (safeguard, cost) in [(0, 18_114_762_479.04), (1, 24_680_131_065.64)] {
        let scenario = Rules::from_toml(&file).unwrap().scenario().set("safeguard", safeguard);
        let (table, budget) =
            (scenario.build().unwrap().table("again").unwrap(), Budget::default());
        let tries = table.wait("star >= 22", None, &budget).unwrap().wait().mean().unwrap().clone();
        let each = table.odds(&budget).unwrap().value().clone();
        assert_near(&(tries.exact().unwrap() * each.exact().unwrap()).into(), cost);
    }
}

#[test]
fn capturing_radiance_gives_seven_copies_sooner() {
    let curve = wait("radiance", "got(featured) >= 7");
    let wait = curve.wait();
    assert_near(wait.mean().unwrap(), 637.0875596865);
    let percentiles = [wait.p50(), wait.p90(), wait.p99()].map(|it| it.unwrap().to_i64().unwrap());
    assert_eq!(percentiles, [640, 768, 856]);
}

#[test]
fn arknights_guarantees_its_featured_operator() {
    let odds = example("arknights", &[]).odds(&Budget::default()).unwrap();
    let featured = odds.outcome("featured").unwrap();
    assert_rounds_to(100.0 * featured.chance().value(), "1.51147");
    assert_rounds_to(featured.wait().unwrap().mean().unwrap().value(), "66.160562");
    assert_eq!(featured.wait().unwrap().max(), Some(&Ratio::from(249)));
}

#[test]
fn boxes_and_protected_prizes_have_whole_means() {
    for (name, goal, mean) in [
        ("box", "got(grand) >= 4", "602"),
        ("prizes", "got(helm) and got(boots) and got(ring) and got(amulet)", "600"),
        ("prizes", "got(ring) >= 1", "405"),
    ] {
        assert_eq!(wait(name, goal).wait().mean().unwrap().exact(), Some(&ratio(mean)), "{goal}");
    }
}

#[test]
fn a_bolt_kills_alike_by_its_state_and_by_its_damage() {
    let kill = example("bolt", &[]).kill(750, Some(40), &Budget::default()).unwrap();
    for curve in [wait("bolt", "hp <= 0"), kill] {
        assert_rounds_to(curve.wait().mean().unwrap().value(), "40.47597");
        assert_rounds_to(100.0 * curve.within().unwrap().value(), "52.2621");
    }
}

#[test]
fn any_ten_attacks_hold_three_hits() {
    let (attack, mut player) = (example("evasion", &[]), Player::new(Stream::new(1)));
    let hits: Vec<_> = (0..50).map(|_| attack.roll(&mut player).unwrap().got("hit")).collect();
    assert!(hits.windows(10).all(|ten| ten.iter().sum::<u64>() == 3));
    let odds = example("evasion", &[("to_hit", "37")]).odds(&Budget::default()).unwrap();
    assert_eq!(odds.outcome("hit").unwrap().chance().exact(), Some(&ratio("37%")));
}

#[test]
fn an_item_has_three_affixes_and_one_tier_of_each() {
    let item = example("affixes", &[]);
    let odds = item.odds(&Budget::default()).unwrap();
    let expected = odds.outcomes().iter().map(|it| it.expected().exact().unwrap().clone());
    assert_eq!(expected.sum::<Ratio>(), Ratio::from(3));
    let two_tiers = "rolls == 1 and got(life_1) + got(life_2) + got(life_3) >= 2";
    let ever = item.wait(two_tiers, None, &Budget::default()).unwrap().ever().clone();
    assert_eq!(ever.exact(), Some(&Ratio::ZERO));
}

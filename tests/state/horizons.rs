//! Memory that is finite is seen to be, and memory that is not is refused.

use oddsmith::{Budget, Error, ErrorKind, Odds};

use crate::assert_near;
use crate::common::{assert_contains, ratio, table};

fn odds(file: &str) -> Result<Odds, Error> {
    table(file).odds(&Budget::default())
}

#[test]
fn the_least_of_two_counters_is_finite() {
    let chance = "if(min(since(a), since(b)) >= 2, 50%, 5%)";
    let rows = format!(
        "{{ outcome = 'a', chance = '{chance}' }}, {{ outcome = 'b', chance = '{chance}' }}"
    );
    for outcome in odds(&format!("tables.t.rows = [{rows}]")).unwrap().outcomes() {
        assert_eq!(outcome.chance().exact(), Some(&ratio("50/271")));
    }
}

#[test]
fn a_remainder_is_finite() {
    for tenth in [
        "mod(since(ssr), 10) == 9",
        "mod(since(ssr) + 1, 10) == 0",
        "[0, 0, 0, 0, 0, 0, 0, 0, 0, 1][mod(since(ssr), 10)]",
        "mod(3 * since(ssr), 30) > 26",
        "mod(floor(since(ssr) / 5), 2) == 1 and mod(-since(ssr), 5) == 1",
        "max(mod(since(ssr) / 10, 1), 0.8) > 0.8",
    ] {
        let file = format!(
            "tables.t.rows = [{{ outcome = 'sr', chance = 'if({tenth}, 50%, 10%)' }}, {{ outcome = 'ssr', chance = '3%' }}]"
        );
        assert_near(odds(&file).unwrap().outcomes()[0].chance(), 0.134743377584);
    }
}

#[test]
fn a_variable_that_counts_is_merged_as_a_counter_is() {
    let with_counter =
        "tables.t.rows = [{ outcome = 'a', chance = 'if(since(a) >= 5, 1/2, 1/10)' }]";
    let expected = odds(with_counter).unwrap();
    for (start, is_due, miss) in [
        (0, "n >= 5", "n += 1"),
        (0, "min(n, 5) == 5", "n = n + 1"),
        (7, "n <= -3", "n -= 2"),
        (0, "n >= 5", "let m = n + 1', 'n = if(1d2 == 1, m, m)"),
    ] {
        let file = format!(
            "state = {{ n = {start}, tally = 0 }}\ntables.t.rows = [
               {{ outcome = 'a', chance = 'if({is_due}, 1/2, 1/10)', do = ['n = {start}', 'tally += 1'] }},
               {{ chance = 'rest', do = ['{miss}'] }}]"
        );
        let chance = |odds: &Odds| odds.outcomes()[0].chance().exact().cloned().unwrap();
        assert_eq!(chance(&odds(&file).unwrap()), chance(&expected), "{file}");
    }
}

#[test]
fn a_variable_without_end_is_refused_and_its_coming_roll_is_offered() {
    for (step, moves) in [("n += 1", "grows"), ("n -= 1000", "falls")] {
        let file = format!(
            "state.n = 0\ntables.t.rows = [{{ outcome = 'a', weight = 1, damage = 'n', do = ['{step}'] }}]"
        );
        let error = odds(&file).unwrap_err();
        assert_eq!((error.kind(), error.place().unwrap().line()), (ErrorKind::Limit, 1));
        assert_contains(&error.to_string(), &["the variable `n`", moves, "cap it", "next gives"]);
    }
}

#[test]
fn a_goal_that_a_total_can_run_away_from_is_refused() {
    let walk = table("tables.t.rows = [{ weight = 1, value = 1 }, { weight = 1, value = -1 }]");
    let error = walk.wait("value >= 3", None, &Budget::default()).unwrap_err();
    assert_contains(&error.to_string(), &["the value falls without end", "or value <= -"]);
    let ruin = walk.wait("value >= 3 or value <= -5", None, &Budget::default()).unwrap();
    assert_eq!(ruin.wait().mean().unwrap().exact(), Some(&ratio("15")));
}

#[test]
fn a_pity_that_no_search_could_reach_is_refused() {
    let error =
        odds("tables.t.rows = [{ outcome = 'a', chance = 'if(since(a) >= 1e12, 1, 1e-6)' }]");
    assert_contains(&error.unwrap_err().to_string(), &["since(a)", "up to 1000000000000"]);
}

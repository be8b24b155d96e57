//! What goals, totals and actions mean in a plan.

use oddsmith::{Budget, DistOptions, Loader, Ratio};

use super::{best, plan, score, solve};
use crate::exact;

const COIN: &str = "
    tables.coin.rows = [
        { outcome = 'heads', chance = '25%', value = 0.5, damage = '1d3', do = ['time += 2'] },
        { outcome = 'tails', chance = 'rest', value = 2, do = ['time += 1d2'] },
    ]
    state.time = 10
    plan.actions.flip.roll = 'coin'\n";

fn coin(until: &str, total: &str) -> String {
    format!("{COIN}plan.until = '{until}'\nplan.minimize = '{total}'")
}

#[test]
fn sums_add_no_states() {
    for (total, mean) in [
        ("rolls", "8"),
        ("value", "13"),
        ("damage", "4"),
        ("got(tails)", "6"),
        ("time", "23"),
        ("3 - (value - 2 * got(heads)) / 4 + -rolls * 2", "-61/4"),
        ("if(1 < 2, time, value * value)", "23"),
    ] {
        let solution = solve(&coin("got(heads) >= 2", total));
        assert_eq!((&*exact(solution.score()), solution.states()), (mean, 2), "{total}");
        assert_eq!(solution.variables(), ["got(heads)"]);
    }
}

#[test]
fn the_rest_is_paid_at_the_end() {
    assert_eq!(score(&coin("rolls >= 2", "got(heads) >= 1")), "7/16");
    assert_eq!(score(&coin("rolls >= 2", "value * value")), "365/32");
    assert_eq!(score(&coin("got(heads) >= 1", "rolls > 2")), "9/16");
    assert_eq!(score(&coin("got(heads) >= 1", "value + min(rolls, 2)")), "33/4");
    assert_eq!(score(&coin("got(heads) >= 1", "mod(rolls, 2)")), "4/7");
    assert_eq!(score(&coin("rolls >= 0", "time * time + 1")), "101");
}

/// With one action, a plan's mean number of actions is a mean wait.
#[test]
fn goals_are_those_of_a_wait() {
    for until in [
        "value >= 3.2",
        "damage >= 5 or rolls >= 7",
        "got(heads) >= 2 and got(tails) >= 3",
        "time >= 15 and got(heads) >= 1",
        "complete(coin)",
        "distinct(coin) == 2 and mod(rolls, 2) == 0 or rolls > 9",
    ] {
        let text = coin(until, "rolls");
        let wait = crate::common::table(&text).wait(until, None, &Budget::default()).unwrap();
        assert_eq!(solve(&text).score(), wait.wait().mean().unwrap(), "{until}");
    }
    let pity = include_str!("../../../examples/arknights.toml");
    let table = crate::common::table(pity);
    let text = format!(
        "{pity}\n[plan]\nuntil = 'got(featured) >= 1'\nminimize = 'rolls'\nactions.pull.roll = '{}'",
        table.name()
    );
    crate::assert_holds(solve(&text).score(), 66.160_562, 1e-6);
}

#[test]
fn a_sum_follows_all_that_it_reads() {
    // Nothing but the tally's step tells the counts of `since`, or those of `dry`, apart.
    let text = |step: &str| {
        format!(
            "state = {{ paid = 0, dry = 0 }}
            tables.t.rows = [
                {{ outcome = 'hit', chance = 'if(dry < 0, 0, 50%)' }},
                {{ outcome = 'miss', chance = 'rest', do = ['paid += {step}', 'dry += 1'] }},
            ]
            plan = {{ until = 'got(hit) >= 1', maximize = 'paid', actions.go.roll = 't' }}"
        )
    };
    assert_eq!(score(&text("min(dry, 2)")), "3/4");
    assert_eq!(score(&text("min(since(hit), 2)")), "3/4");
}

/// The table cannot tell two misses from more, and the sum must go on all the same.
#[test]
fn a_sum_goes_on_past_what_the_tables_tell_apart() {
    let text = |chance: &str, until: &str| {
        format!(
            "state.dry = 0
            tables.t.rows = [
                {{ outcome = 'hit', chance = '{chance}' }},
                {{ outcome = 'miss', chance = 'rest', do = ['dry += 1'] }},
            ]
            plan = {{ until = '{until}', minimize = 'dry', actions.go.roll = 't' }}"
        )
    };
    let (rising, swinging) = ("if(dry >= 2, 50%, 10%)", "if(mod(dry, 2), 50%, 0)");
    assert_eq!(score(&text(rising, "got(hit) >= 1")), "63/25");
    assert_eq!(score(&text(swinging, "got(hit) >= 1")), "3");
    for chance in [rising, swinging] {
        for until in
            ["got(hit) >= 2", "got(hit) >= 1 and dry >= 5", "got(hit) and mod(dry, 3) == 0"]
        {
            let (text, budget) = (text(chance, until), &Budget::default());
            let misses = solve(&text.replace("minimize = 'dry'", "minimize = 'got(miss)'"));
            let planned =
                plan(&text).dist("dry", &DistOptions::default().percentiles([50]), budget);
            assert_eq!(solve(&text).score(), misses.score(), "{text}");
            assert_eq!(planned.unwrap().mean(), Some(misses.score()), "{text}");
        }
    }
}

#[test]
fn a_count_stops_no_lower_than_it_starts() {
    let plan = plan(
        "state = { level = 5, done = 0 }
        [plan]
        until = 'done'
        minimize = 'level'
        actions.try = { when = 'level >= 3', do = ['level += 1', 'done = 1d2 - 1'] }",
    );
    for (plan, level) in [(plan.clone(), 5), (plan.at("level", 9).unwrap(), 9)] {
        let solution = plan.solve(&Budget::default()).unwrap();
        let levels: Vec<_> = solution.policy().filter_map(|it| it.values().next()).collect();
        assert_eq!(
            (exact(solution.score()), levels),
            ((level + 2).to_string(), vec![level.into()])
        );
    }
}

#[test]
fn steps_may_add_to_the_value_of_an_action() {
    let text = "state.level = 0
        [plan]
        until = 'level >= 2 or value >= 2.5'
        maximize = 'level - value / 100'
        actions.cheap.do = ['value += 0.75', 'level += 1d2 - 1']
        actions.dear = { when = 'value < 1', do = ['value += 2.25', 'level += 1'] }";
    let solution = solve(text);
    let values: Vec<Vec<_>> = solution.policy().map(|it| it.values().collect()).collect();
    assert_eq!(solution.variables(), ["level", "value"]);
    assert!(values.contains(&vec![Ratio::ONE, Ratio::new(9, 4)]));
    let last = plan(text).at("level", 1).unwrap().at("value", "2.25").unwrap();
    assert_eq!(exact(last.solve(&Budget::default()).unwrap().score()), "147/100");
}

#[test]
fn an_action_that_only_stalls_is_never_best() {
    let solution = solve(
        "state = { done = 0, side = 0, cost = 0 }
        [plan]
        until = 'done'
        minimize = 'cost'
        actions.wait = {}
        actions.turn.do = ['side = 1 - side']
        actions.try.do = ['cost += 1', 'done = 1d6 == 6']",
    );
    assert!(solution.actions().iter().all(|action| exact(action.score().unwrap()) == "6"));
    assert!(solution.policy().all(|decision| decision.action() == Some("try")));
}

#[test]
fn a_risk_of_never_ending_rules_an_action_out() {
    let text = "state = { at = 0, cost = 0 }
        [plan]
        until = 'at == 1'
        minimize = 'cost'
        actions.leap = { when = 'at == 0', do = ['at = if(1d1000 == 1, 2, 1)'] }
        actions.walk = { when = 'at == 0', do = ['at = 1', 'cost += 50'] }";
    let solution = plan(text).with_worth().solve(&Budget::default()).unwrap();
    assert_eq!((&*exact(solution.score()), best(&solution)), ("50", vec!["walk"]));
    assert!(solution.actions()[0].score().is_none());
    let worth: Vec<_> = solution.worth().iter().map(|it| it.worth().map(exact)).collect();
    assert_eq!(worth, [Some("0".into()), None]);
}

/// An action that the policy never takes needs no solve, unless it keeps the plan from waiting.
#[test]
fn worth_is_that_of_a_file_without_the_action() {
    let head = "state.hp = 6\n[plan]\nuntil = 'hp <= 0'\nminimize = 'value'\n";
    let actions = [
        "actions.smash = { cooldown = 2, do = ['hp -= 3', 'value += 1'] }",
        "actions.jab = { when = 'hp == 3', do = ['hp -= 1d2', 'value += 50'] }",
        "actions.hire = { when = 'hp == 6', do = ['hp = 0', 'value += 20'] }",
        "actions.rest = { when = 'hp == 6', do = ['value += 1'] }",
    ];
    let solution = plan(&(head.to_owned() + &actions.join("\n"))).with_worth();
    let solution = solution.solve(&Budget::default()).unwrap();
    let worth: Vec<_> = solution.worth().iter().map(|it| exact(it.worth().unwrap())).collect();
    assert_eq!(worth, ["0", "-18", "32", "0"]);
    for (gone, worth) in solution.worth().iter().enumerate() {
        let others = [&actions[..gone], &actions[gone + 1..]].concat().join("\n");
        assert_eq!(worth.without(), Some(solve(&(head.to_owned() + &others)).score()));
    }
}

#[test]
fn uses_and_cooldowns_count_actions() {
    let text = "state.hp = 12
        [plan]
        until = 'hp <= 0'
        minimize = 'rolls'
        actions.jab.do = ['hp -= 1']
        actions.smash = { cooldown = 2, do = ['hp -= 3'] }
        actions.bomb = { uses = 1, do = ['hp -= 2'] }";
    // Smash, bomb, jab, smash, jab, jab, and one more.
    assert_eq!(score(text), "7");
    let solve = |plan: oddsmith::Plan| exact(plan.solve(&Budget::default()).unwrap().score());
    assert_eq!(solve(plan(text).at("uses.bomb", 2).unwrap()), "6");
    // With nothing else to do, it waits.
    assert_eq!(score(&text.replace("actions.jab.do = ['hp -= 1']", "")), "5");
}

#[test]
fn each_value_of_a_for_is_an_action_under_the_chosen_stats() {
    let text = "stats.cards = 3
        state = { sum = 0, cost = 0 }
        [plan]
        until = 'sum >= 5'
        minimize = 'rolls'
        actions.play = { for = ['n in 1..cards', 'times in [1, 0]'], uses = 'times', do = ['sum += n'] }";
    let solution = solve(text);
    let names: Vec<_> = solution.actions().iter().map(|it| it.action()).collect();
    assert_eq!((&*exact(solution.score()), names), ("2", vec!["play 1 1", "play 2 1", "play 3 1"]));
    let document = Loader::new().load_bytes("plan.toml", text.as_bytes()).unwrap();
    let scenario = document.rules().scenario().set("cards", 5).build().unwrap();
    let more = document.plan().unwrap().in_scenario(&scenario).unwrap().solve(&Budget::default());
    assert_eq!(best(&more.unwrap()), ["play 5 1"]);
}

/// Buying and selling earn and cost, and nothing on the whole.
#[test]
fn a_loop_that_breaks_even_has_a_score() {
    let text = "state = { held = 0, done = 0, gold = 0 }
        [plan]
        until = 'done'
        maximize = 'gold'
        actions.buy = { when = 'not held', do = ['held = 1', 'gold -= 10'] }
        actions.sell = { when = 'held', do = ['held = 0', 'gold += 10'] }
        actions.leave.do = ['done = 1']";
    let solution = solve(text);
    assert_eq!((&*exact(solution.score()), best(&solution)), ("0", vec!["leave"]));
}

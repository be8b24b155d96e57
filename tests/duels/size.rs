//! Duels that are too large for a brute force: the shortcuts against the long way, and the limits.

use std::collections::HashMap;
use std::ops::ControlFlow;

use oddsmith::{Budget, Decision, DuelSolution, Error, ErrorKind, Loader, Quantity};

use crate::common::Random;
use crate::{duel, solve};

/// Skills with cooldowns and uses, a charge that only one of them reads, and healing that joins
/// most states in one loop.
fn skirmish(random: &mut Random, health: usize) -> String {
    let mut below = |bound| random.below(bound);
    format!(
        "[duel]
         state = {{ hp = {health}, charge = 0 }}
         win = 'foe.hp <= 0'
         each_turn = ['me.charge = min(1, me.charge + {})']
         actions.strike.do = ['foe.hp -= 1d{} - 1']
         actions.heal = {{ cooldown = {}, do = ['me.hp = min({health}, me.hp + {})'] }}
         actions.bomb = {{ uses = 1, cooldown = {}, do = ['foe.hp -= 3 + 2 * me.charge'] }}\n",
        ["1", "1d2 - 1"][below(2)],
        7 + below(3),
        1 + below(2),
        2 + below(3),
        below(3),
    )
}

/// The same rules, in which the sides are not seen to be alike, and each has these actions.
fn unlike(text: &str, actions: [&[&str]; 2]) -> String {
    let [first, second] = actions;
    format!(
        "{text}sides.first = {{ actions = {first:?}, win = 'foe.hp < 1' }}\nsides.second.actions = {second:?}"
    )
}

#[track_caller]
fn assert_overlap(a: &Quantity, b: &Quantity, text: &str) {
    let (a_high, b_high) = (a.high().unwrap(), b.high().unwrap());
    assert!(a.low() <= b_high && b.low() <= a_high && a_high - a.low() <= 1e-9, "{a}, {b}: {text}");
}

const ALL: [&str; 3] = ["strike", "heal", "bomb"];

#[test]
fn like_sides_have_the_states_and_scores_of_unlike_ones() {
    let mut random = Random(1);
    for _ in 0..2 {
        let text = skirmish(&mut random, 26);
        let start = |text: &str| duel(text).at("foe.hp", 22).unwrap().solve(&Budget::default());
        let (like, plain) = (start(&text).unwrap(), start(&unlike(&text, [&ALL; 2])).unwrap());
        assert!(like.states() > 20_000, "{} states in {text}", like.states());
        assert_eq!(
            (like.states(), like.policy().count()),
            (plain.states(), plain.policy().count())
        );
        let scores: HashMap<_, _> =
            plain.policy().map(|it| ((it.side(), it.values().to_vec()), it)).collect();
        for decision in like.policy().step_by(7) {
            let other = &scores[&(decision.side(), decision.values().to_vec())];
            assert_overlap(&decision.score(), &other.score(), &text);
            assert_eq!(decision.action(), other.action(), "{:?} of {text}", decision.values());
        }
    }
}

#[test]
fn an_action_is_worth_what_the_duel_without_it_says() {
    let mut random = Random(2);
    for health in [6, 7, 20] {
        let text = skirmish(&mut random, health);
        let solution = duel(&text).with_worth().solve(&Budget::default()).unwrap();
        for (place, worth) in solution.worth().iter().enumerate() {
            let fewer: Vec<_> = ALL.into_iter().filter(|&it| it != worth.action()).collect();
            let is_first = place < ALL.len();
            let plain =
                solve(&unlike(&text, if is_first { [&fewer, &ALL] } else { [&ALL, &fewer] }));
            let score = if is_first { plain.score().value() } else { 1.0 - plain.score().value() };
            assert!((worth.without().value() - score).abs() < 1e-11, "{worth:?} of {text}");
        }
    }
}

/// Without `smash` the rage grows for ever, and nothing reads it.
#[test]
fn what_only_a_missing_action_reads_adds_no_states() {
    let text = "[duel]
        state = { hp = 9, rage = 0 }
        win = 'foe.hp <= 0'
        sides = { hero.actions = ['claw'], boss = { scripted = true, actions = ['smash', 'roar'] } }
        actions.claw.do = ['foe.hp -= 1d3 - 1']
        actions.smash = { when = 'me.rage >= 1', do = ['me.rage = 0', 'foe.hp -= 3'] }
        actions.roar.do = ['me.rage += 1']";
    let solution = duel(text).with_worth().solve(&Budget::default().max_states(1000)).unwrap();
    assert_eq!(crate::exact(solution.worth()[1].without()), "0");
}

/// Holds each line of a policy to that of the same duel with a `win` that reads `all` variables.
#[track_caller]
fn assert_merging_changes_nothing(rules: &str, all: &str) {
    let [merged, plain] =
        ["0", all].map(|read| solve(&format!("[duel]\nwin = 'foe.hp <= 0 * ({read})'\n{rules}")));
    let lines = |solution: &DuelSolution| -> HashMap<_, _> {
        let line = |it: Decision<'_>| (it.action().map(str::to_owned), it.score().value());
        solution
            .policy()
            .map(|it| ((it.side().to_owned(), it.values().to_vec()), line(it)))
            .collect()
    };
    let (merged, plain) = (lines(&merged), lines(&plain));
    assert_eq!(merged.len(), plain.len());
    for (state, (action, score)) in merged {
        assert!(action == plain[&state].0 && (score - plain[&state].1).abs() < 1e-12, "{state:?}");
    }
}

/// Each action overwrites `mark`, but an empty range leaves none, and the pass keeps it.
#[test]
fn what_outlasts_a_pass_still_matters() {
    let rules = "state = { hp = 7, ammo = 1 }
        shared = { mark = 0, die = 0 }
        sides = { a.actions = ['shoot'], b.actions = ['hex'] }
        actions.shoot = { for = ['n in 1..min(1, me.ammo)'], do = ['me.ammo -= n', 'foe.hp -= 4', 'mark = 0'] }
        actions.hex.do = ['die = 1d3', 'foe.hp -= mark', 'mark = die', 'me.hp -= 1']";
    assert_merging_changes_nothing(rules, "mark + die");
}

#[test]
fn every_state_has_its_action_however_many_can_be_spent() {
    let mut rules = "state = { hp = 12 }
        shared = { mood = 0, die = 0 }
        sides = { a = {}, b = { actions = ['hit'], state = { hp = 13 } } }
        actions.hit = { when = 'me.hp == 99', do = 'me.hp = 1' }
        actions.bomb = { uses = 1, do = 'foe.hp -= 1 + mood' }\n"
        .to_owned();
    for dart in 0..10 {
        rules += &format!(
            "actions.d{dart} = {{ uses = 1, do = ['foe.hp -= 1', 'mood = 1d3 - 1', 'die = {dart} > 4'] }}\n"
        );
    }
    assert_merging_changes_nothing(&rules, "mood + die");
}

/// Solves a duel of these rules, and is cancelled if it finds many states.
fn soon(rules: &str) -> Result<DuelSolution, Error> {
    let budget = Budget::default().on_progress(|progress| match progress.done() < 150_000 {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    });
    duel(&format!("[duel]\nstate = {{ hp = 20 }}\nshared = {{ turns = 0 }}\n{rules}"))
        .solve(&budget)
}

const FIGHT: &str = "win = 'foe.hp <= 0'\nactions.hit.do = 'foe.hp -= 1d6 - 1'";

#[test]
fn growth_without_end_is_proved_long_before_the_limit() {
    for (rules, parts) in [
        ("actions.heal.do = 'me.hp += 5'", ["repeat `heal`", ".hp = clamp("]),
        ("actions.heal = { cooldown = 3, do = 'me.hp = me.hp + 1d8' }", ["`heal`", ".hp = clamp("]),
        ("each_turn = 'turns += 1'", ["repeat `each_turn`", "growing: `turns` (0 to "]),
        (
            "each_turn = 'turns -= 1'
             actions.bolt = { when = 'mod(turns, 3) == 0', do = 'foe.hp -= if(turns < -9, 4, 3)' }",
            ["`each_turn`", "growing: `turns` (-"],
        ),
    ] {
        let error = soon(&format!("{FIGHT}\n{rules}")).unwrap_err();
        let shown = format!("{error} {}", error.hint().unwrap_or_default());
        assert_eq!(error.kind(), ErrorKind::Limit, "{rules}: {shown}");
        assert!(
            parts.iter().all(|part| shown.contains(part)) && !shown.contains("raise"),
            "{shown}"
        );
    }
}

/// No blow can be repeated but the one that misses.
#[test]
fn growth_that_feeds_the_blows_is_proved_by_a_miss() {
    for blow in [
        "do = ['let hit = 1d2 - 1', 'foe.hp -= hit * (1d4 + turns)']",
        "roll = 'swing', do = 'foe.hp -= if(got(hit), 1d4 + turns, 0)'",
    ] {
        let error = soon(&format!(
            "win = 'foe.hp <= 0'\neach_turn = 'turns += 1'\nactions.hit = {{ {blow} }}
             [tables.swing]\nrows = [{{ outcome = 'hit', chance = '70%' }}]"
        ));
        let shown = error.unwrap_err().to_string();
        assert!(shown.contains("without end; still growing: `turns`"), "{shown}");
    }
}

#[test]
fn growth_that_ends_late_is_not_refused() {
    let small = "win = 'foe.hp <= 17'\nactions.hit.do = 'foe.hp -= 1d2 - 1'";
    for rules in [
        format!("{small}\neach_turn = ['turns += 1', 'foe.hp -= 3 * (turns == 2500)']"),
        format!("{small}\neach_turn = ['turns += 1', 'turns = min(turns, 2500)']"),
        format!("{small}\neach_turn = 'turns = turns + (turns < 2500)'"),
        format!("{small}\nactions.wait = {{ when = 'turns != 1200', do = 'turns += 1' }}"),
        format!(
            "{small}\nactions.wait = {{ for = ['n in 1..min(1, 1200 - turns)'], do = 'turns += n' }}"
        ),
        "win = 'foe.hp <= 17'\neach_turn = 'turns += 1'
         actions.hit.do = ['let hit = 1d2 - 1 + (turns > 2500)', 'foe.hp -= hit']"
            .to_owned(),
        "win = 'turns == 20000'\nactions.wait.do = 'turns += 1'".to_owned(),
    ] {
        assert!(soon(&rules).unwrap().states() >= 20_000, "{rules}");
    }
}

/// The states of a plan that bets with the table `bet`, or its error and cure.
fn betting(rows: [&str; 2], until: &str, budget: Budget) -> Result<u64, String> {
    let [win, lose] = rows;
    let text = format!(
        "state = {{ gold = 0 }}
         tables.bet.rows = [{{ outcome = 'win', {win} }}, {{ outcome = 'lose', chance = 'rest', {lose} }}]
         plan = {{ until = '{until}', minimize = 'rolls', actions.bet.roll = 'bet' }}"
    );
    let plan = Loader::new().load_bytes("plan.toml", text.as_bytes()).unwrap().plan().unwrap();
    let shown = |error: Error| format!("{error} {}", error.hint().unwrap_or_default());
    plan.solve(&budget).map(|solution| solution.states()).map_err(shown)
}

#[test]
fn growth_in_a_table_is_proved_if_it_has_no_end() {
    let even = "chance = '60%', do = 'gold += 1'";
    let budget = || Budget::default().max_states(100_000);
    for (rows, until, named) in [
        ([even, "do = 'gold -= 1'"], "gold >= 10", "`gold` (-"),
        (
            ["chance = 'if(gold < -5, 70%, 60%)', do = 'gold += 1'", "do = 'gold = gold - 1d2'"],
            "gold >= 10",
            "`gold` (-",
        ),
        (["chance = '60%'", ""], "got(win) - got(lose) >= 3", "`got("),
    ] {
        let shown = betting(rows, until, budget()).unwrap_err();
        assert!(
            ["the plan passes", "repeat `bet`", named].iter().all(|it| shown.contains(it)),
            "{shown}"
        );
    }
    for rows in [
        [even, "do = 'gold = max(-20000, gold - 1)'"],
        [even, "do = 'gold -= gold > -20000'"],
        [even, "do = 'gold -= 1', count = 'gold > -20000'"],
        ["chance = 'if(gold <= -20000, 100%, 60%)', do = 'gold += 1'", "do = 'gold -= 1'"],
    ] {
        // It is the solver that stops, so all states were found.
        let shown = betting(rows, "gold >= 10", budget().max_work(1))
            .map_or_else(|it| it, |it| it.to_string());
        assert!(shown == "20010" || shown.contains("max_work"), "{shown}");
    }
    let capped = [even, "do = 'gold = max(-20000, gold - 1)'"];
    let shown = betting(capped, "gold >= 10", budget().max_states(1000)).unwrap_err();
    assert!(shown.contains("multiplied by `gold`") && !shown.contains("clamp"), "{shown}");
}

#[test]
fn a_finite_duel_is_refused_for_what_multiplies_its_states() {
    let text = skirmish(&mut Random(3), 30);
    let refusal = |budget: Budget| {
        let error = duel(&text).solve(&budget).unwrap_err();
        format!("{error} {}", error.hint().unwrap_or_default())
    };
    for (budget, limit) in [
        (Budget::default().max_states(20_000), "max_states"),
        (Budget::default().max_bytes(200_000), "max_bytes"),
        (Budget::default().max_bytes(1_500_000), "max_bytes"),
    ] {
        let shown = refusal(budget);
        let parts =
            ["multiplied by `", ".hp` (", "the cooldowns (", "`hp` in coarser steps", limit];
        assert!(
            parts.iter().all(|part| shown.contains(part)) && !shown.contains("clamp"),
            "{shown}"
        );
    }
    assert!(refusal(Budget::default().max_work(50_000)).contains("max_work"));
}

/// Moves that there is no room to keep are made again.
#[test]
fn a_lower_limit_on_bytes_changes_no_figure() {
    let strikes = duel(include_str!("../../examples/strikes.toml")).set("health", 200).unwrap();
    let [free, tight] = [Budget::default(), Budget::default().max_bytes(2_500_000)]
        .map(|budget| strikes.solve(&budget).unwrap());
    assert_eq!((free.score(), free.states()), (tight.score(), tight.states()));
}

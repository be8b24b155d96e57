//! The meaning of each key, on duels small enough to work out on paper.

use oddsmith::{Budget, DuelSolution, Loader};

use crate::{duel, exact, solve};

fn score(text: &str) -> String {
    exact(solve(text).score())
}

fn results(solution: &DuelSolution) -> [String; 3] {
    [solution.win(), solution.draw(), solution.lose()].map(exact)
}

fn best(solution: &DuelSolution) -> Vec<&str> {
    solution
        .actions()
        .iter()
        .filter(|action| action.is_best())
        .map(|action| action.action())
        .collect()
}

/// The most points that the first side can make in so many turns with one action.
fn points(turns: u32, action: &str) -> u32 {
    let reaches = |goal: &u32| {
        let text = format!(
            "[duel]
             state = {{ points = 0 }}
             sides.runner = {{ win = 'me.points >= {goal}' }}
             sides.clock = {{ win = 'me.points >= {turns}', each_turn = ['me.points += 1'], actions = [] }}
             actions.act = {{ do = ['me.points += 1'], {action} }}"
        );
        score(&text) == "1"
    };
    (1..20).take_while(reaches).count() as u32
}

#[test]
fn a_cooldown_of_three_allows_every_fourth_turn() {
    assert_eq!([1, 4, 5, 8, 9].map(|turns| points(turns, "cooldown = 3")), [1, 1, 2, 2, 3]);
    assert_eq!([points(5, "cooldown = 1"), points(5, "cooldown = 0")], [3, 5]);
}

#[test]
fn uses_and_again() {
    assert_eq!(
        [points(9, "uses = 4"), points(9, "uses = 0"), points(1, "uses = 4, again = true")],
        [4, 0, 4]
    );
    // A cooldown also holds for the rest of the turn, and a side with nothing left passes.
    assert_eq!(points(3, "cooldown = 1, again = true"), 2);
    assert_eq!(points(2, "again = 'mod(me.points, 3) != 0'"), 6);
    assert_eq!(points(9, "when = 'me.points < 2'"), 2);
}

#[test]
fn each_turn_runs_once_a_turn_and_win_is_tested_after_it() {
    let poison = |again: &str| {
        format!(
            "[duel]\nstate = {{ hp = 2 }}\nwin = 'foe.hp <= 0'\neach_turn = 'me.hp -= 1'\nactions.hit = {{ do = 'foe.hp -= 0', {again} }}"
        )
    };
    assert_eq!(score(&poison("")), "0");
    let solution = duel(&poison("uses = 5, again = true"))
        .at("me.hp", 3)
        .unwrap()
        .solve(&Budget::default())
        .unwrap();
    assert_eq!(exact(solution.score()), "1");
    // The win comes before the foe's next `each_turn` can heal it.
    assert_eq!(
        score(
            "[duel]\nstate = { hp = 1 }\nwin = 'foe.hp <= 0'\neach_turn = 'me.hp = 1'\nactions.hit.do = 'foe.hp -= 1'"
        ),
        "1"
    );
}

#[test]
fn winning_together_and_endless_play_are_draws() {
    let blast = "[duel]\nstate = { hp = 1 }\nwin = 'foe.hp <= 0'\nactions.blast.do = ['foe.hp = 0', 'me.hp = 1d4 - 1']";
    assert_eq!(results(&solve(blast)), ["3/4", "1/4", "0"]);
    assert_eq!(score(blast), "7/8");
    let idle = solve("[duel]\nwin = 'false'");
    assert_eq!(
        (results(&idle), idle.states(), idle.actions().len()),
        (["0", "1", "0"].map(String::from), 2, 0)
    );
    assert_eq!(results(&solve("[duel]\nwin = 'true'")), ["0", "1", "0"]);
}

#[test]
fn an_action_that_only_postpones_a_win_is_not_best() {
    for wait in ["{}", "{ uses = 2 }", "{ again = true }"] {
        let solution = solve(&format!(
            "[duel]\nstate = {{ hp = 2 }}\nwin = 'foe.hp <= 0'\nsides.a = {{}}\nsides.b.actions = []
             actions.wait = {wait}\nactions.poke.do = 'foe.hp -= 1'\nactions.kill.do = 'foe.hp -= 2'\nactions.slay.do = 'foe.hp -= 3'"
        ));
        assert!(solution.actions().iter().all(|action| exact(action.score()) == "1"));
        assert_eq!(best(&solution), ["kill"]);
    }
}

#[test]
fn a_side_that_is_behind_stalls_if_it_can() {
    let solution = solve(
        "[duel]\nstate = { hp = 1 }\nwin = 'foe.hp <= 0'
        actions.gamble.do = ['me.hp = 1d3 == 1', 'foe.hp = not me.hp']\nactions.wait = {}",
    );
    assert_eq!((best(&solution), results(&solution)[1].as_str()), (vec!["wait"], "1"));
    assert_eq!(exact(solution.actions()[0].score()), "1/3");
}

#[test]
fn dice_in_each_turn_come_before_the_choice() {
    let solution = solve(
        "[duel]\nshared = { coin = 0, end = 0 }\neach_turn = 'coin = 1d4'\nsides.a.win = 'end == 1'\nsides.b.win = 'end == 2'
         actions.low.do = 'end = if(coin == 1, 1, 2)'\nactions.high = { when = 'coin > 1', do = 'end = if(coin > 2, 1, 2)' }",
    );
    assert_eq!(exact(solution.score()), "3/4");
    assert_eq!(
        solution.actions().iter().map(|action| exact(action.score())).collect::<Vec<_>>(),
        ["1/4", "3/4"]
    );
    assert!(best(&solution).is_empty());
}

#[test]
fn lets_keep_their_dice_and_may_be_fractions() {
    let one_go = |steps: &str| {
        score(&format!(
            "[duel]\nshared = {{ x = -1 }}\nsides.a.win = 'x == 1'\nsides.b.win = 'x == 0'\nactions.go.do = [{steps}]"
        ))
    };
    assert_eq!(one_go("'let d = 1d6', 'x = d == d'"), "1");
    assert_eq!(one_go("'x = 1d6 == 1d6'"), "1/6");
    assert_eq!(
        one_go("'let a = 1d6 / 2', 'let b = 1d6', 'a += 1d2', 'let b = b / 2', 'x = a - b >= 4'"),
        "1/24"
    );
    // Listing the ways one by one would take 6^30 steps.
    assert_eq!(
        one_go(&format!(
            "'let sum = 0', {} 'x = mod(sum, 3) == 0'",
            "'let d = 1d6', 'sum += d', ".repeat(30)
        )),
        "1/3"
    );
}

const SCRIPT: &str = "
    [duel]
    shared = { end = 0, mood = 0 }
    sides.boss = { scripted = true, win = 'end == 1', actions = ['rage', 'claw', 'slip', 'sulk'] }
    sides.hero = { win = 'end == 2', actions = [] }
    actions.rage = { when = 'mood == 1', do = 'end = if(1d5 == 1, 1, 2)' }
    actions.claw = { when = 'mood < 3', weight = '3 - 3 * (mood == 2)', do = 'end = 1' }
    actions.slip = { when = 'mood < 3', weight = 1, do = 'end = 2' }
    actions.sulk.do = 'end = if(1d7 == 1, 1, 2)'";

#[test]
fn a_script_takes_the_first_available_action_or_picks_by_weight() {
    let in_mood =
        |mood: i64| duel(SCRIPT).at("mood", mood).unwrap().solve(&Budget::default()).unwrap();
    assert_eq!([0, 1, 2, 3].map(|mood| exact(in_mood(mood).score())), ["3/4", "1/5", "0", "1/7"]);
    assert_eq!(best(&in_mood(1)), ["rage"]);
    assert_eq!(
        in_mood(0).actions().iter().map(|action| exact(action.score())).collect::<Vec<_>>(),
        ["1", "0"]
    );
    // A side that chooses pays no heed to weights.
    assert_eq!(score(&SCRIPT.replace("scripted = true", "scripted = false")), "1");
}

#[test]
fn worth_is_what_a_side_loses_without_an_action() {
    let solution = duel(SCRIPT).with_worth().solve(&Budget::default()).unwrap();
    let worth: Vec<_> = solution
        .worth()
        .iter()
        .map(|it| format!("{} {} {} {}", it.side(), it.action(), it.without(), it.worth()))
        .collect();
    assert_eq!(
        worth,
        ["boss rage 3/4 0", "boss claw 0 3/4", "boss slip 1 -1/4", "boss sulk 3/4 0"]
    );
    let solution = duel(include_str!("../../examples/piglet.toml"))
        .with_worth()
        .solve(&Budget::default())
        .unwrap();
    let worth: Vec<_> = solution
        .worth()
        .iter()
        .map(|it| format!("{} {} {}", it.side(), it.action(), it.worth()))
        .collect();
    assert_eq!(worth, ["first flip 4/7", "first hold 0", "second flip 3/7", "second hold 0"]);
}

/// The first hit wins, so with chances p and q the score is p / (p + q - pq).
const RACE: &str = "
    stats = { skill = 2, aim = 'skill / 10' }
    buffs.focus.add = { aim = '10%' }
    tables.shot.rows = [{ outcome = 'hit', chance = 'aim' }]
    [duel]
    state = { hp = 1 }
    win = 'foe.hp <= 0'
    actions.shoot = { roll = 'shot', do = 'foe.hp -= got(hit)' }";

#[test]
fn a_side_has_its_own_stats() {
    let sides =
        |a: &str, b: &str| format!("{RACE}\nsides.a.stats = {{ {a} }}\nsides.b.stats = {{ {b} }}");
    assert_eq!(score(RACE), "5/9");
    assert_eq!(score(&sides("skill = 5", "")), "5/6");
    assert_eq!(score(&sides("aim = 'level / 10', level = 5", "aim = 'aim * 2'")), "5/7");
    let set = |text: &str, stat: &str| {
        duel(text).set(stat, 5).unwrap().solve(&Budget::default()).unwrap()
    };
    assert_eq!(
        ["skill", "me.skill", "foe.skill", "second.skill"]
            .map(|stat| exact(set(RACE, stat).score())),
        ["2/3", "5/6", "1/3", "1/3"]
    );
    let kept = set(&sides("skill = 2", ""), "skill");
    assert_eq!((exact(kept.score()).as_str(), kept.notes().len()), ("1/3", 1));
    assert_eq!(exact(set(&sides("skill = 1", "skill = 3"), "skill").score()), "2/3");
}

#[test]
fn a_scenario_of_another_document_is_refused() {
    let load = |name: &str| Loader::new().load(format!("examples/{name}.toml")).unwrap();
    let other = |name| load(name).rules().scenario().build().unwrap();
    let errors = [
        ("duel", load("duel").duel().unwrap().in_scenario(&other("duel")).err()),
        ("plan", load("star_force").plan().unwrap().in_scenario(&other("star_force")).err()),
        ("game", load("fibonacci").game().unwrap().in_scenario(&other("fibonacci")).err()),
        ("document", load("attack").check(&other("attack"), &[], &Budget::default()).err()),
    ];
    for (noun, error) in errors {
        let expected = format!("the scenario belongs to other rules than the {noun}");
        assert_eq!(error.unwrap().message(), expected);
    }
}

#[test]
fn with_replaces_a_base_and_buffs_count_once() {
    let focused = |with: &str| {
        let text = RACE.replace("roll = 'shot'", &format!("roll = 'shot', with = {{ {with} }}"));
        let document = Loader::new().load_bytes("duel.toml", text.as_bytes()).unwrap();
        let scenario = document.rules().scenario().buff("focus").build().unwrap();
        exact(
            document
                .duel()
                .unwrap()
                .in_scenario(&scenario)
                .unwrap()
                .solve(&Budget::default())
                .unwrap()
                .score(),
        )
    };
    assert_eq!(
        ["", "aim = '40%'", "aim = 'aim + 20%'", "skill = '2 * foe.skill * me.hp'"].map(focused),
        ["10/17", "2/3", "2/3", "2/3"]
    );
}

#[test]
fn each_side_has_its_own_memory() {
    let race = |table: &str| {
        RACE.replace("tables.shot.rows = [{ outcome = 'hit', chance = 'aim' }]", table)
    };
    // The first side wins if its card comes no later than the second's: 6 of 9 orders.
    let bag = race(
        "tables.shot = { mode = 'bag', rows = [{ outcome = 'hit', weight = 1 }, { weight = 2 }] }",
    );
    assert_eq!(score(&bag), "2/3");
    let pity =
        race("tables.shot.rows = [{ outcome = 'hit', chance = 'if(since(hit) >= 1, 100%, 50%)' }]");
    assert_eq!(score(&pity), "3/4");
    assert_eq!(
        exact(
            duel(&pity)
                .at("foe.since.shot.hit", 7)
                .unwrap()
                .solve(&Budget::default())
                .unwrap()
                .score()
        ),
        "1/2"
    );
    // A counter that can grow for ever is finite as far as its formulas can tell.
    let capped =
        race("tables.shot.rows = [{ outcome = 'hit', chance = 'if(since(hit) >= 1, 50%, 0%)' }]");
    assert_eq!(score(&capped), "2/3");
}

/// `practise` cannot tell 1 miss from 4, and `shoot`, which comes to light later, can.
#[test]
fn a_counter_serves_every_roll_that_reads_it() {
    let solution = solve(
        "stats = { pity = 1, aim = 0 }
         tables.shot.rows = [{ outcome = 'hit', chance = 'if(since(hit) >= pity, aim, 0)' }]
         [duel]
         state = { turn = 0, hits = 0 }
         sides.a = { win = 'me.hits', each_turn = 'me.turn += 1' }
         sides.b = { win = 'foe.turn > 5', actions = [] }
         actions.practise = { when = 'me.turn < 5', roll = 'shot' }
         actions.shoot = { when = 'me.turn == 5', roll = 'shot', with = { pity = 'me.turn - 1', aim = 0.9 }, do = 'me.hits = got(hit)' }",
    );
    assert_eq!(exact(solution.score()), "9/10");
}

#[test]
fn a_roll_gives_its_damage_and_counts_together() {
    let solution = solve(
        "tables.volley.rows = [{ outcome = 'arrow', weight = 1, count = '1d2', then = 'head' }]
         tables.head.rows = [{ outcome = 'barb', weight = 1, damage = 1.5 }, { weight = 1 }]
         [duel]
         shared = { x = -1 }
         sides.a.win = 'x == 1'
         sides.b.win = 'x == 0'
         actions.go = { roll = 'volley', do = 'x = got(arrow) == 2 and damage == 1.5 * got(barb) and damage > 0' }",
    );
    assert_eq!(exact(solution.score()), "3/8");
}

#[test]
fn a_state_may_need_many_words() {
    for variables in [1, 3, 6, 30] {
        let state: Vec<_> = (0..variables).map(|each| format!("v{each} = {each}")).collect();
        let steps: Vec<_> =
            (0..variables).map(|each| format!("'me.v{each} = -1000 * me.v{each} - die'")).collect();
        let last = variables - 1;
        let text = format!(
            "[duel]\nstate = {{ {} }}\nwin = 'me.v{last} > 1000000 * {last} + 1500'\nactions.go = {{ uses = 2, do = ['let die = 1d2', {}] }}",
            state.join(", "),
            steps.join(", ")
        );
        assert_eq!(results(&solve(&text)), ["1/2", "1/4", "1/4"], "{variables}");
    }
}

#[test]
fn a_curve_equals_starting_at_each_point() {
    let pig = duel(include_str!("../../examples/pig.toml")).set("goal", 8).unwrap();
    let solution =
        pig.clone().with_curve(Some("foe.banked")).unwrap().solve(&Budget::default()).unwrap();
    assert_eq!(solution.states(), pig.solve(&Budget::default()).unwrap().states());
    let (variable, points) = solution.curve().unwrap();
    assert_eq!((variable, points.len()), ("foe.banked", 7));
    for (value, opening) in points {
        let alone = pig.clone().at(variable, *value).unwrap().solve(&Budget::default()).unwrap();
        assert_eq!(
            (opening.score(), opening.actions()[1].score()),
            (alone.score(), alone.actions()[1].score())
        );
    }
}

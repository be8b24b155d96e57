//! Duels whose tables have state, lists and rows without repeats.

use oddsmith::{Budget, Duel, DuelSolution, Loader, Ratio, Result};

use crate::common::{assert_contains, ratio};
use crate::model::{Memory, Totals, Ways};
use crate::random::{for_many, start};

fn duel(text: &str) -> Result<Duel> {
    Loader::new().load_bytes("duel.toml", text.as_bytes())?.duel()
}

fn solve(duel: Duel) -> DuelSolution {
    duel.exact().solve(&Budget::default().max_states(100_000)).unwrap()
}

fn score(duel: Result<Duel>) -> Ratio {
    solve(duel.unwrap()).score().exact().unwrap().clone()
}

#[test]
fn a_side_rolls_as_on_all_paths() {
    type Test = (&'static str, fn(&Memory, &Totals) -> bool);
    const TESTS: &[Test] = &[
        ("dealt >= 2", |_, totals| totals.damage >= 2),
        ("mod(dealt + seen, 2) == 1", |_, totals| (totals.damage + totals.got[2]) % 2 == 1),
        ("seen == 1", |_, totals| totals.got[2] == 1),
        ("me.x + seen >= 2", |memory, totals| memory.x + totals.got[2] >= 2),
        ("me.y < seen", |memory, totals| memory.y < totals.got[2]),
    ];
    for_many(100, |model, table, random| {
        let (test, holds) = random.choose(TESTS);
        let mut text = model.toml()
            + "[duel]\nshared = { turn = 0, dealt = 0, seen = 0 }\n"
            + &format!(
                "sides.a = {{ win = 'turn == 3 and ({test})', actions = ['0', '1', '2'] }}\n"
            )
            + &format!("sides.b.win = 'turn == 3 and not ({})'\n", test.replace("me.", "foe."))
            + "sides.b.actions = []\n";
        let mut ways = start();
        for turn in 0..3 {
            let number = random.below(3);
            let names_c = table.scenario().table(&format!("t{number}"));
            names_c.ok()?.next_odds(&Budget::default()).ok()?.outcome("c")?;
            text += &format!(
                "actions.{turn} = {{ when = 'turn == {turn}', roll = 't{number}', \
                 do = ['turn += 1', 'dealt += damage', 'seen += got(c)'] }}\n"
            );
            let plain = |mut ways: Ways, ((memory, totals), chance): ((_, Totals), _)| {
                let totals = Totals { got: [0, 0, totals.got[2], 0], value: 0, ..totals };
                *ways.entry((memory, totals)).or_default() += chance;
                ways
            };
            ways = model.roll_table(number, ways)?.into_iter().fold(Ways::new(), plain);
        }
        println!("{text}");
        ways.retain(|(memory, totals), _| holds(memory, totals));
        assert_eq!(score(duel(&text)), ways.into_values().sum::<Ratio>());
        Some(())
    });
}

const RACE: &str = r#"
    stats = { first = 0, up = ["1/2", "1/3"] }
    state = { star = "first", spent = 0 }
    tables.tap.rows = [
      { outcome = "up", chance = "up[star]", do = ["star += 1", "spent += 3"] },
      { outcome = "stay", chance = "rest", do = ["spent += 1d6"] },
    ]
    [duel]
    win = "me.star >= len(up)"
    actions.tap = { roll = "tap", do = ["me.spent += 1"] }
"#;

#[test]
fn each_side_has_its_own_state_and_a_tally_adds_none() {
    let solution = solve(duel(RACE).unwrap());
    assert_eq!(solution.states(), 8);
    assert_eq!(solution.variables(), ["me.star", "foe.star"]);
    // With one step left for each, p / (1 - q^2) = 3/5.
    let last_step = ratio("3/5");
    assert_eq!(score(duel(RACE).and_then(|it| it.at("me.star", 1)?.at("foe.star", 1))), last_step);
    assert_eq!(score(duel(RACE).and_then(|it| it.set("first", 1))), last_step);
    assert_eq!(score(duel(&format!("{RACE}state.star = 1"))), last_step);
    let sides = "sides.a = { stats = { first = 1, 'up[1]' = '1/2' } }\nsides.b.state.star = 1";
    assert_eq!(score(duel(&format!("{RACE}{sides}"))), ratio("3/4"));
    let doubled = RACE.replace("roll =", "with = { 'up[1]' = 'up[1] + foe.up[1]' }, roll =");
    assert_eq!(score(duel(&doubled).and_then(|it| it.set("first", 1))), ratio("3/4"));
    assert_eq!(score(duel(RACE).and_then(|it| it.set("first", 1)?.set("me.up[1]", 1))), Ratio::ONE);
    let error = duel(&format!("{RACE}shared.star = 0")).unwrap_err().to_string();
    assert_contains(&error, &["`star` is both shared and in [state]"]);
}

#[test]
fn counts_that_repeat_or_stop_mattering_make_few_states() {
    for (state, chance, step) in [
        ("", "if(mod(since(hit), 2) == 1, 1/2, 0)", ""),
        ("state.n = 0", "if(mod(n, 2) == 1, 1/2, 0)", "'n += 1'"),
        ("state.n = 0", "if(n <= -1, 1/2, 0)", "'n -= 1'"),
    ] {
        let text = format!(
            "{state}\ntables.t.rows = [{{ outcome = 'hit', chance = '{chance}', damage = 1 }}, \
             {{ outcome = 'miss', chance = 'rest', do = [{step}] }}]\n\
             [duel]\nstate.hp = 1\nwin = 'foe.hp <= 0'\n\
             actions.go = {{ roll = 't', do = ['foe.hp -= damage'] }}"
        );
        let solution = solve(duel(&text).unwrap());
        assert_eq!(solution.score().exact(), Some(&ratio("2/3")), "{chance}");
        assert!(solution.states() <= 6, "{chance}");
    }
}

#[test]
fn one_roll_may_lower_a_variable_to_where_another_reads_it() {
    let text = r#"
        state.n = 0
        tables.up.rows = [{ outcome = "up", chance = 1, do = ["n += 9"] }]
        tables.down.rows = [{ outcome = "down", chance = 1, do = ["n = max(0, n - 4)"] }]
        tables.test.rows = [{ outcome = "won", chance = "if(n >= 3, 2/3, 1/3)" }]
        [duel]
        shared = { turn = 0, end = 0 }
        sides.a = { win = "end == 2", actions = ["up", "down", "test"] }
        sides.b = { win = "end == 1", actions = [] }
        actions.up = { when = "turn == 0", roll = "up", do = ["turn += 1"] }
        actions.down = { when = "turn == 1", roll = "down", do = ["turn += 1"] }
        actions.test = { when = "turn == 2", roll = "test", do = ["end = 1 + got(won)"] }
    "#;
    assert_eq!(score(duel(text)), ratio("2/3"));
}

//! Fights that go round for long, where iterating to a small change stops far from the answer.

use std::ops::ControlFlow;

use oddsmith::{Budget, ErrorKind};

use crate::{assert_holds, duel, exact, solve};

/// Each of 30,000 stages is left with a tiny chance, and the last is a race of two such chances.
#[test]
fn tiny_chances_get_close_bounds_in_a_large_duel() {
    for tiny in ["1e-3", "1e-12", "1e-30"] {
        let solution = solve(&format!(
            "stats = {{ luck = {tiny} }}
             tables.try.rows = [{{ outcome = 'hit', chance = 'luck' }}]
             [duel]
             state = {{ won = 0 }}
             shared = {{ stage = 0 }}
             win = 'me.won'
             sides.a = {{}}
             sides.b.stats = {{ luck = '3 * luck' }}
             actions.wait = {{}}
             actions.try = {{ roll = 'try', do = ['me.won = got(hit) and stage == 15000', 'stage = min(15000, stage + got(hit))'] }}"
        ));
        let luck: f64 = tiny.parse().unwrap();
        let (moving, waiting) = (1.0 / (4.0 - 3.0 * luck), (1.0 - 3.0 * luck) / (4.0 - 3.0 * luck));
        let score = solution.score();
        assert!(score.high().unwrap() - score.low() <= 1e-9, "{score}");
        assert!(waiting - 1e-9 <= score.value() && score.value() <= moving + 1e-9, "{score}");
    }
}

/// A gambler's ruin of 40,000 steps takes 300 million moves.
#[test]
fn a_long_tug_of_war() {
    let solution = solve(
        "[duel]
         shared = { rope = 10000 }
         sides.a.win = 'rope == 40000'
         sides.b.win = 'rope == 0'
         actions.pull.do = ['rope += uniform(-1, 1, 2)']",
    );
    assert_holds(solution.score(), 0.25, 0.0);
}

const HEALERS: &str = "
    stats = { health = 110, healing = 9, regrowth = 0 }
    [duel]
    state = { hp = 'health' }
    win = 'foe.hp <= 0'
    each_turn = ['me.hp = min(health, me.hp + regrowth)']
    actions.strike.do = ['foe.hp -= 1d20']
    actions.heal.do = ['me.hp = min(health, me.hp + healing)']";

/// Plain value iteration, which is right here after enough sweeps because damage outruns healing.
fn healers_by_iteration(health: usize, healing: usize, regrowth: usize) -> f64 {
    let mut scores = vec![vec![0.5f64; health + 1]; health + 1];
    for _ in 0..1500 {
        for (me, foe) in (1..=health).flat_map(|me| (1..=health).map(move |foe| (me, foe))) {
            let after = |me: usize, foe: usize| {
                if foe == 0 { 1.0 } else { 1.0 - scores[health.min(foe + regrowth)][me] }
            };
            let strike =
                (1..=20).map(|damage| after(me, foe.saturating_sub(damage))).sum::<f64>() / 20.0;
            scores[me][foe] = strike.max(after(health.min(me + healing), foe));
        }
    }
    scores[health][health]
}

#[test]
fn endless_healing_makes_one_large_loop() {
    let healers = duel(HEALERS).set("healing", 5).unwrap().set("regrowth", 2).unwrap();
    let solution = healers.solve(&Budget::default()).unwrap();
    assert!(solution.states() > 20_000);
    assert_holds(solution.score(), healers_by_iteration(110, 5, 2), 1e-12);
}

/// The fight lasts some 10^8 turns.
#[test]
fn regrowth_that_outruns_the_mean_damage_still_ends() {
    let mut healers = duel(HEALERS);
    for (stat, value) in [("health", 60), ("healing", 0), ("regrowth", 15)] {
        healers = healers.set(stat, value).unwrap();
    }
    let solution = healers.solve(&Budget::default()).unwrap();
    assert_holds(solution.score(), 0.500_000_007_643_693_5, 1e-15);
    assert_eq!(exact(solution.draw()), "0");
}

#[test]
fn healing_that_outruns_all_damage_is_a_draw() {
    let solution = duel(HEALERS).set("healing", 20).unwrap().solve(&Budget::default()).unwrap();
    assert_holds(solution.score(), 0.5, 0.0);
    assert_eq!([solution.win(), solution.draw(), solution.lose()].map(exact), ["0", "1", "0"]);
}

/// It takes over a hundred good rolls in a row, and yet it is certain.
#[test]
fn a_certain_win_is_exact_however_long_it_takes() {
    let solution = solve(
        "[duel]
         state = { hp = 150 }
         win = 'foe.hp <= 0'
         sides.hero.actions = ['rest', 'strike']
         sides.troll = { actions = ['regrow'], win = 'false' }
         actions.rest.do = ['me.hp = mod(me.hp + 1, 100)']
         actions.strike.do = ['foe.hp -= 1d20']
         actions.regrow.do = ['me.hp = min(150, me.hp + 19)']",
    );
    assert!(solution.states() > 20_000);
    assert_eq!([solution.score(), solution.win()].map(exact), ["1", "1"]);
    assert!(solution.actions()[1].is_best());
}

#[test]
fn a_solve_reports_progress_and_can_be_cancelled() {
    for stage in ["finding states", "solving"] {
        let budget = Budget::default().on_progress(move |progress| {
            if progress.stage() == stage {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        assert_eq!(duel(HEALERS).solve(&budget).unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

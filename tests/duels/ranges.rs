//! `for` on a duel's actions.

use oddsmith::Budget;

use crate::{duel, exact, solve};

#[test]
fn a_for_is_its_actions_written_out() {
    let head = "[duel]\nstate.hp = 7\nwin = 'foe.hp <= 0'\n";
    let keys = |n: &str| {
        format!(
            "uses = '4 - {n}', cooldown = '{n} - 1', do = ['foe.hp -= ({n})d2', 'me.hp -= {n} - 1']"
        )
    };
    let ranged = format!("{head}actions.hit = {{ for = ['n in 1..3'], {} }}", keys("n"));
    let each = ["1", "2", "3"].map(|n| format!("actions.'hit {n}' = {{ {} }}\n", keys(n)));
    let [ranged, written] = [ranged, head.to_owned() + &each.concat()].map(|text| {
        let solution =
            duel(&text).at("me.uses.hit 3", 0).unwrap().solve(&Budget::default()).unwrap();
        let actions =
            solution.actions().iter().map(|it| (it.action().to_owned(), exact(it.score())));
        (actions.collect::<Vec<_>>(), solution.states(), solution.variables())
    });
    assert_eq!(ranged, written);
    assert_eq!(ranged.0.len(), 2);
}

#[test]
fn ranges_follow_each_sides_stats_and_the_state() {
    // Whoever takes the last wins, so a multiple of one more than the most is lost.
    let nim = "stats = { most = 3, heap = 8 }
        [duel]
        state.moved = 0
        shared.left = 'heap'
        win = 'left == 0 and me.moved'
        actions.take = { for = ['n in 1..min(left, most)'], do = ['left -= n', 'me.moved = 1', 'foe.moved = 0'] }";
    assert_eq!(exact(solve(nim).score()), "0");
    let with = |stat: &str, value: i64| {
        let duel = duel(nim).at("foe.moved", 1).unwrap().set(stat, value).unwrap();
        let solution = duel.solve(&Budget::default()).unwrap();
        (exact(solution.score()), solution.actions().len())
    };
    assert_eq!(with("most", 4), ("1".into(), 4));
    assert_eq!(with("me.most", 8), ("1".into(), 8));
    assert_eq!(with("foe.most", 8), ("0".into(), 3));
    assert_eq!(with("heap", 2), ("1".into(), 2));
}

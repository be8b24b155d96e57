//! The examples' rules written again in plain code, and played with real rolls by the written policy.

use std::collections::HashMap;

use oddsmith::{Player, Rules, Stream};
use serde_json::Value;

use crate::common::{Folder, Random};

/// The action for each line of a policy, by its side and state.
fn solved(example: &str, heading: &str) -> (Value, HashMap<String, String>) {
    let folder = Folder::new();
    let report =
        folder.run(&format!("duel example:{example} --policy policy.csv --format json")).json();
    let policy = folder.read("policy.csv");
    assert_eq!(policy.lines().next().unwrap(), format!("side,{heading},action,score"));
    let actions = policy.lines().skip(1).map(|line| {
        let (state, action) = line.rsplit_once(',').unwrap().0.rsplit_once(',').unwrap();
        (state.to_owned(), action.to_owned())
    });
    (report, actions.collect())
}

fn line(side: &str, values: &[i64]) -> String {
    values.iter().fold(side.to_owned(), |line, value| format!("{line},{value}"))
}

/// Asserts that the first side wins as often as was printed, to within four standard deviations.
fn assert_fits(report: &Value, mut is_won: impl FnMut(u32) -> bool) {
    const FIGHTS: u32 = 40_000;
    let (chance, fights) = (report["win"]["value"].as_f64().unwrap(), f64::from(FIGHTS));
    let wins = (0..FIGHTS).filter(|&fight| is_won(fight)).count() as f64;
    assert!(
        (wins - fights * chance).abs() < 4.0 * (fights * chance * (1.0 - chance)).sqrt(),
        "{wins} wins for {chance}"
    );
    assert_eq!(report["draw"]["exact"], "0");
}

#[test]
fn the_guard_and_potion_policy_wins_as_often_as_printed() {
    let own = "me.hp,me.guard,me.cooldown.guard,me.uses.potion";
    let (report, policy) = solved("duel", &format!("{own},{}", own.replace("me.", "foe.")));
    let rules = Rules::from_toml(include_str!("../../examples/attack.toml")).unwrap();
    let attacks = ["20%", "70%"]
        .map(|dodge| rules.scenario().set("dodge", dodge).build().unwrap().main_table().unwrap());
    let mut player = Player::new(Stream::new(1));
    assert_fits(&report, |_| {
        // Health, guard, the first turn on which it may guard again, and potions.
        let (mut me, mut foe) = ([100, 0, 0, 1], [100, 0, 0, 1]);
        for turn in 0i64.. {
            me[1] = (me[1] - 1).max(0);
            let seen = |[hp, guard, ready, potions]: [i64; 4], next: i64| {
                [hp, guard, (ready - next).max(0) / 2, potions]
            };
            let state = line(
                ["first", "second"][turn as usize % 2],
                &[seen(me, turn), seen(foe, turn + 1)].concat(),
            );
            match policy[&state].as_str() {
                "strike" => {
                    foe[0] -= attacks[usize::from(foe[1] > 0)]
                        .roll(&mut player)
                        .unwrap()
                        .damage()
                        .to_i64()
                        .unwrap()
                }
                "guard" if me[2] <= turn => (me[1], me[2]) = (2, turn + 8),
                "potion" if me[3] == 1 && me[0] < 100 => {
                    (me[0], me[3]) = ((me[0] + 60).min(100), 0)
                }
                action => panic!("`{action}` is not available in {state}"),
            }
            if foe[0] <= 0 {
                return turn % 2 == 0;
            }
            (me, foe) = (foe, me);
        }
        unreachable!()
    });
}

#[test]
fn the_policy_against_the_boss_wins_as_often_as_printed() {
    let heading = "me.hp,me.shield,me.cooldown.block,me.uses.potion,me.since.swing.crit,foe.hp,foe.rage,foe.since.swing.crit";
    let (report, policy) = solved("boss", heading);
    let rules = Rules::from_toml(include_str!("../../examples/boss.toml")).unwrap();
    let slash = rules.scenario().build().unwrap().main_table().unwrap();
    let claw = rules.scenario().set("crit", 0).build().unwrap().main_table().unwrap();
    let horizon = policy
        .keys()
        .map(|state| state.split(',').nth(5).unwrap().parse::<i64>().unwrap())
        .max()
        .unwrap();
    let mut random = Random(3);
    assert_fits(&report, |fight| {
        let [mut hero, mut boss] =
            [0, 1].map(|side| Player::new(Stream::new(2 * u64::from(fight) + side)));
        let (mut hp, mut has_blocked, mut potions, mut dry, mut boss_hp, mut rage) =
            (40, false, 1, 0, 55, 0);
        loop {
            let action = policy[&line(
                "hero",
                &[hp, 0, has_blocked.into(), potions, dry.min(horizon), boss_hp, rage, 0],
            )]
                .as_str();
            has_blocked = action == "block";
            if action == "potion" {
                (hp, potions) = ((hp + 15).min(40), potions - 1);
            } else if action == "slash" {
                let rolled = slash.roll(&mut hero).unwrap();
                boss_hp -= rolled.damage().to_i64().unwrap();
                dry = if rolled.got("crit") > 0 { 0 } else { dry + 1 };
            }
            if boss_hp <= 0 {
                return true;
            } else if rage >= 2 {
                (hp, rage) = (hp - if has_blocked { 2 } else { 20 }, 0);
            } else if random.one_in(4) {
                rage = 2;
            } else {
                let rolled = claw.roll(&mut boss).unwrap();
                hp -= rolled.damage().to_i64().unwrap() / if has_blocked { 2 } else { 1 };
                rage += rolled.got("hit") as i64;
            }
            if hp <= 0 {
                return false;
            }
        }
    });
}

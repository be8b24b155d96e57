//! Paths and sweeps of tables that remember.

use oddsmith::{Budget, CapKind, Quantity, Ratio};

use crate::assert_near;
use crate::common::{Folder, assert_contains, ratio, run, table};
use crate::model::OUTCOMES;
use crate::random::{for_many, start};

#[test]
fn the_paths_of_the_coming_roll_add_up_to_the_plain_walk() {
    for_many(60, |model, table, random| {
        let (ways, outcome) = (model.roll(start())?, random.below(4));
        let name = OUTCOMES[outcome];
        table.next_odds(&Budget::default()).unwrap().outcome(name)?;
        let asked = format!("odds f.toml --next --why {name} --paths 100 --format json");
        let found = Folder::with("f.toml", model.toml()).run(&asked).json();
        let total = |figure: &str| -> Ratio {
            let paths = found["paths"].as_array().unwrap().iter();
            paths.map(|path| ratio(path[figure]["exact"].as_str().unwrap())).sum()
        };
        let mean = |most: i64| -> Ratio {
            ways.iter().map(|(way, it)| it * Ratio::from(way.1.got[outcome].min(most))).sum()
        };
        assert_eq!(total("expected"), mean(i64::MAX));
        let is_sole = found["paths"].as_array().unwrap().len() == 1;
        assert!(total("chance") == mean(1) || !is_sole && total("chance") > mean(1));
        Some(())
    });
}

#[test]
fn the_paths_of_the_long_run_add_up_to_its_odds() {
    for_many(80, |_, table, random| {
        let (budget, name) = (&Budget::default().max_states(40), random.choose(&OUTCOMES));
        let (odds, paths) = (table.odds(budget).ok()?, table.paths(name, 100, budget).ok()?);
        let total = paths.likeliest().iter().map(|path| path.expected().value()).sum();
        assert_near(odds.outcome(name)?.expected(), total);
        Some(())
    });
}

#[test]
fn a_step_in_a_pool_has_its_mean_chance_over_the_draws() {
    let pool = table(
        "tables.item.rows = [{ then = 'pool', weight = 1, count = 2 }]
         tables.pool.no_repeats = 'roll'
         tables.pool.rows = [{ outcome = 'a', weight = 2 }, { outcome = 'b', weight = 1 }, { outcome = 'c', weight = 1 }]",
    );
    let paths = pool.paths("a", 1, &Budget::default()).unwrap();
    assert_eq!(paths.likeliest()[0].chance().exact(), Some(&ratio("5/6")));
    assert_eq!(paths.likeliest()[0].steps()[1].chance().exact(), Some(&ratio("5/12")));
}

#[test]
fn the_caps_lie_where_the_odds_reach_zero() {
    for_many(100, |model, _, _| {
        let text = model.toml().replace("'clamp(y, 0, 2) + 1'", "'clamp(y, 0, 2) - k'");
        let text = text.replace("'x < 3'", "'x < k'").replace("chance = '3'", "chance = '3 * k'");
        let budget = &Budget::default().max_states(40);
        let swept = table(&format!("stats.k = 0\n{text}"));
        let sweep = text.contains("k'").then(|| swept.sweep("k", 0, 3, 4, budget).ok())??;
        sweep.caps_complete().then_some(())?;
        for (index, first) in sweep.points()[0].odds().outcomes().iter().enumerate() {
            let is_zero = |chance: &Quantity| chance.exact().is_some_and(Ratio::is_zero);
            for point in sweep.points() {
                let mut expected = is_zero(first.chance());
                for cap in sweep.caps().iter().filter(|cap| cap.outcome() == first.outcome()) {
                    expected = match (cap.at().exact()?.cmp(point.at()), cap.kind()) {
                        (std::cmp::Ordering::Greater, _) => expected,
                        (std::cmp::Ordering::Equal, _) => cap.is_zero_there()?,
                        (_, kind) => matches!(kind, CapKind::Reaches | CapKind::Spikes),
                    };
                }
                let chance = point.odds().outcomes()[index].chance();
                assert_eq!(is_zero(chance), expected, "{} at {}", first.outcome(), point.at());
            }
        }
        Some(())
    });
}

#[test]
fn a_pity_in_a_variable_has_exact_caps() {
    let pity = table(
        "stats.cap = 3
         state.dry = 0
         tables.t.rows = [
           { outcome = 'rare', chance = 'if(dry >= cap, 1, 1/2)', do = ['dry = 0'] },
           { outcome = 'third', chance = 'if(dry == 2, 1, 0)', do = ['dry += 1'] },
           { outcome = 'other', chance = 'rest', do = ['dry += 1'] },
         ]",
    );
    let sweep = pity.sweep("cap", -1, 5, 2, &Budget::default()).unwrap();
    let caps: Vec<_> = sweep.caps().iter().map(|it| (it.outcome(), it.at().value())).collect();
    assert_eq!((caps, sweep.doubt()), (vec![("other", 0.0), ("third", 2.0)], None));
}

#[test]
fn a_ladder_is_swept_by_its_coming_roll() {
    let ladder = "stats = { first = 0, up = ['50%', '25%'] }
        state.star = 'first'
        tables.tap.rows = [{ outcome = 'up', chance = 'up[star]', do = ['star += 1'] }, { outcome = 'stay', chance = 'rest' }]";
    let folder = Folder::with("f.toml", ladder);
    let item = "sweep f.toml --stat up[1] --from 50% --to 150% --steps 2";
    folder.run(item).refused(&["`up` has no index 2", "--next"]);
    let text = folder.run(&format!("{item} --next --at star=1")).text();
    assert_contains(&text, &["`stay` reaches 0 at up[1] = 100%", "those of the next roll"]);
    let starts = "sweep f.toml --stat first --from 0 --to 1 --steps 1 --next --format csv";
    assert_contains(&folder.run(starts).text(), &["0,up,0.5,", "1,up,0.25,"]);
    let text = run("sweep example:affixes --stat level --from 1 --to 100").text();
    assert_contains(&text, &["`speed_2` jumps from 0 at level = 50"]);
}

#[test]
fn a_cycle_of_chances_can_give_nothing() {
    let cycle = table(
        "tables.t.no_repeats = 'cycle'
         tables.t.rows = [{ outcome = 'a', chance = '50%' }, { outcome = 'b', chance = 'rest' }]",
    );
    // A cycle takes two rolls after `a`, and three on average after `b`, one of them empty.
    assert_eq!(cycle.odds(&Budget::default()).unwrap().nothing().exact(), Some(&ratio("1/5")));
}

#[test]
fn a_total_of_fractions_has_no_period() {
    let halves = table("tables.t.rows = [{ outcome = 'a', chance = '50%', value = 0.5 }]");
    let curve = halves.wait("mod(value, 1) > 0", None, &Budget::default()).unwrap();
    assert_eq!(curve.wait().mean().unwrap().exact(), Some(&Ratio::from(2)));
}

//! On random small files, a distribution equals a plain walk of all paths.

use std::collections::BTreeMap;

use oddsmith::{Budget, Dist, DistOptions, ErrorKind, Ratio};

use super::assert_holds;
use crate::model::{Memory, Totals};
use crate::random::{for_many, start};

type Formula<T> = (&'static str, fn(&Memory, &Totals, i64) -> T);

const TOTALS: &[Formula<Ratio>] = &[
    ("value", |_, totals, _| totals.value.into()),
    ("got(a)", |_, totals, _| totals.got[0].into()),
    ("x", |memory, _, _| memory.x.into()),
    ("y - 2 * x", |memory, _, _| (memory.y - 2 * memory.x).into()),
    ("(damage - 2 * rolls) / 3 + 1", |_, it, rolls| Ratio::new(it.damage - 2 * rolls + 3, 3)),
    ("-value + x * y", |memory, totals, _| (memory.x * memory.y - totals.value).into()),
    ("min(got(a), 2) + damage", |_, totals, _| (totals.got[0].min(2) + totals.damage).into()),
    ("value * got(a) - y", |memory, it, _| (it.value * it.got[0] - memory.y).into()),
    ("damage / (1 + value) + rolls", |_, it, rolls| {
        Ratio::new(it.damage, 1 + it.value) + Ratio::from(rolls)
    }),
    ("max(x, rolls)", |memory, _, rolls| memory.x.max(rolls).into()),
];

const GOALS: &[Formula<bool>] = &[
    ("got(a) >= 1", |_, totals, _| totals.got[0] >= 1),
    ("x >= 2", |memory, _, _| memory.x >= 2),
    ("value >= 2", |_, totals, _| totals.value >= 2),
    ("y != 0 and damage > 0", |memory, totals, _| memory.y != 0 && totals.damage > 0),
];

fn options() -> DistOptions {
    DistOptions::default().at_least(2).percentiles([10, 25, 50, 75, 100])
}

#[track_caller]
fn assert_equal(dist: &Dist, chances: &BTreeMap<Ratio, Ratio>) {
    assert!(dist.is_complete() && dist.points().len() == chances.len());
    let mut by = Ratio::ZERO;
    for (point, (total, chance)) in dist.points().iter().zip(chances) {
        by += chance;
        assert_eq!(point.total(), total);
        assert_eq!((point.chance().exact(), point.by().exact()), (Some(chance), Some(&by)));
    }
    let mean_of = |of: &dyn Fn(&Ratio) -> Ratio| -> Ratio {
        chances.iter().map(|(total, chance)| of(total) * chance).sum()
    };
    let mean = mean_of(&Ratio::clone);
    assert_eq!(dist.mean().unwrap().exact(), Some(&mean));
    let sd = mean_of(&|total| (total - &mean) * (total - &mean)).to_f64().sqrt();
    assert!((dist.sd().unwrap().value() - sd).abs() < 1e-12);
    assert_eq!(dist.min().unwrap().exact(), chances.keys().next());
    assert_eq!(dist.max().unwrap().exact(), chances.keys().next_back());
    let tail = mean_of(&|total| u8::from(*total >= 2.into()).into());
    assert_eq!(dist.at_least().unwrap().exact(), Some(&tail));
    for (percent, at) in dist.percentiles() {
        let share = Ratio::percent(percent);
        let first =
            chances.keys().find(|&most| mean_of(&|it| u8::from(it <= most).into()) >= share);
        assert_eq!(at.unwrap().exact(), first);
    }
}

#[test]
fn a_total_after_some_rolls_is_that_of_all_paths() {
    for_many(200, |model, table, random| {
        let ((total, of), rolls) = (random.choose(TOTALS), random.among(0..=3));
        let mut chances = BTreeMap::<_, Ratio>::new();
        for ((memory, totals), chance) in
            (0..rolls).try_fold(start(), |ways, _| model.roll(ways))?
        {
            *chances.entry(of(&memory, &totals, rolls)).or_default() += chance;
        }
        println!("{total} after {rolls}");
        let dist = table.dist(total, &options().rolls(rolls as u64), &Budget::default());
        assert_equal(&dist.unwrap(), &chances);
        Some(())
    });
}

#[test]
fn a_total_at_a_goal_is_that_of_all_paths() {
    for_many(200, |model, table, random| {
        let ((total, of), (goal, holds)) = (random.choose(TOTALS), random.choose(GOALS));
        let (mut chances, mut ways) = (BTreeMap::<_, Ratio>::new(), start());
        for rolls in 1..=3 {
            ways = model.roll(ways)?;
            let ended = ways.extract_if(.., |way, _| holds(&way.0, &way.1, rolls) || rolls == 3);
            for ((memory, totals), chance) in ended {
                *chances.entry(of(&memory, &totals, rolls)).or_default() += chance;
            }
        }
        println!("{total} until {goal}");
        let options = options().until(&format!("{goal} or rolls >= 3"));
        assert_equal(&table.dist(total, &options, &Budget::default()).unwrap(), &chances);
        Some(())
    });
}

/// Where runs can go on for ever, the paths that have ended and the chance of the others bound all.
#[test]
fn a_total_at_a_goal_without_a_guarantee_lies_between_the_paths_so_far() {
    for_many(100, |model, table, random| {
        let ((total, of), (goal, holds)) =
            (random.choose(&TOTALS[..7]), random.choose(&GOALS[..2]));
        let (mut ended, mut ways) = (Vec::new(), start());
        for rolls in 1..=6 {
            let Some(next) = model.roll(ways.clone()) else { break };
            ways = next;
            let done = ways.extract_if(.., |way, _| holds(&way.0, &way.1, rolls));
            ended.extend(done.map(|(way, chance)| (of(&way.0, &way.1, rolls), chance)));
        }
        let open = ways.into_values().sum::<Ratio>();
        (open < Ratio::percent(30)).then_some(())?;
        println!("{total} until {goal}");
        let dist = table.dist(total, &options().until(goal), &Budget::default().max_states(60));
        let dist = dist.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Limit)).ok()?;
        for point in dist.points().iter().take(30) {
            let by: Ratio = ended.iter().filter(|it| it.0 <= *point.total()).map(|it| &it.1).sum();
            assert!(
                point.by().high().unwrap() >= by.to_f64()
                    && point.by().low() <= (by + &open).to_f64()
            );
        }
        for (total, _) in &ended {
            assert!(dist.min().is_none_or(|least| least.low() <= total.to_f64()));
            assert!(dist.max().is_none_or(|most| most.high().unwrap() >= total.to_f64()));
        }
        let rolls = table.dist("rolls", &options().until(goal), &Budget::default()).unwrap();
        let curve = table.wait(goal, None, &Budget::default()).unwrap();
        assert_eq!(rolls.mean().is_some(), curve.wait().mean().is_some());
        let waited =
            [(rolls.mean(), curve.wait().mean()), (Some(rolls.ever()), Some(curve.ever()))];
        for (found, exact) in waited.into_iter().filter_map(|(a, b)| a.zip(b?.exact())) {
            assert_holds(found, exact);
        }
        Some(())
    });
}

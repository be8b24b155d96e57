//! On random small rules, the library equals a plain walk of all paths.

use std::cell::Cell;
use std::collections::BTreeMap;

use oddsmith::{Budget, Player, Quantity, Ratio, Stream, Table, Wait, WaitCurve};
use proptest::strategy::{Just, Strategy};

use crate::common::{cases, for_all};
use crate::model::{Memory, Model, OUTCOMES, Result};
use crate::models::models;

const SEEDS: std::ops::Range<u64> = 0..1 << 32;

/// By memory, from the start on: each path's chance, result and next memory.
struct Paths(Vec<Vec<(Ratio, Result, usize)>>);

impl Paths {
    fn of(model: &Model, start: Memory) -> Option<Self> {
        let (mut memories, mut all) = (vec![start], Vec::new());
        while all.len() < memories.len() {
            let paths = model.paths(&memories[all.len()], 300).filter(|_| memories.len() < 40)?;
            let mut number = |memory: Memory| {
                memories.iter().position(|known| *known == memory).unwrap_or_else(|| {
                    memories.push(memory);
                    memories.len() - 1
                })
            };
            all.push(
                paths
                    .into_iter()
                    .map(|(chance, result, next)| (chance, result, number(next)))
                    .collect(),
            );
        }
        Some(Self(all))
    }

    fn mean(&self, memory: usize, amount: &dyn Fn(&Result) -> Ratio) -> Ratio {
        self.0[memory].iter().map(|(chance, result, _)| chance * amount(result)).sum()
    }

    /// Each memory's long-run share. Staying put half the time changes no share, and ends cycles.
    fn shares(&self) -> Vec<f64> {
        let count = self.0.len();
        let mut moves = vec![vec![0.0; count]; count];
        for (memory, paths) in self.0.iter().enumerate() {
            moves[memory][memory] = 0.5;
            paths
                .iter()
                .for_each(|(chance, _, next)| moves[memory][*next] += chance.to_f64() / 2.0);
        }
        for _ in 0..40 {
            let square = |row: &Vec<f64>| {
                let row: Vec<f64> = (0..count)
                    .map(|to| (0..count).map(|via| row[via] * moves[via][to]).sum())
                    .collect();
                row.iter().map(|chance| chance / row.iter().sum::<f64>()).collect()
            };
            moves = moves.iter().map(square).collect();
        }
        moves.swap_remove(0)
    }

    /// Checks a wait for totals that `gain` adds to, and that it turns into `None` at the goal.
    fn check<T: Ord + Clone + Default>(
        &self,
        wait: &Wait,
        curve: Option<&WaitCurve>,
        gain: impl Fn(&T, &Result) -> Option<T>,
    ) {
        let (mut states, mut moves) =
            (vec![(0, T::default())], Vec::<BTreeMap<Option<usize>, Ratio>>::new());
        while let Some((memory, total)) = states.get(moves.len()).cloned() {
            let mut own = BTreeMap::new();
            for (chance, result, next) in &self.0[memory] {
                let state = gain(&total, result).map(|total| (*next, total));
                states.extend(state.clone().filter(|state| !states.contains(state)));
                *own.entry(states.iter().position(|known| Some(known) == state.as_ref()))
                    .or_default() += chance;
            }
            moves.push(own);
        }
        let (mut masses, mut by) = (BTreeMap::from([(0, Ratio::ONE)]), Ratio::ZERO);
        if let Some(curve) = curve {
            let mut points = curve.points().iter();
            for rolls in 1..=WITHIN {
                let mut next = BTreeMap::<Option<usize>, Ratio>::new();
                for (&state, mass) in &masses {
                    for (to, chance) in &moves[state] {
                        *next.entry(*to).or_default() += mass * chance;
                    }
                }
                let chance = next.remove(&None).unwrap_or_default();
                let to_come = curve.ever().value() - by.to_f64();
                by += &chance;
                match points.next() {
                    Some(point) => assert_eq!(
                        (point.rolls(), point.chance().exact(), point.by().exact()),
                        (&rolls.into(), Some(&chance), Some(&by))
                    ),
                    None => assert!(to_come < 1e-4 + 1e-9, "roll {rolls} is not listed"),
                }
                masses = next.into_iter().map(|(state, mass)| (state.unwrap(), mass)).collect();
            }
            assert_eq!(curve.within().unwrap().exact(), Some(&by));
        }
        let moves: Vec<Vec<_>> = moves
            .iter()
            .map(|own| {
                own.iter()
                    .map(|(to, chance)| (to.unwrap_or(states.len()), chance.to_f64()))
                    .collect()
            })
            .collect();
        let (mut masses, mut left) = (vec![0.0; states.len()], vec![1.0]);
        masses[0] = 1.0;
        while left.len() < 5000 && (left[left.len() - 1] > 1e-15 || left.len() <= states.len() + 1)
        {
            let mut next = vec![0.0; states.len() + 1];
            moves.iter().zip(&masses).for_each(|(own, mass)| {
                own.iter().for_each(|(to, chance)| next[*to] += mass * chance)
            });
            masses = next[..states.len()].to_vec();
            left.push(masses.iter().sum());
        }
        let last = left[left.len() - 1];
        if last <= 1e-15 {
            assert_close(wait.mean().unwrap(), left.iter().sum());
        } else if left[left.len() / 2] - last < 1e-15 {
            assert!(wait.mean().is_none());
            curve.into_iter().for_each(|curve| assert_close(curve.ever(), 1.0 - last));
        }
        let max = left.iter().take(states.len() + 1).position(|&left| left == 0.0);
        assert_eq!(wait.max().cloned(), max.map(Ratio::from));
        for (percentile, tail) in [(wait.p50(), 0.5), (wait.p90(), 0.1), (wait.p99(), 0.01)] {
            match percentile.map(|rolls| rolls.to_i64().unwrap() as usize) {
                Some(rolls) if rolls < left.len() => {
                    assert!(left[rolls] <= tail + 1e-12 && left[rolls - 1] > tail - 1e-12)
                }
                _ => assert!(last > tail - 1e-12),
            }
        }
    }
}

const WITHIN: usize = 5;

#[track_caller]
fn assert_close(quantity: &Quantity, value: f64) {
    assert!(
        (quantity.value() - value).abs() <= 1e-9 * value.abs().max(1.0),
        "{quantity} is not {value}"
    );
    assert!(quantity.high().unwrap() - quantity.low() <= 1e-9, "{quantity} is loose");
}

/// Each model that has few enough paths, from the memory after some rolls, with a random question.
fn walked<S: Strategy>(usual: u64, questions: S, check: impl Fn(&Table, &Paths, S::Value)) {
    let checked = Cell::new(0);
    for_all(usual, (models(), 0..4, SEEDS, questions), |(model, rolls, seed, question)| {
        let (table, mut player, mut memory, mut stream) =
            (model.table(), Player::new(Stream::new(seed)), Memory::default(), Stream::new(seed));
        for _ in 0..rolls {
            table.roll(&mut player).unwrap();
            model.roll(&mut memory, &mut stream);
        }
        if let Some(paths) = Paths::of(&model, memory) {
            check(&table.after(&player).unwrap(), &paths, question);
            checked.set(checked.get() + 1);
        }
    });
    assert!(checked.get() > cases(usual) * 3 / 4, "only {checked:?} were small enough");
}

fn index(outcome: &str) -> usize {
    OUTCOMES.iter().position(|known| *known == outcome).unwrap()
}

#[test]
fn rolls_follow_the_stream() {
    for_all(500, (models(), SEEDS), |(model, seed)| {
        let (table, mut player, mut memory, mut stream) =
            (model.table(), Player::new(Stream::new(seed)), Memory::default(), Stream::new(seed));
        for roll in 0..30 {
            let (rolled, plain) =
                (table.roll(&mut player).unwrap(), model.roll(&mut memory, &mut stream));
            let hits: Vec<_> = rolled
                .hits()
                .map(|hit| (index(hit.outcome()), hit.count() as i64, hit.damage().clone()))
                .collect();
            assert_eq!(
                (hits, rolled.damage(), rolled.value(), player.stream()),
                (plain.hits, plain.damage, plain.value, &stream)
            );
            if roll % 7 == 3 {
                player = Player::restore(table.scenario().rules(), &player.save()).unwrap().0;
            }
        }
    });
}

#[test]
fn odds_equal_all_paths() {
    walked(600, Just(()), |table, paths, ()| {
        let (odds, shares) = (table.odds(&Budget::default()).unwrap(), paths.shares());
        let check = |quantity: &Quantity, amount: &dyn Fn(&Result) -> Ratio| match shares.len() {
            1 => assert_eq!(quantity.exact(), Some(&paths.mean(0, amount))),
            _ => assert_close(
                quantity,
                shares
                    .iter()
                    .enumerate()
                    .map(|(memory, share)| share * paths.mean(memory, amount).to_f64())
                    .sum(),
            ),
        };
        check(odds.nothing(), &|result| u8::from(result.hits.is_empty()).into());
        check(odds.damage(), &|result| result.damage.clone());
        check(odds.value(), &|result| result.value.clone());
        for hit in paths.0.iter().flatten().flat_map(|(_, result, _)| &result.hits) {
            assert!(odds.outcome(OUTCOMES[hit.0]).is_some(), "{} is missing", OUTCOMES[hit.0]);
        }
        for outcome in odds.outcomes() {
            let number = index(outcome.outcome());
            let is_given = |result: &Result| u8::from(result.got(number) > 0).into();
            check(outcome.chance(), &is_given);
            check(outcome.expected(), &|result| result.got(number).into());
            assert_eq!(outcome.next().exact(), Some(&paths.mean(0, &is_given)));
            assert_eq!(outcome.wait().is_none(), outcome.chance().exact() == Some(&Ratio::ZERO));
            outcome.wait().into_iter().for_each(|wait| {
                paths.check(wait, None, |(), result| (result.got(number) == 0).then_some(()))
            });
        }
    });
}

#[test]
fn waits_equal_all_paths() {
    let asked = Cell::new(0);
    walked(400, 0..4, |table, paths, goal| {
        let odds = table.odds(&Budget::default()).unwrap();
        let Some((first, last)) = odds.outcomes().first().zip(odds.outcomes().last()) else {
            return;
        };
        let (x, y) = (first.outcome(), last.outcome());
        let (goal, holds): (_, fn(i64, i64) -> bool) = match goal {
            0 => (format!("got({x}) >= 3"), |x, _| x >= 3),
            1 => (format!("got({x}) >= 2 and got({y})"), |x, y| x >= 2 && y > 0),
            2 => (format!("got({x}) == 2 or got({y}) > 2"), |x, y| x == 2 || y > 2),
            _ => (format!("got({x}) >= 1 and got({y}) < 2"), |x, y| x >= 1 && y < 2),
        };
        let curve = table.wait(&goal, Some(WITHIN as u64), &Budget::default()).unwrap();
        paths.check(curve.wait(), Some(&curve), |total: &(i64, i64), result| {
            Some((3.min(total.0 + result.got(index(x))), 3.min(total.1 + result.got(index(y)))))
                .filter(|total| !holds(total.0, total.1))
        });
        asked.set(asked.get() + 1);
    });
    assert!(asked.get() > 250, "only {asked:?} had an outcome");
}

#[test]
fn kills_equal_all_paths() {
    walked(400, 1..=23, |table, paths, thirds| {
        let hp = Ratio::new(thirds, 3);
        let curve = table.kill(&hp, Some(WITHIN as u64), &Budget::default()).unwrap();
        paths.check(curve.wait(), Some(&curve), |dealt: &Ratio, result| {
            Some(dealt + &result.damage).filter(|dealt| *dealt < hp)
        });
    });
}

#[test]
fn tallies_fit_the_odds() {
    const ROLLS: u64 = 40_000;
    for_all(120, (models(), SEEDS), |(model, seed)| {
        let table = model.table();
        // Memory may settle in one of several places, so the odds are those of where it has.
        let mut player = Player::new(Stream::new(seed));
        table.tally(&mut player, 2000, &Budget::default()).unwrap();
        let odds = table.after(&player).unwrap().odds(&Budget::default()).unwrap();
        let tally = table.tally(&mut player, ROLLS, &Budget::default()).unwrap();
        assert_eq!(tally.len(), odds.outcomes().len());
        for ((name, count), outcome) in tally.into_iter().zip(odds.outcomes()) {
            let expected = outcome.expected().value() * ROLLS as f64;
            assert_eq!(name, outcome.outcome());
            assert!(
                (count as f64 - expected).abs() <= 12.0 * expected.sqrt(),
                "{count} of {name}, not {expected}"
            );
        }
    });
}

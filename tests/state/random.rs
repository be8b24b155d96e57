//! On random small files, analysis equals a plain walk of all paths, and rolls fit it.

use oddsmith::{Budget, ErrorKind, Odds, Player, Quantity, Ratio, Stream, Table};

use crate::assert_near;
use crate::common::{Random, cases, table};
use crate::model::{Memory, Model, OUTCOMES, Totals, Ways, only};

/// Runs `check` on many files, and asserts that enough of them were small enough for it.
pub fn for_many(usual: u64, check: impl Fn(&Model, &Table, &mut Random) -> Option<()>) {
    let checked = (0..cases(usual)).filter_map(|seed| {
        let random = &mut Random(seed);
        let model = Model::new(random);
        println!("seed {seed}:\n{}", model.toml());
        check(&model, &table(&model.toml()), random)
    });
    let checked = checked.count() as u64;
    assert!(checked > usual / 8, "only {checked} files were checked");
}

pub fn start() -> Ways {
    only(Memory::default(), Totals::default())
}

fn mean(ways: &Ways, amount: impl Fn(&Totals) -> i64) -> Ratio {
    ways.iter().map(|((_, totals), chance)| chance * Ratio::from(amount(totals))).sum()
}

type Figure = Box<dyn Fn(&Totals) -> i64>;

/// Each figure of some odds, with what it is the mean of.
fn figures(odds: &Odds) -> Vec<(&Quantity, Figure)> {
    let mut figures: Vec<(_, Figure)> = vec![
        (odds.nothing(), Box::new(|totals| (totals.got == [0; 4]).into())),
        (odds.damage(), Box::new(|totals| totals.damage)),
        (odds.value(), Box::new(|totals| totals.value)),
    ];
    for (index, odds) in (0..4).filter_map(|index| Some((index, odds.outcome(OUTCOMES[index])?))) {
        figures.push((odds.chance(), Box::new(move |totals| totals.got[index].min(1))));
        figures.push((odds.expected(), Box::new(move |totals| totals.got[index])));
    }
    figures
}

#[test]
fn the_coming_roll_has_the_odds_of_its_paths() {
    for_many(400, |model, table, _| {
        let ways = model.roll(start())?;
        for (found, figure) in figures(&table.next_odds(&Budget::default()).unwrap()) {
            assert_eq!(found.exact(), Some(&mean(&ways, figure)));
        }
        Some(())
    });
}

#[test]
fn the_long_run_is_that_of_every_memory() {
    for_many(200, |model, table, _| {
        let (mut memories, mut rolls) = (vec![Memory::default()], Vec::new());
        while let Some(memory) = memories.get(rolls.len()) {
            let ways = model.roll(only(memory.clone(), Totals::default()))?;
            for (next, _) in ways.keys() {
                memories.extend(Some(next.clone()).filter(|next| !memories.contains(next)));
            }
            (memories.len() < 50).then(|| rolls.push(ways))?;
        }
        // Staying put half the time changes no share, and ends cycles.
        let size = memories.len();
        let mut moves = vec![vec![0.0; size]; size];
        for (from, ways) in rolls.iter().enumerate() {
            moves[from][from] = 0.5;
            for ((next, _), chance) in ways {
                moves[from][memories.iter().position(|it| it == next)?] += chance.to_f64() / 2.0;
            }
        }
        for _ in 0..24 {
            let product =
                |row: &[f64], to: usize| (0..size).map(|via| row[via] * moves[via][to]).sum();
            let square = |row: &Vec<f64>| {
                let row: Vec<f64> = (0..size).map(|to| product(row, to)).collect();
                let total: f64 = row.iter().sum();
                row.iter().map(|chance| chance / total).collect()
            };
            moves = moves.iter().map(square).collect();
        }
        for (found, figure) in figures(&table.odds(&Budget::default()).unwrap()) {
            let means = rolls.iter().map(|ways| mean(ways, &figure).to_f64());
            assert_near(found, means.zip(&moves[0]).map(|(mean, share)| mean * share).sum());
        }
        Some(())
    });
}

type Goal = (&'static str, fn(&Memory, &Totals, i64) -> bool);

const GOALS: &[Goal] = &[
    ("got(a) >= 2", |_, totals, _| totals.got[0] >= 2),
    ("x >= 3 or rolls >= 4", |memory, _, rolls| memory.x >= 3 || rolls >= 4),
    ("y < 0 and got(a) > 0", |memory, totals, _| memory.y < 0 && totals.got[0] > 0),
    ("mod(x, 2) == 1", |memory, _, _| memory.x % 2 == 1),
    ("value >= 3", |_, totals, _| totals.value >= 3),
    ("damage > 1.5 and value < 2", |_, totals, _| totals.damage > 1 && totals.value < 2),
    ("rolls == 2 and x == 1", |memory, _, rolls| rolls == 2 && memory.x == 1),
    ("kill", |_, totals, _| totals.damage >= 3),
];

#[test]
fn a_goal_comes_as_it_does_on_all_paths() {
    for_many(300, |model, table, random| {
        let ((goal, holds), mut ways) = (random.choose(GOALS), start());
        for rolls in 1..=3 {
            ways = model.roll(ways)?;
            ways.retain(|(memory, totals), _| !holds(memory, totals, rolls));
        }
        let budget = Budget::default().max_states(600);
        let curve = match goal {
            "kill" => table.kill(3, Some(3), &budget),
            _ => table.wait(goal, Some(3), &budget),
        };
        // Some variables do grow without end.
        let curve = curve
            .inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Limit, "{error}"))
            .ok()?;
        println!("{goal}");
        assert_near(curve.within().unwrap(), 1.0 - ways.into_values().sum::<Ratio>().to_f64());
        Some(())
    });
}

#[test]
fn two_rolls_fit_their_paths() {
    const PLAYERS: u64 = 500;
    for_many(120, |model, table, _| {
        let ways = model.roll(model.roll(start())?)?;
        let roll_twice = |seed| {
            let (mut player, mut totals) = (Player::new(Stream::new(seed)), Totals::default());
            for _ in 0..2 {
                let rolled = table.roll(&mut player).unwrap();
                (0..4).for_each(|index| totals.got[index] += rolled.got(OUTCOMES[index]) as i64);
                totals.damage += rolled.damage().to_i64().unwrap();
                totals.value += rolled.value().to_i64().unwrap();
            }
            assert!(ways.keys().any(|way| way.1 == totals), "seed {seed} is impossible");
            totals
        };
        let rolled: Vec<_> = (0..PLAYERS).map(roll_twice).collect();
        for (_, figure) in figures(&table.next_odds(&Budget::default()).unwrap()) {
            let expected = mean(&ways, &figure).to_f64();
            let variance = mean(&ways, |totals| figure(totals).pow(2)).to_f64() - expected.powi(2);
            let seen = rolled.iter().map(figure).sum::<i64>() as f64 / PLAYERS as f64;
            let allowed = 5.0 * (variance.max(0.0) / PLAYERS as f64).sqrt() + 4.0 / PLAYERS as f64;
            assert!((seen - expected).abs() <= allowed, "{seen} is far from {expected}");
        }
        Some(())
    });
}

//! Heap games and their periods against plain recursions.

use oddsmith::GameOutcome::{Lose, Win};
use oddsmith::{Budget, Game, Solver};

use crate::common::{Random, cases, ratio};
use crate::plain::{Moves, Plain, Rules};
use crate::{cells, grundy, map, moves, solve, solve_with};

pub fn values(game: &str, heaps: usize) -> Vec<usize> {
    let cells = cells(&mut map(&Solver::new().grundy(true), game, heaps as u64, 1), None);
    cells.iter().map(|cell| cell.grundy().unwrap() as usize).collect()
}

/// The mex over every move, heap by heap.
pub fn plain_values(game: &Plain, heaps: usize) -> Vec<usize> {
    let (mut values, mut reached_by) = (Vec::<usize>::new(), vec![usize::MAX; 1 << 16]);
    for heap in 0..heaps {
        let mut split = |rest: usize, most: usize| {
            (1..=most).for_each(|part| reached_by[values[part] ^ values[rest - part]] = heap);
        };
        let mut rests = Vec::new();
        match &game.moves {
            Moves::Grundy => split(heap, heap.saturating_sub(1) / 2),
            Moves::Octal(digits) => {
                for (digit, rest) in digits.iter().zip((0..=heap).rev()) {
                    rests.extend((digit & if rest == 0 { 1 } else { 2 } != 0).then_some(rest));
                    split(rest, if digit & 4 != 0 { rest / 2 } else { 0 });
                }
            }
            _ => rests.extend(game.leftovers(heap as i64).iter().map(|left| left[0] as usize)),
        }
        rests.iter().for_each(|&rest| reached_by[values[rest]] = heap);
        values.push(reached_by.iter().position(|&by| by != heap).unwrap());
    }
    values
}

fn random_game(random: &mut Random) -> Plain {
    if random.one_in(3) {
        Plain::random_take(random, Rules::default())
    } else {
        Plain::random_octal(random)
    }
}

#[test]
fn random_heaps_equal_a_plain_recursion() {
    for seed in 0..cases(300) {
        let mut random = Random(seed);
        let rules = Rules::default();
        let mut plain = match random.below(12) {
            0 => Plain::nim(rules),
            1 => Plain::squares(rules),
            2 => Plain::new("grundy", Moves::Grundy, rules),
            _ => random_game(&mut random),
        };
        let mut solver = rules.solver();
        for largest in [&[13][..], &[9], &[7, 6], &[4, 4, 4]] {
            let heaps: Vec<i64> = largest.iter().map(|&most| random.among(0..=most)).collect();
            plain.check(&mut solver, &heaps);
        }
    }
}

#[test]
fn misere_heaps_equal_a_plain_recursion() {
    let rules = Rules { misere: true, ..Rules::default() };
    let (mut nim, mut solver) = (Plain::nim(rules), rules.solver());
    (0..625).for_each(|n| nim.check(&mut solver, &[n % 5, n / 5 % 5, n / 25 % 5, n / 125]));
    assert_eq!(moves(&solve_with(&mut solver, "nim@1 nim@1,3")), ["nim@1 nim@1,1"]);

    let takes = (0..cases(60)).map(|seed| Plain::random_take(&mut Random(seed), rules));
    for mut plain in takes.chain([Plain::squares(rules), nim]) {
        let heaps = if plain.name == "nim" { 90 } else { 300 };
        let mut map = map(&solver, &plain.name, heaps, 1);
        let all = cells(&mut map, None);
        assert_eq!(all.len() as u64, heaps);
        for cell in &all {
            plain.check(&mut solver, &[cell.x() as i64]);
            assert_eq!(cell.outcome(), plain.outcome(&[cell.x() as i64]));
        }
        let lost = all.iter().filter(|cell| cell.outcome() == Lose).count();
        assert_eq!(map.tally().unwrap().count(Lose), lost as u64, "{}", plain.name);
    }
}

#[test]
fn long_sequences_equal_the_mex_over_all_moves() {
    for seed in 0..cases(150) {
        let mut random = Random(seed);
        let (plain, heaps) = (random_game(&mut random), random.among(1..=4000) as usize);
        let expected = plain_values(&plain, heaps);
        assert!(values(&plain.name, heaps) == expected, "{}", plain.name);
        let lost = map(&Solver::new(), &plain.name, heaps as u64, 1).tally().unwrap().count(Lose);
        assert_eq!(lost, expected.iter().filter(|&&value| value == 0).count() as u64);
    }
}

#[test]
fn sparse_games_equal_the_mex_past_the_reach_of_the_sieve() {
    let grundys = Plain::new("grundy", Moves::Grundy, Rules::default());
    for plain in [Plain::octal(vec![0, 6]), Plain::octal(vec![0, 1, 2, 7]), grundys] {
        assert!(values(&plain.name, 70_000) == plain_values(&plain, 70_000), "{}", plain.name);
    }
}

#[test]
fn taking_squares_has_the_same_outcomes_by_the_sieve() {
    assert_eq!(values("take:squares", 9000), plain_values(&Plain::squares(Rules::default()), 9000));
    let lost = |solver: Solver| {
        let cells = cells(&mut map(&solver, "take:squares", 300_000, 1), Some(Lose));
        cells.iter().map(|cell| cell.x()).collect::<Vec<_>>()
    };
    let sieved = lost(Solver::new());
    assert_eq!(sieved[..6], [0, 2, 5, 7, 10, 12]);
    assert_eq!(sieved, lost(Solver::new().grundy(true)));
    let mut solver = Solver::new();
    let far = solve_with(&mut solver, "take:squares@2000000");
    assert_eq!((far.outcome(), far.grundy()), (Win, None));
    assert_eq!(solve_with(&mut solver, &moves(&far)[1]).outcome(), Lose);
}

#[test]
fn proved_periods_hold_and_are_least() {
    let mut proved = 0;
    for seed in 0..cases(200) {
        let plain = random_game(&mut Random(seed));
        let game: Game = plain.name.parse().unwrap();
        let found = game.period(Some(700), &Budget::default()).unwrap();
        let values = plain_values(&plain, 2500);
        let start = |period: usize| {
            (0..values.len() - period)
                .rfind(|&n| values[n] != values[n + period])
                .map_or(0, |n| n + 1)
        };
        let seen = (1..700).map(|period| (start(period), period)).find(|&(start, _)| start < 700);
        match found.preperiod().zip(found.period()) {
            Some((start, period)) => {
                assert_eq!(Some((start as usize, period as usize)), seen, "{game}");
                let with_limit =
                    |limit| game.period(Some(limit), &Budget::default()).unwrap().period();
                assert_eq!(with_limit(found.searched()), found.period(), "{game}");
                if !plain.name.starts_with("take") {
                    assert_eq!(with_limit(found.searched() - 1), None, "{game}");
                }
                proved += 1;
            }
            None => {
                assert_eq!(found.searched(), 700);
                assert!(seen.is_none_or(|(start, period)| 2 * (start + period) > 690), "{game}");
            }
        }
    }
    assert!(proved > 100);
}

#[test]
fn a_repeat_that_later_breaks_is_not_a_period() {
    // Until the large amount comes into play, this looks like period 2.
    let game: Game = "take:1,1000".parse().unwrap();
    assert_eq!(game.period(Some(999), &Budget::default()).unwrap().period(), None);
    assert_eq!(game.period(None, &Budget::default()).unwrap().period(), Some(1001));
}

#[test]
fn a_period_answers_for_heaps_of_any_size() {
    for (game, period) in
        [("kayles", 12), ("0.07", 34), ("take:1,3,4", 7), ("take:1..4", 5), ("take:3..7", 10)]
    {
        for small in 1000..1000 + period {
            let extra = ratio("1e50") * ratio(&period.to_string());
            let big = &extra + &ratio(&small.to_string());
            let [near, far] =
                [small.to_string(), big.to_string()].map(|n| solve(&format!("{game}@{n}")));
            assert_eq!(grundy(&near).unwrap(), grundy(&far).unwrap());
            // The same moves, with the larger heap larger by as much as the whole was.
            let grown = near.moves().iter().map(|to| {
                let mut heaps = to.parts()[0].coordinates();
                *heaps.last_mut().unwrap() += &extra;
                heaps
            });
            let found = far.moves().iter().map(|to| to.parts()[0].coordinates());
            assert!(grown.eq(found), "{game}@{small}");
        }
    }
    assert_eq!(
        moves(&solve("take:1..1e40@3e40")),
        [format!("take:1..1e40@{}", ratio("2e40") + ratio("2"))]
    );
    assert_eq!(moves(&solve("nim@1e40,1")), ["nim@1,1"]);
}

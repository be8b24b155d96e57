//! The heap games that go by a name, and the names of moves.

use oddsmith::GameOutcome::Lose;
use oddsmith::{Budget, Play, Position, Solver};
use serde_json::json;

use crate::common::{Folder, Random, assert_contains, cases, ratio, run};
use crate::heaps::{plain_values, values};
use crate::plain::{Moves, Plain, Rules};
use crate::{cells, grundy, map, solve, solve_with};

fn takes(rules: Rules) -> [Plain; 3] {
    let primes = (2..3000).filter(|n| (2..*n).all(|divisor| n % divisor != 0));
    let fibonacci = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
    [
        ("take:primes", primes.collect()),
        ("take:fibonacci", fibonacci.map(|pair| pair.0).take(25).collect()),
        ("take:powers", (0..20).map(|bit| 1 << bit).collect()),
    ]
    .map(|(name, amounts)| Plain::new(name, Moves::Take(amounts), rules))
}

fn splitting() -> [Plain; 4] {
    [
        ("lasker", Moves::Lasker),
        ("dawson", Moves::Octal(vec![0, 1, 3, 7])),
        ("dawson:chess", Moves::Octal(vec![0, 1, 3, 7])),
        ("dawson:kayles", Moves::Octal(vec![0, 0, 7])),
    ]
    .map(|(name, moves)| Plain::new(name, moves, Rules::default()))
}

#[test]
fn named_games_equal_a_plain_recursion() {
    let rules = Rules::default();
    for mut plain in takes(rules).into_iter().chain(splitting()) {
        let mut solver = rules.solver();
        (0..12).for_each(|heap| plain.check(&mut solver, &[heap]));
        (0..36).for_each(|n| plain.check(&mut solver, &[n % 6, n / 6]));
    }
    for plain in takes(rules) {
        assert!(values(&plain.name, 3000) == plain_values(&plain, 3000), "{}", plain.name);
    }
}

#[test]
fn named_takes_equal_a_plain_recursion_in_outcomes() {
    for misere in [false, true] {
        let rules = Rules { misere, ..Rules::default() };
        for mut plain in takes(rules) {
            let mut solver = rules.solver();
            (0..150).for_each(|heap| plain.check(&mut solver, &[heap]));
            for heaps in [1, 2, 149] {
                let lost: Vec<_> =
                    (0..heaps).filter(|&n| plain.outcome(&[n as i64]) == Lose).collect();
                let mut map = map(&solver, &plain.name, heaps, 1);
                assert!(cells(&mut map, Some(Lose)).iter().map(|cell| cell.x()).eq(lost.clone()));
                assert_eq!(map.tally().unwrap().count(Lose), lost.len() as u64);
            }
        }
    }
}

#[test]
fn laskers_moves_are_the_first_that_reach_each_value() {
    let plain = Plain::new("lasker", Moves::Lasker, Rules::default());
    let mut values: Vec<u64> = Vec::new();
    for heap in 0..200 {
        let mut options = plain.leftovers(heap);
        options.sort();
        let value = |left: &Vec<i64>| left.iter().fold(0, |sum, &n| sum ^ values[n as usize]);
        let own = crate::plain::mex(options.iter().map(value));
        for target in (0..=heap as u64 + 2).step_by(1 + heap as usize / 40).filter(|&t| t != own) {
            let position = format!("lasker@{heap} nim@{target}");
            let solution = solve_with(&mut Solver::new().max_moves(3), &position);
            let found = crate::moves(&solution);
            let expected = options.iter().filter(|left| value(left) == target).take(3);
            let expected = expected.map(|left| format!("{} nim@{target}", plain.written(left)));
            let found = found.into_iter().filter(|to| to.ends_with(&format!("nim@{target}")));
            assert!(found.eq(expected), "{position}");
        }
        values.push(own);
    }
}

#[test]
fn closed_forms_reach_any_size() {
    assert_eq!(solve("lasker@1e40").grundy(), Some(&(ratio("1e40") - ratio("1"))));
    assert_eq!(grundy(&solve("take:powers@1e40")), Some(1));
    for position in ["lasker@1e40,3e30", "take:powers@1e40 lasker@7", "dawson@1e40 nim@1,3"] {
        let solution = solve(position);
        assert!(!solution.moves().is_empty(), "{position}");
        assert!(solution.moves().iter().all(|to| solve(&to.to_string()).outcome() == Lose));
    }
    let period = |game: &str| run(&format!("period {game} --format json")).json()["period"].clone();
    let games = ["dawson", "take:powers", "lasker", "take:primes", "take:fibonacci"];
    assert_eq!(json!(games.map(period)), json!([34, 3, null, null, null]));
    assert_eq!(run("period take:primes --limit 99 --format json").json()["searched"], 0);
    assert_eq!(run("map lasker --misere --size 6 --only lose").text(), "1 lose\n");
    run("solve dawson:go@5").refused(&["dawson:kayles"]);
}

#[test]
fn solve_names_its_moves() {
    for (position, names) in [
        ("queen@5,8", json!(["to 4,7", "to 5,3"])),
        ("take:1..4@13", json!(["take 3"])),
        ("nim@3,3,3", json!(["take 3 from heap 1", "take 3 from heap 2", "take 3 from heap 3"])),
        ("kayles@5", json!(["take 1 leaving 2,2"])),
        ("grundy@1,3", json!(["split heap 2 into 1,2"])),
        ("king@1,0 nim@2", json!(["2: take 1"])),
        ("rook@2,2", json!([])),
    ] {
        let report = run(&format!("solve {position} --format json")).json();
        assert_eq!((&report["names"], report.get("score")), (&names, Some(&json!(null))));
    }
}

#[test]
fn play_takes_each_name_to_its_move() {
    let (budget, mut played) = (Budget::default(), 0);
    for seed in 0..cases(300) {
        let mut random = Random(seed);
        let parts = (0..random.among(1..=2)).map(|_| {
            let game = random.piece("nim¦kayles¦grundy¦lasker¦4.07¦take:primes¦take:powers¦queen");
            let count = if game == "queen" { 2 } else { random.among(1..=3) };
            let at: Vec<_> = (0..count).map(|_| random.among(0..=9).to_string()).collect();
            format!("{game}@{}", at.join(","))
        });
        let position: Position = parts.collect::<Vec<_>>().join(" ").parse().unwrap();
        let mut play = Play::new(Solver::new(), position.clone(), &budget).unwrap();
        let solution = play.solution(&budget).unwrap();
        for (name, to) in solution.names().iter().zip(solution.moves()) {
            play.make_move(name).unwrap_or_else(|error| panic!("{position}, {name}: {error}"));
            assert_eq!(play.position(), to, "{position}, {name}");
            played += u32::from(play.undo());
        }
    }
    assert!(played > 300);
}

#[test]
fn a_name_may_leave_out_what_is_plain() {
    let after = |position: &str, name: &str| {
        let mut play = Play::new(Solver::new(), position.parse()?, &Budget::default())?;
        play.make_move(name).map(|()| play.position().to_string())
    };
    for (position, name, to) in [
        ("nim@1,5", "Take 3", "nim@1,2"),
        ("nim@4,5", "take 3 from pile 2", "nim@4,2"),
        ("nim@4,4", "take 3", "nim@1,4"),
        ("king@2,2 nim@5", "take 5", "king@2,2 nim@0"),
        ("lasker@2,7", "split 4 3", "lasker@2,3,4"),
        ("kayles@7", "take 2 leaving 5,0", "kayles@5"),
    ] {
        assert_eq!(after(position, name).unwrap(), to);
    }
    for (position, name, cause) in [
        ("nim@4,5", "take 3", "more than one heap"),
        ("nim@4 nim@5", "take 3", "in game 1 and in game 2"),
        ("nim@4,5", "take 3 from heap 0", "not one move"),
        ("nim@4,5", "take 3 from 5", "`5` does not name a heap"),
        ("nim@4", "take", "missing"),
        ("nim@4", "take 0", "not one move"),
        ("nim@4", "split", "not one move"),
        ("take:primes@9", "take 4", "not one move"),
        ("kayles@7", "take 1 leaving 2,3", "not one move"),
        ("queen@4,4", "take 1", "not one move"),
    ] {
        assert_contains(&after(position, name).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn a_position_of_many_heaps_gets_a_short_answer() {
    let position = format!("nim@{}", vec!["7"; 100_001].join(","));
    let answer = |flags: &str| Folder::new().feed(&format!("solve - {flags}"), &position);
    let text = answer("").text();
    assert_contains(&text, &["... (100,001 numbers): win, by take 7 from heap 1; take 7 from"]);
    assert!(text.len() < 1000);
    let report = answer("--format json").json();
    assert_eq!(report["moves"], json!([position.replacen('7', "0", 1)]));
    assert_eq!(
        json!([report["names"], report["more_moves"]]),
        json!([["take 7 from heap 1"], true])
    );
    assert_eq!(answer("--format json --moves 2").json()["names"][1], "take 7 from heap 2");
}

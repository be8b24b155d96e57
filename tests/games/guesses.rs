//! The rules that `map` guesses, held to the solver far beyond their maps.

use oddsmith::GameOutcome::{Draw, Lose};
use oddsmith::{Draft, Ratio};
use serde_json::{Value, json};

use crate::common::{Random, assert_contains, cases, ratio, run};
use crate::plain::{Plain, Rules};
use crate::solve_with;

fn guessed(arguments: &str) -> Value {
    run(&format!("map {arguments} --guess --format json")).json()
}

fn value(guess: &Value, columns: &[(&str, &Ratio)]) -> Ratio {
    let draft = Draft::new().stat("it", guess["rule"].as_str().expect("a rule was found"));
    let draft = columns.iter().fold(draft, |draft, &(name, at)| draft.stat(name, at.to_string()));
    draft.check().unwrap().scenario().build().unwrap().stat("it").unwrap().clone()
}

/// Checks a piece's rules on squares of any size, and on the lost and drawn ones that they lead to.
fn check_piece(piece: &str, rules: Rules, grundy: bool) {
    let flags =
        [(rules.misere, " --misere"), (rules.stuck_loses, " --stuck loss"), (grundy, " --grundy")];
    let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    let report = guessed(&format!("{piece} --size 8{flags}"));
    let (rule, draws) = (&report["guesses"][0], report["draws"].get(0));
    assert!(
        draws.into_iter().chain([rule]).all(|rule| rule["proved"] == true),
        "{piece}{flags}: {report}"
    );
    let (mut solver, mut random) = (rules.solver().max_moves(2), Random(5754));
    for _ in 0..60 {
        let far = ratio(random.piece("0¦1e18¦1e40"));
        let [x, y] = [0, 1].map(|_| {
            let near = Ratio::from(random.among(0..=6));
            if random.one_in(5) { near } else { &far + &near }
        });
        let first = solve_with(&mut solver, &format!("{piece}@{x},{y}"));
        let next = first.moves().iter().map(|to| to.parts()[0].coordinates());
        for at in next.chain([vec![x, y]]) {
            let solution = solve_with(&mut solver, &format!("{piece}@{},{}", at[0], at[1]));
            let columns = [("x", &at[0]), ("y", &at[1])];
            let is = |outcome| Ratio::from(i64::from(solution.outcome() == outcome));
            let expected = if grundy { solution.grundy().unwrap().clone() } else { is(Lose) };
            assert_eq!(value(rule, &columns), expected, "{piece}{flags} at {at:?}");
            assert_eq!(draws.map_or(Ratio::ZERO, |rule| value(rule, &columns)), is(Draw));
        }
    }
}

#[test]
fn the_chess_pieces_get_their_theorems() {
    for piece in ["king", "rook", "bishop", "knight", "queen"] {
        check_piece(piece, Rules::default(), false);
        check_piece(piece, Rules { misere: true, ..Rules::default() }, false);
    }
}

#[test]
fn so_do_their_values_and_the_pieces_that_lose_when_stuck() {
    let rules = Rules { stuck_loses: true, ..Rules::default() };
    ["king", "rook", "bishop", "knight"]
        .into_iter()
        .for_each(|piece| check_piece(piece, rules, true));
    for piece in ["bishop", "knight"] {
        check_piece(piece, rules, false);
        check_piece(piece, Rules { misere: true, ..rules }, false);
    }
}

#[test]
fn a_proved_rule_holds_for_heaps_of_any_size() {
    let named = ["nim", "take:1..4", "take:3..1e9", "take:powers", "lasker", "kayles", "dawson"];
    let takes =
        (0..cases(6)).map(|seed| Plain::random_take(&mut Random(seed), Rules::default()).name);
    let spaced = ["take:1,30", "take:7,13,21"];
    for game in named.into_iter().chain(spaced).map(String::from).chain(takes) {
        for flag in ["", "--grundy", "--misere"] {
            let misere = flag == "--misere";
            if misere && !game.starts_with(['n', 't']) {
                continue;
            }
            let rule = &guessed(&format!("{game} {flag}"))["guesses"][0];
            assert_eq!(rule["proved"], true, "{game} {flag}");
            let mut solver = Rules { misere, ..Rules::default() }.solver().max_moves(0);
            for heap in (0..40).flat_map(|n| [Ratio::from(n), ratio("1e30") + Ratio::from(n)]) {
                let solution = solve_with(&mut solver, &format!("{game}@{heap}"));
                let expected = match flag {
                    "--grundy" => solution.grundy().unwrap().clone(),
                    _ => i64::from(solution.outcome() == Lose).into(),
                };
                assert_eq!(value(rule, &[("heap", &heap)]), expected, "{game}@{heap} {flag}");
            }
        }
    }
}

#[test]
fn evenly_spaced_losses_are_one_clause() {
    // Taking 1, 2 or a multiple k of 3 loses on the multiples of 3 but k, modulo k + 1.
    let rule = "mod(mod(heap, 100), 3) == 0 and mod(heap, 100) <= 96";
    assert_eq!(guessed("take:1,2,99")["guesses"][0]["rule"], rule);
}

#[test]
fn the_diagonal_is_an_equation() {
    let nightrider = guessed("nightrider --stuck loss");
    assert_contains(nightrider["guesses"][0]["rule"].as_str().unwrap(), &["x == y"]);
}

#[test]
fn a_rule_without_a_theorem_is_a_conjecture_checked_twice_as_far() {
    let report = guessed("king+knight --size 100x3");
    let rule = "mod(x, 2) == 0 and mod(y, 2) == 0";
    assert_eq!(
        report["guesses"],
        json!([{"rule": rule, "proved": false, "checked": 200, "reason": null}])
    );
    assert_eq!(report["ranges"][1], json!({"column": "y", "from": 0, "to": 127}));
}

#[test]
fn nothing_is_claimed_of_games_without_a_known_rule() {
    for arguments in [
        "grundy --size 8",
        "grundy --size 6000",
        "grundy --grundy",
        "take:squares --size 10",
        "take:squares --size 500 --misere",
        "take:squares --grundy",
        "take:fibonacci --size 60",
        "take:primes",
        "queen --grundy",
        "queen+knight",
    ] {
        assert_eq!(guessed(arguments)["guesses"], json!([]), "{arguments}");
    }
}

#[test]
fn a_long_move_is_seen_before_a_rule_is_shown() {
    // Up to 5,000 the first looks like period 2, and up to 100 the second like a king.
    let rule = "mod(mod(heap, 5001), 2) == 0 and mod(heap, 5001) <= 4998";
    assert_eq!(guessed("take:1,5000")["guesses"][0]["rule"], rule);
    assert!(guessed("king+leap:100,0")["ranges"][0]["to"].as_u64().unwrap() >= 399);
    run("map take:1,1e12 --guess").refused(&["would have to be checked", "--max-cells"]);
}

#[test]
fn a_guess_needs_room_to_be_checked() {
    run("map king --size 1e5 --guess").refused(&["past the limit of 100000000"]);
    run("map leap:2,-1 --board 8x8 --guess").refused(&["16x16", "--board"]);
    assert_eq!(guessed("rook --board 8x8")["guesses"][0]["rule"], "x == y");
    run("map king --guess --tally").refused(&["--tally"]);
}

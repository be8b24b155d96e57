//! Games against the solver.

use oddsmith::GameOutcome::{Draw, Lose, Win};
use oddsmith::{Budget, Play};

use crate::common::{Folder, Ran, Random, cases};
use crate::plain::{Moves, Plain, Rules};

fn play(arguments: &str, input: &str) -> Ran {
    Folder::new().feed(&format!("play {arguments}"), input)
}

#[test]
fn the_board_shows_the_piece_and_its_moves() {
    let text = play("queen@3,2", "").text();
    assert!(text.contains("2  o o o @\n1  · · o o\n0  * o · o\n   0 1 2 3\n"), "{text}");
    assert!(text.ends_with("The game stops at queen@3,2.\n"), "{text}");
}

#[test]
fn a_game_ends_with_its_result() {
    for (arguments, input, ending) in [
        ("rook@1,2", "1,1\n0,0\n", "You win!"),
        ("rook@1,2", "0 2\n", "The solver wins."),
        ("nim@2 --misere", "1\n", "You win!"),
        ("nim@2 --misere", "0\n", "The solver wins."),
        ("nim@2 --second", "", "The solver wins."),
        ("knight@2,2", "0,1\n", "a draw."),
        ("king@0,0", "", "The solver wins."),
        ("nim@1 nim@2", "nim@1 nim@1\n2: 0\n", "You win!"),
        ("kayles@3 king@0,0", "kayles@1,1\n0\n", "You win!"),
    ] {
        let text = play(arguments, input).text();
        assert!(text.trim_end().ends_with(ending), "{text}");
    }
}

#[test]
fn an_illegal_move_is_asked_again() {
    let ran = play("rook@1,2", "0,0\n1,2\nbanana\n1\n9: 1,1\n\n1,1\n0,0\n");
    assert_eq!(ran.stderr.matches("try again").count(), 5, "{}", ran.stderr);
    assert!(ran.text().ends_with("You win!\n"));
    assert!(play("nim@2 nim@2", "1\n").stderr.contains("in game 1 and in game 2"));
}

#[test]
fn hints_and_undo() {
    let text = play("queen@5,8", "undo\nhint\n5,7\nhint\nundo\nquit\n").text();
    for part in [
        "no move to take back",
        "win by queen@4,7 or queen@5,3",
        "Every move loses",
        "stops at queen@5,8",
    ] {
        assert!(text.contains(part), "no `{part}` in {text}");
    }
}

#[test]
fn just_the_legal_moves_are_allowed_and_the_solver_never_slips() {
    let budget = Budget::default();
    for seed in 0..cases(300) {
        let mut random = Random(seed);
        let rules = Rules { board: random.one_in(2).then_some((9, 9)), ..Rules::default() };
        let mut plain = match random.below(8) {
            0 => Plain::random_take(&mut random, rules),
            1 => Plain::squares(rules),
            2 => Plain::new("grundy", Moves::Grundy, rules),
            3 | 4 => Plain::random_octal(&mut random),
            _ => Plain::random_piece(&mut random, rules),
        };
        let mut at: Vec<i64> =
            (0..=u8::from(plain.is_piece())).map(|_| random.among(0..=8)).collect();
        let mut game =
            Play::new(rules.solver(), plain.written(&at).parse().unwrap(), &budget).unwrap();

        let options = plain.options(&at);
        let pairs = (0..17).flat_map(|x| (0..17).map(move |y| vec![x, y]));
        let lists = pairs.filter(|to| plain.is_piece() || 0 < to[0] && to[0] <= to[1]);
        for to in lists.chain((0..17).map(|heap| vec![heap])) {
            let typed: Vec<u64> = to.iter().map(|&number| number as u64).collect();
            assert_eq!(
                game.allows(0, &typed),
                options.contains(&to),
                "{} to {to:?}",
                game.position()
            );
        }

        while !game.is_over() {
            game.make_best_move(&budget).unwrap();
            let to = game.position().parts()[0].coordinates();
            let to: Vec<i64> = to.iter().map(|number| number.to_i64().unwrap()).collect();
            assert!(plain.options(&at).contains(&to));
            assert!(
                [(Win, Lose), (Lose, Win), (Draw, Draw)]
                    .contains(&(plain.outcome(&at), plain.outcome(&to)))
            );
            at = to;
        }
        assert!(plain.options(&at).is_empty());
    }
}

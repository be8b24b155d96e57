//! Pieces against a plain search.

use std::ops::ControlFlow;

use oddsmith::GameOutcome::{self, Draw, Lose, Win};
use oddsmith::{Budget, ErrorKind, Solver};

use crate::common::{Random, cases, ratio};
use crate::plain::{CHESS, Moves, Plain, Rules, chess_steps};
use crate::{cells, grundy, map, moves, solve, solve_with};

fn conventions() -> impl Iterator<Item = Rules> {
    (0..4).map(|flags| Rules { board: None, stuck_loses: flags & 1 != 0, misere: flags & 2 != 0 })
}

fn random_rules(random: &mut Random, side: i64) -> Rules {
    let board = random.one_in(2).then(|| (random.among(1..=side), random.among(1..=side)));
    Rules { board, stuck_loses: random.one_in(2), misere: random.one_in(4) }
}

/// The outcomes of a piece that raises no coordinate, from a byte a square and a step at a time.
fn table(steps: &[(i64, i64, bool)], rules: Rules, side: usize) -> Vec<GameOutcome> {
    // For each square and step, a bit for each outcome that the step reaches.
    let mut reached = vec![vec![0u8; side * side]; steps.len()];
    let mut table = Vec::new();
    for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
        let mut all = 0;
        for (&(a, b, rides), reached) in steps.iter().zip(&mut reached) {
            if x >= a as usize && y >= b as usize {
                let to = (x - a as usize) * side + y - b as usize;
                reached[table.len()] = 1 << table[to] as u8 | if rides { reached[to] } else { 0 };
                all |= reached[table.len()];
            }
        }
        table.push(match all {
            0 if x + y > 0 && !rules.stuck_loses => Draw,
            0 if rules.misere => Win,
            _ if all & 1 << Lose as u8 != 0 => Win,
            _ if all & 1 << Draw as u8 != 0 => Draw,
            _ => Lose,
        });
    }
    table
}

#[test]
fn the_judge_equals_a_plain_search_on_a_thousand_squares_a_side() {
    for (name, kind) in ["king", "rook", "knight", "queen"].into_iter().zip(1..) {
        let queries = (1..=1000).flat_map(|n| (1..=1000).map(move |m| format!("{kind} {n} {m}\n")));
        let input = format!("1000000\n{}", queries.collect::<String>());
        let answers: Vec<_> = oddsmith::judge(&input).map(Result::unwrap).collect();
        assert!(answers == table(&chess_steps(name), Rules::default(), 1000), "{name}");
    }
}

#[test]
fn closed_forms_equal_a_plain_search_under_every_convention() {
    let mut random = Random(1);
    for name in &CHESS[..5] {
        for rules in conventions() {
            let mut plain = Plain::new(*name, Moves::Piece(chess_steps(name)), rules);
            let mut solver = rules.solver();
            (0..25 * 25).for_each(|square| plain.check(&mut solver, &[square / 25, square % 25]));

            // Further out: every square that is not the commonest kind, and a sample of the rest.
            let table = table(&chess_steps(name), rules, 1000);
            let usual = table[700];
            let unusual = table.iter().filter(|&&outcome| outcome != usual).count();
            let mut solver = solver.max_moves(0);
            for (square, &outcome) in table.iter().enumerate() {
                if outcome != usual && unusual < 5000 || random.one_in(500) {
                    let position = format!("{name}@{},{}", square / 1000, square % 1000);
                    assert_eq!(solve_with(&mut solver, &position).outcome(), outcome, "{position}");
                }
            }
        }
    }
}

#[test]
fn random_pieces_equal_a_plain_recursion() {
    for seed in 0..cases(400) {
        let mut random = Random(seed);
        let rules = random_rules(&mut random, 16);
        let (mut plain, mut solver) = (Plain::random_piece(&mut random, rules), rules.solver());
        let (width, height) = rules.board.unwrap_or((16, 16));
        for _ in 0..8 {
            plain.check(&mut solver, &[random.among(0..=width - 1), random.among(0..=height - 1)]);
        }
    }
}

#[test]
fn random_maps_equal_a_plain_recursion() {
    for seed in 0..cases(60) {
        let mut random = Random(seed);
        let side = random.choose(&[10, 10, 40, 140]);
        let rules = random_rules(&mut random, side + side / 2);
        let mut plain = Plain::random_piece(&mut random, rules);
        let with_grundy = plain.has_grundy_values() && random.one_in(2);
        let [width, height] = [(); 2].map(|()| random.choose(&[1, side / 2, side, side]) as u64);
        let mut map = map(&rules.solver().grundy(with_grundy), &plain.name, width, height);
        let context = format!("{} under {rules:?}, {width}x{height}", plain.name);

        let all = cells(&mut map, None);
        let (most_x, most_y) = rules.board.unwrap_or((i64::MAX, i64::MAX));
        let height = height.min(most_y as u64);
        let squares = (0..width.min(most_x as u64)).flat_map(|x| (0..height).map(move |y| (x, y)));
        assert!(all.iter().map(|cell| (cell.x(), cell.y())).eq(squares), "{context}");
        for cell in &all {
            let at = [cell.x() as i64, cell.y() as i64];
            let expected = (plain.outcome(&at), with_grundy.then(|| plain.grundy(&at)));
            assert_eq!((cell.outcome(), cell.grundy()), expected, "{context}, at {at:?}");
        }
        for outcome in [Win, Lose, Draw] {
            let some: Vec<_> =
                all.iter().copied().filter(|cell| cell.outcome() == outcome).collect();
            assert_eq!(map.tally().unwrap().count(outcome), some.len() as u64, "{context}");
            assert_eq!(cells(&mut map, Some(outcome)), some, "{context}");
        }
    }
}

#[test]
fn a_map_too_large_for_one_band_is_still_in_order() {
    const SIDE: usize = 2200;
    for name in ["king", "queen+knight"] {
        let steps: Vec<_> = name.split('+').flat_map(chess_steps).collect();
        let table = table(&steps, Rules::default(), SIDE);
        let mut map = map(&Solver::new(), name, SIDE as u64, SIDE as u64);
        for only in [None, Some(Lose)] {
            let mut expected =
                (0..).zip(&table).filter(|(_, is)| only.is_none_or(|only| only == **is));
            let visit = |cell: oddsmith::MapCell| {
                assert_eq!(
                    Some((cell.x() * SIDE as u64 + cell.y(), &cell.outcome())),
                    expected.next()
                );
                Ok::<(), oddsmith::Error>(())
            };
            map.for_each(only, visit).unwrap();
            assert_eq!(expected.next(), None);
        }
    }
}

#[test]
fn grundy_values_in_the_hundreds_equal_the_mex_over_all_moves() {
    const SIDE: usize = 420;
    let steps = [chess_steps("queen"), chess_steps("knight"), vec![(1, 3, true)]].concat();
    let all = cells(
        &mut map(&Solver::new().grundy(true), "queen+knight+ride:1,3", SIDE as u64, SIDE as u64),
        None,
    );
    assert_eq!(all.len(), SIDE * SIDE);
    for cell in &all {
        let mut seen = [false; 4 * SIDE];
        for &(a, b, rides) in &steps {
            let squares =
                (1..).map(|times| (cell.x() as i64 - times * a, cell.y() as i64 - times * b));
            for (x, y) in
                squares.take(if rides { SIDE } else { 1 }).take_while(|&(x, y)| x >= 0 && y >= 0)
            {
                seen[all[x as usize * SIDE + y as usize].grundy().unwrap() as usize] = true;
            }
        }
        assert_eq!(cell.grundy(), seen.iter().position(|seen| !seen).map(|value| value as u64));
    }
}

#[test]
fn a_board_changes_the_game_where_a_move_would_pass_its_edge() {
    let position = "leap:-1,2+leap:1,0@0,2";
    assert_eq!(solve(position).outcome(), Lose);
    assert_eq!(solve_with(&mut Solver::new().board(1, 3), position).outcome(), Draw);
}

#[test]
fn coordinates_may_have_thousands_of_digits() {
    // F(2n), F(2n + 1) is a Wythoff pair; F(2n + 1), F(2n + 2) is not.
    let (mut low, mut high) = (ratio("1"), ratio("2"));
    for _ in 0..10_000 {
        low = &low + &high;
        high = &low + &high;
    }
    assert!(low.to_string().len() > 4000);
    assert_eq!(solve(&format!("queen@{low},{high}")).outcome(), Lose);
    let won = solve(&format!("queen@{high},{}", &low + &high));
    assert_eq!((won.outcome(), won.grundy()), (Win, None));
    assert!(moves(&won).contains(&format!("queen@{high},{low}")));
    for to in moves(&won) {
        assert_eq!(solve(&to).outcome(), Lose);
    }

    let (big, next) = (ratio("1e3000"), ratio("1e3000") + ratio("1"));
    assert_eq!(moves(&solve(&format!("king@{next},{next}"))), [format!("king@{big},{big}")]);
    assert_eq!(moves(&solve(&format!("rook@{big},{next}"))), [format!("rook@{big},{big}")]);
    assert_eq!(solve(&format!("knight@{big},{next}")).outcome(), Win);
    assert_eq!(solve(&format!("knight@{big},{big}")).outcome(), Draw);
    assert_eq!(moves(&solve(&format!("bishop@{big},{next}")))[..2], ["bishop@0,1", "bishop@1,2"]);
    // A piece is known by its moves, not by its name.
    assert_eq!(solve(&format!("bishop+king+rook@{low},{high}")).outcome(), Lose);
}

#[test]
fn a_distant_grundy_value_is_found_only_on_demand() {
    assert_eq!(grundy(&solve("queen@200,6000")), None);
    let found = grundy(&solve_with(&mut Solver::new().grundy(true), "queen@200,6000")).unwrap();
    assert_eq!(solve(&format!("queen@200,6000 nim@{found}")).outcome(), Lose);
}

#[test]
fn a_search_can_be_cancelled() {
    let budget = Budget::default().on_progress(|_| ControlFlow::Break(()));
    for position in ["queen+knight@900000,900000", "queen@9000,9000 nim@1", "0.007@900000"] {
        let error = Solver::new().solve(&position.parse().unwrap(), &budget).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{position}");
    }
}

#[test]
fn a_search_too_large_to_keep_still_finds_the_moves() {
    // A strip four squares wide repeats, and nine million is a multiple of its period.
    const FURTHER: i64 = 9_000_000;
    let steps = [chess_steps("bishop"), chess_steps("king"), vec![(0, 2, false)]].concat();
    let mut plain = Plain::new("bishop+king+leap:0,2", Moves::Piece(steps), Rules::default());
    let mut winning = plain.options(&[3, 100]);
    winning.retain(|to| plain.outcome(to) == Lose);
    let expected: Vec<_> =
        winning.iter().map(|to| plain.written(&[to[0], to[1] + FURTHER])).collect();
    assert!(!expected.is_empty());
    assert_eq!(moves(&solve(&plain.written(&[3, 100 + FURTHER]))), expected);
}

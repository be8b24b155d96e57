//! Published results.

use oddsmith::GameOutcome::{Draw, Lose, Win};
use oddsmith::{Budget, Game, Solver};

use crate::common::Folder;
use crate::{cells, map, moves, solve};

fn judge(input: &str) -> String {
    Folder::new().feed("judge", input).text()
}

#[test]
fn the_sample_of_hdu_5754() {
    assert_eq!(judge("4\n1 5 5\n2 5 5\n3 5 5\n4 5 5\n"), "G\nG\nD\nB\n");
    assert_eq!(judge("4\n1 1 1\n2 1 1\n3 1 1\n4 1 1\n"), "G\nG\nG\nG\n");
}

#[test]
fn the_corner_games_lose_where_the_write_ups_say() {
    let phi = (1.0 + 5f64.sqrt()) / 2.0;
    for (x, y) in (0..40i64).flat_map(|x| (0..40i64).map(move |y| (x, y))) {
        let outcome = |piece| solve(&format!("{piece}@{x},{y}")).outcome();
        assert_eq!(outcome("king") == Lose, x % 2 == 0 && y % 2 == 0);
        assert_eq!(outcome("rook") == Lose, x == y);
        assert_eq!(outcome("queen") == Lose, ((x - y).abs() as f64 * phi) as i64 == x.min(y));
        let knight = match ((x + y) % 3, (x - y).abs()) {
            (0, 0) => Lose,
            (0, 1) => Win,
            _ => Draw,
        };
        assert_eq!(outcome("knight"), knight);
    }
}

#[test]
fn the_second_player_wins_counting_to_thirty() {
    assert_eq!(solve("take:1..4@30").outcome(), Lose);
}

#[test]
fn the_queen_is_right_where_floats_go_wrong() {
    assert_eq!(judge("2\n4 165580141 267914296\n4 165580142 267914297\n"), "G\nB\n");
}

#[test]
fn the_sample_of_hdu_2177() {
    assert_eq!(moves(&solve("queen@5,8")), ["queen@4,7", "queen@5,3"]);
}

#[test]
fn maharaja_nim_follows_oeis_a307281() {
    let lost = cells(&mut map(&Solver::new(), "queen+knight", 10, 100), Some(Lose));
    assert_eq!(
        lost.iter().map(|cell| cell.y()).collect::<Vec<_>>(),
        [0, 3, 6, 1, 5, 4, 2, 10, 13, 16]
    );
}

#[test]
fn project_euler_665() {
    let lost = cells(&mut map(&Solver::new(), "queen+nightrider", 1001, 1001), Some(Lose));
    let sums = lost.iter().filter(|cell| cell.x() <= cell.y()).map(|cell| cell.x() + cell.y());
    assert_eq!(sums.filter(|&sum| sum <= 1000).sum::<u64>(), 117_002);
}

#[test]
fn project_euler_306() {
    assert_eq!(map(&Solver::new(), "0.07", 1_000_001, 1).tally().unwrap().count(Win), 852_938);
}

#[test]
fn the_periods_in_flammenkamps_tables() {
    for (code, preperiod, period) in [
        ("0.07", 53, 34),
        ("0.137", 52, 34),
        ("0.4", 54, 34),
        ("0.77", 71, 12),
        ("0.156", 3479, 349),
        ("0.127", 46_578, 4),
        ("0.16", 105_351, 149_459),
        ("0.56", 326_640, 144),
        ("0.376", 2_268_248, 4),
    ] {
        let found = code.parse::<Game>().unwrap().period(None, &Budget::default()).unwrap();
        assert_eq!((found.preperiod(), found.period()), (Some(preperiod), Some(period)), "{code}");
    }
}

//! Built-in games that are written as files equal themselves.

use oddsmith::{Budget, Position, Solver};

use crate::common::Random;
use crate::{KAYLES, game};

fn piece(steps: &[(i64, i64, &str)], more: &str) -> String {
    let rule = |(index, (a, b, most)): (usize, &(i64, i64, &str))| {
        format!(
            "game.moves.m{index} = {{ for = ['k in 1..{most}'], when = 'x >= {a} * k and y >= {b} * k', do = ['x -= {a} * k', 'y -= {b} * k'] }}\n"
        )
    };
    format!(
        "game.state = {{ x = 0, y = 0 }}\n{more}\n{}",
        steps.iter().enumerate().map(rule).collect::<String>()
    )
}

fn heap(range: &str, when: &str, leaves: &str) -> String {
    format!(
        "game.state = {{ n = 0 }}\ngame.moves.take = {{ for = ['k in {range}'], when = '{when}', {leaves} }}"
    )
}

fn twins() -> Vec<(&'static str, String)> {
    let take = "do = ['n -= k']";
    vec![
        ("king", piece(&[(1, 0, "1"), (0, 1, "1"), (1, 1, "1")], "")),
        ("queen", piece(&[(1, 0, "x"), (0, 1, "y"), (1, 1, "x")], "")),
        ("nim", heap("1..n", "true", take)),
        ("take:1,3,4", heap("[1, 3, 4]", "k <= n", take)),
        ("take:squares", heap("1..isqrt(n)", "true", "do = ['n -= k^2']")),
        ("take:primes", heap("1..n", "is_prime(k)", take)),
        ("grundy", heap("1..n", "k < n / 2", "into = ['k', 'n - k']")),
        ("kayles", KAYLES.into()),
        (
            "knight",
            piece(
                &[(1, 2, "1"), (2, 1, "1")],
                "game.draw = 'x + y > 0 and (min(x, y) < 1 or max(x, y) < 2)'",
            ),
        ),
    ]
}

#[track_caller]
fn assert_alike(solver: &mut Solver, built_in: &str, written: &Position) {
    let [a, b] = [&built_in.parse().unwrap(), written].map(|position| {
        let solution = solver.solve(position, &Budget::default()).unwrap();
        (solution.outcome(), solution.grundy().cloned(), solution.moves().len())
    });
    assert_eq!(a, b, "{built_in}");
}

#[test]
fn alone() {
    for (name, toml) in twins() {
        let (game, is_piece) = (game(&toml), toml.contains("y = 0"));
        for misere in [false, true] {
            let mut solver = Solver::new().misere(misere).max_moves(99);
            for n in 0..if is_piece { 64 } else { 18 } {
                let place = if is_piece { format!("{},{}", n / 8, n % 8) } else { n.to_string() };
                assert_alike(&mut solver, &format!("{name}@{place}"), &game.at(&place).unwrap());
            }
        }
    }
}

#[test]
fn in_sums_with_each_other_and_with_built_in_games() {
    let games: Vec<_> = twins()[..8]
        .iter()
        .map(|(name, toml)| (*name, game(toml), toml.contains("y = 0")))
        .collect();
    let mut random = Random(6);
    for misere in [false, true] {
        let mut solver = Solver::new().misere(misere).max_moves(99);
        for _ in 0..60 {
            let parts = [true, random.one_in(2), false].map(|is_written| {
                let (name, game, is_piece) = random.choose(&games);
                let [x, y, n] = [4, 4, 8].map(|bound| random.below(bound));
                let place = if is_piece { format!("{x},{y}") } else { n.to_string() };
                let text = format!("{name}@{place}");
                (if is_written { game.at(&place) } else { text.parse() }.unwrap(), text)
            });
            let text = parts.each_ref().map(|part| part.1.as_str()).join(" ");
            assert_alike(
                &mut solver,
                &text,
                &parts.into_iter().map(|part| part.0).reduce(Position::plus).unwrap(),
            );
        }
    }
}

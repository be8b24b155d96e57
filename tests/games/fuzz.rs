//! Damaged input never panics or hangs the readers, and what is read is read faithfully.

use oddsmith::GameOutcome::{Draw, Lose, Win};
use oddsmith::{Budget, Game, Play, Position, Solver};

use crate::common::{Random, cases};

const POSITIONS: [&str; 10] = [
    "queen@5,8",
    "rook+ride:2,1+leap:-1,2@7,9",
    "knight@4,4 bishop@2,9",
    "nim@3,4,5 kayles@20,7",
    "take:1..4@30 take:1,3..5,9@1e30",
    "0.137@100 4.7@9",
    "take:squares@99 grundy@40 officers@7",
    "wythoff@1e40,1_000",
    "ride:1000000000000,-999999999999+king@3,3",
    "nightrider+leap:0,5@11,2",
];

const PIECES: &str = "@¦,¦+¦:¦.¦..¦-¦ ¦\t¦\n¦\r¦0¦1¦9¦e¦_¦%¦/¦\0¦\u{1b}¦é¦，¦＠¦\u{3000}\
    ¦\u{feff}¦leap:¦take:¦1e18¦18446744073709551615¦9223372036854775808";

fn damaged(text: &str, random: &mut Random) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..=random.below(3) {
        let pieces = if random.one_in(5) { random.choose(&POSITIONS) } else { PIECES };
        random.damage(&mut bytes, pieces);
    }
    String::from_utf8_lossy(&bytes).into()
}

#[track_caller]
fn assert_helpful(error: &oddsmith::Error, input: &str) {
    assert!(error.hint().is_some(), "{input:?}: {error}");
    assert!(!error.to_string().contains(['\u{1b}', '\0']), "{input:?}");
}

#[test]
fn damaged_positions() {
    let budget = Budget::default().max_cells(3000).max_work(300_000);
    let (mut mapped, mut played) = (0, 0);
    for seed in 0..cases(20_000) {
        let mut random = Random(seed);
        let text = damaged(random.choose(&POSITIONS), &mut random);
        let mut solver = Solver::new().stuck_loses(random.one_in(2)).misere(random.one_in(5));
        if let Ok(game) = text.split('@').next().unwrap().parse::<Game>() {
            match solver.map(&game, 9, 7, &budget).and_then(|mut map| Ok((map.tally()?, map))) {
                Ok((tally, map)) => {
                    let counted: u64 = [Win, Lose, Draw].map(|kind| tally.count(kind)).iter().sum();
                    assert_eq!(counted, map.width() * map.height(), "{text:?}");
                    mapped += 1;
                }
                Err(error) => assert_helpful(&error, &text),
            }
        }
        let solved = text.parse::<Position>().and_then(|position| {
            assert_eq!(position.to_string().parse::<Position>().unwrap(), position, "{text:?}");
            Ok((solver.solve(&position, &budget)?, position))
        });
        let (solution, position) = match solved {
            Ok(solved) => solved,
            Err(error) => {
                assert_helpful(&error, &text);
                continue;
            }
        };
        let mut play = Play::new(solver, position, &budget).unwrap();
        for to in solution.moves().iter().take(2).map(ToString::to_string) {
            play.make_move(&to).unwrap_or_else(|error| panic!("{text:?}: {error}"));
            assert!(play.undo());
            match play.make_move(&damaged(&to, &mut random)) {
                Ok(()) => assert!(play.undo()),
                Err(error) => assert_helpful(&error, &text),
            }
            played += 1;
        }
    }
    assert!(mapped > 2000 && played > 500, "{mapped} maps and {played} moves");
}

#[test]
fn damaged_input_to_the_judge() {
    let mut answered = 0;
    for seed in 0..cases(20_000) {
        let text = damaged("3\n1 5 5\n3 16 17\n4 165580141 267914296\n", &mut Random(seed));
        match oddsmith::judge(&text).collect::<Result<Vec<_>, _>>() {
            Ok(answers) => {
                let words = text.replace('\u{feff}', " ").split_whitespace().count();
                assert_eq!(1 + 3 * answers.len(), words, "{text:?}");
                answered += 1;
            }
            Err(error) => assert_helpful(&error, &text),
        }
    }
    assert!(answered > 500, "{answered}");
}

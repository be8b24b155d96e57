//! Damaged duels end in an answer or in an error with a cure, and never in a panic.

use oddsmith::{Budget, Loader};

use crate::common::{Random, cases};

const SEEDS: [&str; 4] = [
    include_str!("../../examples/duel.toml"),
    include_str!("../../examples/boss.toml"),
    include_str!("../../examples/pig.toml"),
    include_str!("../../examples/piglet.toml"),
];

const PIECES: &str = "¦=¦+=¦-=¦let ¦me.¦foe.¦hp¦pot¦damage¦0¦1¦2¦-1¦1/3¦1d4¦9e15\
    ¦-9223372036854775808¦'¦ ¦＝¦剑¦(¦/¦*¦.¦got(hit)¦true¦power¦\\n";

fn damaged(random: &mut Random) -> String {
    let small = random
        .choose(&SEEDS)
        .replace("100", "7")
        .replace("40", "4")
        .replace("50", "5")
        .replace("60", "6");
    let mut lines: Vec<String> = small
        .lines()
        .filter(|line| !line.starts_with('#') && !line.is_empty())
        .map(String::from)
        .collect();
    for _ in 0..=random.below(2) {
        let (line, other) = (random.below(lines.len()), random.below(lines.len()));
        match random.below(9) {
            0 => lines[line].clear(),
            1 => lines.swap(line, other),
            2..=4 => {
                let digit = char::from(b'0' + random.below(8) as u8);
                let number = random.choose(&["0", "1", "2", "-1", "1d3", "0.5", "(me.hp - 3)"]);
                lines[line..]
                    .iter_mut()
                    .take(6)
                    .for_each(|line| *line = line.replacen(digit, number, 1));
            }
            _ => {
                let words: Vec<_> = lines[line].split_inclusive([' ', '"', '(', '.']).collect();
                let at = random.below(words.len() + 1);
                let kept = words.get(at).map_or("", |word| {
                    if random.one_in(3) {
                        word
                    } else {
                        word.trim_start_matches(char::is_alphanumeric)
                    }
                });
                lines[line] = [
                    &words[..at],
                    &[random.piece(PIECES), kept],
                    words.get(at + 1..).unwrap_or(&[]),
                ]
                .concat()
                .concat();
            }
        }
    }
    lines.join("\n")
}

#[test]
fn damaged_duels_are_answered_or_refused() {
    let rounds = cases(2000);
    let (mut random, mut answered) = (Random(11), 0);
    for _ in 0..rounds {
        let text = damaged(&mut random);
        let solve = || {
            Loader::new()
                .load_bytes("duel.toml", text.as_bytes())?
                .duel()?
                .solve(&Budget::default().max_states(2000))
        };
        match std::panic::catch_unwind(solve).unwrap_or_else(|_| panic!("{text}")) {
            Ok(solution) => {
                let (win, draw, lose) =
                    (solution.win().value(), solution.draw().value(), solution.lose().value());
                assert!(
                    (win + draw + lose - 1.0).abs() < 1e-9
                        && (win + draw / 2.0 - solution.score().value()).abs() < 1e-9,
                    "{text}"
                );
                answered += 1;
            }
            Err(error) => {
                assert!(error.hint().is_some() && !error.to_string().is_empty(), "{error}\n{text}")
            }
        }
    }
    assert!(answered > rounds / 20, "{answered}");
}

//! Sums against a recursion over whole positions, which knows nothing of nim-sums.

use std::collections::HashMap;

use oddsmith::GameOutcome::{Lose, Win};

use crate::common::{Random, cases};
use crate::plain::{Plain, Rules, mex};
use crate::{grundy, moves, solve_with};

type Places = Vec<Vec<i64>>;

struct Sum {
    games: Vec<Plain>,
    values: HashMap<Places, u64>,
}

impl Sum {
    fn options(&self, at: &Places) -> Vec<Places> {
        let mut options = Vec::new();
        for (index, game) in self.games.iter().enumerate() {
            for to in game.options(&at[index]) {
                options.push([&at[..index], &[to], &at[index + 1..]].concat());
            }
        }
        options
    }

    fn value(&mut self, at: &Places) -> u64 {
        if let Some(&known) = self.values.get(at) {
            return known;
        }
        let value = mex(self.options(at).iter().map(|to| self.value(to)));
        self.values.insert(at.clone(), value);
        value
    }

    fn written(&self, at: &Places) -> String {
        self.games.iter().zip(at).map(|(game, at)| game.written(at)).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn random_sums_equal_a_plain_recursion() {
    for seed in 0..cases(200) {
        let mut random = Random(seed);
        let rules =
            Rules { board: random.one_in(3).then_some((5, 6)), stuck_loses: true, misere: false };
        let (mut games, mut at) = (Vec::new(), Vec::new());
        for _ in 0..random.among(2..=3) {
            let game = match random.below(6) {
                0 => Plain::nim(rules),
                1 => Plain::random_take(&mut random, rules),
                2 => Plain::random_octal(&mut random),
                _ => Plain::random_piece(&mut random, rules),
            };
            let is_pair = game.is_piece() || random.one_in(3);
            at.push(if is_pair {
                vec![random.among(0..=4), random.among(0..=3)]
            } else {
                vec![random.among(0..=7)]
            });
            games.push(game);
        }
        let mut sum = Sum { games, values: HashMap::new() };
        let (written, value) = (sum.written(&at), sum.value(&at));
        let mut winning = sum.options(&at);
        winning.retain(|to| sum.value(to) == 0);
        let winning: Vec<String> = winning.iter().map(|to| sum.written(to)).collect();

        let solution = solve_with(&mut rules.solver(), &written);
        assert_eq!(solution.outcome(), if value == 0 { Lose } else { Win }, "{written}");
        assert_eq!((grundy(&solution), &moves(&solution)), (Some(value), &winning), "{written}");

        let few = random.below(3);
        let first = solve_with(&mut rules.solver().max_moves(few), &written);
        assert_eq!(moves(&first), winning[..few.min(winning.len())], "{written}");
        assert_eq!(first.has_more_moves(), winning.len() > few, "{written}");
    }
}

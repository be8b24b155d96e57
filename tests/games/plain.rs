//! The rules as plain recursions over every move, to check the solver against.

use std::collections::{BTreeSet, HashMap};

use oddsmith::GameOutcome::{self, Draw, Lose, Win};
use oddsmith::Solver;

use crate::common::Random;

#[derive(Clone, Debug)]
pub enum Moves {
    /// Each step, and whether it rides.
    Piece(Vec<(i64, i64, bool)>),
    Take(Vec<i64>),
    Octal(Vec<i64>),
    Grundy,
    Lasker,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    pub board: Option<(i64, i64)>,
    pub stuck_loses: bool,
    pub misere: bool,
}

impl Rules {
    pub fn solver(self) -> Solver {
        let solver =
            Solver::new().stuck_loses(self.stuck_loses).misere(self.misere).max_moves(10_000);
        match self.board {
            Some((width, height)) => solver.board(width as u64, height as u64),
            None => solver,
        }
    }
}

/// A game, its name, and what has been worked out about it.
#[derive(Clone, Debug)]
pub struct Plain {
    pub name: String,
    pub moves: Moves,
    pub rules: Rules,
    outcomes: HashMap<Vec<i64>, GameOutcome>,
    values: HashMap<Vec<i64>, u64>,
}

pub fn mex(values: impl IntoIterator<Item = u64>) -> u64 {
    let values: BTreeSet<u64> = values.into_iter().collect();
    (0..).find(|value| !values.contains(value)).unwrap()
}

/// The outcome of a position that has moves, from theirs.
pub fn best(outcomes: &[GameOutcome]) -> GameOutcome {
    match (outcomes.contains(&Lose), outcomes.contains(&Draw)) {
        (true, _) => Win,
        (false, true) => Draw,
        (false, false) => Lose,
    }
}

pub fn chess_steps(name: &str) -> Vec<(i64, i64, bool)> {
    let (steps, rides): (&[_], _) = match name {
        "king" => (&[(1, 0), (0, 1), (1, 1)], false),
        "rook" => (&[(1, 0), (0, 1)], true),
        "bishop" => (&[(1, 1)], true),
        "knight" => (&[(1, 2), (2, 1)], false),
        "queen" => (&[(1, 0), (0, 1), (1, 1)], true),
        "nightrider" => (&[(1, 2), (2, 1)], true),
        _ => panic!("no piece {name}"),
    };
    steps.iter().map(|&(a, b)| (a, b, rides)).collect()
}

pub const CHESS: [&str; 6] = ["king", "rook", "bishop", "knight", "queen", "nightrider"];

impl Plain {
    pub fn new(name: impl Into<String>, moves: Moves, rules: Rules) -> Self {
        Self { name: name.into(), moves, rules, outcomes: HashMap::new(), values: HashMap::new() }
    }

    pub fn random_piece(random: &mut Random, rules: Rules) -> Self {
        let (mut names, mut steps) = (Vec::new(), Vec::new());
        for _ in 0..random.among(1..=3) {
            if random.one_in(3) {
                let name = random.choose(&CHESS);
                names.push(name.to_owned());
                steps.extend(chess_steps(name));
                continue;
            }
            let reach = random.choose(&[2, 3, 3, 5, 70]);
            let a = random.among(1 - reach..=reach);
            let b = random.among(1 - a..=reach);
            let (a, b) = random.choose(&[(a, b), (b, a)]);
            let rides = random.one_in(2);
            names.push(format!("{}:{a},{b}", if rides { "ride" } else { "leap" }));
            steps.push((a, b, rides));
        }
        Self::new(names.join("+"), Moves::Piece(steps), rules)
    }

    pub fn random_take(random: &mut Random, rules: Rules) -> Self {
        let (mut names, mut amounts) = (Vec::new(), Vec::new());
        for _ in 0..random.among(1..=3) {
            let least = random.among(1..=9);
            let most = least + random.choose(&[0, 0, 1, 5]);
            names.push(if least == most { least.to_string() } else { format!("{least}..{most}") });
            amounts.extend(least..=most);
        }
        Self::new(format!("take:{}", names.join(",")), Moves::Take(amounts), rules)
    }

    pub fn random_octal(random: &mut Random) -> Self {
        let mut digits = vec![random.choose(&[0, 0, 0, 4])];
        digits.extend((0..random.among(1..=4)).map(|_| random.among(0..=7)));
        Self::octal(digits)
    }

    pub fn octal(digits: Vec<i64>) -> Self {
        let fraction: String = digits[1..].iter().map(i64::to_string).collect();
        Self::new(format!("{}.{fraction}", digits[0]), Moves::Octal(digits), Rules::default())
    }

    pub fn nim(rules: Rules) -> Self {
        Self::new("nim", Moves::Take((1..100).collect()), rules)
    }

    pub fn squares(rules: Rules) -> Self {
        Self::new("take:squares", Moves::Take((1..100).map(|root| root * root).collect()), rules)
    }

    pub fn is_piece(&self) -> bool {
        matches!(self.moves, Moves::Piece(_))
    }

    pub fn has_grundy_values(&self) -> bool {
        let Moves::Piece(steps) = &self.moves else { return !self.rules.misere };
        let has = |step| steps.iter().any(|&(a, b, _)| (a, b) == step);
        !self.rules.misere && (self.rules.stuck_loses || has((1, 0)) && has((0, 1)))
    }

    pub fn written(&self, at: &[i64]) -> String {
        format!("{}@{}", self.name, at.iter().map(i64::to_string).collect::<Vec<_>>().join(","))
    }

    /// What one move may leave of a heap.
    pub fn leftovers(&self, heap: i64) -> Vec<Vec<i64>> {
        let splits = |rest: i64| (1..=rest / 2).map(move |smaller| vec![smaller, rest - smaller]);
        match &self.moves {
            Moves::Take(amounts) => amounts
                .iter()
                .filter(|&&taken| taken <= heap)
                .map(|taken| vec![heap - taken])
                .collect(),
            Moves::Grundy => splits(heap).filter(|split| split[0] != split[1]).collect(),
            Moves::Lasker => (0..heap).map(|left| vec![left]).chain(splits(heap)).collect(),
            Moves::Octal(digits) => {
                let mut left = Vec::new();
                for (digit, taken) in digits.iter().zip(0..) {
                    let rest = heap - taken;
                    if digit & 1 != 0 && rest == 0 || digit & 2 != 0 && rest > 0 {
                        left.push(vec![rest]);
                    }
                    if digit & 4 != 0 {
                        left.extend(splits(rest));
                    }
                }
                left
            }
            Moves::Piece(_) => panic!("a piece has no heaps"),
        }
    }

    /// Where every move leads, in order.
    pub fn options(&self, at: &[i64]) -> BTreeSet<Vec<i64>> {
        let mut options = BTreeSet::new();
        let Moves::Piece(steps) = &self.moves else {
            for (index, &heap) in at.iter().enumerate() {
                let whole = |left: Vec<i64>| [&at[..index], &left, &at[index + 1..]].concat();
                options.extend(self.leftovers(heap).into_iter().map(whole));
            }
            return options;
        };
        let (width, height) = self.rules.board.unwrap_or((i64::MAX, i64::MAX));
        for &(a, b, rides) in steps {
            for times in 1..=if rides { at[0] + at[1] } else { 1 } {
                let (x, y) = (at[0] - times * a, at[1] - times * b);
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    options.insert(vec![x, y]);
                }
            }
        }
        options
    }

    pub fn outcome(&mut self, at: &[i64]) -> GameOutcome {
        if let Some(&known) = self.outcomes.get(at) {
            return known;
        }
        let outcomes: Vec<_> = self.options(at).iter().map(|to| self.outcome(to)).collect();
        let outcome = match outcomes[..] {
            [] if self.is_piece() && at != [0, 0] && !self.rules.stuck_loses => Draw,
            [] if self.rules.misere => Win,
            _ => best(&outcomes),
        };
        self.outcomes.insert(at.to_vec(), outcome);
        outcome
    }

    /// The Grundy value of the whole part, with no appeal to the nim-sum.
    pub fn grundy(&mut self, at: &[i64]) -> u64 {
        let mut at = at.to_vec();
        if !self.is_piece() {
            at.sort_unstable();
        }
        if let Some(&known) = self.values.get(&at) {
            return known;
        }
        let value = mex(self.options(&at).iter().map(|to| self.grundy(to)));
        self.values.insert(at, value);
        value
    }

    pub fn best_moves(&mut self, at: &[i64]) -> Vec<String> {
        let left = match self.outcome(at) {
            Win => Lose,
            Draw => Draw,
            Lose => return Vec::new(),
        };
        let mut options = self.options(at);
        options.retain(|to| self.outcome(to) == left);
        options.iter().map(|to| self.written(to)).collect()
    }

    /// Asserts that the solver agrees in outcome, Grundy value and moves.
    #[track_caller]
    pub fn check(&mut self, solver: &mut Solver, at: &[i64]) {
        let written = self.written(at);
        let solution = crate::solve_with(solver, &written);
        let value = self.has_grundy_values().then(|| self.grundy(at));
        assert_eq!(
            (solution.outcome(), crate::grundy(&solution), crate::moves(&solution)),
            (self.outcome(at), value, self.best_moves(at)),
            "{written} under {:?}",
            self.rules
        );
    }
}

//! A search runs integer code, and the moves that a solution lists come from the formulas themselves.
//! On random rules the two must agree.

use oddsmith::{Budget, Ratio, Solver};

use crate::common::{Random, cases};
use crate::{game, solve};

struct Writer {
    random: Random,
    names: Vec<String>,
}

impl Writer {
    fn number(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.one_in(6) {
            return match self.random.one_in(3) {
                true => self.random.piece("0¦1¦2¦3¦4¦(-3)¦7¦half¦(2^62)¦len(row)").into(),
                false => self.random.choose(&self.names),
            };
        }
        let pattern = self.random.piece(
            "(# + #)¦(# - #)¦(# * #)¦floor(# / (2 * floor(#) + 1))¦ceil(# / 3)¦round(# / 4)¦round(# / -2)¦floor(# / 2)¦(# / 3)\
            ¦mod(#, 4)¦mod(#, -3)¦mod(#, 1.5)¦min(#, #)¦max(#, #, #)¦abs(#)¦(-#)¦clamp(#, -2, 5)¦(#)^2¦2^mod(floor(#), 5)\
            ¦(# < #)¦(# <= #)¦(# == #)¦(# != #)¦(# > #)¦(# >= #)¦(not #)¦(# and #)¦(# or # or #)¦if(#, #, #)¦if(# < # and not #, #, #)\
            ¦xor(floor(#), floor(#))¦gcd(floor(#), 12)¦isqrt(abs(#))¦is_prime(mod(floor(#), 99))¦%[mod(floor(#), 5)]\
            ¦table[mod(floor(#), 2) * 7 + 3]¦sum(@: #)¦count(@: #)¦all(@: #)¦any(@: #)¦least(NEW in %: #)¦most(NEW in 0..abs(x): #)\
            ¦(let NEW = ~; #)¦(let all = %; all[1] - sum(all))",
        );
        self.fill(pattern, depth - 1)
    }

    /// `#` is a number, `~` one that cannot read the new name, `%` a list of five and `@` a binder.
    fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let values = "NEW in 0..2¦NEW in x..y¦NEW in %¦NEW in -1..mod(floor(~), 4)¦NEW in table¦NEW in 1..130";
        let pattern = pattern.replace('@', self.random.piece(values));
        let (new, mut text) = (format!("i{}", self.names.len()), String::new());
        for c in pattern.chars() {
            match c {
                '#' => {
                    self.names.extend(pattern.contains("NEW").then(|| new.clone()));
                    text += &self.number(depth);
                    self.names.retain(|name| *name != new);
                }
                '~' => text += &self.number(depth),
                '%' if depth == 0 => text += self.random.piece("row¦fixed¦sort(row)"),
                '%' => {
                    let lists = "row¦fixed¦sort(%)¦fill(5, floor(~))¦if(~, %, %)¦[y, x, 3, floor(~), row[0]]¦[1, 2, sort([x, y, row[2]])[1], 4, 5]";
                    let list = self.random.piece(lists);
                    text += &self.fill(list, depth - 1);
                }
                c => text.push(c),
            }
        }
        text.replace("NEW", &new)
    }

    fn step(&mut self, depth: usize) -> String {
        let pattern = self.random.piece(
            "x = mod(floor(#), 7) - 2¦y -= mod(floor(#), 2)¦x = y¦y = row[1]¦t += #¦t = x¦row[2] = mod(floor(#), 99)¦row[0] = x\
            ¦row[mod(floor(#), 5)] += y¦row[if(x == y, 1, 3)] = row[mod(x, 5)]¦row = sort(row)¦row = [row[4], x, row[0], row[1], y]\
            ¦for NEW in 0..2:¦for NEW in mod(x, 3)..mod(y, 5):¦for NEW in row:¦for NEW in 0..min(x, 4):",
        );
        if !pattern.starts_with("for") {
            return self.fill(pattern, 2);
        } else if depth == 0 {
            return self.step(0);
        }
        let head = self.fill(pattern, 1);
        self.names.push(format!("i{}", self.names.len()));
        let body = self.step(depth - 1);
        self.names.pop();
        format!("{head} {body}")
    }

    fn place(&mut self) -> String {
        let [x, y, a, b, c, d, e] = [0; 7].map(|_| self.random.among(-4..=6));
        format!("0,{x},{y},[{a},{b},{c},{d},{e}]")
    }
}

const HEAD: &str = "stats = { half = 0.5, fixed = [3, -1, 4, 1, 5], table = { 3 = 8, 10 = -2 } }
    game.state = { turn = 0, x = 0, y = 0, row = 'fill(5, 0)' }";

#[test]
fn formulas_have_their_exact_values() {
    let mut writer =
        Writer { random: Random(4), names: vec!["x".into(), "y".into(), "row[3]".into()] };
    for _ in 0..cases(500) {
        let formula = writer.number(3);
        let game = game(&format!(
            "{HEAD}\ngame.moves.go = {{ when = 'turn == 0', gain = '{formula}', do = ['turn = 1'] }}"
        ));
        let mut solver = Solver::new();
        for _ in 0..3 {
            let place = writer.place();
            assert_eq!(solve(&mut solver, &game, &place).names(), ["go"], "{formula} at {place}");
        }
    }
}

#[test]
fn steps_leave_the_same_positions() {
    let mut writer = Writer { random: Random(5), names: Vec::new() };
    for _ in 0..cases(300) {
        writer.names = vec!["x".into(), "y".into()];
        let range = writer.random.piece("k in 0..1¦k in x..x + 2¦k in row¦k in sort([x, y])");
        writer.names.extend(["k".into(), "t".into()]);
        let steps: Vec<String> = (0..1 + writer.random.below(4)).map(|_| writer.step(2)).collect();
        // The second move's gain tells every position from every other.
        let game = game(&format!(
            "{HEAD}
            game.moves.go = {{ for = ['{range}'], when = 'turn == 0', gain = 'x', do = ['let t = y', '{}', 'turn = 1 + mod(floor(t), 9) + 9 * abs(k)'] }}
            game.moves.tell = {{ when = 'turn > 0', gain = 'turn + 101 * x + 10007 * y + sum(i in 0..4: row[i] * 1009 * 7^i)', do = ['turn = -1'] }}",
            steps.join("', '")
        ));
        let (place, mut solver) = (writer.place(), Solver::new());
        let solution = solve(&mut solver, &game, &place);
        assert!(!solution.moves().is_empty(), "{range}: {steps:?} at {place}");
        let reply = Solver::new().solve(&solution.moves()[0], &Budget::default()).unwrap();
        let gain: Ratio = place.split(',').nth(1).unwrap().parse().unwrap();
        assert_eq!(
            solution.score(),
            Some(&(gain - reply.score().unwrap())),
            "{steps:?} at {place}"
        );
    }
}

#[test]
fn a_search_goes_on_where_the_code_gives_up() {
    let nim = |take: &str| {
        game(&format!("game.state = {{ a = 9, b = 5 }}
            game.moves.one = {{ for = ['i in 0..1', 'k in 1..if(i, a, b)'], do = ['a -= i * {take}', 'b -= (1 - i) * k'] }}"))
    };
    let slow = nim("if(k > 2, k * 10^30 / 10^30, k)");
    assert_eq!(solve(&mut Solver::new(), &slow, "").names(), ["one 1 4"]);
    assert_eq!(crate::grundy(&solve(&mut Solver::new().grundy(true), &slow, "")), Some(12));
}

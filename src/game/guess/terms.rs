//! The quantities that rules are made of, each as a formula and as its value in every position.

use super::grid::Sample;
use super::text::{bracketed, fresh, plus, times};
use crate::formula::is_prime_word;
use crate::number::gcd;

/// A loop over a number's bits or powers is written for numbers below 2 to this power.
const BITS: u32 = 128;
/// With more columns than this, they are not taken two at a time.
const MOST_PAIRED: usize = 4;

#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub values: Vec<i64>,
}

/// The difference between two formulas, which is written as a comparison of them.
pub struct Balance {
    pub sides: [String; 2],
    pub values: Vec<i64>,
}

#[derive(Default)]
pub struct Terms {
    /// The columns, and their sums, differences, least and greatest. Their remainders matter too.
    pub linear: Vec<Term>,
    /// Other numbers: xors, divisors, bits and roots.
    pub numbers: Vec<Term>,
    pub balances: Vec<Balance>,
    /// Conditions, whose values are 0 and 1.
    pub conditions: Vec<Term>,
    /// Formulas that are hard to read, and what they mean.
    pub glosses: Vec<(String, String)>,
}

fn clamped(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Term {
    pub fn columns(sample: &Sample) -> Vec<Self> {
        let columns = sample.columns.iter().cloned();
        columns.map(|(text, values)| Self { text, values }).collect()
    }

    fn map(&self, text: String, value: impl Fn(i128) -> i128) -> Self {
        Self { text, values: self.values.iter().map(|&n| clamped(value(n.into()))).collect() }
    }

    pub fn with(&self, other: &Self, text: String, value: impl Fn(i128, i128) -> i128) -> Self {
        let pairs = self.values.iter().zip(&other.values);
        Self { text, values: pairs.map(|(&a, &b)| clamped(value(a.into(), b.into()))).collect() }
    }

    /// The call of a function that folds any number of arguments.
    fn call(name: &str, terms: &[Self], fold: fn(i128, i128) -> i128) -> Self {
        let texts: Vec<&str> = terms.iter().map(|term| term.text.as_str()).collect();
        let all = terms[1..].iter().fold(terms[0].clone(), |a, b| a.with(b, String::new(), fold));
        Self { text: format!("{name}({})", texts.join(", ")), ..all }
    }

    pub fn least(terms: &[Self]) -> Self {
        Self::call("min", terms, i128::min)
    }

    pub fn greatest(terms: &[Self]) -> Self {
        Self::call("max", terms, i128::max)
    }

    fn xor(terms: &[Self]) -> Self {
        Self::call("xor", terms, |a, b| a ^ b)
    }

    pub fn gap(&self, other: &Self) -> Self {
        self.with(other, format!("abs({} - {})", self.text, other.text), |a, b| (a - b).abs())
    }

    pub fn remainder(&self, divisor: i64) -> Self {
        let values = self.values.iter().map(|n| n.rem_euclid(divisor)).collect();
        Self { text: format!("mod({}, {divisor})", self.text), values }
    }

    fn plus(&self, number: i64) -> Self {
        self.map(plus(&self.text, number), |n| n + i128::from(number))
    }

    /// Its formula, fit to be a factor or a base.
    fn tight(&self) -> String {
        bracketed(&self.text, &[" "])
    }
}

fn root(number: i128) -> i128 {
    number.max(0).isqrt()
}

impl Terms {
    pub fn of(sample: &Sample) -> Self {
        let columns = Term::columns(sample);
        let mut terms = Self { linear: columns.clone(), ..Self::default() };
        let counter = fresh("k", |name| columns.iter().any(|column| column.text == name));
        if columns.len() > 1 {
            terms.add_all(&columns);
        }
        for (index, a) in columns.iter().enumerate().filter(|_| columns.len() <= MOST_PAIRED) {
            columns[index + 1..].iter().for_each(|b| terms.add_pair(a, b, columns.len() == 2));
            terms.add_bits(a, &counter);
            // Among few values, one of so many sequences would fit by chance.
            terms.add_sequences(a, &counter, if columns.len() == 1 { 2 } else { 0 });
        }
        terms
    }

    fn glossed(&mut self, term: Term, words: String) -> Term {
        self.glosses.push((term.text.clone(), words));
        term
    }

    fn add_all(&mut self, columns: &[Term]) {
        let sum = |a: Term, b: &Term| a.with(b, format!("{} + {}", a.text, b.text), |a, b| a + b);
        self.linear.push(columns[1..].iter().fold(columns[0].clone(), sum));
        self.linear.extend([Term::least(columns), Term::greatest(columns)]);
        let xor_of =
            |each: &dyn Fn(&Term) -> Term| Term::xor(&columns.iter().map(each).collect::<Vec<_>>());
        self.numbers.extend([0, -1, 1].map(|shift| xor_of(&|column| column.plus(shift))));
        self.numbers.extend((2..=12).map(|divisor| xor_of(&|column| column.remainder(divisor))));
        // Staircase Nim counts every other step.
        for start in (0..2).filter(|start| columns.len() > start + 2) {
            let steps: Vec<Term> = columns[start..].iter().step_by(2).cloned().collect();
            self.numbers.push(Term::xor(&steps));
        }
        if let [a, b, c] = columns {
            for [a, b, c] in [[a, b, c], [b, c, a], [a, c, b]] {
                let sum = sum(a.clone(), b);
                self.balance(&sum, c);
            }
        }
    }

    fn balance(&mut self, left: &Term, right: &Term) {
        let values = left.with(right, String::new(), |a, b| a - b).values;
        self.balances.push(Balance { sides: [left.text.clone(), right.text.clone()], values });
    }

    fn add_pair(&mut self, a: &Term, b: &Term, is_alone: bool) {
        let (x, y) = (&a.text, &b.text);
        let both = [a.clone(), b.clone()];
        let (low, high, gap) = (Term::least(&both), Term::greatest(&both), a.gap(b));
        self.linear.extend([a.with(b, format!("{x} - {y}"), |a, b| a - b), gap.clone()]);
        self.balance(a, b);
        for (a, b) in [(a, b), (b, a)] {
            for shift in [0, 1] {
                let by = b.plus(shift);
                // A divisor of 0 gives a value that no rule tests for.
                let value = |a: i128, by: i128| a.checked_rem_euclid(by).unwrap_or(-1);
                self.numbers.push(a.with(&by, format!("mod({}, {})", a.text, by.text), value));
            }
        }
        if !is_alone {
            self.linear.push(a.with(b, format!("{x} + {y}"), |a, b| a + b));
            self.numbers.push(Term::xor(&both));
            return;
        }
        let divisor =
            |a: i128, b: i128| gcd(a.unsigned_abs() as u64, b.unsigned_abs() as u64).into();
        self.numbers.push(Term::call("gcd", &both, divisor));
        for factor in 2..=4 {
            let scaled =
                |term: &Term| term.map(times(factor, &term.text), |n| i128::from(factor) * n);
            for (a, b) in [(a, b), (b, a), (&high, &low)] {
                self.balance(a, &scaled(b));
            }
            for (a, b) in [(a, scaled(b)), (b, scaled(a))].into_iter().filter(|_| factor < 4) {
                self.linear.push(a.with(&b, format!("{} + {}", a.text, b.text), |a, b| a + b));
            }
        }
        let lowest_bit =
            |term: &Term| term.map(format!("xor({0}, {0} - 1)", term.text), |n| n ^ (n - 1));
        self.balance(&lowest_bit(a), &lowest_bit(b));
        let words = format!("whether 2 divides {x} and {y} equally often");
        self.glosses.push((format!("{} == {}", lowest_bit(a).text, lowest_bit(b).text), words));
        for step in 1..=4 {
            self.add_beatty_pairs(&low, &gap, &format!("({x} - {y})^2"), step);
            self.add_cone(a, b, step);
        }
    }

    /// Pair k differs by `step` times k, and starts at floor(k r), where 1 / r + 1 / (r + step) = 1.
    /// So r = (2 - step + sqrt(step^2 + 4)) / 2, and the pairs hold every number once (Beatty).
    fn add_beatty_pairs(&mut self, low: &Term, gap: &Term, gap_squared: &str, step: i64) {
        let (square, below) = (step * step + 4, 2 * step);
        let rooted = format!("isqrt({square} * {gap_squared})");
        let above = match step {
            1 => format!("({} + {rooted})", gap.text),
            2 => rooted,
            _ => format!("({rooted} - {})", times(step - 2, &gap.text)),
        };
        let [square, below, step] = [square, below, step].map(i128::from);
        let value = |gap: i128| (root(square * gap * gap) + (2 - step) * gap).div_euclid(below);
        let words = match step {
            1 => format!("floor(k phi) for k = {}, where phi is the golden ratio", gap.text),
            _ => format!("the smaller of the Beatty pair whose numbers differ by {step} k"),
        };
        let start = self.glossed(gap.map(format!("floor({above} / {below})"), value), words);
        self.balance(low, &start);
    }

    /// Whether the larger over the smaller is below the root of r - 1 / r = `step`.
    fn add_cone(&mut self, a: &Term, b: &Term, step: i64) {
        let (x, y) = (&a.text, &b.text);
        let text = format!("abs({x}^2 - {y}^2) < {}", times(step, &format!("{x} * {y}")));
        let cone =
            a.with(b, text, |a, b| ((a * a - b * b).abs() < i128::from(step) * a * b).into());
        let ratio = match step {
            1 => "the golden ratio".into(),
            _ => format!("({step} + sqrt({})) / 2", step * step + 4),
        };
        let cone =
            self.glossed(cone, format!("whether the larger over the smaller is below {ratio}"));
        self.conditions.push(cone);
    }

    fn add_bits(&mut self, column: &Term, k: &str) {
        let (n, last) = (&column.text, BITS - 1);
        self.numbers.push(column.map(format!("isqrt({n})"), root));
        self.numbers.push(column.map(format!("xor({n}, floor({n} / 2))"), |n| n ^ n >> 1));
        self.numbers
            .extend((2..=8).map(|d| column.map(format!("floor({n} / {d})"), |n| n.div_euclid(d))));
        let ones = format!("mod(sum({k} in 0..{last}: floor({n} / 2^{k})), 2) == 1");
        let ones = column.map(ones, |n| (n.count_ones() % 2).into());
        let ones = self.glossed(ones, format!("whether {n} has an odd number of ones in binary"));
        self.conditions.push(ones);
        for term in [column.clone(), column.plus(1)] {
            let (n, tight) = (&term.text, term.tight());
            let power = format!("gcd({n}, 2^{BITS})");
            let found = [
                (term.map(power.clone(), |n| n & -n), "the largest power of 2 that divides"),
                (term.map(format!("{tight} / {power}"), |n| n >> (n.trailing_zeros() % 128)), ""),
                (
                    term.map(format!("count({k} in 1..{last}: mod({n}, 2^{k}) == 0)"), |n| {
                        n.trailing_zeros().min(last).into()
                    }),
                    "how often 2 divides",
                ),
                (
                    term.map(format!("count({k} in 0..{last}: 2^{k} <= {n})"), |n| {
                        n.checked_ilog2().map_or(0, |log| log + 1).into()
                    }),
                    "the number of binary digits of",
                ),
            ];
            for (number, words) in found {
                if !words.is_empty() {
                    self.glosses.push((number.text.clone(), format!("{words} {n}")));
                }
                self.conditions
                    .push(number.map(format!("mod({}, 2) == 1", number.text), |n| n & 1));
                self.numbers.push(number);
            }
        }
    }

    /// Whether a column, moved by up to `reach`, is in a well-known sequence.
    fn add_sequences(&mut self, column: &Term, k: &str, reach: i64) {
        for term in (-reach..=reach).map(|shift| column.plus(shift)) {
            let (n, tight) = (&term.text, term.tight());
            let mut add = |text: String, words: &str, holds: &dyn Fn(i128) -> bool| {
                if !words.is_empty() {
                    self.glosses.push((text.clone(), format!("whether {n} is {words}")));
                }
                self.conditions.push(term.map(text, |n| holds(n).into()));
            };
            let is_square = |n: i128| root(n).pow(2) == n;
            add(format!("is_prime({n})"), "", &|n| u64::try_from(n).is_ok_and(is_prime_word));
            add(format!("isqrt({n})^2 == {n}"), "a square", &is_square);
            let text = format!("isqrt(8 * {tight} + 1)^2 == 8 * {tight} + 1");
            add(text, "a triangular number", &|n| is_square(8 * n + 1));
            // Two neighbours in either sequence solve a Pell equation, and no other numbers do.
            for (d, c, words) in [(5, 4, "a Fibonacci number"), (2, 1, "a Pell number")] {
                let text = format!("abs(isqrt({d} * {tight}^2 + {c})^2 - {d} * {tight}^2) == {c}");
                add(text, words, &|n| (root(d * n * n + c).pow(2) - d * n * n).abs() == c);
            }
            // A number is floor(k r) just if dividing by r steps up between it and the next.
            let next = term.plus(1).tight();
            for (d, less, words) in [(5, 1, "floor(k phi)"), (2, 0, "floor(k sqrt(2))")] {
                let over = |n: &str| match less {
                    0 => format!("floor(isqrt({d} * {n}^2) / 2)"),
                    _ => format!("floor((isqrt({d} * {n}^2) - {n}) / 2)"),
                };
                let value = |n: i128| (root(d * n * n) - less * n).div_euclid(2);
                let text = format!("{} > {}", over(&next), over(&tight));
                add(text, &format!("{words} for some k"), &|n| value(n + 1) > value(n));
            }
            for base in 2..=if reach == 0 { 3 } else { 10u32 } {
                let last = u128::MAX.ilog(base.into());
                for factor in [1, 2, 3].into_iter().filter(|factor| factor % base != 0) {
                    let power = times(factor.into(), &format!("{base}^{k}"));
                    let multiple =
                        if factor == 1 { String::new() } else { format!("{factor} times ") };
                    let is_power = |n: i128| {
                        let (base, factor) = (i128::from(base), i128::from(factor));
                        (n / factor).checked_ilog(base).is_some_and(|k| factor * base.pow(k) == n)
                    };
                    let text = format!("any({k} in 0..{last}: {n} == {power})");
                    add(text, &format!("{multiple}a power of {base}"), &is_power);
                }
            }
        }
    }
}

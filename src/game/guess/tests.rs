//! Guesses about maps that plain searches and formulas give.

use std::collections::HashMap;

use super::grid::advance;
use super::*;
use crate::error::Error;
use crate::game::GameOutcome;

/// A map of Grundy values, which is not made wider than it has to be if it `is_dear`.
struct Values<F> {
    of: F,
    is_dear: bool,
}

impl<F: FnMut(&[i64]) -> u64> Tabulate for Values<F> {
    fn tabulate(
        &mut self,
        axes: &[Axis],
        is_extra: bool,
        cell: &mut dyn FnMut(GameOutcome, Option<u64>),
    ) -> Result<()> {
        if is_extra && self.is_dear {
            return Err(Error::limit("too much work"));
        }
        let mut at: Vec<i64> = axes.iter().map(|axis| axis.first).collect();
        for _ in 0..axes.iter().map(|axis| axis.width).product() {
            let value = (self.of)(&at);
            cell(GameOutcome::lose_if(value == 0), Some(value));
            advance(&mut at, axes);
        }
        Ok(())
    }
}

type Over<'a> = &'a [(&'a str, i64, u64)];

fn found(over: Over, grundy: bool, is_dear: bool, of: impl FnMut(&[i64]) -> u64) -> Option<String> {
    let axis = |&(name, first, width): &(&str, _, _)| Axis { name: name.into(), first, width };
    let axes: Vec<Axis> = over.iter().map(axis).collect();
    let mut guesses =
        guess(&Theory::default(), &axes, grundy, &mut Values { of, is_dear }, &Budget::default())
            .unwrap();
    let guess = guesses.rules.remove(0).1?;
    assert!(guess.proof.is_none());
    Some(guess.rule)
}

fn lost(over: Over, mut is_lost: impl FnMut(&[i64]) -> bool) -> String {
    found(over, false, false, |at| (!is_lost(at)).into()).unwrap_or_default()
}

fn valued(over: Over, of: impl FnMut(&[i64]) -> u64) -> String {
    found(over, true, false, of).unwrap_or_default()
}

/// Whether a position is lost, by a plain search of a game's moves.
fn searched(moves: impl Fn(&[i64]) -> Vec<Vec<i64>>) -> impl FnMut(&[i64]) -> bool {
    type Moves<'a> = &'a dyn Fn(&[i64]) -> Vec<Vec<i64>>;
    fn is_lost(at: &[i64], moves: Moves, known: &mut HashMap<Vec<i64>, bool>) -> bool {
        known.get(at).copied().unwrap_or_else(|| {
            let lost = !moves(at).iter().any(|to| is_lost(to, moves, known));
            known.insert(at.into(), lost);
            lost
        })
    }
    let mut known = HashMap::new();
    move |at| is_lost(at, &moves, &mut known)
}

/// Lost heaps where a move takes up to `factor` times the last, and not all at first.
fn limited_nim(factor: usize) -> impl FnMut(&[i64]) -> bool {
    let mut least_winning = vec![usize::MAX];
    for n in 1..5000 {
        least_winning.push((1..=n).find(|k| least_winning[n - k] > factor * k).unwrap());
    }
    move |at| least_winning[at[0] as usize] >= at[0] as usize
}

const N: Over = &[("n", 1, 40)];
const XY: Over = &[("x", 0, 20), ("y", 0, 20)];
const ABC: Over = &[("a", 0, 8), ("b", 0, 8), ("c", 0, 8)];

#[test]
fn sequences_are_recognised() {
    assert_eq!(lost(N, limited_nim(2)), "abs(isqrt(5 * n^2 + 4)^2 - 5 * n^2) == 4");
    assert_eq!(lost(N, limited_nim(1)), "n / gcd(n, 2^128) == 1");
    let (rule, mut plain) = (lost(N, limited_nim(3)), vec![1u128, 2, 3, 4, 6]);
    while plain[plain.len() - 1] < 1 << 64 {
        plain.push(plain[plain.len() - 1] + plain[plain.len() - 4]);
    }
    plain.pop();
    assert!(rule.split(" or ").eq(plain.iter().map(|n| format!("n == {n}"))), "{rule}");
    assert_eq!(lost(N, |at| [1, 4, 20].contains(&at[0])), "n == 1 or n == 4 or n == 20");
}

#[test]
fn conditions_are_combined() {
    let mut divisors =
        searched(|at| (2..at[0]).filter(|d| at[0] % d == 0).map(|d| vec![at[0] - d]).collect());
    let rule = found(&[("n", 1, 100)], false, true, |at| (!divisors(at)).into());
    assert_eq!(rule.unwrap(), "mod(n, 2) == 1 or any(k in 0..63: n == 2 * 4^k)");
    let euclid = searched(|at| {
        let (a, b) = (at[0].min(at[1]), at[0].max(at[1]));
        (1..=b.checked_div(a).unwrap_or(0)).map(|k| vec![a, b - k * a]).collect()
    });
    assert_eq!(lost(XY, euclid), "x != y and abs(x^2 - y^2) < x * y or min(x, y) == 0");
    let lines = lost(XY, |at| at[0] + at[1] <= 21 || at[0] == 2 * at[1]);
    assert_eq!(lines, "x + y < 22 or x == 2 * y");
    let bash = lost(&[("n", 0, 20), ("k", 1, 5)], |at| at[0] % (at[1] + 1) == 0);
    assert_eq!(bash, "mod(n, k + 1) == 0");
}

#[test]
fn three_heaps_of_nim() {
    let sum = |at: &[i64]| (at[0] ^ at[1] ^ at[2]) as u64;
    assert_eq!(lost(ABC, |at| sum(at) == 0), "xor(a, b, c) == 0");
    assert_eq!(valued(ABC, sum), "xor(a, b, c)");
    let misere = lost(ABC, |at| sum(at) == u64::from(at.iter().all(|&n| n <= 1)));
    assert_eq!(misere, "if(max(a, b, c) <= 1, xor(a, b, c) != 0, xor(a, b, c) == 0)");
}

#[test]
fn values_that_follow_the_bits() {
    let turtles = |at: &[i64]| 2 * at[0] as u64 + u64::from(at[0].count_ones().is_multiple_of(2));
    assert_eq!(
        found(&[("k", 0, 100)], true, true, turtles).unwrap(),
        "if(mod(sum(k2 in 0..127: floor(k / 2^k2)), 2) == 1, 2 * k, 2 * k + 1)"
    );
    assert_eq!(valued(N, |at| (at[0] & -at[0]) as u64), "gcd(n, 2^128)");
}

#[test]
fn columns_may_have_any_name_and_range() {
    let over = &[("my x", -20, 41), ("fixed", 3, 1)];
    assert_eq!(lost(over, |at| at[0].rem_euclid(4) == 1), "mod(\"my x\", 4) == 1");
    let far = &[("r", (1 << 53) - 5000, 100)];
    let rule = lost(far, |at| [0, 2, 4, 6].contains(&(at[0] % 9)));
    assert_eq!(rule, "let r2 = mod(r, 9); r2 == 0 or r2 == 2 or r2 == 4 or r2 == 6");
}

#[test]
fn a_pattern_that_breaks_further_out_is_not_shown() {
    let until = |end: i64| move |at: &[i64]| (at[0] % 5 != 0 || at[0] == end).into();
    assert_eq!(found(&[("n", 0, 100)], false, true, until(195)), None);
    assert_eq!(found(&[("n", 0, 100)], false, true, until(200)).unwrap(), "mod(n, 5) == 0");
    assert_eq!(found(&[("n", 0, 100)], false, false, until(4095)), None);
    assert_eq!(found(&[("n", 0, 20)], false, true, until(200)), None);
    assert_eq!(lost(XY, |at| at[0] == at[1] || at == [3, 127]), "");
}

#[test]
fn noise_has_no_rule() {
    let hash = |at: &[i64], seed: u64| {
        let mix = |hash: u64, n: &i64| (hash ^ *n as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = at.iter().fold(seed, |hash, n| mix(mix(hash, n).rotate_left(29), n));
        mixed >> 33
    };
    for seed in 0..6 {
        for over in [&[("n", 0, 64)][..], &[("x", 0, 8), ("y", 0, 8)]] {
            let one_in = [2, 4, 8][seed as usize % 3];
            assert_eq!(found(over, seed < 3, true, |at| hash(at, seed) % one_in), None);
        }
    }
}

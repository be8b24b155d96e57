//! Exact tails, for counts that are too small for a chi-square or a bound to be near them.

use libm::{exp, lgamma, log, log1p};

/// A count is small if it is expected fewer times than this.
pub(super) const SMALL: f64 = 30.0;
/// Chances that differ by less than this share are equal, however they were rounded.
const TIE: f64 = 1e-7;

/// The chance of each count of the rarer result of so many trials, as far as the sum of any tail
/// needs them, and the count that was seen. Each result is seen and expected so often.
fn binomial([one, other]: [(f64, f64); 2]) -> Option<(Vec<f64>, usize)> {
    let (rare, usual) = if one.1 <= other.1 { (one, other) } else { (other, one) };
    let (trials, odds) = (rare.0 + usual.0, rare.1 / usual.1);
    // So far out, no float holds the tail.
    if rare.1 >= SMALL || rare.0 > 1000.0 {
        return None;
    }
    let mut logarithm = -trials * log1p(odds);
    let chances = (0..=trials.min(rare.0 + 5.0 * SMALL) as u32).map(f64::from).map(|count| {
        let chance = exp(logarithm);
        logarithm += log((trials - count) / (count + 1.0)) + log(odds);
        chance
    });
    Some((chances.collect(), rare.0 as usize))
}

/// Twice the binomial tail in which a small count lies. It holds too for independent trials whose
/// chances differ (Hoeffding 1956, theorem 4), unless the count is within 1 of its mean.
pub(super) fn doubled_tail(results: [(f64, f64); 2]) -> Option<f64> {
    if (results[0].0 - results[0].1).abs() < 1.0 {
        return None;
    }
    let (chances, seen) = binomial(results)?;
    Some(2.0 * chances[..=seen].iter().sum::<f64>().min(chances[seen..].iter().sum()))
}

/// The chance of all counts that are no likelier than those seen, where one is small and they can
/// be listed. Each cell is seen and expected so often.
pub(super) fn p_value(cells: &[(f64, f64)]) -> Option<f64> {
    const MOST_CELLS: usize = 12;
    const MOST_WAYS: f64 = 100_000.0;
    if let [one, other] = *cells {
        let (chances, seen) = binomial([one, other])?;
        let rarer = chances.iter().filter(|&&chance| chance <= chances[seen] * (1.0 + TIE));
        return Some(rarer.sum::<f64>().min(1.0));
    }
    let draws: f64 = cells.iter().map(|cell| cell.0).sum();
    let ways: f64 = (1..cells.len()).map(|cell| 1.0 + draws / cell as f64).product();
    if cells.len() > MOST_CELLS || ways > MOST_WAYS || cells.iter().all(|cell| cell.1 >= SMALL) {
        return None;
    }
    // By cell and count, the logarithm of its factor in the multinomial chance.
    let factors = |&(_, expected): &(f64, f64)| -> Vec<f64> {
        let factor = |count: f64| count * log(expected / draws) - lgamma(count + 1.0);
        (0..=draws as u32).map(f64::from).map(factor).collect()
    };
    let (factors, start): (Vec<_>, _) = (cells.iter().map(factors).collect(), lgamma(draws + 1.0));
    let seen: f64 = factors.iter().zip(cells).map(|(own, cell)| own[cell.0 as usize]).sum();
    Some(no_likelier(&factors, draws as usize, start, start + seen + TIE).min(1.0))
}

/// Sums the ways in which `left` draws fall into the cells, whose logarithm is at most `most`.
fn no_likelier(factors: &[Vec<f64>], left: usize, so_far: f64, most: f64) -> f64 {
    match factors {
        [last] if so_far + last[left] <= most => exp(so_far + last[left]),
        [] | [_] => 0.0,
        [first, rest @ ..] => (0..=left)
            .map(|count| no_likelier(rest, left - count, so_far + first[count], most))
            .sum(),
    }
}

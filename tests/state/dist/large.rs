//! Totals that are too many to walk exactly, against closed forms and plain walks in floats.

use oddsmith::{Budget, Dist, DistOptions, Ratio};

use super::assert_holds;
use crate::common::{ratio, table};

fn dist(toml: &str, total: &str, options: DistOptions) -> Dist {
    table(toml).dist(total, &options, &Budget::default()).unwrap()
}

/// Asserts that all bounds hold what a distribution function says, and keep their promise.
#[track_caller]
fn assert_fits(dist: &Dist, by: impl Fn(f64) -> f64) {
    const SLACK: f64 = 1e-11;
    assert!(dist.points().len() > 10 && dist.points().last().unwrap().by().value() > 0.9998);
    for point in dist.points() {
        let (truth, found) = (by(point.total().to_f64()), point.by());
        assert!(
            found.low() - SLACK <= truth && truth <= found.high().unwrap() + SLACK,
            "{found}: {truth}"
        );
    }
    for (percent, at) in dist.percentiles() {
        let (share, low, high) =
            (percent.to_f64() / 100.0, at.unwrap().low(), at.unwrap().high().unwrap());
        assert!(by(low - 1e-6) < share && by(high) >= share, "p{percent}: {low}..{high}");
        assert!(high - low <= 0.005 * low.abs().min(high.abs()), "p{percent}: {low}..{high}");
    }
}

/// The distribution function of some chances of 0, 1, 2 and so on.
fn summed(chances: Vec<f64>) -> impl Fn(f64) -> f64 {
    let add = |sum: &mut f64, chance| Some((*sum += chance, *sum).1);
    let by: Vec<_> = chances.into_iter().scan(0.0, add).collect();
    move |total| if total < 0.0 { 0.0 } else { by[(total as usize).min(by.len() - 1)] }
}

#[test]
fn a_million_rolls_are_binomial() {
    let (rolls, chance) = (1_000_000, 0.003);
    let toml = "tables.t.rows = [{ outcome = 'a', chance = '0.3%', value = 2.5 }]";
    let dist = dist(toml, "value - rolls / 100", DistOptions::default().rolls(rolls));
    assert_eq!(dist.mean().unwrap().exact(), Some(&(-2500).into()));
    assert_eq!(dist.max().unwrap().exact(), Some(&2_490_000.into()));
    let mut weights = vec![1e-300];
    for count in 1500..4500 {
        let factor = (rolls - count) as f64 / (count + 1) as f64 * chance / (1.0 - chance);
        weights.push(weights[weights.len() - 1] * factor);
    }
    let all: f64 = weights.iter().sum();
    let by = summed(weights.into_iter().map(|weight| weight / all).collect());
    assert_fits(&dist, |total| by((total + 10_000.0) / 2.5 - 1500.0));
    assert!(dist.percentiles().all(|(_, at)| at.unwrap().exact().is_some()));
}

#[test]
fn gold_with_pity_equals_a_plain_walk() {
    const ROLLS: usize = 150;
    let toml = "tables.t.rows = [
        { outcome = 'rare', chance = 'if(since(rare) >= 3, 100%, 10%)', value = 30 },
        { outcome = 'coins', chance = 'rest', value = '1d20' }]";
    let mut chances = vec![vec![0.0; 30 * ROLLS + 1]; 4];
    chances[0][0] = 1.0;
    for _ in 0..ROLLS {
        let mut next = vec![vec![0.0; 30 * ROLLS + 1]; 4];
        for (since, totals) in chances.iter().enumerate() {
            for (total, chance) in totals.iter().enumerate().filter(|it| *it.1 > 1e-30) {
                next[0][total + 30] += chance * if since == 3 { 1.0 } else { 0.1 };
                (1..=20)
                    .filter(|_| since < 3)
                    .for_each(|it| next[since + 1][total + it] += chance * 0.045);
            }
        }
        chances = next;
    }
    let totals: Vec<f64> =
        (0..=30 * ROLLS).map(|at| chances.iter().map(|it| it[at]).sum()).collect();
    let dist = dist(toml, "value", DistOptions::default().rolls(ROLLS as u64).at_least(2500));
    let moment =
        |power| totals.iter().enumerate().map(|(at, it)| (at as f64).powi(power) * it).sum::<f64>();
    assert!((dist.mean().unwrap().value() - moment(1)).abs() < 1e-9);
    assert!((dist.sd().unwrap().value() - (moment(2) - moment(1).powi(2)).sqrt()).abs() < 1e-7);
    assert!((dist.at_least().unwrap().value() - totals[2500..].iter().sum::<f64>()).abs() < 1e-10);
    assert_eq!(dist.min().unwrap().exact(), Some(&(113 + 37 * 30).into()));
    assert_fits(&dist, summed(totals));
}

#[test]
fn a_rare_drop_has_a_geometric_cost() {
    let toml = "tables.t.rows = [{ outcome = 'a', chance = '1e-8' }]";
    let options = DistOptions::default().until("got(a) >= 1").percentiles([1.0, 50.0, 99.9999]);
    let dist = dist(toml, "160 * rolls", options);
    assert_eq!(dist.mean().unwrap().exact(), Some(&ratio("1.6e10")));
    assert!(dist.range_width().is_some() && dist.max().is_none());
    assert_fits(&dist, |total| -((total / 160.0).floor() * (-1e-8_f64).ln_1p()).exp_m1());
}

#[test]
fn a_total_that_is_no_sum_has_a_mean_within_bounds() {
    let (toml, options) = (
        "tables.t.rows = [{ outcome = 'a', chance = '50%' }]",
        DistOptions::default().until("got(a) >= 1"),
    );
    let squares = dist(toml, "rolls * rolls", options.clone());
    assert_holds(squares.mean().unwrap(), &6.into());
    assert!(squares.mean().unwrap().high().unwrap() - squares.mean().unwrap().low() < 1e-9);
    assert_eq!((squares.min().unwrap().exact(), squares.max()), (Some(&Ratio::ONE), None));
    assert_holds(
        dist(toml, "10 * ceil(rolls / 10)", options.clone()).mean().unwrap(),
        &ratio("10240/1023"),
    );
    // The St Petersburg game.
    let doubling = dist(toml, "2 ^ rolls", options.percentiles([50, 90]));
    assert!(doubling.mean().is_none() && doubling.sd().is_none());
    let percentiles: Vec<_> = doubling.percentiles().map(|it| it.1.unwrap().to_string()).collect();
    assert_eq!(percentiles, ["2", "16"]);
}

#[test]
fn a_huge_total_that_is_rare_still_counts_in_the_mean() {
    let toml = "tables.t.rows = [{ outcome = 'a', chance = '50%' }]";
    let capped = dist(toml, "2 ^ min(rolls, 200)", DistOptions::default().until("got(a) >= 1"));
    let mean = capped.mean().unwrap();
    assert_holds(mean, &201.into());
    assert!(mean.high().unwrap() - mean.low() < 1e-9);
}

#[test]
fn a_few_likely_totals_among_many_rolls_fit_a_small_grid() {
    let (rolls, mean) = (1_000_000_000_000_000, 1.0_f64);
    let toml = "tables.t.rows = [{ outcome = 'a', chance = '1e-15' }]";
    let dist = dist(toml, "got(a)", DistOptions::default().rolls(rolls));
    let mut poisson = (-mean).exp();
    assert!(dist.points().len() > 10);
    for (count, point) in (1..).zip(dist.points()) {
        assert!((point.chance().value() - poisson).abs() < 1e-11, "{}", point.total());
        poisson *= mean / f64::from(count);
    }
}

#[test]
fn a_tally_adds_no_states() {
    let toml = "state.gold = 7
        tables.t.rows = [{ outcome = 'a', chance = '25%' }, { chance = 'rest', do = ['gold += 1d3', 'gold -= 1'] }]";
    let options = DistOptions::default().until("got(a) >= 1");
    let dist = table(toml).dist("gold", &options, &Budget::default().max_states(2)).unwrap();
    assert_eq!(dist.mean().unwrap().exact(), Some(&10.into()));
    assert_eq!(
        (dist.points()[0].total(), dist.points()[0].chance().exact()),
        (&7.into(), Some(&ratio("1/3")))
    );
}

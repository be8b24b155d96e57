//! Draws without repeats from large pools, against sums over the weights that are gone.

use oddsmith::{Budget, Ratio, Table};

use crate::common::table;

fn pool(weights: &[u32], draws: &str) -> Table {
    let row = |(index, weight)| {
        format!("{{ outcome = 'a{index}', weight = {weight}, value = {index} }},")
    };
    let rows: String = weights.iter().enumerate().map(row).collect();
    table(&format!(
        "tables.item.rows = [{{ then = 'affix', weight = 1, count = '{draws}' }}]
         tables.affix = {{ no_repeats = 'roll', rows = [{rows}] }}"
    ))
}

/// The chance that a row of this weight is among some draws, when the others have these weights,
/// each so many times.
fn included(own: u32, others: &mut [(u32, u32)], draws: u32) -> Ratio {
    let total = own + others.iter().map(|(weight, rows)| weight * rows).sum::<u32>();
    let mut chance = Ratio::new(own, total);
    for size in (0..others.len()).filter(|_| draws > 1) {
        let (weight, rows @ 1..) = others[size] else { continue };
        others[size].1 -= 1;
        chance += Ratio::new(weight * rows, total) * included(own, others, draws - 1);
        others[size].1 += 1;
    }
    chance
}

fn assert_fits(sizes: &[(u32, u32)], draws: &str, counts: &[u32]) {
    let weights: Vec<_> =
        sizes.iter().flat_map(|&(weight, rows)| vec![weight; rows as usize]).collect();
    let odds = pool(&weights, draws).odds(&Budget::default()).unwrap();
    let (mut outcomes, mut value) = (odds.outcomes().iter().enumerate(), Ratio::ZERO);
    for (size, &(weight, rows)) in sizes.iter().enumerate() {
        let mut others = sizes.to_vec();
        others[size].1 -= 1;
        let chances = counts.iter().map(|&draws| included(weight, &mut others, draws));
        let chance = chances.sum::<Ratio>() / Ratio::from(counts.len());
        for (index, outcome) in outcomes.by_ref().take(rows as usize) {
            assert_eq!(outcome.chance().exact(), Some(&chance), "{}", outcome.outcome());
            value += &chance * Ratio::from(index);
        }
    }
    assert_eq!((odds.value().exact(), odds.nothing().exact()), (Some(&value), Some(&Ratio::ZERO)));
}

#[test]
fn six_among_150_of_three_weights() {
    assert_fits(&[(100, 50), (40, 50), (5, 50)], "6", &[6]);
}

#[test]
fn a_random_number_among_rows_of_different_weights() {
    assert_fits(&Vec::from_iter((1..=9).map(|weight| (weight, 1))), "1d3 + 1", &[2, 3, 4]);
}

#[test]
fn a_wait_tells_apart_only_what_it_counts() {
    let weights: Vec<_> = (0..150).map(|row| [100, 40, 5][row % 3]).collect();
    let curve = pool(&weights, "6").wait("got(a2) >= 1", None, &Budget::default()).unwrap();
    let chance = included(5, &mut [(100, 50), (40, 50), (5, 49)], 6);
    assert_eq!(curve.wait().mean().unwrap().exact(), Some(&(Ratio::ONE / chance)));
}

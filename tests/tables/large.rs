//! Questions that are too large to walk, against closed forms and plain loops.

use oddsmith::{Budget, ErrorKind, Player, Ratio, Stream, Wait, Words};

use crate::common::ratio;
use crate::{assert_near, odds, table};

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(row).collect::<Vec<_>>().join(",\n")
}

fn percentiles(wait: &Wait) -> [String; 3] {
    [wait.p50(), wait.p90(), wait.p99()].map(|rolls| rolls.unwrap().to_string())
}

/// The percentiles and the mean, from the chance of still waiting after 0, 1, 2, ... rolls.
fn assert_wait(wait: &Wait, left: &[f64]) {
    assert_eq!(
        percentiles(wait),
        [0.5, 0.1, 0.01].map(|tail| left
            .iter()
            .position(|&left| left <= tail)
            .unwrap()
            .to_string())
    );
    assert_near(wait.mean().unwrap(), left.iter().rev().sum());
}

#[test]
fn shared_layers_are_folded() {
    let layers = |count: usize, keys: &str, last: &str| {
        let layer = |layer: usize| {
            format!(
                "tables.t{layer}.rows = [{{ then = 't{0}', weight = 1, {keys} }}, {{ then = 't{0}', weight = 2, {keys} }}]\n",
                layer + 1
            )
        };
        odds(
            &((0..count).map(layer).collect::<String>()
                + &format!("tables.t{count}.rows = [{{ outcome = 'a', chance = '{last}' }}]")),
        )
    };
    assert_eq!(layers(60, "count = 1", "1/3").outcomes()[0].chance().exact(), Some(&ratio("1/3")));
    let doubling = layers(200, "count = 2", "2^-200");
    assert_eq!(doubling.outcomes()[0].expected().exact(), Some(&Ratio::ONE));
    assert_near(doubling.outcomes()[0].chance(), 1.0 - (-1.0_f64).exp());
    assert_near(layers(200, "count = 2", "1/3").outcomes()[0].chance(), 1.0);
    assert_eq!(
        layers(60, "count = 1", "if(since(a), 1, 0.5)").outcomes()[0].chance().exact(),
        Some(&ratio("2/3"))
    );
}

#[test]
fn independent_rows_are_folded() {
    let plain = odds(&format!(
        "tables.t = {{ mode = 'independent', rows = [{}] }}",
        rows(200, |row| format!("{{ outcome = {}, chance = '1/{}' }}", row % 100, row + 2))
    ));
    assert_eq!(plain.nothing().exact(), Some(&ratio("1/201")));
    assert_eq!(plain.outcomes()[0].chance().exact(), Some(&ratio("103/204")));
    let pity = |row| format!("{{ outcome = {row}, chance = 'since({row}) >= {}' }}", row + 1);
    let file = format!("tables.t = {{ mode = 'independent', rows = [{}] }}", rows(6, pity));
    let pitied = odds(&file);
    let chances: Vec<_> = pitied.outcomes().iter().map(|each| each.chance().to_string()).collect();
    assert_eq!(chances, ["1/2", "1/3", "1/4", "1/5", "1/6", "1/7"]);
    // A roll is empty when no prime up to 7 divides its number.
    assert_eq!(pitied.nothing().exact(), Some(&ratio("48/210")));
}

#[test]
fn counters_with_too_many_states_together_get_wide_but_true_bounds() {
    let row =
        |row: usize| format!("{{ outcome = {row}, chance = 'since({row}) >= {}' }}", 697 + 4 * row);
    let odds = odds(&format!("tables.t = {{ mode = 'independent', rows = [{}] }}", rows(2, row)));
    let (nothing, truth) =
        (odds.nothing(), 1.0 - 1.0 / 698.0 - 1.0 / 702.0 + 2.0 / (698.0 * 702.0));
    assert!(nothing.exact().is_none() && nothing.low() < truth && Some(truth) < nothing.high());
}

#[test]
fn independent_counters_multiply_unless_they_cycle_in_step() {
    let nothing = |count, chance: &dyn Fn(usize) -> String| {
        let row = |row| format!("{{ outcome = {row}, chance = '{}' }}", chance(row));
        odds(&format!("tables.t = {{ mode = 'independent', rows = [{}] }}", rows(count, row)))
            .nothing()
            .to_string()
    };
    assert_eq!(
        nothing(30, &|row| format!("if(since({row}), 1, 0.5)")),
        format!("1/{}", 3_u64.pow(30))
    );
    assert_eq!(nothing(2, &|row| format!("since({row}) > {row}")), "1/3");
    assert_eq!(nothing(2, &|row| format!("since({row}) > 2 * {row}")), "1/2");
}

#[test]
fn a_deck_of_distinct_cards_is_lumped() {
    let deck = format!(
        "tables.t = {{ mode = 'bag', rows = [{}] }}",
        rows(52, |card| format!("{{ outcome = {card}, weight = 1, value = {card} }}"))
    );
    let odds = odds(&deck);
    assert_eq!(
        [odds.outcomes()[51].chance(), odds.value(), odds.nothing()].map(ToString::to_string),
        ["1/52", "51/2", "0"]
    );
    assert_eq!(percentiles(odds.outcomes()[7].wait().unwrap()), ["26", "47", "52"]);
    let pair = table(&deck).wait("got(0) and got(1)", None, &Budget::default()).unwrap();
    assert_eq!(pair.wait().mean().unwrap().exact(), Some(&ratio("106/3")));
}

#[test]
fn a_long_chain_goes_over_to_bounds_and_still_rolls_exactly() {
    let chain = table(&format!(
        "tables.t = {{ mode = 'chain', rows = [{}] }}",
        rows(3000, |row| format!("{{ outcome = {row}, chance = '1/997' }}"))
    ));
    let odds = chain.odds(&Budget::default()).unwrap();
    assert!(odds.nothing().exact().is_none());
    assert_near(odds.nothing(), (3000.0 * (-1.0_f64 / 997.0).ln_1p()).exp());
    // Draws that follow the end of row 2499 for five words, and then lie just below and above it.
    let end = Ratio::ONE - (0..2500).fold(Ratio::ONE, |left, _| left * Ratio::new(996, 997));
    let words = (0..6).scan(end, |rest, _| {
        let shifted = &*rest * Ratio::from(1_u64 << 32);
        *rest = &shifted - shifted.floor();
        shifted.floor().to_i64()
    });
    let words: Vec<_> = words.collect();
    for (nudge, row) in [(-1, "2499"), (1, "2500")] {
        let mut words = words[..5].iter().copied().chain([words[5] + nudge]);
        let rolled = chain
            .roll_from(
                &mut Player::new(Stream::new(0)),
                &mut Words(|| words.next().unwrap() as u32),
            )
            .unwrap();
        assert_eq!(rolled.hits().next().unwrap().outcome(), row);
    }
}

#[test]
fn the_rarest_waits_have_exact_percentiles() {
    // ceil(ln(1 - q) / ln(1 - 1e-30)), from the digits of ln 2 and ln 10.
    let odds = odds(
        "tables.t.rows = [{ outcome = 'a', chance = 1e-30 }, { outcome = 'b', chance = 0.5 }, { outcome = 'c', chance = 0.1 }]",
    );
    let expected = [
        "693147180559945309417232121458",
        "2302585092994045684017991454684",
        "4605170185988091368035982909367",
    ];
    assert_eq!(percentiles(odds.outcomes()[0].wait().unwrap()), expected);
    assert_eq!(percentiles(odds.outcomes()[1].wait().unwrap()), ["1", "4", "7"]);
}

#[test]
fn percentiles_have_a_hundred_digits_and_are_left_out_far_beyond() {
    let beyond = odds("tables.t.rows = [{ outcome = 'a', chance = 1e-1000 }]");
    let wait = beyond.outcomes()[0].wait().unwrap();
    assert_eq!((wait.p50(), wait.mean().unwrap().exact()), (None, Some(&ratio("1e1000"))));
    let odds = odds("tables.t.rows = [{ outcome = 'a', chance = 1e-100 }]");
    let [median, ..] = percentiles(odds.outcomes()[0].wait().unwrap());
    assert_eq!((median.len(), &median[..20]), (100, "69314718055994530941"));
}

#[test]
fn a_percentile_that_is_met_exactly_counts() {
    // By symmetry, 399 tosses give 200 heads just half the time.
    let curve = table("tables.t.rows = [{ outcome = 'a', chance = 0.5 }]")
        .wait("got(a) >= 200", Some(399), &Budget::default())
        .unwrap();
    assert_eq!(curve.wait().p50(), Some(&Ratio::from(399)));
    assert_near(curve.within().unwrap(), 0.5);
}

#[test]
fn far_waits_are_leapt_to() {
    let curve = table("tables.t.rows = [{ outcome = 'a', chance = 1e-9 }]")
        .wait("got(a) >= 2", Some(3_000_000_000), &Budget::default())
        .unwrap();
    let left =
        |rolls: f64| ((rolls - 1.0) * (-1e-9_f64).ln_1p()).exp() * (1.0 + (rolls - 1.0) * 1e-9);
    for (rolls, tail) in percentiles(curve.wait()).iter().zip([0.5, 0.1, 0.01]) {
        assert!(
            left(rolls.parse().unwrap()) <= tail
                && left(rolls.parse::<f64>().unwrap() - 1.0) > tail
        );
    }
    assert_near(curve.within().unwrap(), 1.0 - left(3e9));
    assert!(
        !curve.is_complete()
            && (100..2000).contains(&curve.points().len())
            && curve.points().last().unwrap().by().low() >= 0.9999
    );
    curve
        .points()
        .iter()
        .skip(10)
        .for_each(|point| assert_near(point.by(), 1.0 - left(point.rolls().to_f64())));
}

#[test]
fn a_rare_item_behind_pity_equals_a_plain_loop() {
    let odds = odds(
        "tables.t.rows = [{ outcome = 'rare', then = 'u', chance = '1% + 10% * max(0, since(rare) - 50)' }]
         tables.u.rows = [{ outcome = 'item', chance = '1/2000' }]",
    );
    let (mut masses, mut left) = (vec![0.0; 62], vec![1.0]);
    masses[0] = 1.0;
    while left[left.len() - 1] > 1e-3 {
        let rare = |since: usize| (0.01 + 0.1 * since.saturating_sub(50) as f64).min(1.0);
        let reset: f64 = masses.iter().enumerate().map(|(since, mass)| mass * rare(since)).sum();
        masses = [reset * 0.9995]
            .into_iter()
            .chain((0..61).map(|since| masses[since] * (1.0 - rare(since))))
            .collect();
        left.push(masses.iter().sum());
    }
    let [rare, item] = [0, 1].map(|outcome| odds.outcomes()[outcome].wait().unwrap());
    assert_eq!(
        percentiles(item),
        [0.5, 0.1, 0.01].map(|tail| left
            .iter()
            .position(|&left| left <= tail)
            .unwrap()
            .to_string())
    );
    assert_eq!(
        item.mean().unwrap().exact().unwrap(),
        &(rare.mean().unwrap().exact().unwrap() * Ratio::from(2000))
    );
}

#[test]
fn tangled_counters_get_true_bounds() {
    // The counters never interact, but the last row's chance reads them all.
    let pity = |name: &str, most| {
        format!("{{ outcome = '{name}', chance = 'if(since({name}) >= {most}, 1, 5%)' }}")
    };
    let all = "{ outcome = 'all', chance = 'since(a) == 0 and since(b) == 0 and since(c) == 0' }";
    let odds = odds(&format!(
        "tables.t = {{ mode = 'independent', rows = [{}, {}, {}, {all}] }}",
        pity("a", 14),
        pity("b", 16),
        pity("c", 18)
    ));
    let rate = |most: i32| 0.05 / (1.0 - 0.95_f64.powi(most + 1));
    assert!(odds.outcomes()[3].chance().exact().is_none());
    assert_near(odds.outcomes()[3].chance(), rate(14) * rate(16) * rate(18));
    assert_near(
        odds.nothing(),
        (1.0 - rate(14)) * (1.0 - rate(16)) * (1.0 - rate(18))
            - 0.95_f64.powi(3) * rate(14) * rate(16) * rate(18),
    );
}

#[test]
fn long_kills_equal_a_plain_loop() {
    for (memory, hp) in [("", 20_000), (" + 0 * min(since(a), 1) + (since(a) == 1) * 1e-40", 1500)]
    {
        let file = format!(
            "tables.t.rows = [{{ outcome = 'a', chance = '0.3{memory}', damage = '3 * uniform(7, 20)' }}, {{ chance = 0.45, damage = 'uniform(1, 30)' }}]"
        );
        let curve = table(&file).kill(hp, None, &Budget::default()).unwrap();
        let amounts: Vec<_> = (7..=20)
            .map(|amount| (3 * amount, 0.3 / 14.0))
            .chain((1..=30).map(|amount| (amount, 0.015)))
            .chain([(0, 0.25)])
            .collect();
        let (mut masses, mut left) = (vec![0.0; hp], vec![1.0]);
        masses[0] = 1.0;
        while left[left.len() - 1] > 1e-16 {
            let mut next = vec![0.0; hp + 60];
            for (dealt, mass) in masses.iter().enumerate().filter(|(_, mass)| **mass > 1e-25) {
                amounts.iter().for_each(|(amount, chance)| next[dealt + amount] += mass * chance);
            }
            masses = next[..hp].to_vec();
            left.push(masses.iter().sum());
        }
        assert_wait(curve.wait(), &left);
        assert_eq!(Some(curve.points().len()), left.iter().position(|&left| left <= 1e-4));
        for (point, left) in curve.points().iter().zip(&left[1..]) {
            assert!(
                (point.by().value() - (1.0 - left)).abs() < 1e-10
                    && point.by().high().unwrap() - point.by().low() < 1e-9
            );
        }
    }
}

#[test]
fn a_kill_with_many_unlike_amounts_equals_adding_the_dice() {
    let curve = table("tables.t.rows = [{ weight = 1, damage = '2d200' }]")
        .kill(900, Some(4), &Budget::default())
        .unwrap();
    let summed = odds("tables.t.rows = [{ outcome = 'a', chance = 'chance_of(8d200 >= 900)' }]");
    assert_eq!(curve.within(), Some(summed.outcomes()[0].chance()));
}

#[test]
fn a_guarantee_survives_bounds() {
    let odds = odds(
        "tables.ten.rows = [{ then = 'one', weight = 1, count = 10 }]
         tables.one.rows = [{ outcome = 'a', chance = 'if(since(a) >= 24, 1, 1 / (3 + 7^-900))' }]",
    );
    assert!(odds.outcomes()[0].chance().exact().is_none());
    assert_eq!(odds.outcomes()[0].wait().unwrap().max(), Some(&Ratio::from(3)));
}

#[test]
fn a_budget_can_cancel() {
    let budget = Budget::default().on_progress(|_| std::ops::ControlFlow::Break(()));
    let error = table("tables.t.rows = [{ weight = 1, damage = '1d100' }]")
        .kill(100_000, None, &budget)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}

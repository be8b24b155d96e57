//! Sets of items: with one card a roll, in packs, from bags and behind pity.

use oddsmith::{Budget, ErrorKind, Ratio};

use crate::common::{Random, assert_contains, cases, ratio, table};
use crate::{assert_holds, assert_same, mean, percentiles, wait};

/// A table whose items are named after it.
fn deck(name: &str, keys: &str, weights: impl IntoIterator<Item = impl ToString>) -> String {
    let row = |(item, weight): (usize, String)| {
        format!("{{ outcome = '{name}{item}', weight = {weight} }}")
    };
    let rows: Vec<_> = weights.into_iter().map(|it| it.to_string()).enumerate().map(row).collect();
    format!("[tables.{name}]\n{keys}\nrows = [{}]\n", rows.join(", "))
}

fn rarities(sizes: [(usize, u32); 3]) -> Vec<u32> {
    sizes.into_iter().flat_map(|(items, weight)| vec![weight; items]).collect()
}

/// That at least `need` items have their copies: as a gate, and so that no gate is seen in it.
fn goals(items: &[(String, usize)], need: usize) -> [String; 2] {
    let sum = |term: &dyn Fn(&str, usize) -> String| {
        let terms: Vec<_> = items.iter().map(|(item, copies)| term(item, *copies)).collect();
        format!("{} >= {need}", terms.join(" + "))
    };
    [
        sum(&|item, copies| format!("(got({item}) >= {copies})")),
        sum(&|item, copies| format!("floor(min(got({item}) / {copies}, 1))")),
    ]
}

fn items(name: &str, count: usize, mut copies: impl FnMut() -> usize) -> Vec<(String, usize)> {
    (0..count).map(|item| (format!("{name}{item}"), copies())).collect()
}

fn choose(all: i64, some: i64) -> Ratio {
    (0..some).fold(Ratio::ONE, |it, n| it * Ratio::new(all - n, n + 1))
}

/// The mean draws for so many copies of each item, by Simpson's rule on the Poissonised wait.
fn integrated(weights: &[f64], copies: u32) -> f64 {
    let total: f64 = weights.iter().sum();
    let has = |mean: f64| {
        let terms = (0..copies).scan(1.0, |term, count| {
            Some(std::mem::replace(term, *term * mean / f64::from(count + 1)))
        });
        1.0 - (-mean).exp() * terms.sum::<f64>()
    };
    let (steps, end) = (6000, (60.0 * total / weights.iter().copied().fold(total, f64::min)).ln());
    let part = |step: u32| {
        let time = (end * f64::from(step) / f64::from(steps)).exp();
        let share = if step.is_multiple_of(steps) { 1 } else { 2 + 2 * (step % 2) };
        f64::from(share)
            * time
            * (1.0 - weights.iter().map(|it| has(it / total * time)).product::<f64>())
    };
    1.0 + (0..=steps).map(part).sum::<f64>() * end / f64::from(3 * steps)
}

#[test]
fn the_known_means_of_full_sets() {
    let equal = wait(&deck("t", "", [1; 24]), "complete(t)", None);
    let harmonic = (1..=24).fold(Ratio::ZERO, |sum, item| sum + Ratio::new(24, item));
    assert_eq!(mean(&equal).exact(), Some(&harmonic));
    assert_holds(mean(&equal), 90.622996266084, 1e-12);
    let three = deck("t", "", rarities([(10, 10), (10, 3), (10, 1)]));
    assert_holds(mean(&wait(&three, "complete(t)", None)), 411.573431457871, 1e-12);
    assert_holds(mean(&wait(&deck("t", "", 1..=200), "complete(t)", None)), 25229.46888443, 1e-8);
}

#[test]
fn a_box_is_counted_by_its_cards() {
    let file = deck("t", "mode = 'bag'", [1, 2, 3, 4, 5, 10, 15, 15, 20, 25]);
    let curve = wait(&file, "complete(t)", None);
    assert_holds(mean(&curve), 63.218926146029, 1e-12);
    assert_eq!(curve.wait().max(), Some(&Ratio::from(100)));
    // Each card takes 20 rolls on average.
    let dropped = wait(
        &format!("tables.p.rows = [{{ then = 't', chance = 0.05 }}]\n{file}"),
        "complete(t)",
        None,
    );
    assert_eq!(mean(&dropped).exact(), Some(&(mean(&curve).exact().unwrap() * Ratio::from(20))));
}

#[test]
fn half_of_a_large_box_just_misses_the_median() {
    // The grand prize alone would give 50% at 1,000 cards, and 99% at 1,980.
    let curve = wait(&deck("t", "mode = 'bag'", [1, 199, 300, 1500]), "complete(t)", Some(1000));
    assert_eq!(percentiles(&curve), [1001, 1801, 1980].map(Some));
    assert_eq!(curve.wait().max(), Some(&Ratio::from(2000)));
    assert!(curve.within().unwrap().exact().is_some_and(|it| *it < ratio("1/2")));
}

#[test]
fn a_large_box_equals_a_plain_count_of_its_hands() {
    let mut random = Random(6);
    for _ in 0..cases(3) {
        let weights = [random.among(1..=4), random.among(3..=9), random.among(1100..=1300)];
        let (wanted, need) = (items("t", 3, || 1 + random.below(3)), 2 + random.below(2));
        let file = deck("t", "mode = 'bag'", weights.map(|cards| cards + 2));
        let ([a, b, c], taken) = (weights.map(|cards| cards + 2), random.among(5..=200));
        let curve = wait(&file, &goals(&wanted, need)[0], Some(taken as u64));
        let mut ways = Ratio::ZERO;
        for (x, y) in (0..=a).flat_map(|x| (0..=b.min(taken - x)).map(move |y| (x, y))) {
            let has = [x, y, taken - x - y].into_iter().zip(&wanted);
            if has.filter(|(has, item)| *has >= item.1 as i64).count() >= need {
                ways += choose(a, x) * choose(b, y) * choose(c, taken - x - y);
            }
        }
        assert_holds(curve.within().unwrap(), (ways / choose(a + b + c, taken)).to_f64(), 0.0);
    }
}

#[test]
fn independent_drops_equal_their_product() {
    // What a row adds to a variable has no bearing on the set.
    let odds = || (0..24).map(|item| 37 + item * item);
    let row = |odds| format!("{{ outcome = 'x{odds}', chance = '1/{odds}', do = ['logs += 1'] }}");
    let rows = odds().map(row).collect::<Vec<_>>().join(", ");
    let file = format!("state.logs = 0\n[tables.t]\nmode = 'independent'\nrows = [{rows}]");
    let has = |rolls: i32| odds().map(move |odds| 1.0 - (1.0 - 1.0 / f64::from(odds)).powi(rolls));
    let curve = wait(&file, "complete(t)", Some(2000));
    assert_holds(curve.within().unwrap(), has(2000).product(), 1e-12);
    let waiting = (0..30_000).map(|rolls| 1.0 - has(rolls).product::<f64>());
    assert_holds(mean(&curve), waiting.sum(), 1e-9);
}

#[test]
fn weights_far_apart_have_a_thinned_list() {
    let weights: Vec<_> = (0..24).map(|item| (1_u32 << item) + item).collect();
    let curve = wait(&deck("t", "", &weights), "complete(t)", None);
    let expected = integrated(&weights.into_iter().map(f64::from).collect::<Vec<_>>(), 1);
    assert_holds(mean(&curve), expected, 1e-10 * expected);
    assert!(!curve.is_complete());
}

#[test]
fn every_spelling_of_a_set_is_the_same_goal() {
    let file = deck("t", "", rarities([(20, 9), (12, 4), (8, 1)]));
    let each = |term: &str, joint: &str| {
        (0..40)
            .map(|item| term.replace('X', &format!("got(t{item})")))
            .collect::<Vec<_>>()
            .join(joint)
    };
    let budget = Budget::default().max_states(100_000);
    let ask = |goal: &str| format!("{:?}", table(&file).wait(goal, None, &budget).unwrap().wait());
    let complete = ask("complete(t)");
    for goal in [
        "distinct(t) == 40".into(),
        "39 < distinct(t) and got(t3)".into(),
        each("X >= 1", " and "),
        each("X", " and "),
        each("X != 0", " and "),
        format!("min({}) > 0", each("X", ", ")),
        format!("all([{}])", each("X", ", ")),
        format!("least([{}]) >= 1", each("X", ", ")),
        format!("count(n in [{}]: n > 0) == 40", each("X", ", ")),
        format!("{} >= 40", each("if(X, 1, 0)", " + ")),
        format!("{} >= 40", each("min(X, 1)", " + ")),
    ] {
        assert_eq!(ask(&goal), complete, "{goal}");
    }
}

#[test]
fn unlike_weights_and_copies_equal_the_integral() {
    let mut random = Random(1);
    for case in 0..cases(4) {
        // Small weights have few sums, and large ones have too many.
        let (range, copies) = [(1..=40, 1), (100_000..=999_999, 1), (1..=9, 2), (1000..=9999, 3)]
            [case as usize % 4]
            .clone();
        let weights: Vec<_> =
            (0..random.among(25..=40)).map(|_| random.among(range.clone())).collect();
        let [goal, _] = goals(&items("t", weights.len(), || copies), weights.len());
        let curve = wait(&deck("t", "", &weights), &goal, None);
        let expected =
            integrated(&weights.iter().map(|&it| it as f64).collect::<Vec<_>>(), copies as u32);
        assert_holds(mean(&curve), expected, 1e-10 * expected);
    }
}

/// The ways for `draws` cards to give each item its copies, as whole numbers.
fn ways(weights: &[i64], copies: usize, draws: usize) -> Vec<Ratio> {
    let start = (0..=draws).map(|cards| Ratio::from(u8::from(cards == 0))).collect();
    weights.iter().fold(start, |before: Vec<Ratio>, &weight| {
        let with = |cards: usize| {
            let (mut sum, mut factor) = (Ratio::ZERO, Ratio::ONE);
            for own in 0..=cards {
                if own >= copies {
                    sum += &factor * &before[cards - own];
                }
                factor = factor * Ratio::from((cards - own) as i64 * weight) / Ratio::from(own + 1);
            }
            sum
        };
        (0..=draws).map(with).collect()
    })
}

#[test]
fn bounds_on_a_large_set_hold_the_exact_chances() {
    let mut random = Random(2);
    for case in 0..cases(2) {
        let (count, copies, cards) = [(22, 1, 1), (12, 2, 3)][case as usize % 2];
        let weights: Vec<_> = (0..count).map(|_| random.among(500_000..=999_999)).collect();
        let file = format!("tables.p.rows = [{{ then = 't', weight = 1, count = {cards} }}]\n");
        let [goal, _] = goals(&items("t", count, || copies), count);
        let curve = wait(&(file + &deck("t", "", &weights)), &goal, None);
        let (total, mut all) = (Ratio::from(weights.iter().sum::<i64>()), Ratio::ONE);
        for (draws, ways) in ways(&weights, copies, 90).into_iter().enumerate().skip(1) {
            all *= &total;
            if draws % cards == 0 {
                assert_holds(curve.points()[draws / cards - 1].by(), (ways / &all).to_f64(), 0.0);
            }
        }
        assert!(curve.points()[89 / cards].by().exact().is_none());
    }
}

#[test]
fn a_large_pack_equals_the_cards_that_it_holds() {
    // With 2 cards or 4 in a roll there is no fixed count, and there are too many sets to keep all.
    let cards = deck("t", "", (0..120).map(|item| 60 + item));
    let single = wait(&cards, "complete(t)", None);
    let file =
        format!("tables.p.rows = [{{ then = 't', weight = 1, count = '2 * 1d2' }}]\n{cards}");
    let packed = wait(&file, "complete(t)", None);
    let mut drawn = vec![1.0];
    for point in packed.points().iter().take(400) {
        let at = |cards: usize, back| {
            cards.checked_sub(back).and_then(|it| drawn.get(it)).unwrap_or(&0.0)
        };
        drawn = (0..drawn.len() + 4).map(|cards| (at(cards, 2) + at(cards, 4)) / 2.0).collect();
        let parts =
            drawn[1..].iter().zip(single.points()).map(|(chance, it)| chance * it.by().value());
        assert_holds(point.by(), parts.sum(), 1e-11);
    }
}

/// A roll of two decks, `a` and `b`.
fn any_roll(random: &mut Random, has_memory: bool) -> String {
    let count = |random: &mut Random| random.choose(&["1", "1", "2", "'1d2'"]);
    let (first, second) = (count(random), count(random));
    let (mode, chances) = match random.below(if has_memory { 4 } else { 3 }) {
        0 => ("independent", ["1", "1"]),
        1 => ("independent", ["1", "0.5"]),
        2 => ("push-off", ["0.5", random.choose(&["0.5", "0.25"])]),
        _ => ("push-off", ["'if(since(lucky) >= 2, 1, 0.25)'", "'rest'"]),
    };
    format!(
        "[tables.p]\nmode = '{mode}'\nrows = [
           {{ then = 'a', outcome = 'lucky', chance = {}, count = {first} }},
           {{ then = 'b', chance = {}, count = {second}, value = 1 }}]\n",
        chances[0], chances[1]
    )
}

#[test]
fn packs_equal_the_plain_chain() {
    let (mut random, mut bounded) = (Random(3), 0);
    for _ in 0..cases(6) {
        let mut file = any_roll(&mut random, false);
        for (name, count) in [("a", 3), ("b", 4)] {
            file += &deck(
                name,
                "",
                (0..count).map(|_| random.choose(&[200, 200, 301, 407])).collect::<Vec<_>>(),
            );
        }
        // One outcome may be in both decks.
        let file = if random.one_in(3) {
            file.replacen("'b3', w", "'a0', weight = 5 }, { outcome = 'b3', w", 1)
        } else {
            file
        };
        let all = [items("a", 3, || 1), items("b", 4, || 1)].concat();
        let [fast, plain] = goals(&all, random.choose(&[7, 7, 6, 3]));
        let [fast, plain] = [fast, plain].map(|goal| wait(&file, &goal, Some(9)));
        bounded += assert_same(&fast, &plain, &file);
    }
    assert!(bounded > 0);
}

#[test]
fn pools_equal_the_plain_chain() {
    let mut random = Random(4);
    for _ in 0..cases(16) {
        let (mut file, mut all) = (any_roll(&mut random, true), Vec::new());
        for (name, count) in [("a", 2), ("b", 3)] {
            let keys = random.choose(&["", "", "no_repeats = 'roll'", "no_repeats = 'cycle'"]);
            file += &deck(
                name,
                keys,
                (0..=count).map(|_| random.choose(&[1, 1, 1, 2])).collect::<Vec<_>>(),
            );
            let copies = random.choose(&[1, 1, 2]);
            all.extend(items(name, count, || if random.one_in(6) { 1 } else { copies }));
        }
        let other =
            random.choose(&["", "", " or value >= 6", " and got(lucky) >= 2", " or got(a0) == 3"]);
        let [fast, plain] = goals(&all, random.choose(&[5, 5, 3])).map(|goal| goal + other);
        let case = format!("{file}{fast}");
        assert_same(&wait(&file, &fast, Some(5)), &wait(&file, &plain, Some(5)), &case);
    }
}

#[test]
fn bags_equal_the_plain_chain() {
    let mut random = Random(5);
    for _ in 0..cases(4) {
        // The goal is soon met, so the plain chain is small though the bag is not.
        let weights = [random.among(1..=2), 12, 13, random.among(7..=9), random.among(0..=2)];
        let roll =
            random.choose(&["chance = 1", "chance = 1, count = 3", "chance = 0.75, count = '1d2'"]);
        let file = format!("tables.p.rows = [{{ then = 't', {roll} }}]\n")
            + &deck("t", "mode = 'bag'", weights);
        let [fast, plain] = goals(&items("t", 4, || 1 + random.below(2)), 2 + random.below(2));
        let (fast, plain) = (wait(&file, &fast, None), wait(&file, &plain, None));
        assert_same(&fast, &plain, &file);
    }
}

#[test]
fn copies_beyond_one_filling_wait_for_the_next() {
    let file = deck("t", "mode = 'bag'", [2, 20, 30, 8]);
    let curve = wait(&file, "got(t0) >= 5 and got(t1) >= 1 and got(t2) >= 60", None);
    // Two fillings, and then the first of 2 cards among 60.
    assert_eq!(mean(&curve).exact(), Some(&(Ratio::from(120) + ratio("61/3"))));
    assert_eq!(curve.wait().max(), Some(&Ratio::from(179)));
}

#[test]
fn stickers_without_doubles_in_a_pack_follow_the_alternating_sum() {
    let file = "tables.p.rows = [{ then = 't', weight = 1, count = 5 }]\n".to_owned();
    let curve = wait(&(file + &deck("t", "no_repeats = 'roll'", [1; 40])), "complete(t)", None);
    let term = |missing: i64| {
        let avoids = choose(40 - missing, 5) / choose(40, 5);
        choose(40, missing) * Ratio::from(missing % 2 * 2 - 1) / (Ratio::ONE - avoids)
    };
    assert_eq!(
        mean(&curve).exact(),
        Some(&(1..=40).map(term).fold(Ratio::ZERO, |sum, it| sum + it))
    );
}

#[test]
fn complete_leaves_out_what_cannot_come_up() {
    let file = "state = { level = 1, rank = 0 }
        tables.t.rows = [
          { outcome = 'a', chance = 0.5, do = ['rank = min(rank + 1, 2)'] },
          { outcome = 'later', chance = 0.5, when = 'rank == 2' },
          { outcome = 'locked', chance = 0.5, when = 'level > 1' },
          { outcome = 'none', chance = 0.1, count = 0 },
          { outcome = 'zero', chance = 0 },
        ]";
    assert_eq!(mean(&wait(file, "complete(t)", None)).exact(), Some(&Ratio::from(6)));
    assert_eq!(percentiles(&wait(file, "distinct(t) >= 3", None)), [None; 3]);
}

#[test]
fn a_set_that_no_method_can_take_is_refused_at_once() {
    let file =
        "tables.p.rows = [{ then = 't', outcome = 'x', chance = 'if(since(x) > 5, 1, 0.1)' }]\n";
    for (items, goal) in [(60, "complete(t)"), (60, "distinct(t) >= 30"), (23, "complete(t)")] {
        let table = table(&(file.to_owned() + &deck("t", "", 1..=items)));
        let error = table.wait(goal, None, &Budget::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert_contains(&error.to_string(), &["the set of items", "one weight"]);
    }
}

#[test]
fn rarities_behind_a_long_pity_are_refused_from_their_first_states() {
    let file =
        "tables.p.rows = [{ then = 't', outcome = 'x', chance = 'if(since(x) > 38, 1, 0.1)' }]\n";
    let cards = deck("t", "", rarities([(300, 20), (150, 6), (50, 1)]));
    let error = table(&(file.to_owned() + &cards)).wait("complete(t)", None, &Budget::default());
    assert_contains(&error.unwrap_err().to_string(), &["the set of items", "one rarity at a time"]);
}

//! Kills and other totals: with memory, with a second goal beside them, and far away.

use oddsmith::{Budget, Ratio, WaitCurve};

use crate::common::{Random, cases, table};
use crate::{assert_holds, assert_same, mean, percentiles, wait};

const STREAKS: &str = "tables.t.rows = [
  { outcome = 'crit', chance = 'prd(25%) * (since(crit) + 1)', damage = '2 * uniform(1000, 2000)' },
  { outcome = 'hit', chance = 'rest', damage = 'uniform(1000, 2000)' }]";

fn kill(file: &str, hp: u64) -> WaitCurve {
    table(file).kill(hp, None, &Budget::default()).unwrap()
}

#[test]
fn crit_streaks_have_their_known_means() {
    let near = kill(STREAKS, 10_000);
    assert!(mean(&near).exact().is_some());
    assert_holds(mean(&near), 6.074983451065, 1e-12);
    assert_eq!(near.wait().max(), Some(&Ratio::from(10)));
    assert_holds(mean(&kill(STREAKS, 100_000)), 54.08183930991, 1e-11);
}

#[test]
fn a_raid_follows_the_renewal_theorem() {
    let raid = "tables.t.rows = [{ outcome = 'miss', chance = 0.1 },
      { outcome = 'crit', chance = 0.25, damage = '2 * uniform(1000, 2000)' },
      { outcome = 'hit', chance = 'rest', damage = 'uniform(1000, 2000)' }]";
    // Far away the mean is hp / E X + E X(X - 1) / 2 (E X)^2, for whole amounts.
    let (first, second) = (1725.0, 1.65 * (1500.0 * 1500.0 + 83_500.0));
    let expected = 1e8 / first + (second - first) / (2.0 * first * first);
    assert_holds(mean(&kill(raid, 100_000_000)), expected, 1e-10);
}

#[test]
fn a_thousand_rare_drops_follow_the_binomial_law() {
    let curve =
        wait("tables.t.rows = [{ outcome = 'x', chance = '1/5000' }]", "got(x) >= 1000", None);
    assert_eq!(mean(&curve).exact(), Some(&Ratio::from(5_000_000)));
    let short = |rolls: i64| {
        let terms = (0..1000).scan(rolls as f64 * (-2e-4_f64).ln_1p(), |log, got| {
            let next = *log + ((rolls - got) as f64 / (got + 1) as f64 / 4999.0).ln();
            Some(std::mem::replace(log, next).exp())
        });
        terms.sum::<f64>()
    };
    for (rolls, tail) in percentiles(&curve).into_iter().flatten().zip([0.5, 0.1, 0.01]) {
        assert!(short(rolls) <= tail && short(rolls - 1) > tail, "{rolls}");
    }
    assert!(percentiles(&curve).iter().all(Option::is_some) && !curve.is_complete());
    for point in curve.points() {
        assert_holds(point.by(), 1.0 - short(point.rolls().to_i64().unwrap().max(1000)), 1e-10);
    }
}

#[test]
fn a_symmetric_total_has_its_median_at_just_one_half() {
    let coin = "tables.t.rows = [{ outcome = 'x', chance = 0.5 }]";
    let curve = wait(coin, "got(x) >= 20000", Some(39_999));
    assert_eq!(percentiles(&curve)[0], Some(39_999));
    assert_holds(curve.within().unwrap(), 0.5, 0.0);
    // 857 dice make 2,999.5 on average, and three make 10.5.
    for (hp, median) in [(3000, 857), (11, 3)] {
        let curve = kill("tables.t.rows = [{ chance = 1, damage = '1d6' }]", hp);
        assert_eq!(percentiles(&curve)[0], Some(median));
    }
    let skewed = "tables.t.rows = [{ chance = 0.9, damage = 6 }, { chance = 0.1, damage = 1 }]";
    assert_eq!(percentiles(&kill(skewed, 11))[0], Some(2));
}

#[test]
fn bounds_on_a_far_count_hold_the_exact_chance() {
    let mut random = Random(1);
    for case in 0..cases(2) {
        // With memory only every second roll can give one.
        let (odds, need, every) =
            (random.among(3..=4), random.among(5000..=6000), 1 + case as i64 % 2);
        let file = format!(
            "state.turn = 0
             tables.t.rows = [{{ outcome = 'x', chance = '(turn == 0) / {odds}', do = ['turn = mod(turn + 1, {every})'] }},
               {{ chance = 'rest', do = ['turn = mod(turn + 1, {every})'] }}]"
        );
        let tries = need * odds + random.among(-400..=400);
        let curve = wait(&file, &format!("got(x) >= {need}"), Some((tries * every) as u64));
        let power = |base: i64| (0..tries).fold(Ratio::ONE, |it, _| it * Ratio::from(base));
        let (mut ways, mut short) = (power(odds - 1), Ratio::ZERO);
        for got in 0..need {
            short += &ways;
            ways *= Ratio::new(tries - got, (got + 1) * (odds - 1));
        }
        let within = curve.within().unwrap();
        assert!(within.exact().is_none());
        assert_holds(within, (Ratio::ONE - short / power(odds)).to_f64(), 0.0);
        assert_holds(mean(&curve), ((need * odds - 1) * every + 1) as f64, 0.0);
    }
}

#[test]
fn a_far_kill_with_memory_equals_a_plain_loop() {
    let mut random = Random(2);
    for case in 0..cases(2) {
        // Two amounts that are near multiples of each other keep many frequencies alive.
        let (low, span) = (random.among(20..=40) as usize, [30, 0][case as usize % 2]);
        let (big, hp) = (3 * low + 1, 50_000);
        let file = format!(
            "tables.t.rows = [{{ outcome = 'crit', chance = '(1 + min(since(crit), 2)) / 5', damage = {big} }},
               {{ chance = 0.25 }}, {{ chance = 'rest', damage = 'uniform({low}, {})' }}]",
            low + span
        );
        let curve = kill(&file, hp as u64);
        // Backwards: the mean with so much to go, in each phase.
        let mut means = vec![[0.0; 3]; hp + 1];
        for left in 1..=hp {
            for phase in [2, 1, 0] {
                let (crit, next) = ((1 + phase) as f64 / 5.0, (phase + 1).min(2));
                let hits = (low..=low + span).map(|dealt| means[left.saturating_sub(dealt)][next]);
                let hit = hits.sum::<f64>() / (span + 1) as f64;
                let sum = 1.0 + crit * means[left.saturating_sub(big)][0] + (0.75 - crit) * hit;
                means[left][phase] =
                    if phase == 2 { sum / 0.75 } else { sum + 0.25 * means[left][next] };
            }
        }
        assert_holds(mean(&curve), means[hp][0], 1e-9);
        // The list ends at 99.99%, and what it leaves out is a few rolls in so many runs.
        let listed = 1.0 + curve.points().iter().map(|it| 1.0 - it.by().value()).sum::<f64>();
        assert!((0.0..2e-3).contains(&(means[hp][0] - listed)), "{listed}");
    }
}

#[test]
fn totals_with_memory_equal_the_plain_chain() {
    let mut random = Random(3);
    for _ in 0..cases(40) {
        let chance = random.choose(&[
            "0.3",
            "(1 + since(a)) / 3",
            "if(mod(since(a), 3) == 1, 0.5, 0)",
            "if(since(a), 0, 0.5)",
        ]);
        let mut amount = || {
            random.choose(&[
                "0",
                "1",
                "1.5",
                "1d4",
                "2d3",
                "2 * 1d3",
                "uniform(0, 2)",
                "min(since(a), 2)",
            ])
        };
        let (first, second, third) = (amount(), amount(), amount());
        let file = format!(
            "state = {{ time = 2, gold = 0 }}
             tables.t.rows = [
               {{ outcome = 'a', chance = '{chance}', damage = '{first}', do = ['time += 1d2', 'gold += 1d3'] }},
               {{ outcome = 'b', chance = 0.25, damage = '{second}', value = 2, do = ['time += 1'] }},
               {{ chance = 'rest', damage = '{third}', value = 1, do = ['time += 1'] }}]"
        );
        let subject = random.choose(&["damage", "damage", "got(a)", "gold"]);
        let other = random.choose(&[
            "",
            "",
            " or time >= 9",
            " or value >= 5",
            " or rolls >= 6",
            " or got(b) >= 3",
        ]);
        let mark = random.among(2..=12);
        // Bounds on a formula do not see that the second is the first.
        let fast = format!("{subject} >= {mark}{other}");
        let plain = format!("{subject} - {subject} + {subject} >= {mark}{other}");
        let [fast_curve, plain] = [&fast, &plain].map(|goal| wait(&file, goal, Some(4)));
        assert_same(&fast_curve, &plain, &format!("{file}\n{fast}"));
    }
}

#[test]
fn two_large_totals_at_once_equal_a_plain_loop() {
    let file = "state.time = 0
        tables.t.rows = [{ chance = 0.5, value = '1d10', do = ['time += 1'] }, { chance = 'rest', do = ['time += 3'] }]";
    let curve = wait(file, "value >= 400 or time >= 300", None);
    let mut means = vec![vec![0.0; 303]; 410];
    for value in (0..400).rev() {
        for time in (0..300).rev() {
            let gained = (1..=10).map(|gain| means[value + gain][time + 1]).sum::<f64>();
            means[value][time] = 1.0 + gained / 20.0 + means[value][time + 3] / 2.0;
        }
    }
    assert_holds(mean(&curve), means[0][0], 1e-11);
    assert_eq!(curve.wait().max(), Some(&Ratio::from(300)));
}

//! Small counts have exact tails, and over every possible log the false alarms stay within alpha.

use oddsmith::{AuditOptions, Ratio, Table, Verdict};

use crate::common::{Folder, assert_contains, ratio};
use crate::{audit, named, table, toml, try_audit};

#[test]
fn a_dry_spell_differs() {
    let folder = Folder::with("dry.csv", "item,chance\nbook,10%\n");
    folder.write("dry-log.csv", "outcome,times\nnothing,50\n");
    let ran = folder.run("audit dry.csv dry-log.csv");
    assert_eq!(ran.status, Some(1));
    assert_contains(
        &ran.stdout,
        &["differs", "p = 0.00837", "`book` in table `dry` comes too seldom"],
    );
}

/// Each way in which so many rolls fall into cells with these chances, with its exact chance.
fn ways(chances: &[Ratio], rolls: u64) -> Vec<(Vec<u64>, Ratio)> {
    let [first, rest @ ..] = chances else {
        return if rolls == 0 { vec![(vec![], Ratio::ONE)] } else { vec![] };
    };
    let (mut all, mut factor) = (Vec::new(), Ratio::ONE);
    for count in 0..=rolls {
        for (counts, chance) in ways(rest, rolls - count) {
            all.push(([vec![count], counts].concat(), chance * &factor));
        }
        factor = factor * first * Ratio::new(rolls - count, count + 1);
    }
    all
}

/// A log of the outcomes `a`, `b`, ..., whose last count is of nothing.
fn counted(counts: &[u64]) -> String {
    let names = ["a", "b", "c"][..counts.len() - 1].iter().chain(&["nothing"]);
    let lines: String =
        names.zip(counts).map(|(name, times)| format!("{name},{times}\n")).collect();
    format!("outcome,times\n{lines}")
}

#[test]
fn one_pick_has_the_p_value_of_the_definition() {
    for (chances, rolls) in [
        (&["10%", "90%"][..], 50),
        (&["1/2", "1/2"], 21),
        (&["99%", "1%"], 120),
        (&["1/3", "1/3", "1/3"], 12),
        (&["1%", "30%", "69%"], 14),
        (&["10%", "20%", "30%", "40%"], 7),
    ] {
        let rows = ["a", "b", "c"].iter().zip(&chances[..chances.len() - 1]);
        let rows: Vec<_> = rows.map(|(name, chance)| format!("{name} {chance}")).collect();
        let table = table(&toml("push-off", &rows.iter().map(|row| &**row).collect::<Vec<_>>()));
        let all = ways(&chances.iter().map(|it| ratio(it)).collect::<Vec<_>>(), rolls);
        for (counts, own) in &all {
            let rarer = all.iter().map(|(_, chance)| chance).filter(|&chance| chance <= own);
            let exact: f64 = rarer.map(Ratio::to_f64).sum();
            let found = audit(&table, counted(counts)).p_value();
            assert!(
                (found - exact).abs() <= 1e-9 * exact,
                "{chances:?} {counts:?}: {found}, {exact}"
            );
        }
    }
}

#[test]
fn a_rare_outcome_in_a_vast_log_has_its_tail() {
    let table = table(&toml("push-off", &["a 1e-15"]));
    // Poisson with mean 1: all counts from 5 up.
    let tail = 1.0 - (1.0 + 1.0 + 0.5 + 1.0 / 6.0 + 1.0 / 24.0) / std::f64::consts::E;
    assert!((audit(&table, counted(&[5, 10u64.pow(15) - 5])).p_value() / tail - 1.0).abs() < 1e-9);
}

/// Sums the chances of the logs that are accused.
fn keeps_its_level(table: &Table, logs: &[(String, f64)], options: impl Fn() -> AuditOptions) {
    for alpha in [0.05, 0.01] {
        let is_accused = |log: &str| {
            try_audit(table, log, &options().alpha(alpha)).unwrap().verdict() == Verdict::Differs
        };
        // A log that is too unlikely to matter counts as accused.
        let accused = logs.iter().filter(|(log, chance)| *chance < 1e-7 || is_accused(log));
        let total: f64 = accused.map(|(_, chance)| chance).sum();
        assert!(alpha / 100.0 < total && total <= alpha, "{total} at {alpha}: {}", logs[0].0);
    }
}

#[test]
fn false_alarms_stay_within_alpha() {
    let logs = |chances: &[&str], rolls| -> Vec<_> {
        let all = ways(&chances.iter().map(|it| ratio(it)).collect::<Vec<_>>(), rolls);
        all.iter().map(|(counts, chance)| (counted(counts), chance.to_f64())).collect()
    };
    // On either side of the count from which tails are no longer exact.
    let one = table(&toml("push-off", &["a 20%"]));
    for rolls in [10, 25, 60, 149, 151] {
        keeps_its_level(&one, &logs(&["20%", "80%"], rolls), AuditOptions::new);
    }
    let layers = toml("push-off", &[">in 40%"]) + &named("in", "weights", &["a 1", "b 3"]);
    let chain = toml("chain", &["a 10%", "b 1/3"]);
    for (rules, rolls) in [(&layers, 12), (&layers, 50), (&chain, 30)] {
        keeps_its_level(&table(rules), &logs(&["10%", "30%", "60%"], rolls), AuditOptions::new);
    }
    let mut totals = Vec::new();
    for (a, of_a) in ways(&[ratio("10%"), ratio("90%")], 40) {
        for (b, of_b) in ways(&[ratio("97%"), ratio("3%")], 40) {
            let log = format!("outcome,times\na,{}\nb,{}\n", a[0], b[0]);
            totals.push((log, (&of_a * of_b).to_f64()));
        }
    }
    let both = table(&toml("independent", &["a 10%", "b 97%"]));
    keeps_its_level(&both, &totals, || AuditOptions::new().rolls(40));
}

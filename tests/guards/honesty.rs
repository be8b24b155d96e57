//! Honest logs are accused at most alpha of the time.

use oddsmith::{AuditOptions, Verdict};

use crate::common::{Random, cases};
use crate::{CHEST, GENSHIN, PRD, audit, log, named, table, toml, try_audit};

/// A high alpha shows an excess in fewer logs. In a longer run, 1% tells too.
fn seldom_accused(rules: &str, rolls: u64) {
    let logs = cases(100);
    let (table, mut accused) = (table(rules), [(0.2, 0.0), (0.01, 0.0)]);
    for seed in 0..logs {
        let log = log(&table, rolls, seed);
        for (alpha, count) in &mut accused {
            let audit = try_audit(&table, &log, &AuditOptions::new().alpha(*alpha)).unwrap();
            assert_eq!(audit.impossible(), 0, "{:?}", audit.reasons());
            if audit.verdict() != Verdict::Differs {
                break;
            }
            *count += 1.0;
        }
    }
    println!("{accused:?} of {logs} logs of {rolls} rolls: {}", rules.replace('\n', " "));
    for (alpha, count) in accused {
        let mean = alpha * logs as f64;
        assert!(count <= mean + 3.0 * mean.sqrt(), "{count} of {logs} at {alpha}:\n{rules}");
    }
}

#[test]
fn in_the_modes_without_memory() {
    seldom_accused(&toml("push-off", &["a 20%", "b 5%", "c 30%"]), 100);
    seldom_accused(&toml("weights", &["a 1", "b 1"]), 40);
    seldom_accused(&toml("chain", &["a 70%", "b 70%", "c rest"]), 60);
    seldom_accused(&toml("independent", &["a 50%", "b 10%", "c 1%", "d 99%"]), 100);
}

#[test]
fn with_rare_outcomes() {
    seldom_accused(&toml("push-off", &["a 0.1%", "b 0.01%", "c 1e-6", "d 2%", "e rest"]), 300);
    let rows: Vec<String> = (1..100).map(|row| format!("o{row} 1 / {row}^2")).collect();
    seldom_accused(&toml("weights", &rows.iter().map(String::as_str).collect::<Vec<_>>()), 200);
}

#[test]
fn with_memory() {
    seldom_accused(PRD, 200);
    seldom_accused(GENSHIN, 400);
    seldom_accused(&toml("bag", &["a 1", "b 2", "a 1", "_ 1"]), 200);
}

#[test]
fn through_layers_and_counts() {
    seldom_accused(CHEST, 100);
    let hidden =
        toml("independent", &[">a 50%; count = '1d3 - 1'", ">a 30%", "x 50%; count = '1d4 - 2'"]);
    seldom_accused(&(hidden + &named("a", "push-off", &["x 30%", "y 30%"])), 100);
}

/// Every real roll has a reading, and the p-values of many rules are spread as they should be.
#[test]
fn on_random_rules() {
    let (mut random, mut tested, mut accused) = (Random(1), 0, 0);
    for seed in 0..120 {
        let mut rules = String::new();
        for number in 0..3 {
            let mode = random.choose(&["push-off", "weights", "chain", "independent", "bag"]);
            let rows = (0..random.among(2..=3)).map(|row| {
                let label = match random.below(4) {
                    0 if number < 2 && row > 0 => format!(">t{}", random.among(number + 1..=2)),
                    _ if row == 0 => format!("own{number}"),
                    _ => random.choose(&["a", "b", "c", "_"]).into(),
                };
                let pity = format!("20% + 10% * since(own{number})");
                let share = if mode == "bag" {
                    random.choose(&["1", "2"])
                } else {
                    random.choose(&["10%", "30%", "60%", &pity])
                };
                format!(
                    "{label} {share}; count = '{}'",
                    random.choose(&["1", "1", "1", "2", "1d3 - 1"])
                )
            });
            let rows: Vec<String> = rows.collect();
            rules += &named(
                &format!("t{number}"),
                mode,
                &rows.iter().map(String::as_str).collect::<Vec<_>>(),
            );
        }
        let table = table(&rules);
        match try_audit(&table, log(&table, 150, seed), &AuditOptions::new().alpha(0.1)) {
            Ok(audit) => {
                assert_eq!(audit.impossible(), 0, "{rules}{:?}", audit.reasons());
                tested += 1;
                accused += usize::from(audit.verdict() == Verdict::Differs);
            }
            Err(error) => assert!(
                error.message().contains("different memories") && table.has_memory(),
                "{rules}{error}"
            ),
        }
    }
    assert!(tested >= 50 && accused <= tested / 10 + 2, "{accused} of {tested}");
}

#[test]
fn sixty_layers_of_shared_tables_are_read_without_listing_paths() {
    let layer = |at: usize| {
        let rows = [format!(">t{} 1", at + 1), format!(">t{} 1; count = '1 + 0 * 1d2'", at + 1)];
        named(&format!("t{at}"), "weights", &rows.each_ref().map(String::as_str))
    };
    let table = table(
        &((0..60).map(layer).collect::<String>() + &named("t60", "weights", &["a 1", "b 1"])),
    );
    assert_eq!(audit(&table, log(&table, 100, 1)).verdict(), Verdict::Fits);
}

//! Logs as games write them, and logs that cannot be tested.

use oddsmith::{AuditOptions, Verdict};

use crate::common::{Folder, Random};
use crate::{CHEST, GENSHIN, PRD, audit, log, named, table, toml, try_audit};

#[track_caller]
fn refused(rules: &str, log: &str, parts: &[&str]) {
    let error = try_audit(&table(rules), log, &AuditOptions::new()).unwrap_err();
    let error = error.spelled(|setting| format!("--{}", setting.name())).to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn each_player_has_their_own_memory() {
    for rules in [PRD, GENSHIN] {
        let table = table(rules);
        let logs = [1, 2, 3].map(|seed| log(&table, 700, seed));
        let mut lines = logs.each_ref().map(|log| log.lines().skip(1).peekable());
        let (mut mixed, mut random) = (String::from("player,roll,outcome,count\n"), Random(5));
        while lines.iter_mut().any(|lines| lines.peek().is_some()) {
            let player = random.below(3);
            mixed.extend(lines[player].next().map(|line| format!("p{player},{line}\n")));
        }
        let audit = audit(&table, &mixed);
        assert_eq!((audit.verdict(), audit.rolls()), (Verdict::Fits, 2100));
    }
}

#[test]
fn a_log_may_go_on_from_a_save() {
    let folder = Folder::new();
    folder.run("roll example:tetris --times 3 --seed 1 --state now.json").text();
    folder.write("then.json", folder.read("now.json"));
    folder.write(
        "log.csv",
        folder.run("roll example:tetris --times 700 --state now.json --format csv").text(),
    );
    assert!(folder.run("audit example:tetris log.csv --state then.json").text().contains("\nfits"));
    assert_eq!(folder.run("audit example:tetris log.csv").status, Some(1));
}

#[test]
fn counted_logs_as_people_write_them() {
    let table = table(&toml("push-off", &["Gem 10%", "Bone 40%"]));
    let clean = audit(&table, "outcome,times\nGem,120\nBone,1400\n,1480\n").chi_square();
    for log in [
        "Result;Frequency\r\nGem;120\r\nBone;1 400\r\nnothing;1 480\r\nTotal;3 000\r\n",
        "Drops in May\n\nitem,count\ngem,100\nＧＥＭ,20\n\nbone,\"1,400\"\nNone,1480\n",
        "物品\t次数\nGem\t120\nBone\t1400\n无\t1480",
    ] {
        assert_eq!(audit(&table, log).chi_square(), clean, "{log}");
    }
    let drops = "outcome,times\nGem,120\nBone,1400";
    assert_eq!(
        try_audit(&table, drops, &AuditOptions::new().rolls(3000)).unwrap().chi_square(),
        clean
    );
    let folder = Folder::with("log.csv", "what,n\nx1,20\nx2,5\nx3,30\nx4,45\n");
    for flag in ["--column", "--log-column"] {
        let json = folder
            .run(&format!(
                "audit example:weights log.csv {flag} outcome=what {flag} times=n --format json"
            ))
            .json();
        assert_eq!(json["rolls"], 100);
    }
}

#[test]
fn a_log_without_its_rolls_of_nothing_is_tested_for_proportions() {
    let table = table(&toml("push-off", &["gem 10%", "bone 40%"]));
    let fair = audit(&table, "outcome,times\ngem,100\nbone,400");
    assert!(
        fair.chi_square() < 1e-20 && fair.notes()[0].contains("only the outcomes' proportions")
    );
    assert_eq!(audit(&table, "outcome,times\ngem,200\nbone,300").verdict(), Verdict::Differs);
    assert_eq!(audit(&table, "outcome,times\ngem,100\nbone,400\n,0").verdict(), Verdict::Differs);
    let full = log(&table, 1000, 1);
    let drops: String =
        full.lines().filter(|line| !line.contains(",,")).map(|line| format!("{line}\n")).collect();
    assert_eq!(audit(&table, &drops).verdict(), Verdict::Fits);
    let restored = try_audit(&table, &drops, &AuditOptions::new().rolls(1000)).unwrap();
    assert_eq!(restored.chi_square(), audit(&table, full).chi_square());
}

#[test]
fn a_game_may_leave_out_counts_and_order_a_roll_otherwise() {
    let table =
        table(&toml("independent", &["a 50%; count = '1d3 - 1'", "b 50%", "c 20%; count = 2"]));
    let log = log(&table, 500, 1);
    let lines = || log.lines().skip(1).map(|line| line.rsplit_once(',').unwrap());
    let backwards: String =
        lines().collect::<Vec<_>>().iter().rev().map(|(line, _)| format!("{line}\n")).collect();
    let itemised: String = lines()
        .map(|(line, count)| format!("{line}\n").repeat(count.parse::<usize>().unwrap().max(1)))
        .collect();
    let [backwards, itemised] =
        [backwards, itemised].map(|lines| audit(&table, "roll,outcome\n".to_owned() + &lines));
    assert_eq!((backwards.verdict(), backwards.rolls()), (Verdict::Fits, 500));
    assert!((backwards.chi_square() - itemised.chi_square()).abs() < 1e-9);
}

#[test]
fn a_log_that_cannot_be_tested_is_refused_with_the_reason() {
    refused(PRD, "outcome,times\ncrit,250\nhit,750", &["has memory", "lost the order"]);
    refused(PRD, "outcome,count\ncrit,250\nhit,750", &["has memory", "lost the order"]);
    refused(
        PRD,
        "roll,outcome\n1,hit\n2,hit\n1,hit",
        &["roll 1 follows roll 2", "line 4", "`player`"],
    );
    refused(PRD, "roll,outcome\n1,hit\n5,hit", &["roll 5 follows roll 1", "needs every roll"]);
    refused(PRD, "roll,outcome\n500,hit", &["first roll is 500", "--since"]);
    refused(PRD, "player,outcome\nann,hit\n,hit", &["no `player`", "A3"]);
    refused(GENSHIN, "outcome\nother\nfive_star\nfeatured", &["where one ends", "`roll` column"]);
    refused(CHEST, "outcome,times\ngold,10", &["several outcomes", "--rolls"]);
    refused(CHEST, "roll,outcome\n1,gold\n5,gold\n9,gold\n5,potion", &["stand together"]);
    refused(CHEST, "roll,outcome,count\n1,gold,", &["no `count`", "C2"]);
    refused(
        &toml("weights", &["a 1; count = 3", "b 1"]),
        "outcome,times\na,30\nb,10",
        &["rolls or items"],
    );
    refused(
        &toml("push-off", &["gem 10%"]),
        "outcome,times\ngem,10",
        &["can give nothing", "--rolls"],
    );
    let hidden = toml("push-off", &[">pity 50%"])
        + &named("pity", "push-off", &["gem 10% * (since(gem) + 1)"]);
    refused(&hidden, "roll,outcome\n1,\n2,gem", &["table `pity` different memories", "line 2"]);
    let coin = toml("weights", &["a 1", "b 1"]);
    refused(&coin, "outcome,times\na,-3", &["B2"]);
    refused(&coin, "outcome,times\na,1.5", &["B2"]);
    refused(&coin, "outcome,times\na,3\nb,4\nTotal,9", &["sum to 7"]);
    refused(&coin, "outcome,times\na,18446744073709551615", &["2^53"]);
    refused(&coin, "x,y\n1,2", &["outcome"]);
    Folder::new().run("audit example:attack gone.csv").refused(&["cannot read `gone.csv`"]);
}

#[test]
fn mutated_logs_get_a_verdict_or_an_error() {
    const PIECES: &str = ",¦\n¦\"¦0¦-1¦9007199254740992¦18446744073709551615¦times¦player¦count\
        ¦roll¦Total¦\u{feff}¦\r¦;¦gold";
    let rounds = crate::common::cases(1500);
    let tables = [
        CHEST,
        GENSHIN,
        PRD,
        &toml("bag", &["a 1", "_ 2"]),
        &toml("push-off", &["a 10%", "b 50%"]),
    ]
    .map(table);
    let mut seeds: Vec<(usize, String)> =
        tables.iter().map(|table| log(table, 12, 1)).enumerate().collect();
    seeds.push((0, "outcome,times\ngold,700\npotion,12\nsword,1\n".into()));
    seeds.push((2, "player,roll,outcome\nann,1,hit\nbo,1,crit\nann,2,hit\n".into()));
    seeds.push((4, "outcome,times\na,10\nb,50\n,40\nTotal,100\n".into()));
    let (mut random, mut verdicts) = (Random(7), 0);
    for _ in 0..rounds {
        let (table, seed) = &seeds[random.below(seeds.len())];
        let mut bytes = seed.clone().into_bytes();
        (0..=random.below(3)).for_each(|_| random.damage(&mut bytes, PIECES));
        let options = if random.one_in(3) {
            AuditOptions::new().rolls(random.choose(&[0, 20, u64::MAX]))
        } else {
            AuditOptions::new()
        };
        let shown = String::from_utf8_lossy(&bytes);
        match try_audit(&tables[*table], &bytes, &options) {
            Ok(audit) => {
                verdicts += 1;
                assert!(
                    (0.0..=1.0).contains(&audit.p_value()) && audit.chi_square().is_finite(),
                    "{shown}"
                );
                assert!(
                    audit.outcomes().iter().all(|outcome| outcome.expected().is_finite()),
                    "{shown}"
                );
                assert_eq!(
                    audit.verdict() == Verdict::Differs,
                    !audit.reasons().is_empty(),
                    "{shown}"
                );
            }
            Err(error) => assert!(error.hint().is_some(), "{shown}\n{error}"),
        }
    }
    assert!(verdicts > rounds / 5);
}

#[test]
fn where_outcomes_are_all_that_is_read_an_empty_one_is_a_roll_of_nothing() {
    let pity = table(&toml("push-off", &["gem if(since(gem) >= 3, 50%, 0%)"]));
    let full = log(&pity, 300, 1);
    let outcomes = || full.lines().map(|line| line.split(',').nth(1).unwrap());
    for (before, empty) in [("", ""), ("", "\"\""), ("noon,", "")] {
        let line = |outcome: &str| {
            format!("{before}{}\n", if outcome.is_empty() { empty } else { outcome })
        };
        let read = audit(&pity, outcomes().map(line).collect::<String>());
        assert_eq!((read.rolls(), read.chi_square()), (300, audit(&pity, &full).chi_square()));
    }
    let sure_at_first = table(&toml("push-off", &["a if(since(b) == 0, 100%, 0%)", "b 50%"]));
    assert_eq!(audit(&sure_at_first, "outcome\n\na\n\n\nb\na\n").rolls(), 5);
    let drops_only = try_audit(&pity, "outcome\ngem\ngem\n", &AuditOptions::new()).unwrap_err();
    assert!(drops_only.message().contains("the log has no such roll"));
    assert_eq!(audit(&table(PRD), "outcome\n\nhit\n\ncrit\n\n").rolls(), 2);
}

//! Verdicts and figures.

use oddsmith::{AuditOptions, Verdict};

use crate::common::{Folder, run};
use crate::{CHEST, GENSHIN, PRD, audit, log, named, table, toml, try_audit};

/// The counts are from magey/tbc-warrior, issue 1.
#[test]
fn a_real_combat_log_gets_both_its_verdicts() {
    let rows = [
        "miss 8%",
        "dodge dodge",
        "parry 14%",
        "glance glance",
        "block 5%",
        "crit 13.26%",
        "hit rest",
    ];
    let folder = Folder::with(
        "t.toml",
        "stats = { dodge = '6.5%', glance = '25%' }\n".to_owned() + &toml("push-off", &rows),
    );
    folder.write("log.csv", "outcome,times\nmiss,9449\ndodge,7036\nparry,16676\nglance,28237\nblock,5883\ncrit,15801\nhit,35511\n");
    let figure = |json: &serde_json::Value, key: &str, places: usize| {
        format!("{:.places$}", json[key].as_f64().unwrap())
    };

    let ran = folder.run("audit t.toml log.csv --format json --plot a.svg");
    let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        (ran.status, &json["verdict"], &json["rolls"]),
        (Some(1), &"differs".into(), &118_593.into())
    );
    assert_eq!(figure(&json, "chi_square", 2), "248.94");
    let off = json["outcomes"].as_array().unwrap().iter().filter(|outcome| outcome["off"] == true);
    assert!(off.map(|outcome| outcome["outcome"].as_str().unwrap()).eq(["dodge", "glance", "hit"]));
    assert!(folder.read("a.svg").contains("7,036 (off)"));
    assert!(
        folder
            .run("audit t.toml log.csv")
            .stdout
            .contains("dodge        7,036      7,709    -8.7%   off")
    );
    assert!(
        folder
            .run("audit t.toml log.csv --format csv")
            .stdout
            .contains("\nglance,28237,29648.25,true,differs\n")
    );

    let json =
        folder.run("audit t.toml log.csv --set dodge=6% --set glance=24% --format json").json();
    assert_eq!(
        (figure(&json, "chi_square", 2), figure(&json, "p_value", 3)),
        ("5.53".into(), "0.477".into())
    );
    assert_eq!(json["verdict"], "fits");
    assert_eq!(
        folder.run("audit t.toml log.csv --set dodge=6% --set glance=24% --alpha 60%").status,
        Some(1)
    );
    folder.run("audit t.toml log.csv --alpha 5").refused(&["between 0 and 1"]);
}

#[test]
fn what_roll_writes_fits() {
    for name in ["attack", "chest", "dota", "genshin", "layered", "runescape", "tetris", "warcraft"]
    {
        let log = run(&format!("roll example:{name} --times 2000 --seed 1 --format csv")).text();
        let json = Folder::new().feed(&format!("audit example:{name} - --format json"), log).json();
        assert_eq!((&json["verdict"], &json["rolls"]), (&"fits".into(), &2000.into()), "{name}");
    }
    let folder = Folder::with(
        "t.toml",
        "tables.t.rows = [{ outcome = '=1+1', chance = 0.2 }, { outcome = \" a,\\\"\\u001b\", chance = 0.3 }]",
    );
    for tally in ["", "--tally"] {
        let log =
            folder.run(&format!("roll t.toml --times 500 --seed 1 --format csv {tally}")).text();
        assert_eq!(folder.feed("audit t.toml - --format json", log).json()["verdict"], "fits");
    }
}

#[test]
fn totals_are_tested_when_the_rolls_are_given() {
    let tally = |flags: &str| {
        run(&format!("roll example:chest --times 20000 --seed 1 --tally --format csv {flags}"))
            .text()
    };
    let (chest, options) = (table(CHEST), AuditOptions::new().rolls(20_000));
    assert_eq!(try_audit(&chest, tally(""), &options).unwrap().verdict(), Verdict::Fits);
    assert_eq!(
        try_audit(&chest, tally("--set magic_find=2"), &options).unwrap().verdict(),
        Verdict::Differs
    );
    let drops = table(&toml("independent", &["bones 100%", "gem 10%"]));
    let verdict = |log| try_audit(&drops, log, &AuditOptions::new().rolls(1000)).unwrap().verdict();
    assert_eq!(verdict("outcome,times\nbones,1000\ngem,110"), Verdict::Fits);
    for log in [
        "outcome,times\nbones,1000\ngem,150",
        "outcome,times\nbones,999\ngem,100",
        "outcome,times\nbones,1001\ngem,100",
    ] {
        assert_eq!(verdict(log), Verdict::Differs, "{log}");
    }
}

#[test]
fn a_flat_chance_does_not_pass_as_pity() {
    let (flat, prd) = (table(&toml("push-off", &["crit 25%", "hit rest"])), table(PRD));
    for seed in 0..20 {
        assert_eq!(audit(&prd, log(&flat, 400, seed)).verdict(), Verdict::Differs);
    }
    // A rate of 2% has hundreds of memories, each seldom seen and none impossible.
    let (flat, prd) =
        (table(&toml("push-off", &["crit 2%", "hit rest"])), table(&PRD.replace("25%", "2%")));
    let audit = audit(&prd, log(&flat, 8000, 1));
    assert_eq!((audit.verdict(), audit.impossible()), (Verdict::Differs, 0));
}

#[test]
fn faults_are_caught_and_named_in_every_layer() {
    let gems = |weight| {
        toml("push-off", &[">gems 20%", "bone rest"])
            + &named("gems", "weights", &[weight, "opal 9"])
    };
    let cases = [
        (gems("ruby 1"), gems("ruby 2"), "`ruby` in table `gems` comes too often"),
        (
            gems("ruby 1"),
            gems("ruby 1").replace("20%", "15%"),
            "rolls `gems` in table `t` comes too seldom",
        ),
        (CHEST.into(), CHEST.replace("\"1d2\"", "\"max(1d2, 1d2)\""), "the counts of `potion`"),
        (CHEST.into(), CHEST.replace("20, 50", "20, 51"), "`gold` x51"),
        (CHEST.into(), CHEST.replace("\"100%\"", "\"99%\""), "`gold` in table `chest` is missing"),
        (
            GENSHIN.into(),
            GENSHIN.replace("100%, 50%", "50%, 50%"),
            "its chance is 0, with since(featured) = 1",
        ),
        (
            GENSHIN.into(),
            GENSHIN.replace("0.6%", "1.5%"),
            "`five_star` in table `banner` comes too often",
        ),
        (toml("bag", &["a 1", "b 2"]), toml("weights", &["a 1", "b 2"]), "no such card left"),
    ];
    for (rules, shipped, reason) in cases {
        let audit = audit(&table(&rules), log(&table(&shipped), 5000, 1));
        assert_eq!(audit.verdict(), Verdict::Differs, "{reason}");
        assert!(
            audit.reasons().iter().any(|told| told.contains(reason)),
            "{reason}: {:?}",
            audit.reasons()
        );
    }
}

#[test]
fn rare_and_impossible_outcomes() {
    let rare = table(&toml("push-off", &["rare 1e-4", "never 0", "common rest"]));
    let of = |lines: &str| audit(&rare, format!("outcome,times\n{lines}"));
    assert_eq!(of("common,1000\nrare,1").verdict(), Verdict::TooFew);
    assert_eq!(of("common,1000\nrare,5").verdict(), Verdict::Differs);
    assert_eq!(of("common,100000\nrare,12\nnever,0\nother,0").verdict(), Verdict::Fits);
    assert_eq!(of("common,200000").verdict(), Verdict::Differs);
    for line in ["never,1", "comon,1", ",1"] {
        let audit = of(line);
        assert_eq!(
            (audit.verdict(), audit.p_value(), audit.impossible()),
            (Verdict::Differs, 0.0, 1),
            "{line}"
        );
    }
    assert!(of("comon,1").reasons()[0].contains("is it `common`?"));
}

#[test]
fn a_short_log_is_too_few_and_no_finding() {
    for log in ["outcome\n", "outcome\nhit\ncrit\nhit\n"] {
        assert_eq!(
            Folder::new().feed("audit example:attack - --format json", log).json()["verdict"],
            "too-few"
        );
    }
    assert_eq!(
        audit(&table(&toml("weights", &["sure 1"])), "outcome\nsure").verdict(),
        Verdict::Fits
    );
}

#[test]
fn a_roll_with_two_readings_counts_for_each_by_its_chance() {
    // A gem comes through `a` 1/8 of the time and through `b` 3/8. These are the exact rates.
    let layers = toml("weights", &[">a 1", ">b 1"])
        + &named("a", "weights", &["gem 1", "x 3"])
        + &named("b", "weights", &["gem 3", "y 1"]);
    let audit = audit(&table(&layers), "outcome,times\ngem,400\nx,300\ny,100");
    assert!(audit.chi_square() < 1e-20 && audit.degrees_of_freedom() == 3);
    assert_eq!(audit.outcomes().len(), 3);
    assert!(
        audit
            .outcomes()
            .iter()
            .all(|outcome| (outcome.expected() - outcome.observed() as f64).abs() < 1e-9)
    );
}

#[test]
fn a_bag_with_more_memories_than_are_held_is_still_audited() {
    let cards: Vec<String> = (0..60).map(|card| format!("c{card} 1")).collect();
    let deck = table(&toml("bag", &cards.iter().map(String::as_str).collect::<Vec<_>>()));
    assert_eq!(audit(&deck, log(&deck, 6000, 1)).verdict(), Verdict::Fits);
    let unshuffled: String = (0..1200).map(|roll| format!("c{}\n", roll % 60)).collect();
    let audit = audit(&deck, "outcome\n".to_owned() + &unshuffled);
    assert_eq!((audit.verdict(), audit.impossible()), (Verdict::Differs, 0));
}

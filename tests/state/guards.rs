//! `check`, `diff` and `audit` on tables that remember.

use oddsmith::{AuditOptions, Budget, Check, Diff, Loader, Player, Ratio, Stream, Table, Verdict};

use crate::common::{Folder, assert_contains, ratio, run, table};
use crate::model::OUTCOMES;
use crate::random::{for_many, start};

const LADDER: &str = "
    stats = { first = 0, fee = 2, up = ['50%', '25%', '10%'] }
    state = { star = 'first', spent = 0 }
    tables.tap.rows = [
      { outcome = 'up', chance = 'up[star]', do = ['star += 1', 'spent += fee'] },
      { outcome = 'stay', chance = 'rest', do = ['spent -= 1d2'] },
    ]";

fn guarded() -> String {
    LADDER.replace("chance =", "when = 'star < 3', chance =")
}

fn check(text: &str, budget: &Budget) -> Check {
    let document = Loader::new().load_bytes("f.toml", text.as_bytes()).unwrap();
    document.check(&document.rules().scenario().build().unwrap(), &[], budget).unwrap()
}

fn findings(text: &str) -> Vec<String> {
    let check = check(text, &Budget::default());
    check.findings().iter().map(|it| format!("{}: {}", it.name(), it.message())).collect()
}

#[track_caller]
fn assert_finds(text: &str, parts: &[&str]) {
    let found = findings(text);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_contains(&found[0], parts);
}

#[test]
fn good_files_have_no_findings() {
    for example in "star_force affixes radiance arknights box prizes bolt evasion".split(' ') {
        assert_contains(&run(&format!("check example:{example}")).text(), &["no findings"]);
    }
    let playlist = "tables.t = { mode = 'chain', no_repeats = 'cycle', rows = [
        { outcome = 'one', chance = 1 }, { outcome = 'two', chance = 1 }] }";
    let race = format!("{LADDER}\nduel = {{ win = 'me.star == 3', actions.go.roll = 'tap' }}");
    let shop = "state.keys = 0
        allow = ['unreached']
        tables.boss.rows = [{ outcome = 'key', chance = '1%', do = ['keys = min(keys + 1, 9)'] }]
        tables.chest.rows = [{ outcome = 'gem', chance = 1, when = 'keys >= 3', do = ['keys -= 3'] }]";
    for text in [&guarded(), playlist, &race, shop] {
        let check = check(text, &Budget::default());
        assert!(check.findings().is_empty() && check.notes().is_empty(), "{check:?}");
    }
}

#[test]
fn check_finds_what_the_state_leads_to() {
    assert_finds(LADDER, &["missing-index", "`up` has no index 3", "star = 3"]);
    assert!(findings(&format!("{LADDER}\ntables.tap.allow = ['missing-index']")).is_empty());
    let changed = |from: &str, to: &str| guarded().replace(from, to);
    assert_finds(&changed("spent = 0", "spent = 0, idle = 1"), &["unused-state", "`idle`"]);
    assert_finds(&changed("fee = 2", "fee = 2, down = [1, 2]"), &["unused-stat", "`down` is"]);
    assert_finds(&changed("+= fee", "+= fee / star"), &["fails", "fraction 2/3", "star = 2"]);
    let endless =
        "state.n = 1\ntables.t.rows = [{ outcome = 'a', chance = '1 / n', do = ['n += 1'] }]";
    let cut = check(endless, &Budget::default().max_states(50));
    assert_contains(&cut.notes().join("\n"), &["table `t` has more memories than"]);
    let stuck = "state.n = 0
        tables.t.rows = [
          { outcome = 'odd', chance = 'mod(n, 2)' },
          { outcome = 'even', chance = 'rest', do = ['n += 2'] },
        ]";
    assert_finds(stuck, &["never", "`odd`"]);
    assert_finds(&stuck.replace("mod(n, 2)", "mod(2 * since(odd), 2)"), &["never", "`odd`"]);
}

#[test]
fn check_never_denies_a_row_that_comes_up() {
    for_many(60, |model, _, _| {
        let text = model.toml();
        let ways = model.roll(start())?;
        for finding in check(&text, &Budget::default().max_states(30)).findings() {
            assert!(!["fails", "missing-index"].contains(&finding.name()), "{finding}");
            let Some(name) = finding.outcome().filter(|_| finding.name() == "never") else {
                continue;
            };
            let index = OUTCOMES.iter().position(|it| *it == name)?;
            let is_sole = text.matches(&format!("outcome = '{name}'")).count() == 1;
            assert!(!is_sole || ways.keys().all(|way| way.1.got[index] == 0), "{finding}");
        }
        Some(())
    });
}

fn diff(old: &str, new: &str) -> Diff {
    table(old).scenario().diff(table(new).scenario(), &Budget::default()).unwrap()
}

#[test]
fn diff_finds_a_changed_rung_of_a_ladder() {
    for old in [LADDER, &guarded()] {
        assert!(diff(old, old).is_empty() && diff(old, old).notes().is_empty());
        let rung = diff(old, &old.replace("10%", "20%"));
        assert_eq!(rung.changes()[0].after().unwrap().exact(), Some(&ratio("20%")));
        assert_contains(&rung.notes().join("\n"), &["from star = 2"]);
        let head_start = diff(old, &old.replace("first = 0", "first = 1"));
        assert_eq!(head_start.changes()[0].after().unwrap().exact(), Some(&ratio("25%")));
        let steps = diff(old, &old.replace("1d2", "1d4"));
        assert_contains(&steps.notes().join("\n"), &["`tap` has other steps"]);
    }
}

#[test]
fn diff_sees_steps_families_and_the_length_of_a_list() {
    let old = "stats.parts = [1, 1, 1]
        state.dry = 0
        tables.item.rows = [{ then = 'pool', weight = 1, count = 2 }]
        tables.pool.no_repeats = 'roll'
        tables.pool.rows = [
          { outcome = 'a', weight = 'sum(part in parts: part)', family = 'x', do = ['dry = 0'] },
          { outcome = 'b', weight = 1, family = 'y', do = ['dry = min(dry + 1, 2)'] },
          { outcome = 'c', weight = '1 + dry' },
        ]";
    for (from, to) in
        [("1, 2)", "1, 3)"), ("'y'", "'x'"), ("'roll'", "'cycle'"), ("[1, 1, 1]", "[1, 1]")]
    {
        assert!(!diff(old, &old.replace(from, to)).changes().is_empty(), "{to}");
    }
}

/// The log of so many players, who each make so many rolls.
fn log(table: &Table, players: u64, rolls: u64) -> String {
    let mut log = "player,roll,outcome,count\n".to_owned();
    for seed in 0..players {
        let mut player = Player::new(Stream::new(seed));
        for roll in 1..=rolls {
            let (rolled, before) = (table.roll(&mut player).unwrap(), log.len());
            for hit in rolled.hits() {
                log += &format!("{seed},{roll},{},{}\n", hit.outcome(), hit.count());
            }
            if log.len() == before {
                log += &format!("{seed},{roll},,\n");
            }
        }
    }
    log
}

fn audit(table: &Table, log: &str) -> oddsmith::Result<oddsmith::Audit> {
    table.audit("log.csv", log.as_bytes(), &AuditOptions::new().alpha(1e-5), &Budget::default())
}

#[test]
fn an_audit_expects_what_the_plain_walk_gives() {
    for_many(100, |model, table, _| {
        let (ways, log) = (model.roll(model.roll(start())?)?, log(table, 300, 2));
        let hidden = |error: &oddsmith::Error| assert_contains(error.message(), &["be tested"]);
        let audit = audit(table, &log).inspect_err(hidden).ok()?;
        assert_ne!(audit.verdict(), Verdict::Differs, "{:?}", audit.reasons());
        // It expects lines, which are items where no count passes 1.
        for found in audit.outcomes() {
            let mut lines = log.lines().filter(|it| it.contains(&format!(",{},", found.name())));
            let index = OUTCOMES.iter().position(|it| *it == found.name())?;
            let items: Ratio =
                ways.iter().map(|(way, it)| it * Ratio::from(way.1.got[index])).sum();
            let items = 300.0 * items.to_f64();
            let is_near = (found.expected() - items).abs() <= 5.0 * items.sqrt() + 5.0;
            assert!(is_near || lines.any(|it| !it.ends_with(",1")), "{found:?} and {items}");
        }
        Some(())
    });
}

#[test]
fn an_audit_accuses_a_game_that_forgets() {
    let pool = "tables.item.rows = [{ then = 'pool', weight = 1, count = 2 }]
        tables.pool.no_repeats = 'roll'
        tables.pool.rows = [{ outcome = 'a', weight = 8 }, { outcome = 'b', weight = 1 }, { outcome = 'c', weight = 1 }]";
    let careless = pool.replace("tables.pool.no_repeats = 'roll'", "");
    for (text, wrong, reason) in [
        (pool, &*careless, "may not repeat"),
        (&guarded(), &guarded().replace("star += 1", "star = 0"), "star = 3"),
    ] {
        let rules = table(text);
        assert_eq!(audit(&rules, &log(&rules, 200, 8)).unwrap().verdict(), Verdict::Fits);
        let found = audit(&rules, &log(&table(wrong), 200, 8)).unwrap();
        assert_contains(&found.reasons().join("\n"), &[reason]);
    }
    // `a` is among the two with chance 8/10 + 2/10 * 8/9.
    let folder = Folder::with("f.toml", pool);
    folder.write("log.csv", "outcome,times\na,880\nb,460\nc,460\n");
    let found = folder.run("audit f.toml log.csv --rolls 900 --format json").json();
    assert!((found["outcomes"][0]["expected"].as_f64().unwrap() - 880.0).abs() < 1e-6);

    let dicey = table(&guarded().replace("star += 1", "star = 1d2"));
    let error = audit(&dicey, &log(&dicey, 9, 9)).unwrap_err();
    assert_contains(error.message(), &["the variable `star` may have several values"]);
}

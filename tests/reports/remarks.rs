//! What a report says beside its figures.

use crate::common::{Folder, assert_contains, run};

#[test]
fn a_remark_is_about_the_row_that_is_pushed_off() {
    let folder = Folder::with("t.csv", "item,chance\nore,100%\nherb,20%\nore,1%\n");
    let text = folder.run("odds t.csv").text();
    let line = |name: &str| text.lines().find(|line| line.starts_with(name)).unwrap();
    assert!(!line("ore").contains("pushed") && line("herb").contains("asks for 20%: pushed off"));
    assert_contains(&text, &["In table `t`, `ore` (row 3) asks for 1%: pushed off the table."]);
    assert_contains(
        &folder.run("check t.csv").stdout,
        &["`ore` in table `t` (row 3) is pushed off"],
    );

    // The outcome also comes from another table, or only shares its name with one.
    for rows in ["t,,ore,100%\nt,ore,,1%", "t,ore,,100%\nt,,ore,1%"] {
        folder.write("t.csv", format!("table,item,then,chance\n{rows}\nore,ore,,100%\n"));
        let text = folder.run("odds t.csv").text();
        assert!(!text.lines().any(|line| line.starts_with("ore") && line.contains("pushed")));
        assert_contains(&text, &["`ore` (row 2) asks for 1%"]);
    }
}

#[test]
fn fixing_a_chance_says_that_it_erases_pity() {
    let rows =
        "{ outcome = 'a', chance = 'prd(25%) * (since(a) + 1)' }, { outcome = 'b', chance = '5%' }";
    let folder = Folder::with("t.toml", format!("tables.t.rows = [{rows}]"));
    for command in ["odds t.toml", "roll t.toml --seed 1", "check t.toml"] {
        for flag in ["--pin", "--adjust"] {
            let notes = folder.run(&format!("{command} {flag} t.a=10%")).stderr;
            assert_contains(&notes, &[&format!("{flag} t.a=10% erases the pity of `t.a`")]);
        }
    }
    assert_eq!(folder.run("odds t.toml --pin b=10%").stderr, "");
}

#[test]
fn a_duel_that_both_sides_always_win_gets_its_cure() {
    let take = |n| format!("[duel.actions.t{n}]\nwhen = 'n >= {n}'\ndo = ['n -= {n}']\n");
    let rules =
        "[duel]\nshared = { n = 8 }\nwin = 'n == 0'\n".to_owned() + &[1, 2, 3].map(take).concat();
    let folder = Folder::with("d.toml", &rules);
    let cure = ["both sides always win at once", "state = { moved = 0 }", "and me.moved == 1"];
    assert_contains(&folder.run("duel d.toml").stderr, &cure);
    assert_contains(&folder.run("check d.toml").stdout, &cure);

    let cured = rules.replace("== 0'", "== 0 and me.moved == 1'\nstate = { moved = 0 }");
    folder.write("d.toml", cured.replace("do = [", "do = ['me.moved = 1', 'foe.moved = 0', "));
    let ran = folder.run("duel d.toml --format json");
    assert_eq!(ran.stderr, "");
    assert_eq!(ran.json()["lose"]["exact"], "1");
}

#[test]
fn a_bad_argument_is_echoed_without_its_control_characters() {
    for call in [
        "odds example:attack --format \x07x\u{202e}",
        "kill example:attack --hp \x1b]0;x\x07",
        "odds --x\x07",
        "\x07odds",
    ] {
        let ran = run(call);
        assert!(!ran.stderr.contains(['\x07', '\x1b', '\u{202e}']), "{:?}", ran.stderr);
        ran.refused(&["\\u{7}"]);
    }
}

//! Numbers beyond the range of floats print truly.

use crate::common::{Folder, assert_contains};

fn rows(rows: &str) -> Folder {
    Folder::with("t.toml", format!("stats.x = 1\ntables.t.rows = [{rows}]"))
}

/// The text, the CSV and the picture, none of which may show a float's limits.
#[track_caller]
fn shown(folder: &Folder, command: &str) -> [String; 3] {
    let text = folder.run(&format!("{command} --plot plot.svg")).stdout;
    let all =
        [text, folder.run(&format!("{command} --format csv")).stdout, folder.read("plot.svg")];
    for (output, limit) in
        all.iter().flat_map(|it| ["inf", "NaN", "e-308", "e308"].map(|limit| (it, limit)))
    {
        assert!(!output.contains(limit), "{limit} in {:.2000}", output);
    }
    all
}

#[test]
fn a_tiny_chance() {
    let folder = rows("{ outcome = 'a', chance = '1e-99999', count = 3, damage = 2 }");
    let [text, csv, svg] = shown(&folder, "odds t.toml");
    assert_contains(&text, &["1e-99997%", " 1e99999 ", " 3e-99999", "Mean damage: 6e-99999"]);
    assert_contains(&csv, &["\na,1e-99999,", ",1e-99999,3e-99999,1e99999,"]);
    assert_contains(&svg, &["1e-99997% (1 in 1e99999)"]);
    let mean = &folder.run("odds t.toml --format json").json()["outcomes"][0]["expected"];
    assert_eq!((mean["value"].as_f64(), mean["decimal"].as_str()), (Some(0.0), Some("3e-99999")));
}

#[test]
fn each_power_of_ten_keeps_its_digits() {
    let powers = [-5000, -324, -320, -308, -301, -300, -299, 299, 300, 301, 308, 309, 5000];
    for power in powers {
        let folder = rows(&format!("{{ outcome = 'a', chance = 1, value = '-2.5e{power}' }}"));
        assert_contains(
            &folder.run("odds t.toml").text(),
            &[&format!("value: -2.5e{power} a roll")],
        );
    }
}

#[test]
fn waits_kills_and_rolls() {
    let folder = rows(
        "{ outcome = 'a', chance = '1e-400' }, { outcome = 'b', chance = 'rest', damage = '1e-400' }",
    );
    let [text, _, svg] = shown(&folder, "wait t.toml --until got(a)>=1");
    assert_contains(&text, &[" 1e400", "50% within   too far to find"]);
    assert_contains(&svg, &["Mean 1e400"]);
    assert_contains(&folder.run("roll t.toml --seed 1").text(), &["damage 1e-400"]);
    let folder = rows("{ outcome = 'a', chance = 1, damage = '1e400' }");
    for hp in ["1e-99999", "3e400"] {
        let [text, ..] = shown(&folder, &format!("kill t.toml --hp {hp}"));
        assert_contains(&text, &[&format!("deal {hp} damage")]);
    }
}

#[test]
fn paths_sweeps_and_differences() {
    let folder =
        rows("{ outcome = 'a', chance = '1e-400' }, { outcome = 'a', chance = 'x * 3e-400' }");
    let [text, ..] = shown(&folder, "odds t.toml --why a");
    assert_contains(&text, &["3e-398%", " 75%", " 25%"]);
    let [text, csv, svg] = shown(&folder, "sweep t.toml --stat x --from 1e398 --to 2e398");
    assert_contains(&text, &["1.5e398", "4.5%"]);
    assert_contains(&csv, &["\n1.5e398,a,0.045,"]);
    assert_contains(&svg, &["x (× 1e398)"]);
    folder.write("new.toml", folder.read("t.toml").replace("3e-400", "4e-400"));
    assert_contains(&folder.run("diff t.toml new.toml").stdout, &["4e-398%", "5e-398%", "+25%"]);
}

#[test]
fn a_refusal_quotes_the_number_that_it_refuses() {
    let folder = rows("{ outcome = 'a', chance = '10%', damage = 1 }");
    folder.write("log.csv", "outcome,times\na,9\n");
    for (call, words) in [
        ("odds t.toml --pin a=1e400%", "chance 1e400% is above"),
        ("odds t.toml --pin a=120.5%", "chance 120.5% is above"),
        ("odds t.toml --adjust a=-1e-400%", "chance -1e-400% is below"),
        ("odds t.toml --pin a=1e400", "chance 1e400 is above"),
        ("odds t.toml --pin a=100.0000000000000001%", "chance 1000000000000000001/1"),
        ("kill t.toml --hp=-1e-400", "have -1e-400 hit points"),
        ("audit t.toml log.csv --alpha 1e-400", "from 1e-300"),
        ("audit t.toml log.csv --alpha 1e400", "from 1e-300"),
        ("audit t.toml log.csv --alpha 0.99999999999999999999", "from 1e-300"),
        ("audit t.toml log.csv --alpha 0", "alpha is 0"),
    ] {
        folder.run(call).refused(&[words]);
    }
}

#[test]
fn findings_and_audits() {
    let folder =
        rows("{ outcome = 'a', chance = '1 - 1e-400' }, { outcome = 'b', chance = '3e-400' }");
    assert_contains(&folder.run("check t.toml").stdout, &["asks for 3e-398% and gets 1e-398%"]);
    assert_contains(&folder.run("odds t.toml").text(), &["asks for 3e-398%: 2e-398 points pushed"]);
    folder.write("log.csv", "outcome,times\na,9\nb,1\n");
    let [text, csv, _] = shown(&folder, "audit t.toml log.csv");
    assert_contains(&text, &["<1e-290", "x>1e290", "differs"]);
    assert_contains(&csv, &["\nb,1,0,true,"]);
}

//! Stats, buffs, pins, adjustments, `out_of` and includes.

use oddsmith::{Loader, Ratio, Rules, ScenarioBuilder};

use crate::common::{Folder, Random, ratio};
use crate::{chances, table};

const BUFFED: &str = r#"
[stats]
power = 10
twice = "2 * power"

[buffs]
ring = { add = { power = 2 } }
rage = { multiply = { power = 1.5 } }
small = { add = { power = 1 }, group = "aura" }
large = { add = { power = 5 }, group = "aura", rank = 1 }
later = { add = { power = 7 }, group = "aura", rank = 1 }
curse = { set = { power = 1 } }
doom = { set = { power = 0 } }
blessing = { set = { power = 99 }, rank = 2 }
blur = { pin = { "t.a" = "70%" } }
mist = { pin = { t.a = "50%" }, rank = 1 }
wall = { pin = { "t.b" = "power / 25" } }

[tables.t]
rows = [{ outcome = "a", weight = 20 }, { outcome = "b", weight = 5 }, { outcome = "c", weight = 75 }]
"#;

fn with(buffs: &[&str]) -> ScenarioBuilder {
    buffs
        .iter()
        .fold(Rules::from_toml(BUFFED).unwrap().scenario(), |scenario, buff| scenario.buff(buff))
}

fn chances_in(scenario: ScenarioBuilder) -> String {
    chances(&scenario.build().unwrap().main_table().unwrap())
}

#[test]
fn buffs_stack_whatever_their_order() {
    for (buffs, power) in [
        (&["rage", "ring", "ring"][..], 18),
        (&["small", "ring"], 13),
        (&["small", "later", "large"], 15),
        (&["rage", "doom", "curse"], 1),
        (&["curse", "blessing", "ring"], 99),
    ] {
        for order in [buffs.to_vec(), buffs.iter().rev().copied().collect()] {
            assert_eq!(
                with(&order).build().unwrap().stat("twice").unwrap(),
                &Ratio::from(2 * power),
                "{order:?}"
            );
        }
    }
    assert_eq!(
        with(&["ring", "rage"]).set("power", 4).build().unwrap().stat("power").unwrap(),
        &Ratio::from(9)
    );
}

#[test]
fn pins_apply_at_once_and_before_adjustments() {
    assert_eq!(chances_in(with(&["blur", "mist", "wall"])), "1/2 2/5 1/10");
    assert_eq!(chances_in(with(&["mist"]).pin("a", "10%")), "1/10 9/160 27/32");
    assert_eq!(chances_in(with(&[]).pin("b", "40%").pin("t.a", 0.5)), "1/2 2/5 1/10");
    assert_eq!(
        chances_in(with(&[]).adjust("c", "55%").pin("b", "40%").pin("a", "50%")),
        "1/4 1/5 11/20"
    );
    assert_eq!(
        chances_in(with(&[]).pin("a", "10%").pin("b", "10%").pin("c", "10%")),
        "1/10 1/10 1/10 7/10"
    );
    let error = with(&["blur", "wall"]).build().unwrap_err();
    assert!(
        error.message().contains("110%") && error.hint().unwrap().contains("`chain`"),
        "{error}"
    );
}

#[test]
fn adjusting_keeps_the_other_rows_in_proportion() {
    let mut random = Random(1);
    for _ in 0..300 {
        let rows: Vec<_> = (0..4)
            .map(|row| {
                format!("{{ outcome = \"o{row}\", chance = \"{}%\" }}", random.among(0..=45))
            })
            .collect();
        let before = table(&format!(
            "tables.t = {{ mode = \"{}\", rows = [{}] }}",
            random.choose(&["push-off", "chain"]),
            rows.join(", ")
        ));
        let target = Ratio::percent(random.among(0..=99));
        let after = before
            .scenario()
            .to_builder()
            .adjust("o1", &target)
            .build()
            .unwrap()
            .main_table()
            .unwrap();
        let [before, after] =
            [before, after].map(|table| chances(&table).split(' ').map(ratio).collect::<Vec<_>>());
        assert_eq!(
            [before.iter().sum(), after.iter().sum(), after[1].clone()],
            [Ratio::ONE, Ratio::ONE, target]
        );
        for row in [0, 2, 3] {
            assert_eq!(
                &after[row] * (Ratio::ONE - &before[1]),
                &before[row] * (Ratio::ONE - &after[1])
            );
        }
    }
}

#[test]
fn out_of_divides_only_bare_numbers_and_formulas() {
    let scaled = |chance: &str| {
        format!(
            "stats = {{ n = 5, p = \"5%\", q = \"2 * p\" }}\nbuffs.b.add.n = \"1%\"\ntables.t = {{ out_of = 200, rows = [{{ outcome = \"a\", chance = {chance} }}] }}"
        )
    };
    for (chance, expected) in [
        ("20", "1/10"),
        ("0.5", "1/400"),
        ("'20%'", "1/5"),
        ("'1/128'", "1/128"),
        ("'n / 2'", "1/80"),
        ("'100 * n'", "1"),
    ] {
        assert_eq!(chances(&table(&scaled(chance))).split(' ').next(), Some(expected));
    }
    for chance in ["'n + 5%'", "'q'", "'prd(0.25)'", "'5% + 5%'"] {
        assert!(
            Rules::from_toml(&scaled(chance)).unwrap_err().message().contains("`out_of`"),
            "{chance}"
        );
    }
    let rules = Rules::from_toml(&scaled("'n'")).unwrap();
    for scenario in [rules.scenario().set("n", "5%"), rules.scenario().buff("b")] {
        assert!(scenario.build().unwrap_err().message().contains("through the stat `n`"));
    }
}

#[test]
fn numbers_of_any_size_are_exact() {
    let weights = table(
        "tables.t.rows = [{ outcome = 1, weight = 36893488147419103232 }, { outcome = 2, weight = '2^66' }, { weight = 0x10, when = false }]",
    );
    assert_eq!(chances(&weights), "1/3 2/3");
    let tiny = table(
        "tables.t.rows = [{ outcome = 'a', chance = 1e-30 }, { outcome = 'b', chance = 0.1 }, { outcome = 'c', chance = 'rest' }]",
    );
    assert!(chances(&tiny).starts_with("1/1000000000000000000000000000000 1/10 "));
}

#[test]
fn includes_start_from_their_own_folder_and_count_once() {
    let files = [
        (
            "main.toml",
            "include = ['loot/a.toml', { file = 'loot\\b.toml' }]\ntables.main.rows = [{ then = 'a', weight = 1 }, { then = 'b', weight = 3 }]",
        ),
        (
            "loot/a.toml",
            "include = ['../shared.toml']\ntables.a.rows = [{ then = 'shared', weight = 1 }]",
        ),
        (
            "loot/b.toml",
            "include = ['./../shared.toml']\ntables.b.rows = [{ outcome = 'b', weight = 'luck' }]",
        ),
        ("shared.toml", "stats.luck = 2\ntables.shared.rows = [{ outcome = 's', weight = 1 }]"),
    ];
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| folder.write(name, text));
    let supplied = Loader::new()
        .files(|name| Ok(files.iter().find(|file| file.0 == name).unwrap().1.into()))
        .load("main.toml")
        .unwrap();
    for rules in [&Rules::load(folder.path("main.toml")).unwrap(), supplied.rules()] {
        assert_eq!(chances_in(rules.scenario()), "1/4 3/4");
    }
    assert!(Rules::from_toml(files[0].1).unwrap_err().message().contains("not supplied"));
}

#[test]
fn toml_reads_as_editors_save_it() {
    let text =
        "# 长剑\n[tables.\"宝箱\"]\nrows = [\n{ outcome = \"剑\", chance = \"２０％\" },\n]\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let saved = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in saved {
        assert_eq!(
            chances_in(Loader::new().load_bytes("a.toml", &bytes).unwrap().rules().scenario()),
            "1/5 4/5"
        );
    }
}

//! Paths, against a listing of all of them.

use oddsmith::{Budget, Paths, Quantity, Ratio, Rules};

use crate::common::{Folder, Random, cases, ratio, run};
use crate::files::File;
use crate::table;

fn exact(quantity: &Quantity) -> Ratio {
    quantity.exact().unwrap().clone()
}

fn chances(paths: &Paths) -> Vec<String> {
    paths.likeliest().iter().map(|path| path.chance().to_string()).collect()
}

/// A copy of a table for each way into it, in which `a` is named after the rows that lead to it.
fn unrolled(file: &File, number: usize, way: &str) -> String {
    let (mut rows, mut below) = (String::new(), String::new());
    for (index, row) in file.tables[number].1.iter().enumerate() {
        let way = format!("{way}_{index}");
        rows +=
            &row.written((row.outcome == Some("a")).then_some(&way), row.then.map(|_| way.clone()));
        below.extend(row.then.map(|then| unrolled(file, then, &way)));
    }
    file.table(number, way, rows) + &below
}

#[test]
fn each_path_has_the_odds_of_an_outcome_of_its_own() {
    let (budget, mut compared) = (&Budget::default(), 0);
    for seed in 0..cases(400) {
        let file = File::random(&mut Random(seed), false);
        let Ok(all) = table(&file.written()).paths("a", 100, budget) else { continue };
        let odds = table(&file.with(unrolled(&file, 0, ""))).odds(budget).unwrap();
        let mut plain: Vec<_> = odds
            .outcomes()
            .iter()
            .map(|odds| (odds.outcome().to_owned(), exact(odds.chance()), exact(odds.expected())))
            .collect();
        plain.retain(|path| !path.1.is_zero());
        plain.sort_by(|a, b| b.1.cmp(&a.1));
        for (paths, most) in
            [(&all, 100), (&table(&file.written()).paths("a", 2, budget).unwrap(), 2)]
        {
            let found = paths.likeliest().iter().map(|path| {
                let way = path.steps().iter().map(|step| format!("_{}", step.row()));
                (way.collect::<String>(), exact(path.chance()), exact(path.expected()))
            });
            assert_eq!(
                found.collect::<Vec<_>>(),
                plain[..plain.len().min(most)],
                "{}",
                file.written()
            );
            assert_eq!(*paths.total(), plain.len().into());
        }
        compared += plain.len();
    }
    assert!(compared > 300);
}

#[test]
fn with_memory_the_paths_make_up_the_outcome() {
    let (budget, mut compared) = (&Budget::default(), 0);
    for seed in 0..cases(200) {
        let file = File::random(&mut Random(seed), true).written();
        let table = table(&file);
        let Ok(paths) = table.paths("a", 100, budget) else { continue };
        let odds = table.odds(budget).unwrap();
        let (odds, paths) = (odds.outcome("a").unwrap(), paths.likeliest());
        let expected: f64 = paths.iter().map(|path| path.expected().value()).sum();
        assert!((expected - odds.expected().value()).abs() < 1e-9, "{file}");
        let chances: Vec<_> = paths.iter().map(|path| path.chance().value()).collect();
        let between = chances.first().unwrap_or(&0.0) - 1e-9..chances.iter().sum::<f64>() + 1e-9;
        assert!(between.contains(&odds.chance().value()), "{file}");
        assert!(chances.is_sorted_by(|a, b| a + 1e-9 >= *b), "{file}");
        compared += paths.len();
    }
    assert!(compared > 100);
}

#[test]
fn memory_ties_repeats_and_callers_together() {
    let budget = &Budget::default();
    // Two cards of four hold the ace half of the time, and not 7 times in 16.
    let hand = table(
        "tables.hand.rows = [{ then = 'deck', chance = 1, count = 2 }]
        tables.deck = { mode = 'bag', rows = [{ outcome = 'ace', weight = 1 }, { outcome = 'low', weight = 3 }] }",
    );
    assert_eq!(chances(&hand.paths("ace", 9, budget).unwrap()), ["1/2"]);
    // Every second roll of `turns` gives it, and that is always the second row's.
    let both = table(
        "tables.both = { mode = 'independent', rows = [{ then = 'turns', chance = 1 }, { then = 'turns', chance = 1 }] }
        tables.turns.rows = [{ outcome = 'a', chance = 'since(a)' }]",
    );
    let paths = both.paths("a", 9, budget).unwrap();
    assert_eq!((chances(&paths), paths.likeliest()[0].steps()[0].row()), (vec!["1".into()], 1));
}

#[test]
fn sixty_shared_layers_are_counted_and_not_listed() {
    let layer = |n| {
        format!(
            "tables.t{n}.rows = [{{ then = 't{0}', weight = 1 }}, {{ then = 't{0}', weight = 2 }}]\n",
            n + 1
        )
    };
    let file = (0..60).map(layer).collect::<String>()
        + "tables.t60.rows = [{ outcome = 'gem', weight = 1 }]";
    let rules = Rules::from_toml(&file).unwrap();
    let paths = rules
        .scenario()
        .build()
        .unwrap()
        .main_table()
        .unwrap()
        .paths("gem", 3, &Budget::default())
        .unwrap();
    let best = (0..60).fold(Ratio::ONE, |chance, _| chance * ratio("2/3"));
    let second = (&best * ratio("1/2")).to_string();
    assert_eq!(chances(&paths), [best.to_string(), second.clone(), second]);
    let report =
        Folder::with("deep.toml", file).run("odds deep.toml --why gem --format json").json();
    assert_eq!(report["paths_total"], (1u64 << 60).to_string());
}

#[test]
fn the_shield_half_comes_by_two_paths() {
    let report = run("odds example:runescape --why shield_half --format json").json();
    assert_eq!(report["outcomes"][0]["chance"]["exact"], "485/131072");
    let paths = report["paths"].as_array().unwrap();
    let chances: Vec<_> = paths.iter().map(|path| &path["chance"]["exact"]).collect();
    assert_eq!(chances, ["15/4096", "5/131072"]);
    let steps = paths[1]["steps"].as_array().unwrap().iter();
    let steps: Vec<_> =
        steps.map(|step| format!("{} {}", step["table"].as_str().unwrap(), step["row"])).collect();
    assert_eq!(steps, ["rare 2", "gems 1", "mega_rare 1"]);
}

#[test]
fn an_outcome_without_paths_is_explained_and_an_unknown_one_is_refused() {
    assert!(
        run("odds example:attack --buff evasion --why hit").text().contains("No path leads there")
    );
    run("odds example:runescape --why sheild_half")
        .refused(&["no outcome `sheild_half`", "`shield_half`"]);
    run("odds example:attack --why hit --paths 1e9").refused(&["limit of 10000"]);
}

//! `tune`, and `sweep` of figures.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use oddsmith::report::{Choices, Context, Format, Source, TuneQuestion};
use oddsmith::{Budget, ErrorKind, Loader};
use serde_json::{Value, json};

use crate::common::{Folder, Random, run};

fn banner() -> String {
    let banner = include_str!("../../examples/genshin.toml").replace("\"0.6% +", "\"base +");
    format!("stats.base = '0.6%'\n{banner}")
}

/// A file whose figure `value` is a formula of `x`.
fn valued(formula: &str) -> String {
    format!("stats.x = 1\ntables.t.rows = [{{ outcome = 'a', chance = 1, value = '{formula}' }}]")
}

fn ask(
    file: &str,
    [from, to, step]: [&str; 3],
    target: &str,
    context: &Context,
) -> oddsmith::Result<(Value, String)> {
    let source = Source::new("t", Loader::new().load_bytes("t.toml", file.as_bytes())?, context);
    let mut question = TuneQuestion::default();
    [question.stat, question.from, question.to, question.step, question.target] =
        ["x", from, to, step, target].map(String::from);
    let mut report = question.ask(&source, &Choices::default(), context)?;
    let [json, text] = [Format::Json, Format::Text].map(|format| {
        let mut out = Vec::new();
        report.write(format, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    });
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(report.is_flagged(), json["around"] == json!([]));
    Ok((json, text))
}

/// The value, those around the target, and the text.
fn tuned(formula: &str, range: [&str; 3], target: &str) -> (Value, Vec<f64>, String) {
    let (json, text) =
        ask(&valued(formula), range, &format!("value = {target}"), &Context::default()).unwrap();
    let around =
        json["around"].as_array().unwrap().iter().map(|it| it["at"]["value"].as_f64().unwrap());
    (json["at"]["value"].clone(), around.collect(), text)
}

fn tries(text: &str) -> u64 {
    text.split("Tried ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn genshins_base_rate_for_1_6_percent() {
    let folder = Folder::with("g.toml", banner());
    let tune = "tune g.toml --stat base --from 0.1% --to 1% --step 0.001% --for 'chance(five_star) = 1.6%'";
    let report = folder.run(&format!("{tune} --format json")).json();
    assert_eq!(report.as_object().unwrap().len(), 4);
    assert_eq!([&report["stat"], &report["at"]["exact"]], ["base", "591/100000"]);
    assert_eq!(report["figure"], report["around"][1]["figure"]);
    for (found, (at, figure)) in report["around"]
        .as_array()
        .unwrap()
        .iter()
        .zip([(0.0059, 0.015_994_92), (0.00591, 0.016_000_63)])
    {
        assert_eq!(found["at"]["value"], at);
        assert!((found["figure"]["value"].as_f64().unwrap() - figure).abs() < 5e-9, "{found}");
    }
    let sheet = folder.run(&format!("{tune} --format csv")).text();
    assert!(
        sheet.starts_with("at,figure,nearest\n0.0059,0.0159949") && sheet.ends_with(",true\n"),
        "{sheet}"
    );
    folder.run(&format!("{tune} --unit pulls --plot p.svg")).text();
    let shown = include_str!("../../docs/images/tune.svg");
    assert!(folder.read("p.svg") == shown, "draw docs/images/tune.svg again, as planning.md does");
    assert!(
        [">target 1.6%<", ">nearest<", ">0.591%<"]
            .iter()
            .all(|it| folder.read("p.svg").contains(it))
    );
}

/// Rising and falling curves, steps and flat stretches, against trying every value.
#[test]
fn a_figure_that_moves_one_way_is_tuned_as_by_trying_every_value() {
    let mut random = Random(5);
    let mut below = |limit: i64| random.among(0..=limit - 1);
    for _ in 0..150 {
        let (power, width, cap, sign) =
            (1 + below(3), 1 + below(2) * below(900), 1 + below(6000), 1 - 2 * below(2));
        let figure = |x: i64| sign * (x.min(cap) / width).pow(power as u32);
        let formula = format!("{sign} * floor(min(x, {cap}) / {width}) ^ {power}");
        let (from, step, steps) = (below(100), 1 + below(3), 1 + below(3000));
        let values: Vec<_> = (0..=steps).map(|place| from + place * step).collect();
        let target = figure(below(7000)) + below(2) * (below(5) - 2);
        let range = [from, values[steps as usize] + below(step), step].map(|it| it.to_string());
        let (at, around, text) =
            tuned(&formula, range.each_ref().map(String::as_str), &target.to_string());
        let holds = |two: &&[i64]| {
            (figure(two[0]) - target).signum() * (figure(two[1]) - target).signum() <= 0
        };
        let Some(two) = values.windows(2).find(holds) else {
            assert!(around.is_empty() && text.contains("is not reached"), "{formula}: {text}");
            continue;
        };
        let nearest = two.iter().min_by_key(|&&x| (figure(x) - target).abs()).unwrap();
        assert_eq!(
            (at, around),
            (json!(*nearest as f64), vec![two[0] as f64, two[1] as f64]),
            "{formula}: {text}"
        );
        assert!(!text.contains("other crossing"), "{text}");
    }
}

#[test]
fn a_grid_of_trillions_takes_few_tries() {
    // The first 129 are spread over the grid.
    let (at, _, text) = tuned("x * x", ["0", "1000", "1e-9"], "3");
    assert!(at == 1.732_050_808 && tries(&text) < 129 + 25, "{text}");
    let (at, _, text) = tuned("x > 1/3", ["0", "1000", "1e-9"], "0.9");
    assert!(at == 0.333_333_334 && tries(&text) < 129 + 42, "{text}");
}

#[test]
fn other_crossings_are_told_and_the_nearest_is_chosen() {
    let (at, _, text) = tuned("(x - 10.4) * (x - 500.1) * (x - 900.5)", ["0", "1000", "1"], "0");
    assert!(
        at == 500.0
            && text.contains("2 other crossings: between x = 10 and 11; between x = 900 and 901."),
        "{text}"
    );
    // Both lie between two of the first tries, in the middle of the grid and at its end.
    for middle in [500_321, 999_990] {
        let (at, _, text) = tuned(&format!("abs(x - {middle})"), ["0", "1e6", "1"], "3");
        assert!(at == f64::from(middle - 3) && text.contains("1 other crossing"), "{text}");
    }
    let (_, around, text) = tuned("mod(x * x, 1009)", ["0", "1e9", "1"], "500.5");
    assert!(
        around[1] - around[0] == 1.0
            && text.contains("; ...")
            && tries(&text.replace(',', "")) < 2000,
        "{text}"
    );
}

#[test]
fn a_flat_stretch_on_the_target_is_given_whole() {
    let (at, around, text) = tuned("floor(x / 1000)", ["0", "1e6", "1"], "77");
    assert_eq!((at, around), (json!(77_000.0), vec![76_999.0, 77_000.0]));
    assert!(text.contains("gives exactly 77") && text.contains("from 77,000 to 77,999"), "{text}");
    assert_eq!(tuned("5", ["0", "1e6", "1"], "5").1, [0.0, 1.0]);
    assert_eq!(tuned("x", ["5", "5", "1"], "5").1, [5.0]);
}

#[test]
fn values_without_a_figure_are_passed_and_named() {
    let (at, _, text) = tuned("1 / x", ["0", "1e6", "0.001"], "500");
    assert!(
        at == 0.002 && text.contains("At x = 0 there is an error: division by zero."),
        "{text}"
    );
    assert_eq!(tuned("x * x / x", ["-9", "9", "1"], "0.25").1, [-1.0, 1.0]);
    // What lies in a long stretch of errors is not reached.
    let (_, around, text) = tuned("x / (abs(x) > 1000)", ["-1e4", "1e4", "1"], "0");
    assert!(around.is_empty() && text.contains("from x = -1,000 to 1,000"), "{text}");
    let folder =
        Folder::with("t.toml", "stats.x = 1\ntables.t.rows = [{ outcome = 'a', chance = 'x' }]");
    let text = folder
        .run("tune t.toml --stat x --from 0 --to 1 --step 1e-6 --until got(a)>0 --for mean=250000")
        .text();
    assert!(
        text.contains("x = 0.000004 gives exactly") && text.contains("At x = 0 there is no mean"),
        "{text}"
    );
}

#[test]
fn a_target_out_of_reach_exits_1_with_the_range() {
    let tune =
        "tune example:attack --stat dodge --from 10% --to 40% --step 1% --for chance(dodge)=45";
    for format in ["text", "json", "csv"] {
        let ran = run(&format!("{tune} --format {format}"));
        let said = if format == "text" { &ran.stdout } else { &ran.stderr };
        assert_eq!(ran.status, Some(1));
        assert!(
            said.contains("from 10% at dodge = 10% to 40% at dodge = 40%")
                && said.contains("45 is not 45%"),
            "{ran:?}"
        );
    }
}

#[test]
fn bounds_that_hold_the_target_are_owned_up_to() {
    let folder = Folder::with(
        "t.toml",
        "stats.x = 1\ntables.t.rows = [{ outcome = 'a', chance = '1e-400 * x' }]",
    );
    let ran = folder
        .run("tune t.toml --stat x --from 1 --to 2 --step 1 --until got(a)>0 --for within(9)=50%");
    assert!(ran.status == Some(1) && ran.stdout.contains("too wide to decide"), "{ran:?}");
}

/// Each figure comes by a shorter way than in the command that reports it.
#[test]
fn swept_figures_are_those_of_the_other_commands() {
    let affixes = "stats.x = 1\ntables.item.rows = [{ then = 'affix', weight = 1, count = 2 }]
        tables.affix = { no_repeats = 'roll', rows = [{ outcome = 'a', weight = 'x', value = 3 },
        { outcome = 'b', weight = 2, value = 5 }, { outcome = 'c', weight = 2, value = 7, damage = 1 }] }";
    let folder = Folder::with("g.toml", banner());
    folder.write("a.toml", affixes);
    let swept = |file: &str, stat: &str, at: &str, flags: &str| {
        let sweep = format!(
            "sweep {file} --stat {stat} --from 0 --to {at} --steps 1 {flags} --format json"
        );
        let ran = folder.run(&sweep);
        serde_json::from_str::<Value>(&ran.stdout).expect(&ran.stderr)["points"][1]["figures"]
            .clone()
    };
    for (file, stat, at, name, next) in [
        ("g.toml", "base", "2%", "featured", ""),
        ("g.toml", "base", "2%", "standard", "--next --since five_star=80"),
        ("a.toml", "x", "3", "c", ""),
        ("example:attack", "crit", "10%", "hit", "--buff evasion"),
    ] {
        let odds =
            folder.run(&format!("odds {file} --set {stat}={at} {next} --format json")).json();
        let own =
            odds["outcomes"].as_array().unwrap().iter().find(|it| it["outcome"] == name).unwrap();
        let of_outcome =
            swept(file, stat, at, &format!("{next} --of chance({name}) --of expected({name})"));
        assert_eq!(of_outcome, json!([own["chance"], own["expected"]]), "{file}");
        assert_eq!(
            swept(file, stat, at, &format!("{next} --of damage --of value")),
            json!([odds["damage"], odds["value"]])
        );
    }
    let kill = |within| {
        run(&format!("kill example:attack --set crit=10% --hp 300 --within {within} --percentiles 99.9 --format json")).json()
    };
    let found = swept(
        "example:attack",
        "crit",
        "10%",
        "--hp 300 --of mean --of p90 --of within(7) --of p99.9 --of within(9)",
    );
    assert_eq!(
        [&found[0], &found[2], &found[3], &found[4]],
        [
            &kill(7)["mean"],
            &kill(7)["within"],
            &kill(7)["percentiles"][0]["at"],
            &kill(9)["within"]
        ]
    );
    assert_eq!(found[1]["value"].as_f64(), kill(7)["p90"].as_f64());
}

#[test]
fn a_duels_score_moves_with_a_sides_stat_or_start() {
    let folder = Folder::with(
        "d.toml",
        "stats.power = 3\n[duel]\nstate = { hp = 9 }\nwin = 'foe.hp <= 0'\nactions.hit = { do = ['foe.hp -= 1d(power)'] }",
    );
    for (stat, flag) in [("foe.hp", "at"), ("me.hp", "at"), ("foe.power", "set"), ("power", "set")]
    {
        let report = folder
            .run(&format!(
                "sweep d.toml --stat {stat} --from 2 --to 12 --steps 5 --of score --format json"
            ))
            .json();
        let points = report["points"].as_array().unwrap();
        assert_eq!(points.len(), 6);
        for point in points {
            let at = point["at"]["exact"].as_str().unwrap();
            let alone =
                folder.run(&format!("duel d.toml --{flag} {stat}={at} --format json")).json();
            let [a, b] =
                [&point["figure"], &alone["score"]].map(|score| score["value"].as_f64().unwrap());
            assert!((a - b).abs() < 1e-9, "{stat} = {at}: {a}, {b}");
        }
    }
    let report = folder
        .run("tune d.toml --stat foe.hp --from 1 --to 30 --step 1 --for score=60% --format json")
        .json();
    assert_eq!(
        [&report["around"][0]["at"]["exact"], &report["around"][1]["at"]["exact"]],
        ["9", "10"]
    );
    folder
        .run("tune d.toml --stat hp --from 1 --to 9 --step 1 --for score=0.5")
        .refused(&["`me.hp`"]);
    folder
        .run("tune d.toml --stat me.hp --from 1 --to 9 --step 0.5 --for score=0.5")
        .refused(&["whole"]);
}

#[test]
fn a_plans_score_moves_with_a_stat_or_a_start() {
    let plan = "example:pig_alone --set goal=12";
    for (stat, flag) in [("goal", "set"), ("banked", "at"), ("pot", "at"), ("turns", "at")] {
        let report = run(&format!(
            "sweep {plan} --stat {stat} --from 1 --to 13 --steps 3 --of score --format json"
        ))
        .json();
        let points = report["points"].as_array().unwrap();
        assert_eq!(points.len(), 4);
        for point in points {
            let at = point["at"]["exact"].as_str().unwrap();
            let alone = run(&format!("plan {plan} --{flag} {stat}={at} --format json")).json();
            let [a, b] =
                [&point["figure"], &alone["score"]].map(|it| it["value"].as_f64().unwrap());
            assert!((a - b).abs() < 1e-9, "{stat} = {at}: {a}, {b}");
        }
    }
    let both = "stats.x = 1\nstate.n = 0\n[plan]\nuntil = 'n >= x'\nminimize = 'rolls'\nactions.up.do = ['n += 1']
        [duel]\nstate = { hp = 1 }\nwin = 'foe.hp <= 0'\nactions.hit.do = ['foe.hp -= 1']";
    let (folder, tune) =
        (Folder::with("b.toml", both), "tune b.toml --stat x --from 1 --to 40 --step 1 --for");
    folder.run(&format!("{tune} score=7")).refused(&["score(duel) or score(plan)"]);
    assert!(folder.run(&format!("{tune} score(plan)=7")).text().contains("x = 7 gives exactly 7."));
}

#[test]
fn a_sweep_of_figures_has_gaps_and_keeps_names_as_text() {
    let file = "stats.x = 1\ntables.t.rows = [{ outcome = 'a=1,(b)', chance = 'x / (x + 1) / 2' }]";
    let folder = Folder::with("t.toml", file);
    let sweep = "sweep t.toml --stat x --from -1 --to 1 --steps 2 --until 'got(\"a=1,(b)\") > 0' --of 'chance(a=1,(b)) = 10%' --of mean";
    let ran = folder.run(&format!("{sweep} --format csv --plot p.svg"));
    assert_eq!(ran.stdout, "at,\"chance(a=1,(b))\",mean\n-1,,\n0,0,\n1,0.25,4\n", "{ran:?}");
    for note in [
        "first reaches 10% between x = 0 and 1",
        "At x = 0 there is no mean",
        "At x = -1 there is an error",
    ] {
        assert!(ran.stderr.contains(note), "{ran:?}");
    }
    assert!(folder.read("p.svg").contains(">target 10%<"));
}

#[test]
fn progress_is_that_of_the_whole_search_which_can_be_cancelled() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let heard = seen.clone();
    let budget = Budget::default().on_progress(move |progress| {
        heard.lock().unwrap().push((progress.stage().to_owned(), progress.done()));
        if progress.done() < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let error =
        ask(&valued("x"), ["0", "100", "1"], "value = 7", &Context::new(budget)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    let mut seen = seen.lock().unwrap().clone();
    seen.dedup();
    assert_eq!(seen, (0..=5).map(|done| ("tuning".to_owned(), done)).collect::<Vec<_>>());
}

#[test]
fn a_limit_stops_a_search_only_where_it_may_hide_the_answer() {
    let folder =
        Folder::with("t.toml", "stats.x = 1\ntables.t.rows = [{ outcome = 'a', chance = 0.5 }]");
    let tune = |mean| {
        folder.run(&format!("tune t.toml --stat x --from 1 --to 1200 --step 1 --until got(a)>=x --max-states 400 --for mean={mean}"))
    };
    assert!(tune(100).text().contains("x = 50 gives exactly 100"));
    tune(2000).refused(&["--max-states", "when x = "]);
}

#[test]
fn bad_calls_are_refused() {
    let tune = |flags: &str| run(&format!("tune example:attack --stat crit {flags}"));
    for (flags, words) in [
        ("--for damage", &["no target", "damage = "][..]),
        ("--for damage>=5", &["not `>=`"]),
        ("--for damage=lots", &["`lots` is not a number"]),
        ("--for damge=5", &["`damage`"]),
        ("--for chance=5%", &["chance(OUTCOME)"]),
        ("--for chance(crti)=5%", &["no outcome `crti`\n", "`crit`"]),
        ("--for median=5 --hp 9", &["p50"]),
        ("--for p101=5 --hp 9", &["out of range"]),
        ("--for within(1.5)=5% --hp 9", &["no count"]),
        ("--for mean=5", &["--until", "--hp"]),
        ("--for mean=5 --hp 9 --until got(hit)>0", &["not both"]),
        ("--for mean=5 --hp 0", &["0 hit points\n"]),
        ("--for mean=5 --hp 9 --next", &["leave out --next"]),
        ("--for damage=5 --hp 9", &["--hp has no effect"]),
        ("--for score=50%", &["no duel"]),
    ] {
        tune(&format!("--from 0 --to 1 --step 1% {flags}")).refused(words);
    }
    tune("--from 20 --to 50% --step 1% --for damage=5").refused(&["backwards"]);
    tune("--from 0 --to 50% --step 1 --for damage=5").refused(&["1 is not 1%"]);
    tune("--from 0 --to 1 --step 0 --for damage=5").refused(&["above 0"]);
    tune("--from 0 --to 1 --step 1e-30 --for damage=5").refused(&["1e18 steps"]);
    run("sweep example:attack --stat crit --from 0 --to 1 --hp 9").refused(&["--of mean"]);
    run("sweep example:boss --stat boss.hp --from 1 --to 9").refused(&["--of score"]);
    run("sweep example:boss --stat crit --from 0 --to 1 --of score --of damage")
        .refused(&["two sweeps"]);
}

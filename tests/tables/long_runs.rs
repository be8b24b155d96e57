//! The shorter ways to a table's long run, each against the chain of whole rolls or a closed form.

use std::ops::ControlFlow;

use oddsmith::{Budget, Error, ErrorKind, Loader, Odds, Quantity, Ratio, Table};

use crate::common::{Random, cases, ratio, table};
use crate::{assert_near, odds};

fn listed(rows: impl IntoIterator<Item = String>) -> String {
    rows.into_iter().collect::<Vec<_>>().join(",\n")
}

/// The same count, which the analysis cannot see to be fixed.
fn hidden(count: i64) -> String {
    format!("'{count} + 0 * 1d2'")
}

/// Asserts that an answer is exact where the plain one is, and else that their tight bounds meet.
#[track_caller]
fn assert_same(fast: &Odds, plain: &Odds, file: &str) {
    let same = |what: &str, fast: &Quantity, plain: &Quantity| match plain.exact() {
        Some(exact) => assert_eq!(fast.exact(), Some(exact), "{what} in {file}"),
        None => {
            let (low, high) = (fast.low(), fast.high().unwrap());
            assert!(low <= plain.high().unwrap() && plain.low() <= high, "{what} in {file}");
            assert!(high - low <= 1e-15 * high.abs().max(1.0), "{what} is loose in {file}");
        }
    };
    same("nothing", fast.nothing(), plain.nothing());
    same("damage", fast.damage(), plain.damage());
    assert_eq!(fast.outcomes().len(), plain.outcomes().len());
    for (fast, plain) in fast.outcomes().iter().zip(plain.outcomes()) {
        same("chance", fast.chance(), plain.chance());
        same("next", fast.next(), plain.next());
        same("count", fast.expected(), plain.expected());
        let [counts, plain_counts] = [fast, plain].map(|it| {
            it.wait().map(|wait| {
                ([wait.p50(), wait.p90(), wait.p99(), wait.max()], wait.mean().is_some())
            })
        });
        assert_eq!(counts, plain_counts, "{} in {file}", fast.outcome());
        let means = [fast, plain].map(|it| it.wait().and_then(|wait| wait.mean()));
        means[0].zip(means[1]).into_iter().for_each(|(fast, plain)| same("wait", fast, plain));
    }
}

/// The odds of a player who has made some rolls.
fn odds_after(file: &str, rolls: usize) -> Odds {
    let (table, mut player) = (table(file), oddsmith::Player::new(oddsmith::Stream::new(7)));
    // Dice in a count would draw from the stream, so the rolls are those of the inner table.
    let inner = table.scenario().table("inner").unwrap();
    (0..rolls).for_each(|_| drop(inner.roll(&mut player).unwrap()));
    table.after(&player).unwrap().odds(&Budget::default()).unwrap()
}

#[test]
fn three_counters_have_their_long_run() {
    let odds = odds(include_str!("../data/slow/three-counters.toml"));
    let [r90, _, r10, junk] = odds.outcomes() else { panic!() };
    assert_near(r10.chance(), 0.123_200_707_289);
    assert_near(junk.wait().unwrap().mean().unwrap(), 1.082_251_082_251);
    assert!(
        r90.chance().exact().is_some() && r10.wait().unwrap().mean().unwrap().exact().is_some()
    );
}

/// The benchmark checks the last counter, whose half a million states take seconds.
#[test]
fn the_third_of_four_counters_has_its_long_run() {
    let table = table(include_str!("../data/slow/four-counters.toml"));
    let paths = table.paths("r20", 1, &Budget::default()).unwrap();
    assert_near(paths.likeliest()[0].chance(), 0.065_047_814_309);
}

#[test]
fn a_job_that_cannot_fit_is_refused_before_any_part_is_solved() {
    let pity =
        |name| format!("{{ outcome = '{name}', chance = 'if(since({name}) >= 59, 1, 1%)' }}");
    let file = format!("tables.t.rows = [{}]", listed(["a", "b", "c", "d", "e"].map(pity)));
    let budget = Budget::default().on_progress(|progress| {
        assert!(progress.stage() == "finding states" && progress.done() < 100_000, "{progress:?}");
        ControlFlow::Continue(())
    });
    let error = table(&file).odds(&budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.hint().unwrap().contains("counters"), "{error}");
}

#[test]
fn a_ten_pull_keeps_its_fractions() {
    let odds = odds(include_str!("../data/slow/ten-pull.toml"));
    let [five, featured, standard, four, _] = odds.outcomes() else { panic!() };
    let mean = |it: &oddsmith::OutcomeOdds| it.wait().unwrap().mean().unwrap().clone();
    assert_near(five.chance(), 0.156_255_085_832);
    assert_near(four.expected(), 1.305_665_668_339);
    assert_near(&mean(standard), 12.883_844_319_294);
    assert_eq!(featured.wait().unwrap().max(), Some(&18.into()));
    for exact in [five.chance(), five.expected(), four.next(), &mean(featured), &mean(four)] {
        assert!(exact.exact().is_some(), "{exact}");
    }
}

#[test]
fn a_wait_of_thirty_digits_has_whole_percentiles() {
    let odds = odds(include_str!("../data/slow/consolation.toml"));
    let wait = odds.outcomes()[1].wait().unwrap();
    // The mean wait for 201 misses in a row.
    let run = (0..201).fold(Ratio::ONE, |all, _| all * ratio("10/7"));
    assert_eq!(wait.mean().unwrap().exact(), Some(&((run - Ratio::ONE) / ratio("3/10"))));
    // From Feller's formula for runs, worked out in 120 digits.
    assert_eq!(wait.p50().unwrap().to_string(), "31549912815509451306711413710545");
    assert_eq!(wait.p99().unwrap().to_string(), "209613083546175379858728005578391");
}

#[test]
fn a_big_bag_is_exact() {
    let odds = odds(include_str!("../data/slow/big-bag.toml"));
    let life = &odds.outcomes()[0];
    let none = Ratio::new(1100 * 1099 * 1098, 2100i64 * 2099 * 2098);
    assert_eq!(life.chance().exact(), Some(&(Ratio::ONE - none)));
    assert_eq!(life.expected().exact(), Some(&ratio("10/7")));
    assert_eq!(life.wait().unwrap().max(), Some(&367.into()));
}

#[test]
fn steps_give_what_whole_rolls_give() {
    for seed in 0..cases(4) {
        let random = &mut Random(seed);
        let mut pity = |outcome: &str, rest: &str| {
            let (far, base) = (random.among(2..=5), random.choose(&["0", "1/8", "1/3"]));
            let then = random.choose(&["1", "1/2"]);
            format!(
                "{{ outcome = '{outcome}', chance = 'if(since({outcome}) >= {far}, {then}, {base})', {rest} }}"
            )
        };
        let (a, b, c) =
            (pity("a", "damage = 2"), pity("b", "then = 'prize'"), pity("c", "count = 2"));
        let rest = random.choose(&["", "{ outcome = 'd', chance = 'rest' }"]);
        let before = random.choose(&["", "{ then = 'prize', chance = '1/2' },"]);
        let after = random.choose(&["", "", "{ then = 'inner', chance = 1, damage = 1 }"]);
        let (own, times) = (random.choose(&["", "", "outcome = 'e',"]), random.among(9..=12));
        let file = |count: String| {
            format!(
                "tables.t = {{ mode = 'independent', rows = [{before} {{ {own} then = 'inner', chance = 1, count = {count} }}, {after}] }}
                 tables.inner.rows = [{a}, {b}, {rest}]
                 tables.prize.rows = [{c}]"
            )
        };
        let (fast, rolls) = (file(times.to_string()), random.below(3));
        assert_same(&odds_after(&fast, rolls), &odds_after(&file(hidden(times)), rolls), &fast);
    }
}

#[test]
fn a_fraction_that_only_whole_rolls_reach_is_kept() {
    let odds = odds(
        "tables.t = { mode = 'independent', rows = [{ then = 'prize', chance = '1/2' }, { then = 'inner', chance = 1, count = 10 }] }
         tables.inner.rows = [{ outcome = 'a', chance = 'if(since(a) >= 4, 1/2, 1/8)' },
             { outcome = 'b', chance = 'if(since(b) >= 3, 1, 1/8)', then = 'prize' }]
         tables.prize.rows = [{ outcome = 'c', chance = 'if(since(c) >= 3, 1, 0)' }]",
    );
    let chance = odds.outcome("c").unwrap().chance();
    assert_eq!(chance.exact(), Some(&ratio("7492320625277007857/9237517432166285312")));
}

#[test]
fn a_bag_alone_gives_what_its_chain_gives() {
    for seed in 0..cases(60) {
        let random = &mut Random(seed);
        let cards = listed((0..random.among(2..=3)).map(|row| {
            let gives = ["", "then = 'prize',", "count = '1d2 - 1',", "damage = '1d4',"];
            let outcome = format!("outcome = {},", random.below(3));
            let (outcome, gives) =
                (random.choose(&["", &outcome, &outcome]), random.choose(&gives));
            format!("{{ {outcome} {gives} weight = {} }}", random.among(i64::from(row == 0)..=6))
        }));
        let count = random.choose(&["1", "2", "3", "4", "'1d3'", "'2 * 1d2'"]);
        let (chance, other) =
            (random.choose(&["1", "1", "2/3"]), random.choose(&["0", "0", "1/5"]));
        // A refill that is never made is enough to rule out the closed form.
        let file = |refill: &str| {
            format!(
                "tables.t = {{ mode = 'independent', rows = [{{ then = 'inner', chance = '{chance}', count = {count} }},
                     {{ outcome = 0, chance = '{other}' }}, {{ chance = 0, {refill} }}] }}
                 tables.inner = {{ mode = 'bag', rows = [{cards}] }}
                 tables.prize.rows = [{{ outcome = 1, chance = '1/4' }}, {{ outcome = 3, chance = '2/3' }}]"
            )
        };
        let (fast, plain, rolls) =
            (file("count = 1"), file("do = 'refill(inner)'"), random.below(9));
        assert_same(&odds_after(&fast, rolls), &odds_after(&plain, rolls), &fast);
    }
}

#[test]
fn draws_among_different_weights_give_what_the_fold_gives() {
    for seed in 0..cases(4) {
        let random = &mut Random(seed);
        let (draws, count) = [(3, 24), (4, 14)][seed as usize % 2];
        let rows = listed((0..count).map(|row| {
            let family = if row < 2 { 0 } else { row };
            let (weight, damage) = (row + 1 + random.below(2), random.below(3));
            format!(
                "{{ outcome = {row}, weight = {weight}, family = {family}, damage = {damage} }}"
            )
        }));
        let file = |count: String| {
            format!(
                "tables.item.rows = [{{ then = 'affix', weight = 1, count = {count} }}]
                 tables.affix = {{ no_repeats = 'roll', rows = [{rows}] }}"
            )
        };
        let fast = file(draws.to_string());
        assert_same(&odds(&fast), &odds(&file(hidden(draws))), &fast);
    }
}

#[test]
fn a_pool_that_runs_dry_has_given_something() {
    let nothing = |rows: &str| {
        let file = format!(
            "tables.item.rows = [{{ then = 'pool', weight = 1, count = 3 }}]
             tables.pool = {{ no_repeats = 'roll', rows = [{rows}] }}"
        );
        odds(&file).nothing().exact().unwrap().to_string()
    };
    assert_eq!(nothing("{ outcome = 'a', weight = 1 }, { outcome = 'b', weight = 2 }"), "0");
    assert_eq!(nothing("{ outcome = 'a', chance = '1/2' }"), "1/8");
    assert_eq!(
        nothing("{ outcome = 'a', weight = 1, family = 1 }, { weight = 2, family = 1 }"),
        "2/3"
    );
}

/// Counters that are drawn apart are independent, so a row that reads both has a closed form.
#[test]
fn bounds_from_floats_hold_the_exact_chance() {
    for seed in 0..cases(2) {
        let random = &mut Random(seed);
        let (mut rows, mut tests, mut exact) = (Vec::new(), Vec::new(), Ratio::ONE);
        for (name, far) in [("a", 41), ("b", 29)] {
            let chance = Ratio::new(random.among(1..=60) * 10_000_019, 1_000_000_007);
            let least = random.among(1..=far);
            rows.push(format!(
                "{{ outcome = '{name}', chance = 'if(since({name}) >= {far}, 1, {chance})' }}"
            ));
            tests.push(format!("since({name}) >= {least}"));
            let next = |share: &Ratio| Some(share * (Ratio::ONE - &chance));
            let shares: Vec<_> =
                std::iter::successors(Some(Ratio::ONE), next).take(far as usize + 1).collect();
            exact *= shares[least as usize..].iter().sum::<Ratio>() / shares.iter().sum::<Ratio>();
        }
        rows.push(format!("{{ outcome = 'both', chance = '{}' }}", tests.join(" and ")));
        let file = format!(
            "tables.t = {{ mode = 'independent', rows = [{}] }}\nstats.x = 0",
            listed(rows)
        );
        let sweep = table(&file).sweep("x", 0, 0, 1, &Budget::default()).unwrap();
        let both = sweep.points()[0].odds().outcomes()[2].chance();
        let [low, high] = [both.low(), both.high().unwrap()].map(|it| Ratio::try_from(it).unwrap());
        assert!(both.exact().is_none(), "{file} is too easy");
        assert!(low <= exact && exact <= high && high - low < exact * ratio("1e-15"), "{file}");
    }
}

#[test]
fn every_job_keeps_to_the_limit_on_memory() {
    type Job = fn(&Table, &Budget) -> Result<(), Error>;
    let jobs: [Job; 3] = [
        |table, budget| table.odds(budget).map(drop),
        |table, budget| table.paths("c", 1, budget).map(drop),
        |table, budget| table.sweep("x", 0, 1, 1, budget).map(drop),
    ];
    let pity =
        |name| format!("{{ outcome = '{name}', chance = 'if(since({name}) >= 99, 1, 1%)' }}");
    let counters = format!("tables.t.rows = [{}]", listed(["a", "b", "c"].map(pity)));
    let pool = listed((0..200).map(|row| format!("{{ outcome = 'c', weight = {} }}", row + 1)));
    let pool = format!(
        "tables.t.rows = [{{ then = 'pool', weight = 1, count = 4 }}]
         tables.pool = {{ no_repeats = 'roll', rows = [{pool}] }}"
    );
    let small = Budget::default().max_bytes(2_000_000);
    let assert_refused = |error: Error| {
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.message().contains("limit of 2 MB"), "{error}");
        assert!(error.hint().unwrap().ends_with("max_bytes"), "{error}");
    };
    for file in [counters, pool] {
        let table = table(&format!("stats.x = 0\n{file}"));
        jobs.iter().for_each(|job| assert_refused(job(&table, &small).unwrap_err()));
    }
    let plain = table("stats.x = 0\ntables.t.rows = [{ outcome = 'c', chance = 'x' }]");
    assert_refused(plain.sweep("x", 0, 1, 100_000, &small).unwrap_err());
}

/// A quoted `rows` is left to the TOML parser alone.
#[test]
fn plain_rows_are_read_as_the_parser_reads_them() {
    const ROWS: &str = "[ { outcome = \"a # é\", weight = 1 },{outcome='b',weight=0.5,count=2} , # c\r\n\n\
        \t{ then = 7, weight = \"x\", when = 'x > 0', label = \"L\" }, { outcome = 3, weight = 1, was = ['q'] },\n\
        { outcome = \"\\u00e9\", weight = 1e1 }, { damage = \"1d6\", value = 10, weight = 20 }, { weight = 1 }, ]\n\
        [tables.7]\nrows = [{ outcome = 'z', chance = 1 }]\n";
    const PIECES: &str =
        "\"¦'¦,¦{¦}¦[¦]¦=¦#¦.¦0¦00¦_¦-¦\\¦\r¦\n¦\u{7f}¦\u{1}¦weight¦outcome¦rows=[¦é¦\"\"\"";
    let (random, mut loaded) = (&mut Random(1), 0);
    for case in 0..cases(1500) {
        let mut rows = ROWS.as_bytes().to_vec();
        (0..case % 3).for_each(|_| random.damage(&mut rows, PIECES));
        let [fast, plain] = [" rows ", "'rows'"].map(|key| {
            let file = [format!("stats.x = 1\n[tables.t]\n{key}= ").as_bytes(), &rows].concat();
            let document = Loader::new().load_bytes("t.toml", &file);
            let place = |error: &Error| error.place().map(ToString::to_string);
            document.map(|it| it.export()).map_err(|it| (it.message().to_owned(), place(&it)))
        });
        assert_eq!(fast, plain, "{}", String::from_utf8_lossy(&rows));
        loaded += u64::from(fast.is_ok());
    }
    assert!(loaded > cases(1500) / 3);
}

//! Caps, against plain evaluation and against cases that were worked out on paper.

use oddsmith::{Budget, Cap, CapKind, Ratio, Rules, Sweep};

use crate::common::{Random, cases, ratio};
use crate::files::File;
use crate::table;

/// What the caps say of an outcome's chance at `x`, from the nearest one at or below it.
fn is_zero_by(caps: &[Cap], outcome: &str, x: &Ratio) -> Option<bool> {
    let mut own = caps.iter().filter(|cap| cap.outcome() == outcome);
    let last = own.rfind(|cap| cap.at().exact().unwrap() <= x)?;
    match last.at().exact() == Some(x) {
        true => last.is_zero_there(),
        false => Some(matches!(last.kind(), CapKind::Reaches | CapKind::Spikes)),
    }
}

/// Returns how many caps there were.
fn check_against_plain_odds(seed: u64, with_memory: bool) -> usize {
    let random = &mut Random(seed);
    let file = File::random(random, with_memory);
    let mut scenario = Rules::from_toml(&file.written()).unwrap().scenario();
    if random.one_in(2) {
        scenario = scenario.buff("on");
    }
    let second = file.tables[0].1[1].outcome.unwrap();
    scenario = match random.below(8) {
        0 => scenario.adjust(second, random.choose(&["0", "40%", "100%"])),
        1 => scenario.pin(second, "0"),
        _ => scenario,
    };
    let budget = &Budget::default();
    let (from, to) = (ratio("-2"), ratio("6"));
    let table = scenario.build().unwrap().main_table().unwrap();
    let sweep = table.sweep("x", &from, &to, 1, budget).unwrap();
    // Points are worked out as `odds` does it, and share nothing with the search for caps.
    let odds_at = |x: &Ratio| sweep.point(x.clone(), budget).unwrap().odds().clone();
    let context = format!("seed {seed}\n{}{:#?}", file.written(), sweep.caps());
    assert_eq!(sweep.doubt(), None, "{context}");

    let hair = &ratio("1e-9");
    let exact = sweep.caps().iter().map(|cap| cap.at().exact().unwrap());
    let beside = exact.flat_map(|cap| [cap - hair, cap.clone(), cap + hair]);
    let per_unit = if with_memory { 3 } else { 12 };
    let grid = (0..=8 * per_unit).map(|step| &from + Ratio::new(step, per_unit));
    let first = odds_at(&from);
    let is_zero = |odds: &oddsmith::OutcomeOdds| odds.chance().exact() == Some(&Ratio::ZERO);
    for x in grid.chain(beside).filter(|x| from <= *x && *x <= to) {
        for (odds, first) in odds_at(&x).outcomes().iter().zip(first.outcomes()) {
            let said = is_zero_by(sweep.caps(), odds.outcome(), &x).unwrap_or(is_zero(first));
            assert_eq!(said, is_zero(odds), "{} at {x}, {context}", odds.outcome());
        }
    }
    for cap in sweep.caps() {
        let x = cap.at().exact().unwrap();
        let around = [x - hair, x.clone(), x + hair].into_iter().filter(|x| from <= *x && *x <= to);
        let zeros: Vec<_> =
            around.map(|x| is_zero(odds_at(&x).outcome(cap.outcome()).unwrap())).collect();
        assert!(
            zeros.contains(&true) && zeros.contains(&false),
            "nothing changes at {x}, {context}"
        );
    }
    sweep.caps().len()
}

#[test]
fn caps_tell_where_plain_odds_are_zero() {
    assert!((0..cases(100)).map(|seed| check_against_plain_odds(seed, false)).sum::<usize>() > 200);
}

#[test]
fn caps_tell_where_long_run_odds_are_zero() {
    assert!((0..cases(30)).map(|seed| check_against_plain_odds(seed, true)).sum::<usize>() > 30);
}

fn swept(rows: &str, from: &str, to: &str) -> Sweep {
    let stats = "stats = { x = 1, power = 'pow(abs(x), 0.7, 6)' }";
    table(&format!("{stats}\ntables.t.rows = [{rows}]"))
        .sweep("x", from, to, 1, &Budget::default())
        .unwrap()
}

/// The caps of `a`, with this chance, and of `b`, with the rest. They must be complete.
#[track_caller]
fn caps_of(chance: &str, from: &str, to: &str) -> String {
    let rows = format!(
        "{{ outcome = 'a', chance = '{chance}', damage = 'power' }}, {{ outcome = 'b', chance = 'rest' }}"
    );
    let sweep = swept(&rows, from, to);
    assert_eq!(sweep.doubt(), None);
    let caps =
        sweep.caps().iter().map(|cap| format!("{} {:?} {}", cap.outcome(), cap.kind(), cap.at()));
    caps.collect::<Vec<_>>().join(", ")
}

#[test]
fn caps_are_found_however_narrow_they_are() {
    assert_eq!(
        caps_of("if(x > 0.123456 and x < 0.123457, 0, 0.5)", "0", "1e6"),
        "a Reaches 1929/15625, a Leaves 123457/1000000"
    );
    assert_eq!(caps_of("abs(x - 1/7) / 9", "0", "1"), "a Touches 1/7");
    assert_eq!(caps_of("if(7 * x == 1, 50%, 0)", "0", "1"), "a Spikes 1/7");
    assert_eq!(caps_of("x", "0", "1"), "a Leaves 0, b Reaches 1");
    assert_eq!(caps_of("x", "1", "1"), "");
}

#[test]
fn steps_dice_and_diminishing_returns_are_followed() {
    assert_eq!(caps_of("floor(x / 14) * 1%", "0", "5000"), "a Leaves 14, b Reaches 1400");
    assert_eq!(caps_of("chance_of(1d20 + x >= 15)", "-10", "20"), "a Leaves -5, b Reaches 14");
    assert_eq!(caps_of("chance_of(uniform(0, floor(x)) > 3)", "0", "9"), "a Leaves 4");
    assert_eq!(caps_of("30% + x / (x + 400)", "0", "5000"), "b Reaches 2800/3");
    let product = swept(
        "{ outcome = 'a', weight = '(x - 1) * (x - 3)' }, { outcome = 'b', weight = 1 }",
        "0",
        "9",
    );
    let places: Vec<_> = product.caps().iter().map(|cap| cap.at().to_string()).collect();
    assert_eq!((places.join(" "), product.caps_complete()), ("1 3".into(), true));
}

#[test]
fn memory_is_followed_where_the_stat_has_not_yet_made_it_matter() {
    assert_eq!(caps_of("x + 6% * max(0, since(a) - 72)", "0", "1"), "b Reaches 1");
    // Below 5 no count differs from another. Above it the tenth miss may be followed by an `a`,
    // and from 6 on it must be, which alone keeps the counter from running off for good.
    assert_eq!(caps_of("if(since(a) == 10, x - 5, 0)", "0", "9"), "a Leaves 6");
}

#[test]
fn a_curve_gets_true_bounds_and_no_claim_to_be_complete() {
    let sweep = swept(
        "{ outcome = 'a', chance = 'x ^ 2 / 2' }, { outcome = 'b', chance = 'rest' }",
        "1",
        "2",
    );
    let [cap] = sweep.caps() else { panic!("{:?}", sweep.caps()) };
    let (low, high) = (cap.at().low(), cap.at().high().unwrap());
    assert!(low <= 2f64.sqrt() && 2f64.sqrt() <= high && high - low < 1e-9, "{cap:?}");
    assert_eq!(sweep.doubt(), Some("a formula is not piecewise linear in this stat"));
}

#[test]
fn too_many_pieces_still_give_the_caps_that_are_seen() {
    let table = table(
        "stats.x = 1\ntables.t.rows = [{ outcome = 'a', chance = 'floor(x) / 777777777' }, { outcome = 'b', chance = 'rest' }]",
    );
    let sweep = table.sweep("x", 0, 1e9, 1, &Budget::default().max_work(8_000_000)).unwrap();
    let places: Vec<_> = sweep.caps().iter().map(|cap| cap.at().to_string()).collect();
    assert_eq!((places.join(" "), sweep.caps_complete()), ("1 777777777".into(), false));
    assert!(sweep.doubt().unwrap().contains("the limit on work"));
}

#[test]
fn a_formula_that_fails_between_the_steps_is_named() {
    let sweep = swept(
        "{ outcome = 'a', weight = '1 / abs(x - 1/3)' }, { outcome = 'b', weight = 1 }",
        "0",
        "1",
    );
    assert!(sweep.doubt().unwrap().contains("division by zero"), "{sweep:?}");
}

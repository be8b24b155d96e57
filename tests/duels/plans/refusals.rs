//! Plans without an answer, and plans that are badly written.

use oddsmith::{Budget, ErrorKind, Loader};

use crate::common::assert_contains;

/// The message and the cure of the error of a plan with these keys.
#[track_caller]
fn refusal(keys: &str) -> String {
    let text = format!(
        "stats.top = 3
        state = {{ level = 0, gold = 2 }}
        tables.t.rows = [{{ outcome = 'up', chance = '50%', value = 5, do = ['level += 1'] }}]
        [plan]\n{keys}"
    );
    let plan = Loader::new().load_bytes("plan.toml", text.as_bytes()).and_then(|it| it.plan());
    let error = plan.and_then(|plan| plan.solve(&Budget::default().max_states(5000))).unwrap_err();
    assert!(error.place().is_some(), "{error} has no place");
    assert_eq!(error.kind() == ErrorKind::Limit, error.message().contains("limit"), "{error}");
    format!("{}; {}", error.message(), error.hint().unwrap())
}

#[test]
fn a_plan_without_an_answer_names_its_loop() {
    let to_top = "until = 'level >= top'\n";
    for (keys, parts) in [
        (
            "minimize = 'value'\nactions.try = { when = 'gold > 0', roll = 't', do = ['gold -= 1d2 - 1'] }",
            &["no play is sure to reach `level >= top`", "gold = 0, where no action is available"]
                [..],
        ),
        (
            "minimize = 'rolls'\nactions.flip.do = ['level = 1 - level']",
            &["no play ever reaches", "at the start", "a loop of `flip` through 2 states"],
        ),
        (
            "maximize = 'gold'\nactions.try.roll = 't'\nactions.farm.do = ['gold += 1d6']",
            &["no bound", "a loop of `farm`", "`gold` gets better"],
        ),
        (
            "minimize = '-value'\nactions.try.roll = 't'\nactions.undo.do = ['level = 0']",
            &["no bound", "from level = 0", "a loop of `try`, `undo` through"],
        ),
        (
            "minimize = 'value / rolls'\nactions.try.roll = 't'",
            &[
                "`value / rolls` cannot be planned for",
                "no plain sum of `rolls`",
                "a loop of `try`",
            ],
        ),
        (
            "minimize = 'rolls'\nactions.try = { when = 'gold > 3', roll = 't', do = ['gold -= 4'] }\nactions.work.do = ['gold += 1']",
            &["limit", "`gold`"],
        ),
    ] {
        assert_contains(&refusal(&format!("{to_top}{keys}")), parts);
    }
}

#[test]
fn solving_keeps_to_the_limits_on_work_and_bytes() {
    let walk = super::plan(
        "state = { x = 0, y = 0 }
        [plan]
        until = 'x + y == 120'
        minimize = 'rolls'
        actions.walk.do = ['x = clamp(x + 1d4 - 2, 0, 60)', 'y = clamp(y + 1d4 - 2, 0, 60)']",
    );
    let error = walk.solve(&Budget::default().max_work(10_000)).unwrap_err();
    assert_contains(error.message(), &["solving passes the limit of 10000 steps"]);
    let error = walk.solve(&Budget::default().max_bytes(1_500_000)).unwrap_err();
    assert_contains(
        error.message(),
        &["their equations pass the limit of 1.5 MB", "`x` (61 values)"],
    );
}

#[test]
fn a_badly_written_plan_gets_its_cause_and_cure() {
    let (try_, whole) = ("actions.try.roll = 't'", "until = 'level >= top'\nminimize = 'rolls'");
    for (keys, part) in [
        (format!("minimize = 'rolls'\n{try_}"), "does not say when it ends"),
        (format!("until = 'level'\n{try_}"), "does not say what is best"),
        (format!("{whole}\nmaximize = 'level'\n{try_}"), "weigh them in one"),
        (whole.into(), "has no actions"),
        (format!("{whole}\nstate.x = 1\n{try_}"), "a [state] section"),
        (format!("{whole}\nminimise = 1\n{try_}"), "did you mean `minimize`"),
        (format!("until = 'levle'\nminimize = 1\n{try_}"), "did you mean `level`"),
        (format!("until = 'up >= 1'\nminimize = 1\n{try_}"), "got(up)"),
        (format!("until = 'got(down)'\nminimize = 1\n{try_}"), "no action rolls an outcome `down`"),
        (format!("until = 'level'\nminimize = '1d6'\n{try_}"), "`minimize`"),
        (
            format!("until = 'level'\nminimize = '1 / (level - 1)'\n{try_}"),
            "at the end, with level = 1",
        ),
        (
            "until = 'value > 9'\nminimize = 1\nactions.a.do = ['gold += 1', 'value += 7 / gold']"
                .into(),
            "must tell the values of `value` apart",
        ),
        (
            "until = 'gold == 1'\nminimize = 1\nactions.a.do = ['gold += 2^52 * (1d3 - 2)']".into(),
            "2^53 on a variable, when the plan takes `a` with gold = 4503599627370498",
        ),
        (format!("{whole}\nactions.a.again = true"), "has no `again`"),
        (format!("{whole}\nactions.a.weight = 1"), "has no `weight`"),
        (format!("{whole}\nactions.a.do = ['rolls += 1']"), "cannot change `rolls`"),
        (format!("{whole}\nactions.a.do = ['top += 1']"), "under [state]"),
        (
            format!("{whole}\nactions.a.do = ['level += 1 / 2']"),
            "when the plan takes `a` with level = 0",
        ),
        (format!("{whole}\nactions.a.for = ['n in 1..gold']"), "1..min(gold, 100)"),
        (format!("{whole}\nactions.a.for = ['n in 1..5000']"), "limit of 1000"),
        (format!("{whole}\nactions.a.for = ['n in 1..40', 'm in 1..40']"), "limit of 1000"),
        (format!("{whole}\nactions.a.for = ['n in 1..top / 2']"), "not whole"),
        (format!("{whole}\nactions.a.for = ['n in [1, 1]']"), "two actions are called `a 1`"),
        (format!("{whole}\nactions.a.for = ['gold in 1..2']"), "already has a meaning"),
        (
            format!("{whole}\nactions.a = {{ for = ['n in 1..2'], do = ['n += 1'] }}"),
            "cannot change `n`",
        ),
    ] {
        assert_contains(&refusal(&keys), &[part]);
    }
}

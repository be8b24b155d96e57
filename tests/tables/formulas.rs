//! What formulas mean, which never changes, and what is said of those that mean nothing.

use oddsmith::{Budget, Draft, ErrorKind, Ratio, Result, RowDraft, TableDraft};

use crate::common::ratio;

pub fn value(formula: &str) -> Result<Ratio> {
    let rules =
        Draft::new().stat("x", 3).stat("力量", 4).stat("max hp", 5).stat("it", formula).check()?;
    rules.scenario().build()?.stat("it").cloned()
}

#[test]
fn formulas_are_exact() {
    for (formula, expected) in [
        ("0.1 + 0.2", "3/10"),
        ("25% * 1e-4", "1/40000"),
        ("10 - 3 - 2", "5"),
        ("12 / 2 / x", "2"),
        ("1 + 2 * x", "7"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^-x", "1/8"),
        ("(-2)^x", "-8"),
        ("0^0", "1"),
        ("(-1)^(10^100 + 1)", "-1"),
        ("round(2.5) - round(-2.5)", "6"),
        ("floor(-0.5) + 10 * ceil(0.1)", "9"),
        ("mod(-7, x)", "2"),
        ("mod(7, -x)", "-2"),
        ("mod(5.5, 2)", "3/2"),
        ("abs(-x) + min(5, 2, x) + max(1, x)", "8"),
        ("clamp(x, 0, 1) + clamp(-x, 0, 1)", "1"),
        ("if(x > 2, 1, 1 / 0)", "1"),
        ("x < 2 and 1 / 0", "0"),
        ("x == 3 or 1 / 0", "1"),
        ("not x != 3 and x >= 3 and x <= 3", "1"),
        ("pow(2, 0.5, 4)", "1.4142"),
        ("pow(8, 1/3, 6)", "2"),
        ("pow(0.25, -1.5, 0)", "8"),
        ("pow(10, 2.2, 3)", "158.489"),
        ("pow(-2, 3, 0)", "-8"),
        ("prd(0) + prd(100%)", "1"),
        // From C = 1/2 up the rate is 1 / (2 - C), so these lie on and just below a half.
        ("prd(1 / (2 - 0.6000000000005)) == 0.600000000001", "1"),
        ("prd(1 / (2 - 0.6000000000005) - 1e-60) == 0.6", "1"),
        ("chance_of(2d100 <= 150)", "8725/10000"),
        ("chance_of(max(1d20, 1d20) >= 11)", "3/4"),
        ("chance_of(uniform(0.55, 0.75, 0.01) < 0.6)", "5/21"),
        ("chance_of(1d2 == 1 and 1d1d1 == 1)", "error"),
        ("chance_of(if(1d2 == 1, 1d4, 1d6) == 1)", "5/24"),
        ("力量 × \"max hp\"", "20"),
        ("（１＋ｘ）", "error"),
        ("（１＋x）", "4"),
    ] {
        assert_eq!(
            value(formula).ok(),
            (expected != "error").then(|| ratio(expected)),
            "{formula}"
        );
    }
}

/// Each formula's error names the cause and the cure.
#[track_caller]
pub fn assert_faults(faults: &[(&str, &str, &str)]) {
    for (formula, cause, cure) in faults {
        let error = value(formula).unwrap_err();
        assert!(
            error.message().contains(cause) && error.hint().unwrap().contains(cure),
            "{formula}: {error}"
        );
    }
}

#[test]
fn faults_have_a_cause_and_a_cure() {
    assert_faults(&[
        ("1 / (x - 3)", "division by zero", "guard"),
        ("mod(1, 0)", "division by zero", "guard"),
        ("0^-1", "division by zero", "guard"),
        ("2^0.5", "exponent", "pow("),
        ("xx + 1", "no stat `xx`", "`x`"),
        ("flor(1)", "no function", "`floor`"),
        ("min()", "missing", "add"),
        ("if(1, 2)", "number of arguments", "if(condition, a, b)"),
        ("(1 + 2", "not closed", "`)`"),
        ("1 2", "operator is missing", "`*`"),
        ("0,5", "comma", "decimal point"),
        ("1 < x < 5", "chained", "and"),
        ("x = 3", "no `=`", "`==`"),
        ("x && x", "no `&`", "`and`"),
        ("2d6", "cannot roll dice", "chance_of"),
        ("d6", "cannot roll dice", "chance_of"),
        ("since(a)", "a stat or a buff cannot", "row"),
        ("prd(0.01%)", "no constant", "0.1%"),
        ("it + 1", "it -> it", "number"),
        ("chance_of(uniform(1, 2, 0.3))", "misses its high end", "step"),
    ]);
}

#[test]
fn limits_are_refused_as_limits() {
    let deep = |open: &str, close: &str| open.repeat(100_000) + "1" + &close.repeat(100_000);
    let mut formulas =
        vec![deep("(", ")"), deep("-", ""), deep("not ", ""), deep("1^", ""), deep("abs(", ")")];
    formulas.extend(
        [
            "9^9^9",
            "10^100000",
            "1e100000",
            "pow(2, 1e9, 0)",
            "chance_of(10001d6)",
            "chance_of(9999d9999 > 1)",
        ]
        .map(String::from),
    );
    for formula in formulas {
        assert_eq!(value(&formula).unwrap_err().kind(), ErrorKind::Limit, "{:.40}", formula);
    }
    assert_eq!(value(&("(".repeat(256) + "x" + &")".repeat(256))).unwrap(), Ratio::from(3));
    assert_eq!(value(&["x"; 100_000].join(" + ")).unwrap(), Ratio::from(300_000));
}

#[test]
fn mean_counts_and_damage_need_no_list_of_values() {
    let row = RowDraft::new()
        .outcome("gold")
        .chance(1)
        .count("uniform(0, 1e12)")
        .damage("10000d1000000 / 2");
    let rules = Draft::new().table(TableDraft::new("hoard").row(row)).check().unwrap();
    let odds =
        rules.scenario().build().unwrap().main_table().unwrap().odds(&Budget::default()).unwrap();
    assert_eq!(odds.nothing().exact(), Some(&ratio("1/1000000000001")));
    assert_eq!(odds.outcomes()[0].expected().exact(), Some(&ratio("5e11")));
    assert_eq!(odds.damage().exact(), Some(&(ratio("5e11") * ratio("2500002500"))));
}

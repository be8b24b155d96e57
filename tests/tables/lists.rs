//! Lists, `let`, loops and the functions of whole numbers.

use oddsmith::{Budget, ErrorKind, Player, Ratio, Stream};

use crate::common::{ratio, table};
use crate::formulas::{assert_faults, value};
use crate::{chances, odds};

#[test]
fn lists_and_loops_have_their_values() {
    for (formula, expected) in [
        ("[10, 20, 25%][x - 1] + len([]) + len([1, 2,])", "9/4"),
        ("-[1, 2][1]^2", "-4"),
        ("sort([x, 1/2, -1])[1] + fill(x, 7)[2]", "15/2"),
        ("if(x > 2, [1, 2], [3])[1]", "2"),
        ("let a = x + 1; let b = a * a; b - a", "12"),
        ("let x = x + 1; (let x = x * 2; x) + x", "12"),
        ("let 'my list' = [4, 5]; 'my list'[1]", "5"),
        (
            "let let = 2; let in = 3; let sum = 4; let d6 = 5; sum(in in let..in: in) * sum + d6",
            "25",
        ),
        ("sum(i in 1..x: i * i)", "14"),
        ("sum(i in x..x+1: sum(j in -1..i-x: 1))", "5"),
        ("sum(i in 1..0: 1 / 0) + count(i in 5..1: 1) + any([]) + 10 * all([])", "10"),
        ("sum(1..100) + count([0, 2, -1]) + least([4, x]) + most(2..x)", "5058"),
        ("least(v in [2, -5, 4]: v * v) + most(v in [2, -5, 4]: v * v)", "29"),
        ("any(i in 0..5: 1 / (1 - i)) + all(i in 0..5: i / (1 - i))", "1"),
        ("sum(i in 10^30..10^30 + 2: i - 10^30)", "3"),
        ("sum（i in １．．x：［1，2，3，4］［i］）", "9"),
        ("xor(5, x) + xor(1, 2, 4) + xor(-1, 5)", "7"),
        ("xor(2^100 + 1, 2^100)", "1"),
        ("gcd(12, -18, 27) + gcd(0, 0) + gcd(0, -5)", "8"),
        ("isqrt(15) + isqrt(16) + isqrt(0.5) + isqrt(10^40 - 1) - 10^20", "6"),
        ("count(n in -5..10000: is_prime(n))", "1229"),
        ("is_prime(2^61 - 1) + is_prime(2^64 - 59) + is_prime(2^32 - 5)", "3"),
        // These pass Miller and Rabin's test to the bases 2, 3, 5, 7 and to 2, 7, 61.
        ("is_prime(151 * 751 * 28351) + is_prime(48781 * 97561)", "0"),
        ("chance_of(let a = 1d6; a == a)", "1"),
        ("chance_of(let a = 1d6 - 1; a > 0 and 6 / a > 2)", "1/3"),
        ("chance_of(let a = 1d4; if(a < 3, [5, 6, 7][a], 0))", "1/2"),
        ("chance_of(let a = fill(2, 1d6); a[0] == a[1])", "1/6"),
        ("chance_of(sum(fill(50, 1d6)) >= 180) - chance_of(50d6 >= 180)", "0"),
        ("sum(ac in 11..20: chance_of(d20 >= ac))", "11/4"),
    ] {
        assert_eq!(value(formula).unwrap(), ratio(expected), "{formula}");
    }
}

#[test]
fn faults_of_lists_and_loops_have_a_cause_and_a_cure() {
    assert_faults(&[
        ("[1, 2, 3][x]", "`[1, 2, 3]` has no index 3: it has 0 to 2", "clamp(i, 0, 2)"),
        ("let a = [1]; a[-1]", "`a` has no index -1: it has 0", "add the item"),
        ("[1, 2][1/2]", "no index 1/2", "floor"),
        ("[][0]", "it is empty", "if("),
        ("[1, 2] + 1", "a list stands where a number belongs", "[index]"),
        ("max([1, 2])", "a list stands where a number belongs", "most("),
        ("[[1], [2]][0]", "a list stands where a number belongs", "[index]"),
        ("x[0]", "a number stands where a list belongs", "remove the index"),
        ("len(x)", "a number stands where a list belongs", "[1, 2, 3]"),
        ("sum(1, 2)", "a number stands where a list belongs", "sum([a, b])"),
        ("sum(i in x: i)", "a number stands where a list belongs", "1..n"),
        ("if(x, [1], 2)", "one branch", "both"),
        ("let a = [1]; a(0)", "no function `a`", "a[index]"),
        ("[1, 2", "`[` is not closed", "`]`"),
        ("1]", "closes nothing", "`[`"),
        ("let a = 1", "nothing follows", "`;`"),
        ("let a 1; a", "needs a `=`", "let a = "),
        ("let a = a; 1", "no stat `a`", "`x`"),
        ("(let a = 1; a) + a", "no stat `a`", "`x`"),
        ("1 + let a = 1; a", "cannot stand here", "brackets"),
        ("let true = 1; 2", "cannot be a new name", "plain word"),
        ("let a = 1; a; a", "ends no `let`", "commas"),
        ("sum(i in 1..3, i)", "`:` is missing", "sum(i in 1..n: x)"),
        ("1..3", "not a number", "uniform(1, 3)"),
        ("sum(i in 1..x / 2: i)", "1..3/2 has an end that is not whole", "floor"),
        ("least(i in 1..0: i)", "no values", "guard"),
        ("len(fill(-1, 0))", "cannot have -1 items", "max(0"),
        ("x xor 1", "operator is missing", "xor(a, b)"),
        ("xor(1, 1/2)", "whole numbers, not 1/2", "floor"),
        ("isqrt(-1)", "no square root", "max(0"),
    ]);
}

#[test]
fn loops_and_lists_past_the_limits_are_refused() {
    let deep = |open: &str, close: &str, times| open.repeat(times) + "1" + &close.repeat(times);
    let nestings = [
        ("let a = 1; ", ""),
        ("[0, 1][", "]"),
        ("sum(i in 1..1: ", ")"),
        ("[", "][0]"),
        ("1d(", ")"),
    ];
    for (open, close) in nestings {
        let formula = |times| format!("chance_of({})", deep(open, close, times));
        assert_eq!(value(&formula(250)).unwrap(), Ratio::ONE, "{open}");
        assert_eq!(value(&formula(10_000)).unwrap_err().kind(), ErrorKind::Limit, "{open}");
    }
    for formula in [
        "sum(i in 1..10^18: i)",
        "len(fill(10^9, 0))",
        "sum(i in 1..1000: sum(j in 1..1000: sum(k in 1..1000: prd(0))))",
        "sum(i in 1..10^6: 9^99999 > i)",
        "len(fill(10^6, 9^99999))",
        "sum(i in 1..10^6: chance_of(400d20 > i))",
        "let a = fill(10^5, 1); sum(i in 1..500: chance_of(1 or a[0]))",
        "is_prime(2^64 + 13)",
    ] {
        let error = value(formula).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.hint().is_some(), "{formula}: {error}");
    }
}

#[test]
fn a_chance_may_go_through_a_long_list() {
    let formula = "let a = fill(50000, 1); chance_of(sum(i in 1..len(a): a[i - 1]) < 49997 + 1d6)";
    assert_eq!(value(formula).unwrap() * Ratio::from(2), Ratio::ONE);
}

#[test]
fn a_counter_may_be_an_index() {
    let pity = |chances: &str| {
        format!("tables.t.rows = [{{ outcome = 'win', chance = '[{chances}][since(win)]' }}]")
    };
    // The wait is 1 + 3/4 + 3/8 rolls.
    assert_eq!(chances(&table(&pity("25%, 50%, 100%"))), "8/17 9/17");

    let short = table(&pity("0, 0"));
    let mut player = Player::new(Stream::new(1));
    let rolled = (0..3).try_for_each(|_| short.roll(&mut player).map(drop));
    for error in [rolled.unwrap_err(), short.odds(&Budget::default()).unwrap_err()] {
        assert!(error.message().contains("no index 2") && error.place().is_some(), "{error}");
    }
}

#[test]
fn a_count_may_be_any_formula() {
    let odds = odds("tables.t.rows = [{ outcome = 'gem', chance = 1, count = '3d6cs>=5' }]");
    assert_eq!(odds.nothing().exact(), Some(&ratio("8/27")));
    assert_eq!(odds.outcomes()[0].expected().exact(), Some(&Ratio::ONE));
}

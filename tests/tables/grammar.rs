//! Random formulas, written with no more brackets than the grammar needs, equal their plain value.

use oddsmith::Ratio;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::for_all;
use crate::formulas::value;

/// From the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Not,
    Compare,
    Sum,
    Product,
    Signed,
    Power,
    Atom,
}

#[derive(Clone, Debug)]
struct Term {
    text: String,
    binding: Binding,
    /// `None` where it divides by zero.
    value: Option<Ratio>,
}

impl Term {
    fn atom(text: String, value: Option<Ratio>) -> Self {
        Self { text, binding: Binding::Atom, value }
    }

    /// Its text, in a place for terms that bind at least so tightly.
    fn at(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    fn holds(&self) -> Option<bool> {
        self.value.as_ref().map(|value| !value.is_zero())
    }
}

fn truth(holds: Option<bool>) -> Option<Ratio> {
    holds.map(|holds| u8::from(holds).into())
}

fn unary(operator: &str, a: &Term) -> Term {
    let x = a.value.as_ref();
    let (text, binding, value) = match operator {
        "-" => (format!("-{}", a.at(Binding::Signed)), Binding::Signed, x.map(|x| -x)),
        "not" => {
            (format!("not {}", a.at(Binding::Not)), Binding::Not, truth(x.map(Ratio::is_zero)))
        }
        "^2" => (a.at(Binding::Atom) + operator, Binding::Power, x.map(|x| x * x)),
        "^-1" => {
            let inverse = x.and_then(|x| Ratio::ONE.checked_div(x));
            (a.at(Binding::Atom) + operator, Binding::Power, inverse)
        }
        _ => (format!("floor({})", a.text), Binding::Atom, x.map(Ratio::floor)),
    };
    Term { text, binding, value }
}

fn binary(operator: &str, a: &Term, b: &Term) -> Term {
    use Binding::{And, Compare, Not, Or, Product, Signed, Sum};
    let both = a.value.as_ref().zip(b.value.as_ref());
    let value = match operator {
        "or" => truth(a.holds().and_then(|holds| if holds { Some(true) } else { b.holds() })),
        "and" => truth(a.holds().and_then(|holds| if holds { b.holds() } else { Some(false) })),
        "<" => truth(both.map(|(x, y)| x < y)),
        ">=" => truth(both.map(|(x, y)| x >= y)),
        "==" => truth(both.map(|(x, y)| x == y)),
        "+" => both.map(|(x, y)| x + y),
        "-" => both.map(|(x, y)| x - y),
        "*" => both.map(|(x, y)| x * y),
        "/" => both.and_then(|(x, y)| x.checked_div(y)),
        "min" => both.map(|(x, y)| x.min(y).clone()),
        _ => both.and_then(|(x, y)| Some(x - y * x.checked_div(y)?.floor())),
    };
    let (binding, left, right) = match operator {
        "or" => (Or, Or, And),
        "and" => (And, And, Not),
        "<" | ">=" | "==" => (Compare, Sum, Sum),
        "+" | "-" => (Sum, Sum, Product),
        "*" | "/" => (Product, Product, Signed),
        _ => return Term::atom(format!("{operator}({}, {})", a.text, b.text), value),
    };
    Term { text: format!("{} {operator} {}", a.at(left), b.at(right)), binding, value }
}

fn terms() -> impl Strategy<Value = Term> {
    const UNARY: &[&str] = &["-", "not", "^2", "^-1", "floor"];
    const BINARY: &[&str] = &["+", "-", "*", "/", "<", ">=", "==", "and", "or", "min", "mod"];
    const ATOMS: &[(&str, i64, i64)] =
        &[("1", 1, 1), ("0", 0, 1), ("2", 2, 1), ("x", 3, 1), ("0.7", 7, 10), ("25%", 1, 4)];
    let atoms = select(ATOMS).prop_map(|(text, parts, per_unit)| {
        Term::atom(text.into(), Some(Ratio::new(parts, per_unit)))
    });
    atoms.prop_recursive(5, 40, 2, |term| {
        let choice = [term.clone(), term.clone(), term.clone()].prop_map(|[test, yes, no]| {
            let text = format!("if({}, {}, {})", test.text, yes.text, no.text);
            Term::atom(text, test.holds().and_then(|holds| if holds { yes } else { no }.value))
        });
        prop_oneof![
            3 => (select(UNARY), term.clone()).prop_map(|(operator, a)| unary(operator, &a)),
            8 => (select(BINARY), term.clone(), term)
                .prop_map(|(operator, a, b)| binary(operator, &a, &b)),
            1 => choice,
        ]
    })
}

#[test]
fn random_formulas_equal_their_plain_value() {
    for_all(1000, terms(), |term| match term.value {
        Some(plain) => assert_eq!(value(&term.text).unwrap(), plain),
        None => assert!(value(&term.text).unwrap_err().message().contains("division by zero")),
    });
}

//! Values that are a multiple of one term plus a constant, in each of a few cases.

use super::MOST_EXCEPTIONS;
use super::grid::Sample;
use super::terms::{Term, Terms};
use super::text::{bracketed, by_cases, choice, plus, times};

/// A case must have so many positions, since any two lie on a line.
const FEWEST: usize = 8;

/// A rule for each way to tell cases apart in which all of them have a formula.
pub fn rules(sample: &Sample, terms: &Terms) -> Vec<String> {
    let parts = |key: &Term, count: i64| -> Option<Vec<String>> {
        let case = |case| {
            let late = (0..sample.len()).filter(|&i| key.values[i] == case && !sample.is_early[i]);
            line(&late.collect::<Vec<_>>(), sample, terms)
        };
        (0..count).map(case).collect()
    };
    let mut rules = Vec::new();
    for (term, divisor) in terms.linear.iter().flat_map(|term| (1..=8).map(move |d| (term, d))) {
        let key = term.remainder(divisor);
        rules.extend(parts(&key, divisor).map(|cases| by_cases(&key.text, cases, false)));
    }
    let zeros = terms.linear.iter().map(|Term { text, values }| Term {
        text: format!("{text} == 0"),
        values: values.iter().map(|&value| (value == 0).into()).collect(),
    });
    for key in zeros.chain(terms.conditions.iter().cloned()) {
        if let Some([otherwise, then]) = parts(&key, 2).as_deref() {
            rules.push(choice(key.text, then.clone(), otherwise.clone()));
        }
    }
    rules.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    rules.dedup();
    rules.into_iter().take(8).filter_map(|rule| mended(rule, sample)).collect()
}

fn mended(rule: String, sample: &Sample) -> Option<String> {
    let wrong = sample.exceptions(&rule);
    let mend =
        |rule, &index: &usize| choice(sample.only(index), sample.values[index].to_string(), rule);
    (wrong.len() <= MOST_EXCEPTIONS).then(|| wrong.iter().rfold(rule, mend))
}

/// The shortest formula (a T + b) / c, for a term T, that gives these positions their values.
fn line(positions: &[usize], sample: &Sample, terms: &Terms) -> Option<String> {
    let (&first, values) =
        (positions.first().filter(|_| positions.len() >= FEWEST)?, &sample.values);
    let Some(&second) = positions.iter().find(|&&index| values[index] != values[first]) else {
        return Some(values[first].to_string());
    };
    let through = |term: &Term| {
        let from_first =
            |all: &[i64], index: usize| i128::from(all[index]) - i128::from(all[first]);
        let (rise, run) = (from_first(values, second), from_first(&term.values, second));
        let c = (1..=8).find(|c| run != 0 && c * rise % run == 0)?;
        let a = c * rise / run;
        let is_on =
            |&index: &usize| c * from_first(values, index) == a * from_first(&term.values, index);
        let b = c * i128::from(values[first]) - a * i128::from(term.values[first]);
        let (b, a) = (i64::try_from(b).ok()?, i64::try_from(a).ok()?);
        positions.iter().all(is_on).then(|| {
            let above = match a {
                ..0 => format!("{b} - {}", times(-a, &bracketed(&term.text, &[" + ", " - "]))),
                _ => plus(&times(a, &term.text), b),
            };
            if c == 1 { above } else { format!("{} / {c}", bracketed(&above, &[" + ", " - "])) }
        })
    };
    terms.linear.iter().chain(&terms.numbers).filter_map(through).min_by_key(String::len)
}

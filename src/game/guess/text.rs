//! Writing formulas, with no more brackets than they need.

use super::axis::Axis;

pub const TRUE: &str = "true";
pub const FALSE: &str = "false";
/// Evenly spaced numbers are written as one run if they are at most so far apart, and more than so
/// many.
const MOST_STEP: i64 = 12;
const MOST_SPELLED: usize = 4;

/// A column's name, in quotes unless it is a plain word.
pub fn spelled(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !name.starts_with(char::is_numeric)
        && !["and", "or", "not", TRUE, FALSE].contains(&name);
    match (is_plain, name.contains('"')) {
        (true, _) => name.into(),
        (false, false) => format!("\"{name}\""),
        (false, true) => format!("'{name}'"),
    }
}

/// A name that no column has: `wanted`, if it can be.
pub fn fresh(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(wanted.into()).chain((2..).map(|n| format!("{wanted}{n}")));
    names.find(|name: &String| !is_taken(name)).expect("the names have no end")
}

/// Each byte's place, with the number of brackets that are open after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, i32)> {
    text.bytes().enumerate().scan(0, |depth, (at, byte)| {
        *depth += i32::from(byte == b'(') - i32::from(byte == b')');
        Some((at, *depth))
    })
}

/// Each place that is in no brackets, with the text from there on.
fn outside(text: &str) -> impl Iterator<Item = (usize, &str)> {
    depths(text).filter(|&(_, depth)| depth == 0).filter_map(|(at, _)| Some((at, text.get(at..)?)))
}

/// `text`, in brackets if one of `operators` stands outside all of its own.
pub fn bracketed(text: &str, operators: &[&str]) -> String {
    if outside(text).any(|(_, rest)| operators.iter().any(|operator| rest.starts_with(operator))) {
        format!("({text})")
    } else {
        text.into()
    }
}

pub fn any_of(conditions: impl IntoIterator<Item = String>) -> String {
    let conditions: Vec<_> = conditions.into_iter().filter(|text| text != FALSE).collect();
    match conditions.len() {
        0 => FALSE.into(),
        _ if conditions.iter().any(|text| text == TRUE) => TRUE.into(),
        _ => conditions.join(" or "),
    }
}

pub fn all_of(conditions: impl IntoIterator<Item = String>) -> String {
    let mut conditions: Vec<_> = conditions.into_iter().filter(|text| text != TRUE).collect();
    match conditions.len() {
        0 => TRUE.into(),
        1 => conditions.remove(0),
        _ if conditions.iter().any(|text| text == FALSE) => FALSE.into(),
        _ => conditions.iter().map(|c| bracketed(c, &[" or "])).collect::<Vec<_>>().join(" and "),
    }
}

pub fn not(condition: &str) -> String {
    const OPPOSITES: [[&str; 2]; 3] = [[" == ", " != "], [" < ", " >= "], [" > ", " <= "]];
    let signs = OPPOSITES.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
    let comparison = outside(condition).find_map(|(at, rest)| {
        let [sign, opposite] = signs.clone().find(|[sign, _]| rest.starts_with(sign))?;
        Some(format!("{}{opposite}{}", &condition[..at], &rest[sign.len()..]))
    });
    let is_simple = bracketed(condition, &[" or ", " and ", "not "]) == condition;
    match (condition, comparison) {
        (TRUE, _) => FALSE.into(),
        (FALSE, _) => TRUE.into(),
        (_, Some(opposite)) if is_simple => opposite,
        _ => format!("not {}", bracketed(condition, &[" "])),
    }
}

/// `then` where `condition` holds, and `otherwise` elsewhere.
pub fn choice(condition: String, then: String, otherwise: String) -> String {
    match (then.as_str(), otherwise.as_str()) {
        (TRUE, _) => any_of([otherwise, condition]),
        (FALSE, _) => all_of([otherwise, not(&condition)]),
        (_, FALSE) => all_of([condition, then]),
        _ => format!("if({condition}, {then}, {otherwise})"),
    }
}

/// Sorts numbers by their formulas, which stay in the order in which they first come.
pub fn grouped(cases: impl IntoIterator<Item = (i64, String)>) -> Vec<(Vec<i64>, String)> {
    let mut places = rustc_hash::FxHashMap::default();
    let mut groups: Vec<(Vec<i64>, String)> = Vec::new();
    for (number, text) in cases {
        let place = *places.entry(text.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((Vec::new(), text));
        }
        groups[place].0.push(number);
    }
    groups
}

/// The formula that follows `cases`, one for each value of `key` from 0 up.
pub fn by_cases(key: &str, cases: Vec<String>, is_condition: bool) -> String {
    let last = cases.len() as i64 - 1;
    let mut groups = grouped((0..).zip(cases));
    let test = |numbers: &[i64]| match numbers.len() as i64 {
        count if count == last + 1 => TRUE.into(),
        count if count == last && count > 1 => {
            format!("{key} != {}", last * (last + 1) / 2 - numbers.iter().sum::<i64>())
        }
        _ => among(key, numbers, [0, last]),
    };
    if is_condition {
        return any_of(groups.into_iter().map(|(numbers, then)| all_of([test(&numbers), then])));
    }
    let commonest = (0..groups.len()).max_by_key(|&group| groups[group].0.len());
    let otherwise = groups.remove(commonest.expect("there is a case")).1;
    groups.into_iter().rfold(otherwise, |rest, (numbers, then)| choice(test(&numbers), then, rest))
}

/// The condition that `key`, which lies within `ends`, is one of some ascending numbers.
pub fn among(key: &str, numbers: &[i64], ends: [i64; 2]) -> String {
    let clauses = |step: i64| {
        let mut sorted = numbers.to_vec();
        sorted.sort_by_key(|number| number.rem_euclid(step));
        let runs = sorted.chunk_by(|a, b| a + step == *b);
        let mut clauses: Vec<_> = runs.flat_map(|run| within(key, run, step, ends)).collect();
        clauses.sort_by_key(|(first, _)| *first);
        clauses.into_iter().map(|(_, tests)| tests).collect::<Vec<_>>()
    };
    let fewest = (1..=MOST_STEP).map(clauses).min_by_key(|all| all.iter().flatten().count());
    any_of(fewest.into_iter().flatten().map(all_of))
}

/// The clauses for a run of numbers that are `step` apart: each one's first number, and its tests.
fn within(key: &str, run: &[i64], step: i64, ends: [i64; 2]) -> Vec<(i64, Vec<String>)> {
    let (first, last) = (run[0], run[run.len() - 1]);
    let tests = [
        (step > 1).then(|| format!("mod({key}, {step}) == {}", first.rem_euclid(step))),
        (first - step >= ends[0]).then(|| format!("{key} >= {first}")),
        (last + step <= ends[1]).then(|| format!("{key} <= {last}")),
    ];
    let tests: Vec<String> = tests.into_iter().flatten().collect();
    if run.len() > if step == 1 { tests.len() } else { MOST_SPELLED } {
        vec![(first, tests)]
    } else {
        run.iter().map(|&number| (number, vec![format!("{key} == {number}")])).collect()
    }
}

pub fn plus(text: &str, number: i64) -> String {
    match number {
        0 => text.into(),
        ..0 => format!("{text} - {}", number.unsigned_abs()),
        _ => format!("{text} + {number}"),
    }
}

pub fn times(number: i64, text: &str) -> String {
    if number == 1 {
        text.into()
    } else {
        format!("{number} * {}", bracketed(text, &[" + ", " - "]))
    }
}

/// Gives a name to each remainder that a rule spells out again and again.
pub fn with_lets(mut rule: String, axes: &[Axis]) -> String {
    let mut lets: Vec<(String, String)> = Vec::new();
    loop {
        let calls = rule.match_indices("mod(").filter_map(|(start, _)| {
            let (end, _) = depths(&rule[start..]).skip(3).find(|&(_, depth)| depth == 0)?;
            Some(&rule[start..=start + end])
        });
        // One with a power may read a loop's variable.
        let mut calls = calls.filter(|call| !call.contains('^'));
        let Some(call) = calls.find(|call| rule.matches(call).nth(3).is_some()).map(String::from)
        else {
            let lets: String =
                lets.iter().map(|(name, call)| format!("let {name} = {call}; ")).collect();
            return lets + &rule;
        };
        let name = fresh("r", |name| {
            axes.iter().any(|axis| axis.name == name) || lets.iter().any(|(taken, _)| taken == name)
        });
        rule = rule.replace(&call, &name);
        lets.push((name, call));
    }
}

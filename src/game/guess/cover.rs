//! Conditions joined by `and` and `or`.
//!
//! A clause is grown from the tests that hold in one wanted position, until it lets in no unwanted
//! one. Clauses are added until they cover all that are wanted. The positions near the start count
//! only as a cost, and a few that stay wrong become exceptions.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::MOST_EXCEPTIONS;
use super::grid::Sample;
use super::terms::{Balance, Term, Terms};
use super::text::{all_of, any_of, choice, not, plus};
use crate::budget::Budget;
use crate::error::Result;

const MOST_CLAUSES: usize = 5;
const MOST_TESTS: usize = 4;
/// The unfinished clauses that are grown further.
const BEAM: usize = 12;
/// What a wrong position near the start costs, in letters of a rule.
const EXCEPTION_COST: usize = 10;

/// A bit for each position.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Set(Vec<u64>);

impl Set {
    fn of<T: Copy>(values: &[T], holds: impl Fn(T) -> bool) -> Self {
        let word = |chunk: &[T]| chunk.iter().rfold(0, |word, &v| word << 1 | u64::from(holds(v)));
        Self(values.chunks(64).map(word).collect())
    }

    fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & !b).collect())
    }

    fn shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    fn len(&self) -> usize {
        self.shared(self)
    }

    fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        (0..64 * self.0.len()).filter(|&index| self.has(index))
    }
}

struct Test {
    text: String,
    holds: Set,
}

/// Every test, with the shortest wording of those that hold in the same positions.
struct Tests {
    tests: Vec<Test>,
    places: FxHashMap<Set, usize>,
    all: Set,
}

impl Tests {
    fn of(sample: &Sample, terms: &Terms) -> Self {
        let all = Set::of(&sample.values, |_| true);
        let mut tests = Self { tests: Vec::new(), places: FxHashMap::default(), all };
        for Balance { sides: [left, right], values } in &terms.balances {
            (-3..=3).for_each(|number| tests.compare(left, &plus(right, number), values, number));
        }
        for term in &terms.linear {
            // Besides small numbers, try the ends of where the rule holds, and of where it does not.
            let ends = [0, 1].into_iter().flat_map(|wanted| {
                let of = || term.values.iter().zip(&sample.values).filter(|(_, v)| **v == wanted);
                [of().min(), of().max()].into_iter().flatten().map(|(number, _)| *number)
            });
            let far = term.values.iter().map(|number| number.abs()).max().unwrap_or(0);
            let Term { text, values } = term;
            (0..=4).for_each(|number| tests.compare(text, &number.to_string(), values, number));
            for end in ends.filter(|end| end.abs() < far / 2) {
                tests.add(format!("{text} <= {end}"), Set::of(values, |number| number <= end));
                tests.add(format!("{text} >= {end}"), Set::of(values, |number| number >= end));
                tests.add(format!("{text} < {end}"), Set::of(values, |number| number < end));
                tests.add(format!("{text} > {end}"), Set::of(values, |number| number > end));
                // With several columns this is a line. With one it would be a stray position.
                if sample.columns.len() > 1 {
                    tests.compare(text, &end.to_string(), values, end);
                }
            }
            for divisor in 2..=12 {
                let Term { text, values } = term.remainder(divisor);
                for rest in 0..divisor {
                    let (text, holds) =
                        (format!("{text} == {rest}"), Set::of(&values, |n| n == rest));
                    if (3..=5).contains(&divisor) {
                        tests.add(not(&text), tests.all.without(&holds));
                    }
                    tests.add(text, holds);
                }
            }
        }
        for Term { text, values } in &terms.numbers {
            (0..=2).for_each(|number| tests.compare(text, &number.to_string(), values, number));
        }
        for Term { text, values } in &terms.conditions {
            tests.add(text.clone(), Set::of(values, |value| value == 1));
            tests.add(not(text), Set::of(values, |value| value == 0));
        }
        tests
    }

    fn compare(&mut self, left: &str, right: &str, values: &[i64], number: i64) {
        let (equal, less) = (Set::of(values, |n| n == number), Set::of(values, |n| n < number));
        let more = self.all.without(&less).without(&equal);
        for (sign, opposite, holds) in [("==", "!=", equal), ("<", ">=", less), (">", "<=", more)] {
            let fails = self.all.without(&holds);
            self.add(format!("{left} {sign} {right}"), holds);
            self.add(format!("{left} {opposite} {right}"), fails);
        }
    }

    fn add(&mut self, text: String, holds: Set) {
        // An equation reads best, so it is not charged for its second sign.
        let cost =
            |text: &str| text.len() - usize::from(text.contains("==") || text.contains("!="));
        match self.places.get(&holds) {
            Some(&place) if cost(&text) < cost(&self.tests[place].text) => {
                self.tests[place].text = text
            }
            Some(_) => {}
            None => {
                self.places.insert(holds.clone(), self.tests.len());
                self.tests.push(Test { text, holds });
            }
        }
    }
}

/// Rules for where the sample's value is 1: one that covers those positions, and one that covers
/// the others.
pub fn rules(sample: &Sample, terms: &Terms, budget: &Budget) -> Result<Vec<String>> {
    let Tests { tests, all, .. } = Tests::of(sample, terms);
    let (early, mut rules) = (Set::of(&sample.is_early, |is_early| is_early), Vec::new());
    for value in [1, 0] {
        let wanted = Set::of(&sample.values, |found| found == value);
        let search =
            Search { tests: &tests, all: &all, early: &early, unwanted: all.without(&wanted) };
        if let Some(rule) = search.cover(&wanted, budget)? {
            rules.extend(mended(if value == 1 { rule } else { not(&rule) }, sample, &tests));
        }
    }
    Ok(rules)
}

#[derive(Clone)]
struct Clause {
    /// Ascending places among the tests.
    tests: Vec<usize>,
    holds: Set,
}

struct Search<'a> {
    tests: &'a [Test],
    all: &'a Set,
    early: &'a Set,
    unwanted: Set,
}

impl Search<'_> {
    fn cover(&self, wanted: &Set, budget: &Budget) -> Result<Option<String>> {
        let (mut left, mut clauses) = (wanted.clone(), Vec::<Clause>::new());
        loop {
            budget.report("fitting rules", clauses.len() as u64, None)?;
            let late: Vec<usize> = left.without(self.early).members().collect();
            let Some(&last) = late.last() else { break };
            if clauses.len() == MOST_CLAUSES {
                return Ok(None);
            }
            let seeds = [late[0], late[late.len() / 2], last];
            let found = seeds.into_iter().filter_map(|seed| self.clause(seed, &left));
            let Some((_, clause)) = found.min_by_key(|(cost, _)| *cost) else { return Ok(None) };
            // A clause for stray positions, or for a small share, only learns the map by heart.
            let share = clause.holds.shared(&left.without(self.early));
            if clause.holds.shared(wanted) < 3 || share * 2 * MOST_CLAUSES < late.len() {
                return Ok(None);
            }
            left = left.without(&clause.holds);
            clauses.push(clause);
        }
        for index in (0..clauses.len()).rev() {
            let others = clauses.iter().enumerate().filter(|(other, _)| *other != index);
            let own =
                others.fold(clauses[index].holds.clone(), |own, (_, c)| own.without(&c.holds));
            if own.shared(wanted) == 0 {
                clauses.remove(index);
            }
        }
        let text =
            |clause: &Clause| all_of(clause.tests.iter().map(|&t| self.tests[t].text.clone()));
        Ok(Some(any_of(clauses.iter().map(text))))
    }

    /// The clause that holds at `seed` and covers the most of `left`, after a key that sorts better
    /// ones first.
    fn clause(&self, seed: usize, left: &Set) -> Option<((Reverse<usize>, usize), Clause)> {
        let (wanted, unwanted) = (left.without(self.early), self.unwanted.without(self.early));
        let (early_wanted, early_unwanted) = (left.and(self.early), self.unwanted.and(self.early));
        let purity = |good: usize, bad: usize| libm::log(good as f64 / (good + bad) as f64);
        let at_first = purity(wanted.len(), unwanted.len());
        let usable = (0..self.tests.len()).filter(|&test| self.tests[test].holds.has(seed));
        let usable: Vec<usize> = usable.collect();
        let mut beam = vec![Clause { tests: Vec::new(), holds: self.all.clone() }];
        let mut best: Option<((Reverse<usize>, usize), Clause)> = None;
        for _ in 0..MOST_TESTS {
            let grown = |clause: &Clause, test: usize| {
                let mut tests = [&clause.tests[..], &[test]].concat();
                tests.sort_unstable();
                Clause { tests, holds: clause.holds.and(&self.tests[test].holds) }
            };
            let mut unfinished = Vec::new();
            for clause in &beam {
                let (wanted, unwanted) = (wanted.and(&clause.holds), unwanted.and(&clause.holds));
                let letters: usize =
                    clause.tests.iter().map(|&t| self.tests[t].text.len() + 5).sum();
                let bad_before = unwanted.len();
                for &test in &usable {
                    let Test { text, holds } = &self.tests[test];
                    let good = holds.shared(&wanted);
                    if best.as_ref().is_some_and(|((most, _), _)| good < most.0) {
                        continue;
                    }
                    let (bad, letters) = (holds.shared(&unwanted), letters + text.len());
                    if bad == 0 {
                        let clause = grown(clause, test);
                        let wrong = early_wanted.without(&clause.holds).len()
                            + early_unwanted.shared(&clause.holds);
                        let key = (Reverse(good), letters + EXCEPTION_COST * wrong);
                        if best.as_ref().is_none_or(|(best, _)| key < *best) {
                            best = Some((key, clause));
                        }
                    } else if bad < bad_before {
                        // The information that it gains on the wanted positions, as in Quinlan's FOIL.
                        let gain = good as f64 * (purity(good, bad) - at_first);
                        unfinished.push((gain, letters, clause, test));
                    }
                }
            }
            unfinished.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            let mut next: Vec<Clause> = Vec::new();
            for clause in unfinished.into_iter().map(|(_, _, clause, test)| grown(clause, test)) {
                if next.len() == BEAM {
                    break;
                } else if next.iter().all(|kept| kept.holds != clause.holds) {
                    next.push(clause);
                }
            }
            beam = next;
        }
        best
    }
}

/// The ways to put a rule right near the start: by listing the exceptions, or by another test for
/// the smallest positions, as misère play often has.
fn mended(rule: String, sample: &Sample, tests: &[Test]) -> Vec<String> {
    let (wrong, mut rules) = (sample.exceptions(&rule), Vec::new());
    if wrong.len() <= MOST_EXCEPTIONS {
        let listed = |value| {
            wrong
                .iter()
                .filter(move |&&index| sample.values[index] == value)
                .map(|&i| sample.only(i))
        };
        let fewer = all_of([rule.clone()].into_iter().chain(listed(0).map(|only| not(&only))));
        rules.push(any_of([fewer].into_iter().chain(listed(1))));
    }
    let greatest = Term::greatest(&Term::columns(sample));
    if let Some(edge) = wrong.iter().map(|&index| greatest.values[index]).max() {
        let inside = Set::of(&greatest.values, |number| number <= edge);
        let wanted = Set::of(&sample.values, |value| value == 1).and(&inside);
        let fitting = tests.iter().filter(|test| test.holds.and(&inside) == wanted);
        let test = fitting.min_by_key(|test| test.text.len()).filter(|_| sample.columns.len() > 1);
        let condition = format!("{} <= {edge}", greatest.text);
        rules.extend(test.map(|test| choice(condition, test.text.clone(), rule)));
    }
    rules
}

//! Values that repeat along each of some coordinates, after a preperiod.
//!
//! The positions are cut into slices by the first coordinate. If the slices repeat, each that
//! differs gets its own formula, from the other coordinates in the same way.

use std::collections::BTreeMap;

use super::MOST_EXCEPTIONS;
use super::grid::Sample;
use super::terms::Term;
use super::text::{FALSE, TRUE, among, by_cases, choice, grouped};

/// The longest rule that is worth reading, if it is a conjecture and if it is proved.
const MOST_LETTERS: [usize; 2] = [1000, 20_000];
/// A repeat is more evidence than a constant, so this many more exceptions may come before one.
const BEFORE_A_REPEAT: usize = 4;

/// A rule for each choice of coordinates in which the values repeat.
pub fn rules(sample: &Sample, is_proved: bool) -> Vec<String> {
    let columns = Term::columns(sample);
    let (mut systems, mut plainer) = (vec![columns.clone()], None);
    if let [x, y] = &columns[..] {
        let (low, high, gap) = (Term::least(&columns), Term::greatest(&columns), x.gap(y));
        let side = x.with(y, format!("({} < {})", x.text, y.text), |x, y| (x < y).into());
        plainer = Some((format!("{} == 0", gap.text), format!("{} == {}", x.text, y.text)));
        systems.extend([
            vec![y.clone(), x.clone()],
            vec![low.clone(), high],
            vec![low.clone(), gap.clone()],
            vec![gap.clone(), low.clone()],
            vec![side, gap, low],
        ]);
    }
    let fit = Fit { sample, is_proved };
    let rules = systems.iter().filter_map(|keys| fit.formula((0..sample.len()).collect(), keys));
    let rules = rules.map(|rule| plainer.iter().fold(rule, |rule, (a, b)| rule.replace(a, b)));
    rules.filter(|rule| rule.len() <= MOST_LETTERS[usize::from(is_proved)]).collect()
}

struct Fit<'a> {
    sample: &'a Sample,
    is_proved: bool,
}

impl Fit<'_> {
    fn formula(&self, mut positions: Vec<usize>, keys: &[Term]) -> Option<String> {
        let Sample { values, is_condition, .. } = self.sample;
        let value = values[*positions.first()?];
        if positions.iter().all(|&index| values[index] == value) {
            let truth = if value == 1 { TRUE } else { FALSE };
            return Some(if *is_condition { truth.into() } else { value.to_string() });
        }
        let (key, others) = keys.split_first()?;
        let rest = |index: usize| others.iter().map(move |other| other.values[index]);
        positions.sort_by(|&a, &b| rest(a).cmp(rest(b)));
        let mut slices = BTreeMap::<i64, Vec<usize>>::new();
        positions
            .iter()
            .for_each(|&index| slices.entry(key.values[index]).or_default().push(index));
        let (first, last) = (*slices.first_key_value()?.0, *slices.last_key_value()?.0);
        let slices: Vec<Vec<usize>> = slices.into_values().collect();
        if last - first + 1 != slices.len() as i64 {
            return None;
        }
        // Slices may differ in extent, and agree if they do wherever both have a position.
        let agree = |a: usize, b: usize| {
            let mut other = slices[b].iter().copied().peekable();
            slices[a].iter().all(|&index| {
                while other.next_if(|&twin| rest(twin).lt(rest(index))).is_some() {}
                other
                    .peek()
                    .is_none_or(|&twin| values[twin] == values[index] || rest(twin).ne(rest(index)))
            })
        };
        let is_side = key.text.starts_with('(');
        let (start, period) = if is_side { (1, 1) } else { repeat(slices.len(), agree)? };

        let number = |slice: usize| first + slice as i64;
        let twin = |slice: usize| start + (slice + period - start % period) % period;
        let odd: Vec<usize> = (0..start).filter(|&slice| !agree(slice, twin(slice))).collect();
        let most = MOST_EXCEPTIONS * if period > 1 { BEFORE_A_REPEAT } else { 1 };
        if !self.is_proved && odd.chunk_by(|a, b| a + 1 == *b).count() > most {
            return None;
        }
        let mut cases = vec![String::new(); period];
        for slice in start..start + period {
            let alike = slices[slice..].iter().step_by(period).flatten().copied().collect();
            cases[number(slice).rem_euclid(period as i64) as usize] =
                self.formula(alike, others)?;
        }
        let own =
            |&slice: &usize| Some((number(slice), self.formula(slices[slice].clone(), others)?));
        let exceptions = grouped(odd.iter().map(own).collect::<Option<Vec<_>>>()?);
        let usual = self.by_remainder(&key.text, cases);
        Some(exceptions.into_iter().rfold(usual, |usual, (numbers, then)| {
            choice(among(&key.text, &numbers, [first, last]), then, usual)
        }))
    }

    fn by_remainder(&self, key: &str, cases: Vec<String>) -> String {
        let remainder = format!("mod({key}, {})", cases.len());
        let run = cases.iter().take_while(|case| *case == "0").count();
        let counts_up = (1..cases.len()).contains(&run)
            && cases.iter().enumerate().all(|(rest, case)| *case == (rest / run).to_string());
        match run {
            1 if counts_up => remainder,
            _ if counts_up => format!("floor({remainder} / {run})"),
            _ => by_cases(&remainder, cases, self.sample.is_condition),
        }
    }
}

/// The preperiod and the period with the least sum, if that is at most a third of `count`.
fn repeat(count: usize, agree: impl Fn(usize, usize) -> bool) -> Option<(usize, usize)> {
    // A long constant tail agrees at every distance, and is not worth scanning for each.
    let mut effort = 64 * count + (1 << 22);
    let (mut best, mut most) = (None, count / 3);
    for period in (1..).take(count / 3) {
        if period > most {
            break;
        }
        // A break where the preperiod has to end shows soonest that this is no better.
        if !agree(most - period, most) {
            continue;
        }
        let start = (0..count - period).rfind(|&n| !agree(n, n + period)).map_or(0, |n| n + 1);
        if start + period <= most {
            (best, most) = (Some((start, period)), start + period - 1);
        }
        let Some(left) = effort.checked_sub(count - period - start) else { break };
        effort = left;
    }
    best
}

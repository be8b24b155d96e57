//! Rules that fit a map: tabulate, spot the pattern, and try it further out.
//!
//! A game is tabulated at least twice as far as was asked. `periodic`, `cover`, `piecewise` and
//! `recurrence` see only the near half, and each proposes formulas, from the `terms` that they
//! share. The shortest is the guess, if its text, parsed anew, is right on the whole `grid`.

mod axis;
mod built_in;
mod cover;
mod grid;
mod periodic;
mod piecewise;
mod recurrence;
mod terms;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use axis::Axis;
pub(crate) use grid::Tabulate;

use crate::budget::Budget;
use crate::error::Result;
use grid::{Grid, Sample};
use terms::Terms;

/// The most positions on which conditions are combined, and on which a period is sought.
const MOST_FITTED: usize = 4096;
const MOST_PERIODIC: usize = 1 << 18;
/// A rule that was checked on fewer positions says too little to be shown.
const FEWEST_CHECKED: usize = 64;
/// The most positions, or runs of them, that a conjecture may list as exceptions.
const MOST_EXCEPTIONS: usize = 6;

/// What a rule tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Lost,
    Drawn,
    Grundy,
}

/// A formula of a map's columns that was right wherever it was tried.
#[derive(Debug)]
pub(crate) struct Guess {
    pub rule: String,
    /// Its less obvious parts, in words.
    pub glosses: Vec<String>,
    /// Why it holds everywhere, if that is known.
    pub proof: Option<String>,
}

/// The guesses about a map, and how far they were tried.
#[derive(Debug)]
pub(crate) struct Guesses {
    pub checked: Vec<Axis>,
    /// The Grundy values, or else the lost positions and, if there are any, the drawn ones.
    pub rules: Vec<(Subject, Option<Guess>)>,
}

/// What is known of a game besides its map.
#[derive(Default)]
pub(crate) struct Theory {
    /// A check must be so wide, to see every move at work and a proved period come round.
    width: u64,
    /// Why the values repeat within an eighth of that width. Two sequences that repeat and agree
    /// for as long as their preperiods and both periods agree for ever (Fine and Wilf).
    period: Option<String>,
    /// A theorem as a formula, whose numbers may be too large for any map to show.
    law: Option<String>,
    /// Why a rule holds, for those that restate a theorem.
    proofs: Vec<(String, String)>,
}

/// Guesses the rules of any game whose positions are whole numbers along some axes.
pub(crate) fn guess(
    theory: &Theory,
    asked: &[Axis],
    grundy: bool,
    game: &mut dyn Tabulate,
    budget: &Budget,
) -> Result<Guesses> {
    let grid = Grid::around(asked, theory.width, game, budget)?;
    let subjects: &[Subject] = match grundy {
        true => &[Subject::Grundy],
        false if grid.has(Subject::Drawn) => &[Subject::Lost, Subject::Drawn],
        false => &[Subject::Lost],
    };
    let rules = subjects.iter().map(|&subject| Ok((subject, fit(&grid, subject, theory, budget)?)));
    Ok(Guesses { rules: rules.collect::<Result<_>>()?, checked: grid.axes })
}

fn fit(grid: &Grid, subject: Subject, theory: &Theory, budget: &Budget) -> Result<Option<Guess>> {
    let Proposals { mut rules, glosses } = propose(grid, subject, theory, budget)?;
    rules.sort_by_key(String::len);
    for rule in rules {
        let glosses = glosses.iter().filter(|(part, _)| rule.contains(part));
        let glosses = glosses.map(|(_, words)| words.clone()).collect();
        let rule = text::with_lets(rule, &grid.axes);
        if grid.obeys(&rule, subject, budget)? {
            let restated = theory.proofs.iter().find(|(statement, _)| *statement == rule);
            let proof = restated.map(|(_, why)| why).or(theory.period.as_ref()).cloned();
            return Ok(Some(Guess { rule, glosses, proof }));
        }
    }
    Ok(None)
}

#[derive(Default)]
struct Proposals {
    rules: Vec<String>,
    /// Parts that a rule may have, and what they mean.
    glosses: Vec<(String, String)>,
}

fn propose(grid: &Grid, subject: Subject, theory: &Theory, budget: &Budget) -> Result<Proposals> {
    if let Some(law) = &theory.law {
        return Ok(Proposals { rules: vec![law.clone()], glosses: Vec::new() });
    }
    if grid.len() < FEWEST_CHECKED {
        return Ok(Proposals::default());
    }
    let sample = Sample::of(grid, subject, MOST_FITTED);
    let long = (sample.columns.len() == 1).then(|| Sample::of(grid, subject, MOST_PERIODIC));
    let mut rules = periodic::rules(long.as_ref().unwrap_or(&sample), theory.period.is_some());
    if theory.period.is_some() {
        return Ok(Proposals { rules, glosses: Vec::new() });
    }
    let terms = Terms::of(&sample);
    let mut glosses = Vec::new();
    if subject == Subject::Grundy {
        rules.extend(piecewise::rules(&sample, &terms));
    } else {
        rules.extend(cover::rules(&sample, &terms, budget)?);
        if let Some((rule, words)) = long.as_ref().and_then(recurrence::rule) {
            rules.push(rule.clone());
            glosses.push((rule, words));
        }
    }
    glosses.extend(terms.glosses);
    Ok(Proposals { rules, glosses })
}

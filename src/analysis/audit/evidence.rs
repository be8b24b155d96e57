//! Sums up the draws of a log, and weighs them.
//!
//! Two tests share alpha. One chi-square over all sites sees many small faults together. It has to
//! pool what is rare, so each row's total is also held to a bound that needs no pooling. Small counts
//! of independent picks have exact tails.

use std::collections::{BTreeMap, BTreeSet};

use super::exact;
use super::model::{Draw, Site};
use super::report::{About, Reason};
use super::statistics::{ChiSquare, Trials, is_enough};
use crate::analysis::phrases::row_called;
use crate::error::brief;
use crate::number::Wide;
use crate::number::digits::{percent, rounded};
use crate::table::Checked;

/// The part of alpha that goes to the chi-square, when both tests are made.
const CHI_SQUARE_SHARE: f64 = 0.75;

/// What a test is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Row(usize, usize),
    /// That a table takes no row.
    Nothing(usize),
    Count(usize, usize),
    /// An outcome's total, in a log that has only totals.
    Total(usize),
}

#[derive(Default)]
pub(super) struct Evidence {
    pub(super) chi_square: ChiSquare,
    /// In bands of like chances, since pity that is too flat is too high in one and too low in
    /// another. A band's odds lie within a factor of 2.
    trials: BTreeMap<Topic, BTreeMap<i32, Trials>>,
    counts: BTreeMap<Topic, ChiSquare>,
    /// The sites at which something was left to chance, and whether any had to be pooled.
    sites: usize,
    is_pooled: bool,
    /// Whether the counts are of whole picks, none of which bears on another's chances.
    pub(super) are_independent: bool,
    /// Whether no result decides how often a site is drawn at.
    is_flat: bool,
    /// The first site's exact p-value, if it has one.
    exact: Option<f64>,
    /// The totals to which one roll can add more than 1.
    uneven: BTreeSet<Topic>,
}

/// One test of one topic.
struct Test {
    topic: Topic,
    p_value: f64,
    /// With whether they are only one band of the topic's.
    trials: Option<(Trials, bool)>,
}

pub(super) struct Weighed {
    pub(super) p_value: f64,
    /// Whether the log is long enough to say that it fits.
    pub(super) is_enough: bool,
    /// If the p-value is at most alpha, what is off.
    pub(super) reasons: Vec<Reason>,
}

impl Evidence {
    pub(super) fn new(are_independent: bool, is_flat: bool) -> Self {
        Self { are_independent, is_flat, ..Self::default() }
    }

    pub(super) fn add_site(&mut self, site: &Site) {
        let cells = || {
            let cells = site.seen.iter().copied().zip(site.chances.iter().copied()).enumerate();
            cells.filter(|(_, (_, chance))| *chance > 0.0)
        };
        let (draws, ways) = (cells().map(|(_, (seen, _))| seen).sum::<f64>(), cells().count());
        if ways < 2 || draws == 0.0 {
            return;
        }
        let chi_square = ChiSquare::of(cells().map(|(_, (seen, chance))| (seen, draws * chance)));
        self.chi_square.add(chi_square);
        if self.sites == 0 && self.are_independent && self.is_flat {
            let counts = cells().map(|(_, (seen, chance))| (seen, draws * chance));
            self.exact = exact::p_value(&counts.collect::<Vec<_>>());
        }
        self.sites += 1;
        self.is_pooled |= cells().any(|(_, (_, chance))| !is_enough(draws * chance));
        let first = match site.draw {
            Draw::Rows(first) => first,
            Draw::Count(row) => {
                return self
                    .counts
                    .entry(Topic::Count(site.table, row))
                    .or_default()
                    .add(chi_square);
            }
        };
        for (cell, (seen, chance)) in cells() {
            let topic = match cell + 1 == site.chances.len() {
                // With one row, nothing is that row's miss.
                true if ways == 2 => continue,
                true => Topic::Nothing(site.table),
                false => Topic::Row(site.table, first + cell),
            };
            let others = cells().filter(|&(other, _)| other != cell).map(|(_, cell)| cell);
            let (missed, other_chances) = match chance > 0.5 {
                true => others.fold((0.0, 0.0), |sum, other| (sum.0 + other.0, sum.1 + other.1)),
                false => (draws - seen, 1.0 - chance),
            };
            let (expected, expected_misses) = (draws * chance, draws * other_chances);
            let band = libm::ilogb(chance / other_chances);
            let trials = Trials { seen, expected, missed, expected_misses };
            self.trials.entry(topic).or_default().entry(band).or_default().add(trials);
        }
    }

    /// Adds an outcome's total. Totals of one roll depend on each other, so they make no
    /// chi-square together.
    pub(super) fn add_total(&mut self, outcome: usize, trials: Trials, is_one_at_most: bool) {
        self.uneven.extend((!is_one_at_most).then_some(Topic::Total(outcome)));
        self.trials.insert(Topic::Total(outcome), [(0, trials)].into());
        self.is_pooled = true;
    }

    fn tests(&self) -> Vec<Test> {
        let mut tests = Vec::new();
        for (&topic, bands) in &self.trials {
            let mut whole = Trials::default();
            bands.values().for_each(|&band| whole.add(band));
            let is_binomial = self.are_independent && !self.uneven.contains(&topic);
            let p_value = |of: Trials| {
                let results = [(of.seen, of.expected), (of.missed, of.expected_misses)];
                is_binomial.then(|| exact::doubled_tail(results)).flatten().unwrap_or(of.p_value())
            };
            let bands = bands.values().filter(|_| bands.len() > 1).map(|&band| (band, true));
            tests.extend([(whole, false)].into_iter().chain(bands).map(|(trials, is_band)| Test {
                topic,
                p_value: p_value(trials),
                trials: Some((trials, is_band)),
            }));
        }
        let counts = self.counts.iter().filter(|(_, sum)| sum.degrees > 0);
        tests.extend(counts.map(|(&topic, sum)| Test {
            topic,
            p_value: sum.cautious_p_value(),
            trials: None,
        }));
        tests
    }

    pub(super) fn weigh(&self, rules: &Checked, alpha: f64) -> Weighed {
        let mut tests = self.tests();
        let adjusted = |test: &Test, tests: usize| (test.p_value * tests as f64).min(1.0);
        let least = tests.iter().map(|test| adjusted(test, tests.len())).fold(1.0, f64::min);
        let together = |chi_square: f64| match self.chi_square.degrees {
            0 => least,
            _ if self.sites == 1 && !self.is_pooled => chi_square,
            _ => (chi_square / CHI_SQUARE_SHARE).min(least / (1.0 - CHI_SQUARE_SHARE)).min(1.0),
        };
        let textbook = together(self.chi_square.p_value());
        let cautious = together(self.chi_square.cautious_p_value());
        let p_value = match self.exact.filter(|_| self.sites == 1 && self.are_independent) {
            Some(exact) => exact,
            None if textbook <= alpha && alpha < cautious => cautious,
            None => textbook,
        };
        let is_enough = self.chi_square.degrees > 0
            || (self.sites == 0 && !self.is_pooled)
            || tests.iter().any(|test| test.trials.is_some_and(|(trials, _)| trials.are_enough()));
        // P-values run out at 1e-308, and surprise goes on.
        let surprise =
            |test: &Test| test.trials.map_or(-libm::log(test.p_value), |(of, _)| of.surprise());
        tests.sort_by(|a, b| surprise(b).total_cmp(&surprise(a)));
        let mut told = BTreeSet::new();
        let off = tests.iter().enumerate().filter(|&(rank, test)| {
            p_value <= alpha
                && (rank == 0 || adjusted(test, tests.len()) <= alpha)
                && told.insert(test.topic)
        });
        Weighed { p_value, is_enough, reasons: off.map(|(_, test)| test.reason(rules)).collect() }
    }
}

impl Test {
    fn reason(&self, rules: &Checked) -> Reason {
        let (about, called) = match self.topic {
            Topic::Row(table, row) | Topic::Count(table, row) => {
                (About::row(&rules.tables[table].rows[row]), row_called(rules, table, row))
            }
            Topic::Nothing(table) => {
                (About::Nothing, format!("nothing in table `{}`", brief(&rules.table_names[table])))
            }
            Topic::Total(outcome) => {
                (About::Outcome(outcome), format!("`{}`", brief(&rules.outcome_names[outcome])))
            }
        };
        let Some((trials, is_band)) = self.trials else {
            return Reason {
                about,
                sentence: format!("the counts of {called} do not follow its dice"),
            };
        };
        let way = if trials.seen > trials.expected { "often" } else { "seldom" };
        let draws = trials.seen + trials.missed;
        let rate = |times: f64| percent(Wide::floored(times / draws), 4);
        let sentence = match self.topic {
            Topic::Total(_) => {
                let times = Wide::from(trials.seen).over(Wide::floored(trials.expected));
                let times = rounded(times.unwrap_or(f64::INFINITY.into()), 3);
                format!("{called} comes too {way}: {times} times as much as it should")
            }
            _ => format!(
                "{called} comes too {way}: {} of {} picks{}, where {} is expected",
                rate(trials.seen),
                draws.round(),
                if is_band { " with like memory" } else { "" },
                rate(trials.expected),
            ),
        };
        Reason { about, sentence }
    }
}

//! What a roll's formulas read, in the loose numbers of sketches and, where those fail, exactly.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::formula::{Loose, Sketch};
use crate::number::{Arithmetic, Ratio};
use crate::table::pick::{Fix, Fixes};
use crate::table::rules::{Expr, Input};
use crate::table::values::Values;

/// The values of a scenario.
#[derive(Clone)]
pub(super) struct Stats {
    /// By stat. A [`VaryingTable`](super::VaryingTable) keeps the bases that it is given after them.
    loose: Vec<Loose>,
    /// For a stat that changes, this is up to date only while its loose value is unknown.
    exact: Vec<Ratio>,
    /// By stat, whether it changes from roll to roll.
    pub changing: Vec<bool>,
    fixes: FxHashMap<usize, Fixes<Ratio>>,
    loose_fixes: FxHashMap<usize, Fixes<Loose>>,
}

impl Stats {
    pub fn new(values: &Values<Ratio>) -> Self {
        let mut stats = Self {
            loose: values.stats.iter().map(Loose::of).collect(),
            exact: values.stats.clone(),
            changing: vec![false; values.stats.len()],
            fixes: FxHashMap::default(),
            loose_fixes: FxHashMap::default(),
        };
        stats.set_fixes(values.fixes.clone());
        stats
    }

    /// Makes room for a value that is no stat, and gives its number.
    pub fn add(&mut self) -> usize {
        self.loose.push(Loose::zero());
        self.exact.push(Ratio::ZERO);
        self.loose.len() - 1
    }

    #[inline]
    pub fn set(&mut self, stat: usize, value: Ratio) {
        if !self.set_loosely(stat, Loose::of(&value)) {
            self.exact[stat] = value;
        }
    }

    /// Says whether that was enough. If not, [`set`](Self::set) must follow.
    #[inline]
    pub fn set_loosely(&mut self, stat: usize, value: Loose) -> bool {
        self.loose[stat] = value;
        value.is_known()
    }

    pub fn set_fixes(&mut self, fixes: FxHashMap<usize, Fixes<Ratio>>) {
        let loosen = |fixes: &[Fix<Ratio>]| {
            fixes
                .iter()
                .map(|fix| Fix { rows: fix.rows.clone(), chance: Loose::of(&fix.chance) })
                .collect()
        };
        let loose = fixes.iter().map(|(&table, Fixes { pins, adjustments })| {
            (table, Fixes { pins: loosen(pins), adjustments: loosen(adjustments) })
        });
        (self.loose_fixes, self.fixes) = (loose.collect(), fixes);
    }

    #[inline]
    pub fn fixes(&self, table: usize) -> Option<&Fixes<Loose>> {
        self.loose_fixes.get(&table)
    }

    /// What a sketch reads in a table whose own memory is `memory`.
    #[inline]
    pub fn inputs<'a>(&'a self, memory: &'a [u64]) -> impl Fn(Input) -> Loose + 'a {
        |input| match input {
            Input::Stat(stat) => self.loose[stat],
            Input::Since(slot) => Loose::whole(memory[slot] as i64),
        }
    }

    pub fn ratio(&self, stat: usize) -> Ratio {
        self.loose[stat].ratio().unwrap_or_else(|| self.exact[stat].clone())
    }

    /// Every stat's value.
    pub fn ratios(&self) -> Cow<'_, [Ratio]> {
        match self.changing.contains(&true) {
            true => (0..self.changing.len()).map(|stat| self.ratio(stat)).collect(),
            false => Cow::Borrowed(&self.exact),
        }
    }

    /// The values that a plain pick reads, for one table.
    pub fn values(&self, table: usize) -> Values<Ratio> {
        let fixes = self.fixes.get(&table).map(|fixes| (table, fixes.clone()));
        Values { stats: self.ratios().into_owned(), fixes: fixes.into_iter().collect() }
    }

    /// Whether it reads a stat that changes.
    pub fn move_with(&self, expr: &Expr) -> bool {
        expr.inputs()
            .into_iter()
            .any(|input| matches!(input, Input::Stat(stat) if self.changing[stat]))
    }

    pub fn sketch(&self, expr: &Expr) -> Sketch<Input> {
        match expr {
            Expr::Plain(plain) => Sketch::number(plain),
            Expr::Formula(formula) => formula.sketch(&|input| match input {
                Input::Stat(stat) if !self.changing[stat] => Some(self.exact[stat].clone()),
                _ => None,
            }),
        }
    }
}

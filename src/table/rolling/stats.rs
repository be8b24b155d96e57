//! What a roll's formulas read, as 64-bit fractions and, where those overflow, exactly.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::formula::Compiled;
use crate::number::{Arithmetic, Fraction64, Ratio};
use crate::table::pick::{Fix, Fixes, Pick};
use crate::table::rules::{Checked, Expr, Operand};
use crate::table::values::Values;

/// The values of a scenario.
#[derive(Clone)]
pub(super) struct Stats {
    /// By stat. A [`VaryingTable`](super::VaryingTable) keeps the bases that it is given after them.
    fractions: Vec<Fraction64>,
    /// For a stat that changes, this is up to date only while its fraction is unknown.
    exact: Vec<Ratio>,
    /// By stat, whether it changes from roll to roll.
    pub changing: Vec<bool>,
    fixes: FxHashMap<usize, Fixes<Ratio>>,
    fraction_fixes: FxHashMap<usize, Fixes<Fraction64>>,
}

impl Stats {
    pub fn new(values: &Values<Ratio>) -> Self {
        let mut stats = Self {
            fractions: values.stats.iter().map(Fraction64::of).collect(),
            exact: values.stats.clone(),
            changing: vec![false; values.stats.len()],
            fixes: FxHashMap::default(),
            fraction_fixes: FxHashMap::default(),
        };
        stats.set_fixes(values.fixes.clone());
        stats
    }

    /// Makes room for a value that is no stat, and gives its number.
    pub fn add(&mut self) -> usize {
        self.fractions.push(Fraction64::zero());
        self.exact.push(Ratio::ZERO);
        self.fractions.len() - 1
    }

    #[inline]
    pub fn set(&mut self, stat: usize, value: Ratio) {
        if !self.set_fraction(stat, Fraction64::of(&value)) {
            self.exact[stat] = value;
        }
    }

    /// Says whether that was enough. If not, [`set`](Self::set) must follow.
    #[inline]
    pub fn set_fraction(&mut self, stat: usize, value: Fraction64) -> bool {
        self.fractions[stat] = value;
        value.is_known()
    }

    pub fn set_fixes(&mut self, fixes: FxHashMap<usize, Fixes<Ratio>>) {
        let fix =
            |fix: &Fix<_>| Fix { rows: fix.rows.clone(), chance: Fraction64::of(&fix.chance) };
        let narrow = |fixes: &[Fix<Ratio>]| fixes.iter().map(fix).collect();
        let fractions = fixes.iter().map(|(&table, Fixes { pins, adjustments })| {
            (table, Fixes { pins: narrow(pins), adjustments: narrow(adjustments) })
        });
        (self.fraction_fixes, self.fixes) = (fractions.collect(), fixes);
    }

    #[inline]
    pub fn fixes(&self, table: usize) -> Option<&Fixes<Fraction64>> {
        self.fraction_fixes.get(&table)
    }

    /// What a compiled formula reads in a table whose own memory is `memory`.
    #[inline]
    pub fn inputs<'a>(&'a self, memory: &'a [u64]) -> impl Fn(Operand) -> Fraction64 + 'a {
        |input| match input {
            Operand::Stat(stat) => self.fractions[stat],
            Operand::Since(slot) => Fraction64::whole(memory[slot] as i64),
        }
    }

    pub fn ratio(&self, stat: usize) -> Ratio {
        self.fractions[stat].ratio().unwrap_or_else(|| self.exact[stat].clone())
    }

    /// Every stat's value.
    pub fn ratios(&self) -> Cow<'_, [Ratio]> {
        match self.changing.contains(&true) {
            true => (0..self.changing.len()).map(|stat| self.ratio(stat)).collect(),
            false => Cow::Borrowed(&self.exact),
        }
    }

    /// The plain pick of a table whose own memory is `memory`.
    pub fn pick<W>(&self, rules: &Checked, table: usize, memory: &[u64]) -> Result<Pick<W>>
    where
        W: Arithmetic + From<Ratio>,
    {
        let fixes =
            self.fixes.get(&table).map(|fixes| (table, fixes.clone())).into_iter().collect();
        Values { stats: self.ratios().into_owned(), fixes }.pick(rules, table, memory)
    }

    /// The value of an input that is the same on every roll.
    fn constant(&self, input: Operand) -> Option<Ratio> {
        match input {
            Operand::Stat(stat) => (!self.changing[stat]).then(|| self.exact[stat].clone()),
            Operand::Since(_) => None,
        }
    }

    /// Whether all that it reads is the same on every roll.
    pub fn is_constant(&self, expr: &Expr) -> bool {
        expr.inputs().into_iter().all(|input| self.constant(input).is_some())
    }

    /// Whether all that it reads is constant, or is in its table's own memory.
    pub fn follows_own_memory(&self, expr: &Expr) -> bool {
        expr.inputs().into_iter().all(|input| match input {
            Operand::Stat(stat) => !self.changing[stat],
            Operand::Since(_) => true,
        })
    }

    pub fn compile(&self, expr: &Expr) -> Compiled<Operand> {
        match expr {
            Expr::Plain(plain) => Compiled::number(plain),
            Expr::Formula(formula) => formula.compile(&|input| self.constant(input)),
        }
    }

    pub fn compile_or_zero(&self, expr: Option<&Expr>) -> Compiled<Operand> {
        expr.map_or(Compiled::number(&Ratio::ZERO), |expr| self.compile(expr))
    }
}

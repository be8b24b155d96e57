//! What a roll's formulas read, as 64-bit fractions and, where those overflow, exactly.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::formula::{Compiled, Formula};
use crate::number::{Arithmetic, Fraction64, Ratio};
use crate::table::memory::Frame;
use crate::table::pick::{Fix, Fixes, Pick};
use crate::table::rules::{Checked, Expr, Operand};
use crate::table::scenario::Setting;
use crate::table::values::Values;

/// The values of a scenario.
#[derive(Clone)]
pub(super) struct Stats {
    /// By stat. A [`VaryingTable`](super::VaryingTable) keeps the bases that it is given after them.
    fractions: Vec<Fraction64>,
    /// For a stat that changes, this is up to date only while its fraction is unknown.
    exact: Vec<Ratio>,
    /// By variable, where a new player's starts. It is empty if no start reads stats.
    pub starts: Box<[i64]>,
    /// By stat, whether it changes from roll to roll.
    pub changing: Vec<bool>,
    fixes: FxHashMap<usize, Fixes<Ratio>>,
    fraction_fixes: FxHashMap<usize, Fixes<Fraction64>>,
}

impl Stats {
    pub fn new(Setting { rules, values, starts, .. }: &Setting) -> Self {
        let reads_stats = rules.0.variables.iter().any(|variable| variable.start.plain().is_none());
        let mut stats = Self {
            fractions: values.stats.iter().map(Fraction64::of).collect(),
            exact: values.stats.clone(),
            starts: if reads_stats { starts.clone() } else { Box::default() },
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
        self.live_inputs(memory, &[], &[])
    }

    /// The same for a row's count, amounts and steps.
    #[inline]
    pub fn live_inputs<'a>(
        &'a self,
        entry: &'a [u64],
        variables: &'a [u64],
        locals: &'a [Ratio],
    ) -> impl Fn(Operand) -> Fraction64 + 'a {
        |input| match input {
            Operand::Stat(stat) => self.fractions[stat],
            Operand::Since(slot) => Fraction64::whole(entry[slot].cast_signed()),
            Operand::Entered(entered) => Fraction64::whole(Frame::copy_of(entered, entry)),
            Operand::Variable(variable) => Fraction64::whole(variables[variable].cast_signed()),
            Operand::Local(local) => Fraction64::of(&locals[local]),
        }
    }

    #[inline]
    pub fn fraction(&self, stat: usize) -> Fraction64 {
        self.fractions[stat]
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
        self.values(table).pick(rules, table, memory)
    }

    /// All that a table's plain pick reads.
    pub fn values(&self, table: usize) -> Values<Ratio> {
        let fixes = self.fixes.get(&table).map(|fixes| (table, fixes.clone()));
        Values { stats: self.ratios().into_owned(), fixes: fixes.into_iter().collect() }
    }

    /// The value of an input that is the same on every roll.
    fn constant(&self, input: Operand) -> Option<Ratio> {
        input.stat().filter(|&stat| !self.changing[stat]).map(|stat| self.exact[stat].clone())
    }

    /// Whether all that it reads is the same on every roll.
    pub fn is_constant(&self, expr: &Expr) -> bool {
        expr.inputs().into_iter().all(|input| self.constant(input).is_some())
    }

    /// Whether all that it reads is constant, or is in its table's own memory.
    pub fn follows_own_memory(&self, expr: &Expr) -> bool {
        expr.inputs().into_iter().all(|input| match input {
            Operand::Stat(stat) => !self.changing[stat],
            Operand::Since(_) | Operand::Entered(_) => true,
            Operand::Variable(_) | Operand::Local(_) => false,
        })
    }

    pub fn compile(&self, expr: &Expr) -> Compiled<Operand> {
        match expr {
            Expr::Plain(plain) => Compiled::number(plain),
            Expr::Formula(formula) => self.compile_formula(formula),
        }
    }

    pub fn compile_formula(&self, formula: &Formula<Operand>) -> Compiled<Operand> {
        formula.compile(&|input| self.constant(input))
    }

    pub fn compile_or_zero(&self, expr: Option<&Expr>) -> Compiled<Operand> {
        expr.map_or(Compiled::number(&Ratio::ZERO), |expr| self.compile(expr))
    }
}

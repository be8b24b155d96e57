//! Rules that have been checked. Nothing later checks them again.

use std::fmt;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Written;
use super::memory::{Frame, Layout, Slot};
use super::mode::{Mode, NoRepeats};
use crate::error::{Error, Result, brief};
use crate::formula::{Assignment, Distribution, Formula, List, Reach};
use crate::number::{Ratio, Scalar};
use crate::place::Place;

/// A game's stats, buffs and tables, checked and immutable.
///
/// Clones share one copy, and threads may share it too. To roll or to analyse a table, choose
/// stats and buffs with [`scenario`](Self::scenario).
///
/// ```
/// use oddsmith::{Budget, Player, Ratio, Rules, Stream};
///
/// let rules = Rules::from_toml(
///     r#"
///     stats = { crit = "30%" }
///     [tables.attack]
///     rows = [{ outcome = "crit", chance = "crit" }, { outcome = "hit", chance = "rest" }]
///     "#,
/// )?;
/// let attack = rules.scenario().set("crit", "35%").build()?.table("attack")?;
///
/// let odds = attack.odds(&Budget::default())?;
/// assert_eq!(odds.outcomes()[1].chance().exact(), Some(&Ratio::percent(65)));
///
/// let mut player = Player::new(Stream::new(42));
/// assert_eq!(attack.roll(&mut player)?.got("hit"), 1);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
pub struct Rules(pub(crate) Arc<Checked>);

/// Stats, buffs, tables and outcomes are known by their indices here.
#[derive(Default)]
pub(crate) struct Checked {
    pub(crate) stat_names: Index,
    pub(crate) buff_names: Index,
    pub(crate) table_names: Index,
    pub(crate) outcome_names: Index,
    pub(crate) variable_names: Index,
    /// Those of all rows and tables.
    pub(crate) labels: Index,
    pub(crate) stats: Vec<Stat>,
    /// By name. Their items are stats.
    pub(crate) lists: FxHashMap<Arc<str>, Arc<List<Operand>>>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) buffs: Vec<Buff>,
    pub(crate) tables: Vec<TableRules>,
    /// Each stat comes after those that it reads.
    pub(crate) stat_order: Vec<usize>,
    /// Each table comes after those that it rolls.
    pub(crate) table_order: Vec<usize>,
    pub(crate) layout: Layout,
    pub(crate) allow: Vec<Written>,
}

/// Distinct names, numbered in the order in which they first appear.
#[derive(Default)]
pub(crate) struct Index {
    names: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, usize>,
}

impl Index {
    pub(super) fn reserve(&mut self, names: usize) {
        self.names.reserve(names);
        self.numbers.reserve(names);
    }

    pub(super) fn add(&mut self, name: &str) -> usize {
        self.get(name).unwrap_or_else(|| {
            let name: Arc<str> = name.into();
            self.numbers.insert(name.clone(), self.names.len());
            self.names.push(name);
            self.names.len() - 1
        })
    }

    pub(crate) fn get(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The number of a `kind` of thing, such as a "stat", or an error with the nearest name.
    pub(crate) fn find(&self, kind: &str, name: &str) -> Result<usize> {
        self.get(name).ok_or_else(|| {
            let error =
                Error::unknown(format!("there is no {kind} `{}`", brief(name)), name, self.iter());
            if self.names.is_empty() {
                error.cure(format!("these rules have no {kind}s; add it"))
            } else {
                error
            }
        })
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }
}

impl std::ops::Index<usize> for Index {
    type Output = Arc<str>;

    fn index(&self, number: usize) -> &Arc<str> {
        &self.names[number]
    }
}

/// What a name in a formula stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Stat(usize),
    /// A counter, by its index in the table's frame.
    Since(usize),
    /// A variable as it was on entry into the table, by its place in [`Frame::entered`].
    Entered(usize),
    /// A variable as it is now. A pick never reads one.
    Variable(usize),
    /// A local of a row's steps.
    Local(usize),
}

/// A number, or a formula that is not constant.
#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Plain(Ratio),
    Formula(Box<Formula<Operand>>),
}

impl Expr {
    /// The value of one that rolls no dice.
    #[inline]
    pub(crate) fn value<N: Scalar>(&self, inputs: &impl Fn(Operand) -> N) -> Result<N> {
        match self {
            Self::Plain(plain) => Ok(N::of(plain)),
            Self::Formula(formula) => formula.value(inputs),
        }
    }

    /// Every value with its chance.
    pub(crate) fn distribution(&self, inputs: &dyn Fn(Operand) -> Ratio) -> Result<Distribution> {
        match self {
            Self::Plain(plain) => Ok(Distribution::certain(plain.clone())),
            Self::Formula(formula) => formula.distribution(inputs),
        }
    }

    pub(crate) fn reach(&self, inputs: &dyn Fn(Operand) -> Reach) -> Reach {
        match self {
            Self::Plain(plain) => Reach::exactly(plain.clone()),
            Self::Formula(formula) => formula.reach(inputs),
        }
    }

    pub(crate) fn plain(&self) -> Option<&Ratio> {
        if let Self::Plain(plain) = self { Some(plain) } else { None }
    }

    pub(crate) fn formula(&self) -> Option<&Formula<Operand>> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }

    pub(crate) fn is_random(&self) -> bool {
        self.formula().is_some_and(Formula::is_random)
    }

    pub(crate) fn inputs(&self) -> Vec<Operand> {
        self.formula().map_or(Vec::new(), Formula::inputs)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(plain) => plain.fmt(f),
            Self::Formula(formula) => f.write_str(formula.text()),
        }
    }
}

/// What a table's pick reads: the stats, and the values of its frame.
#[inline]
pub(crate) fn inputs<'a, N: Scalar>(
    stats: &'a [N],
    memory: &'a [u64],
) -> impl Fn(Operand) -> N + 'a {
    live_inputs(stats, memory, &[], &[])
}

/// What a row's count, amounts and steps read.
#[inline]
pub(crate) fn live_inputs<'a, N: Scalar>(
    stats: &'a [N],
    entry: &'a [u64],
    variables: &'a [i64],
    locals: &'a [Ratio],
) -> impl Fn(Operand) -> N + 'a {
    move |input| match input {
        Operand::Stat(stat) => stats[stat].clone(),
        Operand::Since(slot) => N::of(&entry[slot].into()),
        Operand::Entered(entered) => N::of(&Frame::copy_of(entered, entry).into()),
        Operand::Variable(variable) => N::of(&variables[variable].into()),
        Operand::Local(local) => N::of(&locals[local]),
    }
}

pub(crate) struct Variable {
    pub(crate) place: Option<Place>,
    pub(crate) start: Expr,
    pub(crate) was: Vec<String>,
}

/// A value that feeds a stat.
#[derive(Clone)]
pub(crate) struct Term {
    pub(crate) expr: Expr,
    /// Whether it was written with a `%` or a `prd`, which a table with `out_of` must not reach.
    pub(crate) percent: bool,
}

pub(crate) struct Stat {
    pub(crate) place: Option<Place>,
    pub(crate) base: Term,
    /// What each buff does to it, in the buffs' order of precedence.
    pub(crate) effects: Vec<(usize, Effect, Term)>,
    /// A table with `out_of`, and a row of it whose chance reads this stat.
    pub(crate) scaled_in: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Add,
    Multiply,
    Set,
}

pub(crate) struct Buff {
    pub(crate) place: Option<Place>,
    pub(crate) group: Option<String>,
    /// Its place among all buffs, by highest rank and then by file order. The least counts.
    pub(crate) precedence: usize,
    pub(crate) pins: Vec<(Target, Expr)>,
}

/// The rows whose chance a pin or an adjustment sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub(crate) table: usize,
    pub(crate) rows: Vec<usize>,
}

pub(crate) struct TableRules {
    pub(crate) place: Option<Place>,
    pub(crate) mode: Mode,
    pub(crate) out_of: Option<Ratio>,
    pub(crate) no_repeats: Option<NoRepeats>,
    pub(crate) label: Option<Box<str>>,
    pub(crate) rows: Vec<Row>,
    pub(crate) frame: Frame,
    pub(crate) was: Vec<String>,
    pub(crate) allow: Vec<Written>,
}

pub(crate) struct Row {
    pub(crate) place: Option<Place>,
    pub(crate) outcome: Option<usize>,
    pub(crate) then: Option<usize>,
    /// The chance or the weight; `None` is `rest`. A plain one is final: `out_of` and clamping
    /// have been applied.
    pub(crate) share: Option<Expr>,
    pub(crate) when: Option<Expr>,
    pub(crate) count: Expr,
    pub(crate) damage: Option<Expr>,
    pub(crate) value: Option<Expr>,
    pub(crate) steps: Box<[Step]>,
    pub(crate) family: Option<Box<str>>,
    pub(crate) label: Option<Box<str>>,
    pub(crate) was: Vec<String>,
    pub(crate) allow: Vec<Written>,
}

pub(crate) enum Step {
    Assign(Box<Assignment<Operand>>),
    /// Puts back the cards, or the taken rows, of this table.
    Refill(usize),
}

impl Step {
    pub(crate) fn assignment(&self) -> Option<&Assignment<Operand>> {
        if let Self::Assign(assignment) = self { Some(assignment) } else { None }
    }
}

/// How often a row is repeated, for a value of its `count`.
pub(crate) fn repeats(count: &Ratio) -> Ratio {
    count.floor().max(Ratio::ZERO)
}

impl Checked {
    /// The list or the lookup of this name, whose items are stats.
    pub(crate) fn list(&self, name: &str) -> Option<&Arc<List<Operand>>> {
        self.lists.get(name)
    }

    /// The stat of this name, or every item of such a list.
    pub(crate) fn stats_called(&self, name: &str) -> Result<Vec<usize>> {
        match self.list(name) {
            Some(list) => Ok(list.items.iter().filter_map(|item| item.stat()).collect()),
            None => Ok(vec![self.stat(name)?]),
        }
    }

    /// `root` and every table that it can roll, each after those that it rolls.
    pub(crate) fn reached(&self, root: usize) -> Vec<usize> {
        let (mut seen, mut reached) = (FxHashSet::default(), Vec::new());
        let mut open = vec![(root, self.tables[root].rows.iter())];
        while let Some((table, rows)) = open.last_mut() {
            match rows.find_map(|row| row.then.filter(|&then| seen.insert(then))) {
                Some(then) => open.push((then, self.tables[then].rows.iter())),
                None => {
                    reached.push(*table);
                    open.pop();
                }
            }
        }
        reached
    }

    /// The outcomes that a roll of `root` names, in the order in which its rows lead to them.
    pub(crate) fn outcomes_of(&self, root: usize) -> Vec<usize> {
        let (mut entered, mut listed) = (FxHashSet::default(), FxHashSet::default());
        listed.reserve(self.tables[root].rows.len());
        let (mut outcomes, mut open) = (Vec::new(), vec![self.tables[root].rows.iter()]);
        while let Some(rows) = open.last_mut() {
            let Some(row) = rows.next() else {
                open.pop();
                continue;
            };
            outcomes.extend(row.outcome.filter(|&outcome| listed.insert(outcome)));
            if let Some(then) = row.then.filter(|&then| entered.insert(then)) {
                open.push(self.tables[then].rows.iter());
            }
        }
        outcomes
    }

    /// A slot as a formula reads it, or else what it is part of.
    pub(crate) fn slot_name(&self, slot: usize) -> String {
        match self.layout[slot] {
            Slot::Since { outcome, .. } => format!("since({})", self.outcome_names[outcome]),
            Slot::Drawn { table, .. } => format!("the bag `{}`", self.table_names[table]),
            Slot::Taken { table, .. } => {
                format!("the set of rows that `{}` has taken", self.table_names[table])
            }
            Slot::Variable { .. } => self.variable_names[slot].to_string(),
            Slot::Entered { variable, .. } => self.slot_name(variable),
        }
    }

    /// The same, with the table that it belongs to.
    pub(crate) fn slot_called(&self, slot: usize) -> String {
        let name = self.slot_name(slot);
        match self.layout[slot] {
            Slot::Since { table, .. } => format!("{name} in table `{}`", self.table_names[table]),
            Slot::Drawn { .. } | Slot::Taken { .. } => name,
            Slot::Variable { .. } | Slot::Entered { .. } => format!("the variable `{name}`"),
        }
    }

    /// A table's counters: the slot of each, and the outcome that resets it.
    pub(crate) fn counters(
        &self,
        table: &TableRules,
    ) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        table.frame.slots().filter_map(|slot| match self.layout[slot] {
            Slot::Since { outcome, .. } => Some((slot, outcome)),
            Slot::Drawn { .. } | Slot::Taken { .. } => None,
            Slot::Variable { .. } | Slot::Entered { .. } => None,
        })
    }

    /// The outcome of this name, which a roll of `root` must be able to name.
    pub(crate) fn outcome_in(&self, root: usize, name: &str) -> Result<usize> {
        let outcomes = self.outcomes_of(root);
        self.outcome_names.get(name).filter(|outcome| outcomes.contains(outcome)).ok_or_else(|| {
            let message =
                format!("table `{}` has no outcome `{}`", self.table_names[root], brief(name));
            Error::unknown(
                message,
                name,
                outcomes.iter().map(|&outcome| &*self.outcome_names[outcome]),
            )
        })
    }
}

impl Rules {
    /// The stats' names, in file order, and then those of the lists' items, such as `up[12]`.
    pub fn stats(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.stat_names.iter()
    }

    /// The names of the state's variables, in file order.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.variable_names.iter()
    }

    /// The buffs' names, in file order.
    pub fn buffs(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.buff_names.iter()
    }

    /// The tables' names, in file order.
    pub fn tables(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.table_names.iter()
    }

    /// Every outcome's name, once, in file order. [`Hit::index`](crate::Hit::index) counts in
    /// this list.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.outcome_names.iter()
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("tables", &self.0.table_names.names).finish_non_exhaustive()
    }
}

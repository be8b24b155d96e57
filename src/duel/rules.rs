//! A duel that has been checked. Each side has its own copy of its formulas, in which `me` and
//! `foe` are resolved.
//!
//! A plan is a duel whose first side keeps the turn until it wins.

use super::draft::DuelDraft;
use crate::analysis::Horizon;
use crate::error::{Error, Result, brief};
use crate::formula::{self, Assignment, Formula, MAX_WHOLE};
use crate::number::Ratio;
use crate::place::Place;
use crate::table::{Checked, Rules, Written};

pub(crate) struct DuelRules {
    pub(crate) draft: DuelDraft,
    pub(super) rules: Rules,
    /// A state has one whole number for each.
    pub(super) variables: Vec<Variable>,
    pub(super) sides: [Side; 2],
    pub(super) is_plan: bool,
    /// The tallies that a plan's score sums. Each action ends by putting them back to 0.
    pub(super) summed: Vec<usize>,
}

pub(super) struct Variable {
    /// What follows `me.`: `hp`, `cooldown.guard`, `uses.potion`, `since.attack.crit`.
    pub(super) name: String,
    pub(super) place: Option<Place>,
    /// None for a shared one.
    pub(super) side: Option<usize>,
    pub(super) kind: Kind,
    /// For a cooldown, its length; for all else, its value at the start, if that is not 0.
    pub(super) amount: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    State,
    /// The side's copy of a variable of the file's `[state]`, by its slot in a player's memory.
    Carried(usize),
    /// One of those on which nothing depends. It is never changed, so it adds no states.
    Tally,
    /// The side's turns, the current one included, in which the action is not yet available.
    Cooldown,
    Uses,
    /// A table's counter, by its slot in a player's memory.
    Since(usize),
    /// The cards drawn from a row of a bag, or a family that a cycle has taken: the slot, and how
    /// many there are.
    Drawn(usize, u64),
    Total(Total),
}

/// What a plan's actions have given so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Total {
    Rolls,
    /// The [`DAMAGE`](crate::table::DAMAGE) or the [`VALUE`](crate::table::VALUE).
    Amount(usize),
    Got(usize),
}

/// The names of a roll's amounts.
pub(super) const AMOUNTS: [&str; 2] = ["damage", "value"];

impl Total {
    pub(super) fn name(self, rules: &Checked) -> String {
        match self {
            Self::Rolls => "rolls".into(),
            Self::Amount(which) => AMOUNTS[which].into(),
            Self::Got(outcome) => format!("got({})", rules.outcome_names[outcome]),
        }
    }
}

impl Kind {
    pub(super) fn slot(self) -> Option<usize> {
        match self {
            Self::Carried(slot) | Self::Since(slot) | Self::Drawn(slot, _) => Some(slot),
            Self::State | Self::Tally | Self::Cooldown | Self::Uses | Self::Total(_) => None,
        }
    }

    /// Whether the file declares it, so that formulas can name it.
    pub(super) fn is_declared(self) -> bool {
        matches!(self, Self::State | Self::Carried(_) | Self::Tally)
    }

    /// Whether steps change it, so that it has no bounds but those that they keep.
    pub(super) fn is_unbounded(self) -> bool {
        matches!(self, Self::State | Self::Carried(_) | Self::Total(_))
    }

    /// `value`, if a variable of this kind can hold it.
    pub(super) fn whole(self, name: &str, value: &Ratio) -> Result<i64> {
        let (most, cure) = match self {
            _ if self.is_declared() || !value.is_integer() => return formula::whole(name, value),
            Self::Total(Total::Amount(_)) => return formula::whole(name, value),
            Self::Drawn(_, cards) => (cards as i64, format!("give a number from 0 to {cards}")),
            _ => (MAX_WHOLE, "give a whole number from 0 to 2^53".into()),
        };
        value.to_i64().filter(|value| (0..=most).contains(value)).ok_or_else(|| {
            Error::invalid(format!("`{}` cannot be {}", brief(name), brief(value))).cure(cure)
        })
    }

    /// The same for a start that a caller gives, if the variable counts in so many `parts` of 1.
    pub(super) fn start(self, name: &str, value: &Ratio, parts: &Ratio) -> Result<i64> {
        let start = self.whole(name, &(value * parts));
        if value.is_integer() { start } else { start.map_err(|it| it.cure("give a whole number")) }
    }
}

/// What a name in a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Variable(usize),
    /// A side's stat. Those that only the side has are numbered after the rules' own.
    Stat(usize, usize),
    /// The base of the stat that the formula replaces, so that buffs do not count twice.
    Base(usize),
    /// What lasts for one action: the roll's damage, a count in it, or a `let`.
    Local(usize),
}

impl Operand {
    pub(super) fn variable(self) -> Option<usize> {
        if let Self::Variable(variable) = self { Some(variable) } else { None }
    }
}

pub(super) type Expr = Formula<Operand>;

/// The variables that a formula reads, with repeats.
pub(super) fn variables_in(formula: &Expr) -> impl Iterator<Item = usize> {
    formula.inputs().into_iter().filter_map(Operand::variable)
}

pub(super) struct Side {
    pub(super) name: Written,
    pub(super) is_scripted: bool,
    /// The names of the stats that only it has.
    pub(super) own_stats: Vec<String>,
    /// Its own bases, each after those that it reads.
    pub(super) stats: Vec<(usize, Expr)>,
    pub(super) each_turn: Steps,
    pub(super) win: Option<Expr>,
    pub(super) actions: Vec<Action>,
    /// What is read apart from play: the ranges of `for`, and then a plan's totals.
    pub(super) apart: Vec<Expr>,
}

pub(super) struct Action {
    /// Its index in the draft.
    pub(super) number: usize,
    /// With the values of its `for`: `throw 3`.
    pub(super) name: String,
    /// That those values lie in the ranges which change in play.
    pub(super) in_range: Vec<Expr>,
    pub(super) when: Option<Expr>,
    pub(super) weight: Option<Expr>,
    /// The variables of these kinds that belong to it.
    pub(super) cooldown: Option<usize>,
    pub(super) uses: Option<usize>,
    pub(super) roll: Option<Roll>,
    pub(super) steps: Steps,
    /// In a plan, the variables that its last steps keep within their horizons, one step each.
    pub(super) merges: Vec<(usize, Horizon)>,
    /// The locals that hold its damage and its value, if its steps name them.
    pub(super) amounts: [Option<usize>; 2],
    pub(super) again: Option<Expr>,
}

pub(super) struct Roll {
    pub(super) table: usize,
    pub(super) with: Vec<(usize, Expr)>,
    /// The local that holds the damage, if that is read.
    pub(super) damage: Option<usize>,
    pub(super) value: Option<usize>,
    /// The outcomes whose counts are read, each with its local.
    pub(super) counts: Vec<(usize, usize)>,
    /// The variables that hold the memory that it reads or writes, each with its slot.
    pub(super) memory: Vec<(usize, usize)>,
    /// The tables that it refills, of those that the side rolls.
    pub(super) refilled: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Steps {
    pub(super) steps: Vec<Assignment<Operand>>,
    /// For each local, how many steps are done once it is last read; past them all for `again`.
    pub(super) lifetimes: Vec<usize>,
}

impl Steps {
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.steps.iter().map(|step| &step.formula)
    }

    /// The variables that they change.
    pub(super) fn targets(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().filter_map(Assignment::variable)
    }
}

impl Side {
    pub(super) fn rolls(&self) -> impl Iterator<Item = &Roll> {
        self.actions.iter().flat_map(|action| &action.roll)
    }

    /// By stat, whether some `with` can change it.
    pub(super) fn varied_stats(&self, rules: &Checked) -> Vec<bool> {
        rules.moved_by(self.rolls().flat_map(|roll| &roll.with).map(|with| with.0))
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &Assignment<Operand>> {
        self.actions.iter().flat_map(|action| &action.steps.steps).chain(&self.each_turn.steps)
    }

    pub(super) fn formulas(&self) -> impl Iterator<Item = &Expr> {
        let stats = self.stats.iter().map(|(_, formula)| formula);
        let of_actions = self.actions.iter().flat_map(Action::formulas);
        stats.chain(&self.win).chain(self.each_turn.formulas()).chain(of_actions).chain(&self.apart)
    }
}

impl Action {
    /// Its steps before those that merge.
    pub(super) fn unmerged(&self) -> &[Assignment<Operand>] {
        &self.steps.steps[..self.steps.steps.len() - self.merges.len()]
    }

    pub(super) fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.conditions().chain(self.steps.formulas())
    }

    /// Its formulas outside its steps.
    pub(super) fn conditions(&self) -> impl Iterator<Item = &Expr> {
        let own = [&self.when, &self.weight, &self.again].into_iter().flatten();
        own.chain(&self.in_range).chain(self.with())
    }

    /// The conditions on which it is available.
    pub(super) fn guards(&self) -> impl Iterator<Item = &Expr> {
        self.when.iter().chain(&self.in_range)
    }

    pub(super) fn with(&self) -> impl Iterator<Item = &Expr> {
        self.roll.iter().flat_map(|roll| &roll.with).map(|(_, formula)| formula)
    }

    /// The variables that hold its roll's memory.
    pub(super) fn memory(&self) -> impl Iterator<Item = usize> {
        self.roll.iter().flat_map(|roll| &roll.memory).map(|&(variable, _)| variable)
    }

    /// The variables that it may change, but for cooldowns.
    pub(super) fn targets(&self) -> impl Iterator<Item = usize> {
        self.steps.targets().chain(self.memory()).chain(self.uses)
    }
}

/// The number of a stat among the rules' and then a side's `own`.
pub(super) fn stat_number(rules: &Checked, own: &[String], name: &str) -> Option<usize> {
    let own = || Some(rules.stat_names.len() + own.iter().position(|own| own == name)?);
    rules.stat_names.get(name).or_else(own)
}

impl DuelRules {
    /// What messages call it.
    pub(super) fn noun(&self) -> &'static str {
        if self.is_plan { "plan" } else { "duel" }
    }

    pub(super) fn stat(&self, side: usize, name: &str) -> Option<usize> {
        stat_number(&self.rules.0, &self.sides[side].own_stats, name)
    }

    /// All that its formulas read.
    pub(super) fn inputs(&self) -> Vec<Operand> {
        (self.sides.iter().flat_map(Side::formulas))
            .chain(self.variables.iter().flat_map(|variable| &variable.amount))
            .flat_map(Expr::inputs)
            .collect()
    }

    pub(super) fn action_name(&self, side: usize, action: usize) -> &str {
        &self.sides[side].actions[action].name
    }

    /// A variable as `side` calls it: `me.hp`, `foe.hp` or `pot`.
    pub(super) fn name_for(&self, side: usize, variable: usize) -> String {
        let Variable { name, side: owner, .. } = &self.variables[variable];
        match owner.filter(|_| !self.is_plan) {
            Some(owner) => format!("{}.{name}", if owner == side { "me" } else { "foe" }),
            None => name.clone(),
        }
    }

    /// The variables in the order in which `side` lists them: its own, its foe's, the shared.
    pub(super) fn listed_for(&self, side: usize) -> impl Iterator<Item = usize> {
        [Some(side), Some(1 - side), None].into_iter().flat_map(move |owner| self.owned_by(owner))
    }

    /// A side's variables, or the shared ones, but for tallies.
    pub(super) fn owned_by(&self, owner: Option<usize>) -> impl Iterator<Item = usize> {
        let all = self.variables.iter().enumerate();
        let owned = all.filter(move |(_, it)| it.side == owner && it.kind != Kind::Tally);
        owned.map(|it| it.0).filter(|variable| !self.summed.contains(variable))
    }

    /// A side's copy of one of the file's variables, unless that is a tally.
    pub(super) fn copy_of(&self, side: usize, slot: usize) -> Option<usize> {
        self.variables.iter().position(|it| it.side == Some(side) && it.kind == Kind::Carried(slot))
    }

    /// The side that `me`, `foe` or a side's name stands for, seen from the first side, and what
    /// follows the dot; or else the whole path.
    pub(super) fn split_side<'a>(&self, path: &'a str) -> (Option<usize>, &'a str) {
        let names =
            [(0, &*self.sides[0].name.text), (1, &self.sides[1].name.text), (0, "me"), (1, "foe")];
        let split = |(side, name)| Some((Some(side), path.strip_prefix(name)?.strip_prefix('.')?));
        names.into_iter().find_map(split).unwrap_or((None, path))
    }
}

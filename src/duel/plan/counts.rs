//! What can be told beforehand of a plan's totals and variables: which only rise, how finely they
//! count, and from where on their values are alike.

use crate::analysis::Horizon;
use crate::duel::rules::{Action, DuelRules, Expr, Kind, Operand, Total, variables_in};
use crate::formula::{Assignment, Reach, common_multiple, common_period, horizon};
use crate::number::Ratio;
use crate::table::{self, Checked, Row};

pub(super) struct Counts<'a> {
    duel: &'a DuelRules,
    stats: &'a [Ratio],
    /// By stat, whether some `with` can change it.
    is_varied: Vec<bool>,
    /// Those of all the tables that can be rolled.
    rows: Vec<&'a Row>,
}

/// Whether a step, or the roll, of an action changes a variable of the file.
pub(super) fn changes(action: &Action, variable: usize, rules: &Checked) -> bool {
    let tables = action.roll.iter().flat_map(|roll| rules.reached(roll.table));
    let of_rows = tables.flat_map(|it| &rules.tables[it].rows).flat_map(Row::assigned_variables);
    action.steps.targets().chain(of_rows).any(|changed| changed == variable)
}

/// Whether a step leaves something that was not below 0 so.
fn keeps_sign<V: Copy>(step: &Assignment<V>, inputs: &dyn Fn(V) -> Reach) -> bool {
    step.reach(&Reach::other_counter(), step.formula.reach(inputs)).is_at_least(&Ratio::ZERO)
}

impl<'a> Counts<'a> {
    /// A plan's first variables are the file's, so a table's steps name them by the same numbers.
    pub(super) fn new(duel: &'a DuelRules, stats: &'a [Ratio]) -> Self {
        let (rules, side) = (&*duel.rules.0, &duel.sides[0]);
        let rows = side.tables(rules).into_iter().flat_map(|it| &rules.tables[it].rows).collect();
        Self { duel, stats, is_varied: side.varied_stats(rules), rows }
    }

    fn actions(&self) -> &'a [Action] {
        &self.duel.sides[0].actions
    }

    /// The value of an input that never changes.
    pub(super) fn known(&self, input: Operand) -> Option<Ratio> {
        if let Operand::Stat(_, stat) = input { Some(self.stats[stat].clone()) } else { None }
    }

    fn known_in_row(&self, input: table::Operand) -> Option<Ratio> {
        input.stat().filter(|&stat| !self.is_varied[stat]).map(|stat| self.stats[stat].clone())
    }

    pub(super) fn reach(&self, input: Operand) -> Reach {
        match input {
            Operand::Variable(it)
                if matches!(
                    self.duel.variables[it].kind,
                    Kind::Total(Total::Rolls | Total::Got(_))
                ) =>
            {
                Reach::other_counter()
            }
            _ => self.known(input).map_or(Reach::between(None, None), Reach::exactly),
        }
    }

    fn reach_in_row(&self, input: table::Operand) -> Reach {
        match input {
            table::Operand::Since(_) => Reach::other_counter(),
            _ => self.known_in_row(input).map_or(Reach::between(None, None), Reach::exactly),
        }
    }

    fn reach_in(&self, action: &Action, input: Operand) -> Reach {
        let mut counts = action.roll.iter().flat_map(|roll| &roll.counts);
        let is_count = counts.any(|count| input == Operand::Local(count.1))
            && action
                .steps
                .steps
                .iter()
                .all(|step| step.local().map(Operand::Local) != Some(input));
        if is_count { Reach::other_counter() } else { self.reach(input) }
    }

    /// The actions' steps that change a variable or, for the damage and the value, its local.
    fn steps(
        &self,
        variable: usize,
    ) -> impl Iterator<Item = (&'a Action, &'a Assignment<Operand>)> {
        let kind = self.duel.variables[variable].kind;
        let all =
            self.actions().iter().flat_map(|it| it.steps.steps.iter().map(move |step| (it, step)));
        all.filter(move |(action, step)| match kind {
            Kind::Total(Total::Amount(which)) => {
                step.local().is_some() && step.local() == action.amounts[which]
            }
            _ => step.variable() == Some(variable),
        })
    }

    fn steps_of_rows(&self, variable: usize) -> impl Iterator<Item = &Assignment<table::Operand>> {
        let all = self.rows.iter().flat_map(|row| row.assignments());
        all.filter(move |step| step.variable() == Some(variable))
    }

    /// Whether what happens to it does not depend on where it stands, if nothing reads it.
    pub(super) fn is_only_added_to(&self, variable: usize) -> bool {
        match self.duel.variables[variable].kind {
            Kind::Total(_) => true,
            Kind::Carried(_) => {
                self.steps(variable).all(|(_, step)| step.tallied().is_some())
                    && self.steps_of_rows(variable).all(|step| step.tallied().is_some())
            }
            _ => false,
        }
    }

    pub(super) fn only_rises(&self, variable: usize) -> bool {
        let in_row = |input| self.reach_in_row(input);
        let mut amounts =
            self.rows.iter().filter_map(|row| match self.duel.variables[variable].kind {
                Kind::Total(Total::Amount(which)) => row.amounts()[which],
                _ => None,
            });
        self.is_only_added_to(variable)
            && amounts.all(|amount| amount.reach(&in_row).is_at_least(&Ratio::ZERO))
            && self.steps_of_rows(variable).all(|step| keeps_sign(step, &in_row))
            && self
                .steps(variable)
                .all(|(action, step)| keeps_sign(step, &|it| self.reach_in(action, it)))
    }

    /// The parts of 1 in which a variable must count to stay whole.
    pub(super) fn parts(&self, variable: usize) -> Ratio {
        let Kind::Total(Total::Amount(which)) = self.duel.variables[variable].kind else {
            return Ratio::ONE;
        };
        let multiple = |a: Ratio, b: Ratio| common_multiple(&a, &b);
        let of_input = |input| self.known(input).map_or(Ratio::ONE, |it| it.denominator());
        let of = |formula: &Expr| formula.parts_of_one(&|input| self.known(input), &of_input);
        let with = self.duel.sides[0].rolls().flat_map(|roll| &roll.with);
        let with = with.map(|(_, formula)| of(formula)).fold(Ratio::ONE, multiple);
        let in_row = |input: table::Operand| match input.stat() {
            Some(stat) if self.is_varied[stat] => self.stats[stat].denominator() * &with,
            Some(stat) => self.stats[stat].denominator(),
            None => Ratio::ONE,
        };
        let of_rows = self.rows.iter().filter_map(|row| match row.amounts()[which]? {
            table::Expr::Plain(plain) => Some(plain.denominator()),
            table::Expr::Formula(it) => Some(it.parts_of_one(&|it| self.known_in_row(it), &in_row)),
        });
        let steps = self.steps(variable).map(|(_, step)| of(&step.formula));
        of_rows.fold(Ratio::ONE, multiple) * steps.fold(Ratio::ONE, multiple)
    }

    /// For a variable that only rises, where its values become alike to the plan's own formulas.
    pub(super) fn horizon(&self, variable: usize) -> Option<Horizon> {
        if !self.only_rises(variable) {
            return None;
        }
        let side = &self.duel.sides[0];
        let conditions: Vec<_> =
            self.actions().iter().flat_map(|it| &it.when).chain(&side.win).collect();
        let readers = side.formulas().filter(|it| variables_in(it).any(|read| read == variable));
        let readers: Vec<_> = readers
            .map(|it| (it, conditions.iter().any(|&other| std::ptr::eq(it, other))))
            .collect();
        let period_from = |least: u64| {
            let own = Operand::Variable(variable);
            let inputs =
                |input| if input == own { Reach::counter(least) } else { self.reach(input) };
            readers.iter().try_fold(1, |period, &(formula, is_condition)| {
                let reach = formula.reach(&inputs);
                common_period(period, if is_condition { reach.truth() } else { reach }.period()?)
            })
        };
        let from = horizon(|least| period_from(least) != Some(1));
        let from = from.or_else(|| horizon(|least| period_from(least).is_none()))?;
        Some(Horizon { at: from.try_into().ok()?, period: period_from(from)?.try_into().ok()? })
    }
}

//! Makes a plan into a duel with one side, for one scenario.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::counts::{Counts, changes};
use crate::analysis::{Horizon, variables_read};
use crate::budget::Budget;
use crate::duel::draft::{DuelDraft, PlanDraft, SideDraft};
use crate::duel::horizons::horizons_in_rolls;
use crate::duel::rules::{DuelRules, Expr, Kind, Operand, Total, variables_in};
use crate::duel::setup::{Choices, Setup};
use crate::duel::validate::{PlanScope, follow, variables_needed};
use crate::error::{Error, Result, brief};
use crate::formula::{self, Reach};
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::table::{Rules, Scenario, Table, Written};

/// A plan, with all that a solve of it depends on.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub(super) draft: &'a PlanDraft,
    pub(super) scenario: &'a Scenario,
    /// Starting values by name.
    pub(super) start: &'a [(String, Ratio)],
    /// A second total, which is measured and not optimised.
    pub(super) other: Option<&'a Written>,
    /// An action that is left out.
    pub(super) without: Option<&'a str>,
}

/// The highest count that states keep for the sake of a total that is only measured.
const KEPT: u64 = 2000;

/// Variables that are only added to, each with its weight.
pub(super) type Sum = Vec<(usize, Ratio)>;

/// A total, as a sum that actions earn and a rest that is paid at the end.
pub(super) struct Split {
    pub(super) sum: Sum,
    /// Where no choice depends on the total, its rest may read further sums in place of state. It
    /// has the first of them as its local 1.
    pub(super) carried: Vec<usize>,
    pub(super) rest: Expr,
    /// Whether it is a chance: the mean of something between 0 and 1.
    pub(super) is_chance: bool,
}

/// What an action adds to a sum: a local after its steps, less another sum before them.
pub(super) type Earned = (usize, Sum);

pub(super) struct Compiled {
    pub(super) setup: Setup,
    /// The plan's own total, and then the other.
    pub(super) totals: Vec<Split>,
    /// By variable, the parts of 1 in which it counts.
    pub(super) parts: Vec<Ratio>,
    /// The start, where the tallies that are summed have not been put back to 0.
    origin: Vec<i64>,
    /// The variables that only a total reads, and whose values all stay apart.
    pub(super) open: Vec<usize>,
    /// By action and by sum, if a total was to be earned.
    pub(super) earned: Vec<Vec<Earned>>,
}

impl Compiled {
    /// What a sum has come to in a state. What the state does not hold is as at the start.
    pub(super) fn sum(&self, sum: &Sum, state: &[i64]) -> Ratio {
        let terms = sum.iter().map(|&(variable, ref weight)| {
            let all = if self.setup.duel.summed.contains(&variable) { &self.origin } else { state };
            weight * Ratio::from(all[variable]) / &self.parts[variable]
        });
        terms.sum()
    }
}

impl PlanDraft {
    /// Its total, and whether that is to be low.
    pub(crate) fn objective(&self) -> Result<(&Written, bool)> {
        match (&self.minimize, &self.maximize) {
            (Some(total), None) => Ok((total, true)),
            (None, Some(total)) => Ok((total, false)),
            (None, None) => Err(Error::invalid("the plan does not say what is best")
                .cure("add a line such as minimize = \"value\", or maximize = \"star >= 22\"")
                .at(&self.place)),
            (Some(_), Some(second)) => {
                Err(Error::invalid("a plan has one total, and this has two")
                    .cure("weigh them in one, as in maximize = \"damage - 2 * value\"")
                    .at(&second.place))
            }
        }
    }

    fn as_duel(&self) -> Result<DuelDraft> {
        let fault = |cause: &str, cure: &str| Error::invalid(cause).cure(cure);
        if self.until.is_none() {
            let cure = "add a line such as until = \"star >= 22\", or until = \"rolls >= 10\"";
            return Err(fault("the plan does not say when it ends", cure).at(&self.place));
        } else if self.actions.is_empty() {
            let cure = "add a section [plan.actions.NAME], with a `roll` or a `do`";
            return Err(fault("the plan has no actions", cure).at(&self.place));
        } else if let Some(weight) = self.actions.iter().find_map(|it| it.weight.as_ref()) {
            let cure = "remove it: a plan chooses; to leave something to chance, roll a table";
            return Err(fault("an action of a plan has no `weight`", cure).at(&weight.place));
        } else if let Some(again) = self.actions.iter().find_map(|it| it.again.as_ref()) {
            let cure = "remove it: a plan always acts again; count turns in a variable";
            return Err(fault("an action of a plan has no `again`", cure).at(&again.place));
        }
        let player = SideDraft { win: self.until.clone(), ..SideDraft::default() };
        let nobody = SideDraft { actions: Some(Vec::new()), ..SideDraft::default() };
        Ok(DuelDraft {
            place: self.place.clone(),
            allow: self.allow.clone(),
            actions: self.actions.clone(),
            sides: vec![player, nobody],
            ..DuelDraft::default()
        })
    }

    fn rolled(&self, rules: &Rules) -> impl Iterator<Item = usize> {
        self.actions
            .iter()
            .filter_map(|action| rules.0.table_names.get(&action.roll.as_ref()?.text))
    }

    /// The outcomes of a table's own rows. `complete` leaves out those that can never come up,
    /// unless that could depend on what is played.
    fn collection(
        &self,
        rules: &Rules,
        scenario: Option<&Scenario>,
        name: &str,
        is_complete: bool,
    ) -> Result<Vec<usize>> {
        let number = rules.0.table_names.find("table", name)?;
        if !self.rolled(rules).any(|root| rules.0.reached(root).contains(&number)) {
            return Err(Error::invalid(format!("no action rolls table `{}`", brief(name)))
                .cure("give an action `roll`, or ask about another table"));
        }
        let scenario = scenario.cloned().map_or_else(|| rules.scenario().build(), Ok)?;
        let is_fixed = self.actions.iter().all(|action| action.with.is_empty())
            && variables_read(&rules.0.tables[number], |_| false).is_empty();
        Table::new(&scenario, number).collection(name, is_complete && is_fixed, &Budget::default())
    }

    /// Its rules as they are written, whose last formulas `apart` are its total and the `other`.
    /// Only a `for` and a collection need the scenario, and have the file's own if there is none.
    pub(super) fn read(
        &self,
        rules: &Rules,
        scenario: Option<&Scenario>,
        other: Option<&Written>,
    ) -> Result<DuelRules> {
        let draft = self.as_duel()?;
        let (total, is_least) = self.objective()?;
        let role = if is_least { "`minimize`" } else { "`maximize`" };
        let mut outcomes: Vec<_> =
            self.rolled(rules).flat_map(|table| rules.0.outcomes_of(table)).collect();
        outcomes.sort_unstable();
        outcomes.dedup();
        let totals = [(total, role)].into_iter().chain(other.map(|it| (it, "a total"))).collect();
        let collection =
            &|name: &str, is_complete| self.collection(rules, scenario, name, is_complete);
        let plan = PlanScope { totals, outcomes, collection, read: Default::default() };
        draft.read_in(rules, scenario, Some(&plan))
    }
}

impl DuelRules {
    /// A plan's variable, or one of its totals.
    pub(super) fn variable_called(&self, name: &str) -> Result<usize> {
        self.variables.iter().position(|it| it.name == name).ok_or_else(|| {
            let known = self.variables.iter().map(|it| it.name.as_str());
            let error =
                Error::unknown(format!("there is no variable `{}`", brief(name)), name, known);
            match self.stat(0, name) {
                Some(_) => {
                    let base = setting("set").to(format!("{}=...", brief(name)));
                    error.cure(message!["it is a stat: use ", base])
                }
                None if self.variables.is_empty() => error.cure("the file has no [state]"),
                None => error,
            }
        })
    }
}

impl Problem<'_> {
    /// Its actions also work out what they add to one of the totals, if one is `earned`. The states
    /// are the same either way.
    pub(super) fn compile(self, earned: Option<usize>) -> Result<Compiled> {
        let (rules, stats) = (self.scenario.rules(), &self.scenario.0.values.stats);
        let mut duel = self.draft.read(rules, Some(self.scenario), self.other)?;
        let first = duel.sides[0].apart.len() - 1 - usize::from(self.other.is_some());
        let totals = duel.sides[0].apart.split_off(first);
        let in_totals: Vec<_> = totals.iter().flat_map(variables_in).collect();
        let in_play = variables_needed(&duel, &in_totals);
        let counts = Counts::new(&duel, stats);
        // What play reads and can also fall is paid at the end, where no loop can seem to gain.
        let is_summed = |variable: usize| {
            let is_total = matches!(duel.variables[variable].kind, Kind::Total(_));
            counts.is_only_added_to(variable)
                && (is_total || !in_play.contains(&variable) || counts.only_rises(variable))
        };
        let split = |(number, total)| Split::of(total, number > 0, &duel, &counts, &is_summed);
        let mut totals: Vec<_> = totals.iter().enumerate().map(split).collect();
        let sums = totals.iter().flat_map(Split::sums).flatten().map(|term| term.0);
        let kept: Vec<_> = sums.filter(|&it| it < rules.0.variables.len()).collect();
        let parts = (0..duel.variables.len()).map(|variable| counts.parts(variable));
        let mut parts: Vec<_> = parts.collect();

        duel.sides[0].apart.extend(totals.iter().map(|total| total.rest.clone()));
        let needed = variables_needed(&duel, &kept);
        parts
            .iter_mut()
            .enumerate()
            .filter(|it| !needed.contains(&it.0))
            .for_each(|it| *it.1 = Ratio::ONE);
        count_in_parts(&mut duel, &parts);
        let rests = totals.iter_mut().zip(&duel.sides[0].apart[first..]);
        rests.for_each(|(total, rest)| total.rest = rest.clone());
        let horizons = self.horizons(&duel, &needed, &kept);
        let open = horizons.iter().filter(|it| it.1.is_none() && !in_play.contains(&it.0));
        let open = open.map(|it| it.0).collect();

        duel.summed = kept.iter().copied().filter(|it| !needed.contains(it)).collect();
        duel.sides[0].actions.retain(|action| Some(&*action.name) != self.without);
        let sums: Vec<_> = earned.iter().flat_map(|&total| totals[total].sums()).collect();
        let earned = add_steps(&mut duel, &horizons, &parts, &sums)?;
        for (number, variable) in duel.variables.iter_mut().enumerate() {
            if matches!(variable.kind, Kind::Total(_)) && !needed.contains(&number) {
                variable.kind = Kind::Tally;
            }
        }
        follow(&mut duel, &kept);
        let mut setup = self.setup(duel, &parts)?;
        let origin = setup.start.clone();
        setup.duel.summed.iter().for_each(|&variable| setup.start[variable] = 0);
        Ok(Compiled { setup, totals, parts, origin, open, earned })
    }

    /// Each `needed` variable that is only added to, with its horizon if it has one.
    ///
    /// The plan keeps such a variable within the tables' horizon too. If a roll did that itself,
    /// what it adds from there on would be lost to a sum.
    fn horizons(
        self,
        duel: &DuelRules,
        needed: &BTreeSet<usize>,
        kept: &[usize],
    ) -> Vec<(usize, Option<Horizon>)> {
        let (counts, side) = (Counts::new(duel, &self.scenario.0.values.stats), &duel.sides[0]);
        let (rules, is_followed) =
            (&*duel.rules.0, |it| needed.contains(&it) || kept.contains(&it));
        let tables = side.tables(rules).into_iter().map(|table| &rules.tables[table]);
        let read: BTreeSet<_> = tables.flat_map(|it| variables_read(it, is_followed)).collect();
        let followed = (0..rules.variables.len()).filter(|&it| is_followed(it)).collect();
        let in_rolls = horizons_in_rolls(side, self.scenario, followed);
        let horizon = |variable: usize| {
            let own = counts.horizon(variable)?;
            let in_rolls = in_rolls.as_ref().filter(|_| read.contains(&variable));
            let both = in_rolls.map_or(own, |of| own.with(of(variable, 0)[0]));
            // Merged to below its start, it would show values that it never has.
            let start =
                self.scenario.0.starts.get(variable).filter(|_| variable < rules.variables.len());
            let chosen = self.start.iter().rfind(|it| it.0 == duel.variables[variable].name);
            let start = chosen.and_then(|it| it.1.to_i64()).or(start.copied()).unwrap_or(0);
            (both != Horizon::NONE).then_some(Horizon { at: both.at.max(start), ..both })
        };
        let counted = needed.iter().copied().filter(|&it| counts.is_only_added_to(it));
        counted.map(|it| (it, horizon(it))).collect()
    }

    fn setup(self, duel: DuelRules, parts: &[Ratio]) -> Result<Setup> {
        let start = self.start.iter().map(|(name, value)| {
            let variable = duel.variable_called(name)?;
            Ok((variable, duel.variables[variable].kind.start(name, value, &parts[variable])?))
        });
        let (scenario, start) = (Some(self.scenario.clone()), start.collect::<Result<_>>()?);
        Setup::new(&Arc::new(duel), &Choices { scenario, stats: vec![], start })
    }
}

impl Split {
    fn of(
        total: &Expr,
        may_carry: bool,
        duel: &DuelRules,
        counts: &Counts<'_>,
        is_summed: &dyn Fn(usize) -> bool,
    ) -> Self {
        let formula::Split { terms, mut rest } =
            total.split(&|it| it.variable().is_some_and(is_summed), &|it| counts.known(it));
        let is_small_count = |count: usize| {
            let own = Operand::Variable(count);
            let inputs = |it| if it == own { Reach::counter(KEPT) } else { counts.reach(it) };
            matches!(duel.variables[count].kind, Kind::Total(Total::Rolls | Total::Got(_)))
                && !rest.reach(&inputs).varies()
        };
        let carried =
            variables_in(&rest).filter(|&it| may_carry && is_summed(it) && !is_small_count(it));
        let carried = Vec::from_iter(carried.collect::<BTreeSet<_>>());
        rest.replace_inputs(|input| {
            let place = carried.iter().position(|&it| Some(it) == input.variable());
            place.map_or(input, |place| Operand::Local(1 + place))
        });
        let sum = terms.into_iter().filter_map(|(input, weight)| Some((input.variable()?, weight)));
        let reach = total.reach(&|input| counts.reach(input));
        let is_chance = reach.is_at_least(&Ratio::ZERO) && reach.is_at_most(&Ratio::ONE);
        Self { sum: sum.collect(), carried, rest, is_chance }
    }

    /// Its own, and then those that are carried.
    pub(super) fn sums(&self) -> impl Iterator<Item = Sum> {
        [self.sum.clone()].into_iter().chain(self.carried.iter().map(|&it| vec![(it, Ratio::ONE)]))
    }
}

/// Makes all that reads the damage or the value so far read a whole number of parts.
fn count_in_parts(duel: &mut DuelRules, parts: &[Ratio]) {
    let side = &mut duel.sides[0];
    let of_actions = side.actions.iter_mut().flat_map(|action| {
        let with = action.roll.iter_mut().flat_map(|roll| &mut roll.with).map(|it| &mut it.1);
        action.when.iter_mut().chain(&mut action.in_range).chain(with)
    });
    for formula in of_actions.chain(&mut side.win).chain(&mut side.apart) {
        formula.count_in_parts(|input| match input {
            Operand::Variable(it) if parts[it] != Ratio::ONE => Some(parts[it].clone()),
            _ => None,
        });
    }
}

/// Ends each action with the steps that earn the `sums`, keep the `counted` variables up to date,
/// put the summed tallies back, and keep the counted within their horizons.
fn add_steps(
    duel: &mut DuelRules,
    counted: &[(usize, Option<Horizon>)],
    parts: &[Ratio],
    sums: &[Sum],
) -> Result<Vec<Vec<Earned>>> {
    let (DuelRules { rules, variables, sides, summed, .. }, mut earned) = (duel, Vec::new());
    let rules = &*rules.0;
    for action in &mut sides[0].actions {
        let mut own = Vec::new();
        for sum in sums {
            let (local, mut before) = (action.add_local(), Vec::new());
            for (variable, weight) in sum {
                if let Kind::Total(total) = variables[*variable].kind {
                    action.count(total, Operand::Local(local), weight, rules)?;
                } else if changes(action, *variable, rules) {
                    action.add(Operand::Variable(*variable), Operand::Local(local), weight)?;
                    before.push((*variable, weight.clone()));
                }
            }
            own.push((local, before));
        }
        earned.push(own);
        for &(variable, _) in counted {
            if let Kind::Total(total) = variables[variable].kind {
                action.count(total, Operand::Variable(variable), &parts[variable], rules)?;
            }
        }
        for &variable in summed.iter() {
            if changes(action, variable, rules) {
                action.reset(variable)?;
            }
        }
        for &(variable, horizon) in counted {
            if let Some(horizon) = horizon.filter(|_| changes(action, variable, rules)) {
                action.merge(variable, horizon)?;
            }
        }
    }
    Ok(earned)
}

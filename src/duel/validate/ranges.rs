//! The actions that a `for` makes of one key.

use super::faults::together;
use super::scope::{Known, PlanScope, Scope};
use crate::duel::draft::{ActionDraft, DuelDraft, MAX_ENTRIES};
use crate::duel::rules::{Expr, Operand, variables_in};
use crate::duel::setup::Setup;
use crate::error::{Error, Result, brief};
use crate::formula::{Binder, Names};
use crate::number::Ratio;
use crate::number::digits::decimal;
use crate::table::Written;

/// An action of the draft, with one value for each name of its `for`.
#[derive(Clone)]
pub(super) struct Instance {
    pub(super) number: usize,
    pub(super) name: String,
    pub(super) values: Vec<(String, Ratio)>,
}

fn binder(Written { text, place }: &Written, scope: &mut Scope<'_>) -> Result<Binder<Operand>> {
    let Binder { name, values } = Binder::parse(text, place.as_ref(), scope)?;
    let is_taken = scope.constant(&name).is_some()
        || scope.known.stat(scope.side, &name).is_some()
        || scope.known.rules.list(&name).is_some()
        || scope.known.is_bare_variable(scope.side, &name);
    if is_taken {
        let error = Error::invalid(format!("`{}` already has a meaning", brief(&name)));
        return Err(values.blame(error.cure("give the values of `for` another name")));
    }
    Ok(Binder { name, values: values.without_dice("`for`")? })
}

/// Those of the actions in a side's `list`, under the `stats` of an earlier reading.
pub(super) fn instances(
    draft: &DuelDraft,
    list: &[usize],
    side: usize,
    stats: Option<&Setup>,
    plan: Option<&PlanScope<'_>>,
) -> Result<Vec<Instance>> {
    let too_many = |action: &ActionDraft| {
        Error::limit(format!("`for` makes more than the limit of {MAX_ENTRIES} actions"))
            .cure("use fewer values, or choose in two actions, such as the tens and then the ones")
            .at(&action.ranges.last().unwrap_or(&action.name).place)
    };
    let of_action = |&number: &usize| {
        let action = &draft.actions[number];
        let mut all = vec![Instance { number, name: action.name.text.clone(), values: vec![] }];
        for range in &action.ranges {
            let Some(setup) = stats else { return Ok(Vec::new()) };
            for earlier in std::mem::take(&mut all) {
                all.extend(earlier.through(range, side, setup, plan)?);
                if all.len() > MAX_ENTRIES {
                    return Err(too_many(action));
                }
            }
        }
        Ok(all)
    };
    let mut all: Vec<Instance> = Vec::new();
    for instance in together(list.iter().map(of_action))?.into_iter().flatten() {
        let action = &draft.actions[instance.number];
        if all.iter().any(|other| other.name == instance.name) {
            return Err(Error::invalid(format!(
                "two actions are called `{}`",
                brief(instance.name)
            ))
            .cure("rename one, or list each value of `for` once")
            .at(&action.name.place));
        } else if all.len() == MAX_ENTRIES {
            return Err(too_many(action));
        }
        all.push(instance);
    }
    Ok(all)
}

impl Instance {
    /// Itself with each value that one more range can have.
    fn through(
        &self,
        range: &Written,
        side: usize,
        setup: &Setup,
        plan: Option<&PlanScope<'_>>,
    ) -> Result<Vec<Self>> {
        let duel = &setup.duel;
        let known = Known {
            rules: &duel.rules.0,
            variables: &duel.variables,
            side_names: duel.sides.each_ref().map(|side| side.name.text.as_str()),
            own_stats: &duel.sides.each_ref().map(|side| side.own_stats.clone()),
            plan,
        };
        let Binder { name, values } = binder(range, &mut known.scope(side).with(&self.values))?;
        let stats = setup.inputs(side, &[], &[]);
        let stat = |input| matches!(input, Operand::Stat(..)).then(|| stats(input));
        let with = |value: Ratio| {
            let mut own = self.clone();
            own.name = format!("{} {}", own.name, decimal(&value));
            own.values.push((name.clone(), value));
            own
        };
        Ok(values.possible_items(&stat, MAX_ENTRIES)?.into_iter().map(with).collect())
    }

    /// That its values lie in the ranges which change in play. The others are added to `fixed`.
    pub(super) fn conditions<'a>(
        &'a self,
        action: &ActionDraft,
        mut scope: Scope<'a>,
        fixed: &mut Vec<Expr>,
    ) -> Result<Vec<Expr>> {
        let mut conditions = Vec::new();
        for (earlier, range) in action.ranges.iter().enumerate() {
            scope.values = &self.values[..earlier];
            let values = binder(range, &mut scope)?.values;
            if variables_in(&values).next().is_some() {
                conditions.extend(values.including(&self.values[earlier].1));
            } else if fixed.iter().all(|other| other.text() != values.text()) {
                fixed.push(values);
            }
        }
        Ok(conditions)
    }
}

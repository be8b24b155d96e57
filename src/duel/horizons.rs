//! The values of a side's counters and variables that its rolls cannot tell apart.

use super::rules::{Kind, Side, variables_in};
use super::setup::Setup;
use crate::analysis::{Horizon, Slice};
use crate::formula::Reach;
use crate::table::{Scenario, Slot, Table};

/// The horizons of one slot: that of its value, and that of its negative.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Horizons {
    pub(super) both: [Horizon; 2],
    /// Whether some state has come as far as the first.
    pub(super) has_cut: bool,
}

/// By slot. A counter's starts at 0, and is moved out as rolls need it.
///
/// A variable's is found once for all the side's rolls, whatever their `with`: one roll's steps may
/// lower it to where another roll tells values apart. One that the duel itself reads or changes
/// has none.
pub(super) fn first_horizons(setup: &Setup, side: usize) -> Vec<Horizons> {
    let (duel, rules) = (&setup.duel, &*setup.duel.rules.0);
    let first = |slot| match slot {
        Slot::Since { .. } => [Horizon { at: 0, period: 1 }, Horizon::NONE],
        _ => [Horizon::NONE; 2],
    };
    let mut all: Vec<_> = rules.layout.slots().map(first).collect();
    let carried = duel.variables.iter().enumerate().filter(|(_, it)| it.side == Some(side));
    let carried: Vec<_> = carried
        .filter_map(|(variable, it)| match it.kind {
            Kind::Carried(slot) => Some((variable, slot)),
            _ => None,
        })
        .collect();
    let slots = carried.iter().map(|it| it.1).collect();
    if let Some(horizons) = horizons_in_rolls(&duel.sides[side], &setup.scenarios[side], slots) {
        let formulas = duel.sides.iter().flat_map(|side| side.formulas());
        let steps = duel.sides.iter().flat_map(|side| side.steps());
        let used: Vec<_> =
            formulas.flat_map(variables_in).chain(steps.filter_map(|it| it.variable())).collect();
        for &(variable, slot) in carried.iter().filter(|it| !used.contains(&it.0)) {
            all[slot] = horizons(slot, setup.start[variable]);
        }
    }
    all.into_iter().map(|both| Horizons { both, has_cut: false }).collect()
}

/// What gives the horizons of a variable from a start, for all that a side's rolls make of these
/// `followed` slots. There is none without rolls or without slots.
pub(super) fn horizons_in_rolls(
    side: &Side,
    scenario: &Scenario,
    followed: Vec<usize>,
) -> Option<impl Fn(usize, i64) -> [Horizon; 2] + use<>> {
    let tables: Vec<_> = side.rolls().map(|roll| roll.table).collect();
    let table = Table::new(scenario, *tables.first().filter(|_| !followed.is_empty())?);
    let slice = Slice::shared(&table, &tables, followed, None);
    let is_varied = side.varied_stats(table.checked());
    Some(move |slot, start| {
        slice.horizons_for(slot, start, &|stat| match is_varied[stat] {
            true => Reach::between(None, None),
            false => Reach::exactly(table.scenario.0.values.stats[stat].clone()),
        })
    })
}

//! Whether the sides are alike, so that a state and its mirror need only one solve.

use super::horizons::first_horizons;
use super::rules::Side;
use super::setup::Setup;

/// If the sides differ in nothing but their names and where their variables start: for each
/// variable the other side's of the same name, and for a shared one itself.
pub(super) fn twins(setup: &Setup) -> Option<Vec<usize>> {
    let (duel, [first, second]) = (&setup.duel, &setup.duel.sides);
    let actions = |side: &Side| side.actions.iter().map(|it| it.number).collect::<Vec<_>>();
    let have_like_rules =
        duel.draft.sides.iter().all(|it| it.win.is_none() && it.each_turn.is_none())
            && (first.is_scripted, first.win.is_some())
                == (second.is_scripted, second.win.is_some())
            && actions(first) == actions(second)
            && first.own_stats == second.own_stats
            && setup.banned.is_none();
    // Both scenarios come from one, so they have the same buffs, pins and adjustments.
    let [a, b] = [0, 1].map(|side| &setup.scenarios[side].0);
    let have_like_numbers = || {
        (&a.values.stats, &a.choices.bases) == (&b.values.stats, &b.choices.bases)
            && setup.own_stats[0] == setup.own_stats[1]
            && first_horizons(setup, 0) == first_horizons(setup, 1)
    };
    let owned = |side| {
        let all = duel.variables.iter().enumerate();
        all.filter(|(_, it)| it.side == Some(side)).collect::<Vec<_>>()
    };
    let (own, others) = (owned(0), owned(1));
    if !have_like_rules || own.len() != others.len() || !have_like_numbers() {
        return None;
    }
    let mut twins: Vec<_> = (0..duel.variables.len()).collect();
    for ((one, a), (other, b)) in own.into_iter().zip(others) {
        if (&a.name, a.kind, setup.cooldowns[one]) != (&b.name, b.kind, setup.cooldowns[other]) {
            return None;
        }
        twins.swap(one, other);
    }
    Some(twins)
}

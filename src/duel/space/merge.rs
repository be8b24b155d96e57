//! States that differ only in what no longer matters, of which one can stand for all.
//!
//! What matters depends on whose turn it is and on which actions are used up. It only shrinks as
//! more are, so states that agree on it lead to states that agree too. A solve of the merged graph
//! therefore comes to the stand-in of every state.

use rustc_hash::FxHashMap;

use super::moves::{BEFORE_TURN, side_of};
use crate::budget::{Budget, map_bytes};
use crate::decision::ENDS;
use crate::decision::packed::{Key, Keys, Layout};
use crate::duel::liveness::Liveness;
use crate::duel::rules::Kind;
use crate::duel::setup::Setup;
use crate::error::Result;

/// What matters is worked out for so many sets of spent actions, or for one in every
/// [`KEYS_A_SET`] keys if that is more.
const SPENT_SETS: usize = 1 << 10;
const KEYS_A_SET: usize = 256;

/// By key, the number of the one that stands for it. The list is empty if too few differ.
pub(super) fn merged<const WORDS: usize>(
    setup: &Setup,
    layout: &Layout,
    keys: &[Key<WORDS>],
    budget: &Budget,
) -> Result<Vec<u32>> {
    let variables = &setup.duel.variables;
    let uses: Vec<_> =
        (0..variables.len()).filter(|&it| variables[it].kind == Kind::Uses).collect();
    // If the sets are too many, no state may heed them: a parent that did would hide its children.
    let merged = match merged_by(&uses, setup, layout, keys, budget)? {
        Some(merged) => merged,
        None => merged_by(&[], setup, layout, keys, budget)?.unwrap_or_default(),
    };
    // Each edge then costs a lookup, which a few states less would not pay for.
    let fewer = merged.iter().zip(0..).filter(|&(&first, number)| first != number).count();
    Ok(if fewer > keys.len() / 8 { merged } else { Vec::new() })
}

/// The same if only these variables of `uses` are seen to run out, unless they do in too many sets.
fn merged_by<const WORDS: usize>(
    uses: &[usize],
    setup: &Setup,
    layout: &Layout,
    keys: &[Key<WORDS>],
    budget: &Budget,
) -> Result<Option<Vec<u32>>> {
    if spare_bits::<WORDS>(uses, setup, layout) == [Key::ZERO; 4] {
        return Ok(Some(Vec::new()));
    }
    let (of_uses, most_sets) = (layout.mask(uses), SPENT_SETS.max(keys.len() / KEYS_A_SET));
    let (mut by_uses, mut by_spent) = (FxHashMap::default(), FxHashMap::default());
    let (mut kinds, mut firsts) = (Keys::new(1), vec![0]);
    let mut merged: Vec<_> = (0..keys.len() as u32).collect();
    for (&key, number) in keys.iter().zip(&mut merged).skip(ENDS as usize) {
        let spare = *by_uses.entry(key.masked(of_uses)).or_insert_with(|| {
            let spent: Vec<_> =
                uses.iter().copied().filter(|&it| layout.read(key, it) == 0).collect();
            *by_spent.entry(spent).or_insert_with_key(|spent| spare_bits(spent, setup, layout))
        });
        if by_spent.len() > most_sets {
            return Ok(None);
        }
        if number.is_multiple_of(1 << 12) {
            let bytes = 4 * (keys.len() + firsts.len()) + kinds.bytes() + map_bytes(&by_uses);
            budget.fit(bytes, || ("the states".to_owned(), "use coarser numbers"))?;
            budget.report("merging states", (*number).into(), Some(keys.len() as u64))?;
        }
        let spare = spare[side_of(key) + 2 * usize::from(key.has(BEFORE_TURN))];
        if spare != Key::ZERO {
            let kind = kinds.number(key.xor(key.masked(spare))) as usize;
            firsts.extend((kind == firsts.len()).then_some(*number));
            *number = firsts[kind];
        }
    }
    Ok(Some(merged))
}

/// By a key's two flags, the bits that no longer matter once these variables of `uses` are 0.
fn spare_bits<const WORDS: usize>(
    spent: &[usize],
    setup: &Setup,
    layout: &Layout,
) -> [Key<WORDS>; 4] {
    let is_gone = |side: usize, action: usize| {
        setup.duel.sides[side].actions[action].uses.is_some_and(|uses| spent.contains(&uses))
            || setup.banned == Some((side, action))
    };
    let Liveness { acting: [a, b], waiting: [c, d], .. } = Liveness::new(&setup.duel, is_gone);
    [a, b, c, d].map(|is_live| {
        let spare: Vec<_> = (0..is_live.len()).filter(|&it| !is_live[it]).collect();
        layout.mask(&spare)
    })
}

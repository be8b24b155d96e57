//! Rolling the tables of a scenario.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use oddsmith::{Table, VaryingTable};

use crate::arguments::{cleared, items, required, room, text, texts};
use crate::failure::{Failure, OddsmithStatus, guard};
use crate::fraction::{LowestTerms, OddsmithFraction};
use crate::player::OddsmithPlayer;
use crate::rolled::OddsmithRolled;
use crate::rules::Names;
use crate::scenario::OddsmithScenario;

/// One table of a scenario. It never changes: all that a roll changes is in the player.
pub struct OddsmithTable {
    pub table: Table,
    names: Arc<Names>,
}

/// A table some of whose stats are given with each roll. Rolling uses its buffers, so each thread
/// needs its own.
pub struct OddsmithVaryingTable {
    table: VaryingTable,
    names: Arc<Names>,
    lowest: LowestTerms,
}

/// The table of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_table_new(
    scenario: Option<&OddsmithScenario>,
    name: *const c_char,
    table: Option<&mut MaybeUninit<Option<Box<OddsmithTable>>>>,
) -> OddsmithStatus {
    guard(|| {
        let table = cleared(table, "table")?;
        let OddsmithScenario { scenario, names } = required(scenario, "scenario")?;
        // SAFETY: the header's rules for pointers.
        let found = scenario.table(unsafe { text(name, "name") }?)?;
        *table = Some(Box::new(OddsmithTable { table: found, names: names.clone() }));
        Ok(())
    })
}

/// Rolls once. The result is lent until the player is next rolled or is freed.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_table_roll(
    table: Option<&OddsmithTable>,
    player: Option<&mut OddsmithPlayer>,
    rolled: Option<&mut MaybeUninit<*const OddsmithRolled>>,
) -> OddsmithStatus {
    guard(|| {
        let rolled = cleared(rolled, "rolled")?;
        let OddsmithTable { table, names } = required(table, "table")?;
        let OddsmithPlayer { player, latest } = required(player, "player")?;
        *rolled = latest.hold(&table.roll(player)?, names);
        Ok(())
    })
}

/// Rolls `count` times, and writes each roll's `index`: the same rolls as one at a time, faster.
/// If one fails, the player is as before the first, and `indices` means nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_table_roll_into(
    table: Option<&OddsmithTable>,
    player: Option<&mut OddsmithPlayer>,
    indices: *mut u32,
    count: usize,
) -> OddsmithStatus {
    guard(|| {
        let (table, player) = (required(table, "table")?, required(player, "player")?);
        // SAFETY: the header's rules for pointers.
        let indices = unsafe { room(indices, count, "indices") }?;
        Ok(table.table.roll_into(&mut player.player, indices)?)
    })
}

/// The same table, with its odds starting from this player's memory instead of a new player's.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_table_after(
    table: Option<&OddsmithTable>,
    player: Option<&OddsmithPlayer>,
    after: Option<&mut MaybeUninit<Option<Box<OddsmithTable>>>>,
) -> OddsmithStatus {
    guard(|| {
        let after = cleared(after, "after")?;
        let OddsmithTable { table, names } = required(table, "table")?;
        let table = table.after(&required(player, "player")?.player)?;
        *after = Some(Box::new(OddsmithTable { table, names: names.clone() }));
        Ok(())
    })
}

/// Frees a table.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_table_free(table: Option<Box<OddsmithTable>>) {
    drop(table);
}

/// The same table, with the bases of these stats left to be given with each roll, as when each
/// attacker swings at each target. That is much faster than a scenario for each roll.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_varying_table_new(
    table: Option<&OddsmithTable>,
    stats: *const *const c_char,
    count: usize,
    varying: Option<&mut MaybeUninit<Option<Box<OddsmithVaryingTable>>>>,
) -> OddsmithStatus {
    guard(|| {
        let varying = cleared(varying, "varying")?;
        let OddsmithTable { table, names } = required(table, "table")?;
        // SAFETY: the header's rules for pointers.
        let table = table.varying(unsafe { texts(stats, count, "stats") }?)?;
        let (names, lowest) = (names.clone(), LowestTerms::new());
        *varying = Some(Box::new(OddsmithVaryingTable { table, names, lowest }));
        Ok(())
    })
}

/// Rolls once, with a base for each stat that was named, in the same order. The result is lent
/// until the player is next rolled or is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_varying_table_roll(
    varying: Option<&mut OddsmithVaryingTable>,
    player: Option<&mut OddsmithPlayer>,
    bases: *const OddsmithFraction,
    count: usize,
    rolled: Option<&mut MaybeUninit<*const OddsmithRolled>>,
) -> OddsmithStatus {
    guard(|| {
        let rolled = cleared(rolled, "rolled")?;
        let OddsmithVaryingTable { table, names, lowest } = required(varying, "varying")?;
        let OddsmithPlayer { player, latest } = required(player, "player")?;
        // SAFETY: the header's rules for pointers.
        let bases = unsafe { items(bases, count, "bases") }?;
        if let Some(index) = bases.iter().position(|base| base.denominator == 0) {
            let message = format!("`bases[{index}]` has the denominator 0");
            let hint = "a whole number has the denominator 1";
            return Err(Failure::new(OddsmithStatus::Invalid, &message, hint));
        }
        let bases = bases.iter().map(|&base| lowest.of(base));
        *rolled = latest.hold(&table.roll(player, bases)?, names);
        Ok(())
    })
}

/// Frees a varying table.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_varying_table_free(varying: Option<Box<OddsmithVaryingTable>>) {
    drop(varying);
}

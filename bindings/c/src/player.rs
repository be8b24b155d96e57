//! A player's stream and memory, and saves.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use oddsmith::{Player, Stream};

use crate::arguments::{cleared, items, required, text, utf8};
use crate::failure::{OddsmithStatus, guard};
use crate::report::{OddsmithList, Report, c_string};
use crate::rolled::Latest;
use crate::rules::OddsmithRules;
use crate::stream::OddsmithStream;
use crate::table::OddsmithTable;

/// One player's stream, variables, pity and bags: what a save holds. Changing stats and buffs does
/// not touch it, nor does a roll that fails.
pub struct OddsmithPlayer {
    pub player: Player,
    pub latest: Latest,
}

fn boxed(player: Player) -> Option<Box<OddsmithPlayer>> {
    Some(Box::new(OddsmithPlayer { player, latest: Latest::default() }))
}

/// A player who has never rolled. Each `number` is an independent stream of the seed; the command
/// uses 0 unless it is told otherwise.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_player_new(
    seed: u64,
    number: u32,
    player: Option<&mut MaybeUninit<Option<Box<OddsmithPlayer>>>>,
) -> OddsmithStatus {
    guard(|| {
        *cleared(player, "player")? = boxed(Player::new(Stream::new(seed).with_number(number)));
        Ok(())
    })
}

/// A copy that will roll what the player would, as for prediction and rollback.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_player_clone(
    player: Option<&OddsmithPlayer>,
    copy: Option<&mut MaybeUninit<Option<Box<OddsmithPlayer>>>>,
) -> OddsmithStatus {
    guard(|| {
        let copy = cleared(copy, "copy")?;
        *copy = boxed(required(player, "player")?.player.clone());
        Ok(())
    })
}

/// The player as versioned JSON, which every later release reads, in every language. Do not
/// change the string, and free it with `oddsmith_string_free`.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_player_save(
    player: Option<&OddsmithPlayer>,
    save: Option<&mut MaybeUninit<*mut c_char>>,
) -> OddsmithStatus {
    guard(|| {
        let save = cleared(save, "save")?;
        *save = c_string(&required(player, "player")?.player.save()).into_raw();
        Ok(())
    })
}

/// The player that a save holds, and a sentence on each part of it that these rules have no place
/// for. Counters that the save lacks start at 0. `length` counts no final 0 byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_player_restore(
    rules: Option<&OddsmithRules>,
    save: *const c_char,
    length: usize,
    player: Option<&mut MaybeUninit<Option<Box<OddsmithPlayer>>>>,
    unplaced: Option<&mut MaybeUninit<*mut OddsmithList>>,
) -> OddsmithStatus {
    guard(|| {
        let results = (cleared(player, "player"), cleared(unplaced, "unplaced"));
        let (player, unplaced) = (results.0?, results.1?);
        // SAFETY: the header's rules for pointers.
        let save = utf8(unsafe { items(save.cast(), length, "save") }?, "save")?;
        let (restored, lost) = Player::restore(&required(rules, "rules")?.rules, save)?;
        *unplaced = Report::give(|parts| parts.list(lost.iter()));
        *player = boxed(restored);
        Ok(())
    })
}

/// The counter `since(OUTCOME)`. A bare name is looked for in `table` and then in the tables that
/// it rolls; "TABLE.OUTCOME" reaches any. It is an error if no formula reads that counter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_player_since(
    player: Option<&OddsmithPlayer>,
    table: Option<&OddsmithTable>,
    outcome: *const c_char,
    rolls: Option<&mut MaybeUninit<u64>>,
) -> OddsmithStatus {
    guard(|| {
        let rolls = cleared(rolls, "rolls")?;
        let (player, table) = (required(player, "player")?, required(table, "table")?);
        // SAFETY: the header's rules for pointers.
        *rolls = player.player.since(&table.table, unsafe { text(outcome, "outcome") }?)?;
        Ok(())
    })
}

/// Sets such a counter, to at most 2^53.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_player_set_since(
    player: Option<&mut OddsmithPlayer>,
    table: Option<&OddsmithTable>,
    outcome: *const c_char,
    rolls: u64,
) -> OddsmithStatus {
    guard(|| {
        let (player, table) = (required(player, "player")?, required(table, "table")?);
        // SAFETY: the header's rules for pointers.
        let outcome = unsafe { text(outcome, "outcome") }?;
        Ok(player.player.set_since(&table.table, outcome, rolls)?)
    })
}

/// A variable of `[state]`, which all tables of `table`'s rules share. One whose start reads stats
/// has the start in `table`'s scenario, until the player rolls a table that uses the state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_player_variable(
    player: Option<&OddsmithPlayer>,
    table: Option<&OddsmithTable>,
    name: *const c_char,
    value: Option<&mut MaybeUninit<i64>>,
) -> OddsmithStatus {
    guard(|| {
        let value = cleared(value, "value")?;
        let (player, table) = (required(player, "player")?, required(table, "table")?);
        // SAFETY: the header's rules for pointers.
        *value = player.player.variable(&table.table, unsafe { text(name, "name") }?)?;
        Ok(())
    })
}

/// Sets such a variable, to at most 2^53 either way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_player_set_variable(
    player: Option<&mut OddsmithPlayer>,
    table: Option<&OddsmithTable>,
    name: *const c_char,
    value: i64,
) -> OddsmithStatus {
    guard(|| {
        let (player, table) = (required(player, "player")?, required(table, "table")?);
        // SAFETY: the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        Ok(player.player.set_variable(&table.table, name, value)?)
    })
}

/// A copy of the player's stream.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_player_stream(
    player: Option<&OddsmithPlayer>,
    stream: Option<&mut MaybeUninit<Option<Box<OddsmithStream>>>>,
) -> OddsmithStatus {
    guard(|| {
        let stream = cleared(stream, "stream")?;
        let copy = required(player, "player")?.player.stream().clone();
        *stream = Some(Box::new(OddsmithStream { stream: copy }));
        Ok(())
    })
}

/// Replaces the player's stream with a copy of this one. All else stays.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_player_set_stream(
    player: Option<&mut OddsmithPlayer>,
    stream: Option<&OddsmithStream>,
) -> OddsmithStatus {
    guard(|| {
        let (player, stream) = (required(player, "player")?, required(stream, "stream")?);
        player.player.stream_mut().clone_from(&stream.stream);
        Ok(())
    })
}

/// Frees a player.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_player_free(player: Option<Box<OddsmithPlayer>>) {
    drop(player);
}

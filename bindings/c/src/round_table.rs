//! Weights in, index out.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use oddsmith::{Ratio, RoundTable};

use crate::arguments::{cleared, items, required, room, text, texts};
use crate::failure::{Failure, OddsmithStatus, guard};
use crate::odds::OddsmithQuantity;
use crate::report::Report;
use crate::stream::OddsmithStream;

/// Rows that come up in exact proportion to their weights. It never changes.
pub struct OddsmithRoundTable {
    table: RoundTable,
}

/// A table with a row for each weight. None may be negative, and at least one must be above 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_round_table_new(
    weights: *const i64,
    count: usize,
    table: Option<&mut MaybeUninit<Option<Box<OddsmithRoundTable>>>>,
) -> OddsmithStatus {
    guard(|| {
        let table = cleared(table, "table")?;
        // SAFETY: the header's rules for pointers.
        let weights = unsafe { items(weights, count, "weights") }?.iter().copied();
        *table = Some(Box::new(OddsmithRoundTable { table: RoundTable::new(weights)? }));
        Ok(())
    })
}

/// The same from weights such as "1.5", "1/128" and "1e30".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_round_table_parse(
    weights: *const *const c_char,
    count: usize,
    table: Option<&mut MaybeUninit<Option<Box<OddsmithRoundTable>>>>,
) -> OddsmithStatus {
    guard(|| {
        let table = cleared(table, "table")?;
        // SAFETY: the header's rules for pointers.
        let weights = unsafe { texts(weights, count, "weights") }?;
        let weights: Vec<Ratio> = weights.into_iter().map(str::parse).collect::<Result<_, _>>()?;
        *table = Some(Box::new(OddsmithRoundTable { table: RoundTable::new(weights)? }));
        Ok(())
    })
}

/// A new table in which one row has a chance such as "70%", and the other rows are scaled in
/// proportion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_round_table_adjust(
    table: Option<&OddsmithRoundTable>,
    index: u32,
    chance: *const c_char,
    adjusted: Option<&mut MaybeUninit<Option<Box<OddsmithRoundTable>>>>,
) -> OddsmithStatus {
    guard(|| {
        let adjusted = cleared(adjusted, "adjusted")?;
        // SAFETY: the header's rules for pointers.
        let chance = unsafe { text(chance, "chance") }?.parse()?;
        let table = required(table, "table")?.table.adjust(index as usize, chance)?;
        *adjusted = Some(Box::new(OddsmithRoundTable { table }));
        Ok(())
    })
}

/// The chance of a row.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_round_table_chance(
    table: Option<&OddsmithRoundTable>,
    index: u32,
    chance: Option<&mut MaybeUninit<*mut OddsmithQuantity>>,
) -> OddsmithStatus {
    guard(|| {
        let chance = cleared(chance, "chance")?;
        let table = &required(table, "table")?.table;
        let exact = table.chance(index as usize).ok_or_else(|| {
            let hint = format!("its rows are numbered from 0 to {}", table.rows() - 1);
            Failure::new(OddsmithStatus::Invalid, &format!("the table has no row {index}"), &hint)
        })?;
        *chance = Report::give(|parts| OddsmithQuantity::exactly(&exact, parts));
        Ok(())
    })
}

/// The index of the row that holds the stream's next draw.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_round_table_roll(
    table: Option<&OddsmithRoundTable>,
    stream: Option<&mut OddsmithStream>,
    index: Option<&mut MaybeUninit<u32>>,
) -> OddsmithStatus {
    guard(|| {
        let index = cleared(index, "index")?;
        let (table, stream) = (required(table, "table")?, required(stream, "stream")?);
        *index = table.table.roll(&mut stream.stream) as u32;
        Ok(())
    })
}

/// Rolls `count` times: the same rolls as one at a time, several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_round_table_roll_into(
    table: Option<&OddsmithRoundTable>,
    stream: Option<&mut OddsmithStream>,
    indices: *mut u32,
    count: usize,
) -> OddsmithStatus {
    guard(|| {
        let (table, stream) = (required(table, "table")?, required(stream, "stream")?);
        // SAFETY: the header's rules for pointers.
        table.table.roll_into(&mut stream.stream, unsafe { room(indices, count, "indices") }?);
        Ok(())
    })
}

/// Frees a round table.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_round_table_free(table: Option<Box<OddsmithRoundTable>>) {
    drop(table);
}

//! Rolling a table of the rules.
//!
//! A table's first roll compiles it, and unless it is one pick, explores its automaton. A roll
//! without an automaton starts on the fast path, and the roller makes all that does not end there.

mod automaton;
mod cdf;
mod compiled;
mod direct;
mod fast_path;
mod fraction_pick;
mod gives;
mod memo;
mod ready;
mod rolled;
mod roller;
mod sampler;
mod scratch;
mod stats;
mod take;
mod takes;
mod tally;
#[cfg(test)]
mod tests;
mod varying;

pub(super) use ready::{Prepared, Ready};
pub use rolled::{Hit, Rolled};
use scratch::Scratch;
pub use varying::VaryingTable;

use super::handle::Table;
use super::player::Player;
use crate::error::Result;
use crate::roll::Draws;

impl Table {
    /// What [`roll_into`](Self::roll_into) writes for a roll that gives no outcome.
    pub const NOTHING: u32 = u32::MAX;

    #[inline]
    fn ready(&self) -> &Ready {
        self.ready.get_or_init(|| Ready::new(&self.scenario.0, self.number))
    }

    /// Rolls once, from the player's stream.
    ///
    /// The first roll in a scenario prepares the table and those that it rolls, which for a table
    /// with much memory takes some milliseconds. Later ones take a few nanoseconds for each pick,
    /// and allocate nothing.
    ///
    /// # Errors
    /// If a formula fails, or the roll would pass 10 million draws. The player is then as before,
    /// but for having moved to these rules: a new player's save gains the starts that are constant.
    #[inline(always)]
    pub fn roll(&self, player: &mut Player) -> Result<Rolled<'_>> {
        self.ready().roll_from(&mut player.memory, &mut player.stream)
    }

    /// Rolls once with the player's memory, but from another generator. The player's own stream
    /// does not move.
    ///
    /// ```
    /// use oddsmith::{Player, Rules, Stream, Words};
    ///
    /// let rules = Rules::from_toml(r#"tables.coin.rows = [{ outcome = "head", chance = "50%" }]"#)?;
    /// let coin = rules.scenario().build()?.table("coin")?;
    /// let mut player = Player::new(Stream::new(0));
    /// assert_eq!(coin.roll_from(&mut player, &mut Words(|| 7))?.outcome(), Some("head"));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`roll`](Self::roll). Only a [`Stream`](crate::Stream) gets its draws back.
    #[inline(always)]
    pub fn roll_from(&self, player: &mut Player, draws: &mut impl Draws) -> Result<Rolled<'_>> {
        self.ready().roll_from(&mut player.memory, draws)
    }

    /// Rolls once for each of `indices`, and writes there the roll's [`Rolled::index`] or else
    /// [`Table::NOTHING`]. For counts, damage and further outcomes, use [`roll`](Self::roll).
    ///
    /// # Errors
    /// As for [`roll`](Self::roll). The player is then as before the first of these rolls.
    pub fn roll_into(&self, player: &mut Player, indices: &mut [u32]) -> Result<()> {
        let compiled = &self.ready().compiled;
        let before = Scratch::holding(player.memory.lay_out(self.scenario.rules())?.values());
        if compiled.is_one_pick {
            compiled.sampler.cdf.pick_into(&mut player.stream, indices);
            indices.iter_mut().for_each(|index| *index = compiled.endings[*index as usize]);
            return Ok(());
        }
        let start = player.stream.position();
        let rolls = indices.iter_mut().try_for_each(|index| {
            *index = self.roll(player)?.first();
            Ok(())
        });
        rolls.inspect_err(|_| {
            player.stream.seek(start);
            player.memory.values_mut().copy_from_slice(&before.memory);
        })
    }
}

//! All that rolling changes: a stream, the variables, and the memory of each table.

use std::fmt;
use std::sync::Arc;

use super::handle::Table;
use super::memory::{MAX_COUNT, started};
use super::player_memory::Memory;
use super::rules::Rules;
use super::save::json;
use crate::error::{Error, Result};
use crate::number::Number;
use crate::roll::Stream;

/// One player's stream, variables, pity counters, bags and cycles: what a save holds.
///
/// Changing stats and buffs does not touch it, nor does a roll that fails. It follows patched
/// rules by the names of variables, tables and outcomes.
///
/// ```
/// use oddsmith::{Player, Rules, Stream};
///
/// let rules = Rules::from_toml(
///     r#"tables.chest.rows = [{ outcome = "gem", chance = "10% * (since(gem) + 1)" }]"#,
/// )?;
/// let chest = rules.scenario().build()?.table("chest")?;
/// let mut player = Player::new(Stream::new(42));
/// assert!(chest.roll(&mut player)?.is_nothing());
///
/// let (restored, unplaced) = Player::restore(&rules, &player.save())?;
/// assert_eq!(restored.since(&chest, "gem")?, 1);
/// assert!(unplaced.is_empty());
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
pub struct Player {
    pub(super) stream: Stream,
    pub(super) memory: Memory,
}

impl Player {
    /// A player who has never rolled.
    pub fn new(stream: Stream) -> Self {
        Self { stream, memory: Memory::default() }
    }

    /// The stream.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// The stream, for other rolls of the same player.
    pub fn stream_mut(&mut self) -> &mut Stream {
        &mut self.stream
    }

    /// The counter of `OUTCOME` or `TABLE.OUTCOME`. A bare name is looked for in `table`, and
    /// then in the tables that it rolls.
    ///
    /// # Errors
    /// If no formula reads such a counter.
    pub fn since(&self, table: &Table, outcome: &str) -> Result<u64> {
        Ok(table.after(self)?.start()[table.checked().counter(table.number, outcome)?])
    }

    /// Sets a counter, which is named as for [`since`](Self::since).
    ///
    /// # Errors
    /// If no formula reads such a counter, or past 2^53 rolls.
    pub fn set_since(&mut self, table: &Table, outcome: &str, rolls: u64) -> Result<()> {
        let slot = table.checked().counter(table.number, outcome)?;
        if rolls > MAX_COUNT {
            return Err(Error::limit(format!("a counter of {rolls} passes the limit of 2^53"))
                .cure("give a lower one"));
        }
        self.memory_for(table.scenario.rules())?[slot] = rolls;
        Ok(())
    }

    /// A variable of the state, which all tables of `table`'s rules share.
    ///
    /// A start that reads stats is worked out by the player's first roll of a table that uses the
    /// state. Until then this gives the start in `table`'s scenario.
    ///
    /// ```
    /// use oddsmith::{Player, Rules, Stream};
    ///
    /// let rules = Rules::from_toml(
    ///     r#"
    ///     state = { star = 12 }
    ///     tables.tap.rows = [{ outcome = "up", weight = 1, do = ["star += 1"] }]
    ///     "#,
    /// )?;
    /// let tap = rules.scenario().build()?.table("tap")?;
    /// let mut player = Player::new(Stream::new(42));
    /// assert_eq!(player.variable(&tap, "star")?, 12);
    /// player.set_variable(&tap, "star", 17)?;
    /// tap.roll(&mut player)?;
    /// assert_eq!(player.variable(&tap, "star")?, 18);
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such variable, and as for [`Table::after`].
    pub fn variable(&self, table: &Table, name: &str) -> Result<i64> {
        let (slot, rules) = (table.checked().variable(name)?, table.scenario.rules());
        let value = match self.memory.is_for(rules) {
            true => self.memory.values()[slot],
            false => self.clone().memory_for(rules)?[slot],
        };
        Ok(started(value).unwrap_or(table.scenario.0.starts[slot]))
    }

    /// Sets a variable of the state.
    ///
    /// # Errors
    /// As for [`variable`](Self::variable), and for a fraction or a number past 2^53.
    pub fn set_variable(&mut self, table: &Table, name: &str, value: impl Number) -> Result<()> {
        let (slot, value) = table.checked().variable_at(name, value)?;
        self.memory_for(table.scenario.rules())?[slot] = value.cast_unsigned();
        Ok(())
    }

    /// The player as versioned JSON, which every later release reads.
    pub fn save(&self) -> String {
        json::write(&self.stream, &self.memory.remembered())
    }

    /// The player that a save holds, and a sentence on each part of it that these rules have no
    /// place for. Counters and variables that the save lacks are a new player's.
    ///
    /// # Errors
    /// If the text is no save, or is one from a later release.
    pub fn restore(rules: &Rules, save: &str) -> Result<(Self, Vec<String>)> {
        let (stream, remembered) = json::read(save)?;
        let (memory, unplaced) = remembered.place(&rules.0);
        Ok((
            Self { stream, memory: Memory::new(rules, memory) },
            unplaced.iter().map(ToString::to_string).collect(),
        ))
    }

    /// The memory, laid out for these rules.
    pub(crate) fn memory_for(&mut self, rules: &Rules) -> Result<&mut [u64]> {
        Ok(self.memory.lay_out(rules)?.values_mut())
    }
}

impl Table {
    /// This table, with its odds, waits and kills starting from this player's memory instead of a
    /// new player's.
    ///
    /// # Errors
    /// If the player last rolled other rules, and has memory that these have no place for.
    pub fn after(&self, player: &Player) -> Result<Self> {
        let mut player = player.clone();
        let start = Some(Arc::from(&*player.memory_for(self.scenario.rules())?));
        Ok(Self { start, ..self.clone() })
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player")
            .field("stream", &self.stream)
            .field("memory", &self.memory.values())
            .finish()
    }
}

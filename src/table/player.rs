//! All that rolling changes: a stream, and the memory of each table.

use std::fmt;
use std::sync::Arc;

use super::handle::Table;
use super::memory::MAX_COUNT;
use super::rules::Rules;
use super::save::{Remembered, json};
use crate::error::{Error, Result};
use crate::roll::Stream;

/// One player's stream, pity counters and bags: what a save holds.
///
/// Changing stats and buffs does not touch it, nor does a roll that fails. It follows patched
/// rules by the names of tables and outcomes.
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
    /// The rules for which `memory` is laid out, once there have been any.
    pub(super) rules: Option<Rules>,
    pub(super) memory: Box<[u64]>,
}

impl Player {
    /// A player who has never rolled.
    pub fn new(stream: Stream) -> Self {
        Self { stream, rules: None, memory: Box::default() }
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

    /// The player as versioned JSON, which every later release reads.
    pub fn save(&self) -> String {
        json::write(&self.stream, &self.remembered())
    }

    /// The player that a save holds, and a sentence on each part of it that these rules have no
    /// place for. Counters that the save lacks start at 0.
    ///
    /// # Errors
    /// If the text is no save, or is one from a later release.
    pub fn restore(rules: &Rules, save: &str) -> Result<(Self, Vec<String>)> {
        let (stream, remembered) = json::read(save)?;
        let (memory, unplaced) = remembered.place(&rules.0);
        Ok((
            Self { stream, rules: Some(rules.clone()), memory },
            unplaced.iter().map(ToString::to_string).collect(),
        ))
    }

    fn remembered(&self) -> Remembered {
        self.rules
            .as_ref()
            .map_or_else(Remembered::default, |rules| Remembered::of(&rules.0, &self.memory))
    }

    /// The memory, laid out for these rules.
    #[inline]
    pub(crate) fn memory_for(&mut self, rules: &Rules) -> Result<&mut [u64]> {
        match &self.rules {
            Some(own) if Arc::ptr_eq(&own.0, &rules.0) => {}
            _ => self.move_to(rules)?,
        }
        Ok(&mut self.memory)
    }

    #[cold]
    fn move_to(&mut self, rules: &Rules) -> Result<()> {
        let (memory, unplaced) = self.remembered().place(&rules.0);
        if let Some(lost) = unplaced.iter().find(|lost| lost.amount > 0) {
            return Err(Error::invalid(format!("the player last rolled other rules, and {lost}"))
                .cure("keep one player for each file, or accept the loss by restoring its save with these rules"));
        }
        (self.rules, self.memory) = (Some(rules.clone()), memory);
        Ok(())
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
            .field("memory", &self.memory)
            .finish()
    }
}

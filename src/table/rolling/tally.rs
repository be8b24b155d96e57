//! Counts the outcomes of many rolls, on every core if no roll depends on an earlier one.

use std::ops::RangeInclusive;

use super::compiled::CompiledTable;
use crate::budget::Budget;
use crate::error::Result;
use crate::roll::{Stream, cores, count_picks, share_out};
use crate::table::handle::Table;
use crate::table::player::Player;

/// The most draws that a thread counts between two reports of progress, if each is a roll.
const PICKS: u64 = 1 << 25;
/// The same for longer rolls, and the fewest that are worth a thread. A shorter leg would end
/// before the system has moved its thread to a free core.
const LEG: RangeInclusive<u64> = 1 << 20..=1 << 23;
/// The draws from which the mean length of a roll is estimated.
const SAMPLE: u64 = 1 << 16;

impl Table {
    /// Rolls so many times, and gives each outcome that the table names with its total count.
    ///
    /// With the feature `threads`, a long tally of a table without memory uses every core. It
    /// counts the same rolls.
    ///
    /// # Errors
    /// As for [`roll`](Self::roll), and if the budget cancels. The player is then as before.
    pub fn tally(
        &self,
        player: &mut Player,
        rolls: u64,
        budget: &Budget,
    ) -> Result<Vec<(&str, u128)>> {
        let (rules, compiled) = (self.checked(), &self.ready().compiled);
        let mut tally = Tally::new(self, player.clone());
        tally.player.memory_for(self.scenario.rules())?;
        let remembers = self.has_memory();
        let report = |done| budget.report("rolling", done, Some(rolls));
        while tally.rolls < rolls {
            report(tally.rolls)?;
            if compiled.is_one_pick {
                tally.count_picks(compiled, (rolls - tally.rolls).min(PICKS * cores()));
                continue;
            }
            let (start, before) = (tally.player.stream.position(), tally.rolls);
            tally.roll_on(start, SAMPLE, rolls, report)?;
            // The legs together fall a little short of the rolls that are left.
            let samples = (rolls - tally.rolls) / 32 * 31 / (tally.rolls - before);
            if let Some((legs, leg)) = legs(tally.past(start), samples, cores())
                && !remembers
                && !tally.count_abreast(legs, leg, rolls)
            {
                tally.roll_on(tally.player.stream.position(), leg, rolls, report)?;
            }
        }
        *player = tally.player;
        let counted = |outcome: usize| (&*rules.outcome_names[outcome], tally.counts[outcome]);
        Ok(rules.outcomes_of(self.number).into_iter().map(counted).collect())
    }
}

/// How many legs so many samples of `sample` draws are worth, if several, and the draws of each.
fn legs(sample: u64, samples: u64, cores: u64) -> Option<(u64, u64)> {
    let legs = cores.min(samples / LEG.start().div_ceil(sample));
    let leg = sample * samples.checked_div(legs)?.min(LEG.end() / sample);
    (legs > 1 && leg > 0).then_some((legs, leg))
}

/// Some consecutive rolls, and the player after them.
struct Tally<'a> {
    table: &'a Table,
    player: Player,
    rolls: u64,
    /// By outcome.
    counts: Vec<u128>,
}

impl<'a> Tally<'a> {
    fn new(table: &'a Table, player: Player) -> Self {
        Self { table, player, rolls: 0, counts: vec![0; table.checked().outcome_names.len()] }
    }

    /// How many draws the player is past `start`.
    fn past(&self, start: u64) -> u64 {
        self.player.stream.position().wrapping_sub(start)
    }

    #[inline]
    fn roll(&mut self) -> Result<()> {
        let rolled = self.table.roll(&mut self.player)?;
        rolled.hits().for_each(|hit| self.counts[hit.index()] += u128::from(hit.count()));
        self.rolls += 1;
        Ok(())
    }

    /// Rolls until it is so many draws past `start`, or has `most` rolls.
    fn roll_on(
        &mut self,
        start: u64,
        draws: u64,
        most: u64,
        report: impl Fn(u64) -> Result<()>,
    ) -> Result<()> {
        while self.rolls < most && self.past(start) < draws {
            self.roll()?;
            if self.rolls.is_multiple_of(1 << 14) {
                report(self.rolls)?;
            }
        }
        Ok(())
    }

    /// For rolls of one draw each, whose places in the stream are known.
    fn count_picks(&mut self, compiled: &CompiledTable, rolls: u64) {
        let cdf = &compiled.sampler.cdf;
        let shares = share_out(&mut self.player.stream, rolls, 1, |mut stream, rolls| {
            count_picks(compiled.rows.len(), rolls, |rows| cdf.pick_into(&mut stream, rows))
        });
        for (row, picks) in shares.into_iter().flat_map(|share| compiled.rows.iter().zip(share)) {
            if let Some(outcome) = row.take.outcome() {
                self.counts[outcome] += u128::from(picks) * u128::from(row.take.count);
            }
        }
        self.rolls += rolls;
    }

    /// Counts so many legs of the stream, each on a core, and says whether all could be used.
    ///
    /// Rolls differ in length, so a thread can only guess that one starts with its leg. But
    /// without memory a roll depends only on where it starts, so from the first start that the
    /// guessed rolls share with the true ones, they are the true ones. A leg is as long as some
    /// earlier rolls were together, which keeps the guesses in step if all rolls are equally long.
    fn count_abreast(&mut self, legs: u64, leg: u64, most: u64) -> bool {
        let table = self.table;
        let guesses = share_out(&mut self.player.stream.clone(), legs, leg, |stream, own| {
            let mut guess = Tally::new(table, Player::new(stream.clone()));
            let rolled = guess.roll_on(stream.position(), own * leg, u64::MAX, |_| Ok(()));
            rolled.ok().map(|()| (stream, guess))
        });
        guesses
            .into_iter()
            .take(legs as usize)
            .all(|guess| guess.and_then(|(start, guess)| self.join(start, guess, most)).is_some())
    }

    /// Rolls on until it is in step with a guess that began at `start`, and adds the rest of that.
    /// It stops short at a roll that fails, which the caller then comes to by itself.
    fn join(&mut self, start: Stream, guess: Self, most: u64) -> Option<()> {
        let (first, mut wrong) = (start.position(), Self::new(self.table, Player::new(start)));
        while self.player.stream != wrong.player.stream {
            if self.rolls == most || wrong.rolls >= guess.rolls / 4 {
                return None;
            }
            let is_behind = (self.past(first) as i64) < wrong.past(first) as i64;
            (if is_behind { self.roll() } else { wrong.roll() }).ok()?;
        }
        self.rolls =
            self.rolls.checked_add(guess.rolls - wrong.rolls).filter(|&rolls| rolls <= most)?;
        for (count, (guessed, wrong)) in
            self.counts.iter_mut().zip(guess.counts.iter().zip(wrong.counts))
        {
            *count += guessed - wrong;
        }
        self.player.stream = guess.player.stream;
        Some(())
    }
}

#[test]
fn a_tally_that_is_too_short_for_every_core_uses_some() {
    assert_eq!(legs(SAMPLE, 31, 64), None);
    assert_eq!(legs(SAMPLE, 48, 64), Some((3, 16 * SAMPLE)));
    assert_eq!(legs(SAMPLE, 48, 2), Some((2, 24 * SAMPLE)));
    assert_eq!(legs(SAMPLE, 48, 1), None);
    assert_eq!(legs(SAMPLE, u64::MAX, 2), Some((2, *LEG.end())));
    assert_eq!(legs(LEG.end() + 1, 48, 2), None);
}

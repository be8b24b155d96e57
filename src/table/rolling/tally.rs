//! Counts the outcomes of many rolls, on every core if no roll depends on an earlier one.

use super::compiled::CompiledTable;
use crate::budget::Budget;
use crate::error::Result;
use crate::roll::{Stream, cores, count_picks, share_out};
use crate::table::handle::Table;
use crate::table::player::Player;

/// The draws that a thread counts between two reports of progress.
const LEG: u64 = 1 << 21;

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
                tally.count_picks(compiled, (rolls - tally.rolls).min(16 * LEG * cores()));
                continue;
            }
            let start = tally.player.stream.position();
            tally.roll_on(start, LEG, rolls, report)?;
            if !remembers && cores() > 1 {
                let leg = tally.past(start);
                while rolls - tally.rolls > LEG / 16 && tally.count_abreast(leg, rolls) {
                    report(tally.rolls)?;
                }
            }
        }
        *player = tally.player;
        let counted = |outcome: usize| (&*rules.outcome_names[outcome], tally.counts[outcome]);
        Ok(rules.outcomes_of(self.number).into_iter().map(counted).collect())
    }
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

    /// Counts a leg of the stream on each core, and says whether all could be used.
    ///
    /// Rolls differ in length, so a thread can only guess that one starts with its leg. But
    /// without memory a roll depends only on where it starts, so from the first start that the
    /// guessed rolls share with the true ones, they are the true ones. A leg is as long as some
    /// earlier rolls were together, which keeps the guesses in step if all rolls are equally long.
    fn count_abreast(&mut self, leg: u64, most: u64) -> bool {
        let table = self.table;
        let guesses = share_out(&mut self.player.stream.clone(), cores(), leg, |stream, _| {
            let mut guess = Tally::new(table, Player::new(stream.clone()));
            let rolled = guess.roll_on(stream.position(), leg, u64::MAX, |_| Ok(()));
            rolled.ok().map(|()| (stream, guess))
        });
        guesses
            .into_iter()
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

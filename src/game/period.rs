//! A heap game's proven period.

use super::heap::{Heap, Period, Sequence};
use super::rules::{Game, Rules};
use crate::budget::Budget;
use crate::error::{Error, Result, brief};

/// Whether a heap game's Grundy values were proved to repeat, and how.
#[derive(Clone, Debug)]
pub struct Periodicity {
    proved: Option<Period>,
    searched: u64,
    reason: String,
}

impl Periodicity {
    /// The least p with G(n + p) = G(n) for all large n, if that was proved.
    pub fn period(&self) -> Option<u64> {
        self.proved.map(|proved| proved.length)
    }

    /// The least n from which G(n + p) = G(n), counting from heap 0, if a period was proved.
    pub fn preperiod(&self) -> Option<u64> {
        self.proved.map(|proved| proved.start)
    }

    /// The largest heap that the proof needs or, without one, up to which there is no proof.
    pub fn searched(&self) -> u64 {
        self.searched
    }

    /// The proof, or why there is none, in one line for a person.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Game {
    /// Proves that a heap game's Grundy values repeat, by the periodicity theorem of Guy and
    /// Smith, from the heaps up to `limit`. Without a limit it searches for some seconds.
    ///
    /// ```
    /// use oddsmith::{Budget, Game};
    ///
    /// let kayles = "kayles".parse::<Game>()?.period(None, &Budget::default())?;
    /// assert_eq!((kayles.preperiod(), kayles.period()), (Some(71), Some(12)));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The game is a piece, or the limit passes the budget.
    pub fn period(&self, limit: Option<u64>, budget: &Budget) -> Result<Periodicity> {
        let Rules::Heap(heap) = self.rules() else {
            let kind = if self.is_piece() { "a piece" } else { "from a file" };
            let cause = format!("`{}` is {kind}, and only heap games have a period", brief(self));
            return Err(Error::invalid(cause).cure("try `kayles`, `take:1,3,4` or `0.07`"));
        };
        let never = |reason: &str| Periodicity {
            proved: None,
            searched: limit.unwrap_or(0),
            reason: format!("there is none: {reason}"),
        };
        Ok(match heap {
            Heap::Nim => never("every heap's value is its size"),
            Heap::TakeSquares => {
                never("with a period p, taking p^2 would join two heaps of the same value")
            }
            Heap::Lasker => never("no two heaps have the same value"),
            Heap::TakeFibonacci => never(
                "a period divides some Fibonacci number, and taking that would join two heaps of the same value",
            ),
            Heap::TakePrimes => Periodicity {
                proved: None,
                searched: 0,
                reason: "none is known, and no repeat can prove one, since the primes have no end"
                    .into(),
            },
            Heap::TakePowers => Periodicity {
                proved: Some(Period { start: 0, length: 3 }),
                searched: 2,
                reason: "1 and 2 may be taken but no multiple of 3, so G(n) = n mod 3".into(),
            },
            Heap::TakeRange(range) => {
                let proved = range.period()?;
                let reason = range.law();
                Periodicity { proved: Some(proved), searched: proved.length - 1, reason }
            }
            Heap::TakeSet(_) | Heap::Octal(_) => {
                let mut sequence = Sequence::of_grundy_values(heap);
                let searched = sequence.seek_period(limit, budget)?;
                let proved = sequence.period();
                let reason = match proved {
                    Some(Period { start, length }) => format!(
                        "G(n + {length}) = G(n) holds from heap {start} to heap {}, \
                         and so for ever, by the periodicity theorem",
                        searched - length
                    ),
                    None => format!("heaps 0 to {searched} do not meet the periodicity theorem"),
                };
                Periodicity { proved, searched, reason }
            }
        })
    }
}

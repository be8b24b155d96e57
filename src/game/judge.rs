//! The contest problem HDU 5754, "Life Winner Bo".

use std::ops::Range;

use dashu_int::UBig;

use super::convention::Convention;
use super::notation::bare_numbers;
use super::outcome::GameOutcome;
use super::piece::Classic;
use crate::error::{Error, Result, brief};
use crate::place::Source;

const LAYOUT: &str = "the input is T, then T times `type N M`";

/// Answers the contest problem HDU 5754, with the first player's outcome for each query.
///
/// The input is T and then T times `type N M`, with any white space between the numbers. Types 1
/// to 4 are the king, the rook, the knight and the queen, which stands at N - 1, M - 1. Nothing
/// follows an error.
///
/// ```
/// use oddsmith::GameOutcome::{Draw, Lose, Win};
///
/// let answers = oddsmith::judge("4\n1 5 5\n2 5 5\n3 5 5\n4 5 5\n");
/// assert_eq!(answers.collect::<Result<Vec<_>, _>>()?, [Lose, Lose, Draw, Win]);
/// # Ok::<(), oddsmith::Error>(())
/// ```
pub fn judge(input: &str) -> impl Iterator<Item = Result<GameOutcome>> {
    let mut queries = Some(Queries { input, word: 0..0, total: None, answered: 0 });
    std::iter::from_fn(move || {
        let answer = queries.as_mut()?.answer().transpose();
        if !matches!(answer, Some(Ok(_))) {
            queries = None;
        }
        answer
    })
}

struct Queries<'a> {
    input: &'a str,
    /// The word that was read last.
    word: Range<usize>,
    total: Option<u64>,
    answered: u64,
}

/// White space, a byte-order mark, or the end-of-file mark that DOS tools append.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}'
}

impl Queries<'_> {
    fn answer(&mut self) -> Result<Option<GameOutcome>> {
        let total = match self.total {
            Some(total) => total,
            None => self.read_total()?,
        };
        if self.answered == total {
            if self.advance() {
                let cause = format!("T is {total}, but the input goes on after that many queries");
                return Err(self.fault(cause, "raise T, or remove the rest"));
            }
            return Ok(None);
        }
        let piece = match u8::try_from(self.field("type")?) {
            Ok(1) => Classic::King,
            Ok(2) => Classic::Rook,
            Ok(3) => Classic::Knight,
            Ok(4) => Classic::Queen,
            _ => {
                let cause = format!("unknown piece type {}", brief(&self.input[self.word.clone()]));
                return Err(self.fault(cause, "use 1 (king), 2 (rook), 3 (knight) or 4 (queen)"));
            }
        };
        let square = [self.distance("N")?, self.distance("M")?];
        self.answered += 1;
        Ok(Some(piece.outcome(&square, Convention::default())))
    }

    fn read_total(&mut self) -> Result<u64> {
        if !self.advance() {
            return Err(Error::invalid("the input is empty").cure(LAYOUT));
        }
        let total = u64::try_from(self.number()?);
        let total = total.map_err(|_| self.fault("no input holds so many queries", LAYOUT))?;
        Ok(*self.total.insert(total))
    }

    /// How far the piece is from the goal along a side of the board.
    fn distance(&mut self, name: &str) -> Result<UBig> {
        let side = self.field(name)?;
        if side.is_zero() {
            return Err(self.fault(format!("{name} is 0"), "a board's sides are at least 1"));
        }
        Ok(side - 1u8)
    }

    fn field(&mut self, name: &str) -> Result<UBig> {
        if self.advance() {
            return self.number();
        }
        let (query, total) = (self.answered + 1, self.total.unwrap_or_default());
        let cause = format!("the input ends before the {name} of query {query} of {total}");
        Err(self.fault(cause, format!("{LAYOUT}: add the rest, or lower T")))
    }

    /// Moves to the next word, if there is one.
    fn advance(&mut self) -> bool {
        let rest = self.input[self.word.end..].trim_start_matches(is_gap);
        if rest.is_empty() {
            return false;
        }
        let start = self.input.len() - rest.len();
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let length = rest[digits..].find(is_gap).map_or(rest.len(), |more| digits + more);
        self.word = start..start + length;
        true
    }

    fn number(&self) -> Result<UBig> {
        let word = &self.input[self.word.clone()];
        if let Ok(number) = word.parse::<u64>() {
            return Ok(number.into());
        }
        if word.contains([',', '，']) {
            let cause = format!("`{}` is not a whole number", brief(word));
            return Err(self.fault(cause, "write numbers without commas, and spaces between them"));
        }
        let numbers = bare_numbers(word).map_err(|error| {
            let cure = error.hint().unwrap_or(LAYOUT);
            self.blame(Error::of_kind(error.kind(), error.message()).cure(cure))
        })?;
        Ok(numbers.into_iter().next().expect("a word without commas or spaces is one number"))
    }

    fn fault(&self, cause: impl Into<String>, cure: impl Into<String>) -> Error {
        self.blame(Error::invalid(cause).cure(cure))
    }

    fn blame(&self, error: Error) -> Error {
        error.at(&Source::text("input", self.input).span(self.word.clone()))
    }
}

//! The names of the built-in games' moves, written and read.
//!
//! ```text
//! name = "to" numbers
//!      | "take" number [ "from heap" number ] [ "leaving" numbers ]
//!      | "split" [ "heap" number ] [ "into" ] numbers
//! ```
//!
//! Heaps count from 1. In a sum the part's number and a colon come first.

use dashu_int::UBig;

use super::heap::{Heap, replaced};
use super::notation::bare_numbers;
use super::position::{Part, Position};
use super::rules::Rules;
use crate::error::{Error, Result, brief};

impl Position {
    /// The name of the move that takes one part to `to`.
    pub(super) fn name_of(&self, part: usize, to: &[UBig]) -> String {
        self.numbered(part, self.parts[part].name_of(to))
    }

    /// The name of a move in a part, with the part's number if this is a sum.
    pub(super) fn numbered(&self, part: usize, name: String) -> String {
        if self.parts.len() > 1 { format!("{}: {name}", part + 1) } else { name }
    }
}

impl Part {
    fn name_of(&self, to: &[UBig]) -> String {
        if self.game.is_piece() {
            return format!("to {},{}", to[0], to[1]);
        }
        // What a move leaves stands in its heap's place, and is smaller.
        let index = self.at.iter().zip(to).take_while(|(before, after)| before == after).count();
        let left = &to[index..=index + to.len() - self.at.len()];
        let taken = &self.at[index] - left.iter().sum::<UBig>();
        let heap = |words: &str| match self.at.len() {
            1 => String::new(),
            _ => format!(" {words} {}", index + 1),
        };
        match left {
            [a, b] if taken.is_zero() => format!("split{} into {a},{b}", heap("heap")),
            [a, b] => format!("take {taken}{} leaving {a},{b}", heap("from heap")),
            _ => format!("take {taken}{}", heap("from heap")),
        }
    }
}

/// A move as a player named it.
pub(super) enum Named {
    To(Vec<UBig>),
    Take { amount: UBig, heap: Option<usize>, left: Option<Vec<UBig>> },
}

impl Named {
    /// Reads text in lower case, if it starts as a name does.
    pub fn read(text: &str) -> Result<Option<Self>> {
        let text = text.trim();
        let (verb, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (amount, heap, left) = match verb {
            "to" => return Ok(Some(Self::To(bare_numbers(rest)?))),
            "take" => {
                let (rest, left) = cut(rest, "leaving");
                let (amount, heap) = cut(rest, "from");
                (one_number(amount)?, heap, left)
            }
            "split" => match cut(rest, "into") {
                (heap, Some(left)) => {
                    (UBig::ZERO, Some(heap).filter(|h| !h.is_empty()), Some(left))
                }
                (left, None) => (UBig::ZERO, None, Some(left)),
            },
            _ => return Ok(None),
        };
        let heap = heap.map(|heap| {
            // A bare number could be the heap's size as well as its place.
            let place =
                heap.strip_prefix("heap").or(heap.strip_prefix("pile")).ok_or_else(|| {
                    Error::invalid(format!("`{}` does not name a heap", brief(heap)))
                        .cure("write `heap` and its place, counting from 1, as in `heap 2`")
                })?;
            let number = one_number(place)?;
            Ok::<_, Error>(usize::try_from(number).unwrap_or(0).wrapping_sub(1))
        });
        let (heap, left) = (heap.transpose()?, left.map(bare_numbers).transpose()?);
        Ok(Some(Self::Take { amount, heap, left }))
    }

    /// Where it may take a part. Two readings are enough to show that it is ambiguous.
    pub fn readings(&self, part: &Part) -> Vec<Vec<UBig>> {
        match (self, part.game.rules()) {
            (Self::To(square), _) => vec![square.clone()],
            (Self::Take { amount, heap: meant, left }, Rules::Heap(heap)) => {
                let mut moves = (part.at.iter().enumerate())
                    .filter(|(index, _)| meant.is_none_or(|meant| meant == *index))
                    .filter_map(|(index, size)| Some((index, after(heap, size, amount, left)?)));
                let Some(first) = moves.next() else { return Vec::new() };
                // It makes no difference which of two equal heaps is meant.
                let other = moves.find(|(index, _)| part.at[*index] != part.at[first.0]);
                let both = [first].into_iter().chain(other);
                both.map(|(index, left)| replaced(&part.at, index, &left)).collect()
            }
            (Self::Take { .. }, _) => Vec::new(),
        }
    }
}

/// What is left of a heap, if the game lets it lose `amount` in that way.
fn after(heap: &Heap, size: &UBig, amount: &UBig, left: &Option<Vec<UBig>>) -> Option<Vec<UBig>> {
    let rest = (amount <= size).then(|| size - amount)?;
    let mut left = left.clone().unwrap_or_else(|| vec![rest.clone()]);
    left.sort_unstable();
    while left.len() > 1 && left[0].is_zero() {
        left.remove(0);
    }
    let adds_up = left.iter().sum::<UBig>() == rest;
    (adds_up && heap.allows(std::slice::from_ref(size), &left)).then_some(left)
}

fn cut<'a>(text: &'a str, word: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(word)
        .map_or((text, None), |(before, after)| (before.trim(), Some(after.trim())))
}

fn one_number(text: &str) -> Result<UBig> {
    match &bare_numbers(text)?[..] {
        [number] => Ok(number.clone()),
        [] => Err(malformed()),
        _ => {
            Err(Error::invalid(format!("`{}` is more than one number", brief(text.trim())))
                .cure(FORMS))
        }
    }
}

const FORMS: &str =
    "write `take 3`, `take 3 from heap 2`, `take 1 leaving 2,4` or `split heap 2 into 2,4`";

fn malformed() -> Error {
    Error::invalid("a part of the move's name is missing").cure(FORMS)
}

//! Reading the positions of games from files.
//!
//! ```text
//! part  = file [ "@" place ]
//! file  = path ".toml" | "example:" name
//! place = value { "," value }
//! value = [ name "=" ] ( integer | "[" [ integer { "," integer } ] "]" )
//! ```

use std::ops::Range;

use super::rule::between_commas;
use super::scope::SIDE;
use super::source::WrittenGame;
use crate::error::{Error, Result, brief};
use crate::formula::whole;
use crate::game::notation::{plain, whole_number};
#[cfg(feature = "report")]
use crate::game::{Game, Position};
use crate::message::{message, setting};
use crate::number::narrow_char;

/// Whether a game's name is a file's. No built-in one has a slash.
pub fn is_file(name: &str) -> bool {
    let name = plain(name);
    name.ends_with(".toml") || name.starts_with("example:") || name.contains(['/', '\\'])
}

/// The file that a part of a position names, if any, and what follows its `@`.
#[cfg(feature = "report")]
pub fn file_and_place(part: &str) -> Option<(&str, &str)> {
    let (file, place) = match part.rsplit_once(['@', '＠']) {
        Some(split) if !plain(part).ends_with(".toml") => split,
        _ => (part, ""),
    };
    is_file(file).then_some((file, place))
}

/// Reads a position, of which `load` gives the games that are files.
#[cfg(feature = "report")]
pub fn read_position(text: &str, load: &mut dyn FnMut(&str) -> Result<Game>) -> Result<Position> {
    let words = words(text);
    let Some(last_file) =
        words.iter().rposition(|word| file_and_place(&text[word.clone()]).is_some())
    else {
        return text.parse();
    };
    let (mut parts, mut path_start) = (Vec::new(), None);
    for (index, word) in words.into_iter().enumerate() {
        let start = path_start.take().unwrap_or(word.start);
        let (part, has_place) = (&text[start..word.end], text[word].contains(['@', '＠']));
        let is_whole = has_place || index >= last_file || plain(part).ends_with(".toml");
        let position = match file_and_place(part) {
            Some((file, place)) if is_whole || file.starts_with("example:") => {
                load(file)?.at(place)?
            }
            None if is_whole || part.parse::<Game>().is_ok() => part.parse()?,
            // A path may have spaces in it.
            _ => {
                path_start = Some(start);
                continue;
            }
        };
        parts.extend(position.parts);
    }
    Ok(Position { parts })
}

/// Splits at white space, except after a comma and within a list.
#[cfg(feature = "report")]
fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut goes_on, mut in_list) = (Vec::<Range<usize>>::new(), false, false);
    let mut last = ' ';
    for (at, c) in text.char_indices() {
        if c.is_whitespace() {
            goes_on &= last == ',' || in_list;
            continue;
        }
        match words.last_mut().filter(|_| goes_on) {
            Some(word) => word.end = at + c.len_utf8(),
            None => words.push(at..at + c.len_utf8()),
        }
        (goes_on, last) = (true, narrow_char(c));
        in_list = last == '[' || in_list && last != ']';
    }
    words
}

fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let start = bytes.end - text[bytes.clone()].trim_start().len();
    start..start + text[bytes].trim().len()
}

fn integer(place: &str, bytes: Range<usize>, name: &str) -> Result<i64> {
    let bytes = trimmed(place, bytes);
    let number = whole_number(&place[..bytes.start], &place[bytes.clone()], "12, -3 or 1e6")
        .and_then(|value| whole(name, &value).map_err(|error| error.cure("use a smaller number")));
    number.map_err(|error| error.within(place, bytes, None))
}

impl WrittenGame {
    /// What a place gives each variable, and who is to move.
    pub(super) fn read_place(&self, place: &str) -> Result<(Vec<Option<Vec<i64>>>, i64)> {
        let place: &str = &place.chars().map(narrow_char).collect::<String>();
        let variables = &self.ruleset.variables;
        // `side` comes after the variables.
        let (mut given, mut has_names) = (vec![None; variables.len() + 1], false);
        let values = if place.trim().is_empty() { Vec::new() } else { between_commas(place) };
        for (index, bytes) in values.into_iter().enumerate() {
            let bytes = trimmed(place, bytes);
            let fault = |error: Error| error.within(place, bytes.clone(), None);
            let (index, value) = match place[bytes.clone()].rsplit_once('=') {
                Some((name, value)) => {
                    has_names = true;
                    (self.variable(name.trim()).map_err(fault)?, bytes.end - value.len()..bytes.end)
                }
                None if has_names || index >= variables.len() => {
                    return Err(fault(self.misplaced(has_names)));
                }
                None => (index, bytes.clone()),
            };
            let (name, is_list) =
                variables.get(index).map_or((SIDE, false), |it| (&it.name.text, it.is_list));
            let value = trimmed(place, value);
            let items =
                place[value.clone()].strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let numbers = match (items, is_list) {
                (Some(items), true) if items.trim().is_empty() => Vec::new(),
                (Some(items), true) => {
                    let within = |item: Range<usize>| {
                        value.start + 1 + item.start..value.start + 1 + item.end
                    };
                    let items = between_commas(items).into_iter();
                    items.map(|item| integer(place, within(item), name)).collect::<Result<_>>()?
                }
                (None, true) => {
                    let error = Error::invalid(format!("`{}` is a list", brief(name)));
                    return Err(fault(error.cure("put its items in brackets, as in [7,7,7]")));
                }
                (_, false) => vec![integer(place, value, name)?],
            };
            if index == variables.len() && !matches!(numbers[..], [0 | 1]) {
                return Err(fault(
                    Error::invalid("there are two sides").cure("write side=0 or side=1"),
                ));
            }
            if given[index].replace(numbers).is_some() {
                return Err(fault(
                    Error::invalid(format!("`{}` is given twice", brief(name))).cure("keep one"),
                ));
            }
        }
        let side = given.pop().flatten().map_or(0, |side: Vec<i64>| side[0]);
        Ok((given, side))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.ruleset.variables.iter().map(|variable| variable.name.text.as_str())
    }

    /// The number of a variable. That of `side` comes after the others.
    pub(super) fn variable(&self, name: &str) -> Result<usize> {
        let names = || self.names().chain(self.ruleset.side.map(|_| SIDE));
        names().position(|known| known == name).ok_or_else(|| {
            let error = Error::unknown(
                format!("the game has no variable `{}`", brief(name)),
                name,
                names(),
            );
            match self.source.rules.0.stat_names.get(name) {
                Some(_) => error.cure(message![
                    "it is a stat: use ",
                    setting("set").to(format!("{}=...", brief(name)))
                ]),
                None => error,
            }
        })
    }

    fn misplaced(&self, has_names: bool) -> Error {
        let names = brief(self.names().collect::<Vec<_>>().join(","));
        match has_names {
            true => Error::invalid("a value without a name follows one with a name")
                .cure(format!("name it too, or give the values in the order {names}")),
            false => Error::invalid("there are more values than the game has variables")
                .cure(format!("give at most {names}, with a list's items in brackets")),
        }
    }
}

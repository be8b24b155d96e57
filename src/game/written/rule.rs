//! A rule for moves, as the referee and the program both read it.

use std::ops::Range;

use super::draft::MoveDraft;
use super::scope::Scope;
use crate::error::{Error, Result, brief};
use crate::escape::printable;
use crate::formula::{Binder, Declares, Formula, Input, Step};
use crate::number::narrow_char;
use crate::place::Place;
use crate::table::Written;

/// The most values in a move's range.
pub const MOST_VALUES: usize = 100_000_000;
/// The most ranges of a move.
const MOST_RANGES: usize = 32;

/// The moves under one key. Its first locals are those of its ranges.
pub struct Rule {
    pub name: String,
    pub place: Option<Place>,
    pub ranges: Vec<Formula<Input>>,
    pub when: Option<Formula<Input>>,
    pub gain: Option<Formula<Input>>,
    pub steps: Vec<Step>,
    /// For each position that it leaves, each variable's value. Without any, the steps leave one.
    pub into: Vec<Vec<Formula<Input>>>,
}

impl Rule {
    pub fn parse(draft: &MoveDraft, scope: &mut Scope<'_>) -> Result<Self> {
        let MoveDraft { name, ranges, when, gain, steps, into, allow: _ } = draft;
        let fault = |cause: &str, cure: &str| {
            let cause = format!("the move `{}` {cause}", brief(&name.text));
            Err(Error::invalid(cause).cure(cure).at(&name.place))
        };
        if name.text.trim().is_empty() {
            return fault("has an empty name", "give it one, such as `take`");
        } else if into.as_ref().is_some_and(Vec::is_empty) {
            return fault("leaves no position", "let `into` leave one that has no moves");
        } else if ranges.len() > MOST_RANGES {
            return fault(&format!("has more than {MOST_RANGES} ranges"), "join some of them");
        }
        scope.forget_locals();
        let range = |Written { text, place }: &Written| {
            let binder = Binder::parse(text, place.as_ref(), scope)?;
            scope.declare(&binder.name, true).map_err(|error| binder.values.blame(error))?;
            binder.values.certain()
        };
        let ranges = ranges.iter().map(range).collect::<Result<_>>()?;
        let [when, gain] = [when, gain].map(|key| key.as_ref().map(|text| scope.number(text)));
        let steps = steps.iter().map(|step| Step::parse(&step.text, step.place.as_ref(), scope));
        Ok(Self {
            name: printable(&name.text).into_owned(),
            place: name.place.clone(),
            ranges,
            when: when.transpose()?,
            gain: gain.transpose()?,
            steps: steps.collect::<Result<_>>()?,
            into: into
                .iter()
                .flatten()
                .map(|part| Self::part(part, scope))
                .collect::<Result<_>>()?,
        })
    }

    fn part(
        Written { text, place }: &Written,
        scope: &mut Scope<'_>,
    ) -> Result<Vec<Formula<Input>>> {
        let values = between_commas(text);
        if values.len() != scope.variables.len() {
            let names: Vec<_> = scope.variables.iter().map(|it| it.name.text.as_str()).collect();
            let cause =
                format!("a position has {} values, and this has {}", names.len(), values.len());
            let cure = format!(
                "give each position as one text with all of \"{}\"",
                brief(names.join(", "))
            );
            return Err(Error::invalid(cause).cure(cure).at(place));
        }
        let value = |(variable, bytes): (usize, Range<usize>)| {
            let inner = place.as_ref().and_then(|place| place.narrow(text, bytes.clone()));
            let is_list = scope.variables[variable].is_list;
            let parse = if is_list { Formula::parse_list } else { Formula::parse };
            parse(&text[bytes], inner.as_ref().or(place.as_ref()), scope)?.certain()
        };
        values.into_iter().enumerate().map(value).collect()
    }
}

/// The stretches of a text between its commas, other than those in brackets or quotes.
pub fn between_commas(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0usize, None);
    for (at, c) in text.char_indices() {
        match narrow_char(c) {
            c if quote == Some(c) => quote = None,
            _ if quote.is_some() => {}
            c @ ('"' | '\'') => quote = Some(c),
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => parts.push(std::mem::replace(&mut start, at + c.len_utf8())..at),
            _ => {}
        }
    }
    parts.push(start..text.len());
    parts
}

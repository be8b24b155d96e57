//! A goal or a total as words with labels, for the title of a picture.
//!
//! The formula has been checked already. Whatever has no words stays as it was written.

use super::labels::Labels;
use super::text::{decimal, grouped, whole};
pub(super) use crate::analysis::figure::Aim;
use crate::analysis::figure::unquoted;

/// Each with its words. A sign comes before those that it starts with.
const COMPARISONS: [(&str, &str); 6] = [
    (">=", "is at least"),
    ("<=", "is at most"),
    ("==", "is"),
    ("!=", "is not"),
    (">", "is above"),
    ("<", "is below"),
];

/// Such as `7 × Featured character` for `got(featured) >= 7`. `rolls` is what rolls are called.
pub fn goal(formula: &str, labels: &Labels, rolls: &str) -> String {
    Wording { labels, rolls }.condition(formula, 0)
}

impl Aim {
    /// What one of its rolls is called.
    pub(super) fn noun(&self) -> &'static str {
        if let Self::Kill(_) = self { "swing" } else { "roll" }
    }

    /// What follows the word `rolls`.
    pub(super) fn words(&self, labels: &Labels, rolls: &str) -> String {
        match self {
            Self::Goal(formula) => format!("until {}", goal(formula, labels, rolls)),
            Self::Kill(hp) if hp.is_integer() => format!("to deal {} damage", whole(hp)),
            Self::Kill(hp) => format!("to deal {} damage", decimal(hp)),
        }
    }
}

struct Wording<'a> {
    labels: &'a Labels,
    rolls: &'a str,
}

impl Wording<'_> {
    fn condition(&self, text: &str, depth: usize) -> String {
        const DEEPEST: usize = 8;
        let text = text.trim();
        if depth > DEEPEST {
            return text.into();
        }
        for joint in [" or ", " and "] {
            let parts = split(text, joint);
            if parts.len() > 1 {
                let parts = parts.iter().map(|part| self.condition(part, depth + 1));
                return parts.collect::<Vec<_>>().join(joint);
            }
        }
        if let Some(rest) = text.strip_prefix("not ") {
            return format!("not {}", self.condition(rest, depth + 1));
        }
        if let Some(inside) = argument(text, "") {
            return format!("({})", self.condition(inside, depth + 1));
        }
        let compared = COMPARISONS.iter().find_map(|&(sign, words)| match split(text, sign)[..] {
            [left, right] => Some((left.trim(), sign, words, right.trim())),
            _ => None,
        });
        let Some((left, sign, words, right)) = compared else { return self.amount(text) };
        let least = right.parse::<u64>().ok().and_then(|count| match sign {
            ">=" => Some(count),
            ">" => count.checked_add(1),
            _ => None,
        });
        let name = |function| argument(left, function).map(unquoted);
        match (least, name("got"), name("distinct")) {
            (Some(1), Some(outcome), _) => format!("the first {}", self.labels.shown(outcome)),
            (Some(least), Some(outcome), _) => {
                format!("{} × {}", grouped(least), self.labels.shown(outcome))
            }
            (Some(least), _, Some(table)) => {
                format!("{} different from {}", grouped(least), self.labels.table_shown(table))
            }
            (Some(least), ..) if left == "rolls" => format!("{} {}", grouped(least), self.rolls),
            _ => format!("{} {words} {}", self.amount(left), self.amount(right)),
        }
    }

    fn amount(&self, text: &str) -> String {
        let term = |term: &str| {
            let name = |function| argument(term.trim(), function).map(unquoted);
            match (name("got"), name("distinct"), name("complete")) {
                (Some(outcome), ..) => format!("the count of {}", self.labels.shown(outcome)),
                (_, Some(table), _) => format!("the variety of {}", self.labels.table_shown(table)),
                (.., Some(table)) => format!("all of {}", self.labels.table_shown(table)),
                _ if term.trim() == "rolls" => self.rolls.into(),
                _ => term.trim().parse::<u64>().map_or_else(|_| term.trim().into(), grouped),
            }
        };
        split(text, " + ").into_iter().map(term).collect::<Vec<_>>().join(" + ")
    }
}

/// The places of the characters that are in no quotes, each with how many brackets are open after it.
fn unquoted_places(text: &str) -> impl Iterator<Item = (usize, isize)> {
    let (mut quote, mut depth) = (None, 0);
    text.char_indices().filter_map(move |(at, c)| {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth -= 1,
            _ => {}
        }
        quote.is_none().then_some((at, depth))
    })
}

/// The parts between the `joint`s that are in no brackets.
fn split<'a>(text: &'a str, joint: &str) -> Vec<&'a str> {
    let (mut parts, mut from) = (Vec::new(), 0);
    for (at, depth) in unquoted_places(text) {
        if depth == 0 && at >= from && text[at..].starts_with(joint) {
            parts.push(&text[from..at]);
            from = at + joint.len();
        }
    }
    parts.push(&text[from..]);
    parts
}

/// What is between the brackets, if the whole text is one call of `function`.
fn argument<'a>(text: &'a str, function: &str) -> Option<&'a str> {
    let brackets = text.strip_prefix(function)?.trim_start();
    let end = unquoted_places(brackets).find(|place| place.1 == 0)?.0;
    brackets.strip_prefix('(')?.strip_suffix(')').filter(|_| end + 1 == brackets.len())
}

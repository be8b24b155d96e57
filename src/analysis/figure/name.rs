//! A figure and its target, as people write them.

use std::fmt;

use crate::error::{Error, Result, brief, nearest};
use crate::number::{Number, Percent, Ratio, narrow_char};

const FORMS: &str =
    "chance(OUTCOME), expected(OUTCOME), damage, value, mean, p90, within(N) or score";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    Chance(String),
    Expected(String),
    Damage,
    Value,
    Mean,
    Percentile(Percent),
    Within(u64),
    /// It need say whose only if a file has both.
    Score(Option<Scored>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scored {
    Duel,
    Plan,
}

/// What a figure should be.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub(crate) value: Ratio,
    pub(crate) is_percent: bool,
}

impl Figure {
    /// Reads `FIGURE` or `FIGURE = X`.
    pub(crate) fn with_target(text: &str) -> Result<(Self, Option<Target>)> {
        // An outcome's name may hold any sign, so only those after its bracket count.
        let closed = find_last(text, ')').map_or(0, |at| at.1);
        let is_sign = |c| matches!(narrow_char(c), '=' | '<' | '>' | '!' | '≤' | '≥');
        let Some(at) = text[closed..].find(is_sign).map(|at| closed + at) else {
            return Ok((Self::parse(text)?, None));
        };
        let (figure, number) = (Self::parse(&text[..at])?, text[at..].trim_start_matches(is_sign));
        let signs = &text[at..text.len() - number.len()];
        if !signs.chars().all(|sign| narrow_char(sign) == '=') {
            return Err(Error::invalid(format!(
                "a target is met with `=`, not `{}`",
                brief(signs)
            ))
            .cure(
                "ask for the figure at the border; the answer has its neighbours on both sides",
            ));
        }
        let during =
            |error: Error| error.during(format_args!("for the target of `{}`", brief(&figure)));
        let (value, is_percent) = read(number.trim()).map_err(during)?;
        Ok((figure, Some(Target { value, is_percent })))
    }

    fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let open = text.char_indices().find(|&(_, c)| narrow_char(c) == '(');
        let close = find_last(text, ')').filter(|at| at.1 == text.len());
        let (word, argument) = match open.zip(close) {
            Some(((at, open), (end, _))) => {
                (text[..at].trim_end(), Some(text[at + open.len_utf8()..end].trim()))
            }
            None => (text, None),
        };
        let is_percentile = word
            .strip_prefix('p')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '.'));
        Ok(match (word, argument.filter(|argument| !argument.is_empty())) {
            ("chance", Some(outcome)) => Self::Chance(unquoted(outcome).into()),
            ("expected", Some(outcome)) => Self::Expected(unquoted(outcome).into()),
            ("within", Some(rolls)) => Self::Within(count(rolls)?),
            ("damage", None) => Self::Damage,
            ("value", None) => Self::Value,
            ("mean", None) => Self::Mean,
            ("score", None) => Self::Score(None),
            ("score", Some("duel")) => Self::Score(Some(Scored::Duel)),
            ("score", Some("plan")) => Self::Score(Some(Scored::Plan)),
            (_, None) if is_percentile => Self::Percentile(Percent::parse(word)?),
            _ => return Err(unknown(text, word)),
        })
    }

    /// Whether it is about the rolls that a goal or a kill takes.
    pub(crate) fn is_of_wait(&self) -> bool {
        matches!(self, Self::Mean | Self::Percentile(_) | Self::Within(_))
    }

    pub(crate) fn is_of_roll(&self) -> bool {
        !self.is_of_wait() && !self.is_score()
    }

    pub(crate) fn is_score(&self) -> bool {
        matches!(self, Self::Score(_))
    }

    /// Why it does not exist, where it does not.
    pub(crate) fn absence(&self) -> &'static str {
        match self {
            Self::Mean => "the goal may never come",
            _ => "no number of rolls is found to reach the goal that often",
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chance(outcome) => write!(f, "chance({outcome})"),
            Self::Expected(outcome) => write!(f, "expected({outcome})"),
            Self::Damage => f.write_str("damage"),
            Self::Value => f.write_str("value"),
            Self::Mean => f.write_str("mean"),
            Self::Percentile(percent) => write!(f, "p{percent}"),
            Self::Within(rolls) => write!(f, "within({rolls})"),
            Self::Score(None) => f.write_str("score"),
            Self::Score(Some(Scored::Duel)) => f.write_str("score(duel)"),
            Self::Score(Some(Scored::Plan)) => f.write_str("score(plan)"),
        }
    }
}

fn read(number: impl Number) -> Result<(Ratio, bool)> {
    number.read()
}

/// Where the last of a sign starts and ends, in either width.
fn find_last(text: &str, sign: char) -> Option<(usize, usize)> {
    let (at, found) = text.char_indices().rfind(|&(_, c)| narrow_char(c) == sign)?;
    Some((at, at + found.len_utf8()))
}

/// A name without the quotes that one of several words needs in a formula.
pub(crate) fn unquoted(name: &str) -> &str {
    let name = name.trim();
    let inside = |(open, close)| name.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(inside).unwrap_or(name)
}

fn count(text: &str) -> Result<u64> {
    let whole = read(text).ok().and_then(|(count, _)| count.to_string().parse().ok());
    whole.ok_or_else(|| {
        Error::invalid(format!("`{}` is no count of rolls", brief(text)))
            .cure("give a whole number from 0 up, as in within(90)")
    })
}

fn unknown(text: &str, word: &str) -> Error {
    let words = ["chance", "expected", "within", "damage", "value", "mean", "score", "median"];
    let cure = match nearest(word, &words).or(words.into_iter().find(|known| *known == word)) {
        Some("median") => "write it as p50".into(),
        Some("within") => "write it like within(90)".into(),
        Some(word @ ("chance" | "expected")) => format!("write it like {word}(OUTCOME)"),
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("choose from {FORMS}"),
    };
    Error::invalid(format!("`{}` is no figure", brief(text))).cure(cure)
}

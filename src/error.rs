//! What went wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::escape::printable;
use crate::message::{Message, Setting, message, setting};
use crate::place::{Place, Source};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done: the cause, the place and the cure.
///
/// It displays as a message for a person, with the offending line quoted and any control
/// characters escaped. The wording may improve between releases; programs should go by
/// [`kind`](Self::kind) and [`place`](Self::place).
///
/// ```
/// use oddsmith::{ErrorKind, Ratio};
///
/// let error = "12,5%".parse::<Ratio>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert!(error.hint().unwrap().contains("decimal point"));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: Message,
    hint: Option<Message>,
    place: Option<Place>,
    /// What to quote when the place has no line to show, such as the formula in a cell.
    quote: Option<Place>,
    others: Vec<Error>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong or ambiguous.
    Invalid,
    /// The work would pass a limit.
    Limit,
    /// A file could not be read.
    Io,
    /// The progress callback of a [`Budget`](crate::Budget) asked to stop.
    Cancelled,
}

impl Error {
    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<Message>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            hint: None,
            place: None,
            quote: None,
            others: vec![],
        }))
    }

    pub(crate) fn invalid(message: impl Into<Message>) -> Self {
        Self::of_kind(ErrorKind::Invalid, message)
    }

    pub(crate) fn limit(message: impl Into<Message>) -> Self {
        Self::of_kind(ErrorKind::Limit, message)
    }

    /// `message`, with the nearest of the `known` names or else a list of them as the cure.
    pub(crate) fn unknown<'a>(
        message: impl Into<Message>,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const LISTED: usize = 12;
        let known: Vec<&str> = known.into_iter().collect();
        let error = Self::invalid(message);
        if let Some(nearest) = nearest(name, &known) {
            return error.cure(format!("did you mean `{nearest}`?"));
        }
        if known.is_empty() {
            return error;
        }
        let known = listed(known.iter().map(|name| format!("`{name}`")), LISTED);
        error.cure(format!("choose from {known}"))
    }

    /// One error that carries all of `errors`, if there are any.
    pub(crate) fn all(errors: Vec<Error>) -> Result<()> {
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        for mut error in errors {
            let nested = std::mem::take(&mut error.0.others);
            first.0.others.push(error);
            first.0.others.extend(nested);
        }
        Err(first)
    }

    /// Says what to do about it.
    pub(crate) fn cure(mut self, hint: impl Into<Message>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Offers another way out, after the cure that it has.
    pub(crate) fn or_cure(mut self, other: Message) -> Self {
        let first = self.0.hint.take().map(|hint| hint.and("; "));
        self.cure(first.unwrap_or_default().and(other))
    }

    /// Says how to stay within a budget's limit, and which limit to raise otherwise.
    pub(crate) fn cure_or_raise(self, advice: &str, limit: &'static str) -> Self {
        self.cure(message![advice, ", or raise ", setting(limit)])
    }

    /// Gives it a place, unless it has one. The place may be an `Option<&Place>`.
    pub(crate) fn at<'a>(mut self, place: impl Into<Option<&'a Place>>) -> Self {
        if self.0.place.is_none() {
            self.0.place = place.into().cloned();
        }
        self
    }

    /// Points at some bytes of `value`, which stands at `place` if it came from a file.
    pub(crate) fn within(
        mut self,
        value: &str,
        bytes: Range<usize>,
        place: Option<&Place>,
    ) -> Self {
        if self.0.place.is_some() || self.0.quote.is_some() {
            return self;
        }
        if let Some(narrowed) = place.and_then(|place| place.narrow(value, bytes.clone())) {
            return self.at(&narrowed);
        }
        self.0.quote = Some(Source::argument(value).span(bytes));
        self.at(place)
    }

    /// Adds the circumstances to the message: "division by zero" gains ", when hp = 0".
    pub(crate) fn during(mut self, circumstances: impl fmt::Display) -> Self {
        if self.0.kind != ErrorKind::Cancelled {
            self.0.message = self.0.message.and(format!(", {circumstances}"));
        }
        self
    }

    /// Its message, to be said in a note.
    pub(crate) fn cause(&self) -> Message {
        self.0.message.clone()
    }

    /// Whether its cure names a setting.
    pub(crate) fn names(&self, setting: &str) -> bool {
        self.0.hint.as_ref().is_some_and(|hint| hint.names(setting))
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in one line, without the place or the cure.
    pub fn message(&self) -> &str {
        self.0.message.text()
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_ref().map(Message::text)
    }

    /// Where the fault is, if it is in a file.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// Further faults that were found in the same input. Displaying the error shows them too.
    pub fn others(&self) -> &[Error] {
        &self.0.others
    }

    /// The same error, with each option that it names written as `spell` has it: as a flag, a
    /// keyword or the label of a control.
    #[must_use]
    pub fn spelled(mut self, spell: impl Fn(&Setting) -> String) -> Self {
        let spell: &dyn Fn(&Setting) -> String = &spell;
        let Details { message, hint, others, .. } = &mut *self.0;
        hint.iter_mut().chain([message]).for_each(|text| *text = text.spelled(spell).into());
        others.iter_mut().for_each(|other| *other = other.clone().spelled(spell));
        self
    }
}

/// The known name that `name` is most likely a slip for.
pub(crate) fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name of this length.
    const LONGEST: usize = 100;
    let name = name.to_lowercase();
    let length = name.chars().count();
    let tolerance = (length / 3).max(1);
    known
        .iter()
        .filter(|known| length <= LONGEST && known.chars().count().abs_diff(length) <= tolerance)
        .map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), *known))
        .filter(|&(distance, _)| distance <= tolerance && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, known)| known)
}

/// Shortens a value that is quoted in a message.
pub(crate) fn brief(value: impl fmt::Display) -> String {
    let text = value.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// At most so many items between commas, and then `...` if there are more.
pub(crate) fn listed(items: impl IntoIterator<Item: Into<String>>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(Into::into).collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    shown.join(", ")
}

/// A line as it is quoted: what stands before the fault, the fault, and what follows it.
fn excerpt(text: &str, bytes: Range<usize>) -> [String; 3] {
    const SHOWN: usize = 80;
    let show = |part: &str| printable(&part.replace('\t', " ")).into_owned();
    let before = text[..bytes.start].rsplit('\n').next().unwrap_or("");
    let rest = text[bytes.start..].lines().next().unwrap_or("");
    let (fault, after) = rest.split_at(bytes.len().min(rest.len()));
    let before = match before.char_indices().nth_back(SHOWN) {
        Some((start, _)) => format!("...{}", show(&before[start..])),
        None => show(before),
    };
    [before, show(&brief(fault)), show(&brief(after))]
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, hint, place, quote, others, .. } = &*self.0;
        write!(f, "{}", printable(message.text()))?;
        if let Some(place) = place.as_ref().filter(|place| place.file().is_some()) {
            write!(f, "\n  --> {place}")?;
        }
        let hint = hint.as_ref().map(|hint| printable(hint.text()));
        let quoted = quote.as_ref().or(place.as_ref());
        if let Some((quoted, (text, bytes))) = quoted.zip(quoted.and_then(Place::in_text)) {
            let [before, fault, after] = excerpt(text, bytes);
            let line = quoted.file().map_or(String::new(), |_| quoted.line().to_string());
            let gutter = " ".repeat(line.len().max(2));
            let marks = " ".repeat(before.width()) + &"^".repeat(fault.width().max(1));
            write!(f, "\n{gutter} |\n{line:>2} | {before}{fault}{after}\n{gutter} | {marks}")?;
            match hint {
                Some(hint) if marks.len() + hint.width() < 90 => write!(f, " {hint}")?,
                Some(hint) => write!(f, "\n{gutter} = {hint}")?,
                None => {}
            }
        } else if let Some(hint) = hint {
            write!(f, "\n   = {hint}")?;
        }
        others.iter().try_for_each(|other| write!(f, "\n\nalso: {other}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_line_up_under_wide_characters() {
        let place = Source::text("a.toml", "\n剑 = \"ddoge + 1\"\r\n").span(7..18);
        let error = Error::unknown("no stat `ddoge`", "ddoge", ["crit", "dodge"]);
        assert_eq!(
            error.within("ddoge + 1", 0..5, Some(&place)).to_string(),
            "no stat `ddoge`\n  --> a.toml:2:6\n   |\n 2 | 剑 = \"ddoge + 1\"\n   |       ^^^^^ did you mean `dodge`?"
        );
    }

    #[test]
    fn a_formula_in_a_cell_is_quoted() {
        let cell = Source::sheet("a.csv", None).cell(1, 1);
        assert_eq!(
            Error::invalid("bad").within("1 + x", 4..5, Some(&cell)).to_string(),
            "bad\n  --> a.csv, line 2, cell B2\n   |\n   | 1 + x\n   |     ^"
        );
    }

    #[test]
    fn escape_codes_are_shown_and_not_sent() {
        assert_eq!(Error::invalid("no `\x1b[2J`").to_string(), "no `\\u{1b}[2J`");
    }
}

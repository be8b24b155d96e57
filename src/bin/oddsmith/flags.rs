//! The values of flags, and their way into the library's questions.

use oddsmith::report::unstable::printable;
use oddsmith::{Ratio, Setting};

/// A default with some fields set, since the library's plain types have no literals out here.
macro_rules! filled {
    ($($plain:ident)::+ { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut plain = oddsmith::report::$($plain::)+default();
        $(plain.$field = { $(let $field = $value;)? $field }.into();)*
        plain
    }};
}
pub(crate) use filled;

/// How the command spells an option that the library names.
pub fn flag(setting: &Setting) -> String {
    let value = setting.value().map_or(String::new(), |value| format!(" {value}"));
    format!("--{}{value}", setting.name().replace('_', "-"))
}

/// A number as people type it.
pub fn number(text: &str) -> Result<Ratio, String> {
    text.parse().map_err(|error: oddsmith::Error| {
        let reason = format!("{}; {}", error.message(), error.hint().unwrap_or_default());
        printable(&reason).into_owned()
    })
}

/// A whole number from 0 up, which may be written `1e6` or `1_000_000`.
pub fn count(text: &str) -> Result<u64, String> {
    let whole = number(text)?.to_string().parse();
    whole.map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

/// A number that stays text, since it matters whether it is written as a percentage.
pub fn numeral(text: &str) -> Result<String, String> {
    number(text).map(|_| text.to_owned())
}

/// `NAME=VALUE`. A name may hold `=`, and a number never does.
pub fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE, such as dodge=70%")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn counter(text: &str) -> Result<(String, u64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected OUTCOME=N, such as five_star=63")?;
    Ok((name.to_owned(), count(value)?))
}

pub fn column(text: &str) -> Result<(String, String), String> {
    let (key, header) =
        text.split_once('=').ok_or("expected KEY=HEADER, such as outcome=ItemID")?;
    Ok((key.to_owned(), header.to_owned()))
}

/// `NAME=A..B`, or `NAME=A` for one value.
pub fn range(text: &str) -> Result<(String, i64, i64), String> {
    const FORM: &str = "expected NAME=A..B with whole numbers, such as n=2..400";
    let (name, ends) = text.rsplit_once('=').ok_or(FORM)?;
    let (first, last) = ends.split_once("..").unwrap_or((ends, ends));
    let whole = |text: &str| number(text).ok().and_then(|number| number.to_i64()).ok_or(FORM);
    Ok((name.trim().to_owned(), whole(first)?, whole(last)?))
}

/// `N` or `WxH`.
pub fn size(text: &str) -> Result<(u64, Option<u64>), String> {
    let side = |text: &str| {
        let side = count(text).ok().filter(|&side| side > 0);
        side.ok_or("expected N or WxH, such as 8 or 8x12, with whole numbers from 1 to 1e19")
    };
    Ok(match text.split_once(['x', 'X', '×', '*']) {
        Some((width, height)) => (side(width)?, Some(side(height)?)),
        None => (side(text)?, None),
    })
}

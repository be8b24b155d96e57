//! Flags and value parsers that commands of every kind share.

use clap::ValueEnum;
use oddsmith::{Ratio, Setting};

/// The value of `--format`.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// How the command spells an option that the library names.
pub fn flag(setting: &Setting) -> String {
    let value = setting.value().map_or(String::new(), |value| format!(" {value}"));
    format!("--{}{value}", setting.name().replace('_', "-"))
}

/// A number as people type it.
pub fn number(text: &str) -> Result<Ratio, String> {
    text.parse().map_err(|error: oddsmith::Error| {
        let reason = format!("{}; {}", error.message(), error.hint().unwrap_or_default());
        crate::escape::printable(&reason).into_owned()
    })
}

/// A whole number from 0 up, which may be written `1e6` or `1_000_000`.
pub fn count(text: &str) -> Result<u64, String> {
    let whole = number(text)?.to_string().parse();
    whole.map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

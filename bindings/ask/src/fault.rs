//! Errors on their way to another language.

use std::cell::RefCell;
use std::io;

use oddsmith::report::unstable::printable;
use oddsmith::{Error, ErrorKind, Place, Setting};
use serde_json::{Value, json};

use crate::host::Language;

/// What a call gives.
pub type Result<T> = std::result::Result<T, Fault>;

/// Why a call failed.
#[derive(Debug)]
pub enum Fault {
    /// The library refused.
    Library(Error),
    /// The call itself is wrong.
    Call {
        /// `invalid` or `limit`.
        kind: &'static str,
        /// What is wrong.
        reason: String,
        /// What to do.
        cure: String,
    },
}

impl Fault {
    /// A fault of the call itself.
    pub fn call(reason: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Call { kind: "invalid", reason: reason.into(), cure: cure.into() }
    }

    /// A call that asks for more than a package hands over.
    pub fn limit(reason: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Call { kind: "limit", reason: reason.into(), cure: cure.into() }
    }

    /// An object of `kind`, `reason`, `cure`, `place`, `options`, `others` and the whole `message`.
    pub fn json(&self, language: Language) -> String {
        match self {
            Self::Library(error) => described(error, language),
            Self::Call { kind, reason, cure } => json!({
                "kind": kind, "reason": reason, "cure": cure, "place": null, "options": [],
                "others": [], "message": printable(&format!("{reason}; {cure}")),
            }),
        }
        .to_string()
    }
}

fn described(unspelled: &Error, language: Language) -> Value {
    let options = RefCell::new(Vec::new());
    let error = unspelled.clone().spelled(|setting: &Setting| {
        let option = json!({ "name": language.name(setting.name()), "value": setting.value() });
        if !options.borrow().contains(&option) {
            options.borrow_mut().push(option);
        }
        language.spell(setting)
    });
    let kind = match error.kind() {
        ErrorKind::Limit => "limit",
        ErrorKind::Io => "io",
        ErrorKind::Cancelled => "cancelled",
        _ => "invalid",
    };
    let others: Vec<_> = unspelled.others().iter().map(|it| described(it, language)).collect();
    json!({
        "kind": kind, "reason": error.message(), "cure": error.hint(),
        "place": error.place().map(place), "options": options.into_inner(), "others": others,
        "message": error.to_string(),
    })
}

fn place(place: &Place) -> Value {
    let (end_line, end_column) = place.end().unzip();
    json!({
        "file": place.file(), "line": place.line(), "column": place.column(),
        "sheet": place.sheet(), "cell": place.cell(), "end_line": end_line, "end_column": end_column,
    })
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.downcast() {
            Ok(error) => Self::Library(error),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                let cure =
                    "ask for less, or for a `tally` of rolls or of a map, which can still be drawn";
                Self::limit(error.to_string(), cure)
            }
            Err(error) => Self::call(error.to_string(), "check the input"),
        }
    }
}

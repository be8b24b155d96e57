//! Turns errors and panics into a code, and keeps their words for the thread to ask for.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null;

use oddsmith::{ErrorKind, Place};

use crate::report::{Parts, Report};

/// How a call ended. Later releases may add codes: all but 0 are failures.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OddsmithStatus {
    /// It did its work.
    Ok = 0,
    /// A file, a save, a name or a number is wrong, or a formula failed.
    Invalid = 1,
    /// The work would pass a limit.
    Limit = 2,
    /// An include was not supplied.
    Io = 3,
    /// A pointer is NULL.
    NullPointer = 4,
    /// A string is not UTF-8.
    BadUtf8 = 5,
    /// A bug in oddsmith. Free the objects that the call could change.
    Internal = 6,
}

/// Why a call failed. The wording may improve between releases.
#[repr(C)]
pub struct OddsmithError {
    /// What the call returned.
    status: OddsmithStatus,
    /// All of it, for a person: each fault with its place, its line quoted and its cure.
    text: *const c_char,
    /// The first fault's cause, in one line.
    message: *const c_char,
    /// What to do about it, or NULL.
    hint: *const c_char,
    /// The file that it is in, or NULL.
    file: *const c_char,
    /// The line in that file, counted from 1, or 0.
    line: usize,
    /// The character in that line, counted from 1, or 0.
    column: usize,
}

pub type Result<T> = std::result::Result<T, Failure>;

pub struct Failure(Box<Report<OddsmithError>>);

impl Failure {
    #[cold]
    pub fn new(status: OddsmithStatus, message: &str, hint: &str) -> Self {
        Self::of(status, &format!("{message}\n   = {hint}"), message, Some(hint), None)
    }

    fn of(
        status: OddsmithStatus,
        text: &str,
        message: &str,
        hint: Option<&str>,
        place: Option<&Place>,
    ) -> Self {
        let place = place.filter(|place| place.file().is_some());
        Self(Report::new(|parts: &mut Parts| OddsmithError {
            status,
            text: parts.text(text),
            message: parts.text(message),
            hint: hint.map_or(null(), |hint| parts.text(hint)),
            file: place.and_then(Place::file).map_or(null(), |file| parts.text(file)),
            line: place.map_or(0, Place::line),
            column: place.map_or(0, Place::column),
        }))
    }

    #[cold]
    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let words = payload.downcast_ref::<String>().map(String::as_str);
        let words = words.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Self::new(
            OddsmithStatus::Internal,
            &format!("a bug in oddsmith: {words}"),
            "please report it, with the rules that show it",
        )
    }

    #[cold]
    fn record(self) -> OddsmithStatus {
        let status = self.0.view().status;
        // A thread that is ending has nowhere to keep the words, and gets only the code.
        let _ = LAST.try_with(|last| last.replace(Some(self)));
        status
    }
}

impl From<oddsmith::Error> for Failure {
    #[cold]
    fn from(error: oddsmith::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Limit => OddsmithStatus::Limit,
            ErrorKind::Io => OddsmithStatus::Io,
            _ => OddsmithStatus::Invalid,
        };
        Self::of(status, &error.to_string(), error.message(), error.hint(), error.place())
    }
}

thread_local! {
    static LAST: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

/// The body of every function that can fail.
#[inline]
pub fn guard(work: impl FnOnce() -> Result<()>) -> OddsmithStatus {
    // What a panic leaves half changed is still safe to use, and the caller is told to free it.
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => OddsmithStatus::Ok,
        Ok(Err(failure)) => failure.record(),
        Err(payload) => Failure::of_panic(&*payload).record(),
    }
}

/// This thread's latest failure, which is lent until its next one. It is never NULL: before the
/// first failure its status is 0 and its text is empty.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_last_error() -> *const OddsmithError {
    const NONE: &OddsmithError = &OddsmithError {
        status: OddsmithStatus::Ok,
        text: c"".as_ptr(),
        message: c"".as_ptr(),
        hint: null(),
        file: null(),
        line: 0,
        column: 0,
    };
    let last = LAST.try_with(|last| Some(&raw const *last.borrow().as_ref()?.0.view()));
    last.ok().flatten().unwrap_or(NONE)
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        let message = || {
            // SAFETY: the error and its strings are lent until the next failure.
            unsafe { CStr::from_ptr((*oddsmith_last_error()).message).to_owned() }
        };
        assert_eq!(guard(|| panic!("plain")), OddsmithStatus::Internal);
        assert_eq!(message(), c"a bug in oddsmith: plain");
        assert_eq!(guard(|| panic!("{}", String::from("a\0b"))), OddsmithStatus::Internal);
        assert_eq!(message(), cr"a bug in oddsmith: a\u{0}b");
    }

    /// So that a function which is added later cannot let a panic out.
    #[test]
    fn every_function_that_returns_a_status_is_guarded() {
        let mut guarded = 0;
        for file in std::fs::read_dir("src").unwrap() {
            let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
            for function in source.split("extern \"C\" fn oddsmith_").skip(1) {
                let (signature, body) = function.split_once(" {").unwrap();
                if signature.ends_with("-> OddsmithStatus") {
                    assert!(body.trim_start().starts_with("guard("), "{signature}");
                    guarded += 1;
                }
            }
        }
        let header = include_str!("../include/oddsmith.h");
        assert_eq!(guarded, header.matches("\nOddsmithStatus oddsmith_").count());
    }
}

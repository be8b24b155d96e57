//! What a front end supplies to every question.

use std::fmt;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::Error;
use crate::escape::printable;
use crate::load::Loader;
use crate::message::{Message, Messages, Setting};

/// A question's budget, who hears its notes, and how its sentences spell the options that they name.
#[derive(Clone)]
#[must_use]
pub struct Context {
    pub(super) budget: Budget,
    pub(super) spell: Arc<dyn Fn(&Setting) -> String + Send + Sync>,
    listener: Arc<dyn Fn(&str) + Send + Sync>,
    pub(super) loader: Arc<dyn Fn() -> Loader<'static> + Send + Sync>,
}

impl Default for Context {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}

impl Context {
    /// With this budget, nobody to hear the notes, and options as [`Setting`] displays them.
    pub fn new(budget: Budget) -> Self {
        let no_files =
            || Loader::new().files(|_| Err(std::io::Error::other("no loader was given")));
        let (spell, listener) = (Arc::new(Setting::to_string), Arc::new(|_: &str| {}));
        Self { budget, spell, listener, loader: Arc::new(no_files) }
    }

    /// Reads the files that positions name, such as `fib.toml@89`, through what `loader` gives.
    /// Without it a position can name only `example:NAME`.
    pub fn loading(self, loader: impl Fn() -> Loader<'static> + Send + Sync + 'static) -> Self {
        Self { loader: Arc::new(loader), ..self }
    }

    /// Calls `listener` with each remark that is no part of the answer, such as how a sheet was
    /// read. They come while asking and while writing, with their control characters escaped.
    pub fn on_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Spells the options in reports and notes, as [`Error::spelled`] does those in an error.
    pub fn spelling(self, spell: impl Fn(&Setting) -> String + Send + Sync + 'static) -> Self {
        Self { spell: Arc::new(spell), ..self }
    }

    pub(super) fn say(&self, message: impl Into<Message>) -> String {
        message.into().spelled(&*self.spell)
    }

    pub(super) fn note(&self, message: impl Into<Message>) {
        (self.listener)(&printable(&self.say(message)));
    }

    pub(super) fn pass_on(&self, notes: &Messages) {
        notes.spelled(&*self.spell).iter().for_each(|note| self.note(note));
    }

    /// Names the file or the line that a fault is about, unless the fault has a place. `cure` is
    /// for a fault that has none.
    pub(super) fn blame(&self, origin: &str, error: Error, cure: Option<&str>) -> Error {
        if error.place().is_some() {
            return error;
        }
        let error = error.spelled(&*self.spell);
        let blamed = Error::of_kind(error.kind(), format!("{origin}: {}", error.message()));
        error.hint().or(cure).into_iter().fold(blamed, Error::cure)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("budget", &self.budget).finish_non_exhaustive()
    }
}

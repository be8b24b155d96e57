//! What a language supplies to a call.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use oddsmith::{Budget, Loader, Progress, Setting};

/// Whose habits the names of options follow.
#[derive(Clone, Copy)]
pub enum Language {
    /// `outOf: "100"`
    JavaScript,
    /// `out_of="100"`
    Python,
}

impl Language {
    /// An option's name, from the library's.
    pub(crate) fn name(self, name: &str) -> String {
        let name = match name {
            "buff" => "buffs",
            "state" => "player",
            // A log's options go to the call that takes the log.
            name => name.strip_prefix("log_").unwrap_or(name),
        };
        match (self, name.split_once('_')) {
            (Self::Python, _) if matches!(name, "from" | "for") => format!("{name}_"),
            (Self::JavaScript, Some((first, rest))) => {
                format!("{first}{}{}", rest[..1].to_uppercase(), &rest[1..])
            }
            _ => name.into(),
        }
    }

    pub(crate) fn spell(self, setting: &Setting) -> String {
        match (setting.name(), setting.value(), self) {
            ("format", Some(form), _) => format!(".{form}()"),
            ("plot", Some(file), _) if file.ends_with(".png") => ".png()".into(),
            ("plot", ..) => ".svg()".into(),
            (name, None, _) => self.name(name),
            (name, Some(value), Self::JavaScript) => format!("{}: {value:?}", self.name(name)),
            (name, Some(value), Self::Python) => format!("{}={value:?}", self.name(name)),
        }
    }
}

type Files = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

/// The caller's side of a call.
#[derive(Clone)]
pub struct Host {
    /// Its language.
    pub language: Language,
    /// Hears of progress, and says whether to go on.
    pub goes_on: Arc<dyn Fn(&Progress) -> bool + Send + Sync>,
    /// Where files come from, if not from the disk.
    pub files: Option<Arc<Files>>,
}

impl Host {
    /// The default limits, with this host's watcher.
    pub fn budget(&self) -> Budget {
        let goes_on = self.goes_on.clone();
        Budget::default().on_progress(move |progress| {
            if goes_on(progress) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }

    pub(crate) fn loader(&self) -> Loader<'static> {
        match self.files.clone() {
            Some(read) => Loader::new().files(move |name| read(name)),
            None => Loader::new(),
        }
    }
}

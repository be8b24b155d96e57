//! The file that a question is about.

use std::path::Path;

use super::context::Context;
use super::example;
use crate::error::Result;
use crate::load::{Document, Loader};

/// A loaded file, with the name that reports call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) name: String,
    pub(super) document: Document,
}

impl Source {
    /// Names a document, and passes on the notes about how it was read.
    pub fn new(name: impl Into<String>, document: Document, context: &Context) -> Self {
        context.pass_on(&document.notes);
        Self { name: name.into(), document }
    }

    /// Gets a file through `loader`, or a built-in one as `example:NAME`.
    ///
    /// # Errors
    /// If there is no such example, and as for [`Loader::load`].
    pub fn load(loader: Loader<'_>, file: impl AsRef<Path>, context: &Context) -> Result<Self> {
        let name = file.as_ref().to_string_lossy();
        let document = match name.starts_with("example:") {
            true => loader.load_bytes(&name, example::find(&name)?.as_bytes())?,
            false => loader.load(&file)?,
        };
        Ok(Self::new(name, document, context))
    }

    /// What the file holds.
    pub fn document(&self) -> &Document {
        &self.document
    }
}

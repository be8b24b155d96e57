//! TOML and sheets, into the unchecked drafts that `table` and `duel` check.

mod document;
mod loader;
mod node;
mod sheet_options;
mod syntax;
mod tables;

pub use document::Document;
pub use loader::Loader;
pub use sheet_options::SheetOptions;

//! TOML and sheets, into the unchecked drafts that `table` and `duel` check.

mod document;
mod export;
mod loader;
mod node;
#[cfg(feature = "sheets")]
mod sheet;
mod sheet_options;
mod syntax;
mod tables;

pub use document::Document;
pub use loader::Loader;
pub use sheet_options::SheetOptions;

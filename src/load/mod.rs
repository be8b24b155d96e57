//! TOML, sheets and other games' loot tables, into the unchecked drafts that `table`, `duel`
//! and `game` check.

mod check;
mod diff;
mod document;
mod doubts;
mod duel;
mod export;
mod foreign;
mod game;
mod loader;
#[cfg(feature = "sheets")]
mod log;
mod minecraft;
mod node;
mod plain_rows;
#[cfg(feature = "sheets")]
mod sheet;
mod sheet_options;
mod syntax;
mod tables;
#[cfg(feature = "sheets")]
mod trinity;
mod world;

pub use document::Document;
pub use loader::Loader;
#[cfg(feature = "sheets")]
pub use log::AuditOptions;
#[cfg(feature = "report")]
pub(crate) use sheet::preview;
pub use sheet_options::SheetOptions;

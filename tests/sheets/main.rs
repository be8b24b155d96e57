//! Designers' sheets as tables, and `export`.

#![cfg(feature = "cli")]

mod apart;
mod cases;
#[path = "../common/mod.rs"]
mod common;
mod export;
mod formats;
mod fuzz;
mod layout;
mod limits;
mod memory;
mod minecraft;
mod minecraft_model;
mod numbers;
mod options;
mod shapes;
mod templates;
mod text;
mod units;
mod workbooks;
mod writers;

use common::assert_contains;
use oddsmith::{Document, Error, Loader, SheetOptions};

/// Three rows whose chances are 1/8, 3/10 and 23/40.
const CLEAN: &str = "outcome,chance\nsword,12.5%\nshield,30%\npotion,57.5%\n";
const CLEAN_ODDS: &str = "sword 1/8, shield 3/10, potion 23/40";

/// What came of loading a sheet.
struct Loaded(Result<Document, Error>);

fn load_with(name: &str, bytes: impl AsRef<[u8]>, options: SheetOptions) -> Loaded {
    Loaded(Loader::new().sheet_options(options).load_bytes(name, bytes.as_ref()))
}

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    load_with(name, bytes, SheetOptions::new())
}

fn csv(bytes: impl AsRef<[u8]>) -> Loaded {
    load("drops.csv", bytes)
}

fn csv_with(bytes: impl AsRef<[u8]>, options: SheetOptions) -> Loaded {
    load_with("drops.csv", bytes, options)
}

fn data(name: &str) -> String {
    format!("{}/tests/data/sheets/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl Loaded {
    #[track_caller]
    fn document(&self) -> &Document {
        self.0.as_ref().unwrap()
    }

    /// Asserts each outcome's exact chance in the first table, as in `sword 1/8, shield 3/10`.
    #[track_caller]
    fn gives(self, expected: &str) -> Self {
        let table = self.document().rules().scenario().build().unwrap().main_table().unwrap();
        let odds = table.odds(&oddsmith::Budget::default()).unwrap();
        let chances = odds
            .outcomes()
            .iter()
            .map(|each| format!("{} {}", each.outcome(), each.chance().exact().unwrap()));
        assert_eq!(chances.collect::<Vec<_>>().join(", "), expected);
        self
    }

    /// Asserts that the exported rules hold each of `parts`.
    #[track_caller]
    fn holds(self, parts: &[&str]) -> Self {
        assert_contains(&self.document().export(), parts);
        self
    }

    #[track_caller]
    fn notes(self, parts: &[&str]) -> Self {
        assert_contains(&self.document().notes().join("\n"), parts);
        self
    }

    #[track_caller]
    fn without_notes(self) {
        assert_eq!(self.document().notes(), [""; 0]);
    }

    /// Asserts an error that has a cure, and whose message holds each of `parts`.
    #[track_caller]
    fn refused(self, parts: &[&str]) -> Error {
        let error = self.0.map(|document| document.export()).unwrap_err();
        assert!(error.hint().is_some(), "no cure in: {error}");
        assert_contains(&error.to_string(), parts);
        error
    }
}

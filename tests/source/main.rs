//! What `docs/architecture.md` says of the library's source.

use std::path::{Path, PathBuf};

const ORDER: &[&str] = &[
    "escape", "place", "message", "error", "budget", "number", "formula", "roll", "table",
    "markov", "decision", "analysis", "duel", "game", "load", "report",
];

fn files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// Each line of a module that is neither a test nor a comment, with its file.
fn code(module: &str) -> Vec<(PathBuf, String)> {
    let files = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
    let mut code = Vec::new();
    for file in files.into_iter().filter(|file| !file.ends_with("tests.rs")) {
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
        code.extend(lines.map(|line| (file.clone(), line.to_owned())));
    }
    code
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    for (place, module) in ORDER.iter().enumerate() {
        for (file, line) in code(module) {
            for path in line.split("crate::").skip(1) {
                let used = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(ORDER[..=place].contains(&used), "{} uses crate::{path}", file.display());
            }
        }
    }
}

#[test]
fn no_message_names_a_flag() {
    for (file, line) in ORDER.iter().flat_map(|module| code(module)) {
        let is_flag = |(before, after): (&str, &str)| {
            before.ends_with([' ', '`', '"']) && after.starts_with(char::is_alphabetic)
        };
        let mut dashes = line.match_indices("--").map(|(at, _)| (&line[..at], &line[at + 2..]));
        assert!(!dashes.any(is_flag), "{}: {line}", file.display());
    }
}

/// What is read any other way could be replaced by an output.
#[test]
fn the_command_reaches_files_only_through_its_claims() {
    for (file, line) in code("bin") {
        let is_gate = file.parent().unwrap().ends_with("files") || file.ends_with("scenario.rs");
        let reaches =
            ["File::", "fs::", "Loader::", "io::stdin"].iter().any(|way| line.contains(way));
        assert!(is_gate || !reaches, "{}: {line}", file.display());
    }
}

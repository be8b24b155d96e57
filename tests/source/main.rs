//! What `docs/architecture.md` says of the library's source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const ORDER: &[&str] = &[
    "escape", "place", "message", "error", "budget", "number", "formula", "roll", "table",
    "markov", "decision", "analysis", "duel", "game", "load", "report",
];

fn files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it != "rs") => Vec::new(),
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

/// What paths in `code` name directly inside `parent`: `a` for `parent::a::B`, and `a` and `c` for
/// `parent::{a::{self, B}, c}`.
fn named_in<'a>(code: &'a str, parent: &str) -> Vec<&'a str> {
    let word = |text: &'a str| {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    };
    let mut names = Vec::new();
    for (at, _) in code.match_indices(parent).filter(|&(at, _)| !code[..at].ends_with("::")) {
        let (path, mut depth) = (&code[at + parent.len()..], 0);
        names.push(word(path));
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn no_two_sibling_files_import_each_other() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut texts = BTreeMap::<_, String>::new();
    for (file, line) in code("").into_iter().filter(|(file, _)| !file.ends_with("mod.rs")) {
        texts.entry(file).or_default().extend([&line, "\n"]);
    }
    let mut imports = BTreeSet::new();
    for (file, text) in &texts {
        let folder = file.parent().unwrap().strip_prefix(&source).unwrap();
        let folder = folder.strip_prefix("bin/oddsmith").unwrap_or(folder);
        let inner: String = folder.iter().map(|name| format!("{}::", name.display())).collect();
        for name in [named_in(text, "super::"), named_in(text, &format!("crate::{inner}"))].concat()
        {
            imports.insert((file.clone(), file.with_file_name(format!("{name}.rs"))));
        }
    }
    let is_mutual = |(a, b): &&(PathBuf, PathBuf)| a < b && imports.contains(&(b.into(), a.into()));
    let pairs: Vec<_> = imports.iter().filter(is_mutual).collect();
    assert!(pairs.is_empty(), "these import each other: {pairs:#?}");
}

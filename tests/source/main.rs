//! The order of the library's modules, which `docs/architecture.md` describes.

use std::path::{Path, PathBuf};

const ORDER: [&str; 13] = [
    "escape", "place", "error", "budget", "number", "formula", "roll", "table", "markov",
    "analysis", "duel", "game", "load",
];

fn files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    for (place, module) in ORDER.into_iter().enumerate() {
        let allowed = &ORDER[..if module == "game" { 5 } else { place }];
        for file in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            for path in code
                .flat_map(|line| line.split("crate::").skip(1))
                .filter(|_| !file.ends_with("tests.rs"))
            {
                let used = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(
                    used == module || allowed.contains(&used),
                    "{} uses crate::{path}",
                    file.display()
                );
            }
        }
    }
}

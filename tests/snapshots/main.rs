//! Pins what the command writes: text, JSON, CSV, plots, notes and errors.
//!
//! Each file in `commands/` is one snapshot. Its lines run in order in a copy of `files/`. A line
//! that ends in `*` runs in each format, and `INPUT | ...` gives a line its standard input.
//! `INSTA_UPDATE=always cargo test --test snapshots` records a change that is meant.

#![cfg(all(feature = "cli", unix))]

#[path = "../common/mod.rs"]
mod common;

use std::fmt::Write;
use std::path::Path;

use common::Folder;

/// What a file that a command wrote holds. A PNG is pinned by its pixels.
fn contents(path: &Path) -> String {
    if path.extension().is_none_or(|extension| extension != "png") {
        return std::fs::read_to_string(path).unwrap();
    }
    let file = std::io::BufReader::new(std::fs::File::open(path).unwrap());
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    let sum = pixels.iter().fold(0u64, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    format!("{} x {} pixels, checksum {sum:x}\n", frame.width, frame.height)
}

fn transcript(name: &str) -> String {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots");
    let folder = Folder::new();
    for file in std::fs::read_dir(here.join("files")).unwrap().map(Result::unwrap) {
        folder.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    let script = std::fs::read_to_string(here.join(format!("commands/{name}.txt"))).unwrap();
    let lines = script.lines().flat_map(|line| match line.strip_suffix(" *") {
        Some(line) => ["text", "json", "csv"].map(|form| format!("{line} --format {form}")).into(),
        None => vec![line.to_owned()],
    });
    let mut all = String::new();
    for line in lines {
        let (input, arguments) = line.split_once(" | ").unwrap_or(("", &line));
        let ran = folder.feed(arguments, input.replace("\\n", "\n"));
        let status = ran.status.unwrap();
        write!(all, "$ {line}\n{}{}[exit {status}]\n", ran.stderr, ran.stdout).unwrap();
        for file in arguments.split(' ').filter(|word| word.starts_with("out.")) {
            if folder.path(file).exists() {
                write!(all, "[{file}]\n{}", contents(&folder.path(file))).unwrap();
            }
        }
        all.push('\n');
    }
    all
}

macro_rules! snapshots {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let name = stringify!($name);
            insta::with_settings!(
                { snapshot_path => "expected", prepend_module_to_snapshot => false, omit_expression => true },
                { insta::assert_snapshot!(name, transcript(name)) }
            );
        }
    )*};
}

snapshots!(
    odds, waits, dists, sweeps, rolls, guards, sheets, duels, plans, games, plots, pages, errors,
    limits
);

//! The README and every page of the manual, run as a reader would.
//!
//! A page's blocks run in order in an empty folder. A block marked `file=NAME` is written to that
//! file. In a `console` block each `$` line is run, and what follows it must be its standard error
//! and then its standard output, where a line `...` stands for any lines.

#![cfg(all(feature = "cli", unix))]

#[path = "../common/mod.rs"]
mod common;

use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Folder, Ran, run};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .chain([root().join("README.md")])
        .collect()
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected.split_first() {
        None => found.is_empty(),
        Some((line, rest)) if line.trim() == "..." => {
            (0..=found.len()).any(|skipped| matches(rest, &found[skipped..]))
        }
        Some((line, rest)) => {
            found.first().is_some_and(|first| first.trim_end() == line.trim_end())
                && matches(rest, &found[1..])
        }
    }
}

/// Runs a line in a shell. `cargo run` stands for the command, which is already built.
fn shell(folder: &Folder, line: &str) -> String {
    let built = Path::new(env!("CARGO_BIN_EXE_oddsmith")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell
        .arg("-c")
        .arg(line.replace("cargo run -q --release --", "oddsmith"))
        .current_dir(folder.path(""));
    shell.env("PATH", format!("{}:{}", built.display(), std::env::var("PATH").unwrap()));
    let ran = Ran::of(shell, b"");
    ran.stderr + &ran.stdout
}

#[test]
fn commands_print_what_the_pages_show() {
    let (mut commands, mut faults) = (0, Vec::new());
    for page in pages() {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), Folder::new());
        for block in text.split("\n```").skip(1).step_by(2) {
            let (marks, body) = block.split_once('\n').unwrap_or((block, ""));
            if let Some((_, name)) = marks.split_once("file=") {
                folder.write(name.trim(), format!("{body}\n"));
            }
            for session in format!("\n{body}").split("\n$ ").skip(1).filter(|_| marks == "console")
            {
                let lines: Vec<_> = session.trim_end().lines().collect();
                let found = shell(&folder, lines[0]);
                if !matches(&lines[1..], &found.trim_end().lines().collect::<Vec<_>>()) {
                    faults.push(format!("{}\n$ {}\n{found}", page.display(), lines[0]));
                }
                commands += 1;
            }
        }
    }
    assert!(faults.is_empty(), "these print something else:\n\n{}", faults.join("\n"));
    assert!(commands > 10);
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split("\n```").step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .map(|link| link.split(')').next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            // The published package leaves out the bindings and the benchmarks.
            assert!(
                target.exists() || !root().join("bindings").exists(),
                "{}: {link}",
                page.display()
            );
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(heading.is_empty() || has_heading(), "{}: {link}", page.display());
        }
    }
}

#[test]
fn the_commands_that_examples_suggest_work() {
    let list = run("example --format json").json();
    for example in list["examples"].as_array().unwrap() {
        let text = run(&format!("example {}", example["name"].as_str().unwrap())).text();
        for line in text.lines().filter_map(|line| line.strip_prefix("#   oddsmith ")) {
            let arguments = line.split("  ").next().unwrap().replace('"', "'");
            assert!(!run(&arguments).text().is_empty(), "{line}");
        }
    }
}

#[test]
fn every_command_has_help_with_an_example_and_is_in_the_man_page() {
    let (help, manual) = (run("--help").text(), run("man").text());
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() >= 16);
    for command in commands {
        let help = run(&format!("{command} --help")).text();
        assert!(
            help.split("Example")
                .nth(1)
                .is_some_and(|example| example.contains(&format!("oddsmith {command}"))),
            "{command}"
        );
        assert!(manual.contains(&format!("oddsmith {command}")), "{command}");
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&format!("completions {shell}")).text().contains("max-states"), "{shell}");
    }
}

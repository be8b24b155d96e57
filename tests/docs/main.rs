//! The README and every page of the manual, run as a reader would.
//!
//! A page's blocks run in order in an empty folder. A block marked `file=NAME` is written to that
//! file. In a `console` block each `$` line is run, and what follows it must be its standard error
//! and then its standard output, where a line `...` stands for any lines.
//!
//! A line must exit 0, and so must each part of a pipeline, unless `$ echo $?` comes next and shows
//! its status.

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

const SHOW_STATUS: &str = "echo $?";

/// Runs a line in a shell, after one that exited with `status`. `cargo run` stands for the command,
/// which is already built.
fn shell(folder: &Folder, status: i32, line: &str) -> Ran {
    let built = Path::new(env!("CARGO_BIN_EXE_oddsmith")).parent().unwrap();
    let line = line.replace("cargo run --release --", "oddsmith");
    let mut shell = Command::new("bash");
    shell.args(["-o", "pipefail", "-c", &format!("(exit {status}); {line}")]);
    shell.env("PATH", format!("{}:{}", built.display(), std::env::var("PATH").unwrap()));
    shell.current_dir(folder.path(""));
    Ran::of(shell, b"")
}

/// For each command of a page, what it did if that is not what the page shows.
fn replay(page: &str) -> Vec<Option<String>> {
    let (folder, mut faults) = (Folder::new(), Vec::new());
    for block in page.split("\n```").skip(1).step_by(2) {
        let (marks, body) = block.split_once('\n').unwrap_or((block, ""));
        if let Some((_, name)) = marks.split_once("file=") {
            folder.write(name.trim(), format!("{body}\n"));
        }
        if marks != "console" {
            continue;
        }
        let body = body.strip_prefix("$ ").expect("a console block starts with a command");
        let commands: Vec<Vec<_>> =
            body.split("\n$ ").map(|command| command.trim_end().lines().collect()).collect();
        let mut status = 0;
        for (index, lines) in commands.iter().enumerate() {
            let ran = shell(&folder, status, lines[0]);
            status = ran.status.expect("no signal ends the shell");
            let printed = ran.stderr + &ran.stdout;
            let is_shown = commands.get(index + 1).is_some_and(|next| next[0] == SHOW_STATUS);
            let is_true = (status == 0 || is_shown)
                && matches(&lines[1..], &printed.trim_end().lines().collect::<Vec<_>>());
            faults.push((!is_true).then(|| format!("$ {}\n{printed}[exit {status}]", lines[0])));
        }
    }
    faults
}

#[test]
fn commands_do_what_the_pages_show() {
    let (mut commands, mut faults) = (0, String::new());
    for page in pages() {
        let replayed = replay(&std::fs::read_to_string(&page).unwrap());
        commands += replayed.len();
        for fault in replayed.into_iter().flatten() {
            faults += &format!("\n{}\n{fault}\n", page.display());
        }
    }
    assert!(faults.is_empty(), "these print something else, or fail unseen:\n{faults}");
    assert!(commands > 50, "{commands}");
}

#[test]
fn a_page_must_show_each_failure() {
    for (block, is_true) in [
        ("$ echo a | cat\na", true),
        ("$ echo a\nb", false),
        ("$ false", false),
        ("$ false | cat", false),
        ("$ false\n$ true", false),
        ("$ false | cat\n$ echo $?\n1", true),
        ("$ false\n$ echo $?\n2", false),
        ("$ true\n$ echo $?\n1", false),
    ] {
        let faults = replay(&format!("\n```console\n{block}\n```\n"));
        assert_eq!(faults.iter().all(Option::is_none), is_true, "{block}");
    }
}

#[test]
fn links_lead_somewhere() {
    let mut links = 0;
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
            links += 1;
        }
    }
    assert!(links > 20, "{links}");
}

#[test]
fn the_commands_that_examples_suggest_work() {
    let (list, mut suggested) = (run("example --format json").json(), 0);
    for example in list["examples"].as_array().unwrap() {
        let text = run(&format!("example {}", example["name"].as_str().unwrap())).text();
        for line in text.lines().filter_map(|line| line.strip_prefix("#   oddsmith ")) {
            let arguments = line.split("  ").next().unwrap().replace('"', "'");
            assert!(!run(&arguments).text().is_empty(), "{line}");
            suggested += 1;
        }
    }
    assert!(suggested >= 10, "{suggested}");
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

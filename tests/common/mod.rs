//! What the tests share: running the command, and seeded random choices.

#![allow(dead_code, reason = "each test crate uses its own part")]

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use oddsmith::{Ratio, Rules, Table};
use serde_json::Value;

/// A scratch folder in which the command runs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with these arguments, split at spaces outside single quotes.
    #[cfg(feature = "cli")]
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        for (index, part) in arguments.split('\'').enumerate() {
            if index % 2 == 0 {
                command.args(part.split_whitespace());
            } else {
                command.arg(part);
            }
        }
        command.current_dir(self.0.path());
        command
    }

    #[cfg(feature = "cli")]
    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// Runs the command with this on its standard input.
    #[cfg(feature = "cli")]
    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(arguments), input.as_ref())
    }
}

/// Runs the command where there are no files.
#[cfg(feature = "cli")]
pub fn run(arguments: &str) -> Ran {
    Folder::new().run(arguments)
}

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(mut command: Command, input: &[u8]) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A command that fails early does not read all of its input.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The output of a command that must have succeeded.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// Asserts that the command exited 2 with a message that holds each of `parts`.
    #[track_caller]
    pub fn refused(self, parts: &[&str]) {
        assert_eq!(self.status, Some(2), "{}{}", self.stdout, self.stderr);
        assert_contains(&self.stderr, parts);
    }
}

#[track_caller]
pub fn ratio(text: &str) -> Ratio {
    text.parse().unwrap()
}

/// The first table of a file, with nothing chosen.
#[track_caller]
pub fn table(toml: &str) -> Table {
    Rules::from_toml(toml).unwrap().scenario().build().unwrap().main_table().unwrap()
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// How many random cases to try: `usual`, or `ODDSMITH_CASES` if that is more.
pub fn cases(usual: u64) -> u64 {
    std::env::var("ODDSMITH_CASES").map_or(usual, |cases| usual.max(cases.parse().unwrap()))
}

/// Runs `check` on the same random values every time. If it panics, the value is shrunk to a small
/// one on which it still does, and that is shown.
#[cfg(not(target_family = "wasm"))]
#[track_caller]
pub fn for_all<S: proptest::strategy::Strategy>(usual: u64, values: S, check: impl Fn(S::Value)) {
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    let mut runner = TestRunner::new(Config {
        cases: cases(usual).try_into().unwrap(),
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 10_000,
        ..Config::default()
    });
    let ran = runner.run(&values, |value| {
        check(value);
        Ok(())
    });
    if let Err(failure) = ran {
        panic!("{failure}");
    }
}

/// Seeded choices for property tests (SplitMix64), independent of the stream under test.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    pub fn among(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start() + self.below((range.end() - range.start() + 1) as usize) as i64
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Replaces a few bytes with none, with any byte, with a copy of others, or with one of
    /// `pieces`, which has `¦` between them.
    pub fn damage(&mut self, bytes: &mut Vec<u8>, pieces: &str) {
        let start = self.below(bytes.len() + 1);
        let end = bytes.len().min(start + self.choose(&[0, 0, 1, 1, 2, 3, 9]));
        let piece = match self.below(8) {
            0 => Vec::new(),
            1 => vec![self.word() as u8],
            2 => bytes[self.below(bytes.len() + 1)..].iter().take(12).copied().collect(),
            _ => self.piece(pieces).into(),
        };
        bytes.splice(start..end, piece);
    }

    pub fn piece<'a>(&mut self, pieces: &'a str) -> &'a str {
        self.choose(&pieces.split('¦').collect::<Vec<_>>())
    }
}

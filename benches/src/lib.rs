//! What the benchmarks share: timing, running the command, and the lines of the report.
//!
//! Each benchmark prints Markdown, which `docs/performance.md` quotes.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// The seconds that one call of `work` takes, and its result.
pub fn time<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    (started.elapsed().as_secs_f64(), result)
}

/// The least time of each contender over `rounds`. They take turns, so that a busy moment on
/// the machine favours none of them.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut least = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (least, contender) in least.iter_mut().zip(&mut contenders) {
            *least = least.min(time(contender).0);
        }
    }
    least
}

/// The folder that holds the release build, and the peers and scratch files beside it.
fn target() -> PathBuf {
    let program = std::env::current_exe().expect("a benchmark knows its own path");
    program.ancestors().nth(3).expect("benchmarks run from target/release/deps").to_owned()
}

/// A path for a file that a benchmark makes.
pub fn scratch(name: &str) -> PathBuf {
    let folder = target().join("scratch");
    std::fs::create_dir_all(&folder).expect("the target folder can be written");
    folder.join(name)
}

/// The path of such a file with this text.
pub fn written(name: &str, text: &str) -> String {
    let path = scratch(name);
    std::fs::write(&path, text).expect("the scratch folder can be written");
    path.display().to_string()
}

/// The release build of the command.
pub fn oddsmith() -> Command {
    Command::new(target().join("release/oddsmith"))
}

/// A program that `benches/run` installed: `python` with the peers' packages, or `ogsolve`.
pub fn peer(program: &str) -> Command {
    Command::new(target().join("peers/bin").join(program))
}

/// A script in `benches/peers`, run by the Python that has the peers' packages.
pub fn python(script: &str) -> Command {
    let mut python = peer("python");
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script));
    python
}

/// What one run of a program cost, and what it wrote.
pub struct Run {
    pub seconds: f64,
    /// Its processor time, in the program and in the system.
    pub processor: f64,
    pub megabytes: f64,
    pub status: i32,
    pub stdout: Vec<u8>,
}

impl Run {
    /// Runs a program to its end.
    #[allow(clippy::zombie_processes, reason = "wait4 reaps the child")]
    pub fn of(command: &mut Command) -> Self {
        // On Linux a child's peak memory starts from its parent's, so that is reset first.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it only gives memory that is free back to the system.
        unsafe {
            libc::malloc_trim(0);
        }
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let started = Instant::now();
        let mut child = (command.stdout(Stdio::piped()).spawn())
            .unwrap_or_else(|error| panic!("cannot start {command:?} ({error}); use benches/run"));
        let mut stdout = Vec::new();
        child.stdout.take().expect("it was piped").read_to_end(&mut stdout).expect("a pipe reads");
        let mut status = 0;
        // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
        let usage = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
            usage
        };
        assert!(libc::WIFEXITED(status), "{command:?} was killed");
        let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
        let megabytes = usage.ru_maxrss as f64 * unit / 1e6;
        let seconds = started.elapsed().as_secs_f64();
        let spent = [usage.ru_utime, usage.ru_stime];
        let processor = spent.iter().map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6).sum();
        Self { seconds, processor, megabytes, status: libc::WEXITSTATUS(status), stdout }
    }

    /// The fastest of several runs, all of which must succeed.
    pub fn best(rounds: usize, mut command: impl FnMut() -> Command) -> Self {
        let runs = (0..rounds).map(|_| Self::of(&mut command()));
        let runs = runs.inspect(|run| assert_eq!(run.status, 0, "a measured command failed"));
        runs.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there is at least one round")
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).expect("the program writes JSON")
    }
}

/// A time in the unit that suits it.
pub fn seconds(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    let value = seconds / size;
    format!("{value:.*} {unit}", 2usize.saturating_sub(value.log10().max(0.0) as usize))
}

/// Starts a table of the report.
pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// A line of the current table.
pub fn row(cells: &[&dyn Display]) {
    println!("| {} |", cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | "));
}

/// Prints a checksum of a benchmark's results, which changes only if behaviour does.
pub fn checksum(results: &impl Hash) {
    let mut hasher = DefaultHasher::new();
    results.hash(&mut hasher);
    println!("\nChecksum of the results: `{:08x}`", hasher.finish() as u32);
}

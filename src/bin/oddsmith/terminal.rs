//! Standard output, notes, and a line of progress that gives way to both.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use oddsmith::report::Context;
use oddsmith::report::unstable::printable;
use oddsmith::{Budget, Progress};

use crate::flags::flag;

const FIRST_AFTER: Duration = Duration::from_millis(500);
const THEN_EVERY: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Once work has begun: when its progress is next drawn, and whether it is on the screen.
static PROGRESS: Mutex<Option<(Instant, bool)>> = Mutex::new(None);

/// Has the library's notes and progress go to standard error, and its options spelled as flags.
pub fn context(budget: Budget) -> Context {
    let budget =
        if io::stderr().is_terminal() { budget.on_progress(show_progress) } else { budget };
    Context::new(budget).on_note(note).spelling(flag)
}

fn show_progress(progress: &Progress) -> ControlFlow<()> {
    let now = Instant::now();
    if let Ok(mut state) = PROGRESS.try_lock()
        && now >= state.get_or_insert((now + FIRST_AFTER, false)).0
    {
        *state = Some((now + THEN_EVERY, true));
        let _ = write!(io::stderr(), "{CLEAR_LINE}{}", line(progress));
    }
    ControlFlow::Continue(())
}

fn line(progress: &Progress) -> String {
    const WIDTH: usize = 30;
    let Some(total) = progress.total().filter(|&total| total > 0) else {
        return progress.to_string();
    };
    let share = (progress.done() as f64 / total as f64).min(1.0);
    let bar = "█".repeat((share * WIDTH as f64) as usize);
    format!("{} {bar:░<WIDTH$} {:.0}%", progress.stage(), share * 100.0)
}

/// Takes the progress off the screen, until work has again gone on for more than a moment.
pub fn clear_progress() {
    if let Ok(Some((_, true))) = PROGRESS.lock().map(|mut state| state.take()) {
        let _ = write!(io::stderr(), "{CLEAR_LINE}");
    }
}

/// Writes a line to standard error. Unlike `eprintln!` it survives a closed pipe.
pub fn to_stderr(line: fmt::Arguments<'_>) {
    clear_progress();
    let _ = writeln!(io::stderr(), "{line}");
}

/// Tells the user something that is no part of the result.
pub fn note(remark: &str) {
    to_stderr(format_args!("note: {}", printable(remark)));
}

/// Standard output. A long answer on a terminal is its own sign of progress.
pub struct Stdout {
    buffer: BufWriter<StdoutLock<'static>>,
    is_terminal: bool,
    is_checked: bool,
}

impl Stdout {
    pub fn new() -> Self {
        let out = io::stdout().lock();
        let is_terminal = out.is_terminal();
        Self { is_terminal, is_checked: false, buffer: BufWriter::with_capacity(1 << 16, out) }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.is_checked {
            crate::files::check_stdout()?;
            self.is_checked = true;
        }
        if self.is_terminal {
            clear_progress();
        }
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        clear_progress();
        self.buffer.flush()
    }
}

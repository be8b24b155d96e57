//! A line of progress on a terminal, for work that takes more than a moment.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use oddsmith::{Budget, Progress};

use crate::output::text::grouped;

const FIRST_AFTER: Duration = Duration::from_millis(500);
const THEN_EVERY: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Runs `work` with a `budget` that shows its progress, and clears the line afterwards.
pub fn watch<T>(budget: Budget, work: impl FnOnce(&Budget) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&budget);
    }
    let started = Instant::now();
    let due = Mutex::new(started + FIRST_AFTER);
    let result = work(&budget.on_progress(move |progress| {
        if let Ok(mut due) = due.try_lock()
            && Instant::now() >= *due
        {
            *due = Instant::now() + THEN_EVERY;
            let _ = write!(io::stderr(), "{CLEAR_LINE}{}", line(progress));
        }
        ControlFlow::Continue(())
    }));
    if started.elapsed() >= FIRST_AFTER {
        let _ = write!(io::stderr(), "{CLEAR_LINE}");
    }
    result
}

fn line(progress: &Progress) -> String {
    const WIDTH: usize = 30;
    let Some(total) = progress.total().filter(|&total| total > 0) else {
        return format!("{}: {}", progress.stage(), grouped(progress.done()));
    };
    let share = (progress.done() as f64 / total as f64).min(1.0);
    let bar = "█".repeat((share * WIDTH as f64) as usize);
    format!("{} {bar:░<WIDTH$} {:.0}%", progress.stage(), share * 100.0)
}

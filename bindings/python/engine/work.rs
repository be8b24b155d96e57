//! Long work, on a thread of its own while the caller waits without the GIL.
//!
//! Only Python's main thread sees Ctrl-C, and only while it runs. So the caller wakes to look for
//! it, and leaves at once; the work then ends at its next report of progress.

use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use oddsmith::Progress;
use oddsmith_ask::{Host, Language};
use pyo3::prelude::*;

use crate::convert::{Any, exception, panicked};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Formulas and tables nest 256 deep, whatever stack the caller has.
const STACK: usize = 16 << 20;

pub type Files = Option<HashMap<String, Vec<u8>>>;

#[derive(Default)]
struct Shared {
    is_stopped: AtomicBool,
    latest: Mutex<Option<Progress>>,
}

/// What a piece of work and its caller share.
#[derive(Clone, Default)]
pub struct Watch(Arc<Shared>);

impl Watch {
    pub fn host(&self, files: Files) -> Host {
        let shared = self.0.clone();
        let goes_on = move |progress: &Progress| {
            if let Ok(mut latest) = shared.latest.try_lock() {
                *latest = Some(progress.clone());
            }
            !shared.is_stopped.load(Ordering::Relaxed)
        };
        let files = files.map(|files| {
            let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not among `files`");
            Arc::new(move |name: &str| files.get(name).cloned().ok_or_else(missing)) as _
        });
        Host { language: Language::Python, goes_on: Arc::new(goes_on), files }
    }

    /// Lets work go on after earlier work was stopped.
    pub fn resume(&self) {
        self.0.is_stopped.store(false, Ordering::Relaxed);
    }

    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        on_progress: Option<&Any<'_>>,
        work: impl FnOnce() -> oddsmith_ask::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::channel();
        let worker = move || drop(sender.send(catch_unwind(AssertUnwindSafe(work))));
        std::thread::Builder::new().stack_size(STACK).spawn(worker)?;
        loop {
            let receiver = &mut receiver;
            if let Ok(ended) = py.detach(move || receiver.recv_timeout(LOOK_EVERY)) {
                return ended.map_err(|panic| panicked(&*panic))?.map_err(exception);
            }
            if let Err(error) = py.check_signals().and_then(|()| self.tell(on_progress)) {
                self.0.is_stopped.store(true, Ordering::Relaxed);
                return Err(error);
            }
        }
    }

    fn tell(&self, on_progress: Option<&Any<'_>>) -> PyResult<()> {
        let latest = self.0.latest.lock().ok().and_then(|mut latest| latest.take());
        let Some((on_progress, latest)) = on_progress.zip(latest) else { return Ok(()) };
        on_progress.call1((latest.stage(), latest.done(), latest.total())).map(drop)
    }
}

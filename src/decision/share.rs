//! Jobs on every core. Each job's result is its own, so none depends on the number of threads.

use std::sync::{Mutex, PoisonError};

/// The threads that there are for jobs: one without the feature `threads`.
pub(crate) fn threads() -> usize {
    crate::roll::cores() as usize
}

/// Does the `work` of each job, on up to so many threads, of which the caller's is one.
pub(crate) fn share<T>(
    jobs: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) + Sync,
) {
    let helpers = threads.min(jobs.len()).saturating_sub(1);
    if !cfg!(feature = "threads") || helpers == 0 {
        return jobs.for_each(work);
    }
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let help = || std::iter::from_fn(next).for_each(&work);
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            // If the system has no thread to give, the others do its share. Formulas recurse, so
            // each has the stack of a main thread.
            _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, help);
        }
        help();
    });
}

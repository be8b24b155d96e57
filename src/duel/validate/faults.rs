//! Several faults in one report.

use crate::error::{Error, Result};

pub(super) const MAX_FAULTS: usize = 12;

/// Gives what each of `results` holds, or else the first faults among them.
pub(super) fn together<T>(results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut faults) = (Vec::new(), Vec::<Error>::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(_) if faults.len() >= MAX_FAULTS => break,
            Err(fault) => faults.push(fault),
        }
    }
    Error::all(faults).map(|()| values)
}

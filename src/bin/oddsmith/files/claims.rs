//! Which files this run reads and writes, by what they are and not by how they are spelled.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::paths::{resolved, stream_named};
use crate::failure::Failure;

/// What tells a file from all others. Pipes and devices have none, since they keep nothing.
#[derive(PartialEq, Eq)]
pub enum Identity {
    /// The device and the inode, which hard links share.
    #[cfg(unix)]
    Inode(u64, u64),
    /// A path without links.
    Path(PathBuf),
}

impl Identity {
    pub fn of_path(path: &Path) -> Option<Self> {
        match fs::metadata(path) {
            Ok(file) if !file.is_file() => None,
            Ok(file) => Self::of_file(&file).or_else(|| path.canonicalize().ok().map(Self::Path)),
            Err(_) => resolved(path).ok().map(Self::Path),
        }
    }

    #[cfg(unix)]
    pub fn of_file(file: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        file.is_file().then(|| Self::Inode(file.dev(), file.ino()))
    }

    #[cfg(not(unix))]
    pub fn of_file(_: &Metadata) -> Option<Self> {
        None
    }

    #[cfg(unix)]
    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        Self::of_file(&fs::File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
    }

    #[cfg(not(unix))]
    pub fn of_stream<S>(_: S) -> Option<Self> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Input,
    Output,
}

struct Claim {
    used: Use,
    path: PathBuf,
    identity: Option<Identity>,
}

fn claims() -> MutexGuard<'static, Vec<Claim>> {
    static CLAIMS: Mutex<Vec<Claim>> = Mutex::new(Vec::new());
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn claim(used: Use, path: &Path, identity: Option<Identity>) {
    claims().push(Claim { used, path: path.to_owned(), identity });
}

pub fn outputs() -> Vec<PathBuf> {
    let claims = claims();
    claims
        .iter()
        .filter(|claim| claim.used == Use::Output)
        .map(|claim| claim.path.clone())
        .collect()
}

/// The name by which this file was claimed, unless that was only as a stream to write to.
pub fn holder(identity: &Identity) -> Option<PathBuf> {
    let claims = claims();
    let mut files = claims.iter().filter(|claim| stream_named(&claim.path).is_none());
    Some(files.find(|claim| claim.identity.as_ref() == Some(identity))?.path.clone())
}

/// Refuses an output that is also an input, or another output.
pub fn check() -> Result<(), Failure> {
    let claims = claims();
    for output in claims.iter().filter(|claim| claim.used == Use::Output) {
        let is_same = |other: &&Claim| {
            !std::ptr::eq(*other, output)
                && other.identity.is_some()
                && other.identity == output.identity
        };
        let Some(other) = claims.iter().find(is_same) else { continue };
        let (name, other_name) = (output.path.display(), other.path.display());
        let cause = match other.used {
            Use::Input => {
                format!("the output `{name}` would replace its own source `{other_name}`")
            }
            Use::Output => format!("the outputs `{name}` and `{other_name}` are one file"),
        };
        return Err(Failure::new(cause, "give the output another name"));
    }
    Ok(())
}

//! What a path stands for: a stream, or a place in a folder.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The stream that a path stands for. A file that it is redirected to, such as a log, is not replaced.
pub(super) fn stream_named(path: &Path) -> Option<Box<dyn Write>> {
    match path.to_str()? {
        "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => Some(Box::new(io::stdout())),
        "/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2" => Some(Box::new(io::stderr())),
        _ => None,
    }
}

/// Where a file is or would be, without links: it is a link's target that is replaced.
pub(super) fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let is_whole = |name: &&std::ffi::OsStr| {
            path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
        };
        let name = path.file_name().filter(is_whole).ok_or(error)?;
        Ok(folder(path).canonicalize()?.join(name))
    })
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

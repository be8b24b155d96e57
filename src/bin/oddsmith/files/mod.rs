//! Every file that a command reads or writes passes through here, so that no output replaces an
//! input or another output, and each is written whole or not at all.

mod claims;
mod lock;
mod paths;
mod write;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, StdinLock};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use claims::{Identity, Use, claim};
pub use lock::LockedSave;
pub use write::write_file;

use crate::failure::Failure;

/// A file to write, which is the only kind that [`write_file`] takes. As the type of a flag it is
/// claimed while the call is parsed, so that a clash is refused before any work is done.
#[derive(Clone)]
pub struct Output(PathBuf);

impl From<OsString> for Output {
    fn from(name: OsString) -> Self {
        let path = PathBuf::from(name);
        claim(Use::Output, &path, Identity::of_path(&path));
        Self(path)
    }
}

impl Deref for Output {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

/// Refuses the outputs so far if they clash, or if one could not be written.
pub fn check_outputs() -> Result<(), Failure> {
    claims::check()?;
    claims::outputs().iter().try_for_each(|path| write::check(path))
}

/// Keeps outputs off a file that was read.
pub fn protect(path: &Path) -> Result<(), Failure> {
    claim(Use::Input, path, Identity::of_path(path));
    claims::check()
}

pub fn open(path: &Path) -> Result<File, Failure> {
    let file = File::open(path).map_err(|error| Failure::file("read", path, error))?;
    protect(path).map(|()| file)
}

/// Reads the files that positions name.
pub fn loader() -> oddsmith::Loader<'static> {
    oddsmith::Loader::new().files(read)
}

/// A file's bytes for a loader, or enough of them for it to see that they pass its limit.
fn read(name: &str) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(name)?, Vec::new());
    protect(Path::new(name)).map_err(|failure| io::Error::other(failure.to_string()))?;
    file.take(257 << 20).read_to_end(&mut bytes).map(|_| bytes)
}

/// Standard input, which may be redirected from a file.
pub fn stdin() -> Result<StdinLock<'static>, Failure> {
    claim(Use::Input, Path::new("standard input"), Identity::of_stream(io::stdin()));
    claims::check().map(|()| io::stdin().lock())
}

/// Refuses standard output if it is redirected to a file that the command uses.
pub fn check_stdout() -> io::Result<()> {
    match Identity::of_stream(io::stdout()).and_then(|identity| claims::holder(&identity)) {
        Some(path) => Err(io::Error::other(format!(
            "standard output goes to `{}`, which this command also uses",
            path.display()
        ))),
        None => Ok(()),
    }
}

//! Commands that read a save and then write it take turns.

use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use oddsmith::report::Save;

use super::claims::Identity;
use super::paths::resolved;
use super::{Output, check_outputs, write_file};
use crate::failure::Failure;
use crate::terminal;

/// A save that no other command uses, until this is dropped.
pub struct LockedSave {
    save: Output,
    _lock: Option<Lock>,
}

impl LockedSave {
    /// Refuses a save that could not be written, and waits for any command that is using it.
    pub fn take(path: PathBuf) -> Result<Self, Failure> {
        let save = Output::from(path.into_os_string());
        check_outputs()?;
        let is_device = fs::metadata(&*save).is_ok_and(|file| !file.is_file());
        let lock = (!is_device).then(|| Lock::beside(&save)).transpose();
        Ok(Self { _lock: lock.map_err(|error| Failure::file("write", &save, error))?, save })
    }

    pub fn path(&self) -> &Path {
        &self.save
    }

    /// The save, which is a new player's if there is no file.
    pub fn read(&self) -> Result<Save, Failure> {
        let name = self.save.to_string_lossy();
        let save = match File::open(self.path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Save::unwritten(&name)),
            file => file.and_then(|file| Save::read(&name, file)),
        };
        save.map_err(|error| Failure::file("read", &self.save, error))
    }

    pub fn write(&self, save: &str) -> Result<(), Failure> {
        write_file(&self.save, |file| file.write_all(save.as_bytes()))
    }
}

/// A locked neighbour of the save. A lock on the save itself would go with each rename, and a new
/// player has no file to lock. The system releases it if the process dies.
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    fn beside(save: &Path) -> io::Result<Self> {
        /// Leaves room within the 255 bytes of a name.
        const LONGEST: usize = 200;
        let target = resolved(save)?;
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let name = &name[..name.floor_char_boundary(LONGEST)];
        let path = target.with_file_name(format!(".oddsmith-{name}.lock"));
        loop {
            let file = match File::options().append(true).create(true).open(&path) {
                // Another user's lock file can be locked without the right to write it.
                Err(error) => File::open(&path).map_err(|_| error)?,
                Ok(file) => file,
            };
            if let Err(error) = file.try_lock() {
                if matches!(error, TryLockError::WouldBlock) && io::stderr().is_terminal() {
                    terminal::note(&format!("waiting for another roll on {}", save.display()));
                }
                file.lock()?;
            }
            // Whoever held it last has removed it, and the one that now has its name counts.
            let held = Identity::of_file(&file.metadata()?);
            if held.is_none() || held == Identity::of_path(&path) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    /// It is removed while still locked, and only where a waiter can tell that it was.
    fn drop(&mut self) {
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

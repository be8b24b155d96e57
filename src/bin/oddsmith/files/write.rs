//! Writes a file whole or not at all, and keeps its owner and its mode.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use super::paths::{folder, resolved, stream_named};
use super::{Output, claims};
use crate::failure::Failure;

/// `fill` writes a neighbour, which then takes the output's name.
pub fn write_file(
    output: &Output,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    claims::check()?;
    check(output)?;
    let written = match stream_named(output) {
        Some(stream) => fill_file(stream, fill),
        None => replace(output, fill),
    };
    written.map_err(|error| Failure::file("write", output, error))
}

/// Refuses a file that cannot be written, or that a rename would replace against its owner's will.
pub(super) fn check(path: &Path) -> Result<(), Failure> {
    let refuse = |reason: &str, cure| {
        Err(Failure::new(format!("cannot write `{}`: {reason}", path.display()), cure))
    };
    let probed = match fs::metadata(path) {
        Ok(file) if file.is_dir() => return refuse("it is a folder", "name a file"),
        Ok(file) if !file.is_file() || stream_named(path).is_some() => Ok(()),
        Ok(file) if file.permissions().readonly() => {
            return refuse("it is read-only", "make it writable, or name another file");
        }
        Ok(_) => File::options().write(true).open(path).map(drop),
        Err(error) if path.is_symlink() => {
            let reason = match error.kind() {
                io::ErrorKind::NotFound => "it is a link to a file that does not exist".into(),
                _ => format!("it is a link that cannot be followed: {error}"),
            };
            return refuse(&reason, "mend the link, or remove it");
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => resolved(path).map(drop),
        Err(error) => Err(error),
    };
    probed.map_err(|error| Failure::file("write", path, error))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device is written to, never replaced.
        return fill_file(File::create(path)?, fill);
    }
    let path = resolved(path)?;
    let mut draft =
        tempfile::Builder::new().prefix(".oddsmith-").make_in(folder(&path), |path| {
            File::options().read(true).write(true).create_new(true).open(path)
        })?;
    // A change of owner may clear bits of the mode, so it comes first.
    let keeps_owner = existing.as_ref().is_none_or(|old| give(draft.as_file(), old).is_ok());
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill_file(draft.as_file(), fill)?;
    draft.as_file().sync_all()?;
    if !keeps_owner {
        // Only root can give a file away, so another user's is overwritten from the whole draft.
        let mut file = File::options().write(true).open(&path)?;
        draft.rewind()?;
        let length = io::copy(&mut draft, &mut file)?;
        return file.set_len(length).and_then(|()| file.sync_all());
    }
    draft.persist(&path)?;
    sync_folder(folder(&path))
}

fn fill_file(
    file: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    writer.flush()
}

/// Gives `file` the owner and the group of `old`.
#[cfg(unix)]
fn give(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(file, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn give(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// A rename outlasts a power cut only once its folder is on the disk.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows opens no folder, and some file systems sync none.
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

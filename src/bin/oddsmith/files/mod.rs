//! Files that are written whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::failure::Failure;

/// `fill` writes a neighbour, which then takes its name.
pub fn write_file(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    replace(path, fill).map_err(|error| Failure::file("write", path, error))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device is written to, never replaced.
        return fill_file(&fs::File::create(path)?, fill);
    }
    // Through a link, it is the link's target that is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let draft = tempfile::Builder::new()
        .prefix(".oddsmith-")
        .make_in(folder.unwrap_or(Path::new(".")), |path| fs::File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill_file(draft.as_file(), fill)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

fn fill_file(
    file: &fs::File,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    writer.flush()
}

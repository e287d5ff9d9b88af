//! Writing one file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces `file` with what `write` writes. If that fails or is cut short, an earlier file stays as it was.
///
/// # Errors
/// That of `write`, or the file cannot be written.
pub fn replace_file<E: From<io::Error>>(
    file: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let write_to = |file: &File| {
        let mut buffer = BufWriter::new(file);
        write(&mut buffer)?;
        Ok(buffer.flush()?)
    };
    // A pipe or a device takes the bytes as they come, and must not be replaced by a file.
    if fs::metadata(file).is_ok_and(|found| !found.is_file()) {
        return write_to(&File::options().write(true).open(file)?);
    }
    // A symbolic link keeps pointing at the file.
    let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    let folder = file.parent().unwrap_or(&file);
    fs::create_dir_all(folder)?;
    // Made by hand, since a temporary file would be readable by its owner alone.
    let scratch = tempfile::Builder::new().prefix(".waymesh-").make_in(folder, |at| File::create_new(at))?;
    write_to(scratch.as_file())?;
    scratch.as_file().sync_all()?;
    let mut written = scratch.into_temp_path();
    super::disk::rename(&written, &file)?;
    written.disable_cleanup(true);
    Ok(())
}

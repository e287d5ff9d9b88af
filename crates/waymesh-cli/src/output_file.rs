//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Replaces `file` with what `write` writes. If that fails, an earlier file stays as it was.
pub fn replace(file: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        // A symbolic link keeps pointing at the file.
        let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
        let folder = file.parent().context("it is not a file")?;
        fs::create_dir_all(folder)?;
        // Made by hand, since a temporary file would be readable by its owner alone.
        let scratch =
            tempfile::Builder::new().prefix(".waymesh-").make_in(folder, |at| File::create_new(at))?;
        let mut buffer = BufWriter::new(scratch.as_file());
        write(&mut buffer)?;
        buffer.flush()?;
        drop(buffer);
        scratch.persist(file).map_err(|failure| failure.error)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", file.display()))
}

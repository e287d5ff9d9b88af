//! The level files that a folder was baked from.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::{LoadError, WorldFile, read_indexes};

/// The level files that have changed since `folder` was baked from them. One that is not there, as in
/// a shipped game, does not count.
///
/// # Errors
/// The index is missing, or it or the world file is damaged.
pub fn changed_sources(folder: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let Some((file, record)) = WorldFile::open(folder, &read_indexes(folder)?)? else {
        return Ok(Vec::new());
    };
    file.verify()?;
    Ok(record.sources.iter().filter_map(|source| source.changed(folder)).collect())
}

/// Where the files that `folder` was baked from should be, the level itself first.
#[doc(hidden)]
pub fn source_files(folder: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let sources = WorldFile::open(folder, &read_indexes(folder)?)?.into_iter().flat_map(|it| it.1.sources);
    Ok(sources.map(|source| folder.join(source.path)).collect())
}

/// A file that a bake read, and a hash of what was in it. Times are not used, as a checkout resets them.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// From the baked folder, parted by `/`, so that the two can move together.
    pub(crate) path: String,
    pub(crate) hash: u64,
}

impl SourceFile {
    /// `file` as it is now, seen from `folder`. Both must exist.
    pub fn new(file: &Path, folder: &Path) -> io::Result<Self> {
        Self::with_hash(file, folder, hash(file)?)
    }

    pub(super) fn with_hash(file: &Path, folder: &Path, hash: u64) -> io::Result<Self> {
        let file = fs::canonicalize(file)?;
        let path = pathdiff::diff_paths(&file, fs::canonicalize(folder)?).unwrap_or_else(|| file.clone());
        Ok(Self { path: path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), hash })
    }

    /// Where the file is, if it is there and has changed.
    fn changed(&self, folder: &Path) -> Option<PathBuf> {
        let file = fs::canonicalize(folder.join(&self.path)).ok()?;
        (hash(&file).ok()? != self.hash).then_some(file)
    }
}

fn hash(file: &Path) -> io::Result<u64> {
    // A pipe could not be read again, and a device might never end.
    if !fs::metadata(file)?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(file)?, &mut hasher).map(|_| hasher.digest())
}

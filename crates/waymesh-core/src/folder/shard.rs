//! A folder that holds one shard of a bake.

use std::fs;
use std::path::{Path, PathBuf};

use super::read::read;
use super::{LoadError, SourceFile, read_index};
use crate::{Index, Shard};

impl Shard {
    pub fn read(folder: &Path) -> Result<Self, LoadError> {
        read(folder.join(Index::FILE_NAME), Self::from_bytes).map_err(|error| match read_index(folder) {
            Ok(_) => LoadError::NotAShard { folder: folder.into() },
            Err(_) => error,
        })
    }

    /// Records the level's files, as they are now and as `folder` sees them.
    pub fn set_sources(&mut self, files: &[PathBuf], folder: &Path) {
        let source = |file: &PathBuf| {
            Some((SourceFile::new(file, folder).ok()?, fs::canonicalize(file).ok()?.to_str()?.into()))
        };
        self.sources = files.iter().filter(|_| self.scene.is_some()).filter_map(source).collect();
    }

    /// The level's files as they were when the shard was baked, and as `merged` sees them. Those that
    /// cannot be found from here are left out.
    pub fn sources_for(&self, own_folder: &Path, merged: &Path) -> Vec<SourceFile> {
        let moved = |(source, absolute): &(SourceFile, String)| {
            let seen = |file: &Path| SourceFile::with_hash(file, merged, source.hash).ok();
            seen(&own_folder.join(&source.path)).or_else(|| seen(absolute.as_ref()))
        };
        self.sources.iter().filter_map(moved).collect()
    }
}

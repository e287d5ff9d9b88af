//! Making a level's search tables, which need its whole navmesh.

use std::path::Path;
use std::time::Duration;

use waymesh_core::Index;
use waymesh_query::NavMesh;
use waymesh_store::{Files, LoadError, Store};
use web_time::Instant;

use crate::{BuildError, FolderWriter};

/// What a bake or an import reports of its search tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TablesMade {
    /// The time to join the tiles and make the tables, without that to write them.
    pub time: Duration,
    /// The length of their files.
    pub bytes: u64,
}

impl TablesMade {
    /// Makes the tables of `index`, whose tiles are among `files`.
    pub(crate) fn make(&mut self, files: &Files, index: &Index) -> Result<Vec<u8>, LoadError> {
        let (started, mut navmesh) = (Instant::now(), NavMesh::new(index));
        navmesh.add_stored_tiles(files, index, |_| true)?;
        let bytes = navmesh.tables_to_bytes();
        (self.time, self.bytes) = (self.time + started.elapsed(), self.bytes + bytes.len() as u64);
        Ok(bytes)
    }

    /// Adds the tables of `index` to a folder that has its tiles. If it `reuses`, sound ones there are kept.
    pub(crate) fn write(
        &mut self,
        writer: &mut FolderWriter,
        index: &Index,
        reuses: bool,
    ) -> Result<(), BuildError> {
        match reuses.then(|| writer.sound_tables(index)).flatten() {
            Some(length) => self.bytes += length,
            None => writer.add_tables(index, &self.make(&Files::in_folder(writer.folder()), index)?)?,
        }
        Ok(())
    }
}

/// Gives a folder that was baked without search tables its own. The folder is locked only to write them, and if it
/// has been baked again by then, nothing is written.
///
/// # Errors
/// The folder cannot be read or written, or is being written.
pub fn add_tables(folder: &Path) -> Result<(), BuildError> {
    let store = Store::open_all(folder)?;
    for index in store.indexes() {
        if store.tables(index, |_| Ok(()))?.is_none() {
            let bytes = TablesMade::default().make(store.files(), index)?;
            FolderWriter::open_existing(folder)?.commit_tables(index, &bytes)?;
        }
    }
    Ok(())
}

//! Replacing a baked folder's contents in one step.

mod disk;
mod file;
mod lock;
mod ours;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use waymesh_core::codec::{self, TABLES_MAGIC};
use waymesh_core::sort::StableSort;
use waymesh_core::{Index, Tile, TileCoord, TileEntry};
use waymesh_store::{Files, is_pack, read_indexes};

use crate::{Shard, TablesMade, WriteError};
pub use file::replace_file;
use lock::Lock;
use ours::SCRATCH;

/// Makes `tiles` the navmesh in `folder`, with the settings of `index`, and returns the index written.
///
/// Until it succeeds, an earlier navmesh there stays whole. Other files are left alone.
///
/// # Errors
/// The folder cannot be written or is being written, or two tiles have one coordinate.
pub fn write_folder(folder: &Path, index: Index, tiles: &[Tile]) -> Result<Index, WriteError> {
    FolderWriter::open(folder)?.replace(index, tiles).map(|written| written.0)
}

/// Removes the navmesh in `folder`, and the folder too if nothing else is in it; or removes a `.waymesh`
/// file. Returns how many files went.
///
/// # Errors
/// The folder is missing, cannot be written, or is being written.
pub fn clear_folder(folder: &Path) -> Result<usize, WriteError> {
    if is_pack(folder) {
        return fs::remove_file(folder).map(|()| 1).map_err(|cause| WriteError::io(folder, cause));
    }
    let mut writer = FolderWriter::open_existing(folder)?;
    // The index goes first, so that no reader finds it with half of its tiles.
    let removed = usize::from(writer.remove(Index::FILE_NAME)?) + writer.remove_all_but(&BTreeSet::new())?;
    writer.remove_if_empty = removed > 0;
    Ok(removed)
}

/// The right to write a folder. New tiles go beside the old ones, and renaming the index into place
/// commits them. Dropped before that, it takes back what it wrote.
#[derive(Debug)]
pub struct FolderWriter {
    folder: PathBuf,
    lock: Option<Lock>,
    /// What the folder's index listed, if it was sound, by coordinate and input hash.
    earlier: BTreeMap<(TileCoord, u64), TileEntry>,
    indexes: Vec<Index>,
    shard: Option<[u32; 2]>,
    world_file: Option<String>,
    uncommitted: Vec<String>,
    /// The tiles' files that a power cut could still take.
    unsynced: Vec<String>,
    remove_if_empty: bool,
}

impl FolderWriter {
    /// Makes the folder if need be. Gives [`WriteError::Busy`] rather than wait.
    pub fn open(folder: &Path) -> Result<Self, WriteError> {
        if folder.is_file() {
            return Err(WriteError::Foreign { file: folder.into() });
        }
        let is_new = !folder.exists();
        fs::create_dir_all(folder).map_err(|cause| WriteError::io(folder, cause))?;
        let mut writer = Self::open_existing(folder)?;
        writer.remove_if_empty = is_new;
        Ok(writer)
    }

    pub(crate) fn open_existing(folder: &Path) -> Result<Self, WriteError> {
        let lock = Some(Lock::take(folder)?);
        if ours::index_is_foreign(folder).map_err(|cause| WriteError::io(folder, cause))? {
            return Err(WriteError::Foreign { file: folder.join(Index::FILE_NAME) });
        }
        let indexes = read_indexes(folder).unwrap_or_default();
        let shard = indexes.is_empty().then(|| Shard::read(folder).ok()).flatten();
        let entries =
            indexes.iter().flat_map(|index| &index.tiles).chain(shard.iter().flat_map(|it| &it.tiles));
        let writer = Self {
            folder: folder.into(),
            lock,
            earlier: entries.map(|&entry| ((entry.coord, entry.input_hash), entry)).collect(),
            shard: shard.map(|shard| [shard.number, shard.count]),
            indexes,
            world_file: None,
            uncommitted: Vec::new(),
            unsynced: Vec::new(),
            remove_if_empty: false,
        };
        writer.remove(SCRATCH)?;
        Ok(writer)
    }

    /// The folder, which now exists.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The navmesh that a commit replaces: an index for each agent type, or none.
    pub fn earlier_indexes(&self) -> &[Index] {
        &self.indexes
    }

    /// The number and the count of the shard that a commit replaces, if there is one.
    pub fn earlier_shard(&self) -> Option<[u32; 2]> {
        self.shard
    }

    /// The earlier bake's tile, of any surface, if it came from the same input and its file is intact.
    pub fn reusable(&self, coord: TileCoord, input_hash: u64) -> Option<TileEntry> {
        let entry = *self.earlier.get(&(coord, input_hash))?;
        Files::in_folder(&self.folder).tile_bytes(&entry).is_ok().then_some(entry)
    }

    /// Adds a tile that was baked elsewhere, and makes it reusable.
    pub fn adopt(&mut self, entry: TileEntry, bytes: &[u8]) -> Result<(), WriteError> {
        self.add_tile(&entry, bytes).map(|()| _ = self.earlier.insert((entry.coord, entry.input_hash), entry))
    }

    /// Writes a tile's file, unless it has none or is there already.
    pub fn add_tile(&mut self, entry: &TileEntry, bytes: &[u8]) -> Result<(), WriteError> {
        let Some(name) = entry.file_name() else { return Ok(()) };
        let found = fs::read(self.folder.join(&name));
        // A file that no index lists is from a bake that was killed, perhaps before it had synced.
        let is_listed = self.earlier.get(&(entry.coord, entry.input_hash)).and_then(TileEntry::file_name);
        if is_listed.as_ref() != Some(&name) || found.as_deref().ok() != Some(bytes) {
            self.unsynced.push(name.clone());
        }
        match found {
            Ok(found) if found == bytes => return Ok(()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => self.uncommitted.push(name.clone()),
            _ => {}
        }
        self.write_scratch(&name, |file| file.write_all(bytes)).and_then(|()| self.rename_scratch(&name))
    }

    /// Writes the world file that belongs to `indexes`.
    pub(crate) fn add_world(
        &mut self,
        indexes: &[Index],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let name = Index::world_file_name(indexes);
        if !self.folder.join(&name).exists() {
            self.uncommitted.push(name.clone());
        }
        self.put(&name, |file| {
            let mut out = BufWriter::with_capacity(1 << 18, file);
            write(&mut out).and_then(|()| out.flush())
        })?;
        self.world_file = Some(name);
        Ok(())
    }

    /// The length of the folder's tables for `index`, if the earlier bake had that index and they are intact.
    pub(crate) fn sound_tables(&self, index: &Index) -> Option<u64> {
        let length = |bytes: &[u8]| codec::check(bytes, TABLES_MAGIC, "tables").map(|_| bytes.len() as u64);
        let read = || Files::in_folder(&self.folder).decode(&index.tables_file_name(), length).ok();
        self.indexes.contains(index).then(read).flatten()
    }

    pub(crate) fn add_tables(&mut self, index: &Index, bytes: &[u8]) -> Result<(), WriteError> {
        let name = index.tables_file_name();
        if !self.folder.join(&name).exists() {
            self.uncommitted.push(name.clone());
        }
        self.put(&name, |file| file.write_all(bytes))
    }

    /// Adds tables to the navmesh that the folder has, if `index` is one of its own.
    pub(crate) fn commit_tables(self, index: &Index, bytes: &[u8]) -> Result<(), WriteError> {
        if !self.indexes.contains(index) {
            return Ok(());
        }
        self.put(&index.tables_file_name(), |file| file.write_all(bytes))
    }

    /// Makes `indexes` the folder's, and removes the tiles that they do not list. Each of their tiles
    /// must have been added, or be reusable.
    pub fn commit(self, indexes: &[Index]) -> Result<(), WriteError> {
        let mut pairs = indexes.iter().flat_map(|index| index.tiles.windows(2));
        if let Some(pair) = pairs.find(|pair| pair[0].place() >= pair[1].place()) {
            return Err(WriteError::RepeatedTile { coord: pair[1].coord });
        }
        let tiles = indexes.iter().flat_map(|index| &index.tiles).filter_map(TileEntry::file_name);
        self.commit_list(
            &Index::list_to_bytes(indexes),
            tiles.chain(indexes.iter().map(Index::tables_file_name)),
        )
    }

    /// Likewise, for a shard.
    pub(crate) fn commit_shard(self, shard: &Shard) -> Result<(), WriteError> {
        self.commit_list(&shard.to_bytes(), shard.tiles.iter().filter_map(TileEntry::file_name))
    }

    fn commit_list(mut self, list: &[u8], files: impl Iterator<Item = String>) -> Result<(), WriteError> {
        // All that the new index lists must be on the disk before it is, and it must be before the old
        // tiles go. Syncing the tiles only now lets the system write them out together.
        for file in self.unsynced.iter().map(|name| self.folder.join(name)) {
            disk::sync_file(&file).map_err(|cause| WriteError::io(&file, cause))?;
        }
        self.sync_folder()?;
        self.put(Index::FILE_NAME, |file| file.write_all(list))?;
        self.uncommitted.clear();
        self.sync_folder()?;
        self.remove_all_but(&files.chain(self.world_file.clone()).collect()).map(drop)
    }

    /// See [`write_folder`].
    pub fn replace(mut self, mut index: Index, tiles: &[Tile]) -> Result<(Index, TablesMade), WriteError> {
        index.tiles.clear();
        for tile in tiles.iter().filter(|tile| tile.polygon_count() > 0) {
            let bytes = tile.to_bytes();
            let entry = TileEntry::new(tile.coord(), 0, tile.polygon_count(), &bytes);
            self.add_tile(&entry, &bytes)?;
            index.tiles.push(entry);
        }
        index.tiles.stable_sort_by_key(|entry| entry.coord);
        let mut tables = TablesMade::default();
        let bytes = tables.make(&Files::in_folder(&self.folder), &index);
        self.add_tables(
            &index,
            &bytes.map_err(|cause| WriteError::io(&self.folder, io::Error::other(cause)))?,
        )?;
        self.commit(std::slice::from_ref(&index))?;
        Ok((index, tables))
    }

    /// Replaces a file that the folder's navmesh may be using.
    fn put(&self, name: &str, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), WriteError> {
        self.write_scratch(name, |file| {
            write(file).and_then(|()| disk::sync_file(&self.folder.join(SCRATCH)))
        })?;
        self.rename_scratch(name)
    }

    fn write_scratch(
        &self,
        name: &str,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let written = File::create_new(self.folder.join(SCRATCH)).and_then(|mut scratch| write(&mut scratch));
        written.map_err(|cause| WriteError::io(&self.folder.join(name), cause))
    }

    fn rename_scratch(&self, name: &str) -> Result<(), WriteError> {
        let file = self.folder.join(name);
        disk::rename(&self.folder.join(SCRATCH), &file).map_err(|cause| WriteError::io(&file, cause))
    }

    fn sync_folder(&self) -> Result<(), WriteError> {
        disk::sync_folder(&self.folder).map_err(|cause| WriteError::io(&self.folder, cause))
    }

    /// Removes the earlier bake's files, and any that a killed one left.
    fn remove_all_but(&self, keep: &BTreeSet<String>) -> Result<usize, WriteError> {
        let mut unwanted = ours::baked_files(&self.folder, |name| keep.contains(name))
            .map_err(|cause| WriteError::io(&self.folder, cause))?;
        unwanted.extend(
            self.earlier.values().filter_map(TileEntry::file_name).filter(|name| !keep.contains(name)),
        );
        unwanted.iter().map(|name| self.remove(name).map(usize::from)).sum()
    }

    /// Whether there was such a file.
    fn remove(&self, name: &str) -> Result<bool, WriteError> {
        let file = self.folder.join(name);
        match disk::remove(&file) {
            Ok(()) => Ok(true),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(WriteError::io(&file, cause)),
        }
    }
}

impl Drop for FolderWriter {
    /// What cannot be removed here does no harm, and the next commit removes it.
    fn drop(&mut self) {
        for name in self.uncommitted.iter().map(String::as_str).chain([SCRATCH]) {
            _ = self.remove(name);
        }
        drop(self.lock.take());
        if self.remove_if_empty {
            _ = fs::remove_dir(&self.folder);
        }
    }
}

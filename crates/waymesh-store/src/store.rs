//! One bake of a level.
//!
//! A rebake replaces a folder's index, and then removes the files that only the old index listed. Readers
//! take no lock. If a file has gone, a reader starts again from the new index and keeps the tiles that
//! it has: their names come from their contents, so each round reads only what the last bake changed.

use std::fs;
use std::path::{Path, PathBuf};

use waymesh_core::{BakedSurface, FormatError, Index, TileEntry};

use crate::blob::Blob;
use crate::{Files, LoadError, WorldFile, WorldRecord};

/// A baked level's indexes, with the files that belong to them.
#[derive(Clone, Debug)]
pub struct Store {
    /// `None` if it is in memory.
    path: Option<PathBuf>,
    files: Files,
    indexes: Vec<Index>,
    /// Of the world file. A bake can change that and not the index, as by renaming an obstacle.
    world_stamp: Option<Vec<u8>>,
    lacks_tables: bool,
}

impl Store {
    /// Opens a folder or a `.waymesh` file. A folder's tiles are read when they are asked for, by when a
    /// later bake may have removed them; only those of prefabs are read now.
    ///
    /// # Errors
    /// Names the file that is missing or damaged.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        Self::open_holding(path, |indexes| {
            let entries = indexes.iter().flat_map(|index| &index.tiles);
            entries.filter(|entry| matches!(entry.surface, BakedSurface::Prefab(_))).copied().collect()
        })
    }

    /// Likewise, and reads now all the tiles of the agent type called `agent`, or else of the first.
    ///
    /// # Errors
    /// Names the file that is missing or damaged.
    pub fn open_for(path: &Path, agent: Option<&str>) -> Result<Self, LoadError> {
        Self::open_holding(path, |all| {
            index_named(all, agent, path).map_or(Vec::new(), |it| it.tiles.clone())
        })
    }

    /// Likewise, and reads now the tiles of every agent type.
    ///
    /// # Errors
    /// Names the file that is missing or damaged.
    pub fn open_all(path: &Path) -> Result<Self, LoadError> {
        Self::open_holding(path, |indexes| indexes.iter().flat_map(|index| &index.tiles).copied().collect())
    }

    /// The contents of a `.waymesh` file.
    ///
    /// # Errors
    /// The bytes are damaged, or are not such a file's.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, LoadError> {
        Self::new(Files::unpack(&Blob::in_memory("the bytes given".into(), bytes))?)
    }

    /// The level whose index is among `files`.
    ///
    /// # Errors
    /// The index is missing or damaged.
    pub fn new(files: Files) -> Result<Self, LoadError> {
        let mut store =
            Self { path: None, files, indexes: Vec::new(), world_stamp: None, lacks_tables: false };
        store.read_indexes().map(|()| store)
    }

    fn open_holding(path: &Path, wanted: impl Fn(&[Index]) -> Vec<TileEntry>) -> Result<Self, LoadError> {
        let (files, indexes) = (Files::open(path)?, Vec::new());
        let mut store =
            Self { path: Some(path.into()), files, indexes, world_stamp: None, lacks_tables: false };
        let committed = || fs::metadata(path.join(Index::FILE_NAME)).and_then(|it| it.modified()).ok();
        loop {
            let before = committed();
            store.read_indexes()?;
            let held = store.hold(&wanted(&store.indexes));
            // A folder need not have a world file or tables, so their absence is no error, but it may be a rebake's doing.
            let lacks_a_file = held.as_ref().is_err_and(LoadError::is_missing)
                || store.world_stamp.is_none()
                || store.lacks_tables;
            let is_outdated = || committed() != before || store.files.folder.is_some() && !store.is_indexed();
            if !(lacks_a_file && is_outdated()) {
                return held.map(|()| store);
            }
        }
    }

    fn read_indexes(&mut self) -> Result<(), LoadError> {
        self.indexes = self.files.decode(Index::FILE_NAME, Index::list_from_bytes)?;
        self.world_stamp =
            self.files.hold_if_there(Index::world_file_name(&self.indexes))?.map(WorldFile::stamp);
        self.lacks_tables = false;
        for index in &self.indexes {
            self.lacks_tables |= self.files.hold_if_there(index.tables_file_name())?.is_none();
        }
        Ok(())
    }

    fn hold(&mut self, entries: &[TileEntry]) -> Result<(), LoadError> {
        for entry in entries {
            if let Some(name) = entry.file_name().filter(|name| !self.files.held.contains_key(name)) {
                let bytes = self.files.tile_bytes(entry)?;
                self.files.insert(name, bytes);
            }
        }
        Ok(())
    }

    fn is_indexed(&self) -> bool {
        self.files.decode(Index::FILE_NAME, Index::list_from_bytes).is_ok_and(|now| now == self.indexes)
    }

    /// The folder or file that it was opened from, unless it is in memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its tiles and other files.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The index of each agent type. There is at least one.
    pub fn indexes(&self) -> &[Index] {
        &self.indexes
    }

    /// The index of the agent type called `agent`, or else of the first.
    ///
    /// # Errors
    /// There is no such agent type.
    pub fn index(&self, agent: Option<&str>) -> Result<&Index, LoadError> {
        index_named(&self.indexes, agent, self.path().unwrap_or("the navmesh".as_ref()))
    }

    /// The world file and its catalogue, if the level has one.
    ///
    /// # Errors
    /// It is damaged.
    pub fn world_file(&self) -> Result<Option<(WorldFile, WorldRecord)>, LoadError> {
        self.files.held.get(&Index::world_file_name(&self.indexes)).map(WorldFile::open).transpose()
    }

    /// What `decode` makes of the search tables of one of its indexes, if the level has them.
    ///
    /// # Errors
    /// Names the file, if it cannot be read or `decode` fails.
    pub fn tables<T>(
        &self,
        index: &Index,
        decode: impl FnOnce(&[u8]) -> Result<T, FormatError>,
    ) -> Result<Option<T>, LoadError> {
        self.files.held.get(&index.tables_file_name()).map(|file| file.decode(decode)).transpose()
    }

    /// Whether both have the same indexes and the same world file.
    pub fn is_same_bake(&self, other: &Self) -> bool {
        (&self.indexes, &self.world_stamp) == (&other.indexes, &other.world_stamp)
    }
}

pub(crate) fn index_named<'a>(
    all: &'a [Index],
    name: Option<&str>,
    level: &Path,
) -> Result<&'a Index, LoadError> {
    all.iter().find(|index| name.is_none_or(|name| index.agent_type_name == name)).ok_or_else(|| {
        let known = all.iter().map(|index| index.agent_type_name.clone()).collect();
        LoadError::UnknownAgentType { folder: level.into(), name: name.unwrap_or_default().into(), known }
    })
}

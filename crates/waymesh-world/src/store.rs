//! Where a baked level's files are.

use std::io::ErrorKind;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use waymesh_core::{
    FormatError, Index, LoadError, Tile, TileEntry, WorldFile, WorldRecord, read_indexes, read_tile,
};

pub(crate) enum Store {
    Folder(PathBuf),
    /// By name.
    Memory(FxHashMap<String, Vec<u8>>),
}

impl Store {
    pub fn indexes(&self) -> Result<Vec<Index>, LoadError> {
        match self {
            Self::Folder(folder) => read_indexes(folder),
            Self::Memory(files) => decode(files, Index::FILE_NAME, Index::list_from_bytes),
        }
    }

    /// With its hidden polygons. `None` if it is empty.
    pub fn tile(&self, entry: &TileEntry) -> Result<Option<Tile>, LoadError> {
        match self {
            Self::Folder(folder) => read_tile(folder, entry),
            Self::Memory(files) => {
                entry.file_name().map(|name| decode(files, &name, |bytes| entry.decode(bytes))).transpose()
            }
        }
    }

    /// The world file that belongs to `indexes`, if there is one.
    pub fn take_world_file(
        &mut self,
        indexes: &[Index],
    ) -> Result<Option<(WorldFile, WorldRecord)>, LoadError> {
        match self {
            Self::Folder(folder) => WorldFile::open(folder, indexes),
            Self::Memory(files) => {
                let file = files.remove_entry(&WorldFile::name(indexes));
                file.map(|(name, bytes)| WorldFile::from_bytes(name.into(), bytes)).transpose()
            }
        }
    }
}

fn decode<T>(
    files: &FxHashMap<String, Vec<u8>>,
    name: &str,
    decode: impl FnOnce(&[u8]) -> Result<T, FormatError>,
) -> Result<T, LoadError> {
    let missing = || LoadError::Unreadable { file: name.into(), cause: ErrorKind::NotFound.into() };
    decode(files.get(name).ok_or_else(missing)?)
        .map_err(|cause| LoadError::Damaged { file: name.into(), cause })
}

//! Reading a baked folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{BakedSurface, FormatError, Index, Tile, TileEntry};

/// A file of a baked folder that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum LoadError {
    #[error("{}: {cause}; give a folder that a bake wrote, or bake again", file.display())]
    Unreadable { file: PathBuf, cause: io::Error },
    #[error("{}: {cause}", file.display())]
    Damaged { file: PathBuf, cause: FormatError },
    #[error("{}: there is no agent type {name:?}, only {known:?}", folder.display())]
    UnknownAgentType { folder: PathBuf, name: String, known: Vec<String> },
    #[error("{}: this is a whole navmesh, not a shard; give folders that `bake --shard K/N` wrote", folder.display())]
    NotAShard { folder: PathBuf },
}

/// Reads the index of a baked folder's first agent type.
///
/// # Errors
/// The index is missing or damaged.
pub fn read_index(folder: &Path) -> Result<Index, LoadError> {
    read(folder.join(Index::FILE_NAME), Index::from_bytes)
}

/// Reads the index of each agent type in a baked folder. There is at least one.
///
/// # Errors
/// The index is missing or damaged.
pub fn read_indexes(folder: &Path) -> Result<Vec<Index>, LoadError> {
    read(folder.join(Index::FILE_NAME), Index::list_from_bytes)
}

/// Reads the index of the agent type called `name`.
///
/// # Errors
/// The index is missing or damaged, or has no such agent type.
pub fn read_index_for(folder: &Path, name: &str) -> Result<Index, LoadError> {
    let mut indexes = read_indexes(folder)?;
    if let Some(place) = indexes.iter().position(|index| index.agent_type_name == name) {
        return Ok(indexes.swap_remove(place));
    }
    let known = indexes.into_iter().map(|index| index.agent_type_name).collect();
    Err(LoadError::UnknownAgentType { folder: folder.into(), name: name.into(), known })
}

/// Reads the tile that `entry` lists; `None` if it has no polygons, and so no file.
///
/// # Errors
/// The file is missing, damaged, or not the one that the index lists.
pub fn read_tile(folder: &Path, entry: &TileEntry) -> Result<Option<Tile>, LoadError> {
    entry.file_name().map(|name| read(folder.join(name), |bytes| entry.decode(bytes))).transpose()
}

/// Reads the tiles of one layer or prefab that have polygons, in order of coordinate, without the
/// polygons that the index [hides](Index::hidden).
///
/// # Errors
/// As for [`read_tile`].
pub fn read_surface(folder: &Path, index: &Index, surface: BakedSurface) -> Result<Vec<Tile>, LoadError> {
    let shown = |entry| Ok(read_tile(folder, entry)?.and_then(|tile| tile.without(index.hidden_in(entry))));
    index.tiles_of(surface).iter().filter_map(|entry| shown(entry).transpose()).collect()
}

/// The bytes of the tile that `entry` lists, checked against the entry alone.
#[doc(hidden)]
pub fn read_tile_file(folder: &Path, entry: &TileEntry) -> Result<Vec<u8>, LoadError> {
    let check = |bytes: &[u8]| {
        let found = TileEntry::new(entry.coord, entry.input_hash, entry.polygons as usize, bytes);
        if found.on(entry.surface) == *entry { Ok(bytes.into()) } else { Err(FormatError::NotAsListed) }
    };
    entry.file_name().map_or(Ok(Vec::new()), |name| read(folder.join(name), check))
}

pub(super) fn read<T>(
    file: PathBuf,
    decode: impl FnOnce(&[u8]) -> Result<T, FormatError>,
) -> Result<T, LoadError> {
    match fs::read(&file) {
        Ok(bytes) => decode(&bytes).map_err(|cause| LoadError::Damaged { file, cause }),
        Err(cause) => Err(LoadError::Unreadable { file, cause }),
    }
}

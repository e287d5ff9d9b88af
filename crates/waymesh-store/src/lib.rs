//! Reads a baked level, from a folder, from a `.waymesh` file or from memory.
//!
//! A [`Store`] is one bake of a level, even if the folder is being baked again meanwhile. Games seldom
//! need one: `NavMesh::load` and `World::load` take a path, and their `from_bytes` a file's contents.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod blob;
mod error;
mod files;
mod pack;
mod store;
mod world_file;

use std::path::Path;

use waymesh_core::{Index, Tile, TileEntry};

pub use error::LoadError;
pub use files::Files;
pub use pack::{PACK_EXTENSION, PACK_MAGIC, is_baked_level, is_pack, write_pack};
pub use store::Store;
pub use world_file::{SourceFile, WORLD_MAGIC, WorldFile, WorldRecord};

/// Reads the index of each agent type in a baked folder or a `.waymesh` file. There is at least one.
///
/// # Errors
/// The index is missing or damaged.
pub fn read_indexes(level: &Path) -> Result<Vec<Index>, LoadError> {
    Files::open(level)?.decode(Index::FILE_NAME, Index::list_from_bytes)
}

/// Reads the index of the first agent type.
///
/// # Errors
/// The index is missing or damaged.
pub fn read_index(level: &Path) -> Result<Index, LoadError> {
    Ok(read_indexes(level)?.swap_remove(0))
}

/// Reads the index of the agent type called `name`.
///
/// # Errors
/// The index is missing or damaged, or has no such agent type.
pub fn read_index_for(level: &Path, name: &str) -> Result<Index, LoadError> {
    store::index_named(&read_indexes(level)?, Some(name), level).cloned()
}

/// Reads the tile that `entry` lists; `None` if it has no polygons, and so no file.
///
/// # Errors
/// The file is missing, damaged, or not the one that the index lists.
pub fn read_tile(level: &Path, entry: &TileEntry) -> Result<Option<Tile>, LoadError> {
    Files::open(level)?.tile(entry)
}

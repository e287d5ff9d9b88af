//! Writing a level as one file.

use std::io::{self, Write};
use std::path::Path;

use waymesh_core::Index;
use waymesh_core::codec::{self, TABLES_MAGIC};
use waymesh_core::sort::StableSort;
use waymesh_store::{LoadError, Store, WorldFile, write_pack};

use crate::{Sources, TablesMade};

/// Writes `store` as a `.waymesh` file that will be kept in `folder`. Without the world file it is smaller,
/// has none of the level's triangles, and serves for all but rebuilding tiles.
///
/// # Errors
/// A file of `store` is missing or damaged, or `out` fails.
pub fn pack(store: &Store, with_world_file: bool, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let indexes = store.indexes();
    let mut entries: Vec<_> =
        indexes.iter().flat_map(|index| &index.tiles).filter(|it| it.polygons > 0).collect();
    entries.stable_sort_by_key(|entry| (entry.coord, entry.file_hash));
    entries.dedup_by_key(|entry| (entry.coord, entry.file_hash));
    let tiles =
        entries.into_iter().map(|it| Ok((it.file_name().unwrap_or_default(), store.files().tile_bytes(it)?)));

    let index = Ok((Index::FILE_NAME.into(), Index::list_to_bytes(indexes)));
    let world = with_world_file.then(|| world_file(store, folder).transpose()).flatten();
    let tables_of = |index: &Index| {
        let stored = store
            .tables(index, |bytes| codec::check(bytes, TABLES_MAGIC, "tables").map(|_| bytes.to_vec()))?;
        Ok((
            index.tables_file_name(),
            stored.map_or_else(|| TablesMade::default().make(store.files(), index), Ok)?,
        ))
    };
    let files = [index]
        .into_iter()
        .chain(tiles)
        .chain(indexes.iter().map(tables_of))
        .map(|file| file.map_err(io::Error::other::<LoadError>));
    write_pack(out, files.chain(world))
}

/// The world file's name and contents, with the level's files as `folder` sees them.
fn world_file(store: &Store, folder: &Path) -> io::Result<Option<(String, Vec<u8>)>> {
    let Some((file, mut record)) = store.world_file().map_err(io::Error::other)? else { return Ok(None) };
    record.sources = Sources::of(store).map_err(io::Error::other)?.seen_from(folder);
    let share = |key| Ok((key, file.share(key, |part| Ok(part.to_vec())).map_err(io::Error::other)?));
    let mut bytes = Vec::new();
    WorldFile::write::<io::Error>(&mut bytes, &record, file.keys().map(share))?;
    Ok(Some((Index::world_file_name(store.indexes()), bytes)))
}

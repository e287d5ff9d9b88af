//! A Detour tile set.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use waymesh::query::NavMesh;
use waymesh::{BakedSurface, Tile};

use super::refuse_to_replace_own_work;
use crate::agent_size::AgentSize;
use crate::baked::Folder;
use crate::output_file;

/// Returns the number of polygons, some of them divided to fit, and the warnings.
pub fn write(folder: &Folder, size: AgentSize, file: &Path) -> Result<(usize, Vec<String>)> {
    refuse_to_replace_own_work(file, "a tile set that Detour saved", is_an_export)?;
    let (store, mut tiles) = (folder.open()?, Vec::new());
    let mut index = store.index(folder.agent.as_deref())?.clone();
    let fitted = size.is_given().then(|| size.ground(&NavMesh::from_store(&store, folder.agent.as_deref())?));
    let fitted = fitted.transpose()?;
    for (layer, _) in index.layers.iter() {
        let read = match &fitted {
            Some(fitted) => fitted.tiles_on(layer).map(|tile| Tile::clone(tile)).collect(),
            None => store.files().shown_tiles(&index, index.tiles_of(BakedSurface::Layer(layer)))?,
        };
        tiles.extend(read.into_iter().map(|tile| (layer, tile)));
    }
    if let Some(fitted) = &fitted {
        index.agent_type = fitted.agent_type().clone();
    }
    let set = waymesh::detour::export_layers(&index, tiles.iter().map(|(layer, tile)| (*layer, tile)))
        .with_context(|| format!("cannot write {}", file.display()))?;
    output_file::replace(file, |out| Ok(out.write_all(&set.bytes)?))?;
    Ok((set.polygons, set.warnings.iter().map(ToString::to_string).collect()))
}

/// A tile set has no place for its maker's name. Ours has room for just enough tiles, and its links are
/// blank, whereas Detour fills those in as it adds a tile to a `dtNavMesh`.
fn is_an_export(file: impl Read) -> Option<bool> {
    /// The set's header, the first tile's 32-bit reference and length, and that tile's header.
    const HEADER_WORDS: usize = 10 + 2 + 25;
    const VERTEX_WORDS: usize = 3;
    const POLYGON_WORDS: usize = 8;
    const LINK_WORDS: usize = 3;
    /// More than the vertices and polygons of any tile.
    const MOST_BYTES: u64 = 4 << 20;

    let mut bytes = Vec::new();
    file.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect();
    let header: &[u32; HEADER_WORDS] = words.first_chunk()?;
    let [tiles, max_tiles, tile_magic, polygons, vertices] = [2, 8, 12, 18, 19].map(|word| header[word]);
    let links = HEADER_WORDS + VERTEX_WORDS * vertices as usize + POLYGON_WORDS * polygons as usize;
    Some(
        waymesh::detour::is_tile_set(&bytes[..4])
            && tile_magic == u32::from_be_bytes(*b"DNAV")
            && tiles.checked_next_power_of_two() == Some(max_tiles)
            && words.get(links..)?.first_chunk() == Some(&[0; LINK_WORDS]),
    )
}

//! A Detour tile set.

use std::path::Path;

use anyhow::{Context, Result};
use waymesh::BakedSurface;

use crate::baked::Folder;
use crate::output_file;

/// Returns the number of polygons, some of them divided to fit, and the warnings.
pub fn write(folder: &Folder, file: &Path) -> Result<(usize, Vec<String>)> {
    let (index, mut tiles) = (folder.index()?, Vec::new());
    for (layer, _) in index.layers.iter() {
        let read = waymesh::read_surface(&folder.path, &index, BakedSurface::Layer(layer))?;
        tiles.extend(read.into_iter().map(|tile| (layer, tile)));
    }
    let set = waymesh::detour::export_layers(&index, tiles.iter().map(|(layer, tile)| (*layer, tile)))
        .with_context(|| format!("cannot write {}", file.display()))?;
    output_file::replace(file, |out| Ok(out.write_all(&set.bytes)?))?;
    Ok((set.polygons, set.warnings.iter().map(ToString::to_string).collect()))
}

//! A Detour tile set.

use std::path::Path;

use anyhow::{Context, Result};
use waymesh::BakedSurface;

use crate::baked::Baked;
use crate::output_file;

/// Returns the number of polygons, some of them divided to fit, and the warnings.
pub fn write(baked: &Baked, file: &Path) -> Result<(usize, Vec<String>)> {
    let entries = baked.index.tiles.iter().filter(|entry| entry.polygons > 0);
    let fixed = entries.zip(&baked.tiles).filter_map(|(entry, tile)| match entry.surface {
        BakedSurface::Layer(layer) => Some((layer, tile)),
        BakedSurface::Prefab(_) => None,
    });
    let set = waymesh::detour::export_layers(&baked.index, fixed)
        .with_context(|| format!("cannot write {}", file.display()))?;
    output_file::replace(file, |out| Ok(out.write_all(&set.bytes)?))?;
    Ok((set.polygons, set.warnings.iter().map(ToString::to_string).collect()))
}

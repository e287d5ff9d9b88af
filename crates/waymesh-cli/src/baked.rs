//! The folder that a command reads.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use waymesh::{Index, Tile};

/// The `DIR` argument.
#[derive(clap::Args)]
pub struct Folder {
    /// A folder that `bake` or `import` wrote
    #[arg(value_name = "DIR")]
    pub path: PathBuf,
}

/// A folder's contents.
pub struct Baked {
    pub index: Index,
    /// The tiles that have polygons, in order of coordinate.
    pub tiles: Vec<Tile>,
}

impl Folder {
    pub fn read(&self) -> Result<Baked> {
        let path = &self.path;
        ensure!(!path.is_file(), "{}: this is a file; give the folder that `bake` wrote", path.display());
        let index = waymesh::read_index(path)?;
        let tiles = index.tiles.iter().filter_map(|entry| waymesh::read_tile(path, entry).transpose());
        Ok(Baked { tiles: tiles.collect::<Result<_, _>>()?, index })
    }
}

impl Baked {
    /// Every polygon, as its tile and its number there.
    pub fn polygons(&self) -> impl Iterator<Item = (&Tile, usize)> + Clone {
        self.tiles.iter().flat_map(|tile| (0..tile.polygon_count()).map(move |polygon| (tile, polygon)))
    }
}

//! The folders that commands read and write.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use waymesh::query::NavMesh;
use waymesh::{FolderWriter, Index, Tile, WriteError};

use crate::console::Console;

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
    /// The navmesh, as a game loads it.
    pub fn load(&self) -> Result<NavMesh> {
        Ok(NavMesh::load(self.checked()?)?)
    }

    /// The tiles alone, with nothing prepared for queries.
    pub fn read(&self) -> Result<Baked> {
        let path = self.checked()?;
        let index = waymesh::read_index(path)?;
        let tiles = index.surfaces().map(|surface| waymesh::read_surface(path, &index, surface));
        Ok(Baked { tiles: tiles.collect::<Result<Vec<_>, _>>()?.concat(), index })
    }

    fn checked(&self) -> Result<&Path> {
        let path = &self.path;
        ensure!(!path.is_file(), "{}: this is a file; give the folder that `bake` wrote", path.display());
        Ok(path)
    }
}

impl Baked {
    pub fn to_navmesh(&self) -> NavMesh {
        NavMesh::from_tiles(&self.index, self.tiles.iter().cloned())
    }

    /// Every polygon, as its tile and its number there.
    pub fn polygons(&self) -> impl Iterator<Item = (&Tile, usize)> + Clone {
        self.tiles.iter().flat_map(|tile| (0..tile.polygon_count()).map(move |polygon| (tile, polygon)))
    }
}

/// The folder that is written for `file` unless another is named.
pub fn folder_beside(file: &Path) -> PathBuf {
    file.with_extension(if file.extension().is_some() { "" } else { "navmesh" })
}

/// Opens `folder` once no other bake is writing to it.
pub fn wait_to_write(folder: &Path, console: &Console) -> Result<FolderWriter> {
    let mut outcome = FolderWriter::open(folder);
    if matches!(outcome, Err(WriteError::Busy { .. })) {
        console.note(format_args!("Waiting for another bake to finish with {}", folder.display()));
    }
    while matches!(outcome, Err(WriteError::Busy { .. })) {
        std::thread::sleep(Duration::from_millis(50));
        outcome = FolderWriter::open(folder);
    }
    Ok(outcome?)
}

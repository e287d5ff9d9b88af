//! The table of contents of a baked folder.

use glam::Vec3;

use crate::{AgentType, Areas, TileCoord, TileGrid};

/// Which axis points up in a level's own file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpAxis {
    /// As in the libraries.
    #[default]
    Y,
    /// The level's (x, y, z) is the libraries' (x, z, -y): a rotation, so faces keep their winding.
    Z,
}

impl UpAxis {
    /// A point of the level, in the libraries' Y-up axes.
    pub fn to_y_up(self, point: Vec3) -> Vec3 {
        match self {
            Self::Y => point,
            Self::Z => Vec3::new(point.x, point.z, 0.0 - point.y),
        }
    }

    /// A Y-up point, in the level's own axes.
    pub fn to_level(self, point: Vec3) -> Vec3 {
        match self {
            Self::Y => point,
            Self::Z => Vec3::new(point.x, 0.0 - point.z, point.y),
        }
    }
}

/// One line of an [`Index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileEntry {
    /// The tile's place in the grid.
    pub coord: TileCoord,
    /// A hash of all that the tile was baked from. A rebake keeps the tile while this holds.
    pub input_hash: u64,
    /// How many polygons it has. A tile with none has no file.
    pub polygons: u32,
    /// The length of its file.
    pub bytes: u64,
    /// A hash of its whole file.
    pub file_hash: u64,
}

impl TileEntry {
    /// The entry for `file`, an encoded tile with this many polygons. It is empty if there are none.
    #[doc(hidden)]
    pub fn new(coord: TileCoord, input_hash: u64, polygons: usize, file: &[u8]) -> Self {
        let file_hash = xxhash_rust::xxh3::xxh3_64(file);
        Self { coord, input_hash, polygons: polygons as u32, bytes: file.len() as u64, file_hash }
    }

    /// The name of the tile's file, if it has one. The name changes with the contents, so a new
    /// bake can be written beside an old one.
    pub fn file_name(&self) -> Option<String> {
        let TileCoord { x, z } = self.coord;
        (self.polygons > 0).then(|| format!("tile_{x}_{z}_{:016x}.bin", self.file_hash))
    }
}

/// What a baked folder holds, and the settings that made it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Index {
    /// The agent that the navmesh is for.
    pub agent: AgentType,
    /// Where the tiles lie.
    pub grid: TileGrid,
    /// The level's own up axis. Tiles are always Y-up.
    pub up: UpAxis,
    /// The names and costs of the areas.
    pub areas: Areas,
    /// The tiles, in order of coordinate, each once.
    pub tiles: Vec<TileEntry>,
}

impl Index {
    /// The index's name in its folder.
    pub const FILE_NAME: &'static str = "index.bin";

    /// A Y-up index with the built-in areas and no tiles.
    pub fn new(agent: AgentType, grid: TileGrid) -> Self {
        Self { agent, grid, up: UpAxis::Y, areas: Areas::default(), tiles: Vec::new() }
    }

    /// The size of the index's file and its tiles' together: all that a game loads.
    pub fn folder_bytes(&self) -> u64 {
        self.tiles.iter().fold(self.to_bytes().len() as u64, |sum, tile| sum.saturating_add(tile.bytes))
    }
}

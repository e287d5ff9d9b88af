//! The table of contents of a baked folder.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    AgentType, Areas, Axes, FormatError, Gate, Layer, Layers, Link, Placement, Scene, Tile, TileCoord,
    TileGrid, UpAxis,
};

/// A set of tiles that were baked together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BakedSurface {
    /// A layer of the level.
    Layer(Layer),
    /// The prefab at this place in [`Index::prefabs`], in its own space.
    Prefab(u32),
}

impl Default for BakedSurface {
    fn default() -> Self {
        Self::Layer(Layer::DEFAULT)
    }
}

/// One line of an [`Index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileEntry {
    /// What the tile is part of.
    pub surface: BakedSurface,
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
    pub fn new(coord: TileCoord, input_hash: u64, polygons: usize, file: &[u8]) -> Self {
        let file_hash = xxhash_rust::xxh3::xxh3_64(file);
        let (surface, bytes) = (BakedSurface::default(), file.len() as u64);
        Self { surface, coord, input_hash, polygons: polygons as u32, bytes, file_hash }
    }

    /// The same tile, as part of `surface`.
    pub fn on(self, surface: BakedSurface) -> Self {
        Self { surface, ..self }
    }

    /// The tile in `file`, which must be the one that this lists.
    pub fn decode(&self, file: &[u8]) -> Result<Tile, FormatError> {
        let tile = Tile::from_bytes(file)?;
        let found = Self::new(tile.coord(), self.input_hash, tile.polygon_count(), file);
        if found.on(self.surface) == *self { Ok(tile) } else { Err(FormatError::NotAsListed) }
    }

    /// What an index's tiles are sorted by.
    pub fn place(&self) -> (BakedSurface, TileCoord) {
        (self.surface, self.coord)
    }

    /// The name of the tile's file, if it has one. The name changes with the contents, so a new
    /// bake can be written beside an old one.
    pub fn file_name(&self) -> Option<String> {
        let TileCoord { x, z } = self.coord;
        (self.polygons > 0).then(|| format!("tile_{x}_{z}_{:016x}.bin", self.file_hash))
    }
}

/// What a baked folder holds for one agent type, and the settings that made it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Index {
    /// The name of the agent type.
    pub agent_type_name: String,
    /// The agent that the navmesh is for.
    pub agent_type: AgentType,
    /// Where the tiles lie.
    pub grid: TileGrid,
    /// The level's own up axis. Tiles are always Y-up.
    pub up: UpAxis,
    /// Whether the level's own points have two coordinates.
    pub is_2d: bool,
    /// The names and costs of the areas.
    pub areas: Areas,
    /// The names of the layers.
    pub layers: Layers,
    /// The names of the prefabs, in order of name.
    pub prefabs: Vec<String>,
    /// Where prefabs are placed.
    pub placements: Vec<Placement>,
    /// The gates. The first has the number 1.
    pub gates: Vec<Gate>,
    /// The links that the scene lists.
    pub links: Vec<Link>,
    /// The drops and jumps that the bake found for this agent type.
    pub generated_links: Vec<Link>,
    /// The tiles, in order of surface and then of coordinate, each once.
    pub tiles: Vec<TileEntry>,
    /// The polygons of small islands, and those that no seed point reaches, in order. Loading leaves them out.
    pub hidden: BTreeMap<(Layer, TileCoord), Vec<u32>>,
}

impl Index {
    /// The name of the file that holds a folder's indexes.
    pub const FILE_NAME: &'static str = "index.bin";

    /// A Y-up index with the built-in areas, one layer and nothing in it.
    pub fn new(agent: AgentType, grid: TileGrid) -> Self {
        let (up, areas, layers, prefabs, placements, gates, links, generated_links, tiles, hidden) =
            Default::default();
        let agent_name = AgentType::DEFAULT_NAME.into();
        Self {
            agent_type_name: agent_name,
            agent_type: agent,
            grid,
            up,
            is_2d: false,
            areas,
            layers,
            prefabs,
            placements,
            gates,
            links,
            generated_links,
            tiles,
            hidden,
        }
    }

    /// An index for each agent type of `scene`, with all but what a bake makes.
    pub fn of_scene(scene: &Scene) -> Vec<Self> {
        let index = |(name, agent): (&str, &AgentType)| Self {
            agent_type_name: name.into(),
            up: scene.up_axis(),
            is_2d: scene.axes().is_2d,
            areas: scene.areas().clone(),
            layers: scene.layers().clone(),
            prefabs: scene.prefabs().map(Into::into).collect(),
            placements: scene.placements().into(),
            gates: scene.gates().map(|(_, gate)| gate.clone()).collect(),
            links: scene.links().into(),
            ..Self::new(agent.clone(), TileGrid::of_bake(agent))
        };
        scene.agent_types().map(index).collect()
    }

    /// How the level's own points are written.
    pub fn axes(&self) -> Axes {
        Axes { up: self.up, is_2d: self.is_2d }
    }

    /// The tallest agent for which the tiles have [headroom](Tile::headroom): the agent type's own height,
    /// unless it has a [`max_height`](AgentType::max_height).
    pub fn max_height(&self) -> f32 {
        self.agent_type.max_height.max(self.agent_type.height)
    }

    /// Each layer, and then each prefab.
    pub fn surfaces(&self) -> impl Iterator<Item = BakedSurface> {
        let layers = self.layers.iter().map(|(layer, _)| BakedSurface::Layer(layer));
        layers.chain((0..self.prefabs.len() as u32).map(BakedSurface::Prefab))
    }

    /// The tiles of one surface, in order of coordinate.
    pub fn tiles_of(&self, surface: BakedSurface) -> &[TileEntry] {
        let rest = &self.tiles[self.tiles.partition_point(|tile| tile.surface < surface)..];
        &rest[..rest.partition_point(|tile| tile.surface == surface)]
    }

    /// The polygons of a tile that loading leaves out.
    pub fn hidden_in(&self, entry: &TileEntry) -> &[u32] {
        let BakedSurface::Layer(layer) = entry.surface else { return &[] };
        self.hidden.get(&(layer, entry.coord)).map_or(&[], Vec::as_slice)
    }

    /// Reads the contents of the file that `entry` lists, without the tile's hidden polygons. `None` if
    /// that leaves none.
    ///
    /// # Errors
    /// The bytes are damaged, or are not those of the entry.
    pub fn decode_tile(&self, entry: &TileEntry, bytes: &[u8]) -> Result<Option<Tile>, FormatError> {
        let tile = (entry.polygons > 0).then(|| entry.decode(bytes)).transpose()?;
        Ok(tile.and_then(|tile| tile.without(self.hidden_in(entry))))
    }

    /// The names of the other files in the folder that has these indexes, each once. The last is the
    /// world file, which queries do not need and a folder need not have. Each index also has its
    /// [search tables](Self::tables_file_name), unless the first release wrote it.
    pub fn file_names(indexes: &[Self]) -> Vec<String> {
        let tiles = indexes.iter().flat_map(|index| &index.tiles).filter_map(TileEntry::file_name);
        BTreeSet::from_iter(tiles).into_iter().chain([Self::world_file_name(indexes)]).collect()
    }

    /// The name of the world file that belongs to these indexes. It comes from them, so a world file and
    /// an index of different bakes are never taken for a pair.
    pub fn world_file_name(indexes: &[Self]) -> String {
        format!("world_{:016x}.bin", xxhash_rust::xxh3::xxh3_64(&Self::list_to_bytes(indexes)))
    }

    /// The name of the file that has its search tables. It comes from the index, as the world file's does.
    pub fn tables_file_name(&self) -> String {
        /// Raise this when a release changes what tables mean. Older ones are then passed over, and made afresh.
        const REVISION: u64 = 0;
        let bytes = Self::list_to_bytes(std::slice::from_ref(self));
        format!("tables_{:016x}.bin", xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, REVISION))
    }

    /// The surface of the prefab called `name`.
    pub fn prefab(&self, name: &str) -> Option<BakedSurface> {
        let place = self.prefabs.binary_search_by_key(&name, String::as_str).ok()?;
        Some(BakedSurface::Prefab(place as u32))
    }
}

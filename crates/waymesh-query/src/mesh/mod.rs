//! The navmesh: tiles, and what joins them.
//!
//! Each tile coordinate keeps one *slot* for good, and a [`Key`] is a slot with a number in it. Slots are in
//! chunks behind `Arc`s, so a change copies only the chunks that it touches. A slot holds a [`JoinedTile`]: a
//! [`Topology`], which depends on the tile alone, with the tile's portals, link edges and polygon states.
//!
//! - A *portal* is the stretch of edge over which one polygon leads to another. Portals carry their own `f64`
//!   ends, so searches never read a tile and never see a wall.
//! - A *seam* is an edge whose neighbours are found from geometry, mostly in the next tile. Swapping a tile
//!   renews the portals of that tile and its four neighbours.
//! - A *corner* of the mesh is a vertex with the polygons that can be walked round it. Ground
//!   that only touches at a vertex stays apart.
//! - A *component* is a connected component of one tile's polygons. Those that seams join are an [`Island`],
//!   worked out by the first query after a change.

mod directory;
mod edit;
mod frame;
mod gates;
mod islands;
mod joined;
mod key;
mod load;
mod lookup;
mod mirror;
mod overlap;
mod polygon;
mod seams;
mod slots;
mod surfaces;
mod topology;

use std::fmt;
use std::sync::{Arc, OnceLock};

use waymesh_core::{AgentType, Areas, Axes, Index, Layer, Layers, Tile, TileCoord, TileGrid, UpAxis};

use directory::Directory;
pub(crate) use directory::TileSet;
use edit::AreaCounts;
pub(crate) use frame::{Frame, in_frame};
pub use gates::GateId;
use gates::GateStates;
pub use islands::Island;
use islands::Islands;
pub(crate) use joined::{AreaSet, JoinedTile, PolygonState, Portal, set_bits};
pub(crate) use key::Key;
pub use polygon::{Exit, Neighbour, Polygon, PolygonId};
pub(crate) use slots::Slots;
use surfaces::Surfaces;
pub use surfaces::{Surface, SurfaceId};
pub(crate) use topology::CornerKind;
pub use topology::PreparedTile;

use crate::clearance::NeckCache;
use crate::links::{LinkNetwork, Links};
use crate::tables::TableCell;
use crate::{Filter, QueryError};

/// The walkable ground for one type of agent: layers of tiles, moving surfaces, gates and links.
///
/// A clone is a snapshot. It costs a few pointers, never changes when the original does, and shares
/// with it all that has not changed.
#[derive(Clone)]
pub struct NavMesh {
    settings: Arc<(Index, Filter)>,
    directory: Arc<Directory>,
    tiles: Slots<Arc<JoinedTile>>,
    /// How many tiles, links and surfaces have ever been added, which gives each its generation.
    added: u32,
    pub(crate) revision: Revision,
    /// The farthest that any tile has stuck out of its grid square.
    overhang: f64,
    /// The farthest that any tile has been from the origin along x or z.
    reach: f64,
    /// How far rounding has moved any vertex.
    rounding: f64,
    seam_tolerance: f64,
    area_counts: Arc<AreaCounts>,
    islands: Arc<OnceLock<Islands>>,
    gates: Arc<GateStates>,
    pub(crate) surfaces: Surfaces,
    pub(crate) links: Links,
    pub(crate) network: LinkNetwork,
    pub(crate) table_cell: TableCell,
    pub(crate) neck_cache: NeckCache,
}

/// Counts a navmesh's changes to polygons and links. It tells of history, so it makes no two paths unequal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Revision(pub u64);

impl PartialEq for Revision {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl NavMesh {
    /// The agent that it was baked for.
    pub fn agent_type(&self) -> &AgentType {
        &self.settings.0.agent_type
    }

    /// Where its tiles lie.
    pub fn grid(&self) -> TileGrid {
        self.settings.0.grid
    }

    /// The up axis of the level's own file. The navmesh itself is always Y-up.
    pub fn up_axis(&self) -> UpAxis {
        self.settings.0.up
    }

    /// How the level's own points are written.
    pub fn axes(&self) -> Axes {
        self.settings.0.axes()
    }

    /// The names and costs of its areas.
    pub fn areas(&self) -> &Areas {
        &self.settings.0.areas
    }

    /// The names of its layers.
    pub fn layers(&self) -> &Layers {
        &self.settings.0.layers
    }

    /// The filter that a query starts with: every area but "unwalk", at the level's costs, unless another has been
    /// [set](Self::set_filter).
    pub fn filter(&self) -> &Filter {
        &self.settings.1
    }

    /// Makes `filter` the one that a query starts with, and [surveys](Self::survey) for it. Paths under it are then as
    /// quick as they can be. Call it on a clone for each filter that many long paths use.
    pub fn set_filter(&mut self, filter: Filter) {
        self.settings = Arc::new((self.settings.0.clone(), filter));
        *self = self.without_tables();
        self.survey();
    }

    pub(crate) fn without_tables(&self) -> Self {
        let mut bare = Self { neck_cache: NeckCache::default(), ..self.clone() };
        bare.table_cell.clear();
        bare
    }

    /// The same, with no tables, for tiles that suit an agent of another size.
    pub(crate) fn for_agent(&self, radius: f32, height: f32) -> Self {
        let mut settings = (*self.settings).clone();
        let agent = &mut settings.0.agent_type;
        (agent.radius, agent.height, agent.max_height) = (radius, height, 0.0);
        Self { settings: settings.into(), ..self.without_tables() }
    }

    /// The tiles of the default layer, in order of coordinate.
    pub fn tiles(&self) -> impl Iterator<Item = &Arc<Tile>> {
        self.tiles_on(Layer::DEFAULT)
    }

    /// The tiles of `layer`, in order of coordinate.
    pub fn tiles_on(&self, layer: Layer) -> impl Iterator<Item = &Arc<Tile>> {
        self.tiles_of(TileSet::Layer(layer)).map(|tile| &tile.topology.tile)
    }

    /// The default layer's tile at `coord`, if there is one.
    pub fn tile_at(&self, coord: TileCoord) -> Option<&Arc<Tile>> {
        self.tile_on(Layer::DEFAULT, coord)
    }

    /// The tile of `layer` at `coord`, if there is one.
    pub fn tile_on(&self, layer: Layer, coord: TileCoord) -> Option<&Arc<Tile>> {
        Some(&self.tiles.get(self.directory.slot(TileSet::Layer(layer), coord)?)?.topology.tile)
    }

    /// Every polygon: those of each layer in order of tile, then those of moving surfaces.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.directory.slots().flat_map(|slot| self.polygons_in(slot))
    }

    /// The polygons of the default layer's tile at `coord`.
    pub fn polygons_of(&self, coord: TileCoord) -> impl Iterator<Item = Polygon<'_>> {
        let slot = self.directory.slot(TileSet::Layer(Layer::DEFAULT), coord);
        slot.into_iter().flat_map(|slot| self.polygons_in(slot))
    }

    /// The polygon that `id` names.
    ///
    /// # Errors
    /// Its tile has been replaced or removed.
    pub fn polygon(&self, id: PolygonId) -> Result<Polygon<'_>, QueryError> {
        self.key(id).map(|key| Polygon::new(self, key))
    }

    /// How many pieces it has that are connected on foot.
    pub fn island_count(&self) -> usize {
        self.islands().count
    }

    /// Whether one is a clone of the other, and no tile, polygon, gate or link has changed in either since.
    pub fn is_unchanged_from(&self, other: &Self) -> bool {
        self.tiles.is_clone_of(&other.tiles)
    }

    fn polygons_in(&self, slot: u32) -> impl Iterator<Item = Polygon<'_>> {
        let count = self.tiles.get(slot).map_or(0, |tile| tile.states.len() as u32);
        (0..count).map(move |index| Polygon::new(self, Key { slot, index }))
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh").field("tiles", &self.joined_tiles().count()).finish_non_exhaustive()
    }
}

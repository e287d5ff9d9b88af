//! The navmesh: tiles, and what joins them.

mod box_tree;
mod directory;
mod edit;
mod frame;
mod gates;
mod islands;
mod joined;
mod load;
mod polygon;
mod seams;
pub(crate) mod sets;
mod shape;
mod slots;
mod surfaces;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, Vec3};
use waymesh_core::{AgentType, Area, Areas, Index, Layer, Layers, Tile, TileCoord, TileGrid, UpAxis};

pub(crate) use box_tree::Bounds;
use directory::Directory;
pub(crate) use directory::Sheet;
use edit::Census;
pub(crate) use frame::Frame;
pub use gates::GateId;
use gates::Gates;
pub use islands::Island;
use islands::Islands;
pub(crate) use joined::{JoinedTile, Portal, State, States};
pub use polygon::{Exit, Neighbour, Polygon, PolygonId};
pub use shape::PreparedTile;
pub(crate) use shape::{Rim, Shape};
pub(crate) use slots::Slots;
use surfaces::Surfaces;
pub use surfaces::{Surface, SurfaceId};

use crate::guide::Guide;
use crate::ways::{Lane, Links, Network};
use crate::{Filter, QueryError};

/// A polygon, portal, lane, pivot or part: the slot of its tile, and its number there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub slot: u32,
    pub index: u32,
}

impl Key {
    pub const NONE: Self = Self { slot: u32::MAX, index: u32::MAX };
    /// Marks the index of a lane, so that its key can stand where a portal's does.
    pub const LANE: u32 = 1 << 31;

    /// One number that sorts as the key does.
    #[inline]
    pub fn packed(self) -> u64 {
        u64::from(self.slot) << 32 | u64::from(self.index)
    }

    /// Also true of [`NONE`](Self::NONE).
    #[inline]
    pub fn is_lane(self) -> bool {
        self.index >= Self::LANE
    }
}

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
    /// How far any tile has reached out of its square.
    overhang: f64,
    /// How far any tile has reached from the origin along x or z.
    reach: f64,
    /// How far rounding has moved any vertex.
    rounding: f64,
    census: Arc<Census>,
    islands: Arc<OnceLock<Islands>>,
    gates: Arc<Gates>,
    pub(crate) surfaces: Surfaces,
    pub(crate) links: Links,
    pub(crate) network: Network,
    pub(crate) guide: Guide,
}

impl NavMesh {
    /// The agent that it was baked for.
    pub fn agent(&self) -> &AgentType {
        &self.settings.0.agent
    }

    /// Where its tiles lie.
    pub fn grid(&self) -> TileGrid {
        self.settings.0.grid
    }

    /// The up axis of the level's own file. The navmesh itself is always Y-up.
    pub fn up_axis(&self) -> UpAxis {
        self.settings.0.up
    }

    /// The names and costs of its areas.
    pub fn areas(&self) -> &Areas {
        &self.settings.0.areas
    }

    /// The names of its layers.
    pub fn layers(&self) -> &Layers {
        &self.settings.0.layers
    }

    /// The filter that a query starts with: every area but "unwalk", at the level's costs.
    pub fn filter(&self) -> &Filter {
        &self.settings.1
    }

    /// The tiles of the default layer, in order of coordinate.
    pub fn tiles(&self) -> impl Iterator<Item = &Arc<Tile>> {
        self.tiles_on(Layer::DEFAULT)
    }

    /// The tiles of `layer`, in order of coordinate.
    pub fn tiles_on(&self, layer: Layer) -> impl Iterator<Item = &Arc<Tile>> {
        self.tiles_of(Sheet::Layer(layer)).map(|tile| &tile.shape.tile)
    }

    /// The default layer's tile at `coord`, if there is one.
    pub fn tile_at(&self, coord: TileCoord) -> Option<&Arc<Tile>> {
        self.tile_on(Layer::DEFAULT, coord)
    }

    /// The tile of `layer` at `coord`, if there is one.
    pub fn tile_on(&self, layer: Layer, coord: TileCoord) -> Option<&Arc<Tile>> {
        Some(&self.tiles.get(self.directory.slot(Sheet::Layer(layer), coord)?)?.shape.tile)
    }

    /// Every polygon: those of each layer in order of tile, then those of moving surfaces.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.directory.slots().flat_map(|slot| self.polygons_in(slot))
    }

    /// The polygons of the default layer's tile at `coord`.
    pub fn polygons_of(&self, coord: TileCoord) -> impl Iterator<Item = Polygon<'_>> {
        let slot = self.directory.slot(Sheet::Layer(Layer::DEFAULT), coord);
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

    /// True only if no tile, polygon state, gate or lane differs. It may be false when none does.
    #[doc(hidden)]
    pub fn has_same_ways(&self, other: &Self) -> bool {
        self.tiles.is_clone_of(&other.tiles)
    }

    fn polygons_in(&self, slot: u32) -> impl Iterator<Item = Polygon<'_>> {
        let count = self.tiles.get(slot).map_or(0, |tile| tile.states.len() as u32);
        (0..count).map(move |index| Polygon::new(self, Key { slot, index }))
    }
}

/// For the rest of the crate. Keys come from this same snapshot, so they are trusted.
impl NavMesh {
    #[inline]
    pub(crate) fn tile(&self, slot: u32) -> &JoinedTile {
        self.tiles.get(slot).expect("portals and checked handles lead only to loaded tiles")
    }

    #[inline]
    pub(crate) fn portal(&self, portal: Key) -> &Portal {
        &self.tile(portal.slot).portals[portal.index as usize]
    }

    pub(crate) fn joined_tiles(&self) -> impl Iterator<Item = (u32, &JoinedTile)> {
        self.directory.slots().filter_map(|slot| Some((slot, &**self.tiles.get(slot)?)))
    }

    pub(crate) fn tiles_of(&self, sheet: Sheet) -> impl Iterator<Item = &JoinedTile> {
        self.directory.slots_of(sheet).filter_map(|slot| Some(&**self.tiles.get(slot)?))
    }

    pub(crate) fn keys_of(&self, sheet: Sheet) -> impl Iterator<Item = Key> {
        self.directory.slots_of(sheet).flat_map(|slot| self.polygons_in(slot)).map(|polygon| polygon.id().key)
    }

    /// The tiles of the layers.
    pub(crate) fn fixed_tiles(&self) -> impl Iterator<Item = (u32, &JoinedTile)> {
        self.joined_tiles().filter(|(_, tile)| matches!(tile.sheet, Sheet::Layer(_)))
    }

    #[inline]
    pub(crate) fn lane(&self, lane: Key) -> &Lane {
        &self.tile(lane.slot).lanes[(lane.index - Key::LANE) as usize]
    }

    #[inline]
    pub(crate) fn area(&self, polygon: Key) -> Area {
        self.tile(polygon.slot).states[polygon.index as usize].area()
    }

    pub(crate) fn next_generation(&mut self) -> u32 {
        self.added = self.added.wrapping_add(1);
        self.added
    }

    pub(crate) fn has_tile(&self, slot: u32) -> bool {
        self.tiles.get(slot).is_some()
    }

    /// How far apart two tiles' copies of one vertex may be.
    #[inline]
    pub(crate) fn vertex_tolerance(&self) -> f64 {
        2.0 * self.rounding
    }

    /// The pivots of a tile that have a twin across a seam, each with that twin.
    pub(crate) fn twin_pivots(&self, slot: u32) -> impl Iterator<Item = (u32, Key)> {
        self.tile(slot).portals.iter().filter(|out| out.is_seam).flat_map(move |out| {
            let backs = self.tile(out.to.slot).portals_of(out.to.index).map(|exit| exit.1);
            let back =
                backs.filter(|back| back.to == Key { slot, index: out.from }).find(|back| back.reverses(out));
            let twins = |back: &Portal| [0, 1].map(|end| (out.pivots[end], back.pivot(out.to.slot, 1 - end)));
            back.map(twins).into_iter().flatten().filter(|twins| twins.0 & Portal::AHEAD == 0)
        })
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.directory.slot_count as usize
    }

    #[inline]
    pub(crate) fn key(&self, id: PolygonId) -> Result<Key, QueryError> {
        let holds = |tile: &&Arc<JoinedTile>| {
            tile.generation == id.generation && (id.key.index as usize) < tile.states.len()
        };
        self.tiles.get(id.key.slot).filter(holds).map(|_| id.key).ok_or(QueryError::StalePolygon)
    }

    #[inline]
    pub(crate) fn id(&self, key: Key) -> PolygonId {
        PolygonId { key, generation: self.tile(key.slot).generation }
    }

    #[inline]
    pub(crate) fn height(&self, polygon: Key, point: DVec2) -> f32 {
        self.tile(polygon.slot).shape.tile.height_at(polygon.index as usize, point) as f32
    }

    #[inline]
    pub(crate) fn nearest_in(&self, polygon: Key, point: DVec2) -> DVec2 {
        self.tile(polygon.slot).shape.nearest_in(polygon.index, point)
    }

    /// The height of an end of a portal.
    #[inline]
    pub(crate) fn end_height(&self, portal: Key, end: usize) -> f32 {
        let pivot = self.portal(portal).pivot(portal.slot, end);
        self.tile(pivot.slot).shape.pivot(pivot.index).y as f32
    }

    /// How far a portal may be off the edge that it is on.
    pub(crate) fn seam_tolerance(&self) -> f64 {
        waymesh_core::seam::tolerance(&self.settings.0, self.rounding)
    }

    pub(crate) fn reach(&self) -> f64 {
        self.reach
    }

    pub(crate) fn islands(&self) -> &Islands {
        self.islands.get_or_init(|| Islands::new(self))
    }

    #[inline]
    pub(crate) fn island(&self, polygon: Key) -> Island {
        self.islands().of(self, polygon)
    }

    /// The states that any polygon has.
    pub(crate) fn present(&self) -> States {
        self.census.present
    }

    /// Visits each polygon whose box overlaps `within`, in the slots that are `wanted`. The visitor may
    /// shrink `within` as it goes.
    #[inline]
    pub(crate) fn visit_polygons(
        &self,
        mut within: Bounds,
        wanted: impl Fn(u32) -> bool,
        mut visitor: impl FnMut(Key, &mut Bounds),
    ) {
        for places in &self.directory.layers {
            places.visit_near(&self.settings.0.grid, within, self.overhang, |slot| {
                if let Some(tile) = self.tiles.get(slot).filter(|_| wanted(slot)) {
                    let tree = &tile.shape.polygon_tree;
                    tree.visit(&mut within, |index, _, within| visitor(Key { slot, index }, within));
                }
            });
        }
        if !self.surfaces.is_empty() {
            self.visit_moving_polygons(within, &wanted, &mut visitor);
        }
    }

    /// The same, on moving surfaces alone. Where one is turned, some more polygons may be visited.
    #[inline(never)]
    pub(crate) fn visit_moving_polygons(
        &self,
        mut within: Bounds,
        wanted: &dyn Fn(u32) -> bool,
        visitor: &mut dyn FnMut(Key, &mut Bounds),
    ) {
        for number in self.surfaces.overlapping(within) {
            let Some(places) = self.directory.places(Sheet::Placed(number)) else { continue };
            // An infinite box cannot be turned.
            let near = self.surfaces.boxes[number as usize].grown(Vec3::splat(self.agent().height));
            let clipped = Bounds { min: within.min.max(near.min), max: within.max.min(near.max) };
            let mut local = self.placed(number).frame.box_inward(clipped);
            places.visit_near(&self.settings.0.grid, local, self.overhang, |slot| {
                if wanted(slot) {
                    let tree = &self.tile(slot).shape.polygon_tree;
                    tree.visit(&mut local, |index, _, _| visitor(Key { slot, index }, &mut within));
                }
            });
        }
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh").field("tiles", &self.joined_tiles().count()).finish_non_exhaustive()
    }
}

//! What the rest of the crate looks up. Keys come from this same snapshot, so they are trusted.

use std::sync::Arc;

use glam::{DVec2, Vec3};
use waymesh_core::plan::Bounds;
use waymesh_core::{Area, TileCoord};

use super::{AreaSet, Island, Islands, JoinedTile, Key, NavMesh, PolygonId, Portal, TileSet};
use crate::QueryError;
use crate::links::LinkEdge;

impl NavMesh {
    #[inline]
    pub(crate) fn tile(&self, slot: u32) -> &JoinedTile {
        self.tiles.get(slot).expect("portals and checked handles lead only to loaded tiles")
    }

    #[inline]
    pub(crate) fn portal(&self, portal: Key) -> &Portal {
        &self.tile(portal.slot).portals[portal.index as usize]
    }

    /// Asks the processor to fetch a portal, if there is one, and those next to it in its tile.
    #[inline]
    pub(crate) fn prefetch_round(&self, portal: Key) {
        let portals = self.tile(portal.slot).portals.as_ptr().wrapping_add(portal.index as usize);
        (-1..=1).for_each(|offset| branches::prefetch_read_data::<_, 0>(portals.wrapping_offset(offset)));
    }

    pub(crate) fn joined_tiles(&self) -> impl Iterator<Item = (u32, &JoinedTile)> {
        self.directory.slots().filter_map(|slot| Some((slot, &**self.tiles.get(slot)?)))
    }

    pub(crate) fn tiles_of(&self, tile_set: TileSet) -> impl Iterator<Item = &JoinedTile> {
        self.directory.slots_of(tile_set).filter_map(|slot| Some(&**self.tiles.get(slot)?))
    }

    pub(crate) fn keys_of(&self, tile_set: TileSet) -> impl Iterator<Item = Key> {
        self.directory
            .slots_of(tile_set)
            .flat_map(|slot| self.polygons_in(slot))
            .map(|polygon| polygon.id().key)
    }

    #[inline]
    pub(crate) fn link_edge(&self, edge: Key) -> &LinkEdge {
        &self.tile(edge.slot).link_edges[(edge.index - Key::LINK_EDGE) as usize]
    }

    #[inline]
    pub(crate) fn area(&self, polygon: Key) -> Area {
        self.tile(polygon.slot).states[polygon.index as usize].area
    }

    pub(crate) fn next_generation(&mut self) -> u32 {
        self.added = self.added.wrapping_add(1);
        self.added
    }

    pub(crate) fn slot_of(&self, tile_set: TileSet, coord: TileCoord) -> Option<u32> {
        self.directory.slot(tile_set, coord).filter(|&slot| self.has_tile(slot))
    }

    pub(crate) fn has_tile(&self, slot: u32) -> bool {
        self.tiles.get(slot).is_some()
    }

    /// How far apart two tiles' copies of one vertex may be.
    #[inline]
    pub(crate) fn vertex_tolerance(&self) -> f64 {
        2.0 * self.rounding
    }

    /// The slots of the tiles in the eight squares round that of the tile in `slot`.
    pub(crate) fn slots_round(&self, slot: u32) -> impl Iterator<Item = u32> {
        self.slots_beside(self.tile(slot))
    }

    /// Likewise for a tile that need not be in the navmesh any more.
    pub(super) fn slots_beside(&self, tile: &JoinedTile) -> impl Iterator<Item = u32> + use<'_> {
        let offsets = &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
        self.slots_at_offsets(tile.tile_set, tile.topology.tile.coord(), offsets)
    }

    /// The slots of the tiles that there are at these offsets from `coord`.
    pub(super) fn slots_at_offsets(
        &self,
        tile_set: TileSet,
        coord: TileCoord,
        offsets: &'static [(i32, i32)],
    ) -> impl Iterator<Item = u32> + use<'_> {
        let squares = offsets
            .iter()
            .map(move |&(x, z)| TileCoord::new(coord.x.wrapping_add(x), coord.z.wrapping_add(z)));
        squares.filter_map(move |square| self.slot_of(tile_set, square))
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
        let (topology, index) = (&self.tile(polygon.slot).topology, polygon.index as usize);
        let level = topology.level_heights[index];
        if level.is_nan() { topology.tile.height_at(index, point) as f32 } else { level }
    }

    #[inline]
    pub(crate) fn nearest_in(&self, polygon: Key, point: DVec2) -> DVec2 {
        self.tile(polygon.slot).topology.nearest_in(polygon.index, point)
    }

    /// The height of an end of a portal.
    #[inline]
    pub(crate) fn end_height(&self, portal: Key, end: usize) -> f32 {
        let corner = self.portal(portal).corner(portal.slot, end);
        self.tile(corner.slot).topology.corner(corner.index).y as f32
    }

    /// How far a portal may be off the edge that it is on.
    #[inline]
    pub(crate) fn seam_tolerance(&self) -> f64 {
        self.seam_tolerance
    }

    pub(crate) fn overhang(&self) -> f64 {
        self.overhang
    }

    /// No ground is farther than this from `point` in plan view.
    pub(crate) fn farthest_from(&self, point: Vec3) -> f64 {
        let surfaces = self.surfaces().map(|surface| surface.pose().position.distance(point));
        2.0 * self.reach + f64::from(surfaces.fold(point.length(), f32::max))
    }

    /// A box round a polygon, in its own space.
    pub(crate) fn bounds_of(&self, polygon: Key) -> Bounds {
        super::topology::bounds(&self.tile(polygon.slot).topology.tile, polygon.index as usize)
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

    /// A box round every tile that has ever had the area with this id.
    pub(crate) fn bounds_of_area(&self, area: usize) -> Bounds {
        self.area_counts.bounds[area]
    }

    /// The areas that any polygon has.
    pub(crate) fn areas_present(&self) -> AreaSet {
        self.area_counts.present
    }
}

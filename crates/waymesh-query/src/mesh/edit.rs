//! Changing a navmesh: tiles in and out, polygons on and off.

use std::sync::Arc;

use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;
use waymesh_core::plan::{Bounds, lift};
use waymesh_core::sort::StableSort;
use waymesh_core::{Area, Layer, Tile, TileCoord};

use super::seams::{self, SlottedTile};
use super::{
    AreaSet, JoinedTile, Key, NavMesh, PolygonId, PolygonState, Portal, PreparedTile, TileSet, set_bits,
};
use crate::QueryError;
use crate::links::MeshChange;

/// How many tiles have each member of an [`AreaSet`], and the members that any has.
#[derive(Clone, Debug)]
pub(super) struct AreaCounts {
    tiles: [u32; AreaSet::BITS as usize],
    pub present: AreaSet,
    pub bounds: [Bounds; Area::COUNT],
}

impl Default for AreaCounts {
    fn default() -> Self {
        Self { tiles: [0; _], present: 0, bounds: [Bounds::EMPTY; _] }
    }
}

/// A slot that is getting another tile, or none.
pub(super) struct TileSwap {
    slot: u32,
    coord: TileCoord,
    before: Option<Arc<JoinedTile>>,
}

impl NavMesh {
    /// Adds a tile to the default layer, in place of any at its coordinate, and joins it to its
    /// neighbours and to the links and surfaces near it.
    pub fn add_tile(&mut self, tile: impl Into<PreparedTile>) {
        self.add_tiles([tile]);
    }

    /// Adds several tiles, for less than it costs to add each.
    pub fn add_tiles(&mut self, tiles: impl IntoIterator<Item = impl Into<PreparedTile>>) {
        self.add_tiles_on(Layer::DEFAULT, tiles);
    }

    /// Adds tiles to `layer`. Only links join them to those of other layers.
    pub fn add_tiles_on(&mut self, layer: Layer, tiles: impl IntoIterator<Item = impl Into<PreparedTile>>) {
        let changes = self.fill_tile_set(TileSet::Layer(layer), tiles.into_iter().map(Into::into));
        self.take_in(&changes, MeshChange::TilesAdded);
    }

    /// Takes out the default layer's tile at `coord`, if there is one.
    pub fn remove_tile(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        self.remove_tile_on(Layer::DEFAULT, coord)
    }

    /// Takes out the tile of `layer` at `coord`, if there is one.
    pub fn remove_tile_on(&mut self, layer: Layer, coord: TileCoord) -> Option<Arc<Tile>> {
        let (tile, tile_set) = (self.tile_on(layer, coord)?.clone(), TileSet::Layer(layer));
        let change = self.replace(self.directory.slot(tile_set, coord)?, coord, None);
        let changes = self.rejoin(tile_set, vec![change]);
        self.take_in(&changes, MeshChange::TilesRemoved);
        Some(tile)
    }

    /// Switches a polygon on or off for every query, until its tile is replaced.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn set_enabled(&mut self, polygon: PolygonId, enabled: bool) -> Result<(), QueryError> {
        self.change_state(polygon, |state| state.with_enabled(enabled))
    }

    /// Gives a polygon another area, until its tile is replaced.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn set_area(&mut self, polygon: PolygonId, area: Area) -> Result<(), QueryError> {
        self.change_state(polygon, |state| state.with_area(area))
    }

    /// Gives a polygon other flags, until its tile is replaced. No filter admits one whose flags are 0.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn set_flags(&mut self, polygon: PolygonId, flags: u16) -> Result<(), QueryError> {
        self.change_state(polygon, |state| state.with_flags(flags))
    }

    fn change_state(
        &mut self,
        id: PolygonId,
        change: impl Fn(PolygonState) -> PolygonState,
    ) -> Result<(), QueryError> {
        let key = self.key(id)?;
        let change = |polygon, state| if polygon == key.index as usize { change(state) } else { state };
        self.restate(key.slot, |tile| tile.change_states(change));
        Ok(())
    }

    /// Changes the polygon states of a tile, and keeps the counts of areas true.
    pub(super) fn restate(&mut self, slot: u32, change: impl FnOnce(&mut JoinedTile)) {
        let (before, mut after) = (self.tile(slot), self.tile(slot).clone());
        change(&mut after);
        if after.states != before.states {
            self.replace(slot, after.topology.tile.coord(), Some(Arc::new(after)));
        }
    }

    pub(super) fn fill_tile_set(
        &mut self,
        tile_set: TileSet,
        tiles: impl Iterator<Item = PreparedTile>,
    ) -> Vec<TileSwap> {
        let changes = tiles.map(|tile| self.install(tile_set, tile)).collect();
        self.rejoin(tile_set, changes)
    }

    pub(super) fn clear_tile_set(&mut self, tile_set: TileSet) {
        for slot in self.directory.slots_of(tile_set).collect::<Vec<_>>() {
            self.replace(slot, self.tile(slot).topology.tile.coord(), None);
        }
        Arc::make_mut(&mut self.directory).release(tile_set);
        self.islands = Arc::default();
    }

    /// Brings the link edges up to date with changes to a layer.
    fn take_in(&mut self, changes: &[TileSwap], kind: MeshChange) {
        if changes.is_empty() {
            return;
        }
        let affected = |change: &TileSwap| {
            let (low, extent) = (self.grid().corner(change.coord), self.grid().tile_extent());
            let square = Bounds { min: lift(low, f32::MIN), max: lift(low + extent, f32::MAX) };
            let tiles = change.before.iter().chain(self.tiles.get(change.slot));
            tiles.map(|tile| tile.topology.polygon_tree.bounds()).fold(square, Bounds::union)
        };
        self.reconnect(&changes.iter().map(affected).collect::<Vec<_>>(), kind);
    }

    fn recount(&mut self, before: AreaSet, after: AreaSet) {
        for state in set_bits(before ^ after) {
            let (area_counts, bit) = (Arc::make_mut(&mut self.area_counts), 1 << state);
            let tiles = &mut area_counts.tiles[state];
            *tiles = if after & bit == 0 { *tiles - 1 } else { *tiles + 1 };
            area_counts.present =
                if *tiles == 0 { area_counts.present & !bit } else { area_counts.present | bit };
        }
    }

    pub(crate) fn tile_mut(&mut self, slot: u32) -> &mut JoinedTile {
        Arc::make_mut(self.tiles.entry(slot).as_mut().expect("only loaded tiles are changed"))
    }

    fn install(&mut self, tile_set: TileSet, tile: PreparedTile) -> TileSwap {
        let (coord, bounds) = (tile.coord(), tile.0.polygon_tree.bounds());
        let slot = self
            .directory
            .slot(tile_set, coord)
            .unwrap_or_else(|| Arc::make_mut(&mut self.directory).add(tile_set, coord));
        let (low, extent) = (self.grid().corner(coord), self.grid().tile_extent());
        let overhang = (low - bounds.min.xz().as_dvec2()).max(bounds.max.xz().as_dvec2() - low - extent);
        self.overhang = self.overhang.max(overhang.max_element());
        self.reach = self.reach.max((-bounds.min).max(bounds.max).xz().max_element().into());
        self.rounding = self.rounding.max(tile.0.rounding);
        self.seam_tolerance = waymesh_core::seam::tolerance(&self.settings.0, self.rounding);
        let (layer, area) = match tile_set {
            TileSet::Layer(layer) => (layer, None),
            TileSet::Surface(number) => {
                (self.placed(number).placement.layer, self.placed(number).placement.area)
            }
        };
        let mut tile = JoinedTile::new(tile.0, self.next_generation(), tile_set, layer);
        if let Some(area) = area {
            tile.change_states(|_, state| state.with_area(area));
        }
        if !tile.topology.gates.is_empty() {
            self.gates.apply_to(&mut tile);
        }
        // Link edges are rewritten only if they differ, so those that still fit must be carried over.
        tile.link_edges = self.tiles.get(slot).map(|old| old.link_edges.clone()).unwrap_or_default();
        self.replace(slot, coord, Some(Arc::new(tile)))
    }

    fn replace(&mut self, slot: u32, coord: TileCoord, tile: Option<Arc<JoinedTile>>) -> TileSwap {
        let after = tile.as_ref().map_or(0, |tile| tile.present);
        let before = std::mem::replace(self.tiles.entry(slot), tile);
        self.recount(before.as_ref().map_or(0, |tile| tile.present), after);
        self.revision.0 += 1;
        self.neck_cache.outdate(Some(coord));
        self.grow_area_bounds(slot);
        self.outdate_round(slot, before.as_deref());
        TileSwap { slot, coord, before }
    }

    fn grow_area_bounds(&mut self, slot: u32) {
        let Some(tile) = self.tiles.get(slot) else { return };
        for area in set_bits(tile.present).take_while(|&area| area < Area::COUNT) {
            let old = self.area_counts.bounds[area];
            let new = old.union(tile.topology.polygon_tree.bounds());
            if (new.min, new.max) != (old.min, old.max) {
                Arc::make_mut(&mut self.area_counts).bounds[area] = new;
            }
        }
    }

    /// Tells the search tables that the polygons in `slot` are not those that were there `before`.
    fn outdate_round(&mut self, slot: u32, before: Option<&JoinedTile>) {
        if self.has_tables() {
            let tiles = before.into_iter().chain(self.tiles.get(slot).map(Arc::as_ref));
            let beside: Vec<_> = tiles.flat_map(|tile| self.slots_beside(tile)).collect();
            self.outdate(slot, beside);
        }
    }

    /// Tells the search tables, which were made for `earlier`, of all that has changed since.
    pub(crate) fn outdate_differences_from(&mut self, earlier: &Self) {
        let has_same_settings = Arc::ptr_eq(&self.settings, &earlier.settings);
        for slot in 0..self.slot_count().max(earlier.slot_count()) as u32 {
            match (earlier.tiles.get(slot), self.tiles.get(slot)) {
                (None, None) => {}
                (Some(old), Some(new)) if has_same_settings && old.has_the_ground_of(new) => {
                    if old.link_edges != new.link_edges {
                        self.outdate(slot, []);
                    }
                }
                (old, _) => self.outdate_round(slot, old.map(Arc::as_ref)),
            }
        }
    }

    /// Renews the portals of the changed tiles, and those that lead into them. Returns one change for each
    /// slot.
    fn rejoin(&mut self, tile_set: TileSet, mut changes: Vec<TileSwap>) -> Vec<TileSwap> {
        changes.stable_sort_by_key(|change| change.slot);
        changes.dedup_by_key(|change| change.slot);
        let changed: Vec<u32> = changes.iter().map(|change| change.slot).collect();
        let (mut waiting, mut spare, mut portals) =
            (FxHashMap::<u32, Vec<Portal>>::default(), Vec::new(), Vec::new());
        for slot in self.slots_touched(tile_set, &changes) {
            // Each pair of tiles is joined when the first comes, so that few portals wait at a time.
            self.match_seams(slot, &changed, |slot, portal| {
                waiting.entry(slot).or_insert_with(|| spare.pop().unwrap_or_default()).push(portal);
            });
            let tile = self.tile(slot);
            portals.clear();
            if changed.binary_search(&slot).is_ok() {
                portals.extend(tile.inner_portals(slot));
            } else {
                let stays = |portal: &&Portal| {
                    portal.to.slot == slot || changed.binary_search(&portal.to.slot).is_err()
                };
                portals.extend(tile.portals.iter().filter(stays));
            }
            if let Some(mut found) = waiting.remove(&slot) {
                portals.append(&mut found);
                spare.push(found);
            }
            let bridges = self.bridges(slot, &portals);
            let tile = self.tile_mut(slot);
            tile.set_portals(&mut portals);
            tile.bridges = bridges;
        }
        if !changes.iter().all(|change| self.connects_as_before(change)) {
            self.islands = Arc::default();
        }
        changes
    }

    /// The loaded tiles that have changed or share a side with one that has, in order of slot.
    fn slots_touched(&self, tile_set: TileSet, changes: &[TileSwap]) -> Vec<u32> {
        let mut touched: Vec<_> =
            changes.iter().flat_map(|change| self.slots_at_sides(tile_set, change.coord)).collect();
        touched.stable_sort();
        touched.dedup();
        touched
    }

    /// The slot at `coord` and those that share a side with it, if they have tiles.
    fn slots_at_sides(&self, tile_set: TileSet, coord: TileCoord) -> impl Iterator<Item = u32> {
        self.slots_at_offsets(tile_set, coord, &[(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)])
    }

    /// Gives `found` the new seam portals between a tile and those in later slots, each with the slot that it leaves.
    fn match_seams(&self, slot: u32, changed: &[u32], mut found: impl FnMut(u32, Portal)) {
        let (side, tile) =
            (|slot| SlottedTile { slot, topology: &self.tile(slot).topology }, self.tile(slot));
        let has_changed = |slot| changed.binary_search(&slot).is_ok();
        for other in
            self.slots_at_sides(tile.tile_set, tile.topology.tile.coord()).filter(|&other| other >= slot)
        {
            if has_changed(slot) || has_changed(other) {
                // The lower coordinate goes first, so that the order in which tiles came decides nothing.
                let mut pair = [side(slot), side(other)];
                pair.stable_sort_by_key(|side| side.topology.tile.coord());
                seams::join(&self.settings.0, pair[0], pair[1], &mut found);
            }
        }
    }

    fn bridges(&self, slot: u32, portals: &[Portal]) -> Arc<[(u32, Key)]> {
        let components = &self.tile(slot).topology.components;
        let bridge = |portal: &Portal| {
            let theirs = if portal.to.slot == slot {
                components
            } else {
                &self.tile(portal.to.slot).topology.components
            };
            let (ours, theirs) = (components[portal.from as usize], theirs[portal.to.index as usize]);
            ((slot, ours) != (portal.to.slot, theirs)).then_some((ours, Key { index: theirs, ..portal.to }))
        };
        let mut bridges: Vec<_> = portals.iter().filter_map(bridge).collect();
        bridges.stable_sort();
        bridges.dedup();
        bridges.into()
    }

    /// Whether the new tile's components meet the same neighbours as the old one's, so that the islands
    /// stand.
    fn connects_as_before(&self, change: &TileSwap) -> bool {
        let (Some(before), Some(after)) = (&change.before, self.tiles.get(change.slot)) else { return false };
        before.topology.component_count == after.topology.component_count && before.bridges == after.bridges
    }
}

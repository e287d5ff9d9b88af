//! Changing a navmesh: tiles in and out, polygons on and off.

use std::sync::Arc;

use glam::Vec3Swizzles;
use waymesh_core::{Area, Tile, TileCoord};

use super::seams::{self, Side};
use super::{JoinedTile, Key, NavMesh, PolygonId, Portal, PreparedTile, State, States};
use crate::QueryError;

/// How many tiles have a polygon in each state.
#[derive(Clone, Debug)]
pub(super) struct Census {
    tiles: [u32; States::BITS as usize],
    pub present: States,
}

impl Default for Census {
    fn default() -> Self {
        Self { tiles: [0; _], present: 0 }
    }
}

/// A slot that is getting another tile, or none.
struct Change {
    slot: u32,
    coord: TileCoord,
    before: Option<Arc<JoinedTile>>,
}

impl NavMesh {
    /// Adds a tile in place of any at its coordinate, and joins it to its neighbours.
    ///
    /// Queries see it at once. Long searches can be slower until the next [`survey`](Self::survey).
    pub fn add_tile(&mut self, tile: impl Into<PreparedTile>) {
        self.add_tiles([tile]);
    }

    /// Adds several tiles, for less than it costs to add each.
    pub fn add_tiles(&mut self, tiles: impl IntoIterator<Item = impl Into<PreparedTile>>) {
        let changes = tiles.into_iter().map(|tile| self.install(tile.into())).collect();
        self.rejoin(changes);
    }

    /// Takes out the tile at `coord`, if there is one.
    pub fn remove_tile(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        let tile = self.tile_at(coord)?.clone();
        let change = self.replace(self.directory.slot(coord)?, coord, None);
        self.rejoin(vec![change]);
        Some(tile)
    }

    /// Switches a polygon on or off for every query, until its tile is replaced.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn set_enabled(&mut self, polygon: PolygonId, enabled: bool) -> Result<(), QueryError> {
        self.change_state(polygon, |state| State::new(state.area(), enabled))
    }

    /// Gives a polygon another area, until its tile is replaced.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn set_area(&mut self, polygon: PolygonId, area: Area) -> Result<(), QueryError> {
        self.change_state(polygon, |state| State::new(area, state.is_enabled()))
    }

    fn change_state(&mut self, id: PolygonId, change: impl Fn(State) -> State) -> Result<(), QueryError> {
        let key = self.key(id)?;
        let tile = self.tile_mut(key.slot);
        let states = Arc::make_mut(&mut tile.states);
        states[key.index as usize] = change(states[key.index as usize]);
        let after = State::set_of(states);
        let before = std::mem::replace(&mut tile.present, after);
        self.recount(before, after);
        Ok(())
    }

    fn recount(&mut self, before: States, after: States) {
        for state in State::each_of(before ^ after) {
            let (census, bit) = (Arc::make_mut(&mut self.census), 1 << state.index());
            let tiles = &mut census.tiles[state.index()];
            *tiles = if after & bit == 0 { *tiles - 1 } else { *tiles + 1 };
            census.present = if *tiles == 0 { census.present & !bit } else { census.present | bit };
        }
    }

    fn tile_mut(&mut self, slot: u32) -> &mut JoinedTile {
        Arc::make_mut(self.tiles.entry(slot).as_mut().expect("only loaded tiles are changed"))
    }

    fn install(&mut self, tile: PreparedTile) -> Change {
        let (coord, bounds) = (tile.coord(), tile.0.polygon_tree.bounds());
        let slot =
            self.directory.slot(coord).unwrap_or_else(|| Arc::make_mut(&mut self.directory).add(coord));
        let (low, extent) = (self.grid().corner(coord), self.grid().tile_extent());
        let overhang = (low - bounds.min.xz().as_dvec2()).max(bounds.max.xz().as_dvec2() - low - extent);
        self.overhang = self.overhang.max(overhang.max_element());
        self.reach = self.reach.max((-bounds.min).max(bounds.max).xz().max_element().into());
        self.rounding = self.rounding.max(tile.0.rounding);
        self.added = self.added.wrapping_add(1);
        self.replace(slot, coord, Some(Arc::new(JoinedTile::new(tile.0, self.added))))
    }

    fn replace(&mut self, slot: u32, coord: TileCoord, tile: Option<Arc<JoinedTile>>) -> Change {
        let after = tile.as_ref().map_or(0, |tile| tile.present);
        let before = std::mem::replace(self.tiles.entry(slot), tile);
        self.recount(before.as_ref().map_or(0, |tile| tile.present), after);
        Change { slot, coord, before }
    }

    /// Renews the portals of the changed tiles, and those that lead into them.
    fn rejoin(&mut self, mut changes: Vec<Change>) {
        changes.sort_by_key(|change| change.slot);
        changes.dedup_by_key(|change| change.slot);
        let changed: Vec<u32> = changes.iter().map(|change| change.slot).collect();
        let (touched, seam_portals) = self.match_seams(&changes, &changed);
        let (mut seam_portals, mut portals) = (seam_portals.into_iter().peekable(), Vec::new());
        for slot in touched {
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
            portals.extend(std::iter::from_fn(|| Some(seam_portals.next_if(|found| found.0 == slot)?.1)));
            let bridges = self.bridges(slot, &portals);
            let tile = self.tile_mut(slot);
            tile.set_portals(&mut portals);
            tile.bridges = bridges;
        }
        if !changes.iter().all(|change| self.connects_as_before(change)) {
            self.islands = Arc::default();
        }
        let outdated =
            changes.into_iter().map(|change| (change.slot, change.before.map(|tile| tile.shape.clone())));
        self.patch_guide(&outdated.collect::<Vec<_>>());
    }

    /// The loaded tiles that the changes touch, and their new seam portals, both in order of slot.
    fn match_seams(&self, changes: &[Change], changed: &[u32]) -> (Vec<u32>, Vec<(u32, Portal)>) {
        let side = |slot| Some(Side { slot, shape: &self.tiles.get(slot)?.shape });
        let (mut touched, mut portals) = (Vec::new(), Vec::new());
        for &Change { slot, coord, .. } in changes {
            for (x, z) in [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)] {
                let beside = TileCoord::new(coord.x.wrapping_add(x), coord.z.wrapping_add(z));
                let Some(theirs) = self.directory.slot(beside).and_then(side) else { continue };
                touched.push(theirs.slot);
                let joined_already = theirs.slot < slot && changed.binary_search(&theirs.slot).is_ok();
                if let Some(ours) = side(slot).filter(|_| !joined_already) {
                    seams::join(&self.settings.0, ours, theirs, |slot, portal| portals.push((slot, portal)));
                }
            }
        }
        touched.sort_unstable();
        touched.dedup();
        portals.sort_by_cached_key(|found| found.0);
        (touched, portals)
    }

    fn bridges(&self, slot: u32, portals: &[Portal]) -> Arc<[(u32, Key)]> {
        let parts = &self.tile(slot).shape.parts;
        let bridge = |portal: &Portal| {
            let theirs = if portal.to.slot == slot { parts } else { &self.tile(portal.to.slot).shape.parts };
            let (ours, theirs) = (parts[portal.from as usize], theirs[portal.to.index as usize]);
            ((slot, ours) != (portal.to.slot, theirs)).then_some((ours, Key { index: theirs, ..portal.to }))
        };
        let mut bridges: Vec<_> = portals.iter().filter_map(bridge).collect();
        bridges.sort_unstable();
        bridges.dedup();
        bridges.into()
    }

    /// Most rebuilds leave the islands as they were.
    fn connects_as_before(&self, change: &Change) -> bool {
        let (Some(before), Some(after)) = (&change.before, self.tiles.get(change.slot)) else { return false };
        before.shape.part_count == after.shape.part_count && before.bridges == after.bridges
    }
}

//! Finding the polygons in a box.

use glam::Vec3;
use waymesh_core::plan::Bounds;

use super::{Key, NavMesh, TileSet};

impl NavMesh {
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
                    let tree = &tile.topology.polygon_tree;
                    tree.visit(&mut within, |index, _, within| visitor(Key { slot, index }, within));
                }
            });
        }
        if !self.surfaces.is_empty() {
            self.visit_moving_polygons(within, &wanted, &mut visitor);
        }
    }

    /// Visits each polygon of one layer or surface whose box overlaps `within`, which is in their space.
    pub(crate) fn visit_polygons_of(
        &self,
        tile_set: TileSet,
        mut within: Bounds,
        mut visitor: impl FnMut(Key),
    ) {
        self.visit_slots_of(tile_set, within, 0.0, |slot| {
            self.tile(slot)
                .topology
                .polygon_tree
                .visit(&mut within, |index, _, _| visitor(Key { slot, index }));
        });
    }

    /// Visits at least the tiles that are joined to the one in `slot` and come within `reach` of it, itself included.
    pub(crate) fn visit_slots_near(&self, slot: u32, reach: f64, visitor: impl FnMut(u32)) {
        let tile = self.tile(slot);
        self.visit_slots_of(tile.tile_set, tile.topology.polygon_tree.bounds(), reach, visitor);
    }

    fn visit_slots_of(&self, tile_set: TileSet, bounds: Bounds, reach: f64, mut visitor: impl FnMut(u32)) {
        if let Some(places) = self.directory.places(tile_set) {
            places.visit_near(&self.settings.0.grid, bounds, self.overhang + reach, |slot| {
                if self.has_tile(slot) {
                    visitor(slot);
                }
            });
        }
    }

    /// As [`visit_polygons`](Self::visit_polygons), on moving surfaces alone. A turned one may give extra
    /// polygons.
    #[inline(never)]
    pub(crate) fn visit_moving_polygons(
        &self,
        mut within: Bounds,
        wanted: &dyn Fn(u32) -> bool,
        visitor: &mut dyn FnMut(Key, &mut Bounds),
    ) {
        for number in self.surfaces.overlapping(within) {
            let Some(places) = self.directory.places(TileSet::Surface(number)) else { continue };
            // An infinite box cannot be turned.
            let near = self.surfaces.boxes[number as usize].grown(Vec3::splat(self.agent_type().height));
            let clipped = Bounds { min: within.min.max(near.min), max: within.max.min(near.max) };
            let mut local = self.placed(number).frame.box_inward(clipped);
            places.visit_near(&self.settings.0.grid, local, self.overhang, |slot| {
                if wanted(slot) {
                    let tree = &self.tile(slot).topology.polygon_tree;
                    tree.visit(&mut local, |index, _, _| visitor(Key { slot, index }, &mut within));
                }
            });
        }
    }
}

//! Which slot holds the tile at each place.

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waymesh_core::{TileCoord, TileGrid};

use super::Bounds;

/// A place keeps its slot for good, so swapping a tile changes nothing here.
#[derive(Clone, Debug, Default)]
pub(super) struct Directory {
    slots: FxHashMap<TileCoord, u32>,
    in_order: Vec<(TileCoord, u32)>,
}

impl Directory {
    #[inline]
    pub fn slot(&self, coord: TileCoord) -> Option<u32> {
        self.slots.get(&coord).copied()
    }

    pub fn add(&mut self, coord: TileCoord) -> u32 {
        let slot = self.slots.len() as u32;
        self.slots.insert(coord, slot);
        self.in_order.insert(self.in_order.partition_point(|entry| entry.0 < coord), (coord, slot));
        slot
    }

    /// In order of coordinate, so that nothing depends on the order in which tiles came.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = u32> {
        self.in_order.iter().map(|entry| entry.1)
    }

    /// Visits, in order, at least the slots whose squares come within `margin` of `bounds`.
    #[inline]
    pub fn visit_near(&self, grid: &TileGrid, bounds: Bounds, margin: f64, mut visitor: impl FnMut(u32)) {
        let low = grid.tile_at(bounds.min.xz().as_dvec2() - margin);
        let high = grid.tile_at(bounds.max.xz().as_dvec2() + margin);
        let span = DVec2::new(high.x.into(), high.z.into()) - DVec2::new(low.x.into(), low.z.into()) + 1.0;
        if span.element_product() > self.in_order.len() as f64 {
            return self.slots().for_each(visitor);
        }
        for x in low.x..=high.x {
            (low.z..=high.z).filter_map(|z| self.slot(TileCoord::new(x, z))).for_each(&mut visitor);
        }
    }
}

//! Which slot holds the tile at each place.

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waymesh_core::{Layer, TileCoord, TileGrid};

use super::Bounds;

/// Tiles that share a grid, and join at their seams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sheet {
    Layer(Layer),
    /// The moving surface with this number. Its tiles, portals and spots are in its own space.
    Placed(u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Directory {
    pub layers: Vec<Places>,
    placed: Vec<Places>,
    pub slot_count: u32,
    free_slots: Vec<u32>,
}

/// A place keeps its slot for as long as its sheet lasts, so swapping a tile changes nothing here.
#[derive(Clone, Debug, Default)]
pub(super) struct Places {
    slots: FxHashMap<TileCoord, u32>,
    in_order: Vec<(TileCoord, u32)>,
}

impl Directory {
    #[inline]
    pub fn places(&self, sheet: Sheet) -> Option<&Places> {
        match sheet {
            Sheet::Layer(layer) => self.layers.get(usize::from(layer.id())),
            Sheet::Placed(number) => self.placed.get(number as usize),
        }
    }

    #[inline]
    pub fn slot(&self, sheet: Sheet, coord: TileCoord) -> Option<u32> {
        self.places(sheet)?.slot(coord)
    }

    pub fn add(&mut self, sheet: Sheet, coord: TileCoord) -> u32 {
        let slot = self.free_slots.pop().unwrap_or(self.slot_count);
        self.slot_count = self.slot_count.max(slot + 1);
        let places = self.places_mut(sheet);
        places.slots.insert(coord, slot);
        places.in_order.insert(places.in_order.partition_point(|entry| entry.0 < coord), (coord, slot));
        slot
    }

    /// Gives up the slots of a sheet, which must be empty.
    pub fn release(&mut self, sheet: Sheet) {
        let places = std::mem::take(self.places_mut(sheet));
        self.free_slots.extend(places.slots());
    }

    /// In order of sheet and coordinate, so that nothing depends on the order in which tiles came.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.layers.iter().chain(&self.placed).flat_map(Places::slots)
    }

    pub fn slots_of(&self, sheet: Sheet) -> impl Iterator<Item = u32> {
        self.places(sheet).into_iter().flat_map(Places::slots)
    }

    fn places_mut(&mut self, sheet: Sheet) -> &mut Places {
        let (sheets, number) = match sheet {
            Sheet::Layer(layer) => (&mut self.layers, usize::from(layer.id())),
            Sheet::Placed(number) => (&mut self.placed, number as usize),
        };
        sheets.resize_with(sheets.len().max(number + 1), Places::default);
        &mut sheets[number]
    }
}

impl Places {
    #[inline]
    fn slot(&self, coord: TileCoord) -> Option<u32> {
        self.slots.get(&coord).copied()
    }

    fn slots(&self) -> impl Iterator<Item = u32> {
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

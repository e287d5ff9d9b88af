//! The cells that one tile's bake looks at.

use std::ops::Range;

use glam::IVec2;
use waymesh_core::TileCoord;

use crate::{LANES, VoxelRules};

/// A tile and its border. Cells are counted from the window's corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The window's first cell, counted from the level's origin.
    pub origin: IVec2,
    /// Cells along a side, borders included.
    pub size: i32,
    pub border: i32,
}

impl Window {
    /// `None` if the tile is farther out than any vertex can be.
    pub fn around(tile: TileCoord, rules: &VoxelRules) -> Option<Self> {
        let (border, first) =
            (rules.border(), IVec2::new(tile.x, tile.z).as_i64vec2() * i64::from(rules.tile_size));
        let is_in_range = first.abs().max_element() < 1 << 24;
        is_in_range.then(|| Self {
            origin: first.as_ivec2() - border,
            size: rules.tile_size + 2 * border,
            border,
        })
    }

    /// The rows, and also the columns, of the tile itself.
    pub fn tile(&self) -> Range<i32> {
        self.border..self.size - self.border
    }

    pub(crate) fn cell_count(&self) -> usize {
        (self.size as usize).pow(2)
    }

    /// How many chunks of eight cells a row has.
    #[inline(always)]
    pub(crate) fn chunks_across(&self) -> usize {
        (self.size as u32 as usize).div_ceil(LANES)
    }

    /// Numbers the columns row by row, so that each row starts at a multiple of eight.
    #[inline(always)]
    pub(crate) fn column(&self, cell: IVec2) -> usize {
        cell.y as usize * self.chunks_across() * LANES + cell.x as usize
    }

    /// The chunk that `cell` is in.
    #[inline(always)]
    pub(crate) fn chunk(&self, cell: IVec2) -> usize {
        self.column(cell) / LANES
    }

    #[inline(always)]
    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0 && cell.max_element() < self.size
    }
}

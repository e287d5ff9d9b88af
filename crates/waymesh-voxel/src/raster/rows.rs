//! The cells that a face touches: eight rows at a time, and then eight cells of a row at a time.

use fearless_simd::{Simd, i32x8, mask32x8, prelude::*};

use super::shape::RasterTriangle;
use crate::Window;
use crate::lanes::{LANES, columns_from, counting_from};

/// The cells of one row that a face touches.
#[derive(Clone, Copy)]
pub(super) struct FaceRow {
    pub z: i32,
    first: i32,
    last: i32,
    /// The number of the row's first chunk in the window.
    pub top: usize,
}

/// Eight neighbouring cells of a [`FaceRow`].
#[derive(Clone, Copy)]
pub(super) struct RowChunk<S: Simd> {
    /// Its place in the row.
    pub number: usize,
    pub xs: i32x8<S>,
    pub touched: mask32x8<S>,
}

impl RasterTriangle {
    /// The first row of each eight.
    #[inline(always)]
    pub fn batches(&self) -> impl Iterator<Item = i32> {
        let count = (self.last.y - self.first.y) as u32 / LANES as u32 + 1;
        (0..count as i32).map(|batch| self.first.y + batch * LANES as i32)
    }

    /// Up to eight rows, from `batch` on.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, batch: i32, window: Window) -> impl Iterator<Item = FaceRow> {
        let (left, right) = self.plan_view.range(counting_from(simd, (batch - self.anchor.y) as f32));
        // Rounding must not carry a face past its own cells, least of all one of no width.
        let first = left.floor().max(0.0).to_int::<i32x8<S>>() + self.anchor.x;
        let last = (right.ceil().to_int::<i32x8<S>>() + (self.anchor.x - 1)).max(first);
        let (first, last) = (first.max(self.first.x).to_array(), last.min(self.last.x).to_array());
        let chunks_across = window.chunks_across();
        (0..LANES.min((self.last.y + 1 - batch) as usize)).map(move |lane| {
            let z = batch + lane as i32;
            FaceRow { z, first: first[lane], last: last[lane], top: z as usize * chunks_across }
        })
    }
}

impl FaceRow {
    #[inline(always)]
    pub fn chunks<S: Simd>(self, simd: S) -> RowChunks<S> {
        let x = self.first & !(LANES as i32 - 1);
        RowChunks { row: self, x, xs: columns_from(simd, x) }
    }
}

pub(super) struct RowChunks<S: Simd> {
    row: FaceRow,
    x: i32,
    xs: i32x8<S>,
}

impl<S: Simd> Iterator for RowChunks<S> {
    type Item = RowChunk<S>;

    #[inline(always)]
    fn next(&mut self) -> Option<RowChunk<S>> {
        let Self { row, x, xs } = *self;
        if x > row.last {
            return None;
        }
        (self.x, self.xs) = (x + LANES as i32, xs + LANES as i32);
        let touched = !(xs.simd_lt(row.first) | xs.simd_gt(row.last));
        Some(RowChunk { number: x as u32 as usize / LANES, xs, touched })
    }
}

//! Where steep faces pass, kept so that erosion can measure to the walls themselves and not to
//! the cells that hold them.

use std::cmp::{max_by_key, min_by_key};

use fearless_simd::{Simd, prelude::*};
use glam::{DVec2, IVec2, Vec2};

use super::Spans;
use crate::erode::{OVERLAP, rounded};
use crate::lanes::LANES;
use crate::{LatticePoint, VoxelFace};

/// A face that leans by less than this many steps counts as upright.
const MOST_LEAN: i64 = LatticePoint::STEPS as i64 / 8;

#[derive(Clone, Copy)]
pub(crate) struct WallFace {
    corners: [IVec2; 3],
    /// Neither this wall nor any later one reaches below this height.
    pub floor: f32,
    first_chunk: u32,
}

impl WallFace {
    /// The wall in plan view, if it is upright.
    #[inline]
    pub fn line(&self) -> Option<WallLine> {
        let [a, b, c] = self.corners;
        let extent = a.max(b).max(c) - a.min(b).min(c);
        let lean = (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2()).abs();
        let place = |at: &IVec2| if extent.x > extent.y { (at.x, at.y) } else { (at.y, at.x) };
        let ends =
            [min_by_key(min_by_key(a, b, place), c, place), max_by_key(max_by_key(a, b, place), c, place)];
        let along = (ends[1] - ends[0]).as_dvec2() / f64::from(LatticePoint::STEPS);
        let per_cell = DVec2::select(along.cmpeq(DVec2::ZERO), DVec2::ZERO, along.recip());
        (lean <= MOST_LEAN * i64::from(extent.max_element())).then_some(WallLine { ends, along, per_cell })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WallLine {
    /// In steps.
    pub ends: [IVec2; 2],
    /// In cells.
    along: DVec2,
    /// The share of the line that one cell is, along each axis on which it moves.
    per_cell: DVec2,
}

impl WallLine {
    /// The part within a cell, from that cell's centre, and its [`OVERLAP`] if it slants.
    #[inline(always)]
    pub fn within(&self, cell: IVec2) -> [Vec2; 2] {
        let start = (self.ends[0] - (cell << LatticePoint::STEP_BITS)).as_dvec2()
            / f64::from(LatticePoint::STEPS)
            - 0.5;
        let middle = -start * self.per_cell;
        let is_still = self.per_cell.cmpeq(DVec2::ZERO);
        let reach = if is_still.any() { 0.5 } else { 0.5 + f64::from(OVERLAP) };
        let half = DVec2::select(is_still, DVec2::ONE, self.per_cell.abs() * reach);
        let at = |share: f64| rounded(start + self.along * share.clamp(0.0, 1.0));
        [at((middle - half).max_element()), at((middle + half).min_element())]
    }
}

/// A wall's heights in eight neighbouring columns.
#[derive(Clone, Copy)]
pub(crate) struct WallChunk {
    /// The first column, as [`Window::column`](crate::Window::column) numbers it.
    pub column: u32,
    /// A bit for each column that the wall is in.
    pub touched: u8,
    pub low: [f32; LANES],
    pub high: [f32; LANES],
}

#[derive(Default)]
pub(crate) struct Walls {
    walls: Vec<WallFace>,
    chunks: Vec<WallChunk>,
}

impl Walls {
    pub fn clear(&mut self) {
        self.walls.clear();
        self.chunks.clear();
    }

    #[inline(always)]
    pub fn begin(&mut self, face: &VoxelFace, floor: f32) {
        let corners = face.plan();
        self.walls.push(WallFace { corners, floor, first_chunk: self.chunks.len() as u32 });
    }

    /// Adds the lanes in `touched` to the wall begun last.
    #[inline(always)]
    pub fn add_chunk<S: Simd>(&mut self, column: usize, touched: u64, spans: &Spans<S>) {
        let (low, high) = (spans.low.to_array(), spans.high.to_array());
        self.chunks.push(WallChunk { column: column as u32, touched: touched as u8, low, high });
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&WallFace, &[WallChunk])> {
        let ends = self.walls.iter().skip(1).map(|next| next.first_chunk as usize).chain([self.chunks.len()]);
        self.walls.iter().zip(ends).map(|(wall, end)| (wall, &self.chunks[wall.first_chunk as usize..end]))
    }
}

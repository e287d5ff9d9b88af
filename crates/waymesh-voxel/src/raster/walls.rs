//! Where steep faces pass, kept so that erosion can measure to the walls themselves and not to
//! the cells that hold them.

use std::cmp::{max_by_key, min_by_key};

use fearless_simd::{Simd, prelude::*};
use glam::{DVec2, IVec2, Vec2};

use super::Spans;
use crate::erode::{OVERLAP, rounded};
use crate::lanes::LANES;
use crate::{LIKELY_STOREYS, LatticePoint, VoxelFace, Window};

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
        (lean <= MOST_LEAN * i64::from(extent.max_element())).then(|| WallLine::between(ends))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WallLine {
    /// In steps.
    pub ends: [IVec2; 2],
    /// `None` if it runs along the grid.
    slant: Option<Slant>,
}

#[derive(Clone, Copy)]
struct Slant {
    /// In cells.
    along: DVec2,
    /// The share of the line that one cell is, along each axis.
    per_cell: DVec2,
}

impl WallLine {
    #[inline]
    fn between(ends: [IVec2; 2]) -> Self {
        let along = (ends[1] - ends[0]).as_dvec2() / f64::from(LatticePoint::STEPS);
        Self { ends, slant: (along.x * along.y != 0.0).then(|| Slant { along, per_cell: along.recip() }) }
    }

    #[inline(always)]
    pub fn slants(&self) -> bool {
        self.slant.is_some()
    }

    /// The part within a cell, from that cell's centre, and its [`OVERLAP`] if it slants.
    #[inline(always)]
    pub fn within(&self, cell: IVec2) -> [Vec2; 2] {
        const HALF: i32 = LatticePoint::STEPS / 2;
        let centre = (cell << LatticePoint::STEP_BITS) + HALF;
        let Some(Slant { along, per_cell }) = self.slant else {
            let in_cell = |end: IVec2| {
                (end - centre).as_vec2().clamp(Vec2::splat(-HALF as f32), Vec2::splat(HALF as f32))
            };
            return [in_cell(self.ends[0]), in_cell(self.ends[1])].map(|it| it / LatticePoint::STEPS as f32);
        };
        let start = (self.ends[0] - centre).as_dvec2() / f64::from(LatticePoint::STEPS);
        let (middle, half) = (-start * per_cell, per_cell.abs() * (0.5 + f64::from(OVERLAP)));
        let at = |share: f64| rounded(start + along * share.clamp(0.0, 1.0));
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
    pub fn reset(&mut self, window: Window) {
        self.walls.clear();
        self.chunks.clear();
        self.chunks.reserve(LIKELY_STOREYS * window.cell_count() / 2);
    }

    #[inline(always)]
    pub fn begin(&mut self, face: &VoxelFace, floor: f32) {
        let corners = face.plan();
        self.walls.push(WallFace { corners, floor, first_chunk: self.chunks.len() as u32 });
    }

    /// Adds the lanes in `touched` to the wall begun last.
    #[inline(always)]
    pub fn add_chunk<S: Simd>(&mut self, chunk: usize, touched: u64, spans: &Spans<S>) {
        let (low, high) = (spans.low.to_array(), spans.high.to_array());
        self.chunks.push(WallChunk { column: (chunk * LANES) as u32, touched: touched as u8, low, high });
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&WallFace, &[WallChunk])> {
        let ends = self.walls.iter().skip(1).map(|next| next.first_chunk as usize).chain([self.chunks.len()]);
        self.walls.iter().zip(ends).map(|(wall, end)| (wall, &self.chunks[wall.first_chunk as usize..end]))
    }
}

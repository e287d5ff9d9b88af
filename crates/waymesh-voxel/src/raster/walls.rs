//! Where steep faces pass, kept so that erosion can measure to the walls themselves and not to
//! the cells that hold them.

use fearless_simd::Simd;
use glam::IVec2;

use super::Spans;
use crate::lanes::set_bits;
use crate::{Face, Point};

/// A face that leans by less than this many steps counts as upright.
const MOST_LEAN: i64 = Point::STEPS as i64 / 8;

#[derive(Clone, Copy)]
pub(crate) struct Wall {
    corners: [IVec2; 3],
    /// Neither this wall nor any later one reaches below this height.
    pub floor: f32,
    first_cell: u32,
}

impl Wall {
    /// The ends of the wall in plan view, in steps, if it is upright.
    #[inline]
    pub fn line(&self) -> Option<[IVec2; 2]> {
        let mut corners = self.corners;
        let [a, b, c] = corners.map(|corner| corner.as_i64vec2());
        let extent = a.max(b).max(c) - a.min(b).min(c);
        corners.sort_unstable_by_key(|at| if extent.x > extent.y { (at.x, at.y) } else { (at.y, at.x) });
        ((b - a).perp_dot(c - a).abs() <= MOST_LEAN * extent.max_element())
            .then_some([corners[0], corners[2]])
    }
}

/// A wall's heights in one column.
#[derive(Clone, Copy)]
pub(crate) struct WallCell {
    pub column: u32,
    pub low: f32,
    pub high: f32,
}

#[derive(Default)]
pub(crate) struct Walls {
    walls: Vec<Wall>,
    cells: Vec<WallCell>,
}

impl Walls {
    pub fn clear(&mut self) {
        self.walls.clear();
        self.cells.clear();
    }

    #[inline(always)]
    pub fn begin(&mut self, face: &Face, floor: f32) {
        let corners = face.corners.map(|corner| corner.plan);
        self.walls.push(Wall { corners, floor, first_cell: self.cells.len() as u32 });
    }

    /// Adds the lanes in `touched` to the wall begun last.
    #[inline(always)]
    pub fn add_cells<S: Simd>(&mut self, first_column: i32, touched: u64, spans: &Spans<S>) {
        for lane in set_bits(touched) {
            let column = first_column as u32 + lane as u32;
            self.cells.push(WallCell { column, low: spans.low[lane], high: spans.high[lane] });
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&Wall, &[WallCell])> {
        let ends = self.walls.iter().skip(1).map(|next| next.first_cell as usize).chain([self.cells.len()]);
        self.walls.iter().zip(ends).map(|(wall, end)| (wall, &self.cells[wall.first_cell as usize..end]))
    }
}

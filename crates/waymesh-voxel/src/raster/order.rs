//! The order in which faces are drawn. It changes no result.
//!
//! Faces go from the bottom up, roughly, so that a new span meets the top of its column first and many
//! storeys cost in proportion. The two halves of an upright rectangle are drawn as one.

use crate::{Facing, LatticePoint, VoxelFace};

const BANDS: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    pub face: u32,
    /// Whether the face stands for the whole of the upright rectangle that it is half of.
    pub is_rectangle: bool,
    band: u8,
}

#[derive(Default)]
pub(super) struct DrawingOrder {
    pub turns: Vec<Turn>,
    unsorted: Vec<Turn>,
    bottom: f32,
    band_height: f32,
}

impl DrawingOrder {
    pub fn sort(&mut self, faces: &[VoxelFace], band_height: f32) {
        let lower = |a: f32, b: f32| if b < a { b } else { a };
        self.bottom = faces.iter().map(VoxelFace::bottom).fold(f32::INFINITY, lower);
        self.band_height = band_height;
        self.unsorted.clear();
        let (mut next, mut number) = ([0_u32; BANDS], 0);
        while let Some(face) = faces.get(number) {
            let band = ((face.bottom() - self.bottom) / band_height) as u8;
            let is_rectangle = faces.get(number + 1).is_some_and(|other| make_a_rectangle(face, other));
            self.unsorted.push(Turn { face: number as u32, is_rectangle, band });
            next[usize::from(band)] += 1;
            number += 1 + usize::from(is_rectangle);
        }
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.turns.resize(self.unsorted.len(), Turn::default());
        for &turn in &self.unsorted {
            self.turns[next[usize::from(turn.band)] as usize] = turn;
            next[usize::from(turn.band)] += 1;
        }
    }

    /// Neither this face nor a later one reaches lower. It allows a band for rounding.
    #[inline(always)]
    pub fn floor_from(&self, turn: Turn) -> f32 {
        self.bottom + (f32::from(turn.band) - 1.0) * self.band_height
    }
}

#[inline]
fn make_a_rectangle(one: &VoxelFace, other: &VoxelFace) -> bool {
    diagonal(one).is_some_and(|[near, far]| diagonal(other) == Some([far, near]))
}

/// For a wall with an upright edge and a level one: the corner between them, and the opposite one of the rectangle.
#[inline]
fn diagonal(face: &VoxelFace) -> Option<[LatticePoint; 2]> {
    let [a, b, c] = match face.corners {
        _ if face.facing != Facing::Steep => return None,
        [a, b, c] | [b, c, a] | [c, a, b] if a.plan == b.plan => [a, b, c],
        _ => return None,
    };
    let (corner, end) = if a.y == c.y { (a, b) } else { (b, a) };
    (corner.y == c.y).then_some([corner, LatticePoint { y: end.y, ..c }])
}

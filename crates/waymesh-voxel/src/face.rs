//! Triangles as the rasterizer takes them.

use glam::{IVec2, Vec3};
use waymesh_core::Area;

use crate::VoxelRules;

/// A vertex, snapped in plan view to a fine lattice so that "on a cell line" has an exact meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LatticePoint {
    /// In steps, of which a cell has [`LatticePoint::STEPS`].
    pub plan: IVec2,
    pub y: f32,
}

impl LatticePoint {
    pub const STEP_BITS: i32 = 6;
    pub const STEPS: i32 = 1 << Self::STEP_BITS;
    /// How far a vertex may be from the origin, in cells. Products of differences then fit in an `i64`.
    pub const MAX_CELLS: f32 = 16e6;

    /// Whether [`snap`](Self::snap) could have given this point.
    pub fn is_in_range(&self, cell_size: f32) -> bool {
        let most_steps = (Self::MAX_CELLS as i64 + 2) * i64::from(Self::STEPS);
        self.plan.as_i64vec2().abs().max_element() <= most_steps
            && self.y.abs() <= Self::MAX_CELLS * cell_size
    }

    /// Well mixed, so that a sum of such hashes tells a set of points. It is the same on every machine.
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let plan = u64::from(self.plan.x as u32) | u64::from(self.plan.y as u32) << 32;
        // Neither factor is ever zero or small, for a point that is in range.
        let product = u128::from(plan ^ 0x9e37_79b9_7f4a_7c15)
            * u128::from(u64::from(self.y.to_bits()) ^ 0x2545_f491_4f6c_dd1d);
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
    }

    /// `None` if the vertex is not finite or too far away.
    #[inline]
    pub fn snap(vertex: Vec3, rules: &VoxelRules) -> Option<Self> {
        let scale = f64::from(Self::STEPS) / f64::from(rules.cell_size);
        // Adding a power of two makes the cast round to nearest, with no call to the maths library.
        let snap = |value: f32| ((f64::from(value) * scale + 2_147_483_648.5) as i64 - (1 << 31)) as i32;
        let in_range = vertex.abs().cmple(Vec3::splat(Self::MAX_CELLS * rules.cell_size)).all();
        in_range.then(|| Self { plan: IVec2::new(snap(vertex.x), snap(vertex.z)), y: vertex.y + 0.0 })
    }
}

/// Which way a triangle faces, by the agent's slope limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    Up,
    Down,
    #[default]
    Steep,
}

impl Facing {
    /// `None` if the triangle has no area.
    #[inline]
    pub fn of([a, b, c]: [Vec3; 3], rules: &VoxelRules) -> Option<Self> {
        let normal = (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3());
        let (sideways, allowed) = (normal.x * normal.x + normal.z * normal.z, normal.y * rules.steepest);
        if sideways > allowed * allowed {
            Some(Self::Steep)
        } else if normal.y > 0.0 {
            Some(Self::Up)
        } else {
            (normal.y < 0.0).then_some(Self::Down)
        }
    }
}

/// A triangle, with all that a tile needs to know of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VoxelFace {
    pub corners: [LatticePoint; 3],
    pub facing: Facing,
    pub area: Area,
    /// Whether it bounds a closed solid that could hide a floor.
    pub encloses: bool,
}

impl VoxelFace {
    #[inline(always)]
    pub fn is_floor(&self) -> bool {
        (self.facing == Facing::Up) & (self.area != Area::UNWALK)
    }

    #[inline(always)]
    pub fn plan(&self) -> [IVec2; 3] {
        [self.corners[0].plan, self.corners[1].plan, self.corners[2].plan]
    }

    /// The first and last cell of the face's bounding box. Merely touching a cell's side does not
    /// count, except that a wall on a cell line belongs to the cell after it.
    #[inline(always)]
    pub fn cells(&self) -> (IVec2, IVec2) {
        let [a, b, c] = self.plan();
        let first = a.min(b).min(c) >> LatticePoint::STEP_BITS;
        (first, first.max((a.max(b).max(c) - 1) >> LatticePoint::STEP_BITS))
    }

    /// The lowest height.
    #[inline(always)]
    pub(crate) fn bottom(&self) -> f32 {
        glam::Vec3A::new(self.corners[0].y, self.corners[1].y, self.corners[2].y).min_element()
    }

    /// The greatest height.
    #[inline(always)]
    pub(crate) fn top(&self) -> f32 {
        glam::Vec3A::new(self.corners[0].y, self.corners[1].y, self.corners[2].y).max_element()
    }

    /// Twice the area in plan view, in square steps: negative if the face looks up.
    #[inline(always)]
    pub fn double_area(&self) -> i64 {
        let [a, b, c] = self.plan();
        (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2())
    }
}

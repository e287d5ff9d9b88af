//! Convex solids that mark the ground inside them with an area or a gate.

use std::f64::consts::SQRT_2;

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use waymesh_core::Area;

use crate::lanes::counting_from;
use crate::{LatticePoint, VoxelRules};

/// Room for rounding, as a share of the step from one cell to the next.
const SLACK: f32 = 1e-3;
const HALF_STEP: f32 = 0.5 + SLACK;
/// The cosine of the sharpest corner that is blunt: a little under a right angle.
const BLUNT: f32 = 0.1;

/// What tells one piece of ground from the next: its area, its gate or 0, and its class of headroom or 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(crate) i32);

impl Mark {
    pub(crate) const AREA_BITS: i32 = 0xff;
    pub(crate) const HEADROOM_SHIFT: u32 = 24;

    pub fn area(self) -> Area {
        Area::new(self.0 as u8).unwrap_or_default()
    }

    pub fn gate(self) -> u16 {
        (self.0 >> 8) as u16
    }
}

/// Where markers overlap, the greater effect wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    Area(Area),
    Gate(u16),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub effect: Effect,
    /// The first and last cell that it may mark.
    pub cells: [IVec2; 2],
    /// A point is inside if its dot product with each is at most 0. It counts x and z in cells
    /// from the centre of the first cell, so that it rounds alike in every tile.
    pub planes: Vec<Vec4>,
    /// Its middle in plan view, counted likewise, if it is too narrow to be sure of covering a chain
    /// of cells that join side to side.
    pub thin_middle: Option<Vec2>,
}

impl Marker {
    /// Takes a convex solid's triangles, facing outwards.
    pub fn new(
        effect: Effect,
        triangles: impl Iterator<Item = [Vec3; 3]> + Clone,
        rules: &VoxelRules,
    ) -> Self {
        let cell = f64::from(rules.cell_size);
        let in_cells = |corner: Vec3| corner.as_dvec3() / DVec3::new(cell, 1.0, cell);
        // A shut gate keeps the radius, as a wall does. Neither it nor a block may slip between centres.
        let (margin, is_conservative) = match effect {
            Effect::Gate(_) => (f64::from(rules.radius), true),
            Effect::Area(area) => (0.0, area == Area::UNWALK),
        };
        let corners = triangles.clone().flatten().map(in_cells);
        let (low, high) =
            corners.clone().fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let pad = margin.max(0.5);
        let limit = f64::from(LatticePoint::MAX_CELLS);
        let to_cell =
            |at: DVec3| IVec2::new(at.x.clamp(-limit, limit) as i32, at.z.clamp(-limit, limit) as i32);
        let cells = [to_cell((low - pad - 0.5).ceil()), to_cell((high + pad - 0.5).floor())];

        let origin = DVec3::new(f64::from(cells[0].x) + 0.5, 0.0, f64::from(cells[0].y) + 0.5);
        let plane = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| in_cells(corner) - origin);
            let normal = (b - a).cross(c - a).try_normalize()?;
            let half_cell = if is_conservative { (normal.x.abs() + normal.z.abs()) / 2.0 } else { 0.0 };
            let sideways = half_cell.max(margin * (normal.x * normal.x + normal.z * normal.z).sqrt());
            // A volume that rests on a floor marks it.
            let reach = normal.dot(a) + sideways + normal.y.abs() * f64::from(rules.mark_depth);
            Some(normal.extend(-reach).as_vec4())
        };
        let mut planes: Vec<_> = triangles.filter_map(plane).collect();
        planes.dedup();
        let is_thin_across = |plane: &Vec4| {
            plane.xz().as_dvec2().try_normalize().is_some_and(|across| {
                let mut extent = [f64::MAX, f64::MIN];
                corners.clone().map(|corner| corner.xz().dot(across)).all(|at| {
                    extent = [extent[0].min(at), extent[1].max(at)];
                    extent[1] - extent[0] < SQRT_2
                })
            })
        };
        let thin_middle = (!is_conservative && planes.iter().any(is_thin_across)).then(|| {
            (corners.clone().sum::<DVec3>() / corners.clone().count() as f64 - origin).xz().as_vec2()
        });
        Self { effect, cells, planes, thin_middle }
    }

    /// Which of the eight cells from `cell` on, counted from the level's origin, are inside at `heights`.
    #[inline(always)]
    pub(crate) fn covers<S: Simd>(&self, cell: IVec2, heights: f32x8<S>) -> mask32x8<S> {
        self.is_within(cell, heights, |_| 0.0)
    }

    /// Which of those cells are outside, but by no more than half a cell across and `rise` in height.
    #[inline(always)]
    pub(crate) fn just_misses<S: Simd>(&self, cell: IVec2, heights: f32x8<S>, rise: f32) -> mask32x8<S> {
        let (outside, reach) =
            (!self.covers(cell, heights), Vec3::new(HALF_STEP, rise + SLACK * rise, HALF_STEP));
        if outside.all_false() {
            return outside;
        }
        outside & self.is_within(cell, heights, |plane| plane.xyz().abs().dot(reach))
    }

    /// Which of those cells are no farther outside any plane than its `margin`.
    #[inline(always)]
    fn is_within<S: Simd>(
        &self,
        cell: IVec2,
        heights: f32x8<S>,
        margin: impl Fn(&Vec4) -> f32,
    ) -> mask32x8<S> {
        let (offset, size) = ((cell - self.cells[0]).as_vec2(), (self.cells[1] - self.cells[0]).as_vec2());
        let xs = counting_from(heights.simd, offset.x);
        let mut inside =
            xs.simd_ge(0.0) & xs.simd_le(if (0.0..=size.y).contains(&offset.y) { size.x } else { -1.0 });
        for plane in &self.planes {
            inside &=
                (xs * plane.x + heights * plane.y + (offset.y * plane.z + plane.w)).simd_le(margin(plane));
        }
        inside
    }

    /// A cell's centre at `height`, as the planes count.
    pub(crate) fn centre_of(&self, cell: IVec2, height: f32) -> Vec3 {
        let offset = (cell - self.cells[0]).as_vec2();
        Vec3::new(offset.x, height, offset.y)
    }

    /// Whether it is thin, and its middle is on the ground of the cell with this centre.
    pub(crate) fn is_centred_in(&self, centre: Vec3) -> bool {
        self.thin_middle.is_some_and(|middle| {
            let point = Vec3::new(middle.x, centre.y, middle.y);
            (middle - centre.xz()).abs().max_element() <= HALF_STEP
                && self.planes.iter().all(|&plane| beyond(plane, point) <= 0.0)
        })
    }

    /// Whether the step between two centres goes in and out again, mostly in its first half. Clipping a
    /// blunt corner of a thick solid does not count, since cells round such a corner are no way through it.
    pub(crate) fn cuts_step(&self, from: Vec3, to: Vec3) -> bool {
        let (mut entry, mut exit) = ((f32::MIN, Vec2::ZERO), (f32::MAX, Vec2::ZERO));
        for &plane in &self.planes {
            let (start, end) = (beyond(plane, from), beyond(plane, to));
            let crossing = || (start / (start - end), plane.xz());
            match (start > 0.0, end > 0.0) {
                (true, true) => return false,
                (true, false) if crossing().0 > entry.0 => entry = crossing(),
                (false, true) if crossing().0 < exit.0 => exit = crossing(),
                _ => {}
            }
        }
        let is_blunt = entry.1.dot(exit.1) > -BLUNT * entry.1.length() * exit.1.length();
        let goes_through = entry.0 >= 0.0 && exit.0 <= 1.0 && entry.0 <= exit.0 + SLACK;
        goes_through && entry.0.midpoint(exit.0) <= HALF_STEP && (self.thin_middle.is_some() || !is_blunt)
    }

    /// Whether a point, in the level's units, is inside.
    pub fn contains(&self, point: Vec3, rules: &VoxelRules) -> bool {
        let cell = glam::Vec2::new(point.x, point.z) / rules.cell_size - 0.5;
        let (offset, size) = (cell - self.cells[0].as_vec2(), (self.cells[1] - self.cells[0]).as_vec2());
        let is_near = offset.min_element() >= -0.5 && offset.cmple(size + 0.5).all();
        let beyond = |plane: &Vec4| (plane.x * offset.x + plane.z * offset.y) + (plane.y * point.y + plane.w);
        is_near && self.planes.iter().all(|plane| beyond(plane) <= 0.0)
    }

    #[inline(always)]
    pub(crate) fn applied_to<S: Simd>(&self, marks: i32x8<S>) -> i32x8<S> {
        match self.effect {
            Effect::Area(area) => (marks & !Mark::AREA_BITS) | i32::from(area.id()),
            Effect::Gate(gate) => (marks & Mark::AREA_BITS) | i32::from(gate) << 8,
        }
    }
}

/// How far outside a plane a point is. It rounds as [`Marker::covers`] does.
#[inline(always)]
fn beyond(plane: Vec4, point: Vec3) -> f32 {
    point.x * plane.x + point.y * plane.y + (point.z * plane.z + plane.w)
}

//! Convex solids that mark the ground inside them with an area or a gate.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use glam::{DVec3, IVec2, Vec3, Vec4};
use waymesh_core::Area;

use crate::lanes::counting_from;
use crate::{Point, Rules};

/// What tells one piece of ground from the next: its area, and its gate or 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(crate) i32);

impl Mark {
    pub(crate) const AREA_BITS: i32 = 0xff;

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
}

impl Marker {
    /// Takes a convex solid's triangles, facing outwards.
    pub fn new(effect: Effect, triangles: impl Iterator<Item = [Vec3; 3]> + Clone, rules: &Rules) -> Self {
        let cell = f64::from(rules.cell_size);
        let in_cells = |corner: Vec3| corner.as_dvec3() / DVec3::new(cell, 1.0, cell);
        // A shut gate keeps the radius, as a wall does. Neither it nor a block may slip between centres.
        let (margin, is_conservative) = match effect {
            Effect::Gate(_) => (f64::from(rules.radius), true),
            Effect::Area(area) => (0.0, area == Area::UNWALK),
        };
        let corners = triangles.clone().flatten().map(in_cells);
        let (low, high) =
            corners.fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let pad = if is_conservative { margin.max(0.5) } else { 0.0 };
        let limit = f64::from(Point::MAX_CELLS);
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
        Self { effect, cells, planes }
    }

    /// Which of the eight cells from `cell` on, counted from the level's origin, are inside at `heights`.
    #[inline(always)]
    pub(crate) fn covers<S: Simd>(&self, cell: IVec2, heights: f32x8<S>) -> mask32x8<S> {
        let (offset, size) = ((cell - self.cells[0]).as_vec2(), (self.cells[1] - self.cells[0]).as_vec2());
        let xs = counting_from(heights.simd, offset.x);
        let mut inside = xs.simd_ge(0.0) & xs.simd_le(size.x);
        for plane in &self.planes {
            inside &= (xs * plane.x + heights * plane.y + (offset.y * plane.z + plane.w)).simd_le(0.0);
        }
        inside
    }

    /// Whether a point, in the level's units, is inside.
    pub fn contains(&self, point: Vec3, rules: &Rules) -> bool {
        let cell = glam::Vec2::new(point.x, point.z) / rules.cell_size - 0.5;
        let (offset, size) = (cell - self.cells[0].as_vec2(), (self.cells[1] - self.cells[0]).as_vec2());
        let is_near = offset.min_element() >= -0.5 && offset.cmple(size + 0.5).all();
        is_near
            && self.planes.iter().all(|plane| plane.dot(Vec4::new(offset.x, point.y, offset.y, 1.0)) <= 0.0)
    }

    #[inline(always)]
    pub(crate) fn applied_to<S: Simd>(&self, marks: i32x8<S>) -> i32x8<S> {
        match self.effect {
            Effect::Area(area) => (marks & !Mark::AREA_BITS) | i32::from(area.id()),
            Effect::Gate(gate) => (marks & Mark::AREA_BITS) | i32::from(gate) << 8,
        }
    }
}

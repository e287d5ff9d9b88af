//! Where the ground is farthest from a triangle.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::{IVec2, Vec2};
use waymesh_voxel::{
    Cell, Ground, LANES, LatticePoint, columns_from, counting_from, lanes_below, load, set_bits,
};

use super::cover::Rows;
use crate::vertices::Vertex;

/// A column past any window.
const FAR: f32 = 1e6;

/// The centre of the cell under the triangle that is farthest from it, if farther than `tolerance`.
#[inline(always)]
pub(super) fn worst_misfit<S: Simd>(
    simd: S,
    corners: [&Vertex; 3],
    under: Rows,
    ground: &Ground,
    tolerance: f32,
) -> Option<Vertex> {
    // In cells, with the centres at whole numbers.
    let plan = |corner: usize| {
        (corners[corner].plan - LatticePoint::STEPS / 2).as_vec2() / LatticePoint::STEPS as f32
    };
    let (u, v) = (plan(1) - plan(0), plan(2) - plan(0));
    let double_area = Some(u.perp_dot(v)).filter(|&area| area > 0.0)?;
    let gradient =
        (u.perp() * (corners[2].y - corners[0].y) - v.perp() * (corners[1].y - corners[0].y)) / double_area;
    let outline = TriangleScan::new([plan(0), plan(1), plan(2)]);

    let (mut errors, mut places) = (f32x8::splat(simd, tolerance), i32x8::splat(simd, 0));
    let (mut z, end_z) = ((outline.top.y + 0.999) as i32, (outline.bottom_z + 1.0) as i32);
    while z < end_z {
        let (zs, rows) = (counting_from(simd, z as f32), under.eight_from(simd, z));
        let (left, right) = outline.at(zs);
        let starts = (left + 0.999).to_int::<i32x8<S>>().max(rows.starts);
        let ends = (right + 1.001).to_int::<i32x8<S>>().min(rows.ends);
        let at_origin = (zs - plan(0).y) * gradient.y + corners[0].y;
        for row in set_bits((starts.simd_lt(ends) & lanes_below(simd, end_z - z)).to_bitmask()) {
            let (row, place) = (row % LANES, (z + row as i32) << 16);
            let (mut x, end, base) = (starts[row], ends[row], rows.bases[row]);
            while x < end {
                let xs = columns_from(simd, x);
                let expected = (xs.to_float::<f32x8<S>>() - plan(0).x) * gradient.x + at_origin[row];
                let error = (load(simd, &ground.heights, (base + x) as u32 as usize) - expected).abs();
                let is_worse = error.simd_gt(errors) & xs.simd_lt(end);
                (errors, places) = (is_worse.select(error, errors), is_worse.select(xs | place, places));
                x += LANES as i32;
            }
        }
        z += LANES as i32;
    }
    let worst = Some(errors.reduce_max()).filter(|&worst| worst > tolerance)?;
    let lane = errors.simd_eq(worst).to_bitmask().trailing_zeros();
    let place = places[lane as usize];
    let cell = Cell { run: under.run(place >> 16), x: place & 0xffff };
    let plan = ground.position(cell) * LatticePoint::STEPS + LatticePoint::STEPS / 2;
    can_split([corners[0].plan - plan, corners[1].plan - plan, corners[2].plan - plan]).then(|| Vertex {
        plan,
        y: ground.heights[ground.index(cell)],
        cell,
    })
}

/// Whether the origin is in the triangle and is none of its corners. The scan was not exact.
fn can_split([a, b, c]: [IVec2; 3]) -> bool {
    let side = |from: IVec2, to: IVec2| from.as_i64vec2().perp_dot(to.as_i64vec2());
    side(a, b).min(side(b, c)).min(side(c, a)) >= 0 && ![a, b, c].contains(&IVec2::ZERO)
}

/// A triangle's sides, for scanning it row by row.
struct TriangleScan {
    top: Vec2,
    middle: Vec2,
    bottom_z: f32,
    /// The change of x for each row: from top to bottom, from top to middle, and from middle to bottom.
    slopes: [f32; 3],
}

impl TriangleScan {
    #[inline]
    fn new([a, b, c]: [Vec2; 3]) -> Self {
        let ordered = |a: Vec2, b: Vec2| select_unpredictable(b.y < a.y, (b, a), (a, b));
        let (a, b) = ordered(a, b);
        let (b, bottom) = ordered(b, c);
        let (top, middle) = ordered(a, b);
        let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y).max(1e-6);
        Self {
            top,
            middle,
            bottom_z: bottom.y,
            slopes: [slope(top, bottom), slope(top, middle), slope(middle, bottom)],
        }
    }

    /// The least and greatest x in eight rows.
    #[inline(always)]
    fn at<S: Simd>(&self, zs: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let long = (zs - self.top.y) * self.slopes[0] + self.top.x;
        let past = zs - self.middle.y;
        let short = past.min(0.0) * self.slopes[1] + past.max(0.0) * self.slopes[2] + self.middle.x;
        // A level side has a vast slope, and a cast must stay in range.
        (long.min(short).max(0.0).min(FAR), long.max(short).max(-1.0).min(FAR))
    }
}

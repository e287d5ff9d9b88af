//! Where the ground is farthest from a triangle.

use glam::{IVec2, Vec2};
use waymesh_voxel::{Cell, Ground, Point};

use super::cover::Rows;
use crate::vertices::Vertex;

/// The centre of the cell under the triangle that is farthest from it, if farther than `tolerance`.
#[inline]
pub(super) fn worst_misfit(
    corners: [Vertex; 3],
    under: Rows,
    ground: &Ground,
    tolerance: f32,
) -> Option<Vertex> {
    // In cells, with the centres at whole numbers.
    let plan = corners.map(|corner| (corner.plan - Point::STEPS / 2).as_vec2() / Point::STEPS as f32);
    let (u, v) = (plan[1] - plan[0], plan[2] - plan[0]);
    let double_area = Some(u.perp_dot(v)).filter(|&area| area > 0.0)?;
    let gradient =
        (u.perp() * (corners[2].y - corners[0].y) - v.perp() * (corners[1].y - corners[0].y)) / double_area;
    let outline = Outline::new(plan);

    let mut worst = (tolerance, None);
    let first_row = (outline.top.y + 0.999) as i32;
    let rows = under.rows.iter().skip((first_row - under.first_z) as usize);
    for (z, row) in (first_row..=outline.bottom_z as i32).zip(rows) {
        let ((left, right), run) = (outline.at(z as f32), ground.run(row.run));
        let (start, end) =
            (((left + 0.999) as i32).max(row.inner.start), ((right + 1.001) as i32).min(row.inner.end));
        let at_start = corners[0].y + gradient.dot(IVec2::new(start, z).as_vec2() - plan[0]);
        for (step, height) in (0..).zip(ground.heights.get(run.indices(start..end)).unwrap_or_default()) {
            let error = (height - at_start - gradient.x * step as f32).abs();
            if error > worst.0 {
                worst = (error, Some(Cell { run: row.run, x: start + step }));
            }
        }
    }
    let cell = worst.1?;
    let vertex = Vertex {
        plan: ground.position(cell) * Point::STEPS + Point::STEPS / 2,
        y: ground.heights[ground.index(cell)],
        cell,
    };
    can_split(corners.map(|corner| corner.plan - vertex.plan)).then_some(vertex)
}

/// Whether the origin is in the triangle and is none of its corners. The scan was not exact.
fn can_split([a, b, c]: [IVec2; 3]) -> bool {
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| from.as_i64vec2().perp_dot(to.as_i64vec2()));
    sides.iter().all(|&side| side >= 0) && sides.iter().filter(|&&side| side == 0).count() < 2
}

/// A triangle's sides, for scanning it row by row.
struct Outline {
    top: Vec2,
    middle: Vec2,
    bottom_z: f32,
    /// The change of x for each row: from top to bottom, from top to middle, and from middle to bottom.
    slopes: [f32; 3],
}

impl Outline {
    #[inline]
    fn new([a, b, c]: [Vec2; 3]) -> Self {
        let ordered = |a: Vec2, b: Vec2| if b.y < a.y { (b, a) } else { (a, b) };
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

    /// The least and greatest x at `z`.
    #[inline]
    fn at(&self, z: f32) -> (f32, f32) {
        let long = self.top.x + (z - self.top.y) * self.slopes[0];
        let short = self.middle.x + (z - self.middle.y) * self.slopes[if z < self.middle.y { 1 } else { 2 }];
        if long < short { (long, short) } else { (short, long) }
    }
}

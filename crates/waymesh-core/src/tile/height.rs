//! The ground's height on a polygon.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Tile;

impl Tile {
    /// The height of `polygon` at `point`, which is (x, z) in the surface's space. A point outside
    /// the polygon gets the height of the nearest place on it.
    #[doc(hidden)]
    pub fn height_at(&self, polygon: usize, point: DVec2) -> f64 {
        let local = point / f64::from(self.unit) - self.origin.as_dvec2();
        let from_point =
            |vertex: u32| self.vertices[vertex as usize].as_dvec3() - DVec3::new(local.x, 0.0, local.y);
        let around = |[a, b, c]: [u32; 3]| [from_point(a), from_point(b), from_point(c)];
        self.surface(polygon).find_map(|triangle| height_inside(around(triangle))).unwrap_or_else(|| {
            let edges = self.surface(polygon).map(around).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
            let nearest = edges.map(|(from, to)| nearest_in_plan(from, to));
            nearest
                .min_by(|a, b| a.xz().length_squared().total_cmp(&b.xz().length_squared()))
                .map_or(0.0, |at| at.y)
        })
    }
}

/// The triangle's height over the origin, if it lies over it.
#[inline]
fn height_inside([a, b, c]: [DVec3; 3]) -> Option<f64> {
    let weights = DVec3::new(b.xz().perp_dot(c.xz()), c.xz().perp_dot(a.xz()), a.xz().perp_dot(b.xz()));
    let total = weights.element_sum();
    // Relative to one corner, so that a level triangle gives its height exactly.
    (weights.min_element() >= 0.0 && total > 0.0)
        .then(|| a.y + (weights.y * (b.y - a.y) + weights.z * (c.y - a.y)) / total)
}

/// The point of a segment that is nearest the origin in plan view.
fn nearest_in_plan(from: DVec3, to: DVec3) -> DVec3 {
    let along = to - from;
    let share = -from.xz().dot(along.xz()) / along.xz().length_squared().max(f64::MIN_POSITIVE);
    from + along * share.clamp(0.0, 1.0)
}

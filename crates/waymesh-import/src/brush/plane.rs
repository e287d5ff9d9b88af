//! A half-space.

use waymesh_core::glam::DVec3;

use super::{area_vector, centre, ring};

/// The solid lies behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub normal: DVec3,
    /// A point on the plane, near the solid, from which distances keep their precision.
    pub anchor: DVec3,
}

impl Plane {
    /// The plane of a polygon that winds anticlockwise seen from the front, unless it has no area.
    pub fn of(polygon: &[DVec3]) -> Option<Self> {
        let area = area_vector(polygon);
        let longest = ring(polygon).map(|(a, b)| a.distance_squared(b)).fold(0.0, f64::max);
        let normal = area.try_normalize().filter(|_| area.length() > 1e-9 * longest)?;
        Some(Self { normal, anchor: if polygon.len() == 3 { polygon[0] } else { centre(polygon.to_vec()) } })
    }

    /// How far `point` is in front.
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.anchor)
    }

    pub fn project(&self, point: DVec3) -> DVec3 {
        point - self.normal * self.height(point)
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    pub fn same_as(&self, other: &Self, tolerance: f64) -> bool {
        self.normal.dot(other.normal) > 1.0 - 1e-9 && self.height(other.anchor).abs() <= tolerance
    }

    /// Whether all of `points` lie on the plane.
    pub fn holds(&self, points: &[DVec3], tolerance: f64) -> bool {
        points.iter().all(|&point| self.height(point).abs() <= tolerance)
    }

    /// A square on the plane that reaches this far each way from the anchor.
    pub fn square(&self, reach: f64) -> Vec<DVec3> {
        let (across, along) = self.normal.any_orthonormal_pair();
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
        corners.map(|(x, y)| self.anchor + (across * x + along * y) * reach).into()
    }

    /// Cuts off what is in front of the plane, from a convex polygon.
    pub fn clip(&self, polygon: &mut Vec<DVec3>, slack: f64) {
        if polygon.iter().all(|&point| self.height(point) <= slack) {
            return;
        }
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (from, to) in ring(polygon) {
            let (start, end) = (self.height(from), self.height(to));
            if start <= slack {
                kept.push(from);
            }
            if start.min(end) < -slack && start.max(end) > slack {
                kept.push(from + (to - from) * (start / (start - end)));
            }
        }
        if kept.len() < 3 {
            kept.clear();
        }
        *polygon = kept;
    }
}

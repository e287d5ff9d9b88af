//! Geometry in plan view. Points are (x, z), and "left of `d`" is where `d.perp_dot` is positive.

use glam::{DVec2, Vec3, Vec3Swizzles};

#[inline]
pub(crate) fn plan(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

#[inline]
pub(crate) fn raised(point: DVec2, height: f32) -> Vec3 {
    Vec3::new(point.x as f32, height, point.y as f32)
}

/// How far a trip through `f32`, as every point that we return makes, may move either point.
#[inline]
pub(crate) fn rounding(a: DVec2, b: DVec2) -> f64 {
    f64::from(f32::EPSILON) * a.abs().max(b.abs()).max_element()
}

/// The point of the segment that is nearest `point`. The ends are given exactly.
#[inline]
pub(crate) fn nearest_on_segment(from: DVec2, to: DVec2, point: DVec2) -> DVec2 {
    let along = to - from;
    let (reach, length_squared) = ((point - from).dot(along), along.length_squared());
    if reach <= 0.0 {
        from
    } else if reach >= length_squared {
        to
    } else {
        from + along * (reach / length_squared)
    }
}

/// Where the line from `origin` along `heading` meets the segment, or else the end nearer that line.
#[inline]
pub(crate) fn crossing(origin: DVec2, heading: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let (from_side, to_side) = (heading.perp_dot(from - origin), heading.perp_dot(to - origin));
    if from_side * to_side < 0.0 {
        from + (to - from) * (from_side / (from_side - to_side))
    } else if from_side.abs() <= to_side.abs() {
        from
    } else {
        to
    }
}

//! Points and lines in plan view.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The point of a segment that is nearest `point` in plan view.
pub(crate) fn nearest_on([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = (to - from).xz();
    let share = (point - from).xz().dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0))
}

/// The length of a line of points, in plan view.
pub(crate) fn length_of(line: &[Vec3]) -> f32 {
    line.windows(2).map(|leg| apart(leg[0], leg[1])).sum()
}

/// The point at `distance` along a line of points, or its last.
pub(crate) fn point_along(line: &[Vec3], mut distance: f32) -> Option<Vec3> {
    for leg in line.windows(2) {
        let length = apart(leg[0], leg[1]);
        if distance < length {
            return Some(leg[0].lerp(leg[1], distance / length));
        }
        distance -= length;
    }
    line.last().copied()
}

/// The distance in plan view.
#[inline]
pub(crate) fn apart(a: Vec3, b: Vec3) -> f32 {
    a.xz().distance(b.xz())
}

#[inline]
pub(crate) fn level(plan: Vec2) -> Vec3 {
    Vec3::new(plan.x, 0.0, plan.y)
}

/// The unit vector that is this share of a full turn from the x axis. It is the same on every processor.
pub(crate) fn direction(turns: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(turns * std::f32::consts::TAU);
    Vec2::new(cosine, sine)
}

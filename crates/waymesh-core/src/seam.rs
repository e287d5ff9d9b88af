//! When two [seams](crate::tile::Across::Seam) join. Queries and exports both follow this rule.

use crate::plan::squared;
use glam::DVec2;

use crate::Index;

/// How far apart two edges may be in plan view and count as one line, given how far vertices are rounded.
pub fn tolerance(settings: &Index, rounding: f64) -> f64 {
    // Other tools work vertices out in `f32` from the grid's origin, and text files round them.
    let from_origin = settings.grid.origin().abs().max_element() * f64::from(f32::EPSILON);
    let rounding = 2.0 * (rounding + from_origin);
    rounding.max(f64::from(settings.agent_type.cell_size) / 256.0)
}

/// The stretch along which two seams run against each other, if it is more than a point. It runs as
/// `ours` does, and each of its ends is whichever seam's end is farther in.
#[inline]
pub fn shared_stretch(ours: [DVec2; 2], theirs: [DVec2; 2], tolerance: f64) -> Option<[DVec2; 2]> {
    let span = ours[1] - ours[0];
    if span.dot(theirs[1] - theirs[0]) >= 0.0 {
        return None;
    }
    let start = if (theirs[1] - ours[0]).dot(span) > 0.0 { theirs[1] } else { ours[0] };
    let end = if (theirs[0] - ours[1]).dot(span) < 0.0 { theirs[0] } else { ours[1] };
    let is_on = |[from, to]: [DVec2; 2], point: DVec2| {
        squared((to - from).perp_dot(point - from)) <= squared(tolerance) * from.distance_squared(to)
    };
    let is_shared = (end - start).dot(span) > 0.0
        && start.distance_squared(end) > squared(tolerance)
        && [start, end].into_iter().all(|point| is_on(ours, point) && is_on(theirs, point));
    is_shared.then_some([start, end])
}

/// Whether the `heights` of the two sides are within a step at the middle of a stretch, and at either
/// end. Each tile simplifies heights on its own, so one end may be out.
#[inline]
pub fn is_a_step(stretch: [DVec2; 2], climb: f32, heights: impl Fn(DVec2) -> [f64; 2]) -> bool {
    let is_step = |point: DVec2| {
        let ([here, there], climb) = (heights(point), f64::from(climb));
        (here - there).abs() <= climb + 4.0 * f64::from(f32::EPSILON) * (here.abs() + climb)
    };
    is_step(stretch[0].midpoint(stretch[1])) && stretch.into_iter().any(is_step)
}

//! Geometry that the crates share: points, segments and polygons in plan view, and a tree of boxes.
//!
//! A point of the plan is (x, z), and "left of `d`" is where `d.perp_dot` is positive. Outlines are
//! wound as a tile's polygons are, with the inside on the left of each edge.

mod box_tree;
mod convex;

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

pub use box_tree::{Bounds, BoxTree};
pub(crate) use convex::{convex_pieces, is_convex};

/// `powi` does not promise the same bits on every machine.
#[inline(always)]
pub fn squared<T: Copy + std::ops::Mul<Output = T>>(value: T) -> T {
    value * value
}

/// A point in plan view.
#[inline]
pub fn project(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

/// The point at `height` over a point of the plan.
#[inline]
pub fn lift(point: DVec2, height: f32) -> Vec3 {
    Vec3::new(point.x as f32, height, point.y as f32)
}

/// How far rounding to `f32` may move either point.
#[inline]
pub fn rounding(a: DVec2, b: DVec2) -> f64 {
    f64::from(f32::EPSILON) * a.abs().max(b.abs()).max_element()
}

/// The point of the segment that is nearest `point`. The ends are given exactly.
#[inline]
pub fn nearest_on_segment(from: DVec2, to: DVec2, point: DVec2) -> DVec2 {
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
pub fn crossing(origin: DVec2, heading: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let (from_side, to_side) = (heading.perp_dot(from - origin), heading.perp_dot(to - origin));
    if from_side * to_side < 0.0 {
        from + (to - from) * (from_side / (from_side - to_side))
    } else if from_side.abs() <= to_side.abs() {
        from
    } else {
        to
    }
}

/// Each item with the one after it, and the last with the first.
pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Positive if `point` is on the inner side of the edge from `from` to `to`.
pub fn turn(from: DVec2, to: DVec2, point: DVec2) -> f64 {
    (to - from).perp_dot(point - from)
}

/// Twice the outline's area; negative if it is wound the other way.
pub fn double_area(outline: &[DVec2]) -> f64 {
    sides(outline).map(|(from, to)| turn(outline[0], from, to)).sum()
}

/// The part of a convex outline, in the plan or in space, where `depth` is not negative (Sutherland and
/// Hodgman, 1974). Two outlines that share an edge are cut at exactly the same point of it.
pub fn clip<P: Copy + Add<Output = P> + Mul<f64, Output = P>>(
    outline: &[P],
    depth: impl Fn(P) -> f64,
) -> impl Iterator<Item = P> {
    let kept = move |(a, b)| {
        let (inner, outer) = if depth(a) > 0.0 { (a, b) } else { (b, a) };
        let share = depth(inner) / (depth(inner) - depth(outer));
        let cut = || inner * (1.0 - share) + outer * share;
        [(depth(a) >= 0.0).then_some(a), (depth(a) * depth(b) < 0.0).then(cut)]
    };
    sides(outline).flat_map(kept).flatten()
}

/// The part of a triangle that lies on the inner side of all these edges, as a fan of triangles.
pub fn clip_triangle(
    triangle: [DVec3; 3],
    edges: impl IntoIterator<Item = (DVec2, DVec2)>,
) -> impl Iterator<Item = [DVec3; 3]> {
    let inside = |ring: Vec<DVec3>, (from, to)| clip(&ring, |point| turn(from, to, point.xz())).collect();
    let ring = edges.into_iter().fold(triangle.to_vec(), inside);
    (2..ring.len()).map(move |last| [ring[0], ring[last - 1], ring[last]])
}

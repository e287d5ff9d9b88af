//! Triangles seen along one axis.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::lanes::QuickMinMax;

/// A flat triangle, ready to tell what range of y it covers over any stretch of x. `T` is one
/// number, or one for each of eight triangles.
#[derive(Clone, Copy)]
pub(super) struct TriangleProfile<T> {
    /// The corners, from left to right.
    left: [T; 2],
    middle: [T; 2],
    right_x: T,
    /// From left to right, from left to middle, and from middle to right.
    slopes: [T; 3],
}

impl<S: Simd> TriangleProfile<f32x8<S>> {
    #[inline(always)]
    pub fn new(x: [f32x8<S>; 3], y: [f32x8<S>; 3]) -> Self {
        let [left, mut middle, right] = sorted([[x[0], y[0]], [x[1], y[1]], [x[2], y[2]]]);
        // Both halves of an upright rectangle must round alike in plan view.
        let is_doubled = middle[0].simd_eq(right[0]) & middle[1].simd_eq(right[1]);
        middle = [is_doubled.select(left[0], middle[0]), is_doubled.select(left[1], middle[1])];
        // Seen edge on, the triangle is the line between its two extremes.
        middle[1] = left[0].simd_eq(right[0]).select(right[1], middle[1]);
        let slopes = [slope(left, right), slope(left, middle), slope(middle, right)];
        Self { left, middle, right_x: right[0], slopes }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> TriangleProfile<f32> {
        let Self { left, middle, right_x, slopes } = self;
        TriangleProfile {
            left: [left[0][lane], left[1][lane]],
            middle: [middle[0][lane], middle[1][lane]],
            right_x: right_x[lane],
            slopes: [slopes[0][lane], slopes[1][lane], slopes[2][lane]],
        }
    }
}

impl TriangleProfile<f32> {
    /// The least and greatest y between `x` and `x + 1`.
    #[inline(always)]
    pub fn range<S: Simd>(&self, x: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let start = x.greater(self.left[0]).lesser(self.right_x);
        let end = (x + 1.0).greater(self.left[0]).lesser(self.right_x);
        let (a, b) = (self.on_long_edge(start), self.on_long_edge(end));
        let (c, d) = (self.on_short_edges(start), self.on_short_edges(end));
        let bend = self.on_short_edges(start.greater(self.middle[0]).lesser(end));
        (a.lesser(b).lesser(c.lesser(d)).lesser(bend), a.greater(b).greater(c.greater(d)).greater(bend))
    }

    #[inline(always)]
    fn on_long_edge<S: Simd>(&self, x: f32x8<S>) -> f32x8<S> {
        (x - self.left[0]) * self.slopes[0] + self.left[1]
    }

    #[inline(always)]
    fn on_short_edges<S: Simd>(&self, x: f32x8<S>) -> f32x8<S> {
        let past = x - self.middle[0];
        past.lesser(0.0) * self.slopes[1] + past.greater(0.0) * self.slopes[2] + self.middle[1]
    }
}

#[inline(always)]
fn slope<S: Simd>(from: [f32x8<S>; 2], to: [f32x8<S>; 2]) -> f32x8<S> {
    let run = to[0] - from[0];
    run.simd_gt(0.0).select((to[1] - from[1]) / run, run)
}

/// The corners in order of their first two coordinates, however the file listed them.
#[inline(always)]
pub(super) fn sorted<S: Simd, const N: usize>(mut corners: [[f32x8<S>; N]; 3]) -> [[f32x8<S>; N]; 3] {
    for (first, second) in [(0, 1), (1, 2), (0, 1)] {
        let (a, b) = (corners[first], corners[second]);
        let swap = b[0].simd_lt(a[0]) | (b[0].simd_eq(a[0]) & b[1].simd_lt(a[1]));
        for axis in 0..N {
            corners[first][axis] = swap.select(b[axis], a[axis]);
            corners[second][axis] = swap.select(a[axis], b[axis]);
        }
    }
    corners
}

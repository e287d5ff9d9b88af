//! A triangle seen along one axis.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec2;

/// A flat triangle, ready to tell what range of y it covers over any stretch of x.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    /// The corners, from left to right.
    left: Vec2,
    middle: Vec2,
    right_x: f32,
    long_slope: f32,
    left_slope: f32,
    right_slope: f32,
}

impl Profile {
    #[inline(always)]
    pub fn new([a, b, c]: [Vec2; 3]) -> Self {
        let ordered =
            |a: Vec2, b: Vec2| if (b.x < a.x) | ((b.x == a.x) & (b.y < a.y)) { (b, a) } else { (a, b) };
        let (a, b) = ordered(a, b);
        let (b, right) = ordered(b, c);
        let (left, mut middle) = ordered(a, b);
        if left.x == right.x {
            // Seen edge on, the triangle is the line between its two extremes.
            middle = right;
        }
        let slope =
            |from: Vec2, to: Vec2| if to.x > from.x { (to.y - from.y) / (to.x - from.x) } else { 0.0 };
        Self {
            left,
            middle,
            right_x: right.x,
            long_slope: slope(left, right),
            left_slope: slope(left, middle),
            right_slope: slope(middle, right),
        }
    }

    /// The least and greatest y between `x` and `x + 1`.
    #[inline(always)]
    pub fn range<S: Simd>(&self, x: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let (start, end) =
            (x.max(self.left.x).min(self.right_x), (x + 1.0).max(self.left.x).min(self.right_x));
        let (a, b) = (self.on_long_edge(start), self.on_long_edge(end));
        let (c, d) = (self.on_short_edges(start), self.on_short_edges(end));
        let bend = self.on_short_edges(start.max(self.middle.x).min(end));
        (a.min(b).min(c.min(d)).min(bend), a.max(b).max(c.max(d)).max(bend))
    }

    #[inline(always)]
    fn on_long_edge<S: Simd>(&self, x: f32x8<S>) -> f32x8<S> {
        (x - self.left.x) * self.long_slope + self.left.y
    }

    #[inline(always)]
    fn on_short_edges<S: Simd>(&self, x: f32x8<S>) -> f32x8<S> {
        let past = x - self.middle.x;
        past.min(0.0) * self.left_slope + past.max(0.0) * self.right_slope + self.middle.y
    }
}

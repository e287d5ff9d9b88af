//! The ground that a path of bounded length can cross.

use glam::DVec2;
use waymesh_core::plan::squared;

use super::Pair;

/// The points through which the way from the origin to a goal is no longer than a bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ellipse {
    center: DVec2,
    /// The rows of the matrix that makes it a unit circle.
    axes: [DVec2; 2],
}

impl Ellipse {
    pub const EVERYWHERE: Self = Self { center: DVec2::ZERO, axes: [DVec2::ZERO; 2] };

    pub fn circle(radius: f64) -> Self {
        Self::new(DVec2::ZERO, 2.0 * radius)
    }

    /// `goal` is measured from the origin. If the straight line is too long already, it holds just that.
    #[inline]
    pub fn new(goal: DVec2, longest: f64) -> Self {
        let (along, apart) = (goal.normalize_or(DVec2::X), goal.length());
        let longest = longest.max(apart) * (1.0 + 1e-9) + 1e-9;
        let [length, width] = [longest, (longest * longest - apart * apart).sqrt()];
        Self { center: goal / 2.0, axes: [along * (2.0 / length), along.perp() * (2.0 / width)] }
    }

    /// Whether it has a point of the segment, whose ends are measured from the origin.
    #[inline(always)]
    pub fn touches(&self, ends: Pair) -> bool {
        let ends = ends.minus(self.center);
        let ends = Pair { x: ends.dot(self.axes[0]), y: ends.dot(self.axes[1]) };
        ends.within(1.0) != 0 || {
            let ([ax, bx], [ay, by]) = (ends.x.to_array(), ends.y.to_array());
            let (a, b) = (DVec2::new(ax, ay), DVec2::new(bx, by));
            (squared(a.perp_dot(b)) <= a.distance_squared(b)) & (a.dot(b - a) * b.dot(b - a) <= 0.0)
        }
    }
}

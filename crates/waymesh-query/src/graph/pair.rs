//! Two vectors side by side, so that one instruction works on both.

use glam::DVec2;
use wide::f64x2;

/// The bit of the right or first of two things, in the mask of a comparison.
pub(crate) const RIGHT: u32 = 1;
pub(crate) const LEFT: u32 = 2;
pub(crate) const BOTH: u32 = RIGHT | LEFT;

/// The ends of a portal, the limits of a cone or the walls of a corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub x: f64x2,
    pub y: f64x2,
}

impl Pair {
    #[inline(always)]
    pub fn new([right, left]: [DVec2; 2]) -> Self {
        Self { x: f64x2::from_array([right.x, left.x]), y: f64x2::from_array([right.y, left.y]) }
    }

    #[inline(always)]
    pub fn minus(self, other: DVec2) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    pub fn dot(self, other: DVec2) -> f64x2 {
        self.x * other.x + self.y * other.y
    }

    /// How far `other` is to the left of each.
    #[inline(always)]
    pub fn perp_dot(self, other: DVec2) -> f64x2 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn length_squared(self) -> f64x2 {
        self.x * self.x + self.y * self.y
    }

    /// The mask of those that are no longer than `length`.
    #[inline(always)]
    pub fn within(self, length: f64) -> u32 {
        self.length_squared().simd_le(length * length).to_bitmask()
    }

    #[inline(always)]
    pub fn has(self, other: DVec2) -> bool {
        (self.x.simd_eq(other.x) & self.y.simd_eq(other.y)).any()
    }
}

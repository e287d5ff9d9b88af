//! Distances from all the landmarks at once.

use glam::Vec4;

pub(super) const LANDMARKS: usize = 16;

/// A distance from each landmark; NaN where it is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(super) struct Distances([Vec4; LANDMARKS / 4]);

impl Distances {
    pub const UNKNOWN: Self = Self::splat(f32::NAN);

    pub const fn splat(distance: f32) -> Self {
        Self([Vec4::splat(distance); _])
    }

    #[inline]
    pub fn zip(self, other: Self, combine: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self(std::array::from_fn(|four| combine(self.0[four], other.0[four])))
    }

    #[inline]
    pub fn plus(self, distance: f32) -> Self {
        self.zip(self, |ours, _| ours + distance)
    }

    /// Keeps our own value where the other is unknown.
    #[inline]
    pub fn lowered_to(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| Vec4::select(theirs.cmplt(ours), theirs, ours))
    }

    /// Keeps our own value where the other is unknown.
    #[inline]
    pub fn raised_to(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| Vec4::select(theirs.cmpgt(ours), theirs, ours))
    }

    /// The lower of the two, or whichever is known.
    #[inline]
    pub fn or_lower(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| Vec4::select(theirs.cmplt(ours) | ours.is_nan_mask(), theirs, ours))
    }

    /// Whether it is on ground that has landmarks.
    #[inline]
    pub fn is_known(self) -> bool {
        !self.0[0].x.is_nan()
    }

    #[inline]
    pub fn minus(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours - theirs)
    }

    /// All must be known.
    #[inline]
    pub fn greatest(self) -> f32 {
        let [a, b, c, d] = self.0;
        a.max(b).max(c.max(d)).max_element()
    }

    /// The distances from the first `count` landmarks, with 0 for any that is unknown.
    pub fn first(&self, count: usize) -> impl Iterator<Item = f32> {
        self.0.iter().flat_map(Vec4::as_ref).take(count).map(|distance| distance.max(0.0))
    }

    pub fn lane(&mut self, landmark: usize) -> &mut f32 {
        &mut self.0[landmark / 4][landmark % 4]
    }
}

/// The bounds within which the distances of some places lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    nearest: Distances,
    farthest: Distances,
}

impl Default for Range {
    /// Says nothing.
    fn default() -> Self {
        Self { nearest: Distances::splat(f32::NEG_INFINITY), farthest: Distances::splat(f32::INFINITY) }
    }
}

impl Range {
    pub const NOWHERE: Self =
        Self { nearest: Distances::splat(f32::INFINITY), farthest: Distances::splat(f32::NEG_INFINITY) };

    pub fn is_known(&self) -> bool {
        self.nearest.0[0].x.is_finite()
    }

    #[inline]
    pub fn either(self, other: Self) -> Self {
        Self {
            nearest: self.nearest.lowered_to(other.nearest),
            farthest: self.farthest.raised_to(other.farthest),
        }
    }

    /// Takes in that the places are at most `apart` from one that has these distances.
    #[inline]
    pub fn narrow(&mut self, distances: &Distances, apart: f32) {
        self.nearest = self.nearest.raised_to(distances.plus(-apart));
        self.farthest = self.farthest.lowered_to(distances.plus(apart));
    }

    pub fn widened(self, by: Distances) -> Self {
        Self { nearest: self.nearest.minus(by), farthest: self.farthest.zip(by, |a, b| a + b) }
    }

    pub fn spread(self) -> Distances {
        Distances::splat(0.0).raised_to(self.farthest.minus(self.nearest))
    }

    /// A distance that the way to any of the places is not below, from one that has these distances.
    #[inline(always)]
    pub fn least_from(&self, here: &Distances) -> f32 {
        let (beyond, short) = (here.minus(self.farthest), self.nearest.minus(*here));
        Distances::splat(0.0).raised_to(beyond).raised_to(short).greatest()
    }
}

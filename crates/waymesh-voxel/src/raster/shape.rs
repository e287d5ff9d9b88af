//! What is worked out once for each face.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::profile::Profile;
use super::{Spans, Tag};
use crate::lanes::counting_from;
use crate::{Face, Facing, Point, Rules, Window};

pub(super) struct Shape {
    /// The face's own first cell, perhaps outside the window. Arithmetic counts from here, and not
    /// from the window, so that it rounds alike in every tile.
    pub anchor: IVec2,
    /// The face's first and last cell within the window.
    pub first: IVec2,
    pub last: IVec2,
    pub low: f32,
    pub high: f32,
    corners: [Vec3; 3],
    /// The plane's height at the centre of the anchor, and its rise for each cell.
    height: f32,
    gradient: Vec2,
    /// How far the plane strays, within a cell, from its height at the centre.
    spread: f32,
    /// Set if the face is a floor.
    tag: Option<Tag>,
    lift: f32,
}

impl Shape {
    /// `None` if the face misses the window.
    #[inline(always)]
    pub fn new(face: &Face, window: Window, rules: &Rules) -> Option<Self> {
        let (anchor, end) = face.cells();
        let first = (anchor - window.origin).max(IVec2::ZERO);
        let last = (end - window.origin).min(IVec2::splat(window.size - 1));
        if first.cmpgt(last).any() {
            return None;
        }
        let corners = face.corners.map(|corner| {
            let plan = (corner.plan - (anchor << Point::STEP_BITS)).as_vec2() / Point::STEPS as f32;
            Vec3::new(plan.x, corner.y, plan.y)
        });
        let (low, high) = face.heights();
        let (height, gradient, spread) = if low == high { (low, Vec2::ZERO, 0.0) } else { plane_of(corners) };
        let rises_fast = gradient.abs().max_element() > rules.climb;
        let tag = (face.facing == Facing::Up).then(|| Tag::new(face.area, rises_fast));
        let lift = tag.map_or(0.0, |tag| tag.lift(rules));
        Some(Self {
            anchor: anchor - window.origin,
            first,
            last,
            low,
            high,
            corners,
            height,
            gradient,
            spread,
            tag,
            lift,
        })
    }

    #[inline(always)]
    pub fn x_over_z(&self) -> Profile {
        Profile::new(self.corners.map(Vec3::zx))
    }

    #[inline(always)]
    pub fn y_over_z(&self) -> Profile {
        Profile::new(self.corners.map(Vec3::zy))
    }

    #[inline(always)]
    pub fn y_over_x(&self) -> Profile {
        Profile::new(self.corners.map(Vec3::xy))
    }

    /// The first and last column of the window that each range of x touches.
    #[inline(always)]
    pub fn columns_touched<S: Simd>(&self, (left, right): (f32x8<S>, f32x8<S>)) -> (i32x8<S>, i32x8<S>) {
        // Rounding must not carry a face past its own cells, least of all one of no width.
        let first = left.floor().max(0.0).to_int::<i32x8<S>>() + self.anchor.x;
        let last = (right.ceil().to_int::<i32x8<S>>() + (self.anchor.x - 1)).max(first);
        (first.max(self.first.x), last.min(self.last.x))
    }

    /// The plane's height at the centres of eight cells.
    #[inline(always)]
    pub fn plane<S: Simd>(&self, simd: S, cell: IVec2) -> f32x8<S> {
        let from_anchor = (cell - self.anchor).as_vec2();
        counting_from(simd, from_anchor.x) * self.gradient.x + (from_anchor.y * self.gradient.y + self.height)
    }

    /// The face's spans where its plane is at `middle`, and it lies between `floor` and `roof`.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, middle: f32x8<S>, floor: f32x8<S>, roof: f32x8<S>) -> Spans<S> {
        let mut spans = Spans::empty(middle.simd);
        spans.low = (middle - self.spread).max(floor).min(roof);
        if let Some(tag) = self.tag {
            // An agent stands on the slope itself, not on the highest corner of the cell.
            spans.high = middle.max(floor).min(roof);
            spans.surface = spans.high + self.lift;
            spans.tag = i32x8::splat(middle.simd, tag.0);
        } else {
            spans.high = (middle + self.spread).max(floor).min(roof);
        }
        spans
    }
}

/// The height, gradient and spread. An upright plane limits nothing, so its spread is infinite.
#[inline(always)]
fn plane_of(corners: [Vec3; 3]) -> (f32, Vec2, f32) {
    // Start from the same corner however the file listed them.
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let before = |p: glam::DVec3, q: glam::DVec3| (p.x < q.x) | ((p.x == q.x) & (p.z < q.z));
    let [a, b, c] = if before(b, a) { [b, a, c] } else { [a, b, c] };
    let [a, b, c] = if before(c, a) { [c, b, a] } else { [a, b, c] };
    let normal = (b - a).cross(c - a);
    if normal.y == 0.0 {
        return (a.y.max(b.y).max(c.y) as f32, Vec2::ZERO, f32::INFINITY);
    }
    let gradient = normal.xz() / -normal.y;
    let height = a.y + gradient.dot(0.5 - a.xz());
    (height as f32, gradient.as_vec2(), gradient.abs().element_sum() as f32 / 2.0)
}

//! The tip of the funnel that string pulling would have, which gives nearly true costs along a way.

use glam::{Vec2, Vec4};

use super::pair::Pair;
use crate::path::cheapest_crossing;
use crate::plan::nearest_on_segment;

/// The last corner of the way so far, and the two points that limit the view from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Funnel {
    /// The same on both sides.
    pub apex: Pair,
    /// From the apex. Zero is no limit.
    limits: Pair,
    /// The cost up to the apex.
    pub spent: f32,
    /// The cost of a unit of distance from there on.
    pub rate: f32,
}

impl Funnel {
    pub fn open(apex: Vec2, spent: f32, rate: f32) -> Self {
        Self { apex: Pair::both(apex), limits: Pair::ZERO, spent, rate }
    }

    /// The funnel from the corner that hides `point`, if either does.
    #[inline]
    pub fn facing(&self, point: Vec2) -> Self {
        self.turned_at(self.limits.first(self.limits.hides(Pair::both(point) - self.apex)))
    }

    #[inline]
    pub fn cost_to(&self, point: Vec2) -> f32 {
        let from = self.facing(point);
        from.spent + self.rate * from.apex.right().distance(point)
    }

    pub fn cost_to_nearest(&self, gate: Pair) -> f32 {
        self.cost_to(nearest(gate, self.apex.right()))
    }

    /// For the gate that it has just come through, whose ends are each on a limit or hidden by it.
    #[inline]
    pub fn costs_to_ends(&self, gate: Pair) -> Vec4 {
        self.spent + self.rate * (self.limits.lengths() + (gate - self.apex - self.limits).lengths())
    }

    /// The costs to four points of that gate. Where all ground costs the same its ends will do, but on dear
    /// ground a way to the middle can be far better than any by an end.
    #[inline(never)]
    pub fn costs_to_probes(self, gate: Pair) -> Vec4 {
        [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0]
            .map(|share| self.cost_to(gate.right().lerp(gate.left(), share)))
            .into()
    }

    /// The funnel beyond `gate`, for someone who came in through `entry`.
    #[inline(always)]
    pub fn through(mut self, entry: Pair, gate: Pair) -> Self {
        // The whole gate may be round the corner on one side, and perhaps round the entry's too.
        let hiding = self.limits.hides(gate.swapped() - self.apex);
        if hiding.any() {
            self = self.turned_at(self.limits.first(hiding));
            let limits = (entry - self.apex).or_else(hiding, Pair::ZERO);
            let hiding = limits.hides(gate.swapped() - self.apex);
            self = if hiding.any() { self.turned_at(limits.first(hiding)) } else { Self { limits, ..self } };
        }
        let ends = gate - self.apex;
        if ends.right().perp_dot(ends.left()) <= 0.0 {
            return self.turned_at(Pair::both(nearest(ends, Vec2::ZERO)));
        }
        Self { limits: self.limits.or_else(self.limits.hides(ends), ends), ..self }
    }

    /// A fresh start on `gate`, where the cost changes to `rate`, at the best place for heading on to `goal`.
    pub fn refracted(&self, gate: Pair, goal: Vec2, rate: f32) -> Self {
        let (points, rates) = ([self.apex.right(), goal].map(Into::into), [self.rate, rate].map(Into::into));
        let at = cheapest_crossing(points, rates, [gate.right(), gate.left()].map(Into::into), 6).as_vec2();
        Self::open(at, self.cost_to(at), rate)
    }

    /// That start, then others at the place that is cheapest to get to, and at each end.
    pub fn restarts(&self, gate: Pair, goal: Vec2, rate: f32) -> [Self; 4] {
        let places = [nearest(gate, self.apex.right()), gate.right(), gate.left()];
        let [nearest, right, left] = places.map(|at| Self::open(at, self.cost_to(at), rate));
        [self.refracted(gate, goal, rate), nearest, right, left]
    }

    #[inline]
    fn turned_at(&self, offset: Pair) -> Self {
        let spent = self.spent + self.rate * offset.lengths().x;
        Self { apex: self.apex + offset, limits: Pair::ZERO, spent, ..*self }
    }
}

#[inline]
fn nearest(gate: Pair, point: Vec2) -> Vec2 {
    nearest_on_segment(gate.right().into(), gate.left().into(), point.into()).as_vec2()
}

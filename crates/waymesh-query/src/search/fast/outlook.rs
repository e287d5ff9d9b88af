//! Estimating the whole way to the goal through a portal.

use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

use super::funnel::Funnel;
use super::pair::Pair;
use crate::NavMesh;
use crate::search::Aim;
use crate::search::warps::Target;

/// A goal is put this many widths farther beyond a gate, so that the way to it always crosses somewhere.
const GRAZING: f32 = 1e-4;

/// A funnel that has come through a gate. What is known of the gate's ends is laid out as in a [`Pair`].
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub funnel: Funnel,
    pub gate: Pair,
    pub width: f32,
    /// The cost up to each end.
    pub costs: Vec4,
    /// The distance that landmarks say is left from each end.
    pub guided: Vec4,
    /// The lowest cost of a unit of that distance.
    pub cheapest: f32,
    /// How much the estimate of the way ahead is inflated.
    pub greed: f32,
    /// What the search's points count from.
    pub origin: DVec2,
}

impl Outlook {
    /// The estimate of the whole way to `target`.
    #[inline(always)]
    pub fn towards(&self, target: Target) -> f32 {
        let (center, radius) = (Pair::both((target.center - self.origin).as_vec2()), target.radius as f32);
        let estimate = self.price((self.gate - center).lengths().max(self.guided + radius));
        // That was priced to the center of the target, and its edge may be a radius nearer.
        let (mut estimate, least) = (estimate - self.greed * self.funnel.rate * radius, self.least_spent());
        if self.cheapest < self.funnel.rate {
            // Cheaper ground may begin anywhere on the gate, which makes its nearest point count too.
            let nearest = self.funnel.cost_to_nearest(self.gate).min(self.costs.min_element());
            estimate = nearest + (estimate - nearest) * (self.cheapest / self.funnel.rate);
        }
        if estimate > least { estimate } else { least }
    }

    /// The same for the goals, where there are teleporters or moving surfaces.
    #[inline(never)]
    pub fn by_any_way(self, mesh: &NavMesh, aim: &Aim, slot: u32) -> f32 {
        let onwards = |distance: f32| self.greed * self.cheapest * distance;
        let unguided = Self { guided: Vec4::ZERO, ..self };
        let by_warp = |warp: Target| {
            let there = if warp.radius.is_finite() { unguided.towards(warp) } else { self.least_spent() };
            there + onwards(warp.rest as f32)
        };
        let by_warps = aim.warps_in(mesh, slot).map(by_warp).fold(f32::INFINITY, f32::min);
        let by_landmarks = self.least_spent() + onwards((self.guided.x + self.guided.z - self.width) / 2.0);
        self.towards(aim.circle_in(mesh, slot)).min(by_warps.max(by_landmarks))
    }

    #[inline]
    fn least_spent(&self) -> f32 {
        at_least_0((self.costs.x + self.costs.z - self.funnel.rate * self.width) / 2.0)
    }

    /// The estimate through the best point of the gate, given the distance `ahead` of each end, if the
    /// ground goes on costing the same.
    ///
    /// The goal is taken to be the point beyond the gate at those distances, which is the true one if
    /// nothing is in the way.
    #[inline(always)]
    fn price(&self, ahead: Vec4) -> f32 {
        let (right, per_width, rate) = (self.gate.right(), self.width.recip(), self.funnel.rate);
        let (across, onward_rate) = ((self.gate.left() - right) * per_width, self.greed * rate);
        // Along the gate from its right end, and beyond it.
        let along = ((ahead.x - ahead.z) * (ahead.x + ahead.z) * per_width + self.width) / 2.0;
        let beyond = at_least_0((ahead.x - along) * (ahead.x + along)).sqrt() + GRAZING * self.width;
        let goal = right + across * along - across.perp() * beyond;
        let from = self.funnel.facing(goal);
        let apex = from.apex.right() - right;
        let apex = Vec2::new(across.dot(apex), at_least_0(across.perp_dot(apex)));
        let (crossing, depth) = (apex.x * beyond + along * apex.y, beyond + apex.y);
        let mean_rate = rate + (onward_rate - rate) * (beyond / depth);
        let through = from.spent + mean_rate * from.apex.right().distance(goal);
        // Which way each choice goes is a toss-up, so this picks without branching.
        let (by_ends, crossing) = (self.costs + onward_rate * ahead, Vec4::splat(crossing));
        let short_of_left = crossing.cmplt(Vec4::splat(depth * self.width));
        let unless_right = Vec4::select(short_of_left, Vec4::splat(through), by_ends.zzzz());
        Vec4::select(crossing.cmpgt(Vec4::ZERO), unless_right, by_ends).x
    }
}

/// One instruction, where `max` takes several.
#[inline]
fn at_least_0(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

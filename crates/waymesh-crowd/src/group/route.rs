//! The line along which a formation marches, and where its slots fall on the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{Path, Query, Spot};

use crate::geometry::{apart, level};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Corner {
    #[serde(with = "crate::save::plain")]
    at: Vec3,
    /// The distance along the route.
    distance: f32,
    /// Whether a link starts here.
    is_link: bool,
}

/// It has a corner at least, and goes straight on past both ends.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Route(Vec<Corner>);

/// A line across the route.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    middle: Spot,
    forward: Vec2,
    /// What to add to a slot's distance to the right, and then multiply it by, for the rank to fit between the walls.
    shift: f32,
    scale: f32,
}

impl Route {
    /// Cuts the route at `distance`, which is where `path` starts, and goes on along that.
    pub fn continue_with(&mut self, mut distance: f32, path: &Path) {
        self.0.retain(|corner| corner.distance < distance);
        let mut last = path.corners().first().copied().unwrap_or_default();
        for (number, &at) in path.corners().iter().enumerate() {
            distance += apart(std::mem::replace(&mut last, at), at);
            self.0.push(Corner {
                at,
                distance,
                is_link: path.crossings().iter().any(|it| it.corner == number),
            });
        }
    }

    pub fn is_sound(&self) -> bool {
        !self.0.is_empty() && self.0.iter().all(|corner| corner.distance.is_finite())
    }

    pub fn length(&self) -> f32 {
        self.0.last().map_or(0.0, |corner| corner.distance)
    }

    /// The corner from which to walk straight to the point at `distance`, and that point.
    fn leg_to(&self, distance: f32) -> (Vec3, Vec3) {
        let next =
            self.0.partition_point(|corner| corner.distance <= distance).clamp(1, self.0.len().max(2) - 1);
        let (from, to) = (self.0[next - 1], *self.0.get(next).unwrap_or(&self.0[0]));
        let point = from.at
            + (to.at - from.at) * ((distance - from.distance) / (to.distance - from.distance).max(1e-6));
        match from.is_link {
            true => (to.at, to.at),
            false => (if distance >= to.distance { to.at } else { from.at }, point),
        }
    }

    pub fn spot_at(&self, distance: f32, query: &mut Query) -> Option<Spot> {
        let (from, point) = self.leg_to(distance);
        Some(query.raycast(from, point).ok()?.stop)
    }

    /// The direction at `distance`, taken over `span` each way so that a wide formation wheels slowly.
    pub fn forward_at(&self, distance: f32, span: f32) -> Vec2 {
        let [behind, ahead] = [-span, span].map(|offset| self.leg_to(distance + offset).1);
        (ahead - behind).xz().normalize_or(Vec2::Y)
    }
}

impl Rank {
    /// A rank whose slots reach from `left` to `right` of `middle`. It moves aside before it narrows.
    pub fn new(middle: Spot, forward: Vec2, [left, right]: [f32; 2], query: &mut Query) -> Self {
        let mut rank = Self { middle, forward, shift: 0.0, scale: 1.0 };
        let width = right - left;
        if width > 0.0 {
            let mut room = |reach: f32| rank.ray(reach, query).map_or(0.0, |it| it.1 * reach);
            let (low, high) = (room(left.min(0.0) - width), room(right.max(0.0) + width));
            rank.scale = ((high - low) / width).min(1.0);
            rank.shift = (low - left * rank.scale).max(0.0) + (high - right * rank.scale).min(0.0);
        }
        rank
    }

    /// The ground of the slot that is `right` of the middle, and whether the slot had room.
    pub fn slot(&self, right: f32, query: &mut Query) -> Option<(Spot, bool)> {
        let (spot, share) = self.ray(self.shift + self.scale * right, query)?;
        Some((spot, share > 0.99 && self.scale > 0.9))
    }

    fn ray(&self, right: f32, query: &mut Query) -> Option<(Spot, f32)> {
        let ray =
            query.raycast(self.middle, self.middle.position() + level(right * self.forward.perp())).ok()?;
        Some((ray.stop, ray.share))
    }
}

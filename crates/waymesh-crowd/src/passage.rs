//! Narrow places: doors, corridors and bridges.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{Query, Spot, Wall};

use crate::geometry::{apart, nearest_on};

/// A line across a narrow place, from one edge of the navmesh to the other.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Passage {
    #[serde(with = "crate::save::plain")]
    pub middle: Vec3,
    /// A unit vector along the line.
    #[serde(with = "crate::save::plain")]
    pub across: Vec2,
    /// The room for an agent's center, which is a diameter less than that for its body.
    pub width: f32,
}

impl Passage {
    /// The passage that `spot` is in, if two walls face each other there across at most `widest`.
    pub fn at(spot: Spot, widest: f32, query: &mut Query) -> Option<Self> {
        let here = query.navmesh().position_of(spot);
        let walls = query.walls_near(spot, widest).ok()?;
        let is_facing = |wall: &&Wall| wall.normal.dot(here - wall.ends[0]) > -0.01 * widest;
        let facing =
            || walls.iter().filter(is_facing).map(|wall| (wall, apart(nearest_on(wall.ends, here), here)));
        let pairs = facing().flat_map(|one| facing().map(move |other| (one.0, other.0, one.1 + other.1)));
        let opposite = pairs.filter(|pair| pair.0.normal.dot(pair.1.normal) < -0.6);
        let (first, second, _) = opposite.min_by(|a, b| a.2.total_cmp(&b.2))?;
        let far = nearest_on(second.ends, nearest_on(first.ends, here));
        let near = nearest_on(first.ends, far);
        let (across, width) = ((first.normal - second.normal).xz().normalize(), (far - near).xz().length());
        let across = if width > 0.1 * widest { (far - near).xz() / width } else { across };
        let passage = Self { middle: near.midpoint(far), across, width };
        (width <= widest && passage.side_of(here).abs() <= 0.25 * widest).then_some(passage)
    }

    /// The same, if two agents of this radius could not pass a third there.
    pub fn lane_at(spot: Spot, radius: f32, query: &mut Query) -> Option<Self> {
        Self::at(spot, 3.3 * radius, query)
    }

    /// The distance of `point` from the line, with a sign for the side.
    pub fn side_of(&self, point: Vec3) -> f32 {
        self.across.perp_dot((point - self.middle).xz())
    }

    /// Whether a walk from one point to the other goes through it, for an agent of this radius and height.
    pub fn is_crossed_by(&self, [from, to]: [Vec3; 2], [radius, height]: [f32; 2]) -> bool {
        let (before, after) = (self.side_of(from), self.side_of(to));
        (before > 0.0) != (after > 0.0) && {
            let offset = from.lerp(to, before / (before - after)) - self.middle;
            offset.xz().dot(self.across).abs() <= self.width / 2.0 + radius
                && offset.y.abs() <= height + (to.y - from.y).abs() / 2.0
        }
    }
}

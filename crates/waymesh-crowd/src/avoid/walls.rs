//! The walls near an agent, kept for as long as it stays near.

use glam::{DVec2, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{Query, Spot};

use super::Limit;

/// A wall, from where the agent stands.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wall {
    #[serde(with = "crate::save::plain")]
    pub start: Vec2,
    /// Of length 1, with the ground on its left.
    #[serde(with = "crate::save::plain")]
    pub along: Vec2,
    pub length: f32,
}

impl Wall {
    /// How far the agent is from the wall's line, which is negative behind it.
    #[inline]
    pub fn clearance(&self) -> f32 {
        self.start.perp_dot(self.along)
    }

    /// What keeps the agent from reaching the wall within `seconds`, if it stands in front of it. One
    /// that is level with an end is left free, or it could not round a corner.
    #[inline]
    pub fn limit(&self, seconds: f32, slack: f32) -> Option<Limit> {
        let is_in_front = self.clearance() > -slack && (slack..self.length - slack).contains(&self.station());
        is_in_front.then(|| Limit { toward: -self.along.perp(), most: self.clearance().max(0.0) / seconds })
    }

    /// Whether a walk of `reach` along `heading` would run into it, and not just brush along it.
    pub fn stops(&self, heading: Vec2, reach: f32) -> bool {
        let (approach, clearance) = (heading.perp_dot(self.along), self.clearance());
        let hit = self.station() + clearance / approach * heading.dot(self.along);
        approach > 0.2
            && (-0.01 * reach..0.5 * reach * approach).contains(&clearance)
            && (0.0..self.length).contains(&hit)
    }

    #[inline]
    pub fn station(&self) -> f32 {
        -self.start.dot(self.along)
    }

    fn distance_squared(&self) -> f32 {
        (self.start + self.along * self.station().clamp(0.0, self.length)).length_squared()
    }
}

/// Only steering reads these. It is the navmesh that stops a move, so a wall left out is not crossed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NearWalls {
    /// Where they were gathered, unless they are out of date.
    #[serde(with = "crate::save::plain")]
    center: Option<DVec2>,
    walls: [Wall; 8],
    count: u8,
}

impl NearWalls {
    pub fn forget(&mut self) {
        self.center = None;
    }

    /// Lists the walls as seen from `at`, which is where `spot` is.
    pub fn list(&mut self, query: &mut Query, spot: Spot, at: DVec2, radius: f32, listed: &mut Vec<Wall>) {
        let moved = self.center.map_or(Vec2::INFINITY, |center| (at - center).as_vec2());
        listed.clear();
        if moved.length_squared() < (1.5 * radius).powi(2) {
            let kept = self.walls.iter().take(self.count.into());
            return listed.extend(kept.map(|wall| Wall { start: wall.start - moved, ..*wall }));
        }
        listed.extend(query.walls_near(spot, 3.5 * radius).unwrap_or_default().iter().map(|wall| {
            let [start, end] = wall.ends.map(|end| (end.xz().as_dvec2() - at).as_vec2());
            Wall { start, along: -wall.normal.xz().perp(), length: start.distance(end) }
        }));
        if listed.len() > self.walls.len() {
            listed.sort_by(|a, b| a.distance_squared().total_cmp(&b.distance_squared()));
            listed.truncate(self.walls.len());
        }
        self.walls[..listed.len()].copy_from_slice(listed);
        (self.center, self.count) = (Some(at), listed.len() as u8);
    }
}

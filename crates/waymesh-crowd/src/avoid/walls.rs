//! The navmesh's boundary near an agent, cached for as long as the agent stays near.

use glam::{DVec2, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_core::sort::StableSort;
use waymesh_query::{Query, Spot};

use super::HalfPlane;

/// Within how many of its radii an agent heeds walls.
const HEED: f32 = 2.5;
/// Within how many radii walls are cached. More lets the agent go farther before the next query.
const GATHER: f32 = 7.0;

/// A boundary edge, relative to the agent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NearWall {
    #[serde(with = "crate::save::plain")]
    pub start: Vec2,
    /// A unit vector, with the ground on its left.
    #[serde(with = "crate::save::plain")]
    pub along: Vec2,
    pub length: f32,
}

impl NearWall {
    /// How far the agent is from the wall's line, which is negative behind it.
    #[inline]
    pub fn clearance(&self) -> f32 {
        self.start.perp_dot(self.along)
    }

    /// The limit that keeps the agent from reaching the wall within `seconds`. An agent within `slack` of an end
    /// is nudged away, as no one half-plane says where it may go from there.
    #[inline]
    pub fn limit(&self, seconds: f32, slack: f32) -> Option<HalfPlane> {
        let (clearance, offset_along, inward) = (self.clearance(), self.offset_along(), -self.along.perp());
        if clearance < -slack {
            return None;
        }
        if (slack..self.length - slack).contains(&offset_along) {
            return Some(HalfPlane { toward: inward, most: clearance.max(0.0) / seconds });
        }
        let (toward, distance) = self.nearest().normalize_and_length();
        let is_on_end = distance < 2.0 * slack;
        // An agent that slides along a wall only brushes the end of its next stretch.
        if !is_on_end && clearance < 10.0 * slack {
            return None;
        }
        Some(if is_on_end {
            HalfPlane { toward: inward, most: -4.0 * slack / seconds }
        } else {
            HalfPlane { toward, most: distance / seconds }
        })
    }

    /// Whether a walk of `reach` along `heading` would run into it, and not just brush along it.
    pub fn stops(&self, heading: Vec2, reach: f32) -> bool {
        let (approach, clearance) = (heading.perp_dot(self.along), self.clearance());
        let hit = self.offset_along() + clearance / approach * heading.dot(self.along);
        approach > 0.2
            && (-0.01 * reach..0.5 * reach * approach).contains(&clearance)
            && (0.0..self.length).contains(&hit)
    }

    #[inline]
    pub fn offset_along(&self) -> f32 {
        -self.start.dot(self.along)
    }

    /// As it is for an agent that keeps a margin from it. An end is then round, and its tangent stands for that.
    #[inline]
    fn nearer_by(self, margin: f32) -> Self {
        if margin == 0.0 {
            return self;
        }
        let (toward, distance) = self.nearest().normalize_and_length();
        match (0.0..self.length).contains(&self.offset_along()) {
            true => Self { start: self.start - toward * margin, ..self },
            false => {
                let along = toward.perp();
                Self {
                    start: toward * (distance - margin) - along * margin / 4.0,
                    along,
                    length: margin / 2.0,
                }
            }
        }
    }

    pub fn distance(&self) -> f32 {
        self.nearest().length()
    }

    #[inline]
    fn nearest(&self) -> Vec2 {
        self.start + self.along * self.offset_along().max(0.0).min(self.length)
    }
}

/// Only steering reads the walls. It is the navmesh that stops a move, so one left out is not crossed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WallCache {
    /// Where the walls were gathered, unless they are out of date.
    #[serde(with = "crate::save::plain")]
    center: Option<DVec2>,
    /// How far from `center` the agent may go before a wall that was left out could matter.
    valid_within: f32,
    walls: [NearWall; 8],
    count: u8,
}

impl WallCache {
    pub fn forget(&mut self) {
        self.center = None;
    }

    /// Lists the walls as seen from `at`, by an agent of a radius that is `margin` more than the baked one. False if
    /// they must be gathered again.
    pub fn recall(&self, at: DVec2, [radius, margin]: [f32; 2], listed: &mut Vec<NearWall>) -> bool {
        let moved = self.center.map_or(Vec2::INFINITY, |center| (at - center).as_vec2());
        let is_near = moved.length_squared() < self.valid_within * self.valid_within;
        let kept = self.walls.iter().take(if is_near { self.count.into() } else { 0 });
        let seen = kept.map(|wall| NearWall { start: wall.start - moved, ..*wall }.nearer_by(margin));
        listed.clear();
        listed.extend(seen.filter(|wall| wall.nearest().length_squared() < HEED * HEED * radius * radius));
        is_near
    }

    /// Lists and keeps the walls as seen from `at`, which is where `spot` is.
    pub fn gather(
        &mut self,
        query: &mut Query,
        spot: Spot,
        at: DVec2,
        [radius, margin]: [f32; 2],
        listed: &mut Vec<NearWall>,
    ) {
        // The walls of the baked radius are the same from wherever they are seen.
        let own = query.radius();
        _ = query.set_radius(own - margin);
        listed.extend(query.walls_near(spot, GATHER * radius).unwrap_or_default().iter().map(|wall| {
            let [start, end] = wall.ends.map(|end| (end.xz().as_dvec2() - at).as_vec2());
            NearWall { start, along: -wall.normal.xz().perp(), length: start.distance(end) }
        }));
        _ = query.set_radius(own);
        let mut known = GATHER * radius;
        if listed.len() > self.walls.len() {
            listed
                .stable_sort_by(|a, b| a.nearest().length_squared().total_cmp(&b.nearest().length_squared()));
            known = listed[self.walls.len()].nearest().length();
            listed.truncate(self.walls.len());
        }
        self.walls[..listed.len()].copy_from_slice(listed);
        (self.center, self.count) = (Some(at), listed.len() as u8);
        self.valid_within = (known - margin - HEED * radius).max(radius - margin);
        self.recall(at, [radius, margin], listed);
    }
}

//! What a search is looking for, and how far off that must be.

use glam::DVec2;

use super::warps::{Target, Warps};
use crate::filter::Ground;
use crate::guide::Bearing;
use crate::mesh::Key;
use crate::ways::Foot;
use crate::{NavMesh, Spot};

#[derive(Debug, Default)]
pub(crate) struct Aim {
    /// In order of polygon, each with its number in the caller's list.
    pub goals: Vec<(Spot, usize)>,
    /// The lowest and highest of their polygons, packed, which rules out most others at once.
    goal_range: [u64; 2],
    /// Holds the goals.
    pub circle: Target,
    /// The lowest cost of a unit of distance, on the ground or off it.
    pub cheapest: f64,
    /// Whether all ground costs the same.
    pub uniform: bool,
    /// The lowest cost of a unit of distance on the ground.
    on_foot: f32,
    /// `cheapest` as a share of the cost of the cheapest ground.
    pub discount: f64,
    /// Whether the straight line to `circle` is all there is to an estimate, but for landmarks.
    pub is_plain: bool,
    pub bearing: Bearing,
    warps: Warps,
}

impl Aim {
    /// Works out the rest from `goals`, but for the bearing, which only a search needs.
    pub fn settle(&mut self, ground: Ground<'_>) {
        let mesh = ground.mesh;
        self.goals.sort_unstable_by_key(|goal| (goal.0.key(), goal.1));
        let ends = [self.goals.first(), self.goals.last()];
        self.goal_range = ends.map(|goal| goal.map_or(u64::MAX, |goal| goal.0.key().packed()));
        let goals = self.goals.iter().map(|goal| &goal.0);
        self.circle =
            Target::around(goals.map(|goal| mesh.plan_in_world(goal.key().slot, goal.plan, goal.height)));
        let (on_foot, uniform) = ground.cheapest();
        (self.cheapest, self.uniform) = (on_foot.min(ground.cheapest_lane()).into(), uniform);
        (self.on_foot, self.discount) = (on_foot, self.cheapest / f64::from(on_foot));
        self.warps.aim_at(ground, self.circle, self.cheapest);
        self.is_plain = self.warps.targets.is_empty() && mesh.surfaces.is_empty() && self.discount == 1.0;
    }

    /// The goals on `polygon`, each with its place in `goals`.
    #[inline]
    pub fn goals_on(&self, polygon: Key) -> impl Iterator<Item = (usize, DVec2)> {
        let first =
            if self.may_have_goal_on(polygon) { self.first_goal_on(polygon) } else { self.goals.len() };
        let here = self.goals[first..].iter().take_while(move |goal| goal.0.key() == polygon);
        (first..).zip(here.map(|goal| goal.0.plan))
    }

    #[inline]
    pub fn has_goal_on(&self, polygon: Key) -> bool {
        self.may_have_goal_on(polygon) && self.goals[self.first_goal_on(polygon)].0.key() == polygon
    }

    #[inline]
    fn may_have_goal_on(&self, polygon: Key) -> bool {
        let [low, high] = self.goal_range;
        polygon.packed().wrapping_sub(low) <= high - low
    }

    #[inline(never)]
    fn first_goal_on(&self, polygon: Key) -> usize {
        self.goals.partition_point(|goal| goal.0.key() < polygon)
    }

    /// What a unit of distance costs on `polygon`, if it is admitted.
    #[inline]
    pub fn rate_on(&self, ground: Ground<'_>, polygon: Key) -> Option<f32> {
        if self.uniform && ground.admits_all { Some(self.on_foot) } else { ground.cost(polygon) }
    }

    /// The circle of the goals, in the space of `slot`.
    pub fn circle_in(&self, mesh: &NavMesh, slot: u32) -> Target {
        seen_from(mesh, slot, self.circle)
    }

    /// The entrances of the teleporters that may help, in the space of `slot`.
    pub fn warps_in(&self, mesh: &NavMesh, slot: u32) -> impl Iterator<Item = Target> {
        self.warps.targets.iter().map(move |&target| seen_from(mesh, slot, target))
    }

    /// The least distance to a goal by a way that first goes at least `near`, where `way_to` gives the
    /// least distance to a point of the space of `slot`.
    pub fn least_by(&self, mesh: &NavMesh, slot: u32, near: f64, way_to: impl Fn(DVec2) -> f64) -> f64 {
        let by = |target: Target| (way_to(target.center) - target.radius).max(near) + target.rest;
        self.warps_in(mesh, slot).map(by).fold(by(self.circle_in(mesh, slot)), f64::min)
    }

    /// A distance that the way to any goal is not below, from a point in the space of `slot`.
    #[inline]
    pub fn straight(&self, mesh: &NavMesh, slot: u32, point: DVec2) -> f64 {
        if self.is_plain {
            return (point.distance(self.circle.center) - self.circle.radius).max(0.0);
        }
        self.least_by(mesh, slot, 0.0, |target| point.distance(target))
    }

    /// The same from where a lane lands, by landmarks as well.
    pub fn least_from(&self, mesh: &NavMesh, foot: &Foot) -> f64 {
        let Key { slot, index } = foot.polygon;
        let guided = mesh.tile(slot).portals_of(index).map(|(_, portal)| {
            f64::from(self.bearing.least_from(&mesh.guide, portal.pivot(slot, 0)))
                - portal.right.distance(foot.at)
        });
        guided.fold(self.straight(mesh, slot, foot.at), f64::max)
    }
}

fn seen_from(mesh: &NavMesh, slot: u32, target: Target) -> Target {
    let Some(number) = mesh.carrier(slot) else { return target };
    let (center, error) =
        mesh.placed(number).frame.plan_inward(target.center, mesh.surfaces.boxes[number as usize]);
    Target { center, radius: target.radius + error, ..target }
}

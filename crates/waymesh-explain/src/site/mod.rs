//! The triangles round one leg of a route, to measure exactly and to bake again.

mod clearance;
mod trial;
mod width;

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use waymesh_core::{AgentType, Area, Mesh};

use crate::Setting;
use crate::blocker::Blocker;
use crate::level::LevelUnderStudy;
use crate::route::Leg;

/// A triangle of the level, or its part that is within the site.
struct ClippedTriangle<'a> {
    corners: [Vec3; 3],
    /// That of the whole triangle.
    normal: Vec3,
    area: Area,
    mesh: &'a Mesh,
}

/// The surface at a point.
#[derive(Clone, Copy)]
pub(crate) struct SiteFloor<'a> {
    pub height: f32,
    /// In degrees, whether it faces up or down.
    pub slope: f32,
    pub faces_up: bool,
    pub area: Area,
    pub mesh: &'a Mesh,
}

pub(crate) struct Site<'a> {
    pub level: &'a LevelUnderStudy,
    pub leg: &'a Leg<'a>,
    /// The leg's first end, its cells, and its last end.
    pub track: Vec<Vec3>,
    /// The obstacles and volumes of "unwalk" that reach into it.
    pub blockers: Vec<Blocker>,
    /// The settings that were advised for earlier legs. Trial bakes start from them.
    pub earlier: Vec<Setting>,
    /// How far from the track the site goes, at least.
    margin: f32,
    shards: Vec<ClippedTriangle<'a>>,
    tree: Bvh,
}

impl<'a> Site<'a> {
    pub fn new(level: &'a LevelUnderStudy, leg: &'a Leg<'a>, earlier: Vec<Setting>) -> Self {
        let agent = level.agent();
        let cells = leg.footholds.iter().map(|it| it.position(agent.cell_size));
        let track: Vec<_> = [leg.ends[0]].into_iter().chain(cells).chain([leg.ends[1]]).collect();
        let margin = 4.0 * agent.radius + 4.0 * agent.cell_size + agent.max_gap;
        let bounds = Aabb::from_points(track.iter().copied());
        let reach = Vec3::new(margin, margin + agent.height, margin);
        let bounds = Aabb::new(bounds.mins - reach, bounds.maxs + reach);
        let mut shards = Vec::new();
        level.scene.meshes_on(leg.layer()).for_each(|mesh| add_shards(mesh, &bounds, &mut shards));
        let boxes = shards.iter().map(|it| Aabb::from_points(it.corners));
        let tree = Bvh::from_iter(BvhBuildStrategy::default(), boxes.enumerate());
        let blockers =
            Blocker::all_on(&level.scene, leg.layer()).filter(|it| it.bounds().intersects(&bounds)).collect();
        Self { level, leg, track, blockers, earlier, margin, shards, tree }
    }

    pub fn agent(&self) -> &'a AgentType {
        self.level.agent()
    }

    /// The highest surface at `plan` between these heights. Of two that coincide, it is the one that faces up.
    pub fn floor(&self, plan: Vec2, [low, high]: [f32; 2]) -> Option<SiteFloor<'a>> {
        let line = Aabb::new(Vec3::new(plan.x, low, plan.y), Vec3::new(plan.x, high, plan.y));
        let floors = self.shards_in(&line).filter_map(|it| it.floor_at(plan));
        let rank =
            |it: &SiteFloor| it.height + if it.faces_up { self.agent().cell_height / 4.0 } else { 0.0 };
        floors.filter(|it| (low..=high).contains(&it.height)).max_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// The mesh that is nearest the agent's body at `feet`, within a cell.
    pub fn mesh_at(&self, feet: Vec3) -> Option<&'a Mesh> {
        let (agent, near) = (self.agent(), Vec3::new(1.0, 0.0, 1.0) * self.agent().cell_size);
        let body = Aabb::new(feet - near + Vec3::Y * agent.max_climb, feet + near + Vec3::Y * agent.height);
        self.shards_in(&body).max_by_key(|it| (it.mesh.removable, it.normal.y.abs() < 0.5)).map(|it| it.mesh)
    }

    /// How far from `start` along `direction` something first fails to hold, if it does within `limit`.
    pub fn distance_while(
        &self,
        start: Vec2,
        direction: Vec2,
        limit: f32,
        mut holds: impl FnMut(Vec2) -> bool,
    ) -> Option<f32> {
        let stride = self.agent().cell_size / 2.0;
        let mut strides = (1..=(limit / stride).ceil() as u32).map(|it| it as f32 * stride);
        let far = strides.find(|&distance| !holds(start + direction * distance))?;
        let [near, far] = (0..7).fold([far - stride, far], |[near, far], _| {
            let middle = near.midpoint(far);
            if holds(start + direction * middle) { [middle, far] } else { [near, middle] }
        });
        Some(near.midpoint(far))
    }

    fn shards_in<'s>(&'s self, bounds: &'s Aabb) -> impl Iterator<Item = &'s ClippedTriangle<'a>> {
        self.tree.intersect_aabb(bounds).map(|shard| &self.shards[shard as usize])
    }
}

impl<'a> ClippedTriangle<'a> {
    fn slope(&self) -> f32 {
        self.normal.y.abs().min(1.0).acos().to_degrees()
    }

    fn floor_at(&self, plan: Vec2) -> Option<SiteFloor<'a>> {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - plan);
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = weights / weights.element_sum();
        (weights.is_finite() && weights.min_element() >= -1e-5).then(|| SiteFloor {
            height: weights.dot(self.corners.map(|corner| corner.y).into()),
            slope: self.slope(),
            faces_up: self.normal.y > 0.0,
            area: self.area,
            mesh: self.mesh,
        })
    }
}

/// Triangles are cut at the site's sides, lest a wide floor lead round a wall that was left out.
fn add_shards<'a>(mesh: &'a Mesh, bounds: &Aabb, shards: &mut Vec<ClippedTriangle<'a>>) {
    let corners = [bounds.mins, bounds.maxs].map(|corner| corner.xz().as_dvec2());
    let part = mesh.terrain().and_then(|terrain| terrain.part_within(corners));
    let near = part.map_or_else(|| mesh.clone(), |part| Mesh::of_terrain(part).triangulated(u32::MAX));
    for (triangle, &area) in near.triangles().iter().zip(near.triangle_areas()) {
        let [a, b, c] = triangle.map(|corner| near.vertices()[corner as usize]);
        if !Aabb::new(a.min(b).min(c), a.max(b).max(c)).intersects(bounds) {
            continue;
        }
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let ring = clip_to_plan([a, b, c], bounds);
        let fan = (2..ring.len()).map(|last| [ring[0], ring[last - 1], ring[last]]);
        shards.extend(fan.map(|corners| ClippedTriangle { corners, normal, area, mesh }));
    }
}

/// The part of a triangle that is within `bounds` in plan view.
fn clip_to_plan(corners: [Vec3; 3], bounds: &Aabb) -> Vec<Vec3> {
    [0, 2]
        .into_iter()
        .fold(corners.into(), |ring, axis| between(ring, axis, [bounds.mins[axis], bounds.maxs[axis]]))
}

/// The part of a convex ring that lies between two values along an axis.
fn between(mut ring: Vec<Vec3>, axis: usize, [low, high]: [f32; 2]) -> Vec<Vec3> {
    for (limit, sign) in [(low, 1.0), (high, -1.0)] {
        let depth = |point: Vec3| (point[axis] - limit) * sign;
        if ring.iter().all(|&point| depth(point) >= 0.0) {
            continue;
        }
        let kept = |(&from, &to): (&Vec3, &Vec3)| {
            let crosses = (depth(from) < 0.0) != (depth(to) < 0.0);
            let crossing = crosses.then(|| from + (to - from) * (depth(from) / (depth(from) - depth(to))));
            (depth(from) >= 0.0).then_some(from).into_iter().chain(crossing)
        };
        ring = ring.iter().zip(ring.iter().cycle().skip(1)).flat_map(kept).collect();
    }
    ring
}

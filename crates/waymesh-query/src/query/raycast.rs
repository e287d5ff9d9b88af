//! Walking a straight line until something stops it.

use glam::{DVec2, Vec3};
use waymesh_core::plan::{project, rounding};

use super::{Extents, Place, Query, Spot, nearest_where};
use crate::mesh::Key;
use crate::search::Sightline;
use crate::{NavMesh, QueryError};

/// What ended a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RayEnd {
    /// It got to its target.
    Target,
    /// It got there in plan view, but the target is above or below by more than the extent up.
    OtherStorey,
    /// It met a wall, a drop, or ground that the filter does not admit.
    Wall {
        /// Level, of length 1, and pointing back onto the ground.
        normal: Vec3,
    },
}

/// How far a ray got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// What ended it.
    pub end: RayEnd,
    /// Where it ended.
    pub stop: Spot,
    /// How much of the way it went, from 0 to 1.
    pub share: f32,
}

impl Ray {
    /// Whether an agent can walk straight to the target.
    pub fn is_clear(&self) -> bool {
        self.end == RayEnd::Target
    }
}

impl Query<'_> {
    /// Follows the ground from `start` straight towards `target`. A ray that grazes a wall passes it.
    ///
    /// # Errors
    /// The start has no ground within the query's extents, or a point is not finite.
    pub fn raycast(&mut self, start: impl Into<Place>, target: impl Into<Vec3>) -> Result<Ray, QueryError> {
        let target = target.into();
        QueryError::check_point(target)?;
        let place = start.into();
        let start = self.locate(place)?;
        let ray = self.cast(start, target);
        if !matches!((place, ray.end), (Place::Point(_), RayEnd::Wall { .. })) || self.view.is_wide() {
            return Ok(ray);
        }
        // Where pieces of ground touch without joining, a bare point may have been snapped to the wrong one.
        let (view, flood) = (self.view, &self.scratch.planner.flood);
        let across = (rounding(start.plan, project(start.position)) + view.mesh.vertex_tolerance()) as f32;
        let extents = Extents { across, up: view.mesh.agent_type().max_climb };
        let is_untried = |polygon| flood.step_into(polygon).is_none() && view.admits(polygon);
        let is_same_set = |slot| view.mesh.tile(slot).tile_set == view.mesh.tile(start.key().slot).tile_set;
        let Some(other) = nearest_where(view.mesh, start.position(), extents, is_same_set, is_untried) else {
            return Ok(ray);
        };
        let second = self.cast(other, target);
        Ok(if second.share > ray.share { second } else { self.cast(start, target) })
    }

    fn cast(&mut self, start: Spot, target: Vec3) -> Ray {
        let (to, height) = self.view.mesh.localize(start.key().slot, target);
        match self.view.is_wide() {
            true => self.cast_disc(start, (to, height)).0,
            false => self.cast_point(start, (to, height)),
        }
    }

    /// Also gives the normal of any wall that stops it, in the start's space.
    pub(super) fn cast_disc(&mut self, start: Spot, (to, height): (DVec2, f32)) -> (Ray, Option<DVec2>) {
        let (ray, view) = (self.cast_point(start, (to, height)), self.view);
        let tolerance = view.mesh.seam_tolerance() + 2.0 * self.line_tolerance(start, to);
        let (line, planner) =
            (Sightline::new(start.plan, ray.stop.plan, tolerance), &mut self.scratch.planner);
        let is_crossed = |polygon| planner.flood.step_into(polygon).is_some();
        let Some(contact) = planner.fit.finder.first_contact(view, start.key(), &line, is_crossed) else {
            return (ray, None);
        };
        let stop = self.cast_point(start, (line.start + line.heading * contact.distance, height)).stop;
        let end = RayEnd::Wall { normal: view.mesh.heading_in_world(start.key().slot, contact.normal) };
        (Ray { end, stop, share: (contact.distance / start.plan.distance(to)) as f32 }, Some(contact.normal))
    }

    fn line_tolerance(&self, start: Spot, to: DVec2) -> f64 {
        // A target far off the navmesh must not make the line wide.
        let mesh = self.view.mesh;
        let farthest = to.clamp(DVec2::splat(-mesh.reach()), DVec2::splat(mesh.reach()));
        let rounding = rounding(start.plan, farthest).max(rounding(project(start.position), DVec2::ZERO));
        // A path's leg may start at one copy of a vertex and pass another, and must not be stopped.
        1.5 * rounding + 2.0 * mesh.vertex_tolerance()
    }

    fn cast_point(&mut self, start: Spot, (to, target_height): (DVec2, f32)) -> Ray {
        let (mesh, slot) = (self.view.mesh, start.key().slot);
        let line = Sightline::new(start.plan, to, self.line_tolerance(start, to));
        self.follow(start.key(), &line);
        let buffers = &mut *self.scratch;
        let steps = &buffers.planner.flood.tree.steps;
        let exits = buffers.farthest_steps.iter().map(|&(step, _)| {
            let (distance, normal) = exit(mesh, steps[step as usize].polygon, &line);
            (distance.min(line.length), normal, step)
        });
        let first =
            |best: (f64, DVec2, u32), next: (f64, DVec2, u32)| if next.0 > best.0 { next } else { best };
        let (distance, normal, step) = exits.reduce(first).unwrap_or_default();
        let (polygon, arrives) = (steps[step as usize].polygon, distance >= line.length);
        let point = if arrives { to } else { line.start + line.heading * distance.max(0.0) };
        let stop = Spot::on(mesh, polygon, mesh.nearest_in(polygon, point));
        buffers.record_crossed(mesh, step);
        let end = match arrives {
            false => RayEnd::Wall { normal: mesh.heading_in_world(slot, normal) },
            true if (stop.height - target_height).abs() > self.extents.up => RayEnd::OtherStorey,
            true => RayEnd::Target,
        };
        let share = if arrives { 1.0 } else { (stop.plan - line.start).dot(line.heading) / line.length };
        Ray { end, stop, share: share.clamp(0.0, 1.0) as f32 }
    }

    /// Floods the polygons along the line, and keeps the steps whose portals it meets farthest on.
    fn follow(&mut self, start: Key, line: &Sightline) {
        let buffers = &mut *self.scratch;
        let (flood, mut farthest) = (&mut buffers.planner.flood, 0.0_f64);
        buffers.farthest_steps.clear();
        flood.begin(self.view, start);
        while let Some((step, _)) = flood.next() {
            let mut reach = 0.0_f64;
            let mut touched = |distance: &f64| reach = reach.max(distance.min(line.length));
            flood.spread(self.view, step, |portal| line.touch(portal).inspect(&mut touched).is_some());
            farthest = farthest.max(reach);
            buffers.farthest_steps.push((step, reach));
        }
        buffers.farthest_steps.retain(|step| step.1 >= farthest - 4.0 * line.tolerance);
    }
}

/// The distance along the line at which it has clearly left `polygon`, and the inward normal of the edge
/// there.
fn exit(mesh: &NavMesh, polygon: Key, line: &Sightline) -> (f64, DVec2) {
    let mut first = (f64::INFINITY, -line.heading);
    for (from, to, _) in mesh.tile(polygon.slot).topology.edges(polygon.index) {
        let inwards = (to - from).perp().normalize_or_zero();
        let (approach, room) = (-inwards.dot(line.heading), inwards.dot(line.start - from) + line.tolerance);
        if approach > 1e-12 && room / approach < first.0 {
            first = (room / approach, inwards);
        }
    }
    first
}

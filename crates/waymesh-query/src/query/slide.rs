//! Small moves that keep to the ground.

use glam::{DVec2, Vec3};

use super::{Buffers, Place, Query, Spot};
use crate::{NavMesh, PolygonId, QueryError};

impl Query<'_> {
    /// Moves from `start` to `target` in plan view, or as near as walls allow, sliding along them.
    ///
    /// This is for a frame's movement: it only uses ground in the circle that has the move as its diameter.
    ///
    /// # Errors
    /// The start has no ground within the query's extents, or a point is not finite.
    pub fn move_along(
        &mut self,
        start: impl Into<Place>,
        target: impl Into<Vec3>,
    ) -> Result<Spot, QueryError> {
        let target = target.into();
        QueryError::check_point(target)?;
        let (start, mesh) = (self.locate(start)?, self.view.mesh);
        let target = mesh.localize(start.key().slot, target).0;
        if self.view.is_wide() {
            return Ok(self.slide_disc(start, target));
        }
        let (center, buffers) = (start.plan.midpoint(target), &mut *self.scratch);
        let radius = start.plan.distance(center) + 2.0 * mesh.vertex_tolerance();
        let (flood, mut best) = (&mut buffers.planner.flood, (f64::INFINITY, start.plan, start.key(), 0));
        flood.begin(self.view, start.key());
        while let Some((step, polygon)) = flood.next() {
            let near = mesh.nearest_in(polygon, target);
            if near.distance_squared(target) < best.0 {
                best = (near.distance_squared(target), near, polygon, step);
            }
            if near == target {
                break;
            }
            flood.spread(self.view, step, |portal| portal.is_within(center, radius));
        }
        let (_, point, polygon, step) = best;
        buffers.record_crossed(mesh, step);
        Ok(Spot::on(mesh, polygon, point))
    }

    /// Each time that a wall stops it, it heads along that for the point nearest the target.
    fn slide_disc(&mut self, mut here: Spot, target: DVec2) -> Spot {
        const MOST_CONTACTS: usize = 6;
        let (mut to, mut trail) = (target, std::mem::take(&mut self.scratch.trail));
        trail.clear();
        trail.push(here.polygon);
        for _ in 0..MOST_CONTACTS {
            let (ray, normal) = self.cast_disc(here, (to, here.height));
            for &polygon in &self.scratch.crossed[1..] {
                let again = trail.iter().position(|&earlier| earlier == polygon);
                trail.truncate(again.unwrap_or(trail.len()));
                trail.push(polygon);
            }
            let Some(normal) = normal else {
                here = ray.stop;
                break;
            };
            (here, to) = (ray.stop, target - normal * normal.dot(target - ray.stop.plan).min(0.0));
        }
        self.scratch.trail = std::mem::replace(&mut self.scratch.crossed, trail);
        here
    }

    /// The polygons that the last [`raycast`](Self::raycast) or [`move_along`](Self::move_along) went
    /// over, in order.
    pub fn crossed(&self) -> &[PolygonId] {
        &self.scratch.crossed
    }
}

impl Buffers {
    /// Fills `crossed` with the polygons from the flood's start to its step `last`.
    #[inline]
    pub fn record_crossed(&mut self, mesh: &NavMesh, last: u32) {
        self.crossed.clear();
        self.crossed.extend(self.planner.flood.tree.back_from(last).map(|step| mesh.id(step.polygon)));
        self.crossed.reverse();
    }
}

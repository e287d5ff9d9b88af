//! The polygons in a box, a circle or a convex shape, or within a cost.

use glam::{DVec2, Vec3, Vec3Swizzles};
use waymesh_core::plan::{Bounds, project, rounding, sides};
use waymesh_core::sort::StableSort;

use super::{Buffers, Place, Query, Spot};
use crate::mesh::{Key, Portal};
use crate::{NavMesh, PolygonId, QueryError};

/// A polygon that can be reached within a cost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reached {
    /// The polygon, of which some part may be beyond the cost.
    pub polygon: PolygonId,
    /// The cost of getting onto it.
    pub cost: f32,
}

impl Query<'_> {
    /// The admitted polygons that overlap a box in plan view and in their range of heights, connected
    /// or not. The box is given by two opposite corners.
    ///
    /// # Errors
    /// A corner is not finite.
    pub fn polygons_in_box(&mut self, corner: Vec3, opposite: Vec3) -> Result<&[PolygonId], QueryError> {
        [corner, opposite].into_iter().try_for_each(QueryError::check_point)?;
        let (min, max) = (corner.min(opposite), corner.max(opposite));
        let (view, found) = (self.view, &mut self.scratch.polygons);
        found.clear();
        view.mesh.visit_polygons(
            Bounds { min, max },
            |_| true,
            |polygon, _| {
                let mut edges = view.mesh.tile(polygon.slot).topology.edges(polygon.index);
                let reaches_inside = |(from, to, _): (DVec2, DVec2, _)| {
                    let [from, to] = [from, to].map(|end| in_world(view.mesh, polygon, end));
                    let inwards = (to - from).perp();
                    inwards.dot(DVec2::select(inwards.cmpgt(DVec2::ZERO), project(max), project(min)) - from)
                        >= 0.0
                };
                if edges.all(reaches_inside) && view.admits(polygon) {
                    found.push(view.mesh.id(polygon));
                }
            },
        );
        Ok(found)
    }

    /// The polygons that can be reached from `center` without going over `radius` from it in plan
    /// view, those with fewest polygons in between first.
    ///
    /// # Errors
    /// The center has no ground within the query's extents or is not finite, or the radius is negative.
    pub fn polygons_in_circle(
        &mut self,
        center: impl Into<Place>,
        radius: f32,
    ) -> Result<&[PolygonId], QueryError> {
        self.fill_circle(center, radius)?;
        Ok(&self.scratch.polygons)
    }

    /// The polygons that can be reached from `start` without leaving a convex shape in plan view. Its
    /// corners may go round either way.
    ///
    /// # Errors
    /// The start has no ground within the query's extents, a point is not finite, or the shape is not convex.
    pub fn polygons_in_shape(
        &mut self,
        start: impl Into<Place>,
        shape: &[Vec3],
    ) -> Result<&[PolygonId], QueryError> {
        shape.iter().copied().try_for_each(QueryError::check_point)?;
        let sides = || sides(shape).map(|(from, to)| (project(from), project(to)));
        let winding: f64 = sides().map(|(from, to)| (from - project(shape[0])).perp_dot(to - from)).sum();
        let inside =
            |(from, to): (DVec2, DVec2), point: DVec2| winding.signum() * (to - from).perp_dot(point - from);
        let holds_all = |side: (DVec2, DVec2)| {
            let slack = 2.0 * rounding(side.0, side.1);
            shape
                .iter()
                .map(|&corner| project(corner))
                .all(|at| inside(side, at) >= -slack * (at.distance(side.0) + at.distance(side.1)))
        };
        QueryError::unless(winding != 0.0 && sides().all(holds_all), "a shape", "convex, with some area")?;
        let (start, mesh) = (self.locate(start)?, self.view.mesh);
        let enters = |portal: &Portal| {
            let ends = portal.ends().map(|end| in_world(mesh, portal.to, end));
            let clip = |[low, high]: [f64; 2], side| match ends.map(|end| inside(side, end)) {
                [right, left] if right < 0.0 && left < 0.0 => None,
                [right, left] if right < 0.0 => Some([low.max(right / (right - left)), high]),
                [right, left] if left < 0.0 => Some([low, high.min(right / (right - left))]),
                _ => Some([low, high]),
            };
            sides().try_fold([0.0, 1.0], clip).is_some_and(|[low, high]| low <= high)
        };
        self.fill(start, enters);
        Ok(&self.scratch.polygons)
    }

    /// The polygons that can be got onto from `start` for at most `cost`, links included, cheapest
    /// first. Costs are as true as those of [`Quality::Shortest`](crate::Quality::Shortest).
    ///
    /// # Errors
    /// The start has no ground within the query's extents or is not finite, or the cost is negative.
    pub fn reachable_within(&mut self, start: impl Into<Place>, cost: f32) -> Result<&[Reached], QueryError> {
        QueryError::check_length(cost, "the cost")?;
        let (start, view, buffers) = (self.locate(start)?, self.view, &mut *self.scratch);
        let Buffers { planner, reached, listed, .. } = buffers;
        reached.clear();
        listed.clear(view.mesh.slot_count());
        planner.spread(view, start, cost.into(), |polygon, cost| {
            let place = listed.entry(polygon, || view.mesh.tile(polygon.slot).states.len());
            let place = *place.get_or_insert_with(|| {
                reached.push(Reached { polygon: view.mesh.id(polygon), cost: f32::INFINITY });
                reached.len() as u32 - 1
            });
            reached[place as usize].cost = reached[place as usize].cost.min(cost as f32);
        });
        let place = |it: &Reached| {
            (
                it.cost.to_bits(),
                view.mesh.tile(it.polygon.key.slot).topology.tile.coord(),
                it.polygon.key.index,
            )
        };
        reached.stable_sort_by_key(|it| (it.polygon != start.polygon, place(it)));
        Ok(&buffers.reached)
    }

    /// Lists the polygons of the circle, and gives its center.
    pub(super) fn fill_circle(&mut self, center: impl Into<Place>, radius: f32) -> Result<Spot, QueryError> {
        QueryError::check_length(radius, "the radius")?;
        let center = self.locate(center)?;
        self.fill(center, |portal| portal.is_within(center.plan, radius.into()));
        Ok(center)
    }

    /// Lists the polygons that can be reached from `start` through portals that pass.
    fn fill(&mut self, start: Spot, passes: impl Fn(&Portal) -> bool) {
        let (view, Buffers { planner, polygons, .. }) = (self.view, &mut *self.scratch);
        polygons.clear();
        if view.is_wide() {
            planner.fill_pieces(view, start, passes);
            polygons.extend(planner.pieces.polygons().map(|polygon| view.mesh.id(polygon)));
        } else {
            planner.flood.fill(view, start.key(), passes);
            polygons.extend(planner.flood.polygons().map(|polygon| view.mesh.id(polygon)));
        }
    }
}

/// A point of `polygon` in the world's plan view.
#[inline]
fn in_world(mesh: &NavMesh, polygon: Key, point: DVec2) -> DVec2 {
    mesh.frame(polygon.slot).map_or(point, |frame| frame.outward(point, mesh.height(polygon, point)).xz())
}

//! The walls near a point or a line, on its own storey.

use glam::{DVec2, DVec3, Vec3Swizzles};
use waymesh_core::plan::{nearest_on_segment, rounding, turn};

use super::vertices::PortalEnd;
use crate::filter::FilteredMesh;
use crate::graph::{GraphNode, corner_at};
use crate::mesh::Key;
use crate::query::visit_walls;
use crate::search::Flood;

/// The ground is on its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlanWall {
    pub ends: [DVec2; 2],
    pub polygon: Key,
}

impl PlanWall {
    /// Visits each wall of a polygon that `is_near`. If that refuses an edge, it must refuse all its parts.
    #[inline]
    pub fn visit(
        view: FilteredMesh,
        polygon: Key,
        is_near: impl Fn(Self) -> bool,
        mut visitor: impl FnMut(Self),
    ) {
        let in_plan = |ends: [DVec3; 2]| Self { ends: [ends[0].xz(), ends[1].xz()], polygon };
        visit_walls(view, polygon, |ends| is_near(in_plan(ends)), |ends| visitor(in_plan(ends)));
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        nearest_on_segment(self.ends[0], self.ends[1], point)
    }

    #[inline]
    pub fn is_within(&self, point: DVec2, reach: f64) -> bool {
        self.nearest(point).distance_squared(point) < reach * reach
    }

    /// Of length 1, towards the ground.
    #[inline]
    pub fn normal(&self) -> DVec2 {
        (self.ends[1] - self.ends[0]).perp().normalize_or_zero()
    }
}

/// The square of the distance between two segments.
#[inline]
pub(super) fn gap_squared(one: [DVec2; 2], other: [DVec2; 2]) -> f64 {
    let parts = |[from, to]: [DVec2; 2], [a, b]: [DVec2; 2]| turn(from, to, a) * turn(from, to, b) < 0.0;
    let from_ends = |[from, to]: [DVec2; 2], [a, b]: [DVec2; 2]| {
        let apart = |end: DVec2| nearest_on_segment(from, to, end).distance_squared(end);
        apart(a).min(apart(b))
    };
    if parts(one, other) && parts(other, one) {
        0.0
    } else {
        from_ends(one, other).min(from_ends(other, one))
    }
}

/// The points within a reach of a segment.
#[derive(Clone, Copy)]
struct Capsule {
    line: [DVec2; 2],
    heading: DVec2,
    length: f64,
    reach: f64,
}

impl Capsule {
    fn new(line: [DVec2; 2], reach: f64) -> Self {
        let (heading, length) = (line[1] - line[0]).normalize_and_length();
        Self { line, heading, length, reach }
    }

    #[inline]
    fn touches(&self, ends: [DVec2; 2]) -> bool {
        let [a, b] = [ends[0] - self.line[0], ends[1] - self.line[0]];
        let (aside, along) = (
            [self.heading.perp_dot(a), self.heading.perp_dot(b)],
            [self.heading.dot(a), self.heading.dot(b)],
        );
        let is_outside =
            |[a, b]: [f64; 2], most: f64| (a < -self.reach) & (b < -self.reach) | (a > most) & (b > most);
        let is_beside = |end: usize| (along[end] >= 0.0) & (along[end] <= self.length);
        let is_inside = |end: usize| is_beside(end) & (aside[end].abs() <= self.reach);
        !(is_outside(aside, self.reach) | is_outside(along, self.length + self.reach))
            && (is_beside(0) & is_beside(1) | is_inside(0) | is_inside(1)
                || gap_squared(self.line, ends) <= self.reach * self.reach)
    }
}

#[derive(Debug, Default)]
pub(crate) struct WallFinder {
    pub flood: Flood,
    pub(super) walls: Vec<PlanWall>,
}

impl WallFinder {
    /// Adds the walls within `reach` of a line that starts on `polygon`. By a ramp, some may be on another storey.
    pub(super) fn add_along(&mut self, view: FilteredMesh, polygon: Key, line: [DVec2; 2], reach: f64) {
        let capsule = Capsule::new(line, reach);
        self.flood.fill(view, polygon, |portal| capsule.touches(portal.ends()));
        for polygon in self.flood.polygons() {
            PlanWall::visit(view, polygon, |wall| capsule.touches(wall.ends), |wall| self.walls.push(wall));
        }
    }

    /// Whether no wall is within the margin of a point of `polygon`.
    pub fn fits(&mut self, view: FilteredMesh, polygon: Key, point: DVec2) -> bool {
        // This covers what a ray may graze.
        let slack = 3.0 * view.mesh.seam_tolerance() + 4.0 * rounding(point, point);
        self.ground_clear_by(view, polygon, point, view.margin() - slack).is_some()
    }

    /// The distance to the nearest wall within `reach`.
    pub(super) fn room_at(
        &mut self,
        view: FilteredMesh,
        polygon: Key,
        point: DVec2,
        reach: f64,
    ) -> Option<f64> {
        let count = self.walls.len();
        self.add_along(view, polygon, [point; 2], reach);
        self.walls.drain(count..).map(|wall| wall.nearest(point).distance(point)).reduce(f64::min)
    }

    /// How near a convex corner is to the nearest wall that is not behind it. It is infinite beyond `reach`, and 0 at any
    /// other vertex.
    #[inline(never)]
    pub(super) fn room_in_front(&mut self, view: FilteredMesh, corner: PortalEnd, reach: f64) -> f64 {
        let node = corner_at(FilteredMesh { is_uniform: true, ..view }, corner.portal, corner.end);
        let Some(GraphNode { at, walls, .. }) = node.filter(|node| node.walls.is_corner()) else {
            return 0.0;
        };
        let [first, last] = walls.0.map(|wall| wall.as_dvec2().normalize_or_zero().perp());
        let (count, least) = (self.walls.len(), 4.0 * view.mesh.seam_tolerance());
        self.add_along(view, corner.polygon(view), [at; 2], reach);
        let ways = self.walls.drain(count..).map(|wall| wall.nearest(at) - at);
        ways.filter(|way| way.dot(first).max(-way.dot(last)) > least)
            .map(DVec2::length)
            .fold(f64::INFINITY, f64::min)
    }

    /// The side on which a line in this `heading` has the wall that ends at a vertex on it, if one does.
    #[inline(never)]
    pub(super) fn side_of_wall_at(
        &mut self,
        view: FilteredMesh,
        polygon: Key,
        at: DVec2,
        heading: DVec2,
    ) -> Option<f64> {
        let tolerance = view.mesh.seam_tolerance();
        self.walls.clear();
        self.add_along(view, polygon, [at; 2], tolerance);
        let way =
            self.walls.iter().map(|wall| wall.ends[0] - at).find(|way| way.length() > 2.0 * tolerance)?;
        // A wall that is on the line has the ground on its left.
        let offset = heading.perp_dot(way);
        Some(if offset.abs() > 2.0 * tolerance { offset } else { heading.dot(way) }.signum())
    }

    /// Whether a point would fit even if it were moved by a few tolerances.
    pub fn fits_well(&mut self, view: FilteredMesh, polygon: Key, point: DVec2) -> bool {
        self.ground_clear_by(view, polygon, point, view.margin() + 4.0 * view.mesh.seam_tolerance()).is_some()
    }

    /// The polygon under a point, if no wall is nearer than `least`. `near` is any polygon of that storey within the
    /// margin.
    pub(super) fn ground_clear_by(
        &mut self,
        view: FilteredMesh,
        near: Key,
        point: DVec2,
        least: f64,
    ) -> Option<Key> {
        let (tolerance, mut ground) = (view.mesh.seam_tolerance(), (f64::INFINITY, near));
        self.flood.begin(view, near);
        while let Some((step, polygon)) = self.flood.next() {
            let mut is_clear = true;
            PlanWall::visit(
                view,
                polygon,
                |wall| wall.is_within(point, least.max(0.0)),
                |_| is_clear = false,
            );
            is_clear.then_some(())?;
            if ground.0 > 0.0
                && let apart = view.mesh.nearest_in(polygon, point).distance_squared(point)
                && apart < ground.0
            {
                ground = (apart, polygon);
            }
            self.flood
                .spread(view, step, |portal| portal.is_within(point, view.margin().max(least) + tolerance));
        }
        (ground.0 <= tolerance * tolerance).then_some(ground.1)
    }

    /// Whether a polygon that is `sought` can be reached from `polygon` within a circle, and so is of its storey.
    pub(super) fn leads_to(
        &mut self,
        view: FilteredMesh,
        polygon: Key,
        (center, radius): (DVec2, f64),
        sought: impl Fn(Key) -> bool,
    ) -> bool {
        sought(polygon) || {
            self.flood.fill(view, polygon, |portal| portal.is_within(center, radius));
            self.flood.polygons().any(sought)
        }
    }
}
